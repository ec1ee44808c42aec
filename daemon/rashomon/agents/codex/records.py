"""The types of record in a rollout, and the parts of each that matter."""

from typing import Any

from rashomon.agents.base import Json
from rashomon.agents.common import mapping, string

WRAPPERS = frozenset({"session_meta", "response_item", "event_msg", "turn_context", "compacted", "token_usage_record"})
BOOKKEEPING = frozenset(
    {
        "additional_tools",
        "agent_reasoning",
        "agent_reasoning_raw_content",
        "compaction",
        "context_compacted",
        "dynamic_tool_call_request",
        "dynamic_tool_call_response",
        "exited_review_mode",
        "ghost_snapshot",
        "inter_agent_communication_metadata",
        "item_started",
        "reasoning",
        "thread_goal_updated",
        "thread_name_updated",
        "tool_search_call",
        "tool_search_output",
        "view_image_tool_call",
        "web_search_end",
        "world_state",
    }
)
UNUSED_FIELDS = frozenset(
    {
        "base_instructions",
        "developer_instructions",
        "encrypted_content",
        "formatted_output",
        "image_url",
        "images",
        "instructions",
        "parsed_cmd",
        "rate_limits",
        "replacement_history",
        "retained_context",
        "user_instructions",
    }
)
SETTINGS = "thread_settings_applied"
NESTED_FIELDS = ("payload", "item", "content", "output")


def recognises(record: Json) -> bool:
    if "type" not in record:  # the oldest format opens with a bare header
        return "record_type" in record or {"id", "timestamp", "instructions"} <= record.keys()
    return string(record, "type") in WRAPPERS and isinstance(record.get("payload"), dict)


def slim(record: Json) -> Json | None:
    payload = mapping(record.get("payload")) or record
    if "record_type" in record or payload.get("role") == "developer":
        return None
    kinds = (string(record, "type"), string(payload, "type"))
    if BOOKKEEPING.intersection(kinds) or mapping(payload.get("item")).get("type") == "Reasoning":
        return None
    if SETTINGS in kinds:
        settings = mapping(payload.get("thread_settings"))
        billing = {name: settings.get(name) for name in ("model", "service_tier")}
        return record | {"payload": {"type": SETTINGS, "thread_settings": billing}}
    kept: Json = _without_bulk(record)
    return kept


def _without_bulk(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_bulk(item) for item in value]
    if not isinstance(value, dict):
        return value
    used = ((name, item) for name, item in value.items() if name not in UNUSED_FIELDS)
    return {name: _without_bulk(item) if name in NESTED_FIELDS else item for name, item in used}
