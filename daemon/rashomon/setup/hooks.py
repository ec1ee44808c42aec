"""rashomon's entries in an agent's hook settings."""

import re
import shlex
from pathlib import Path
from typing import Any

from rashomon.agents import AGENTS
from rashomon.agents.common import mapping, string
from rashomon.agents.hook_setup import HookSetup
from rashomon.setup.settings_file import SettingsFile, parse
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir

_BROKEN = "rashomon: its hook is broken, so nothing is being recorded. Run: rashomon install"
SHIM_MISSING = f'{{"systemMessage":"{_BROKEN}"}}'
_OURS = re.compile(r"/python'? -I -S .*/shim\.pyc'? [\w-]+ \w+ 2>/dev/null \|\| ")
_PATH = r"""(?:'(?:[^']|'"'"')*?{0}'|[^\s';&|(){{}}"`]*{0})"""
_WHOLE = re.compile(
    _PATH.format("/python") + " -I -S " + _PATH.format(r"/shim\.pyc") + r" [\w-]+ \w+ 2>/dev/null"
    r"""(?: \|\| (?::|echo '\{[^']*rashomon: its hook[^']*'))?"""
)
_COMMAND_KEYS = tuple(dict.fromkeys(agent.setup.command_key for agent in AGENTS.values()))
_JOINT = r"[ \t]*(?:;|&&|\|\|?|&|\n)\s*"


def hook_setup(agent: str) -> HookSetup:
    return AGENTS[agent].setup


def settings_file(agent: str, home: Path) -> SettingsFile:
    return SettingsFile(home / hook_setup(agent).file)


def shim_arguments(data: DataDir, agent: str, event: str) -> list[str]:
    return [str(data.python), "-I", "-S", str(data.shim), agent, event]


def shim_command(data: DataDir, agent: str, event: str) -> str:
    """Never change this text: Codex withdraws its trust from a changed command.

    The `||` keeps the exit code 0 when the shim or Python is gone. Python's own 2 would block the agent.
    """
    warning = AGENTS[agent].reply({"systemMessage": _BROKEN}).decode().strip()
    fallback = f"echo {shlex.quote(warning)}" if event == "SessionStart" else ":"
    event = hook_setup(agent).common_names.get(event, event)
    return f"{shlex.join(shim_arguments(data, agent, event))} 2>/dev/null || {fallback}"


def _command(handler: Any) -> str:
    return string(mapping(handler), *_COMMAND_KEYS)


def is_ours(handler: Any) -> bool:
    return bool(_OURS.search(_command(handler)))


def their_part(handler: Any) -> Any:
    """A handler without rashomon's command: with what the person chained onto it, or None if that was all."""
    if not is_ours(handler):
        return handler
    command = _command(handler).strip()
    while found := _WHOLE.search(command):
        before, after = command[: found.start()], command[found.end() :]
        if not before and (joint := re.match(f"{_JOINT}|$", after)):
            command = after[joint.end() :]
        elif not after and (joint := re.search(f"{_JOINT}$", before)):
            command = before[: joint.start()]
        else:  # it is wrapped, or in the middle
            command = f"{before}true{after}"
    key = next(key for key in _COMMAND_KEYS if key in handler)
    return {**handler, key: command} if command else None


def remove_status_line(settings: SettingsFile) -> None:
    if is_ours(line := settings.content.get("statusLine")):
        settings.content["statusLine"] = their_part(line)
        if not settings.content["statusLine"]:
            del settings.content["statusLine"]


def _handlers(group: Any) -> list[Any]:
    """An entry that stands in no group is one of its own."""
    handlers = mapping(group).get("hooks")
    return handlers if isinstance(handlers, list) else [group]


def _table(settings: SettingsFile) -> dict[str, Any]:
    table = settings.content.get("hooks")
    if table is not None and not isinstance(table, dict):
        raise RashomonError(f'"hooks" in {settings.path} should be an object. It was not changed.')
    return table or {}


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        others = [part for handler in _handlers(group) if (part := their_part(handler)) or not is_ours(handler)]
        if others == _handlers(group):
            kept.append(group)
        elif others:
            kept.append({**group, "hooks": others} if "hooks" in group else others[0])
    return kept


def missing_events(settings: SettingsFile, data: DataDir, agent: str) -> list[str]:
    """The events that do not have exactly one hook of ours, with today's command."""
    table = _table(settings)

    def commands(groups: Any) -> list[str]:
        groups = groups if isinstance(groups, list) else []
        ours = [_command(handler) for group in groups for handler in _handlers(group) if is_ours(handler)]
        return [found for command in ours for found in _WHOLE.findall(command)]

    return [e for e in hook_setup(agent).events if commands(table.get(e)) != [shim_command(data, agent, e)]]


def add(settings: SettingsFile, data: DataDir, agent: str) -> None:
    """Ours go last: Codex trusts a hook by its position, so the person's own must not move."""
    setup = hook_setup(agent)
    settings.content |= setup.header
    table = settings.content["hooks"] = _table(settings)
    for event in missing_events(settings, data, agent):
        groups = table.get(event) or []
        if not isinstance(groups, list):
            raise RashomonError(f'"hooks.{event}" in {settings.path} should be a list. It was not changed.')
        handler = {"type": "command", setup.command_key: shim_command(data, agent, event), **setup.handler}
        table[event] = [*_without_ours(groups), {"hooks": [handler]} if setup.grouped else handler]


def remove(settings: SettingsFile) -> None:
    """Takes out ours, and any container that only they needed."""
    try:
        before = parse(settings.backup.read_bytes(), settings.backup).get("hooks")
    except (OSError, RashomonError):
        before = None
    table = _table(settings)
    for event, groups in list(table.items()):
        if isinstance(groups, list) and (kept := _without_ours(groups)) != groups:
            table[event] = kept
            if not kept and not (isinstance(before, dict) and before.get(event) == []):
                del table[event]
            if not table and before != {}:
                del settings.content["hooks"]
    if settings.changed and any(settings.content == agent.setup.header for agent in AGENTS.values()):
        settings.content.clear()
    remove_status_line(settings)
