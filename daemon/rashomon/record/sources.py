"""Folding a session from its sources, outside the daemon."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from rashomon.record import journal_entries
from rashomon.session.builder import SessionBuilder
from rashomon.session.folding import fold
from rashomon.session.follow import Follower
from rashomon.session.load import load_file
from rashomon.session.model import Session
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Record
from rashomon_store import pauses
from rashomon_store.journal import Journal, Recorded, SessionKey
from rashomon_store.spool import Spool

AfterEach = Callable[[SessionBuilder], None] | None


def from_file(path: Path, after_each: AfterEach = None) -> Session:
    """A client's session file, or an export."""
    from rashomon.agents.exports import read_export

    return (read_export(path) if path.is_file() else None) or load_file(path, after_each)


def starting_folder(agent: str, path: Path) -> str:
    builder = SessionBuilder(agent)
    try:
        for _ in fold(builder, islice(Follower(agent, path).poll(), 100), batch=1):
            if builder.session.cwd:
                break
    except (OSError, RashomonError):
        return ""
    return builder.session.cwd


def _unfiled_losses(data: DataDir, recorded: Recorded | None) -> Iterator[journal_entries.Entry]:
    """While the disk is full, the daemon cannot write these gaps down."""
    for marker, minute in Spool(data.spool).losses():
        with suppress(FileNotFoundError):
            yield from journal_entries.loss_gap(
                recorded, marker.name, minute, marker.stat().st_mtime_ns - minute, "disk-full"
            )


def joined(
    key: SessionKey,
    path: Path | None,
    journal: Journal | None,
    spooled: Sequence[journal_entries.Arrival],
    data: DataDir,
    after_each: AfterEach = None,
) -> Session:
    """What the journal would hold if a daemon had taken in everything by now."""
    builder = SessionBuilder(*key)
    recorded = journal.session(key) if journal else None
    blind = journal_entries.blind_times(recorded, pauses.intervals(data))

    def records() -> Iterator[Record]:
        yield from journal_entries.tombstone_gap(recorded)
        if journal:
            yield from (record for _, record in journal.records(key))
        for arrival in spooled:
            if not (journal and journal.has(key, arrival.frame.id)):
                entries = journal_entries.blind_gap(arrival.frame.time, blind)
                entries = journal_entries.hook_entries(arrival, arrival.frame.time) if entries is None else entries
                yield from (record for _, record in entries)
        yield from (record for _, record in _unfiled_losses(data, recorded))
        if path:
            follower = Follower(key.agent, path, recorded.cursor if recorded else None)
            lines = journal_entries.FileEntries(journal_entries.time_at_cursor(recorded))
            for record in chain(follower.poll(slim=True), follower.outputs(builder)):
                yield from (kept for _, kept in lines.entries(record, blind))

    for _ in fold(builder, records()):
        if after_each:
            after_each(builder)
    session = builder.session
    session.path = str(path) if path else None
    session.cwd = session.cwd or (recorded.cwd if recorded else "")
    return session
