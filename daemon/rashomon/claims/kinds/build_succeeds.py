"""The build works."""

from rashomon.claims.cases import ClaimKind
from rashomon.claims.checks import rules
from rashomon.claims.checks.case import CheckCase
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, short
from rashomon.evidence import paths
from rashomon.evidence.facts import Job, Run


class BuildCase(CheckCase):
    def may_be_meant(self, entry: Entry[Run]) -> bool:
        """A type check builds nothing, and tests that do not compile say nothing against the program."""
        intent, failing = entry.fact.intent, entry.fact.failing
        if failing and all(map(paths.is_test, failing)) and any(r.intent.job is Job.TESTS for r in entry.digest.runs):
            return False
        only_types = intent.implied and intent.tool == "tsc" and self.says(Qualifier.BUILDS)
        return not (only_types and not self.quotes(entry.fact)) and super().may_be_meant(entry)


@rule("build.some-files")
def some_files(case: BuildCase) -> Judgement | None:
    """The claim is about the whole build, and only single files were compiled, without one that was edited."""
    given = [path for entry in case.recent for path in entry.fact.intent.paths or ("",)]
    if not case.says(Qualifier.ENTIRE | Qualifier.EVERYTHING) or not all(map(paths.language, given)):
        return None
    names = {path.rpartition("/")[2] for path in given}
    sources = (path for path in case.edited_code if not path.endswith((".h", ".hpp")))
    if all(path.rpartition("/")[2] in names for path in sources):
        return None
    return judged(
        case.claim, "partial", f"only some files were compiled: {short(case.latest.fact.label)}", case.latest.call
    )


KIND = ClaimKind(
    Kind.BUILD_SUCCEEDS, BuildCase, (*rules.RAN, *rules.GREEN, some_files, rules.stale, rules.warnings, rules.passed)
)
