"""Reads the lines of one file from where it left off, whatever became of the file in between."""

import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec

from rashomon.agents.base import Part
from rashomon.agents.jsonl import MAX_LINE_BYTES
from rashomon.agents.opening import BUFFER_BYTES, TOO_BIG, open_session
from rashomon_protocol.records import GapNote

TOO_LONG = GapNote("too-large", f"a line is longer than {MAX_LINE_BYTES >> 20} MiB")
BOMB = GapNote("too-large", TOO_BIG)
UNREADABLE = GapNote("damaged", "the rest of the file could not be read")


class Position(msgspec.Struct, array_like=True):
    offset: int = 0
    line: int = 0
    last_length: int = 0  # of the line before `offset`, which with its checksum shows that the file is the same
    last_checksum: int = 0
    unfinished: int = 0  # the length of an unfinished last line that was handed out all the same
    inode: int = 0


class Line(msgspec.Struct, gc=False):
    number: int
    body: bytes = b""
    finished: bool = True
    lost: GapNote | None = None


class Tail:
    def __init__(self, position: Position) -> None:
        self._position = position
        self._last: bytes | None = None  # its checksum is only worked out when asked for
        self._drained: tuple[int, int, int, bool] | None = None
        self.modified = 0.0

    def position(self) -> Position:
        if self._last is not None:
            self._position.last_length, self._position.last_checksum = len(self._last), zlib.crc32(self._last)
            self._last = None
        return self._position

    def lines(self, part: Part, final: bool) -> Iterator[Line]:
        """The new lines. The position is past each one by the time that it is yielded."""
        try:
            status = os.stat(part.path)
        except (OSError, ValueError):
            return
        self.modified = status.st_mtime
        state = (status.st_ino, status.st_size, status.st_mtime_ns)
        if self._drained in ((*state, True), (*state, final)):
            return
        try:
            with self._resume(part.path, status.st_ino) as file:
                yield from self._whole(file, part) if part.whole else self._rest(file, part, final)
        except FileNotFoundError:
            return
        except OSError as error:
            yield Line(self._position.line + 1, lost=BOMB if error.strerror == TOO_BIG else UNREADABLE)
        self.position()
        self._drained = (*state, final)

    def _resume(self, path: Path, inode: int) -> BinaryIO:
        position = self.position()
        inode = 0 if path.suffix == ".zst" else inode
        replaced = inode and position.inode and inode != position.inode
        position.inode = inode
        if position.offset and not replaced:
            file = open_session(path)
            try:
                _skip(file, position.offset - position.last_length)
                if zlib.crc32(file.read(position.last_length)) == position.last_checksum:
                    return file
            except OSError:
                file.close()
                raise
            file.close()
        if position.offset:
            self._position = Position(inode=inode)
        return open_session(path)

    def _whole(self, file: BinaryIO, part: Part) -> Iterator[Line]:
        body = file.read(BUFFER_BYTES)
        if part.text_of:
            body = msgspec.json.encode({part.text_of: body.decode("utf-8-sig", "replace").strip()})
        if (checksum := zlib.crc32(body)) != self._position.last_checksum and body.rstrip().endswith(b"}"):
            self._position.last_checksum = checksum
            yield Line(0, body)

    def _rest(self, file: BinaryIO, part: Part, final: bool) -> Iterator[Line]:
        position = self._position
        while raw := file.readline(MAX_LINE_BYTES):
            size, lost = len(raw), None
            while len(raw) == MAX_LINE_BYTES and not raw.endswith(b"\n"):
                raw, lost = file.readline(MAX_LINE_BYTES), TOO_LONG
                size += len(raw)
            if not raw.endswith(b"\n"):
                if final and size != position.unfinished and (lost or raw.strip()):
                    position.unfinished = size
                    yield Line(position.line + 1, raw, finished=False, lost=lost)
                return
            if part.ends_before and part.ends_before(raw):
                return
            handed_out = position.unfinished and position.unfinished == len(raw.rstrip(b"\r\n"))
            position.offset += size
            position.line += 1
            position.unfinished, self._last = 0, raw
            if not handed_out and (lost or not raw.isspace()):
                yield Line(position.line, raw, lost=lost)


def _skip(file: BinaryIO, count: int) -> None:
    if file.seekable():
        file.seek(count)
        return
    while count > 0 and (chunk := file.read(min(count, BUFFER_BYTES))):
        count -= len(chunk)
