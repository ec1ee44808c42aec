"""An upgrade in place leaves a running daemon half old: what it loads from then on is of the new version."""

import os
import sys
from contextlib import suppress
from typing import NoReturn

import trio

from rashomon.server.lock import Build, this_build

_RASHOMON = [sys.executable, "-P", "-m", "rashomon"]


def is_overwritten(running: Build) -> bool:
    with suppress(OSError):  # the files are gone, for now or for good
        return this_build() != running
    return False


async def newer_starts(running: Build) -> bool:
    """Whether what is installed now is newer, and whole enough to load."""
    with suppress(OSError):
        command = [*_RASHOMON, "--version"]
        done = await trio.run_process(command, stdin=b"", capture_stdout=True, capture_stderr=True, check=False)
        version = done.stdout.decode(errors="replace").removeprefix("rashomon")
        return not done.returncode and Build(version, this_build().installed).newer_than(running)
    return False


def become_newer() -> NoReturn:
    """The pid stays, so a service manager sees no exit."""
    os.execv(sys.executable, [*_RASHOMON, "daemon", "run"])
