"""What the readers share for clients whose hooks name neither calls nor turns, and carry no closing message."""

from msgspec.structs import replace

from rashomon.agents.base import Json
from rashomon.agents.common import Clock
from rashomon.agents.hooks import Payload
from rashomon_protocol import events
from rashomon_protocol.calls import Usage
from rashomon_protocol.events import Action, Event, Result, Weight
from rashomon_protocol.hooks import Phase, made_up_call
from rashomon_protocol.records import Moment

# These clients hand the gate's words to the model as a prompt, which nothing else tells from the person's.
GATE_MARK = "[rashomon] "


def gate_reply(reply: Json) -> Json:
    return {"decision": "block", "reason": f"{GATE_MARK}{reply['reason']}"} if "reason" in reply else {}


def hook_events(payload: Payload, action: Action, result: Result | None) -> list[Event]:
    """`result` counts only if the hook follows a call."""
    is_about_a_call = payload.phase in (Phase.BEFORE_CALL, Phase.AFTER_CALL) and bool(action.tool)
    payload.call = made_up_call(payload.at) if is_about_a_call else ""
    found = [
        replace(event, by_likeness=True) if isinstance(event, events.Prompted) else event
        for event in payload.common_events(lambda _: action)
    ]
    if is_about_a_call:
        ended = payload.phase is Phase.AFTER_CALL
        found.append(replace(payload.requested(action, Weight.PARTIAL, ended), by_likeness=True))
        if ended and result:
            found.append(payload.returned(result, Weight.PARTIAL, Weight.PARTIAL))
    return found


class Speaker:
    """The events of one agent in a session file: the main one or a subagent."""

    def __init__(self, agent_id: str | None, clock: Clock) -> None:
        self.agent_id, self.clock = agent_id, clock
        self.turn: str | None = None
        self._tentative_since: Moment | None = None

    def prompted(self, name: str, text: str, stamp: Moment) -> Event:
        """With the name of the turn under way, it adds to that turn."""
        self.stopped()
        parent, self.turn = self.turn, name
        return events.Prompted(
            at=self.clock.tick(stamp), turn=name, id=name, text=text, parent=parent, by_likeness=True
        )

    def went_back(self, turn: str | None, stamp: Moment) -> list[Event]:
        moved, self.turn = turn != self.turn, turn
        return [events.Resumed(at=self.clock.tick(stamp), turn=turn)] if moved else []

    def said(self, text: str, stamp: Moment, closing: bool = True) -> list[Event]:
        """A closing message proves not to be one if a call follows it unprompted."""
        if not text.strip():
            return []
        at = self.clock.tick(stamp)
        if closing and self._tentative_since is None:
            self._tentative_since = at
        turn, agent_id = self.turn, self.agent_id
        return [events.Said(at=at, turn=turn, agent_id=agent_id, text=text, closing=closing, tentative=closing)]

    def stopped(self) -> None:
        self._tentative_since = None

    def requested(self, call: str, action: Action, cwd: str, stamp: Moment, by_person: bool = False) -> list[Event]:
        found: list[Event] = []
        if self._tentative_since is not None and not by_person:
            found.append(events.Continued(at=self.clock.now, agent_id=self.agent_id, since=self._tentative_since))
        self.stopped()
        request = events.Requested(
            at=self.clock.tick(stamp), turn=self.turn, agent_id=self.agent_id, call=call, action=action,
            weight=Weight.RECORDED, cwd=cwd, by_person=by_person, by_likeness=not by_person,
        )  # fmt: skip
        return [*found, request]

    def returned(self, call: str, result: Result, stamp: Moment, more: bool = False) -> Event:
        return events.Returned(
            at=self.clock.tick(stamp), turn=self.turn, agent_id=self.agent_id, call=call, result=result,
            weight=Weight.RECORDED, output_weight=Weight.RECORDED, more=more,
        )  # fmt: skip

    def spent(self, usage: Usage, stamp: Moment) -> Event:
        return events.Spent(at=self.clock.tick(stamp), turn=self.turn, agent_id=self.agent_id, usage=usage)

    def cut_short(self, stamp: Moment, error: str | None = None) -> list[Event]:
        """By an error, or else by the person."""
        if self.agent_id:
            return []
        return [events.TurnMarked(at=self.clock.tick(stamp), turn=self.turn, error=error, interrupted=not error)]
