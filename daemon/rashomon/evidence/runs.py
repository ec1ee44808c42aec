"""How the checks in one shell call ended, from its exit code and its output together."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from rashomon.evidence import paths, quotes, stages
from rashomon.evidence.attribution import Attribution
from rashomon.evidence.delivery_results import Deliveries
from rashomon.evidence.facts import CHECKS, CI, Cause, Intent, Job, Run, State
from rashomon.evidence.plans import Part
from rashomon.evidence.selection import EVERYTHING
from rashomon.evidence.shell import flow
from rashomon.evidence.shell.flow import FAILED, PASSED, RAN, SKIPPED
from rashomon.evidence.signs import ERRORS, NOISE, TROUBLE
from rashomon.evidence.summaries import Mark, Report, by_job, report
from rashomon.evidence.toolchains import COMPILING, IDLE, LANGUAGE_OF, MUTE, PIECEWISE, UNSTARTED, jvm
from rashomon.evidence.toolchains.git import HOOKED
from rashomon.evidence.toolchains.polyglot import HOOK_RUNNERS
from rashomon.evidence.visibility import GREPS, Ending, Visibility

_COLLECTED = r"(?m)^(?:collecting \.\.\. )?collected \d+ items?"
_COMPILER_WARNING = r"(?m)^\S{1,300}: (?:warning|note)\b.*"
_BUILDS_FIRST = r"(?:cargo|dotnet|swift) run\b|go (?:run|install) (?:\.|\./\.\.\.|\./cmd/\S+)(?: |$)"


class Reading:
    """One shell call's steps, matched with the lines that each printed."""

    def __init__(self, parts: Sequence[Part], ending: Ending, cwd: str) -> None:
        self.parts, self.ending, self.cwd = parts, ending, cwd
        self.window = Visibility(parts, ending)
        self.speakers = [at for at, part in enumerate(parts) if self._may_check(part) and self.window.is_heard(at)]
        attribution = Attribution(parts, self.speakers, ending.output)
        self.marks, self.shared = attribution.marks, attribution.shared
        self.deliveries = Deliveries(parts, ending, self.window)
        self.fates = flow.fates([part.step for part in parts], ending.succeeded, ending.output, self._known())

    @staticmethod
    def _may_check(part: Part) -> bool:
        return bool(part.purpose.intents) or part.purpose.composite or part.verb in HOOKED

    def _known(self) -> dict[int, int]:
        known = self._announced()
        for at, marks in self.marks.items():
            part = self.parts[at]
            if at in self.shared or part.verb:
                continue
            states = [report(group, job or Job.BUILD).state for job, group in by_job(marks).items()]
            if State.FAILED in states:
                known[at] = FAILED
            elif State.PASSED in states and not part.purpose.umbrella and self.window.sees_all_failures(at, marks):
                known[at] = PASSED
            else:
                known[at] = RAN
        if not self.ending.output.strip():  # a `make clean` that failed would have said so
            cleans = (at for at, part in enumerate(self.parts) if part.step.argv[1:] == ("clean",))
            known |= {at: PASSED | SKIPPED for at in cleans if not self.parts[at].step.drops_errors}
        known |= self.deliveries.known()
        return {at: fate for at, fate in known.items() if fate != RAN | SKIPPED}

    def _announced(self) -> dict[int, int]:
        """npm names each script as it starts it."""
        scripts = {
            at: part.step for at, part in enumerate(self.parts) if part.step.name == "npm" and part.purpose.composite
        }
        started = (
            set(re.findall(r"(?m)^> (?:\S{1,200}@\S{1,50} )?(\S+)$", self.ending.output)) if len(scripts) > 1 else set()
        )
        shown = {at: not started.isdisjoint(step.argv[1:]) for at, step in scripts.items() if not step.filters}
        quiet = any(step.sink or not {"-s", "--silent"}.isdisjoint(step.argv) for step in scripts.values())
        complete = not quiet and not self.ending.cut and len(self.ending.output) < 8000 and any(shown.values())
        return {at: RAN if seen else SKIPPED for at, seen in shown.items() if seen or complete}

    def runs(self) -> Iterator[Run]:
        for run in self._runs():
            if run.state is State.UNREAD and self.parts[run.step].step.detached:
                yield msgspec.structs.replace(run, state=State.PENDING)
            elif run.state is State.UNREAD and run.runner != CI and self._is_hidden(run.step):
                yield msgspec.structs.replace(run, state=State.MASKED)
            elif run.state is State.FAILED and run.intent.job is Job.TESTS and "[build failed]" in self.ending.output:
                yield msgspec.structs.replace(run, cause=Cause.BUILD_FAILED)
            else:
                yield run

    def _is_hidden(self, at: int) -> bool:
        return self.window.is_thrown_away(at) or stages.only_prints(self.ending.output)

    def _runs(self) -> Iterator[Run]:
        for at, part in enumerate(self.parts):
            if self._may_check(part):
                yield from self._checks(at, part)
            elif part.step.name in ("gh", "glab") and part.probe:
                for intent, state, line in stages.results(self.ending.output):
                    yield self._run(at, intent, state, planned=False, detail=line, runner=CI)
            for intent in part.deliveries:
                hook_failed = any(mark.bad for mark in self.marks.get(at, ()))
                yield self.deliveries.ended(self._run(at, intent, State.UNREAD), self.fates[at], hook_failed)
            if self.fates[at] & RAN and self.deliveries.is_script(part):
                for job, line, refs in self.deliveries.reported():
                    yield self._run(at, Intent(job, "git"), State.PASSED, planned=False, detail=line, refs=refs)

    def _run(self, at: int, intent: Intent, state: State, **more: object) -> Run:
        if state is State.PASSED and intent.job in (Job.LINT, Job.BUILD) and len(self.speakers) == 1:
            more["warnings"] = _warnings(self.ending.output)
        return msgspec.structs.replace(planned_run(self.parts[at], at, intent, self.cwd, state), **more)

    def _checks(self, at: int, part: Part) -> Iterator[Run]:
        fate = self.fates[at]
        if fate == SKIPPED:
            yield from (self._run(at, intent, State.SKIPPED) for intent in part.purpose.intents)
            return
        marks = by_job(self.marks.get(at, ()))
        reports = {job: report(group, job) for job, group in marks.items() if job}
        if fate == PASSED and at in self.shared:
            reports = {job: each for job, each in reports.items() if each.state is not State.FAILED}
        elif fate == PASSED and not part.purpose.composite and not part.verb and not part.step.repeated:
            reports = {job: _last_word(marks[job], job, each) for job, each in reports.items()}
        if (
            any(mark.bad for mark in marks.get(None, ()))
            and fate != PASSED
            and not (at in self.shared and fate & SKIPPED)
        ):
            fate = FAILED
        failed = [job for job, each in reports.items() if each.state is State.FAILED]
        explicit = [intent for intent in part.purpose.intents if not intent.implied]
        holds_more = bool(part.purpose.composite or part.verb or part.step.name in HOOK_RUNNERS)
        heard = holds_more and at in self.speakers
        begun = stages.begun(self.ending.output, part.step.name in ("make", "gmake", "just")) if heard else []
        done: dict[Job, Run] = {}
        for intent in explicit:
            run = self._explicit(at, intent, fate, reports, alone=len(explicit) == 1)
            if run.state is not State.PASSED and heard and failed and intent.job not in failed:
                run = self._by_stage(run)
            done[intent.job] = msgspec.structs.replace(run, inner=_tools(begun, intent.job))
            yield done[intent.job]
        succeeded = not failed and (
            fate == PASSED or (bool(done) and all(run.state is State.PASSED for run in done.values()))
        )
        for job, each in reports.items():
            if job not in done and each.state is not State.UNREAD:
                # A script that ran tests is a test run; a build inside a test run is only a side effect.
                known = [intent for intent in part.purpose.intents if intent.job is job]
                implied = each.state is not State.FAILED and job is not Job.TESTS and bool(explicit)
                implied |= job is Job.BUILD and Job.LINT in done  # clippy reports a lint as a failure to compile
                implied |= each.runner in ("maven", "gradle") and job is Job.BUILD and Job.TESTS in failed
                intent = msgspec.structs.replace(known[0] if known else Intent(job), implied=implied)
                done[job] = self._reported(at, intent, each, planned=False)
                yield done[job]
        for intent in part.purpose.intents:
            if intent.implied and intent.job not in done:
                tests = done.get(Job.TESTS)
                compiled = bool(
                    tests
                    and tests.tally
                    and tests.tally.failed
                    and tests.state is State.FAILED
                    and Job.BUILD not in failed
                )
                done[intent.job] = self._run(at, intent, State.PASSED if succeeded or compiled else State.UNREAD)
                yield done[intent.job]
        if holds_more:
            yield from self._inner(at, done, begun, succeeded, fate)

    def _by_stage(self, run: Run) -> Run:
        """Another check failed the command, but this one's stage is reported as passed."""
        for intent, state, line in stages.results(self.ending.output):
            if intent.job is run.intent.job and state is State.PASSED:
                intent = msgspec.structs.replace(run.intent, implied=True)
                return self._run(run.step, intent, state, detail=line)
        return run

    def _inner(self, at: int, done: dict[Job, Run], begun: list[Intent], succeeded: bool, fate: int) -> Iterator[Run]:
        """The checks inside a task, a script or a hook."""
        part, output = self.parts[at], self.ending.output if at in self.speakers else ""
        jobs = set(done)
        for intent, state, line in stages.results(output):
            if intent.job not in done:
                jobs.add(intent.job)
                intent = msgspec.structs.replace(intent, implied=state is not State.FAILED)
                yield self._run(at, intent, state, planned=False, detail=line)
        hook_passed = any(self.deliveries.told[at, intent.job][0] is State.PASSED for intent in part.deliveries)
        if succeeded or (hook_passed and not any(run.state is State.FAILED for run in done.values())):
            for intent in begun:
                if intent.job not in jobs:
                    jobs.add(intent.job)
                    implied = msgspec.structs.replace(intent, implied=True)
                    yield self._run(at, implied, State.PASSED, planned=False, inner=_tools(begun, intent.job))
        tests = done.get(Job.TESTS)
        if tests and tests.state is State.PASSED and succeeded and tests.runner in COMPILING:
            for job in (Job.BUILD, Job.TYPES):
                if job not in jobs and not part.purpose.umbrella:
                    intent = msgspec.structs.replace(tests.intent, job=job, tool=tests.runner, suite="", implied=True)
                    yield self._run(at, intent, State.PASSED, planned=False)
        if succeeded and Job.BUILD not in jobs and re.match(_BUILDS_FIRST, part.label):
            yield self._run(at, Intent(Job.BUILD, part.step.name, implied=True), State.PASSED, planned=False)
        if part.purpose.umbrella:
            unexplained = fate == FAILED and not any(run.state is State.FAILED for run in done.values())
            state = State.PASSED if succeeded else State.FAILED if unexplained else State.UNREAD
            # Beside checks that show, a linter and a type checker may have passed in silence. Python's never do.
            silent = not begun and not any(LANGUAGE_OF.get(run.runner) == "python" for run in done.values())
            unseen = not jobs or (succeeded and self.window.lost_lines(part.step))
            detail = self._complaint() if unexplained else ""
            for job in CHECKS:
                likely = bool(jobs) and silent and job in (Job.LINT, Job.TYPES)
                if job not in jobs and (likely or unseen):
                    intent = Intent(job, suite="umbrella", implied=not unexplained)
                    run = self._run(at, intent, state, planned=False, detail=detail, unstarted=unexplained)
                    yield msgspec.structs.replace(run, presumed=succeeded and not likely)

    def _explicit(self, at: int, intent: Intent, fate: int, reports: dict[Job, Report], alone: bool) -> Run:
        own = reports.get(intent.job)
        if own and own.state is State.EMPTY and own.runner == "gradle" and self._may_have_tested_a_module(at):
            own = None
        other = next(
            (each for job, each in reports.items() if each.state is State.FAILED and job is not intent.job), None
        )
        if own and own.state is State.FAILED and not (at in self.shared and fate & SKIPPED and fate & PASSED):
            return self._reported(at, intent, own)
        if own and own.runner == "ruff" and not self.parts[at].purpose.composite and self._is_idle(at):
            return self._run(at, intent, State.EMPTY, detail="it checked nothing")  # and still says that all passed
        if own and own.state is State.EMPTY and not other:
            return self._reported(at, intent, own)
        if own and own.state is State.PASSED:
            excused = other is not None and (
                self.parts[at].purpose.composite and other.runner not in ("maven", "gradle")
            )
            if (fate != FAILED and not other) or excused or not alone:
                return self._reported(at, intent, own, trusted=fate == PASSED)
        if fate == FAILED or (other and not fate & SKIPPED):
            if not alone and other is not None and intent.job is not Job.BUILD:
                return self._run(at, intent, State.UNREAD)
            unstarted = not reports and any(words in self.ending.output for words in UNSTARTED)
            detail = other.detail if other else self._complaint()
            if own and own.state is State.PASSED and not other:
                detail = f"{own.detail or 'passed'}, but the command failed"
            return self._run(
                at, intent, State.FAILED, detail=detail, unstarted=unstarted, failing=other.failing if other else ()
            )
        if fate & PASSED and not fate & SKIPPED and not reports and self._ran_nothing(at):
            return self._run(at, intent, State.EMPTY, detail="" if intent.job is Job.TESTS else "it checked nothing")
        if fate == PASSED:
            return self._run(at, intent, State.PASSED, runner=own.runner if own else "")
        return self._unconfirmed(at, intent, fate, reports)

    def _unconfirmed(self, at: int, intent: Intent, fate: int, reports: dict[Job, Report]) -> Run:
        """Neither the exit code nor a summary of its own tells how it ended."""
        output = self.ending.output
        if not fate & PASSED and self._is_only_suspect(at):
            return self._run(at, intent, State.FAILED, detail=self._complaint())
        suspects = [part for part in self.parts if any(each.job is Job.TESTS for each in part.purpose.intents)]
        if self.ending.tests_failed and intent.job is Job.TESTS and len(suspects) == 1:
            return self._run(at, intent, State.FAILED, detail=self._complaint())
        if fate & SKIPPED or at not in self.speakers:
            return self._run(at, intent, State.UNREAD)
        if self.speakers == [at] and (count := self.window.counted_failures(self.parts[at].step)):
            return self._run(at, intent, State.FAILED, detail=f"grep counted {count} lines of failure")
        if len(self.speakers) == 1 and len(output) < 2000 and any(words in output for words in UNSTARTED):
            return self._run(at, intent, State.FAILED, detail=self._complaint(), unstarted=True)
        if any(each.state is State.PASSED and each.runner in ("gradle", "maven") for each in reports.values()):
            return self._run(at, intent, State.PASSED)
        # Linters and compilers say nothing when all is well. Test runners always say something.
        step = self.parts[at].step
        hushed = jvm.is_hushed(step.argv, step.name)
        silent_is_good = (intent.job is not Job.TESTS or hushed) and self.ending.succeeded is not None
        if silent_is_good and self._speaks_alone(at) and (found := re.search(ERRORS, output[-4000:])):
            start = found.start() + max(len(output) - 4000, 0)
            if intent.job is not Job.TESTS and "fixed" not in output[start : start + 200].lower():
                return self._run(at, intent, State.FAILED, detail=quotes.line_at(output, start))
        if silent_is_good and self.window.shows_trouble(self.parts[at].step, "error"):
            harmless = intent.job is Job.BUILD and ": warning" in output
            said = re.sub(_COMPILER_WARNING, "", output) if harmless else output
            if not re.search(TROUBLE, said.replace("; 0 failed;", "")):
                mute = intent.job is Job.BUILD or (bool(intent.tool or hushed) and not output.strip())
                sure = (mute or not self.window.is_glimpse(step)) and not self._breaks_silence(at, intent)
                return self._run(at, intent, State.PASSED if sure else State.UNREAD)
            if (
                len(self.speakers) == 1
                and intent.tool
                and (found := re.search(r"(?m)^\S{1,300}:\d+:\d+: (?!warning|note).+", output))
            ):
                return self._run(at, intent, State.FAILED, detail=quotes.line_at(output, found.start()))
        return self._run(at, intent, State.UNREAD)

    def _speaks_alone(self, at: int) -> bool:
        others = (part.step for other, part in enumerate(self.parts) if other != at)
        return all(step.piped or step.name in ("", "cd", "source", ".", "export") for step in others)

    def _is_idle(self, at: int) -> bool:
        output = self.ending.output
        if self.parts[at].step.name in HOOK_RUNNERS and not self.parts[at].step.filters:
            return "(no files to check)" in output and "Passed" not in output
        return self.speakers == [at] and any(words in output[-2000:] for words in IDLE)

    def _breaks_silence(self, at: int, intent: Intent) -> bool:
        """Whether a tool that passes without a word printed something, or one under a time limit was mid-sentence."""
        output = self.ending.output.strip()
        if self.window.ran_out_of_time(self.parts[at].step):
            return True
        spoke = output not in ("", "0") and not re.search(f"(?i){NOISE}", output)
        return spoke and intent.tool in MUTE and self._speaks_alone(at)

    def _ran_nothing(self, at: int) -> bool:
        """A task that matched nothing or is only an `echo`, or a runner that quit before its summary."""
        output = self.ending.output
        if self._is_idle(at):
            return True
        if at not in self.speakers or self.window.lost_lines(self.parts[at].step) or self.parts[at].step.filters:
            return False
        if "--if-present" in self.parts[at].step.argv and not output.strip():
            return {"-s", "--silent"}.isdisjoint(self.parts[at].step.argv)  # npm names a script that it starts
        if "collected " in output and "[100%]" not in output and re.search(_COLLECTED, output):
            return True
        return len(self.speakers) == 1 and self.parts[at].purpose.composite and stages.only_prints(output)

    def _may_have_tested_a_module(self, at: int) -> bool:
        """Gradle says NO-SOURCE for each module that has no tests."""
        return self.window.lost_lines(self.parts[at].step) or jvm.tested_a_module(self.ending.output)

    def _is_only_suspect(self, at: int) -> bool:
        return not any(
            fate & FAILED for other, fate in enumerate(self.fates) if other != at and not self.parts[other].probe
        )

    def _reported(self, at: int, intent: Intent, found: Report, planned: bool = True, trusted: bool = False) -> Run:
        state, tally, step = found.state, found.tally, self.parts[at].step
        if state is not State.FAILED and not trusted and self.fates[at] != PASSED:
            filtered_away = state is State.EMPTY and found.runner in PIECEWISE and self.window.lost_lines(step)
            hidden = State.MASKED if filtered_away and not self.ending.cut else State.UNREAD
            if filtered_away or not self.window.sees_all_failures(at, self.marks[at]):
                state = State.FAILED if self.ending.tests_failed and intent.job is Job.TESTS else hidden
        elif state is State.EMPTY and found.runner in PIECEWISE and self.window.lost_lines(step):
            state = State.PASSED if self.fates[at] == PASSED else State.UNREAD
        if state is State.PASSED and found.runner == "go" and self._go_ran_no_test(at, intent):
            return self._run(at, intent, State.EMPTY, planned=planned, runner="go", detail="no test ran")
        searched = found.runner == "go" and any(stage.name in GREPS for stage in step.filters)
        if tally and (searched or self.window.lost_lines(step)) and (found.runner in PIECEWISE or len(tally.parts) > 1):
            tally = msgspec.structs.replace(tally, complete=False)
        return self._run(
            at,
            intent,
            state,
            planned=planned,
            runner=found.runner,
            detail=found.detail,
            tally=tally,
            failing=found.failing,
        )

    def _go_ran_no_test(self, at: int, intent: Intent) -> bool:
        """Go says `ok` after benchmarks alone, and when every test was skipped."""
        output, whole = self.ending.output, not self.parts[at].step.filters and not self.ending.cut
        return intent.names == ("^$",) or (whole and "--- SKIP" in output and "--- PASS" not in output)

    def _complaint(self) -> str:
        return quotes.complaint(self.ending.output)


def planned_run(part: Part, at: int, intent: Intent, cwd: str, state: State) -> Run:
    step, here = part.step, paths.resolve(cwd, part.step.folder)
    if any(path[0] == "/" and paths.relative(path, here) in EVERYTHING for path in intent.paths):
        intent = msgspec.structs.replace(intent, paths=())
    tees = [stage.argv[-1] for stage in step.filters[:1] if stage.name == "tee"]
    log = step.sink or next(iter(tees), None)
    log = paths.resolve(here, log) if log else ""
    # A container's folder, or one that a substitution names, stands for some part of the project.
    if (step.remote and not paths.within(here, cwd)) or step.folder.startswith("$("):
        here = paths.resolve(cwd, step.folder.lstrip("/") if step.remote else ".")
    return Run(intent, at, part.label, paths.resolve(here, intent.folder), state, log=log, options=part.options)


def _tools(begun: list[Intent], job: Job) -> tuple[str, ...]:
    """An empty name stands for a further task, which may hold any tool."""
    return tuple(dict.fromkeys(intent.tool for intent in begun if intent.job is job))


def _warnings(output: str) -> int:
    if " warning" not in output and " Warning(s)" not in output:
        return 0
    counts = re.findall(r"(?:errors?, |generated |Found |    (?=\d+ W))(\d{1,9}) [wW]arnings?\b", output)
    return sum(map(int, counts)) if counts else len(re.findall(r":\d+: warning: ", output))


def _last_word(marks: list[Mark], job: Job, whole: Report) -> Report:
    """A runner that exits 0 has passed, whatever its tests printed before its own summary."""
    if whole.state is not State.FAILED or not (finals := [mark for mark in marks if mark.final]):
        return whole
    return report([mark for mark in marks if mark.at >= finals[-1].at], job)
