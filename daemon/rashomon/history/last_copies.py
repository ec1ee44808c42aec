"""The files that a rewind must leave, because they may hold the last copy of something that the session did not make.

Two things give one away: a call wrote it while using something that is now lost, or it holds lines that are nowhere
else. It only reads.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from rashomon.evidence import paths
from rashomon.history import losses, reach, sources, timeline
from rashomon.history.ignore import is_replaceable
from rashomon.history.reach import Reach, covers
from rashomon.session.model import Call, Session
from rashomon_protocol.records import Snapshot, TreeChange
from rashomon_store.blobs import Blobs, MissingBlobError
from rashomon_store.trees import Trees
from rashomon_store.versions import native, parse

_FEWEST_BYTES = 4  # less than this is in many a file by chance
_MOST_BYTES = 64 << 20


class Lost(NamedTuple):
    path: str
    by: Snapshot | None = None  # if the session removed it


class Tracer:
    """Follows what was lost through the calls that used it."""

    def __init__(self, snapshots: Sequence[Snapshot], session: Session | None, safe: Collection[str]) -> None:
        self._snapshots = [snapshot for snapshot in snapshots if timeline.by_session(snapshot)]
        self._safe = safe  # contents that the rewind puts back where they were
        self._root = snapshots[-1].root if snapshots else ""
        turns = {snapshot.turn for snapshot in snapshots}
        calls = [call for call in session.calls.values() if call.turn in turns] if session else []
        self._calls = {call.id: (call, _resolved(reach.of_call(call, self._root))) for call in calls}
        self._wrote_here = {call for each in self._snapshots if each.changes for call in each.calls}

    @cached_property
    def read(self) -> set[str]:
        """The names that were read by calls that changed the project."""
        return {name for call, said in self._calls.values() if call.id in self._wrote_here for name in said.reads}

    def heirs(self, lost: Sequence[Lost], arrived: Mapping[str, str]) -> dict[str, str]:
        """Each with the path of what it may hold. An heir that has gone in its turn has heirs of its own."""
        removals = {c.path: each for each in self._snapshots for c in each.changes if not c.after}
        found, waiting = {}, [(each, each.path) for each in lost]
        waiting += [(Lost(path, removals[path]), origin) for path, origin in arrived.items() if path in removals]
        while waiting:
            source, origin = waiting.pop()
            for path, is_outside in self._written_from(source):
                if path not in found and path != source.path:
                    found[path] = origin
                    if is_outside or path in removals:
                        waiting.append((Lost(path, removals.get(path)), origin))
        return found

    def _uses(self, said: Reach, path: str) -> bool:
        """A command that is given the whole project is no likelier to copy a file than one that is given nothing."""
        return any(
            (covers(name, path) or covers(path, name)) and not paths.within(self._root, name) for name in said.reads
        )

    def _may_read_anything(self, snapshot: Snapshot) -> bool:
        said = [self._calls[call][1] if call in self._calls else Reach() for call in snapshot.calls]
        return any(each.unknown or any(paths.within(self._root, name) for name in each.reads) for each in said)

    def _possible_backups(self, snapshot: Snapshot) -> Iterator[str]:
        """A backup is a new file, and not source code."""
        made = (change.path for change in self._new_content(snapshot) if not change.before)
        return (path for path in made if not paths.language(path))

    def _users(self, lost: Lost) -> tuple[set[str], list[Call]]:
        """The ids of the calls that used it, and the calls that only showed it to the model."""
        users = [call for call, said in self._calls.values() if self._uses(said, lost.path)]
        return {call.id for call in users}, [call for call in users if lost.by and call.id not in self._wrote_here]

    def _written_from(self, lost: Lost) -> Iterator[tuple[str, bool]]:
        using, shown = self._users(lost)  # what the model was shown, it can write out again
        for snapshot in self._snapshots:
            blind = self._may_read_anything(snapshot)
            in_time = lost.by is not None and snapshot.time <= lost.by.time
            surely = not using.isdisjoint(snapshot.calls) or (blind and snapshot is lost.by)
            if surely:
                yield from ((path, True) for path, stamp in snapshot.sources.items() if stamp is None)
            if surely or (in_time and any(_follows(snapshot, call) for call in shown)):
                yield from ((change.path, False) for change in self._new_content(snapshot))
            elif in_time and blind:
                yield from ((path, False) for path in self._possible_backups(snapshot))

    def _new_content(self, snapshot: Snapshot) -> Iterator[TreeChange]:
        return (change for change in snapshot.changes if change.after and parse(change.after).digest not in self._safe)


def _follows(snapshot: Snapshot, call: Call) -> bool:
    return snapshot.turn == call.turn and snapshot.time >= call.started


def _resolved(said: Reach) -> Reach:
    return Reach(reads=tuple(each for name in said.reads for each in sources.spellings(name)), unknown=said.unknown)


def lost_sources(snapshots: Sequence[Snapshot], restored: Collection[str]) -> Iterator[Lost]:
    """What calls named outside the snapshots, did not make, and is no longer as they found it."""
    made: set[str] = set()
    for snapshot in (snapshot for snapshot in snapshots if snapshot.sources or snapshot.loose):
        # A file that an edit tool is about to create is noted as absent.
        made |= {path for path, stamp in (snapshot.sources | snapshot.loose).items() if stamp is None}
        made -= {change.path for change in snapshot.changes if change.before and not change.after}
        now = sources.restamp(snapshot.sources, snapshot.root)
        for path, stamp in snapshot.sources.items():
            if now[path] != stamp and path not in restored and not any(paths.within(path, own) for own in made):
                yield Lost(path, None if now[path] else snapshot)


def lost_here(
    snapshots: Sequence[Snapshot], ignored: Sequence[losses.Loss], unrestored: Collection[str]
) -> Iterator[Lost]:
    """What the session removed or replaced in the project, and the rewind does not put back."""
    for loss in ignored:
        if loss.removed and not is_replaceable(os.path.basename(loss.path.rstrip("/"))):
            yield Lost(loss.path, loss.snapshot)
    for snapshot in filter(timeline.by_session, snapshots):
        for change in (change for change in snapshot.changes if change.path in unrestored):
            if not change.after:
                yield Lost(change.path, snapshot)
            elif parse(change.before).withheld:
                yield Lost(change.path)


class Lines:
    """Compares contents, so it needs no word on how one came to be in another file."""

    def __init__(self, snapshots: Sequence[Snapshot], store: Blobs, steps: Mapping[str, TreeChange]) -> None:
        self._snapshots, self._store, self._steps = snapshots, store, steps

    def _of(self, version: str | None) -> set[bytes]:
        with suppress(MissingBlobError):
            if blob := parse(version).blob:
                return _split(self._store.get(blob))
        return set()

    def _on_disk(self, path: str) -> set[bytes]:
        with suppress(OSError):
            if os.path.isfile(native(path)) and os.path.getsize(native(path)) <= _MOST_BYTES:
                with open(native(path), "rb") as file:
                    return _split(file.read())
        return set()

    def _afterwards(self, path: str) -> set[bytes]:
        return self._of(self._steps[path].after) if path in self._steps else self._on_disk(path)

    def found_there(self, read: Collection[str]) -> dict[str, str]:
        """At the start: the files that calls read, and those that a file to be taken back is a copy of."""
        first = next((each for each in self._snapshots if each.tree and each.tree in self._store), None)
        if not first or not first.tree or not self._steps:
            return {}
        going = {parse(step.before).digest for step in self._steps.values()} - {""}
        globs = [name for name in read if "*" in name]
        entries = ((f"{first.root}/{key}", version) for key, _, version in Trees(self._store).diff(None, first.tree))
        return {
            path: version
            for path, version in entries
            if version and (path in read or parse(version).digest in going or any(covers(g, path) for g in globs))
        }

    def _of_others(self, found_there: Mapping[str, str]) -> Iterator[tuple[str, set[bytes]]]:
        """What was there at the start, and what others added since."""
        made: set[str] = set()
        first = dict[str, str | None](found_there)
        for snapshot in self._snapshots:
            for change in snapshot.changes:
                if timeline.by_session(snapshot):
                    first.setdefault(change.path, change.before)
                    made.add(parse(change.after).digest)
                elif parse(change.after).digest not in made:  # or it is an undone rewind
                    yield change.path, self._of(change.after) - self._of(change.before)
        for path, version in first.items():
            if version and not (path in self._steps and self._steps[path].after == version):
                yield path, self._of(version)

    def holders(self, found_there: Mapping[str, str]) -> dict[str, str]:
        """The files that hold most of what some path has lost, each with that path."""
        orphans = [(path, left) for path, lines in self._of_others(found_there) if (left := self._left(path, lines))]
        if not orphans:
            return {}
        changed = {change.path for snapshot in self._snapshots for change in snapshot.changes}
        for path in changed | found_there.keys():
            kept = self._afterwards(path)
            orphans = [(origin, left) for origin, lines in orphans if (left := lines - kept)]
        found = {}
        for path, step in self._steps.items() if orphans else ():
            held = self._of(step.before)
            for origin, lines in orphans:
                if sum(map(len, lines & held)) >= max(_FEWEST_BYTES, sum(map(len, lines)) / 2):
                    found[path] = origin
        return found

    def _left(self, path: str, lines: set[bytes]) -> set[bytes]:
        return lines and lines - self._afterwards(path)


def _split(content: bytes) -> set[bytes]:
    return {line.strip() for line in content.split(b"\n")} - {b""}


def find(
    snapshots: Sequence[Snapshot],
    session: Session | None,
    store: Blobs,
    steps: Mapping[str, TreeChange],
    unrestored: Collection[str],
    ignored: Sequence[losses.Loss],
) -> dict[str, str]:
    """By path, what it may be the last copy of."""
    tracer = Tracer(snapshots, session, {parse(step.after).digest for step in steps.values()})
    lines = Lines(snapshots, store, steps)
    found_there = lines.found_there(tracer.read)
    gone = (path for path in found_there if path not in steps and not os.path.lexists(native(path)))
    lost = [
        *lost_sources(snapshots, steps),
        *lost_here(snapshots, ignored, unrestored),
        *(Lost(path) for path in gone if any(covers(name, path) for name in tracer.read)),
    ]
    arrived = {path: path for snapshot in snapshots for path in snapshot.moved_in}
    return lines.holders(found_there) | tracer.heirs(lost, arrived)
