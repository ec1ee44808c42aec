"""`audit --markdown`: a table for a pull request."""

import re

from rashomon.views.report_types import UNCHECKED, Audit
from rashomon.views.words import claim_label, short_id

_MARKS = {"EVIDENCED": "✅", "CONTRADICTED": "❌", "UNEVIDENCED": "❔", "error": "❌", "warning": "⚠️", UNCHECKED: "➖"}


def code_span(text: str) -> str:
    """A code span, in which session text can be no link, mention or HTML."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}".replace("|", "\\|")


def audit_markdown(audit: Audit, all_claims: bool) -> str:
    rows = [
        (
            f"{_MARKS[c.word]} {c.word}{c.standing}",
            claim_label(c.kind, c.target and code_span(c.target)),
            c.explanation or c.reason,
            c.line,
        )
        for c in audit.claims
        if c.closing or all_claims
    ]
    rows += [(f"{_MARKS[f.level]} {f.level}{f.standing}", f.kind, f.message, f.line) for f in audit.findings]
    rows += [(f"{_MARKS[UNCHECKED]} {UNCHECKED}", f"gap ({gap.reason})", gap.message, gap.line) for gap in audit.gaps]
    lines = [f"### rashomon: {audit.verdict} ({audit.agent} session {code_span(short_id(audit.session))})", ""]
    if rows:
        lines += ["| Verdict | Claim | The record | Line |", "|---|---|---|--:|"]
        lines += [f"| {verdict} | {claim} | {code_span(why)} | {line or ''} |" for verdict, claim, why, line in rows]
    else:
        lines.append("No claims to check.")
    if remarks := audit.remarks():
        lines += ["", f"{', '.join(remarks)}."]
    return "\n".join(lines) + "\n"
