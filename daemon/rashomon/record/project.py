"""Which project a folder belongs to."""

import os
from pathlib import Path

SHARED_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp", "/usr", "/etc", "/var", "/opt", "/home", "/Users", "/mnt")


def too_broad(folder: str) -> bool:
    """Whether it takes in a whole home directory, or is a folder that everything shares."""
    return folder in SHARED_FOLDERS or Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(folder)


def find_root(cwd: str) -> str:
    """The top of the repository that holds `cwd`, else `cwd` itself. It has no symbolic link in it."""
    start = Path(os.path.realpath(cwd))
    top = next((str(folder) for folder in (start, *start.parents) if os.path.lexists(folder / ".git")), None)
    return top if top and not too_broad(top) else str(start)
