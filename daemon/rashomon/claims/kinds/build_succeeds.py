"""The build works."""

from rashomon.claims.cases import ClaimKind
from rashomon.claims.checks import rules
from rashomon.claims.checks.case import CheckCase
from rashomon.claims.model import Kind

KIND = ClaimKind(Kind.BUILD_SUCCEEDS, CheckCase, (*rules.RAN, *rules.GREEN, rules.stale, rules.warnings, rules.passed))
