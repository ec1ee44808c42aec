"""Gemini CLI's hooks: how they are set up, what they send, and what they can be told."""

import msgspec

from rashomon.agents import unnamed
from rashomon.agents.base import Json
from rashomon.agents.common import mapping, string, text_of
from rashomon.agents.control import HookReply
from rashomon.agents.gemini import tools
from rashomon.agents.gemini.records import typed
from rashomon.agents.hook_setup import HookSetup
from rashomon.agents.hooks import Payload
from rashomon.agents.replies import backticks_around
from rashomon_protocol import events
from rashomon_protocol.events import Action, Event, Result
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.records import Moment

NAME = "rashomon"
COMMON_NAMES = {
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
}


def _switched_off(settings: Json) -> str | None:
    switches = mapping(settings.get("hooksConfig"))
    if switches.get("enabled") is False:
        return '"enabled": false under "hooksConfig"'
    disabled = switches.get("disabled")
    return f'"{NAME}" under "hooksConfig.disabled"' if isinstance(disabled, list) and NAME in disabled else None


SETUP = HookSetup(
    file="settings.json",
    events=("SessionStart", *COMMON_NAMES, "Notification", "SessionEnd"),
    handler={"name": NAME, "timeout": 5000},
    advice="",
    if_silent="restart gemini in a folder that it trusts, and check /hooks panel",
    common_names=COMMON_NAMES,
    may_hold_comments=True,
    switched_off=_switched_off,
)


def describe(fields: Json) -> Hook:
    return _payload(fields).describe("gemini", _action)


def read(fields: Json, at: Moment) -> list[Event]:
    payload, action = _payload(fields, at), _action(fields)
    payload.cwd = tools.folder(action, payload.cwd)
    found = unnamed.hook_events(payload, action, _result(action, fields))
    if fields.get("notification_type") == "ToolPermission":
        found.append(
            events.PermissionAsked(at=at, subject=string(mapping(fields.get("details")), "command", "filePath"))
        )
    return found


def reply(said: HookReply) -> bytes:
    """Each line is shown as Markdown of a kind that has no escapes and no fences, so each becomes a span of code."""
    answer = unnamed.gate_reply(said)
    if text := string(said, "systemMessage"):
        answer["systemMessage"] = "\n".join(line and _as_code(line) for line in text.split("\n"))
    return msgspec.json.encode(answer)


def _as_code(line: str) -> str:
    ticks = backticks_around(line)
    return f"{ticks} {line} {ticks}"


def _payload(fields: Json, at: Moment = 0) -> Payload:
    name, prompt = string(fields, "hook_event_name"), typed(string(fields, "prompt"))
    fields = fields | {"hook_event_name": COMMON_NAMES.get(name, name), "prompt": prompt}
    if name == "SessionStart":  # when a session is resumed, this names a file that is never written
        fields.pop("transcript_path", None)
    payload = Payload(fields, "", at)
    if payload.phase is Phase.PROMPT and prompt.startswith(unnamed.GATE_MARK):
        payload.phase = Phase.NOTICE
    return payload


def _action(fields: Json) -> Action:
    return tools.understand(string(fields, "tool_name"), mapping(fields.get("tool_input")), string(fields, "cwd"))


def _result(action: Action, fields: Json) -> Result | None:
    if not (response := mapping(fields.get("tool_response"))):
        return None
    read = tools.failure if response.get("error") else tools.success
    return msgspec.structs.replace(read(action.kind, text_of(response.get("llmContent"))), task=None)
