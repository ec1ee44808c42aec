"""Answering a hook: journal it, fold it, and say what there is to say."""

import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable

import msgspec
import trio

from rashomon.agents import AGENTS
from rashomon.attention.clients import CLIENT_NOTE, client_behind
from rashomon.record import journal_entries
from rashomon.record.journal_entries import Arrival
from rashomon.record.journal_writer import JournalWriter, own_entry
from rashomon.server import statusline
from rashomon.server.ceiling import Ceiling
from rashomon.server.indexer import Indexer
from rashomon.server.live import LiveSession
from rashomon.server.sessions import Sessions
from rashomon.server.snapshots import Snapshotter
from rashomon.server.turn_end import TurnEnds
from rashomon.text import excerpt
from rashomon.views.words import short_id
from rashomon_protocol.frames import Frame
from rashomon_protocol.hooks import Phase
from rashomon_protocol.records import GapNote, Note
from rashomon_shim import PATIENCE, SLOW_EVENTS, SLOW_PATIENCE
from rashomon_store import pauses
from rashomon_store.journal import SessionKey

log = logging.getLogger(__name__)

STATUS_LINE = "StatusLine"
_REPLY_MARGIN = 0.1  # seconds kept back from the shim's patience, for the reply to reach it
_JUDGING_MARGIN = 0.5
_FOLDED_AFTER = (Phase.AFTER_CALL, Phase.OTHER)  # their replies do not depend on them
Send = Callable[[bytes], Awaitable[None]]
Reply = dict[str, object]


def _deadline(frame: Frame) -> float:
    waited = max(0, time.monotonic_ns() - frame.monotonic) / 1e9
    return trio.current_time() + (SLOW_PATIENCE if frame.event in SLOW_EVENTS else PATIENCE) - waited - _REPLY_MARGIN


def _say(reply: Reply, *lines: str | None) -> Reply:
    said = [str(line) for line in (*lines, reply.get("systemMessage")) if line]
    return {**reply, "systemMessage": "\n".join(said)} if said else reply


class Hooks:
    def __init__(
        self,
        ingest: JournalWriter,
        nursery: trio.Nursery,
        snapshotter: Snapshotter,
        indexer: Indexer,
        turn_ended: Callable[[], None] = lambda: None,
    ) -> None:
        self._turn_ended = turn_ended
        self.ingest, self.snapshotter, self.indexer = ingest, snapshotter, indexer
        self.ceiling, self.turn_ends = Ceiling(ingest.data), TurnEnds()
        self.sessions = Sessions(ingest, nursery, self._release)
        self.events = 0
        self._draining = trio.Lock()
        self._unstored: dict[SessionKey, tuple[int, int, str]] = {}

    def _release(self, key: SessionKey) -> None:
        for owner in (self.snapshotter, self.ceiling, self.turn_ends):
            owner.release(key)

    def _came_late(self, arrival: Arrival, stamp: int) -> None:
        key = arrival.key
        self.events += 1
        hook = self.sessions.get(key).with_call(arrival.hook, stamp)
        if gap := self.snapshotter.missed(key, hook, stamp, self.ingest.settings.for_project(hook.cwd)):
            self.ingest.journal.append(key, [own_entry(gap)], stamp)
        self.sessions.get(key).notice(arrival.hook)
        self.sessions.wake(key, ended=arrival.hook.phase is Phase.END)
        self.indexer.changed(key)
        self._turn_ended()

    async def drain(self) -> None:
        if self.ingest.spool.is_empty():
            return
        async with self._draining:
            for _ in self.ingest.drain(self._came_late):
                await trio.lowlevel.checkpoint()

    def _store(self, arrival: Arrival) -> int | None:
        key, frame = arrival.key, arrival.frame
        try:
            stamp = self.ingest.store(arrival)
        except sqlite3.Error:
            self._unstored[key] = self._unstored.get(key, (frame.time,))[0], frame.time, frame.id
            raise
        # The shim spools what is not acknowledged, but a disk that refuses the journal may refuse that too.
        if stamp and self.ingest.spool.is_empty() and (missed := self._unstored.pop(key, None)):
            first, last, uid = missed
            if not self.ingest.journal.has(key, uid):
                note = GapNote("disk-full", "events were lost: the journal could not be written", until=last)
                self.ingest.journal.append(key, [journal_entries.gap_entry(f"unstored:{uid}", first, note)], stamp)
        return stamp

    async def handle(self, frame: Frame, send: Send, sender: int = 0) -> None:
        """An exception before `send` leaves the event unacknowledged, and the shim then spools it."""
        if frame.event == STATUS_LINE:
            return await send(self._status_line(frame).encode())
        if not (arrival := self.ingest.identify(frame)):
            log.warning("a %s event of %d bytes names no session", frame.event, frame.size)
            return await send(b"")
        encode = AGENTS[frame.agent].reply
        if (stamp := self._store(arrival)) is None:
            paused = arrival.hook.phase is Phase.START and pauses.paused_since(self.ingest.data)
            note = "rashomon: recording is paused. Turn it on with: rashomon resume"
            return await send(encode(_say({}, note)) if paused else b"")
        if (deadline := _deadline(frame)) < trio.current_time():
            self._came_late(arrival, stamp)
            return await send(b"")
        self.events += 1
        hook, key = arrival.hook, arrival.key
        if hook.phase in (Phase.START, Phase.PROMPT):
            self.sessions.release_outdated()
        live = self.sessions.get(key)
        try:
            hook = live.with_call(hook, stamp)
            reply = await self._reply(live, msgspec.structs.replace(arrival, hook=hook), stamp, deadline)
        except Exception:
            log.exception("could not answer a %s event", frame.event)
            reply = self._unchecked(live) if hook.phase is Phase.STOP else {}
        client = client_behind(sender, AGENTS[frame.agent].program) if hook.phase is Phase.PROMPT else None
        await send(encode(reply) if reply else b"")
        if client:
            live.remember(Note(CLIENT_NOTE, hook.turn, client._asdict()))
        if hook.phase in _FOLDED_AFTER:
            live.fold_some()
        self.snapshotter.after_reply(live, hook, stamp)
        self.sessions.wake(key, ended=hook.phase is Phase.END)
        if hook.phase in (Phase.STOP, Phase.END):
            self.indexer.changed(key)
            self._turn_ended()
        return None

    async def _reply(self, live: LiveSession, arrival: Arrival, stamp: int, deadline: float) -> Reply:
        hook = arrival.hook
        live.notice(hook)
        if hook.phase not in _FOLDED_AFTER or not live.loaded:
            live.fold_some()
        ready = False
        has_message = bool(arrival.payload.get("last_assistant_message")) and arrival.frame.event == "Stop"
        if hook.phase in (Phase.PROMPT, Phase.STOP):
            with trio.move_on_at(deadline - _JUDGING_MARGIN):
                await self.drain()
                if hook.phase is Phase.STOP or not live.loaded:
                    await live.refresh()
                if hook.phase is Phase.STOP and AGENTS[hook.agent].closes_in_file:
                    has_message = await live.await_closing(stamp)
                    ready = live.has_file
                else:
                    ready = True
        await self.snapshotter.before_reply(live, hook, stamp, deadline - (_JUDGING_MARGIN if ready else 0))
        reply = await self.ceiling.reply(live, hook, deadline) or {}
        if hook.phase is Phase.START and (problem := self.ingest.settings.problem(live.cwd)):
            return _say(reply, f"rashomon: {excerpt(problem, 300)}")
        if hook.phase is Phase.PROMPT and ready:
            return _say(reply, self.turn_ends.settled(live))
        if hook.phase is not Phase.STOP:
            return reply
        if not ready:
            return _say(self._unchecked(live), str(reply.get("systemMessage", "")))
        await self.snapshotter.settle(live, deadline - _JUDGING_MARGIN)
        lines, reason = self.turn_ends.reply(live, hook, has_message, may_block=reply.get("continue") is not False)
        return _say({**reply, "decision": "block", "reason": reason} if reason else reply, *lines)

    def _unchecked(self, live: LiveSession) -> Reply:
        if live.config.recap.level == "off":
            return {}
        return _say({}, f"rashomon: this turn was not checked. See: rashomon report {excerpt(short_id(live.key.id))}")

    def _status_line(self, frame: Frame) -> str:
        arrival = journal_entries.identify(frame)
        recorded = arrival and self.ingest.journal.session(arrival.key)
        return statusline.line(self.sessions.get(recorded.key) if recorded and recorded.count else None, self.ceiling)
