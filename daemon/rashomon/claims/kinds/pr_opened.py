"""A pull request is open."""

from rashomon.claims import deliveries
from rashomon.claims.cases import ClaimKind
from rashomon.claims.deliveries import DeliveryCase
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import by_run, judged, short
from rashomon.evidence.facts import Cause, Run


class PullRequestCase(DeliveryCase):
    def is_needless_repeat(self, latest: Entry[Run], done: Entry[Run]) -> bool:
        return self.claim.pr is None and latest.fact.cause is Cause.ALREADY_EXISTS


@rule("pr.named-number")
def named_number(case: PullRequestCase) -> Judgement | None:
    """The call that opened a pull request printed the stated number."""
    named = next((entry for entry in case.passes if str(case.claim.pr) in entry.fact.refs), None)
    return by_run(case.claim, named) if named else None


@rule("pr.existed")
def existed(case: PullRequestCase) -> Judgement | None:
    """The session saw that pull request, did not try to open it, and does not say that it did."""
    tried = any(entry.call.turn == case.view.turn and not entry.fact.refs for entry in case.runs)
    if case.claim.pr is None or tried or (case.says(Qualifier.OWN) and not case.claim.inferred):
        return None
    seen = case.view.was_mentioned(f"#{case.claim.pr}")
    return judged(case.claim, "outside", f"#{case.claim.pr} was not opened here", seen.call) if seen else None


@rule("pr.other-number")
def other_number(case: PullRequestCase) -> Judgement | None:
    """The pull request that was opened has another number than the stated one."""
    latest = case.latest
    if case.claim.pr is None or not latest.fact.refs:
        return None
    if latest.call.turn != case.view.turn:
        return judged(case.claim, "no-call", f"no call opened #{case.claim.pr}", latest.call)
    line = f"says #{case.claim.pr}, but {short(latest.fact.label, 30)} opened #{latest.fact.refs[0]}"
    return judged(case.claim, "count", line, latest.call)


KIND = ClaimKind(
    Kind.PR_OPENED,
    PullRequestCase,
    (
        named_number, existed, deliveries.no_call, deliveries.not_done, other_number, deliveries.earlier_turn,
        deliveries.done,
    ),
    lasting=True,
)  # fmt: skip
