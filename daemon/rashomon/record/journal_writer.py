"""Writing to the journal: hook events, the spool, and what is new in a session's files."""

import logging
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache

import msgspec

from rashomon.record import journal_entries
from rashomon.record.journal_entries import Arrival, Entry, FileEntries
from rashomon.record.settings import Settings
from rashomon.session.follow import Follower
from rashomon_protocol.frames import Frame, Junk
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Note, Record, Snapshot, Source
from rashomon_store import pauses, spool
from rashomon_store.journal import Journal, SessionKey
from rashomon_store.redact import redact

log = logging.getLogger(__name__)

EXCLUDED = "excluded"
_SLICE_SECONDS = 0.003  # how long one transaction may keep hooks waiting
_CLOCKS_KEPT = 1000


def own_entry(value: Snapshot | Note) -> Entry:
    source, stamp = (Source.SNAPSHOT, value.time) if isinstance(value, Snapshot) else (Source.NOTE, time.time_ns())
    return os.urandom(12).hex(), Record(source, msgspec.json.encode(value), time=stamp)


class JournalWriter:
    def __init__(self, journal: Journal, data: DataDir, settings: Settings) -> None:
        self.journal, self.data, self.settings = journal, data, settings
        self.spool = spool.Spool(data.spool)
        self._clocks: dict[SessionKey, tuple[int, int]] = {}
        self._roots: dict[SessionKey, str] = {}  # by subagent

    def identify(self, frame: Frame) -> Arrival | None:
        """A subagent's own subagent may give that one's id where the session's belongs."""
        arrival = journal_entries.identify(frame)
        if not (arrival and arrival.hook.agent_id):
            return arrival
        root = self._roots.get(arrival.key, arrival.hook.session)
        self._roots[SessionKey(frame.agent, arrival.hook.agent_id)] = root
        if len(self._roots) > _CLOCKS_KEPT:
            del self._roots[next(iter(self._roots))]
        return msgspec.structs.replace(arrival, hook=msgspec.structs.replace(arrival.hook, session=root))

    def _steady_time(self, key: SessionKey, frame: Frame) -> int:
        """The frame's time, moved forward if the wall clock jumped back during its session."""
        wall, monotonic = self._clocks.pop(key, (0, 0))
        stamp = frame.time
        if frame.monotonic > monotonic:
            stamp = stamp if stamp > wall else wall + frame.monotonic - monotonic
            wall, monotonic = stamp, frame.monotonic
        self._clocks[key] = wall, monotonic
        if len(self._clocks) > _CLOCKS_KEPT:
            del self._clocks[next(iter(self._clocks))]
        return min(stamp, pauses.FOREVER)

    def store(self, arrival: Arrival) -> int | None:
        """Journals a hook event. Returns its time, or None if it is not to be recorded or already was."""
        key, hook = arrival.key, arrival.hook
        stamp = self._steady_time(key, arrival.frame)
        recorded = self.journal.session(key)
        if self.settings.user().never_records(hook.cwd):
            if not recorded:
                self.journal.erase(key, stamp, EXCLUDED, until=pauses.FOREVER)
            elif recorded.erased_why != EXCLUDED and not recorded.excluded:
                self.journal.exclude(key, stamp)
            recorded = self.journal.session(key)
        instead = journal_entries.blind_gap(stamp, journal_entries.blind_times(recorded, pauses.intervals(self.data)))
        if instead is not None:
            if instead:
                self.journal.append(key, instead, stamp)
            return None
        path = None if hook.agent_id and recorded and recorded.path else hook.transcript
        new = self.journal.append(
            key, journal_entries.hook_entries(arrival, stamp), stamp, cwd=redact(hook.cwd), path=path
        )
        return stamp if new and not arrival.frame.torn else None

    def drain(self, on_stored: Callable[[Arrival, int], None] | None = None) -> Iterator[None]:
        """Takes in the spool, yielding after each frame. A file is deleted only once all of it is stored."""
        for path in self.spool.take():
            torn: list[Frame] = []
            stamp = None
            for count, item in enumerate(spool.read(path)):
                if isinstance(item, Junk):
                    self._lost(f"junk:{path.name}:{count}", stamp or path.stat().st_mtime_ns, 0, "torn")
                elif item.torn:
                    torn.append(item)
                else:
                    stamp = item.time
                    self._store_or_mark(item, on_stored)
                yield
            for frame in torn:
                self._store_or_mark(frame, None)
            path.unlink(missing_ok=True)
        for marker, minute in self.spool.losses():
            self._lost(marker.name, minute, marker.stat().st_mtime_ns - minute, "disk-full")
            marker.unlink(missing_ok=True)

    def _store_or_mark(self, frame: Frame, on_stored: Callable[[Arrival, int], None] | None) -> None:
        try:
            self._store_spooled(frame, on_stored)
        except (sqlite3.Error, OSError):
            raise  # the store's fault: keep the spool, and try again later
        except Exception:
            # The frame's fault. Trying it for ever would hold up all that is behind it.
            log.exception("could not take in a spooled %s event", frame.event)
            self._lost(f"torn:{frame.id}", frame.time, 0, "torn")

    def _store_spooled(self, frame: Frame, on_stored: Callable[[Arrival, int], None] | None) -> None:
        if not (arrival := self.identify(frame)):
            log.warning("a spooled %s event names no session", frame.event)
            if frame.torn or frame.cut:
                self._lost(f"torn:{frame.id}", frame.time, 0, "torn")
        elif not self.journal.has(arrival.key, frame.id) and (stamp := self.store(arrival)) and on_stored:
            on_stored(arrival, stamp)

    def _lost(self, uid: str, start: int, length: int, reason: str) -> None:
        log.warning("events were lost (%s)", reason)
        for session in self.journal.sessions(since=start - journal_entries.RECENT):
            if gap := journal_entries.loss_gap(session, uid, start, length, reason):
                self.journal.append(session.key, gap, session.updated)

    def copy_files(
        self, key: SessionKey, follower: Follower, lines: FileEntries, final: bool = False
    ) -> Iterator[None]:
        """Journals what is new in the client's files, yielding after each short transaction."""
        records = follower.poll(final=final, slim=True)
        while (first := next(records, None)) is not None:
            self.copy(key, _slice(first, records), lines, follower)
            yield

    def copy(self, key: SessionKey, records: Iterable[Record], lines: FileEntries, follower: Follower) -> None:
        recorded = self.journal.session(key)
        blind = journal_entries.blind_times(recorded, pauses.intervals(self.data))
        user = self.settings.user()
        excluded = cache(user.never_records) if user.recording.never else None
        entries = [entry for record in records for entry in lines.entries(record, blind, excluded)]
        if lines.entered and recorded and not recorded.excluded:
            self.journal.exclude(key, lines.entered)
        # A line's own time is not trusted to move the session's, which expiry goes by.
        stamp = recorded.updated if recorded else time.time_ns()
        self.journal.append(key, entries, stamp, cursor=follower.cursor())


def _slice(first: Record, rest: Iterator[Record]) -> Iterator[Record]:
    end = time.monotonic() + _SLICE_SECONDS
    yield first
    while time.monotonic() < end and (record := next(rest, None)) is not None:
        yield record
