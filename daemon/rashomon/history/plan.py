"""What a rewind, or its undo, would do to each path, and what it must leave alone. It only reads."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain

import msgspec

from rashomon.config import Snapshots
from rashomon.history import disk, last_copies, losses, timeline
from rashomon.history.diff import WHY_NOT_KEPT, shown_path
from rashomon.history.ignore import NEVER_ENTERED
from rashomon.history.project import folders_above
from rashomon.history.reach import STASH
from rashomon.history.reading import Reader
from rashomon.session.model import Session
from rashomon_protocol.records import Snapshot, TreeChange
from rashomon_store.blobs import Blobs
from rashomon_store.versions import LARGE, native, parse, portable, same

MAX_SAVED_MB = 256  # a larger file is never replaced, since it could not be put back
CHANGED_SINCE = "someone else changed it since"
INCOMPLETE = "a snapshot is incomplete, so it may have been there before"
MOVED_IN = "it came from outside the snapshots, and may be the only copy"
LAST_COPY = "it may be the only copy of something that cannot be put back"


class Conflict(msgspec.Struct, frozen=True):
    path: str
    reason: str
    forcible: bool = False


class Plan(msgspec.Struct, frozen=True):
    steps: tuple[TreeChange, ...] = ()  # from what is there now; folders too
    conflicts: tuple[Conflict, ...] = ()
    strangers: tuple[str, ...] = ()  # not in the snapshots, yet in a folder that would otherwise go
    ignored: tuple[losses.Loss, ...] = ()


class Wish(msgspec.Struct, frozen=True):
    path: str
    target: str | None
    replaceable: Sequence[str | None]  # the versions that hold nobody else's work
    doubt: str | None = None
    forbidden: str | None = None


def thorough_reader(store: Blobs | None) -> Reader:
    """Keeps secrets and large files too: what a rewind replaces must always come back."""
    return Reader(store, Snapshots(max_file_mb=MAX_SAVED_MB, keep_secret_files=True))


def _shaky(snapshots: Sequence[Snapshot]) -> set[int]:
    """By identity. A tree that was taken late, or after a gap, may lack a file that was really there."""
    shaky: set[int] = set()
    base_is_shaky = False
    for snapshot in snapshots:
        if snapshot.error or base_is_shaky:
            shaky.add(id(snapshot))
        if snapshot.tree or snapshot.error:
            base_is_shaky = bool(snapshot.error)
    return shaky


def wishes(snapshots: Sequence[Snapshot], reverts: Sequence[TreeChange] = ()) -> Iterator[Wish]:
    shaky = _shaky(snapshots)
    seen_absent = {
        path for snapshot in snapshots if not snapshot.changes for path, v in snapshot.loose.items() if not v
    }
    moved_in = {path for snapshot in snapshots for path in snapshot.moved_in}
    reverted: dict[str, list[TreeChange]] = {}
    for step in reverts:
        reverted.setdefault(step.path, []).append(step)
    for path, (first, *later) in timeline.runs(filter(timeline.by_session, snapshots)).items():
        unsure = next((run.unsure for run in (first, *later) if run.unsure), None)
        doubt = f"it may not be the session's change: {unsure}" if unsure else MOVED_IN if path in moved_in else None
        unproven = first.before is None and id(first.steps[0][0]) in shaky and path not in seen_absent
        states = _own_states([first, *later], reverted.get(path, ()))
        yield Wish(path, first.before, states, doubt, INCOMPLETE if unproven else None)


def _own_states(runs: Sequence[timeline.Run], reverts: Sequence[TreeChange]) -> list[str | None]:
    """A rewind, a revert or a checkout between the runs brought in nobody else's work."""
    states = [runs[0].before]
    for run in runs:
        if any(same(run.before, state) for state in states):
            states += [change.after for _, change in run.steps]
        for step in reverts:
            if step.after not in states and any(same(step.before, state) for state in states):
                states.append(step.after)
    return states


def _obstacle(wish: Wish, now: str | None, store: Blobs) -> str | None:
    """Why not even --force may make this step."""
    target = parse(wish.target)
    if NEVER_ENTERED.intersection(wish.path.split("/")):
        return "it is inside a repository's own folder"
    only_mode = now and target.digest and parse(now).digest == target.digest
    if target.withheld and not only_mode:
        return f"it cannot be restored: {WHY_NOT_KEPT.get(target.withheld, target.withheld)}"
    if target.blob and target.blob not in store:
        return "it cannot be restored: its content is no longer in the store"
    if why := parse(now).withheld:
        return f"it could not be saved first: {f'it is over {MAX_SAVED_MB} MB' if why == LARGE else WHY_NOT_KEPT[why]}"
    return wish.forbidden


def decide(
    wanted: Iterable[Wish],
    store: Blobs,
    force: bool,
    snapshots: Sequence[Snapshot] = (),
    session: Session | None = None,
    beyond_recall: Collection[str] = (),
) -> Plan:
    """`beyond_recall` are paths that no wish is about, and whose earlier content is lost."""
    draft = _Draft(store, force)
    for wish in wanted:
        draft.consider(wish)
    leaving = [path for path, step in draft.steps.items() if path.endswith("/") and step.after is None]
    draft.conflicts += _drop_blocked(draft.steps)
    ignored = tuple(losses.ignored(snapshots, store))
    if snapshots and not force:
        draft.keep_last_copies(snapshots, session, ignored, beyond_recall)
    # A folder that stays is worth a word only if something in it cannot be restored, and that has its own.
    files = sorted((each for each in draft.conflicts if not each.path.endswith("/")), key=lambda each: each.path)
    return Plan(tuple(draft.steps.values()), tuple(files), draft.strangers(leaving), ignored)


class _Draft:
    """A plan in the making: each wish becomes a step or a conflict, and steps may then turn into conflicts."""

    def __init__(self, store: Blobs, force: bool) -> None:
        self.steps: dict[str, TreeChange] = {}
        self.conflicts: list[Conflict] = []
        self._store, self._force = store, force
        self._by_content, self._by_stat = thorough_reader(None), Reader(None, Snapshots(max_file_mb=0))
        self._lost: set[str] = set()  # contents that cannot be put back where they were
        self._spellings: dict[str, list[str | None]] = {}  # of the version that each path has now

    def consider(self, wish: Wish) -> None:
        now = disk.present(self._by_content, wish.path)
        known_by_stat = any(parse(version).withheld == LARGE for version in (wish.target, *wish.replaceable))
        current = [now, disk.present(self._by_stat, wish.path)] if known_by_stat else [now]
        self._spellings[wish.path] = current
        if any(same(version, wish.target) for version in current):
            return
        untouched = any(same(version, other) for version in current for other in wish.replaceable)
        if obstacle := _obstacle(wish, now, self._store):
            self.conflicts.append(Conflict(wish.path, obstacle))
            self._lost.add(parse(wish.target).digest)
        elif not self._force and (wish.doubt or not untouched):
            self.conflicts.append(Conflict(wish.path, wish.doubt or CHANGED_SINCE, forcible=True))
        else:
            self.steps[wish.path] = TreeChange(wish.path, now, wish.target)

    def keep_last_copies(
        self,
        snapshots: Sequence[Snapshot],
        session: Session | None,
        ignored: Sequence[losses.Loss],
        beyond_recall: Collection[str],
    ) -> None:
        """A file that stays does not get its old content back, which can make a last copy of yet another."""
        steps = self.steps
        while True:
            unrestored = {*beyond_recall, *(conflict.path for conflict in self.conflicts)}
            heirs = list(losses.heirs(snapshots, ignored, unrestored))
            self._lost = (self._lost | {parse(heir.after).digest for heir in heirs}) - {""}
            copies = {path for path in steps if self._holds_lost_content(path)}
            reasons = dict.fromkeys(copies | {heir.path for heir in heirs}, LAST_COPY)
            for path, origin in last_copies.find(snapshots, session, self._store, steps, unrestored, ignored).items():
                reasons[path] = _only_copy_of(origin, snapshots[-1].root)
            if not (staying := [path for path in reasons if path in steps and steps[path].before]):
                return
            for path in staying:
                del steps[path]
                self.conflicts.append(Conflict(path, reasons[path], forcible=True))
            self.conflicts += _drop_blocked(steps)

    def _holds_lost_content(self, path: str) -> bool:
        return any(parse(version).digest in self._lost for version in self._spellings[path])

    def strangers(self, leaving: Iterable[str]) -> tuple[str, ...]:
        """What no wish is about, in the folders that were `leaving` and now stay."""
        inner = (path for folder in leaving if folder not in self.steps for path in _listing(folder))
        return tuple(
            sorted(path for path in inner if path not in self._spellings and f"{path}/" not in self._spellings)
        )


def _only_copy_of(origin: str, root: str) -> str:
    if origin.startswith(STASH):
        return f"it may hold the only copy of stash {origin.rpartition('/')[2][:12]}, which does not come back"
    return f"it may hold the only copy of what was in {shown_path(origin, root)}"


def _listing(folder: str) -> list[str]:
    try:
        return [folder + portable(name) for name in os.listdir(native(folder)) if name != disk.TEMPORARY]
    except OSError:
        return [f"{folder}?"]


def _drop_blocked(steps: dict[str, TreeChange]) -> Iterator[Conflict]:
    """Takes out the folders that will not be empty, and then whatever has something in its way."""

    def goes(path: str) -> bool:
        return path in steps and steps[path].after is None

    for folder in sorted((path for path in steps if path.endswith("/") and goes(path)), reverse=True):
        if not all(goes(path) or goes(f"{path}/") for path in _listing(folder)):
            del steps[folder]
    for path in [path for path, step in steps.items() if step.after is not None]:
        if reason := _in_the_way(path, goes):
            del steps[path]
            yield Conflict(path, reason)


def _in_the_way(path: str, goes: Callable[[str], bool]) -> str | None:
    way = [*folders_above(path), path] if path.endswith("/") else folders_above(path)
    for above in (folder[:-1] for folder in way[1:]):
        if goes(above):
            return None
        if os.path.islink(native(above)) or os.path.isfile(native(above)):
            return "a symbolic link or a file is where its folder was"
    is_folder = os.path.isdir(native(path)) and not os.path.islink(native(path))
    if is_folder and not path.endswith("/") and not goes(f"{path}/"):
        return "a folder with other files is in its place"
    return None


def in_each_checkout(snapshots: Sequence[Snapshot], plan_for: Callable[[list[Snapshot]], Plan]) -> Plan:
    """One plan for the project and the other checkouts that are still there."""
    own = {snapshot.root for snapshot in snapshots if not snapshot.aside}
    series: dict[str, list[Snapshot]] = {}
    for snapshot in snapshots:
        series.setdefault("" if snapshot.root in own else snapshot.root, []).append(snapshot)
    plans = [plan_for(each) for root, each in series.items() if not root or os.path.lexists(native(f"{root}/.git"))]
    return Plan(*(tuple(chain(*parts)) for parts in zip(*map(msgspec.structs.astuple, plans), strict=True)))


def rewind(
    snapshots: Sequence[Snapshot],
    store: Blobs,
    force: bool,
    session: Session | None = None,
    reverts: Sequence[TreeChange] = (),
) -> Plan:
    """Back to how each path was before the session first changed it in these snapshots."""
    return in_each_checkout(snapshots, lambda each: decide(wishes(each, reverts), store, force, each, session))


def reverse(steps: Iterable[TreeChange], store: Blobs, force: bool) -> Plan:
    """Back to before these steps, however many of them were made."""
    return decide((Wish(step.path, step.before, [step.after]) for step in steps), store, force)
