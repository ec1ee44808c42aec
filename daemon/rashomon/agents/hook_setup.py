"""How an agent is given hooks."""

from typing import NamedTuple


class HookSetup(NamedTuple):
    file: str  # in the agent's own folder
    events: tuple[str, ...]
    handler: dict[str, object]  # further keys of each hook's entry
    advice: str  # shown after installing
    if_silent: str  # what to try when the hooks never fire
    oldest_safe: str = ""  # earlier versions drop the person's own settings over a hook event that they do not know
    project_files: tuple[str, ...] = ()  # a project's settings, which can switch hooks off; the strongest first


NO_HOOKS = HookSetup("", (), {}, "", "")
