"""What snapshots of the working tree add to the record."""

import posixpath
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from rashomon.claims.ledger import LOOKBACK, View
from rashomon.evidence import paths
from rashomon.evidence.facts import Change
from rashomon.session.model import Call
from rashomon_protocol.records import Moment, Snapshot, TreeChange

_time = attrgetter("time")


class Trees:
    def __init__(self) -> None:
        self.snapshots: list[Snapshot] = []
        self.by_call: defaultdict[str, tuple[Snapshot, ...]] = defaultdict(tuple)  # half a list's size
        self.by_turn: defaultdict[str | None, list[Snapshot]] = defaultdict(list)
        self.named: defaultdict[str, list[tuple[Snapshot, TreeChange]]] = defaultdict(list)
        self.by_path: defaultdict[str, list[tuple[Snapshot, TreeChange]]] = defaultdict(list)
        self.removed: dict[str, Snapshot] = {}  # by folder, which ends in a slash
        self.first_hole: Moment | None = None
        self._blind: set[str] = set()  # ignored, linked or unreadable at some time; each ends in a slash
        self._tests: dict[str, Moment] | None = None  # since when each is there; None unless they are few

    def catch_up(self, snapshots: list[Snapshot]) -> None:
        for snapshot in snapshots[len(self.snapshots) :]:
            insort(self.snapshots, snapshot, key=_time)
            insort(self.by_turn[snapshot.turn], snapshot, key=_time)
            if snapshot.error:
                self.first_hole = min(snapshot.time, self.first_hole or snapshot.time)
            for call in () if snapshot.error else snapshot.calls:
                self.by_call[call] += (snapshot,)
            self._blind.update(path for path in snapshot.loose if path.endswith("/"))
            self.removed |= {folder.path: snapshot for folder in snapshot.folders if folder.after is None}
            if self._tests is None and snapshot.tests is not None:
                self._tests = dict.fromkeys(snapshot.tests, snapshot.time)
            for change in snapshot.changes:
                if self._tests is not None and paths.may_hold_tests(paths.relative(change.path, snapshot.root)):
                    self._tests.setdefault(change.path, snapshot.time)
                found = snapshot, change
                self.named[posixpath.basename(change.path)].append(found)
                self.by_path[change.path].append(found)

    def are_all_tests(self, places: list[str], view: View) -> bool:
        """Whether the project has had no test file outside these files and folders."""
        tests = [path for path, since in (self._tests or {}).items() if since <= view.at]
        return bool(tests) and all(any(paths.within(path, place) for place in places) for path in tests)

    def covers(self, path: str) -> bool:
        """Whether a change to this source file of the project would have shown, whatever made it."""
        names = path.split("/")
        return self._blind.isdisjoint("/".join(names[:depth]) + "/" for depth in range(1, len(names) + 1))

    def after(self, call: Call, view: View) -> Snapshot | None:
        """The sound snapshot that followed a call, if it came before the claim and could see what the call edited."""
        ended = (call.ended or view.at) if call.background else 0
        found = next((each for each in self.by_call.get(call.id, ()) if ended <= each.time <= view.at), None)
        digest = view.ledger.digests.get(call) if self._blind else None
        return None if found and digest and any(self._missed(each, found) for each in digest.changes) else found

    def _missed(self, change: Change, snapshot: Snapshot) -> bool:
        path = change.path
        is_source = paths.is_code_or_standard(path)
        if not is_source or change.means in ("edit", "seen") or any(seen.path == path for seen in snapshot.changes):
            return False
        if paths.is_glob(path):
            return not self.covers(path) or any(paths.covers(path, spot[:-1]) for spot in self._blind)
        return not self.covers(path)

    def between(self, since: Moment, view: View) -> list[Snapshot]:
        """Oldest first. They describe the disk, so those of other branches count too."""
        first, last = (bisect_right(self.snapshots, moment, key=_time) for moment in (since, view.at))
        return self.snapshots[first : min(last, first + LOOKBACK)]

    def latest(self, moment: Moment) -> Snapshot | None:
        at = bisect_right(self.snapshots, moment, key=_time)
        return self.snapshots[at - 1] if at else None

    def history(self, name: str, view: View) -> Iterator[tuple[Snapshot, TreeChange]]:
        """Changes to files of this name, oldest first."""
        return (found for found in self.named.get(name, [])[-LOOKBACK:] if found[0].time <= view.at)

    def of_path(self, path: str, view: View) -> Iterator[tuple[Snapshot, TreeChange]]:
        return (found for found in self.by_path.get(path, [])[-LOOKBACK:] if found[0].time <= view.at)

    def saw(self, call: Call, pattern: str) -> bool:
        """Whether a file that the pattern takes in changed while the call ran."""
        snapshots = self.by_call.get(call.id, ())
        return any(paths.covers(pattern, change.path) for snapshot in snapshots for change in snapshot.changes)


def net(changes: list[TreeChange]) -> dict[str, TreeChange]:
    """The paths that end up different from how they began."""
    first: dict[str, str | None] = {}
    last: dict[str, str | None] = {}
    for change in changes:
        first.setdefault(change.path, change.before)
        last[change.path] = change.after
    return {path: TreeChange(path, first[path], after) for path, after in last.items() if first[path] != after}
