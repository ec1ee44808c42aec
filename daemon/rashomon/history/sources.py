"""The things that a call names and snapshots do not hold: ignored files, files outside the project, and stashes.

They are stamped before and after the call, so that a rewind knows when the project has come to hold their only copy.
"""

import glob
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from rashomon.evidence.paths import within
from rashomon.history.ignore import is_replaceable
from rashomon.history.project import stashes
from rashomon.history.reach import STASH, covers
from rashomon.record.project import too_broad
from rashomon_store.versions import native, portable

MOST = 500  # files for one call; past it, only a folder's going is noticed
Stamps = dict[str, str | None]  # None: it is not there
_THERE = "0"


def expand(named: Iterable[str]) -> Iterator[str]:
    """As the shell would, and with links resolved."""
    for name in (os.path.expanduser(native(each)) for each in named if each != STASH):
        found = glob.iglob(glob.escape(name).replace("[*]", "*")) if "*" in name else [name]
        yield from (portable(os.path.realpath(path)) for path in islice(found, MOST))


def spellings(name: str) -> set[str]:
    """As it was written, and with its links resolved."""
    path = os.path.expanduser(native(name))
    return {name} if name == STASH else {portable(path), portable(os.path.realpath(path))}


def _stamp(path: str) -> str | None:
    try:
        status = os.stat(native(path))
    except OSError:
        return None
    return f"{status.st_size}-{status.st_mtime_ns}" if stat.S_ISREG(status.st_mode) else _THERE


def _inside(folder: str) -> Iterator[str]:
    for at, inner, names in islice(os.walk(native(folder)), MOST):
        inner[:] = [name for name in inner if not is_replaceable(name)]
        yield from (portable(f"{at}/{name}") for name in names if not is_replaceable(name))


def _is_precious(path: str, root: str) -> bool:
    if within(root, path) or path.startswith(("/proc/", "/sys/")) or too_broad(native(path)):
        return False
    # Outside the project, only the names that tools choose say anything: `~/build/` is somebody's folder.
    *folders, name = path.removeprefix(root).split("/")
    telling = folders if within(path, root) else [folder for folder in folders if not folder.isalpha()]
    return not any(map(is_replaceable, [*telling, name]))


def survey(named: Iterable[str], root: str, is_unseen: Callable[[str], bool]) -> Stamps:
    paths = [path for path in expand(named) if is_unseen(path) and _is_precious(path, root)]
    inner = islice((path for folder in paths for path in _inside(folder) if is_unseen(path)), MOST)
    return restamp([*paths, *inner, *[STASH] * (STASH in named)], root)


def restamp(paths: Iterable[str], root: str) -> Stamps:
    """Stashes are listed afresh, so new ones are among them."""
    stamps = {path: None if path.startswith(STASH) else _stamp(path) for path in paths}
    if any(path.startswith(STASH) for path in stamps):
        stamps |= {f"{STASH}/{commit}": _THERE for commit in stashes(native(root))}
    return stamps


def _size(stamp: str) -> int:
    return int(stamp.partition("-")[0])


def _patterns_in_use(
    used: Iterable[str], before: Mapping[str, str | None], after: Mapping[str, str | None]
) -> list[str]:
    patterns = [spelled for pattern in used for spelled in spellings(pattern)] if before else []
    if any(path.startswith(STASH) and stamp and not after.get(path) for path, stamp in before.items()):
        return [pattern for pattern in patterns if pattern != STASH]  # it was the one that went
    return patterns


def worth_recording(before: Mapping[str, str | None], after: Mapping[str, str | None], used: Iterable[str]) -> Stamps:
    """What the call made (None), what it removed or cut short (as it was), and what it `used` (as it is)."""
    found: Stamps = {}
    used = _patterns_in_use(used, before, after)
    for path, now in after.items():
        was = before.get(path)
        if now and not was and (path in before or path.startswith(STASH)):
            found[path] = None
        elif was and (not now or _size(now) < _size(was)):
            found[path] = was
        elif was and any(covers(pattern, path) for pattern in used):
            found[path] = now
    return found
