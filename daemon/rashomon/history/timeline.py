"""A session's snapshots, read as the story of each file. No I/O."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rashomon.history.authorship import LATE, STILL_OPEN
from rashomon.session.model import Session, Turn
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.records import Snapshot, TreeChange
from rashomon_store.versions import same


class Run(NamedTuple):
    """Changes to one path, each of which starts where the last one ended."""

    path: str
    steps: list[tuple[Snapshot, TreeChange]]

    @property
    def before(self) -> str | None:
        return self.steps[0][1].before

    @property
    def after(self) -> str | None:
        return self.steps[-1][1].after

    @property
    def unsure(self) -> str | None:
        return next((snapshot.unsure for snapshot, _ in self.steps if snapshot.unsure), None)


def by_session(snapshot: Snapshot) -> bool:
    """Whether the session made its changes, or may have. The rest are the person's."""
    return bool(snapshot.calls or snapshot.unsure)


def runs(snapshots: Iterable[Snapshot]) -> dict[str, list[Run]]:
    """The changes to each path, in order. A path has several runs if it also changed outside these snapshots."""
    found: dict[str, list[Run]] = {}
    for snapshot in snapshots:
        for change in (*snapshot.changes, *snapshot.folders):
            known = found.setdefault(change.path, [])
            if not known or not same(known[-1].after, change.before):
                known.append(Run(change.path, []))
            known[-1].steps.append((snapshot, change))
    return dict(sorted(found.items()))


def everywhere(session: Session) -> list[Snapshot]:
    """Those of other checkouts too. A path that two of them saw change is told by the innermost."""
    if not session.asides:
        return session.snapshots
    snapshots = sorted([*session.snapshots, *session.asides], key=lambda snapshot: snapshot.time)
    roots = sorted({snapshot.root for snapshot in snapshots}, key=len, reverse=True)
    told = {(each.root, c.path) for each in snapshots if by_session(each) for c in (*each.changes, *each.folders)}

    def own_part(snapshot: Snapshot) -> Snapshot:
        came_or_went = {folder.path[:-1] for folder in snapshot.folders if not (folder.before and folder.after)}

        def is_own(change: TreeChange) -> bool:
            root = next((root for root in roots if change.path.startswith(f"{root}/")), snapshot.root)
            return root == snapshot.root or not (root in came_or_went or (root, change.path) in told)

        changes, folders = (tuple(filter(is_own, each)) for each in (snapshot.changes, snapshot.folders))
        return replace(snapshot, changes=changes, folders=folders)

    return [*map(own_part, snapshots)]


def numbered_turn(session: Session, number: int) -> Turn:
    branch = session.branch()
    if not 1 <= number <= len(branch):
        has = f"turns 1 to {len(branch)}" if len(branch) > 1 else "only turn 1" if branch else "no turns"
        raise RashomonError(f"there is no turn {number}: this session has {has}")
    return branch[number - 1]


def turn_number(session: Session, turn: str | None) -> int | None:
    """Its place on its own branch."""
    return len(session.branch(turn)) if turn in session.turns else None


def since(session: Session, turn: Turn) -> list[Snapshot]:
    """Everything from the start of `turn`, on whichever branch: the client's own rewind leaves shell edits in place."""
    return of_turns(session, {each.id for each in session.turns.values() if each.at >= turn.at})


def of_turns(session: Session, turns: Container[str | None]) -> list[Snapshot]:
    """A scan that ran late can hold the changes of a turn after its own."""

    def ran_into(snapshot: Snapshot) -> bool:
        calls = (session.calls[call] for call in snapshot.calls if call in session.calls)
        return any(call.turn in turns and call.started > snapshot.time for call in calls)

    return [
        snapshot if snapshot.turn in turns else replace(snapshot, unsure=snapshot.unsure or LATE)
        for snapshot in everywhere(session)
        if snapshot.turn in turns or ran_into(snapshot)
    ]


def settled(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """A look at a call in progress is in no doubt once the call has ended as calls do."""
    ended = {call for snapshot in snapshots if not snapshot.between for call in snapshot.calls[:1]}
    return [
        replace(snapshot, unsure=None) if snapshot.unsure == STILL_OPEN and ended >= {*snapshot.calls} else snapshot
        for snapshot in snapshots
    ]


def inherited(fork: Session, parent: Sequence[Snapshot]) -> Iterator[Snapshot]:
    """The parent's snapshots of the turns that `fork` copied, under the fork's ids for them."""
    turns: dict[str | None, str] = {s.turn: s.turn for s in parent if s.turn and s.turn in fork.turns}
    turns |= {s.turn: fork.calls[s.calls[0]].turn for s in parent if s.calls and s.calls[0] in fork.calls}
    return (replace(snapshot, turn=turns[snapshot.turn]) for snapshot in parent if snapshot.turn in turns)


def require_snapshots(session: Session) -> None:
    if session.exported:
        raise RashomonError(f"an export holds no content of files. Where it was recorded, give its id: {session.id}")
    if not session.snapshots:
        raise RashomonError(
            f"session {session.id} has no snapshots. They are taken only while the hooks are installed, "
            "the daemon runs and snapshots.enabled is on."
        )
