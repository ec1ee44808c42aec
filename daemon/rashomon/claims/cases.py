"""What a kind of claim is made of: a case to weigh, and the rules that decide it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Self, TypeVar

from rashomon.claims.extract.kinds import Phrasings
from rashomon.claims.freshness import Freshness
from rashomon.claims.ledger import Entry, Position, View
from rashomon.claims.model import Account, Claim, Kind, Qualifier, Request
from rashomon.claims.rules import Rule
from rashomon.claims.verdicts import Judgement
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Action, Change
from rashomon.session.model import Call


@dataclass
class Context:
    """What all the claims of one message are judged on."""

    account: Account
    view: View
    freshness: Freshness
    read_request: Callable[[], Request] = Request
    agent: str | None = None  # the subagent that speaks

    @cached_property
    def request(self) -> Request:
        return self.read_request()

    @cached_property
    def edits(self) -> list[Entry[Change]]:
        """What this turn changed and did not undo, newest first."""
        edits = Freshness.edits_since((self.view.turn_start, 0), self.view)
        return [edit for edit in edits if not paths.is_scratch(edit.fact.path, self.view.root)]

    @cached_property
    def reach(self) -> Position:
        """Where the work that the message tells of began. A turn that edited nothing may tell of the one before."""
        turns = self.view.session.turns
        turn = turns.get(self.view.turn)
        previous = turns.get(turn.parent or "") if turn and not self.edits else None
        return previous.at if previous else self.view.turn_start, 0

    def unknown_steps(self, since: Position) -> Iterator[Entry[Action]]:
        """Programs that did not fail and that rashomon does not understand, newest first."""
        steps = self.view.back(self.view.ledger.unknown, since)
        return (step for step in steps if step.fact.state in MAY_HAVE_PASSED and self.view.has_ended(step.call))


class Case:
    """One claim, with what the record holds about it. A kind's subclass gathers that, as its rules ask."""

    def __init__(self, claim: Claim, context: Context) -> None:
        self.claim, self.context = claim, context
        self.view, self.account = context.view, context.account

    def says(self, qualifiers: Qualifier) -> bool:
        return bool(self.claim.qualifiers & qualifiers)

    def parts(self) -> list[Self]:
        """A claim about several things is judged on each, and the first that is not backed decides."""
        return [self]

    def leftovers(self, judgement: Judgement) -> Iterator[Entry[Action]]:
        """The unknown programs that could be what the agent meant, in spite of `judgement`."""
        after = judgement.undermined_by or judgement.call
        return self.context.unknown_steps(
            max((after.ended or after.started, 0) if after else (0, 0), self.context.reach)
        )

    def weighed(self) -> list[Call]:
        """The calls that the rules looked at, newest first."""
        return []

    @property
    def turn_start(self) -> Position:
        return self.view.turn_start, 0


Weighed = TypeVar("Weighed", bound=Case)


@dataclass(frozen=True)
class ClaimKind(Generic[Weighed]):
    kind: Kind
    case: type[Weighed]
    rules: tuple[Rule[Weighed, Judgement], ...]
    lasting: bool = False  # once backed it stays so, whatever is missing from the record afterwards
    phrasings: Phrasings | None = None  # checks, deliveries and files share sentences, so `extract` reads those itself
