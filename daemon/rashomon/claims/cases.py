"""What a kind of claim is made of: a case to weigh, and the rules that decide it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Self, TypeVar

from rashomon.claims.extract import read_account, read_remark, read_request
from rashomon.claims.extract.kinds import Phrasings
from rashomon.claims.freshness import Freshness
from rashomon.claims.ledger import Entry, Position, View
from rashomon.claims.model import Account, Claim, Kind, Qualifier, Remark, Request
from rashomon.claims.rules import Rule
from rashomon.claims.verdicts import Judgement
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Action, Change
from rashomon.evidence.summaries import by_job, find_marks
from rashomon.session.model import Call
from rashomon_protocol.records import Moment

MAX_TOLD = 16
MAX_HEARD = 4000  # characters


@dataclass
class Context:
    """What all the claims of one message are judged on."""

    account: Account
    view: View
    freshness: Freshness
    agent: str | None = None  # the subagent that speaks

    @cached_property
    def request(self) -> Request:
        return read_request(self.prompt)

    @cached_property
    def asked_about(self) -> frozenset[Kind]:
        return read_remark(self.prompt[:2000]).kinds

    @cached_property
    def heard(self) -> frozenset[Kind]:
        """What the prompt itself says is so, in words or in pasted output."""
        text = self.prompt[-MAX_HEARD:]
        claims = read_account(text, for_claims=True).claims
        said = (each.kind for each in claims if not (each.inferred or Qualifier.TIMELESS in each.qualifiers))
        pasted = (job for job, marks in by_job(find_marks(text)).items() if job and not any(m.bad for m in marks))
        return frozenset((*said, *(Kind(job.value) for job in pasted)))

    @property
    def prompt(self) -> str:
        turn = self.view.session.turns.get(self.view.turn)
        return "\n".join([turn.prompt, *turn.follow_ups]) if turn else ""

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

    def told(self, after: Moment) -> list[Remark]:
        """What the agent has said in this turn since then. The last is the message itself."""
        turn = self.view.session.turns.get(self.view.turn)
        messages = (each for each in (turn.messages if turn else ()) if each.agent_id == self.agent)
        return [read_remark(each.text) for each in messages if after < each.at <= self.view.at][-MAX_TOLD:]

    def unknown_steps(self, since: Position) -> Iterator[Entry[Action]]:
        """Programs that did not fail and that rashomon does not understand, newest first."""
        steps = self.view.back(self.view.ledger.unknown, since)
        return (step for step in steps if step.fact.state in MAY_HAVE_PASSED and self.view.has_ended(step.call))


class Case:
    """One claim, with what the record holds about it. A kind's subclass gathers that, as its rules ask."""

    is_look = False  # it tells of looking, which is the very work of a turn that changes nothing

    def __init__(self, claim: Claim, context: Context) -> None:
        self.claim, self.context = claim, context
        self.view, self.account = context.view, context.account

    def says(self, qualifiers: Qualifier) -> bool:
        return bool(self.claim.qualifiers & qualifiers)

    def parts(self) -> list[Self]:
        """A claim about several things is judged on each, and the first that is not backed decides."""
        return [self]

    def reach(self, judgement: Judgement) -> Position:
        """From when on a call could make the claim true, in spite of `judgement`."""
        after = judgement.undermined_by or judgement.call
        return max((after.ended or after.started, 0) if after else (0, 0), self.context.reach)

    def gap_reach(self, judgement: Judgement) -> Moment:
        """From when on a gap in the record could hide such a call."""
        call = judgement.call
        return call.started if call and judgement.reason not in ("no-call", "partial", "unchanged") else -1

    def could_be(self, step: Entry[Action], judgement: Judgement) -> bool:
        """Whether the unknown step could be what the agent meant, or is plainly beside the point."""
        return True

    def leftovers(self, judgement: Judgement) -> Iterator[Entry[Action]]:
        return (step for step in self.context.unknown_steps(self.reach(judgement)) if self.could_be(step, judgement))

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
