"""Reads Codex's rollouts, from the bare items of 0.29 to today's, and ties a thread's files together."""

import re

from rashomon.agents import jsonl
from rashomon.agents.base import Json, Place
from rashomon.agents.codex.files import AGENT, FORK
from rashomon.agents.codex.records import BOOKKEEPING, WRAPPERS
from rashomon.agents.codex.thread import Thread
from rashomon.agents.common import SIDE_STEP, Clock, integer, mapping, moment, string
from rashomon_protocol import events
from rashomon_protocol.events import Event
from rashomon_protocol.records import GapNote, Moment

FIRST_WITH_COMMAND_ITEMS = (0, 148)
NO_BASE = GapNote("missing-base", "the file that holds this thread's earlier turns was not found")
_VERSION = re.compile(r"(\d{1,9})\.(\d{1,9})")


def _unwrap(record: Json) -> tuple[str, Json] | None:
    """The record's type and payload, or None if it is only bookkeeping."""
    wrapper, payload = string(record, "type"), record.get("payload")
    if "record_type" in record or wrapper in BOOKKEEPING:
        return None
    if payload is None and wrapper not in WRAPPERS:  # the oldest format has no wrapper
        wrapper, payload = "response_item" if wrapper else "session_meta", record
    if not isinstance(payload, dict) or (wrapper == "session_meta" and not string(payload, "id")):
        raise ValueError("a record without a payload")
    if string(payload, "type") in BOOKKEEPING or payload.get("role") == "developer":
        return None
    if payload.get("type") == "message" and not isinstance(payload.get("content"), list | str):
        raise ValueError("a message without content")
    return wrapper, payload


class RolloutReader:
    def __init__(self) -> None:
        self._clock = Clock()  # of the main agent, across all its files
        self._streams: dict[str, Thread] = {}
        self._files: dict[tuple[str, Moment], Thread] = {}  # by thread id and the time that the file began

    def read(self, body: bytes, stream: str, place: Place) -> list[Event]:
        record = jsonl.decode_unchecked(body)
        if not isinstance(record, dict):
            raise ValueError("a record is a JSON object")
        if not (unwrapped := _unwrap(record)):
            return []
        wrapper, payload = unwrapped
        stamp, ordinal = moment(record.get("timestamp")), integer(record, "ordinal") or 0
        thread = self._streams.get(stream)
        if wrapper == "session_meta" and (thread is None or place == (1, 0)):
            return self._open(payload, stream, stamp, ordinal)
        if thread is None:
            thread = self._streams[stream] = self._thread(stream)
        if not thread.is_new(place, stamp) or ordinal < thread.own_from_ordinal:
            return []
        if wrapper != "session_meta":
            return thread.read(wrapper, payload, stamp, place[0], ordinal)
        if payload["id"] != thread.id:
            thread.copying_since = stamp
        return []

    def _thread(self, stream: str) -> Thread:
        inherited = stream.startswith(FORK)
        if AGENT in stream:
            return Thread(Clock(0, SIDE_STEP), stream.rpartition("/")[2], inherited)
        return Thread(self._clock, None, inherited)

    def _open(self, meta: Json, stream: str, stamp: Moment, ordinal: int) -> list[Event]:
        identity, mode = (meta["id"], stamp), string(meta, "history_mode")
        if known := self._files.get(identity):
            self._streams[stream] = known
            if mode != known.mode:
                known.mode, known.rewritten_until = mode, known.latest
            return []
        earlier = [thread for thread in self._files.values() if not thread.agent_id and thread.first_ordinal < ordinal]
        thread = self._streams[stream] = self._files[identity] = self._thread(stream)
        thread.id, thread.mode, thread.first_ordinal = meta["id"], mode, ordinal
        thread.forked_at = stamp if meta.get("forked_from_id") else None
        thread.calls.cwd = cwd = string(meta, "cwd")
        thread.own_from_ordinal = integer(meta, "subagent_history_start_ordinal") or 0
        version = _VERSION.match(string(meta, "cli_version"))
        recent = version is not None and (int(version[1]), int(version[2])) >= FIRST_WITH_COMMAND_ITEMS
        thread.calls.has_items = recent and mode == "paginated"
        at = thread.clock.tick(stamp)
        if thread.agent_id:
            return [events.Spawned(at=at, child=thread.agent_id, kind=string(meta, "agent_role") or "default")]
        found: list[Event] = []
        if not thread.inherited:
            parent = string(meta, "forked_from_id") or None
            branch = string(mapping(meta.get("git")), "branch")
            found.append(events.Opened(at=at, session=thread.id, cwd=cwd, forked_from=parent, git_branch=branch))
        if base := mapping(meta.get("history_base")):
            if not earlier:
                return [*found, events.Missed(at=at, gap=NO_BASE)]
            end = integer(base, "end_ordinal_exclusive") or ordinal
            thread.turns = [turn for turn in earlier[-1].turns if turn[0] < end] or thread.turns
            thread.has_usage_records = earlier[-1].has_usage_records
            thread.charges.total = earlier[-1].charges.total
            found.append(thread.go_to(thread.turns[-1][1], stamp))
        return found
