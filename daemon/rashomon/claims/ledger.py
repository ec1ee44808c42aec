"""The facts of a session, indexed by time, and the part of them that one claim may rest on."""

import posixpath
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from rashomon.evidence import paths
from rashomon.evidence.facts import UNDECIDED, Action, Change, Digest, Hosted, Job, Move, Run, State, Topic
from rashomon.session.model import Call, Gap, Session
from rashomon_protocol.calls import Outcome, ToolKind
from rashomon_protocol.records import Moment

LOOKBACK = 400  # facts of one sort that a verdict goes back through, which keeps its cost flat
Fact = TypeVar("Fact")
Position = tuple[Moment, int]  # when the call began, and the step within it
position_of = attrgetter("position")


class Entry(msgspec.Struct, Generic[Fact], eq=False, gc=False):
    position: Position
    digest: Digest
    fact: Fact

    @property
    def call(self) -> Call:
        return self.digest.call


Timeline = list[Entry[Fact]]


class Ledger:
    def __init__(self) -> None:
        self.digests: dict[Call, Digest] = {}  # not by id, which changes when a call's true one arrives
        self.calls: Timeline[None] = []
        self.runs: defaultdict[Job, Timeline[Run]] = defaultdict(list)
        self.changes: Timeline[Change] = []
        self.named: defaultdict[str, Timeline[Change]] = defaultdict(list)  # by the file's name
        self.globs: Timeline[Change] = []
        self.logs: defaultdict[str, Timeline[Run]] = defaultdict(list)
        self.hosted: defaultdict[Topic, Timeline[Hosted]] = defaultdict(list)
        self.stashes: Timeline[bool] = []
        self.moves: Timeline[Move] = []
        self.opaque: Timeline[None] = []  # calls that may have written files that they do not name
        self.unknown: Timeline[Action] = []
        self.obscured: Timeline[None] = []  # edits whose path was redacted
        self.delegations: Timeline[None] = []
        self.mentions: defaultdict[str, Timeline[None]] = defaultdict(list)
        self.working_agents: set[str] = set()
        self._filed_at: dict[Call, Moment] = {}
        self._trunk: tuple[object, dict[str, int]] = None, {}

    def trunk(self, session: Session) -> dict[str, int]:
        """The place of each turn on the active branch."""
        shape = session.relinks, len(session.turns), session.leaf
        if self._trunk[0] != shape:
            self._trunk = shape, {turn.id: place for place, turn in enumerate(session.branch())}
        return self._trunk[1]

    def is_current(self, call: Call) -> bool:
        digest = self.digests.get(call)
        return digest is not None and digest.revision == call.revision

    def file(self, digest: Digest) -> None:
        """Add a digest, or move it to its call's new time, in place of any older one."""
        call = digest.call
        if old := self.digests.get(call):
            started = self._filed_at[call]
            if old is digest and started == call.started:
                return
            for timeline, step, _ in self._places(old):
                at = bisect_left(timeline, (started, step), key=position_of)
                del timeline[next(each for each in range(at, len(timeline)) if timeline[each].digest is old)]
        self.digests[call], self._filed_at[call] = digest, call.started
        if call.agent_id:
            self.working_agents.add(call.agent_id)
        start = call.started, 0  # one tuple for most of a call's entries, as a long session has very many
        for timeline, step, fact in self._places(digest):
            entry = Entry((call.started, step) if step else start, digest, fact)
            if timeline and entry.position < timeline[-1].position:
                insort(timeline, entry, key=position_of)
            else:
                timeline.append(entry)

    def _places(self, digest: Digest) -> Iterator[tuple[Timeline[Any], int, Any]]:
        yield self.calls, 0, None
        for run in digest.runs:
            yield self.runs[run.intent.job], run.step, run
        for change in digest.changes:
            name = posixpath.basename(change.path)
            yield self.named[name], change.step, change
            if change.means != "seen":
                yield self.changes, change.step, change
            if change.means not in ("edit", "format") and paths.is_glob(change.path):
                yield self.globs, change.step, change
        for log, run in digest.logs:
            yield self.logs[log], 0, run
        for fact in digest.hosted:
            yield self.hosted[fact.topic], fact.step, fact
        for step, away in digest.stashes:
            yield self.stashes, step, away
        for action in digest.actions:
            if action.move:
                yield self.moves, action.step, action.move
            if action.unknown:
                yield self.unknown, action.step, action
        for mention in digest.mentions:
            yield self.mentions[mention], 0, None
        if any(action.opaque for action in digest.actions):
            yield self.opaque, 0, None
        if any(change.means == "edit" and "REDACTED" in change.path for change in digest.changes):
            yield self.obscured, 0, None
        if digest.delegates:
            yield self.delegations, 0, None


class View:
    """What was recorded before one moment, on one branch."""

    def __init__(
        self, session: Session, ledger: Ledger, turn: str, limit: Position, within: Call | None = None
    ) -> None:
        self.session, self.ledger, self.turn, self.limit = session, ledger, turn, limit
        self.at, self.root = limit[0], session.cwd
        self.within = within  # the call that holds the claim; its earlier steps count
        self._trunk = ledger.trunk(session)
        self._ancestors = {turn}
        self._oldest = session.turns.get(turn)

    @property
    def turn_start(self) -> Moment:
        return self.session.turns[self.turn].at if self.turn in self.session.turns else 0

    def on_branch(self, turn_id: str | None) -> bool:
        """Off the active branch, ancestors are listed only as far back as is asked."""
        if turn_id in self._ancestors or turn_id not in self.session.turns:
            return True
        if (place := self._trunk.get(self.turn)) is not None:
            return self._trunk.get(turn_id, place + 1) <= place
        began = self.session.turns[turn_id].at
        while (
            self._oldest
            and self._oldest.at >= began
            and (parent := self._oldest.parent)
            and parent not in self._ancestors
        ):
            self._ancestors.add(parent)
            self._oldest = self.session.turns.get(parent)
        return turn_id in self._ancestors

    def has_ended(self, call: Call) -> bool:
        return call is self.within or (call.ended is not None and call.ended <= self.at)

    def back(
        self, timeline: Timeline[Fact], since: Position = (-1, 0), most: int | None = LOOKBACK
    ) -> Iterator[Entry[Fact]]:
        """Newest first, down to just after `since`."""
        return islice(self._back(timeline, since), most)

    def _back(self, timeline: Timeline[Fact], since: Position) -> Iterator[Entry[Fact]]:
        for at in reversed(range(bisect_left(timeline, self.limit, key=position_of))):
            entry = timeline[at]
            if entry.position <= since:
                return
            if self.on_branch(entry.digest.call.turn):
                yield entry

    def runs(self, job: Job, since: Position = (-1, 0)) -> Iterator[Entry[Run]]:
        """A call that had not ended shows only what its command promised."""
        overwritten: set[str] = set()
        for entry in self.back(self.ledger.runs[job], since):
            run = entry.fact
            if not self.has_ended(entry.call):
                if not run.planned:
                    continue
                entry = replace(
                    entry,
                    fact=Run(
                        run.intent, run.step, run.label, run.folder, State.PENDING, log=run.log, options=run.options
                    ),
                )
            elif run.provisional:
                continue
            if run.log and run.log not in overwritten:
                overwritten.add(run.log)
                entry = self._with_log(entry)
            yield entry

    def _with_log(self, entry: Entry[Run]) -> Entry[Run]:
        """The run, with the result that a later look at its log file gave."""
        run = entry.fact
        for look in self.back(self.ledger.logs.get(run.log, []), entry.position):
            seen = look.fact
            if seen.intent.job is run.intent.job and self.has_ended(look.call):
                unfinished = run.state is State.PENDING and seen.state is State.PASSED and seen.tally is None
                if run.state in (*UNDECIDED, State.PENDING, seen.state) and not unfinished:
                    told = replace(run, state=seen.state, runner=seen.runner, detail=seen.detail)
                    return replace(entry, fact=replace(told, tally=seen.tally, failing=seen.failing))
        return entry

    def changes(
        self, timeline: Timeline[Change], since: Position = (-1, 0), most: int | None = LOOKBACK
    ) -> Iterator[Entry[Change]]:
        for entry in self.back(timeline, since, most):
            if self.has_ended(entry.call):
                yield entry
            elif entry.fact.planned:
                yield replace(entry, fact=replace(entry.fact, state=State.PENDING))

    def is_stashed(self, position: Position) -> bool:
        """Whether the work was put aside at `position` and brought back since, as for a baseline run."""
        following = None
        for entry in self.back(self.ledger.stashes, most=20) if self.ledger.stashes else ():
            if entry.position < position:
                return entry.fact and following is False
            following = entry.fact if self.has_ended(entry.call) else following
        return False

    def was_mentioned(self, reference: str) -> Entry[None] | None:
        entries = self.back(self.ledger.mentions.get(reference, []))
        return next((entry for entry in entries if self.has_ended(entry.call)), None)

    def count_actions(self, keys: tuple[str, ...], start: Position, end: Position) -> int:
        return sum(
            action.key in keys and start < (each.call.started, action.step) < end
            for each in self.back(self.ledger.calls, (start[0], -1))
            for action in each.digest.actions
        )

    def action_keys(self) -> set[str]:
        return {action.key for entry in self.back(self.ledger.calls) for action in entry.digest.actions}

    def has_used(self, *kinds: ToolKind) -> bool:
        return any(entry.call.kind in kinds for entry in self.back(self.ledger.calls, (self.turn_start, 0)))

    def has_running_call(self) -> bool:
        return any(entry.call.background or not self.has_ended(entry.call) for entry in self.back(self.ledger.calls))

    def gap_since(self, since: Moment) -> Gap | None:
        for gap in reversed(self.session.gaps):
            if gap.hides_calls and gap.at <= self.at and (gap.until or gap.at) >= since and self.on_branch(gap.turn):
                return gap
        return None

    def unrecorded_delegation(self, since: Moment) -> Call | None:
        """A subagent of this turn, or one that was given more work since, whose own work is missing from the record."""
        for entry in self.back(self.ledger.delegations, (since, 0)):
            call = entry.call
            if call.outcome is not Outcome.OK or not self.has_ended(call):
                continue
            if call.kind is not ToolKind.AGENT:
                if self.session.subagents and not (self.ledger.working_agents or call.live):
                    return call
            elif call.started >= self.turn_start:
                spoke = (message.agent_id == call.child for message in self.session.turns[call.turn].messages)
                if call.child is None or (call.child not in self.ledger.working_agents and not any(spoke)):
                    return call
        return None

    def shown(self, path: str) -> str:
        return paths.relative(path, self.root)
