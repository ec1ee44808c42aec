"""Copilot CLI's hooks: how they are set up, what they send, and what they can be told."""

import msgspec

from rashomon.agents import unnamed
from rashomon.agents.base import Json
from rashomon.agents.common import mapping, string
from rashomon.agents.control import HookReply
from rashomon.agents.copilot import tools
from rashomon.agents.hook_setup import HookSetup
from rashomon.agents.hooks import Payload
from rashomon.agents.replies import backticks_around
from rashomon_protocol.calls import Outcome
from rashomon_protocol.events import Action, Event, Result
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.records import Moment

# Spelt so, the events get payloads with Claude Code's field names. SubagentStart and PermissionRequest never do.
SETUP = HookSetup(
    file="hooks/rashomon.json",
    events=(
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "SubagentStop",
        "Stop",
        "SessionEnd",
    ),
    handler={"timeoutSec": 5},
    advice="",
    if_silent='restart copilot, and check that "disableAllHooks" is not set in its settings',
    command_key="bash",
    grouped=False,
    header={"version": 1},
)
# Hooks also borrow Claude Code's names for tools.
OWN_NAMES = {
    "Agent": "task", "Bash": "bash", "Edit": "edit", "Glob": "glob", "Grep": "grep", "Read": "view",
    "WebFetch": "web_fetch", "WebSearch": "web_search", "Write": "create",
}  # fmt: skip
INJECTED = ("<system_notification>", unnamed.GATE_MARK)


def describe(fields: Json) -> Hook:
    return _payload(fields).describe("copilot", _action)


def read(fields: Json, at: Moment) -> list[Event]:
    action = _action(fields)
    return unnamed.hook_events(_payload(fields, at), action, _result(action, fields))


def reply(said: HookReply) -> bytes:
    """A line of progress is the one thing that only the person sees. It is Markdown, so the text goes in a fence."""
    lines: list[Json] = []
    if text := string(said, "systemMessage"):
        fence = backticks_around(text, 3)
        lines.append({"type": "progress", "message": f"{fence}\n{text}\n{fence}"})
    return b"\n".join(msgspec.json.encode(line) for line in (*lines, unnamed.gate_reply(said)) if line) + b"\n"


def _payload(fields: Json, at: Moment = 0) -> Payload:
    """A subagent's hooks give its own id as the session's, and it has a Stop before its SubagentStop."""
    payload = Payload(fields | {"session_id": string(fields, "parent_agent_id", "session_id")}, "", at)
    if payload.phase is Phase.STOP and payload.agent_id:
        payload.phase = Phase.OTHER
    elif payload.phase is Phase.PROMPT and string(fields, "prompt").startswith(INJECTED):
        payload.phase = Phase.NOTICE
    return payload


def _action(fields: Json) -> Action:
    name = string(fields, "tool_name")
    return tools.understand(OWN_NAMES.get(name, name), fields.get("tool_input"), string(fields, "cwd"))


def _result(action: Action, fields: Json) -> Result:
    given = mapping(fields.get("tool_result"))
    text = string(given, "text_result_for_llm") or string(fields, "error")
    if given.get("result_type") == "success":
        return msgspec.structs.replace(tools.success(action.kind, text), task=None)
    return Result(Outcome.FAILED if text else Outcome.UNKNOWN, output=text or None)
