"""Opening a versioned SQLite file: private, in WAL mode, migrated, and never touched if it is newer."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from rashomon_protocol.errors import RashomonError

Migrations = Sequence[Sequence[str]]
"""Item N holds the statements that take format N to format N + 1. Released items never change."""

_LONGEST_PATH = 500  # bytes; SQLite takes 512, with the suffixes of its side files
_PAGE_BYTES = 4096


class NewerStoreError(RashomonError):
    pass


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, sqlite3.DatabaseError) and code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def batch_bytes(path: Path) -> int:
    """How much one transaction may change. Until a checkpoint, the log holds a copy of every page that it touches."""
    return max(_PAGE_BYTES, shutil.disk_usage(path.parent).free // 4)


def empty_log(db: sqlite3.Connection) -> bool:
    """False if it is in use, or there is no room."""
    try:
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except sqlite3.OperationalError:
        return False


def shrink(db: sqlite3.Connection, path: Path) -> bool:
    """Gives free pages back, as many at a time as there is room for. Returns whether the log was emptied."""
    free = None
    while free != (free := db.execute("PRAGMA freelist_count").fetchone()[0]) and free:
        db.executescript(f"PRAGMA incremental_vacuum({min(free, batch_bytes(path) // _PAGE_BYTES)})")
        empty_log(db)
    return empty_log(db)


def used_bytes(db: sqlite3.Connection) -> int:
    """The file's size once it has been shrunk."""
    pages, free, size = (db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size"))
    return int((pages - free) * size)


def check_path(path: Path) -> None:
    """SQLite's own message for this names no cause."""
    if len(os.fsencode(os.path.realpath(path))) > _LONGEST_PATH:
        raise RashomonError(
            f"SQLite cannot open {path.name} at a path of over {_LONGEST_PATH} bytes: "
            "set RASHOMON_DATA_DIR to a shorter one"
        )


def read_only(path: Path, timeout: float = 2) -> sqlite3.Connection:
    # A reader of a WAL database makes two side files. Where none can be made, nothing is writing either.
    frozen = not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal")
    return sqlite3.connect(
        f"{path.as_uri()}?mode=ro&immutable={frozen:d}", uri=True, timeout=timeout, isolation_level=None
    )


def _format(db: sqlite3.Connection, path: Path, migrations: Migrations) -> int:
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > len(migrations):
        raise NewerStoreError(
            f"{path} has format {found}, from a newer rashomon; this one reads up to {len(migrations)}. "
            "It was left untouched. Upgrade rashomon."
        )
    return found


def _start_log(db: sqlite3.Connection, timeout: float) -> None:
    """SQLite does not wait here, so of two processes that create a file at once, one is told that it is busy."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)


def connect(path: Path, migrations: Migrations, timeout: float = 2) -> sqlite3.Connection:
    check_path(path)
    if path.exists():
        # Closing a writable connection can checkpoint, which would change a file that is not ours to change.
        with closing(read_only(path, timeout)) as probe:
            found = _format(probe, path, migrations)
        if found == len(migrations) and not os.access(path.parent, os.W_OK):
            return read_only(path, timeout)
    else:
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    db = sqlite3.connect(path, timeout=timeout, isolation_level=None)
    try:
        # A commit survives kill -9 without a sync; only a power cut can lose the last ones.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
        if _format(db, path, migrations) < len(migrations):
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")
            _start_log(db, timeout)
            with transaction(db):
                for statements in migrations[_format(db, path, migrations) :]:
                    for statement in statements:
                        db.execute(statement)
                db.execute(f"PRAGMA user_version = {len(migrations)}")
    except BaseException:
        db.close()
        raise
    return db
