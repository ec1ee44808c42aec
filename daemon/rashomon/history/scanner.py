"""Brings the stored tree of one project up to date with the disk."""

import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from rashomon.config import folded
from rashomon.history import kernel, statcache
from rashomon.history.ignore import DEFAULT_IGNORES, NEVER_ENTERED, Rules
from rashomon.history.lagging_hints import LaggingHints
from rashomon.history.project import Repository
from rashomon.history.questions import Scope
from rashomon.history.reading import Reader, latest_change, mode_of
from rashomon.record.project import too_broad
from rashomon_protocol.errors import RashomonError
from rashomon_store.blobs import digest_of
from rashomon_store.trees import Trees
from rashomon_store.versions import IGNORED, UNREADABLE, Version, portable

MAX_NEW_BYTES = 1 << 30  # to read in one scan
IGNORE_FILE = ".gitignore"
_MAX_IGNORE_BYTES = 1 << 20
_WORTH_SAVING = 16 << 20  # the cache is saved once this much would have to be read again
_COST_OF_A_FILE = 32 << 10
# A file that is read has an odd stamp, made of its stat. The rest are even.
_READ_AGAIN, _IGNORED_FILE, _IGNORED_FOLDER, _FOLDER = 0, 2, 4, 6


class OverLimitError(RashomonError):
    pass


def _ignore_lines(path: str) -> list[str]:
    """Like git, it follows no link to a rules file inside the tree."""
    try:
        if stat.S_ISREG(os.lstat(path).st_mode):
            with open(path, "rb") as file:
                return os.fsdecode(file.read(_MAX_IGNORE_BYTES)).removeprefix("\ufeff").splitlines()
    except OSError:
        pass
    return []


class Scanner:
    """After `scan` raises, close it and make another."""

    def __init__(self, trees: Trees, root: str, scope: Scope) -> None:
        if too_broad(root):
            raise OverLimitError("a home directory or shared folder is never swept")
        self.scope = scope
        self.hints = kernel.Hints() if kernel.HAS_INOTIFY else LaggingHints()
        self._trees, self._root = trees, root
        self._cache = statcache.load(trees.blobs, root, digest_of(msgspec.json.encode(scope.limits)))
        self._files = sum(map(len, self._cache.folders.values()))
        self._unsaved = 0
        self._repository = Repository(root)
        self._index_stamp = -1
        self._tracked: frozenset[str] = frozenset()
        self._outer_lines: list[str] = []
        self._outer = Rules(())
        self._rules: dict[str, tuple[list[str], Rules]] = {}  # for each folder that was entered
        self._only_tracked: set[str] = set()  # ignored folders that are entered for the files git tracks there
        self._identity = (0, 0)
        # Of the scan in progress:
        self._versions: dict[str, str | None] = {}
        self._to_read: dict[str, int] = {}
        self._saw_hard_link = False
        self._newest = self._now = 0

    @property
    def usable(self) -> bool:
        """False once its tree has been collected as garbage."""
        return self._cache.tree is None or self._cache.tree in self._trees.blobs

    def close(self) -> None:
        self.hints.close()

    def scan(self, reader: Reader, thorough: bool, glance: bool = False) -> str:
        """Returns the tree. A thorough scan trusts no hints and asks git again; a glance trusts any."""
        self._versions, self._to_read, self._saw_hard_link = {}, {}, False
        self._newest, self._now = 0, time.time_ns()
        hinted = self.hints.take()
        status = os.stat(self._root)
        identity, self._identity = self._identity, (status.st_dev, status.st_ino)
        if thorough or hinted is None or identity != self._identity or not (self.hints.exact or glance):
            self._walk("", rejudge=(thorough or not self._rules) and self._refresh_outer_rules())
        else:
            self._follow(hinted)
        if self._files > self.scope.limits.max_files:
            raise self._too_many()
        sizes = [size for size in self._to_read.values() if size <= reader.max_bytes]
        if sum(sizes) > MAX_NEW_BYTES:
            raise OverLimitError(f"the project has over {MAX_NEW_BYTES >> 30} GB of new files that are not ignored")
        for path in self._to_read:
            self._versions[path] = reader.version(f"{self._root}/{path}")
        reader.newest = max(reader.newest, self._newest)
        return self._store(sum(sizes) + _COST_OF_A_FILE * len(sizes))

    def _store(self, cost: int) -> str:
        versions = {portable(path): version for path, version in self._versions.items()}
        self._versions, self._to_read = {}, {}
        if versions or not self._cache.tree:
            self._cache.tree = self._trees.update(self._cache.tree, versions)
            self._trees.blobs.flush()
        self._unsaved += cost
        if self._unsaved > _WORTH_SAVING:
            statcache.save(self._trees.blobs, self._cache)
            self._unsaved = 0
        return self._cache.tree

    def _too_many(self) -> OverLimitError:
        return OverLimitError(f"the project has over {self.scope.limits.max_files:,} files (snapshots.max_files)")

    def _refresh_outer_rules(self) -> bool:
        """Whether they changed."""
        before = self._outer_lines, self._tracked
        files = map(os.path.realpath, self._repository.exclude_files)
        lines = [*DEFAULT_IGNORES, *(line for file in files for line in _ignore_lines(file))]
        if lines != self._outer_lines:
            self._outer_lines, self._index_stamp = lines, -1
            self._outer = Rules(lines, any_case=self._repository.ignores_case)
        self._refresh_tracked()
        return before != (lines, self._tracked)

    def _refresh_tracked(self) -> None:
        if (stamp := self._repository.index_stamp()) != self._index_stamp:
            self._index_stamp = stamp
            self._tracked = frozenset(map(self._spelled, self._repository.tracked_though_ignored(DEFAULT_IGNORES)))

    def _spelled(self, path: str) -> str:
        return folded(path) if self._repository.ignores_case else path

    def _follow(self, hinted: dict[str, set[str]]) -> None:
        for folder in sorted(hinted):
            if folder not in self._rules:
                continue  # it went with a folder above it
            if IGNORE_FILE in hinted[folder]:
                self._walk(folder, rejudge=False)
            else:
                for inner in self._visit(folder, hinted[folder], rejudge=False)[0]:
                    self._walk(inner, rejudge=False)
        if self._saw_hard_link:  # its other names changed too, with no event
            self._walk("", rejudge=False)

    def _walk(self, top: str, rejudge: bool) -> None:
        waiting = [(top, rejudge)]
        while waiting:
            folder, rejudge = waiting.pop()
            inner, rejudge = self._visit(folder, None, rejudge)
            waiting += [(each, rejudge) for each in inner]
            if self._files > 2 * self.scope.limits.max_files:  # a moved folder can count twice for a while
                raise self._too_many()

    def _visit(self, folder: str, names: Iterable[str] | None, rejudge: bool) -> tuple[list[str], bool]:
        """Looks at these names in a folder, or at all. Returns the folders to enter, and whether the rules changed."""
        path = f"{self._root}/{folder}".rstrip("/")
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                gone: Iterable[str] = ()
                if names is None:
                    self.hints.watch(folder, path, os.fstat(descriptor).st_dev)
                    names = os.listdir(descriptor)
                    rejudge = self._read_rules(folder, IGNORE_FILE in names, rejudge)
                    gone = self._cache.folders.setdefault(folder, {}).keys() - names
                inner = self._compare(folder, descriptor, [*names, *gone], rejudge)
                self._newest = max(self._newest, latest_change(os.fstat(descriptor)))
                return inner, rejudge
            finally:
                os.close(descriptor)
        except OSError:
            if not folder:
                raise
        # What is in it is unknown, not absent. If it has just gone, the next scan will find that out.
        self._drop_contents(folder)
        self._versions[folder] = str(Version(withheld=UNREADABLE))
        return [], rejudge

    def _read_rules(self, folder: str, has_file: bool, rejudge: bool) -> bool:
        lines = _ignore_lines(f"{self._root}/{folder}{IGNORE_FILE}") if has_file else []
        known = self._rules.get(folder)
        if known and known[0] == lines and not rejudge:
            return False
        if known and known[0] != lines:
            self._index_stamp = -1
            self._refresh_tracked()
        outer = self._rules[folder[: folder.rfind("/", 0, -1) + 1]][1] if folder else self._outer
        self._rules[folder] = lines, Rules(lines, folder.count("/"), outer) if lines else outer
        return True

    def _compare(self, folder: str, descriptor: int, names: list[str], rejudge: bool) -> list[str]:
        known, inner, lstat = self._cache.folders[folder], [], os.lstat
        for name in names:  # the hot loop
            try:
                status = lstat(name, dir_fd=descriptor)
            except FileNotFoundError:
                self._drop(folder, name)
                continue
            stamp = hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino)) | 1
            if known.get(name) == stamp and not (rejudge and self._ignores(folder, name, False)):
                continue
            if self._note(folder, name, status, stamp, rejudge):
                inner.append(f"{folder}{name}/")
        return inner

    def _note(self, folder: str, name: str, status: os.stat_result, stamp: int, rejudge: bool) -> bool:
        """Returns whether it is a folder to enter."""
        known = self._cache.folders[folder]
        old, is_folder = known.get(name), stat.S_ISDIR(status.st_mode)
        path = f"{folder}{name}/" if is_folder else folder + name
        hidden = _IGNORED_FOLDER if is_folder else _IGNORED_FILE
        entered = is_folder and path in self._rules
        if old == hidden and not rejudge:
            return False
        if (rejudge or not entered) and self._ignores(folder, name, is_folder):
            stamp = hidden
        else:
            stamp = self._stamp_to_keep(status, stamp)
        if is_folder and stamp == old and (stamp == hidden or path in self._cache.folders):
            return stamp != hidden
        if stamp == hidden or not entered:
            self._drop(folder, name)
        self._files += name not in known
        known[name] = stamp
        if stamp == hidden or is_folder:
            self._versions[path] = IGNORED if stamp == hidden else mode_of(status)
        else:
            self._to_read[path] = status.st_size
            self._saw_hard_link |= status.st_nlink > 1
        return is_folder and stamp != hidden

    def _stamp_to_keep(self, status: os.stat_result, stamp: int) -> int:
        if stat.S_ISDIR(status.st_mode):
            return _FOLDER + 2 * stat.S_IMODE(status.st_mode)
        # A file that has only just changed can change again without its stat changing.
        return _READ_AGAIN if latest_change(status) >= self._now else stamp

    def _ignores(self, folder: str, name: str, is_folder: bool) -> bool:
        if name in NEVER_ENTERED:
            return True
        path = folder + name
        ignored = folder in self._only_tracked or self._rules[folder][1].ignores(path.split("/"), is_folder)
        if not is_folder:
            return ignored and self._spelled(path) not in self._tracked
        absolute = f"{self._root}/{path}"
        if portable(absolute) in self.scope.private or self.scope.forbids(absolute):
            return True
        if ignored and self._spelled(f"{path}/") in self._tracked:
            self._only_tracked.add(f"{path}/")
            return False
        self._only_tracked.discard(f"{path}/")
        return ignored

    def _drop(self, folder: str, name: str) -> None:
        with suppress(KeyError):
            stamp = self._cache.folders[folder].pop(name)
            self._files -= 1
            path = f"{folder}{name}/" if _is_folder(stamp) else folder + name
            self._versions[path] = None
            self._to_read.pop(path, None)
            self._drop_contents(path)

    def _drop_contents(self, top: str) -> None:
        waiting = [top] if top in self._cache.folders else []
        while waiting:
            folder = waiting.pop()
            self._rules.pop(folder, None)
            self.hints.forget(folder)
            for name, stamp in self._cache.folders.pop(folder, {}).items():
                self._files -= 1
                path = f"{folder}{name}/" if _is_folder(stamp) else folder + name
                self._versions[path] = None
                self._to_read.pop(path, None)
                if _is_folder(stamp):
                    waiting.append(path)


def _is_folder(stamp: int) -> bool:
    return not stamp & 1 and stamp >= _IGNORED_FOLDER
