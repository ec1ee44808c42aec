"""Undo points: what a rewind was about to replace, saved before it touched anything."""

import os
from collections.abc import Container
from pathlib import Path

import msgspec

from rashomon.evidence.paths import within
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import TreeChange
from rashomon_store.files import write_atomically


class UndoPoint(msgspec.Struct, frozen=True):
    time: int
    agent: str
    sessions: tuple[str, ...]  # the one that was rewound, then those it was forked from; it goes when any is erased
    root: str
    cwd: str  # where the command was run
    label: str
    steps: tuple[TreeChange, ...] = ()  # `before` is what was there, `after` what the rewind puts there
    hidden: bool = False  # saved by an undo in progress, which replaces nothing that would be lost
    command: str = "rewind"  # or revert
    turn: str | None = None


def _file(data: DataDir, point: UndoPoint) -> Path:
    return data.blobs / "undo" / f"{point.time}.json"


def points(data: DataDir) -> list[UndoPoint]:
    """Newest first."""
    found = []
    for file in sorted((data.blobs / "undo").glob("[0-9]*.json"), reverse=True):
        try:
            found.append(msgspec.json.decode(file.read_bytes(), type=UndoPoint))
        except msgspec.DecodeError as error:
            raise RashomonError(f"the undo point {file} is damaged ({error}); delete it to go on") from error
    return found


def latest(data: DataDir, cwd: str, session: str | None) -> UndoPoint:
    """The newest rewind of a session, or else of the project at `cwd`. An undo that crashed is taken up again."""
    finished = [point for point in points(data) if not point.hidden]
    for point in finished:
        if session in point.sessions if session else cwd == point.cwd or within(cwd, point.root):
            return point
    elsewhere = f" The last one was of session {finished[0].sessions[0]}." if finished else ""
    raise RashomonError(
        f"there is no rewind or revert to undo {'for that session' if session else 'in this project'}.{elsewhere}"
    )


def reverts(data: DataDir, turns: Container[str | None]) -> list[TreeChange]:
    """What reverting any of these turns did to files, oldest first."""
    standing = (point for point in reversed(points(data)) if point.command == "revert" and point.turn in turns)
    return [step for point in standing for step in point.steps]


def save(data: DataDir, point: UndoPoint) -> None:
    file = _file(data, point)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    write_atomically(file, msgspec.json.encode(point))
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def discard(data: DataDir, point: UndoPoint) -> None:
    _file(data, point).unlink(missing_ok=True)
