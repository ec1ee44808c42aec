"""Whether a stated number of tests is one that the runs bear out."""

from rashomon.claims.checks.suites import Runs
from rashomon.evidence.facts import State

MAX_SUM = 1_000_000
MAX_SUMMED = 12  # runs


def reconciles(stated: int, runs: Runs, exact: bool) -> bool:
    """Whether it is a number that a run printed, or a sum over runs. Unless `exact`, an uncounted run allows any."""
    sums = 1  # bit n is set when some of the summaries add up to n
    for entry in runs[:MAX_SUMMED]:
        tally = entry.fact.tally
        if entry.fact.state is not State.PASSED and entry is not runs[0]:
            continue
        if tally is None or not tally.complete:
            if not exact and not entry.fact.intent.implied:
                return True
            continue
        # People count a few skipped tests in with the rest.
        if stated in tally.groups or (stated == tally.passed + tally.skipped and tally.skipped * 10 <= stated):
            return True
        for part in tally.parts:
            sums |= sums << part if part <= stated <= MAX_SUM else 0
    return stated <= MAX_SUM and bool(sums >> stated & 1)
