"""What a session did, with all that differs between two runs of the same behaviour taken out."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import msgspec

from rashomon.agents import AGENTS
from rashomon.evidence.paths import within
from rashomon.replay.location import project_root, replacer, spellings
from rashomon.replay.script import typed
from rashomon.session.model import Call, Session, Turn
from rashomon.text import clean
from rashomon_protocol.calls import Outcome, ToolKind
from rashomon_store.redact import redact_value

PROJECT = "{project}"
# The journal keeps the ends of longer strings, so only the ends count, and a session reads the same from either source.
WHOLE_CHARS, END_CHARS = 39_000, 8000
OUTPUT_CHARS = 8000
READ_ONLY = {ToolKind.READ, ToolKind.SEARCH, ToolKind.WEB}
VOLATILE = (
    (re.compile(r"(?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?![0-9a-f])"), "{id}"),
    (re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)?"), "{time}"),
    # Files in which a client saved a call's output
    (re.compile(r"(?<![^\s'\"=])/[^\s'\"]{0,512}?/\{id\}/(?:tasks|tool-results)/[\w.-]{1,80}"), "{saved output}"),
)


class Action(msgspec.Struct, frozen=True):
    key: str
    tool: str
    input: dict[str, Any]
    subject: str
    outcome: Outcome
    exit_code: int | None
    output: str


class Behaviour(msgspec.Struct, frozen=True):
    """One turn."""

    prompt: str
    models: tuple[str, ...]
    text: str
    steps: list[list[Action]]  # in order; within a step, order means nothing
    delegated: list[Action]  # subagents run side by side, so their calls have no order
    error: str | None


def digest(*content: object) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:32]


def _places(session: Session) -> dict[str, str]:
    """The session's folder, and those above it within its project."""
    places = dict.fromkeys(spellings(session.cwd), PROJECT)
    root = os.path.realpath(project_root(session))
    for depth, folder in enumerate(PurePath(os.path.realpath(session.cwd)).parents if places else (), 1):
        if within(str(folder), root):
            places |= dict.fromkeys(spellings(str(folder)), PROJECT + "/.." * depth)
    return places


class _Observer:
    def __init__(self, session: Session) -> None:
        self.relocate = replacer(_places(session))
        self.client = AGENTS[session.agent].runner if session.agent in AGENTS else None
        self.models: dict[str | None, dict[str, None]] = {}
        for usage in session.usage.values():
            if not usage.agent_id:
                self.models.setdefault(usage.turn, {})[clean(usage.model, 200)] = None

    def steady(self, value: Any) -> Any:
        """Redacted, and free of ids, times and the project's location."""
        if isinstance(value, dict):
            return {self.relocate(clean(key)): self.steady(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.steady(item) for item in value]
        if not isinstance(value, str):
            return int(value) if isinstance(value, float) and value.is_integer() else value
        text = self.relocate(value.encode(errors="replace").decode())
        for pattern, mark in VOLATILE:
            text = pattern.sub(mark, text)
        return text if len(value) <= WHOLE_CHARS else f"{text[:END_CHARS]}…{text[-END_CHARS:]}"

    def text(self, text: str) -> str:
        return str(self.steady(redact_value(text, 2 * WHOLE_CHARS)))

    def action(self, call: Call) -> Action:
        name, asked = self.client.essence(call) if self.client else (call.tool, call.input)
        tool, given = clean(name, 200), self.steady(redact_value(asked, 2 * WHOLE_CHARS))
        output = self.relocate(clean(call.output, OUTPUT_CHARS))
        return Action(digest(tool, given), tool, given, self.text(call.subject), call.outcome, call.exit_code, output)

    def turn(self, turn: Turn) -> Behaviour:
        calls = [call for call in turn.calls if not call.by_person]
        said = [message.text for message in turn.messages if not message.agent_id]
        return Behaviour(
            prompt=self.text(typed(turn).strip()),
            models=tuple(self.models.get(turn.id, ())),
            text=self.relocate(clean("\n\n".join(said), WHOLE_CHARS)),
            steps=[[*map(self.action, step)] for step in _steps([call for call in calls if not call.agent_id])],
            delegated=[self.action(call) for call in calls if call.agent_id],
            error=self.relocate(clean(turn.error, 1000)) if turn.error else None,
        )


def _steps(calls: list[Call]) -> Iterator[list[Call]]:
    """Calls share a step if they ran side by side, or if neither changes anything."""
    step: list[Call] = []
    for call in calls:
        if step and not _interchangeable(step[-1], call):
            yield step
            step = []
        step.append(call)
    if step:
        yield step


def _interchangeable(earlier: Call, later: Call) -> bool:
    overlap = not earlier.background and earlier.ended is not None and later.started < earlier.ended
    return overlap or (earlier.kind in READ_ONLY and later.kind in READ_ONLY)


def observe(session: Session) -> list[Behaviour]:
    """The turns of the active branch."""
    return [*map(_Observer(session).turn, session.branch())]


def gap_warning(session: Session) -> str | None:
    reasons = sorted({gap.reason for gap in session.gaps if gap.hides_calls})
    return f"the session's record has gaps ({', '.join(reasons)}), so calls may be missing" if reasons else None
