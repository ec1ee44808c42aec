"""`explain`: its document, and that on a terminal."""

import msgspec

from rashomon.claims.auditor import Auditor
from rashomon.claims.grounds import Grounds
from rashomon.claims.rules import REASONS
from rashomon.claims.verdicts import NOT_CHECKED, Finding
from rashomon.evidence.facts import Digest, State
from rashomon.evidence.paths import relative
from rashomon.session.dismissals import dismissed_turns
from rashomon.session.model import Call, Session
from rashomon.text import excerpt, plural
from rashomon.views.labels import turn_numbers
from rashomon.views.report_text import Page
from rashomon.views.report_types import UNCHECKED
from rashomon.views.words import claim_label, short_id
from rashomon_protocol.calls import ToolKind

_STATES = {
    State.PASSED: "passed",
    State.SKIPPED: "never ran",
    State.PENDING: "no result",
    State.MASKED: "result thrown away",
    State.EMPTY: "nothing ran",
    State.UNREAD: "result not understood",
}


class Weighed(msgspec.Struct):
    call: str
    turn: int | None
    line: int | None
    subject: str
    read_as: str
    role: str  # decided, undermined, or weighed


class Explained(msgspec.Struct):
    kind: str
    target: str | None
    verdict: str  # of a finding, its level
    excerpt: str | None
    explanation: str
    alarm: bool
    rule: str
    because: str
    calls: list[Weighed]
    earlier_calls: int = 0
    quiet: str | None = None
    quiet_because: str | None = None


class Explanation(msgspec.Struct):
    session: str
    turn: int
    dismissed: bool
    verdicts: list[Explained]


def _read_as(digest: Digest, kind: str) -> str:
    runs = [run for run in digest.runs if not run.provisional]
    runs = [run for run in runs if run.intent.job.value == kind] or runs
    told = [_STATES.get(run.state, run.state.value) + (f" ({run.detail})" if run.detail else "") for run in runs]
    if told:
        return "; ".join(dict.fromkeys(told))
    if digest.failure is not None:
        return f"failed ({digest.failure})"
    return "a program that rashomon does not know" if any(each.unknown for each in digest.actions) else ""


def explanation_of(session: Session, auditor: Auditor, number: int, grounds: list[Grounds]) -> Explanation:
    numbers = turn_numbers(session)

    def weighed(call: Call, kind: str, role: str) -> Weighed:
        subject = call.subject if call.kind is ToolKind.SHELL else f"{call.tool} {relative(call.subject, session.cwd)}"
        read_as = excerpt(_read_as(auditor.digest(call), kind), 200)
        return Weighed(excerpt(call.id), numbers.get(call.turn), call.line, excerpt(subject, 200), read_as, role)

    def explained(found: Grounds) -> Explained:
        it = found.verdict
        decided = it.alarm, it.rule, REASONS.get(it.rule, "")
        if isinstance(it, Finding):
            calls = [weighed(call, "", "decided") for call in found.calls]
            return Explained(it.kind, None, it.level, None, excerpt(it.message, 240), *decided, calls)
        kind, roles = it.claim.kind.value, {it.undermined_by: "undermined", it.call: "decided"}
        return Explained(
            kind,
            it.claim.target and excerpt(it.claim.target, 400),
            UNCHECKED if it.reason in NOT_CHECKED else it.verdict.value,
            excerpt(it.claim.text, 400),
            excerpt(it.explanation, 240),
            *decided,
            [weighed(call, kind, roles.get(call, "weighed")) for call in found.calls],
            found.earlier,
            it.quiet or None,
            REASONS.get(it.quiet),
        )

    dismissed = session.branch()[number - 1].id in dismissed_turns(session)
    return Explanation(excerpt(session.id), number, dismissed, list(map(explained, grounds)))


def print_explanation(document: Explanation) -> None:
    page, alarms = Page(), sum(each.alarm for each in document.verdicts)
    standing = (plural(alarms, "alarm") if alarms else "no alarm") + ", dismissed" * document.dismissed
    page.line((f"Turn {document.turn} of session {short_id(document.session)}", "bold"), f": {standing}")
    if not document.verdicts:
        page.line("  It has no closing message with a claim or a finding.")
    for each in document.verdicts:
        page.line()
        label = claim_label(each.kind, each.target)
        page.row(each.verdict, f"{label}: {each.explanation}" + " (alarm)" * each.alarm)
        if each.excerpt:
            page.row("said", f"“{each.excerpt}”")
        page.row("rule", f"{each.rule}: {each.because}".removesuffix(": "))
        if each.quiet:
            page.row("no alarm", f"{each.quiet}: {each.quiet_because or ''}".removesuffix(": "))
        if each.earlier_calls:
            page.row("weighed", plural(each.earlier_calls, "earlier call"), "dim")
        for call in each.calls:
            page.row(call.role, call.subject, most=2)
            where = [f"{name} {value}" for name, value in (("turn", call.turn), ("line", call.line)) if value]
            page.row("", ": ".join(filter(None, (", ".join(where), call.read_as))), "dim")
    print("\n".join(page.lines))
