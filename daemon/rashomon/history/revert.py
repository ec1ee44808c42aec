"""The plan that takes back one turn and keeps what came after it. It changes no file of the person's."""

from collections.abc import Sequence

from msgspec.structs import replace

from rashomon.history import disk, merge, plan, timeline
from rashomon.history.diff import shown_path
from rashomon.history.plan import Plan, Wish
from rashomon.history.timeline import Run
from rashomon.session.model import Session
from rashomon_protocol.records import Snapshot
from rashomon_store.blobs import Blobs, MissingBlobError
from rashomon_store.versions import LARGE, LINK, Version, parse, same

ENTANGLED = "later changes build on this turn's, and cannot be kept without them"
GONE = "it has been removed or renamed since"


def _without(runs: Sequence[Run], now: str, store: Blobs) -> str | None:
    """The version that `now` would be without these changes, if there is one."""
    mode, content = parse(now).mode, store.get(parse(now).digest)
    for run in reversed([run for run in runs if not same(run.before, run.after)]):
        before, after = parse(run.before), parse(run.after)
        if LINK in (before.mode, after.mode, mode) or not (before.blob and after.blob):
            return None
        if before.digest != after.digest:
            if (merged := merge.take_back(store.get(before.blob), store.get(after.blob), content)) is None:
                return None
            content = merged
        mode = before.mode if mode == after.mode else mode
    return str(Version(mode, store.put(content)))


def _moved_to(run: Run, later: Sequence[Snapshot]) -> str | None:
    for snapshot in (each for each in later if each.time > run.steps[-1][0].time):
        gone = next((each.before for each in snapshot.changes if each.path == run.path and not each.after), None)
        if gone and (heirs := [each.path for each in snapshot.changes if not each.before and each.after == gone]):
            return shown_path(heirs[0], snapshot.root)
    return None


def _keeping_later_work(wish: Wish, runs: Sequence[Run], later: Sequence[Snapshot], store: Blobs) -> Wish:
    if wish.path.endswith("/") or parse(runs[-1].after).withheld == LARGE:
        return wish
    now = disk.present(plan.thorough_reader(None), wish.path)
    if now is None and runs[-1].after:
        if moved := _moved_to(runs[-1], later):
            return replace(wish, target=runs[-1].after, forbidden=f"it has been renamed to {moved} since")
        return replace(wish, doubt=wish.doubt or GONE)
    if not now or parse(now).withheld or any(same(now, version) for version in (wish.target, *wish.replaceable)):
        return wish
    try:
        kept = disk.present(plan.thorough_reader(store), wish.path) if parse(wish.target).blob else None
        target = _without(runs, now, store) if kept == now else None
    except MissingBlobError:
        target = None
    return replace(wish, target=target, replaceable=[now]) if target else replace(wish, doubt=wish.doubt or ENTANGLED)


def revert(own: Sequence[Snapshot], since: Sequence[Snapshot], store: Blobs, force: bool, session: Session) -> Plan:
    """`own` are the turn's snapshots. `since` has the later ones too, which can make a last copy of what it wrote."""

    def plan_for(here: list[Snapshot]) -> Plan:
        roots = {snapshot.root for snapshot in here}
        return _revert(here, [snapshot for snapshot in since if snapshot.root in roots], store, force, session)

    return plan.in_each_checkout(own, plan_for)


def _revert(own: Sequence[Snapshot], since: Sequence[Snapshot], store: Blobs, force: bool, session: Session) -> Plan:
    runs = timeline.runs(filter(timeline.by_session, own))
    wishes = [
        _keeping_later_work(wish, runs[wish.path], since, store)
        for wish in plan.wishes(own)
        if not all(same(run.before, run.after) for run in runs[wish.path])
    ]
    lost = {change.path for snapshot in since for change in snapshot.changes if parse(change.before).withheld}
    planned = plan.decide(wishes, store, force, since, session, lost - runs.keys())
    return replace(planned, strangers=(), ignored=tuple(loss for loss in planned.ignored if loss.snapshot in own))
