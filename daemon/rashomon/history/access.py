"""Projects that the daemon is not allowed to read, as macOS does with Documents, Desktop and Downloads."""

import errno
import os
from collections import deque
from collections.abc import Iterator

import msgspec

from rashomon.history.questions import FAILED
from rashomon_protocol.records import GapNote, Snapshot, Source
from rashomon_store.journal import Journal

_REMEDIES = {
    FAILED + os.strerror(errno.EPERM): "give rashomon's Python Full Disk Access in System Settings, or move the "
    "project out of Documents, Desktop and Downloads",
    FAILED + os.strerror(errno.EACCES): "let the user who runs the daemon read the project's folder",
}
_RECENT_SESSIONS = 20


def gap(error: str | None) -> GapNote | None:
    """For a snapshot's error. Calls are still recorded, so it hides none."""
    if error not in _REMEDIES:
        return None
    message = f"no snapshots: the daemon is not permitted to read the project. To mend it, {_REMEDIES[error]}"
    return GapNote("no-access", message, hides_calls=False)


def refused(journal: Journal) -> Iterator[tuple[str, str]]:
    """The recent projects whose last snapshot was refused, each with the remedy."""
    seen = set()
    for session in [session for session in journal.sessions() if session.last_hook][:_RECENT_SESSIONS]:
        after = max(0, session.count - 500)
        for _, record in deque(journal.records(session.key, after, Source.SNAPSHOT), maxlen=1):
            last = msgspec.json.decode(record.body, type=Snapshot)
            if last.root not in seen and last.error in _REMEDIES:
                yield last.root, _REMEDIES[last.error]
            seen.add(last.root)
