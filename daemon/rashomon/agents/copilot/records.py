"""The types of record in an event log, and the parts of each that matter."""

from rashomon.agents.base import Json
from rashomon.agents.common import mapping, string

# For each type of event, the fields of its data that are read
READ = {
    "abort": (),
    "assistant.message": ("content", "toolRequests"),
    "permission.completed": ("toolCallId", "result", "decisionSource"),
    "permission.requested": ("permissionRequest",),
    "session.context_changed": ("cwd", "branch"),
    "session.error": ("message",),
    "session.info": ("infoType",),
    "session.resume": ("context",),
    "session.start": ("sessionId", "context"),
    "session.task_complete": ("summary",),
    "session.usage_record": ("usage",),
    "subagent.started": ("toolCallId", "agentName", "agentDescription"),
    "system.notification": ("kind",),
    "tool.execution_complete": ("toolCallId", "success", "result", "error", "shellExecution", "fileEdits"),
    "tool.execution_start": ("toolCallId", "toolName", "arguments"),
    "tool.user_requested": ("toolCallId", "toolName", "arguments"),
    "user.message": ("content", "delivery", "source", "isAutopilotContinuation"),
}
# How the other types begin. None of them holds a call or the model's words to the person.
BOOKKEEPING = (
    "assistant.", "external_tool.", "hook.", "human_response.", "mcp.", "model.", "permission.", "session.", "skill.",
    "subagent.", "system.", "tool_search.",
)  # fmt: skip
CHAIN_FIELDS = ("type", "id", "parentId", "agentId", "timestamp")


def recognises(record: Json) -> bool:
    return string(record, "type") in READ and "parentId" in record and isinstance(record.get("data"), dict)


def context(data: Json) -> Json:
    return mapping(data.get("context")) or data


def slim(record: Json) -> Json:
    """Every record keeps its place in the chain, as a rewind can go back to any."""
    data = mapping(record.get("data"))
    kept = {name: data[name] for name in READ.get(string(record, "type"), ()) if name in data}
    if "toolRequests" in kept:
        kept["toolRequests"] = bool(kept["toolRequests"])  # each comes again as it starts
    for name, used in (("result", ("content", "kind")), ("permissionRequest", ("toolCallId",))):
        if name in kept:
            kept[name] = {field: value for field, value in mapping(kept[name]).items() if field in used}
    return {name: record[name] for name in CHAIN_FIELDS if name in record} | {"data": kept}
