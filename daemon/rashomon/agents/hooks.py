"""The parts of a hook payload that clients spell alike."""

from collections.abc import Callable

from rashomon.agents.base import Json
from rashomon.agents.common import CUT_FLAG, mapping, string
from rashomon_protocol import events
from rashomon_protocol.events import Action, Event, Result, Weight
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.records import GapNote, Moment

PHASES = {
    "SessionStart": Phase.START,
    "UserPromptSubmit": Phase.PROMPT,
    "PreToolUse": Phase.BEFORE_CALL,
    "PostToolUse": Phase.AFTER_CALL,
    "PostToolUseFailure": Phase.AFTER_CALL,
    "Stop": Phase.STOP,
    "SubagentStop": Phase.SUBAGENT_STOP,
    "SessionEnd": Phase.END,
}
CUT = GapNote("too-large", "a hook payload was too large to keep whole", hides_calls=False)
CUT_CALL = GapNote("too-large", "a call's hook payload was too large to tell which call it was")


class Payload:
    def __init__(self, fields: Json, turn_field: str, at: Moment = 0) -> None:
        self.fields = fields = mapping(fields)
        self.at = at
        self.name = string(fields, "hook_event_name")
        self.phase = PHASES.get(self.name, Phase.OTHER)
        self.turn = string(fields, turn_field) or None
        self.agent_id = string(fields, "agent_id") or None
        self.call = string(fields, "tool_use_id")
        self.cwd = string(fields, "cwd")
        self.cut = bool(fields.get(CUT_FLAG))

    def describe(self, agent: str, understand: Callable[[Json], Action]) -> Hook:
        if not (session := string(self.fields, "session_id")):
            raise ValueError("the hook payload has no session_id")
        action = understand(self.fields) if string(self.fields, "tool_name") else None
        changes = action.changes if action else ()
        return Hook(
            agent,
            session,
            Phase.NOTICE if self.phase is Phase.PROMPT and self.agent_id else self.phase,
            self.cwd,
            string(self.fields, "transcript_path") or None,
            self.turn,
            self.agent_id,
            self.call or None,
            action.kind if action else None,
            tuple(path for change in changes for path in (change.moved_from, change.path) if path),
            self.fields.get("stop_hook_active") is True,
        )

    def common_events(self, understand: Callable[[Json], Action], tidy: Callable[[str], str] = str) -> list[Event]:
        """The events of all but the tool hooks. `tidy` takes the client's own markup out of a message."""
        fields, at, turn, child = self.fields, self.at, self.turn, self.agent_id
        found: list[Event] = []
        if not child:
            session, path = string(fields, "session_id"), string(fields, "transcript_path") or None
            found.append(events.Opened(at=at, session=session, cwd=self.cwd, path=path))
        if self.cut:
            nameless = self.phase in (Phase.BEFORE_CALL, Phase.AFTER_CALL) and not self.call
            found.append(events.Missed(at=at, turn=turn, gap=CUT_CALL if nameless else CUT))
        if self.phase is Phase.PROMPT and not child:
            found.append(events.Prompted(at=at, turn=turn, id=turn or f"prompt-{at}", text=string(fields, "prompt")))
        elif self.name == "PermissionRequest":
            found.append(events.PermissionAsked(at=at, subject=understand(fields).subject))
        elif self.phase is Phase.SUBAGENT_STOP and (not child or fields.get("agent_type") == ""):
            return found  # compaction, which is no subagent
        if child and self.name in ("SubagentStart", "SubagentStop"):
            found.append(events.Spawned(at=at, child=child, kind=string(fields, "agent_type")))
        text = tidy(string(fields, "last_assistant_message"))
        if self.phase in (Phase.STOP, Phase.SUBAGENT_STOP) and text.strip():
            found.append(events.Said(at=at, turn=turn, agent_id=child, text=text, closing=True))
        elif self.phase in (Phase.STOP, Phase.END) and not child:
            found.append(events.Stopped(at=at, closed=self.phase is Phase.END))
        return found

    def requested(
        self, action: Action, weight: Weight, afterwards: bool = False, stand_in: bool = False
    ) -> events.Requested:
        whole = not (self.cut or stand_in) and "tool_input" in self.fields
        return events.Requested(
            at=self.at,
            turn=self.turn,
            agent_id=self.agent_id,
            call=self.call,
            action=action,
            weight=weight if whole else Weight.GUESS,
            cwd=self.cwd,
            afterwards=afterwards,
        )

    def returned(self, result: Result, weight: Weight, output_weight: Weight) -> Event:
        return events.Returned(
            at=self.at,
            turn=self.turn,
            agent_id=self.agent_id,
            call=self.call,
            result=result,
            weight=weight,
            output_weight=output_weight,
        )
