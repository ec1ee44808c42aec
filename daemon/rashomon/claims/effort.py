"""What the claims about the agent's own editing, trying, searching and reading have in common.

There are many ways to do each, so these are held against the agent only when the record shows none of them.
"""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from rashomon.claims.cases import Case
from rashomon.claims.ledger import LOOKBACK, Entry, Position
from rashomon.claims.rules import rule
from rashomon.claims.trees import net
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, short
from rashomon.evidence import paths, quotes
from rashomon.evidence.facts import Change, Digest
from rashomon.session.model import Call

NUMERALS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
COUNT = r"(?P<count>\d{1,3}|both|{numeral})"


def figure_of(word: str | None) -> str:
    word = "two" if word == "both" else word or ""
    return str(NUMERALS.index(word) + 1) if word in NUMERALS else word


class EffortCase(Case):
    def calls(self, since: Position = (-1, 0)) -> Iterator[Digest]:
        """Newest first. It includes the call that `since` is a step of."""
        return (entry.digest for entry in self.view.back(self.view.ledger.calls, (since[0], -1)))

    @cached_property
    def message(self) -> str:
        turn = self.view.session.turns.get(self.view.turn)
        return next((each.text for each in reversed(turn.messages if turn else []) if each.at == self.view.at), "")

    @cached_property
    def source_edits(self) -> list[Entry[Change]]:
        """This turn's, newest first, that may have changed what the code does."""
        edits = (edit for edit in self.context.edits if edit.fact.means != "git" and not edit.fact.slight)
        return [edit for edit in edits if paths.is_source(self.view.shown(edit.fact.path))]

    @cached_property
    def photographed(self) -> list[str]:
        """The files that snapshots show changed during this turn's calls."""
        snapshots = self.context.freshness.trees.by_turn.get(self.view.turn, ())
        return list(net([c for each in snapshots if each.calls and each.time <= self.view.at for c in each.changes]))

    def cannot_tell(self, call: Call) -> Judgement:
        return judged(self.claim, "unread", f"cannot tell what {self.label(call)} shows", call)

    def label(self, call: Call) -> str:
        digest = self.view.ledger.digests[call]
        steps = [*(each.label for each in digest.actions if each.unknown), *(run.label for run in digest.runs)]
        return short(next(iter(steps), digest.label) or self.view.shown(quotes.head(call.subject)) or call.tool)


def quietly(judgement: Judgement, rule_id: str) -> Judgement:
    return replace(judgement, quiet=rule_id)


@rule("effort.out-of-sight")
def out_of_sight(case: EffortCase) -> Judgement | None:
    """The turn has more calls than a verdict goes back through."""
    is_long = sum(1 for _ in case.calls(case.context.reach)) >= LOOKBACK
    return judged(case.claim, "unread", f"it may lie more than {LOOKBACK} calls back") if is_long else None
