"""A new transcript that holds one branch of another, which Claude Code resumes like any of its own."""

import json
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rashomon.agents import jsonl
from rashomon.agents.base import Json
from rashomon.agents.claude_code.files import session_id
from rashomon.agents.common import string
from rashomon.agents.opening import open_session
from rashomon_protocol.errors import RashomonError

RESUME: tuple[str, ...] = ("claude", "--resume")


def _branch(path: Path, kept: Sequence[str], prompts: Mapping[int, str]) -> Iterator[Json]:
    """Parallel results hang off their own calls, so lines are chosen by turn, not by one walk up the chain."""
    turn_of: dict[str, str | None] = {}
    turn: str | None = None
    wanted = {None, *kept}
    with open_session(path) as file:
        for number, raw in enumerate(file, 1):
            for line in jsonl.salvage(raw)[0]:
                if name := string(line, "uuid"):
                    parent = string(line, "parentUuid") or string(line, "logicalParentUuid")
                    turn = turn_of[name] = prompts.get(number) or turn_of.get(parent, turn)
                    if turn in wanted:
                        yield line


def fork(path: Path, kept: Sequence[str], prompts: Mapping[int, str], home: Path) -> tuple[str, Path, bytes]:
    if kept[-1] not in prompts.values():
        raise RashomonError(f"the turn to go on from is not in {path}")
    origin, identity = session_id(path), str(uuid.uuid4())
    lines = []
    for line in _branch(path, kept, prompts):
        line |= {key: identity for key in ("sessionId", "session_id") if key in line}
        if line.get("type") == "assistant":
            line["requestSessionId"] = origin  # as the client's own fork marks it, so it is not paid for twice
        lines.append(json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
    return identity, path.with_name(f"{identity}.jsonl"), b"".join(lines)
