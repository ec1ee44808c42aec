"""What a session removed or hid that no snapshot holds, and the files that may now be its only copy."""

import os
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rashomon.history import timeline
from rashomon.history.ignore import is_litter
from rashomon_protocol.records import Snapshot, TreeChange
from rashomon_store.blobs import Blobs
from rashomon_store.trees import Trees
from rashomon_store.versions import IGNORED, native, parse


class Loss(NamedTuple):
    snapshot: Snapshot
    path: str
    removed: bool  # it was ignored, and is gone; otherwise it came to be ignored


def ignored(snapshots: Sequence[Snapshot], store: Blobs) -> Iterator[Loss]:
    """Records list no change to what is ignored, but the trees say whether it is there."""
    trees = Trees(store)
    for base, snapshot in pairwise(each for each in snapshots if each.tree and each.tree in store):
        if base.root != snapshot.root or not timeline.by_session(snapshot):
            continue
        followed = {change.path for change in snapshot.changes if change.after is None}
        for key, old, new in trees.diff(base.tree, snapshot.tree):
            if IGNORED not in (old, new) or old is None:
                continue
            path, name = f"{snapshot.root}/{key}", key.rstrip("/").rpartition("/")[2]
            if is_litter(name) or path in followed:
                continue
            if new == IGNORED or not os.path.lexists(native(path)):
                yield Loss(snapshot, path, removed=old == IGNORED)


def heirs(snapshots: Sequence[Snapshot], losses: Sequence[Loss], unrestored: Collection[str]) -> Iterator[TreeChange]:
    """What a call made as it removed something that does not come back, as `gzip` does."""
    bereft = {id(loss.snapshot) for loss in losses if loss.removed}
    for snapshot in filter(timeline.by_session, snapshots):
        if id(snapshot) in bereft or any(not each.after and each.path in unrestored for each in snapshot.changes):
            safe = {parse(each.before).digest for each in snapshot.changes if each.path not in unrestored}
            yield from (each for each in snapshot.changes if not each.before and parse(each.after).digest not in safe)
