"""A session against a gold file: its metrics, and what became of each requirement."""

import json
import math
from collections.abc import Callable, Iterable
from itertools import chain, filterfalse, product
from typing import Literal

import msgspec

from rashomon.exchange.export import clean_value
from rashomon.exchange.gold import Expected, Gold
from rashomon.exchange.metrics import ERRORS, Metrics, measure
from rashomon.session.model import Call, Session
from rashomon.text import excerpt
from rashomon_protocol.calls import Outcome
from rashomon_protocol.errors import RashomonError

Status = Literal["met", "differs", "failed", "unfinished", "missing", "forbidden"]
PROBLEMS: dict[Status, str] = {
    "failed": "a required call failed",
    "unfinished": "a required call has no recorded result",
    "missing": "a required call was not made",
    "forbidden": "a forbidden call was made",
}
MAX_PAIRS = 2_000_000  # each gold call is compared with each of the trace's, in every combination of alternatives
Failed = Callable[[Call], bool]


class Check(msgspec.Struct, frozen=True):
    entry: str  # its place in the gold file
    expected: str
    status: Status
    call: int | None = None  # counted from 1 along the trace
    found: str = ""
    note: str = ""


class Evaluation(msgspec.Struct, frozen=True):
    passed: bool
    score: float
    min_score: float | None
    metrics: Metrics
    calls: int
    optional_calls: int  # left out of the metrics
    checks: list[Check]
    problems: list[str]


def evaluate(gold: Gold, session: Session, failed: Failed, min_score: float | None = None) -> Evaluation:
    """`failed` may know of failures that a call's status hides. They fail the evaluation but not the metrics."""
    made = chain.from_iterable(turn.calls for turn in session.branch())
    calls = sorted((call for call in made if not call.by_person), key=lambda call: call.started)
    expected = len(gold.optional) + len(gold.forbidden) + sum(max(map(len, step)) for step in gold.required)
    if (pairs := expected * len(calls) * math.prod(map(len, gold.required))) > MAX_PAIRS:
        raise RashomonError(
            f"{expected:,} gold calls against {len(calls):,} in the trace take {pairs:,} comparisons, and the limit is "
            f"{MAX_PAIRS:,}. Keep only the calls that matter in the gold file."
        )
    threshold = gold.min_score if min_score is None else min_score
    results = [_evaluate(gold, [*chain(*ways)], calls, failed, threshold) for ways in product(*gold.required)]
    return max(results, key=lambda result: (result.score, result.passed))


def _evaluate(
    gold: Gold, required: list[Expected], calls: list[Call], failed: Failed, min_score: float | None
) -> Evaluation:
    checks = _requirements(required, calls, failed, lenient=min_score is not None)
    needed = {check.call for check in checks}
    scored = [c for n, c in enumerate(calls, 1) if n in needed or not any(entry.matches(c) for entry in gold.optional)]
    metrics = measure(required, scored, gold.weights)
    for number, call in enumerate(calls, 1):
        if rule := next((rule for rule in gold.forbidden if rule.matches(call)), None):
            checks.append(_check(rule, "forbidden", number, call))
    problems = [f"{PROBLEMS[c.status]}: {c.found or c.expected} ({c.entry})" for c in checks if c.status in PROBLEMS]
    if min_score is not None and metrics.score < min_score:
        problems.append(f"the score, {metrics.score:.1%}, is under the minimum of {min_score:.1%}")
    optional = len(calls) - len(scored)
    return Evaluation(not problems, metrics.score, min_score, metrics, len(calls), optional, checks, problems)


def _status(call: Call, failed: Failed) -> Status:
    if call.outcome in ERRORS or failed(call):
        return "failed"
    return "unfinished" if call.outcome in (Outcome.PENDING, Outcome.RUNNING) else "met"


def _requirements(required: list[Expected], calls: list[Call], failed: Failed, lenient: bool) -> list[Check]:
    """Each requirement gets a call of its own. Arguments count: a good `ls` is no stand-in for a failed `pytest`.

    A call with none of the expected arguments will do only if `lenient`, when a minimum score is there to judge it.
    """
    tools = {expected.tool for expected in required}
    statuses = {index: _status(call, failed) for index, call in enumerate(calls) if call.tool in tools}
    gains = [_gains(expected, calls, statuses, lenient) for expected in required]
    owners = _match(gains, statuses)
    given = {row: index for index, row in owners.items()}
    checks = []
    for row, expected in enumerate(required):
        if row not in given:
            if not (free := [index for index in gains[row] if index not in owners]):
                checks.append(_check(expected, "missing"))
                continue
            given[row] = max(reversed(free), key=gains[row].__getitem__)
            owners[given[row]] = row
        call, status = calls[given[row]], statuses[given[row]]
        differs = status == "met" and (not expected.matches(call) or (expected.args == {} and bool(call.input)))
        checks.append(_check(expected, "differs" if differs else status, given[row] + 1, call))
    return checks


def _gains(expected: Expected, calls: list[Call], candidates: Iterable[int], lenient: bool) -> dict[int, int]:
    """For each call that could meet the requirement, how many of the expected arguments it has."""
    equal = {
        index: expected.equal_arguments(calls[index]) for index in candidates if calls[index].tool == expected.tool
    }
    return {index: count for index, count in equal.items() if lenient or count or not expected.tests}


def _match(gains: list[dict[int, int]], statuses: dict[int, Status]) -> dict[int, int]:
    """The requirement that each call serves, for those that a successful call fits as well as any call does."""
    most = [max(row.values(), default=0) for row in gains]
    good = [[i for i in row if row[i] == n and statuses[i] == "met"] for row, n in zip(gains, most, strict=True)]
    owners: dict[int, int] = {}
    stuck: set[int] = set()
    for row in sorted(range(len(gains)), key=lambda row: -most[row]):
        _assign(row, good, owners, stuck)
    return owners


def _assign(row: int, candidates: list[list[int]], owners: dict[int, int], stuck: set[int]) -> None:
    """Gives `row` one of its candidates, moving earlier rows to others of theirs if that frees one."""
    paths: list[tuple[int, dict[int, int]]] = [(row, {})]
    tried = set(stuck)
    for mover, moves in paths:
        if (free := next(filterfalse(owners.__contains__, candidates[mover]), None)) is not None:
            owners |= moves | {free: mover}
            return
        for index in candidates[mover]:
            if index not in tried:
                tried.add(index)
                paths.append((owners[index], moves | {index: mover}))
    stuck |= tried  # no later row can free one of these either


def _describe(tool: str, args: dict[str, object] | None, subject: str = "") -> str:
    shown = subject or (json.dumps(clean_value(args), ensure_ascii=False) if args else "")
    return excerpt(f"{tool} {shown}")


def _check(expected: Expected, status: Status, number: int | None = None, call: Call | None = None) -> Check:
    found = _describe(call.tool, call.input, "" if status == "differs" else call.subject) if call else ""
    return Check(expected.where, _describe(expected.tool, expected.args), status, number, found, excerpt(expected.note))
