"""Finding a session and loading it from all that there is: the journal, the spool and the client's files.

Reading never needs the daemon, and changes nothing.
"""

import os
import time
from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec

from rashomon import config
from rashomon.agents import AGENTS
from rashomon.record import installation, search
from rashomon.record.project import find_root
from rashomon.record.settings import Settings
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.frames import Frame
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Note
from rashomon_store import spool
from rashomon_store.journal import BY_HAND, Journal, Recorded, SessionKey

if TYPE_CHECKING:
    from rashomon.claims.auditor import Auditor
    from rashomon.record.journal_entries import Arrival
    from rashomon.session.builder import SessionBuilder
    from rashomon.session.model import Session

_KEEP_WHOLE = 2000
_NAMED_CHARS = 8  # every client puts at least this much of a session's id in its file's path


class Located(msgspec.Struct, frozen=True):
    agent: str
    id: str
    path: Path | None  # the client's own file, or an export
    recorded: Recorded | None = None
    file_only: bool = False  # what was recorded live is left out

    @property
    def key(self) -> SessionKey:
        return SessionKey(self.agent, self.id)


def names_a_file(selector: str, cwd: str = "") -> bool:
    return os.sep in selector or "." in selector or os.path.isfile(os.path.join(cwd, selector))


def _modified(path: Path | str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


class Library:
    def __init__(
        self, data: DataDir | None = None, homes: dict[str, Path] | None = None, settings: Settings | None = None
    ) -> None:
        self.data = data or DataDir()
        self.homes = homes or installation.agent_homes(self.data)
        self.settings = settings or Settings()

    @cached_property
    def journal(self) -> Journal | None:
        return Journal(self.data.journal) if self.data.journal.exists() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if journal := self.__dict__.pop("journal", None):
            journal.close()

    def config(self, cwd: str) -> config.Config:
        """Unlike `settings`, this raises on an invalid file."""
        return config.load(cwd, self.settings.user_file).config

    @cached_property
    def spooled(self) -> "dict[SessionKey, list[Arrival]]":
        """Events that no daemon has taken in yet."""
        waiting: dict[SessionKey, list[Arrival]] = {}
        for path in spool.Spool(self.data.spool).files():
            from rashomon.record.journal_entries import identify

            for frame in spool.read(path):
                if isinstance(frame, Frame) and (arrival := identify(frame)):
                    waiting.setdefault(arrival.key, []).append(arrival)
        return {key: found for key, found in waiting.items() if not self._excluded(found)}

    def _excluded(self, arrivals: "list[Arrival]") -> bool:
        return any(map(self.settings.user().never_records, {arrival.hook.cwd for arrival in arrivals}))

    def files(
        self, passes: Callable[[str], bool] = bool, known: Container[SessionKey] = ()
    ) -> Iterator[tuple[SessionKey, Path]]:
        for name, home in self.homes.items():
            yield from search.session_files(AGENTS[name], home, passes, known)

    def at(self, key: SessionKey, path: Path | None = None) -> Located:
        """The session `key`; `path` is its file, if the caller knows."""
        spooled = self.spooled.get(key, [])
        recorded = self.journal.session(key) if self.journal else None
        named = [recorded.path if recorded else None, *(a.hook.transcript for a in spooled[:1])]
        path = path or next((Path(name) for name in named if name and os.path.isfile(name)), None)
        path = path or next(
            (file for found, file in self.files(lambda name: key.id[:_NAMED_CHARS] in name) if found == key), None
        )
        if recorded and recorded.erased_why == "excluded" and path:
            return Located(*key, path, file_only=True)
        return Located(*key, path, recorded)

    def locate(self, selector: str | None, cwd: str | None = None) -> Located:
        cwd = cwd or os.getcwd()
        if selector is None:
            return self._newest(cwd)
        if names_a_file(selector, cwd):
            return self._file(Path(cwd, selector))
        if not selector.strip() or not selector.isprintable():
            raise RashomonError(f"{selector!r} is not a session's id or file")
        matches: dict[SessionKey, Path | None] = {k: None for k in self.spooled if k.id.startswith(selector)}
        matches |= {found.key: None for found in self._recorded(selector)}
        if not any(key.id == selector for key in matches):
            named = self.files(lambda name: selector[:_NAMED_CHARS] in name, known=matches)
            matches |= {key: path for key, path in named if key.id.startswith(selector)}
        matches = {key: path for key, path in matches.items() if key.id == selector} or matches
        if not matches:
            raise RashomonError(f"no session or file matches {selector!r}. `rashomon sessions list` shows them.")
        if len(matches) > 1:
            some = ", ".join(sorted(key.id for key in matches)[:4])
            raise RashomonError(f"{len(matches)} sessions start with {selector!r} ({some}): give more of the id")
        return self.at(*matches.popitem())

    def _recorded(self, prefix: str = "") -> list[Recorded]:
        return [found for found in self.journal.sessions(prefix) if found.agent != BY_HAND] if self.journal else []

    def _file(self, path: Path) -> Located:
        from rashomon.session.load import sniff

        if agent := sniff(path):
            located = self.at(SessionKey(agent, AGENTS[agent].session_id(path)), path)
            recorded = located.recorded
            if recorded and recorded.count and recorded.path and Path(recorded.path).resolve() == path.resolve():
                return located
        return Located(agent or "", AGENTS[agent].session_id(path) if agent else "", path, file_only=True)

    def _newest(self, cwd: str) -> Located:
        from rashomon.record.sources import starting_folder

        root = find_root(cwd)

        @cache
        def in_project(folder: str) -> bool:
            return bool(folder) and find_root(folder) == root

        known = [(max(a.frame.time for a in found), key, found[0].hook.cwd) for key, found in self.spooled.items()]
        recorded = self._recorded()
        known += [(session.last_hook or session.started, session.key, session.cwd) for session in recorded]
        best = next(((time, key) for time, key, folder in sorted(known, reverse=True) if in_project(folder)), None)
        seen = {
            session.key for session in recorded if session.last_hook or session.erased_why not in (None, "excluded")
        }
        newer = self.files(lambda name: not best or _modified(name) >= best[0], known=seen)
        for key, path in sorted(newer, key=lambda found: (_modified(found[1]), found[0]), reverse=True):
            if in_project(starting_folder(key.agent, path)):
                return self.at(key, path)
        if not best:
            raise RashomonError(
                f"no session has run in {root}. `rashomon sessions list` shows those of other projects."
            )
        return self.at(best[1])

    def load(self, located: Located, after_each: "Callable[[SessionBuilder], None] | None" = None) -> "Session":
        from rashomon.record import sources

        if located.path and (located.file_only or not (located.recorded or located.key in self.spooled)):
            return sources.from_file(located.path, after_each)
        spooled = self.spooled.get(located.key, [])
        return sources.joined(located.key, located.path, self.journal, spooled, self.data, after_each)

    def audit(self, located: Located) -> "tuple[Session, Auditor]":
        from rashomon.claims.auditor import Auditor
        from rashomon.record.digest import Digester

        digester: Digester | None = None
        has_file = bool(located.path or (located.recorded and located.recorded.cursor))

        def digest(builder: "SessionBuilder") -> None:
            nonlocal digester
            if builder.session.calls:
                digester = digester or Digester(builder, self.config(builder.session.cwd), _KEEP_WHOLE, has_file)
                digester.catch_up()

        session = self.load(located, digest)
        auditor = digester.auditor if digester else Auditor(session, self.config(session.cwd))
        auditor.catch_up()
        return session, auditor

    def note(self, located: Located, note: Note) -> None:
        from rashomon.record.journal_writer import own_entry

        with Journal(self.data.create().journal) as journal:
            path = str(located.path) if located.path else None
            journal.append(located.key, [own_entry(note)], time.time_ns(), path=path)
