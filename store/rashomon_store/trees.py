"""A working tree as a Merkle tree of blobs: a map from relative paths to versions.

Paths are spread over the leaves by their hash, not by their folder, so a change costs three
small blobs however wide or deep the project is. A folder's path ends in a slash.
"""

import zlib
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache

import msgspec

from rashomon_store.blobs import Blobs
from rashomon_store.versions import parse

_LEVELS = 2  # above the leaves
_BITS = 5
_Node = dict[str, str]
_decode = msgspec.json.Decoder(_Node).decode


def _slot(path: str, level: int) -> str:
    return str(zlib.crc32(path.encode()) >> (_BITS * level) & (1 << _BITS) - 1)


class Trees:
    """A tree is named by its top blob's digest; None is the empty tree."""

    def __init__(self, blobs: Blobs, remembered: int | None = 128) -> None:
        """`remembered` is how many nodes stay in memory; None is all that it reads."""
        self.blobs = blobs
        self._recent = lru_cache(maxsize=remembered)(self._read)

    def _read(self, node: str | None) -> _Node:
        return _decode(self.blobs.get(node)) if node else {}

    def update(self, tree: str | None, versions: Mapping[str, str | None], level: int = 0) -> str:
        """Stores `tree` with these paths set, or removed where the version is None."""
        node: dict[str, str | None] = {**self._recent(tree)}
        if level == _LEVELS:
            node.update(versions)
        else:
            slots: dict[str, dict[str, str | None]] = defaultdict(dict)
            for path, version in versions.items():
                slots[_slot(path, level)][path] = version
            for slot, group in slots.items():
                node[slot] = self.update(node.get(slot), group, level + 1)
        kept = {name: value for name, value in node.items() if value}
        return self.blobs.put(msgspec.json.encode(kept, order="sorted")) if kept or not level else ""

    def get(self, tree: str | None, path: str) -> str | None:
        for level in range(_LEVELS):
            tree = self._recent(tree).get(_slot(path, level))
        return self._recent(tree).get(path)

    def diff(self, old: str | None, new: str | None, level: int = 0) -> Iterator[tuple[str, str | None, str | None]]:
        """(path, old version, new version) wherever they differ, in no order."""
        if old == new:
            return
        before, after = self._recent(old), self._recent(new)
        for name in before.keys() | after.keys():
            if level < _LEVELS:
                yield from self.diff(before.get(name), after.get(name), level + 1)
            elif before.get(name) != after.get(name):
                yield name, before.get(name), after.get(name)

    def entries(self, tree: str) -> dict[str, str]:
        """Sorted, so a folder comes before what is in it."""
        return dict(sorted((path, version) for path, _, version in self.diff(None, tree) if version))

    def reach(self, node: str, nodes: set[str], contents: set[str], level: int = 0, known: Container[str] = ()) -> None:
        """Adds the digests that a tree needs. Nodes that are already in `nodes` or `known` are not read again."""
        if node in nodes or node in known or node not in self.blobs:
            return
        for value in self._read(node).values():
            if level < _LEVELS:
                self.reach(value, nodes, contents, level + 1, known)
            elif blob := parse(value).blob:
                contents.add(blob)
        nodes.add(node)
