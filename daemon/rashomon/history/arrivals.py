"""Telling by its age that a file came from somewhere that snapshots do not cover, whatever program brought it."""

import os
from collections.abc import Sequence

from rashomon.history.kernel import born
from rashomon.history.questions import Scan
from rashomon.history.reading import FINE_TICK
from rashomon_protocol.records import TreeChange
from rashomon_store.trees import Trees
from rashomon_store.versions import native, parse


def moved_in(trees: Trees, base: str | None, changes: Sequence[TreeChange], asked: Scan) -> tuple[str, ...]:
    """The changed files that are older than the turn, and that nothing would put back where they were."""
    known = {parse(change.before).digest for change in changes}
    whole, copied, altered = [], [], []
    for change in (change for change in changes if change.after and parse(change.after).digest not in known):
        try:
            status = os.lstat(path := native(change.path))
        except OSError:
            continue
        old_content = status.st_mtime_ns + FINE_TICK < asked.turn_began
        old_file = (born(path, status) or status.st_mtime_ns) + FINE_TICK < asked.turn_began
        if status.st_nlink > 1:
            continue
        if old_content and old_file and not change.before:
            whole.append(change.path)
        elif old_content and asked.unknown_program and _size(trees, change.before) != status.st_size:
            copied.append(change)  # from another disk or an archive; a known program's source is named and stamped
        elif old_file and not change.before:
            altered.append(change.path)
    renamed_here = len(altered) <= sum(bool(change.before) for change in changes)
    return tuple(sorted([*whole, *_not_held_by(trees, base, copied), *([] if renamed_here else altered)]))


def _not_held_by(trees: Trees, tree: str | None, changes: Sequence[TreeChange]) -> list[str]:
    """The paths whose new content is nowhere in `tree`."""
    held = {parse(version).digest for _, _, version in trees.diff(None, tree)} if changes and tree else set()
    return [change.path for change in changes if parse(change.after).digest not in held]


def _size(trees: Trees, version: str | None) -> int | None:
    blob = parse(version).blob
    return len(trees.blobs.get(blob)) if blob and blob in trees.blobs else None
