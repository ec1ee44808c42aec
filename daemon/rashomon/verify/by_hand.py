"""A check that a person runs with `rashomon run`: a session of its own in the journal, which no listing shows."""

import os
import time
import uuid
from pathlib import Path

import msgspec

from rashomon.config import Config
from rashomon.evidence.digest import Digester
from rashomon.history.questions import Scope
from rashomon.history.reading import Reader
from rashomon.history.scanner import Scanner
from rashomon.record.installation import agent_homes
from rashomon.record.journal_writer import own_entry
from rashomon.record.project import find_root
from rashomon.session.model import Call, Session
from rashomon.text import clean
from rashomon.verify.gather import gather
from rashomon.verify.work import Work
from rashomon_protocol.calls import Outcome, ToolKind
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Note, Snapshot, Source
from rashomon_store import blobs, pauses
from rashomon_store.journal import BY_HAND, Journal, SessionKey
from rashomon_store.redact import redact
from rashomon_store.trees import Trees
from rashomon_store.versions import portable

MAX_OUTPUT = 100_000
_CALL = "run"


class Recording:
    """Making one takes the first snapshot, or raises with the reason why nothing can be recorded."""

    def __init__(self, data: DataDir, config: Config, cwd: str) -> None:
        if pauses.paused_since(data) is not None:
            raise RashomonError("recording is paused")
        if config.never_records(cwd):
            raise RashomonError("this project is in recording.never")
        if not config.snapshots.enabled:
            raise RashomonError("snapshots.enabled is off")
        self._data, self._config = data.create(), config
        self._cwd, self._root = portable(os.path.realpath(cwd)), find_root(cwd)
        self._key = SessionKey(BY_HAND, str(uuid.uuid4()))
        self._snapshot()

    def finish(self, command: str, output: str, exit_code: int) -> Work | None:
        detail = {"command": clean(command), "output": clean(output, MAX_OUTPUT), "exit_code": str(exit_code)}
        self._snapshot(Note(_CALL, detail=detail))
        with Journal(self._data.journal) as journal:
            return work_of(journal, self._key, self._config)

    def _snapshot(self, *ended: Note) -> None:
        data, config = self._data, self._config
        homes: list[Path] = [data.root, *agent_homes(data).values()]
        scope = Scope(config.snapshots, config.recording.never, tuple(portable(os.path.realpath(h)) for h in homes))
        with blobs.Blobs(data.blobs) as store, blobs.locked(data.blobs), Journal(data.journal, timeout=10) as journal:
            scanner = Scanner(Trees(store), self._root, scope)
            try:
                tree = scanner.scan(Reader(store, config.snapshots), thorough=True)
            finally:
                scanner.close()
            snapshot = Snapshot(time.time_ns(), portable(self._root), calls=(_CALL,) if ended else (), tree=tree)
            journal.append(
                self._key, [*map(own_entry, ended), own_entry(snapshot)], snapshot.time, cwd=redact(self._cwd)
            )


def work_of(journal: Journal, key: SessionKey, config: Config) -> Work | None:
    """It is read as an agent's one shell call would be."""
    recorded = journal.session(key)
    session = Session(*key, cwd=recorded.cwd if recorded else "")
    for _, record in journal.records(key):
        if record.source is Source.SNAPSHOT:
            session.snapshots.append(msgspec.json.decode(record.body, type=Snapshot))
        elif record.source is Source.NOTE and session.snapshots:
            detail = msgspec.json.decode(record.body, type=Note).detail
            code = int(detail["exit_code"])
            session.calls[_CALL] = Call(
                _CALL, "run", ToolKind.SHELL, "", session.snapshots[0].time, subject=detail["command"], cwd=session.cwd,
                outcome=Outcome.FAILED if code else Outcome.OK, ended=record.time, exit_code=code,
                output=detail["output"], live=True,
            )  # fmt: skip
    digester = Digester(config.checks)
    return gather(session, lambda call: digester.digest(call, session.cwd), {})
