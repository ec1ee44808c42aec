"""How the tree in a snapshot differs from a commit's.

Only one pair of trees is ever compared file by file. For any other pair, a path can differ only if it differed there,
or changed since in git, or changed since in the snapshots. That pair is kept from one run to the next.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import msgspec

from rashomon.history import statcache
from rashomon.verify.content import Contents, Pair
from rashomon.verify.git import Changes, Git, GitError
from rashomon.verify.relevance import Relevance
from rashomon_protocol import __version__
from rashomon_store.blobs import digest_of
from rashomon_store.files import write_atomically
from rashomon_store.trees import Trees
from rashomon_store.versions import IGNORED, native, same


class Seen(NamedTuple):
    """A checkout, as one snapshot saw it."""

    root: str
    tree: str
    prefix: str = ""  # where it is below the snapshot's root, with a final slash
    outputs: frozenset[str] = frozenset()  # what a check had just written there, code excepted

    @property
    def checkout(self) -> str:
        return f"{self.root}/{self.prefix}".rstrip("/")


class Differences(NamedTuple):
    material: list[str]
    harmless: list[str]


class _Anchor(msgspec.Struct):
    git_tree: str
    tree: str
    differing: list[str]


class Comparer:
    def __init__(self, git: Git, trees: Trees, git_trees: list[str], never_stale: tuple[str, ...]) -> None:
        """It answers for `git_trees`, and is quickest for those near the last."""
        self._git, self._trees, self._tip = git, trees, git_trees[-1]
        self.files = git.files(self._tip)
        self.relevance = Relevance(never_stale, compiles_js="tsconfig.json" in self.files)
        others = git.changes((self._tip, tree) for tree in git_trees if tree != git.empty_tree)
        self.beside_tip = {tree: {path: new for path, (_, new) in found.items()} for (_, tree), found in others.items()}
        if git.empty_tree in git_trees:
            self.beside_tip[git.empty_tree] = dict.fromkeys(self.files)
        self._contents = Contents(git, trees.blobs)
        self._anchors: dict[str, _Anchor] = {}
        self._affects = cache(self.relevance.affects)
        self._is_missed = cache(self.relevance.is_missed)
        self._suspects = cache(self._suspects_in)
        self.differences = cache(self._differences)

    def entry(self, git_tree: str, path: str) -> str | None:
        beside = self.beside_tip[git_tree]
        return beside[path] if path in beside else self.files.get(path)

    def between(self, old: str, new: str) -> Changes:
        paths = self.beside_tip[old] | self.beside_tip[new]
        entries = ((path, self.entry(old, path), self.entry(new, path)) for path in paths)
        return {path: (before, after) for path, before, after in entries if before != after}

    def version(self, seen: Seen, path: str) -> str | None:
        return self._trees.get(seen.tree, seen.prefix + path)

    def among(self, git_tree: str, seen: Seen, paths: Iterable[str]) -> Differences:
        return self._weigh(git_tree, seen, {path: self.version(seen, path) for path in paths})

    def _differences(self, git_tree: str, seen: Seen) -> Differences:
        return self.among(git_tree, seen, self._suspects(seen) | self.beside_tip[git_tree].keys())

    def changed(self, old: str, new: Seen) -> list[str]:
        """The files that can affect a check and differ between two snapshots."""
        return [
            path
            for path, before, after in self._diff(old, new)
            if not (path.endswith("/") or same(before, after) or IGNORED in (before, after))
            if self._affects(path, path in self.files) and not self._in_another_worktree(new, path)
        ]

    def _diff(self, old: str | None, new: Seen) -> Iterable[tuple[str, str | None, str | None]]:
        changes, start = self._trees.diff(old, new.tree), len(new.prefix)
        return ((key[start:], was, now) for key, was, now in changes if key.startswith(new.prefix) and key[start:])

    def _weigh(self, git_tree: str, seen: Seen, versions: dict[str, str | None]) -> Differences:
        found, pairs = Differences([], []), []
        for path, version in versions.items():
            if (entry := self.entry(git_tree, path)) and version:
                pairs.append(Pair(path, entry, version))
            elif entry or (version and self._is_extra(seen, path, version)):
                matters = version == IGNORED or self._affects(path, bool(entry))
                matters &= bool(entry) or path not in seen.outputs
                (found.material if matters else found.harmless).append(path)
        are_same = self._contents.are_same(pairs, seen.checkout)
        for pair in pairs:
            if not are_same[pair]:
                (found.material if self._affects(pair.path, True) else found.harmless).append(pair.path)
        return found

    def _is_extra(self, seen: Seen, path: str, version: str) -> bool:
        """Whether something that the commit lacks is worth naming."""
        if version == IGNORED:
            worth_naming = self._is_missed(native(path), native(seen.checkout))
        else:
            worth_naming = not path.endswith("/") and not self.relevance.is_output(path)
        return worth_naming and not self._in_another_worktree(seen, path)

    def _in_another_worktree(self, seen: Seen, path: str) -> bool:
        """The `.git` of a worktree is a file. So is a submodule's, whose files the commit has."""
        folders = (path[:at] for at, character in enumerate(path) if character == "/")
        return any(self.version(seen, f"{folder}/.git") and folder not in self._git.submodules for folder in folders)

    def _suspects_in(self, seen: Seen) -> set[str]:
        """Every path at which it may differ from the tip."""
        if not (anchor := self._anchors.get(seen.prefix)):
            anchor = self._anchors[seen.prefix] = self._anchor_at(seen)
        return {*anchor.differing, *(path for path, _, _ in self._diff(anchor.tree, seen))}

    def _anchor_at(self, seen: Seen) -> _Anchor:
        # It lies among the stat caches, which `gc` and `forget` clear of all else.
        name = msgspec.json.encode((__version__, os.fsencode(self._git.root), seen.prefix, self.relevance.never_stale))
        file = self._trees.blobs.folder / statcache.FOLDER / f"verify-{digest_of(name)}"
        old = found = None
        with suppress(OSError, msgspec.DecodeError, GitError):
            old = msgspec.msgpack.decode(file.read_bytes(), type=_Anchor)
            if old.tree in self._trees.blobs:
                (moved,) = self._git.changes([(old.git_tree, self._tip)]).values()
                since = (path for path, _, _ in self._diff(old.tree, seen))
                found = self.among(self._tip, seen, {*old.differing, *moved, *since})
        if found is None:
            versions = {path: version for path, _, version in self._diff(None, seen)}
            found = self._weigh(self._tip, seen, dict.fromkeys(self.files) | versions)
        anchor = _Anchor(self._tip, seen.tree, sorted(found.material + found.harmless))
        if anchor != old:
            with suppress(OSError):
                file.parent.mkdir(mode=0o700, exist_ok=True)
                write_atomically(file, msgspec.msgpack.encode(anchor))
        return anchor
