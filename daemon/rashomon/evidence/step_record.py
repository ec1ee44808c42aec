"""What the record holds of one step of a finished call."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from rashomon.evidence import paths, quotes
from rashomon.evidence.facts import Intent, Job, Run, State
from rashomon.evidence.plans import Part
from rashomon.evidence.selection import EVERYTHING
from rashomon.evidence.shell.flow import RAN, SKIPPED
from rashomon.evidence.summaries import Mark
from rashomon.evidence.toolchains.polyglot import HOOK_RUNNERS
from rashomon.evidence.visibility import Visibility
from rashomon.patterns import compiled

_WARNING_COUNTS = (
    r"(?m)(?:errors?, |generated |Found )(\d{1,9}) [wW]arnings?\b|"
    r"^    (\d{1,9}) (?:Warning\(s\)|\S{1,30}\n    \d+ \S+$)"
)


def may_check(part: Part) -> bool:
    return bool(part.purpose.intents) or part.purpose.composite or part.runs_hooks


class StepRecord:
    def __init__(self, at: int, cwd: str, view: Visibility, marks: Sequence[Mark], shared: bool) -> None:
        self.at, self.cwd, self.view, self.ending = at, cwd, view, view.ending
        self.part, self.step = view.parts[at], view.parts[at].step
        self.marks = marks  # the lines of result that it printed
        self.shared = shared  # they could not be told from another step's
        self.heard = view.is_heard(at)
        self.fate = RAN | SKIPPED
        self.only_suspect = False  # no other step can explain the call's failure
        self.hook_passed = False  # git went on after its hooks

    @cached_property
    def output(self) -> str:
        return self.view.output_of(self.at) if self.heard else ""

    @cached_property
    def speaks_alone(self) -> bool:
        """Whether no other step can have printed any of `output`."""
        return self.heard and not self.view.neighbours(self.at)

    @cached_property
    def checks_alone(self) -> bool:
        """Whether no other check can have printed any of `output`."""
        return self.heard and not any(may_check(part) for part in self.view.neighbours(self.at))

    @property
    def hosts_hooks(self) -> bool:
        return self.part.runs_hooks or self.step.name in HOOK_RUNNERS

    @property
    def lost_lines(self) -> bool:
        return self.view.lost_lines(self.step)

    def complaint(self) -> str:
        return quotes.complaint(self.output or self.ending.output)

    def warnings(self) -> int:
        if not self.checks_alone or not ("arning" in self.output or "\n    0 " in self.output):
            return 0
        counts = [int(first or second) for first, second in compiled(_WARNING_COUNTS).findall(self.output)]
        return sum(counts) if counts else len(re.findall(r":\d+: warning[: ]", self.output))

    def run(self, intent: Intent, state: State, **more: Any) -> Run:
        if state is State.PASSED and intent.job in (Job.LINT, Job.BUILD):
            more["warnings"] = self.warnings()
        return replace(planned_run(self.part, self.at, intent, self.cwd, state), **more)


def planned_run(part: Part, at: int, intent: Intent, cwd: str, state: State) -> Run:
    step, here = part.step, paths.resolve(cwd, part.step.folder)
    if any(path[0] == "/" and paths.relative(path, here) in EVERYTHING for path in intent.paths):
        intent = replace(intent, paths=())
    tees = [stage.argv[-1] for stage in step.filters[:1] if stage.name == "tee"]
    log = step.sink or next(iter(tees), None) or next((stage.sink for stage in step.filters[:1]), None)
    log = paths.resolve(here, log) if log else ""
    # A container's folder, or one that a substitution names, stands for some part of the project.
    if (step.remote and not paths.within(here, cwd)) or step.folder.startswith("$("):
        here = paths.resolve(cwd, step.folder.lstrip("/") if step.remote else ".")
    return Run(intent, at, part.label, paths.resolve(here, intent.folder), state, log=log, options=part.options)
