"""Compressed blobs, named by the hash of their content, in one SQLite file.

Invariants:
- A blob is stored before any blob or record that names it, and a sweep takes the newest first.
  So if a tree's top blob is here, all of that tree is.
- Whoever stores blobs holds the lock, shared, until a record names them. A sweep holds it alone.
"""

import fcntl
import hashlib
import os
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from rashomon_protocol.errors import RashomonError
from rashomon_store import database

MIGRATIONS: database.Migrations = [["CREATE TABLE blobs (digest BLOB NOT NULL UNIQUE, body BLOB NOT NULL)"]]
FILE = "blobs.db"
_BATCH_BYTES, _BATCH_BLOBS = 1 << 20, 900
_LOG_PAGES = 256
_PATIENCE = 30
_ROW_BYTES, _TOUCHED_BYTES = 64, 8192  # that a row takes besides its body, and that deleting it can change


class MissingBlobError(RashomonError):
    pass


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:40]


def try_lock(folder: Path, alone: bool = False) -> int | None:
    """A descriptor that holds the lock until it is closed, or None if the lock is taken."""
    folder.mkdir(mode=0o700, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


@contextmanager
def locked(folder: Path, alone: bool = False) -> Iterator[None]:
    deadline = time.monotonic() + _PATIENCE
    while (lock := try_lock(folder, alone)) is None:
        if time.monotonic() > deadline:
            raise RashomonError(f"the snapshots in {folder} have been in use for {_PATIENCE} s; try again later")
        time.sleep(0.01)
    try:
        yield
    finally:
        os.close(lock)


class Blobs:
    def __init__(self, folder: Path) -> None:
        import zstandard

        folder.mkdir(mode=0o700, exist_ok=True)
        self.folder = folder
        self._db = database.connect(folder / FILE, MIGRATIONS, _PATIENCE)
        self._db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
        self._db.execute(f"PRAGMA journal_size_limit = {_LOG_PAGES * 4096}")
        self._opened = os.stat(folder / FILE)
        self._compressor = zstandard.ZstdCompressor(level=1)
        self._decompressor = zstandard.ZstdDecompressor()
        self._unreadable = zstandard.ZstdError
        self._batch: dict[bytes, bytes] = {}
        self._batch_bytes = 0

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def was_removed(self) -> bool:
        try:
            return not os.path.samestat(self._opened, os.stat(self.folder / FILE))
        except FileNotFoundError:
            return True

    def __contains__(self, digest: str) -> bool:
        key = bytes.fromhex(digest)
        return key in self._batch or bool(self._db.execute("SELECT 1 FROM blobs WHERE digest = ?", (key,)).fetchone())

    def put(self, content: bytes) -> str:
        """Returns its digest. Other processes see it after `flush`."""
        digest = digest_of(content)
        self._batch[bytes.fromhex(digest)] = content
        self._batch_bytes += len(content)
        if self._batch_bytes > _BATCH_BYTES or len(self._batch) >= _BATCH_BLOBS:
            self.flush()
        return digest

    def flush(self) -> None:
        batch, self._batch, self._batch_bytes = self._batch, {}, 0
        query = f"SELECT digest FROM blobs WHERE digest IN ({','.join('?' * len(batch))})"
        for (stored,) in self._db.execute(query, list(batch)).fetchall():
            del batch[stored]
        if rows := [(key, self._compressor.compress(content)) for key, content in batch.items()]:
            with database.transaction(self._db):
                self._db.executemany("INSERT OR IGNORE INTO blobs VALUES (?, ?)", rows)

    def make_durable(self) -> None:
        """Everything stored so far will outlast a power cut."""
        self.flush()
        # A checkpoint syncs what it takes out of the log, so only the log itself can be behind.
        with open(self.folder / f"{FILE}-wal", "rb") as log:
            os.fsync(log.fileno())

    def get(self, digest: str) -> bytes:
        key = bytes.fromhex(digest)
        if key in self._batch:
            return self._batch[key]
        if not (row := self._db.execute("SELECT body FROM blobs WHERE digest = ?", (key,)).fetchone()):
            raise MissingBlobError(f"blob {digest[:12]} is missing from {self.folder}")
        try:
            if digest_of(content := self._decompressor.decompress(row[0])) == digest:
                return content
        except (self._unreadable, MemoryError):
            pass
        raise MissingBlobError(f"blob {digest[:12]} in {self.folder} is damaged")

    def sizes(self) -> dict[str, int]:
        """What each blob adds to the file, with its share of the indexes."""
        sizes = {
            key.hex(): size + _ROW_BYTES for key, size in self._db.execute("SELECT digest, length(body) FROM blobs")
        }
        scale = database.used_bytes(self._db) / max(1, sum(sizes.values()))
        return {digest: round(size * scale) for digest, size in sizes.items()}

    def sweep(self, needed: Container[str]) -> None:
        """Erases every other blob, and gives the space back."""
        path = self.folder / FILE
        rows = self._db.execute("SELECT rowid, digest FROM blobs ORDER BY rowid DESC")
        unneeded = [(row,) for row, key in rows if key.hex() not in needed]
        # Freed pages are not zeroed, which would take as much room again: they are cut off the file.
        self._db.execute("PRAGMA secure_delete = FAST")
        while unneeded:
            most = max(1, database.batch_bytes(path) // _TOUCHED_BYTES)
            batch, unneeded = unneeded[:most], unneeded[most:]
            with database.transaction(self._db):
                self._db.executemany("DELETE FROM blobs WHERE rowid = ?", batch)
            database.shrink(self._db, path)
        database.shrink(self._db, path)
