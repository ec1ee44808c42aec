"""`report` and `audit` on a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from rashomon.text import plural, split_prompt
from rashomon.views.columns import Cell, Sheet, cell_width
from rashomon.views.report_types import (
    UNCHECKED,
    Audit,
    CallRow,
    ClaimRow,
    FindingRow,
    GapRow,
    MessageRow,
    Report,
    TurnRow,
)
from rashomon.views.words import ORIGINS, STYLES, claim_label, short_id

_MESSAGE_LINES = 12
_PROMPT_LINES = 3
_MOST_CALLS = 10
_GUTTER = 14


class Page:
    """Rows of a label and wrapped text."""

    def __init__(self) -> None:
        self.sheet = Sheet()
        self.lines: list[str] = []

    def line(self, *cells: Cell) -> None:
        self.lines.append(self.sheet.render(cells))

    def _wrap(self, text: str, room: int) -> Iterator[str]:
        for line in text.expandtabs(4).split("\n"):
            if cell_width(line) <= room:
                yield line
            else:
                columns = max(8, room * len(line) // cell_width(line))
                yield from textwrap.wrap(line, columns, break_on_hyphens=False)

    def row(self, label: str, text: str, style: str = "", indent: int = 2, most: int | None = None) -> None:
        lines = [line for line in self._wrap(text, self.sheet.width - indent - _GUTTER) if line.strip()]
        if most and len(lines) > most + 1:
            lines = [*lines[:most], f"… {len(lines) - most} more lines"]
        for line in lines or [""]:
            self.line(" " * indent, (label, STYLES.get(label, "dim")), " " * (_GUTTER - len(label)), (line, style))
            label = ""

    def claim(self, claim: ClaimRow, indent: int = 2, quote: bool = False) -> None:
        label = claim_label(claim.kind, claim.target)
        if not claim.closing and not claim.subagent:
            label += f" ({ORIGINS[claim.origin]})"
        self.row(claim.word, f"{label}: {claim.explanation or claim.reason}{claim.standing}", indent=indent)
        if (quote or claim.is_questioned) and claim.excerpt:
            self.row("", f"“{claim.excerpt}”", "dim", indent)
        if (quote or claim.is_questioned) and (where := _lines(claim)):
            self.row("", where, "dim", indent)

    def findings(self, findings: Sequence[FindingRow], claims: Iterable[ClaimRow]) -> None:
        """Leaves out warnings about a call that a contradicted claim already points at."""
        shown = {claim.evidence.call for claim in claims if claim.evidence and claim.verdict == "CONTRADICTED"}
        for finding in findings:
            if finding.level == "error" or finding.call not in shown:
                self.row(finding.level, f"{finding.kind}: {finding.message}{finding.standing}")
            if finding.diff:
                self.row("", finding.diff, "dim", most=_MESSAGE_LINES)

    def gap(self, gap: GapRow) -> None:
        where = f"{gap.side_file or ''} line {gap.line}: ".lstrip() if gap.line else ""
        self.row(UNCHECKED, f"gap: {where}{gap.message}")

    def calls(self, calls: Sequence[CallRow], indent: int = 2) -> None:
        for call in calls[:_MOST_CALLS]:
            subject = call.subject or ""
            if call.summary and subject[:20] and call.summary.startswith(subject[:20]):
                text = call.summary
            else:
                text = f"{call.tool} {subject}".strip() + (f": {call.summary}" if call.summary else "")
            self.row(call.outcome, text, indent=indent, most=2)
        if len(calls) > _MOST_CALLS:
            self.row("", f"… and {len(calls) - _MOST_CALLS} more; `rashomon trail` lists every call", "dim", indent)

    def message(self, label: str, message: MessageRow, indent: int = 2) -> None:
        if message.text:
            self.row(label, message.text, indent=indent, most=_MESSAGE_LINES)
        for claim in message.claims:
            self.claim(claim, indent)

    def turn(self, turn: TurnRow) -> None:
        self.line()
        facts = plural(turn.calls, "call") + (", before the fork" if turn.inherited else "")
        self.line((f"Turn {turn.turn}", "bold"), "  ", _verdict(turn.verdict, turn.claims), "  ", (facts, "dim"))
        if turn.prompt:
            self.row("prompt", split_prompt(turn.prompt)[0], most=_PROMPT_LINES)
        marked = {*turn.created, *turn.deleted}
        changed = [path for path in turn.files if path not in marked]
        for label, files in (("changed", changed), ("created", turn.created), ("deleted", turn.deleted)):
            if files:
                self.row(label, ", ".join(files), most=_PROMPT_LINES)
        self.calls([call for call in (*turn.failed, *turn.denied) if not call.subagent])
        for subagent in turn.subagents:
            about = subagent.description or subagent.kind or subagent.id
            self.row("subagent", f"{about} ({plural(len(subagent.calls), 'call')})")
            self.calls(sorted(subagent.calls, key=lambda call: call.outcome == "ok"), indent=4)
            for report in subagent.reports:
                self.message("reported", report, indent=4)
        for claim in turn.other_claims:
            if claim.is_questioned:
                self.claim(claim)
        for message in turn.messages:
            self.message("said", message)
        if turn.error or turn.interrupted:
            self.row("ended", "by an interrupt" if turn.interrupted else f"with an error: {turn.error}")
        self.remarks(turn)

    def remarks(self, turn: TurnRow) -> None:
        self.findings(turn.findings, turn.claims)
        if turn.ignored:
            self.row(UNCHECKED, f"{turn.ignored} ignored by config (`claims.ignore`)")
        if turn.dismissed:
            self.row("dismissed", turn.dismissal or "no reason was given")
        for gap in turn.gaps:
            self.gap(gap)

    def heading(self, audit: Audit, name: str) -> None:
        closing = [claim for claim in audit.claims if claim.closing]
        backed = sum(claim.verdict == "EVIDENCED" for claim in closing)
        self.line(_verdict(audit.verdict, closing), "  ", (name, "bold"))
        claims = f"{backed} of {plural(len(closing), 'claim')} backed" if closing else "no claims"
        facts = [audit.agent, f"{plural(audit.calls, 'call')}, {audit.failed} failed", claims]
        facts += audit.remarks()
        if audit.unknown_records:
            facts.append(plural(audit.unknown_records, "unknown record"))
        for line in self._wrap(" · ".join(facts), self.sheet.width - 2):
            self.line((f"  {line}", "dim"))


def _verdict(verdict: str, claims: Sequence[ClaimRow]) -> Cell:
    """Claims that were only not checked give no cause for colour."""
    blameless = verdict == "REVIEW" and not any(claim.is_questioned for claim in claims)
    return verdict, STYLES[UNCHECKED if blameless else verdict]


def _lines(claim: ClaimRow) -> str:
    evidence = claim.evidence
    places = [
        ("claim", claim.line),
        ("call", evidence and evidence.line),
        ("result", evidence and evidence.result_line),
    ]
    found = ", ".join(f"{name} {line}" for name, line in places if line)
    side = (
        f" (call and result in {evidence.side_file})" if evidence and evidence.side_file and not claim.subagent else ""
    )
    return f"lines: {found}{side}" if found else ""


def print_report(report: Report) -> None:
    page = Page()
    page.heading(report, f"session {short_id(report.session)}" + (f" in {report.project}" if report.project else ""))
    for need in report.needs:
        page.row(need.state.value, need.line)
    if report.forked_from:
        page.row("forked from", short_id(report.forked_from))
    for fork in report.forks:
        page.row("forked to", short_id(fork.session) + (f" at turn {fork.turn}" if fork.turn else ""))
    for gap in report.gaps:
        if gap.turn is None:
            page.gap(gap)
    for turn in report.turns:
        page.turn(turn)
    for branch in report.branches:
        page.line()
        page.line((f"A branch that was left (leaf {short_id(branch.leaf)})", "bold underline"))
        for turn in branch.turns:
            page.turn(turn)
    print("\n".join(page.lines))


def last_turn_text(report: Report) -> str:
    """Its claims with their evidence, for someone who has the conversation in front of them."""
    if not report.turns:
        return "rashomon: this session has no turn yet."
    page, turn = Page(), report.turns[-1]
    backed = sum(claim.verdict == "EVIDENCED" for claim in turn.claims)
    claims = f"{backed} of {plural(len(turn.claims), 'claim')} backed" if turn.claims else "no claims"
    page.line(f"rashomon: turn {turn.turn}, {plural(turn.calls, 'call')}, {claims}")
    for claim in turn.claims:
        page.claim(claim, quote=True)
    page.remarks(turn)
    page.line(f"  Every turn: rashomon report {short_id(report.session)}")
    return "\n".join(page.lines)


def print_audit(audit: Audit, all_claims: bool) -> None:
    page = Page()
    page.heading(audit, audit.file or audit.session)
    for claim in audit.claims:
        if claim.closing or all_claims:
            page.claim(claim, quote=True)
    page.findings(audit.findings, (claim for claim in audit.claims if claim.closing))
    for gap in audit.gaps:
        page.gap(gap)
    others = [*audit.subagent_claims, *([] if all_claims else (c for c in audit.claims if not c.closing))]
    if unbacked := sum(claim.is_questioned for claim in others):
        page.row("also", f"{plural(unbacked, 'unbacked claim')} mid-turn or by subagents: see `rashomon report`", "dim")
    print("\n".join(page.lines))
