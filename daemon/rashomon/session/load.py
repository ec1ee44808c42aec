"""Reads a session from its file alone."""

import re
from collections.abc import Callable
from pathlib import Path

from rashomon.agents import AGENTS, jsonl
from rashomon.agents.opening import open_session
from rashomon.session.builder import SessionBuilder
from rashomon.session.folding import fold
from rashomon.session.follow import Follower
from rashomon.session.model import Session
from rashomon_protocol.errors import RashomonError

SNIFF_LINES = 200
_KINDS = [f"a {agent.title} {agent.file_kind}" for agent in AGENTS.values()]
EXPECTED = f"expected {', '.join(_KINDS[:-1])} or {_KINDS[-1]} (JSON Lines, .jsonl or .jsonl.zst)"
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def sniff(path: Path) -> str | None:
    """The name of the agent that wrote this file; None if it is no session or cannot be read."""
    try:
        return _sniff(path)
    except OSError:
        return None


def load_file(path: Path, after_each: Callable[[SessionBuilder], None] | None = None) -> Session:
    """`after_each` is called every few hundred records and at the end, so that a caller can digest and shed."""
    try:
        agent = _sniff(path)
    except OSError as error:
        raise RashomonError(f"cannot read {path}: {error.strerror}; {EXPECTED}") from error
    if agent is None:
        raise RashomonError(f"{path} is {'not a session' if path.stat().st_size else 'empty'}: {EXPECTED}")
    named = AGENTS[agent].session_id(path)
    builder = SessionBuilder(agent, named if _UUID.fullmatch(named) else "")
    builder.session.path = str(path)
    follower = Follower(agent, path)
    for is_last in fold(builder, follower.poll(final=True)):
        if is_last:
            builder.session.id = builder.session.id or named
        for output in follower.outputs(builder):
            builder.feed(output)
        if after_each:
            after_each(builder)
    return builder.session


def _sniff(path: Path) -> str | None:
    with open_session(path) as file:
        budget = 2 * jsonl.MAX_LINE_BYTES
        for _ in range(SNIFF_LINES):
            if budget <= 0 or not (line := file.readline(jsonl.MAX_LINE_BYTES)):
                break
            budget -= len(line)
            for record in jsonl.salvage(line)[0]:
                for agent in AGENTS.values():
                    if agent.recognises(record):
                        return agent.name
    return None
