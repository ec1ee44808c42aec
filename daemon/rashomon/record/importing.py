"""Copying a session that was never recorded into the journal, so that it outlives the client's file."""

import time
from pathlib import Path

from rashomon.record.journal_entries import FileEntries
from rashomon.record.journal_writer import JournalWriter
from rashomon.record.sources import starting_folder
from rashomon.session.builder import SessionBuilder
from rashomon.session.follow import Follower
from rashomon_protocol.errors import RashomonError
from rashomon_store.journal import SessionKey
from rashomon_store.redact import redact

_STILL_WRITING = 60 * 10**9


class NotImportedError(RashomonError):
    """The person's own earlier choice keeps it out."""


def import_session(ingest: JournalWriter, key: SessionKey, path: Path) -> int:
    """Returns how many records were new."""
    journal, cwd = ingest.journal, starting_folder(key.agent, path)
    recorded = journal.session(key)
    if recorded and recorded.erased and not recorded.count:
        raise NotImportedError(f"session {key.id} was {recorded.erased_why}, and stays so")
    if ingest.settings.user().never_records(cwd):
        raise NotImportedError(f"session {key.id} is in a project that is never recorded")
    modified, now = path.stat().st_mtime_ns, time.time_ns()
    if not recorded:
        # It sorts by when it ran, and expires by when it was imported.
        for stamp in (modified, now):
            journal.append(key, [], stamp, cwd=redact(cwd), path=str(path.absolute()))
    follower, lines = Follower(key.agent, path, recorded.cursor if recorded else None), FileEntries(0)
    for _ in ingest.copy_files(key, follower, lines, final=now - modified > _STILL_WRITING):
        pass
    after = journal.session(key)
    if after and after.count > (recorded.count if recorded else 0):
        builder = SessionBuilder(*key)
        for _, record in journal.records(key):
            builder.feed(record)
        ingest.copy(key, follower.outputs(builder), lines, follower)
    return (after.count if after else 0) - (recorded.count if recorded else 0)
