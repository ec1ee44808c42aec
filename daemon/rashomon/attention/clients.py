"""Whether a session's client still runs. It needs Linux's /proc; elsewhere only silence tells."""

import os
from contextlib import suppress
from functools import cache
from typing import NamedTuple

CLIENT_NOTE = "client"
_SHELLS = (b"sh", b"bash", b"dash", b"zsh", b"fish", b"ksh", b"ash", b"busybox")
_MOST_SHELLS = 3


class Client(NamedTuple):
    pid: str
    born: str  # which tells it from a later process with its id
    space: str  # the id means something only in this namespace


class _Process(NamedTuple):
    name: bytes
    parent: str
    born: str | None  # None once it has exited


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(4096)


def _process(pid: str) -> _Process:
    name, _, rest = _read(f"/proc/{pid}/stat").partition(b"(")[2].rpartition(b")")
    fields = rest.decode().split()
    return _Process(name, fields[1], None if fields[0] == "Z" else fields[19])


@cache
def _space() -> str:
    return os.readlink("/proc/self/ns/pid")


def client_behind(hook: int, program: str) -> Client | None:
    """The process that ran the hook, through a shell or not, if it goes by the agent's name."""
    with suppress(OSError, IndexError):
        pid = _process(str(hook)).parent if b"shim.pyc" in _read(f"/proc/{hook}/cmdline") else "none"
        for _ in range(_MOST_SHELLS):
            if (found := _process(pid)).name not in _SHELLS:
                words = (word for word in _read(f"/proc/{pid}/cmdline").split(b"\0") if word[:1] != b"-")
                named = any(program.encode() in word for word, _ in zip(words, range(2), strict=False))
                return Client(pid, found.born, _space()) if named and found.born else None
            pid = found.parent
    return None


def is_alive(client: Client | None) -> bool | None:
    """None if that cannot be told from here."""
    with suppress(OSError, IndexError):
        if client and client.space == _space():
            return os.path.exists(f"/proc/{client.pid}") and _process(client.pid).born == client.born
    return None
