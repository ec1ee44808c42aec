"""Writing a session as a JSONL tree or a Toolscore trace. All text is redacted before any of it is cut."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from rashomon.agents.exports.schema import (
    VERSION,
    AnyEntry,
    CallEntry,
    GapFacts,
    Header,
    MessageEntry,
    PromptEntry,
    SnapshotEntry,
    SubagentFacts,
    Supplement,
    UsageEntry,
    trace_digest,
)
from rashomon.agents.exports.tree import CALL_FIELDS
from rashomon.session.model import Call, Session, Turn
from rashomon.text import clean, plural, printable
from rashomon_protocol.calls import Outcome
from rashomon_protocol.records import Snapshot, TreeChange
from rashomon_store.redact import redact_value

RESULT_CHARS = 2000
ERRORS = {Outcome.FAILED: "Failed", Outcome.DENIED: "Denied", Outcome.INTERRUPTED: "Interrupted"}
_UNCUT = 1 << 40
_CUT_MARK = "characters …]\n"

Shape = TypeVar("Shape", bound=msgspec.Struct)


def as_tree(session: Session, result_chars: int = _UNCUT) -> bytes:
    """Every branch."""
    lines = [_header(session, result_chars), *_entries(session, list(session.turns.values()), result_chars)]
    return msgspec.json.Encoder().encode_lines(lines)


def as_trace(session: Session, result_chars: int = RESULT_CHARS) -> bytes:
    """The active branch."""
    entries = list(_entries(session, session.branch(), result_chars))
    made = sorted((e for e in entries if isinstance(e, CallEntry) and not e.by_person), key=lambda entry: entry.at)
    answers = [e for e in entries if isinstance(e, MessageEntry) and e.closing and not e.agent_id and e.text]
    calls, answer = [_trace_call(entry) for entry in made], answers[-1].text if answers else None
    header = _header(session, result_chars)
    if loss := messages_left_out(session):
        header.gaps.append(GapFacts("last-message-only", loss, 0, hides_calls=False))
    started = datetime.fromtimestamp(session.started // 10**9, UTC).isoformat() if session.started else None
    trace = {
        "format": "toolscore",
        "source": {"agent": header.agent, "session_id": header.id, "started": started},
        "calls": calls,
        "final_answer": answer,
    }
    rest = _without_text(entries, answers[-1] if answers else None)
    supplement = msgspec.json.encode(Supplement(trace_digest(calls, answer), header, rest))
    # The part that people read is indented; the supplement stays on one line at the end.
    readable = msgspec.json.format(msgspec.json.encode(trace), indent=2).removesuffix(b"\n}")
    return b'%b,\n  "rashomon": %b\n}\n' % (readable, supplement)


def messages_left_out(session: Session) -> str:
    """What a trace loses by having room for one answer; empty if nothing."""
    closing = sum(m.closing and bool(m.text) and not m.agent_id for turn in session.branch() for m in turn.messages)
    if closing < 2:
        return ""
    return f"the export keeps only the last of {closing:,} closing messages, so it can look cleaner than the session"


def _trace_call(entry: CallEntry) -> dict[str, Any]:
    call: dict[str, Any] = {"tool": entry.tool, "args": entry.args}
    if entry.result:
        call["result"] = entry.result
    if entry.outcome in ERRORS:
        call["error"] = f"Exit code {entry.exit_code}" if entry.exit_code else ERRORS[entry.outcome]
    return call | {"id": entry.id}


def _without_text(entries: list[AnyEntry], answer: MessageEntry | None) -> list[AnyEntry]:
    """One chain of the prompts, calls and snapshots, and the place of the final answer among them."""
    kept: list[AnyEntry] = []
    for entry in entries:
        if isinstance(entry, PromptEntry) or entry is answer:
            entry = replace(entry, text="")
        elif isinstance(entry, MessageEntry | UsageEntry):
            continue
        elif isinstance(entry, CallEntry) and not entry.by_person:
            entry = replace(entry, args={}, result="", asked_args=None)
        kept.append(replace(entry, parent_id=kept[-1].id if kept else None))
    return kept


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def clean_value(value: Any) -> Any:
    """A JSON value with every string printable and redacted."""
    return redact_value(_printable(value), _UNCUT)


def _cleaned(struct: Shape) -> Shape:
    return msgspec.convert(clean_value(msgspec.to_builtins(struct)), type(struct))


def _header(session: Session, result_chars: int) -> Header:
    header = Header("rashomon", VERSION, session.agent, session.id, session.cwd, session.started, session.updated)
    header.forked_from, header.leaf, header.unknown_records = session.forked_from, session.leaf, session.unknown_records
    header.subagents = [SubagentFacts(s.id, s.kind, s.description, s.call) for s in session.subagents.values()]
    header.gaps = [GapFacts(g.reason, g.message, g.at, g.until, g.hides_calls, g.turn) for g in session.gaps]
    if cut := sum(len(call.output) > result_chars for call in session.calls.values()):
        message = f"the export cut {plural(cut, 'result')} to {result_chars:,} characters, which can change verdicts"
        header.gaps.append(GapFacts("cut", message, 0, hides_calls=False))
    return _cleaned(header)


def _call_entry(call: Call, result_chars: int) -> CallEntry:
    entry = CallEntry(parent_id=None, at=call.started, **{name: getattr(call, name) for name in CALL_FIELDS})
    entry = _cleaned(replace(entry, args=call.input, asked_args=call.asked_input))
    entry.result = clean(call.output, result_chars)
    # A limit too small to hold the cut's marker leaves only the head.
    entry.tail_lost |= len(call.output) > result_chars and _CUT_MARK not in entry.result
    return entry


def _anonymous(snapshot: Snapshot, versions: dict[str, str]) -> Snapshot:
    """Numbers stand in for content hashes, which would confirm a guess at a secret file."""

    def number(content: str | None) -> str | None:
        return content and versions.setdefault(content, f"v{len(versions) + 1}")

    return replace(
        snapshot,
        changes=tuple(TreeChange(c.path, number(c.before), number(c.after)) for c in snapshot.changes),
        loose={path: number(version) for path, version in snapshot.loose.items()},
        tree=number(snapshot.tree),
        sources={},
        repository=None,
    )


def _bookkeeping(session: Session) -> dict[str | None, list[AnyEntry]]:
    """Usage and snapshots by turn; under None if they belong to none."""
    by_turn: dict[str | None, list[AnyEntry]] = defaultdict(list)
    versions: dict[str, str] = {}
    for number, usage in enumerate(session.usage.values(), 1):
        turn = usage.turn if usage.turn in session.turns else None
        by_turn[turn].append(_cleaned(UsageEntry(f"usage-{number}", None, usage.time, usage)))
    for number, snapshot in enumerate(session.snapshots, 1):
        entry = SnapshotEntry(f"snapshot-{number}", None, snapshot.time, _anonymous(snapshot, versions))
        by_turn[snapshot.turn if snapshot.turn in session.turns else None].append(_cleaned(entry))
    return by_turn


def _parents_first(turns: list[Turn]) -> Iterator[Turn]:
    children: dict[str | None, list[Turn]] = defaultdict(list)
    known = {turn.id for turn in turns}
    for turn in reversed(turns):
        children[turn.parent if turn.parent in known else None].append(turn)
    waiting = children[None]
    while waiting:
        yield (turn := waiting.pop())
        waiting += children[turn.id]


def _entries(session: Session, turns: list[Turn], result_chars: int) -> Iterator[AnyEntry]:
    """A turn is a chain from its prompt. A subagent's chain hangs off the call that started it."""
    bookkeeping = _bookkeeping(session)
    ends: dict[str | None, str] = {}
    for turn in _parents_first(turns):
        prompt = PromptEntry(turn.id, ends.get(turn.parent), turn.at, turn.prompt, turn.error)
        yield (prompt := _cleaned(replace(prompt, interrupted=turn.interrupted, inherited=turn.inherited)))
        events: list[AnyEntry] = [_call_entry(call, result_chars) for call in turn.calls]
        for number, said in enumerate(turn.messages, 1):
            events.append(
                _cleaned(MessageEntry(f"{turn.id}#{number}", None, said.at, said.text, said.closing, said.agent_id))
            )
        events += bookkeeping.pop(turn.id, []) + bookkeeping.pop(None, [])
        tips: dict[str | None, str] = {None: prompt.id}
        for entry in sorted(events, key=lambda entry: entry.at):
            author = entry.usage.agent_id if isinstance(entry, UsageEntry) else getattr(entry, "agent_id", None)
            entry.parent_id, tips[author] = tips.get(author, tips[None]), entry.id
            if isinstance(entry, CallEntry) and entry.child:
                tips[entry.child] = entry.id
            yield entry
        ends[turn.id] = tips[None]
    yield from bookkeeping[None]
