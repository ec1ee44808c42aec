"""Which files can affect a check, judged by their names. In doubt, a file can."""

import os
import re
from itertools import islice

from rashomon.evidence import paths

_PROSE = (".md", ".markdown", ".rst", ".adoc", ".org")
_ABOUT_THE_PROJECT = ("readme", "changelog", "license", "licence", "notice", "authors", "contributing", ".gitkeep")
_DATA, _NOTES = (".txt", ".out", ".patch", ".diff"), ("note", "todo", "plan", "change", "news", "history", "copying")
_MADE_BY_TOOLS = ("_version.py", ".d.ts", ".min.js", ".min.css", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py")
_COMPILED_JS = (".js", ".mjs", ".cjs", ".css")
_BORROWED = frozenset({"vendor", "third_party", "deps", "site-packages", "Pods"})
_FOLDERS_SEARCHED = 20


def reads_prose(command: str) -> bool:
    """Whether even the docs can fail this check."""
    return bool(re.search(r"markdown|prettier|mkdocs|sphinx|doctest|spell|\bvale\b|\bdocs?\b", command))


class Relevance:
    """Paths are relative to the top of the repository."""

    def __init__(self, never_stale: tuple[str, ...] = (), compiles_js: bool = False) -> None:
        self.never_stale, self._compiles_js = never_stale, compiles_js
        self._is_exempt = paths.matcher(never_stale)

    def affects(self, path: str, tracked: bool) -> bool:
        *folders, name = path.lower().split("/")
        is_code = bool(paths.language(name))
        if self._is_exempt(path) or (name.startswith(_ABOUT_THE_PROJECT) and not is_code and not paths.is_source(path)):
            return False
        if paths.is_source(path) or (tracked and is_code):
            return True
        if paths.is_generated(path):
            return tracked
        if not folders:
            return name.endswith(_DATA) and not name.startswith(_NOTES)
        if folders[0] in ("doc", "docs") or folders[0] in paths.INERT_FOLDERS:
            return False
        # Among the code, text and pictures are templates and fixtures.
        among_code = not (paths.TEST_FOLDERS | paths.SOURCE_FOLDERS).isdisjoint(folders)
        return (among_code or not name.endswith(_PROSE)) and (tracked or not name.endswith((".log", ".orig", ".bak")))

    def is_output(self, untracked: str) -> bool:
        return paths.is_generated(untracked) and not self.affects(untracked, tracked=False)

    def is_missed(self, ignored: str, checkout: str) -> bool:
        """Whether an ignored file, or folder, is code that somebody wrote and a fresh clone would lack."""
        parts = ignored.split("/")
        if any(part.startswith(".") or part in _BORROWED or part.endswith(".egg-info") for part in parts):
            return False
        if not self.affects(f"{ignored}any.py" if ignored.endswith("/") else ignored, tracked=False):
            return False
        if not ignored.endswith("/"):
            return self._is_written(ignored)
        # A snapshot does not look into an ignored folder, so all there is to go by is what it holds today.
        for _, folders, files in islice(os.walk(os.path.join(checkout, ignored)), _FOLDERS_SEARCHED):
            if {"pyvenv.cfg", "conda-meta", ".git"} & {*files, *folders}:
                folders.clear()
            elif any(map(self._is_written, files)):
                return True
        return False

    def _is_written(self, name: str) -> bool:
        compiled = self._compiles_js and name.endswith(_COMPILED_JS)
        return bool(paths.language(name)) and not compiled and not name.endswith(_MADE_BY_TOOLS)
