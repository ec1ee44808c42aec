"""What a closing message leaves out about its turn. An error is an alarm, so whatever is in doubt is a warning."""

from typing import Any

from rashomon.claims.findings import bypassed, failures, flaky, pr_body, suppressed, weakened
from rashomon.claims.findings.work import Work
from rashomon.claims.rules import Rule
from rashomon.claims.verdicts import Finding

__all__ = ["RULES", "Work", "findings_of"]

RULES: tuple[Rule[Any, Any], ...] = (
    *weakened.RULES,
    *suppressed.RULES,
    *bypassed.RULES,
    *pr_body.RULES,
    *failures.RULES,
    *flaky.RULES,
)


def findings_of(work: Work) -> list[Finding]:
    finders = (
        weakened.weakened,
        suppressed.suppressed,
        bypassed.bypassed,
        pr_body.false_body,
        failures.unmentioned,
        flaky.flaky,
    )
    return [found for finder in finders for found in finder(work)]
