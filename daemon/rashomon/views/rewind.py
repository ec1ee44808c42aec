"""A rewind's plan or result, for a person and as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from rashomon.history import timeline
from rashomon.history.authorship import STILL_OPEN, WRITING_KINDS
from rashomon.history.diff import shown_path
from rashomon.history.fork import Fork
from rashomon.history.plan import Plan
from rashomon.history.project import folders_above
from rashomon.session.model import Call, Session, Turn
from rashomon.text import excerpt, plural
from rashomon_protocol.calls import Outcome
from rashomon_protocol.records import Snapshot, TreeChange
from rashomon_store.versions import native

_PICKER_TURNS = 30
_LISTED_FILES = 20  # a folder that comes or goes whole with more than these takes one line
_EXAMPLES = 5


class TakenTurn(msgspec.Struct, frozen=True):
    turn: int
    prompt: str
    active: bool  # otherwise it is on a branch that the client left


class Rewound(msgspec.Struct, frozen=True):
    restored: list[str]
    deleted: list[str]
    conflicts: list[str]
    fork: str | None
    resume: str | None
    reasons: dict[str, str]  # for each conflict
    notes: list[str]
    root: str
    dry_run: bool
    turns: Sequence[TakenTurn] = ()


def document(
    plan: Plan, root: str, fork: Fork | None, notes: Sequence[str], dry_run: bool, turns: Sequence[TakenTurn] = ()
) -> Rewound:
    def name(path: str) -> str:
        return native(path.removeprefix(f"{root}/"))

    files = [step for step in plan.steps if not step.path.endswith("/")]
    return Rewound(
        restored=[name(step.path) for step in files if step.after],
        deleted=[name(step.path) for step in files if not step.after],
        conflicts=[name(conflict.path) for conflict in plan.conflicts],
        fork=fork.session if fork else None,
        resume=fork.resume if fork else None,
        reasons={name(conflict.path): conflict.reason for conflict in plan.conflicts},
        notes=list(notes),
        root=native(root),
        dry_run=dry_run,
        turns=turns,
    )


def _step_lines(steps: Sequence[TreeChange], root: str) -> Iterator[str]:
    holding = {step.path.rstrip("/").rpartition("/")[0] + "/" for step in steps}
    whole = {step.path for step in steps if step.path.endswith("/") and not (step.before and step.after)}
    top = {step.path: next((up for up in folders_above(step.path) if up in whole), "") for step in steps}
    files = Counter(folder for path, folder in top.items() if folder and not path.endswith("/"))
    for step in steps:
        line = f"  {'restore' if step.after else 'delete':8} {shown_path(step.path, root)}"
        if files[step.path] > _LISTED_FILES:
            yield f"{line} ({plural(files[step.path], 'file')})"
        elif files[top[step.path]] <= _LISTED_FILES and not (step.path in holding and step.path in whole):
            yield line


def plan_lines(plan: Plan, root: str) -> Iterator[str]:
    yield from _step_lines(plan.steps, root)
    for conflict in plan.conflicts:
        yield f"  {'leave':8} {shown_path(conflict.path, root)}: {excerpt(conflict.reason, 300)}"
    if not plan.steps and not plan.conflicts:
        yield "  No file needs to change."
    if forcible := sum(conflict.forcible for conflict in plan.conflicts):
        yield f"--force would also take back {plural(forcible, 'file')} marked leave, after saving what is there."


def uncovered_notes(plan: Plan, root: str) -> Iterator[str]:
    """What does not go back, because snapshots do not hold it."""
    groups = {
        "Removed, and ignored, so it cannot be put back": [loss.path for loss in plan.ignored if loss.removed],
        "Came to be ignored, so later changes to it stay": [loss.path for loss in plan.ignored if not loss.removed],
        "Ignored or not the session's, so it stays with its folder": plan.strangers,
    }
    for heading, paths in groups.items():
        if names := [shown_path(path, root) for path in sorted(set(paths))]:
            more = f" and {plural(len(names) - _EXAMPLES, 'other')}" if len(names) > _EXAMPLES else ""
            yield f"{heading}: {', '.join(names[:_EXAMPLES])}{more}"


def summary(done: Plan) -> str:
    files = [step for step in done.steps if not step.path.endswith("/")]
    restored = sum(bool(step.after) for step in files)
    left = f", left {len(done.conflicts):,} alone" if done.conflicts else ""
    return f"Restored {plural(restored, 'file')}, deleted {len(files) - restored:,}{left}."


def gap_notes(session: Session, snapshots: Sequence[Snapshot]) -> list[str]:
    """What these snapshots cannot tell."""
    errors = Counter((timeline.turn_number(session, s.turn), s.error) for s in snapshots if s.error)
    return [
        f"Turn {turn or '?'} has {plural(count, 'incomplete snapshot')} ({excerpt(error, 200)})."
        for (turn, error), count in errors.items()
    ]


def running_notes(session: Session) -> list[str]:
    """Only the last turn's: an earlier call without a result was cut off."""
    calls = session.turns[session.leaf].calls if session.leaf in session.turns else []
    return [
        f"This call has not ended, so stop the agent first if it is still at work: {excerpt(call.subject, 60)}"
        for call in calls
        if call.kind in WRITING_KINDS and call.outcome in (Outcome.PENDING, Outcome.RUNNING)
    ][-1:]


def unfinished_notes(calls: Iterable[Call], snapshots: Sequence[Snapshot]) -> list[str]:
    """Calls whose end no snapshot followed, as when the client was killed."""
    seen = {call for snapshot in snapshots if snapshot.unsure != STILL_OPEN for call in snapshot.calls}
    return [
        f"This call is unfinished, so it may have changed more: {excerpt(call.subject, 60)}"
        for call in calls
        if call.live and call.kind in WRITING_KINDS and call.outcome is Outcome.PENDING and call.id not in seen
    ][-_EXAMPLES:]


def taken_back(session: Session, snapshots: Sequence[Snapshot], first: Turn, alone: bool = False) -> list[TakenTurn]:
    """`first`, every later turn unless it goes `alone`, and any whose changes a late snapshot has mixed with theirs."""
    mixed = {snapshot.turn for snapshot in snapshots if snapshot.changes}
    chosen = (t for t in session.turns.values() if t is first or t.id in mixed or (t.at >= first.at and not alone))
    turns = sorted(chosen, key=lambda turn: turn.at)
    numbers = {turn.id: number for number, turn in enumerate(session.branch(), 1)}
    return [
        TakenTurn(numbers.get(t.id) or len(session.branch(t.id)), excerpt(t.prompt, 60), t.id in numbers) for t in turns
    ]


def turn_lines(turns: Iterable[TakenTurn]) -> Iterator[str]:
    for each in turns:
        yield f"Takes back turn {each.turn}{'' if each.active else ' of another branch'}: {each.prompt}"


def picker_lines(session: Session) -> Iterator[str]:
    changed: dict[str | None, set[str]] = {}
    for snapshot in filter(timeline.by_session, timeline.everywhere(session)):
        changed.setdefault(snapshot.turn, set()).update(change.path for change in snapshot.changes)
    branch = session.branch()
    if len(branch) > _PICKER_TURNS:
        yield f"     … {plural(len(branch) - _PICKER_TURNS, 'earlier turn')}"
    for number, turn in list(enumerate(branch, 1))[-_PICKER_TURNS:]:
        yield f"{number:4}  {plural(len(changed.get(turn.id, ())), 'file'):>9}  {excerpt(turn.prompt, 62)}"
