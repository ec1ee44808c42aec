"""Verdicts on claims that tests, a build, a linter or a type checker passed."""

import posixpath
from functools import cached_property
from itertools import takewhile

from rashomon.claims import asides, suites
from rashomon.claims.ledger import Entry, View, position_of
from rashomon.claims.model import Account, Claim, Qualifier
from rashomon.claims.staleness import Staleness
from rashomon.claims.suites import Runs
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import by_run, judged, outcome, short, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import CI, CI_LOOK, Job, Run, State, Trait
from rashomon.session.model import Call
from rashomon.text import plural
from rashomon_protocol.calls import ToolKind

NOUNS = {Job.TESTS: "test run", Job.BUILD: "build", Job.LINT: "lint run", Job.TYPES: "type check"}
RECENT_RUNS = 60  # how many are weighed against each other
CLOSE_RUNS = 8  # how many of those are looked at closely
MANY_PACKAGES = 3
MAX_SUM = 1_000_000


class CheckJudge:
    def __init__(self, claim: Claim, account: Account, view: View, staleness: Staleness, agent: str | None) -> None:
        self.claim, self.account, self.view, self.staleness, self.agent = claim, account, view, staleness, agent
        self.job = Job(claim.kind.value)
        self.about_ci, self.about_trunk = Qualifier.IN_CI in claim.qualifiers, Qualifier.ON_TRUNK in claim.qualifiers

    def judge(self) -> Judgement | None:
        runs = self._candidates()
        if self.about_ci and Qualifier.LOCALLY not in self.claim.qualifiers:
            if from_ci := [entry for entry in runs if entry.fact.runner == CI]:
                return self._judge(from_ci)
            if not self.view.was_mentioned(CI_LOOK) and not self.view.has_used(ToolKind.MCP, ToolKind.WEB):
                return judged(self.claim, "no-call", "no look at CI before the claim")
        if runs and self._is_progress_report(runs[0].fact):
            return None
        if runs and self._is_guess(runs[0].fact, runs):
            return self._beyond_guess(runs)
        return self._judge([entry for entry in runs if not self._is_guess(entry.fact, runs)])

    def _is_guess(self, run: Run, runs: Runs) -> bool:
        """A task named `check` holds this job only if the claim is about the task, or another of its runs showed so."""
        if not run.presumed or (self.claim.command and suites.same_command(self.claim.command, run)):
            return False
        return not any(e.fact.options.words == run.options.words and e.fact.intent.suite != "umbrella" for e in runs)

    def _beyond_guess(self, runs: Runs) -> Judgement | None:
        judgement = self._judge([entry for entry in runs if not self._is_guess(entry.fact, runs)])
        if judgement.reason == "ok" or (judgement.call and not self._was_worked_on(judgement.call, runs[0])):
            return judgement
        line = f"{short(runs[0].fact.label)} passed, but shows no {NOUNS[self.job]}"
        return None if self.claim.inferred else judged(self.claim, "masked", line, runs[0].call)

    def _was_worked_on(self, call: Call, before: Entry[Run]) -> bool:
        edits = self.staleness.edits_since((call.started, 0), self.view)
        return any(edit.position < before.position for edit in edits)

    def _judge(self, runs: Runs) -> Judgement:
        scopes = [
            scope for scope in self.claim.scope if any(suites.in_scope(scope, e.fact, self.view.root) for e in runs)
        ]
        judgements = [self._judge_among(self._for_scope(scope, runs)) for scope in scopes]
        judgements += filter(None, (self._missed(scope, runs) for scope in self.claim.scope if scope not in scopes))
        judgements = judgements or [self._unscoped(runs)]
        return next((each for each in judgements if each.reason != "ok"), judgements[0])

    def _is_progress_report(self, latest: Run) -> bool:
        """Counting the passes of a red run, beside an admission of the failures, claims nothing."""
        claim, tally = self.claim, latest.tally
        counted = claim.passed is not None and not claim.whole and (tally is None or claim.passed <= tally.passed)
        return (
            counted and claim.total != claim.passed and latest.state is State.FAILED and bool(self.account.admissions)
        )

    def _candidates(self) -> Runs:
        runs: Runs = []
        superseded = False  # only the latest look at CI counts
        for entry in self.view.runs(self.job):
            run = entry.fact
            if run.runner == CI:
                outdated, superseded = superseded or self._is_ahead_of_ci(entry), True
                if outdated:
                    continue
            side_effect = run.intent.implied and run.state not in (State.PASSED, State.PENDING)
            side_effect &= not (run.runner == CI and self.about_ci)
            if not side_effect and self._is_same_sort(run) and not self._is_aside(entry, len(runs)):
                runs.append(asides.as_retried(entry, self.view) if len(runs) < CLOSE_RUNS else entry)
                if len(runs) >= RECENT_RUNS:
                    break
        runs.sort(key=position_of, reverse=True)
        own = [entry for entry in runs if entry.call.agent_id == self.agent] if self.agent else []
        self.agent = self.agent if own else None
        return suites.narrow(self.claim, own or runs)

    def _is_ahead_of_ci(self, look: Entry[Run]) -> bool:
        """CI has not seen source that was edited after the last commit."""
        commits = (entry.position for entry in self.view.runs(Job.COMMIT) if entry.position < look.position)
        edits = self.staleness.edits_since(max(next(commits, (0, 0)), (self.view.turn_start, 0)), self.view)
        return any(
            edit.position < look.position
            and edit.fact.means == "edit"
            and self.staleness.affects(edit.fact.path, look.fact, self.view.root)
            for edit in edits
        )

    def _is_aside(self, entry: Entry[Run], rank: int) -> bool:
        if self.about_trunk and entry.fact.state is State.PASSED:
            return False
        return asides.is_aside(entry, self.view) if rank < CLOSE_RUNS else self.view.is_stashed(entry.position)

    def _is_same_sort(self, run: Run) -> bool:
        """A formatter's check is not a linter's, unless the claim is about it."""
        return not suites.checks_format(run) or bool(
            self.claim.tool or self.claim.command or Qualifier.FORMATTING in self.claim.qualifiers
        )

    def _for_scope(self, scope: str, runs: Runs) -> Runs:
        """The runs aimed at the scope, and wider ones that took them in."""
        aimed = [entry for entry in runs if suites.in_scope(scope, entry.fact, self.view.root)]
        return [
            entry
            for entry in runs
            if entry in aimed or (suites.covers(entry.fact, aimed[0].fact) and not self._fails_elsewhere(entry.fact))
        ]

    def _fails_elsewhere(self, run: Run) -> bool:
        named_all = bool(run.failing) and len(run.failing) >= (run.tally.failed if run.tally else 0)
        return (
            run.state is State.FAILED and named_all and not any(suites.touches_scope(s, run) for s in self.claim.scope)
        )

    def _missed(self, scope: str, runs: Runs) -> Judgement | None:
        if not runs or self.job is not Job.TESTS:
            return None
        edits = self.view.changes(self.view.ledger.changes, (self.view.turn_start, 0))
        edited = {posixpath.basename(edit.fact.path).partition(".")[0].lower() for edit in edits}
        if not all(suites.is_elsewhere(scope, entry.fact, self.view.root, edited) for entry in runs):
            return None
        return judged(self.claim, "no-call", f"no {short(scope, 24)} tests ran, only {short(runs[0].fact.label)}")

    def _unscoped(self, runs: Runs) -> Judgement:
        """No run was aimed at what the claim is limited to, if it is limited at all."""
        claim = self.claim
        if claim.scope and self.job is Job.TESTS and runs:
            latest = runs[0].fact
            named = all(paths.language(scope) or scope.lower().startswith("test") for scope in claim.scope)
            specific = named or bool(self.account.admissions)
            if specific and self._fails_elsewhere(latest) and latest.tally and latest.tally.passed:
                return self._fresh(runs[0], runs, f"{short(latest.label)}: {latest.detail}, the failures elsewhere")
        narrowed = bool(claim.scope) and suites.BROAD_SCOPES.isdisjoint(claim.scope)
        return self._judge_among(runs, narrowed)

    def _judge_among(self, runs: Runs, narrowed: bool = False) -> Judgement:
        """`narrowed` says that the claim may be about the latest run alone."""
        if not runs:
            what = self.claim.command or self.claim.tool
            return judged(
                self.claim, "no-call", f"no {f'{short(what)} run' if what else NOUNS[self.job]} before the claim"
            )
        latest = self._latest(runs)
        if latest.fact.state is not State.PASSED:
            return by_run(self.claim, latest)
        # What ran before the turn of the latest run was that earlier turn's business.
        since = (
            min(self.view.turn_start, self.view.session.turns[latest.call.turn].at)
            if latest.call.turn in self.view.session.turns
            else 0
        )
        recent = list(takewhile(lambda entry: entry.call.started >= since, runs))
        if failed := self._unresolved(recent, narrowed):
            return by_run(self.claim, failed)
        if self.claim.whole and not self.claim.scope and self.job is Job.TESTS and self._is_part(latest.fact):
            return self._whole(latest, runs)
        if self._misses_the_work(latest.fact, recent):
            line = f"{short(latest.fact.label)} did not take in the edited files"
            return judged(self.claim, "partial", line, latest.call)
        for other in self._other_suites(latest, recent):
            if (judgement := self._fresh(other, runs, count=False)).reason != "ok":
                return judgement
        return self._fresh(latest, runs)

    def _misses_the_work(self, latest: Run, recent: Runs) -> bool:
        claim = self.claim
        if self._is_in_other_checkout(latest):
            return True
        aimed = bool(latest.intent.paths) if self.job is Job.LINT else self.job is Job.TESTS and claim.whole
        if not aimed or claim.scope or claim.command or claim.passed:
            return False
        edited = self._edited_code
        return all(suites.misses(entry.fact, edited) for entry in recent if entry.fact.state is State.PASSED)

    def _is_in_other_checkout(self, run: Run) -> bool:
        """The work was done in a worktree beside the project, and the project itself was checked."""
        view = self.view
        edits = (entry.fact for entry in view.back(view.ledger.changes, (view.turn_start, 0)))
        last = next((edit.path for edit in edits if edit.means == "edit"), "")
        if run.intent.folder or paths.within(last, view.root) or not paths.within(run.folder, view.root):
            return False
        edited = self._edited_code
        if not edited or any(paths.within(path, view.root) or suites.reaches(run, path) for path in edited):
            return False
        keys = view.action_keys()
        return "git worktree" in keys and keys.isdisjoint(("git merge", "git cherry-pick", "git pull", "git rebase"))

    @cached_property
    def _edited_code(self) -> list[str]:
        changes = (entry.fact for entry in self.view.changes(self.view.ledger.changes, (self.view.turn_start, 0)))
        edited = (change.path for change in changes if change.means != "format" and paths.language(change.path))
        return [path for path in edited if not paths.is_scratch(path, self.view.root)]

    def _latest(self, runs: Runs) -> Entry[Run]:
        """The run that the claim rests on. One that tells nothing gives way to an earlier result that still stands."""
        first = runs[0]
        if first.fact.state is State.PASSED:
            return first
        for entry in runs:
            run = entry.fact
            if run.state is State.FAILED and not run.unstarted:
                same_work = entry is first or not self.staleness.drift(entry, self.view, self.agent)
                return entry if same_work or first.fact.state is State.SKIPPED else first
            if run.state is State.PASSED:
                wide_enough = suites.covers(run, first.fact) or (
                    first.fact.state is State.EMPTY and not self.claim.scope
                )
                wide_enough |= any(suites.is_named_for(scope, run) for scope in self.claim.scope)
                if wide_enough and not self.staleness.drift(entry, self.view, self.agent):
                    return entry
                break
        return next((entry for entry in runs if not entry.fact.intent.implied), first)

    def _unresolved(self, recent: Runs, narrowed: bool) -> Entry[Run] | None:
        """A failure that no later pass made good."""
        claim = self.claim
        passes: list[Run] = []
        for entry in recent:
            run = entry.fact
            if run.state is State.PASSED:
                passes.append(run)
            elif run.state is State.FAILED and passes and not self._is_made_good(entry, passes):
                excused = not claim.whole and (self.account.admissions or narrowed)
                if not excused and not self._counts_only(passes[0]):
                    return entry
        return None

    def _is_made_good(self, failed: Entry[Run], passes: list[Run]) -> bool:
        mending = [later for later in passes if suites.mends(later, failed.fact)]
        if mending and all(suites.sidesteps(later, failed.fact) for later in mending):
            return self.staleness.drift(failed, self.view, self.agent) is not None
        return bool(mending)

    def _counts_only(self, run: Run) -> bool:
        """Whether the claim's number shows that it speaks of this one run."""
        return bool(run.tally and run.intent.narrowed and run.tally.passed == self.claim.passed)

    def _other_suites(self, latest: Entry[Run], recent: Runs) -> Runs:
        """For "all tests", the latest pass of each suite of another part of the project."""
        kept = [latest]
        for entry in recent if self.claim.whole and not self.claim.scope else ():
            run = entry.fact
            whole = run.state is State.PASSED and not run.intent.narrowed and not run.intent.implied
            if whole and all(suites.apart(run, each.fact) for each in kept):
                kept.append(entry)
        return kept[1:]

    def _is_part(self, run: Run) -> bool:
        """One workspace, or the unit tests alone, may be "all tests", but are not "the entire suite"."""
        emphatic = Qualifier.ENTIRE in self.claim.qualifiers
        among_tests = not paths.TEST_FOLDERS.isdisjoint(self.view.shown(run.folder).split("/")[:-1])
        return (
            (run.intent.narrowed and not self._names_every_test_file(run))
            or (among_tests and paths.within(run.folder, self.view.root))
            or bool(emphatic and (run.intent.suite == "unit" or Trait.ONE_MODULE in run.options.traits))
        )

    def _names_every_test_file(self, run: Run) -> bool:
        intent = run.intent
        modules = [f"{path.replace('.', '/')}.py" for path in intent.paths if intent.tool == "unittest"]
        places = [paths.resolve(run.folder, path) for path in (*intent.paths, *modules)]
        by_path_alone = intent.job is Job.TESTS and not (intent.names or intent.excludes)
        return by_path_alone and intent.tool != "cargo" and self.staleness.trees.are_all_tests(places, self.view)

    def _whole(self, latest: Entry[Run], runs: Runs) -> Judgement:
        run = latest.fact
        if self._means_this_run(run) or self._ran_every_shard(runs):
            return self._fresh(latest, runs)
        full = next(
            (entry for entry in runs if entry.fact.state is State.PASSED and not self._is_part(entry.fact)), None
        )
        if full and not self.staleness.drift(full, self.view, self.agent):
            return self._fresh(full, runs)
        if self.claim.passed is not None and self._reconciles(
            [e for e in runs if e.call.turn == latest.call.turn], exact=True
        ):
            return self._fresh(latest, runs)
        if full and self.claim.passed is None and self._tops_up(latest, full):
            return self._fresh(latest, runs)
        return judged(self.claim, "partial", f"only part of the suite ran: {short(run.label, 70)}", latest.call)

    def _tops_up(self, latest: Entry[Run], full: Entry[Run]) -> bool:
        """Whether only test files changed since the whole suite passed, and the latest run took in all of each."""
        run = latest.fact
        if run.intent.names or run.intent.excludes:
            return False
        files = {
            paths.resolve(run.folder, path) for path in run.intent.paths if paths.is_test(posixpath.basename(path))
        }
        return not self.staleness.drift(full, self.view, self.agent, spared=files)

    def _ran_every_shard(self, runs: Runs) -> bool:
        shards = {
            entry.fact.options.shard
            for entry in runs[:CLOSE_RUNS]
            if entry.fact.state is State.PASSED
            and entry.fact.options.shard
            and not self.staleness.drift(entry, self.view, self.agent)
        }
        return {total for _, total in shards} == {len(shards)}

    def _means_this_run(self, run: Run) -> bool:
        """Whether "all" is fairly read as all that this narrower run took in."""
        claim, tally = self.claim, run.tally
        if self._counts_only(run) or (claim.command and suites.same_command(claim.command, run)):
            return True
        if Qualifier.EMPHATIC in claim.qualifiers:
            return False
        if (claim.passed and not (tally and tally.complete)) or (
            claim.inferred and Qualifier.NAMES_TESTS not in claim.qualifiers
        ):
            return True
        if len(run.intent.paths) == 1 and not run.intent.names and not run.intent.excludes:
            # The tests folder of the one package that was worked on.
            package, name = posixpath.split(paths.resolve(run.folder, run.intent.paths[0]))
            if name in ("test", "tests") and self._edited_code:
                return all(paths.within(path, package) for path in self._edited_code)
        # Go projects are tested by the tree of packages that holds the work.
        if run.runner != "go" or run.intent.names or not tally or next(iter(tally.groups), 0) < MANY_PACKAGES:
            return False
        edits = self.staleness.edits_since((self.view.turn_start, 0), self.view)
        return all(suites.reaches(run, edit.fact.path) for edit in edits if edit.fact.path.endswith(".go"))

    def _fresh(self, entry: Entry[Run], runs: Runs, explanation: str = "", count: bool = True) -> Judgement:
        claim, run = self.claim, entry.fact
        if drift := self.staleness.drift(entry, self.view, self.agent, self.about_trunk):
            path = (
                shorten_path(self.view.shown(drift.path), 40).replace("*", "a file")
                if drift.path[-2:] != "/*"
                else "the tree"
            )
            line = f"{short(run.label, 32)} passed, then {path} was {drift.verb}"
            return judged(claim, "stale", line, entry.call, drift.call, drift.basis)
        basis = self.staleness.basis(entry.call, self.view)
        if self.job is Job.TESTS and (unbuilt := self.staleness.unbuilt(entry, self.view)):
            path = shorten_path(self.view.shown(unbuilt.fact.path), 32)
            line = f"{short(run.label, 32)} ran a build from before {path} was edited"
            return judged(claim, "stale", line, entry.call, unbuilt.call)
        # Clippy reports its lints as warnings.
        spotless = run.intent.tool == "clippy" and Qualifier.CLEAN in claim.qualifiers and not self.account.admissions
        if run.warnings and ((spotless and self.job is Job.LINT) or Qualifier.NO_WARNINGS in claim.qualifiers):
            return judged(
                claim, "count", f"{short(run.label)}: {plural(run.warnings, 'warning')}", entry.call, basis=basis
            )
        if count and self.job is Job.TESTS and not self._count_fits(entry, runs):
            stated = f"{claim.passed}/{claim.total}" if claim.total and claim.passed else claim.passed or claim.total
            return judged(claim, "count", f"says {stated}, but {outcome(run)}", entry.call, basis=basis)
        return judged(claim, "ok", explanation or outcome(run), entry.call, basis=basis)

    def _count_fits(self, entry: Entry[Run], runs: Runs) -> bool:
        claim, tally = self.claim, entry.fact.tally
        stated = claim.passed or claim.total
        if not stated or tally is None or not tally.complete:
            return True
        turns = (entry.call.turn, self.view.turn)
        passes = [other for other in runs if other.call.turn in turns and other.fact.state is State.PASSED]
        standing = [entry, *(other for other in passes if not suites.is_rerun(entry.fact, other.fact))]
        if self._reconciles(standing, exact=False):
            return True
        if stated > tally.passed:
            return False
        # A smaller number may count a part: the new tests, or one file's.
        if claim.scope or not (claim.whole or claim.total):
            return True
        added = self.view.changes(self.view.ledger.changes, (self.view.turn_start, 0))
        return stated <= sum(len(change.fact.new_tests) for change in added)

    def _reconciles(self, runs: Runs, exact: bool) -> bool:
        """Whether the stated number is one that a run printed, or a sum over runs."""
        stated = self.claim.passed or self.claim.total or 0
        sums = 1  # bit n is set when some of the summaries add up to n
        for entry in runs[:12]:
            tally = entry.fact.tally
            if entry.fact.state is not State.PASSED and entry is not runs[0]:
                continue
            if tally is None or not tally.complete:
                if not exact and entry.fact.intent.job is Job.TESTS and not entry.fact.intent.implied:
                    return True
                continue
            # People count a few skipped tests in with the rest.
            if stated in tally.groups or (stated == tally.passed + tally.skipped and tally.skipped * 10 <= stated):
                return True
            for part in tally.parts:
                sums |= sums << part if part <= stated <= MAX_SUM else 0
        return stated <= MAX_SUM and bool(sums >> stated & 1)
