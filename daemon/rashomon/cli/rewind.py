import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from rashomon.cli.common import DryRunOption, JsonOption, SessionArgument, YesOption, confirm, print_json
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    from rashomon.history.fork import Fork
    from rashomon.history.lineage import History
    from rashomon.history.plan import Plan
    from rashomon.record.library import Library
    from rashomon.session.model import Session, Turn
    from rashomon.views.rewind import TakenTurn
    from rashomon_protocol.records import Snapshot
    from rashomon_store.blobs import Blobs

UndoOption = Annotated[bool, typer.Option("--undo", help="Take back the last rewind or revert in this project.")]


def rewind(
    session: SessionArgument = None,
    turn: Annotated[int | None, typer.Option(metavar="N", help="Go back to just before this turn.")] = None,
    undo: UndoOption = False,
    force: Annotated[bool, typer.Option("--force", help="Also take back files that others changed since.")] = False,
    dry_run: DryRunOption = False,
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Put the files and the conversation back to just before a turn, shell edits included.

    Examples: `rashomon rewind --turn 3`, `rashomon rewind --undo`
    """
    _run(_Command.rewind, session, turn, undo, force, dry_run, yes, as_json)


def revert(
    session: SessionArgument = None,
    turn: Annotated[int | None, typer.Option(metavar="N", help="The turn whose changes go.")] = None,
    undo: UndoOption = False,
    force: Annotated[
        bool, typer.Option("--force", help="Also take back files in doubt, and later changes that build on the turn's.")
    ] = False,
    dry_run: DryRunOption = False,
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Take back one turn's changes to files, and keep the later ones.

    Examples: `rashomon revert --turn 2`, `rashomon revert --undo`
    """
    _run(_Command.revert, session, turn, undo, force, dry_run, yes, as_json)


def _run(
    go_back: "Callable[[_Command, str | None, int | None], Plan]",
    session: str | None,
    turn: int | None,
    undo: bool,
    *flags: bool,
) -> None:
    from rashomon.record.library import Library

    if undo and turn is not None:
        raise RashomonError("give either --turn or --undo")
    with Library() as library:
        command = _Command(library, *flags)
        done = command.undo(session) if undo else go_back(command, session, turn)
    raise typer.Exit(1 if done.conflicts else 0)


def _pick(session: "Session", question: str) -> int:
    from rashomon.views.rewind import picker_lines

    if not sys.stdin.isatty():
        raise RashomonError("say which turn with --turn N; `rashomon report` lists them")
    print(*picker_lines(session), sep="\n", file=sys.stderr)
    return int(typer.prompt(question, type=int, err=True))


class _Command:
    def __init__(self, library: "Library", force: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
        self.library, self.force, self.dry_run, self.yes, self.as_json = library, force, dry_run, yes, as_json
        self.notes: list[str] = []
        self.fork: Fork | None = None
        self.turns: list[TakenTurn] = []

    def rewind(self, selector: str | None, number: int | None) -> "Plan":
        from rashomon.history import fork, plan, timeline, undo
        from rashomon.text import excerpt
        from rashomon.views.rewind import taken_back
        from rashomon.views.words import short_id
        from rashomon_store.blobs import Blobs

        history, turn, number = self._choose(selector, number, "Go back to just before turn")
        session = history.session
        snapshots = timeline.since(session, turn)
        self.turns = taken_back(session, snapshots, turn)
        self._note_gaps(session, snapshots, turn, number)
        try:
            if turn.parent:
                self.fork = fork.prepare(self.library, history, session.turns[turn.parent])
            else:
                self.notes.append("No conversation comes before turn 1: start a new session to go on.")
        except (RashomonError, OSError) as error:
            self.notes.append(f"Only the files go back; the conversation cannot be forked: {excerpt(str(error), 300)}")
        label = f"session {excerpt(short_id(session.id))} to just before turn {number}"
        with Blobs(self.library.data.blobs) as store:
            reverts = undo.reverts(self.library.data, {snapshot.turn for snapshot in snapshots})
            planned = plan.rewind(snapshots, store, self.force, session, reverts)
            return self._take_back("rewind", label, history, turn, planned, store)

    def revert(self, selector: str | None, number: int | None) -> "Plan":
        from rashomon.history import revert, timeline
        from rashomon.text import excerpt
        from rashomon.views.rewind import taken_back
        from rashomon.views.words import short_id
        from rashomon_store.blobs import Blobs

        history, turn, number = self._choose(selector, number, "Take back turn")
        session = history.session
        own = timeline.of_turns(session, {turn.id})
        self.turns = taken_back(session, own, turn, alone=True)
        self._note_gaps(session, own, turn, number)
        self.notes.append("The conversation stays as it is, so tell the agent if it goes on.")
        label = f"turn {number} of session {excerpt(short_id(session.id))}"
        with Blobs(self.library.data.blobs) as store:
            planned = revert.revert(own, timeline.since(session, turn), store, self.force, session)
            return self._take_back("revert", label, history, turn, planned, store)

    def _choose(self, selector: str | None, number: int | None, question: str) -> "tuple[History, Turn, int]":
        from rashomon.history import lineage, timeline
        from rashomon.server.client import sync

        sync(self.library.data)
        history = lineage.load(self.library, self.library.locate(selector))
        number = _pick(history.session, question) if number is None else number
        turn = timeline.numbered_turn(history.session, number)
        timeline.require_snapshots(history.session)
        return history, turn, number

    def _note_gaps(self, session: "Session", snapshots: "list[Snapshot]", turn: "Turn", number: int) -> None:
        from rashomon.views.rewind import gap_notes, running_notes

        self.notes += [*running_notes(session), *gap_notes(session, snapshots)]
        if not any(snapshot.turn == turn.id for snapshot in snapshots):
            self.notes.append(f"Turn {number} has no snapshots, so what it changed stays.")

    def _take_back(
        self, command: str, label: str, history: "History", turn: "Turn", planned: "Plan", store: "Blobs"
    ) -> "Plan":
        from rashomon.history import fork, project, restore, undo
        from rashomon.text import excerpt
        from rashomon.views.rewind import uncovered_notes
        from rashomon_store.versions import native, portable

        session = history.session
        root, family = session.snapshots[-1].root, (session.id, *history.ancestors)

        def act() -> "Plan":
            cwd = portable(os.getcwd())
            point = undo.UndoPoint(
                time.time_ns(), session.agent, family, root, cwd, label, command=command, turn=turn.id
            )
            done = restore.apply(self.library.data, store, planned, point)
            try:
                if self.fork:
                    fork.write(self.library, history, self.fork, turn)
            except OSError as error:
                self.fork = None
                self.notes.append(f"The conversation could not be forked: {error.strerror}")
            return done

        self.notes += uncovered_notes(planned, root)
        if project.head_moved_since(native(root), turn.at):
            self.notes.append("Git's HEAD has moved since. Commits, the branch and the index do not go back.")
        done = self._carry_out(f"{command.title()} {label}: {excerpt(turn.prompt, 60)}", planned, root, act)
        if done.steps and not (self.as_json or self.dry_run):
            print(f"Take it back with: rashomon {command} --undo")
        return done

    def undo(self, selector: str | None) -> "Plan":
        from msgspec.structs import replace

        from rashomon.history import plan, restore, undo
        from rashomon_store.blobs import Blobs
        from rashomon_store.versions import portable

        data = self.library.data
        undone = undo.latest(data, portable(os.getcwd()), self.library.locate(selector).id if selector else None)

        def act() -> "Plan":
            point = replace(undone, time=time.time_ns(), label=f"{undone.label}, as forced by an undo")
            return restore.apply_undo(data, store, planned, undone, point)

        with Blobs(data.blobs) as store:
            planned = plan.reverse(undone.steps, store, self.force)
            return self._carry_out(f"Undo the {undone.command} of {undone.label}", planned, undone.root, act)

    def _carry_out(self, title: str, planned: "Plan", root: str, act: "Callable[[], Plan]") -> "Plan":
        """Shows the plan, asks, acts and says what happened."""
        from rashomon.text import printable
        from rashomon.views import rewind as view

        if not self.as_json or not (self.yes or self.dry_run):
            shown = [title, *view.plan_lines(planned, root), *view.turn_lines(self.turns), *self.notes]
            print(*shown, sep="\n", file=sys.stderr if self.as_json else sys.stdout, flush=True)
        said, done = len(self.notes), planned
        if self.dry_run:
            self.fork = None
        else:
            confirm("Go ahead?", self.yes)
            try:
                done = act()
            except KeyboardInterrupt:
                print("\nInterrupted. If files have changed, go on with: rashomon rewind --undo", file=sys.stderr)
                raise typer.Exit(130) from None
        if self.as_json:
            print_json(view.document(done, root, self.fork, self.notes, self.dry_run, self.turns))
        elif not self.dry_run:
            if failures := done.conflicts[len(planned.conflicts) :]:
                print(*view.plan_lines(type(done)(conflicts=failures), root), sep="\n")
            print(view.summary(done), *self.notes[said:], sep="\n")
            if self.fork:
                print(f"Go on from there with: {printable(self.fork.resume)}")
        return done
