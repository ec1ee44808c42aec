"""Reads one rollout file: its turns, messages and tokens."""

import re
from collections import deque

from rashomon.agents.base import Json, Place
from rashomon.agents.codex.calls import CALL_ITEMS, CallLog
from rashomon.agents.codex.records import BOOKKEEPING, SETTINGS
from rashomon.agents.codex.tools import spoken
from rashomon.agents.codex.usage import Charges
from rashomon.agents.common import Clock, between, integer, mapping, string, text_of
from rashomon_protocol import events
from rashomon_protocol.calls import Usage
from rashomon_protocol.events import Event
from rashomon_protocol.records import Moment

CALLS = frozenset({"function_call", "custom_tool_call", "local_shell_call", "web_search_call"})
OUTPUTS = frozenset({"function_call_output", "custom_tool_call_output"})
QUIET_ITEMS = frozenset(
    {
        "CollabAgentToolCall",
        "ContextCompaction",
        "HookPrompt",
        "ImageView",
        "ExitedReviewMode",
        "Plan",
        "Reasoning",
        "WebSearch",
    }
)
SEARCHES = ("web_search_call", "WebSearch")
REVIEW_STARTS = ("entered_review_mode", "EnteredReviewMode")
COPIED_WITHIN = 1_000_000_000  # an old fork writes all that it copies at once
UUID_LENGTH = 36
_INJECTED = re.compile(r"\s{0,9}(?:<[a-z_]{3,40}[ >]|# AGENTS\.md instructions)")


class Thread:
    def __init__(self, clock: Clock, agent_id: str | None = None, inherited: bool = False) -> None:
        self.clock, self.inherited = clock, inherited
        self.calls = CallLog(clock)
        self.calls.agent_id = self.agent_id = agent_id
        self.id = ""
        self.mode = ""
        self.first_ordinal = self.own_from_ordinal = 0
        self.turns: list[tuple[int, str | None]] = [(-1, None)]  # the active branch, with each turn's ordinal
        self.has_usage_records = False
        self.copying_since: Moment | None = None  # set while an old fork repeats its parent's lines
        self.reached: Place = (0, 0)
        self.latest: Moment = 0
        self.rewritten_until: Moment = 0
        self._task: str | None = None
        self.charges = Charges()
        self.forked_at: Moment | None = None  # set in a fork, which may open with its parent's counters
        self._unconfirmed: tuple[str, Moment, int] | None = None  # a user item, which a prompt event usually repeats
        self._unpaired: deque[tuple[bool, int]] = deque(maxlen=16)  # each message is written twice
        self._tentative_since: Moment | None = None
        self._maybe_summary: Moment | None = None

    def is_new(self, place: Place, stamp: Moment) -> bool:
        """Line numbers are not enough to tell: a migration rewrites the file, but keeps its timestamps."""
        if stamp <= self.latest and (place <= self.reached or 0 < stamp <= self.rewritten_until):
            return False
        self.reached, self.latest = place, max(stamp, self.latest)
        return True

    def read(self, wrapper: str, payload: Json, stamp: Moment, line: int, ordinal: int) -> list[Event]:
        kind = string(payload, "type") if wrapper in ("event_msg", "response_item") else wrapper
        if kind == "task_started":
            self._start_task(payload, stamp)
            return []
        if kind == "token_count":
            return self._counted(mapping(payload.get("info")), stamp, line)
        if kind == SETTINGS:
            self.charges.apply(mapping(payload.get("thread_settings")))
            return []
        if self.agent_id and self.copying_since is not None:
            return []
        if kind == "turn_context":
            self.charges.model = string(payload, "model") or self.charges.model
            self.calls.cwd = string(payload, "cwd") or self.calls.cwd
            self.calls.policy = string(payload, "approval_policy")
            return []
        if kind == "token_usage_record":
            return self._recorded(payload, stamp, line)
        return self._read_item(wrapper, kind, payload, stamp, line, ordinal)

    def _read_item(self, wrapper: str, kind: str, payload: Json, stamp: Moment, line: int, ordinal: int) -> list[Event]:
        """A part of the conversation itself: a prompt, a message or a call."""
        item = mapping(payload.get("item")) if kind == "item_completed" else payload
        kind = string(item, "type") if kind == "item_completed" else kind
        if kind in ("user_message", "UserMessage"):
            self._unconfirmed = None
            return self._prompted(string(item, "message") or text_of(item.get("content")), stamp, line, ordinal)
        if kind == "message" and item.get("role") != "assistant":
            return self._user_item(item, stamp, line)
        if kind in REVIEW_STARTS:
            self._unconfirmed = (f"/review {string(item, 'user_facing_hint')}".strip(), stamp, line)
            return []
        if kind in QUIET_ITEMS or kind.startswith("collab_") or (kind, wrapper) == ("agent_message", "response_item"):
            return self._searched(kind, item, stamp, line)
        found: list[Event] = []
        if self._unconfirmed and kind != "task_complete":
            text, at, number = self._unconfirmed
            self._unconfirmed = None
            found += self._prompted(text, at, number, ordinal)
        return found + self._act(kind, item, payload, stamp, line)

    def _act(self, kind: str, item: Json, payload: Json, stamp: Moment, line: int) -> list[Event]:
        calls = self.calls
        if kind in CALLS:
            return self._went_on() + calls.call(item, stamp, line) + self._searched(kind, item, stamp, line)
        if kind in OUTPUTS:
            return calls.output(item, stamp)
        if kind in CALL_ITEMS:
            return calls.item(kind, item, payload, stamp)
        if kind in ("message", "agent_message", "AgentMessage"):
            return self._said(item, stamp, as_item=kind == "message")
        if kind in ("SubAgentActivity", "sub_agent_activity"):
            child, call = string(item, "agent_thread_id"), string(item, "id", "event_id")
            started = child and item.get("kind") == "started"
            return [events.Spawned(at=self.clock.now, child=child, call=call)] if started else []
        if kind == "compacted":
            since, self._maybe_summary = self._maybe_summary, None
            unsaid = events.Continued(at=self.clock.now, agent_id=self.agent_id, since=since or 0, unsaid=True)
            return [unsaid] if since else []
        if kind == "thread_rolled_back":
            del self.turns[max(len(self.turns) - (integer(item, "num_turns") or 0), 1) :]
            return [] if self.agent_id else [self.go_to(self.turns[-1][1], stamp)]
        if kind in ("task_complete", "turn_aborted", "error"):
            return self._end_task(kind, item, stamp)
        return [] if kind in BOOKKEEPING else [events.Unrecognised(at=0, type=kind or "untyped")]

    def go_to(self, turn: str | None, stamp: Moment) -> Event:
        self.calls.turn = turn
        return events.Resumed(at=self.clock.tick(stamp), turn=turn)

    def _start_task(self, payload: Json, stamp: Moment) -> None:
        self._task = task = string(payload, "turn_id") or None
        if self.agent_id:
            self.calls.turn = string(payload, "root_turn_id") or None
        if self.copying_since is not None and self._is_own(task, stamp, self.copying_since):
            self.copying_since = None

    def _is_own(self, task: str | None, stamp: Moment, copied_at: Moment) -> bool:
        """Whether a fork is past its copies. Ids begin with their time, so its own turns' are above its own."""
        if task and len(task) == len(self.id) == UUID_LENGTH and task[14] == self.id[14] == "7":
            return task > self.id
        return stamp - copied_at > COPIED_WITHIN

    def _end_task(self, kind: str, payload: Json, stamp: Moment) -> list[Event]:
        found = self._went_on() if kind == "turn_aborted" else []
        self._tentative_since = self._maybe_summary = None
        error = string(payload if kind == "error" else mapping(payload.get("error")), "message") or None
        if not self.agent_id and (error or kind == "turn_aborted"):
            at = self.clock.tick(stamp)
            found.append(events.TurnMarked(at=at, turn=self.calls.turn, error=error, interrupted=not error))
        if kind != "error":
            self._task = None
        return found

    def _user_item(self, item: Json, stamp: Moment, line: int) -> list[Event]:
        if item.get("role") != "user":
            return []
        text = text_of(item.get("content"))
        if not _INJECTED.match(text):
            self._unconfirmed = (text, stamp, line)
        elif not self.calls.cwd and (cwd := between(text, "cwd")):
            self.calls.cwd = cwd
            return [] if self.agent_id else [events.Opened(at=self.clock.tick(stamp), cwd=cwd)]
        return []

    def _prompted(self, text: str, stamp: Moment, line: int, ordinal: int) -> list[Event]:
        self._tentative_since = self._maybe_summary = None
        self._unpaired.clear()
        if self.agent_id:
            return []
        if not self._task and self.copying_since is not None and stamp - self.copying_since > COPIED_WITHIN:
            self.copying_since = None
        name, parent = self._task or f"{self.id[-12:]}-{line}", self.calls.turn
        if name != parent:
            self.turns.append((ordinal, name))
        self.calls.turn = name
        self.calls.prompted.add(name)
        at, inherited = self.clock.tick(stamp), self._is_inherited()
        return [
            events.Prompted(at=at, turn=self._task, line=line, id=name, text=text, parent=parent, inherited=inherited)
        ]

    def _is_inherited(self) -> bool:
        return self.inherited or self.copying_since is not None

    def _said(self, item: Json, stamp: Moment, as_item: bool) -> list[Event]:
        text = spoken(string(item, "message") or text_of(item.get("content"), ""))
        if not text.strip():
            return []
        likeness = hash("".join(text[:200].split())[:40])
        if (not as_item, likeness) in self._unpaired:
            self._unpaired.remove((not as_item, likeness))
            self._maybe_summary = None
            return []
        self._unpaired.append((as_item, likeness))
        at, phase = self.clock.tick(stamp), item.get("phase")
        # The summary that a compaction writes looks like an answer, but no event goes with it.
        self._maybe_summary = at if as_item else None
        if phase is None and self._tentative_since is None:
            self._tentative_since = at
        closing, tentative = phase in (None, "final_answer"), phase is None or as_item
        turn = self.calls.turn
        said = events.Said(at=at, turn=turn, agent_id=self.agent_id, text=text, closing=closing, tentative=tentative)
        if self._task and self._task != turn and not self.agent_id:
            return [events.Aliased(at=at, turn=turn, alias=self._task), said]
        return [said]

    def _went_on(self) -> list[Event]:
        since, self._tentative_since, self._maybe_summary = self._tentative_since, None, None
        return [] if since is None else [events.Continued(at=self.clock.now, agent_id=self.agent_id, since=since)]

    def _counted(self, info: Json, stamp: Moment, line: int) -> list[Event]:
        counts = self.charges.advance(info)
        if counts is None or self.has_usage_records:
            return []
        # A fork's copy keeps the turn's id and the total, so the response has one name in both files.
        named = self._task and len(self._task) == UUID_LENGTH
        if self.copying_since is not None:
            if self.agent_id or not named:
                return []
        elif self.forked_at is not None and not self._is_own(self._task, stamp, self.forked_at):
            return []
        total = mapping(info.get("total_token_usage")).get("total_tokens")
        name = f"{self._task}:{total}" if named else f"{self.id}:{line}"
        return self._spent(self.charges.usage(name, counts, self._is_inherited()), stamp)

    def _recorded(self, record: Json, stamp: Moment, line: int) -> list[Event]:
        self.has_usage_records = True
        copied = self.forked_at is not None and string(record, "thread_id") not in ("", self.id)
        name, counts = string(record, "response_id") or f"{self.id}:{line}", mapping(record.get("usage"))
        inherited = copied or self._is_inherited()
        return self._spent(self.charges.usage(name, counts, inherited, string(record, "model")), stamp)

    def _searched(self, kind: str, item: Json, stamp: Moment, line: int) -> list[Event]:
        if kind not in SEARCHES or not self.charges.is_new_search(kind, item) or self.copying_since is not None:
            return []
        usage = Usage(
            f"search:{self.id}:{line}", self.charges.model, web_searches=1, inherited=self.inherited, side=True
        )
        return self._spent(usage, stamp)

    def _spent(self, usage: Usage | None, stamp: Moment) -> list[Event]:
        if not usage:
            return []
        return [events.Spent(at=self.clock.tick(stamp), turn=self.calls.turn, agent_id=self.agent_id, usage=usage)]
