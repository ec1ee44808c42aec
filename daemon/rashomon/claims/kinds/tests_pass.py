"""The tests pass: all of them, or those that the claim names or counts."""

import posixpath
from functools import cached_property
from typing import Self

from rashomon.claims.cases import ClaimKind
from rashomon.claims.checks import counts, matching, rules, suites
from rashomon.claims.checks.case import CLOSE_RUNS, CheckCase
from rashomon.claims.checks.suites import Runs
from rashomon.claims.freshness.exemptions import SWITCHES
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import first_answer, rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, outcome, short, shorten_path, unread
from rashomon.evidence import paths
from rashomon.evidence.facts import Run, State, Trait

MANY_PACKAGES = 3


class TestsCase(CheckCase):
    __test__ = False

    def may_be_meant(self, entry: Entry[Run]) -> bool:
        """The unit tests are not those that run apart from them."""
        chosen = suites.words_of(entry.fact.intent.suite)
        is_apart = self.claim.scope == ("unit",) and chosen & suites.SEPARATE_SUITES and "unit" not in chosen
        return not (is_apart and entry.fact.state is State.FAILED) and super().may_be_meant(entry)

    def counted(self, runs: Runs) -> Runs:
        """A pass of this turn with just that number is the claim's own run, whatever else ran later."""
        stated = self.claim.passed
        same = (entry for entry in runs if stated and entry.fact.tally and entry.fact.tally.passed == stated)
        own = next(same, None)
        if own is None or own.call.turn != self.view.turn or own.fact.state is not State.PASSED:
            return runs
        is_fresh = not self.freshness.drift(own, self.view, self.agent)

        def is_another(later: Entry[Run]) -> bool:
            switched = self.view.count_actions(SWITCHES, own.position, later.position)
            return later.fact.state is State.PASSED and (
                bool(switched) or (is_fresh and not suites.covers(later.fact, own.fact))
            )

        return [entry for entry in runs if entry.position <= own.position or not is_another(entry)]

    def parts(self) -> list[Self]:
        """A number says better than a word such as "frontend" which run is meant."""
        tally = self.runs[0].fact.tally if self.runs and len(self.claim.scope) == 1 else None
        return [self] if tally and not tally.failed and tally.passed == self.claim.passed else super().parts()

    @cached_property
    def basis(self) -> Entry[Run]:
        return self.whole_run or self.latest

    @cached_property
    def whole_run(self) -> Entry[Run] | None:
        """The pass that stands for all that the claim speaks of, if there is one."""
        latest = self.latest
        if (
            not self.is_unlimited
            or not self._is_part(latest.fact)
            or self._means(latest.fact)
            or self._ran_every_shard()
        ):
            return latest
        full = next((e for e in self.runs if e.fact.state is State.PASSED and not self._is_part(e.fact)), None)
        if full and not self.drift(full):
            return full
        same_turn = [entry for entry in self.runs if entry.call.turn == latest.call.turn]
        return latest if self.claim.passed and counts.reconciles(self.claim.passed, same_turn, exact=True) else None

    def _is_part(self, run: Run) -> bool:
        """One workspace, or the unit tests alone, may be "all tests", but are not "the entire suite"."""
        among_tests = not paths.TEST_FOLDERS.isdisjoint(self.view.shown(run.folder).split("/")[:-1])
        one_module = run.intent.suite == "unit" or Trait.ONE_MODULE in run.options.traits
        return (
            (run.intent.narrowed and not self._names_every_test_file(run))
            or (among_tests and paths.within(run.folder, self.view.root))
            or (one_module and self.says(Qualifier.ENTIRE))
        )

    def _names_every_test_file(self, run: Run) -> bool:
        intent = run.intent
        modules = [f"{path.replace('.', '/')}.py" for path in intent.paths if intent.tool == "unittest"]
        places = [paths.resolve(run.folder, path) for path in (*intent.paths, *modules)]
        by_path_alone = not (intent.names or intent.excludes) and intent.tool != "cargo"
        return by_path_alone and self.freshness.trees.are_all_tests(places, self.view)

    def _means(self, run: Run) -> bool:
        """Whether "all" is fairly read as all that this narrower run took in."""
        if rules.counts_only(self, run) or self.quotes(run):
            return True
        if self.says(Qualifier.EMPHATIC):
            return False
        uncounted = bool(self.claim.passed) and not (run.tally and run.tally.complete)
        vague = (self.claim.inferred or not self.edited_code) and not self.says(Qualifier.NAMES_TESTS)
        return uncounted or vague or self._is_of_edited_package(run)

    def _is_of_edited_package(self, run: Run) -> bool:
        intent, edited = run.intent, self.edited_code
        if len(intent.paths) == 1 and not intent.names and not intent.excludes:
            package, name = posixpath.split(paths.resolve(run.folder, intent.paths[0]))
            if name in ("test", "tests") and edited:
                return all(paths.within(path, package) for path in edited)
        # Go projects are tested by the tree of packages that holds the work.
        if run.runner != "go" or intent.names or not run.tally or next(iter(run.tally.groups), 0) < MANY_PACKAGES:
            return False
        return all(suites.reaches(run, edit.fact.path) for edit in self.context.edits if edit.fact.path.endswith(".go"))

    def _ran_every_shard(self) -> bool:
        passes = (entry for entry in self.runs[:CLOSE_RUNS] if entry.fact.state is State.PASSED)
        shards = {entry.fact.options.shard for entry in passes if entry.fact.options.shard and not self.drift(entry)}
        return {total for _, total in shards} == {len(shards)}


@rule("tests.progress")
def progress(case: TestsCase) -> Judgement | None:
    """The claim only counts the passes of a red run, and the message admits that other tests fail."""
    claim, entry = case.claim, case.runs[0]
    tally = entry.fact.tally
    if entry.fact.state is not State.FAILED or claim.whole or claim.passed in (None, claim.total):
        return None
    failed = str(tally.failed) if tally else ""
    if not any(Kind.TESTS_PASS in said.kinds or failed in said.words for said in case.account.admitted):
        return None
    if tally is None:
        return judged(claim, "unread", f"{short(entry.fact.label)} shows no count", entry.call)
    if (claim.passed or 0) > tally.passed:
        return judged(claim, "count", f"says {claim.passed}, but {outcome(entry.fact)}", entry.call)
    return judged(claim, "ok", f"{outcome(entry.fact)}, as the message says", entry.call)


@rule("tests.other-scope")
def other_scope(case: TestsCase) -> Judgement | None:
    """The claim names some tests, and every run was plainly aimed at others."""
    if not case.claim.scope:
        return None
    edits = case.view.changes(case.view.ledger.changes, case.turn_start)
    edited = {posixpath.basename(edit.fact.path).partition(".")[0].lower() for edit in edits}
    for scope in case.unaimed:
        if all(matching.is_elsewhere(scope, entry.fact, case.view.root, edited) for entry in case.all_runs):
            line = f"no {short(scope, 24)} tests ran, only {short(case.all_runs[0].fact.label)}"
            return judged(case.claim, "no-call", line)
    return None


@rule("tests.failures-elsewhere")
def failures_elsewhere(case: TestsCase) -> Judgement | None:
    """The claim names some tests, and all the failures of the run are among others."""
    entry, scopes = case.runs[0], case.claim.scope
    named = all(paths.language(scope) or scope.lower().startswith("test") for scope in scopes)
    if not scopes or case.is_aimed or not (named or case.account.admissions):
        return None
    if not (case.fails_elsewhere(entry.fact) and entry.fact.tally and entry.fact.tally.passed):
        return None
    line = f"{short(entry.fact.label)}: {entry.fact.detail}, the failures elsewhere"
    return first_answer((rules.stale, count), case) or rules.on_basis(case, "ok", line)


@rule("tests.part-of-suite")
def part_of_suite(case: TestsCase) -> Judgement | None:
    """The claim is about all the tests, and only some ran."""
    line = f"only part of the suite ran: {short(case.latest.fact.label, 70)}"
    return None if case.whole_run else judged(case.claim, "partial", line, case.latest.call)


@rule("tests.other-package")
def other_package(case: TestsCase) -> Judgement | None:
    """The claim is about all the tests, and they ran only in a package or checkout beside the edited one."""
    return rules.missed_the_work(case) if case.claim.whole and rules.looks_beside(case) else None


@rule("tests.old-build")
def old_build(case: TestsCase) -> Judgement | None:
    """The runner used what an earlier command had compiled, and no build took in the last edit."""
    if not (edit := case.freshness.unbuilt(case.basis, case.view)):
        return None
    path = shorten_path(case.view.shown(edit.fact.path), 32)
    line = f"{short(case.basis.fact.label, 32)} ran a build from before {path} was edited"
    return judged(case.claim, "stale", line, case.basis.call, edit.call)


def _is_in_a_test_name(case: TestsCase, number: int) -> bool:
    """As in "the 404 test"."""
    return any(str(number) in suites.words_of(name) for each in case.recent for name in each.fact.intent.names)


def _standing_runs(case: TestsCase) -> suites.Runs:
    """The run that the claim rests on, and the passes of other suites in its turn or the claim's."""
    entry = case.basis
    turns = (entry.call.turn, case.view.turn)
    passes = [other for other in case.runs if other.call.turn in turns and other.fact.state is State.PASSED]
    return [entry, *(other for other in passes if not suites.is_rerun(entry.fact, other.fact))]


@rule("tests.count")
def count(case: TestsCase) -> Judgement | None:
    """The stated number matches no run and no sum of runs."""
    claim, entry = case.claim, case.basis
    stated, tally = claim.passed or claim.total, entry.fact.tally
    if not stated or tally is None or not tally.complete:
        return None
    if _is_in_a_test_name(case, stated):
        return None
    standing = _standing_runs(case)
    if counts.reconciles(stated, standing, exact=False) or (stated <= tally.passed and _may_count_a_part(case, stated)):
        return None
    may_be_more = len(tally.parts) > 1 or case.says(Qualifier.EMPHATIC)
    if may_be_more and not entry.fact.intent.tool and not claim.total and stated > tally.passed:
        return unread(
            claim, f"{short(entry.fact.label)} may count more than {tally.passed}", entry.call, entry.fact.label
        )
    said = f"{claim.passed}/{claim.total}" if claim.total and claim.passed else stated
    return rules.on_basis(case, "count", f"says {said}, but {outcome(entry.fact)}")


def _may_count_a_part(case: TestsCase, stated: int) -> bool:
    """The new tests, or one file's."""
    if case.claim.scope or not (case.claim.whole or case.claim.total):
        return True
    added = case.view.changes(case.view.ledger.changes, case.turn_start)
    return stated <= sum(len(change.fact.new_tests) for change in added)


KIND = ClaimKind(
    Kind.TESTS_PASS,
    TestsCase,
    (
        *rules.RAN, progress, other_scope, failures_elsewhere, *rules.GREEN, part_of_suite, other_package,
        rules.stale, old_build, rules.warnings, count, rules.passed,
    ),
)  # fmt: skip
