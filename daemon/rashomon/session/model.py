"""A session as a tree of turns. The builder writes it; everything else only reads it."""

from typing import Any

import msgspec

from rashomon_protocol.calls import Approval, FileChange, Outcome, ToolKind, Usage
from rashomon_protocol.records import Moment, Note, Snapshot


class Call(msgspec.Struct, eq=False, gc=False):
    id: str
    tool: str  # the client's own name for it
    kind: ToolKind
    turn: str
    started: Moment
    input: dict[str, Any] = {}  # the input that ran
    subject: str = ""  # the command, path or URL; for a shell call, the whole command
    cwd: str = ""
    agent_id: str | None = None  # the subagent that made it
    outcome: Outcome = Outcome.PENDING
    ended: Moment | None = None  # when the final result was recorded; None while pending or running
    exit_code: int | None = None  # None unless the record really gives it
    output: str = ""  # without the client's own headers; head and tail if long
    tail_lost: bool = False  # the client dropped the end of the output
    changes: tuple[FileChange, ...] = ()
    hints: dict[str, str] | None = None  # the client's own observations, such as a commit's hash
    background: bool = False
    approval: Approval | None = None
    asked_input: dict[str, Any] | None = None  # what the model asked for, if a hook rewrote it
    hook_verdicts: tuple[str, ...] = ()
    child: str | None = None  # the subagent that it started
    by_person: bool = False  # the person ran it from the client's prompt
    stream: str = ""  # which of the session's files the lines count in
    line: int | None = None
    result_line: int | None = None
    live: bool = False  # hooks saw it
    revision: int = 0  # grows when the input, outcome, exit code, output, changes or hints do
    asked: bool = False  # the client asked the person to approve it, and it has not ended


class Message(msgspec.Struct, eq=False, gc=False):
    """Text from the model."""

    text: str
    turn: str
    at: Moment
    closing: bool = False  # the model stopped here; for a subagent, its report to the parent
    agent_id: str | None = None
    stream: str = ""
    line: int | None = None


class Turn(msgspec.Struct, eq=False):
    id: str
    parent: str | None
    prompt: str
    at: Moment
    line: int | None = None
    calls: list[Call] = []  # by `started`, subagents' included
    messages: list[Message] = []  # by `at`, subagents' included
    error: str | None = None  # an API failure that ended it
    interrupted: bool = False
    inherited: bool = False  # it happened in the session that this one was forked from
    follow_ups: list[str] = []  # what the person added while the agent was at work on it


class Subagent(msgspec.Struct, eq=False):
    id: str
    kind: str = ""
    description: str = ""
    call: str | None = None  # the call that started it


class Gap(msgspec.Struct, frozen=True):
    """A hole in the record. `message` holds no text from the session."""

    reason: str
    message: str
    at: Moment
    until: Moment | None = None
    hides_calls: bool = True
    turn: str | None = None
    stream: str = ""
    line: int | None = None


class Session(msgspec.Struct, eq=False):
    agent: str
    id: str
    cwd: str = ""  # where it began
    path: str | None = None
    started: Moment = 0
    updated: Moment = 0
    forked_from: str | None = None
    turns: dict[str, Turn] = {}  # of every branch
    leaf: str | None = None  # the active branch's last turn
    calls: dict[str, Call] = {}
    subagents: dict[str, Subagent] = {}
    usage: dict[str, Usage] = {}
    gaps: list[Gap] = []
    snapshots: list[Snapshot] = []
    notes: list[tuple[Moment, Note]] = []
    unknown_records: dict[str, int] = {}  # by type
    touched: list[Call] = []  # append-only: a call is added whenever it appears, is revised or moves in time
    exported: bool = False  # read from an export, whose snapshots name no content
    relinks: int = 0  # grows when a turn is given a parent
    renamed: dict[str, str] = {}  # ids that were made up for calls, and the true ones
    asides: list[Snapshot] = []  # of the repository's other checkouts, which verdicts do not weigh
    git_branches: dict[str, Moment] = {}  # those that the client named, and when it last came to each
    stopped: Moment = 0  # when the agent last came to rest without a word
    closed: Moment = 0  # when its client last exited

    def branch(self, leaf: str | None = None) -> list[Turn]:
        """The turns from the first to `leaf` (by default the active one). Turn N is at index N - 1."""
        turns: list[Turn] = []
        at = leaf or self.leaf
        while at in self.turns and len(turns) < len(self.turns):
            turns.append(self.turns[at])
            at = turns[-1].parent
        return turns[::-1]

    def leaves(self) -> list[Turn]:
        parents = {turn.parent for turn in self.turns.values()}
        return [turn for turn in self.turns.values() if turn.id not in parents or turn.id == self.leaf]
