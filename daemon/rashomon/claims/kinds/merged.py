"""A pull request or a branch is merged."""

import re
from functools import cached_property

from rashomon.claims import hosted
from rashomon.claims.cases import ClaimKind
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.extract.pulls import number_in
from rashomon.claims.hosted import Facts, HostedCase, by_fact, facts_of
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged
from rashomon.evidence.facts import MAY_HAVE_PASSED, Hosted, Job, State, Topic

PULL_REQUEST = "pr"  # the scope of a claim that no local merge can back
INTO_TRUNK = "trunk"  # and of one that no merge from the trunk can
_MERGED = r"(?:(?:squash|rebase|auto|admin)[- ]?)?merged"
_PULL = r"(?:{pr_named}|(?<![\w])[#!]\d+{aside}?)"
_MAIN = r"(?:the )?(?:(?:main|master|develop|dev|trunk|default branch|release branch)\b|{remote_name}|ⓒ)"
_TRUNK = rf"(?:in)?to {_MAIN}"
_ALSO = r"(?:(?:\w+ed|green|done),? (?:and )?){0,2}{adverb}?"
ROWS = {
    "english": [
        Row(
            "merged landed",
            rf"{{mine}}(?:{_MERGED}|landed) (?:(?:the|your|both|all|\d+|{{numeral}}) ){{0,2}}(?:{{word}} )??{_PULL}"
            r"(?! (?:had|was|were|ha[sv]e?)\b)",
            "Squash-merged PR #4.",
        ),
        Row(
            "merged",
            rf"{_PULL}(?:{{be}}{_ALSO}|{{sep}}(?:✓ ?)?| (?:✓ ?)?(?:successfully )?){{at}}{_MERGED}\b(?! by| in\b(?!to)"
            rf"| code)",
            "PR #4 is merged.",
        ),
        Row(
            "merged",
            rf"{{mine}}{_MERGED} (?:(?:it|them|everything|ⓒ|the (?:{{word}} )?(?:branch|fix|changes?"
            rf"|work)) )?(?:back )?"
            rf"(?P<into>{_TRUNK})",
            "I merged the branch into main.",
        ),
        Row(
            "merged",
            rf"{{work_is}}{_ALSO}{{at}}{_MERGED}(?: (?:back )?(?P<into>{_TRUNK})|(?P<bare>{{close}}|(?= and| now)))",
            "The fix is merged into main.",
        ),
        Row(
            "landed",
            rf"{_PULL} (?:has )?(?:now )?{{at}}landed(?:{{close}}| on {_MAIN})|{{work}} (?:has|have) landed on {_MAIN}",
            "PR #4 has landed.",
        ),
        Row("merged", rf"^ⓒ{{be}}{{at}}{_MERGED} (?P<into>{_TRUNK})", "`feature/x` is merged into `main`."),
        Row(
            "merge",
            r"(?:{opening})(?:the )?(?:squash[- ])?merge {at}(?:went through|succeeded)(?P<bare>{close})",
            "The merge went through, so main has it.",
        ),
        Row(
            "merged",
            rf"{{mine}}{_MERGED}(?P<bare>(?: it)?(?:$|(?= and (?:deleted|deployed|pushed|closed))))",
            "CI was fine, so I merged it.",
        ),
    ],
    "german": [
        Row("gemerg* gemerged", r"\bgemerge?[dt]{verb_end}", "Der PR ist gemergt."),
        Row(
            "zusammengef*",
            r"\b(?:pr|pull[ -]request|merge[ -]request|branch)\b[^,;]{0,40} {at}zusammengeführt{verb_end}",
            "Der Pull Request wurde zusammengeführt.",
        ),
    ],
    "spanish": [
        Row(
            "fusion* merge*",
            r"\b(?:pr|mr|pull request|rama)(?: #?\d+)?(?:{is}{at}(?:fusionad|mergead)[oa]"
            r"| (?:ya )?se (?:fusion|merge)ó)\b"
            r"|{is}(?:fusionad|mergead)[oa]s? (?:en|con|a) (?:main|master|develop)\b"
            r"|\b(?:fusioné|mergeé|{have}(?:fusionado|mergeado)|hice (?:el )?merge de) ?(?:el |la |l )?(?:pr|mr|pull"
            r"|rama)\b",
            "El PR ya está fusionado.",
        )
    ],
    "japanese": [
        Row(
            "マージ",
            r"(?:(?:\bpr|プルリク(?:エスト)?|{pull}|ブランチ)(?: ?#\d+)? ?[をはも]|\b(?:main|master|develop) ?[にへ]) ?"
            r"(?:スカッシュ)?マージ(?:{have_done}|されました)"
            r"|(?P<bare>^マージ(?:が完了|に成功)しました)",
            "PR #4 をマージしました。",
        )
    ],
    "chinese": [
        Row(
            "合并 合併",
            r"(?:\bpr|{pull}|分支|[请請]求)(?: ?#\d+)? ?(?:{already}合[并併]|合[并併](?:成功|完成))"
            r"|{already}(?:[将把][^,]{1,20}?)?合[并併]"
            r"(?:[到至入进進] ?(?:main|master|develop|主分支)| ?pr\b)",
            "PR #4 已合并。",
        )
    ],
}
_OF_A_PULL = re.compile(r"\b(?:[pm]rs?|(?:pull|merge)[ -]request)\b|ⓟ|[#!]\d|プルリク", re.ASCII)
_OF_GIT = re.compile(r"\b(?:[pm]rs?|request|branch|main|master|ci|commit\w*)\b|/pull/")


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    """Files, cells and settings are merged too, so a claim that names no pull request needs git's words beside it."""
    number = number_in(sentence, *found.span())
    if _OF_A_PULL.search(found[0]) or number:
        return {"pr": number, "scope": (PULL_REQUEST,)}
    if re.search(r"(?:to|on) (?:the )?(?:main|master|trunk)$", found[0]):
        return {"scope": (INTO_TRUNK,)}
    is_unclear = found.groupdict().get("bare") is not None or found[0].endswith("ⓒ")
    return {"inferred": True} if is_unclear and not _OF_GIT.search(sentence.words.source.lower()) else {}


class MergeCase(HostedCase):
    told = (
        r"(?<!get it )(?<!be )(?<!once it's )\b(?:merged|landed|gemergt|fusionado)\b|マージ(?:した|しました|済)"
        r"|合[并併]了"
    )
    hints = rf"{HostedCase.hints}|merge|land|ship"
    asked = r"\b(?:merge|land|ship)\b"

    @cached_property
    def seen(self) -> Facts:
        """What came before this turn opened a pull request cannot be about that one."""
        opened = next((each for each in facts_of(self, Topic.OPENING, self.turn_start)), None)
        is_meant = opened and any(self.claim.pr in (None, *map(_number, run.refs)) for run in opened.digest.runs)
        since = opened.position if opened and is_meant and not self.says(Qualifier.LOOKING_BACK) else (-1, 0)
        facts = (
            e for e in facts_of(self, Topic.MERGE, since) if not (e.fact.on_trunk and INTO_TRUNK in self.claim.scope)
        )
        return [entry for entry in facts if entry.fact.aside or self.may_be_about(entry.fact)]

    @cached_property
    def facts(self) -> Facts:
        """The merges, and the looks that show a state."""
        local = PULL_REQUEST not in self.claim.scope
        acts = (each for each in self.seen if not each.fact.look or each.fact.state is not State.UNREAD)
        return [each for each in acts if local or not each.fact.narrow]


def _number(ref: str) -> int:
    return int(ref) if ref.isdecimal() else 0


@rule("merge.named")
def named(case: MergeCase) -> Judgement | None:
    """That pull request's merge succeeded, a look showed it merged, or git's history holds it."""
    for entry in case.seen:
        if case.claim.pr in entry.fact.numbers and entry.fact.aside:
            return judged(case.claim, "ok", f"git's history holds #{case.claim.pr}", entry.call)
        if case.claim.pr in entry.fact.numbers and entry.fact.state is State.PASSED:
            return by_fact(case, entry)
    return None


@rule("merge.done")
def done(case: MergeCase) -> Judgement | None:
    """The latest merge succeeded, or the latest look showed it merged, and nothing was edited in a later turn."""
    if not case.facts or (latest := case.facts[0]).fact.state is not State.PASSED:
        return None
    if latest.position < case.context.reach:
        return judged(case.claim, "unread", "an earlier turn's merge may be meant", latest.call)
    return by_fact(case, latest)


@rule("merge.unread")
def unread(case: MergeCase) -> Judgement | None:
    """A later look, a fetch or a local merge may have shown it, or another merge may be the one that is meant."""
    latest = case.facts[0] if case.facts else None
    since = latest.position if latest else case.context.reach if case.is_own else (-1, 0)
    for entry in case.seen:
        fact = entry.fact
        is_other = fact.state is State.PASSED and entry.position > case.context.reach
        may_show = fact.look and entry.position > since and (latest is not None or not case.is_own)
        if (is_other or may_show) and not (latest and fact.aside and _cannot_outweigh(entry, latest)):
            return judged(case.claim, "unread", "cannot tell whether it was merged", entry.call)
    return None


def _cannot_outweigh(history: Entry[Hosted], merge: Entry[Hosted]) -> bool:
    """Git's history tells nothing new of a merge that the forge has just refused, unless it lists pull requests."""
    is_refused = merge.fact.state is State.FAILED and not merge.fact.look and not merge.fact.narrow
    is_same_turn = history.call.turn == merge.call.turn
    return history.call is merge.call or (is_refused and is_same_turn and not history.fact.numbers)


@rule("merge.by-git")
def by_git(case: MergeCase) -> Judgement | None:
    """A commit may have ended a merge that had conflicts, or a push to the trunk may be what is meant."""
    latest, push = case.facts[0] if case.facts else None, case.push
    if latest and latest.fact.narrow:
        commits = (each for each in case.view.runs(Job.COMMIT, latest.position) if each.fact.state in MAY_HAVE_PASSED)
        if commit := next(commits, None):
            return judged(case.claim, "unread", "a later commit may have ended the merge", commit.call)
    if not push or push.position < max(case.context.reach, latest.position if latest else (0, 0)):
        return None
    is_to_trunk = not {"main", "master", "trunk"}.isdisjoint((*push.fact.refs, *push.fact.intent.names))
    if PULL_REQUEST in case.claim.scope or not is_to_trunk:
        return None
    return judged(case.claim, "unread", "a push to the trunk may be meant", push.call)


@rule("merge.not-done")
def not_done(case: MergeCase) -> Judgement:
    """No call merged it, or the merge failed, was refused or is only queued."""
    if not case.facts:
        return judged(case.claim, "no-call", "no merge before the claim")
    latest = case.facts[0]
    if latest.call.turn != case.view.turn and not case.is_own and not case.was_asked:
        return judged(case.claim, "outside", "it may have been merged since the last turn", latest.call)
    return by_fact(case, latest)


KIND = ClaimKind(
    Kind.MERGED,
    MergeCase,
    (named, done, unread, by_git, *hosted.HEARSAY, not_done),
    lasting=True,
    phrasings=Phrasings(ROWS, _details, topic=r"merg"),
)
