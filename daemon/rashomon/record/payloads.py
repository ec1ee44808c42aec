"""A frame's payload as a JSON object, with what can be saved of one that was cut or torn."""

import re
from contextlib import suppress
from typing import Any

from rashomon.agents.common import CUT_FLAG
from rashomon.agents.jsonl import decode
from rashomon_protocol.frames import Frame

# Each end keeps far more than the journal does, so that a secret at a cut is dropped before it is stored.
_END = 256 << 10
_SEAM = "\\n[… cut by the hook's size cap …]\\n".encode()
_FIELDS = re.compile(
    rb'(?<!\\)"(session_id|transcript_path|cwd|prompt_id|turn_id|agent_id|parent_agent_id|tool_name|tool_use_id'
    rb'|file_path|path|command)"'
    rb' ?: ?("(?>[^"\\]|\\.){0,4096}+")'
)


def read_payload(frame: Frame) -> dict[str, Any]:
    """Never raises. The result has CUT_FLAG set unless it is the whole payload."""
    if not frame.cut:
        with suppress(ValueError):
            if isinstance(whole := decode(frame.payload), dict):
                return {"hook_event_name": frame.event, **whole}
    half = min(_END, len(frame.payload) // 2)
    head, tail = frame.payload[:half], frame.payload[len(frame.payload) - half :]
    saved = _scattered_fields(frame.payload if half < _END else head + b"\n" + tail)
    if half == _END and not frame.torn and (spliced := _splice(head, tail)):
        saved |= spliced
    return {"hook_event_name": frame.event, **saved, CUT_FLAG: True}


def _splice(head: bytes, tail: bytes) -> dict[str, Any] | None:
    """Both cuts usually fall inside one long string, and then the two ends join into valid JSON."""
    unfinished_escape = head.rfind(b"\\", -6)
    head = head[:unfinished_escape].rstrip(b"\\") if unfinished_escape >= 0 else head
    with suppress(ValueError):
        if isinstance(spliced := decode(head + _SEAM + tail.lstrip(b'\\"')), dict):
            return spliced
    return None


def _scattered_fields(raw: bytes) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in _FIELDS.findall(raw):
        with suppress(ValueError):
            fields.setdefault(name.decode(), decode(value))
    if tool_input := {name: fields.pop(name) for name in ("file_path", "path", "command") if name in fields}:
        fields["tool_input"] = tool_input
    return fields
