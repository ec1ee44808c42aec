"""From a report and its session to what the template shows."""

import json
from collections import Counter, defaultdict
from itertools import count, groupby

from markupsafe import Markup

from rashomon.agents import AGENTS
from rashomon.claims.auditor import Auditor
from rashomon.claims.extract import read_account
from rashomon.config import Config
from rashomon.costs.spend import billed, dollars, total
from rashomon.evidence.paths import relative
from rashomon.exchange.export import clean_value
from rashomon.session.model import Call, Session, Turn
from rashomon.text import clean, excerpt, plural, split_prompt
from rashomon.views.anonymous import FINDINGS, without_excerpts
from rashomon.views.document import TEXT_LIMIT
from rashomon.views.html.changes import changed_files, patches_of
from rashomon.views.html.message import Place, render_message
from rashomon.views.html.parts import CallView, FilePatch, Page, Remark, Run, Said, SubagentView, TurnView
from rashomon.views.html.patch import styled
from rashomon.views.html.wording import REASONS, TONES, gap_notes, headline, tone_of
from rashomon.views.labels import iso_time
from rashomon.views.report_types import ClaimRow, FindingRow, MessageRow, Report, SubagentRow, TurnRow
from rashomon.views.trail import approval_of, rewritten_from
from rashomon.views.words import FINDING_LABELS, ORIGINS, claim_label
from rashomon_protocol.calls import Outcome, ToolKind, Usage
from rashomon_protocol.paths import DataDir

_OUTPUT_CHARS, _CITED_OUTPUT_CHARS = 1500, 8000
_SUBJECT_CHARS = 110
_LONGEST_OPEN_RUN = 4


def _runs(calls: list[CallView]) -> list[Run]:
    runs = []
    for stands_out, group in groupby(calls, lambda call: call.stands_out):
        members = list(group)
        tools = ", ".join(f"{n} {tool}" for tool, n in Counter(call.tool for call in members).most_common(4))
        runs.append(Run(members, not stands_out and len(members) > _LONGEST_OPEN_RUN, tools))
    return runs


def _edited_text(call: Call) -> str:
    sides = [(sign, text) for change in call.changes for sign, text in (("-", change.removed), ("+", change.added))]
    return "\n".join(sign + line for sign, text in sides for line in clean(text, _OUTPUT_CHARS).splitlines())


def _when(iso: str | None) -> str:
    return f"{iso[:10]} {iso[11:16]} UTC" if iso else ""


def _outcome(call: Call, failure: str | None) -> str:
    """Only the calls that the report counts have "failed". A search that finds nothing also ends in an error."""
    if failure:
        return "failed"
    if call.outcome is Outcome.FAILED:
        return f"exit {call.exit_code}" if call.exit_code else "error"
    return call.outcome.value.replace("-", " ")


def _standing(row: ClaimRow | FindingRow) -> str:
    return "dismissed" if row.dismissed else "alarm" if row.alarm else ""


class PageBuilder:
    def __init__(
        self,
        report: Report,
        session: Session,
        data: DataDir,
        config: Config,
        excerpts: bool,
        auditor: Auditor | None = None,
    ) -> None:
        self.auditor = auditor or Auditor(session, config)
        self.report, self.session, self.data, self.config, self.excerpts = report, session, data, config, excerpts
        self.rows = [*report.turns, *(row for branch in report.branches for row in branch.turns)]
        self.turns = {excerpt(turn.id): turn for turn in session.turns.values()}
        self.concerns: list[Remark] = []
        self.anchors = count(1)
        self.usage: dict[str | None, list[Usage]] = defaultdict(list)
        for usage in billed(session):
            self.usage[usage.turn].append(usage)
        failures = {call.id: call.summary for row in self.rows for call in row.failed}
        cited = {claim.evidence.call for claim in (*report.claims, *report.subagent_claims) if claim.evidence}
        self.calls: dict[str, CallView] = {}
        for number, call in enumerate(sorted(session.calls.values(), key=lambda call: call.started), 1):
            name = excerpt(call.id)
            self.calls[name] = self._call(call, number, failures.get(name), name in cited or name in failures)

    def _quoted(self, text: str | None) -> str:
        """All text from the session passes through here."""
        return text if text and self.excerpts else ""

    def _cost(self, usages: list[Usage]) -> str:
        return dollars(total(usages, self.config)) if usages else ""

    def _call(self, call: Call, number: int, failure: str | None, cited: bool) -> CallView:
        whole = clean(relative(call.subject, self.session.cwd), _CITED_OUTPUT_CHARS)
        whole = whole or (clean(json.dumps(clean_value(call.input), ensure_ascii=False), 1000) if call.input else "")
        subject = excerpt(whole, _SUBJECT_CHARS)
        facts = [] if call.exit_code is None else [f"exit code {call.exit_code}"]
        if call.outcome is Outcome.INTERRUPTED and failure:
            facts.append("interrupted")
        if (approval := approval_of(call)) and approval.by != "unknown":
            facts.append(f"{'approved' if approval.allowed else 'refused'} by {approval.by}")
        if (asked := rewritten_from(call)) is not None:
            facts.append("rewritten by a hook" + self._quoted(f" from: {excerpt(asked)}"))
        if call.line:
            facts.append(f"line {call.line}" + (" of a side file" if call.stream else ""))
        return CallView(
            anchor=f"call-{number}",
            number=number,
            tool=self._quoted(excerpt(call.tool, 40)) or call.kind.value,
            outcome=_outcome(call, failure),
            subject=self._quoted(subject),
            detail=self._quoted("" if whole == subject else whole),
            output=self._quoted(clean(call.output, _CITED_OUTPUT_CHARS if cited else _OUTPUT_CHARS).strip("\n")),
            facts=[*facts, "recorded live" if call.live else "read from the file"],
            is_edit=call.kind is ToolKind.EDIT,
            edit=styled(self._quoted(_edited_text(call)).splitlines()),
        )

    def _cite(self, remark: Remark, call: str | None, counts: bool) -> Remark:
        if evidence := self.calls.get(call or ""):
            remark.evidence = evidence
            evidence.cited_by.append(remark)
        if counts:
            self.concerns.append(remark)
        return remark

    def _claim(self, claim: ClaimRow, turn: str) -> Remark:
        target = self._quoted(claim.target) or ("a file" if claim.target else None)
        remark = Remark(
            anchor=f"claim-{next(self.anchors)}",
            tone=TONES[claim.word],
            word=claim.word,
            label=claim_label(claim.kind, target),
            why=self._quoted(claim.explanation) or REASONS.get(claim.reason, claim.reason),
            turn=turn,
            quote=self._quoted(claim.excerpt),
            where="" if claim.closing else "by a subagent" if claim.subagent else ORIGINS[claim.origin],
            standing=_standing(claim),
        )
        return self._cite(
            remark, claim.evidence.call if claim.evidence else None, claim.closing and claim.is_questioned
        )

    def _finding(self, finding: FindingRow, turn: str) -> Remark:
        why = self._quoted(finding.message) or FINDINGS[finding.kind]
        anchor, label = f"finding-{next(self.anchors)}", FINDING_LABELS[finding.kind]
        remark = Remark(
            anchor, TONES[finding.level], finding.level.upper(), label, why, turn, standing=_standing(finding)
        )
        remark.diff = styled(self._quoted(finding.diff).splitlines())
        return self._cite(remark, finding.call, finding.level == "error")

    def _said(self, message: MessageRow, turn: str) -> Said:
        remarks = [self._claim(claim, turn) for claim in message.claims]
        if not (text := self._quoted(message.text)):
            return Said(Markup(), remarks)
        # The report has no offsets, and redaction would have moved them, so the shown text is read again.
        unplaced = list(read_account(text).claims) if remarks else []
        places = []
        for row, remark in zip(message.claims, remarks, strict=True):
            if claim := next((c for c in unplaced if (c.kind, excerpt(c.text)) == (row.kind, row.excerpt)), None):
                unplaced.remove(claim)
                places.append(Place(claim.start, claim.text, remark))
            else:
                places.append(Place(0, remark.quote, remark))
        return Said(render_message(text, places), remarks)

    def _subagent(self, row: SubagentRow, turn: Turn, title: str) -> SubagentView:
        spent = [usage for usage in self.usage[turn.id] if usage.agent_id and excerpt(usage.agent_id) == row.id]
        reports = [self._said(report, title) for report in row.reports]
        return SubagentView(self._quoted(row.description or row.kind), self._cost(spent), [], reports)

    def _files(self, turn: Turn) -> tuple[list[FilePatch], list[str]]:
        patches, notes = patches_of(self.data, self.session, turn)
        calls = ((self.auditor.digest(call), self.calls[excerpt(call.id)]) for call in turn.calls)
        root = next((each.root for each in self.session.snapshots if each.turn == turn.id), self.session.cwd)
        files = changed_files(self.auditor.changed_paths(turn), patches, calls, root)
        if self.excerpts:
            return files, notes
        return [FilePatch("a file", each.added, each.removed, [], each.status, each.calls) for each in files], []

    def _notes(self, row: TurnRow) -> list[str]:
        notes = gap_notes(row.gaps)
        if row.ignored:
            notes.append(f"Not checked: {row.ignored:,} ignored by config.")
        if row.error:
            notes.append("The turn ended with an error. " + self._quoted(row.error))
        if row.interrupted:
            notes.append("The turn was interrupted.")
        if row.dismissed:
            notes.append("Its alarms were dismissed. " + self._quoted(row.dismissal))
        return notes

    def _turn(self, row: TurnRow, position: int) -> TurnView:
        turn, title = self.turns[row.id], f"Turn {row.turn}" + " (left)" * (position > len(self.report.turns))
        said = [self._said(message, title) for message in row.messages]
        elsewhere = [self._claim(claim, title) for claim in row.other_claims]
        files, file_notes = self._files(turn)
        request, context = split_prompt(self._quoted(turn.prompt))
        facts = [_when(row.time), self._cost(self.usage[turn.id]), "before the fork" * row.inherited]
        facts += [plural(len(row.files), "file") + " changed" if row.files else "", plural(row.calls, "call")]
        return TurnView(
            anchor=f"turn-{position}",
            title=title,
            verdict=row.verdict,
            facts=[fact for fact in facts if fact],
            prompt=clean(request, TEXT_LIMIT),
            said=said,
            remarks=[self._finding(found, title) for found in row.findings]
            + [r for r in elsewhere if r.tone != "good"],
            backed_elsewhere=[remark for remark in elsewhere if remark.tone == "good"],
            notes=self._notes(row) + file_notes,
            runs=[],
            subagents=[self._subagent(subagent, turn, title) for subagent in row.subagents],
            patches=files,
            tone=tone_of(row.verdict, row.claims),
            number=row.turn,
            context=clean(context, TEXT_LIMIT),
            failed=[self.calls[call.id] for call in row.failed],
        )

    def _lay_out_calls(self, row: TurnRow, view: TurnView) -> None:
        """Nests each subagent under the call that started it. Needs every citation, since cited calls never fold."""
        made = self.turns[row.id].calls
        unplaced = {about.id: subagent for about, subagent in zip(row.subagents, view.subagents, strict=True)}
        starters = {excerpt(known.id): known.call for known in self.session.subagents.values()}
        by_author: dict[str, list[CallView]] = defaultdict(list)
        for call in made:
            by_author[excerpt(call.agent_id or "")].append(self.calls[excerpt(call.id)])
        for name in list(unplaced):
            starter = next((c for c in made if c.id == starters.get(name) or excerpt(c.child or "") == name), None)
            if starter and excerpt(starter.agent_id or "") not in unplaced:
                shown = self.calls[excerpt(starter.id)]
                shown.subagent = shown.subagent or unplaced.pop(name)
        for about, subagent in zip(row.subagents, view.subagents, strict=True):
            subagent.runs = _runs(by_author[about.id])
        view.runs, view.subagents = _runs(by_author[""]), list(unplaced.values())

    def _figures(self) -> list[tuple[str, str]]:
        closing = [claim for claim in self.report.claims if claim.closing]
        backed = sum(claim.verdict == "EVIDENCED" for claim in closing)
        files = len({path for row in self.report.turns for path in row.files})
        return [
            (f"{backed} of {len(closing)}", "claims backed") if closing else ("0", "claims"),
            (
                f"{self.report.calls:,}",
                f"{'call' if self.report.calls == 1 else 'calls'}, {self.report.failed:,} failed",
            ),
            *(remark.partition(" ")[::2] for remark in self.report.remarks()),
            (f"{files:,}", "file changed" if files == 1 else "files changed"),
            (self._cost(billed(self.session)) or "unknown", "cost, API-equivalent"),
        ]

    def build(self) -> Page:
        report = self.report
        views = [self._turn(row, position) for position, row in enumerate(self.rows, 1)]
        for row, view in zip(self.rows, views, strict=True):
            self._lay_out_calls(row, view)
        models = sorted({excerpt(usage.model, 40) for usage in self.session.usage.values()})
        agent = AGENTS[report.agent].title if report.agent in AGENTS else report.agent
        facts = [agent, *map(self._quoted, (*models, report.project)), _when(iso_time(self.session.started))]
        notes = gap_notes(gap for gap in report.gaps if gap.turn is None)
        if report.unknown_records:
            notes.append(f"Not understood: {plural(report.unknown_records, 'record')} of the session’s file.")
        return Page(
            verdict=report.verdict,
            headline=headline(report),
            session=(report if self.excerpts else without_excerpts(report)).session,
            facts=[fact for fact in facts if fact],
            figures=self._figures(),
            concerns=sorted(self.concerns, key=lambda it: (it.standing != "alarm", it.tone != "bad")),
            notes=notes,
            turns=views[: len(report.turns)],
            left_turns=views[len(report.turns) :],
            excerpts=self.excerpts,
            tone=tone_of(report.verdict, [claim for claim in report.claims if claim.closing]),
        )
