"""Today's versions of what snapshots do not hold, such as dependencies and `.env`, copied into a scratch tree."""

import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from rashomon.evidence.paths import within
from rashomon.history.ignore import is_derived
from rashomon.history.relocation import MOST_BYTES, Relocation
from rashomon.record.project import too_broad
from rashomon_protocol.errors import RashomonError

MAX_FILES, MAX_BYTES = 500_000, 5 << 30  # for each probe
_CLONE = "-c" if sys.platform == "darwin" else "--reflink=auto"
_AT_ONCE = 500  # names on one command line


class Loan(msgspec.Struct):
    """A real file or folder, with what in it leads back out of a plain copy."""

    files: int = 0
    bytes: int = 0
    links: dict[str, str] = {}  # to the real path at the end of each
    texts: list[str] = []  # they name the project
    pointers: list[str] = []  # a worktree's `.git` file, by which git would write to the real repository


def _is_cache(name: str) -> bool:
    return name.startswith(".") and is_derived(name)


def _is_program(path: str) -> bool:
    """An interpreter finds its libraries by where it really is. Like a device, it is not the person's data."""
    is_installed = os.path.basename(os.path.dirname(path)) in ("bin", "sbin", "libexec", "MacOS")
    if os.path.isfile(path):
        return is_installed and os.access(path, os.X_OK)
    return path.startswith("/dev/") and os.path.exists(path) and not os.path.isdir(path)


class Lender:
    def __init__(self, root: str) -> None:
        self.root = root
        self.shared: set[str] = set()  # linked, because the person agreed to it
        self._loans: dict[str, Loan] = {}
        self._probe = Relocation({root: "/"})

    def _loan(self, path: str) -> Loan:
        if path not in self._loans:
            loan = self._loans[path] = Loan()
            waiting = [path]
            while waiting and loan.files <= MAX_FILES:
                with suppress(OSError):
                    waiting += self._look_at(at := waiting.pop(), loan, top=at == path)
        return self._loans[path]

    def _look_at(self, path: str, loan: Loan, top: bool) -> list[str]:
        status = os.lstat(path)
        loan.files, loan.bytes = loan.files + 1, loan.bytes + status.st_blocks * 512
        if stat.S_ISDIR(status.st_mode):
            return [f"{path}/{name}" for name in os.listdir(path) if not (top and _is_cache(name))]
        if stat.S_ISLNK(status.st_mode):
            loan.links[path] = os.path.realpath(path)
        elif path.endswith("/.git"):
            loan.pointers.append(path)
        elif stat.S_ISREG(status.st_mode) and status.st_size <= MOST_BYTES:
            with open(path, "rb") as file:
                if self._probe.content(content := file.read()) != content:
                    loan.texts.append(path)
        return []

    def _is_outside(self, target: str) -> bool:
        return not within(target, self.root) and not _is_program(target)

    def _reached(self, paths: Iterable[str]) -> Iterator[tuple[str, Loan | None]]:
        """These, and all that their links lead to outside the project. None for what can never be copied."""
        waiting = sorted(path for path in paths if within(path, self.root) or not _is_program(path))
        seen: set[str] = set()
        while waiting:
            if (path := waiting.pop(0)) in seen or not seen.isdisjoint(map(str, Path(path).parents)):
                continue
            if path in self.shared or within(self.root, path) or too_broad(path):
                yield path, None
            else:
                seen.add(path)
                yield path, (loan := self._loan(path))
                waiting += sorted(filter(self._is_outside, loan.links.values()))

    def too_costly(self, paths: Iterable[str], room: int) -> dict[str, Loan | None]:
        """What is left when the smallest are copied first, until `room` bytes or the limits are used up."""
        reached = dict(self._reached(paths))
        costly: dict[str, Loan | None] = {path: None for path, loan in reached.items() if not loan}
        files, room = MAX_FILES, min(room, MAX_BYTES)
        for path in sorted(reached.keys() - costly.keys(), key=lambda path: self._loan(path).bytes):
            if (loan := self._loan(path)).files <= files and loan.bytes <= room:
                files, room = files - loan.files, room - loan.bytes
            else:
                costly[path] = loan
        return costly

    def place_of(self, path: str, into: Path) -> Path:
        """Where the copy has what a real path stands for."""
        if within(path, self.root):
            return into / os.path.relpath(path, self.root)
        if path in self.shared or _is_program(path):
            return Path(path)
        return into.parent.parent / "outside" / path.lstrip("/")

    def lend(self, paths: Iterable[str], into: Path) -> None:
        relocation = Relocation({self.root: str(into)})
        for path, loan in self._reached(paths):
            copy = self.place_of(path, into)
            if str(copy) == path or not within(os.path.realpath(copy.parent), str(into.parent.parent)):
                continue
            copy.parent.mkdir(parents=True, exist_ok=True)
            if loan and os.path.lexists(path):
                _clone(path, copy)
                self._detach(loan, into, relocation)
            elif path in self.shared and not os.path.lexists(copy):
                copy.symlink_to(path)

    def _detach(self, loan: Loan, into: Path, relocation: Relocation) -> None:
        def copied(path: str) -> Path:
            outside = into.parent.parent / "outside" / path.lstrip("/")
            copy = self.place_of(path, into) if within(path, self.root) else outside
            with suppress(OSError):
                copy.parent.chmod(copy.parent.stat().st_mode | stat.S_IWUSR)
            return copy

        for link, target in loan.links.items():
            if (copy := copied(link)).is_symlink() and Path(os.path.realpath(copy)) != self.place_of(target, into):
                copy.unlink()
                copy.symlink_to(self.place_of(target, into))
        for path in loan.texts:
            if (copy := copied(path)).is_file() and not copy.is_symlink():
                content, mode = relocation.content(copy.read_bytes()), copy.stat().st_mode
                copy.unlink()
                copy.write_bytes(content)
                copy.chmod(mode)
        for path in loan.pointers:
            copied(path).unlink(missing_ok=True)


def _clone(original: str, copy: Path) -> None:
    """`cp` clones where the disk can, keeps holes, and is several times as fast as Python over many small files."""
    if os.path.isdir(original) and not os.path.islink(original):
        copy.mkdir(exist_ok=True)
        with suppress(PermissionError):
            names = [f"{original}/{name}" for name in os.listdir(original) if not _is_cache(name)]
            for at in range(0, len(names), _AT_ONCE):
                _cp(names[at : at + _AT_ONCE], copy)
    elif not os.path.lexists(copy):
        _cp([original], copy.parent)


def _cp(originals: list[str], folder: Path) -> None:
    for flags in ([_CLONE], []):
        command = ["cp", "-RPpf", *flags, "--", *originals, str(folder)]
        if not subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode:
            return
    # Otherwise some file could not be read, and the command could not have read it either.
    if shutil.disk_usage(folder).free < 1 << 20:
        raise RashomonError(f"there is no room for a copy in {folder}: set TMPDIR to a folder on a larger disk")
