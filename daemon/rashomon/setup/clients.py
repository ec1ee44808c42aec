"""Whether a client is new enough to be given hooks."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from rashomon.agents import AGENTS
from rashomon.setup.control import shared_environment

_PATIENCE_SECONDS = 20
_VERSION = re.compile(r"\d+\.\d+\.\d+")


def version(agent: str, home: Path) -> str | None:
    """Of the program on PATH or, failing that, where its own installers put it. None if it cannot be asked."""
    places = [os.environ.get("PATH", os.defpath), str(Path.home() / ".local/bin"), str(home / "local")]
    if program := shutil.which(AGENTS[agent].program, path=os.pathsep.join(places)):
        with suppress(OSError, subprocess.TimeoutExpired):
            command, closed = [program, "--version"], subprocess.DEVNULL
            done = subprocess.run(
                command, stdin=closed, capture_output=True, env=shared_environment(), timeout=_PATIENCE_SECONDS
            )
            if found := _VERSION.search(done.stdout.decode(errors="replace")):
                return found[0]
    return None


def too_old(agent: str, found: str | None) -> str | None:
    """Why hooks would do harm to this version, if they would."""
    known = AGENTS[agent]
    if not found or [*map(int, found.split("."))] >= [*map(int, known.setup.oldest_safe.split("."))]:
        return None
    return (
        f"{known.title} {found} ignores all of its settings, deny rules included, if they name a hook event that it "
        f"does not know. rashomon needs {known.setup.oldest_safe} or later"
    )
