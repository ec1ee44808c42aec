"""The search for the snapshot after which a command first fails. No I/O: the caller runs the probes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum

import msgspec

from rashomon.evidence.paths import within
from rashomon_protocol.records import Snapshot


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"


class Ending(StrEnum):
    FOUND = "found"
    AMONG_SKIPPED = "among-skipped"
    PASSES_AT_LAST = "passes-at-last"
    LAST_SKIPPED = "last-skipped"
    NEVER_PASSES = "never-passes"


class State(msgspec.Struct, frozen=True):
    """The project at one time."""

    snapshot: Snapshot  # the one whose changes led here
    tree: str
    loose: dict[str, str | None]  # ignored files that an edit tool touched at any time


def states(snapshots: Sequence[Snapshot]) -> list[State]:
    """Each differs from the one before in something that a copy would hold."""
    root = next((snapshot.root for snapshot in reversed(snapshots) if snapshot.tree), "")
    snapshots = [snapshot for snapshot in snapshots if snapshot.root == root]
    loose = _loose_at_first(snapshots, root)
    found: list[State] = []
    for snapshot in snapshots:
        loose = loose | {change.path: change.after for change in snapshot.changes if change.path in loose}
        if snapshot.tree and (not found or snapshot.changes or snapshot.folders or snapshot.error):
            found.append(State(snapshot, snapshot.tree, loose))
    return found


def _loose_at_first(snapshots: Sequence[Snapshot], root: str) -> dict[str, str | None]:
    """The earliest version of each file that changed in the project, but outside its trees."""
    loose: dict[str, str | None] = {}
    for snapshot in reversed(snapshots):
        loose |= {path: version for path, version in snapshot.loose.items() if within(path, root)}
    # A file that the tree itself came to hold is not loose.
    ever_changed = {change.path for s in snapshots for change in s.changes if change.path in s.loose}
    return {path: version for path, version in loose.items() if path in ever_changed}


def _spread(low: int, high: int) -> Iterator[int]:
    """Every number strictly between, the most telling first."""
    spans = deque([(low, high)])
    while spans:
        low, high = spans.popleft()
        if high - low > 1:
            yield (middle := (low + high) // 2)
            spans += [(middle, high), (low, middle)]


def search(count: int, probe: Callable[[int], Result]) -> tuple[Ending, range]:
    """With the states that can be the first bad one. No state is probed twice."""
    results: dict[int, Result] = {}

    def result(index: int) -> Result:
        if index not in results:
            results[index] = probe(index)
        return results[index]

    if (last := result(count - 1)) is not Result.FAIL:
        return Ending.PASSES_AT_LAST if last is Result.PASS else Ending.LAST_SKIPPED, range(0)
    # The first state can fail too, for one when the session itself wrote the test.
    good = next((index for index in (0, *_spread(0, count - 1)) if result(index) is Result.PASS), None)
    if good is None:
        return Ending.NEVER_PASSES, range(0)
    bad = min(index for index, known in results.items() if index > good and known is Result.FAIL)
    while (middle := next((i for i in _spread(good, bad) if result(i) is not Result.SKIP), None)) is not None:
        good, bad = (middle, bad) if results[middle] is Result.PASS else (good, middle)
    return Ending.FOUND if bad == good + 1 else Ending.AMONG_SKIPPED, range(good + 1, bad + 1)
