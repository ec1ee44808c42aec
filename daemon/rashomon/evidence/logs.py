"""Results that reach the record late: a check writes to a file, and another call shows the file."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rashomon.evidence import paths
from rashomon.evidence.facts import Intent, Run, State
from rashomon.evidence.plans import Part
from rashomon.evidence.summaries import by_job, find_marks, report
from rashomon.evidence.toolchains import PIECEWISE
from rashomon.text import strip_escapes

VIEWERS = frozenset({"cat", "tail", "head", "grep", "rg", "sed", "less"})


def shown(parts: Sequence[Part], cwd: str, logs: set[str], output: str) -> Iterator[tuple[str, Run]]:
    """What a command shows of one of `logs`, if it runs no check of its own."""
    viewers = [part.step for part in parts if part.step.name in VIEWERS and not part.step.piped]
    named = {paths.resolve(paths.resolve(cwd, step.folder), word) for step in viewers for word in step.argv[1:]} & logs
    if len(named) == 1 and all(part.probe for part in parts):
        whole = all(stage.name in ("cat", "tail") for step in viewers for stage in (step, *step.filters))
        yield from read(named.pop(), strip_escapes(output), whole)


def read(log: str, text: str, whole: bool) -> Iterator[tuple[str, Run]]:
    """`whole` means that the end of the file is in `text`."""
    for job, marks in by_job(find_marks(re.sub(r"(?m)^ {0,8}\d{1,9}[\t→]", "", text))).items():
        if job is None or (found := report(marks, job)).state is State.UNREAD:
            continue
        if whole or found.state is State.FAILED or found.runner not in PIECEWISE:
            tally = None if found.runner in PIECEWISE else found.tally
            run = Run(Intent(job), 0, "", "", found.state, runner=found.runner, detail=found.detail)
            yield log, replace(run, tally=tally, failing=found.failing)
