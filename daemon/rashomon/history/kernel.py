"""What Linux can say about files that the standard library does not ask: what changed, and when one was born."""

import ctypes
import os
import struct
import sys
import threading
from contextlib import suppress
from pathlib import Path

_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200  # written, chmod, closed, moved out, moved in, made, removed
_SELF_GONE, _UNMOUNTED, _OVERFLOWED = 0x400 | 0x800, 0x2000, 0x4000
_ONLY_REAL_FOLDERS = 0x1000000 | 0x2000000
_EVENT = struct.Struct("iIII")
# Other file systems can be changed from another machine, which sends no event.
_LOCAL_FILE_SYSTEMS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}
_SHARE_OF_WATCHES = 4  # editors and dev servers need the rest
_AT_CWD, _NO_FOLLOW, _BIRTH_TIME, _BIRTH_TIME_OFFSET = -100, 0x100, 0x800, 80

_libc = ctypes.CDLL(None)
HAS_INOTIFY = sys.platform == "linux" and hasattr(_libc, "inotify_init1")


_open: set["Hints"] = set()
_sharing = threading.Lock()  # each project has a thread


def born(path: str, status: os.stat_result) -> int | None:
    """When the file was made, wherever it was then."""
    if seconds := getattr(status, "st_birthtime", None):
        return int(seconds * 1e9)
    answer = ctypes.create_string_buffer(256)
    if not hasattr(_libc, "statx") or _libc.statx(_AT_CWD, os.fsencode(path), _NO_FOLLOW, _BIRTH_TIME, answer):
        return None
    seconds, nanoseconds = struct.unpack_from("qI", answer, _BIRTH_TIME_OFFSET)
    return int(seconds * 10**9 + nanoseconds) if struct.unpack_from("I", answer)[0] & _BIRTH_TIME else None


def _local_devices() -> set[int]:
    devices = set()
    for line in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines():
        if line.partition(" - ")[2].partition(" ")[0] in _LOCAL_FILE_SYSTEMS:
            with suppress(OSError):
                devices.add(os.stat(line.split(" ")[4]).st_dev)
    return devices


def _share(limit: str) -> int:
    return int(Path(f"/proc/sys/fs/inotify/{limit}").read_text()) // _SHARE_OF_WATCHES


class Hints:
    """Names that changed in watched folders.

    inotify queues an event before the call that caused it returns, so an empty queue proves that
    nothing was written. Watching libraries deliver events later, from a thread, and cannot say that.
    """

    exact = True

    def __init__(self) -> None:
        self.descriptor: int | None = None  # None when there are no hints to be had
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}
        if HAS_INOTIFY:
            with suppress(OSError, ValueError), _sharing:
                self._room, self._devices = _share("max_user_watches"), _local_devices()
                has_room = len(_open) < _share("max_user_instances")
                if has_room and (descriptor := _libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)) >= 0:
                    self.descriptor = descriptor
                    _open.add(self)

    @property
    def active(self) -> bool:
        return self.descriptor is not None

    def close(self) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)
            with _sharing:
                _open.remove(self)
        self.descriptor = None

    def _has_room(self, folder: str) -> bool:
        """The kernel's limit is the user's, so all projects share one allowance."""
        if folder in self._watches:
            return True
        with _sharing:
            return sum(len(hints._watches) for hints in _open) < self._room

    def watch(self, folder: str, path: str, device: int) -> None:
        """If one folder cannot be watched, none is: hints are complete or absent."""
        if self.descriptor is None:
            return
        watch = -1
        if device in self._devices and self._has_room(folder):
            events = _CHANGES | _SELF_GONE | _ONLY_REAL_FOLDERS
            watch = _libc.inotify_add_watch(self.descriptor, os.fsencode(path), events)
        if watch < 0:
            self.close()
        elif self._watches.get(folder) != watch or self._folders.get(watch) != folder:
            self.forget(folder)
            self._folders[watch], self._watches[folder] = folder, watch

    def forget(self, folder: str) -> None:
        watch = self._watches.pop(folder, -1)
        if self.descriptor is not None and self._folders.get(watch) == folder:  # a moved folder keeps its watch
            del self._folders[watch]
            _libc.inotify_rm_watch(self.descriptor, watch)

    def take(self) -> dict[str, set[str]] | None:
        """By folder, the names that changed since the last call. None if anything may have."""
        if self.descriptor is None:
            return None
        changed: dict[str, set[str]] = {}
        complete = "" in self._watches
        with suppress(BlockingIOError):
            while events := os.read(self.descriptor, 1 << 16):
                at = 0
                while at < len(events):
                    watch, kind, _, size = _EVENT.unpack_from(events, at)
                    at += _EVENT.size + size
                    folder, name = self._folders.get(watch), events[at - size : at].rstrip(b"\0")
                    if kind & (_OVERFLOWED | _UNMOUNTED) or (folder == "" and not name):
                        complete = False
                    elif folder is not None and name:
                        changed.setdefault(folder, set()).add(os.fsdecode(name))
        return changed if complete else None
