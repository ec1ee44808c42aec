"""Starting and stopping the daemon process."""

import os
import signal
import sys
import time
from contextlib import suppress

from rashomon.agents import AGENTS
from rashomon.server import client, lock
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_protocol.requests import DaemonStatus

READY = b"ready"
_START_SECONDS = 60
_ANSWER_SECONDS = 5
_STOP_SECONDS = 5
# The daemon outlives the shell that started it, so it gets none of that shell's keys.
_PASSED_ON = ("HOME", "PATH", "LANG", "LC_", "TZ", "TMPDIR", "XDG_", "RASHOMON_", "PYTHONPATH", "LD_LIBRARY_PATH",
              *(agent.home_variable for agent in AGENTS.values()))  # fmt: skip


def shared_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON) and value.isprintable()}


def _collector_environment() -> dict[str, str]:
    """It is used only if the config has an [otlp] section."""
    return {name: value for name, value in os.environ.items() if name.startswith("OTEL_")}


def _answering(data: DataDir, seconds: float) -> DaemonStatus | None:
    """Waits for a daemon that another process started. None once there is none, or it stays silent."""
    end = time.monotonic() + seconds
    while lock.holder(data) and (left := end - time.monotonic()) > 0:
        if status := client.status(data, left):
            return status
        time.sleep(0.02)
    return None


def _refuse_if_newer(holder: lock.Holder | None) -> None:
    if holder and holder.build.newer_than(lock.this_build()):
        raise RashomonError(
            f"the running daemon is from a newer rashomon ({holder.build.version}), so this one will not replace it. "
            "Use that one's command, or `rashomon daemon stop` first."
        )


def stop(data: DataDir) -> int | None:
    """Returns the pid of the daemon that it stopped."""
    if not (holder := lock.holder(data)):
        return None
    if client.is_walled_off(data):  # then its pid may be another process's here, and a new daemon would be walled in
        raise RashomonError(f"the daemon is {client.WALLED_OFF}. Run this in a terminal of your own.")
    for signals in ((signal.SIGTERM, signal.SIGCONT), (signal.SIGKILL,)):
        with suppress(ProcessLookupError):
            for number in signals:
                os.kill(holder.pid, number)
        end = time.monotonic() + _STOP_SECONDS
        while time.monotonic() < end:
            if lock.holder(data) != holder:
                return holder.pid
            time.sleep(0.01)
    raise RashomonError(f"the daemon (pid {holder.pid}) does not stop")


def _start_detached(data: DataDir) -> str:
    """Returns once the new process is ready, or has given up; then with its reason."""
    import select
    import subprocess

    readable, writable = os.pipe()
    with open(readable, "rb") as answers:
        try:
            subprocess.Popen(
                [sys.executable, "-P", "-m", "rashomon", "daemon", "run", "--ready-fd", str(writable)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=data.root,
                env={**shared_environment(), **_collector_environment(), "RASHOMON_DATA_DIR": str(data.root)},
                pass_fds=[writable],
                start_new_session=True,
            )
        finally:
            os.close(writable)
        answer = answers.read() if select.select([answers], [], [], _START_SECONDS)[0] else b""
    return "" if answer == READY else answer.decode(errors="replace") or f"see {data.log}"


def _start_service(data: DataDir) -> None:
    from rashomon.record import installation
    from rashomon.setup import service

    manager = service.manager()
    if not installation.load(data).service:
        return
    if (service.is_current(manager, data) or service.set_up(manager, data)) and manager.start():
        service.wait_until(lambda: lock.holder(data), manager.start_seconds)  # or a detached one would race it


def start(data: DataDir) -> tuple[DaemonStatus, bool]:
    """A daemon that is no older than this code, ready; and whether it had to be started."""
    from rashomon.setup import shim

    status = _answering(data.create(), _ANSWER_SECONDS)
    holder = lock.holder(data)
    if status and holder and not lock.this_build().newer_than(holder.build):
        return status, False
    _refuse_if_newer(holder)
    stop(data)
    if not shim.is_current(data):
        shim.put_in_place(data)
    _start_service(data)
    problem = "" if lock.holder(data) else _start_detached(data)
    if status := _answering(data, _START_SECONDS):
        return status, True
    raise RashomonError(f"the daemon did not start: {problem or f'see {data.log}'}")


def restart(data: DataDir, recover: bool = False) -> DaemonStatus:
    _refuse_if_newer(lock.holder(data))
    stop(data)
    if recover and data.journal.exists():
        from rashomon_store import recovery

        descriptor = lock.acquire(data)
        try:
            if recovery.is_damaged(data.journal):
                recovery.recover(data.journal).close()
        finally:
            os.close(descriptor)
    return start(data)[0]


def upgrade_running_daemon(data: DataDir) -> bool:
    """Replaces a daemon that is older than this code. True if one is running afterwards."""
    holder = lock.holder(data)
    if holder and lock.this_build().newer_than(holder.build):
        start(data)
    return holder is not None
