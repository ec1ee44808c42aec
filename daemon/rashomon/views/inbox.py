"""`inbox` on a terminal and as JSON."""

import os
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from rashomon.agents import AGENTS
from rashomon.attention.states import RANKS, Need, Standing, State, state_of
from rashomon.text import plural, printable
from rashomon.views.columns import Cell, Sheet, cell_width, fit
from rashomon.views.labels import home_relative, iso_time
from rashomon.views.listing import age, one_line, unique_prefix
from rashomon.views.words import STYLES
from rashomon_store.index import Row

_GUTTER = 10
_MOST_REASONS = 3
_NAME_COLUMNS = 22
_decode = msgspec.msgpack.Decoder(Standing).decode


class Item(NamedTuple):
    state: State
    needs: tuple[Need, ...]
    row: Row


def _needs(row: Row, now: int) -> tuple[Need, ...]:
    if row.error:  # unknown is never done
        return (Need(State.DIED, f"its record cannot be read: {row.error}"),)
    return _decode(row.standing).at(now, row.updated)


def items_of(rows: Iterable[Row], now: int) -> list[Item]:
    """Worst first, and otherwise in the order given. Replays and unused forks are nobody's work."""
    items = (Item(state_of(needs := _needs(row, now)), needs, row) for row in rows if not row.mark)
    return sorted(items, key=lambda item: RANKS[item.state])


def _resume(row: Row) -> str | None:
    """A client finds a session only in its own file, and some only from the folder that it began in."""
    if not row.path or not row.session.isprintable():
        return None
    agent = AGENTS[row.agent]
    command = f"{agent.program} {agent.resume} {shlex.quote(row.session)}"
    if not row.project or not row.project.isprintable():
        return command
    short = home_relative(row.project)
    return f"cd {f'~/{shlex.quote(short[2:])}' if short.startswith('~/') else shlex.quote(row.project)} && {command}"


def as_document(item: Item) -> dict[str, Any]:
    row = item.row
    return {
        "session": row.session,
        "state": item.state,
        "reasons": [need.line for need in item.needs],
        "project": row.project or None,
        "branch": row.branch or None,
        "prompt": row.prompt or None,
        "model": row.model or None,
        "resume": _resume(row),
        "agent": row.agent,
        "changed": iso_time(row.updated),
    }


def _lines(item: Item, name: str, width: int) -> Iterator[Sequence[Cell]]:
    row, margin, room = item.row, " " * _GUTTER, width - _GUTTER
    project = one_line(os.path.basename(row.shared_project.rstrip("/")) or row.project)
    place = "  ".join(fit(each, _NAME_COLUMNS) for each in (project, row.branch) if each)
    facts = fit(f"  {age(row.updated)}  {name}".removeprefix("" if place else "  "), max(8, room - cell_width(place)))
    yield (item.state.value.ljust(_GUTTER), STYLES[item.state]), (place, "bold"), (facts, "dim")
    if row.prompt:
        yield margin, (f"“{fit(row.prompt, room - 2)}”", "dim")
    for need in item.needs[:_MOST_REASONS]:
        text = need.line if need.state is item.state else f"{need.state}: {need.line}"
        columns = max(8, room * len(text) // max(cell_width(text), 1))
        for line in textwrap.wrap(text, columns, break_on_hyphens=False, max_lines=3, placeholder=" …"):
            yield margin, fit(line, room)
    if len(item.needs) > _MOST_REASONS:
        yield margin, f"and {len(item.needs) - _MOST_REASONS} more in its report"
    if item.state not in (State.RUNNING, State.DONE) and (command := _resume(row)):
        # It is broken only where a shell reads on, so that it can be copied.
        first, joint, second = printable(command).rpartition(" && ")
        for part in (f"{first} &&", second) if joint and cell_width(command) > room else (command,):
            yield margin, (part, "dim")


def print_inbox(shown: Sequence[Item], items: Sequence[Item], since: str) -> None:
    sheet, everyone = Sheet(), sorted(item.row.session for item in items)
    for item in shown:
        name = one_line(unique_prefix(item.row.session, everyone))
        print(*map(sheet.render, _lines(item, name, sheet.width)), "", sep="\n")
    counts = Counter(item.state for item in items)
    period = f"{'in the last' if since[:1].isdigit() and since[-1:].isalpha() else 'since'} {one_line(since)}"
    tally = ", ".join(f"{count:,} {state}" for state, count in counts.items())
    sheet.paragraph(f"{plural(len(items), 'session')} {period}:" if items else f"No session {period}.")
    sheet.paragraph(tally, indent=2)
    if (open_ones := len(items) - counts[State.DONE]) > len(shown):
        sheet.paragraph(f"{open_ones - len(shown):,} more are not shown; --limit 0 lists all.", "dim")
    hint = "Next: rashomon report SESSION" if open_ones > counts[State.RUNNING] else "Nothing needs you."
    sheet.paragraph(f"{hint if items else 'Look further back with --since 1w.'}", "dim")
