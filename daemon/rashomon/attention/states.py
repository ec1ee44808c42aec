"""The states of `inbox`, and what the index keeps in order to tell them."""

from enum import StrEnum

import msgspec

from rashomon.attention.clients import Client, is_alive

CEILING_NOTE = "cost-limit"
SILENCE_MINUTES = 15  # longer than a client lets a command run


class State(StrEnum):
    """Worst first."""

    ALARM = "ALARM"
    RISKY = "RISKY"
    RED = "RED"
    WAITING = "WAITING"
    DIED = "DIED"
    UNTESTED = "UNTESTED"
    RUNNING = "RUNNING"
    DONE = "DONE"


RANKS = {state: rank for rank, state in enumerate(State)}


class Need(msgspec.Struct, frozen=True, gc=False):
    state: State
    why: str | None  # one redacted line; None without excerpts
    turn: int | None = None  # only of what `dismiss` can set aside

    @property
    def line(self) -> str:
        return ": ".join(filter(None, (f"turn {self.turn}" if self.turn else "", self.why)))


class Standing(msgspec.Struct, array_like=True, gc=False):
    """A killed client leaves no record, so a turn that is under way has two answers."""

    needs: tuple[Need, ...] = ()
    if_gone: tuple[Need, ...] = ()
    client: Client | None = None
    active: int = 0

    def at(self, now: int, changed: int | None = None) -> tuple[Need, ...]:
        """Worst first. `changed` is when its files last did."""
        if not self.if_gone:
            return self.needs
        if (alive := is_alive(self.client)) is None:
            silent = now - min(self.active, changed or now) > SILENCE_MINUTES * 60 * 10**9
            alive = not silent or any(need.state is State.WAITING for need in self.needs)
        return self.needs if alive else self.if_gone


def state_of(needs: tuple[Need, ...]) -> State:
    return needs[0].state if needs else State.DONE
