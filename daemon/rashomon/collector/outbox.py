"""What the collector has been sent. It holds numbers only: the turns themselves wait in the journal."""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from rashomon_protocol.paths import DataDir
from rashomon_store.files import write_atomically
from rashomon_store.journal import SessionKey


class Sent(msgspec.Struct):
    head: bytes = b""  # the session's last record, when nothing of it was left to send
    editions: set[int] = set()


class Outbox:
    def __init__(self, data: DataDir) -> None:
        self._folder = data.root / "otlp"
        self._since, self._problem = self._folder / "since", self._folder / "problem"

    def open(self, now: int) -> int:
        """Returns when the person opted in, which is `now` the first time. What ended before then stays here."""
        with suppress(FileNotFoundError, ValueError):
            return int(self._since.read_text())
        self._folder.mkdir(mode=0o700, exist_ok=True)
        write_atomically(self._since, b"%d\n" % now)
        return now

    def close(self) -> None:
        """So that opting in again sends nothing of the time between."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def _file(self, key: SessionKey) -> Path:
        return self._folder / f"{hashlib.sha256(ascii(tuple(key)).encode()).hexdigest()[:32]}.sent"

    def sent(self, key: SessionKey) -> Sent:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.msgpack.decode(self._file(key).read_bytes(), type=Sent)
        return Sent()

    def save(self, key: SessionKey, sent: Sent) -> None:
        write_atomically(self._file(key), msgspec.msgpack.encode(sent))

    def keep_only(self, keys: Iterable[SessionKey]) -> None:
        for file in {*self._folder.glob("*.sent")} - {*map(self._file, keys)}:
            file.unlink()

    def problem(self) -> str:
        """Why the last attempt failed, if it did."""
        with suppress(FileNotFoundError):
            return self._problem.read_text()
        return ""

    def report(self, problem: str | None) -> None:
        write_atomically(self._problem, problem.encode()) if problem else self._problem.unlink(missing_ok=True)
