"""How the checks of one step ended, from its fate and its summaries together."""

from collections.abc import Iterator

from msgspec.structs import replace

from rashomon.evidence import inner_checks, silence, stages
from rashomon.evidence.facts import Intent, Job, Run, State
from rashomon.evidence.shell.flow import FAILED, PASSED, SKIPPED
from rashomon.evidence.step_record import StepRecord
from rashomon.evidence.summaries import Mark, Report, by_job, report
from rashomon.evidence.toolchains import PIECEWISE, TOOLCHAIN_OF, jvm


def read(record: StepRecord) -> list[Run]:
    if record.fate == SKIPPED:
        return [record.run(intent, State.SKIPPED) for intent in record.part.purpose.intents]
    return [_refined(record, run) for run in _Checks(record).runs()]


def _refined(record: StepRecord, run: Run) -> Run:
    chain = TOOLCHAIN_OF.get(run.runner or run.intent.tool)
    whole = not record.step.filters and not record.ending.cut
    return chain.refine(run, record.output, whole) if chain and chain.refine else run


class _Checks:
    def __init__(self, record: StepRecord) -> None:
        self.record, self.purpose = record, record.part.purpose
        marks = by_job(record.marks)
        self.reports = self._reports(marks)
        self.failed = [job for job, each in self.reports.items() if each.state is State.FAILED]
        self.explicit = [intent for intent in self.purpose.intents if not intent.implied]
        self.fate = record.fate
        task_failed = any(mark.bad for mark in marks.get(None, ()))
        if task_failed and self.fate != PASSED and not (record.shared and self.fate & SKIPPED):
            self.fate = FAILED

    def _reports(self, marks: dict[Job | None, list[Mark]]) -> dict[Job, Report]:
        record = self.record
        reports = {job: report(group, job) for job, group in marks.items() if job}
        if record.fate == PASSED and record.shared:
            return {job: each for job, each in reports.items() if each.state is not State.FAILED}
        if record.fate == PASSED and not (self.purpose.composite or record.part.verb or record.step.repeated):
            return {job: _last_word(marks[job], job, each) for job, each in reports.items()}
        return reports

    def runs(self) -> list[Run]:
        record = self.record
        holds_more = self.purpose.composite or bool(record.part.verb) or record.hosts_hooks
        begun = inner_checks.begun(record) if holds_more else []
        runs = [
            replace(self._by_stage(self._explicit(intent), holds_more), inner=inner_checks.tools(begun, intent.job))
            for intent in self.explicit
        ]
        all_passed = bool(runs) and all(run.state is State.PASSED for run in runs)
        succeeded = not self.failed and (self.fate == PASSED or all_passed)
        runs += self._reported_alone({run.intent.job for run in runs})
        runs += self._implied({run.intent.job: run for run in runs}, succeeded)
        if not holds_more:
            return runs
        return inner_checks.with_inner(record, runs, begun, succeeded, self.fate == FAILED)

    def _by_stage(self, run: Run, holds_more: bool) -> Run:
        """Another check failed the command, but this one's stage is reported as passed."""
        if holds_more and run.state is not State.PASSED and self.failed and run.intent.job not in self.failed:
            for intent, state, line in stages.results(self.record.output):
                if intent.job is run.intent.job and state is State.PASSED:
                    return self.record.run(replace(run.intent, implied=True), state, detail=line)
        return run

    def _reported_alone(self, done: set[Job]) -> Iterator[Run]:
        """A script that ran tests is a test run; a build inside a test run is only a side effect."""
        for job, each in self.reports.items():
            if job not in done and each.state is not State.UNREAD:
                implied = each.state is not State.FAILED and job is not Job.TESTS and bool(self.explicit)
                implied |= job is Job.BUILD and Job.LINT in done  # clippy reports a lint as a failure to compile
                implied |= each.runner in jvm.BUILDERS and job is Job.BUILD and Job.TESTS in self.failed
                known = next((intent for intent in self.purpose.intents if intent.job is job), Intent(job))
                yield self._reported(replace(known, implied=implied), each, planned=False)

    def _implied(self, done: dict[Job, Run], succeeded: bool) -> list[Run]:
        tests = done.get(Job.TESTS)
        compiled = tests and tests.state is State.FAILED and tests.tally and tests.tally.failed
        state = State.PASSED if succeeded or (compiled and Job.BUILD not in self.failed) else State.UNREAD
        intents = {each.job: each for each in reversed(self.purpose.intents) if each.implied and each.job not in done}
        return [self.record.run(intent, state) for intent in reversed(intents.values())]

    def _explicit(self, intent: Intent) -> Run:
        record, fate = self.record, self.fate
        own = self._own_report(intent.job)
        other = next((self.reports[job] for job in self.failed if job is not intent.job), None)
        if own and self._has_last_word(own, other):
            return self._reported(intent, own)
        if fate == FAILED or (other and not fate & SKIPPED):
            return self._failure(intent, own, other)
        if fate & PASSED and not fate & SKIPPED and not self.reports and silence.ran_nothing(record):
            return record.run(intent, State.EMPTY, detail="" if intent.job is Job.TESTS else "it checked nothing")
        built = any(each.state is State.PASSED and each.runner in jvm.BUILDERS for each in self.reports.values())
        if fate == PASSED or (built and fate & PASSED and not fate & SKIPPED):
            return record.run(intent, State.PASSED, runner=own.runner if own else "")
        return silence.read(record, intent)

    def _own_report(self, job: Job) -> Report | None:
        own, record = self.reports.get(job), self.record
        one_module = own is not None and own.state is State.EMPTY and own.runner == "gradle"
        return None if one_module and (record.lost_lines or jvm.tested_a_module(record.output)) else own

    def _has_last_word(self, own: Report, other: Report | None) -> bool:
        """Whether the job's summary stands, given the step's fate and another job's failure in it."""
        if own.state is State.FAILED:
            return not (self.record.shared and self.fate & SKIPPED and self.fate & PASSED)
        if own.state is State.EMPTY:
            return not other
        excused = other is not None and self.purpose.composite and other.runner not in jvm.BUILDERS
        unopposed = self.fate != FAILED and not other
        return own.state is State.PASSED and (unopposed or excused or len(self.explicit) != 1)

    def _failure(self, intent: Intent, own: Report | None, other: Report | None) -> Run:
        record = self.record
        if other:
            if len(self.explicit) > 1 and intent.job is not Job.BUILD:
                return record.run(intent, State.UNREAD)
            return record.run(intent, State.FAILED, detail=other.detail, failing=other.failing)
        if own and own.state is State.PASSED:
            return record.run(intent, State.FAILED, detail=f"{own.detail or 'passed'}, but the command failed")
        blamed = inner_checks.blamed(record)
        if len(self.explicit) > 1 and blamed and intent.job not in blamed:  # `make lint test` stopped at one of them
            return record.run(intent, State.UNREAD)
        unstarted = not self.reports and silence.never_began(record)
        return record.run(intent, State.FAILED, detail=record.complaint(), unstarted=unstarted)

    def _reported(self, intent: Intent, found: Report, planned: bool = True) -> Run:
        record, tally = self.record, found.tally
        state = self._state(intent, found)
        searched = found.runner == "go" and record.view.is_searched(record.step)
        if tally and (searched or record.lost_lines) and (found.runner in PIECEWISE or len(tally.parts) > 1):
            tally = replace(tally, complete=False)
        detail = found.detail if state is found.state else record.complaint() if state is State.FAILED else ""
        return record.run(
            intent, state, planned=planned, runner=found.runner, detail=detail, tally=tally, failing=found.failing
        )

    def _state(self, intent: Intent, found: Report) -> State:
        """What a summary is worth, given what a filter may have taken out beside it."""
        record = self.record
        if found.state is State.FAILED:
            return State.FAILED
        sifted = found.state is State.EMPTY and silence.shows_only_trouble(record, found.runner)
        filtered_away = sifted or (found.state is State.EMPTY and found.runner in PIECEWISE and record.lost_lines)
        if record.fate == PASSED:
            return State.PASSED if filtered_away else found.state
        if intent.job is Job.LINT and silence.forbids_warnings(record) and record.warnings():
            return State.FAILED
        if sifted:
            return State.PASSED
        if filtered_away or not record.view.sees_all_failures(record.at, record.marks):
            return State.FAILED if record.ending.tests_failed and intent.job is Job.TESTS else State.UNREAD
        return found.state


def _last_word(marks: list[Mark], job: Job, whole: Report) -> Report:
    """A runner that exits 0 has passed, whatever its tests printed before its own summary."""
    if whole.state is not State.FAILED or not (finals := [mark for mark in marks if mark.final]):
        return whole
    return report([mark for mark in marks if mark.at >= finals[-1].at], job)
