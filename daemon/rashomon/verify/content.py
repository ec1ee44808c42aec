"""Whether a version in a snapshot is the file that git committed."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from rashomon.verify.git import Git
from rashomon_store.blobs import Blobs, MissingBlobError, digest_of
from rashomon_store.versions import LARGE, LINK, SECRET, native, parse

_LINK_MODE = "120000"


class Pair(NamedTuple):
    path: str
    entry: str  # git's
    version: str  # the snapshot's


def _lfs_pointer(sha256: str, size: int) -> bytes:
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256}\nsize {size}\n".encode()


class Contents:
    def __init__(self, git: Git, blobs: Blobs) -> None:
        self._git, self._blobs = git, blobs
        self._known: dict[Pair, bool] = {}
        self._ids = cache(self._ids_of)

    def _ids_of(self, digest: str) -> tuple[str, str, str]:
        """A stored file's id in git: as it is, as a pointer of Git LFS, and with line feeds alone."""
        try:
            content = self._blobs.get(digest)
        except MissingBlobError:
            return "", "", ""
        pointer = _lfs_pointer(hashlib.sha256(content).hexdigest(), len(content))
        plain = self._git.object_id(content.replace(b"\r\n", b"\n")) if b"\r\n" in content else ""
        return self._git.object_id(content), self._git.object_id(pointer), plain

    def are_same(self, pairs: Iterable[Pair], checkout: str) -> dict[Pair, bool]:
        """Has an answer for each. Git is asked about all of them at once."""
        but_for_endings, secrets = [], []
        for pair in (pair for pair in pairs if pair not in self._known):
            version, wanted = parse(pair.version), pair.entry[7:]
            self._known[pair] = False
            if not self._same_mode(pair.entry[:6], version.mode):
                continue
            if version.withheld == LARGE:
                self._known[pair] = wanted in self._large(os.path.join(checkout, pair.path), version.digest)
            elif version.withheld == SECRET:
                secrets.append(pair)
            elif version.blob and wanted in (ids := self._ids(version.blob)):
                self._known[pair] = True
                but_for_endings += [pair] if wanted == ids[2] else []
        committed = self._git.objects(pair.entry[7:] for pair in secrets)
        for pair in secrets:
            content, digest = committed.get(pair.entry[7:]), parse(pair.version).digest
            if content is not None and digest in (digest_of(content), digest_of(content.replace(b"\n", b"\r\n"))):
                self._known[pair] = True
                but_for_endings += [pair] if digest != digest_of(content) else []
        if but_for_endings:
            normalised = self._git.normalised(pair.path for pair in but_for_endings)
            self._known |= {pair: pair.path in normalised for pair in but_for_endings}
        return self._known

    def _same_mode(self, committed: str, seen: str) -> bool:
        if seen in ("", LINK) or not committed.startswith("100"):
            return (committed, seen) == (_LINK_MODE, LINK)
        return not (int(committed, 8) ^ int(seen, 8)) & 0o100 or self._git.is_off("core.filemode", "true")

    def _large(self, path: str, stamp: str) -> tuple[str, ...]:
        """A snapshot has only a large file's size and time. While those stand, the file is the one that it saw."""
        with suppress(OSError):
            status = os.lstat(native(path))
            if stamp == f"{status.st_size:x}-{status.st_mtime_ns:x}":
                as_blob, plain = hashlib.new(self._git.algorithm, b"blob %d\0" % status.st_size), hashlib.sha256()
                with open(native(path), "rb") as file:
                    while piece := file.read(1 << 20):
                        as_blob.update(piece)
                        plain.update(piece)
                return as_blob.hexdigest(), self._git.object_id(_lfs_pointer(plain.hexdigest(), status.st_size))
        return ()
