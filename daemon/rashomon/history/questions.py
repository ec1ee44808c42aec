"""What the daemon and its snapshot worker say to each other. Paths are spelled as in records."""

import struct

import msgspec

from rashomon.config import Config, Recording, Snapshots
from rashomon_protocol.records import TreeChange

SKIPPED, FAILED = "skipped: ", "failed: "
LENGTH = struct.Struct("!I")


class Scope(msgspec.Struct, frozen=True):
    limits: Snapshots
    never: tuple[str, ...] = ()  # as in the config
    private: tuple[str, ...] = ()  # rashomon's and the agents' own folders, which are not swept

    def forbids(self, folder: str) -> bool:
        return bool(self.never) and Config(recording=Recording(self.never)).never_records(folder)


class Scan(msgspec.Struct, frozen=True, tag=True):
    """How does the project differ from `tree`, and each loose file from its version?"""

    root: str
    scope: Scope
    thorough: bool = False
    tree: str | None = None
    loose: dict[str, str | None] = {}
    edits: tuple[str, ...] = ()  # what edit tools touched meanwhile
    turn_began: int = 0
    glance: bool = False  # before a call, when even hints that can lag will do
    sources: tuple[str, ...] = ()  # to stamp again
    unknown_program: bool = True  # one may have run meanwhile, and used files that no command named


class Copy(msgspec.Struct, frozen=True, tag=True):
    """Keep these files as they are now. It is answered even while a scan runs."""

    root: str
    scope: Scope
    tree: str | None
    paths: tuple[str, ...]
    named: tuple[str, ...] = ()  # by a command; stamp those that `tree` does not hold
    compare: bool = False  # and say which of the others are as `tree` has them


class Leave(msgspec.Struct, frozen=True, tag=True):
    """No session works in this project any more. It has no answer."""

    root: str


class Sight(msgspec.Struct, frozen=True, tag=True):
    tree: str | None = None
    compared: bool = False  # with an earlier tree
    error: str | None = None
    changes: tuple[TreeChange, ...] = ()
    folders: tuple[TreeChange, ...] = ()
    loose: dict[str, str | None] = {}  # those with a new version
    held: tuple[str, ...] = ()  # loose or edited files that the tree holds
    edited: tuple[str, ...] = ()  # the edits, with links resolved
    moved_in: tuple[str, ...] = ()
    blind: tuple[str, ...] = ()  # places that `tree` does not look into, and the earlier tree did or lacked
    tests: tuple[str, ...] | None = None
    newest: int = 0  # it shows nothing that was done after this
    hints: int | None = None  # the worker's descriptor that becomes readable when the project changes
    ended: int = 0
    seconds: float = 0
    watched: bool = False  # there are hints, with or without a descriptor
    sources: dict[str, str | None] = {}


class Copies(msgspec.Struct, frozen=True, tag=True):
    loose: dict[str, str | None]  # those that the tree does not hold as they are
    sources: dict[str, str | None] = {}
    unchanged: tuple[str, ...] = ()


class Failure(msgspec.Struct, frozen=True, tag=True):
    reason: str


Question = Scan | Copy | Leave
Answer = Sight | Copies | Failure


def pack(numbered: tuple[int, Question | Answer]) -> bytes:
    body = msgspec.msgpack.encode(numbered)
    return LENGTH.pack(len(body)) + body
