"""The tree of turns, and which turn each thing belongs to."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from rashomon.session.model import Session, Turn
from rashomon.session.timeline import Mark, Placed, Timeline, put, take
from rashomon_protocol.events import Aliased, Prompted, Resumed, TurnMarked
from rashomon_protocol.records import Moment

UNPROMPTED = "start"
CLOCK_SLACK = 20_000_000  # how far the date of a line may be on the wrong side of its hook
_AT = attrgetter("at")


class _Head:
    """From `at` on, the conversation is in `turn`: a prompt opened it, or a rewind came back to it."""

    __slots__ = ("at", "filed_texts", "mark", "named", "parent", "stamped_texts", "tree", "turn")

    def __init__(self, tree: "Turns", turn: Turn | None, at: Moment, named: bool = True) -> None:
        self.tree, self.turn, self.at, self.named = tree, turn, at, named
        self.mark = Mark(self)
        self.parent: str | None = None
        self.filed_texts: list[str] = []
        self.stamped_texts: dict[Moment, str] = {}

    def settle(self) -> None:
        if self.at != self.mark.at:
            self.tree.move(self)


class Turns:
    def __init__(self, session: Session, timeline: Timeline) -> None:
        self._session, self._timeline = session, timeline
        self._heads: list[_Head] = []
        self._opened: dict[str, _Head] = {}  # by the file's id, and by the turn's own
        self._hooked: dict[str, _Head] = {}  # by the hooks' id
        self._aliases: dict[str, _Head] = {}
        self._unfiled: dict[str, list[_Head]] = {}  # by prompt
        self._roots: set[Turn] = set()
        self._waiting: dict[str, dict[Placed, None]] = {}  # by an id that names no turn yet
        self._unprompted: Turn | None = None  # holds what came before the first prompt on record
        self._early: dict[Placed, None] = {}

    def named(self, key: str | None, hooked: bool) -> Turn | None:
        head = (self._hooked if hooked else self._opened).get(key or "") or self._aliases.get(key or "")
        return head.turn if head else None

    def find(self, who: Placed, key: str | None, hooked: bool, at: Moment, agent_id: str | None) -> Turn | None:
        """The turn for `who`, which is settled again if a better answer turns up."""
        if turn := self.named(key, hooked):
            return turn
        if key:
            self._waiting.setdefault(key, {})[who] = None
        subagent = self._session.subagents.get(agent_id or "")
        call = self._session.calls.get(subagent.call or "") if subagent else None
        if call and call.turn in self._opened:
            return self._opened[call.turn].turn
        if turn := self.at(at):
            return turn
        self._early[who] = None
        return self._unprompted

    def at(self, moment: Moment) -> Turn | None:
        index = bisect_right(self._heads, moment, key=_AT)
        return self._heads[index - 1].turn if index else None

    def shelter(self, key: str | None, at: Moment, by_person: bool = False) -> Turn:
        """A turn for something that precedes every prompt."""
        if by_person and self._heads and self._heads[0].turn:
            return self._heads[0].turn
        if self._unprompted is None:
            name = key if key and key not in self._session.turns else UNPROMPTED
            self._unprompted = self._session.turns[name] = Turn(name, None, "", at)
            self._reroot()
        self._unprompted.at = min(self._unprompted.at, at)
        return self._unprompted

    def prompted(self, event: Prompted, hooked: bool, line: int | None) -> None:
        head = self._sighted(event, hooked)
        fresh = head is None
        if head is None:
            if self._unprompted and self._unprompted.id == event.id:
                self._dissolve()
            head = _Head(self, Turn(event.id, None, event.text, event.at), event.at, event.turn == event.id)
            if hooked:
                self._unfiled.setdefault(event.text.strip(), []).append(head)
        turn = head.turn
        assert turn
        self._session.turns[turn.id] = turn
        self._opened[event.id] = self._hooked[event.turn or event.id] = head
        for key in (event.id, event.turn):
            self._timeline.moved += self._waiting.pop(key or "", ())
        if hooked:
            head.stamped_texts[event.at] = event.text
            self._timeline.stamp(head.mark, min(head.stamped_texts))
        else:
            if not head.filed_texts:
                head.parent, turn.line = event.parent, line
                turn.inherited |= event.inherited
                self._timeline.file(head.mark, event.at)
            head.filed_texts.append(event.text)
        stamped = [text for _, text in sorted(head.stamped_texts.items())]
        turn.prompt = (head.filed_texts or stamped)[0]
        turn.follow_ups = max(head.filed_texts, stamped, key=len)[1:]
        self.move(head, fresh)

    def aliased(self, event: Aliased) -> None:
        if head := self._opened.get(event.turn or ""):
            self._aliases[event.alias] = head
            self._timeline.moved += self._waiting.pop(event.alias, ())

    def resumed(self, event: Resumed) -> None:
        head = _Head(self, self.named(event.turn, hooked=False), event.at)
        head.mark.filed = event.at
        self.move(head, fresh=True)

    def move(self, head: _Head, fresh: bool = False) -> None:
        heads = self._heads
        was_first = not fresh and heads[0] is head
        since, until = sorted((head.at, head.mark.at))
        if not fresh:
            take(heads, head, _AT)
        head.at = head.mark.at
        put(heads, head, _AT)
        if head.turn and (head.filed_texts or head.stamped_texts):
            head.turn.at = head.at
        after = bisect_right(heads, until, key=_AT)
        for index in range(bisect_left(heads, since, key=_AT), min(after + 1, len(heads))):
            self._link(index)
        self._timeline.disturb(since, heads[after].at if after < len(heads) else None)
        if was_first or heads[0] is head:
            self._dissolve()
        self._point_leaf()

    def _sighted(self, event: Prompted, hooked: bool) -> _Head | None:
        """The turn of this prompt if it is known already: by id or, where a source gives none, by text."""
        if head := self._hooked.get(event.id) if hooked else self._opened.get(event.id):
            return head
        unnamed, text = event.turn != event.id, event.text.strip()
        if hooked:
            # The same words may have been typed before the hooks were installed.
            first = bisect_left(self._heads, event.at - CLOCK_SLACK, key=_AT)
            near = self._heads[first : first + 1] if event.by_likeness else self._heads[-1:]
            alike = [h for h in near if h.filed_texts and not h.stamped_texts and h.filed_texts[0].strip() == text]
        elif alike := self._unfiled.get(text, []):
            alike[:] = [h for h in alike if not h.filed_texts]
        if event.by_likeness and not hooked:
            return next((h for h in reversed(alike) if h.at <= event.at + CLOCK_SLACK), None)
        return next((h for h in alike if unnamed or not h.named), None)

    def _link(self, index: int) -> None:
        head = self._heads[index]
        if head.turn is None or not (head.filed_texts or head.stamped_texts):
            return
        if head.filed_texts:
            parent = self.named(head.parent, hooked=False)
        else:
            parent = self._heads[index - 1].turn if index else None
        if parent:
            self._roots.discard(head.turn)
        else:
            self._roots.add(head.turn)
        parent = parent or self._unprompted
        head.turn.parent = parent.id if parent else None
        self._session.relinks += 1

    def _dissolve(self) -> None:
        """What came before the first prompt may now have a turn; whatever has none builds the shelter again."""
        self._timeline.moved += self._early
        self._early = {}
        if self._unprompted:
            del self._session.turns[self._unprompted.id]
            self._unprompted = None
            self._reroot()

    def _reroot(self) -> None:
        for turn in self._roots:
            turn.parent = self._unprompted.id if self._unprompted else None
            self._session.relinks += 1
        self._point_leaf()

    def _point_leaf(self) -> None:
        turn = (self._heads[-1].turn if self._heads else None) or self._unprompted
        self._session.leaf = turn.id if turn else None


class Flag:
    """An error, interrupt or inheritance. It waits for the turn that it names, so it never marks another."""

    def __init__(self, turns: Turns, event: TurnMarked, hooked: bool) -> None:
        self._turns, self._event, self._hooked = turns, event, hooked

    def settle(self) -> None:
        event = self._event
        turn = self._turns.find(self, event.turn, self._hooked, event.at, None)
        if turn is None or (event.turn and turn is not self._turns.named(event.turn, self._hooked)):
            return
        if event.error and not (self._hooked and turn.error):
            turn.error = event.error
        turn.interrupted |= event.interrupted
        turn.inherited |= event.inherited
