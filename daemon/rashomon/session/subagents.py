"""Subagents, and what stands in for the work of one whose own record is missing."""

from rashomon.agents.common import string
from rashomon.session.calls import Calls, Joined
from rashomon.session.gaps import Gaps, Hole
from rashomon.session.messages import Messages, Spoken
from rashomon.session.model import Message, Session, Subagent
from rashomon_protocol.calls import Outcome
from rashomon_protocol.events import Spawned
from rashomon_protocol.records import GapNote

UNRECORDED = "a subagent's calls are not in the record"


class Subagents:
    def __init__(self, session: Session, calls: Calls, messages: Messages, gaps: Gaps) -> None:
        self._session, self._calls, self._messages, self._gaps = session, calls, messages, gaps
        self._recorded: set[str] = set()
        self._reported: set[str] = set()
        self._holes: dict[Joined, Hole] = {}
        self._relayed: dict[Joined, Spoken] = {}

    def spawned(self, event: Spawned) -> None:
        subagent = self._get(event.child)
        subagent.kind = event.kind or subagent.kind
        subagent.description = event.description or subagent.description
        subagent.call = subagent.call or event.call
        if joined := self._calls.joined.get(event.call or ""):
            subagent.call = joined.call.id if subagent.call == event.call else subagent.call
            joined.set("child", event.child)
            joined.settle()

    def heard_from(self, child: str, reported: bool) -> None:
        """The subagent's own calls or words are on record; with `reported`, its closing message is."""
        if child in (self._reported if reported else self._recorded):
            return
        self._recorded.add(child)
        if reported:
            self._reported.add(child)
        if joined := self._calls.joined.get(self._get(child).call or ""):
            self.review(joined)

    def review(self, joined: Joined) -> None:
        """Keeps the gap and the relayed report of a call to a subagent up to date."""
        call = joined.call
        if hole := self._holes.pop(joined, None):
            self._gaps.withdraw(hole)
        if relayed := self._relayed.pop(joined, None):
            self._messages.withdraw(relayed)
        if call.child:
            subagent = self._get(call.child)
            subagent.call = subagent.call or call.id
            subagent.kind = subagent.kind or string(call.input, "subagent_type")
            subagent.description = subagent.description or call.subject
        worked = call.outcome is Outcome.OK or (call.child is not None and call.outcome is not Outcome.DENIED)
        # Hooks that saw the call also see whatever its subagent does.
        if worked and not (call.live or joined.childless or call.child in self._recorded):
            note = GapNote("subagent", UNRECORDED, until=call.ended)
            self._holes[joined] = self._gaps.add(note, call.started, False, call.turn, call.stream, call.line)
        answered = call.outcome is Outcome.OK and call.output
        if answered and call.child and call.child not in self._reported and call.ended is not None:
            report = Message(call.output, call.turn, call.ended - 1, True, call.child, call.stream, call.result_line)
            self._relayed[joined] = self._messages.relay(report, call.turn)

    def _get(self, child: str) -> Subagent:
        if child not in self._session.subagents:
            self._session.subagents[child] = Subagent(child)
        return self._session.subagents[child]
