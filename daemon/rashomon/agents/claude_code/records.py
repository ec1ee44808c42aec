"""The types of record in a transcript, and the parts of each that matter."""

from typing import Any

from rashomon.agents.base import Json
from rashomon.agents.common import mapping, string

CHAINED = frozenset({"user", "assistant", "attachment", "system", "progress"})
BOOKKEEPING = frozenset(
    {
        "agent-color",
        "agent-name",
        "agent-setting",
        "ai-title",
        "api-request",
        "api-request-blob",
        "api-request-route",
        "api-request-shape",
        "atis-latch",
        "bridge-session",
        "call-started",
        "cost-state",
        "custom-title",
        "declined-call",
        "file-history-delta",
        "file-history-snapshot",
        "frame-link",
        "last-prompt",
        "mode",
        "permission-mode",
        "pr-link",
        "queue-operation",
        "summary",
        "tag",
        "tools-used",
        "worktree-state",
    }
)
TALLY = "cost-state"
CHAIN_FIELDS = ("type", "subtype", "uuid", "parentUuid", "logicalParentUuid", "isSidechain", "agentId")
UNUSED_FIELDS = frozenset({"rendered", "renderedInHumanTurn", "normalizedMessages"})
UNUSED_BLOCKS = ("thinking", "redacted_thinking", "image", "document")
UNUSED_DETAILS = frozenset({"file", "oldString", "newString", "original_file", "updated_file"})


def is_read(attachment: str) -> bool:
    return attachment in ("queued_command", "model_call") or attachment.startswith("hook_")


def recognises(record: Json) -> bool:
    kind = string(record, "type")
    if kind in ("user", "assistant") and "content" in mapping(record.get("message")):
        return True
    if kind in CHAINED or kind in BOOKKEEPING:
        return "sessionId" in record or "leafUuid" in record or "messageId" in record
    return False


def slim(record: Json) -> Json | None:
    kind = record.get("type")
    if not isinstance(kind, str):
        return record
    if kind == TALLY:
        return {name: record.get(name) for name in ("type", "sessionId", "modelUsage")}
    if kind in BOOKKEEPING:
        return None
    if kind in ("user", "assistant"):
        return _without_bulk(record)
    data = mapping(record.get("data"))
    if kind == "progress" and data.get("type") == "agent_progress":
        nested = {"type": data["type"], "agentId": data.get("agentId"), "message": data.get("message")}
        if isinstance(nested["message"], dict):
            nested["message"] = _without_bulk(nested["message"])
        return record | {"data": nested}
    if kind == "attachment" and is_read(string(mapping(record.get("attachment")), "type")):
        return _without_bulk(record)
    if record.get("subtype") == "local_command" and string(record, "content").startswith("<command-"):
        return record
    return {name: record[name] for name in CHAIN_FIELDS if name in record}


def _without_bulk(record: Json) -> Json:
    kept = {name: value for name, value in record.items() if name not in UNUSED_FIELDS}
    if "content" in (message := mapping(kept.get("message"))):
        kept["message"] = message | {"content": _without_blocks(message["content"])}
    if details := mapping(kept.get("toolUseResult")):
        unused = UNUSED_DETAILS if "type" in details else UNUSED_DETAILS | {"originalFile", "structuredPatch"}
        kept["toolUseResult"] = {name: value for name, value in details.items() if name not in unused}
    elif "toolUseResult" in kept:
        del kept["toolUseResult"]
    return kept


def _without_blocks(content: Any) -> Any:
    if isinstance(content, list):
        return [_without_blocks(block) for block in content]
    if not isinstance(content, dict):
        return content
    if content.get("type") in UNUSED_BLOCKS:
        return {"type": content["type"]}
    return content | {"content": _without_blocks(content["content"])} if "content" in content else content
