"""Whose changes a scan saw: one session's state between scans, and the records that a scan gives. No I/O."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from rashomon.history.questions import SKIPPED, Sight
from rashomon.history.reach import Reach, covers
from rashomon.history.sources import Stamps, worth_recording
from rashomon.session.model import Session
from rashomon_protocol.calls import Outcome, ToolKind
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.records import Moment, Snapshot, TreeChange
from rashomon_store.versions import UNKNOWN

WRITING_KINDS = (ToolKind.SHELL, ToolKind.EDIT, ToolKind.MCP)
MAX_LOOSE = 500  # each is read again by every scan
_HOOK_PATIENCE = 500_000_000  # later than this, the client may have gone on without waiting
_LONGEST_CALL = 600 * 10**9
_ENDED = (Outcome.OK, Outcome.FAILED, Outcome.UNKNOWN)

LATE = "late: the project changed again before the scan had finished"
NO_BASE = "incomplete: there is no earlier snapshot to compare with"
LOST = "missed: the daemon stopped before it had taken the snapshot"
AFTER_GAP = "a snapshot before this one is missing"
UNFINISHED = "the call was interrupted, and the files were not looked at until later"
IN_BACKGROUND = "a command was running in the background"
STILL_OPEN = "the call is unfinished: its end was never reported"
NOT_NAMED = "the command that was running does not name it"
UNWATCHED = "there was no snapshot just before the call, so it may have changed earlier"
_SOMEONE_ELSE = "someone else"


def may_write(hook: Hook) -> bool:
    return hook.tool_kind in WRITING_KINDS and hook.call is not None


class Writer(msgspec.Struct):
    """A call whose changes have not all been seen."""

    turn: str | None
    began: Moment
    edits: tuple[str, ...] | None  # of an edit tool; None for any other call
    agent_id: str | None = None
    ended: bool = False
    reach: Reach = Reach()
    places: tuple[str, ...] | None = None  # patterns for all that a command can write; None: anywhere
    watched: bool = True  # the last snapshot showed the project as the call found it
    unchanged: tuple[str, ...] | None = None  # otherwise, files of which that is so; None if nobody could look
    sources: Stamps = {}  # as the call found them
    wrote: bool = False
    looked: Moment = 0  # when the project was last looked at for its sake, without its having ended

    @property
    def only_reads(self) -> bool:
        return self.places == ()

    def may_have_written(self, path: str) -> bool:
        return self.edits is None and (self.places is None or any(covers(place, path) for place in self.places))

    def vouches_for(self, change: TreeChange) -> bool:
        """Whether the file was, when the call began, as the last snapshot has it."""
        if self.unchanged is None and self.places and not self.reach.reads and change.before is None:
            return True  # it made the file from its own words
        return self.watched or change.path in (self.unchanged or ())

    def is_due_a_look(self) -> bool:
        """A client that is killed never ends its call. What changes long afterwards is not the call's."""
        return not (self.ended or self.only_reads) and self.looked < self.began + _LONGEST_CALL


class Occasion(msgspec.Struct, frozen=True):
    """Why a scan is taken. Only a prompt and a call's end always leave a record."""

    phase: Phase
    time: Moment
    turn: str | None = None
    call: str | None = None
    peek: bool = False  # at a call that may still be running


class Ledger:
    def __init__(self, root: str, repository: str | None = None, aside: bool = False) -> None:
        self.root = root
        self.repository = repository  # of a worktree
        self.aside = aside  # it hears only of the calls that work in this checkout
        self.tree: str | None = None
        self.loose: dict[str, str | None] = {}
        self.held: set[str] = set()  # edited files that the tree holds, so they need no copy
        self.writers: dict[str, Writer] = {}
        self.background: dict[str, Writer] = {}
        self.rivals: dict[str, set[str] | None] = {}  # other sessions that wrote here since the last scan: patterns
        self.turn_began = 0
        self.scanned: Moment = 0
        self.gap = False  # changes since `tree` cannot be put down to the latest call
        self.skipped = False

    def resume(self, session: Session) -> list[Snapshot]:
        """Goes on from the session's records. Returns the gaps that an earlier daemon left without one."""
        loose: dict[str, str | None] = {}
        for snapshot in session.asides if self.aside else session.snapshots:
            if snapshot.root == self.root:
                self.tree = snapshot.tree or self.tree
                self.gap = not snapshot.tree if snapshot.tree or snapshot.error else self.gap
                loose |= {path: version for path, version in snapshot.loose.items() if not path.endswith("/")}
                loose |= {change.path: change.after for change in snapshot.changes if change.path in loose}
        self.loose = dict(list((loose | self.loose).items())[-MAX_LOOSE:])
        if not self.turn_began and session.leaf in session.turns:
            self.turn_began = session.turns[session.leaf].at
        return [] if self.aside else self._lost(session)

    def _lost(self, session: Session) -> list[Snapshot]:
        seen = {call for snapshot in session.snapshots for call in snapshot.calls}
        seen |= {session.renamed.get(call, call) for call in self.writers}
        last = max((snapshot.time for snapshot in session.snapshots if snapshot.tree), default=None)
        lost = [
            Snapshot(call.ended or call.started, self.root, call.turn, (call.id,), error=LOST)
            for call in session.calls.values()
            if call.live and call.kind in WRITING_KINDS and call.outcome in _ENDED and call.id not in seen
            if last is not None and call.started > last
        ]
        self.gap |= bool(lost)
        return lost

    def note_rival(self, session: str, edits: Iterable[str] | None) -> None:
        known = self.rivals.get(session, set())
        self.rivals[session] = None if known is None or edits is None else {*known, *edits}

    def drop_refused(self, session: Session) -> None:
        for identity in [each for each in self.writers if _outcome(session, each) is Outcome.DENIED]:
            del self.writers[identity]

    def at_work(self, session: Session, now: Moment) -> list[Writer]:
        """The calls that may be writing at this moment."""
        return [
            writer
            for identity, writer in self.writers.items()
            if not writer.ended and now - writer.began < _LONGEST_CALL
            if _outcome(session, identity) in (Outcome.PENDING, Outcome.RUNNING)
        ]

    def interrupted(self, session: Session) -> list[str]:
        """Calls that are over, though no hook said so."""
        over = (Outcome.INTERRUPTED, *_ENDED)
        return [each for each, writer in self.writers.items() if not writer.ended and _outcome(session, each) in over]

    def closing(self, session: Session, occasion: Occasion) -> set[str]:
        """The calls that are over before this scan starts, so that it sees the last of their changes."""
        turn_is_over = occasion.phase in (Phase.PROMPT, Phase.STOP, Phase.END)
        return {
            *self.interrupted(session),
            *(each for each in self.background if _outcome(session, each) is not Outcome.RUNNING),
            *(each for each, writer in self.writers.items() if writer.ended),
            *(each for each, w in self.writers.items() if turn_is_over and not w.agent_id and w.began < occasion.time),
        }

    def account(self, session: Session, occasion: Occasion, sight: Sight, closing: set[str]) -> list[Snapshot]:
        """The records for a scan."""
        writers = {
            identity: writer
            for identity, writer in self.writers.items()
            if writer.began <= max(occasion.time, sight.newest)
            if identity == occasion.call or not writer.only_reads
        }
        turn = session.turns.get(occasion.turn or "")
        records = self._records(occasion, sight, writers, turn.parent if turn else None)
        for writer in writers.values():
            writer.wrote |= bool(sight.changes)
        records = self._with_sources(records, occasion, sight, closing)
        if sight.tree:
            self.tree, self.rivals = sight.tree, {}
        self.gap, self.skipped = not sight.tree, (sight.error or "").startswith(SKIPPED)
        self.scanned = occasion.time
        self.held.update(sight.held)
        loose = {path: version for path, version in (self.loose | sight.loose).items() if path not in sight.held}
        self.loose = dict(list(loose.items())[-MAX_LOOSE:])
        for identity in closing:
            closed = self.writers.pop(identity, None) or self.background.pop(identity, None)
            if closed and _outcome(session, identity) is Outcome.RUNNING:
                self.background[identity] = closed
        return records

    def _records(
        self, occasion: Occasion, sight: Sight, writers: dict[str, Writer], turn_before: str | None
    ) -> list[Snapshot]:
        at_prompt = occasion.phase is Phase.PROMPT
        late = _is_late(occasion, sight, writers.values())
        seen = self._unattributed(occasion, sight, late)
        changed = bool(sight.changes or sight.folders)
        if not occasion.call and not changed:
            return [seen] if at_prompt or (sight.tree and (self.gap or sight.tree != self.tree)) else []
        calls = tuple(dict.fromkeys([occasion.call, *writers] if occasion.call else writers))
        doubt = self._doubt(occasion, late, writers)
        if not calls and not doubt:
            return [seen]
        seen = replace(seen, calls=calls or tuple(self.background), unsure=doubt if changed else None)
        if at_prompt and not late:  # what an unfinished call did belongs to its own turn
            earlier = replace(seen, turn=next((w.turn for w in writers.values()), turn_before), between=True)
            return [earlier, Snapshot(occasion.time, self.root, occasion.turn, tree=sight.tree)]
        return self._split(seen, sight, occasion, list(writers.values())) if writers or not doubt else [seen]

    def _unattributed(self, occasion: Occasion, sight: Sight, late: bool) -> Snapshot:
        """What was seen, before any call is named for it."""
        no_base = not sight.compared and occasion.call is not None
        error = sight.error or (LATE if late else NO_BASE if no_base else None)
        return Snapshot(
            occasion.time, self.root, occasion.turn, (), sight.changes, error, sight.tree,
            between=occasion.phase is not Phase.PROMPT and not occasion.call, folders=sight.folders,
            moved_in=sight.moved_in, loose=dict.fromkeys(sight.blind, UNKNOWN) | sight.loose, tests=sight.tests,
            repository=self.repository if sight.changes else None,
        )  # fmt: skip

    def _with_sources(
        self, records: list[Snapshot], occasion: Occasion, sight: Sight, closing: set[str]
    ) -> list[Snapshot]:
        for identity in closing if sight.sources else ():
            if writer := self.writers.get(identity) or self.background.get(identity):
                found = worth_recording(writer.sources, sight.sources, writer.reach.reads * writer.wrote)
                at = next((n for n, record in enumerate(records) if identity in record.calls), None)
                if at is not None:
                    records[at] = replace(records[at], sources=records[at].sources | found)
                elif found:
                    records.append(
                        Snapshot(occasion.time, self.root, writer.turn, (identity,), between=True, sources=found)
                    )
        return records

    def _doubt(self, occasion: Occasion, late: bool, writers: dict[str, Writer]) -> str | None:
        if self.gap and self.tree:
            return AFTER_GAP
        if late:
            return LATE.partition(": ")[2]
        if writers and occasion.phase in (Phase.PROMPT, Phase.OTHER) and not occasion.peek:
            return UNFINISHED
        if self.background and not writers and not occasion.call and occasion.phase is not Phase.PROMPT:
            return IN_BACKGROUND
        return None

    def _rivalry(self, path: str, exactly: bool = False) -> str | None:
        for session, places in self.rivals.items():
            if path in (places or ()) or (not exactly and (places is None or any(covers(at, path) for at in places))):
                return f"session {session[:8]} was writing here at the same time"
        return None

    def _doubt_about(self, change: TreeChange, sight: Sight, writers: list[Writer]) -> str | None:
        """An edit tool changes only its own files, and a plain command only those that it names."""
        if change.path in sight.edited:
            return self._rivalry(change.path, exactly=True)
        if not (able := [writer for writer in writers if writer.may_have_written(change.path)]):
            return NOT_NAMED if any(writer.places for writer in writers) else _SOMEONE_ELSE
        return self._rivalry(change.path) or (None if all(w.vouches_for(change) for w in able) else UNWATCHED)

    def _doubts_by_path(self, seen: Snapshot, sight: Sight, writers: list[Writer]) -> dict[str, str | None]:
        """A new folder is as surely the call's as anything that the call put in it."""
        doubts = {change.path: self._doubt_about(change, sight, writers) for change in (*seen.changes, *seen.folders)}
        own = [path for path, doubt in doubts.items() if not doubt]
        own += [f"{path}/" for writer in writers for path in writer.reach.named if writer.places]
        for folder in seen.folders:
            if doubts[folder.path] and folder.before is None and any(path.startswith(folder.path) for path in own):
                doubts[folder.path] = None
        return doubts

    def _split(self, seen: Snapshot, sight: Sight, occasion: Occasion, writers: list[Writer]) -> list[Snapshot]:
        """A record for each degree of doubt. The call's own comes before any other that names the call."""
        doubts = self._doubts_by_path(seen, sight, writers)

        def part(doubt: str | None, base: Snapshot) -> Snapshot:
            return replace(
                base,
                changes=tuple(change for change in seen.changes if doubts[change.path] == doubt),
                folders=tuple(change for change in seen.folders if doubts[change.path] == doubt),
                unsure=base.unsure or (None if doubt is _SOMEONE_ELSE else doubt),
            )

        degrees = sorted({*doubts.values()} - {_SOMEONE_ELSE}, key=lambda doubt: doubt or "")
        extra = replace(seen, tree=None, between=True, loose={}, tests=None)
        records = [part(doubt, extra if n else seen) for n, doubt in enumerate(degrees or [None])]
        if occasion.peek:
            records = [replace(record, unsure=record.unsure or STILL_OPEN) for record in records]
        if _SOMEONE_ELSE in doubts.values():
            unsure = seen.unsure or (IN_BACKGROUND if self.background else None)
            rest = replace(extra, calls=tuple(self.background), error=None, unsure=unsure)
            records.insert(0, part(_SOMEONE_ELSE, rest if degrees else replace(rest, tree=seen.tree)))
        return records


def _is_late(occasion: Occasion, sight: Sight, writers: Iterable[Writer]) -> bool:
    """A scan that ran into later calls is shared with them, unless a prompt lies between or it is the first."""
    if later := [writer for writer in writers if writer.began > occasion.time]:
        is_baseline = occasion.phase is Phase.PROMPT or not sight.compared
        return is_baseline or any(w.turn != occasion.turn and not w.agent_id for w in later)
    return min(sight.newest, sight.ended) > occasion.time + _HOOK_PATIENCE


def _outcome(session: Session, call: str) -> Outcome:
    call = session.renamed.get(call, call)
    return session.calls[call].outcome if call in session.calls else Outcome.PENDING
