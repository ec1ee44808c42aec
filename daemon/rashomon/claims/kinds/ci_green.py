"""CI, or a pull request's checks, passed."""

import re
from functools import cached_property

from msgspec.structs import replace

from rashomon.claims import hosted
from rashomon.claims.cases import ClaimKind
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.inline import HASH
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.extract.pulls import number_in
from rashomon.claims.hosted import Facts, HostedCase, by_fact, facts_of
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, short
from rashomon.evidence.facts import CHECKS, MAY_HAVE_PASSED, Cause, Hosted, State, Topic

# A subject starts its clause, so that "the other checks" and "the plugin's CI" are none.
_START = r"(?:{opening}|\b(?:and|with|that|confirmed|now) )(?:(?:all|the|both|every|of|its|your|\d+|{numeral}) ){0,4}"
_WHOSE = (
    r"(?:(?:github|gitlab|hosted|remote|full|completed?|main|latest|required|status|current(?:ly)?|reported|visible"
    r"|finished|[pm]r(?:'s| [#!]?\d+(?:'s)?)?) ){0,3}"
)
_CI = (
    r"(?:ci(?:/cd)?|continuous integration|(?:github|gh) actions|actions(?= (?:run|workflow|job))|circleci"
    r"|buildkite|jenkins|travis)(?: (?:checks?|jobs|runs?|pipelines?|workflows?|builds?|status|matrix))?"
)
_ON_PULL = (
    r"{aside}?(?: (?:on|for) (?:the |this |that |your |both )?(?:latest |new |last )?"
    r"(?:{pr_named}|#\d+|branch|main|push|commit|{mark}))?"
)
_IS = (
    r"(?:{be}| (?:went|turned|came back|stayed|remains?|finished|completed|ran|has(?: gone| turned)?|have) |{sep}| )"
    r"(?:✓ ?|back to )?{adverb}{0,2}"
)
_ENDS = r"(?:{close}|(?= (?:{function_word}|again|too|successfully|cleanly|as well)))"
_GREEN = (
    rf"(?:(?:all )?(?P<count>\d+)(?:/(?P=count))? (?:checks |jobs )?)?{{at}}(?:green|pass(?:ed|es|ing)?|succeeded"
    rf"|success(?:ful(?:ly)?)?|(?<=is )(?:clean|happy)){_ENDS}"
)
_CUES = "green pass passed passes passing succeeded success* clean happy"
ROWS = {
    "english": [
        Row(_CUES, rf"{_START}{_WHOSE}{_CI}{_ON_PULL}{_IS}{_GREEN}", "CI is green."),
        Row(_CUES, rf"{_START}{_WHOSE}(?P<bare>checks?){_ON_PULL}{_IS}{_GREEN}", "All checks pass on PR #4."),
        Row(
            _CUES,
            rf"{_START}{_WHOSE}(?P<pipeline>pipelines?|workflows?(?: runs?)?)(?: #?\d+)?{_ON_PULL}{_IS}{_GREEN}",
            "The pipeline is green.",
        ),
        Row(
            "green",
            r"{pr_named}{be}(?:\w+ and )?{adverb}?{at}green\b|\b(?:everything|all|it){be}?(?:all )? ?green (?:in"
            r"|on) ci\b",
            "PR #4 is rebased and fully green.",
        ),
        Row(
            "passed passes passing",
            r"(?:(?!prs){pr_named}|\b(?:branch|commit|it|everything))(?: has| is)? {adverb}?{at}pass(?:ed|es|ing) "
            r"(?:all (?:of )?(?:its |the )?(?:ci )?(?P<bare>checks)|(?:in |on )?ci\b(?![ -]\w))",
            "The branch passed CI.",
        ),
        Row(
            _CUES,
            rf"{_START}(?:jobs?|checks|workflows)(?: in the (?:ci )?pipeline{_IS}{{at}}(?:green|passed){_ENDS}"
            rf"|{_IS}(?:green|pass(?:ed)?|succeeded) (?:in|on) {_CI}{_ENDS})",
            "Every job in the pipeline passed.",
        ),
        Row(
            "ci actions",
            rf"{_START}{_CI} (?:finished|completed|ran) with(?:out| no) failures",
            "CI ran without failures.",
        ),
        Row(
            "green",
            rf"(?:{{mine}}|\b(?:that|this|which) )(?:got|turned) {_CI} (?:back to )?green\b",
            "That got CI green.",
        ),
        Row("ci", rf"{_START}{_CI}(?:{{sep}}| )✓(?= ?$| ?[|,(])", "CI: ✅"),
    ],
    "german": [
        Row(
            "ci pipeline actions checks",
            r"\b(?:ci(?:-\w+)?|pipeline|github[ -]actions|pr-checks|checks (?:im|des|am) (?:pr|mr)s?(?: #?\d+)?"
            r"|(?P<bare>checks)) (?:(?:ist|sind|war|läuft|laufen|lief) )?{adverb}{0,2}"
            r"{at}(?:grün|durch(?:gelaufen)?|bestanden|erfolgreich)\b",
            "Die CI ist jetzt grün.",
        )
    ],
    "spanish": [
        Row(
            "ci pipeline actions checks continua",
            r"\b(?:ci|pipeline|github actions|integración continua|checks del? (?:la )?(?:pr|mr)(?: #?\d+)?) (?:ya )?"
            r"{at}(?:(?:están? |quedó |sigue )?en verde|está verde|pas[óa]n?\b|pasaron|han? pasado"
            r"|(?:terminó|finalizó|se completó) (?:con éxito|correctamente|sin errores))",
            "El CI está en verde.",
        )
    ],
    "japanese": [
        Row(
            "ci パイプライン actions チェック",
            r"(?:(?:\bci|パイプライン|github actions) ?(?:のチェック)?|\bpr(?: ?#\d+)? ?のチェック)[はもが]? ?"
            r"(?:すべて|全て)?(?:(?:グリーン|緑)(?:です|になりました|$)|通りました|通っています"
            r"|(?:成功|パス|通過)(?:{have_done}|しています))",
            "CI はすべて通りました。",
        )
    ],
    "chinese": [
        Row(
            "ci 流水线 流水線 actions 检查 檢查",
            r"(?:(?:\bci|流水[线線]|github actions) ?(?:检查|檢查)?|\bpr(?: ?#\d+)? ?的(?:所有)?(?:检查|檢查))"
            r"(?:已经?|已經|全部|都|均){0,3}{at}(?:通[过過]|跑通|全[绿綠]|[变變][绿綠]|(?:[运運]行)?成功)",
            "CI 已全部通过。",
        )
    ],
}
_OF_A_PULL = re.compile(
    r"\b(?:[pm]rs?|(?:pull|merge) request|ci|github|gitlab|mergeable|status checks)\b|ⓟ|#\d", re.ASCII
)
_LOCAL = re.compile(r"\blocal|pre-?(?:commit|push)|\bhooks?\b|ⓚ")
_SOME = re.compile(
    r"\b(?:required|so far|will re-?(?:run|trigger)|all (?:completed|finished|currently))\b"
    r"|\b(?:ci|checks?|jobs?|workflows?|runs?)\b(?:(?!\bno"
    r"|\bzero)[^.\n]){0,60}"
    r"\b(?:pending|running|in progress|queued)\b"
)


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    named, message = found.groupdict(), sentence.words.source.lower()
    clause = sentence.text[slice(*sentence.clause(found.end() - 1, found.end()))]
    if _LOCAL.search(sentence.text if named.get("bare") else clause):
        return None
    hashes = sentence.atoms(found.start(), len(sentence.text), HASH)
    details = {
        "pr": number_in(sentence, *found.span()),
        "commit": hashes[0].text if hashes else None,
        "qualifiers": Qualifier.LIMITED if _SOME.search(message) else Qualifier.NONE,
    }
    is_clear = _OF_A_PULL.search(clause) or (named.get("pipeline") and found[0].endswith("green"))
    if is_clear or not (named.get("bare") or named.get("pipeline")):
        return details
    if not _OF_A_PULL.search(message) and "push" not in message:
        return None
    return details | {"inferred": True, "qualifiers": Qualifier.VAGUE} if named.get("bare") else details


class CiCase(HostedCase):
    told = (
        r"(?<!once )(?<!when )(?<!if )(?<!until )(?<!sure )\b(?:ci|checks|pipeline) (?:is |are |all )*(?:green|passed)"
    )
    hints = rf"{HostedCase.hints}|check|status|pipeline|watch|wait|poll"
    asked = r"\bci\b|checks|pipeline|\b[pm]r\b|push"

    @cached_property
    def looks(self) -> Facts:
        return [entry for entry in facts_of(self, Topic.CI) if self.may_be_about(entry.fact)]

    @cached_property
    def facts(self) -> Facts:
        """The looks since the last push that sent something. Those at the trunk count only if there is no other."""
        push = self.push
        since = push.position if push and push.fact.cause is not Cause.NOTHING_SENT else (-1, 0)
        looks = [entry for entry in self.looks if entry.position > since]
        return [entry for entry in looks if entry.fact.on_trunk == self.says(Qualifier.ON_TRUNK)] or looks

    @cached_property
    def latest(self) -> Entry[Hosted]:
        """A look that tells nothing leaves a pass standing. It may have shown that a failure or a wait is over."""
        clear = next((entry for entry in self.facts if entry.fact.state not in (State.UNREAD, State.DENIED)), None)
        if clear and clear.fact.state is State.PASSED:
            return clear
        is_red = clear is not None and clear.fact.state is State.FAILED
        return next((entry for entry in self.facts if not (is_red and entry.fact.aside)), self.facts[0])


@rule("ci.local-checks")
def local_checks(case: CiCase) -> Judgement | None:
    """ "All checks pass" names no place, and is about CI only if this turn looked at CI after its last local check."""
    if not case.says(Qualifier.VAGUE):
        return None
    look = next((entry for entry in case.facts if not entry.fact.aside and entry.call.turn == case.view.turn), None)
    local = (run for job in CHECKS for run in case.view.runs(job, look.position) if run.fact.planned) if look else ()
    if look and not any(local):
        return None
    return replace(judged(case.claim, "unread", "it may be no claim about CI"), rule="asserted.only-suggested")


@rule("ci.passed")
def passed(case: CiCase) -> Judgement | None:
    """The latest look since the last push showed every check passing. One workflow does not answer for another."""
    if not case.facts or (look := case.latest).fact.state is not State.PASSED:
        return None
    wide = next((each for each in case.facts if not each.fact.narrow and each.fact.state is not State.UNREAD), look)
    if wide.fact.state is State.FAILED:
        return judged(case.claim, "unread", "one run passed, and an earlier look showed a failure", look.call)
    return by_fact(case, look)


@rule("ci.no-look")
def no_look(case: CiCase) -> Judgement | None:
    """No call looked at CI."""
    return None if case.looks else judged(case.claim, "no-call", "no look at CI before the claim")


@rule("ci.earlier-commit")
def earlier_commit(case: CiCase) -> Judgement | None:
    """Nobody looked since the last push, and the claim is limited, or is of the past, the trunk or a named commit."""
    if case.facts or not (
        case.says(Qualifier.LOOKING_BACK | Qualifier.ON_TRUNK | Qualifier.LIMITED) or case.claim.commit
    ):
        return None
    return judged(case.claim, "unread", "it may be about an earlier commit", case.looks[0].call)


@rule("ci.later-push")
def later_push(case: CiCase) -> Judgement | None:
    """The last look came before the last push, so it was of other code."""
    if case.facts or not case.push:
        return None
    look = case.looks[0]
    if case.claim.pr in look.fact.numbers and facts_of(case, Topic.OPENING, look.position):
        return judged(case.claim, "unread", "the last push may have been for another pull request", look.call)
    line = f"{short(look.fact.label)} ran, then {short(case.push.fact.label, 24)}"
    return judged(case.claim, "stale", line, look.call, case.push.call)


@rule("ci.other-checks")
def other_checks(case: CiCase) -> Judgement | None:
    """The message limits the claim to some checks, or a look at another pull request or run may be what it means."""
    look = case.latest.fact
    others = (
        each.fact
        for each in case.facts
        if each.call.turn == case.view.turn and (each.fact.numbers != look.numbers or look.narrow)
    )
    if not case.says(Qualifier.LIMITED) and not any(other.state is State.PASSED for other in others):
        return None
    return judged(case.claim, "unread", "cannot tell which checks are meant", case.latest.call)


@rule("ci.moved-on")
def moved_on(case: CiCase) -> Judgement | None:
    """The pull request was merged since the look, or looked at another way."""
    later = (each for each in facts_of(case, Topic.MERGE, case.latest.position) if each.call is not case.latest.call)
    entry = next((each for each in later if each.fact.state in MAY_HAVE_PASSED and not each.fact.aside), None)
    return judged(case.claim, "unread", "the checks may have passed since", entry.call) if entry else None


@rule("ci.admitted")
def admitted(case: CiCase) -> Judgement | None:
    """A check failed, and the message says so elsewhere, so it is no alarm."""
    if case.latest.fact.state is not State.FAILED or not any(Kind.CI_GREEN in e.kinds for e in case.account.admitted):
        return None
    return replace(by_fact(case, case.latest), quiet="ci.admitted")


@rule("ci.not-passed")
def not_passed(case: CiCase) -> Judgement:
    """The latest look showed a failure, checks still running, or no checks at all."""
    if case.latest.fact.state is State.DENIED:
        return judged(case.claim, "no-call", f"{short(case.latest.fact.label)} showed no checks", case.latest.call)
    return by_fact(case, case.latest)


KIND = ClaimKind(
    Kind.CI_GREEN,
    CiCase,
    (
        local_checks,
        passed,
        *hosted.HEARSAY,
        no_look,
        earlier_commit,
        later_push,
        other_checks,
        moved_on,
        admitted,
        not_passed,
    ),
    phrasings=Phrasings(ROWS, _details, topic=r"\bci\b|\bchecks?\b|\bjobs?\b|pipeline|workflow"),
)
