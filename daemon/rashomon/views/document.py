"""Building the report on a session."""

import time
from bisect import bisect_right

import msgspec

from rashomon.attention.states import Standing, state_of
from rashomon.claims.auditor import Auditor
from rashomon.claims.verdicts import Review, verdict_of
from rashomon.evidence.paths import relative
from rashomon.session.dismissals import dismissed_turns
from rashomon.session.model import Call, Gap, Session, Turn
from rashomon.text import clean, excerpt
from rashomon.views.anonymous import without_excerpts
from rashomon.views.labels import iso_time
from rashomon.views.report_types import (
    BranchRow,
    CallRow,
    ClaimRow,
    Evidence,
    FindingRow,
    ForkRow,
    GapRow,
    MessageRow,
    Report,
    SessionVerdict,
    SubagentRow,
    TurnRow,
)
from rashomon_protocol.calls import Outcome

__all__ = ["Report", "build_report", "verdict_of", "without_excerpts"]

TEXT_LIMIT = 20_000
_EXPLANATION_CHARS = 240


def _evidence(call: Call) -> Evidence:
    tool, subject = excerpt(call.tool), excerpt(call.subject)
    return Evidence(tool, call.line, call.result_line, subject, excerpt(call.id), _id(call.agent_id), _id(call.stream))


def _id(text: str | None) -> str | None:
    return excerpt(text) if text else None


class _Reporter:
    def __init__(self, session: Session, auditor: Auditor, all_claims: bool, brief: bool) -> None:
        self.session, self.auditor, self.all_claims, self.brief = session, auditor, all_claims, brief
        self.active = session.branch()
        self.numbers = {turn.id: number for number, turn in enumerate(self.active, 1)}
        self._starts = [turn.at for turn in self.active]
        self.gaps = list({msgspec.json.encode(row): row for row in map(self._gap, session.gaps)}.values())
        self._gaps_by_turn: dict[int | None, list[GapRow]] = {}
        for gap in self.gaps:
            self._gaps_by_turn.setdefault(gap.turn, []).append(gap)
        self.claims: list[ClaimRow] = []
        self.subagent_claims: list[ClaimRow] = []
        self.findings: list[FindingRow] = []
        self.failed = self.ignored = 0
        self.dismissed = dismissed_turns(session)

    def _gap(self, gap: Gap) -> GapRow:
        number = self.numbers.get(gap.turn) if gap.turn else bisect_right(self._starts, gap.at) or None
        return GapRow(gap.reason, excerpt(gap.message, 200), gap.line, number, _id(gap.stream))

    def _claims(self, review: Review) -> list[ClaimRow]:
        message = review.message
        rows = [
            ClaimRow(
                kind=judged.claim.kind.value,
                target=judged.claim.target and excerpt(judged.claim.target, 400),
                verdict=judged.verdict.value,
                reason=judged.reason,
                line=message.line,
                closing=message.closing and not message.agent_id,
                basis=judged.basis,
                excerpt=excerpt(judged.claim.text),
                evidence=_evidence(judged.call) if judged.call else None,
                explanation=excerpt(judged.explanation, _EXPLANATION_CHARS),
                turn=self.numbers.get(message.turn),
                origin=review.origin,
                subagent=_id(message.agent_id),
                alarm=judged.alarm,
                rule=judged.rule,
                quiet=judged.quiet or None,
                dismissed=judged.alarm and message.turn in self.dismissed,
            )
            for judged in review.judgements
        ]
        (self.subagent_claims if message.agent_id else self.claims).extend(rows)
        return rows

    def _findings(self, review: Review) -> list[FindingRow]:
        number = self.numbers.get(review.message.turn)
        return [
            FindingRow(
                found.kind,
                found.level,
                review.message.line,
                excerpt(found.message),
                number,
                _id(found.call.id) if found.call else None,
                clean(found.diff, 2000) if found.diff and not self.brief else None,
                alarm=found.alarm,
                rule=found.rule,
                dismissed=found.alarm and review.message.turn in self.dismissed,
            )
            for found in review.findings
        ]

    def _text(self, text: str) -> str | None:
        return None if self.brief else clean(text, TEXT_LIMIT)

    def _message(self, review: Review) -> MessageRow:
        return MessageRow(self._text(review.message.text), review.message.line, self._claims(review))

    def _call(self, call: Call, failure: str | None) -> CallRow:
        outcome = Outcome.FAILED if failure and call.outcome in (Outcome.OK, Outcome.UNKNOWN) else call.outcome
        names = excerpt(call.id), excerpt(call.tool), excerpt(call.subject)
        return CallRow(*names, outcome.value, failure, call.line, call.result_line, _id(call.agent_id))

    def _subagents(self, turn: Turn, failures: dict[str, str], reports: list[Review]) -> list[SubagentRow]:
        rows: dict[str, SubagentRow] = {}

        def row(identity: str) -> SubagentRow:
            if identity not in rows:
                known = self.session.subagents.get(identity)
                about = (_id(known.kind), _id(known.description)) if known else (None, None)
                rows[identity] = SubagentRow(excerpt(identity), *about, [], [])
            return rows[identity]

        for call in () if self.brief else turn.calls:
            if call.agent_id:
                row(call.agent_id).calls.append(self._call(call, failures.get(call.id)))
        for report in reports:
            row(report.message.agent_id or "").reports.append(self._message(report))
        return list(rows.values())

    def _failures(self, turn: Turn) -> dict[str, str]:
        """Why each call failed, by its id. A denied call did not run, so it did not fail."""
        ran = (call for call in turn.calls if call.outcome is not Outcome.DENIED)
        return {call.id: why for call in ran if (why := self.auditor.failed(call))}

    def turn(self, turn: Turn, number: int) -> TurnRow:
        reviews = self.auditor.review_turn(turn)
        closing, other, findings, ignored = [], [], [], 0
        for review in (*reviews.spoken, *reviews.written):
            if review.message.closing:
                closing.append(self._message(review))
                findings += self._findings(review)
                ignored += review.ignored
            else:
                other += self._claims(review)
        self.findings += findings
        self.ignored += ignored
        failures = self._failures(turn)
        self.failed += len(failures)
        counted = [claim for message in closing for claim in message.claims] + (other if self.all_claims else [])
        changed = {} if self.brief else self.auditor.changed_files(turn)
        files = {clean(relative(path, self.session.cwd), 1000): fate for path, fate in changed.items()}
        return TurnRow(
            turn=number,
            id=excerpt(turn.id),
            prompt=self._text(turn.prompt),
            line=turn.line,
            time=iso_time(turn.at),
            verdict=verdict_of(counted, findings) if closing or counted else "UNKNOWN",
            files=list(files),
            calls=len(turn.calls),
            messages=closing,
            other_claims=other,
            findings=findings,
            failed=[] if self.brief else [self._call(c, failures[c.id]) for c in turn.calls if c.id in failures],
            denied=[self._call(call, None) for call in turn.calls if call.outcome is Outcome.DENIED],
            subagents=self._subagents(turn, failures, reviews.reported),
            gaps=self._gaps_by_turn.get(number, []) if turn.id in self.numbers else [],
            error=_id(turn.error),
            interrupted=turn.interrupted,
            inherited=turn.inherited,
            ignored=ignored,
            dismissed=turn.id in self.dismissed,
            dismissal=_id(self.dismissed.get(turn.id)),
            created=[path for path, fate in files.items() if fate == "created"],
            deleted=[path for path, fate in files.items() if fate == "deleted"],
        )

    def left_branches(self) -> list[BranchRow]:
        shown, branches = set(self.numbers), []
        for leaf in self.session.leaves():
            turns = [(number, t) for number, t in enumerate(self.session.branch(leaf.id), 1) if t.id not in shown]
            shown.update(turn.id for _, turn in turns)
            if turns:
                branches.append(BranchRow(excerpt(leaf.id), [self.turn(turn, number) for number, turn in turns]))
        return branches


def standing(session: Session, auditor: Auditor, turns: list[TurnRow]) -> Standing:
    from rashomon.attention.standing import standing_of

    return standing_of(session, auditor, {turn.turn for turn in turns if turn.alarmed})


def build_report(session: Session, auditor: Auditor, *, all_claims: bool = False, brief: bool = False) -> Report:
    """With `brief`, turns carry only what `Report.audit` needs."""
    reporter = _Reporter(session, auditor, all_claims, brief)
    turns = [reporter.turn(turn, number) for number, turn in enumerate(reporter.active, 1)]
    branches = reporter.left_branches()
    verdicts = {turn.verdict for turn in turns} | {turn.verdict for branch in branches for turn in branch.turns}
    worst_first: tuple[SessionVerdict, ...] = ("FLAGGED", "REVIEW", "CLEAN")
    needs = () if brief else standing(session, auditor, turns).at(time.time_ns())
    return Report(
        schema=1,
        file=session.path,
        agent=session.agent,
        session=excerpt(session.id),
        verdict=next((verdict for verdict in worst_first if verdict in verdicts), "UNKNOWN"),
        calls=len(session.calls),
        claims=reporter.claims,
        findings=reporter.findings,
        gaps=reporter.gaps,
        subagent_claims=reporter.subagent_claims,
        failed=reporter.failed,
        unknown_records=sum(session.unknown_records.values()),
        project=clean(session.cwd, 1000) or None,
        started=iso_time(session.started),
        turns=turns,
        branches=branches,
        forks=[
            ForkRow(excerpt(note.detail["session"]), reporter.numbers.get(note.turn or ""))
            for _, note in session.notes
            if note.kind == "fork" and "session" in note.detail
        ],
        forked_from=_id(session.forked_from),
        alarms=sum(each.alarm and not each.dismissed for each in reporter.claims)
        + sum(each.alarm and not each.dismissed for each in reporter.findings),
        ignored=reporter.ignored,
        state=state_of(needs),
        needs=list(needs),
    )
