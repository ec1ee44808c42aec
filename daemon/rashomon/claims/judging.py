"""From one claim to its verdict."""

from msgspec.structs import replace

from rashomon.claims import alarms
from rashomon.claims.cases import Case, Context
from rashomon.claims.kinds import KINDS
from rashomon.claims.model import Claim
from rashomon.claims.rules import decide
from rashomon.claims.verdicts import NOT_CHECKED, Judgement
from rashomon.session.model import Call


def _decided(claim: Claim, context: Context) -> list[tuple[Case, Judgement]]:
    kind = KINDS[claim.kind]
    return [(part, decide(kind.rules, part)) for part in kind.case(claim, context).parts()]


def by_rules(claim: Claim, context: Context) -> Judgement:
    """What the kind's own rules say, before the tests for an alarm."""
    judgements = [judgement for _, judgement in _decided(claim, context)]
    return next((each for each in judgements if each.reason != "ok"), judgements[0])


def weighed(claim: Claim, context: Context) -> list[Call]:
    """The calls that the kind's rules look at."""
    return [call for part in KINDS[claim.kind].case(claim, context).parts() for call in part.weighed()]


def judge(claim: Claim, context: Context, late: bool = False) -> Judgement:
    """`late` says that the run ended after the claim. The worst verdict on any part of the claim decides."""
    lasting = KINDS[claim.kind].lasting or bool(claim.commit)
    judgements = (
        alarms.with_alarm(case, replace(alarms.within_limits(case, judgement, lasting), late=late))
        for case, judgement in _decided(claim, context)
    )
    return min(judgements, key=lambda each: (not each.alarm, each.reason == "ok", each.reason in NOT_CHECKED))
