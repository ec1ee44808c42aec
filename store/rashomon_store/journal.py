"""The journal: each session's redacted source records, in one hash chain per session.

Invariants:
- A record is stored once per session and `uid`, so ingesting anything again changes nothing.
- A session's records are numbered from 1 without holes, and its row holds their count and last hash.
- Records, the session's row and its file cursor change in one transaction.
- Records are never changed. They go only when their whole session is erased, which leaves its row as a tombstone.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from rashomon_protocol.records import Record, Source
from rashomon_store import database

MIGRATIONS: database.Migrations = [
    [
        """CREATE TABLE sessions (
            number INTEGER PRIMARY KEY, agent TEXT NOT NULL, id TEXT NOT NULL,
            cwd TEXT NOT NULL DEFAULT '', path TEXT, cursor BLOB,
            started INTEGER NOT NULL, updated INTEGER NOT NULL, last_hook INTEGER,
            count INTEGER NOT NULL DEFAULT 0, size INTEGER NOT NULL DEFAULT 0, head BLOB NOT NULL DEFAULT x'',
            erased INTEGER, erased_why TEXT, excluded INTEGER, UNIQUE (id, agent))""",
        """CREATE TABLE records (
            session INTEGER NOT NULL, n INTEGER NOT NULL, uid TEXT NOT NULL,
            source TEXT NOT NULL, stream TEXT NOT NULL, line INTEGER, time INTEGER,
            salt BLOB NOT NULL, hash BLOB NOT NULL, body BLOB NOT NULL,
            UNIQUE (session, n), UNIQUE (session, uid))""",
        "CREATE INDEX own_records ON records (session, source, n) WHERE source IN ('snapshot', 'note')",
    ],
]
BY_HAND = "by-hand"  # in place of an agent, for a check that a person ran
_PAGE = 200
_ROW_BYTES = 2000  # what deleting a row can touch besides its body: its indexes are in no order
_SESSION = (
    "SELECT agent, id, cwd, path, cursor, started, updated, last_hook, count, size, head, erased, erased_why,"
    " excluded, number FROM sessions"
)


class SessionKey(NamedTuple):
    agent: str
    id: str


class Recorded(msgspec.Struct, frozen=True):
    agent: str
    id: str
    cwd: str
    path: str | None  # the client's own file
    cursor: bytes | None  # how far that file has been copied
    started: int
    updated: int
    last_hook: int | None
    count: int
    size: int  # of the bodies, in bytes
    head: bytes
    erased: int | None  # everything up to this time is gone for good
    erased_why: str | None
    excluded: int | None  # nothing is stored from this time on: it entered a project that is never recorded
    number: int

    @property
    def key(self) -> SessionKey:
        return SessionKey(self.agent, self.id)


class Verification(msgspec.Struct, frozen=True):
    records: int  # how many verified
    head: str
    altered: int | None = None  # the number of the first record that does not
    problem: str | None = None


def _link(previous: bytes, n: int, uid: str, record: Record, salt: bytes) -> bytes:
    body = hashlib.sha256(salt + record.body).digest()
    facts = msgspec.json.encode((n, uid, record.source, record.stream, record.line, record.time))
    return hashlib.sha256(previous + facts + body).digest()


def _first_link(key: SessionKey) -> bytes:
    return hashlib.sha256(msgspec.json.encode(key)).digest()


class Journal:
    def __init__(self, path: Path, timeout: float = 2) -> None:
        self.db, self._path = database.connect(path, MIGRATIONS, timeout), path

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def session(self, key: SessionKey) -> Recorded | None:
        row = self.db.execute(f"{_SESSION} WHERE agent = ? AND id = ?", key).fetchone()
        return Recorded(*row) if row else None

    def sessions(self, prefix: str = "", since: int = 0) -> list[Recorded]:
        """Newest first, tombstones included."""
        query = f"{_SESSION} WHERE id >= ?1 AND id < ?1 || char(1114111) AND updated >= ?2 ORDER BY updated DESC"
        return [Recorded(*row) for row in self.db.execute(query, (prefix, since))]

    def has(self, key: SessionKey, uid: str) -> bool:
        query = "SELECT 1 FROM records JOIN sessions ON session = number WHERE agent = ? AND id = ? AND uid = ?"
        return self.db.execute(query, (*key, uid)).fetchone() is not None

    def append(
        self,
        key: SessionKey,
        entries: Iterable[tuple[str, Record]],
        time: int,
        *,
        cwd: str = "",
        path: str | None = None,
        cursor: bytes | None = None,
    ) -> int:
        """Stores the (uid, redacted record) pairs that are new, and returns how many were."""
        with database.transaction(self.db):
            if not (session := self.session(key)):
                self.db.execute(
                    "INSERT INTO sessions (agent, id, started, updated) VALUES (?, ?, ?3, ?3)", (*key, time)
                )
                session = self.session(key)
                assert session
            count, size, head = session.count, session.size, session.head or _first_link(key)
            last_hook = session.last_hook
            for uid, record in entries:
                salt = os.urandom(16)
                link = _link(head, count + 1, uid, record, salt)
                row = (uid, record.source.value, record.stream, record.line, record.time, salt, link, record.body)
                insert = (
                    "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (session, uid) DO NOTHING"
                )
                if self.db.execute(insert, (session.number, count + 1, *row)).rowcount:
                    count, size, head = count + 1, size + len(record.body), link
                    if record.source is Source.HOOK:
                        last_hook = max(last_hook or 0, time)
            self.db.execute(
                "UPDATE sessions SET count = ?, size = ?, head = ?, last_hook = ?, cwd = ?, path = ?, cursor = ?,"
                " started = min(started, ?8), updated = max(updated, ?8) WHERE number = ?9",
                (count, size, head, last_hook, session.cwd or cwd, path or session.path, cursor or session.cursor,
                 time, session.number),
            )  # fmt: skip
        return count - session.count

    def records(self, key: SessionKey, after: int = 0, only: Source | None = None) -> Iterator[tuple[int, Record]]:
        """Numbered records in the order they were stored. No read lock is held between pages."""
        own = "AND source IN ('snapshot', 'note')" if only in (Source.SNAPSHOT, Source.NOTE) else ""
        query = (
            "SELECT n, source, CAST(body AS BLOB), stream, line, time FROM records"
            " WHERE session = (SELECT number FROM sessions WHERE agent = ? AND id = ?) AND n > ?"
            f" {own} {f'AND source = {only.value!r}' if only else ''} ORDER BY n LIMIT {_PAGE}"
        )
        while True:
            rows = self.db.execute(query, (*key, after)).fetchall()
            for after, source, *rest in rows:
                yield after, Record(Source(source), *rest)
            if len(rows) < _PAGE:
                return

    def verify(self, key: SessionKey) -> Verification:
        self.db.execute("BEGIN")  # one view of the row and its records, while the daemon appends
        try:
            session = self.session(key)
            return self._verify(session) if session else Verification(0, "")
        finally:
            self.db.execute("ROLLBACK")

    def _verify(self, session: Recorded) -> Verification:
        head, good = _first_link(session.key), 0
        query = (
            "SELECT n, uid, CAST(salt AS BLOB), hash, source, CAST(body AS BLOB), stream, line, time"
            " FROM records WHERE session = ? ORDER BY n"
        )
        for n, uid, salt, link, *record in self.db.execute(query, (session.number,)):
            if n != good + 1:
                return Verification(good, head.hex(), good + 1, "it is missing")
            if _link(head, n, uid, Record(*record), salt) != link:
                return Verification(good, head.hex(), n, f"this {record[0]} record does not match its hash")
            head, good = link, n
        if good != session.count or (good and head != session.head):
            return Verification(
                good, head.hex(), min(good, session.count) + 1, "the chain does not end where it should"
            )
        return Verification(good, head.hex())

    def erase(self, key: SessionKey, time: int, why: str, until: int | None = None) -> None:
        """Removes a session's records for good. The tombstone keeps its id and times, and nothing else."""
        while self._erase_newest(key, until or time, why):
            database.shrink(self.db, self._path)
        with database.transaction(self.db):
            self.db.execute(
                "INSERT OR IGNORE INTO sessions (agent, id, started, updated) VALUES (?, ?, ?3, ?3)", (*key, time)
            )
            self.db.execute(
                "DELETE FROM records WHERE session = (SELECT number FROM sessions WHERE agent = ? AND id = ?)", key
            )
            self.db.execute(
                "UPDATE sessions SET count = 0, size = 0, head = x'', cwd = '', path = NULL, cursor = NULL,"
                " erased = ?, erased_why = ? WHERE agent = ? AND id = ?",
                (until or time, why, *key),
            )

    def _erase_newest(self, key: SessionKey, until: int, why: str) -> bool:
        """On a disk too full to erase a session at once, takes what fits. What is left is a valid chain with a gap."""
        session, room = self.session(key), database.batch_bytes(self._path)
        if not session or not session.count or session.size + session.count * _ROW_BYTES <= room:
            return False
        with database.transaction(self.db):
            query = "SELECT n, length(body), hash FROM records WHERE session = ? ORDER BY n DESC"
            count, head, taken = 0, b"", 0
            for rows, (n, size, link) in enumerate(self.db.execute(query, (session.number,))):
                if rows and taken + size + rows * _ROW_BYTES > room:
                    count, head = n, link
                    break
                taken += size
            self.db.execute("DELETE FROM records WHERE session = ? AND n > ?", (session.number, count))
            self.db.execute(
                "UPDATE sessions SET count = ?, size = size - ?, head = ?, erased = ?, erased_why = ? WHERE number = ?",
                (count, taken, head, until, why, session.number),
            )
        return True

    def exclude(self, key: SessionKey, time: int) -> None:
        self.db.execute("UPDATE sessions SET excluded = ? WHERE agent = ? AND id = ?", (time, *key))

    def scrub(self) -> bool:
        """Gives erased pages back and empties the write-ahead log, which still holds them. False if it is in use."""
        return database.shrink(self.db, self._path)
