"""`verify` on a terminal, and as Markdown for a pull request."""

from collections.abc import Iterator, Sequence

from rashomon.text import plural
from rashomon.verify.document import WORST_FIRST, Result, State, Verification, Verified
from rashomon.verify.work import KINDS, Kind
from rashomon.views.columns import Sheet, fit
from rashomon.views.markdown import code_span
from rashomon.views.words import alarm_label, short_id

_STYLES: dict[State, str] = {
    "passed": "green",
    "failed": "bold red",
    "partial": "yellow",
    "stale": "yellow",
    "none": "dim",
}
_MARKS: dict[State, str] = {"passed": "✅", "failed": "❌", "partial": "🟡", "stale": "⚠️", "none": "❔"}
_UNMET: dict[State, str] = {
    "failed": "failed on this code",
    "partial": "passed only in part",
    "stale": "ran only on other code",
    "none": "left no proof on record",
}
_NAMES: dict[Kind, str] = {"tests": "the tests", "lint": "lint", "types": "the type check", "build": "the build"}
_MOST_PATHS = 5
_MOST_ROWS = 100  # a comment on a pull request is limited in size
_INDENT = len("  tests  partial  ")


def _shown(commit: Verified, required: Sequence[Kind]) -> list[Kind]:
    return [kind for kind in KINDS if kind in required or commit.checks[kind].command]


def _some(paths: list[str], markdown: bool) -> str:
    names = [" ".join(path.split()) for path in paths[:_MOST_PATHS]]
    more = f" and {len(paths) - _MOST_PATHS:,} more" if len(paths) > _MOST_PATHS else ""
    return ", ".join(map(code_span, names) if markdown else names) + more


def _remarks(result: Result, markdown: bool = False) -> Iterator[str]:
    if result.why:
        yield code_span(result.why) if markdown else result.why
    if material := result.differs[: len(result.differs) - len(result.harmless)]:
        yield f"differs: {_some(material, markdown)}"
    if result.harmless:
        yield f"differs, harmlessly: {_some(result.harmless, markdown)}"


def _run(result: Result) -> str:
    return ": ".join(filter(None, (result.command, result.summary)))


def _counted(alarms: dict[str, int]) -> list[str]:
    return [" ".join(alarm_label(kind).split()) + f" ×{count}" * (count > 1) for kind, count in alarms.items()]


def _headline(verification: Verification, required: Sequence[Kind]) -> str:
    last = verification.commits[-1]
    if not (unmet := verification.unmet(required)):
        return f"{last.commit[:7]} is verified: {', '.join(required)} passed on this code."
    reasons = "; ".join(f"{_NAMES[kind]} {_UNMET[last.checks[kind].state]}" for kind in unmet)
    return f"{last.commit[:7]} is not verified: {reasons}."


def print_verification(verification: Verification, required: Sequence[Kind], advice: str) -> None:
    sheet = Sheet()
    for commit in verification.commits:
        sheet.line((commit.commit[:7], "bold"), " ", fit(commit.subject, sheet.width - 8))
        if commit.sessions:
            sheet.paragraph(f"written by {', '.join(map(short_id, commit.sessions))}", "dim", 2)
        if alarms := verification.alarms_of(commit.sessions):
            where = "that session" if len(commit.sessions) == 1 else "those sessions"
            sheet.paragraph(f"alarms anywhere in {where}: {', '.join(_counted(alarms))}", "bold red", 2)
        for kind in _shown(commit, required):
            result = commit.checks[kind]
            state = (f"{result.state:<9}", _STYLES[result.state])
            sheet.line(f"  {kind:<7}", state, fit(_run(result), sheet.width - _INDENT))
            for remark in _remarks(result):
                sheet.paragraph(remark, "", _INDENT)
    sheet.line()
    unmet = verification.unmet(required)
    sheet.paragraph(_headline(verification, required), "bold red" if unmet else "green")
    if unmet:
        sheet.paragraph(advice, "dim")


def verification_markdown(verification: Verification, required: Sequence[Kind]) -> str:
    """The heading is about the last commit, which is what would be merged. The table has the worst first."""
    mark = "❌" if verification.unmet(required) else "✅"
    lines = [f"### rashomon: {mark} {_headline(verification, required)}", ""]
    sessions = list(dict.fromkeys(session for commit in verification.commits for session in commit.sessions))
    if alarms := verification.alarms_of(sessions):
        lines += [f"**Alarms in the sessions that wrote this:** {', '.join(map(code_span, _counted(alarms)))}", ""]
    lines += _table(verification.commits[::-1], required)
    written = f"Written by {plural(len(sessions), 'session')}. " if sessions else ""
    return "\n".join([*lines, "", f"{written}This guards against mistakes, not against a forger.", ""])


def _table(commits: list[Verified], required: Sequence[Kind]) -> list[str]:
    rows = [(commit, kind, commit.checks[kind]) for commit in commits for kind in _shown(commit, required)]
    rows.sort(key=lambda row: WORST_FIRST.index(row[2].state))
    lines = ["| State | Check | Commit | Run | Remarks |", "|---|---|---|---|---|"]
    for commit, kind, result in rows[:_MOST_ROWS]:
        name = f"{commit.commit[:7]} {code_span(fit(commit.subject, 50)) if commit.subject else ''}"
        run, remarks = code_span(_run(result)) if result.command else "", "; ".join(_remarks(result, markdown=True))
        lines.append(f"| {_MARKS[result.state]} {result.state} | {kind} | {name} | {run} | {remarks} |")
    return lines + (["", f"And {len(rows) - _MOST_ROWS:,} more rows."] if len(rows) > _MOST_ROWS else [])
