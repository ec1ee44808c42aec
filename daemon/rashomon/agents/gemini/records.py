"""The kinds of line in a chat file, and the parts of each that matter."""

import re

from rashomon.agents.base import Json
from rashomon.agents.common import mappings, string, text_of

NOTICES = ("info", "warning")
CONTEXT = "<session_context>"
ADDED_TO_A_PROMPT = ("\n--- Content from referenced files ---", "<hook_context>")
MESSAGE_FIELDS = ("id", "timestamp", "type", "model", "tokens")
CALL_FIELDS = ("id", "name", "args", "status", "timestamp", "result", "agentId")
_WORKSPACE = re.compile(r"Workspace Directories:\*\*\n {0,9}- ([^\n]{1,4096})")


def recognises(record: Json) -> bool:
    return {"sessionId", "projectHash"} <= record.keys() or (record.get("type") == "gemini" and "id" in record)


def typed(text: str) -> str:
    """A prompt without the files and the like that the client put after it."""
    for mark in ADDED_TO_A_PROMPT:
        text = text.partition(mark)[0] or text
    return text


def working_folder(record: Json) -> str:
    text = text_of(record.get("content"), "") if record.get("type") == "user" else ""
    return found[1] if text.startswith(CONTEXT) and (found := _WORKSPACE.search(text)) else string(record, "cwd")


def slim(record: Json) -> Json | None:
    if "$set" in record or record.get("type") in NOTICES:
        return None
    if "$patch" in record:
        return {"$patch": {}}
    kept = {name: record[name] for name in MESSAGE_FIELDS if name in record}
    if record.get("type") == "user":
        text = typed(text_of(record.get("content"), ""))
        return kept | {"content": text.partition("**Directory Structure")[0] if text.startswith(CONTEXT) else text}
    if record.get("type") != "gemini":
        return record
    calls = [{name: call[name] for name in CALL_FIELDS if name in call} for call in mappings(record.get("toolCalls"))]
    for call in calls:
        if "result" in call:  # images and the like come as parts of their own
            call["result"] = [part for part in mappings(call["result"]) if "functionResponse" in part]
    content = record.get("content")
    return kept | {"content": content if isinstance(content, str) else [{"text": text_of(content)}], "toolCalls": calls}
