"""Where Copilot CLI keeps a session: one file, which its subagents write to as well."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rashomon.agents.base import Part
from rashomon.agents.common import mapping, string
from rashomon.agents.opening import first_record
from rashomon_protocol.hooks import Hook

TREE, NAME = "session-state", "events.jsonl"
_SAVED_OUTPUT = re.compile(r"/[^\0]{0,1000}/?\d{1,20}-copilot-tool-output-[\w-]{1,80}\.txt")


def session_files(home: Path) -> Iterator[Path]:
    return home.glob(f"{TREE}/*/{NAME}")


def session_id(path: Path) -> str:
    if path.parent.parent.name == TREE:
        return path.parent.name
    return string(mapping(first_record(path).get("data")), "sessionId") or path.absolute().parent.name


def file_of(home: Path, session: str) -> Path:
    return home / TREE / os.path.basename(session) / NAME


class EventLog:
    def __init__(self, path: Path, known: dict[str, str]) -> None:
        self.known = known
        self._main = Part("", path)

    def conversation(self) -> list[Part]:
        return [self._main]

    def side_files(self, search: bool) -> list[Part]:
        return []

    def observe(self, stream: str, line: bytes) -> None:
        """No line names another file."""

    def notice(self, hook: Hook) -> None:
        """Nor does a hook."""

    def saved_output(self, claimed: str) -> Path | None:
        # It lies in the temporary folder, where anyone can put a link or a file of that name.
        try:
            is_own = _SAVED_OUTPUT.fullmatch(claimed) and os.lstat(claimed).st_uid == os.geteuid()
        except OSError:
            return None
        return Path(claimed) if is_own and not os.path.islink(claimed) else None
