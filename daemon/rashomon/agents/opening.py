"""Opens a client's files for reading, compressed or not."""

import io
import os
import stat
from pathlib import Path
from typing import Any, BinaryIO

from rashomon.agents.jsonl import MAX_DECOMPRESSED_BYTES, salvage

BUFFER_BYTES = 1 << 18
TOO_BIG = f"the file unpacks to more than {MAX_DECOMPRESSED_BYTES >> 30} GiB"


def open_plain(path: Path) -> BinaryIO:
    """Opens a regular file. A pipe or a device could block for ever."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, "not a regular file")
    return os.fdopen(descriptor, "rb", BUFFER_BYTES)


def open_session(path: Path) -> BinaryIO:
    file = open_plain(path)
    return io.BufferedReader(_Unpacked(file), BUFFER_BYTES) if path.suffix == ".zst" else file


class _Unpacked(io.RawIOBase):
    def __init__(self, file: BinaryIO) -> None:
        import zstandard

        self._reader: BinaryIO = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        self._error = zstandard.ZstdError
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        try:
            data = self._reader.read(len(buffer))
        except self._error as error:
            raise OSError(0, "not valid zstd data") from error
        self._size += len(data)
        if self._size > MAX_DECOMPRESSED_BYTES:
            raise OSError(0, TOO_BIG)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._reader.close()
        super().close()


def first_record(path: Path) -> dict[str, Any]:
    """Empty if there is none to be read."""
    try:
        with open_session(path) as file:
            return next(iter(salvage(file.readline(BUFFER_BYTES))[0]), {})
    except (OSError, ValueError):
        return {}
