"""A copy of a recorded tree in a scratch folder, from which nothing leads back to the real project."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import msgspec

from rashomon import config
from rashomon.evidence.paths import within
from rashomon.history.diff import WHY_NOT_KEPT, shown_path
from rashomon.history.ignore import NEVER_ENTERED
from rashomon.history.questions import Scope
from rashomon.history.reading import Reader
from rashomon.history.relocation import Relocation
from rashomon.history.scanner import OverLimitError, Scanner
from rashomon.record.project import find_root
from rashomon.session.model import Session
from rashomon.text import plural
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_store import blobs
from rashomon_store.blobs import Blobs
from rashomon_store.trees import Trees
from rashomon_store.versions import IGNORED, LARGE, LINK, native, parse, portable, same

_EXAMPLES = 3


class Copied(msgspec.Struct, frozen=True):
    root: str  # the folder that the copy stands for
    from_snapshot: bool
    notes: tuple[str, ...] = ()


def place_link(link: Path, target: str, original: str, root: str, into: Path) -> bool:
    """Makes `link`, the copy of `original`, if it stays in the project; it then points into the copy."""
    meant = os.path.normpath(os.path.join(os.path.dirname(original), target))
    if not within(meant, root) and not within(meant := os.path.realpath(meant), root):
        return False
    direct = os.path.relpath(into / os.path.relpath(meant, root), link.parent)
    link.symlink_to(target if os.path.normpath(target) == direct and "/.." not in target.lstrip("./") else direct)
    return True


def materialise(store: Blobs, entries: Mapping[str, str], root: str, into: Path) -> dict[str, str]:
    """Writes a tree's entries into an empty folder. Returns those that it left out, by native path."""
    left_out, links, relocation = {}, [], Relocation({root: str(into)})
    for key, spelled in entries.items():
        version, name = parse(spelled), native(key)
        path = into / name
        if path.name in NEVER_ENTERED:
            continue
        if version.withheld == LARGE and same(
            spelled, Reader(None, config.Snapshots(max_file_mb=0)).version(f"{root}/{name}")
        ):
            shutil.copy(f"{root}/{name}", path)  # it has not changed since
        elif version.withheld:
            left_out[name] = spelled
        elif key.endswith("/"):
            path.mkdir(int(version.mode, 8) | 0o700)
        elif version.mode == LINK:
            links.append((name, spelled))
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(relocation.content(store.get(version.digest)))
            path.chmod(int(version.mode, 8) & 0o777)
    for name, spelled in links:  # last, so that nothing is written through one
        target = os.fsdecode(store.get(parse(spelled).digest))
        if not place_link(into / name, target, f"{root}/{name}", root, into):
            left_out[name] = spelled
    return left_out


def describe_left_out(left_out: Mapping[str, str]) -> tuple[str, ...]:
    groups: dict[str, list[str]] = {}
    for name, spelled in left_out.items():
        version = parse(spelled)
        why = (
            "it is ignored" if spelled == IGNORED else WHY_NOT_KEPT.get(version.withheld, "it links out of the project")
        )
        groups.setdefault(why, []).append(shown_path(portable(name), "/"))
    return tuple(
        f"Left out of the copy ({why}): {', '.join(names[:_EXAMPLES])}"
        + (f" and {plural(len(names) - _EXAMPLES, 'other')}." if len(names) > _EXAMPLES else ".")
        for why, names in groups.items()
    )


def copy_tree(data: DataDir, session: Session, into: Path) -> Copied:
    """Fills `into` with the tree as the session found it, or else as it is now."""
    into.mkdir(parents=True, exist_ok=True)
    first = next((snapshot for snapshot in session.snapshots if snapshot.tree or snapshot.error), None)
    turns = session.branch()
    at_start = first and turns and first.turn == turns[0].id and not (first.calls or first.error or first.between)
    if first and first.tree and at_start and not session.exported and (data.blobs / blobs.FILE).exists():
        with Blobs(data.blobs) as store:
            if first.tree in store:
                left_out = materialise(store, Trees(store).entries(first.tree), native(first.root), into)
                return Copied(native(first.root), True, describe_left_out(left_out))
    if not os.path.isdir(session.cwd):
        raise RashomonError(f"the session has no snapshot of its start, and its folder {session.cwd} is gone")
    root, settings = find_root(session.cwd), config.load().config
    private = tuple(portable(os.path.realpath(folder)) for folder in (data.root, into))
    with tempfile.TemporaryDirectory(prefix="rashomon-") as folder, Blobs(Path(folder)) as store:
        trees = Trees(store)
        try:
            scanner = Scanner(trees, root, Scope(settings.snapshots, private=(*private, os.path.realpath(folder))))
            scanner.close()  # one look needs no hints
            tree = scanner.scan(Reader(store, settings.snapshots), thorough=True)
        except OverLimitError as error:
            raise RashomonError(f"cannot copy {root}: {error}") from error
        return Copied(root, False, describe_left_out(materialise(store, trees.entries(tree), root, into)))
