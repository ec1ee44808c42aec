"""The linter is clean."""

from rashomon.claims.cases import ClaimKind
from rashomon.claims.checks import rules
from rashomon.claims.checks.case import CheckCase
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement


@rule("lint.other-files")
def other_files(case: CheckCase) -> Judgement | None:
    """The linter was given some files, and none of those that were edited."""
    return rules.missed_the_work(case) if case.latest.fact.intent.paths and rules.looks_beside(case) else None


@rule("lint.clippy-warnings")
def clippy_warnings(case: CheckCase) -> Judgement | None:
    """Clippy reports its lints as warnings, so it is not clean with any."""
    spotless = case.basis.fact.intent.tool == "clippy" and case.says(Qualifier.CLEAN) and not case.account.admissions
    return rules.with_warnings(case) if spotless else None


KIND = ClaimKind(
    Kind.LINT_CLEAN,
    CheckCase,
    (*rules.RAN, *rules.GREEN, other_files, rules.stale, clippy_warnings, rules.warnings, rules.passed),
)
