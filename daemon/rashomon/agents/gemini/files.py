"""Where Gemini CLI keeps a session: its chat, its subagents' chats, and the name of its project's folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from rashomon.agents.base import Part
from rashomon.agents.common import string
from rashomon.agents.opening import first_record
from rashomon_protocol.hooks import Hook

PROJECT = "project"
AGENT = "agent/"


def session_files(home: Path) -> Iterator[Path]:
    return home.glob("tmp/*/chats/session-*.jsonl")


def session_id(path: Path) -> str:
    """A file's name has only the first 8 characters of it."""
    return string(first_record(path), "sessionId") or path.name.partition(".")[0].rpartition("-")[2]


class ChatFolder:
    def __init__(self, path: Path, known: dict[str, str]) -> None:
        self.known = known
        self._main = Part("", path)
        self._project = Part(PROJECT, path.absolute().parent.parent / ".project_root", whole=True, text_of="cwd")
        self._subagents: Path | None = None

    def conversation(self) -> list[Part]:
        return [self._project, self._main] if self._main.path.absolute().parent.name == "chats" else [self._main]

    def side_files(self, search: bool) -> list[Part]:
        if not self._subagents and (session := string(first_record(self._main.path), "sessionId")):
            self._subagents = self._main.path.parent / os.path.basename(session)
        try:
            names = sorted(os.listdir(self._subagents)) if self._subagents else []
        except (OSError, ValueError):
            return []
        return [
            Part(AGENT + name.removesuffix(".jsonl"), Path(self._subagents or "", name))
            for name in names
            if name.endswith(".jsonl")
        ]

    def observe(self, stream: str, line: bytes) -> None:
        """The folder is listed instead."""

    def notice(self, hook: Hook) -> None:
        """No hook names a subagent."""

    def saved_output(self, claimed: str) -> Path | None:
        """The chat keeps the end of a long output, and that is enough."""
        return None
