"""What readers make of hook payloads and session files: facts in words that are the same for every agent.

One thing is often seen several times, by hooks and in the file. Each sighting is an event, and its `Weight` says
whose word counts, so the order in which sightings arrive does not matter.
"""

from enum import IntEnum
from typing import Any, Literal

import msgspec

from rashomon_protocol.calls import Approval, FileChange, Outcome, ToolKind, Usage
from rashomon_protocol.records import GapNote, Moment


class Weight(IntEnum):
    GUESS = 0  # inferred, or from a payload that was cut
    PARTIAL = 1  # true, but another source knows more
    RECORDED = 2  # what the model asked for and was shown
    EXACT = 3  # the client's own account of what ran
    REWRITTEN = 4  # an input after hooks had their say
    FINAL = 5  # the end of a background task
    SAVED = 6  # the full output, from the file that the client kept


class Event(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    at: Moment
    turn: str | None = None  # the client's id, which may name no turn; time decides then
    agent_id: str | None = None
    line: int | None = None  # only if it is not the line that is being read


class Opened(Event, frozen=True, kw_only=True):
    """Facts about the whole session. Empty fields say nothing."""

    session: str = ""
    cwd: str = ""
    path: str | None = None
    forked_from: str | None = None
    git_branch: str = ""  # from now on


class Prompted(Event, frozen=True, kw_only=True):
    """The person spoke. It opens the turn `id`, or adds to it if it is open. `turn` is what hooks call that turn."""

    id: str
    text: str
    parent: str | None = None  # only files know it
    inherited: bool = False
    by_likeness: bool = False  # hooks name no turn, and the file's line is dated after the hook


class Resumed(Event, frozen=True, kw_only=True):
    """The conversation went back to the end of `turn`, or to its beginning if that is None."""


class Aliased(Event, frozen=True, kw_only=True):
    """Hooks use `alias` for a stretch of `turn` that no prompt began, such as the answer to a notification."""

    alias: str


class TurnMarked(Event, frozen=True, kw_only=True):
    error: str | None = None
    interrupted: bool = False
    inherited: bool = False


class Stopped(Event, frozen=True, kw_only=True):
    """The main agent came to rest without a word. With `closed`, its client exited."""

    closed: bool = False


class Said(Event, frozen=True, kw_only=True):
    text: str
    closing: bool
    tentative: bool = False  # the record does not say whether the model stopped; `Continued` may follow


class Continued(Event, frozen=True, kw_only=True):
    """The tentative messages since `since` closed nothing. With `unsaid`, they were never meant for the person."""

    since: Moment
    unsaid: bool = False


class Action(msgspec.Struct, frozen=True, gc=False):
    """A tool and its input, understood."""

    tool: str
    kind: ToolKind
    input: dict[str, Any]
    subject: str = ""
    changes: tuple[FileChange, ...] = ()


class Requested(Event, frozen=True, kw_only=True):
    call: str
    action: Action
    weight: Weight
    cwd: str = ""
    afterwards: bool = False  # seen after the call, when the directory may have changed
    by_person: bool = False
    unnamed: bool = False  # `call` is made up, so the same call may come again under its true id
    by_likeness: bool = False  # hooks name no call, and the file's line is dated before them


class Delayed(Event, frozen=True, kw_only=True):
    """A requested call was still waiting for an earlier one."""

    call: str


class Result(msgspec.Struct, frozen=True, gc=False):
    outcome: Outcome
    exit_code: int | None = None
    output: str | None = None  # None says nothing about it
    tail_lost: bool = False
    changes: tuple[FileChange, ...] | None = None
    wrote: Literal["create", "update"] | None = None  # what a whole-file write turned out to be
    overwritten: str = ""
    hints: dict[str, str] | None = None
    approval: Approval | None = None
    task: str | None = None  # the background task that goes on
    saved_at: str | None = None  # where the client says that it keeps the full output
    child: str | None = None
    childless: bool = False  # the subagent is known to have made no call


class Returned(Event, frozen=True, kw_only=True):
    call: str
    result: Result
    weight: Weight
    output_weight: Weight
    more: bool = False  # the output continues that of the previous result


class TaskReported(Event, frozen=True, kw_only=True):
    """News of a background task, named by its own id and perhaps by its call's."""

    task: str
    result: Result
    call: str | None = None


class PermissionAsked(Event, frozen=True, kw_only=True):
    subject: str


class HookRan(Event, frozen=True, kw_only=True):
    """One of the person's own hooks had something to say about a call."""

    call: str
    verdict: str


class Spawned(Event, frozen=True, kw_only=True):
    """Facts about the subagent `child`. Empty fields say nothing."""

    child: str
    kind: str = ""
    description: str = ""
    call: str | None = None


class Spent(Event, frozen=True, kw_only=True):
    usage: Usage


class Tallied(Event, frozen=True, kw_only=True):
    """The client's own totals so far, one for each model."""

    session: str
    usage: tuple[Usage, ...]


class Missed(Event, frozen=True, kw_only=True):
    gap: GapNote


class Unrecognised(Event, frozen=True, kw_only=True):
    type: str
