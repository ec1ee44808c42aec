"""Asking the daemon something, from the CLI."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import chdir, suppress
from typing import TypeVar

import msgspec

from rashomon_protocol import frames
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import SOCKET, DataDir
from rashomon_protocol.requests import CLI, DaemonStatus, Release, Reply, Request, Status, Sync

T = TypeVar("T")
_LONGEST_ADDRESS = 100
WALLED_OFF = "running, but this command is in a sandbox that does not let it connect"


class UnreachableError(RashomonError):
    pass


def _connect(connection: socket.socket, data: DataDir) -> None:
    if len(os.fsencode(data.socket)) <= _LONGEST_ADDRESS:
        connection.connect(str(data.socket))
    else:
        with chdir(data.root):
            connection.connect(SOCKET)


def _exchange(data: DataDir, payload: bytes, timeout: float, meanwhile: Callable[[], object]) -> Reply:
    frame = frames.Frame(
        CLI, "request", os.urandom(12).hex(), time.time_ns(), time.monotonic_ns(), len(payload), payload
    )
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(timeout)
            _connect(connection, data)
            connection.sendall(frames.encode(frame))
            meanwhile()
            with connection.makefile("rb") as stream:
                return msgspec.json.decode(stream.read(int(stream.readline(32))), type=Reply)
    except (OSError, ValueError) as error:
        raise UnreachableError("the daemon does not answer") from error


def ask(
    data: DataDir, request: Request, answer: type[T], timeout: float = 2, meanwhile: Callable[[], object] = lambda: None
) -> T:
    """Raises UnreachableError also when the daemon is of a version that cannot give this answer."""
    try:
        reply = _exchange(data, msgspec.json.encode(request), timeout, meanwhile)
        if reply.error:
            raise RashomonError(reply.error)
        return msgspec.json.decode(reply.result, type=answer)
    except ValueError as error:
        raise UnreachableError("the daemon cannot answer this") from error


def status(data: DataDir, timeout: float = 2) -> DaemonStatus | None:
    with suppress(UnreachableError):
        return ask(data, Status(), DaemonStatus, timeout)
    return None


def is_walled_off(data: DataDir) -> bool:
    """Whether this process may not connect, as in the sandbox that a client runs its commands in."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.setblocking(False)
            _connect(connection, data)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def sync(data: DataDir) -> None:
    """Lets a running daemon finish what it has pending. One that is down or frozen is not waited for."""
    if status(data):
        with suppress(UnreachableError):
            ask(data, Sync(), dict, timeout=35)


def release(data: DataDir) -> None:
    with suppress(UnreachableError):
        ask(data, Release(), dict)
