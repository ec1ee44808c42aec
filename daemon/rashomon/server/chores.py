"""Slow work for the daemon, each in a short-lived process of its own, so that hooks never wait for it."""

import os
import threading

_LOWEST_PRIORITY = 19


async def run_worker(command: list[str]) -> str | None:
    """Why it failed, if it did."""
    from subprocess import DEVNULL, PIPE

    import trio  # a worker needs only the rest of this module

    from rashomon.text import excerpt

    try:
        worker = await trio.lowlevel.open_process(command, cwd="/", stdin=PIPE, stdout=DEVNULL, stderr=PIPE)
    except OSError as error:
        return str(error)
    assert worker.stdin and worker.stderr
    async with worker.stdin, worker.stderr:  # closing its stdin ends the worker
        complaint = b"".join([chunk async for chunk in worker.stderr]).decode(errors="replace")
        status = await worker.wait()
    last_line = complaint.strip().rpartition("\n")[2]
    return f"exit status {status}. {excerpt(last_line, 300)}" if status else None


def become_worker() -> None:
    os.nice(_LOWEST_PRIORITY)
    threading.Thread(target=_leave_with_the_daemon, daemon=True).start()


def _leave_with_the_daemon() -> None:
    """The daemon never writes to this pipe, so a read returns only when the daemon is gone."""
    os.read(0, 1)
    os._exit(0)
