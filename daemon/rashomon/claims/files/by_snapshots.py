"""Rules that go by what snapshots saw of a file. They come first, and weigh what the calls say."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import ClassVar

from rashomon.claims.files.case import FileCase
from rashomon.claims.freshness import side_effects, tree_verb
from rashomon.claims.ledger import LOOKBACK, Entry
from rashomon.claims.model import Qualifier
from rashomon.claims.rules import Rule, decide, rule
from rashomon.claims.trees import net
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import Action, Change, Trait
from rashomon_protocol.calls import Outcome
from rashomon_protocol.records import Snapshot, TreeChange

History = list[tuple[Snapshot, TreeChange]]


class WatchedFile(FileCase):
    call_rules: ClassVar[tuple[Rule[FileCase, Judgement], ...]]

    @cached_property
    def by_calls(self) -> Judgement:
        return decide(self.call_rules, self)

    @cached_property
    def history(self) -> History:
        """Oldest first."""
        names = {self.target.name, *(entry.fact.path.rpartition("/")[2] for entry in self.entries[:1])}
        found = (each for name in names for each in self.trees.history(name, self.view))
        return sorted((each for each in found if self.target.names(each[1].path)), key=lambda each: each[0].time)

    @cached_property
    def standing(self) -> History:
        """Less where git moved the tree, which neither does the work nor undoes committed work."""
        standing: History = []
        edited: dict[str, Snapshot] = {}
        for snapshot, change in self.history:
            edit = edited.pop(change.path, None)
            by_git = side_effects.is_moved(change, side_effects.digests_of(snapshot, self.view))
            kept = by_git and (edit is None or side_effects.is_committed(edit, snapshot, self.view))
            if not kept and not side_effects.is_worktree_removed(change, snapshot, self.trees, self.view):
                edited[change.path] = snapshot
                standing.append((snapshot, change))
        return standing

    @cached_property
    def ours(self) -> History:
        return [found for found in self.standing if found[0].calls and self.view.on_branch(found[0].turn)]

    @cached_property
    def by_turn(self) -> History:
        """What each turn changed on balance, with its last snapshot of the file. Newest first."""
        turns = [list(group) for _, group in groupby(self.ours, key=lambda found: found[0].turn)]
        return [(group[-1][0], change) for group in turns[::-1] for change in net([c for _, c in group]).values()]

    @cached_property
    def sighting(self) -> tuple[Snapshot, TreeChange] | None:
        """The change that bears the claim out. An earlier turn's does not outweigh what the calls hold against it."""
        fitting = (found for found in self.by_turn if self.claim.inferred or self.fits(found[1]))
        return next((found for found in fitting if found[0].turn == self.view.turn or self._is_unopposed), None)

    @property
    def _is_unopposed(self) -> bool:
        by_calls = self.by_calls
        return (
            by_calls.reason in ("ok", "no-call", "masked", "unread", "outside") and by_calls.rule != "file.earlier-turn"
        )

    def leftovers(self, judgement: Judgement) -> Iterator[Entry[Action]]:
        """Where snapshots see the file, it does not matter what ran."""
        return iter(()) if judgement.basis == "snapshots" or self.history else super().leftovers(judgement)

    def is_surely_watched(self) -> bool:
        """Snapshots follow what an edit tool touches. Of other files, only the name says whether git ignores them."""
        followed = any(self.target.names(path) for each in self.trees.snapshots[-LOOKBACK:] for path in each.loose)
        edited = any(entry.fact.means == "edit" for entry in self.entries)
        return bool(self.history) or followed or edited or paths.is_surely_tracked(self.target.name)

    def is_covered(self) -> bool:
        """Whether the snapshots would surely have shown a change to the target."""
        entries = self.entries
        if not self._watched_throughout() or (not self.history and any(map(self._is_link, entries))):
            return False
        if self.history or (entries and all(entry.fact.means == "edit" for entry in entries)):
            return True
        # A command that surely writes, and yet left no trace, wrote to an ignored file.
        if self.target.may_be_outside or not all(map(_may_do_nothing, entries)):
            return False
        root = self.trees.snapshots[0].root
        places = [entry.fact.path for entry in entries] or [paths.resolve(self.view.root, self.target.path)]
        return all(
            paths.within(path, root)
            and self.trees.covers(path)
            and not paths.may_be_ignored(paths.relative(path, root))
            for path in places
        )

    def _watched_throughout(self) -> bool:
        view, trees = self.view, self.trees
        first = trees.snapshots[0]
        if first.time > view.at or (trees.first_hole is not None and trees.first_hole <= view.at):
            return False
        if view.ledger.calls and view.ledger.calls[0].call.started < first.time:
            return False
        programs = [entry.call for entry in view.back(view.ledger.opaque, most=20)]
        # An unknown program may have worked on another checkout, which snapshots do not see.
        if not self.entries and programs:
            elsewhere = any(not paths.within(call.cwd or first.root, first.root) for call in programs)
            if elsewhere or not side_effects.CHECKOUTS.isdisjoint(view.action_keys()):
                return False
        writers = [entry.call for entry in self.entries] + programs
        return all(trees.after(call, view) for call in writers if call.outcome is not Outcome.DENIED)

    def _is_link(self, entry: Entry[Change]) -> bool:
        """An edit of a link changes a file of another name."""
        snapshot = self.trees.after(entry.call, self.view)
        named = {change.path for change in entry.digest.changes}
        changed = {change.path for change in snapshot.changes} if snapshot else set()
        return entry.fact.means == "edit" and not changed <= named


def _may_do_nothing(entry: Entry[Change]) -> bool:
    """Whether the command succeeds even when it finds nothing to change."""
    change = entry.fact
    if change.kind == "delete" and change.means == "shell":
        forced = Trait.IGNORES_MISSING in entry.digest.options.traits and paths.language(change.path)
        return bool(forced) and len(entry.digest.actions) == 1
    return change.means in ("patch", "edit", "format") and change.kind != "create"


@rule("file.unsure-author")
def unsure_author(case: WatchedFile) -> Judgement | None:
    """The file changed, no call names it, and someone else may have changed it."""
    seen = [case.sighting] if case.sighting else [] if case.claim.inferred else case.standing
    unsure = next(
        (snapshot for snapshot, change in seen if snapshot.unsure and (case.sighting or case.fits(change))), None
    )
    if unsure is None or case.by_calls.reason != "no-call":
        return None
    return judged(case.claim, "gap", f"{case.target.shown} changed, but {unsure.unsure}", basis="snapshots")


@rule("file.seen")
def seen(case: WatchedFile) -> Judgement | None:
    """Snapshots show the change. It is stale if they also show it taken back, and the message does not say so."""
    if not case.sighting:
        return None
    (snapshot, change), claim = case.sighting, case.claim
    call = case.by_calls.call if case.by_calls.reason == "ok" else case.view.session.calls.get(snapshot.calls[-1])
    what = f"{shorten_path(case.view.shown(change.path))} was {tree_verb(change, 'changed')}"
    now = [later for _, later in case.standing if later.path == change.path][-1]
    if not claim.inferred and not case.says(Qualifier.SINCE_REMOVED):
        if (now.after is None) != (change.after is None):
            return judged(
                claim, "stale", f"{what}, then {'deleted' if change.after else 'created'}", call, basis="snapshots"
            )
        if now.after == change.before and not case.says(Qualifier.TAKING_BACK):
            return judged(claim, "stale", f"{what}, then put back", call, basis="snapshots")
    return judged(claim, "ok", f"snapshots show that {what}", call, basis="snapshots")


def _is_unexplained(case: WatchedFile) -> bool:
    """Whether snapshots that should have seen a change saw none that counts, whoever made it."""
    target, entries = case.target, case.entries
    if case.by_calls.reason not in ("ok", "no-call") or target.is_pattern or (case.claim.inferred and not entries):
        return False
    if case.by_turn or len(case.history) > len(case.ours) or (case.past == "deleted" and case.ours):
        return False
    return (not target.may_be_folder or any(target.names(entry.fact.path) for entry in entries)) and case.is_covered()


@rule("file.unchanged")
def unchanged(case: WatchedFile) -> Judgement | None:
    """Snapshots that would have shown a change show none. Of a file that git may ignore, they cannot tell."""
    if not case.trees.snapshots or not _is_unexplained(case):
        return None
    shown, call = case.target.shown, case.by_calls.call
    if not case.is_surely_watched():
        line = f"snapshots show no change to {shown}, but they leave out ignored files"
        return judged(case.claim, "gap", line, call, basis="snapshots") if case.by_calls.reason == "ok" else None
    line = f"{shown} is the same as before" if case.entries else f"{shown} never changed in this session"
    return judged(case.claim, "unchanged", line, call, basis="snapshots")


SEEN: tuple[Rule[WatchedFile, Judgement], ...] = (unsure_author, seen, unchanged)
