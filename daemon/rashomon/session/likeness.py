"""Tells which call a hook is about when it gives no id: the earliest like it that the hook can still belong to."""

from typing import TYPE_CHECKING

from rashomon.session.turns import CLOCK_SLACK, Turns
from rashomon_protocol.events import Requested
from rashomon_protocol.records import Moment

if TYPE_CHECKING:
    from rashomon.session.calls import Joined

REACH = 64  # how many of the latest calls that are alike are considered


class Likenesses:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._alike: dict[int, list[tuple[Moment, Joined]]] = {}  # each with when it was first seen

    def add(self, event: Requested, joined: "Joined") -> None:
        alike = self._alike.setdefault(_likeness(event), [])
        alike.append((event.at, joined))
        del alike[:-REACH]

    def find(self, event: Requested, hooked: bool) -> "Joined | None":
        alike = self._alike.get(_likeness(event), [])
        if not hooked:
            unfiled = (each for at, each in alike if each.start.filed is None and self._fits(event, each, at, False))
            return next(unfiled, None)
        fitting = [each for at, each in alike if self._fits(event, each, at, True)]
        # A refused or interrupted call has no second hook, and must not take that of the next one like it.
        current = [each for each in fitting if (each.end.filed or event.at) + CLOCK_SLACK >= event.at]
        if event.afterwards:
            # But one that the file has ended may be owed a hook: an interrupt's is late, and twins may swap theirs.
            for each in [*current, *reversed(fitting)]:
                if each.start.stamp is not None and each.end.stamp is None:
                    return each
        return next((each for each in current if each.start.stamp is None), None)

    def _fits(self, event: Requested, joined: "Joined", seen: Moment, hooked: bool) -> bool:
        """A call's line is dated before its hooks, in the same turn. That of a subagent whom hooks name may be late."""
        if event.agent_id if hooked else joined.call.agent_id:
            return event.agent_id == joined.call.agent_id
        first, then = (seen, event.at) if hooked else (event.at, seen)
        return first <= then + CLOCK_SLACK and self._turns.at(first) is self._turns.at(then)


def _likeness(event: Requested) -> int:
    return hash((event.action.kind, event.action.subject))
