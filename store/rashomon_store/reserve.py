"""Room that is kept free for erasing: SQLite has to write in order to delete."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FILE = "reserve"
_BYTES = 2 << 20
_SHORT = 16 << 20


def is_short(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _SHORT


def keep(folder: Path) -> None:
    """It never takes more than a quarter of what is free."""
    with suppress(OSError), open(folder / FILE, "ab") as file:
        missing = min(_BYTES - file.tell(), shutil.disk_usage(folder).free // 4)
        file.write(os.urandom(max(0, missing)))  # zeros would take no room on a disk that compresses
        os.fchmod(file.fileno(), 0o600)


@contextmanager
def released(folder: Path) -> Iterator[None]:
    if not is_short(folder):
        yield
        return
    (folder / FILE).unlink(missing_ok=True)
    try:
        yield
    finally:
        keep(folder)
