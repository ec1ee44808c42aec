"""A session held in the daemon's memory, kept level with the journal and the client's files."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import trio
from msgspec.structs import replace

from rashomon.agents import AGENTS
from rashomon.claims.auditor import Auditor
from rashomon.config import Config
from rashomon.record import journal_entries
from rashomon.record.digest import Digester
from rashomon.record.installation import agent_homes
from rashomon.record.journal_writer import JournalWriter, own_entry
from rashomon.session.builder import SessionBuilder
from rashomon.session.folding import fold
from rashomon.session.follow import Follower
from rashomon.session.model import Session
from rashomon_protocol.hooks import Hook, Phase, made_up_call
from rashomon_protocol.records import GapNote, Note, Record, Snapshot
from rashomon_store.journal import SessionKey

_KEEP_WHOLE, _KEEP_TEXT = 150, 10_000  # changes to calls, of which each has about three
_SLICE_SECONDS = 0.002
_FILE_PATIENCE, _FILE_POLL = 1.0, 0.01  # seconds; the message is usually there within 0.07


class LiveSession:
    def __init__(self, key: SessionKey, ingest: JournalWriter) -> None:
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
        self._digester = Digester(self.builder, self.config, _KEEP_WHOLE, has_file, _KEEP_TEXT)
        self._folded = self._last_stop = 0
        self._follower: Follower | None = None
        self._lines = journal_entries.FileEntries(journal_entries.time_at_cursor(recorded))
        self._refreshing = trio.Lock()
        if recorded and recorded.path:
            self._follower = Follower(key.agent, Path(recorded.path), recorded.cursor)
        for record in journal_entries.tombstone_gap(recorded):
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
        if not self._follower and (path := hook.transcript or self._usual_file()):
            self._follower = Follower(self.key.agent, Path(path))
        if self._follower:
            self._follower.notice(hook)

    def _usual_file(self) -> Path | None:
        if not (file_of := AGENTS[self.key.agent].file_of):
            return None
        path = file_of(agent_homes(self.ingest.data)[self.key.agent], self.key.id)
        return path if os.path.isfile(path) else None

    def with_call(self, hook: Hook, stamp: int) -> Hook:
        """The hook, with an id for its call if it came without one."""
        if hook.call or not hook.tool_kind or hook.phase not in (Phase.BEFORE_CALL, Phase.AFTER_CALL):
            return hook
        self.fold_some()
        return replace(hook, call=self.builder.handle_of(made_up_call(stamp)))

    async def await_closing(self, stop: int) -> bool:
        """Follows the file until it has the message that the agent stopped on. There is none if it said nothing."""
        since, self._last_stop = self._last_stop, stop
        with trio.move_on_after(_FILE_PATIENCE):
            while not self._has_closing(since):
                await trio.sleep(_FILE_POLL)
                await self.refresh()
        return self._has_closing(since)

    def _has_closing(self, since: int) -> bool:
        closing = self.builder.latest_closing()
        if not closing or closing.at <= since or closing.turn != self.session.leaf:
            return False
        calls = reversed(self.session.turns[closing.turn].calls)
        last = next((call for call in calls if not (call.agent_id or call.by_person)), None)
        return not last or last.started < closing.at

    @property
    def has_file(self) -> bool:
        return self._digester.has_file

    def remember(self, value: Snapshot | Note) -> None:
        self._append(own_entry(value))

    def note_gap(self, uid: str, at: int, gap: GapNote) -> None:
        self._append(journal_entries.gap_entry(uid, at, gap))

    def _append(self, entry: journal_entries.Entry) -> None:
        recorded = self.ingest.journal.session(self.key)
        if recorded and recorded.erased == self.erased:
            self.ingest.journal.append(self.key, [entry], recorded.updated)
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
