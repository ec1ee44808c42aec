"""The questions that the daemon asks about a project's files, and their answers."""

import os
import time
from itertools import islice

from rashomon.evidence.paths import may_hold_tests, within
from rashomon.history import sources
from rashomon.history.arrivals import moved_in
from rashomon.history.blind import blind_spots
from rashomon.history.project import folders_above
from rashomon.history.questions import SKIPPED, Copies, Copy, Scan, Scope, Sight
from rashomon.history.reading import Reader
from rashomon.history.scanner import OverLimitError, Scanner
from rashomon_protocol.records import TreeChange
from rashomon_store.trees import Trees
from rashomon_store.versions import IGNORED, UNKNOWN, native, parse, portable, same

FEW_TESTS = 5  # files; nobody names more on a command line to run them all
Differences = list[tuple[str, str | None, str | None]]  # between two trees: a key, and its old and new version


def recorded(trees: Trees, tree: str | None, root: str, path: str) -> str | None:
    """What a tree says is at an absolute path: UNKNOWN if it did not look there."""
    if tree is None or not within(path, root):
        return UNKNOWN
    key = path[len(root) + 1 :]
    return _visible(trees, tree, key, trees.get(tree, key))


def _visible(trees: Trees, tree: str, key: str, version: str | None) -> str | None:
    if version is None:
        hidden = ".git" in key.split("/") or any(parse(trees.get(tree, up)).withheld for up in folders_above(key))
    else:
        hidden = version == IGNORED or (key.endswith("/") and bool(parse(version).withheld))
    return UNKNOWN if hidden else version


def _resolve(paths: tuple[str, ...], scope: Scope) -> list[str]:
    """Edit tools write through links, so it is the file at the end that changes."""
    real = (os.path.realpath(path) for path in paths if "\0" not in path)
    return [portable(path) for path in real if not scope.forbids(os.path.dirname(path))]


def copy(trees: Trees, asked: Copy) -> Copies:
    reader = Reader(trees.blobs, asked.scope.limits)
    tree = asked.tree if asked.tree and asked.tree in trees.blobs else None
    loose = {}
    for path in _resolve(asked.paths, asked.scope):
        version = reader.version(native(path))
        if version is None or version != recorded(trees, tree, asked.root, path):
            loose[path] = version
    trees.blobs.flush()

    def is_unseen(path: str) -> bool:
        hidden = UNKNOWN in (recorded(trees, tree, asked.root, key) for key in (path, f"{path}/"))
        return hidden and not asked.scope.forbids(native(path))

    def is_unchanged(path: str) -> bool:
        return Reader(None, asked.scope.limits).version(native(path)) == recorded(trees, tree, asked.root, path)

    compared = (path for path in sources.expand(asked.named if asked.compare else ()) if not is_unseen(path))
    return Copies(loose, sources.survey(asked.named, asked.root, is_unseen), tuple(filter(is_unchanged, compared)))


class Observer:
    """Scans one project, for every session that works in it."""

    def __init__(self, trees: Trees) -> None:
        self.trees = trees
        self._scanner: Scanner | None = None
        self._over_limit: str | None = None

    def close(self) -> None:
        if self._scanner:
            self._scanner.close()
        self._scanner = None

    def scan(self, asked: Scan) -> Sight:
        began, reader = time.monotonic(), Reader(self.trees.blobs, asked.scope.limits)
        tree = self._take_tree(asked, reader)
        base = asked.tree if asked.tree and asked.tree in self.trees.blobs else None
        differences = list(self.trees.diff(base, tree)) if tree else []
        changes = self._compare(asked.root, base, tree, differences, reader) if base and tree else {}
        edited = _resolve(asked.edits, asked.scope)
        loose, held = self._follow(asked, edited, base, tree, reader, changes)
        self.trees.blobs.flush()
        files = tuple(changes[path] for path in sorted(changes) if not path.endswith("/"))
        return Sight(
            tree=tree,
            compared=base is not None and tree is not None,
            error=self._over_limit and SKIPPED + self._over_limit,
            changes=files,
            folders=tuple(changes[path] for path in sorted(changes) if path.endswith("/")),
            loose=loose,
            held=tuple(held),
            edited=tuple(edited),
            moved_in=moved_in(self.trees, base, files, asked),
            blind=blind_spots(asked.root, ((key, new) for key, _, new in differences)),
            tests=_few_tests(asked.root, differences) if tree and not base else None,
            newest=reader.newest,
            hints=self._scanner.hints.descriptor if self._scanner else None,
            ended=time.time_ns(),
            seconds=time.monotonic() - began,
            watched=bool(self._scanner and self._scanner.hints.active),
            sources=sources.restamp(asked.sources, asked.root),
        )

    def _follow(
        self,
        asked: Scan,
        edited: list[str],
        base: str | None,
        tree: str | None,
        reader: Reader,
        changes: dict[str, TreeChange],
    ) -> tuple[dict[str, str | None], list[str]]:
        """Corrects `changes` for files that are followed by name. Returns those outside the tree, and those in it."""
        followed = {path: recorded(self.trees, base, asked.root, path) for path in edited} | asked.loose
        loose, held = {}, []
        for path, before in followed.items():
            after = recorded(self.trees, tree, asked.root, path)
            if after in (None, UNKNOWN):
                after = reader.version(native(path))
                if path not in asked.loose or after != before:
                    loose[path] = after
            else:
                held.append(path)
            changes.pop(path, None)
            if not same(before, after):
                changes[path] = TreeChange(path, before, after)
        return loose, held

    def _take_tree(self, asked: Scan, reader: Reader) -> str | None:
        if self._over_limit and not asked.thorough:
            return None  # counting the files again after each call would only make hooks wait
        if self._scanner and not (self._scanner.usable and self._scanner.scope == asked.scope):
            self.close()
        self._over_limit = None
        try:
            self._scanner = self._scanner or Scanner(self.trees, native(asked.root), asked.scope)
            return self._scanner.scan(reader, asked.thorough, asked.glance)
        except OverLimitError as error:
            self._over_limit = str(error)
            self.close()
            return None

    def _compare(
        self, root: str, base: str, tree: str, differences: Differences, reader: Reader
    ) -> dict[str, TreeChange]:
        """A file that a change of ignore rules shows or hides was not created or deleted."""
        changes = {}
        for key, old, new in differences:
            path = f"{root}/{key}"
            before, after = _visible(self.trees, base, key, old), _visible(self.trees, tree, key, new)
            if after == UNKNOWN and before not in (None, UNKNOWN) and not key.endswith("/"):
                after = reader.version(native(path))
            if UNKNOWN not in (before, after) and not same(before, after):
                changes[path] = TreeChange(path, before, after)
        return changes


def _few_tests(root: str, whole_tree: Differences) -> tuple[str, ...] | None:
    found = (f"{root}/{key}" for key, _, _ in whole_tree if may_hold_tests(key))
    tests = tuple(islice(found, FEW_TESTS + 1))
    return tests if len(tests) <= FEW_TESTS else None
