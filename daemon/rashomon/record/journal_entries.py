"""From a frame or a line of a session file to the redacted record that the journal keeps. No I/O."""

import hashlib
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from rashomon.agents import AGENTS
from rashomon.agents.common import CUT_FLAG, mapping
from rashomon.agents.jsonl import decode
from rashomon.record.payloads import read_payload
from rashomon_protocol.frames import Frame
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.records import GapNote, Record, Source
from rashomon_store.journal import Recorded, SessionKey
from rashomon_store.pauses import FOREVER, Interval
from rashomon_store.redact import redact_value

STRING_LIMIT = 40_000  # characters; about what a client shows its model
BLIND_MESSAGES = {"paused": "recording was paused", "excluded": "it entered a project that is never recorded"}
RECENT = 30 * 60 * 10**9
Entry = tuple[str, Record]


class Arrival(msgspec.Struct, frozen=True):
    """A frame whose session is known."""

    frame: Frame
    hook: Hook
    payload: dict[str, Any]

    @property
    def key(self) -> SessionKey:
        return SessionKey(self.hook.agent, self.hook.session)


def identify(frame: Frame) -> Arrival | None:
    """None if the frame names no session of an agent that this version knows."""
    payload = read_payload(frame)
    try:
        return Arrival(frame, AGENTS[frame.agent].describe_hook(payload), payload)
    except (KeyError, ValueError):
        return None


def gap_entry(uid: str, time: int, note: GapNote) -> Entry:
    return uid, Record(Source.GAP, msgspec.json.encode(note), time=time)


class Blind(NamedTuple):
    """A time from which nothing of a session may be stored."""

    start: int
    end: int
    reason: str


def blind_times(recorded: Recorded | None, pauses: Sequence[Interval]) -> list[Blind]:
    blind = []
    if recorded and recorded.erased:
        blind.append(Blind(0, recorded.erased, "erased"))
    if recorded and recorded.excluded:
        blind.append(Blind(recorded.excluded, FOREVER, "excluded"))
    return blind + [Blind(start, end, "paused") for start, end in pauses]


def blind_gap(time: int, blind: Sequence[Blind]) -> list[Entry] | None:
    """What to store in place of something that happened at `time`, or None if it may be stored."""
    for start, end, reason in blind:
        if start <= time <= end:
            if reason not in BLIND_MESSAGES:
                return []  # a tombstone is its own gap
            note = GapNote(reason, BLIND_MESSAGES[reason], until=None if end == FOREVER else end)
            return [gap_entry(f"{reason}:{start}", start, note)]
    return None


def loss_gap(recorded: Recorded | None, uid: str, start: int, length: int, reason: str) -> list[Entry]:
    """A loss that names no session is a gap in each that was lately active."""
    if not (recorded and recorded.last_hook and recorded.count):
        return []
    if recorded.updated < start - RECENT or recorded.started > start + length:
        return []
    message = "an event was torn in the spool" if reason == "torn" else "events were lost: the disk or spool was full"
    return [gap_entry(uid, start, GapNote(reason, message, until=start + length if length else None))]


def tombstone_gap(recorded: Recorded | None) -> list[Record]:
    if not recorded or not recorded.erased:
        return []
    why = recorded.erased_why or "forgotten"
    note = GapNote(why, f"its earlier records are gone for good ({why})", until=recorded.erased)
    return [gap_entry("", 0, note)[1]]


def hook_entries(arrival: Arrival, time: int) -> list[Entry]:
    frame, payload = arrival.frame, arrival.payload
    if frame.torn:
        return [gap_entry(f"torn:{frame.id}", time, GapNote("torn", f"a {frame.event} event was torn in the spool"))]
    try:
        body = msgspec.json.encode(redact_value(payload, STRING_LIMIT))
    except RecursionError:
        return [gap_entry(frame.id, time, GapNote("too-deep", f"a {frame.event} event was nested too deeply to keep"))]
    entries = [(frame.id, Record(Source.HOOK, body, time=time))]
    if (
        CUT_FLAG in payload
        and arrival.hook.phase is Phase.AFTER_CALL
        and not payload.keys() & AGENTS[frame.agent].result_fields
    ):
        note = GapNote("too-large" if frame.cut else "damaged", "a call's result could not be kept")
        entries.append(gap_entry(f"cut:{frame.id}", time, note))
    return entries


class FileEntries:
    """Takes a follower's records in order. A line with no time of its own has that of the one before."""

    def __init__(self, time: int) -> None:
        self.time = time
        self.entered: int | None = None  # when a line first named an excluded folder as its working directory

    def entries(
        self, record: Record, blind: Sequence[Blind], excluded: Callable[[str], bool] | None = None
    ) -> list[Entry]:
        try:
            value = decode(record.body)
            self.time = _timestamp(value) or record.time or self.time
            if excluded and self.entered is None and excluded(_folder(value)):
                self.entered = self.time or 1
            if self.entered:
                blind = [*blind, Blind(self.entered, FOREVER, "excluded")]
            if (instead := blind_gap(self.time, blind)) is not None:
                return instead
            if blind and record.line is None and isinstance(value, dict):
                # A side document has no date, so its words may be from a blind time. Its call has them too.
                value.pop("description", None)
            body = msgspec.json.encode(redact_value(value, STRING_LIMIT))
        except (ValueError, RecursionError):
            body = msgspec.json.encode(GapNote("damaged", "this line is not a readable record"))
            record = msgspec.structs.replace(record, source=Source.GAP)
        digest = hashlib.blake2b(b"%b %b" % (record.stream.encode(), body), digest_size=10).hexdigest()
        return [(f"{record.line or 0}:{digest}", msgspec.structs.replace(record, body=body))]


def _folder(value: Any) -> str:
    named = (agent.working_folder(mapping(value)) for agent in AGENTS.values() if agent.working_folder)
    return next(filter(None, named), "")


def _timestamp(value: Any) -> int | None:
    try:
        return int(datetime.fromisoformat(value["timestamp"]).timestamp() * 1000) * 1_000_000
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def time_at_cursor(recorded: Recorded | None) -> int:
    """The time to give a file's next lines until one of them has its own."""
    return recorded.updated if recorded and recorded.cursor else 0
