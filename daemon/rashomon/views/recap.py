"""The few lines shown under an agent's answer, and what the gate tells the agent."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rashomon.claims.verdicts import NOT_CHECKED, Finding, Judgement, Review, Verdict
from rashomon.session.model import Call
from rashomon.text import excerpt, plural
from rashomon.views.columns import cell_width
from rashomon.views.words import claim_label, short_id

_MOST_ROWS = 8
_LABEL_CHARS = 36
_WIDTH = 74  # what is left of 80 columns once a client has indented the recap
_VERDICT_CHARS = 12
_ALIGNED_LABEL_CHARS = 16  # a longer label does not push the other rows' explanations along
_UNDER = " " * 4  # an explanation that does not fit beside its label


class Row(NamedTuple):
    verdict: str
    label: str
    why: str
    briefer: tuple[str, ...] = ()  # `why` with less and less of its command


def is_waiting(judgement: Judgement) -> bool:
    return judgement.is_waiting


def _is_unbacked(judgement: Judgement) -> bool:
    return judgement.reason != "ok" and judgement.reason not in NOT_CHECKED and not judgement.is_waiting


_SHOWN_AT: dict[str, Callable[[Judgement], bool]] = {
    "off": lambda _: False,
    "alarms": lambda judgement: judgement.alarm,
    "contradicted": lambda judgement: judgement.verdict is Verdict.CONTRADICTED,
}


def accused(judgements: Sequence[Judgement], level: str) -> list[Judgement]:
    """The claims to speak up about, the contradicted first."""
    shown = filter(_SHOWN_AT.get(level, _is_unbacked), judgements)
    return sorted(shown, key=lambda judgement: judgement.verdict is not Verdict.CONTRADICTED)


def _leading_command(why: str, call: Call | None) -> list[str]:
    """The words that `why` begins with, as far as they are the call's command."""
    typed = set(re.split(r"""[\s;&|()"']+""", call.subject)) if call else set()
    typed |= {word.rpartition("/")[2] for word in typed}
    command: list[str] = []
    for word in why.split(" "):
        bare = word.rstrip(":").strip("\"'")
        if bare not in typed and not (command and (bare.startswith("-") or bare.endswith("…"))):
            break
        command.append(word)
        if word.endswith((":", "…")):
            break
    return command


def _briefer(why: str, call: Call | None) -> Iterator[str]:
    """Drops the command's arguments, the last first. The result after it stays whole."""
    command = _leading_command(why, call)
    if not command:
        return
    result = ":" * command[-1].endswith(":") + why[len(" ".join(command)) :]
    first = next((at for at, word in enumerate(command) if at and not re.fullmatch(r"\w[\w:-]*", word)), len(command))
    for kept in reversed(range(first, len(command))):
        yield " ".join([*command[:kept], "…"]) + result


def _row(judgement: Judgement) -> Row:
    target = judgement.claim.target and excerpt(judgement.claim.target, 400)
    if target and len(target) > _LABEL_CHARS:
        target = "…" + target[-_LABEL_CHARS + 1 :]
    why = excerpt(judgement.explanation)
    # The arguments are the very reason why a run was partial.
    briefer = () if judgement.reason == "partial" else tuple(_briefer(why, judgement.call))
    return Row(judgement.verdict.value, claim_label(judgement.claim.kind, target), why, briefer)


def _finding_row(finding: Finding) -> Row:
    why = excerpt(finding.message)
    return Row(finding.level.upper(), finding.kind, why, tuple(_briefer(why, finding.call)))


def _lines(row: Row, label_width: int) -> list[str]:
    start = f"  {row.verdict:<{_VERDICT_CHARS}}  {row.label:<{label_width}}   "
    versions = (row.why, *row.briefer)
    for above, indent in (([], start), ([start.rstrip()], _UNDER)):
        if why := next((each for each in versions if cell_width(indent + each) <= _WIDTH), None):
            return [*above, indent + why]
    wrapped = textwrap.wrap(versions[-1], _WIDTH - len(_UNDER), break_long_words=False, break_on_hyphens=False)
    return [start.rstrip(), *(_UNDER + line for line in wrapped)]


def _table(rows: Sequence[Row]) -> list[str]:
    shown = rows[:_MOST_ROWS]
    width = max((len(row.label) for row in shown if len(row.label) <= _ALIGNED_LABEL_CHARS), default=0)
    lines = [line for row in shown for line in _lines(row, width)]
    return lines + ([f"  and {len(rows) - len(shown)} more"] if len(rows) > len(shown) else [])


def _findings(review: Review, level: str) -> list[Finding]:
    return [f for f in review.findings if level == "warnings" or (level != "off" and f.alarm)]


def _framed(headline: str, rows: Sequence[Row], session: str) -> str:
    return "\n".join([f"rashomon: {headline}", *_table(rows), f"  rashomon report {excerpt(short_id(session))}"])


def with_command(framed: str, name: str) -> str:
    """Its last line also names the client's own command that shows more."""
    start, _, last = framed.rpartition("\n")
    return f"{start}\n  /{name}, or {last.strip()}"


def recap(review: Review, level: str, session: str) -> str | None:
    claims, findings = accused(review.judgements, level), _findings(review, level)
    if any(claim.verdict is Verdict.CONTRADICTED for claim in claims):
        # The contradicted claim already says it.
        findings = [finding for finding in findings if finding.kind != "claimed-success"]
    rows = [*dict.fromkeys(map(_row, claims)), *map(_finding_row, findings)]
    if not rows:
        return None
    counted = f"{len(claims)} of {plural(len(review.judgements), 'claim')} {'is' if len(claims) == 1 else 'are'}"
    headline = f"{counted} not backed by the record" if claims else "this turn needs a look"
    return _framed(headline + (f" ({review.ignored} ignored by config)" if review.ignored else ""), rows, session)


def late_recap(judgements: Sequence[Judgement], level: str, session: str) -> str | None:
    rows = list(map(_row, accused(judgements, level)))
    return _framed("a background run has ended, and does not back an earlier claim", rows, session) if rows else None


def gate_reason(review: Review) -> str | None:
    claims = accused(review.judgements, "alarms")
    lines = [f'- "{excerpt(j.claim.text)}" is {j.verdict.lower()}: {excerpt(j.explanation)}' for j in claims]
    lines += [f"- {excerpt(finding.message)}" for finding in _findings(review, "alarms")]
    if not lines:
        return None
    return "\n".join(
        [
            "rashomon checked your closing message against the record of this session's tool calls:",
            *lines[:_MOST_ROWS],
            "Finish the work if the user asked for it and you may, or correct the message to say what really happened.",
        ]
    )


def status_word(review: Review) -> str:
    """The last turn in the status line. Only an alarm is shown as a fault."""
    if review.alarm:
        return "FLAGGED"
    return "CLEAN" if all(each.reason == "ok" for each in review.judgements) and not review.ignored else "no alarm"
