"""Claude Code's hook payloads."""

import os
from typing import Any

import msgspec

from rashomon.agents.base import Json
from rashomon.agents.claude_code import results, slash
from rashomon.agents.claude_code.tools import understand, watched_task
from rashomon.agents.common import CUT_FLAG, mapping, mappings, string, text_of
from rashomon.agents.hooks import Payload
from rashomon_protocol import events
from rashomon_protocol.calls import Approval, Outcome, ToolKind
from rashomon_protocol.events import Action, Event, Result, Weight
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.records import Moment

TURN_FIELD = "prompt_id"
INJECTED = (results.NOTIFICATION, "<teammate-message", "<system-reminder>\n<task-notification>")
FOREIGN_FIELDS = ("timestamp", "turn_id", "cursor_version")
AFTER_CALL = ("PostToolUse", "PostToolUseFailure", "PermissionDenied")


def _is_another_clients(payload: Json) -> bool:
    """Other clients run the hooks in Claude Code's settings, or copy them, and send payloads of their own."""
    file = os.path.basename(string(payload, "transcript_path"))
    if file == f"{string(payload, 'session_id')}.jsonl":
        return "cursor_version" in payload
    return file.startswith("rollout-") or not payload.keys().isdisjoint(FOREIGN_FIELDS)


def describe(payload: Json) -> Hook:
    if _is_another_clients(payload):
        raise ValueError("the hook payload is not Claude Code's")
    hook = Payload(payload, TURN_FIELD).describe("claude-code", _action)
    if hook.phase is Phase.PROMPT and string(payload, "prompt").lstrip().startswith(INJECTED):
        return msgspec.structs.replace(hook, phase=Phase.NOTICE)
    if hook.phase is Phase.PROMPT and slash.is_typed(string(payload, "prompt")):
        return msgspec.structs.replace(hook, phase=Phase.OTHER)
    return hook


def read(fields: Json, at: Moment) -> list[Event]:
    payload = Payload(fields, TURN_FIELD, at)
    name = payload.name
    if name == "UserPromptSubmit" and (text := string(fields, "prompt")).lstrip().startswith(INJECTED):
        return [
            events.TaskReported(at=at, task=task, call=call, result=result)
            for task, call, result in results.notifications(text)
        ]
    if payload.phase is Phase.PROMPT and slash.is_typed(string(fields, "prompt")):
        payload.phase = Phase.OTHER  # it opens no turn
    found = payload.common_events(_action)
    if name == "PreToolUse" and payload.call:
        found.append(payload.requested(_action(fields), Weight.EXACT))
    elif name in AFTER_CALL and payload.call:
        found += _after_call(payload)
    elif name == "PostToolBatch":
        for entry in mappings(fields.get("tool_calls")):
            found += _in_batch(Payload(fields | entry, TURN_FIELD, at))
    elif name == "StopFailure":
        error = string(fields, "last_assistant_message", "error") or "API error"
        found.append(events.TurnMarked(at=at, turn=payload.turn, error=error))
    return found


def _action(fields: Json) -> Action:
    return understand(string(fields, "tool_name"), mapping(fields.get("tool_input")), string(fields, "cwd"))


def _after_call(payload: Payload) -> list[Event]:
    fields, action = payload.fields, _action(payload.fields)
    response = fields.get("tool_response")
    details, text = mapping(response), _shown(response)
    weight = Weight.PARTIAL
    # The file has what the model was shown; a hook's copy matters where it is the original of a command's output.
    output_weight = Weight.EXACT if action.kind is ToolKind.SHELL else Weight.PARTIAL
    if payload.name == "PermissionDenied":
        result = Result(Outcome.DENIED, approval=Approval(False, "mode", string(fields, "reason")))
    elif payload.name == "PostToolUseFailure":
        result = results.failure(string(fields, "error"))
        if fields.get("is_interrupt") is True:
            result = msgspec.structs.replace(result, outcome=Outcome.INTERRUPTED)
    elif response is None:
        result, weight = Result(Outcome.UNKNOWN), Weight.GUESS
    else:
        result = results.success(action.kind, details, text)
    if fields.get(CUT_FLAG):
        output_weight = Weight.GUESS
    found = [
        payload.requested(action, Weight.REWRITTEN, afterwards=True),
        payload.returned(result, weight, output_weight),
    ]
    if result.outcome is Outcome.OK and (task := watched_task(action)):
        news = results.task_news(action.tool, details, result.output or "")
        found.append(events.TaskReported(at=payload.at, task=task, result=news))
    return found


def _in_batch(payload: Payload) -> list[Event]:
    """The only word from hooks on a call that was refused or malformed."""
    if not payload.call:
        return []
    result = results.unflagged(text_of(payload.fields.get("tool_response")))
    return [
        payload.requested(_action(payload.fields), Weight.GUESS, afterwards=True),
        payload.returned(result, Weight.GUESS, Weight.GUESS),
    ]


def _shown(response: Any) -> str:
    if not isinstance(response, dict):
        return text_of(response)
    return string(mapping(response.get("file")), "content") or string(response, "result") or _listing(response)


def _listing(response: Json) -> str:
    """What a search found."""
    if not isinstance(names := response.get("filenames"), list):
        return ""
    return string(response, "content") or "\n".join(name for name in names if isinstance(name, str))
