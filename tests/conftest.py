import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support.browser import Browser
from support.clients import real_client
from support.machine import Machine

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

STAND_IN = '#!/bin/sh\necho "$(basename "$0") $*" >> "$HOME/service-calls.log"\nexit 1\n'
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


def pytest_itemcollected(item):
    if item.path.parent.name == "e2e":
        item.add_marker("slow")


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    """Service managers that log their arguments and say that they are not running."""
    folder = tmp_path_factory.mktemp("stand-ins")
    for name in ("systemctl", "launchctl"):
        (folder / name).write_text(STAND_IN)
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def machine(tmp_path_factory, stand_ins, monkeypatch):
    """Every test gets a throwaway HOME and an environment that holds nothing of the real one."""
    root = tmp_path_factory.mktemp("machine").resolve()
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    made = Machine(root)
    monkeypatch.setenv("HOME", str(made.home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("PATH", f"{made.bin}:{stand_ins}:{Path(sys.executable).parent}:{SYSTEM_PATH}")
    monkeypatch.chdir(made.project)
    yield made
    made.close()


@pytest.fixture
def browser(machine):
    opened = Browser(machine.root / "profile")
    yield opened
    opened.close()


@pytest.fixture
def claude(machine):
    return real_client("claude")


@pytest.fixture
def codex(machine):
    return real_client("codex")
