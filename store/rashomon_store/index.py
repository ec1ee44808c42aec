"""The index: each session's summary, searchable text, usage, turns and work. It can always be rebuilt.

A session's parts change in one transaction. Its key is stored as bytes, since it can come from a file's name.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec

from rashomon_protocol.calls import Usage
from rashomon_store import database
from rashomon_store.journal import SessionKey

MIGRATIONS: database.Migrations = [
    [
        "CREATE TABLE sessions (key BLOB PRIMARY KEY, entry BLOB NOT NULL)",
        "CREATE TABLE texts (key BLOB PRIMARY KEY, text TEXT NOT NULL)",
        """CREATE TABLE usage (
            key BLOB NOT NULL, id TEXT NOT NULL, time INTEGER NOT NULL, inherited INTEGER NOT NULL,
            usage BLOB NOT NULL, PRIMARY KEY (key, id)) WITHOUT ROWID""",
        "CREATE INDEX usage_by_id ON usage (id, inherited)",
        "CREATE INDEX usage_by_time ON usage (time)",
    ],
    ["CREATE TABLE work (key BLOB PRIMARY KEY, work BLOB NOT NULL)", "DELETE FROM sessions"],
    ["CREATE TABLE turns (key BLOB PRIMARY KEY, turns BLOB NOT NULL)", "DELETE FROM sessions"],
    ["DELETE FROM sessions"],
]
_TABLES = ("sessions", "texts", "usage", "work", "turns")
_WAIT_SECONDS = 10


class _ByName(msgspec.Struct, gc=False, array_like=True, kw_only=True):
    """Fields that leave the positional arguments of `Summary` and `Row` in their places."""

    main_folder: str = ""  # if `project` is in a linked worktree, the same place in the repository's main one
    branches: tuple[str, ...] = ()  # the latest last
    commits: tuple[str, ...] = ()  # as git printed them
    model: str = ""
    mark: str = ""  # "replay" or "unused fork"
    lower_bound: bool = False  # of its cost
    standing: bytes = b""  # what it needs from the person, for `inbox` to decode


class Summary(_ByName):
    """All of its text is redacted."""

    project: str = ""  # the folder that it began in
    started: int = 0
    updated: int = 0
    prompt: str = ""  # the first one
    calls: int = 0
    failed: int = 0
    verdict: str = "UNKNOWN"
    findings: tuple[str, ...] = ()  # kinds
    unbacked: tuple[tuple[str, str], ...] = ()  # each closing claim's kind and verdict
    usd: float | None = None
    priced_usd: float = 0
    unpriced: bool = False
    error: str | None = None

    @property
    def shared_project(self) -> str:
        """The project under the one name that all of a repository's worktrees share."""
        return self.main_folder or self.project

    @property
    def branch(self) -> str:
        return self.branches[-1] if self.branches else ""

    def made(self, commit: str) -> bool:
        """Either hash may be the shorter one."""
        return len(commit) >= 7 and any(commit.startswith(own) or own.startswith(commit) for own in self.commits)


class TurnCounts(msgspec.Struct, gc=False, array_like=True):
    time: int
    model: str
    claims: int  # in closing messages
    backed: int
    alarms: int  # not dismissed


class Row(Summary):
    """A summary with the session that it is of."""

    agent: str = ""
    session: str = ""
    path: str | None = None  # None once the client's file is gone
    recorded: bool = False


class Entry(msgspec.Struct, gc=False, array_like=True):
    stamp: bytes  # changes with anything that the summary was made from
    watched: tuple[bytes, ...]  # files and folders, other than the session's own file, that are part of that
    summary: Summary | None  # None for a session that must not be indexed


_decode_entry = msgspec.msgpack.Decoder(Entry).decode
_decode_turns = msgspec.msgpack.Decoder(list[TurnCounts]).decode
_decode_usage = msgspec.msgpack.Decoder(Usage).decode


def _stored(key: SessionKey) -> bytes:
    return "/".join(key).encode(errors="surrogatepass")


def _key(stored: bytes) -> SessionKey:
    return SessionKey(*stored.decode(errors="surrogatepass").split("/", 1))


def discard(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def is_unusable(error: Exception) -> bool:
    """Whether the file itself is at fault, so that a new one would do better."""
    wrong_tables = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR
    return (
        wrong_tables or database.is_damage(error) or isinstance(error, database.NewerStoreError | msgspec.DecodeError)
    )


class Index:
    def __init__(self, path: Path | None) -> None:
        """With no path, it lives in memory."""
        if path:
            self.db = database.connect(path, MIGRATIONS, _WAIT_SECONDS)
            return
        self.db = sqlite3.connect(":memory:", isolation_level=None)
        for statements in MIGRATIONS:
            self.db.executescript(";".join(statements))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def entries(self) -> dict[SessionKey, Entry]:
        return {_key(key): _decode_entry(entry) for key, entry in self.db.execute("SELECT key, entry FROM sessions")}

    def entry(self, key: SessionKey) -> Entry | None:
        row = self.db.execute("SELECT entry FROM sessions WHERE key = ?", (_stored(key),)).fetchone()
        return _decode_entry(row[0]) if row else None

    def put(
        self,
        key: SessionKey,
        entry: Entry,
        text: str,
        usages: Iterable[Usage],
        allowed: Callable[[], bool],
        work: bytes = b"",
        turns: Sequence[TurnCounts] = (),
    ) -> None:
        """`allowed` is asked under the write lock, so that a session which has just been removed stays removed."""
        stored, encode = _stored(key), msgspec.msgpack.encode
        rows = [(stored, usage.id, usage.time, usage.inherited, encode(usage)) for usage in usages]
        with database.transaction(self.db):
            self._delete(stored)
            if allowed():
                self.db.execute("INSERT INTO sessions VALUES (?, ?)", (stored, encode(entry)))
                self.db.execute("INSERT INTO texts VALUES (?, ?)", (stored, text.casefold()))
                self.db.executemany("INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?)", rows)
                self.db.execute("INSERT INTO turns VALUES (?, ?)", (stored, encode(turns)))
                if work:
                    self.db.execute("INSERT INTO work VALUES (?, ?)", (stored, work))

    def _delete(self, stored: bytes) -> None:
        for table in _TABLES:
            self.db.execute(f"DELETE FROM {table} WHERE key = ?", (stored,))

    def remove(self, keys: Iterable[SessionKey]) -> None:
        with database.transaction(self.db):
            for key in keys:
                self._delete(_stored(key))

    def scrub(self) -> bool:
        """Leaves no removed text in the file or its write-ahead log. False if a reader is in the way."""
        self.db.execute("VACUUM")
        return not self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def search(self, text: str) -> set[SessionKey]:
        return {
            _key(key) for (key,) in self.db.execute("SELECT key FROM texts WHERE instr(text, ?)", (text.casefold(),))
        }

    def work(self) -> Iterator[tuple[SessionKey, bytes]]:
        return ((_key(key), work) for key, work in self.db.execute("SELECT key, work FROM work"))

    def turns(self) -> Iterator[tuple[SessionKey, list[TurnCounts]]]:
        return ((_key(key), _decode_turns(turns)) for key, turns in self.db.execute("SELECT key, turns FROM turns"))

    def usage_since(self, since: int) -> Iterator[tuple[SessionKey, Usage]]:
        """A fork's copy of a response, whose time may be the fork's, counts only if the original is gone."""
        query = """SELECT key, usage FROM usage AS copy WHERE time >= ?
            AND NOT (inherited AND EXISTS (SELECT 1 FROM usage WHERE id = copy.id AND inherited = 0))"""
        for key, usage in self.db.execute(query, (since,)):
            yield _key(key), _decode_usage(usage)
