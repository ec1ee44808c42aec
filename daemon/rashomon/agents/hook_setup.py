"""How an agent is given hooks."""

from typing import NamedTuple


class HookSetup(NamedTuple):
    file: str  # in the agent's own folder
    events: tuple[str, ...]
    handler: dict[str, object]  # further keys of each hook's entry
    advice: str  # shown after installing
    if_silent: str  # what to try when the hooks never fire


NO_HOOKS = HookSetup("", (), {}, "", "")
