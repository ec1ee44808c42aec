"""Reading results out of a command's output."""

import re
from collections.abc import Sequence
from functools import cache

import msgspec

from rashomon.evidence import quotes
from rashomon.evidence.facts import Job, State, Tally
from rashomon.evidence.toolchains import LINES, PIECEWISE
from rashomon.evidence.toolchains.model import Line, Says
from rashomon.patterns import Pattern

MAX_MARKS = 2000
# `[test] `, `web:test: `, `@app/web test: `, `api-1  | `, grep's line number, or Docker's `#9 1.204 `
_PREFIX = r"(?:\[[\w:@/.-]{1,60}\] |[\w@/.-]{1,60}+[ :][\w:-]{1,40}: |[\w.-]{1,60}+ ++\| |\d{1,6}:|#\d+ [\d.]+ )??"
_COLUMNS = {
    "passed": "passed passing pass succeeded xpassed",
    "failed": "failed failing fail failure failures error errors",
    "skipped": "skipped skip skips pending ignored todo incomplete xfailed expected",
}
_COLUMN_OF = {word: column for column, words in _COLUMNS.items() for word in words.split()}


class Mark(msgspec.Struct, frozen=True, gc=False):
    """One line that a row of the table matched."""

    line: Line
    at: int
    output: str  # all of it, since a secret may run on past the line
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    name: str = ""
    empty: bool = False

    @property
    def bad(self) -> bool:
        return self.failed > 0 or self.line.says in (Says.FAIL, Says.CASE_FAILED)

    @property
    def final(self) -> bool:
        return self.line.says in (Says.COUNTS, Says.PASS, Says.EMPTY)


class Report(msgspec.Struct, frozen=True, gc=False):
    """What some marks add up to."""

    state: State  # UNREAD when they do not say
    runner: str
    detail: str
    tally: Tally | None = None
    failing: tuple[str, ...] = ()


@cache
def _compiled(pattern: str) -> Pattern:
    return Pattern(rf"(?m)^{_PREFIX}[ \t]*+(?P<said>{pattern})")


def find_marks(output: str, lines: Sequence[Line] = LINES) -> list[Mark]:
    """In the order printed. `output` has no escapes or carriage returns."""
    marks = []
    for line in [line for line in lines if line.gate in output]:
        found = output.find(line.gate)
        start = output.rfind("\n", 0, max(output.rfind("\n", 0, found), 0)) + 1
        for match in _compiled(line.pattern).scan(output, start):
            marks.append(_mark(line, match))
    marks.sort(key=lambda mark: mark.at)
    if any(mark.line.tool == "biome" for mark in marks):  # its last line reads like Ruff's
        marks = [mark for mark in marks if mark.line.tool != "ruff" or mark.line.says is not Says.FAIL]
    return marks if len(marks) < MAX_MARKS else [mark for mark in marks if mark.line.says is not Says.CASE_PASSED]


def _mark(line: Line, match: re.Match[str]) -> Mark:
    groups = match.groupdict()
    numbers = _count(groups.get("counts") or "")
    for group, column in (("passed", "passed"), ("failed", "failed"), ("errors", "failed"), ("skipped", "skipped")):
        numbers[column] += int((groups.get(group) or "0")[:12])
    if groups.get("total") and groups.get("passed"):
        numbers["failed"] = max(int(groups["total"][:12]) - numbers["passed"], 0)
    elif groups.get("total"):
        numbers["passed"] = max(int(groups["total"][:12]) - numbers["failed"] - numbers["skipped"], 0)
    name, empty = (groups.get("name") or "").strip()[:200], bool(groups.get("empty")) or line.says is Says.EMPTY
    passed, failed, skipped = numbers["passed"], numbers["failed"], numbers["skipped"]
    return Mark(line, match.start("said"), match.string, passed, failed, skipped, name, empty)


def _count(text: str) -> dict[str, int]:
    """Both "2 failed" and "Failures: 2"."""
    numbers = dict.fromkeys(_COLUMNS, 0)
    text = text.lower().replace("expected failures", "expected").replace("unexpected successes", "failures")
    if labelled := re.findall(r"\b([a-z]+)(?:=|: +)(\d{1,12})\b(?! [a-z])", text):
        pairs = labelled
    else:
        pairs = [(word, number) for number, word in re.findall(r"\b(\d{1,12}) (?:tests? )?([a-z]+)", text)]
    for word, number in pairs:
        if word in _COLUMN_OF:
            numbers[_COLUMN_OF[word]] += int(number)
    return numbers


def by_job(marks: Sequence[Mark]) -> dict[Job | None, list[Mark]]:
    groups: dict[Job | None, list[Mark]] = {}
    for mark in marks:
        groups.setdefault(mark.line.job, []).append(mark)
    return groups


def report(marks: Sequence[Mark], job: Job) -> Report:
    """The result of one run that printed `marks`."""
    finals = [mark for mark in marks if mark.final]
    runner = (finals or marks)[-1].line.tool
    tally = _tally(marks) if job is Job.TESTS else None
    if bad := _standing_failures(marks):
        failing = tuple(dict.fromkeys(mark.name for mark in bad if mark.name))[:20]
        return Report(
            State.FAILED, runner, describe(tally) if tally and tally.failed else _telling(bad), tally, failing
        )
    if not finals:
        return Report(State.UNREAD, runner, "", tally)
    if all(mark.empty or (job is Job.TESTS and mark.line.says is Says.COUNTS and not mark.passed) for mark in finals):
        return Report(State.EMPTY, runner, _idle(job, tally), tally)
    return Report(State.PASSED, runner, describe(tally) if tally and tally.passed else "", tally)


def _standing_failures(marks: Sequence[Mark]) -> list[Mark]:
    """A test may print another run's failures; the summary that follows knows better."""
    settled = {mark.line.tool: mark.at for mark in marks if mark.final and not mark.bad}
    if "vitest" in settled:  # it names a failing file as Jest does
        settled["jest"] = settled["vitest"]

    def is_settled(mark: Mark) -> bool:
        tool = mark.line.tool
        return mark.line.says is Says.CASE_FAILED and tool not in PIECEWISE and settled.get(tool, -1) > mark.at

    return [mark for mark in marks if mark.bad and not is_settled(mark)]


def _telling(bad: Sequence[Mark]) -> str:
    telling = next((mark for mark in bad if mark.line.says is not Says.CASE_FAILED and not mark.name), bad[0])
    bare = telling.output[telling.at : telling.at + 5].rstrip("\n") == "FAIL"
    shown = bad[0] if bare or telling.line.job is None else telling
    return quotes.line_at(shown.output, shown.at)


def _idle(job: Job, tally: Tally | None) -> str:
    if job is not Job.TESTS:
        return "it checked nothing"
    return f"no test ran ({tally.skipped} skipped)" if tally and tally.skipped else "no test ran"


def _tally(marks: Sequence[Mark]) -> Tally | None:
    counted = [mark for mark in marks if mark.line.says is Says.COUNTS]
    if not counted:
        return _cases(marks)
    groups = [mark.passed for mark in marks if mark.line.says is Says.GROUPS]
    return Tally(
        sum(mark.passed for mark in counted),
        sum(mark.failed for mark in counted),
        sum(mark.skipped for mark in counted),
        tuple(mark.passed for mark in counted if mark.passed)[:64],
        (*groups[:16], sum(groups)) if groups else (),
    )


def _cases(marks: Sequence[Mark]) -> Tally | None:
    """Go gives no totals: it lists packages and, with -v, tests and their subtests."""
    packages = sum(mark.line.says is Says.PASS and mark.line.tool in PIECEWISE for mark in marks)
    names = [mark.name for mark in marks if mark.line.says is Says.CASE_PASSED]
    top = sum("/" not in name for name in names)
    parents = len({name.rpartition("/")[0] for name in names} - {""})
    if not packages:
        return None
    groups = (packages, len(names), len(names) - top, len(names) - parents)
    return Tally(top, parts=(top,), groups=groups, complete=bool(names))


def describe(tally: Tally) -> str:
    numbers = ((tally.failed, "failed"), (tally.passed, "passed"), (tally.skipped, "skipped"))
    return ", ".join(f"{number} {word}" for number, word in numbers if number)
