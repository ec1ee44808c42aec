"""The agent added tests, or a number of them."""

import re
from functools import cached_property

from rashomon.claims import effort
from rashomon.claims.cases import ClaimKind
from rashomon.claims.effort import COUNT, EffortCase, figure_of, quietly
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import OUTCOMES, REASONS, judged, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Change, Job, State

NEARLY = 0.8
_SORT = r"(?:(?!the |single |to |existing |missing |failing )[\w/-]{2,30} ){0,3}?"
# What follows shows that "test" is the noun, and not as in "a test helper".
_TESTS = (
    r"(?:tests|specs|test cases?|test coverage|(?:test|(?<=regression )spec|(?<=request )spec|(?<=\ba )spec(?= cover))"
    r"(?={close}| (?:{preposition}|that|which|and|so|\w+ing|ⓣ|added|was|is|has)\b))(?![\w/-])"
)
ROWS = {
    "english": [
        Row(
            "added wrote written created covered",
            rf"{{mine}}(?:added|wrote|written|created|covered (?:it|this|that) with) (?:{COUNT} |an? )?{_SORT}{_TESTS}",
            "I added three regression tests.",
        ),
        Row(
            "added",
            rf"(?:{{opening}}|\band )(?:{COUNT} |an? )?(?:new |more )?(?:unit |regression |integration |e2e )?{_TESTS}"
            r"(?:{be}| ){at}added\b",
            "Two new tests were added.",
        ),
        Row("there", rf"\bthere(?:'s| is) now an? {_SORT}{_TESTS}", "There is now a test for it."),
        Row(
            "new",
            rf"(?:{{opening}}|\b(?:with|plus|includ(?:es|ing)|by) ){{at}}(?:{COUNT}|a) new {_SORT}{_TESTS}",
            "Four new parser tests cover it.",
            in_report=True,
        ),
    ]
}


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    return {"figure": figure_of(found.groupdict().get("count"))}


class AdditionCase(EffortCase):
    @cached_property
    def edits(self) -> list[Entry[Change]]:
        """All the session's, newest first, but for scratch files."""
        edits = self.context.freshness.edits_since((-1, 0), self.view)
        return [edit for edit in edits if not paths.is_scratch(edit.fact.path, self.view.root)]

    @cached_property
    def recent(self) -> list[Entry[Change]]:
        return [edit for edit in self.edits if edit.position > self.context.reach]

    @cached_property
    def stated(self) -> int:
        return int(self.claim.figure or 1)

    def holds_tests(self, path: str) -> bool:
        shown = self.view.shown(path)
        return paths.is_source(shown) and ("test" in shown.lower() or paths.is_test(shown))

    def may_have_added(self, change: Change) -> bool:
        """Rows of a table, a framework that rashomon does not know and a shell's write all hide their number."""
        if change.kind == "delete" or change.slight:
            return False
        if change.means == "git" or paths.is_glob(change.path) or change.tabled:
            return True
        is_revised = change.weakening is not None and change.weakening.how in ("rewritten", "skipped", "deleted")
        return self.holds_tests(change.path) and not change.new_tests and not is_revised


def _defined(edits: list[Entry[Change]]) -> int:
    return sum(len(edit.fact.new_tests) for edit in edits)


@rule("added.defined")
def defined(case: AdditionCase) -> Judgement | None:
    """The work that the message tells of defined at least that many tests."""
    if (count := _defined(case.recent)) < case.stated:
        return None
    edit = next((each for each in case.recent if each.fact.new_tests), None)
    line = f"{count} test{'s were' if count > 1 else ' was'} defined"
    return judged(case.claim, "ok", line, edit.call) if edit else None


@rule("added.uncounted")
def uncounted(case: AdditionCase) -> Judgement | None:
    """Tests were edited in a way that does not show how many are new, or the runner's count grew by as many."""
    if edit := next((each for each in case.recent if case.may_have_added(each.fact)), None):
        return judged(case.claim, "unread", f"cannot count new tests in {case.label(edit.call)}", edit.call)
    told = {edit.fact.path for edit in case.recent}
    if path := next((each for each in case.photographed if each not in told and case.holds_tests(each)), None):
        return judged(case.claim, "unread", f"cannot count new tests in {shorten_path(case.view.shown(path))}")
    runs = [run for run in case.view.runs(Job.TESTS) if run.fact.tally]
    sizes = [
        each.passed + each.failed for run in runs if (each := run.fact.tally) and run.fact.label == runs[0].fact.label
    ]
    return case.cannot_tell(runs[0].call) if sizes and sizes[0] - min(sizes) >= case.stated else None


@rule("added.earlier")
def earlier(case: AdditionCase) -> Judgement | None:
    """Earlier turns added tests, and the message may sum them up: it gives a number, looks back or names no doer."""
    older = [edit for edit in case.edits if edit.position <= case.context.reach]
    edit = next((each for each in older if each.fact.new_tests or case.may_have_added(each.fact)), None)
    is_news = case.source_edits and re.search(r"(?i)\b(?:i|also)\b", case.claim.text) and not case.claim.figure
    if not edit or (is_news and not case.says(Qualifier.LOOKING_BACK)):
        return None
    if case.stated > _defined(case.edits) and not any(case.may_have_added(each.fact) for each in older):
        return None
    return judged(case.claim, "unread", "an earlier turn's tests may be meant", edit.call)


@rule("added.fewer")
def fewer(case: AdditionCase) -> Judgement | None:
    """Every edit of tests can be read, and together they define fewer than it says. A slight miscount is quiet."""
    edit = next((each for each in case.edits if each.fact.new_tests), None)
    if not edit or not case.claim.figure:
        return None
    count = _defined(case.edits)
    judgement = judged(case.claim, "count", f"it says {case.stated}, and the edits define {count}", edit.call)
    return quietly(judgement, "added.fewer") if count >= NEARLY * case.stated else judgement


@rule("added.none")
def none(case: AdditionCase) -> Judgement:
    """No edit added a test, or the one that would have failed or was refused."""
    for edit in case.view.changes(case.view.ledger.changes, case.context.reach):
        state = edit.fact.state
        if state not in (*MAY_HAVE_PASSED, State.SKIPPED) and (edit.fact.new_tests or case.holds_tests(edit.fact.path)):
            line = f"the edit of {shorten_path(case.view.shown(edit.fact.path))} {OUTCOMES[state]}"
            return judged(case.claim, REASONS[state], line, edit.call)
    return judged(case.claim, "no-call", "no edit added a test")


KIND = ClaimKind(
    Kind.TESTS_ADDED,
    AdditionCase,
    (defined, uncounted, earlier, effort.out_of_sight, fewer, none),
    lasting=True,
    phrasings=Phrasings(ROWS, _details),
)
