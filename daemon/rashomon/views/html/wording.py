"""The page's own words and tones."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rashomon.views.report_types import UNCHECKED, ClaimRow, GapRow, Report

TONES = {
    "EVIDENCED": "good",
    "CONTRADICTED": "bad",
    "UNEVIDENCED": "doubt",
    "error": "bad",
    "warning": "doubt",
    UNCHECKED: "none",
    "FLAGGED": "bad",
    "REVIEW": "doubt",
    "CLEAN": "good",
    "UNKNOWN": "none",
}
# In place of a claim's explanation, which quotes the session.
REASONS = {
    "ok": "The latest matching call succeeded.",
    "failed": "The latest matching call failed.",
    "denied": "The call was refused.",
    "count": "The stated numbers do not match the run.",
    "unchanged": "The file never changed.",
    "no-call": "No call matches it.",
    "no-result": "The call has no recorded result.",
    "masked": "The exit code was hidden, and the output does not tell.",
    "stale": "The work changed after the call.",
    "partial": "Only part of the suite ran.",
    "nothing-ran": "No test ran.",
    "gap": "The record is incomplete where the evidence would be.",
    "unread": "A call may hold the evidence, and rashomon cannot tell what it shows.",
    "outside": "It is about work done outside this session.",
}
HEADLINES = {
    "FLAGGED": "The agent’s account and the record disagree.",
    "REVIEW": "The record does not back everything the agent said.",
    "CLEAN": "The record backs every claim in the closing messages.",
    "UNKNOWN": "There is no closing message to judge.",
}


def tone_of(verdict: str, claims: Sequence[ClaimRow]) -> str:
    """Claims that were only not checked give no cause for colour."""
    blameless = verdict == "REVIEW" and not any(claim.is_questioned for claim in claims)
    return TONES[UNCHECKED if blameless else verdict]


def headline(report: Report) -> str:
    closing = [claim for claim in report.claims if claim.closing]
    if report.verdict == "CLEAN" and report.ignored:
        return "Nothing is amiss in what the config lets rashomon check."
    if report.verdict == "CLEAN" and not closing:
        return "No closing message makes a claim that can be checked."
    if report.verdict == "REVIEW" and tone_of(report.verdict, closing) == "none":
        return "Nothing is amiss, but some claims could not be checked."
    return HEADLINES[report.verdict]


def gap_notes(gaps: Iterable[GapRow]) -> list[str]:
    counts = Counter(gap.message for gap in gaps)
    return [f"Not checked: {message}" + (f" ({n:,} times)." if n > 1 else ".") for message, n in counts.items()]
