"""Which project a folder belongs to."""

import os
import re
from contextlib import suppress
from pathlib import Path

SHARED_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp", "/usr", "/etc", "/var", "/opt", "/home", "/Users", "/mnt")
# Where clients and people keep worktrees inside a repository, which tells even after they are removed.
_NESTED_WORKTREE = re.compile(r"(.+?)/\.(?:claude/|gemini/)?worktrees/[^/]+(/.*)?")


def too_broad(folder: str) -> bool:
    """Whether it takes in a whole home directory, or is a folder that everything shares."""
    return folder in SHARED_FOLDERS or Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(folder)


def find_root(cwd: str) -> str:
    """The top of the repository that holds `cwd`, else `cwd` itself. It has no symbolic link in it."""
    start = Path(os.path.realpath(cwd))
    top = next((str(folder) for folder in (start, *start.parents) if os.path.lexists(folder / ".git")), None)
    return top if top and not too_broad(top) else str(start)


def in_main_worktree(cwd: str) -> str:
    """For a folder in a linked worktree, the same place in the repository's main one. Otherwise empty."""
    with suppress(OSError, ValueError):
        root = Path(find_root(cwd))
        if os.path.isdir(cwd) and (root / ".git").is_file():
            own = root / _path_in(root / ".git").removeprefix("gitdir: ")
            common = (own / _path_in(own / "commondir")).resolve()  # a submodule has none
            main = common.parent if common.name.startswith(".") else common  # a bare repository stands for itself
            return str(main / Path(cwd).resolve().relative_to(root))
    return "".join(nested.groups("")) if (nested := _NESTED_WORKTREE.fullmatch(cwd)) else ""


def _path_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()
