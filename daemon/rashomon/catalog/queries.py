"""Questions about all sessions. Each brings the index up to date first."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from rashomon.catalog.refresh import Catalog, Progress, consult
from rashomon.catalog.sources import Source
from rashomon.record.library import Library
from rashomon_protocol.calls import Usage
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_store import index as storage
from rashomon_store.index import Index, Row, Summary, TurnCounts
from rashomon_store.journal import SessionKey

if TYPE_CHECKING:
    from rashomon.verify.work import Work


class Filter(msgspec.Struct, frozen=True):
    agent: str | None = None
    since: int = 0
    project: str = ""  # part of the working directory, in any case
    flagged: bool = False
    search: str = ""

    def admits(self, row: Row) -> bool:
        return (
            self.agent in (None, row.agent)
            and row.updated >= self.since
            and any(self.project.casefold() in folder.casefold() for folder in (row.project, row.main_folder))
            and (not self.flagged or row.verdict == "FLAGGED")
        )


def _row(key: SessionKey, source: Source, summary: Summary) -> Row:
    recorded = bool(source.spooled or (source.recorded and source.recorded.count))
    return Row(**msgspec.structs.asdict(summary), agent=key.agent, session=key.id, path=source.name, recorded=recorded)


def _newest_first(rows: Iterable[Row], wanted: Filter) -> list[Row]:
    return sorted(filter(wanted.admits, rows), key=lambda row: (-row.updated, row.session))


def find_sessions(library: Library, wanted: Filter, progress: Progress | None = None) -> list[Row]:
    def rows(catalog: Catalog) -> list[Row]:
        found = catalog.sessions
        if wanted.search:
            named, commit = catalog.index.search(wanted.search), wanted.search.lower()
            found = {key: each for key, each in found.items() if key in named or each[1].made(commit)}
        return _newest_first((_row(key, *each) for key, each in found.items()), wanted)

    return consult(library, rows, progress)


def every_session(library: Library, progress: Progress | None = None) -> list[Row]:
    """Newest first. Erased sessions and projects that are never recorded are not among them."""
    return find_sessions(library, Filter(), progress)


def find_sessions_under(root: Path, library: Library, wanted: Filter, progress: Progress) -> list[Row]:
    """The session files in `root`, each judged alone. Nothing is stored."""
    from rashomon.catalog.files import sources_under
    from rashomon.catalog.summarise import read_session

    library.config("")
    erased = {found.key for found in library.journal.sessions() if found.erased} if library.journal else set()
    candidates = [
        (key, source)
        for key, source in sources_under(root)
        if key not in erased and wanted.agent in (None, key.agent) and source.updated >= wanted.since
    ]
    rows = []
    for done, (key, source) in enumerate(candidates):
        progress(done, len(candidates))
        reading = read_session(library, key, source, file_only=True)
        search = wanted.search.casefold()
        if reading.summary and (search in reading.text.casefold() or reading.summary.made(search)):
            rows.append(_row(SessionKey(key.agent, reading.session or key.id), source, reading.summary))
    return _newest_first(rows, wanted)


def activity_since(
    library: Library, since: int, progress: Progress
) -> tuple[list[tuple[TurnCounts, Row]], list[tuple[Usage, Row]], int]:
    """Each turn and each model response once, with its session; and how many sessions could not be read."""

    def activity(catalog: Catalog) -> tuple[list[tuple[TurnCounts, Row]], list[tuple[Usage, Row]], int]:
        rows = {key: _row(key, *each) for key, each in catalog.sessions.items()}
        once: dict[str, tuple[Usage, Row]] = {}
        for key, usage in catalog.index.usage_since(since):
            # A copy made while the response was still streaming has fewer output tokens.
            if key in rows and (usage.id not in once or usage.output > once[usage.id][0].output):
                once[usage.id] = usage, rows[key]
        turns = [(t, rows[key]) for key, own in catalog.index.turns() if key in rows for t in own if t.time >= since]
        return turns, list(once.values()), sum(bool(row.error) and row.updated >= since for row in rows.values())

    return consult(library, activity, progress)


def responses_since(library: Library, since: int, progress: Progress) -> tuple[list[tuple[Usage, str]], int]:
    """Each model response once, with its project; and how many sessions of that time could not be read."""
    _, responses, unreadable = activity_since(library, since, progress)
    return [(usage, row.shared_project) for usage, row in responses], unreadable


def every_work(library: Library, progress: Progress | None = None) -> "dict[str, Work]":
    """What `verify` needs of each session that has any, by its id."""
    from rashomon.verify.work import Work

    decode = msgspec.msgpack.Decoder(Work).decode
    return consult(library, lambda catalog: {key.id: decode(work) for key, work in catalog.index.work()}, progress)


def purge(data: DataDir, keys: Iterable[SessionKey]) -> None:
    """Removes all trace of these sessions from the index. Leave their tombstones first, or they can come back."""
    if not data.index.exists() or not (keys := list(keys)):
        return
    try:
        with Index(data.index) as index:
            index.remove(keys)
            if index.scrub():
                return
    except (sqlite3.Error, RashomonError):
        pass
    storage.discard(data.index)  # damaged, held open or short of space: it can be rebuilt
