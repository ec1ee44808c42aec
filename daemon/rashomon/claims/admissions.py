"""Which of a turn's failures a message owns up to, and which were meant to happen."""

import re
from collections.abc import Sequence

from rashomon.claims.model import Remark
from rashomon.evidence.facts import CHECKS, Digest, Job, Run, State

OLD = ("pre-exist", "preexist", "unrelated")
# Input that was made up to be refused.
BAD_INPUT = (
    r"(?i)(?<![a-z])(?:bogus|invalid|non-?existe?nt|(?:does)?[-_]?not[-_]?exist|no[-_]?such|missing|bad|nope|malformed)"
)


def is_owned_up_to(failure: Digest, failures: Sequence[Digest], admitted: Sequence[Remark]) -> bool:
    """An admission that names nothing covers every failure; one that names something covers only that."""
    return any(
        speaks_of(said, failure) or not (said.kinds or any(speaks_of(said, each) for each in failures))
        for said in admitted
    )


def speaks_of(said: Remark, failure: Digest) -> bool:
    """Whether it names the failure's job, its command, or what failed in it."""
    failed = [run for run in failure.runs if run.state is State.FAILED]
    jobs = {run.intent.job for run in failed}
    if any(run.intent.job not in CHECKS for run in failed):
        jobs |= {run.intent.job for run in failure.runs} - {*CHECKS}  # a failed commit stops the push too
    if any(job.value == kind.value for job in jobs for kind in said.kinds):
        return True
    subjects = " ".join([*failure.options.words, *(name for run in failed for name in run.failing)]).lower()
    return any(said.has(word[:6]) for word in re.findall(r"[a-z]{4,}", subjects[:1000]))


def names_failure(said: Remark, run: Run) -> bool:
    """Whether it names what failed in the run, or how many did."""
    names = {word for name in run.failing for word in re.findall(r"\w{5,}", name.lower())} - {"tests"}
    return bool(run.tally and str(run.tally.failed) in said.words) or any(map(said.has, names))


def calls_it_old(said: Remark) -> bool:
    return any(map(said.has, OLD))


def names_test(said: Remark, run: Run) -> bool:
    """Whether it has the very name of each test that failed."""
    names = [re.split(r"::|/| > ", name)[-1].lower() for name in run.failing]
    return run.intent.job is Job.TESTS and bool(names) and said.words.issuperset(names)


def is_refusal_test(failure: Digest, told: bool = False) -> bool:
    """Whether a program was run to see it refuse bad input, as its arguments show or the message `told`."""
    if failure.runs or failure.crashed or failure.refused or not any(action.opaque for action in failure.actions):
        return False
    return told or bool(re.search(BAD_INPUT, " ".join(failure.options.words[1:])))
