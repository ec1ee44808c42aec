"""Coverage reports, wherever they are printed."""

import re

from rashomon.evidence.facts import Coverage, Digest, Job
from rashomon.patterns import compiled
from rashomon.text import strip_escapes
from rashomon_protocol.calls import ToolKind

MAX_FIGURES = 400
READ_CHARS = 20_000  # of the output's end
_NUMBER = r"(?<![\w.])\d{1,3}(?:\.\d{1,4})?"
_HEADERS = ("overage", "% Stmts", "% Funcs", "% Lines", " Cover", "% | Total", "lines......")
_TOTALS = (
    r"(?m)^[ |>\[]{0,8}(?:(?:TOTAL|[tT]otal|All files|all files)\b(?! (?:time|tests))"
    r"|(?:Lines?|Statements|Branch(?:es)?|Functions|lines|branches|functions)(?: [cC]overage)?[ .]{0,12}:"
    rf"|{_NUMBER}% (?:\| Total|coverage,)|TOTAL\]|Coverage report generated|Required test coverage).{{0,200}}"
)
_PACKAGE = rf"coverage: ({_NUMBER})% of statements"
# A number with its sign, or a cell in a table that has the sign in its header.
_FIGURE = rf"{_NUMBER}(?= ?%(?!\]))|(?<=[| ]){_NUMBER}(?= +\|)"


def read(digest: Digest) -> Coverage | None:
    call = digest.call
    if call.kind is not ToolKind.SHELL or "%" not in call.output:
        return None
    output = call.output[-READ_CHARS:]
    if not any(header in output for header in _HEADERS) and "cov" not in call.subject[:500].lower():
        return None
    output = strip_escapes(output)
    totals = _figures("\n".join(re.findall(_TOTALS, output)))
    if not totals and len(packages := re.findall(_PACKAGE, output)) == 1:
        totals = (float(packages[0]),)
    figures = _figures(output)
    measured = bool(totals) or any(run.intent.job is Job.TESTS for run in digest.runs)
    return Coverage(totals, figures, measured) if figures else None


def _figures(text: str) -> tuple[float, ...]:
    numbers = dict.fromkeys(map(float, compiled(_FIGURE).findall(text)))
    return tuple(number for number in numbers if number <= 100)[:MAX_FIGURES]
