"""Spend, split up: one session's by turn, subagent and model, or all sessions' by day, project or model."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from rashomon.config import Config
from rashomon.costs.spend import Spend, billed, dollars, model_name, price_hint, total
from rashomon.session.model import Session
from rashomon.text import excerpt, plural
from rashomon.views.columns import Cell, Column, Sheet
from rashomon.views.labels import home_relative, local_time, turn_numbers
from rashomon.views.words import short_id
from rashomon_protocol.calls import Usage

Key = TypeVar("Key")
_FIGURES = tuple(Column(title, right=True) for title in ("INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT", "COST"))
_GROUPINGS: dict[str, Callable[[Usage, str], str]] = {
    "day": lambda usage, _: local_time(usage.time, "%Y-%m-%d") or "undated",
    "project": lambda _, project: project or "unknown",
    "model": lambda usage, _: model_name(usage.model),
}


class Share(msgspec.Struct):
    label: str
    facts: dict[str, Any]  # what names it in JSON
    spend: Spend


class Bill(msgspec.Struct):
    title: str
    facts: dict[str, Any]
    spend: Spend
    splits: dict[str, list[Share]]  # by "turn", "model" and so on
    inherited: Spend | None = None
    notes: list[str] = []


def _split(keyed: Iterable[tuple[Key, Usage]], config: Config) -> dict[Key, Spend]:
    groups: dict[Key, list[Usage]] = defaultdict(list)
    for key, usage in keyed:
        groups[key].append(usage)
    return {key: total(usages, config) for key, usages in groups.items()}


def _shares(by: str, spends: dict[str, Spend]) -> list[Share]:
    shares = [Share(home_relative(name), {by: name}, spend) for name, spend in sorted(spends.items())]
    return shares if by == "day" else sorted(shares, key=lambda share: -share.spend.priced_usd)


def session_bill(session: Session, config: Config) -> Bill:
    usages = sorted(billed(session), key=lambda usage: usage.time)
    numbers, active = turn_numbers(session), {turn.id for turn in session.branch()}
    turns, subagents = [], []
    for identity, spend in _split(((u.turn if u.turn in numbers else None, u) for u in usages), config).items():
        if identity is None:
            turns.append(Share("outside any turn", {"turn": None, "active": False, "prompt": None}, spend))
            continue
        prompt = excerpt(session.turns[identity].prompt)
        label = f"{numbers[identity]}{'' if identity in active else ' (left)'} {prompt}"
        turns.append(Share(label, {"turn": numbers[identity], "active": identity in active, "prompt": prompt}, spend))
    for identity, spend in _split(((u.agent_id, u) for u in usages if u.agent_id), config).items():
        known = session.subagents.get(identity)
        about = excerpt(known.description or known.kind) if known else ""
        subagents.append(
            Share(about or excerpt(identity), {"subagent": excerpt(identity), "description": about}, spend)
        )
    models = _shares("model", _split(((model_name(usage.model), usage) for usage in usages), config))
    bill = Bill(
        f"Session {short_id(excerpt(session.id))} ({session.agent})",
        {"agent": session.agent, "session": excerpt(session.id)},
        total(usages, config),
        {"turn": turns, "subagent": subagents, "model": models},
    )
    if copied := [usage for usage in session.usage.values() if usage.inherited]:
        bill.inherited = total(copied, config)
    if not session.usage and (session.gaps or any(turn.calls or turn.messages for turn in session.turns.values())):
        bill.spend = Spend(usd=None)
        bill.notes.append("This session's record holds no token usage, so its cost is unknown.")
    if gaps := len(session.gaps):
        bill.notes.append(f"The record has {plural(gaps, 'gap')}, so the true cost may be higher.")
    bill.notes += _lower_bound(usages)
    return bill


def _lower_bound(usages: Iterable[Usage]) -> list[str]:
    reasons = sorted({excerpt(usage.partial) for usage in usages if usage.partial})
    return [f"This is a lower bound: {'; '.join(reasons)}."] if reasons else []


def overall_bill(usages: list[tuple[Usage, str]], since: int, by: str, unreadable: int, config: Config) -> Bill:
    """From each response, once, with its session's project."""
    start = local_time(since, "%Y-%m-%d %H:%M")
    spends = _split(((_GROUPINGS[by](usage, project), usage) for usage, project in usages), config)
    title = f"All sessions since {start}" if start else "All sessions"
    facts = {"since": start, "by": by, "unreadable": unreadable}
    bill = Bill(title, facts, total((usage for usage, _ in usages), config), {by: _shares(by, spends)})
    bill.notes += _lower_bound(usage for usage, _ in usages)
    if unreadable:
        bill.spend = msgspec.structs.replace(bill.spend, lower_bound=True)
        bill.notes.append(f"Left out: {plural(unreadable, 'unreadable session')}. See `rashomon sessions list`.")
    return bill


def as_document(bill: Bill) -> dict[str, Any]:
    splits = {
        f"{by}s": [share.facts | msgspec.to_builtins(share.spend) for share in shares]
        for by, shares in bill.splits.items()
    }
    rest = {"basis": "api-equivalent", "inherited": bill.inherited, "notes": bill.notes}
    return {**msgspec.to_builtins(bill.spend), **bill.facts, **splits, **rest}


def _tokens(count: int) -> str:
    if count >= 10**9:
        return f"{count / 1e9:.2f}B"
    return f"{count / 1e6:.1f}M" if count >= 10**6 else f"{count:,}"


def _row(label: Cell, spend: Spend) -> tuple[Cell, ...]:
    tokens = spend.tokens
    counts = map(_tokens, (tokens.input, tokens.cache_read, tokens.cache_write, tokens.output))
    return (label, *counts, (dollars(spend), "yellow" if spend.usd is None else ""))


def print_bill(bill: Bill) -> None:
    sheet, spend = Sheet(), bill.spend
    sheet.line((bill.title, "bold"))
    if spend.responses or spend.usd is not None:
        sheet.line((dollars(spend), "bold"), f" API-equivalent, for {plural(spend.responses, 'response')}")
    rows: list[tuple[Cell, ...]] = []
    for by, shares in bill.splits.items():
        if shares:
            rows.append(((f"By {by}", "bold"), *("" for _ in _FIGURES)))
            rows += [_row(f"  {share.label}", share.spend) for share in shares]
    if rows:
        sheet.line()
        first = Column("", gives_way=True, keeps_end="project" in bill.splits)
        sheet.table((first, *_FIGURES), [*rows, _row(("Total", "bold"), spend)])
        sheet.line()
    if bill.inherited:
        sheet.paragraph(f"Not counted: {dollars(bill.inherited)} from before the fork, which is its parent's.")
    for note in bill.notes:
        sheet.paragraph(note, "yellow")
    for model in spend.unpriced:
        sheet.paragraph(f"{model} is unpriced. Add its rates per million tokens to the config:", "yellow")
        sheet.paragraph(price_hint(model), indent=2)
    if spend.priced_usd:
        sheet.paragraph("Dollars are what the API would charge; a subscription is billed otherwise.", "dim")
