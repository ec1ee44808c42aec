"""What `verify` needs of one session, small enough for the index to hold for all of them."""

from typing import Literal, NamedTuple, get_args

import msgspec

from rashomon_protocol.records import Moment

Kind = Literal["tests", "lint", "types", "build"]
KINDS: tuple[Kind, ...] = get_args(Kind)
NO_SNAPSHOT = "no snapshot shows the code that it ran on"


class Selection(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """The part of a project that a run checked."""

    places: tuple[str, ...]  # absolute: files, folders or globs
    family: str = ""  # runs of different families check different things; empty for a task, which may hold any
    suite: str = ""
    limit: str = ""  # why it left things out even within `places`


class Check(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """One run of a check, between two snapshots of `root`."""

    kind: Kind
    passed: bool | None  # None: the record does not show how it ended
    command: str
    summary: str
    selection: Selection
    folder: str
    began: Moment
    ended: Moment
    prebuilt: bool = False  # it runs what an earlier command compiled
    root: str = ""
    before: str = ""
    after: str = ""
    prepared: tuple[str, ...] = ()  # absolute: what its own command wrote before the check began
    sole_writer: bool = False  # nothing wrote between the snapshots until the check began, and nobody else did
    doubt: str = ""  # why the snapshots do not show the code that it ran on


class Look(NamedTuple):
    time: Moment
    root: str
    tree: str


class Write(NamedTuple):
    began: Moment
    path: str  # absolute
    before: str | None
    after: str | None


class Work(msgspec.Struct, gc=False, array_like=True):
    checks: list[Check] = []
    looks: list[Look] = []
    writes: list[Write] = []
    commits: list[str] = []  # the hashes that git printed, often shortened
    alarms: dict[str, int] = {}  # those that were not dismissed, by kind
