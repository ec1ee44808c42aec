"""What a failed test run spoke of, kept so that an account of the failure can be held against it."""

from collections.abc import Sequence

from rashomon.evidence.facts import Digest, Job, State
from rashomon.evidence.plans import Part
from rashomon.evidence.words import stems
from rashomon.text import strip_escapes

MAX_OUTPUT = 8000
SUMMARY_LINES = 3


def red_words(digest: Digest, parts: Sequence[Part]) -> str:
    """Empty unless the output surely names every test that failed."""
    call = digest.call
    red = [run for run in digest.runs if run.intent.job is Job.TESTS and run.state is State.FAILED and run.tally]
    if not red or len(call.output) > MAX_OUTPUT or call.tail_lost:
        return ""
    for run in red:
        named_all = run.tally is not None and 0 < run.tally.failed <= len(run.failing)
        if not named_all and (parts[run.step].step.filters or call.output.count("\n") < SUMMARY_LINES):
            return ""
    return " ".join(stems(f"{call.subject[:500]} {strip_escapes(call.output)}"))
