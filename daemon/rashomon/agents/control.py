"""What an agent's folder provides so that its client can be stopped, run again, or sent on from an earlier turn."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import msgspec

from rashomon_protocol.errors import RashomonError
from rashomon_protocol.hooks import Hook

if TYPE_CHECKING:
    from rashomon.session.model import Call, Session

HookReply = dict[str, object]


class Brakes(Protocol):
    def refusal(self, hook: Hook, reason: str) -> HookReply | None:
        """The reply that does most to end the run at this hook, if any does."""

    def usage_is_written(self, hook: Hook, session: "Session") -> bool:
        """Whether the client has saved the usage of the response that made this hook's call."""

    def interrupt(self, hook: Hook) -> None:
        """Ends a run that goes on after its refusals. It may block: the refusal goes out at the hook's deadline."""


class RunOptions(msgspec.Struct, frozen=True):
    model: str | None = None
    allow: tuple[str, ...] = ()
    permission_mode: str | None = None
    mcp: bool = False


class RunStatus(msgspec.Struct):
    """What one run of a client has said about itself."""

    session: str | None = None
    finished: bool = False
    error: str | None = None
    notice: str | None = None  # the last thing that a hook told the person
    out_of_budget: bool = False
    refused: set[str] = set()  # calls that nobody was there to approve


Ask = Callable[[Sequence[str]], str]
"""Runs the client with these arguments where the replay will run, and gives what it printed."""


class Runner(Protocol):
    LOCAL_SETTINGS: tuple[str, ...]  # the person's settings inside a project, which git usually ignores
    OUTER_SESSION: tuple[str, ...]  # variables that would tie the client to a session that rashomon was started from

    def check(self, options: RunOptions) -> None:
        """Raises RashomonError if the client cannot take these."""

    def flags(self, options: RunOptions, ask: Ask) -> list[str]:
        """The arguments that every turn shares."""

    def arguments(self, flags: Sequence[str], resume: str | None, budget: float | None) -> list[str]:
        """For one turn, whose prompt comes on stdin."""

    def observe(self, event: dict[str, Any], status: RunStatus) -> None:
        """Takes in one line of the client's output."""

    def flag_that_allows(self, call: "Call", status: RunStatus, options: RunOptions) -> str | None:
        """None unless the call was refused for want of permission."""

    def essence(self, call: "Call") -> tuple[str, dict[str, Any]]:
        """The tool and the part of its input that is behaviour: no wording, timeouts or handles."""


class Forker(Protocol):
    RESUME: tuple[str, ...]  # the command that takes the new id

    def fork(self, path: Path, kept: Sequence[str], prompts: Mapping[int, str], home: Path) -> tuple[str, Path, bytes]:
        """The new session's id, file and content. `kept` is a branch; `prompts` has every turn's id by its line."""


def brakes(agent: str) -> Brakes:
    from rashomon.agents import AGENTS

    if (found := AGENTS[agent].brakes) is None:
        raise RashomonError(f"a session of {AGENTS[agent].title} cannot be given a cost limit")
    return found


def runner(agent: str) -> Runner:
    from rashomon.agents import AGENTS

    if (found := AGENTS[agent].runner) is None:
        raise RashomonError(f"a session of {AGENTS[agent].title} cannot be replayed")
    return found


def forker(agent: str) -> Forker:
    from rashomon.agents import AGENTS

    if (load := AGENTS[agent].forker) is None:
        raise RashomonError(f"rashomon cannot write a session of {AGENTS[agent].title}")
    return load()


def denial(reason: str) -> HookReply:
    """Claude Code and Codex refuse a call with this."""
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}
