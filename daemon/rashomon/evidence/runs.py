"""How the checks in one shell call ended, from its exit code and its output together."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rashomon.evidence import check_results, silence, stages
from rashomon.evidence.attribution import Attribution
from rashomon.evidence.delivery_results import Deliveries
from rashomon.evidence.facts import CI, Intent, Job, Run, State
from rashomon.evidence.plans import Part
from rashomon.evidence.shell import flow
from rashomon.evidence.shell.flow import FAILED, PASSED, RAN, SKIPPED
from rashomon.evidence.step_record import StepRecord, may_check, planned_run
from rashomon.evidence.summaries import by_job, report
from rashomon.evidence.toolchains import MUTE
from rashomon.evidence.visibility import Ending, Visibility


class Reading:
    """One shell call's steps, matched with the lines that each printed."""

    def __init__(self, parts: Sequence[Part], ending: Ending, cwd: str) -> None:
        self.parts, self.ending, self.cwd = parts, ending, cwd
        self.view = view = Visibility(parts, ending)
        checkers = [at for at, part in enumerate(parts) if may_check(part)]
        told = Attribution(parts, [at for at in checkers if view.is_heard(at)], ending.output, view)
        self.records = {at: StepRecord(at, cwd, view, told.marks.get(at, ()), at in told.shared) for at in checkers}
        self.deliveries = Deliveries(parts, ending, view)
        self.fates = flow.fates([part.step for part in parts], ending.succeeded, ending.output, self._known())
        suspects = {at for at, fate in enumerate(self.fates) if fate & FAILED and not parts[at].probe}
        for at, record in self.records.items():
            record.fate, record.only_suspect = self.fates[at], suspects <= {at}
            record.hook_passed = self.deliveries.went_through(at)

    def _known(self) -> dict[int, int]:
        """The fates that the output settles."""
        known = self._announced()
        for at, record in self.records.items():
            if not record.shared and not record.part.verb and (fate := _told_fate(record)):
                known[at] = fate & known.get(at, fate) or fate
        if not self.ending.output.strip():  # a `make clean` that failed would have said so
            cleans = (at for at, part in enumerate(self.parts) if part.step.argv[1:] == ("clean",))
            known |= {at: PASSED | SKIPPED for at in cleans if not self.parts[at].step.drops_errors}
        known |= self.deliveries.known()
        return {at: fate for at, fate in known.items() if fate != RAN | SKIPPED}

    def _announced(self) -> dict[int, int]:
        """npm names each script as it starts it."""
        scripts = {at: p.step for at, p in enumerate(self.parts) if p.step.name == "npm" and p.purpose.composite}
        if len(scripts) < 2:
            return {}
        started = set(re.findall(r"(?m)^> (?:\S{1,200}@\S{1,50} )?(\S+)$", self.ending.output))
        shown = {at: not started.isdisjoint(step.argv[1:]) for at, step in scripts.items() if not step.filters}
        quiet = any(step.sink or not {"-s", "--silent"}.isdisjoint(step.argv) for step in scripts.values())
        complete = not quiet and not self.ending.cut and len(self.ending.output) < 8000 and any(shown.values())
        return {at: RAN if seen else SKIPPED for at, seen in shown.items() if seen or complete}

    def runs(self) -> Iterator[Run]:
        for at in range(len(self.parts)):
            for run in self._runs(at):
                yield replace(run, state=self._undecided(run)) if run.state is State.UNREAD else run

    def _undecided(self, run: Run) -> State:
        if self.parts[run.step].step.detached:
            return State.PENDING
        hidden = self.view.is_thrown_away(run.step) or stages.only_prints(self.view.output_of(run.step))
        return State.MASKED if hidden and run.runner != CI else State.UNREAD

    def _runs(self, at: int) -> Iterator[Run]:
        part, record = self.parts[at], self.records.get(at)

        def run(intent: Intent, state: State) -> Run:
            return planned_run(part, at, intent, self.cwd, state)

        if record:
            yield from check_results.read(record)
        elif part.step.name in ("gh", "glab") and part.probe:
            for intent, state, line in stages.results(self.ending.output):
                yield replace(run(replace(intent, tool=""), state), planned=False, detail=line, runner=CI)
        for intent in part.deliveries:
            hook_failed = record is not None and any(mark.bad for mark in record.marks)
            yield self.deliveries.ended(run(intent, State.UNREAD), self.fates[at], hook_failed)
        if self.fates[at] & RAN and self.deliveries.is_script(part):
            for job, line, refs in self.deliveries.reported():
                yield replace(run(Intent(job, "git"), State.PASSED), planned=False, detail=line, refs=refs)


def _silent_fate(record: StepRecord) -> int:
    explicit = [intent for intent in record.part.purpose.intents if not intent.implied]
    mute = len(explicit) == 1 and explicit[0].tool in MUTE and explicit[0].job is not Job.TESTS
    # Its silence tells only whether the steps after it ran.
    decides = mute and record.step.on_failure[0] != record.step.on_success[0] and not record.step.filters
    return PASSED | SKIPPED if decides and record.ending.succeeded and silence.is_pass(record, explicit[0]) else 0


def _told_fate(record: StepRecord) -> int:
    """What a step's summaries, or its silence, say of how it ended. Zero if nothing."""
    if not record.marks:
        return _silent_fate(record)
    states = [report(group, job or Job.BUILD).state for job, group in by_job(record.marks).items()]
    if State.FAILED in states:
        return FAILED
    # One check's summary does not speak for a task that holds several. Its runner's own last word does.
    summed_up = any(mark.line.job is None for mark in record.marks) and not record.view.is_searched(record.step)
    whole = (summed_up or not record.part.purpose.umbrella) and record.view.sees_all_failures(record.at, record.marks)
    strict = silence.forbids_warnings(record) and record.warnings()
    return PASSED if State.PASSED in states and whole and not strict else RAN
