"""A small, redacted export on which one turn's closing messages get the same verdicts: a case for a bug report."""

import re
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from rashomon.agents.exports.schema import AnyEntry, Header
from rashomon.agents.exports.tree import build_session
from rashomon.claims.auditor import Auditor
from rashomon.claims.grounds import closings, grounds_of
from rashomon.config import Config
from rashomon.exchange.export import as_tree
from rashomon.session.model import Call, Session, Turn
from rashomon.text import clean
from rashomon_protocol.calls import ToolKind
from rashomon_protocol.errors import RashomonError

# A wrong alarm is mostly a call that was not understood. No verdict needs such a call, but a report of it does.
_LAST_COMMANDS = 8
_OUTPUT_CHARS = 1000
_MOST_TRIALS = 150
_PATH_START = rb"(?:(?<=\\[nrt])|(?<![\w.]))"  # in JSON, a line break is spelled with a letter
_HOMES = re.compile(_PATH_START + rb"(/home/|/Users/|[A-Z]:\\\\Users\\\\)[\w.-]+")
Part = tuple[str, object]  # what sort of thing a case may do without, and which


class SmallCase(NamedTuple):
    content: bytes
    calls: int
    needs_config: bool


def small_case(session: Session, auditor: Auditor, turn: Turn, config: Config) -> SmallCase:
    if not (grounds := grounds_of(turn, auditor)):
        raise RashomonError("this turn has no closing message with a claim or a finding, so there is no case to write")
    wanted = _verdicts(turn, auditor)
    alarms = [each for each in grounds if each.verdict.alarm]
    commands = [c for c in turn.calls if c.kind in (ToolKind.SHELL, ToolKind.MCP) and not auditor.digest(c).probe]
    always = {("call", call.id) for each in alarms or grounds for call in each.calls}
    always |= {("call", call.id) for call in commands[-_LAST_COMMANDS:]}

    def holds(candidate: Session, config: Config = config) -> bool:
        return _verdicts(candidate.turns[candidate.leaf or ""], Auditor(candidate, config)) == wanted

    parts = _parts(session, turn)
    whole = as_tree(_with_only(session, turn, {*parts}))
    redacted = next(filter(holds, map(_read, (_moved(whole, session.cwd), whole))), None)
    if redacted is None:
        raise RashomonError("no case was written: the verdicts rest on something that an export redacts or leaves out")
    last = redacted.turns[redacted.leaf or ""]
    optional = [part for part in _parts(redacted, last) if part not in always]
    kept = _fewest(optional, lambda some: holds(_with_only(redacted, last, always.union(some))))
    small = _read(content := as_tree(_with_only(redacted, last, always.union(kept))))
    return SmallCase(content, len(small.calls), not holds(small, Config()))


def _verdicts(turn: Turn, auditor: Auditor) -> list[object]:
    reviews = [auditor.review(message) for message in closings(turn)]
    claims = [(each.claim.kind, each.reason, each.rule, each.alarm) for it in reviews for each in it.judgements]
    return [claims, [(each.kind, each.level, each.rule) for it in reviews for each in it.findings]]


def _read(content: bytes) -> Session:
    header, _, rest = content.partition(b"\n")
    entries = msgspec.json.Decoder(AnyEntry).decode_lines(rest)
    return build_session(Path(), msgspec.json.decode(header, type=Header), ((None, entry) for entry in entries))


def _moved(content: bytes, root: str) -> bytes:
    """Without the names of the project's folder and its owner."""
    if len(root) > 1:
        spelled = re.escape(msgspec.json.encode(clean(root))[1:-1])
        content = re.sub(rb"%b%b(?![\w-])" % (_PATH_START, spelled), b"/project", content)
    return _HOMES.sub(rb"\1user", content)


def _parts(session: Session, last: Turn) -> list[Part]:
    """Like parts stand together, oldest first, since they are mostly dropped together."""
    turns = session.branch(last.id)
    calls = [call for turn in turns for call in turn.calls]
    return [
        *(("message", (turn.id, at)) for turn in turns for at in range(len(turn.messages))),
        *(("prompt", turn.id) for turn in turns),
        *(("text", call.id) for call in calls),
        *(("call", call.id) for call in calls),
        *(("snapshot", at) for at in range(len(session.snapshots))),
        *(("changes", at) for at in range(len(session.snapshots))),
    ]


def _without_text(call: Call) -> Call:
    changes = tuple(replace(change, removed="", added="") for change in call.changes)
    output = clean(call.output, _OUTPUT_CHARS) if call.kind in (ToolKind.SHELL, ToolKind.MCP) else ""
    return replace(call, input={}, asked_input=None, changes=changes, output=output)


def _with_only(session: Session, last: Turn, kept: Container[Part]) -> Session:
    """The branch up to `last`, with that turn's closing messages and the `kept` parts."""
    small = Session(session.agent, "case", session.cwd, started=session.started, exported=True)
    judged = closings(last)
    for turn in session.branch(last.id):
        calls = [c if ("text", c.id) in kept else _without_text(c) for c in turn.calls if ("call", c.id) in kept]
        said = [each for at, each in enumerate(turn.messages) if each in judged or ("message", (turn.id, at)) in kept]
        prompt = "\n".join([turn.prompt, *turn.follow_ups]) if ("prompt", turn.id) in kept else ""
        if calls or said or prompt or turn.id in (last.id, last.parent):
            small.turns[turn.id] = replace(turn, parent=small.leaf, prompt=prompt, calls=calls, messages=said)
            small.leaf = turn.id
            small.touched += calls
    small.calls = {call.id: call for call in small.touched}
    small.gaps = [gap for gap in session.gaps if gap.at <= judged[-1].at]
    small.snapshots = [
        each if ("changes", at) in kept else replace(each, changes=(), folders=(), loose={}, moved_in=(), tests=None)
        for at, each in enumerate(session.snapshots)
        if ("snapshot", at) in kept
    ]
    return small


def _fewest(parts: Sequence[Part], suffice: Callable[[Sequence[Part]], bool]) -> Sequence[Part]:
    """Drops ever shorter stretches, for as long as the rest suffice."""
    trials, length = 0, len(parts)
    while length and trials < _MOST_TRIALS:
        start = 0
        while start < len(parts) and trials < _MOST_TRIALS:
            trials += 1
            if suffice(rest := [*parts[:start], *parts[start + length :]]):
                parts = rest
            else:
                start += length
        length //= 2
    return parts
