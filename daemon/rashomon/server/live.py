"""A session held in the daemon's memory, kept level with the journal and the client's files."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import trio

from rashomon.claims.auditor import Auditor
from rashomon.config import Config
from rashomon.record import intake
from rashomon.record.digest import Digester
from rashomon.record.ingest import Ingest, own_entry
from rashomon.session.builder import SessionBuilder
from rashomon.session.folding import fold
from rashomon.session.follow import Follower
from rashomon.session.model import Session
from rashomon_protocol.hooks import Hook
from rashomon_protocol.records import Note, Record, Snapshot
from rashomon_store.journal import SessionKey

_KEEP_WHOLE = 150
_SLICE_SECONDS = 0.002


class LiveSession:
    def __init__(self, key: SessionKey, ingest: Ingest) -> None:
        self.key, self.ingest = key, ingest
        recorded = ingest.journal.session(key)
        self.erased = recorded.erased if recorded else None
        self.cwd = recorded.cwd if recorded else ""
        self.builder = SessionBuilder(*key)
        self.session: Session = self.builder.session
        self.loaded = False
        self.last_verdict: str | None = None
        self.last_used = time.monotonic()
        self._judging = self._judging_settings()
        has_file = bool(recorded and (recorded.cursor or os.path.exists(recorded.path or "")))
        self._digester = Digester(self.builder, self.config, _KEEP_WHOLE, has_file)
        self._folded = 0
        self._follower: Follower | None = None
        self._lines = intake.FileIntake(intake.time_at_cursor(recorded))
        self._refreshing = trio.Lock()
        if recorded and recorded.path:
            self._follower = Follower(key.agent, Path(recorded.path), recorded.cursor)
        for record in intake.tombstone_gap(recorded):
            self.builder.feed(record)

    @property
    def config(self) -> Config:
        return self.ingest.settings.for_project(self.cwd)

    @property
    def auditor(self) -> Auditor:
        return self._digester.auditor

    def _judging_settings(self) -> object:
        config = self.config
        return config.checks, config.claims

    def is_outdated(self) -> bool:
        """Its digests were made under other settings, or its records have been erased."""
        recorded = self.ingest.journal.session(self.key)
        return self._judging != self._judging_settings() or (recorded and recorded.erased) != self.erased

    def notice(self, hook: Hook) -> None:
        self.last_used = time.monotonic()
        if not self._follower and hook.transcript:
            self._follower = Follower(self.key.agent, Path(hook.transcript))
        if self._follower:
            self._follower.notice(hook)

    def remember(self, value: Snapshot | Note) -> None:
        recorded = self.ingest.journal.session(self.key)
        if recorded and recorded.erased == self.erased:
            self.ingest.journal.append(self.key, [own_entry(value)], recorded.updated)
            self.fold_some()

    def fold_some(self) -> bool:
        """Folds the journal's next records for a moment. True if that was all of them."""
        end = time.monotonic() + _SLICE_SECONDS
        for is_last in fold(self.builder, self._unfolded(), batch=1):
            self.loaded |= is_last
            if not self.loaded and time.monotonic() > end:
                break
        return self.loaded

    def _unfolded(self) -> Iterator[Record]:
        for self._folded, record in self.ingest.journal.records(self.key, self._folded):  # noqa: B020
            yield record

    def _steps(self) -> Iterator[None]:
        while not self.fold_some():
            self._digester.catch_up()
            yield
        if follower := self._follower:
            for _ in self.ingest.copy_files(self.key, follower, self._lines):
                self._digester.has_file = True
                self.fold_some()
                self._digester.catch_up()
                yield
            if outputs := list(follower.outputs(self.builder)):
                self.ingest.copy(self.key, outputs, self._lines, follower)
                self.fold_some()
        self._digester.catch_up()

    async def refresh(self) -> None:
        """Reads what is new in the journal and the client's files, letting other hooks in between steps."""
        async with self._refreshing:
            for _ in self._steps():
                await trio.lowlevel.checkpoint()
