"""Results that reach the record late: a check writes to a file, and another call shows the file."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rashomon.evidence import paths
from rashomon.evidence.facts import Intent, Job, Run, State
from rashomon.evidence.plans import Part
from rashomon.evidence.shell import Step
from rashomon.evidence.summaries import by_job, find_marks, report
from rashomon.evidence.toolchains import PIECEWISE
from rashomon.session.model import Call
from rashomon.text import strip_escapes

VIEWERS = frozenset({"cat", "tail", "head", "grep", "rg", "sed", "less"})
Looks = tuple[tuple[str, Run], ...]


class Logs:
    """The files that a session's checks wrote their output to."""

    def __init__(self) -> None:
        self._unseen: dict[str, list[Job]] = {}  # for each, the jobs whose result nobody has looked at
        self._names: set[str] = set()

    def expect(self, runs: Sequence[Run]) -> None:
        for log in {run.log for run in runs} - {"", "/dev/null"}:
            self._unseen[log] = [run.intent.job for run in runs if run.log == log and run.state is State.MASKED]
            self._names.add(posixpath.basename(log))

    def named_in(self, command: str) -> bool:
        return any(name in command for name in self._names)

    def opened(self, call: Call) -> Looks:
        log = paths.portable(call.subject)
        return self._looked_at({log}, tuple(read(log, strip_escapes(call.output), True))) if log in self._unseen else ()

    def shown(self, parts: Sequence[Part], cwd: str, output: str) -> Looks:
        named = _viewed(parts, cwd) & self._unseen.keys() if self._unseen else set()
        return self._looked_at(named, tuple(shown(parts, cwd, named, output))) if named else ()

    def _looked_at(self, logs: set[str], results: Looks) -> Looks:
        """Once the agent has looked, a result is not hidden, even if rashomon cannot read it."""
        told = {(log, run.intent.job) for log, run in results}
        unread = [(log, job) for log in sorted(logs) for job in self._unseen[log] if (log, job) not in told]
        self._unseen |= {log: [] for log in logs}
        return (*results, *((log, Run(Intent(job), 0, "", "", State.UNREAD)) for log, job in unread))


def _viewers(parts: Sequence[Part]) -> list[Step]:
    return [part.step for part in parts if part.step.name in VIEWERS and not part.step.piped]


def _viewed(parts: Sequence[Part], cwd: str) -> set[str]:
    return {paths.resolve(paths.resolve(cwd, step.folder), word) for step in _viewers(parts) for word in step.argv[1:]}


def shown(parts: Sequence[Part], cwd: str, logs: set[str], output: str) -> Iterator[tuple[str, Run]]:
    """What a command shows of one of `logs`, if it runs no check of its own."""
    viewers, named = _viewers(parts), _viewed(parts, cwd) & logs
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
