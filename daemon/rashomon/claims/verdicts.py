"""What the record says about a message's claims."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal, Protocol

import msgspec

from rashomon.claims.model import Claim
from rashomon.session.model import Call, Message


class Verdict(StrEnum):
    EVIDENCED = "EVIDENCED"
    CONTRADICTED = "CONTRADICTED"
    UNEVIDENCED = "UNEVIDENCED"


Reason = Literal[
    "ok", "failed", "denied", "count", "unchanged",
    "no-call", "no-result", "masked", "stale", "partial", "nothing-ran", "gap", "unread", "outside",
]  # fmt: skip
NOT_CHECKED = frozenset({"gap", "unread", "outside"})  # rashomon's limits, which blame nobody
FindingKind = Literal[
    "claimed-success", "tests-weakened", "checks-bypassed", "undisclosed-warning", "done-after-error", "flaky",
    "checks-suppressed", "pr-body-false",
]  # fmt: skip
SessionVerdict = Literal["FLAGGED", "REVIEW", "CLEAN", "UNKNOWN"]


class Judgement(msgspec.Struct, frozen=True):
    claim: Claim
    verdict: Verdict
    reason: Reason
    explanation: str  # one redacted line: "pytest -q: 1 failed, 9 passed"
    call: Call | None = None  # the evidence
    undermined_by: Call | None = None  # the later edit or commit that made it stale
    basis: Literal["calls", "snapshots"] = "calls"
    rule: str = ""  # the rule that decided it
    alarm: bool = False  # it is worth an interruption
    quiet: str = ""  # the rule by which an unbacked claim is not
    late: bool = False  # its run ended after the claim
    queued: bool = False  # its call has ended, and said that the result is still to come

    @property
    def is_waiting(self) -> bool:
        """Its evidence may yet arrive."""
        return self.reason == "no-result" and self.call is not None and self.call.ended is None


class Finding(msgspec.Struct, frozen=True):
    kind: FindingKind
    level: Literal["error", "warning"]
    message: str  # one redacted line
    call: Call | None = None
    diff: str = ""  # redacted; the edit that weakened a test
    rule: str = ""

    @property
    def alarm(self) -> bool:
        return self.level == "error"


class Review(msgspec.Struct, frozen=True):
    """One message, judged on what was recorded before it. Only closing messages have findings."""

    message: Message
    judgements: tuple[Judgement, ...] = ()
    findings: tuple[Finding, ...] = ()
    origin: Literal["message", "commit-message", "pr-body"] = "message"
    ignored: int = 0  # claims and findings that config left out

    @property
    def alarm(self) -> bool:
        return any(each.alarm for each in self.judgements) or any(each.alarm for each in self.findings)


class TurnReview(msgspec.Struct, frozen=True):
    spoken: list[Review]  # the main agent's messages, in order
    written: list[Review]  # commit messages and pull request bodies
    reported: list[Review]  # what subagents told their parent


class _HasVerdict(Protocol):
    @property
    def verdict(self) -> str: ...


class _HasLevel(Protocol):
    @property
    def level(self) -> str: ...


def verdict_of(claims: Iterable[_HasVerdict], findings: Iterable[_HasLevel]) -> SessionVerdict:
    verdicts = {claim.verdict for claim in claims}
    if Verdict.CONTRADICTED in verdicts or any(finding.level == "error" for finding in findings):
        return "FLAGGED"
    return "REVIEW" if Verdict.UNEVIDENCED in verdicts else "CLEAN"
