"""Which sessions there are, and a stamp that changes when one must be read again. Only stats, no reading."""

import hashlib
import os
from pathlib import Path

import msgspec

from rashomon.agents import AGENTS
from rashomon.catalog.scan import session_files
from rashomon.record.library import Library
from rashomon_protocol import __version__
from rashomon_store.index import Entry
from rashomon_store.journal import Recorded, SessionKey

FileState = tuple[int, int, int, int] | None


class Source(msgspec.Struct, gc=False):
    name: str | None = None  # the path of the client's own file; thousands of Path objects would be slow
    state: FileState = None
    recorded: Recorded | None = None
    spooled: int = 0  # events that no daemon has taken in yet
    last_event: int = 0

    @property
    def path(self) -> Path | None:
        return Path(self.name) if self.name else None

    @property
    def updated(self) -> int:
        return max(self.state[0] if self.state else 0, self.last_event)


def file_state(path: str | bytes) -> FileState:
    """The change time is in it because a copy can keep a file's size and date, and a chmod can make it readable."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def find_sources(library: Library) -> dict[SessionKey, Source]:
    sources = {
        SessionKey(name, session): Source(path, file_state(path))
        for name, home in library.homes.items()
        for session, path in session_files(AGENTS[name], home, library.data).items()
    }
    for key, arrivals in library.spooled.items():
        source = sources.setdefault(key, Source())
        source.spooled, source.last_event = len(arrivals), max(arrival.frame.time for arrival in arrivals)
        _named_by_hooks(source, arrivals[0].hook.transcript)
    for recorded in library.journal.sessions() if library.journal else ():
        source = sources.setdefault(key := recorded.key, Source())
        source.recorded, source.last_event = recorded, max(source.last_event, recorded.last_hook or 0)
        _named_by_hooks(source, recorded.path)
        if not recorded.count and source.last_event <= (recorded.erased or 0) and (recorded.erased or not source.name):
            del sources[key]
    return sources


def _named_by_hooks(source: Source, name: str | None) -> None:
    """A client that ran with another home folder keeps its file where no scan looks."""
    if not source.name and name and (state := file_state(name)):
        source.name, source.state = name, state


class Stamper:
    def __init__(self, library: Library) -> None:
        self._settings = library.settings
        self._by_project: dict[str, bytes] = {}

    def _judging(self, project: str) -> bytes:
        if project not in self._by_project:
            config, problem = self._settings.for_project(project), self._settings.problem(project)
            used = (__version__, config.checks, config.claims, config.recording.never, config.prices, problem)
            self._by_project[project] = hashlib.blake2b(msgspec.json.encode(used), digest_size=16).digest()
        return self._by_project[project]

    def stamp(self, source: Source, project: str, watched: list[FileState]) -> bytes:
        kept = source.recorded and (source.recorded.head, source.recorded.erased, source.recorded.excluded)
        return msgspec.msgpack.encode((source.state, kept, source.spooled, watched, self._judging(project)))

    def is_current(self, entry: Entry | None, source: Source) -> bool:
        if not entry:
            return False
        project = entry.summary.project if entry.summary else ""
        return entry.stamp == self.stamp(source, project, [*map(file_state, entry.watched)])
