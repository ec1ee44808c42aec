"""`run -- COMMAND`. Whatever becomes of the recording, the command runs, and its output and exit code are its own."""

import os
import select
import shlex
import signal
import sqlite3
import subprocess
import sys
from typing import IO, Annotated

import typer

from rashomon.text import printable
from rashomon_protocol.errors import RashomonError

_KEPT_BYTES = 200_000  # of each end of the output
_POLL_SECONDS = 0.1
_PIPE_BYTES = 1 << 20
_NOT_A_CHECK = "it is not a known test, lint, type or build command; name it under [checks] in the config"


def run(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND", help="The check and its arguments.")],
) -> None:
    """Run a check by hand, and record it for `verify`. Its output and exit code pass through.

    Example: `rashomon run -- pytest -q`
    """
    from rashomon import config
    from rashomon.verify.by_hand import Recording
    from rashomon_protocol.paths import DataDir

    recording, troubles = None, (RashomonError, OSError, sqlite3.Error)
    try:
        recording = Recording(DataDir(), config.load(os.getcwd()).config, os.getcwd())
    except troubles as error:
        _does_not_count(error)
    code, output = _pass_through(command)
    try:
        if recording and output is not None:
            work = recording.finish(shlex.join(command), output, code)
            if not (work and work.checks):
                _does_not_count(_NOT_A_CHECK)
    except troubles as error:
        _does_not_count(error)
    raise typer.Exit(code)


def _does_not_count(why: object) -> None:
    print(f"rashomon: `verify` will not count this run: {printable(str(why))}", file=sys.stderr, flush=True)


def _pass_through(command: list[str]) -> tuple[int, str | None]:
    """The exit code, as a shell gives it, and the output if the command ran to its end."""
    try:
        child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError as error:
        print(f"rashomon: {printable(command[0])}: {error.strerror}", file=sys.stderr)
        return 127 if isinstance(error, FileNotFoundError) else 126, None
    stopped = []

    def stop(number: int, _: object) -> None:
        stopped.append(number)
        if number != signal.SIGINT or not _in_foreground():  # Ctrl-C has reached the command too
            child.send_signal(number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, stop)
    assert child.stdout and child.stderr
    output = _copy(child, {child.stdout: 1, child.stderr: 2})
    code = child.wait()
    whole = output is not None and code >= 0 and not stopped
    return code if code >= 0 else 128 - code, output if whole else None


def _in_foreground() -> bool:
    return any(os.isatty(descriptor) and os.tcgetpgrp(descriptor) == os.getpgrp() for descriptor in (0, 1, 2))


def _copy(child: subprocess.Popen[bytes], pipes: dict[IO[bytes], int]) -> str | None:
    """Both ends of all that it printed, or None if our own reader left. It waits for no process that the child left."""
    head, tail, ended, intact = bytearray(), bytearray(), False, True
    while pipes and not ended:
        ended = child.poll() is not None
        for pipe in select.select(list(pipes), [], [], 0 if ended else _POLL_SECONDS)[0]:
            piece = os.read(pipe.fileno(), _PIPE_BYTES)
            try:
                with open(pipes[pipe], "wb", closefd=False) as ours:
                    ours.write(piece)
            except OSError:
                piece, intact = b"", False
            if not piece:
                del pipes[pipe]
                pipe.close()
            (head if len(head) < _KEPT_BYTES else tail).extend(piece)
            del tail[:-_KEPT_BYTES]
    return (head + tail).decode(errors="replace") if intact else None
