"""What the template is given. Text from the session is empty when excerpts are off, and anchors are only numbers."""

from collections import Counter

import msgspec
from markupsafe import Markup

_OUTCOME_TONES = {
    "ok": "good", "failed": "bad", "denied": "bad", "interrupted": "doubt", "running": "doubt", "no result": "doubt",
}  # fmt: skip


class Remark(msgspec.Struct):
    """A claim's verdict, or a finding."""

    anchor: str
    tone: str  # good, bad, doubt or none
    word: str
    label: str
    why: str
    turn: str
    quote: str = ""
    where: str = ""  # for a claim outside the closing message
    evidence: "CallView | None" = None
    diff: "list[tuple[str, str]]" = []
    standing: str = ""  # alarm, or dismissed


class Said(msgspec.Struct):
    body: Markup
    remarks: list[Remark]


class CallView(msgspec.Struct):
    anchor: str
    number: int
    tool: str
    outcome: str
    subject: str
    detail: str  # the whole subject, if one line does not hold it
    output: str
    facts: list[str]
    is_edit: bool
    edit: list[tuple[str, str]]  # the lines that it took out and put in, each with its style
    cited_by: list[Remark] = []
    subagent: "SubagentView | None" = None

    @property
    def stands_out(self) -> bool:
        return bool(self.cited_by or self.subagent) or self.tone in ("bad", "doubt")

    @property
    def tone(self) -> str:
        return _OUTCOME_TONES.get(self.outcome, "none")

    @property
    def back_links(self) -> list[tuple[Remark, str]]:
        """One for each claim or finding that rests on it, worded so that no two read alike."""
        seen: Counter[str] = Counter()
        links = []
        for remark in self.cited_by:
            words = ", ".join(filter(None, (remark.turn, remark.where))) + f": {remark.label}"
            seen[words] += 1
            links.append((remark, f"{words} ({seen[words]})" if seen[words] > 1 else words))
        return links

    @property
    def opened(self) -> bool:
        """Evidence is on show, except for an edit that went well, whose output says nothing more."""
        return any(remark.tone != "good" or not self.is_edit for remark in self.cited_by)


class Run(msgspec.Struct):
    """Calls in a row. A long run of routine ones is folded away."""

    calls: list[CallView]
    folded: bool
    tools: str


class SubagentView(msgspec.Struct):
    title: str
    cost: str
    runs: list[Run]
    reports: list[Said]


class FilePatch(msgspec.Struct):
    path: str
    added: int
    removed: int
    lines: list[tuple[str, str]]  # each with its style
    status: str = ""  # created or deleted
    calls: list[CallView] = []


class TurnView(msgspec.Struct):
    anchor: str
    title: str
    verdict: str
    facts: list[str]
    prompt: str
    said: list[Said]
    remarks: list[Remark]  # findings, and unbacked claims made elsewhere
    backed_elsewhere: list[Remark]
    notes: list[str]
    runs: list[Run]
    subagents: list[SubagentView]  # those whose starting call is not in this turn
    patches: list[FilePatch]
    tone: str = "none"
    number: int = 0
    context: str = ""  # what a program put in the prompt beside the person's words
    failed: list[CallView] = []


class Page(msgspec.Struct):
    verdict: str
    headline: str
    session: str
    facts: list[str]
    figures: list[tuple[str, str]]
    concerns: list[Remark]
    notes: list[str]
    turns: list[TurnView]
    left_turns: list[TurnView]
    excerpts: bool
    tone: str = "none"
