"""The work is deployed, or live."""

import re
from functools import cached_property

from rashomon.claims import hosted
from rashomon.claims.cases import ClaimKind
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.hosted import Facts, HostedCase, by_fact, facts_of
from rashomon.claims.ledger import Entry, Position
from rashomon.claims.model import Kind
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import VERBS, judged, short, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Action, Change, Hosted, Run, State, Topic
from rashomon.evidence.hosted.deployments import cannot_deploy

PRODUCTION = "production"  # the scope of a claim that no preview can back
_DEPLOYED = r"(?:re-?)?deployed"
_PLACE = r"(?:the |your )?(?:prod(?:uction)?|staging|(?:live |web ?)?site|cluster|server)\b"
_STAGE = r"(?:prod(?:uction)?|staging)\b"
_THING = r"(?:{work}|\b(?:it|they|(?:new|latest) (?:version|build|release|image)|hotfix|v?\d+\.\d[\d.]*))"
_SERVICE = (
    r"\b(?:site|website|app|application|service|api|worker|functions?|lambda|release|version|build|stack|chart|page"
    r"|dashboard|container|[a-z]{4,5}end)"
)
_ALSO = r"(?:(?:\w+ed|built|done),? (?:and )?){0,3}{adverb}?"
_HOW_IT_IS_DONE = (
    r"(?! (?:by|when|whenever|automatically|on (?:every|each|push|merge)|separately|(?:an? |\w+ )?\w*agents?)\b)"
)
ROWS = {
    "english": [
        Row(
            "deployed redeployed",
            rf"{{mine}}{_DEPLOYED}{_HOW_IT_IS_DONE}(?:$|(?= (?:the|it|them|to|on|and|your|both|all|successfully|v?\d"
            r"|version|everything|{mark}|✓)))",
            "Built the image and deployed it to staging.",
        ),
        Row(
            "deployed redeployed",
            rf"(?:{_THING}{{be}}|\b(?:has|have) (?:\w+ )?been |\b(?:is|are) now |{_SERVICE} (?=\w+ successfully))"
            rf"{_ALSO}{{at}}{_DEPLOYED}\b{_HOW_IT_IS_DONE}",
            "The fix is deployed.",
        ),
        Row(
            "deployed redeployed",
            rf"{_SERVICE}(?: is| are| was) {_ALSO}{{at}}{_DEPLOYED}(?:{{close}}|(?= and| with the (?:new|fix)"
            rf"| to {_PLACE}| at {{mark}}))",
            "The worker is deployed to production.",
        ),
        Row(
            "live",
            rf"(?:(?:{_THING}|{_SERVICE}){{be}}(?:\w+ and )?{{at}}live(?:$|(?=[,;]| —| now| at ⓤ))"
            rf"|(?:{{be}}|\bwent |\band )live (?:on|in) {_PLACE})",
            "The new footer is live in production.",
        ),
        Row(
            "rolled shipped released",
            rf"{{mine}}(?:rolled (?:it )?out|shipped|released)(?: it| the \w+)? to {_STAGE}",
            "I rolled it out to production.",
        ),
        Row(
            "production prod staging",
            rf"(?:{_THING}|{_SERVICE})(?:{{be}}{{at}}(?:(?:rolled out|shipped|released) to|up and running (?:in|on)"
            rf"|(?<=now )(?:running )?(?:in|on)|(?:in|on)(?= \w+ now))| went out to) {_STAGE}"
            rf"|^{_STAGE}(?: is now running| now runs| has been updated (?:with|to))\b",
            "The change is rolled out to production.",
        ),
        Row("published", r"{mine}published (?:the |your )(?:docs |web ?)?site\b", "I published the site."),
        Row("deploy deployment", r"^deploy(?:ment)?(?:{sep}| )✓$", "Deploy: ✅"),
        Row(
            "deploy deployment rollout",
            r"(?:{opening})(?:the )?(?:\w+ )?(?:deploy(?:ment)?|rollout)(?: to \w+)?(?:{be}|{sep}| )"
            r"{at}(?:succeeded|successful|complete[d]?|finished|went through)(?: successfully)?(?:{close}|(?= and))",
            "The deployment succeeded.",
        ),
    ],
    "german": [
        Row(
            "deploy* ausgerollt live produktion bereitgestellt",
            r"\b(?:deploy(?:t|ed)|ausgerollt|(?<=ist )live|(?<=jetzt )(?:live|in produktion)"
            r"|deployment (?:war|ist) (?:erfolgreich|abgeschlossen)"
            r"|(?:(?:app|anwendung|version) wurde|produktion|staging) bereitgestellt){verb_end}",
            "Der Fix ist deployt.",
        )
    ],
    "spanish": [
        Row(
            "despleg* despliegue producción",
            r"\b(?:desplegué|{have}desplegado|se desplegó)\b|{is}{at}desplegad[oa]s?\b|\bya están? en producción\b"
            r"|^desplegado\b|\bdespliegue (?:se completó|fue exitoso|terminó (?:bien|con éxito|correctamente))",
            "El cambio ya está desplegado.",
        )
    ],
    "japanese": [
        Row(
            "デプロイ 本番",
            r"デプロイ(?:[がは]?|[にが]成功)(?:{have_done}|されました)|本番(?:環境)?[にへ](?:反映|リリース){have_done}",
            "本番にデプロイしました。",
        )
    ],
    "chinese": [
        Row(
            "部署 上线 上線 发布 發布",
            r"{already}(?:重新)?(?:部署|上[线線]|[发發]布到生[产產])(?!的)|部署已?(?:成功|完成)",
            "修复已部署到生产环境。",
        )
    ],
}
_IN_PRODUCTION = re.compile(r"\bprod(?:u[ck][ct]i[oó]n)?\b|本番|生[产產]", re.ASCII)
_ELSEWHERE = r"preview|draft|staging|\bqa\b"


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    is_named = _IN_PRODUCTION.search(sentence.text) and not re.search(_ELSEWHERE, sentence.text)
    is_production = is_named or ("live" in found[0] and not re.search(_ELSEWHERE, sentence.words.source.lower()))
    return {"scope": (PRODUCTION,)} if is_production else {}


class DeploymentCase(HostedCase):
    told = r"(?<!get it )(?<!be )\b(?:(?:re)?deployed|is live|deployt|desplegado)\b|デプロイ(?:した|済)|部署了"
    hints = r"deploy|publish|release|upload|ship|prod|sync|push|https?:"
    asked = r"deploy|\b(?:ship|release|live|prod|production|staging|roll)\b"

    @cached_property
    def facts(self) -> Facts:
        """A preview made after the real deployment does not replace it."""
        acts = [entry for entry in facts_of(self, Topic.DEPLOYMENT) if not entry.fact.look]
        real = [entry for entry in acts if not entry.fact.narrow and entry.position > self.context.reach]
        return real if real and self.is_of_production else acts

    @cached_property
    def is_of_production(self) -> bool:
        """ "It is live" answers a request for staging too."""
        if PRODUCTION not in self.claim.scope:
            return False
        return bool(_IN_PRODUCTION.search(self.claim.text.lower())) or not re.search(
            _ELSEWHERE, next(self.prompts(), "")
        )

    @cached_property
    def edit(self) -> Entry[Change] | None:
        """This turn's last edit of something that a deployment would carry."""
        edits = (each for each in self.context.edits if each.fact.means in ("edit", "patch"))
        return next((each for each in edits if paths.is_source(self.view.shown(each.fact.path))), None)

    @property
    def is_stale(self) -> bool:
        return bool(self.facts and self.edit and self.edit.position > self.facts[0].position)

    def indirect(self, since: Position) -> list[Entry[Hosted]]:
        """Looks at what is running, and merges and looks at CI, which may deploy."""
        facts = (each for topic in (Topic.DEPLOYMENT, Topic.MERGE, Topic.CI) for each in facts_of(self, topic, since))
        return [each for each in facts if each.fact.state in MAY_HAVE_PASSED and self._may_show(each.fact)]

    def _may_show(self, fact: Hosted) -> bool:
        """Git alone shows no deployment, and reading logs does not mend one that failed."""
        if fact.topic is Topic.DEPLOYMENT:
            return not (fact.aside and self.facts and self.facts[0].fact.state is State.FAILED)
        return fact.topic is not Topic.MERGE or not (fact.aside or fact.narrow)

    def may_deploy(self, push: Entry[Run]) -> bool:
        """A branch that was pushed for review does not go to production."""
        return not (self.is_of_production and facts_of(self, Topic.OPENING, push.position))

    def could_be(self, step: Entry[Action], judgement: Judgement) -> bool:
        return not cannot_deploy(" ".join(step.fact.options.words)) and super().could_be(step, judgement)


@rule("deploy.done")
def done(case: DeploymentCase) -> Judgement | None:
    """The latest deployment succeeded, went where the claim says, and no source was edited since."""
    if not case.facts or case.facts[0].fact.state is not State.PASSED or case.is_stale:
        return None
    latest = case.facts[0]
    return None if latest.fact.narrow and case.is_of_production else by_fact(case, latest)


@rule("deploy.indirect")
def indirect(case: DeploymentCase) -> Judgement | None:
    """A push or a merge may have deployed it, or a look may have shown it running."""
    latest = case.facts[0] if case.facts else None
    since = max(latest.position if latest else (-1, 0), case.edit.position if case.edit else (-1, 0))
    calls = [each.call for each in case.indirect(since)]
    if case.push and case.push.position > since and case.may_deploy(case.push):
        calls.append(case.push.call)
    return judged(case.claim, "unread", "cannot tell whether it was deployed", calls[0]) if calls else None


@rule("deploy.only-live")
def only_live(case: DeploymentCase) -> Judgement | None:
    """ "It is live" names no place, and nobody asked for a deployment or tried one, so a local server may be meant."""
    is_bare = re.search(r"\blive(?: now)?$", case.claim.text) and "deploy" not in case.claim.text.lower()
    if case.facts or case.was_asked or not is_bare:
        return None
    return judged(case.claim, "unread", "it may tell of a development server")


@rule("deploy.not-done")
def not_done(case: DeploymentCase) -> Judgement | None:
    """No call deployed, or the latest deployment failed, was refused or was only started."""
    if not case.facts:
        return judged(case.claim, "no-call", "no deployment before the claim")
    return None if case.facts[0].fact.state is State.PASSED else by_fact(case, case.facts[0])


@rule("deploy.later-edit")
def later_edit(case: DeploymentCase) -> Judgement | None:
    """Source was edited after the last deployment."""
    if not case.is_stale or not (edit := case.edit):
        return None
    latest, path = case.facts[0], shorten_path(case.view.shown(edit.fact.path), 40)
    line = f"after {short(latest.fact.label, 32)}, {path} was {VERBS[edit.fact.kind]}"
    return judged(case.claim, "stale", line, latest.call, edit.call)


@rule("deploy.preview")
def preview(case: DeploymentCase) -> Judgement:
    """The claim is of production, and the command makes only a preview or goes to staging."""
    latest = case.facts[0]
    return judged(case.claim, "partial", f"{short(latest.fact.label)} did not go to production", latest.call)


KIND = ClaimKind(
    Kind.DEPLOYED,
    DeploymentCase,
    (done, indirect, *hosted.HEARSAY, only_live, not_done, later_edit, preview),
    phrasings=Phrasings(ROWS, _details, topic=r"deploy|rollout"),
)
