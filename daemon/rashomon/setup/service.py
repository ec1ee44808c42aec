"""The user service that starts the daemon at login: a systemd unit, or a launchd agent on macOS."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from rashomon.resources import resource
from rashomon.setup.shim import lasting
from rashomon_protocol.paths import DataDir
from rashomon_store.files import write_atomically

_LAUNCHD_SECONDS = 25  # it gives a job 20 to exit


def _succeeds(*command: str) -> bool:
    try:
        return not subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    end = time.monotonic() + seconds
    while not (met := bool(condition())) and time.monotonic() < end:
        time.sleep(0.05)
    return met


class Manager(Protocol):
    name: str
    start_seconds: float  # how long after `start` has returned the daemon may still take to appear

    def path(self) -> Path: ...
    def render(self, python: str, data: DataDir) -> str: ...
    def available(self) -> bool: ...
    def enable(self) -> bool: ...
    def start(self) -> bool: ...
    def disable(self) -> None: ...


def _systemd_word(text: str) -> str:
    for special, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("%", "%%")):
        text = text.replace(special, escaped)
    return f'"{text}"'


class Systemd:
    name = "systemd"
    unit = "rashomon.service"
    start_seconds = 0.0

    def path(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user", self.unit)

    def render(self, python: str, data: DataDir) -> str:
        text = resource("systemd", self.unit).read_text().replace("@PYTHON@", _systemd_word(python))
        return text.replace("@DATA_DIR@", _systemd_word(f"RASHOMON_DATA_DIR={data.root}"))

    def _control(self, *arguments: str) -> bool:
        return _succeeds("systemctl", "--user", *arguments)

    def available(self) -> bool:
        return self._control("show-environment")

    def enable(self) -> bool:
        return self._control("daemon-reload") and self._control("enable", self.unit)

    def start(self) -> bool:
        self._control("reset-failed", self.unit)
        return self._control("start", self.unit)

    def disable(self) -> None:
        self._control("disable", "--now", self.unit)
        self.path().unlink(missing_ok=True)
        self._control("daemon-reload")


class Launchd:
    name = "launchd"
    label = "dev.rashomon.daemon"
    start_seconds = 15.0

    def __init__(self) -> None:
        self.domain = f"gui/{os.getuid()}"

    def path(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self.label}.plist"

    def render(self, python: str, data: DataDir) -> str:
        from xml.sax.saxutils import escape

        text = resource("launchd", f"{self.label}.plist").read_text()
        return text.replace("@PYTHON@", escape(python)).replace("@DATA_DIR@", escape(str(data.root)))

    def available(self) -> bool:
        return _succeeds("launchctl", "print", self.domain)

    def enable(self) -> bool:
        self._boot_out()
        return wait_until(lambda: _succeeds("launchctl", "bootstrap", self.domain, str(self.path())), 2)

    def _boot_out(self) -> None:
        """`bootout` returns before the job is gone, and until then `bootstrap` fails."""
        _succeeds("launchctl", "bootout", job := f"{self.domain}/{self.label}")
        wait_until(lambda: not _succeeds("launchctl", "print", job), _LAUNCHD_SECONDS)

    def start(self) -> bool:
        return _succeeds("launchctl", "kickstart", f"{self.domain}/{self.label}")

    def disable(self) -> None:
        self.path().unlink(missing_ok=True)
        self._boot_out()


def manager() -> Manager:
    return Launchd() if sys.platform == "darwin" else Systemd()


def is_current(service: Manager, data: DataDir) -> bool:
    path = service.path()
    return path.is_file() and path.read_text() == service.render(lasting(sys.executable), data)


def is_written(service: Manager, data: DataDir) -> bool:
    """Whether there is a service file for this data directory, whichever Python it starts."""
    naming_it = set(service.render("", data).splitlines()) - set(service.render("", DataDir(Path("/"))).splitlines())
    return service.path().is_file() and naming_it <= set(service.path().read_text(errors="replace").splitlines())


def set_up(service: Manager, data: DataDir) -> bool:
    """Writes the service for this Python and enables it. False if the manager refused."""
    path = service.path()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, service.render(lasting(sys.executable), data).encode(), 0o644)
    return service.enable()
