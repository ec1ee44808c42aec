"""Reading and judging one session for the index, with the code behind `report`, so that they agree."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator

import msgspec

from rashomon.attention.states import Need, Standing
from rashomon.catalog import facts
from rashomon.catalog.sources import Source
from rashomon.config import Config
from rashomon.costs.spend import billed, total
from rashomon.record.library import Library, Located
from rashomon.record.sources import starting_folder
from rashomon.session.model import Session, Turn
from rashomon.text import clean, excerpt, printable, split_prompt
from rashomon.verify import by_hand
from rashomon.verify.gather import gather
from rashomon.verify.work import Work
from rashomon.views.document import build_report, standing
from rashomon.views.labels import is_dated
from rashomon.views.report_types import ClaimRow, FindingRow
from rashomon.worktrees import in_main_worktree
from rashomon_protocol.calls import Usage
from rashomon_protocol.errors import RashomonError
from rashomon_store import pauses
from rashomon_store.index import Summary, TurnCounts
from rashomon_store.journal import BY_HAND, SessionKey

_PROMPT_CHARS, _SUBJECT_CHARS = 20_000, 2000


class Reading(msgspec.Struct):
    summary: Summary | None  # None in a project that is never recorded
    session: str = ""  # the id that its records give
    text: str = ""
    usages: list[Usage] = []
    has_subagents: bool = False
    lasting: bool = True  # False after an error that the session's files do not explain, such as a lack of memory
    work: Work | None = None
    turns: list[TurnCounts] = []


def read_session(library: Library, key: SessionKey, source: Source, file_only: bool = False) -> Reading:
    """A session that cannot be read gets a summary that says why."""
    user = library.settings.user()
    project = source.recorded.cwd if source.recorded else ""
    try:
        project = project or (starting_folder(key.agent, source.path) if source.path else "")
        if user.never_records(project):
            return Reading(None)
        if key.agent == BY_HAND and library.journal:
            return Reading(None, work=by_hand.work_of(library.journal, key, library.settings.for_project(project)))
        return _read(library, Located(*key, source.path, source.recorded, file_only), source)
    except sqlite3.Error as error:
        raise RashomonError(f"the journal cannot be read: {error}. Run `rashomon doctor`.") from error
    except Exception as error:  # whatever one file does to a reader, the others are still listed
        known = isinstance(error, RashomonError | OSError)
        problem = str(error).replace(str(source.path), "the file") if known else f"a fault in rashomon: {error!r}"
        summary = Summary(clean(project, 1000), updated=source.updated, error=excerpt(problem, 300))
        return Reading(summary, lasting=isinstance(error, RashomonError))


def _read(library: Library, located: Located, source: Source) -> Reading:
    session, auditor = library.audit(located)
    config = library.config(session.cwd)
    if config.never_records(session.cwd):
        return Reading(None)
    report = build_report(session, auditor, brief=True)
    own = billed(session)
    spend = total(own, config)
    may_keep = _keepable(session, config, pauses.intervals(library.data), source.updated)
    turns = [turn for turn in session.turns.values() if not turn.inherited]
    summary = Summary(
        project=report.project or "",
        started=session.started if is_dated(session.started) else 0,
        updated=source.updated or session.updated,
        prompt=_first_prompt(turns, may_keep),
        calls=report.calls,
        failed=report.failed,
        verdict=report.verdict,
        findings=tuple(finding.kind for finding in report.findings),
        unbacked=tuple((c.kind, c.verdict) for c in report.claims if c.closing and c.is_questioned),
        usd=spend.usd if session.usage else None,
        priced_usd=spend.priced_usd,
        unpriced=bool(spend.unpriced),
        main_folder=clean(in_main_worktree(session.cwd), 1000),
        branches=facts.branches(session, auditor.digest, may_keep),
        commits=facts.commits(session, auditor.digest),
        model=facts.main_model(own) or facts.main_model(session.usage.values()),
        mark=facts.mark(session),
        lower_bound=spend.lower_bound,
        standing=msgspec.msgpack.encode(_kept(standing(session, auditor, report.turns), session, may_keep)),
    )

    usages = [_bare(usage, session) for usage in (*own, *(each for each in session.usage.values() if each.inherited))]
    rows: list[ClaimRow | FindingRow] = [*report.claims, *report.findings]
    work = gather(session, auditor.digest, Counter(row.kind for row in rows if row.alarm and not row.dismissed))
    text = "\n".join(dict.fromkeys(_searchable(summary, session, turns, may_keep)))
    counts = list(facts.turn_counts(session, report))
    return Reading(summary, report.session, text, usages, bool(session.subagents), work=work, turns=counts)


def _first_prompt(turns: list[Turn], may_keep: Callable[[int], bool]) -> str:
    return next((excerpt(split_prompt(turn.prompt)[0]) for turn in turns if turn.prompt and may_keep(turn.at)), "")


def _searchable(
    summary: Summary, session: Session, turns: list[Turn], may_keep: Callable[[int], bool]
) -> Iterator[str]:
    yield from (*summary.branches, *summary.commits)
    for turn in turns:
        if may_keep(turn.at):
            yield clean(turn.prompt, _PROMPT_CHARS)
        for call in turn.calls:
            if may_keep(call.started):
                yield clean(call.subject, _SUBJECT_CHARS)
                yield from (clean(change.path, _SUBJECT_CHARS) for change in call.changes)
    for snapshot in session.snapshots:
        if snapshot.calls and may_keep(snapshot.time):
            yield from (clean(change.path, _SUBJECT_CHARS) for change in snapshot.changes)


def _kept(found: Standing, session: Session, may_keep: Callable[[int], bool]) -> Standing:
    """A reason can quote any part of the session, so it is stored only if all of that may be."""
    turns = session.turns.values()
    moments = [*(turn.at for turn in turns), *(said.at for turn in turns for said in turn.messages)]
    if all(map(may_keep, (*moments, *(call.started for call in session.calls.values())))):
        return found

    def bare(needs: tuple[Need, ...]) -> tuple[Need, ...]:
        return tuple(dict.fromkeys(Need(need.state, "not kept: see its report", need.turn) for need in needs))

    return msgspec.structs.replace(found, needs=bare(found.needs), if_gone=bare(found.if_gone))


def _keepable(session: Session, config: Config, paused: list[pauses.Interval], updated: int) -> Callable[[int], bool]:
    """Whether text from a given moment may be stored."""
    excluded = set(filter(config.never_records, {call.cwd for call in session.calls.values()}))
    entered = [call.started for call in session.calls.values() if call.cwd in excluded]
    blind = paused + ([(min(entered), pauses.FOREVER)] if entered else [])

    def may_keep(moment: int) -> bool:
        return not any(start <= (moment if is_dated(moment) else updated) <= end for start, end in blind)

    return may_keep


def _bare(usage: Usage, session: Session) -> Usage:
    """Only what totals need, in values that SQLite can hold."""
    time = next((moment for moment in (usage.time, session.started) if is_dated(moment)), 0)
    names = {"id": printable(usage.id), "model": excerpt(usage.model, 200), "geo": excerpt(usage.geo)}
    return msgspec.structs.replace(usage, time=time, turn=None, agent_id=None, **names)
