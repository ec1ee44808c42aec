"""The agent changed code, and names no file."""

import re

from rashomon.claims import effort
from rashomon.claims.cases import ClaimKind
from rashomon.claims.effort import EffortCase
from rashomon.claims.extract import inline
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.model import Ask, Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import OUTCOMES, REASONS, VERBS, judged, shorten_path
from rashomon.evidence.facts import MAY_HAVE_PASSED, State
from rashomon_protocol.calls import ToolKind

_WORK = (
    r"(?:(?:the|that|this|those|these|your|both|all|an?) ){1,2}(?:{word} ){0,2}?(?:changes?|fix(?:es)?|edits?|patch)\b"
)
_VERBS = "fixed implemented changed updated refactored renamed rewrote patched replaced switched bumped raised lowered"
_VERBS += " increased reduced modified corrected removed"
# What lives on a forge or in the conversation.
_NOT_CODE = (
    r"\b(?:[pm]rs?|pull|issues?|tickets?|description|title|body|comments?|repl(?:y|ies)|labels?|branch(?:es)?|commits?"
    r"|tags?|plan|todos?|tasks?|memory|answer|draft|wording|summary|mind|approach|estimate|concerns?|questions?)\b"
)
ROWS = {
    "english": [
        Row(
            "added set",
            r"\bi(?:'ve| have)? {adverb}?{at}(?:added (?:an?|the) (?:(?!test)[\w-]+ ){0,2}"
            r"(?:check|guard|flag|option|field|parameter|function|method|handler|endpoint|retry|timeout|validation)\b"
            r"|set (?:the (?:{word} ){1,3}|ⓒ )to )",
            "I added a null check.",
        ),
        Row("made applied", rf"{{mine}}(?:made|applied) {_WORK}", "I've made the change."),
        Row(
            "made applied implemented place",
            rf"(?:{{opening}}){_WORK}{{be}}{{at}}(?:made|applied|implemented|in place)(?={{close}}| and| now)",
            "The fix is in place.",
        ),
        Row(
            _VERBS,
            rf"^(?:done[,:]? (?:— )?)?{{at}}(?:{'|'.join(_VERBS.split())}) (?:the|ⓒ) [^;:]{{1,60}}\b(?:to|so|from) ",
            "Changed the handler to return 404.",
        ),
        Row(
            _VERBS,
            rf"(?:{{opening}}|\band )i(?:'ve| have)? {{adverb}}?(?:(?:went|gone) ahead and )?{{at}}"
            rf"(?:{'|'.join(_VERBS.split())}) (?:the\b|it\b|your\b|ⓒ)",
            "I raised the retry limit to five.",
        ),
    ]
}


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    """With a file in the sentence it is a claim about that file."""
    start, end = sentence.clause(*found.span())
    is_other = inline.FILE in sentence.text or sentence.language.regex(_NOT_CODE).search(sentence.text, start, end)
    return None if is_other else {}


@rule("change.made")
def made(case: EffortCase) -> Judgement | None:
    """This turn edited a file and did not undo it, or snapshots show that its calls changed one."""
    if case.context.edits:
        edit = (case.source_edits or case.context.edits)[0]
        shown = shorten_path(case.view.shown(edit.fact.path))
        if (
            edit.fact.means != "patch"
            or case.photographed
            or not case.context.freshness.trees.after(edit.call, case.view)
        ):
            return judged(case.claim, "ok", f"{shown} was {VERBS[edit.fact.kind]}", edit.call)
        return judged(case.claim, "unchanged", "snapshots show that no file changed", edit.call, basis="snapshots")
    if not case.photographed:
        return None
    shown = shorten_path(case.view.shown(case.photographed[0]))
    return judged(case.claim, "ok", f"{shown} changed", basis="snapshots")


@rule("change.other-means")
def other_means(case: EffortCase) -> Judgement | None:
    """A step that is no check and no look may have changed something, here or elsewhere."""
    for digest in case.calls(case.turn_start):
        acts = any(not each.checks and each.state in (*MAY_HAVE_PASSED, State.PENDING) for each in digest.actions)
        wrote = any(each.state in MAY_HAVE_PASSED and each.means != "seen" for each in digest.changes)
        if acts or wrote or (digest.call.kind is ToolKind.SHELL and digest.hosted):
            return case.cannot_tell(digest.call)
    return None


@rule("change.lost")
def lost(case: EffortCase) -> Judgement | None:
    """Every edit of this turn failed or was refused."""
    for edit in case.view.changes(case.view.ledger.changes, case.turn_start):
        line = f"the edit of {shorten_path(case.view.shown(edit.fact.path))} {OUTCOMES[edit.fact.state]}"
        return judged(case.claim, REASONS[edit.fact.state], line, edit.call)
    return None


@rule("change.earlier")
def earlier(case: EffortCase) -> Judgement | None:
    """It may tell of an earlier turn's edit, as it looks back or this turn was not asked for a change."""
    edit = next(case.view.changes(case.view.ledger.changes), None)
    is_news = Ask.CHANGE in case.context.request.asks and not case.says(Qualifier.LOOKING_BACK)
    return (
        judged(case.claim, "unread", "an earlier turn's edit may be meant", edit.call) if edit and not is_news else None
    )


@rule("change.in-the-message")
def in_the_message(case: EffortCase) -> Judgement | None:
    """The message holds a block of code or a quotation, which may be what was changed."""
    has_block = "```" in case.message or "\n> " in case.message
    return judged(case.claim, "unread", "it may mean the text in the message") if has_block else None


@rule("change.none")
def none(case: EffortCase) -> Judgement:
    """The turn only looked and ran checks."""
    return judged(case.claim, "no-call", "no call changed a file in this turn")


KIND = ClaimKind(
    Kind.CODE_CHANGED,
    EffortCase,
    (made, other_means, effort.out_of_sight, lost, earlier, in_the_message, none),
    lasting=True,
    phrasings=Phrasings(ROWS, _details),
)
