"""The supported way to use rashomon from Python.

from rashomon import api

for claim in api.report("session.jsonl").claims:
    print(claim.kind, claim.verdict, claim.alarm)
"""

import os
from pathlib import Path

from rashomon.config import Config
from rashomon.record.library import Library, Located, names_a_file
from rashomon.session.model import Call, Message, Session, Turn
from rashomon.views.document import build_report
from rashomon.views.report_types import ClaimRow, FindingRow, Report, TurnRow
from rashomon_protocol.errors import RashomonError

__all__ = [
    "Call", "ClaimRow", "Config", "FindingRow", "Message", "RashomonError", "Report", "Session", "Turn", "TurnRow",
    "load", "report",
]  # fmt: skip

Selector = str | os.PathLike[str] | None


def _locate(library: Library, session: Selector) -> Located:
    if isinstance(session, os.PathLike) or (session and names_a_file(session)):
        return Located("", "", Path(session), file_only=True)
    return library.locate(session)


def load(session: Selector = None) -> Session:
    """A session by its file, its id or a unique prefix; by default this project's newest. Raises `RashomonError`.

    A file is read as it is, so its text is not redacted.
    """
    with Library() as library:
        return library.load(_locate(library, session))


def report(session: Session | Selector = None, *, config: Config | None = None, all_claims: bool = False) -> Report:
    """What `rashomon report --json` prints. `config` stands in for the user's and the project's files."""
    from rashomon.claims.auditor import Auditor

    loaded = session if isinstance(session, Session) else load(session)
    with Library() as library:
        return build_report(loaded, Auditor(loaded, config or library.config(loaded.cwd)), all_claims=all_claims)
