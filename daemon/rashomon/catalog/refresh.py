"""Bringing the index up to date. The daemon's worker and any number of commands can share the work."""

import fcntl
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from rashomon.catalog.sources import Source, Stamper, file_state, find_sources
from rashomon.record.library import Library
from rashomon_store import index as storage
from rashomon_store.index import Entry, Index, Summary
from rashomon_store.journal import SessionKey

Answer = TypeVar("Answer")
Progress = Callable[[int, int], None]
"""Told how many sessions are done, and of how many."""

# The worker runs at the lowest priority, so on a busy machine it is quicker to do its session again than to wait.
_PATIENCE_SECONDS = 5
_POLL_SECONDS = 0.02


class Catalog(msgspec.Struct):
    index: Index
    sessions: dict[SessionKey, tuple[Source, Summary]]


def consult(library: Library, question: Callable[[Catalog], Answer], progress: Progress | None = None) -> Answer:
    """Asks an index that is current. Where none can be written, as on a full disk, one in memory does."""
    try:
        return _ask_or_rebuild(library, question, progress)
    except (OSError, sqlite3.OperationalError):
        return _ask(library, find_sources(library), None, question, progress)


def keep_current(library: Library) -> None:
    _ask_or_rebuild(library, lambda _: None, None)


def _ask_or_rebuild(library: Library, question: Callable[[Catalog], Answer], progress: Progress | None) -> Answer:
    library.config("")  # an invalid config may have lost its list of projects that are never recorded
    library.data.create()
    sources = find_sources(library)
    try:
        return _ask(library, sources, library.data.index, question, progress)
    except Exception as error:
        if not storage.is_unusable(error):
            raise
    storage.discard(library.data.index)
    return _ask(library, sources, library.data.index, question, progress)


def _ask(
    library: Library,
    sources: dict[SessionKey, Source],
    path: Path | None,
    question: Callable[[Catalog], Answer],
    progress: Progress | None,
) -> Answer:
    with Index(path) as index:
        return question(_Refresh(library, index, path, sources).run(progress))


@contextmanager
def _turn_to_index(lock: int | None, key: SessionKey) -> Iterator[bool]:
    """Whether no other process is at work on `key`. Each session has a byte of the lock file, freed even by kill -9."""
    if lock is None:
        yield True
        return
    byte = zlib.crc32(os.fsencode(key.id)) >> 1
    try:
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
    except OSError as error:
        yield not isinstance(error, BlockingIOError | PermissionError)  # else this file system has no locks
        return
    try:
        yield True
    finally:
        fcntl.lockf(lock, fcntl.LOCK_UN, 1, byte)


class _Refresh:
    def __init__(self, library: Library, index: Index, path: Path | None, sources: dict[SessionKey, Source]) -> None:
        self.library, self.index, self.path, self.sources = library, index, path, sources
        self.stamper = Stamper(library)
        self.entries = index.entries()

    def run(self, progress: Progress | None) -> Catalog:
        if gone := self.entries.keys() - self.sources.keys():
            self.index.remove(gone)
        stale = [k for k, source in self.sources.items() if not self.stamper.is_current(self.entries.get(k), source)]
        if stale:
            lock = os.open(self.path.with_suffix(".lock"), os.O_RDWR | os.O_CREAT, 0o600) if self.path else None
            try:
                self._share_out(sorted(stale, key=lambda key: -self.sources[key].updated), lock, progress)
            finally:
                if lock is not None:
                    os.close(lock)
        found = {key: (source, self.entries[key].summary) for key, source in self.sources.items()}
        return Catalog(self.index, {key: (source, summary) for key, (source, summary) in found.items() if summary})

    def _share_out(self, waiting: list[SessionKey], lock: int | None, progress: Progress | None) -> None:
        """Passes over what another process is indexing, and comes back for it."""
        done, total, deadline = 0, len(waiting), None
        while waiting:
            busy = []
            for key in waiting:
                if progress:
                    progress(done, total)
                with _turn_to_index(lock, key) as ours:
                    if ours or (deadline and time.monotonic() > deadline):
                        self.entries[key] = self._current_entry(key)
                        done += 1
                    else:
                        busy.append(key)
            if waiting := busy:
                deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
                time.sleep(_POLL_SECONDS)

    def _current_entry(self, key: SessionKey) -> Entry:
        source = self.sources[key]
        if (entry := self.index.entry(key)) and self.stamper.is_current(entry, source):
            return entry
        from rashomon.catalog.files import related_files
        from rashomon.catalog.summarise import read_session

        # Taken before reading, so that what is written meanwhile makes the entry stale.
        watched = {path: file_state(path) for path in related_files(key, source.path)} if source.path else {}
        reading = read_session(self.library, key, source)
        if reading.summary and entry and entry.summary and not os.path.isdir(reading.summary.project):
            reading.summary.main_folder = entry.summary.main_folder  # a removed worktree no longer says whose it was
        if not reading.summary:
            watched = {}  # their names would tell the project's
        elif not reading.has_subagents:
            watched = {path: state for path, state in watched.items() if state}  # most sessions then cost one stat
        stamp = self.stamper.stamp(source, reading.summary.project if reading.summary else "", list(watched.values()))
        entry = Entry(stamp if reading.lasting else b"", tuple(watched), reading.summary)
        work = msgspec.msgpack.encode(reading.work) if reading.work else b""
        self.index.put(
            key, entry, reading.text, reading.usages, lambda: not self._erased_meanwhile(key), work, reading.turns
        )
        return entry

    def _erased_meanwhile(self, key: SessionKey) -> bool:
        before = self.sources[key].recorded
        # There may have been no journal when this pass began.
        with Library(self.library.data, self.library.homes, self.library.settings) as fresh:
            journal = self.library.journal or fresh.journal
            now = journal.session(key) if journal else None
        return bool(now and now.erased and now.erased != (before and before.erased))
