"""Change hints where there is no inotify: FSEvents on macOS, by way of watchfiles."""

import os
from collections.abc import Generator
from typing import Any


class LaggingHints:
    """Like `kernel.Hints`, but an event comes a little after its cause.

    So they can show what a person saved while the model thought, but not all that a call has just written.
    """

    exact = False
    descriptor = None

    def __init__(self) -> None:
        self.active = True
        self._root = ""
        self._batches: Generator[set[tuple[Any, str]], None, None] | None = None

    def close(self) -> None:
        if self._batches:
            self._batches.close()
        self.active, self._batches = False, None

    def watch(self, folder: str, path: str, device: int) -> None:
        """One watch on the root covers everything."""
        if self.active and not folder and not self._batches:
            from watchfiles import watch

            self._root = f"{path}/"
            self._batches = watch(
                path, watch_filter=None, debounce=1, step=1, rust_timeout=1, yield_on_timeout=True, force_polling=False
            )
            self.take()  # it starts with its first batch

    def forget(self, folder: str) -> None:
        pass

    def take(self) -> dict[str, set[str]] | None:
        if not self._batches:
            return None
        try:
            paths = {path for _, path in next(self._batches)}
        except (OSError, RuntimeError, ValueError, StopIteration):
            self.close()
            return None
        if not all(path.startswith(self._root) for path in paths):
            return None
        changed: dict[str, set[str]] = {}
        for folder, name in (os.path.split(path.removeprefix(self._root)) for path in paths):
            changed.setdefault(folder and f"{folder}/", set()).add(name)
        return changed
