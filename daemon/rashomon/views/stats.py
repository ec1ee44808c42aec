"""`stats`: turns, claims, alarms and cost, split one way. A rate never stands without its count."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from rashomon.config import Config
from rashomon.costs.prices import plain_name
from rashomon.costs.spend import Spend, brief_dollars, model_name, total
from rashomon.text import plural
from rashomon.views.columns import Cell, Column, Sheet
from rashomon.views.labels import home_relative, local_time
from rashomon_protocol.calls import Usage
from rashomon_store.index import Row, TurnCounts

Dated = TypeVar("Dated", TurnCounts, Usage)
_FIGURES = tuple(Column(title, right=True) for title in ("TURNS", "CLAIMS", "BACKED", "ALARMED", "COST"))
_KEY = (
    "BACKED: closing claims that the record proves. The rest are not all false. ALARMED: turns with "
    "an alarm that was not dismissed. Costs are API-equivalent."
)


class Counts(msgspec.Struct):
    sessions: int
    turns: int
    claims: int
    backed: int
    alarms: int
    alarmed_turns: int
    spend: Spend


class Stats(msgspec.Struct):
    since: str | None
    by: str
    whole: Counts
    groups: dict[str, Counts]
    unreadable: int


def _group(by: str, item: TurnCounts | Usage, row: Row) -> str:
    if by == "model":
        return model_name(plain_name(item.model))
    if by == "week":
        return local_time(item.time, "%G-W%V") or "undated"
    return row.agent if by == "agent" else row.shared_project or "unknown"


def _split(by: str, items: Sequence[tuple[Dated, Row]]) -> dict[str, list[tuple[Dated, Row]]]:
    groups = defaultdict(list)
    for item, row in items:
        groups[_group(by, item, row)].append((item, row))
    return groups


def _counts(turns: Sequence[tuple[TurnCounts, Row]], responses: Sequence[tuple[Usage, Row]], config: Config) -> Counts:
    return Counts(
        sessions=len({row.session for _, row in turns} | {row.session for _, row in responses}),
        turns=len(turns),
        claims=sum(turn.claims for turn, _ in turns),
        backed=sum(turn.backed for turn, _ in turns),
        alarms=sum(turn.alarms for turn, _ in turns),
        alarmed_turns=sum(bool(turn.alarms) for turn, _ in turns),
        spend=total((usage for usage, _ in responses), config) if responses or not turns else Spend(usd=None),
    )


def count(
    turns: Sequence[tuple[TurnCounts, Row]],
    responses: Sequence[tuple[Usage, Row]],
    unreadable: int,
    since: int,
    by: str,
    config: Config,
) -> Stats:
    """A turn counts for the model that led it, and each response's cost for the model that gave it."""
    taken, spent = _split(by, turns), _split(by, responses)
    names = sorted({*taken, *spent}, key=lambda name: (0 if by == "week" else -len(taken[name]), name))
    groups = {name: _counts(taken[name], spent[name], config) for name in names}
    whole = _counts(turns, responses, config)
    if unreadable:
        whole.spend = msgspec.structs.replace(whole.spend, lower_bound=True)
    return Stats(local_time(since, "%Y-%m-%d %H:%M"), by, whole, groups, unreadable)


def _flat(counts: Counts) -> dict[str, Any]:
    fields = msgspec.to_builtins(counts)
    spend = fields.pop("spend")
    return {**fields, **spend}


def as_document(stats: Stats) -> dict[str, Any]:
    groups = [{stats.by: name, **_flat(counts)} for name, counts in stats.groups.items()]
    return {
        "since": stats.since,
        "by": stats.by,
        **_flat(stats.whole),
        "unreadable": stats.unreadable,
        "groups": groups,
    }


def _with_rate(part: int, whole: int) -> str:
    if not whole:
        return "-"
    rate = f"{part / whole:.1%}" if part < whole else "100%"
    return f"{part:,} {f'({rate})':>7}"


def _cells(label: Cell, counts: Counts) -> list[Cell]:
    rates = _with_rate(counts.backed, counts.claims), _with_rate(counts.alarmed_turns, counts.turns)
    return [label, f"{counts.turns:,}", f"{counts.claims:,}", *rates, brief_dollars(counts.spend)]


def print_stats(stats: Stats) -> None:
    sheet, since = Sheet(), f" since {stats.since}" if stats.since else ""
    sheet.line((f"{plural(stats.whole.sessions, 'session')}{since}", "bold"))
    if stats.groups:
        sheet.line()
        rows = [_cells(home_relative(name), counts) for name, counts in stats.groups.items()]
        first = Column(stats.by.upper(), gives_way=True, keeps_end=True)
        sheet.table((first, *_FIGURES), [*rows, _cells(("Total", "bold"), stats.whole)])
        sheet.line()
        sheet.paragraph(_KEY + " +? marks unpriced usage." * bool(stats.whole.spend.unpriced), "dim")
    if stats.unreadable:
        sheet.paragraph(f"Left out: {plural(stats.unreadable, 'unreadable session')}.", "yellow")
