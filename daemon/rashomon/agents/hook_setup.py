"""How an agent is given hooks."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

OWN_FILE = "Written by `rashomon install`"


class SlashCommand(NamedTuple):
    name: str
    file: str  # in the agent's own folder
    text: str
    event: str  # the hook that can answer in the command's place
    reply: Callable[[str], dict[str, object]]  # shows text to the person, and nothing to the model

    def is_in(self, home: Path) -> bool:
        """Whether its file is there, and is not a command of the person's own."""
        try:
            return OWN_FILE.encode() in (home / self.file).read_bytes()
        except OSError:
            return False


class HookSetup(NamedTuple):
    file: str  # in the agent's own folder
    events: tuple[str, ...]
    handler: dict[str, object]  # further keys of each hook's entry
    advice: str  # shown after installing
    if_silent: str  # what to try when the hooks never fire
    oldest_safe: str = ""  # earlier versions drop the person's own settings over a hook event that they do not know
    project_files: tuple[str, ...] = ()  # a project's settings, which can switch hooks off; the strongest first
    command_key: str = "command"
    grouped: bool = True  # each entry stands in a group's list of hooks, not directly in the event's
    header: Mapping[str, object] = {}  # keys that the file must have
    common_names: Mapping[str, str] = {}  # the shim's names for its events, where they differ
    slash_command: SlashCommand | None = None
    may_hold_comments: bool = False  # the client allows them, and rashomon cannot edit a file that has any
    switched_off: Callable[[dict[str, Any]], str | None] = lambda _: None  # its own switch, if one is off


NO_HOOKS = HookSetup("", (), {}, "", "")
