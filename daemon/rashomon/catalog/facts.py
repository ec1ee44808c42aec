"""What a session is looked up and grouped by: its branches, commits and models."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from rashomon.evidence.facts import MAY_HAVE_PASSED, Digest, Job, State
from rashomon.session.model import Call, Session
from rashomon.text import excerpt
from rashomon.views.labels import is_dated
from rashomon.views.report_types import ClaimRow, FindingRow, Report
from rashomon_protocol.calls import Usage
from rashomon_protocol.records import Moment
from rashomon_store.index import TurnCounts

_NAME_CHARS = 200
_DETACHED = ("HEAD", "detached")
_ENTERS_BRANCH = re.compile(
    r"git (?:checkout (?:-q )?-[bB]|switch(?: -q)?(?: -[cC]| --create)?) (\w[\w./+@#-]*)(?: |$)"
)


def _entered(digest: Digest) -> Iterator[str]:
    for action in digest.actions:
        if action.state in MAY_HAVE_PASSED and (found := _ENTERS_BRANCH.match(" ".join(action.options.words))):
            yield found[1]
    yield from (run.branch for run in digest.runs if run.branch)


def branches(
    session: Session, digest_of: Callable[[Call], Digest], may_keep: Callable[[Moment], bool]
) -> tuple[str, ...]:
    """The git branches that it worked on, the latest last. Most clients name only the first, so commands count too."""
    seen = [(at, 0, name) for name, at in session.git_branches.items()]
    for call in session.calls.values():
        # A subagent's branch can be looked up, but is not where the session stands.
        seen += [
            (0 if call.agent_id else call.started, 1, n) for n in _entered(digest_of(call)) if may_keep(call.started)
        ]
    seen.sort(key=lambda each: each[:2])
    names = (excerpt(name, _NAME_CHARS) for at, by_call, name in reversed(seen) if by_call or may_keep(at))
    return tuple(reversed(dict.fromkeys(name for name in names if name not in _DETACHED)))


def commits(session: Session, digest_of: Callable[[Call], Digest]) -> tuple[str, ...]:
    """The hashes that git printed for the session's own commits, usually shortened."""
    own = (call for turn in session.turns.values() if not turn.inherited for call in turn.calls)
    made = (run for call in own for run in digest_of(call).runs if run.intent.job is Job.COMMIT)
    refs = (ref for run in made if run.state is State.PASSED for ref in run.refs)
    return tuple(dict.fromkeys(ref for ref in refs if re.fullmatch("[0-9a-f]{7,64}", ref)))


def main_model(usages: Iterable[Usage]) -> str:
    """The model that answered most often, leaving subagents and side requests aside."""
    answers = Counter(usage.model for usage in usages if not (usage.agent_id or usage.side))
    return excerpt(answers.most_common(1)[0][0], _NAME_CHARS) if answers else ""


def mark(session: Session) -> str:
    """Why it is not ordinary work."""
    if any(part.startswith("rashomon-replay-") for part in PurePath(session.cwd).parts):
        return "replay"
    return "unused fork" if session.forked_from and all(turn.inherited for turn in session.turns.values()) else ""


def turn_counts(session: Session, report: Report) -> Iterator[TurnCounts]:
    """For the session's own turns on its active branch."""
    usages: dict[str | None, list[Usage]] = defaultdict(list)
    for usage in session.usage.values():
        usages[usage.turn].append(usage)
    rows: dict[int | None, list[ClaimRow | FindingRow]] = defaultdict(list)
    every: list[ClaimRow | FindingRow] = [*report.claims, *report.findings]
    for row in every:
        rows[row.turn].append(row)
    usual = main_model(session.usage.values())
    for number, turn in enumerate(session.branch(), 1):
        if not turn.inherited:
            claims = [row for row in rows[number] if isinstance(row, ClaimRow) and row.closing]
            yield TurnCounts(
                time=next((moment for moment in (turn.at, session.started) if is_dated(moment)), 0),
                model=main_model(usages[turn.id]) or usual,
                claims=len(claims),
                backed=sum(claim.verdict == "EVIDENCED" for claim in claims),
                alarms=sum(row.alarm and not row.dismissed for row in rows[number]),
            )
