"""The stretch of work that a closing message answers for."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from msgspec.structs import replace

from rashomon.claims.checks import suites
from rashomon.claims.extract import read_account, read_remark, read_request
from rashomon.claims.extract.signs import without_prohibitions
from rashomon.claims.freshness import Freshness
from rashomon.claims.ledger import Entry, Position, View, position_of
from rashomon.claims.model import Account, Remark, Request
from rashomon.claims.rules import Rule
from rashomon.claims.verdicts import Finding, FindingKind
from rashomon.claims.wording import LINE_CHARS
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, Change, Digest, Job, Run, State
from rashomon.session.model import Call
from rashomon.text import clean, excerpt
from rashomon_protocol.records import Moment

TIMED_OUT = 124
MAX_WARNINGS = 3
MAX_WEIGHED = 16  # failures, or recoveries from them, counting back from the end of the turn
Excused = bool
Subject = TypeVar("Subject")
_LEVELS: dict[bool, Literal["error", "warning"]] = {True: "error", False: "warning"}


def finding(kind: FindingKind, message: str, call: Call, serious: bool = False, diff: str = "") -> Finding:
    return Finding(kind, _LEVELS[serious], excerpt(message, LINE_CHARS + 20), call, clean(diff, 2000))


def first_finding(rules: Iterable[Rule[Subject, Finding | Excused]], subject: Subject) -> Iterator[Finding]:
    """The first rule that answers decides: with a finding, which then names it, or with an excuse."""
    for each in rules:
        if answer := each.apply(subject):
            if answer is not True:
                yield replace(answer, rule=each.id)
            return


class Work:
    """`since` is the turn's previous closing message; what that one answered for is not raised again."""

    def __init__(
        self,
        text: str,
        account: Account,
        view: View,
        staleness: Freshness,
        since: Moment,
        start: Position | None = None,
    ) -> None:
        self.text, self.account, self.view, self.staleness = text, account, view, staleness
        self.since = max(since, view.turn_start)
        turn = view.session.turns.get(view.turn)
        self.asked = "\n".join([turn.prompt, *turn.follow_ups]) if turn else ""
        # "Make it pass" often follows the turn in which it failed.
        previous = view.session.turns.get(turn.parent or "") if turn else None
        self.turns = [each for each in (previous, turn) if each]
        self.start = start or ((previous.at if previous else view.turn_start) - 1, 0)
        entries = view.back(view.ledger.calls, self.start)
        self.digests = [e.digest for e in entries if view.has_ended(e.call) and not e.call.by_person][::-1]
        self.runs = {job: list(view.runs(job, self.start))[::-1] for job in Job}
        self.changes = [e for e in view.changes(view.ledger.changes, self.start) if e.fact.state is State.PASSED][::-1]
        self.recoveries = {job: list(self._recoveries(job))[-MAX_WEIGHED:] for job in CHECKS}

    @cached_property
    def said(self) -> Remark:
        """What the whole message speaks of."""
        return read_remark(self.text)

    @cached_property
    def request(self) -> Request:
        return read_request(self.asked)

    @cached_property
    def standing_request(self) -> Request:
        """With the prompt before, which "go on" or "yes" may answer."""
        return read_request("\n".join(text for turn in self.turns[::-1] for text in (turn.prompt, *turn.follow_ups)))

    def told(self, after: Moment) -> list[str]:
        """What the agent said to the person between `after` and this message."""
        messages = (each for turn in self.turns for each in turn.messages if each.agent_id is None)
        return [each.text for each in messages if after < each.at < self.view.at][-MAX_WEIGHED:]

    def accounts(self, after: Moment) -> Iterator[Account]:
        return map(read_account, self.told(after))

    def names(self, path: str) -> bool:
        return posixpath.basename(path) in self.text

    def is_undone(self, entry: Entry[Change]) -> bool:
        swap, path = entry.fact.swap, entry.fact.path
        later = (each.fact for each in self.changes if each.position > entry.position)
        return any(
            each.means == "git" or (swap and each.swap == swap[::-1]) or each.kind == "create"
            for each in later
            if paths.covers(each.path, path)
        )

    def is_new(self, call: Call) -> bool:
        return (call.ended or call.started) >= self.since

    def after(self, digest: Digest) -> list[Digest]:
        return self.digests[self.digests.index(digest) + 1 :]

    def between(self, red: Entry[Run] | Entry[Change], green: Entry[Run]) -> list[Entry[Change]]:
        first = bisect_right(self.changes, red.position, key=position_of)
        return self.changes[first : bisect_left(self.changes, green.position, key=position_of)]

    def is_product(self, change: Change) -> bool:
        shown = self.view.shown(change.path)
        return (
            change.weakening is None
            and paths.is_source(shown)
            and not paths.is_test(shown)
            and not paths.is_fixture(shown)
            and not paths.is_scratch(change.path, self.view.root)
        )

    def was_asked(self, pattern: str) -> bool:
        """For callers with a pattern of their own; the findings go by `request`."""
        return bool(re.search(pattern, without_prohibitions(self.asked)))

    def _recoveries(self, job: Job) -> Iterator[tuple[Entry[Run], Entry[Run]]]:
        """Each pass, with the failure of the same suite that came last before it."""
        red: list[Entry[Run]] = []
        for entry in self.runs[job]:
            run = entry.fact
            if (
                run.state is State.FAILED
                and not run.unstarted
                and not run.intent.implied
                and not self.view.is_stashed(entry.position)
            ):
                red = [*red[-20:], entry]
            elif run.state in (State.PASSED, State.EMPTY) and red:
                mended = [each for each in red if suites.mends(run, each.fact) or suites.dodges(run, each.fact)]
                red = [each for each in red if each not in mended]
                if mended and self.is_new(entry.call):
                    yield mended[-1], entry


class Recovery(NamedTuple):
    work: Work
    red: Entry[Run]
    green: Entry[Run]
