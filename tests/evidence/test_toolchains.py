"""Each toolchain against its tools' output. What that output means is stated in `outputs/`, apart from the rules."""

import re
from pathlib import Path

import pytest

from rashomon.evidence.digest import Digester
from rashomon.evidence.facts import Job
from rashomon.evidence.summaries import find_marks, report
from rashomon.evidence.toolchains import LINES, OWN_LINES, RARE_LINES
from rashomon.evidence.toolchains.model import Says
from support.scenes import ROOT, Scene

OUTPUTS = Path(__file__).parent / "outputs"
ROWS = LINES + RARE_LINES + OWN_LINES
# A heading gives the job, how it ended, how many tests passed, the exit code and the tool's version.
CAPTURE = r"(?ms)^--8<-- (\w+) ([\w-]+) ?(\d*); exit (\d+);[^\n]*\n\$ ([^\n]*)\n(.*?)(?=^--8<--|\Z)"
CAPTURED = [
    pytest.param(*found, id=f"{file.stem}: {found[4]}: {found[1]}")
    for file in sorted((OUTPUTS / "captured").glob("*.txt"))
    for found in re.findall(CAPTURE, file.read_text())
]
WRITTEN = [
    (tool.strip("-"), expected, text.replace("\\n", "\n").replace("\\t", "\t") + "\n")
    for line in (OUTPUTS / "lines.txt").read_text().splitlines()
    if line and not line.startswith("#")
    for tool, expected, text in [line.split(" | ", 2)]
]


@pytest.mark.parametrize("piped", [False, True], ids=["bare", "exit code hidden"])
@pytest.mark.parametrize(("job", "state", "passed", "code", "command", "output"), CAPTURED)
def test_captured_output(job, state, passed, code, command, output, piped):
    call = Scene().sh(f"{command} 2>&1 | tail -90" if piped else command, output, 0 if piped else int(code)).last
    runs = Digester({}).digest(call, ROOT).runs
    (run,) = [run for run in runs if run.intent.job is Job[job.upper()] and not run.intent.implied]
    assert run.state == state
    assert not passed or run.tally.passed == int(passed)


def read(rows, tool, text):
    marks = find_marks(f"noise\n{text}", [row for row in rows if row.tool == tool])
    if not marks:
        return "nothing"
    job = marks[-1].line.job
    found = report(marks, job or Job.BUILD)
    counts = f" {found.tally.passed}/{found.tally.failed}/{found.tally.skipped}" if found.tally else ""
    return f"{job.name.lower() if job else 'task'} {found.state}{counts}"


@pytest.mark.parametrize(
    ("tool", "expected", "text"), WRITTEN, ids=[f"{tool}: {text[:30]}" for tool, _, text in WRITTEN]
)
def test_written_lines(tool, expected, text):
    assert read(ROWS, tool, text) == expected


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.tool}: {row.gate}")
def test_a_row_that_said_the_opposite_would_fail_a_test(row):
    samples = [(expected, text) for tool, expected, text in WRITTEN if tool == row.tool]
    failing = row.says in (Says.FAIL, Says.CASE_FAILED)
    if row.says is Says.GROUPS or (row.says is Says.COUNTS and row.job is not Job.TESTS):
        opposites = {Says.FAIL}  # a count of faults outweighs PASS
    else:
        opposites = {Says.PASS} if failing else {Says.PASS, Says.FAIL} - {row.says}
    for says in opposites:
        swapped = [each._replace(says=says) if each[:4] == row[:4] else each for each in ROWS]  # twins too
        assert any(read(swapped, row.tool, text) != expected for expected, text in samples), "add it to lines.txt"
