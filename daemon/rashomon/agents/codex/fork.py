"""A new thread that goes on from the end of a turn, written as Codex writes its own forks."""

import json
import os
import time
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from rashomon.agents import jsonl
from rashomon.agents.base import Json, Part
from rashomon.agents.codex.files import TREES, RolloutFamily, session_id
from rashomon.agents.common import integer, mapping, string
from rashomon.agents.opening import open_session
from rashomon_protocol.errors import RashomonError

RESUME: tuple[str, ...] = ("codex", "resume")
_ID_LENGTH = 36


def _time_ordered_id() -> str:
    noise = int.from_bytes(os.urandom(10))
    return str(uuid.UUID(int=time.time_ns() // 10**6 << 80 | 7 << 76 | noise >> 68 << 64 | 2 << 62 | noise % 2**62))


def _through(part: Part, last: str) -> list[bytes] | None:
    """The file's lines up to the end of the turn `last`, if it has that turn."""
    lines: list[bytes] = []
    reached = False
    with open_session(part.path) as file:
        for raw in file:
            if not raw.endswith(b"\n") or (part.ends_before and part.ends_before(raw)):
                break
            if b'"task_started"' in raw or b'"thread_rolled_back"' in raw:
                event = mapping(_record(raw).get("payload"))
                if reached and event.get("type") in ("task_started", "thread_rolled_back"):
                    break
                reached |= event.get("type") == "task_started" and event.get("turn_id") == last
            lines.append(raw)
    return lines if reached else None


def _record(raw: bytes) -> Json:
    return next(iter(jsonl.salvage(raw)[0]), {})


def fork(path: Path, kept: Sequence[str], prompts: Mapping[int, str], home: Path) -> tuple[str, Path, bytes]:
    for part in reversed(RolloutFamily(path, {}).conversation()):
        if lines := _through(part, kept[-1]):
            break
    else:
        raise RashomonError(f"{path} does not mark the turn to go on from; older releases of Codex mark none")
    identity, now = _time_ordered_id(), datetime.now(UTC)
    stamp = now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    meta = mapping(_record(lines[0]).get("payload"))
    meta |= {"id": identity, "session_id": identity, "forked_from_id": session_id(path), "timestamp": stamp}
    first: Json = {"timestamp": stamp, "type": "session_meta", "payload": meta}
    if string(meta, "history_mode") == "paginated":
        end = max(integer(_record(raw), "ordinal") or 0 for raw in lines[-2:]) + 1
        rollout = part.path.name.removesuffix(".zst").removesuffix(".jsonl")[-_ID_LENGTH:]
        base = {"thread_id": rollout, "end_ordinal_exclusive": end, "end_byte_offset": sum(map(len, lines))}
        meta |= {"history_base": base, "forked_from_ordinal_exclusive": end}
        first["ordinal"], copied = end, []
    else:
        copied = [_encode({**record, "timestamp": stamp}) for raw in lines if (record := _record(raw))]
    local = now.astimezone()
    home = next((folder.parent for folder in path.parents[:4] if folder.name in TREES), home)
    file = home / TREES[0] / f"{local:%Y/%m/%d}" / f"rollout-{local:%Y-%m-%dT%H-%M-%S}-{identity}.jsonl"
    return identity, file, b"".join([_encode(first), *copied])


def _encode(record: Json) -> bytes:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
