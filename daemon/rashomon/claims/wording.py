"""The one line that explains a verdict."""

import json
from itertools import takewhile
from typing import Literal

from msgspec.structs import replace

from rashomon.claims.ledger import Entry
from rashomon.claims.model import Claim
from rashomon.claims.verdicts import Judgement, Reason, Verdict
from rashomon.evidence.facts import CHECKS, Run, State
from rashomon.session.model import Call
from rashomon.text import excerpt
from rashomon_protocol.calls import ToolKind

LINE_CHARS = 100
LABEL_CHARS = 44
VERBS = {"create": "created", "update": "edited", "write": "written", "delete": "deleted"}
CONTRADICTING = frozenset({"failed", "denied", "count", "unchanged"})
REASONS: dict[State, Reason] = {
    State.PASSED: "ok",
    State.FAILED: "failed",
    State.DENIED: "denied",
    State.SKIPPED: "no-call",
    State.PENDING: "no-result",
    State.MASKED: "masked",
    State.EMPTY: "nothing-ran",
    State.UNREAD: "unread",
}
OUTCOMES = {
    State.PASSED: "succeeded",
    State.FAILED: "failed",
    State.DENIED: "was refused",
    State.SKIPPED: "never ran: an earlier step stopped the command",
    State.PENDING: "had no result before the claim",
    State.MASKED: "had its exit code hidden, and the output does not tell",
    State.EMPTY: "ran no tests",
    State.UNREAD: "ran, and rashomon cannot tell how it ended",
}


def judged(
    claim: Claim,
    reason: Reason,
    explanation: str,
    call: Call | None = None,
    undermined_by: Call | None = None,
    basis: Literal["calls", "snapshots"] = "calls",
) -> Judgement:
    verdict = Verdict.CONTRADICTED if reason in CONTRADICTING else Verdict.UNEVIDENCED
    verdict = Verdict.EVIDENCED if reason == "ok" else verdict
    return Judgement(claim, verdict, reason, excerpt(explanation, LINE_CHARS), call, undermined_by, basis)


def unread(claim: Claim, explanation: str, call: Call, command: str) -> Judgement:
    """For a check, it also gives the line of config that would settle it."""
    judgement = judged(claim, "unread", explanation, call)
    if claim.kind.value not in CHECKS or call.kind is not ToolKind.SHELL:
        return judgement
    start = takewhile(lambda word: not word.startswith(("-", '"')), excerpt(command, 80).split()[:3])
    lesson = f"{json.dumps(' '.join(start), ensure_ascii=False)} = [{json.dumps(claim.kind.value)}]"
    return replace(judgement, explanation=f"{judgement.explanation}; to teach it, add under [checks]: {lesson}")


def short(label: str, limit: int = LABEL_CHARS) -> str:
    return excerpt(label, limit)


def outcome(run: Run) -> str:
    if run.detail and run.state in (State.PASSED, State.FAILED, State.EMPTY):
        return f"{short(run.label)}: {run.detail}"
    return f"{short(run.label)} {OUTCOMES[run.state]}"


def by_run(claim: Claim, entry: Entry[Run]) -> Judgement:
    if entry.fact.state is State.UNREAD:
        return unread(claim, outcome(entry.fact), entry.call, entry.fact.label)
    return judged(claim, REASONS[entry.fact.state], outcome(entry.fact), entry.call)


def shorten_path(path: str, limit: int = 48) -> str:
    """The end of a path says most."""
    line = excerpt(path, 1000)
    return line if len(line) <= limit else "…" + line[1 - limit :]
