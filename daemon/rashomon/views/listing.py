"""`sessions list` on a terminal and as JSON."""

import os
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import Any

from rashomon.costs.prices import plain_name
from rashomon.costs.spend import amount
from rashomon.text import plural, printable
from rashomon.views.columns import Cell, Column, Sheet, fit
from rashomon.views.labels import home_relative, iso_time
from rashomon.views.words import FINDING_LABELS, STYLES, UNCHECKED, claim_label, short_id
from rashomon_store.index import Row

_AGES = (("w", 604_800), ("d", 86_400), ("h", 3600), ("m", 60))
_WIDE = 100
_COLUMNS = (
    Column("SESSION"),
    Column("AGE", right=True),
    Column("AGENT"),
    Column("PROJECT", gives_way=True),
    Column("CALLS", right=True),
    Column("FAIL", right=True),
    Column("FIND", right=True),
    Column("COST", right=True),
    Column("VERDICT"),
)
_WIDE_TITLES = {"AGE": "CHANGED", "FAIL": "FAILED", "FIND": "FINDINGS"}


def as_document(row: Row) -> dict[str, Any]:
    return {
        "agent": row.agent,
        "session": row.session,
        "path": row.path,
        "project": row.shared_project or None,
        "folder": row.project or None,
        "branch": row.branch or None,
        "branches": row.branches,
        "commits": row.commits,
        "model": row.model or None,
        "mark": row.mark or None,
        "calls": row.calls,
        "failed": row.failed,
        "verdict": row.verdict,
        "changed": iso_time(row.updated),
        "started": iso_time(row.started),
        "prompt": row.prompt or None,
        "findings": row.findings,
        "unbacked": [{"kind": kind, "verdict": verdict} for kind, verdict in row.unbacked],
        "usd": row.usd,
        "lower_bound": row.lower_bound,
        "recorded": row.recorded,
        "error": row.error,
    }


def age(moment: int) -> str:
    seconds = (time.time_ns() - moment) // 10**9
    return next((f"{seconds // length}{unit}" for unit, length in _AGES if seconds >= length), "now") if moment else "-"


def _cost(row: Row) -> str:
    if row.usd is not None:
        return "≥" * row.lower_bound + amount(row.usd)
    return f"{amount(row.priced_usd)}+?" if row.priced_usd else "unpriced" if row.unpriced else "-"


def unique_prefix(name: str, everyone: Sequence[str]) -> str:
    """A short id that starts none of the others, which are sorted."""
    at = bisect_left(everyone, name)
    neighbours = [other for other in everyone[max(0, at - 1) : at + 2] if other != name]
    # A time-ordered id's first 13 characters give the millisecond.
    usual = len(name) if (short := short_id(name)) == name else min(len(short), 13)
    prefixes = (name[:length] for length in range(usual, len(name)))
    return next((prefix for prefix in prefixes if not any(other.startswith(prefix) for other in neighbours)), name)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _is_only_unchecked(row: Row) -> bool:
    return row.verdict == "REVIEW" and not row.unbacked


def _style(row: Row) -> str:
    return STYLES[UNCHECKED if _is_only_unchecked(row) else row.verdict]


def _cells(row: Row, name: str, wide: bool) -> list[Cell]:
    problems = len(row.findings) + len(row.unbacked)
    counts = ["-"] * 3 if row.error else [f"{number:,}" for number in (row.calls, row.failed, problems)]
    cells: list[Cell] = [
        name,
        age(row.updated),
        row.agent if wide else row.agent.partition("-")[0],
        one_line(os.path.basename(row.shared_project.rstrip("/")) or row.project) or "-",
        *((count, "dim" if count == "0" else "") for count in counts),
        _cost(row),
        ("ERROR", "bold red") if row.error else (row.verdict, _style(row)),
    ]
    return cells


def _about(row: Row) -> str:
    facts = (row.mark and f"[{row.mark}]", fit(row.branch, 28), fit(plain_name(row.model), 24), row.prompt)
    return one_line(" · ".join(filter(None, facts)))


def _reasons(row: Row) -> str:
    unchecked = [f"claims {UNCHECKED}"] * _is_only_unchecked(row)
    claims = (f"“{claim_label(kind, None)}” {verdict.lower()}" for kind, verdict in row.unbacked)
    kinds = Counter([*unchecked, *claims, *(FINDING_LABELS.get(kind, kind) for kind in row.findings)])
    return ", ".join(kind if count == 1 else f"{kind} ×{count}" for kind, count in kinds.items())


def print_listing(rows: Sequence[Row], limit: int) -> None:
    sheet, shown = Sheet(), rows[: limit or None]
    wide = sheet.width >= _WIDE
    columns = list(_COLUMNS)
    if wide:
        columns = [column._replace(title=_WIDE_TITLES.get(column.title, column.title)) for column in columns]
    everyone = sorted({row.session for row in rows})
    names = [fit(one_line(unique_prefix(row.session, everyone)), 36) for row in shown]
    heading, *lines = sheet.layout(columns, (_cells(row, name, wide) for row, name in zip(shown, names, strict=True)))
    sheet.line(heading)
    for row, line in zip(shown, lines, strict=True):
        sheet.line(line)
        if about := _about(row):
            sheet.line("  ", (fit(about, sheet.width - 2), "dim"))
    for row, name in zip(shown, names, strict=True):
        if row.error or row.verdict in ("FLAGGED", "REVIEW"):
            sheet.line()
            sheet.paragraph(f"{name}: {row.error or _reasons(row)}", "" if row.error else _style(row))
            path = home_relative(row.path) if row.path else "(its file is gone; the record is kept)"
            sheet.line("  ", (printable(path), "dim"))  # never wrapped, so that it can be copied
    sheet.line()
    more = f"{len(shown)} of {plural(len(rows), 'session')}; --limit 0 lists all. " if len(shown) < len(rows) else ""
    key = "" if wide else "FAIL: failed calls. FIND: findings and unbacked claims. "
    sheet.paragraph(f"{more}{key}Costs are API-equivalent. Next: rashomon report SESSION", "dim")
