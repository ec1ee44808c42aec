"""The checks inside a task, a script or a hook."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rashomon.evidence import stages
from rashomon.evidence.facts import CHECKS, Intent, Job, Run, State
from rashomon.evidence.step_record import StepRecord
from rashomon.evidence.task_names import jobs_named
from rashomon.evidence.toolchains import COMPILING, LANGUAGE_OF

_BUILDS_FIRST = r"(?:cargo|dotnet|swift) run\b|go (?:run|install) (?:\.|\./\.\.\.|\./cmd/\S+)(?: |$)"


def begun(record: StepRecord) -> list[Intent]:
    found = stages.begun(record.output, record.step.name in ("make", "gmake", "just"))
    return found + stages.completed(record.output) if record.hosts_hooks else found


def tools(begun: list[Intent], job: Job) -> tuple[str, ...]:
    """An empty name stands for a further task, which may hold any tool."""
    return tuple(dict.fromkeys(intent.tool for intent in begun if intent.job is job))


def blamed(record: StepRecord) -> list[Job]:
    """The jobs of the task that a task runner names as the first to fail."""
    mark = next((mark for mark in record.marks if mark.line.job is None and mark.bad), None)
    if mark is None:
        return []
    start = mark.output.rfind("\n", 0, mark.at) + 1
    return jobs_named(mark.output[start : start + 200].partition("\n")[0])


def with_inner(record: StepRecord, runs: list[Run], begun: list[Intent], succeeded: bool, failed: bool) -> list[Run]:
    """The step's own runs, and those that only its output shows."""
    done = {run.intent.job: run for run in runs}
    staged = list(_staged(record, done))
    # A named tool's stage comes first, so that the whole command's result is the latest.
    runs = [run for run in staged if run.intent.job in done] + runs + [r for r in staged if r.intent.job not in done]
    explained = any(run.state is State.FAILED for run in done.values())
    if succeeded or (record.hook_passed and not explained):
        for intent in begun:
            if all(run.intent.job is not intent.job for run in runs):
                implied = replace(intent, implied=True)
                runs.append(record.run(implied, State.PASSED, planned=False, inner=tools(begun, intent.job)))
    jobs = {run.intent.job for run in runs}
    if succeeded:
        runs += _compiled(record, done.get(Job.TESTS), jobs)
    if record.part.purpose.umbrella:
        runs += (
            _failed_umbrella(record, jobs) if failed and not explained else _umbrella(record, runs, begun, succeeded)
        )
    return runs


def _staged(record: StepRecord, done: dict[Job, Run]) -> Iterator[Run]:
    for intent, state, line in stages.results(record.output):
        if intent.job not in done or (record.hosts_hooks and intent.tool and state is State.PASSED):
            yield record.run(replace(intent, implied=state is not State.FAILED), state, planned=False, detail=line)


def _compiled(record: StepRecord, tests: Run | None, jobs: set[Job]) -> Iterator[Run]:
    """What must have been built for the step to succeed."""
    if tests and tests.state is State.PASSED and tests.runner in COMPILING and not record.part.purpose.umbrella:
        for job in (Job.BUILD, Job.TYPES):
            if job not in jobs:
                intent = replace(tests.intent, job=job, tool=tests.runner, suite="", implied=True)
                yield record.run(intent, State.PASSED, planned=False)
    elif Job.BUILD not in jobs and re.match(_BUILDS_FIRST, " ".join(record.part.options.words[:4])):
        yield record.run(Intent(Job.BUILD, record.step.name, implied=True), State.PASSED, planned=False)


def _failed_umbrella(record: StepRecord, jobs: set[Job]) -> Iterator[Run]:
    """A task such as `check` failed, and no check in it says why."""
    named = blamed(record)
    for job in CHECKS:
        if job not in jobs and (job in named or not jobs or job in (Job.LINT, Job.TYPES)):
            if job in named or not (named or jobs):
                intent = Intent(job, suite="umbrella")
                yield record.run(intent, State.FAILED, planned=False, detail=record.complaint(), unstarted=True)
            else:
                yield record.run(Intent(job, suite="umbrella", implied=True), State.UNREAD, planned=False)


def _umbrella(record: StepRecord, runs: list[Run], begun: list[Intent], succeeded: bool) -> list[Run]:
    jobs = {run.intent.job for run in runs}
    # Beside checks that show, a linter and a type checker may have passed in silence. Python's never do.
    silent = bool(jobs) and not begun and not any(LANGUAGE_OF.get(run.runner) == "python" for run in runs)
    likely = {Job.LINT, Job.TYPES} if silent else set()
    unseen = not jobs or (succeeded and record.lost_lines)
    state = State.PASSED if succeeded else State.UNREAD
    return [
        record.run(
            Intent(job, suite="umbrella", implied=True), state, planned=False, presumed=succeeded and job not in likely
        )
        for job in CHECKS
        if job not in jobs and (job in likely or unseen)
    ]
