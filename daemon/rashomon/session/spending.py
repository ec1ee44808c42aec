"""A session's usage: each response's, and the rest of what its client says that it spent."""

from collections import Counter
from sys import intern

from msgspec.structs import replace

from rashomon.session.model import Session
from rashomon.session.turns import Turns
from rashomon_protocol import events
from rashomon_protocol.calls import Usage
from rashomon_protocol.records import Moment

TOKENS = ("input", "cache_read", "cache_write_5m", "cache_write_1h", "output")
SEARCHES = ("", "web_searches")  # of any model, since a search's result does not name the one that ran it
NEVER = 1 << 63


class _Charge:
    """Keeps a response's usage with its turn."""

    __slots__ = ("agent_id", "at", "spending", "turn", "usage")

    def __init__(self, spending: "Spending", event: events.Spent) -> None:
        self.spending, self.usage = spending, event.usage
        self.at, self.turn, self.agent_id = event.at, event.turn, event.agent_id

    def settle(self) -> None:
        spending, usage = self.spending, self.usage
        turn = spending.turns.find(self, self.turn, False, self.at, self.agent_id)
        known = spending.session.usage.get(usage.id)
        if not known or known.time == self.at:
            name, usage = turn.id if turn else None, known or usage
            self.usage = replace(
                usage, time=self.at, turn=name, agent_id=self.agent_id, model=intern(usage.model), geo=intern(usage.geo)
            )
            spending.keep(self.usage, known)
        elif usage.output > known.output:  # older clients write a response's first lines before its output is counted
            spending.keep(replace(usage, time=known.time, turn=known.turn, agent_id=known.agent_id), known)


class Spending:
    """A tally covers all that came before the main agent's next response, in whichever order the files are read."""

    def __init__(self, session: Session, turns: Turns) -> None:
        self.session, self.turns = session, turns
        self._tally: events.Tallied | None = None
        self._until: Moment = NEVER
        self._left: Counter[tuple[str, str]] = Counter()  # by model and kind: tallied, and in no response
        self._rest: list[str] = []

    def spent(self, event: events.Spent) -> None:
        if self._tally and self._tally.at < event.at < self._until and not event.agent_id and not event.usage.side:
            self._until = event.at
            self._recount()
        _Charge(self, event).settle()

    def tallied(self, event: events.Tallied) -> None:
        # A fork's tally takes in its parent's subagents and side requests, which are not its own.
        if event.session == self.session.id and not self.session.forked_from:
            self._tally, self._until = event, NEVER
            self._recount()

    def keep(self, usage: Usage, before: Usage | None) -> None:
        self.session.usage[usage.id] = usage
        if self._tally and usage.time < self._until:
            if before:
                self._left.update(_counts(before))
            self._left.subtract(_counts(usage))
            self._show_rest()

    def _recount(self) -> None:
        self._left = Counter()
        for usage in self._tally.usage if self._tally else ():
            self._left.update(_counts(usage))
        for usage in self.session.usage.values():
            if usage.time < self._until and not usage.settles:
                self._left.subtract(_counts(usage))
        self._show_rest()

    def _show_rest(self) -> None:
        """A tally that lacks tokens which responses show is of something else, or names its models otherwise."""
        for name in self._rest:
            self.session.usage.pop(name, None)
        self._rest = []
        if not self._tally or any(count < 0 for key, count in self._left.items() if key != SEARCHES):
            return
        for number, model in enumerate(dict.fromkeys(_model(usage) for usage in self._tally.usage)):
            left: dict[str, int] = {kind: self._left[model, kind] for kind in TOKENS}
            left["web_searches"] = 0 if number else max(self._left[SEARCHES], 0)
            rest = Usage(f"rest:{self.session.id}:{model}", model, self._tally.at, side=True, settles=True)
            if any(left.values()):
                self.session.usage[rest.id] = replace(rest, **left)
                self._rest.append(rest.id)


def _model(usage: Usage) -> str:
    return usage.model.partition("[")[0]


def _counts(usage: Usage) -> dict[tuple[str, str], int]:
    return {(_model(usage), kind): getattr(usage, kind) for kind in TOKENS} | {SEARCHES: usage.web_searches}
