"""`eval` on a terminal."""

from rashomon.exchange.evaluation import PROBLEMS, Evaluation
from rashomon.text import plural
from rashomon.views.columns import Column, Sheet

METRICS = {
    "selection_accuracy": "selection accuracy",
    "argument_f1": "argument F1",
    "sequence_accuracy": "sequence accuracy",
    "redundant_rate": "redundant calls",
    "required_call_recall": "required-call recall",
}
_COLUMNS = (Column("ENTRY"), Column("STATUS"), Column("CALL", right=True), Column("EXPECTED", gives_way=True))


def print_evaluation(result: Evaluation) -> None:
    sheet = Sheet()
    minimum = "" if result.min_score is None else f" (minimum {result.min_score:.1%})"
    optional = f", {result.optional_calls} optional and not scored" if result.optional_calls else ""
    outcome = ("PASSED", "green") if result.passed else ("FAILED", "bold red")
    facts = f"  {plural(result.calls, 'call')}{optional}"
    if result.passed and result.min_score is None:  # then the score had no part in it
        sheet.line(outcome, "  no required call failed or is missing, and none is forbidden")
        sheet.line(f"Likeness to the gold: {result.score:.1%}", (f" (no minimum set){facts}", "dim"))
    else:
        sheet.line(outcome, (f"  score {result.score:.1%}", "bold"), minimum, (facts, "dim"))
    for name, label in METRICS.items():
        value = getattr(result.metrics, name)
        sheet.line(f"  {label:<21}", "   n/a" if value is None else f"{value:>6.1%}")
    if result.checks:
        sheet.line()
        rows = []
        for check in result.checks:
            style = "bold red" if check.status in PROBLEMS else "green" if check.status == "met" else "yellow"
            rows.append((check.entry, (check.status, style), str(check.call or "-"), check.expected))
        heading, *lines = sheet.layout(_COLUMNS, rows)
        sheet.line(heading)
        for check, line in zip(result.checks, lines, strict=True):
            sheet.line(line)
            if check.status == "differs":
                sheet.paragraph(f"made: {check.found}", "dim", indent=2)
            if check.status in PROBLEMS and check.note:
                sheet.paragraph(check.note, "dim", indent=2)
    if result.problems:
        sheet.line()
        sheet.line(("Why it failed", "bold"))
        for problem in result.problems:
            sheet.paragraph(problem, indent=2)
