"""What git knows about the folder that snapshots cover. The repository is only read."""

import os
import re
import sys
from contextlib import suppress
from functools import lru_cache

_GIT_PATIENCE = 20


def without_git_variables() -> dict[str, str]:
    """The environment, less what would point git at some other repository or index."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}


def _git(root: str, *arguments: str) -> str:
    import subprocess

    # A repository's config can name a program as its file monitor.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", root, *arguments]
    try:
        done = subprocess.run(
            command, env=without_git_variables(), stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_PATIENCE
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else os.fsdecode(done.stdout)


class Repository:
    """A folder that is no repository, or a machine without git, has nothing tracked and no outer rules."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.exclude_files: list[str] = []  # the weakest first
        self._index = ""
        self.ignores_case = sys.platform == "darwin"
        if os.path.lexists(f"{root}/.git"):
            config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
            personal = _git(root, "config", "--path", "core.excludesFile").rstrip("\n") or f"{config}/git/ignore"
            found = _git(root, "rev-parse", "--git-path", "info/exclude", "--git-path", "index").splitlines()
            exclude, index = found if len(found) == 2 else (".git/info/exclude", ".git/index")
            self.exclude_files = [os.path.join(root, personal), os.path.join(root, exclude)]
            self._index = os.path.join(root, index)
            self.ignores_case = _git(root, "config", "--bool", "core.ignoreCase") == "true\n"

    def index_stamp(self) -> int:
        try:
            return os.stat(self._index).st_ctime_ns
        except OSError:
            return 0

    def tracked_though_ignored(self, also_ignored: tuple[str, ...]) -> frozenset[str]:
        """These files, and the folders that lead to them (with a final slash)."""
        if not self._index:
            return frozenset()
        excludes = (f"--exclude={pattern}" for pattern in also_ignored)
        files = _git(self.root, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard", *excludes)
        return frozenset(part for path in files.split("\0") if path for part in (*folders_above(path), path))


def common_folder(root: str) -> str:
    """The repository's own folder, which its worktrees share. Empty if `root` is no checkout."""
    folder = f"{root}/.git"
    try:
        if os.path.isfile(folder):
            folder = os.path.join(root, _first_line(folder).removeprefix("gitdir: "))
        if os.path.isfile(f"{folder}/commondir"):
            folder = os.path.join(folder, _first_line(f"{folder}/commondir"))
        return os.path.realpath(folder, strict=True)
    except (OSError, ValueError):
        return ""


def checkouts(repository: str) -> list[str]:
    """The main one and the worktrees that are there now, given the common folder."""
    found = [repository.removesuffix("/.git")]
    with suppress(OSError):
        for name in os.listdir(f"{repository}/worktrees"):
            with suppress(OSError, ValueError):
                entry = f"{repository}/worktrees/{name}"
                found.append(os.path.dirname(os.path.normpath(os.path.join(entry, _first_line(f"{entry}/gitdir")))))
    return [root for root in found if os.path.lexists(f"{root}/.git")]


def _first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(4096)).rstrip("\r\n")


def stashes(root: str) -> tuple[str, ...]:
    """Their commits."""
    for name in ("logs/refs/stash", "reftable/tables.list") if (folder := common_folder(root)) else ():
        with suppress(OSError):
            status = os.stat(f"{folder}/{name}")
            return _stashes(root, (status.st_ctime_ns, status.st_size, status.st_ino))
    return ()


@lru_cache(maxsize=16)
def _stashes(root: str, _version: object) -> tuple[str, ...]:
    return tuple(_git(root, "rev-list", "--walk-reflogs", "refs/stash").split())


def head_moved_since(root: str, moment: int) -> bool:
    """By a commit, a checkout or a reset."""
    log = _git(root, "rev-parse", "--git-path", "logs/HEAD").rstrip("\n") if os.path.lexists(f"{root}/.git") else ""
    try:
        return bool(log) and os.stat(os.path.join(root, log)).st_mtime_ns > moment
    except OSError:
        return False


def committed_lines(path: str) -> dict[str, list[int]]:
    """The file's lines at HEAD, each with the seconds at which its copies were committed."""
    folder, name = os.path.split(path)
    found: dict[str, list[int]] = {}
    told = _git(folder, "blame", "--line-porcelain", "--no-textconv", "HEAD", "--", name)
    for seconds, line in re.findall(r"(?ms)^committer-time (\d+)$.*?^\t([^\n]*\n)", told):
        found.setdefault(line, []).append(int(seconds))
    return found


def folders_above(path: str) -> list[str]:
    """Outermost first, each with its final slash."""
    return [path[: at + 1] for at, character in enumerate(path[:-1]) if character == "/"]
