"""One connection: one frame in, one reply out.

These are plain non-blocking sockets. trio's own go round the scheduler at every call, ready or not,
and a hook is waiting.
"""

import logging
import os
import socket
import struct
import sys
from contextlib import suppress

import trio

from rashomon_protocol import frames

log = logging.getLogger(__name__)

_STALL_SECONDS = 3


def peer_uid(connection: socket.socket) -> int:
    if sys.platform == "linux":
        uid: int = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[1]
    else:  # macOS and the BSDs: LOCAL_PEERCRED fills a struct xucred
        uid = struct.unpack_from("II", connection.getsockopt(0, 1, 76))[1]
    return uid


def peer_pid(connection: socket.socket) -> int:
    """0 where the system does not say."""
    if sys.platform != "linux":
        return 0
    pid: int = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
    return pid


async def _read(connection: socket.socket) -> bytes:
    while True:
        try:
            return connection.recv(1 << 16)
        except BlockingIOError:
            await trio.lowlevel.wait_readable(connection)


async def receive(connection: socket.socket) -> frames.Frame | None:
    """None if the peer is another user, stalls, hangs up early or sends something else."""
    if (uid := peer_uid(connection)) != os.geteuid():
        log.warning("refused a connection from uid %d", uid)
        return None
    received = bytearray()
    with trio.move_on_after(_STALL_SECONDS):
        try:
            while chunk := await _read(connection):
                received += chunk
                if frame := frames.decode(received):
                    return frame
        except (frames.FrameError, ConnectionError) as error:
            log.warning("dropped a connection: %s", error)
    return None


async def send(connection: socket.socket, reply: bytes) -> None:
    """A peer that has gone is no error: the shim leaves at its deadline."""
    rest = memoryview(frames.encode_reply(reply))
    with trio.move_on_after(_STALL_SECONDS), suppress(ConnectionError):
        while rest:
            try:
                rest = rest[connection.send(rest) :]
            except BlockingIOError:
                await trio.lowlevel.wait_writable(connection)
