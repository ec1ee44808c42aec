"""Which paths a name in a message stands for."""

import posixpath
import re
from fnmatch import fnmatchcase

from rashomon.claims.ledger import View
from rashomon.claims.wording import shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import Change


class Target:
    def __init__(self, written: str, view: View) -> None:
        self._view = view
        path = posixpath.normpath(written.replace("\\", "/"))
        if path[1:3] == ":/":
            path = paths.resolve(view.root, path)
        # `~/a`, `../a`, `.../a` and the import paths `@/a` and `@shop/a` all end in `a`.
        self.path = re.sub(r"^(?:~|@[\w-]*)/", "", path.rpartition("../")[2].rpartition("…/")[2])
        self.name = posixpath.basename(self.path)
        self.shown = shorten_path(view.shown(self.path))
        self.is_pattern = "*" in self.path
        self.may_be_folder = "." not in self.name[1:] or written.endswith("/")
        self.may_be_outside = written.startswith(("~", ".."))

    def names(self, path: str) -> bool:
        """People leave out the start of a path, folders in its middle, and the ending of `README.md`."""
        if self.is_pattern:
            return self.path.count("*") < 8 and fnmatchcase(path, f"*/{self.path.lstrip('/').replace('**/', '*')}")
        *folders, name = path.split("/")
        if name != self.name and not (self.may_be_folder and name.rpartition(".")[0].lower() == self.name.lower()):
            return False
        remaining = iter(folders)
        return all(folder in remaining for folder in self.path.split("/")[:-1])

    def is_about(self, change: Change) -> bool:
        path = change.path
        if self.names(path) or (self.may_be_folder and f"/{self.path.strip('/')}/" in path):
            return True
        if change.means == "seen" or "$" in path:  # their folder is a guess
            return "/" in self.path and self.path.endswith(f"/{self._view.shown(path)}")
        return False

    def is_swept_by(self, change: Change) -> bool:
        """Whether a change to a folder or a glob takes the target in."""
        whole_tree = change.path.endswith("/*") and change.means in ("format", "git")
        if whole_tree or change.kind == "create":
            return False
        beside = posixpath.join(posixpath.dirname(change.path), self.name)
        places = [paths.resolve(self._view.root, self.path)]
        if paths.is_glob(change.path) and self.names(beside):
            places.append(beside)
        elif "/" in self.path and change.path.endswith(f"/{posixpath.dirname(self.path)}"):
            places.append(posixpath.join(change.path, self.name))
        return any(paths.covers(change.path, place) for place in places)
