"""Folds source records into a Session, one at a time and in any order of arrival. No I/O and no clock."""

from array import array
from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter, itemgetter
from sys import intern
from typing import Any

import msgspec
from msgspec.structs import replace

from rashomon.agents import AGENTS, jsonl
from rashomon.agents.base import Place
from rashomon.session import calls
from rashomon.session.gaps import DAMAGED, TORN, Gaps, Hole
from rashomon.session.messages import Messages
from rashomon.session.model import Call, Message, Session
from rashomon.session.spending import Spending
from rashomon.session.subagents import Subagents
from rashomon.session.timeline import Timeline, put
from rashomon.session.turns import Flag, Turns
from rashomon_protocol import events
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.records import GapNote, Moment, Note, Record, Snapshot, Source

UNREADABLE = (ValueError, RecursionError, msgspec.DecodeError)
MAX_UNKNOWN_TYPES = 100
MAX_TYPE_CHARS = 60
_NO_FILES: dict[str, str | None] = {}


class SessionBuilder:
    def __init__(self, agent: str, session_id: str = "") -> None:
        self.session = session = Session(agent, session_id)
        self._agent = AGENTS[agent]
        self._reader = self._agent.reader()
        self._timeline = timeline = Timeline()
        self._turns = turns = Turns(session, timeline)
        self._calls = calls.Calls(session, turns, timeline)
        self._messages = Messages(turns, timeline)
        self._spending = Spending(session, turns)
        self._gaps = Gaps(session, turns, timeline)
        self._subagents = Subagents(session, self._calls, self._messages, self._gaps)
        self._fed = array("q")  # sorted hashes of the records that no reader recognises on second sight
        self._clocks: dict[str, Moment] = {}
        self._torn: dict[tuple[str, int | None], Hole] = {}
        self._cwd_rank: tuple[bool, Moment] | None = None

    def feed(self, record: Record) -> None:
        if record.source is Source.FILE and record.line is not None:
            self._feed_line(record)
        elif record.source is Source.OUTPUT or self._is_new(record):
            try:
                self._feed_other(record)
            except UNREADABLE:
                self._add_gap(DAMAGED, record)
        if self._timeline.moved or self._calls.delegating:
            self._settle()

    def latest_closing(self) -> Message | None:
        """The main agent's newest closing message."""
        return self._messages.closings[-1] if self._messages.closings else None

    def turn_of(self, hook: Hook) -> str | None:
        """The id of the turn that a hook belongs to."""
        if turn := self._turns.named(hook.turn, hooked=True):
            return turn.id
        if hook.phase is Phase.PROMPT and hook.turn:
            return hook.turn
        joined = self._calls.joined.get(hook.call or "")
        return joined.call.turn if joined else self.session.leaf

    def handle_of(self, made_up: str) -> str:
        """One id for all the hooks of a call, from the id that was made up for any of them."""
        joined = self._calls.joined.get(made_up)
        return (joined and joined.handle) or made_up

    def take_wanted_outputs(self) -> dict[str, str]:
        """By call id, where the client says that it keeps a full output. Each is handed out once."""
        wanted, self._calls.wanted = self._calls.wanted, {}
        return wanted

    def shed(self, call: Call) -> None:
        """Drops the bulk of a call that has ended, without counting as a revision."""
        calls.shed(call)

    def strip(self, call: Call) -> None:
        """Drops all the text of a call that is long past, and what told its sightings apart."""
        calls.strip(call)
        if call.outcome not in calls.OPEN and (joined := self._calls.joined.get(call.id)):
            joined.input_print, joined.subject_print = None, 0

    def _is_new(self, key: object) -> bool:
        place = bisect_left(self._fed, mark := hash(key))
        if place < len(self._fed) and self._fed[place] == mark:
            return False
        self._fed.insert(place, mark)
        return True

    def _feed_line(self, record: Record) -> None:
        line = record.line or 0
        if self._torn and (hole := self._torn.pop((record.stream, line), None)):
            self._gaps.withdraw(hole)
        if self._read(record.body, record, (line, 0)):
            return
        found, damaged = jsonl.salvage(record.body)
        if damaged:
            self._add_gap(DAMAGED, record)
        for index, value in enumerate(found):
            if not self._read(msgspec.json.encode(value), record, (line, index)):
                self._add_gap(DAMAGED, record)

    def _read(self, body: bytes, record: Record, place: Place) -> bool:
        try:
            found = self._reader.read(body, record.stream, place)
        except UNREADABLE:
            return False
        for event in found:
            self._apply(event, record, hooked=False)
        if found:
            self._clocks[record.stream] = max(found[-1].at, self._clocks.get(record.stream, 0))
        return True

    def _feed_other(self, record: Record) -> None:
        if record.source is Source.FILE:
            self._feed_line(record)
            return
        value = jsonl.decode(record.body)
        at = self.session.updated + 1 if record.time is None else record.time
        if record.source is Source.HOOK:
            if not isinstance(value, dict):
                raise ValueError("a hook payload is a JSON object")
            for event in self._agent.read_hook(value, at):
                self._apply(event, record, hooked=True)
        elif record.source is Source.OUTPUT:
            self._calls.saved(record.stream, msgspec.convert(value, str))
        elif record.source is Source.GAP:
            self._add_gap(msgspec.convert(value, GapNote), record)
        elif record.source is Source.SNAPSHOT:
            snapshot = self._shared(msgspec.convert(value, Snapshot))
            put(self.session.asides if snapshot.aside else self.session.snapshots, snapshot, attrgetter("time"))
        else:
            put(self.session.notes, (at, msgspec.convert(value, Note)), itemgetter(0))

    def _shared(self, snapshot: Snapshot) -> Snapshot:
        """With one copy of what most snapshots repeat, since there is one for nearly every call."""
        turn, tree = (text and intern(text) for text in (snapshot.turn, snapshot.tree))
        root, pinned = intern(snapshot.root), tuple(map(self._calls.pin, snapshot.calls))
        loose, sources = snapshot.loose or _NO_FILES, snapshot.sources or _NO_FILES
        return replace(snapshot, root=root, turn=turn, tree=tree, calls=pinned, loose=loose, sources=sources)

    def _add_gap(self, note: GapNote, record: Record) -> None:
        if not self._is_new((note, record.stream, record.line, None if record.line else record.time)):
            return
        stamped = record.line is None and record.time is not None
        at = record.time if stamped else self._clocks.get(record.stream, self.session.updated) + 1
        hole = self._gaps.add(note, at or 0, stamped, None, record.stream, record.line)
        if note.reason == TORN.reason and record.line:
            self._torn[record.stream, record.line] = hole

    def _apply(self, event: events.Event, record: Record, hooked: bool) -> None:
        session = self.session
        if event.at > session.updated:
            session.updated = event.at
        if event.at and not 0 < session.started <= event.at:
            session.started = event.at
        _HANDLERS[type(event)](self, event, hooked, record.stream, event.line or record.line)
        if self._timeline.moved:
            self._settle()

    def _settle(self) -> None:
        timeline, delegating = self._timeline, self._calls.delegating
        while timeline.moved or delegating:
            moved, timeline.moved = timeline.moved, []
            for placed in dict.fromkeys(moved):
                placed.settle()
            while delegating and not timeline.moved:
                self._subagents.review(delegating.pop())

    def _opened(self, event: events.Opened, hooked: bool, stream: str, line: int | None) -> None:
        session = self.session
        session.id = session.id or event.session
        session.path = session.path or event.path
        session.forked_from = event.forked_from or session.forked_from
        if branch := event.git_branch:
            session.git_branches[branch] = max(event.at, session.git_branches.get(branch, 0))
        if event.cwd and (self._cwd_rank is None or (hooked, event.at) < self._cwd_rank):
            session.cwd, self._cwd_rank = event.cwd, (hooked, event.at)

    def _stopped(self, event: events.Stopped, hooked: bool, stream: str, line: int | None) -> None:
        if event.closed:
            self.session.closed = max(self.session.closed, event.at)
        else:
            self.session.stopped = max(self.session.stopped, event.at)

    def _said(self, event: events.Said, hooked: bool, stream: str, line: int | None) -> None:
        if event.agent_id:
            self._subagents.heard_from(event.agent_id, reported=event.closing)
        self._messages.said(event, hooked, stream, line)

    def _requested(self, event: events.Requested, hooked: bool, stream: str, line: int | None) -> None:
        if event.agent_id:
            self._subagents.heard_from(event.agent_id, reported=False)
        self._calls.requested(event, hooked, stream, line)

    def _missed(self, event: events.Missed, hooked: bool, stream: str, line: int | None) -> None:
        self._gaps.add(event.gap, event.at, hooked, event.turn, stream, line)

    def _unrecognised(self, event: events.Unrecognised, hooked: bool, stream: str, line: int | None) -> None:
        if hooked or self._is_new((event.type, stream, line)):
            counts, name = self.session.unknown_records, event.type[:MAX_TYPE_CHARS]
            name = name if name in counts or len(counts) < MAX_UNKNOWN_TYPES else "other"
            counts[name] = counts.get(name, 0) + 1


_HANDLERS: dict[type[events.Event], Callable[[SessionBuilder, Any, bool, str, int | None], None]] = {
    events.Opened: SessionBuilder._opened,
    events.Prompted: lambda b, event, hooked, stream, line: b._turns.prompted(event, hooked, line),
    events.Aliased: lambda b, event, *_: b._turns.aliased(event),
    events.Resumed: lambda b, event, *_: b._turns.resumed(event),
    events.TurnMarked: lambda b, event, hooked, *_: Flag(b._turns, event, hooked).settle(),
    events.Stopped: SessionBuilder._stopped,
    events.Said: SessionBuilder._said,
    events.Continued: lambda b, event, *_: b._messages.continued(event),
    events.Requested: SessionBuilder._requested,
    events.Delayed: lambda b, event, *_: b._calls.delayed(event),
    events.Returned: lambda b, event, hooked, stream, line: b._calls.returned(event, hooked, stream, line),
    events.TaskReported: lambda b, event, hooked, stream, line: b._calls.task_reported(event, hooked, line),
    events.PermissionAsked: lambda b, event, *_: b._calls.permission_asked(event),
    events.HookRan: lambda b, event, *_: b._calls.hook_ran(event),
    events.Spawned: lambda b, event, *_: b._subagents.spawned(event),
    events.Spent: lambda b, event, *_: b._spending.spent(event),
    events.Tallied: lambda b, event, *_: b._spending.tallied(event),
    events.Missed: SessionBuilder._missed,
    events.Unrecognised: SessionBuilder._unrecognised,
}
