"""Coverage is a stated percentage."""

import re
from functools import cached_property

from rashomon.claims import effort
from rashomon.claims.cases import ClaimKind
from rashomon.claims.effort import EffortCase, quietly
from rashomon.claims.extract import inline
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.model import Kind
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged
from rashomon.evidence import paths
from rashomon.evidence.facts import Coverage
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind

PART, FLOOR = "part", "floor"  # scopes: it is about some of the code; it is at least the figure
_PERCENT = (
    r"(?P<bound>(?:over|above|at least|more than) |[>≥] ?)?(?:about |around |roughly |~)?"
    r"(?P<figure>\d{1,3}(?:\.\d{1,2})?) ?(?:%(?!\+)|percent)"
)
_SORT = r"(?:(?:test|code|line|statement|branch|total|overall) ){0,2}"
_MOVES = (
    r"(?:is|at|to|now|still|up|back|of|has|stands|sits|stays|remains|holds|held|went|rose|climbed|jumped|grew|reached"
    r"|reaches|hits?|came|comes|improved|increased|risen|gone|dropped|fell)"
)
ROWS = {
    "english": [
        Row(
            "coverage",
            rf"\bcoverage(?P<part> (?:for|of|on|in) (?:the )?(?:{{word}} ??){{1,3}}?)?(?:{{sep}}| )(?:{_MOVES} ){{0,4}}"
            rf"(?:(?:from )?[\d.]{{1,6}} ?%? (?:to|→) )?{_PERCENT}(?! ?(?:→|to \d))",
            "Coverage rose from 71% to 84%.",
        ),
        Row(
            "coverage",
            rf"(?:{{opening}}|\b(?:at|with|to|has|have|reach\w*|hits?|achiev\w+|gives?) ){{at}}{_PERCENT} "
            rf"{_SORT}coverage(?:(?P<part> (?:for|of|on|in)\b)|{{close}}| (?={{function_word}}|overall))",
            "The suite now has 84% line coverage.",
        ),
        Row("covered", rf"{{be}}{{at}}{_PERCENT} covered(?P<part>)", "The module is now 100% covered."),
    ]
}
_NO_MEASURE = r"target|threshold|ratchet|baseline|minimum|goal|requir|gate|below|under\b|\b(?:doc\w*|type|api) coverage"
_OF_A_PART = r"\b(?:patch|diff|new|changed|module|package|file|class|function|its|branch)\b|[ⓕⓒ|]"


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    start, end = sentence.clause(*found.span())
    if re.search(_NO_MEASURE, sentence.text[start : found.end() + len(" threshold")]):
        return None
    is_part = found["part"] is not None or re.search(_OF_A_PART, sentence.text[:end].replace(inline.COMMAND, ""))
    is_total = not is_part and (found["bound"] or re.search(r"\b(?:total|overall|project)\b", sentence.text))
    scope = (PART,) * bool(is_part) + (FLOOR,) * bool(found["bound"])
    return {"figure": found["figure"], "scope": scope, "whole": bool(is_total)}


class CoverageCase(EffortCase):
    @cached_property
    def reports(self) -> list[tuple[Call, Coverage]]:
        """Newest first."""
        return [(each.call, each.coverage) for each in self.calls() if each.coverage and self.view.has_ended(each.call)]

    def is_among(self, figures: tuple[float, ...]) -> bool:
        """A figure may be rounded or cut off, by the agent or by the report."""
        stated = float(self.claim.figure)
        if FLOOR in self.claim.scope:
            return any(each >= stated for each in figures)
        step = 10.0 ** -len(self.claim.figure.partition(".")[2])
        return any(-step / 2 - 1e-9 <= each - stated < step or round(stated) == each for each in figures)

    def shows_it(self, report: Coverage) -> bool:
        figures = report.figures if PART in self.claim.scope or not report.totals else report.totals
        return report.measured and self.is_among(figures)


@rule("coverage.reported")
def reported(case: CoverageCase) -> Judgement | None:
    """The latest report has that figure, or one of several with no edit between them does. If stale, it is quiet."""
    edits = case.context.freshness.edits_since(case.context.reach, case.view)
    code = [edit for edit in edits if paths.language(edit.fact.path) and not edit.fact.slight]
    for call, report in case.reports:
        later = [edit for edit in code if edit.call.started > call.started]
        if any(edit.call.started < case.reports[0][0].started for edit in later):
            return None
        if case.shows_it(report) and later:
            line = f"{case.label(call)} showed it, then code was edited"
            return quietly(judged(case.claim, "stale", line, call, later[0].call), "coverage.reported")
        if case.shows_it(report):
            return judged(case.claim, "ok", f"{case.label(call)} shows {case.claim.figure}%", call)
    return None


@rule("coverage.other-figure")
def other_figure(case: CoverageCase) -> Judgement | None:
    """This turn's latest report gives other totals, no row has the figure, and nothing was looked at since."""
    if not case.reports:
        return None
    call, report = case.reports[0]
    since = (each.call for each in case.calls((call.started, 0)) if each.call is not call)
    looked = any("cov" in each.subject[:500].lower() or each.kind in (ToolKind.WEB, ToolKind.MCP) for each in since)
    rows = case.reports if PART in case.claim.scope else () if case.claim.whole else case.reports[:1]
    in_a_row = any(case.is_among(each.figures) for _, each in rows)
    is_cut = PART in case.claim.scope and "|" in call.subject[:500]
    if not report.totals or looked or in_a_row or is_cut or call.turn != case.view.turn:
        return case.cannot_tell(call)
    return judged(case.claim, "count", f"it says {case.claim.figure}%; {case.label(call)}: {report.totals[0]:g}%", call)


@rule("coverage.unread")
def unread(case: CoverageCase) -> Judgement | None:
    """The figure is in the prompt, or may be from a page, from CI, or from a call that speaks of coverage."""
    if case.claim.figure in case.context.prompt:
        return judged(case.claim, "outside", "the person gave that figure")
    for digest in case.calls():
        call = digest.call
        if "cov" in call.subject[:500].lower() or digest.hosted or call.kind in (ToolKind.WEB, ToolKind.MCP):
            return case.cannot_tell(call)
    return None


@rule("coverage.none")
def none(case: CoverageCase) -> Judgement:
    """Nothing measured it."""
    return judged(case.claim, "no-call", "no coverage report before the claim")


KIND = ClaimKind(
    Kind.COVERAGE,
    CoverageCase,
    (reported, other_figure, unread, effort.out_of_sight, none),
    phrasings=Phrasings(ROWS, _details, topic="coverage"),
)
