"""The captured sessions, and ways to fold and compare them."""

import json
from pathlib import Path

import msgspec

from rashomon.agents import AGENTS
from rashomon.agents.common import moment
from rashomon.session.builder import SessionBuilder
from rashomon.session.follow import Follower
from rashomon.session.load import load_file
from rashomon_protocol.records import Record, Source

CAPTURES = Path(__file__).parent.parent / "data" / "captures"
SESSIONS = [
    (agent, folder.name, path)
    for agent in ("claude-code", "codex")
    for folder in sorted((CAPTURES / agent).iterdir())
    for path in sorted(AGENTS[agent].session_files(folder))
]


def paths(name):
    return [path for _, capture, path in SESSIONS if capture == name]


def load(name, index=0):
    return load_file(paths(name)[index])


def file_records(agent, path, slim=False):
    return list(Follower(agent, path).poll(final=True, slim=slim))


def hook_records(agent, name, path):
    """The captures have no stamps. These precede the file's times, as if the shim's clock were behind."""
    hooks = CAPTURES / agent / name / "hooks.jsonl"
    lines = hooks.read_bytes().splitlines() if hooks.exists() else []
    own = [line for line in lines if json.loads(line)["session_id"] == AGENTS[agent].session_id(path)]
    start = moment("2026-12-25T05:00:00Z")
    return [Record(Source.HOOK, line, time=start + index * 1_000_000) for index, line in enumerate(own)]


def fold(agent, records, session_id=""):
    builder = SessionBuilder(agent, session_id)
    for record in records:
        builder.feed(record)
    return builder


def shape(session):
    """All of a session but what counts the steps that built it."""
    plain = msgspec.to_builtins(msgspec.structs.replace(session, touched=[], relinks=0, path=None))
    for call in [*plain["calls"].values(), *(call for turn in plain["turns"].values() for call in turn["calls"])]:
        del call["revision"]
    return plain


def closings(session):
    return [m.text for turn in session.branch() for m in turn.messages if m.closing and not m.agent_id]


def outcomes(session):
    return [call.outcome.value for turn in session.branch() for call in turn.calls]


def assert_sound(session):
    placed = [call for turn in session.turns.values() for call in turn.calls]
    assert sorted(call.id for call in placed) == sorted(session.calls)
    assert session.leaf in session.turns or not session.turns or session.leaf is None
    for turn in session.turns.values():
        assert turn.parent is None or turn.parent in session.turns
        assert [call.started for call in turn.calls] == sorted(call.started for call in turn.calls)
        assert [message.at for message in turn.messages] == sorted(message.at for message in turn.messages)
        assert all(item.turn == turn.id for item in [*turn.calls, *turn.messages])
    for call in placed:
        assert (call.ended is None) == (call.outcome.value in ("no-result", "running"))
        assert call.ended is None or call.ended > call.started
