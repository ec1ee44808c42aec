"""The captured sessions, put where their clients would keep them."""

import shutil

from rashomon.agents import AGENTS
from support.machine import DATA

FOLDERS = {folder.name: folder for folder in sorted(DATA.glob("captures/*/*")) if folder.is_dir()}
CAPTURED_SESSIONS = [
    path for folder in FOLDERS.values() for path in sorted(AGENTS[folder.parent.name].session_files(folder))
]


def install_captures(machine, *names):
    """The named ones, or all. Returns their sessions' files."""
    found = []
    for name in names or FOLDERS:
        folder = FOLDERS[name]
        agent = AGENTS[folder.parent.name]
        home = machine.home / agent.home_folder
        shutil.copytree(folder, home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("before.jsonl"))
        found += sorted(home / path.relative_to(folder) for path in agent.session_files(folder))
    return found
