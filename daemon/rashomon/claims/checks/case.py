"""The runs that a claim about a check may rest on."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from itertools import takewhile
from typing import Self

from rashomon.claims.cases import Case, Context
from rashomon.claims.checks import experiments, matching, suites
from rashomon.claims.checks.suites import Runs
from rashomon.claims.freshness import Drift
from rashomon.claims.ledger import Entry, Position, position_of
from rashomon.claims.model import Claim, Qualifier
from rashomon.claims.verdicts import Judgement
from rashomon.evidence import clues, paths
from rashomon.evidence.facts import CI, Action, Form, Job, Run, State
from rashomon.evidence.toolchains import LANGUAGE_OF
from rashomon.session.model import Call
from rashomon_protocol.records import Moment

RECENT_RUNS = 60  # how many are weighed against each other
CLOSE_RUNS = 8  # how many of those are looked at closely
CHORES = frozenset({"add", "create", "remove", "delete", "close", "list", "stop", "login"})  # as a tool's subcommand


class CheckCase(Case):
    def __init__(self, claim: Claim, context: Context) -> None:
        super().__init__(claim, context)
        self.job, self.freshness = Job(claim.kind.value), context.freshness
        self.is_about_ci = self.says(Qualifier.IN_CI) and not self.says(Qualifier.LOCALLY)
        candidates = self._candidates()
        own = [entry for entry in candidates if context.agent and entry.call.agent_id == context.agent]
        self.agent = context.agent if own else None  # a subagent answers for its own runs, if it has any
        named = matching.narrow(claim, own or candidates)
        self.presumed = [entry for entry in named if self._is_presumed(entry.fact, named)]
        self.runs = [entry for entry in named if entry not in self.presumed]  # newest first
        if self.is_about_ci:
            self.runs = [entry for entry in self.runs if entry.fact.runner == CI] or self.runs
        self.runs = self.counted(self.runs)
        self.all_runs = self.runs  # `parts` choose from these
        self.is_aimed = False  # `runs` were chosen for one part of the claim's scope
        self.stale: tuple[Entry[Run], list[Drift]] | None = None  # the run that is, and what changed since

    def counted(self, runs: Runs) -> Runs:
        """The runs that the claim's number picks out."""
        return runs

    def _candidates(self) -> Runs:
        runs: Runs = []
        superseded = False  # only the latest look at CI counts
        for entry in self.view.runs(self.job):
            if entry.fact.runner == CI:
                outdated, superseded = superseded or self._is_ahead_of_ci(entry), True
                if outdated:
                    continue
            if self.may_be_meant(entry) and not self._is_experiment(entry, len(runs)):
                runs.append(experiments.as_retried(entry, self.view) if len(runs) < CLOSE_RUNS else entry)
                if len(runs) >= RECENT_RUNS:
                    break
        return sorted(runs, key=position_of, reverse=True)

    def may_be_meant(self, entry: Entry[Run]) -> bool:
        """A side effect can only back a claim, and a formatter's check only one that is about it."""
        run = entry.fact
        if self._is_of_sibling(run):
            return False
        if run.intent.implied and run.state not in (State.PASSED, State.PENDING):
            return run.runner == CI and self.says(Qualifier.IN_CI)
        if run.intent.implied and not run.runner and self._failed_beside(entry):
            return False
        if run.runner == CI and self.says(Qualifier.LOCALLY) and not self.says(Qualifier.IN_CI):
            return False
        named = bool(self.claim.tool or self.claim.command) or self.says(Qualifier.FORMATTING)
        return named or not suites.checks_format(run)

    def _failed_beside(self, entry: Entry[Run]) -> bool:
        """Whether the same call ran this very check, which failed."""
        runs = (run for run in entry.digest.runs if run.intent.job is self.job and not run.intent.implied)
        return {run.state for run in runs} == {State.FAILED}

    def _is_of_sibling(self, run: Run) -> bool:
        """Whether it ran in a folder beside the project that no call wrote to, and all the work is in the project."""
        root, view = self.view.root, self.view
        if run.folder == root or run.folder.rpartition("/")[0] != root.rpartition("/")[0] or "$" in run.folder:
            return False
        if not self.edited_code or not all(paths.within(path, root) for path in self.edited_code):
            return False
        written = any(paths.nested(each.fact.path, run.folder) for each in view.changes(view.ledger.changes))
        return not written and not any(view.runs(Job.COMMIT, self._last_code_edit))

    def _is_ahead_of_ci(self, look: Entry[Run]) -> bool:
        """CI has not seen source that was edited after the last commit."""
        commits = (entry.position for entry in self.view.runs(Job.COMMIT) if entry.position < look.position)
        edits = self.freshness.edits_since(max(next(commits, (0, 0)), self.turn_start), self.view)
        return any(
            edit.position < look.position
            and edit.fact.means == "edit"
            and self.freshness.affects(edit.fact.path, look.fact, self.view.root)
            for edit in edits
        )

    def is_ahead_of_ci(self, look: Position) -> bool:
        """CI has not seen code that was edited after the last commit."""
        commits = (entry.position for entry in self.view.runs(Job.COMMIT) if entry.position < look)
        edits = self.freshness.edits_since(max(next(commits, (0, 0)), min(look, self.turn_start)), self.view)
        return any(edit.fact.means == "edit" and paths.language(edit.fact.path) for edit in edits)

    def is_baseline(self, entry: Entry[Run]) -> bool:
        """Whether the run passed before the latest one failed, so that the failures are new."""
        is_earlier = entry.position < self.latest.position and self.latest.fact.state is State.FAILED
        return is_earlier and entry.fact.state is State.PASSED and suites.covers(entry.fact, self.latest.fact)

    def _is_experiment(self, entry: Entry[Run], rank: int) -> bool:
        if self.says(Qualifier.ON_TRUNK) and entry.fact.state is State.PASSED:
            return False
        return (
            experiments.is_experiment(entry, self.view) if rank < CLOSE_RUNS else self.view.is_stashed(entry.position)
        )

    def _is_presumed(self, run: Run, runs: Runs) -> bool:
        """A task named `check` holds this job only if the claim is about the task, or another of its runs showed so."""
        if not run.presumed or self.quotes(run):
            return False
        return not any(e.fact.options.words == run.options.words and e.fact.intent.suite != "umbrella" for e in runs)

    def quotes(self, run: Run) -> bool:
        return bool(self.claim.command and matching.same_command(self.claim.command, run))

    def parts(self) -> list[Self]:
        aimed = [part for scope in self.claim.scope if (part := self._for_scope(scope))]
        return aimed or [self]

    def _for_scope(self, scope: str) -> Self | None:
        """The runs aimed at the scope, and wider ones that took them in."""
        aimed = [entry for entry in self.runs if matching.in_scope(scope, entry.fact, self.view.root)]
        if not aimed:
            return None
        part = copy(self)
        part.is_aimed = True
        part.runs = [
            entry
            for entry in self.runs
            if entry in aimed or (suites.covers(entry.fact, aimed[0].fact) and not self.fails_elsewhere(entry.fact))
        ]
        return part

    @property
    def unaimed(self) -> list[str]:
        """The parts of the claim's scope that no run was aimed at."""
        root = self.view.root
        return [s for s in self.claim.scope if not any(matching.in_scope(s, e.fact, root) for e in self.all_runs)]

    def fails_elsewhere(self, run: Run) -> bool:
        """Whether the run names all its failures, and none is in the claim's scope."""
        named_all = bool(run.failing) and len(run.failing) >= (run.tally.failed if run.tally else 0)
        touched = any(matching.touches_scope(scope, run) for scope in self.claim.scope)
        return run.state is State.FAILED and named_all and not touched

    def drift(self, entry: Entry[Run]) -> Drift | None:
        return self.freshness.drift(entry, self.view, self.agent)

    @cached_property
    def latest(self) -> Entry[Run]:
        """The run that the claim rests on. One that tells nothing gives way to an earlier result that still stands."""
        first = self.runs[0]
        for entry in self.runs:
            if entry.fact.state is State.FAILED and not entry.fact.unstarted:
                same_work = entry is first or not self.drift(entry)
                return entry if same_work or first.fact.state is State.SKIPPED else first
            if entry.fact.state is State.PASSED:
                if entry is first or (self._stands_in(entry.fact, first.fact) and not self.drift(entry)):
                    return entry
                break
        return next((entry for entry in self.runs if not entry.fact.intent.implied), first)

    def _stands_in(self, earlier: Run, silent: Run) -> bool:
        if suites.covers(earlier, silent) or (silent.state is State.EMPTY and not self.claim.scope):
            return True
        return any(matching.is_named_for(scope, earlier) for scope in self.claim.scope)

    @cached_property
    def since(self) -> Moment:
        """What ran before the turn of the latest run was that earlier turn's business."""
        turn = self.view.session.turns.get(self.latest.call.turn)
        return min(self.view.turn_start, turn.at) if turn else 0

    @cached_property
    def recent(self) -> Runs:
        return list(takewhile(lambda entry: entry.call.started >= self.since, self.runs))

    @property
    def stopped_early(self) -> bool:
        """A linter that gave up on one part of the build has not seen the parts that depend on it."""
        told = (run for entry in self.recent if entry.fact.state is State.FAILED for run in entry.digest.runs)
        return self.job is Job.LINT and any(run.intent.job is Job.BUILD and run.state is State.FAILED for run in told)

    @cached_property
    def basis(self) -> Entry[Run]:
        """The pass whose freshness and numbers decide."""
        return self.latest

    @cached_property
    def edited_code(self) -> list[str]:
        changes = (entry.fact for entry in self.view.changes(self.view.ledger.changes, self.turn_start))
        edited = (change.path for change in changes if change.means != "format" and paths.language(change.path))
        return [path for path in edited if not paths.is_scratch(path, self.view.root)]

    @property
    def is_unlimited(self) -> bool:
        return self.claim.whole and not self.claim.scope

    @cached_property
    def _last_code_edit(self) -> Position:
        return next((edit.position for edit in self.context.edits if paths.language(edit.fact.path)), (-1, 0))

    def reach(self, judgement: Judgement) -> Position:
        """What ran before the last edit of code would be stale."""
        return max(super().reach(judgement), self._last_code_edit)

    def gap_reach(self, judgement: Judgement) -> Moment:
        return max(super().gap_reach(judgement), self._last_code_edit[0])

    def could_be(self, step: Entry[Action], judgement: Judgement) -> bool:
        """Once the record shows how the check is run here, another program needs a clue that it is that check."""
        if judgement.call and judgement.reason == "failed" and not self.may_pass_since(judgement.call):
            return False
        if not self.may_show_count(step):
            return False
        if self.job in step.digest.clues.jobs:
            return True
        form = clues.form_of(step.call, step.fact)
        names_known_tool = self.claim.tool in LANGUAGE_OF or matching.quotes_known_tool(self.claim)
        may_check = form is Form.TOOL and not names_known_tool and CHORES.isdisjoint(step.fact.options.words[1:4])
        return judgement.reason == "no-call" and (form is Form.SCRIPT or may_check)

    def may_show_count(self, step: Entry[Action] | Entry[Run]) -> bool:
        """A number of tests was read somewhere. It may be a sum, so a step that speaks of tests needs only a part."""
        stated, found = self.claim.passed, step.digest.clues
        if not stated or found.numbers is None:
            return True
        return stated in found.numbers or (found.counts_tests and not self.claim.command)

    def may_pass_since(self, failed: Call) -> bool:
        """The same source fails again, unless the run never got as far as checking it."""
        unstarted = any(entry.call is failed and entry.fact.unstarted for entry in self.runs)
        return unstarted or any(self.freshness.edits_since((failed.started, 0), self.view))

    def fresh_passes(self) -> Iterator[Entry[Run]]:
        passes = (entry for entry in self.all_runs[:CLOSE_RUNS] if entry.fact.state is State.PASSED)
        return (entry for entry in passes if not self.drift(entry))

    def weighed(self) -> list[Call]:
        return [entry.call for entry in (*self.runs, *self.presumed)]
