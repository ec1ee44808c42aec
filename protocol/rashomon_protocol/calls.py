"""The words for tool calls and model responses that every agent's reader shares."""

from enum import StrEnum
from typing import Literal

import msgspec


class ToolKind(StrEnum):
    SHELL = "shell"
    EDIT = "edit"
    READ = "read"
    SEARCH = "search"
    WEB = "web"
    MCP = "mcp"
    AGENT = "agent"
    OTHER = "other"


class Outcome(StrEnum):
    PENDING = "no-result"  # no result is recorded
    RUNNING = "running"  # it went to the background and has not ended
    OK = "ok"
    FAILED = "failed"
    DENIED = "denied"
    INTERRUPTED = "interrupted"
    UNKNOWN = "unknown"  # it ended, but its status was not recorded


class Hint(StrEnum):
    """What a client may observe of a command by itself. Exports hold these names."""

    COMMIT = "commit"  # the hash of the commit that it made
    EXCUSED_FAILURE = "returnCodeInterpretation"  # it exited with 1, which the client took for "no match"
    HIDDEN_FAILURE = "hiddenRunFailure"  # the kind of check whose failure a pipe hid


class FileChange(msgspec.Struct, frozen=True, gc=False):
    """A change that an edit tool made, or tried to make if its call did not succeed."""

    path: str  # absolute
    kind: Literal["create", "update", "delete", "write"]  # write: whether it existed is not known
    removed: str = ""  # the text taken out, where the record has it
    added: str = ""
    moved_from: str | None = None


class Approval(msgspec.Struct, frozen=True, gc=False):
    """What let a call run, or refused it."""

    allowed: bool
    by: Literal["person", "rule", "mode", "hook", "unknown"]
    detail: str = ""


class Usage(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """The tokens of one model response. `id` is the same in every file that copies it."""

    id: str
    model: str
    time: int = 0
    turn: str | None = None
    agent_id: str | None = None
    input: int = 0  # uncached
    cache_read: int = 0
    cache_write_5m: int = 0
    cache_write_1h: int = 0
    output: int = 0
    web_searches: int = 0
    fast: bool = False
    geo: str = ""
    inherited: bool = False  # copied from the session that this one was forked from
    tier: str = ""  # the provider's name for one that is neither standard nor fast
    side: bool = False  # not a response in the conversation: a web search, or requests that the client made itself
    partial: str = ""  # why more may have been spent than this
    settles: bool = False  # the rest of the client's own tally, so that nothing before it is partial any more
