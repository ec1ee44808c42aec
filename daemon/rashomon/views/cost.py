"""Spend, split up: one session's by turn, subagent and model, or all sessions' in one way."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from rashomon.config import Config
from rashomon.costs.prices import plain_name
from rashomon.costs.spend import Spend, billed, brief_dollars, dollars, model_name, price_hint, total
from rashomon.session.model import Session
from rashomon.text import excerpt, plural
from rashomon.views.columns import Cell, Column, Sheet, fit
from rashomon.views.labels import home_relative, local_time, turn_numbers
from rashomon.views.listing import unique_prefix
from rashomon.views.words import short_id
from rashomon_protocol.calls import Usage
from rashomon_store.index import Row

Key = TypeVar("Key")
_FIGURES = tuple(Column(title, right=True) for title in ("INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT", "COST"))
_GROUPINGS: dict[str, Callable[[Usage, str], str]] = {
    "day": lambda usage, _: local_time(usage.time, "%Y-%m-%d") or "undated",
    "project": lambda _, project: project or "unknown",
    "model": lambda usage, _: model_name(usage.model),
    "session": lambda _, session: session,
}


class Share(msgspec.Struct):
    label: str
    facts: dict[str, Any]  # what names it in JSON
    spend: Spend
    about: str = ""  # for a line under its row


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
    labels = {name: plain_name(name) if by == "model" else home_relative(name) for name in spends}
    uses = Counter(labels.values())
    shares = [
        Share(labels[name] if uses[labels[name]] == 1 else name, {by: name}, spend)
        for name, spend in sorted(spends.items())
    ]
    return shares if by == "day" else sorted(shares, key=lambda share: -share.spend.priced_usd)


def _turn_shares(session: Session, usages: list[Usage], config: Config) -> list[Share]:
    numbers, active = turn_numbers(session), {turn.id for turn in session.branch()}
    turns = []
    for identity, spend in _split(((u.turn if u.turn in numbers else None, u) for u in usages), config).items():
        if identity is None:
            turns.append(Share("outside any turn", {"turn": None, "active": False, "prompt": None}, spend))
            continue
        prompt = excerpt(session.turns[identity].prompt)
        label = f"{numbers[identity]}{'' if identity in active else ' (left)'} {prompt}"
        turns.append(Share(label, {"turn": numbers[identity], "active": identity in active, "prompt": prompt}, spend))
    return turns


def _subagent_shares(session: Session, usages: list[Usage], config: Config) -> list[Share]:
    subagents = []
    for identity, spend in _split(((u.agent_id, u) for u in usages if u.agent_id), config).items():
        known = session.subagents.get(identity)
        about = excerpt(known.description or known.kind) if known else ""
        subagents.append(
            Share(about or excerpt(identity), {"subagent": excerpt(identity), "description": about}, spend)
        )
    return subagents


def session_bill(session: Session, config: Config) -> Bill:
    usages = sorted(billed(session), key=lambda usage: usage.time)
    models = _shares("model", _split(((model_name(usage.model), usage) for usage in usages), config))
    bill = Bill(
        f"Session {short_id(excerpt(session.id))} ({session.agent})",
        {"agent": session.agent, "session": excerpt(session.id)},
        total(usages, config),
        {
            "turn": _turn_shares(session, usages, config),
            "subagent": _subagent_shares(session, usages, config),
            "model": models,
        },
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


def bill_by_session(responses: list[tuple[Usage, Row]], since: int, unreadable: int, config: Config) -> Bill:
    bill = overall_bill([(usage, row.session) for usage, row in responses], since, "session", unreadable, config)
    rows = {row.session: row for _, row in responses}
    everyone = sorted(rows)
    for share in bill.splits["session"]:
        row = rows[share.facts["session"]]
        share.label = excerpt(unique_prefix(row.session, everyone))
        share.about = " · ".join(filter(None, (os.path.basename(row.shared_project), row.branch, row.prompt)))
        about = {"project": row.shared_project, "branch": row.branch, "model": row.model, "prompt": row.prompt}
        share.facts |= {"agent": row.agent} | {name: value or None for name, value in about.items()}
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
    return (label, *counts, (brief_dollars(spend), "yellow" if spend.usd is None else ""))


def _print_splits(sheet: Sheet, bill: Bill) -> None:
    rows: list[tuple[Cell, ...]] = []
    under: dict[int, str] = {}  # by line of the table
    for by, shares in bill.splits.items():
        if shares:
            rows.append(((f"By {by}", "bold"), *("" for _ in _FIGURES)))
        for share in shares:
            rows.append(_row(f"  {share.label}", share.spend))
            under[len(rows)] = share.about
    first = Column("", gives_way=True, keeps_end=bill.facts.get("by") in ("project", "model"))
    for number, line in enumerate(sheet.layout((first, *_FIGURES), [*rows, _row(("Total", "bold"), bill.spend)])):
        sheet.line(line)
        if about := under.get(number):
            sheet.line("    ", (fit(excerpt(about, 300), sheet.width - 4), "dim"))


def print_bill(bill: Bill) -> None:
    sheet, spend = Sheet(), bill.spend
    sheet.line((bill.title, "bold"))
    if spend.responses or spend.usd is not None:
        sheet.line((dollars(spend), "bold"), f" API-equivalent, for {plural(spend.responses, 'response')}")
    if any(bill.splits.values()):
        sheet.line()
        _print_splits(sheet, bill)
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
