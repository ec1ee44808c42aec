"""A hook payload in words that are the same for every agent."""

from enum import StrEnum

import msgspec

from rashomon_protocol.calls import ToolKind


class Phase(StrEnum):
    START = "start"
    PROMPT = "prompt"  # from the person
    NOTICE = "notice"  # text that the client injects as a prompt, such as a background result
    BEFORE_CALL = "before-call"
    AFTER_CALL = "after-call"  # failed calls too
    STOP = "stop"
    SUBAGENT_STOP = "subagent-stop"
    END = "end"
    OTHER = "other"


class Hook(msgspec.Struct, frozen=True):
    """What the daemon needs in order to route a payload and answer it."""

    agent: str
    session: str
    phase: Phase
    cwd: str = ""
    transcript: str | None = None  # a Codex subagent's hooks name its own file
    turn: str | None = None  # the client's prompt or turn id
    agent_id: str | None = None  # set inside a subagent
    call: str | None = None
    tool_kind: ToolKind | None = None
    edits: tuple[str, ...] = ()  # absolute paths that an edit tool is about to touch, or touched
    retry: bool = False  # a Stop that follows a Stop hook's block


def made_up_call(stamp: int) -> str:
    """Stands for the call that a hook is about, when the hook names none."""
    return f"hook-{stamp}"
