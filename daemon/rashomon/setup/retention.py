"""Erasing sessions: on request, by age and by size."""

import math
import time
from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path

from rashomon import catalog
from rashomon.config import Recording
from rashomon.costs.limits import Limits
from rashomon.history import garbage
from rashomon.history.garbage import DAY
from rashomon.record.journal_entries import identify
from rashomon.server import client
from rashomon_protocol import frames
from rashomon_protocol.paths import DataDir
from rashomon_store import blobs, database, reserve, spool
from rashomon_store.files import write_atomically
from rashomon_store.journal import Journal, Recorded, SessionKey

_IN_USE = DAY // 24  # the size limit never takes a session this recently active
_LONGEST_STEP = 2 * DAY
_RECORD_BYTES = 150  # besides its body


def _drop_from_spool(data: DataDir, keys: Container[SessionKey]) -> None:
    """Raw events must not outlive their session. The others stay for the daemon, which also copies their files."""
    for path in spool.Spool(data.spool).take():
        kept = [
            frames.encode(item) if isinstance(item, frames.Frame) else frames.START + b"torn"
            for item in spool.read(path)
            if not (isinstance(item, frames.Frame) and (arrival := identify(item)) and arrival.key in keys)
        ]
        write_atomically(path, b"".join(kept)) if kept else path.unlink(missing_ok=True)


def erase(data: DataDir, journal: Journal, keys: Sequence[SessionKey], why: str, today: int | None = None) -> bool:
    """False if a reader kept the write-ahead log, and so some erased bytes, from being cleared yet."""
    journal.scrub()  # on a full disk, the log's room is needed first
    for key in keys:
        recorded = journal.session(key)
        now = time.time_ns()
        journal.erase(key, now, why, until=max(now, recorded.updated, recorded.erased or 0) if recorded else now)
        Limits(data).clear(key)
        if reserve.is_short(data.root):
            journal.scrub()
    if keys:
        _drop_from_spool(data, set(keys))
        client.release(data)
        catalog.purge(data, keys)
    garbage.collect(data, journal, today)
    return journal.scrub()


def stored_bytes(data: DataDir) -> int:
    return sum(path.stat().st_size for path in data.root.glob("journal.db*")) + garbage.blob_bytes(data)


def cautious_now(data: DataDir) -> int:
    """The time, but at most two days past the last call's, so that a clock that jumps expires nothing at once."""
    marker, now = data.root / "last-expiry", time.time_ns()
    with suppress(FileNotFoundError, ValueError):
        now = min(now, int(marker.read_text()) + _LONGEST_STEP)
    write_atomically(marker, b"%d\n" % now)
    return now


def too_old(journal: Journal, limits: Recording, now: int) -> list[Recorded]:
    return [
        session for session in journal.sessions() if session.count and now - session.updated > limits.keep_days * DAY
    ]


def next_for_size(data: DataDir, journal: Journal, limits: Recording, now: int) -> list[Recorded]:
    """The sessions that do not fit once the newer ones are kept. None, if erasing all that may go would not do."""
    sessions = [session for session in journal.sessions() if session.count]
    if stored_bytes(data) <= (limit := limits.max_gb * 1e9) or not sessions:
        return []
    scale = database.used_bytes(journal.db) / sum(map(_weight, sessions))
    room = limit - sum(path.stat().st_size for path in _side_files(data))
    surplus = []
    with blobs.Blobs(data.blobs) as store:
        shares = garbage.Shares(data, store, journal)
        for session in sessions:  # newest first, and so those in use
            in_use, size = now - session.updated <= _IN_USE, _weight(session) * scale
            if shares.admit(session.key, math.inf if in_use else room - size):
                room -= size
            else:
                surplus.append(session)
        return surplus[::-1] if shares.bytes <= room else []


def _weight(session: Recorded) -> int:
    return session.size + session.count * _RECORD_BYTES


def _side_files(data: DataDir) -> list[Path]:
    """What counts toward the limit and stays whichever sessions go."""
    return [*data.root.glob("journal.db-shm"), *data.blobs.glob("*-shm"), *data.blobs.glob("*/[!.]*")]
