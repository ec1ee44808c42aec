"""A folder that is reached through a symbolic link, as `/tmp` is on a Mac, is the same folder."""

import os

from msgspec.structs import replace

from rashomon.evidence import paths
from rashomon.evidence.facts import Digest

_MOST = 4096


class Aliases:
    def __init__(self) -> None:
        self._real: dict[str, str] = {}

    def _resolved(self, folder: str) -> str:
        if folder not in self._real and len(self._real) < _MOST and folder.startswith("/") and folder.isprintable():
            # A Mac's own links are known without its disk.
            real = os.path.realpath(folder)
            self._real[folder] = real.removeprefix("/private") if real.startswith("/private/") else real
        return self._real.get(folder, folder)

    def _under(self, root: str, folder: str) -> str:
        if paths.within(folder, root):
            return folder
        real, real_root = self._resolved(folder), self._resolved(root)
        return root + real[len(real_root) :] if paths.within(real, real_root) else folder

    def bring_home(self, digest: Digest, root: str) -> Digest:
        """Names the digest's places in the project as the session names the project."""
        if len(root) > 1 and not all(paths.within(run.folder, root) for run in digest.runs):
            digest.runs = tuple(replace(run, folder=self._under(root, run.folder)) for run in digest.runs)
        if len(root) > 1 and not all(paths.within(change.path, root) for change in digest.changes):
            places = (change.path.rpartition("/") for change in digest.changes)
            digest.changes = tuple(
                replace(change, path=self._under(root, folder) + slash + name)
                for change, (folder, slash, name) in zip(digest.changes, places, strict=True)
            )
        return digest
