"""A turn as a trace, in OpenTelemetry's conventions for generative AI. Pure.

Text from the session gets in only through `_Tracer._content`, which the config must ask for.
"""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping

import msgspec

from rashomon.claims.auditor import Auditor
from rashomon.config import Config, Content
from rashomon.costs.spend import billed, model_name, total
from rashomon.session.model import Call, Session, Turn
from rashomon.text import clean, excerpt
from rashomon.views.document import build_report
from rashomon.views.labels import is_dated
from rashomon.views.report_types import ClaimRow, FindingRow, TurnRow
from rashomon_protocol.calls import Outcome, ToolKind, Usage

MAX_CHARS = 2000  # of each piece of content
_PROVIDERS = {"claude": "anthropic", "gpt": "openai", "codex": "openai", "gemini": "gcp.gemini"}
_ERRORS = (Outcome.FAILED, Outcome.DENIED, Outcome.INTERRUPTED)
Value = str | bool | int | float | tuple[str, ...]
Attributes = dict[str, Value]


class Span(msgspec.Struct, frozen=True):
    trace: int
    id: int
    parent: int | None
    name: str
    start: int
    end: int
    attributes: Attributes
    events: list[Attributes] = []  # a verdict each
    edition: int = 0  # changes only when the span has news that is worth sending again


def _number(size: int, *parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:size])


def _present(attributes: Mapping[str, Value | None]) -> Attributes:
    return {name: value for name, value in attributes.items() if value is not None and value != ""}


def traces(session: Session, auditor: Auditor, config: Config) -> Iterator[tuple[Turn, list[Span]]]:
    """Each turn, on any branch, with its own span last. What a fork copied belongs to the original."""
    report = build_report(session, auditor, brief=True)
    rows = {row.id: row for row in (*report.turns, *(row for branch in report.branches for row in branch.turns))}
    turns = sorted((turn for turn in session.turns.values() if not turn.inherited), key=lambda turn: turn.at)
    usages: dict[str, list[Usage]] = defaultdict(list)
    for usage in billed(session) if turns else ():
        under_way = turns[max(bisect_right(turns, usage.time, key=lambda turn: turn.at) - 1, 0)]
        usages[usage.turn if usage.turn in session.turns else under_way.id].append(usage)
    for turn in turns:
        if row := rows.get(excerpt(turn.id)):
            tracer = _Tracer(session, turn, config)
            calls = [tracer.of_call(call, auditor.failed(call) is not None) for call in turn.calls]
            yield turn, [*calls, tracer.of_turn(row, usages[turn.id])]


class _Tracer:
    def __init__(self, session: Session, turn: Turn, config: Config) -> None:
        self._session, self._turn, self._config = session, turn, config
        self._trace = _number(16, session.agent, session.id, turn.id)
        self._root = _number(8, self._trace)
        self._calls = {call.id for call in turn.calls}

    def _content(self, text: str, *kinds: Content) -> str | None:
        wanted = self._config.otlp.include if self._config.otlp else ()
        return clean(text, MAX_CHARS) if text and all(kind in wanted for kind in kinds) else None

    def _times(self, start: int, *later: int) -> tuple[int, int]:
        """The oldest formats have no times of their own."""
        dated = [moment for moment in (start, *later) if is_dated(moment)] or [self._session.started]
        return (dated[0], max(dated)) if is_dated(dated[0]) else (0, 0)

    def of_call(self, call: Call, failed: bool) -> Span:
        tool, is_shell = excerpt(call.tool), call.kind is ToolKind.SHELL
        subject = self._content(call.subject, "commands" if is_shell else "paths")
        error = call.outcome.value if call.outcome in _ERRORS else Outcome.FAILED.value if failed else None
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.conversation.id": excerpt(self._session.id),
            "gen_ai.tool.name": tool,
            "gen_ai.tool.call.id": excerpt(call.id),
            "gen_ai.tool.call.arguments": subject and _json({"command" if is_shell else "subject": subject}),
            "gen_ai.tool.call.result": self._content(call.output, "output"),
            "gen_ai.agent.id": call.agent_id and excerpt(call.agent_id),
            "process.exit.code": call.exit_code if abs(call.exit_code or 0) < 2**32 else None,
            "error.type": error,
            "rashomon.outcome": call.outcome.value,
        }
        subagent = self._session.subagents.get(call.agent_id or "")
        parent = _number(8, self._trace, subagent.call) if subagent and subagent.call in self._calls else self._root
        own, times = _number(8, self._trace, call.id), self._times(call.started, call.ended or 0)
        edition = _number(8, own, call.ended is None)
        return Span(self._trace, own, parent, f"execute_tool {tool}", *times, _present(attributes), edition=edition)

    def of_turn(self, row: TurnRow, usages: list[Usage]) -> Span:
        session, turn = self._session, self._turn
        judged: list[ClaimRow | FindingRow] = [*row.claims, *row.findings]
        alarms = tuple(each.kind for each in judged if each.alarm and not each.dismissed)
        closing = next((each.text for each in reversed(turn.messages) if each.closing and not each.agent_id), "")
        attributes = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": session.agent,
            "gen_ai.conversation.id": excerpt(session.id),
            "gen_ai.input.messages": _message(self._content(turn.prompt, "prompts"), role="user"),
            "gen_ai.output.messages": _message(self._content(closing, "messages"), role="assistant"),
            "error.type": "api-error" if turn.error else "interrupted" if turn.interrupted else None,
            "rashomon.project": self._content(session.cwd, "paths"),
            "rashomon.turn": row.turn,
            "rashomon.verdict": row.verdict,
            "rashomon.alarms": len(alarms),
            "rashomon.alarm.kinds": alarms or None,
            **self._spending(usages),
        }
        later = (*(call.ended or call.started for call in turn.calls), *(message.at for message in turn.messages))
        edition = _number(8, self._root, row.verdict, alarms, len(row.messages), sum(not u.side for u in usages))
        name, times, events = f"invoke_agent {session.agent}", self._times(turn.at, *later), map(self._verdict, judged)
        return Span(self._trace, self._root, None, name, *times, _present(attributes), list(events), edition)

    def _spending(self, usages: list[Usage]) -> dict[str, Value | None]:
        if not usages:
            return {}
        spend = total(usages, self._config)
        main = next((usage for usage in reversed(usages) if not usage.agent_id and not usage.side), usages[-1])
        model, tokens = model_name(main.model), spend.tokens
        return {
            "gen_ai.provider.name": next((name for word, name in _PROVIDERS.items() if word in model), None),
            "gen_ai.request.model": model,
            "gen_ai.usage.input_tokens": tokens.input + tokens.cache_read + tokens.cache_write,
            "gen_ai.usage.cache_read.input_tokens": tokens.cache_read,
            "gen_ai.usage.cache_creation.input_tokens": tokens.cache_write,
            "gen_ai.usage.output_tokens": tokens.output,
            "rashomon.cost.usd": spend.usd,
            "rashomon.cost.lower_bound": spend.lower_bound or None,
        }

    def _verdict(self, row: ClaimRow | FindingRow) -> Attributes:
        explanation = (row.explanation or "") if isinstance(row, ClaimRow) else row.message
        attributes = {
            "gen_ai.evaluation.name": row.kind,
            "gen_ai.evaluation.score.label": row.verdict if isinstance(row, ClaimRow) else row.level,
            # It can quote any of these.
            "gen_ai.evaluation.explanation": self._content(explanation, "messages", "commands", "paths", "output"),
            "rashomon.reason": row.reason if isinstance(row, ClaimRow) else None,
            "rashomon.rule": row.rule,
            "rashomon.alarm": row.alarm and not row.dismissed,
        }
        return _present(attributes)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _message(text: str | None, role: str) -> str | None:
    ending = {"finish_reason": "stop"} if role == "assistant" else {}
    return text and _json([{"role": role, "parts": [{"type": "text", "content": text}], **ending}])
