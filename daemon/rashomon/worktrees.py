"""Which repository a linked git worktree belongs to. It reads git's two small files, and runs nothing."""

import os
import re
from contextlib import suppress
from pathlib import Path

# Where clients and people keep worktrees inside a repository, which tells even after they are removed.
_NESTED_WORKTREE = re.compile(r"(.+?)/\.(?:claude/|gemini/)?worktrees/[^/]+(/.*)?")


def in_main_worktree(cwd: str) -> str:
    """For a folder in a linked worktree, the same place in the repository's main one. Otherwise empty."""
    with suppress(OSError, ValueError):
        start = Path(os.path.realpath(cwd))
        root = next((folder for folder in (start, *start.parents) if os.path.lexists(folder / ".git")), None)
        if root and os.path.isabs(cwd) and start.is_dir():
            own = root / _path_in(root / ".git").removeprefix("gitdir: ")
            common = Path(os.path.realpath(own / _path_in(own / "commondir")))  # a submodule has none
            main = common.parent if common.name.startswith(".") else common  # a bare repository stands for itself
            return str(main / start.relative_to(root))
    return "".join(nested.groups("")) if (nested := _NESTED_WORKTREE.fullmatch(cwd)) else ""


def _path_in(file: Path) -> str:
    if not file.is_file():  # a folder, or a pipe that would block
        raise FileNotFoundError(file)
    with file.open("rb") as opened:
        return os.fsdecode(opened.readline(8192)).strip()
