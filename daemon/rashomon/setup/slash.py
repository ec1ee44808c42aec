"""Setting up `/rashomon` in a client: its command file, and the hook that answers it."""

import json
import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from rashomon.agents import AGENTS
from rashomon.agents.common import mapping, mappings, string
from rashomon.agents.hook_setup import SlashCommand
from rashomon.setup.settings_file import SettingsFile
from rashomon.setup.shim import lasting
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_store.files import write_atomically

_HOOK_MARK = " -P -m rashomon slash "
_BROKEN = "rashomon could not be started. Run: rashomon install"
_TIMEOUT_SECONDS = 120


def _has_room(command: SlashCommand, home: Path) -> bool:
    return command.is_in(home) or not os.path.lexists(home / command.file)


def _is_ours(handler: Any) -> bool:
    return _HOOK_MARK in string(mapping(handler), "command")


def _others(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        handlers = mappings(mapping(group).get("hooks"))
        if not any(map(_is_ours, handlers)):
            kept.append(group)
        elif others := [handler for handler in handlers if not _is_ours(handler)]:
            kept.append({**group, "hooks": others})
    return kept


def add_hook(settings: SettingsFile, data: DataDir, agent: str, home: Path) -> None:
    """It runs the CLI, not the shim: it must work without the daemon, and may take longer than the shim waits."""
    command = AGENTS[agent].setup.slash_command
    if not (command and _has_room(command, home)):
        remove_hook(settings, agent)
        return
    table = settings.content["hooks"]
    if not isinstance(groups := table.get(command.event) or [], list):
        raise RashomonError(f'"hooks.{command.event}" in {settings.path} should be a list. It was not changed.')
    start = f"RASHOMON_DATA_DIR={shlex.quote(str(data.root))} {shlex.quote(str(lasting(sys.executable)))}"
    line = f"{start}{_HOOK_MARK}{agent} 2>/dev/null || echo {shlex.quote(json.dumps(command.reply(_BROKEN)))}"
    group = {"matcher": command.name, "hooks": [{"type": "command", "command": line, "timeout": _TIMEOUT_SECONDS}]}
    if group not in groups:
        table[command.event] = [*_others(groups), group]


def remove_hook(settings: SettingsFile, agent: str) -> None:
    command, table = AGENTS[agent].setup.slash_command, mapping(settings.content.get("hooks"))
    if command and isinstance(groups := table.get(command.event), list) and (kept := _others(groups)) != groups:
        table[command.event] = kept
        if not kept:
            del table[command.event]


def write_file(agent: str, home: Path) -> str | None:
    """Returns what to tell the person, if this client has such commands."""
    if not (command := AGENTS[agent].setup.slash_command):
        return None
    path = home / command.file
    if not _has_room(command, home):
        return f"/{command.name} is left out, as you have a command of that name"
    try:
        path.parent.mkdir(exist_ok=True)
        write_atomically(path.resolve(), command.text.encode(), 0o644)
    except OSError as error:
        return f"/{command.name} is left out, as {path} cannot be written: {error.strerror}"
    return f"/{command.name} shows the last turn's claims"


def remove_file(agent: str, home: Path) -> None:
    if (command := AGENTS[agent].setup.slash_command) and command.is_in(home):
        (path := home / command.file).unlink()
        with suppress(OSError):  # it holds the person's own commands
            path.parent.rmdir()
