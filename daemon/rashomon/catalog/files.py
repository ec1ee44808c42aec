"""Which files belong together as one session. It reads them, but judges nothing."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rashomon.agents import AGENTS
from rashomon.agents.jsonl import MAX_LINE_BYTES
from rashomon.agents.opening import open_session
from rashomon.catalog.sources import Source, file_state
from rashomon.session.load import sniff
from rashomon_protocol.errors import RashomonError
from rashomon_store.journal import SessionKey

_SKIPPED_FOLDERS = {".git", "node_modules", *(name for agent in AGENTS.values() for name in agent.side_folders)}


def _parts(agent: str, main: Path) -> tuple[set[Path], set[Path]]:
    """Besides `main`: the files that its conversation continues, and its side files."""
    layout = AGENTS[agent].layout(main, {})
    seen: set[Path] = set()
    conversation = {part.path for part in layout.conversation()}
    while parts := [part for part in (*layout.conversation(), *layout.side_files(True)) if part.path not in seen]:
        for part in parts:
            seen.add(part.path)
            with suppress(OSError), open_session(part.path) as file:  # reading the session will say what is wrong
                while line := file.readline(MAX_LINE_BYTES):
                    layout.observe(part.stream, line)
    return conversation - {main}, seen - conversation


def related_files(key: SessionKey, main: Path) -> list[bytes]:
    """A session's other files, such as its subagents', and the folders in which more of them would appear."""
    earlier, side = _parts(key.agent, main)
    own_folder = main.parent / key.id
    folders = {folder for path in side for folder in path.parents if folder.is_relative_to(own_folder)}
    return sorted(map(os.fsencode, {*earlier, *side, *folders, own_folder}))


def _candidates(root: Path) -> Iterator[tuple[SessionKey, Path]]:
    """A file that no reader knows counts if it is named like a session, so that its error is shown."""
    for folder, inside, names in os.walk(root):
        inside[:] = [name for name in inside if name not in _SKIPPED_FOLDERS]
        for name in names:
            if name.endswith(".jsonl") or (name.endswith(".jsonl.zst") and name.removesuffix(".zst") not in names):
                by_name = (agent.name for agent in AGENTS.values() if re.match(agent.file_name, name))
                if agent := sniff(path := Path(folder, name)) or next(by_name, None):
                    yield SessionKey(agent, AGENTS[agent].session_id(path)), path


def sources_under(root: Path) -> list[tuple[SessionKey, Source]]:
    """The sessions in a folder of any layout."""
    if not root.is_dir():
        raise RashomonError(f"--root {root} is not a folder")
    keys = {path: key for key, path in _candidates(root.absolute())}
    taken: set[Path] = set()
    for path, key in keys.items():
        earlier, side = _parts(key.agent, path)
        taken |= side | {other for other in earlier if keys.get(other) == key}
    return [(key, Source(str(path), file_state(str(path)))) for path, key in keys.items() if path not in taken]
