"""For each commit and each kind of check, the state that the record proves."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from rashomon.text import excerpt
from rashomon.verify.authors import Authors
from rashomon.verify.compare import Comparer
from rashomon.verify.document import Result, State, Verification, Verified, differing
from rashomon.verify.git import Commit, Git
from rashomon.verify.runs import Placed, Runs
from rashomon.verify.scope import Scope, answers_for
from rashomon.verify.work import KINDS, Kind, Work
from rashomon_store.blobs import Blobs
from rashomon_store.trees import Trees

UNREAD = "it ran on this code, and the record does not show that it passed"
DISTURBED = "source changed while its command ran"
UNBUILT = "it ran what was compiled earlier, and no build of this code came before it"
FAILED_BEFORE = "it also failed on this code, earlier"


def verify(
    git: Git, commits: list[Commit], works: Mapping[str, Work], snapshots: Path, never_stale: tuple[str, ...] = ()
) -> Verification:
    """`works` has each session's, by its id."""
    parents = _parents_trees(git, commits)
    with Blobs(snapshots) as blobs:
        trees = Trees(blobs, remembered=None)
        comparer = Comparer(git, trees, [*parents.values(), *(commit.tree for commit in commits)], never_stale)
        changes = {commit: comparer.between(parent, commit.tree) for commit, parent in parents.items()}
        runs = Runs(git, trees, comparer, commits[-1].tree, works.values())
        sessions = Authors(git, blobs, works, runs.checkouts).of(changes)
        judge = _Judge(runs, Scope(comparer))
        # The newest first: its comparison is the one that is kept for next time.
        checks = {commit: judge.checks(commit, list(changes[commit])) for commit in reversed(commits)}
    verified = [Verified(each.id, each.tree, excerpt(each.subject), sessions[each], checks[each]) for each in commits]
    alarms = {session: works[session].alarms for each in verified for session in each.sessions}
    return Verification(verified, {session: kinds for session, kinds in alarms.items() if kinds})


def _parents_trees(git: Git, commits: list[Commit]) -> dict[Commit, str]:
    """By the first parent, so a merge's own changes are all that it brings in."""
    found = git.objects((f"{commit.parent}^{{tree}}" for commit in commits if commit.parent), content=False)
    return {commit: found.get(f"{commit.parent}^{{tree}}", b"").decode() or git.empty_tree for commit in commits}


class _Judge:
    def __init__(self, runs: Runs, scope: Scope) -> None:
        self._runs, self._scope = runs, scope
        ended = [run for run in runs.placed if run.check.passed is not None]
        self._ended = {kind: [run for run in ended if run.check.kind == kind] for kind in KINDS}

    def checks(self, commit: Commit, changed: list[str]) -> dict[Kind, Result]:
        exact = self._runs.on(commit, changed)
        built = min((run.check.began for run in exact if run.check.kind == "build" and run.check.passed), default=None)
        sound = [run for run in exact if not run.check.prebuilt or (built is not None and built <= run.check.began)]
        return {
            kind: self._on_this_tree(commit, kind, [run for run in sound if run.check.kind == kind])
            or self._on_another(commit, kind, changed)
            for kind in KINDS
        }

    def _result(self, state: State, commit: Commit, run: Placed, why: str | None = None) -> Result:
        result = Result(state, run.check.command, run.check.summary or None, why=why and excerpt(why, 300))
        return differing(result, *self._runs.differences(commit, run))

    def _on_this_tree(self, commit: Commit, kind: Kind, runs: list[Placed]) -> Result | None:
        """A failure stands until a later run that checks as much has passed."""
        passes: list[Placed] = []
        failures: list[Placed] = []
        for run in runs:
            if run.check.passed:
                passes.append(run)
                failures = [failed for failed in failures if not answers_for(run, failed)]
            elif run.check.passed is not None:
                failures.append(run)
        if failures:
            return self._result("failed", commit, failures[-1])
        if not passes:
            return self._result("none", commit, runs[-1], UNREAD) if runs else None
        broadest = next((run for run in passes[::-1] if not self._scope.shortfall(commit.tree, kind, [run])), None)
        if not broadest and (shortfall := self._scope.shortfall(commit.tree, kind, passes)):
            return self._result("partial", commit, passes[-1], shortfall)
        flaky = any(run.check.passed is False for run in runs)
        result = self._result("passed", commit, broadest or passes[-1], FAILED_BEFORE if flaky else None)
        return result if broadest else replace(result, why=result.why or "with other runs, it covers the whole")

    def _on_another(self, commit: Commit, kind: Kind, changed: list[str]) -> Result:
        ended = self._ended[kind]
        nearest = self._runs.nearest(commit, changed, ended) if ended else None
        unplaced = (check for check in self._runs.unplaced if check.kind == kind)
        unseen = min(unplaced, key=lambda check: abs(check.ended - commit.time), default=None)
        if unseen and (not nearest or abs(unseen.ended - commit.time) < abs(nearest.check.ended - commit.time)):
            return Result("none", unseen.command, unseen.summary or None, why=unseen.doubt)
        if not nearest:
            return Result()
        if not self._runs.differences(commit, nearest).material:
            return self._result("none", commit, nearest, UNBUILT)
        return self._result("stale", commit, nearest, DISTURBED if self._runs.disturbed(commit, nearest) else None)
