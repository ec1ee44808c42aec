"""The real clients, from the project's own npm install (`make clients`), never the machine's."""

import os
import shutil
import subprocess
from functools import cache

import pytest

from support.machine import REPOSITORY

PACKAGES = REPOSITORY / ".clients" / "node_modules"
TOOLS = REPOSITORY / ".tools" / "bin"  # `make tools`
PROGRAMS = {
    "copilot": "@github/copilot-linux-*/copilot",
    "gemini": ".bin/gemini",
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "codex": "@openai/codex-linux-*/vendor/*/bin/codex",
}
IN_CI = bool(os.environ.get("CI"))  # read at import: the fixtures clear the environment


def need(present, why):
    """Skips a test whose tool is absent, except in CI, where that is a failure."""
    if not present:
        (pytest.fail if IN_CI else pytest.skip)(why)


def tool(name):
    need(
        found := shutil.which(name, path=f"{TOOLS}:{os.environ['PATH']}"), f"{name} is not installed: run `make tools`"
    )
    return found


@cache
def _can_leave_the_network():
    if not (shutil.which("unshare") and shutil.which("ip")):
        return False
    return subprocess.run(["unshare", "-n" if os.geteuid() == 0 else "-rn", "true"], check=False).returncode == 0


def real_client(name):
    found = sorted(PACKAGES.glob(PROGRAMS[name]), key=lambda path: "musl/claude" in str(path))
    need(found, f"the real {name} is not installed: run `make clients`")
    need(_can_leave_the_network(), "real clients run only in a network namespace, which needs unshare and ip")
    return str(found[0])
