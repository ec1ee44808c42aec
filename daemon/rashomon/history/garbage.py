"""Freeing the blobs, caches and undo points that no remaining session needs."""

import time
from collections.abc import Container
from contextlib import suppress

import msgspec

from rashomon.history import statcache, undo
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Snapshot, Source
from rashomon_store import blobs
from rashomon_store.journal import Journal, SessionKey
from rashomon_store.trees import Trees
from rashomon_store.versions import parse

DAY = 86_400 * 10**9
UNDO_DAYS = 30
EXPIRED = "expired"
_decode = msgspec.json.Decoder(Snapshot).decode


def blob_bytes(data: DataDir) -> int:
    total = 0
    for path in data.blobs.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size if path.is_file() else 0
    return total


class _Needs:
    def __init__(self, trees: Trees, known: Container[str] = ()) -> None:
        self.nodes: set[str] = set()
        self.contents: set[str] = set()
        self.roots: set[str] = set()
        self._trees, self._known = trees, known
        self._read: dict[tuple[SessionKey, int | None], int] = {}

    def add_versions(self, *versions: str | None) -> None:
        self.contents.update(blob for version in versions if (blob := parse(version).blob))

    def add_new_records(self, journal: Journal) -> None:
        for session in journal.sessions():
            self.add_session(journal, session.key, session.erased)

    def add_session(self, journal: Journal, key: SessionKey, erased: int | None) -> None:
        for number, record in journal.records(key, self._read.get((key, erased), 0), Source.SNAPSHOT):
            self._read[key, erased] = number
            with suppress(msgspec.DecodeError):
                self._add(_decode(record.body))

    def add_point(self, point: undo.UndoPoint) -> None:
        self.add_versions(*(version for step in point.steps for version in (step.before, step.after)))

    def _add(self, snapshot: Snapshot) -> None:
        if snapshot.tree:
            self.roots.add(snapshot.root)
            self._trees.reach(snapshot.tree, self.nodes, self.contents, known=self._known)
        self.add_versions(*snapshot.loose.values())
        for change in snapshot.changes:
            self.add_versions(change.before, change.after)


def belongs_to(point: undo.UndoPoint, keys: Container[SessionKey]) -> bool:
    return any(SessionKey(point.agent, identity) in keys for identity in point.sessions)


def _is_over(journal: Journal, point: undo.UndoPoint, now: int) -> bool:
    """It goes with its session, though if that only expired, not within UNDO_DAYS of the rewind."""
    sessions = (journal.session(SessionKey(point.agent, identity)) for identity in point.sessions)
    erased = [session for session in sessions if session and (session.erased or 0) >= point.time]
    return any(session.erased_why != EXPIRED or now - point.time > UNDO_DAYS * DAY for session in erased)


class Shares:
    """How much of the blob store a growing set of sessions needs. They share blobs, so only the set has a size."""

    def __init__(self, data: DataDir, store: blobs.Blobs, journal: Journal) -> None:
        self._trees, self._journal, self._sizes = Trees(store), journal, store.sizes()
        self._kept = _Needs(self._trees)
        for point in undo.points(data):
            self._kept.add_point(point)
        self.bytes = sum(self._sizes.get(digest, 0) for digest in self._kept.contents)

    def admit(self, key: SessionKey, room: float) -> bool:
        """Adds the session, unless the set would then need more than `room` bytes."""
        needs = _Needs(self._trees, self._kept.nodes)
        needs.add_session(self._journal, key, None)
        new = (needs.nodes | needs.contents) - self._kept.nodes - self._kept.contents
        if (total := self.bytes + sum(self._sizes.get(digest, 0) for digest in new)) > room:
            return False
        self._kept.nodes |= needs.nodes
        self._kept.contents |= needs.contents
        self.bytes = total
        return True


def collect(data: DataDir, journal: Journal, now: int | None = None) -> int:
    """Returns the bytes freed. It waits for scans in progress, so the daemon's event loop must not call it."""
    if not (data.blobs / blobs.FILE).exists():
        return 0
    size = blob_bytes(data)
    with blobs.Blobs(data.blobs) as store:
        needs = _Needs(Trees(store))
        needs.add_new_records(journal)  # the slow part, while scans go on
        with blobs.locked(data.blobs, alone=True):
            needs.add_new_records(journal)
            for point in undo.points(data):
                if _is_over(journal, point, now or time.time_ns()):
                    undo.discard(data, point)
                else:
                    needs.add_point(point)
            for file in (data.blobs / statcache.FOLDER).glob("*"):
                cache = statcache.read(file)
                if not (cache and cache.tree in needs.nodes and cache.root in needs.roots):
                    file.unlink()
            store.sweep(needs.nodes | needs.contents)
    return max(0, size - blob_bytes(data))
