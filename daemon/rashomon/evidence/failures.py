"""Whether a shell call failed in substance, and the line that says how."""

import re
from collections.abc import Sequence

from rashomon.evidence import quotes
from rashomon.evidence.facts import CI, Cause, Digest, Run, State
from rashomon.evidence.runs import Reading
from rashomon.evidence.shell import flow

_CRASH = (
    r"(?m)^(?:Traceback \(most recent call last\):\n(?> .*+\n)++|(?=npm error |npm ERR! |fatal: |panic: ))"
    r"(?P<said>.{1,1000})"
)
_KILLS = ("kill", "pkill", "killall")  # they fail when there is nothing to stop


def of_call(digest: Digest, states: Sequence[State], reading: Reading) -> str | None:
    for run in digest.runs:
        if run.state is State.FAILED and run.runner != CI and not _was_retried(run, digest.runs):
            return run.detail or "failed"
    ending, code = reading.ending, digest.call.exit_code
    if (digest.runs and ending.succeeded) or digest.probe or _is_an_answer(digest.runs, reading):
        return None
    if any(run.cause is Cause.BRANCH_GUARD for run in digest.runs):
        return None
    if ending.succeeded is False:
        return quotes.complaint(ending.output) or (f"exit code {code}" if code else "failed")
    return _behind_exit_zero(states, reading)


def _was_retried(run: Run, runs: Sequence[Run]) -> bool:
    later = (each for each in runs if each.state is State.PASSED and each.step > run.step)
    return any((each.intent, each.folder) == (run.intent, run.folder) for each in later)


def _is_an_answer(runs: Sequence[Run], reading: Reading) -> bool:
    """Whether only steps can have failed whose failure means "not found"."""
    parts = reading.parts
    cleared = {run.step for run in runs if run.state is State.PASSED and parts[run.step].step.filters}
    suspects = [part for at, part in enumerate(parts) if reading.fates[at] & flow.FAILED and at not in cleared]
    answers = ((part.probe and part.step.name != "cd") or part.step.name in _KILLS for part in suspects)
    return bool(suspects) and all(answers)


def _behind_exit_zero(states: Sequence[State], reading: Reading) -> str | None:
    steps, output = list(zip(reading.parts, states, strict=True)), reading.ending.output
    unsure = any(state is State.UNREAD and part.opaque for part, state in steps)
    if unsure and re.search(_CRASH, output[-3000:]) and (crash := re.search(_CRASH, quotes.tail(output))):
        return crash["said"]
    hidden = any(state is State.FAILED and not part.probe for part, state in steps)
    return quotes.complaint(output) or "failed" if hidden else None
