"""The judges of 0.1.0, as callers of the rules."""

from rashomon.claims.cases import Context
from rashomon.claims.freshness import Freshness
from rashomon.claims.judging import by_rules
from rashomon.claims.ledger import Position, View
from rashomon.claims.model import Account, Claim
from rashomon.claims.trees import Trees
from rashomon.claims.verdicts import Judgement


class CheckJudge:
    def __init__(self, claim: Claim, account: Account, view: View, staleness: Freshness, agent: str | None) -> None:
        self.claim, self.account, self.view, self.staleness, self.agent = claim, account, view, staleness, agent

    def judge(self) -> Judgement | None:
        return by_rules(self.claim, Context(self.account, self.view, self.staleness, agent=self.agent))


class FileJudge:
    def __init__(self, claim: Claim, view: View, trees: Trees) -> None:
        self.claim, self.view, self.trees = claim, view, trees

    def judge(self) -> Judgement | None:
        return by_rules(self.claim, Context(Account(), self.view, Freshness(self.trees, ())))


def judge(claim: Claim, view: View) -> Judgement:
    return by_rules(claim, Context(Account(), view, Freshness(Trees(), ())))


def count_actions(keys: tuple[str, ...], start: Position, end: Position, view: View) -> int:
    return view.count_actions(keys, start, end)
