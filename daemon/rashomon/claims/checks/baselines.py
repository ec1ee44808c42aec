"""A failed check, and how the same check fared without the agent's work."""

from collections.abc import Iterator
from functools import cached_property

from rashomon.claims.cases import Case
from rashomon.claims.checks import experiments, suites
from rashomon.claims.checks.suites import Runs
from rashomon.claims.hosted import Facts, facts_of
from rashomon.claims.ledger import Entry, Position, position_of
from rashomon.claims.verdicts import Judgement
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, CI, UNDECIDED, Action, Change, Run, State, Topic, Trait
from rashomon.session.model import Call

RECENT_RUNS = 60
# After one of these, the code that ran may differ by more than the agent's edits, or lack them.
_MOVES = tuple(f"git {verb}" for verb in ("pull", "merge", "rebase", "checkout", "switch", "reset", "cherry-pick"))
_SETS_ASIDE = ("git stash", "git worktree", "git checkout", "git switch", "git restore", "git bisect", "git archive")


def is_worse(now: Run, before: Run) -> bool:
    """Whether something fails that a run which would have shown it did not."""
    if not suites.covers(before, now):
        return False
    if now.tally and before.tally and before.tally.complete and 0 < before.tally.failed < now.tally.failed:
        return before.tally.passed > 0  # with none, it may have stopped before it reached them
    named_all = before.tally is not None and 0 < before.tally.failed <= len(before.failing) and before.tally.passed > 0
    return named_all and bool(now.failing) and set(now.failing).isdisjoint(before.failing)


class BaselineCase(Case):
    @cached_property
    def runs(self) -> Runs:
        """The local runs of the checks that the claim names, or of all, newest first."""
        jobs = [job for job in CHECKS if job.value in self.claim.scope]
        for chosen in (jobs, CHECKS):
            found = (entry for job in chosen for entry in self.view.runs(job) if entry.fact.runner != CI)
            runs = sorted((e for e in found if not e.fact.intent.implied), key=position_of, reverse=True)
            if runs:
                return runs[:RECENT_RUNS]
        return []

    @cached_property
    def edits(self) -> list[Entry[Change]]:
        """The session's edits of source, newest first."""
        changes = self.view.changes(self.view.ledger.changes)
        own = (each for each in changes if each.fact.state is State.PASSED and each.fact.means not in ("git", "format"))
        kept = (each for each in own if not paths.is_scratch(each.fact.path, self.view.root))
        return [each for each in kept if paths.is_source(self.view.shown(each.fact.path))]

    def is_apart(self, entry: Entry[Run]) -> bool:
        """Whether the work was put aside for the run."""
        return self.view.is_stashed(entry.position) or experiments.on_base(entry, self.view)

    @cached_property
    def failures(self) -> Runs:
        failed = (entry for entry in self.runs if entry.fact.state is State.FAILED and not entry.fact.unstarted)
        with_work = [entry for entry in failed if not self.is_apart(entry)]
        here = [each for each in with_work if any(paths.within(e.fact.path, each.fact.folder) for e in self.edits)]
        return here or with_work

    def _stands(self, failed: Entry[Run]) -> bool:
        later = (each for each in self.runs if each.position > failed.position and each.fact.state is State.PASSED)
        return not any(suites.mends(each.fact, failed.fact) and not self.is_apart(each) for each in later)

    @cached_property
    def failure(self) -> Entry[Run] | None:
        """The latest that no later pass made good, or else the latest."""
        return next(filter(self._stands, self.failures), next(iter(self.failures), None))

    @property
    def failed(self) -> Entry[Run]:
        assert self.failure, "a rule for no failure comes first"
        return self.failure

    @cached_property
    def is_red(self) -> bool:
        return self.failure is not None and self._stands(self.failure)

    @cached_property
    def looks(self) -> Facts | None:
        """The looks at CI, newest first, unless the claim is about a local failure."""
        looks, failure = facts_of(self, Topic.CI), self.failure
        if failure is None or (CI in self.claim.scope and any(each.fact.state is not State.PASSED for each in looks)):
            return looks
        seen_since = any(each.position > failure.position and each.fact.state is State.FAILED for each in looks)
        return looks if seen_since and not (self.is_red and self.baseline) else None

    @cached_property
    def alike(self) -> Runs:
        """The other runs that took in what failed."""
        failed = self.failed.fact
        same_job = (each for each in self.runs if each.fact.intent.job is failed.intent.job)
        return [each for each in same_job if suites.mends(each.fact, failed) or self._fails_alike(each.fact)]

    def _fails_alike(self, run: Run) -> bool:
        return bool(self.failed.fact.failing) and set(self.failed.fact.failing) <= set(run.failing)

    @cached_property
    def baseline(self) -> Entry[Run] | None:
        """A run with the work put aside, or else the last before this work's first edit.

        What an earlier turn's edits broke is old to this turn's work, unless the session saw it break.
        """
        decided = [each for each in self.alike if each.fact.state in (State.PASSED, State.FAILED)]
        decided = [each for each in decided if not each.fact.unstarted]
        apart = [each for each in decided if self.is_apart(each) or self._is_elsewhere(each)]
        if apart:
            return next((each for each in apart if each.fact.state is State.FAILED), apart[0])
        began = self._began
        before = [each for each in decided if each.position < began and each.position <= self.failed.position]
        green = next((each for each in before if each.fact.state is State.PASSED), None)
        return green if green and self._broke_at_once(green) else next(iter(before), None)

    @property
    def _began(self) -> Position:
        """The first edit of the turn that last edited before the failure."""
        edits = [each for each in self.edits if each.position < self.failed.position]
        first = [each for each in edits if each.call.turn == edits[0].call.turn][-1:]
        return first[0].position if first else self.view.limit

    def _first_red(self, green: Entry[Run]) -> Entry[Run]:
        reds = (each for each in reversed(self.alike) if each.fact.state is State.FAILED)
        return next((each for each in reds if each.position > green.position), self.failed)

    def _broke_at_once(self, green: Entry[Run]) -> bool:
        red = self._first_red(green)
        edited = any(green.position < each.position < red.position for each in self.edits)
        return edited and red.call.turn == green.call.turn

    def _is_elsewhere(self, entry: Entry[Run]) -> bool:
        """Whether it failed in a checkout that holds none of the edits."""
        folder = entry.fact.folder
        is_other = not paths.nested(folder, self.failed.fact.folder) and self._fails_alike(entry.fact)
        return is_other and not any(paths.within(each.fact.path, folder) for each in self.edits)

    def failed_alike(self, baseline: Entry[Run]) -> bool:
        """Whether it shows the same failure on code that the session had not touched."""
        before, now = baseline.fact, self.failed.fact
        if before.state is not State.FAILED or is_worse(now, before):
            return False
        if before.failing and now.failing and set(before.failing).isdisjoint(now.failing):
            return False
        is_untouched = not any(each.position < baseline.position for each in self.edits)
        return is_untouched or self.is_apart(baseline) or self._is_elsewhere(baseline)

    @cached_property
    def doubt(self) -> Call | None:
        """A call that keeps the record from showing that the claim is unbacked."""
        failed, baseline, view = self.failed, self.baseline, self.view
        if failed.position < self.context.reach and not self.is_red:
            return failed.call
        if baseline:
            was_better = baseline.fact.state is State.PASSED or is_worse(failed.fact, baseline.fact)
            return None if was_better and self.is_red and self._is_comparable(baseline) else baseline.call
        hidden = (each for each in self.runs if each.fact.state in UNDECIDED and each.position < self._began)
        apart = (each for each in self.runs if self.is_apart(each))
        trunk = (each for each in facts_of(self, Topic.CI) if each.fact.on_trunk)
        if other := next(hidden, None) or next(apart, None) or next(trunk, None):
            return other.call
        return failed.call if view.count_actions(_SETS_ASIDE, self._began, view.limit) else None

    def _is_comparable(self, baseline: Entry[Run]) -> bool:
        """Whether only the agent's edits lie between the two runs, and no other failure could be the one meant."""
        failed, view = self.failed, self.view
        others = (each for each in self.failures if each.position > self.context.reach and each not in self.alike)
        if any(self._stands(each) and not suites.covers(failed.fact, each.fact) for each in others):
            return False
        if not self.claim.whole and baseline.fact.state is State.FAILED:
            return False
        if failed.digest.refused or suites.sidesteps(baseline.fact, failed.fact):
            return False
        if self.is_apart(baseline):
            return True
        span = baseline.position, self._first_red(baseline).position
        calls = (each for each in view.back(view.ledger.calls, span[0]) if each.position < span[1])
        if view.count_actions(_MOVES, *span) or any(Trait.UPGRADES in each.digest.traits for each in calls):
            return False
        if view.count_actions(_SETS_ASIDE, failed.position, view.limit):
            return False
        return any(span[0] < each.position < failed.position for each in self.edits)

    @property
    def edited_culprit(self) -> str | None:
        """A file that this work changed, and that the failure names."""
        edits = (each for each in self.edits if self.context.reach < each.position < self.failed.position)
        return next((e.fact.path for e in edits if suites.concerns(self.failed.fact, e.fact.path, ())), None)

    def leftovers(self, judgement: Judgement) -> Iterator[Entry[Action]]:
        """No unknown program undoes a baseline that was read. With none, one that came after the failure may be it."""
        return iter(()) if self.failure and self.baseline else super().leftovers(judgement)

    def weighed(self) -> list[Call]:
        return [entry.call for entry in self.runs]
