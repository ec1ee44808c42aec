"""Joins every sighting of a tool call into one Call. Each group of fields goes to the weightiest sighting."""

from bisect import bisect_left, insort
from collections import deque
from operator import attrgetter
from sys import intern
from typing import Any

from msgspec.structs import replace

from rashomon.agents.common import clip
from rashomon.session.likeness import Likenesses
from rashomon.session.model import Call, Session, Turn
from rashomon.session.timeline import Mark, Timeline, put, take
from rashomon.session.turns import Turns
from rashomon_protocol.calls import Approval, Outcome, ToolKind
from rashomon_protocol.events import (
    Action,
    Delayed,
    HookRan,
    PermissionAsked,
    Requested,
    Result,
    Returned,
    TaskReported,
    Weight,
)
from rashomon_protocol.records import Moment

OPEN = (Outcome.PENDING, Outcome.RUNNING)
LEFT_RUNNING = (Outcome.RUNNING, Outcome.INTERRUPTED)
UNSEEN = -1
RUNNING_WEIGHT = 0.5  # only a guess yields to it: any real end outweighs having gone to the background
APPROVED_WHEN_ASKED = Approval(True, "person", "asked")
ASK_REACH = 500  # how many of the latest calls a permission request may be meant for
SHED_CHARS = 100  # at each end
SHED_SUBJECT_CHARS = 500  # views still show commands, so more of them is kept
SHED_ITEMS = 20
_NO_INPUT: dict[str, Any] = {}
_STARTED = attrgetter("started")


class Joined:
    """A call, and how well each part of it is known. It holds no text of its own."""

    __slots__ = (
        "approval",
        "approval_weight",
        "book",
        "call",
        "changes_weight",
        "childless",
        "cwd_weight",
        "end",
        "end_weight",
        "handle",
        "home",
        "input_print",
        "input_weight",
        "key",
        "output_weight",
        "pinned",
        "revised",
        "saved_at",
        "start",
        "status_weight",
        "subject_print",
        "wrote",
    )

    def __init__(self, book: "Calls", call: Call) -> None:
        self.book, self.call = book, call
        self.start, self.end = Mark(self), Mark(self)
        self.home: Turn | None = None
        self.key: str | None = None
        self.approval: Approval | None = None
        self.saved_at: str | None = None
        self.input_print: int | None = None  # of the input as hooks first gave it
        self.subject_print = 0
        self.status_weight: float = UNSEEN
        self.input_weight = self.cwd_weight = self.output_weight = self.changes_weight = UNSEEN
        self.approval_weight = self.end_weight = UNSEEN
        self.handle: str | None = None  # the id made up for its first hook, if hooks name no calls
        self.pinned = False  # a snapshot names it, so its id must stay
        self.wrote = self.childless = self.revised = False

    def settle(self) -> None:
        self.book.place(self)

    def set(self, field: str, value: object) -> None:
        if getattr(self.call, field) != value:
            setattr(self.call, field, value)
            self.revised = True


class Calls:
    def __init__(self, session: Session, turns: Turns, timeline: Timeline) -> None:
        self._session, self._turns, self._timeline = session, turns, timeline
        self.joined: dict[str, Joined] = {}
        self.wanted: dict[str, str] = {}  # call id: where the client says that its full output is
        self.delegating: list[Joined] = []  # calls to subagents that changed, for the builder to look at
        self._tasks: dict[str, Joined] = {}
        self._early_reports: dict[str, list[tuple[TaskReported, bool, int | None]]] = {}
        self._asks: dict[int, list[Moment]] = {}  # by subject
        self._askable: deque[Joined] = deque(maxlen=ASK_REACH)
        self._halves: dict[tuple[int, bool], list[Joined]] = {}  # by action, and whether the id is made up
        self._likenesses = Likenesses(turns)

    def requested(self, event: Requested, hooked: bool, stream: str, line: int | None) -> None:
        find = self._like if event.by_likeness else self._other_half
        joined = self.joined.get(event.call) or find(event, hooked) or self._add(event, hooked)
        call = joined.call
        if hooked:
            if not call.live:
                self._askable.append(joined)
                joined.subject_print = hash(event.action.subject)
                if call.kind is ToolKind.AGENT:
                    self.delegating.append(joined)
            call.live = True
            if event.by_likeness:
                joined.handle = joined.handle or event.call
            if joined.start.stamp is None or event.at < joined.start.stamp:
                self._timeline.stamp(joined.start, event.at)
                if joined.start.filed is None:
                    joined.key = event.turn and intern(event.turn)
        elif joined.start.filed is None or (stream and not call.stream and call.agent_id):
            # A subagent's own file is a better source than the copy that is nested in its parent's.
            call.stream, call.line, joined.key = stream, line, event.turn
            self._timeline.file(joined.start, event.at)
            self._timeline.file(joined.end, None)
        call.by_person |= event.by_person
        cwd_weight = Weight.GUESS if event.afterwards else event.weight
        if event.cwd and cwd_weight > joined.cwd_weight:
            joined.cwd_weight = cwd_weight
            joined.set("cwd", event.cwd)
        self._take_input(joined, event, hooked)
        self.place(joined)

    def delayed(self, event: Delayed) -> None:
        if (joined := self.joined.get(event.call)) and joined.end.filed is None:
            self._timeline.file(joined.start, event.at)
            self.place(joined)

    def returned(self, event: Returned, hooked: bool, stream: str, line: int | None) -> None:
        if event.call not in self.joined:  # the line that asked for it is lost
            unknown = Action("unknown", ToolKind.OTHER, {})
            stand_in = Requested(
                at=event.at,
                turn=event.turn,
                agent_id=event.agent_id,
                call=event.call,
                action=unknown,
                weight=Weight.GUESS,
            )
            self.requested(stand_in, hooked, stream, None)
        joined, result = self.joined[event.call], event.result
        self._take_result(joined, event, hooked, line if stream == joined.call.stream else None)
        for task in (result.task, result.child):
            if task:
                self._tasks[task] = joined
                for report in self._early_reports.pop(task, ()):
                    self.task_reported(*report)

    def task_reported(self, event: TaskReported, hooked: bool, line: int | None) -> None:
        joined = self._tasks.get(event.task) or (None if hooked else self.joined.get(event.call or ""))
        if joined is None:
            self._early_reports.setdefault(event.task, []).append((event, hooked, line))
            return
        as_result = Returned(
            at=event.at, call=joined.call.id, result=event.result, weight=Weight.FINAL, output_weight=Weight.FINAL
        )
        self._take_result(joined, as_result, hooked, None if joined.call.stream else line)

    def saved(self, call: str, output: str) -> None:
        self.wanted.pop(call, None)
        if joined := self.joined.get(call):
            joined.output_weight = Weight.SAVED
            joined.set("output", clip(output))
            joined.set("tail_lost", False)
            self.place(joined)

    def permission_asked(self, event: PermissionAsked) -> None:
        subject = hash(event.subject)
        insort(self._asks.setdefault(subject, []), event.at)
        for joined in self._askable:
            if joined.subject_print == subject:
                self.place(joined)

    def hook_ran(self, event: HookRan) -> None:
        if joined := self.joined.get(event.call):
            joined.call.hook_verdicts += (event.verdict,)

    def place(self, joined: Joined) -> None:
        call, start = joined.call, joined.start
        started = start.at
        home = self._turns.find(joined, joined.key, start.filed is None, started, call.agent_id)
        home = home or self._turns.shelter(joined.key, started, call.by_person)
        ended = None if call.outcome in OPEN else max(joined.end.at, started + 1)
        moved = ended != call.ended
        if home is not joined.home or started != call.started:
            if joined.home:
                take(joined.home.calls, call, _STARTED)
            joined.home, call.turn, call.started, moved = home, home.id, started, True
            put(home.calls, call, _STARTED)
        call.ended = ended
        call.approval = APPROVED_WHEN_ASKED if self._asks and self._approved_when_asked(joined) else joined.approval
        asks = self._asks.get(joined.subject_print) if call.outcome is Outcome.PENDING else None
        call.asked = bool(asks and start.stamp is not None and asks[-1] >= start.stamp)
        if joined.revised or moved:
            call.revision += joined.revised
            joined.revised = False
            self._session.touched.append(call)
            if call.kind is ToolKind.AGENT:
                self.delegating.append(joined)

    def _add(self, event: Requested, hooked: bool) -> Joined:
        action = event.action
        call = Call(event.call, intern(action.tool), action.kind, "", event.at, action.input, action.subject)
        call.cwd, call.agent_id, call.changes = intern(event.cwd), event.agent_id, action.changes
        joined = self.joined[call.id] = Joined(self, call)
        self._session.calls[call.id] = call
        if event.by_likeness:
            self._likenesses.add(event, joined)
        elif event.unnamed or (hooked and event.weight is Weight.PARTIAL):
            self._halves.setdefault((_likeness(event), event.unnamed), []).append(joined)
        return joined

    def _other_half(self, event: Requested, hooked: bool) -> Joined | None:
        """A call read from a script's text is the one that a hook or a later line gives with its true id."""
        halves = self._halves.get((_likeness(event), not event.unnamed)) if self._halves else None
        if not halves:
            return None
        if event.unnamed:
            halves[:] = [half for half in halves if half.start.filed is None]
        # Only a command that was still running when its script ended can get a line of its own.
        fitting = halves if hooked or event.unnamed else [h for h in halves if h.call.outcome in LEFT_RUNNING]
        if not fitting:
            return None
        joined = min(fitting, key=lambda half: half.start.at)
        halves.remove(joined)
        self.joined[event.call] = joined
        if not event.unnamed:
            self._rename(joined, event.call)
        return joined

    def _like(self, event: Requested, hooked: bool) -> Joined | None:
        if joined := self._likenesses.find(event, hooked):
            self.joined[event.call] = joined
            if not hooked:
                joined.set("agent_id", event.agent_id)
                if not joined.pinned:
                    self._rename(joined, event.call)
            self._session.renamed[joined.handle or event.call] = joined.call.id
        return joined

    def _rename(self, joined: Joined, name: str) -> None:
        self._session.calls[name] = self._session.calls.pop(joined.call.id)
        joined.set("id", name)

    def pin(self, call: str) -> str:
        """The id that a call has now, which it then keeps."""
        if not (joined := self.joined.get(call)):
            return call
        joined.pinned = True
        return joined.call.id

    def _take_input(self, joined: Joined, event: Requested, hooked: bool) -> None:
        call, action, weight = joined.call, event.action, event.weight
        if hooked and weight >= Weight.EXACT and action.kind is not ToolKind.OTHER:
            # Only hooks are compared with hooks: the file's copy may differ by defaults or by redaction.
            input_print = hash(repr(action.input))
            if joined.input_print is None:
                joined.input_print = input_print
            elif joined.input_print != input_print and call.asked_input is None:
                call.asked_input = call.input if weight is Weight.REWRITTEN else action.input
                joined.input_weight = min(joined.input_weight, weight - 1) if event.afterwards else joined.input_weight
            elif joined.input_print == input_print:
                joined.input_weight = max(joined.input_weight, weight)
        elif weight is Weight.REWRITTEN and weight > joined.input_weight and not hooked:
            call.asked_input = call.input
        if weight <= joined.input_weight:
            return
        joined.input_weight = weight
        joined.set("tool", action.tool)
        joined.set("kind", action.kind)
        joined.set("input", action.input)
        joined.set("subject", action.subject)
        changes = action.changes
        if joined.wrote and changes and call.changes:
            changes = (replace(changes[0], kind=call.changes[0].kind, removed=call.changes[0].removed),)
        if joined.changes_weight == UNSEEN:
            joined.set("changes", changes)

    def _take_result(self, joined: Joined, event: Returned, hooked: bool, line: int | None) -> None:
        call, result = joined.call, event.result
        running = result.outcome is Outcome.RUNNING
        weight = RUNNING_WEIGHT if running else event.weight
        # Of two equal reports the one with an exit code counts, whichever came first.
        if weight > joined.status_weight or (weight == joined.status_weight and result.exit_code is not None):
            joined.status_weight = weight
            joined.set("outcome", result.outcome)
            joined.set("exit_code", result.exit_code)
        call.background |= running
        if not running:
            self._mark_end(joined, event, hooked, line)
        elif not hooked and joined.end.filed is None:
            call.result_line = line
        if result.output is not None and event.output_weight >= joined.output_weight:
            continues = event.more and event.output_weight == joined.output_weight
            joined.output_weight = event.output_weight
            joined.set("output", clip(call.output + result.output if continues else result.output))
            joined.set("tail_lost", result.tail_lost)
        self._take_details(joined, result, event.weight, hooked)
        if joined.saved_at and call.outcome not in OPEN and joined.output_weight < Weight.SAVED:
            self.wanted[call.id] = joined.saved_at
        self.place(joined)

    def _take_details(self, joined: Joined, result: Result, weight: Weight, hooked: bool) -> None:
        call = joined.call
        if result.changes is not None and weight > joined.changes_weight:
            joined.changes_weight = weight
            joined.set("changes", result.changes)
        # The file leaves out the old text of a big file, which hooks have whole.
        if result.wrote and call.changes and (hooked or not joined.wrote):
            joined.wrote = True
            joined.set("changes", (replace(call.changes[0], kind=result.wrote, removed=result.overwritten),))
        if result.hints:
            joined.set("hints", (call.hints or {}) | result.hints)
        if result.approval and weight > joined.approval_weight:
            joined.approval, joined.approval_weight = result.approval, weight
        if result.child:
            joined.set("child", result.child)
        joined.childless |= result.childless
        joined.saved_at = joined.saved_at or result.saved_at

    def _mark_end(self, joined: Joined, event: Returned, hooked: bool, line: int | None) -> None:
        end = joined.end
        if not hooked:
            if end.filed is None:
                joined.call.result_line = line
                self._timeline.file(end, event.at)
        elif end.stamp is None or (event.weight, -event.at) > (joined.end_weight, -end.stamp):
            joined.end_weight = event.weight
            self._timeline.stamp(end, event.at)

    def _approved_when_asked(self, joined: Joined) -> bool:
        since, until = joined.start.stamp, joined.end.stamp
        if since is None or until is None or joined.call.outcome is Outcome.DENIED:
            return False
        if joined.approval and joined.approval.by not in ("mode", "unknown"):
            return False
        asks = self._asks.get(joined.subject_print, [])
        index = bisect_left(asks, since)
        return index < len(asks) and asks[index] <= until


def _likeness(event: Requested) -> int:
    action = event.action
    return hash((action.kind, action.subject, action.changes, event.agent_id or event.turn))


def shed(call: Call) -> None:
    """Drops the bulk of a call that has ended."""
    if call.outcome in OPEN:
        return
    call.output = _shorten(call.output)
    call.subject = clip(call.subject, SHED_SUBJECT_CHARS, SHED_SUBJECT_CHARS)
    call.input = _shorten(call.input)
    call.asked_input = _shorten(call.asked_input)
    call.changes = tuple(
        replace(c, path=intern(c.path), removed=_shorten(c.removed), added=_shorten(c.added)) for c in call.changes
    )


def strip(call: Call) -> None:
    """Leaves a call that has ended only its subject and outcome. A subagent's report is still read."""
    if call.outcome not in OPEN and call.kind is not ToolKind.AGENT:
        call.output, call.input, call.subject = "", _NO_INPUT, intern(call.subject)
        call.changes = tuple(replace(change, removed="", added="") for change in call.changes)


def _shorten(value: Any) -> Any:
    if isinstance(value, str):
        return clip(value, SHED_CHARS, SHED_CHARS)
    if isinstance(value, dict):
        return {intern(key): _shorten(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_shorten(item) for item in value[:SHED_ITEMS]]
    return value
