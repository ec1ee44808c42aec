"""Commits, trees and notes, through git's plumbing. Only `add_note` writes, and no filter is ever run."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from rashomon.history.reading import FINE_TICK
from rashomon.text import excerpt
from rashomon_protocol.errors import RashomonError
from rashomon_store.versions import native, portable

NOTES = "refs/notes/rashomon"
MAX_COMMITS = 1000
SUBMODULE = "160000"
Files = dict[str, str]
"""By path, a file's mode and object id, with a space between them."""
Changes = dict[str, tuple[str | None, str | None]]
"""By path, the old and the new entry, each as in `Files`."""

_TRUNKS = ("main", "master", "trunk")
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # git sets them for its hooks
_RAW_DIFF = re.compile(r"\w+ \w+\n|:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0")


class GitError(RashomonError):
    pass


class Commit(NamedTuple):
    id: str
    tree: str
    time: int  # in nanoseconds; it was made no later than this
    parent: str  # the first, or empty
    subject: str


def _run(folder: str, arguments: Iterable[str], given: bytes = b"") -> bytes:
    command = ["git", "--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false", "-C", folder]
    env = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    try:
        done = subprocess.run(
            [*command, *arguments], input=given, capture_output=True, env=env | {"GIT_NO_LAZY_FETCH": "1"}
        )
    except FileNotFoundError as error:
        raise RashomonError("this needs git, which is not installed") from error
    if done.returncode:
        said = os.fsdecode(done.stderr)
        found = re.search(r"(?m)^(?:fatal|error): (.*)", said)
        raise GitError(f"git: {excerpt(found[1] if found else said, 300)}")
    return done.stdout


class Git:
    def __init__(self, folder: str) -> None:
        found = _run(folder, ["rev-parse", "--show-object-format", "--git-path", "objects", "--show-toplevel"])
        self.algorithm, objects, self.root = os.fsdecode(found).removesuffix("\n").split("\n", 2)
        self._objects = os.path.join(folder, objects)
        self.empty_tree = self.object_id(b"", b"tree")
        self.submodules: set[str] = set()  # those in the trees that were read

    def _text(self, *arguments: str, given: str = "") -> str:
        return portable(os.fsdecode(_run(self.root, arguments, os.fsencode(native(given)))))

    def object_id(self, content: bytes, kind: bytes = b"blob") -> str:
        return hashlib.new(self.algorithm, b"%s %d\0%s" % (kind, len(content), content)).hexdigest()

    def commits(self, wanted: str | None) -> list[Commit]:
        """Oldest first. With no range, those since the branch left the trunk, or else the last."""
        if wanted is None:
            return self._list("HEAD", "--not", *self._trunks()) or self._list("HEAD", "--no-walk")
        if not wanted.strip() or any(word.startswith("-") for word in wanted.split()):
            raise RashomonError(f"{wanted!r} is not a commit or a range of commits, such as main..HEAD")
        # Git walks all the same when it is given a range.
        if found := self._list("--no-walk", *wanted.split()):
            return found
        raise RashomonError(f"there are no commits in {wanted}")

    def _list(self, *revisions: str) -> list[Commit]:
        layout = ("--topo-order", "--format=%T %ct %P%x00%s")
        try:
            listed = self._text("rev-list", f"--max-count={MAX_COMMITS + 1}", *layout, *revisions, "--")
        except GitError as error:
            raise GitError("this branch has no commit yet") if "'HEAD'" in str(error) else error from None
        rows = re.findall(r"(?m)^commit (\w+)\n(\w+) (\d*) (\w*)[\w ]*\0(.*)", listed)
        if len(rows) > MAX_COMMITS:
            raise RashomonError(f"that is over {MAX_COMMITS:,} commits: name a shorter range, such as HEAD~20..")
        return [Commit(id, tree, self._made(id, int(time or 0)), *rest) for id, tree, time, *rest in reversed(rows)]

    def _made(self, commit: str, second: int) -> int:
        """An agent can commit and start a check in one second. A commit's own file, until packed, has a finer time."""
        with suppress(OSError):
            written = os.stat(f"{self._objects}/{commit[:2]}/{commit[2:]}").st_mtime_ns
            if written // 10**9 == second and written % 10**9:
                return written + FINE_TICK
        return (second + 1) * 10**9 + FINE_TICK

    def _trunks(self) -> list[str]:
        """On the trunk itself, only the remotes' copies of it count, which leaves what has not been pushed."""
        places = ("refs/heads", "refs/remotes/origin", "refs/remotes/upstream")
        names = [f"{place}/{name}" for place in places for name in ("HEAD", *_TRUNKS)]
        rows = self._text("for-each-ref", "--format=%(HEAD)%(refname)", *names).splitlines()
        return [row[1:] for row in rows if row[0] != "*" and row[1:] in names] or ["HEAD"]

    def objects(self, names: Iterable[str], content: bool = True) -> dict[str, bytes]:
        """Each one's content, or else its id. Those that the repository lacks are left out."""
        if not (names := list(dict.fromkeys(names))):
            return {}
        answer = _run(self.root, ["cat-file", "--batch" if content else "--batch-check"], "\n".join(names).encode())
        found, at = {}, 0
        for name in names:
            head = answer[at : (at := answer.index(b"\n", at) + 1)].split()
            if len(head) == 3 and content:
                found[name], at = answer[at : at + int(head[2])], at + int(head[2]) + 1
            elif len(head) == 3:
                found[name] = head[0]
        return found

    def files(self, tree: str) -> Files:
        """With the files of the submodules that are checked out."""
        listed = self._text("ls-tree", "-r", "-z", "--full-tree", tree)
        start = len("100644 blob ")
        end = start + len(self.empty_tree)
        files = {row[end + 1 :]: row[:7] + row[start:end] for row in listed.split("\0") if row.startswith(("10", "12"))}
        if f"{SUBMODULE} commit " in listed:
            for commit, path in re.findall(rf"(?:^|\0){SUBMODULE} commit (\w+)\t([^\0]*)", listed):
                files |= self._expanded(path, f"{SUBMODULE} {commit}")
        return files

    def _expanded(self, path: str, entry: str | None) -> Files:
        """A submodule that cannot be read stands for itself, and nothing in a snapshot equals it."""
        if entry and entry.startswith(SUBMODULE):
            self.submodules.add(path)
            folder = os.path.join(self.root, native(path))
            with suppress(GitError):
                if os.path.lexists(f"{folder}/.git"):
                    return {f"{path}/{inner}": each for inner, each in Git(folder).files(entry[7:]).items()}
        return {path: entry} if entry else {}

    def changes(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Changes]:
        """How each pair of trees differs."""
        found: dict[tuple[str, str], Changes] = {pair: {} for pair in pairs}
        asked = "".join(f"{old} {new}\n" for old, new in found if old != new)
        options = ("-r", "-z", "--no-renames", "--ignore-submodules=none", "--stdin")
        answered, current = 0, {}
        for row in _RAW_DIFF.finditer(self._text("diff-tree", *options, given=asked) if asked else ""):
            if row[5] is None:
                old_tree, new_tree = row[0].split()
                answered, current = answered + 1, found[old_tree, new_tree]
                continue
            entries = (f"{mode} {id}" if int(mode) else None for mode, id in (row.group(1, 3), row.group(2, 4)))
            old, new = (self._expanded(row[5], entry) for entry in entries)
            current |= {path: (old.get(path), new.get(path)) for path in old | new if old.get(path) != new.get(path)}
        if answered != asked.count("\n"):
            raise GitError("git: a tree is missing from the repository")
        return found

    def worktrees(self) -> set[str]:
        return {portable(self.root), *re.findall(r"(?m)^worktree (.*)", self._text("worktree", "list", "--porcelain"))}

    @cached_property
    def _config(self) -> dict[str, str]:
        return dict(row.lower().partition("\n")[::2] for row in self._text("config", "--list", "-z").split("\0"))

    def is_off(self, setting: str, default: str) -> bool:
        return self._config.get(setting, default) in ("false", "no", "off", "0")

    def normalised(self, paths: Iterable[str]) -> set[str]:
        """Those whose line endings git turns into line feeds when it commits them."""
        words = self._text("check-attr", "-z", "--stdin", "text", "eol", given="\0".join(paths)).split("\0")
        automatic = not self.is_off("core.autocrlf", "false")
        return {
            path
            for path, text, eol in zip(words[0::6], words[2::6], words[5::6], strict=False)
            if text != "unset" and (automatic or text != "unspecified" or eol != "unspecified")
        }

    def notes(self) -> dict[str, bytes]:
        """By commit."""
        blobs = {row.split()[1]: row.split()[0] for row in self._text("notes", "--ref", NOTES, "list").splitlines()}
        contents = self.objects(blobs.values())
        return {commit: contents.get(blob, b"") for commit, blob in blobs.items()}

    def add_note(self, commit: str, content: bytes) -> None:
        _run(self.root, ["notes", "--ref", NOTES, "add", "--force", "--file", "-", commit], content)
