"""Where Codex keeps a thread's files: its own, those it was reverted or forked from, and its subagents'."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rashomon.agents import jsonl
from rashomon.agents.base import Json, Part
from rashomon.agents.common import integer, mapping, string
from rashomon.agents.opening import open_session
from rashomon_protocol.hooks import Hook

TREES = ("sessions", "archived_sessions")
FORK = "fork/"  # streams of the thread that this one was forked from
REVERT = "revert/"  # the thread's other files
AGENT = "agent/"
MAX_BASES = 200
NAMING_LINE_BYTES = 1200  # a line that announces a subagent is short

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_NAME = re.compile(rf"rollout-[\dT-]{{1,30}}?-({_ID})(?:_({_ID}))?\.jsonl(?:\.zst)?\Z")
_CHILD = re.compile(rf'"(?:agent_thread_id|new_thread_id|agent_id)\\?": ?\\?"({_ID})'.encode())
_ORDINAL = re.compile(rb'"ordinal": ?(\d{1,18})')


def session_id(path: Path) -> str:
    found = _NAME.match(path.name)
    return found[1] if found else _plain_name(path).removesuffix(".jsonl")


def session_files(home: Path) -> Iterator[Path]:
    newest = {session_id(path): path for path in _rollouts(home, "")}
    return (path for path in newest.values() if not is_subagent(_meta(path)))


def is_subagent(meta: Json) -> bool:
    return bool(meta.get("parent_thread_id")) or "subagent" in mapping(meta.get("source"))


class RolloutFamily:
    """`known` maps each stream to its file's name, or to nothing for a subagent whose file is not found yet."""

    def __init__(self, path: Path, known: dict[str, str]) -> None:
        self.known = known
        self._newest = path
        self._home = next((folder.parent for folder in path.parents[:4] if folder.name in TREES), path.parent)
        self._conversation: list[Part] = []
        self._children: dict[str, Part] = {}
        self._searched: set[str] = set()

    def conversation(self) -> list[Part]:
        parts = self._conversation
        if not parts or not all(os.path.exists(part.path) for part in parts):
            self._newest = self._moved(self._newest)
            parts = self._conversation = self._trace()
        if not parts:  # its first line is not written yet, so nothing is known of its base
            return [Part(self._stream(self._newest, ""), self._newest)]
        return parts

    def side_files(self, search: bool) -> list[Part]:
        for stream in [stream for stream in self.known if AGENT in stream] if search else ():
            part = self._children.get(stream)
            if part is None or not os.path.exists(part.path):
                everywhere = part is not None or stream not in self._searched
                self._searched.add(stream)
                if found := self._find(stream.rpartition("/")[2], everywhere):
                    self._children[stream] = Part(stream, found[-1])
        return list(self._children.values())

    def observe(self, stream: str, line: bytes) -> None:
        if len(line) < NAMING_LINE_BYTES and (b"t_thread_id" in line or b"w_thread_id" in line or b"agent_id" in line):
            for child in _CHILD.findall(line):
                self._expect(child.decode(), FORK if stream.startswith(FORK) else "")

    def notice(self, hook: Hook) -> None:
        named = Path(hook.transcript or "")
        if hook.agent_id and re.fullmatch(_ID, hook.agent_id):
            stream = self._expect(hook.agent_id, "")
            if stream not in self._children and session_id(named) == hook.agent_id:
                self._children[stream] = Part(stream, named)
        elif session_id(named) == session_id(self._newest) and _plain_name(named) > _plain_name(self._newest):
            self._newest, self._conversation = named, []  # a revert

    def saved_output(self, claimed: str) -> Path | None:
        return None  # Codex keeps no output beside the rollout

    def _expect(self, child: str, prefix: str) -> str:
        stream = f"{prefix}{AGENT}{child}"
        if child != session_id(self._newest) and f"{FORK}{AGENT}{child}" not in self.known:
            self.known.setdefault(stream, "")
        return stream

    def _trace(self) -> list[Part]:
        """The thread's files, oldest first, after the parts of other threads that it was forked from."""
        if not (meta := _meta(self._newest)):
            return []
        thread, own = session_id(self._newest), [self._newest]
        self._stream(self._newest, "" if "" not in self.known else REVERT)
        if "history_base" in meta and (found := _NAME.match(self._newest.name)) and found[2]:
            older = [path for path in self._find(thread, True) if _plain_name(path) < _plain_name(self._newest)]
            own = [*older, self._newest]
            meta = _meta(own[0])
        parts = [Part(self._stream(path, REVERT), path) for path in own]
        limit = None
        while (base := mapping(meta.get("history_base"))) and len(parts) < MAX_BASES:
            name, end = string(base, "thread_id"), integer(base, "end_ordinal_exclusive") or 0
            limit = end if limit is None else min(limit, end)
            if not (earlier := self._base_file(name, limit, parts)):
                break
            parts.insert(0, Part(self._stream(earlier, FORK), earlier, ends_before=partial(_reaches, limit)))
            meta = _meta(earlier)
        return parts

    def _base_file(self, name: str, limit: int, known: list[Part]) -> Path | None:
        """The newest file of thread `name` that begins before the ordinal `limit`, and is not yet `known`."""
        files = self._find(name, True) if re.fullmatch(_ID, name) else []
        # The client means the id that ends a file's name, which after a revert is not the thread's.
        files = [path for path in files if _plain_name(path).endswith(f"{name}.jsonl")] or files
        earlier = [path for path in files if all(path != part.path for part in known) and _first_ordinal(path) < limit]
        return earlier[-1] if earlier else None

    def _stream(self, path: Path, prefix: str) -> str:
        """A file keeps the stream that it was first given."""
        name = _plain_name(path)
        stream = next((stream for stream, known in self.known.items() if known == name), None)
        if stream is None:
            stream = prefix and prefix + name
            self.known[stream] = name
        return stream

    def _moved(self, path: Path) -> Path:
        """Where a file is now that may have been compressed, unpacked or archived."""
        name = _plain_name(path)
        folders = [path.parent, self._home / TREES[1], self._home.joinpath(TREES[0], *name[8:18].split("-"))]
        places = [path, *(folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".zst"))]
        return next((place for place in places if os.path.exists(place)), path)

    def _find(self, name: str, everywhere: bool) -> list[Path]:
        near = _in_order(self._newest.parent.glob(f"rollout-*{name}*"))
        # A thread's files can lie in the folders of several days.
        if everywhere and self._home != self._newest.parent and (not near or name == session_id(self._newest)):
            return _rollouts(self._home, name)
        return near


def _plain_name(path: Path) -> str:
    return path.name.removesuffix(".zst")


def _rollouts(home: Path, name: str) -> list[Path]:
    return _in_order(path for tree in TREES for path in (home / tree).rglob(f"rollout-*{name and name + '*'}"))


def _in_order(paths: Iterator[Path]) -> list[Path]:
    """Oldest first, and a plain file in place of its compressed copy."""
    rollouts = (path for path in paths if _plain_name(path).endswith(".jsonl"))
    chosen = {_plain_name(path): path for path in sorted(rollouts, key=lambda path: path.suffix != ".zst")}
    return [chosen[name] for name in sorted(chosen)]


def _first_record(path: Path) -> Json:
    try:
        with open_session(path) as file:
            found = jsonl.salvage(file.readline(jsonl.MAX_LINE_BYTES))[0]
    except (OSError, ValueError):
        return {}
    return found[0] if found else {}


def _meta(path: Path) -> Json:
    record = _first_record(path)
    return mapping(record.get("payload")) or record


def _first_ordinal(path: Path) -> int:
    return integer(_first_record(path), "ordinal") or 0


def _reaches(limit: int, line: bytes) -> bool:
    found = _ORDINAL.search(line, 0, 200)
    return found is not None and int(found[1]) >= limit
