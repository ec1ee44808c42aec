"""The document behind `report` and `audit`. Every string in it is already redacted and printable."""

import msgspec

from rashomon.attention.states import Need, State
from rashomon.claims.verdicts import NOT_CHECKED
from rashomon.claims.verdicts import SessionVerdict as SessionVerdict
from rashomon.views.words import UNCHECKED as UNCHECKED


class Evidence(msgspec.Struct):
    tool: str
    line: int | None
    result_line: int | None
    excerpt: str | None
    call: str
    subagent: str | None = None
    side_file: str | None = None  # the lines count in this file beside the session's, not in the session's own


class _Alarming(msgspec.Struct, kw_only=True):
    alarm: bool = False  # the default recap shows it
    rule: str = ""  # the rule that decided it
    dismissed: bool = False

    @property
    def standing(self) -> str:
        return " (alarm, dismissed)" if self.dismissed else " (alarm)" if self.alarm else ""


class ClaimRow(_Alarming):
    kind: str
    target: str | None
    verdict: str
    reason: str
    line: int | None
    closing: bool
    basis: str
    excerpt: str | None
    evidence: Evidence | None
    explanation: str | None
    turn: int | None  # None off the active branch
    origin: str = "message"  # or commit-message, pr-body
    subagent: str | None = None
    quiet: str | None = None  # the rule by which an unbacked claim is no alarm

    @property
    def word(self) -> str:
        """The verdict as views show it."""
        return UNCHECKED if self.reason in NOT_CHECKED else self.verdict

    @property
    def is_questioned(self) -> bool:
        """Whether it shows a fault of the agent's."""
        return self.word not in ("EVIDENCED", UNCHECKED)


class FindingRow(_Alarming):
    kind: str
    level: str
    line: int | None
    message: str
    turn: int | None
    call: str | None = None
    diff: str | None = None


class GapRow(msgspec.Struct):
    reason: str
    message: str
    line: int | None
    turn: int | None
    side_file: str | None = None


class CallRow(msgspec.Struct):
    id: str
    tool: str
    subject: str | None
    outcome: str
    summary: str | None  # why it failed, if it did
    line: int | None
    result_line: int | None
    subagent: str | None = None


class MessageRow(msgspec.Struct):
    text: str | None
    line: int | None
    claims: list[ClaimRow]


class SubagentRow(msgspec.Struct):
    id: str
    kind: str | None
    description: str | None
    calls: list[CallRow]
    reports: list[MessageRow]


class TurnRow(msgspec.Struct):
    turn: int
    id: str
    prompt: str | None
    line: int | None
    time: str | None
    verdict: SessionVerdict
    files: list[str]  # relative to the project, where they are inside it
    calls: int
    messages: list[MessageRow]  # the closing ones
    other_claims: list[ClaimRow]  # made mid-turn, in commit messages and in PR bodies
    findings: list[FindingRow]
    failed: list[CallRow]
    denied: list[CallRow]
    subagents: list[SubagentRow]
    gaps: list[GapRow]
    error: str | None = None
    interrupted: bool = False
    inherited: bool = False
    ignored: int = 0  # claims and findings of its closing messages that config left out
    dismissed: bool = False
    dismissal: str | None = None  # the reason that the person gave
    created: list[str] = []  # among `files`
    deleted: list[str] = []

    @property
    def claims(self) -> list[ClaimRow]:
        return [claim for message in self.messages for claim in message.claims]

    @property
    def alarmed(self) -> bool:
        return any(each.alarm for each in self.claims) or any(each.alarm for each in self.findings)


class BranchRow(msgspec.Struct):
    """A branch that was left. `turns` are those after it parts from the active one."""

    leaf: str
    turns: list[TurnRow]


class ForkRow(msgspec.Struct):
    session: str
    turn: int | None


class _Totals(msgspec.Struct, kw_only=True):
    alarms: int = 0  # those that were not dismissed
    ignored: int = 0  # claims and findings of closing messages that config left out


class Audit(_Totals):
    schema: int
    file: str | None
    agent: str
    session: str
    verdict: SessionVerdict
    calls: int
    claims: list[ClaimRow]
    findings: list[FindingRow]
    gaps: list[GapRow]
    subagent_claims: list[ClaimRow]  # what subagents told their parent; `line` counts in the subagent's file
    failed: int
    unknown_records: int
    project: str | None
    started: str | None

    def remarks(self) -> list[str]:
        """What a count of backed claims leaves out."""
        unchecked = sum(claim.closing and claim.word == UNCHECKED for claim in self.claims)
        counts = (
            (self.alarms, "alarm" if self.alarms == 1 else "alarms"),
            (unchecked, UNCHECKED),
            (self.ignored, "ignored by config"),
        )
        return [f"{count:,} {what}" for count, what in counts if count]


class Report(Audit):
    turns: list[TurnRow]
    branches: list[BranchRow]
    forks: list[ForkRow]
    forked_from: str | None
    state: State = State.DONE  # as in `inbox`
    needs: list[Need] = []

    def audit(self) -> Audit:
        return Audit(**{name: getattr(self, name) for name in Audit.__struct_fields__})
