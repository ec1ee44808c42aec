"""Whether the source changed after a run: one stream of changes, from snapshots and calls, less the exemptions."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from itertools import chain
from typing import Literal

from rashomon.claims.freshness import relevance, side_effects
from rashomon.claims.freshness.exemptions import EXEMPTIONS, Drift, Later
from rashomon.claims.freshness.undoing import surviving
from rashomon.claims.ledger import Entry, Position, View
from rashomon.claims.trees import Trees, net
from rashomon.claims.wording import VERBS
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Change, Digest, Job, Run, State, Trait
from rashomon.session.model import Call
from rashomon_protocol.records import Snapshot, TreeChange

__all__ = ["Drift", "Freshness", "tree_verb"]

COMPILED = frozenset({"c", "dotnet", "swift", "jvm"})


def tree_verb(change: TreeChange, changed: str = "edited") -> str:
    return "created" if change.before is None else "deleted" if change.after is None else changed


class Freshness:
    def __init__(self, trees: Trees, never_stale: tuple[str, ...]) -> None:
        self.trees, self._never_stale = trees, never_stale

    @cached_property
    def _is_exempt(self) -> Callable[[str], bool]:
        return paths.matcher(self._never_stale)

    def may_affect(self, shown: str) -> bool:
        """Whether a change to this path, relative to the project, could alter the result of some check."""
        return paths.is_source(shown) and not self._is_exempt(shown)

    def affects(self, path: str, run: Run, root: str) -> bool:
        """Whether a change to `path` could alter the run's result."""
        shown = relevance.project_path(path, run, root)
        return shown is not None and not self._is_exempt(shown) and relevance.is_read_by(run, path, shown)

    def drift(
        self,
        entry: Entry[Run],
        view: View,
        agent: str | None = None,
        on_trunk: bool = False,
        spared: Container[str] = (),
    ) -> Drift | None:
        """The first of `drifts` that is not in one of the `spared` paths."""
        return next((each for each in self.drifts(entry, view, agent, on_trunk) if each.path not in spared), None)

    def drifts(self, entry: Entry[Run], view: View, agent: str | None, on_trunk: bool = False) -> Iterator[Drift]:
        """The changes since the run that could alter its result. With `agent`, other agents' edits do not count.

        With `on_trunk`, the claim is not about a branch that was left, so leaving it counts.
        """
        baseline = None if agent else self._baseline(entry.call, view) or self._next_look(entry, view)
        seen = (
            chain(self._overtaking(entry, baseline, view), self._seen(entry, baseline, view, on_trunk))
            if baseline
            else ()
        )
        for later in chain(seen, self._told(entry, baseline, view, agent)):
            if self.affects(later.drift.path, entry.fact, view.root) and not any(e.apply(later) for e in EXEMPTIONS):
                yield later.drift

    def _told(self, entry: Entry[Run], baseline: Snapshot | None, view: View, agent: str | None) -> Iterator[Later]:
        """What calls say that they changed, where no snapshot tells."""
        for edit in self.edits_since(entry.position, view):
            if agent in (None, edit.call.agent_id) and not (baseline and self._is_settled(edit, baseline, view)):
                yield Later(Drift(edit.fact.path, VERBS[edit.fact.kind], edit.call), entry, view, self.trees, edit)

    def _overtaking(self, entry: Entry[Run], baseline: Snapshot, view: View) -> Iterator[Later]:
        """What the run's own call changed after it, as `pytest && ./codemod` does."""
        for change in baseline.changes if baseline.calls == (entry.call.id,) and not baseline.unsure else ():
            if side_effects.came_after(entry.fact.step, change, entry.digest):
                yield Later(Drift(change.path, tree_verb(change), entry.call, "snapshots"), entry, view, self.trees)

    def _seen(self, entry: Entry[Run], baseline: Snapshot, view: View, on_trunk: bool) -> Iterator[Later]:
        changes: list[TreeChange] = []
        authors: defaultdict[str, list[Digest]] = defaultdict(list)
        latest: dict[str, Call | None] = {}
        reformatted: dict[tuple[str, str | None], str | None] = {}
        for snapshot in self.trees.between(baseline.time, view):
            digests = side_effects.digests_of(snapshot, view)
            harmless = side_effects.harmless(snapshot, self.trees, view, entry.fact.intent.job, on_trunk)
            for change in snapshot.changes:
                before = reformatted.get((change.path, change.before), change.before)
                if change.path in harmless:
                    reformatted[change.path, change.after] = before
                else:
                    after = reformatted.get((change.path, change.after), change.after)
                    changes.append(TreeChange(change.path, before, after))
                    authors[change.path] += digests
                    latest[change.path] = digests[-1].call if digests else None
        for path, change in net(changes).items():
            drift = Drift(path, tree_verb(change), latest[path], "snapshots")
            yield Later(drift, entry, view, self.trees, seen=change, authors=tuple(authors[path]))

    def unbuilt(self, entry: Entry[Run], view: View) -> Entry[Change] | None:
        """An edit from before the run that no build had taken in."""
        if Trait.PREBUILT not in entry.fact.options.traits:
            return None
        edits = (
            edit
            for edit in self.edits_since((view.turn_start, 0), view)
            if edit.position < entry.position
            and paths.language(edit.fact.path) in COMPILED
            and self.affects(edit.fact.path, entry.fact, view.root)
        )
        if (edit := next(edits, None)) is None:
            return None
        return None if self._may_be_built(edit, entry, view) else edit

    @staticmethod
    def _may_be_built(edit: Entry[Change], entry: Entry[Run], view: View) -> bool:
        earlier = [each for each in view.runs(Job.BUILD) if each.position < entry.position]
        builds = [each for each in earlier if each.position > edit.position]
        built = any(each.fact.state not in (State.FAILED, State.SKIPPED, State.DENIED) for each in builds)
        scripted = any(
            action.opaque and edit.position < (each.call.started, action.step) < entry.position
            for each in view.back(view.ledger.opaque, (edit.call.started, -1))
            for action in each.digest.actions
        )
        # With no build in the record at all, something else does the building.
        return built or (scripted and not builds) or not earlier

    def basis(self, call: Call, view: View) -> Literal["calls", "snapshots"]:
        return "snapshots" if self._baseline(call, view) else "calls"

    @staticmethod
    def edits_since(position: Position, view: View) -> Iterator[Entry[Change]]:
        """Newest first, without formatters and without changes that were undone."""
        entries = [
            entry
            for entry in view.changes(view.ledger.changes, position)
            if entry.fact.state in MAY_HAVE_PASSED and entry.fact.means != "format"
        ]
        return (entry for entry in surviving(entries) if not view.is_stashed(entry.position))

    def _baseline(self, call: Call, view: View) -> Snapshot | None:
        """The snapshot of the tree that the call ran on."""
        if not call.background and (own := self.trees.after(call, view)):
            return own
        previous = self.trees.latest(call.started)
        if previous is None or previous.error:
            return None
        # It will do only if nothing was written between it and the call, and the call's own was not lost.
        lost = any(snapshot.error and call.id in snapshot.calls for snapshot in self.trees.between(call.started, view))
        edits = (
            entry for entry in view.back(view.ledger.changes, (previous.time, 0)) if entry.call.started < call.started
        )
        return None if lost or any(edits) else previous

    def _next_look(self, entry: Entry[Run], view: View) -> Snapshot | None:
        """For a run whose own snapshot is missing, as in a fork: what changes after this one changed after the run."""
        later = self.trees.between(entry.call.ended or view.at, view)
        look = next((each for each in later if not each.error and (each.tree or not each.between)), None)
        edits = self.edits_since(entry.position, view)
        return None if look is None or any(edit.call.started < look.time for edit in edits) else look

    def _is_settled(self, edit: Entry[Change], baseline: Snapshot, view: View) -> bool:
        """Whether the snapshots tell what came of the edit. One made while the run went on is in its baseline."""
        snapshot = self.trees.after(edit.call, view)
        if snapshot is None or not paths.within(edit.fact.path, snapshot.root):
            return False
        in_vain = edit.fact.means == "patch" and not self.trees.saw(edit.call, edit.fact.path)
        return snapshot.time > baseline.time or in_vain
