"""A file's lines beside the turns that wrote them, and what each of those turns had looked at."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

import msgspec

from rashomon.evidence.paths import relative
from rashomon.history import timeline
from rashomon.history.blame import Author, Authors
from rashomon.session.model import Call, Session
from rashomon.text import clean, excerpt
from rashomon.views.words import short_id
from rashomon_protocol.calls import Outcome, ToolKind
from rashomon_store.journal import SessionKey

EVIDENCE_KINDS = {
    ToolKind.READ: "read",
    ToolKind.SEARCH: "search",
    ToolKind.SHELL: "command",
    ToolKind.WEB: "web",
    ToolKind.MCP: "mcp",
}
UNTRUSTED_KINDS = (ToolKind.WEB, ToolKind.MCP)
_FETCHES = re.compile(r"(?<![\w.-])(?:curl|wget|lynx|w3m|xh|gh {1,4}(?:api|(?:issue|pr|gist) {1,4}view))(?![\w./-])")
_SUBJECT_CHARS = 500
_EVIDENCE_SHOWN = 12


class Line(msgspec.Struct, frozen=True):
    line: int
    text: str
    session: str | None = None
    turn: int | None = None
    unsure: str | None = None  # why a session that saw the line appear may not have written it
    maybe: str | None = None  # that session


class Evidence(msgspec.Struct, frozen=True):
    kind: str
    subject: str
    untrusted: bool
    wrote: bool  # the file changed during this call


class Source(msgspec.Struct, frozen=True):
    session: str
    turn: int | None
    agent: str
    prompt: str
    evidence: list[Evidence]


class Blame(msgspec.Struct, frozen=True):
    file: str
    lines: list[Line]
    turns: list[Source]


def _evidence(call: Call, session: Session, wrote: bool) -> Evidence:
    untrusted = call.kind in UNTRUSTED_KINDS or (call.kind is ToolKind.SHELL and bool(_FETCHES.search(call.subject)))
    subject = relative(call.subject, session.cwd) if call.kind is ToolKind.READ else call.subject or call.tool
    return Evidence(EVIDENCE_KINDS[call.kind], clean(subject, _SUBJECT_CHARS), untrusted, wrote)


def _source(session: Session, turn_id: str | None, writers: set[str]) -> Source:
    turn = session.turns.get(turn_id or "")
    writers = {session.renamed.get(call, call) for call in writers}
    ran = [call for call in (turn.calls if turn else ()) if call.outcome is not Outcome.DENIED]
    evidence = [_evidence(call, session, call.id in writers) for call in ran if call.kind in EVIDENCE_KINDS]
    prompt = excerpt(turn.prompt, _SUBJECT_CHARS) if turn else ""
    return Source(session.id, timeline.turn_number(session, turn_id), session.agent, prompt, [*dict.fromkeys(evidence)])


def document(
    file: str,
    texts: Sequence[str],
    authors: Authors,
    sessions: Mapping[SessionKey, Session],
    only: Container[int] | None = None,
) -> Blame:
    shown = [(n, *pair) for n, pair in enumerate(zip(texts, authors, strict=True), 1) if only is None or n in only]
    writers: dict[tuple[SessionKey, str | None], set[str]] = {}
    for author in dict.fromkeys(author for _, _, author in shown):
        if author and not author.unsure:
            writers.setdefault((author.session, author.turn), set()).update(author.calls)
    sources = {(key, turn): _source(sessions[key], turn, calls) for (key, turn), calls in writers.items()}

    def line(number: int, text: str, author: Author | None) -> Line:
        if author is None:
            return Line(number, text)
        if author.unsure:
            return Line(number, text, unsure=excerpt(author.unsure), maybe=author.session.id)
        return Line(number, text, author.session.id, sources[author.session, author.turn].turn)

    numbered = [line(*each) for each in shown]
    in_order = sorted(sources, key=lambda pair: (sessions[pair[0]].started, sources[pair].turn or 0))
    return Blame(file, numbered, [sources[pair] for pair in in_order])


def _label(session: str, turn: int | None) -> str:
    return f"{excerpt(short_id(session))} turn {turn or '?'}"


def text_lines(blame: Blame) -> Iterator[str]:
    labels = [
        _label(line.session, line.turn) if line.session else "unsure" if line.unsure else "" for line in blame.lines
    ]
    width, digits = max(map(len, labels), default=0), len(str(blame.lines[-1].line if labels else 0))
    for label, line in zip(labels, blame.lines, strict=True):
        yield f"{label:{width}} {line.line:{digits}} │ {line.text}"
    for source in blame.turns:
        yield f"\n{_label(source.session, source.turn)}: {excerpt(source.prompt, 100)}"
        # What was untrusted, and what wrote the file, is never among the entries left out.
        shown = [e for n, e in enumerate(source.evidence) if n < _EVIDENCE_SHOWN or e.untrusted or e.wrote]
        for each in shown:
            marks = "  [untrusted]" * each.untrusted + "  [wrote this file]" * each.wrote
            yield f"  {each.kind:8}{excerpt(each.subject, 100)}{marks}"
        if more := len(source.evidence) - len(shown):
            yield f"  and {more:,} more; --json lists them"
    for session, why in dict.fromkeys((line.maybe, line.unsure) for line in blame.lines if line.maybe):
        yield f"\nunsure: it appeared during session {excerpt(short_id(session or ''))}, but {why}"
    if not any(labels):
        yield "\nNo recorded session wrote any of these lines."
