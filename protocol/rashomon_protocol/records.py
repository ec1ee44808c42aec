"""Source records: what the journal stores and what a session is folded from."""

from enum import StrEnum

import msgspec

Moment = int
"""Nanoseconds since the epoch, nudged so that comparing two moments of a session gives their true order."""


class Source(StrEnum):
    HOOK = "hook"  # a hook payload
    FILE = "file"  # one record of a client's session file, or a whole small side file
    OUTPUT = "output"  # a JSON string: the saved output of the call whose id is in `stream`
    GAP = "gap"  # a GapNote
    SNAPSHOT = "snapshot"  # a Snapshot
    NOTE = "note"  # a Note


class Record(msgspec.Struct, frozen=True, gc=False):
    source: Source
    body: bytes  # JSON
    stream: str = ""  # which of the session's files; empty for the main one
    line: int | None = None
    time: Moment | None = None  # the shim's or the daemon's stamp; file records carry their own


class GapNote(msgspec.Struct, frozen=True, omit_defaults=True):
    """Something that could not be kept or read. `message` holds no text from the session."""

    reason: str  # damaged, too-large, torn, paused, forgotten, spool-full, disk-full, ...
    message: str
    hides_calls: bool = True  # whether evidence could be missing because of it
    until: Moment | None = None  # the end, for a gap that lasted


class Note(msgspec.Struct, frozen=True):
    """Something that rashomon itself did to a session: a recap, a gate, a fork, a refusal."""

    kind: str
    turn: str | None = None
    detail: dict[str, str] = {}


class TreeChange(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """`before` and `after` name a file's content and mode; None is absence."""

    path: str  # absolute
    before: str | None
    after: str | None


class Snapshot(msgspec.Struct, frozen=True, omit_defaults=True):
    """How the working tree differs from the session's previous snapshot."""

    time: Moment
    root: str
    turn: str | None = None
    calls: tuple[str, ...] = ()  # the calls that may have made the changes; none for a snapshot at a prompt
    changes: tuple[TreeChange, ...] = ()
    error: str | None = None  # why it failed, came late or was skipped
    tree: str | None = None  # the blob that lists everything under `root`
    between: bool = False  # taken between hooks that have snapshots of their own, because something had changed
    unsure: str | None = None  # why someone other than `calls` may have made the changes
    folders: tuple[TreeChange, ...] = ()  # made, removed or given another mode; each path ends in a slash
    # New versions of files that an edit tool touched and `tree` does not hold. A path that ends in a slash is a place
    # that scans do not look into.
    loose: dict[str, str | None] = {}
    moved_in: tuple[str, ...] = ()  # new here, but older than the turn: each may be the only copy of a file
    tests: tuple[str, ...] | None = None  # in a first snapshot, every file that may hold tests, if they are few
    # Files that `calls` named and `tree` does not hold, and git's stashes: each with its size and time, or with None
    # if the call made it.
    sources: dict[str, str | None] = {}
    repository: str | None = None  # with changes in a worktree: git's common folder, for when the worktree has gone
    aside: bool = False  # `root` is not the session's project, but another checkout that its calls worked in
