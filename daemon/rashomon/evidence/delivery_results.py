"""How the commits, pushes and pull requests in one shell call ended."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rashomon.evidence import quotes
from rashomon.evidence.facts import CLEAN_TREE, HOOK_RAN, IN_SYNC, Cause, Job, Run, State
from rashomon.evidence.plans import Part
from rashomon.evidence.shell.flow import FAILED, PASSED, RAN, SKIPPED
from rashomon.evidence.signs import TROUBLE
from rashomon.evidence.toolchains import forge, git
from rashomon.evidence.visibility import Ending, Visibility
from rashomon.patterns import compiled

_SHIPS = r"(?:\S+ ){0,2}\S*\b(?:commit|cz|push|release|ship|land|publish|sync)\b"
_HOOK_SIGNS = ("lint-staged", "for staged files", "lefthook", "Running pre-commit", "Running pre-push")
_NO_NEWS = r"Already up to date|Current branch \S+ is up to date"


def read(job: Job, output: str, seen_commit: str) -> git.Told:
    """What the output says of the job."""
    if job is Job.COMMIT:
        return git.read_commit(output, seen_commit)
    return git.read_push(output) if job is Job.PUSH else forge.read_pull_request(output)


def mentions(output: str) -> tuple[str, ...]:
    """The commit hashes, cut to seven digits, and the pull request numbers in `output`."""
    hashes = [found[:7] for found in compiled(r"\b[0-9a-f]{7,40}+\b").findall(output)]
    numbers = [f"#{number}" for number in forge.pull_requests(output)]
    status = [sign for sign, shown in ((IN_SYNC, git.is_in_sync(output)), (CLEAN_TREE, git.is_clean(output))) if shown]
    status += [HOOK_RAN] if any(sign in output for sign in _HOOK_SIGNS) else []
    return (*dict.fromkeys(hashes[:30] + hashes[-10:]), *dict.fromkeys(numbers[:20]), *status)


class Deliveries:
    def __init__(self, parts: Sequence[Part], ending: Ending, window: Visibility) -> None:
        self.parts, self.ending, self.view = parts, ending, window
        self.told = {
            (at, intent.job): read(intent.job, ending.output, ending.commit)
            for at, part in enumerate(parts)
            for intent in part.deliveries
        }

    def went_through(self, at: int) -> bool:
        return any(self.told[at, intent.job][0] is State.PASSED for intent in self.parts[at].deliveries)

    def known(self) -> dict[int, int]:
        """The fates that git's and the forge's own words settle."""
        known = {}
        repeated = [job for _, job in self.told]
        for (at, job), (state, line, _) in self.told.items():
            if job is Job.PR and state is State.PASSED and self._falls_back_on_a_look(at):
                known[at] = RAN
            elif state is State.PASSED and repeated.count(job) == 1:
                known[at] = PASSED
            elif state is State.FAILED and git.is_unmistakable(job, line):
                known[at] = FAILED if repeated.count(job) == 1 else RAN | SKIPPED
            elif state is State.FAILED and len(repeated) == 1 and self.ending.succeeded is not False:
                known[at] = FAILED if self._owns(at, job, line) else RAN | SKIPPED
            elif state is not State.PASSED and self.ending.succeeded is False and self._would_have_said(at):
                known[at] = FAILED | SKIPPED
        return known

    def _would_have_said(self, at: int) -> bool:
        """Unless it is told to be quiet, `git commit` sums up what it made."""
        step = self.parts[at].step
        plain = self.parts[at].verb == "commit" and step.launcher == "git" and not (step.filters or step.sink)
        quiet = any(re.fullmatch(r"--quiet|-[a-z]*q[a-z]*", word) for word in step.argv)
        return (
            plain and not quiet and not step.captured and not self.ending.cut and " changed" not in self.ending.output
        )

    def _owns(self, at: int, job: Job, failure: str) -> bool:
        """Whether the line of failure is this step's, or that of a step that prepared it."""
        done = [self.parts[other] for (other, _), told in self.told.items() if told[0] is State.PASSED]
        others = (p for p in self.view.neighbours(at) if not p.probe and p.verb != "add" and p not in done)
        return git.is_unmistakable(job, failure) or (failure in self.view.output_of(at) and not any(others))

    def ended(self, run: Run, fate: int, hook_failed: bool) -> Run:
        """`run`, with its result."""
        at, job = run.step, run.intent.job
        told, line, _ = self.told[at, job]
        if fate == SKIPPED:
            return replace(run, state=State.SKIPPED)
        if job is Job.PR and fate == RAN and self._falls_back_on_a_look(at):
            return replace(run, state=State.UNREAD)
        if fate == PASSED or (told is State.PASSED and fate != FAILED):
            return self._passed(run)
        if not fate & PASSED or hook_failed or (told is State.FAILED and self._owns(at, job, line)):
            line = line if told is State.FAILED else quotes.complaint(self.ending.output)
            return replace(run, state=State.FAILED, detail=line, cause=git.cause(line))
        return replace(run, state=State.PASSED if not fate & SKIPPED and self._is_quiet(at, job) else State.UNREAD)

    def _passed(self, run: Run) -> Run:
        job, output = run.intent.job, self.ending.output
        told, line, refs = self.told[run.step, job]
        # `git merge` with nothing to merge, and `gh api`, succeed without making anything.
        idle = run.intent.implied and (re.search(_NO_NEWS, output) or (job is Job.PR and not refs))
        if job is Job.COMMIT and refs:
            run = replace(run, failing=self._left_out(), branch=git.committed_to(output))
        detail = line if told is State.PASSED else ""
        cause = git.cause(detail) if detail in (git.NOTHING_SENT, git.ONLY_TAGS) else Cause.NONE
        return replace(run, state=State.SKIPPED if idle else State.PASSED, detail=detail, refs=refs, cause=cause)

    def is_script(self, part: Part) -> bool:
        """Whether the step is a script named for shipping. Tests of such a script drive git too."""
        if (
            self.told
            or not (part.opaque or part.purpose.composite)
            or not re.match(_SHIPS, " ".join(part.options.words[:3])[:400])
        ):
            return False
        return all(intent.implied for intent in part.purpose.intents)

    def reported(self) -> Iterator[tuple[Job, str, tuple[str, ...]]]:
        """What git, in the output, says was done."""
        for job in (Job.COMMIT, Job.PUSH):
            state, line, refs = read(job, self.ending.output, "")
            if state is State.PASSED and refs:
                yield job, line, refs

    def _falls_back_on_a_look(self, at: int) -> bool:
        """After `gh pr create 2>/dev/null || gh pr view`, either may have printed the link."""
        step = self.parts[at].step
        fallback = self.parts[step.on_failure[0] : step.on_success[0]]
        return step.drops_errors and any(part.step.argv[1:3] in (("pr", "view"), ("pr", "list")) for part in fallback)

    def _is_status_after(self, at: int) -> bool:
        return next((other for other, part in enumerate(self.parts) if part.verb == "status"), -1) > at

    def _left_out(self) -> tuple[str, ...]:
        """The files that a `git status` after the call's last commit still lists."""
        last = max(at for at, job in self.told if job is Job.COMMIT)
        return git.uncommitted(self.ending.output) if self._is_status_after(last) else ()

    def _is_quiet(self, at: int, job: Job) -> bool:
        """git complains aloud, so a visible run with no complaint worked."""
        step, output = self.parts[at].step, self.ending.output
        if job is Job.PUSH and self._is_status_after(at) and git.is_in_sync(output):
            return True
        if job is Job.PR or step.drops_errors or not self.view.is_heard(at) or self.ending.cut:
            return False
        summed_up = job is Job.COMMIT and re.search(r"(?m)^ (?:\d+ files? changed|create mode )", output)
        return bool(summed_up) or (
            not self.view.lost_lines(step)
            and self.view.shows_errors(at)
            and not re.search(TROUBLE, re.sub(r"(?m)^[0-9a-f]{7,40} .*", "", self.view.output_of(at)))
        )
