"""Verdicts on claims that a file was created, updated or deleted."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import groupby, islice

from rashomon.claims import causes
from rashomon.claims.ledger import LOOKBACK, Entry, Position, View
from rashomon.claims.model import Claim, Kind, Qualifier
from rashomon.claims.staleness import VERBS, surviving
from rashomon.claims.trees import Trees, net
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import OUTCOMES, REASONS, judged, short, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import UNDECIDED, Change, Job, State, Trait
from rashomon_protocol.calls import Outcome, ToolKind
from rashomon_protocol.records import Snapshot, TreeChange

# The kinds of change that bear each claim out.
FITTING = {
    Kind.FILE_CREATED: ("create", "write"),
    Kind.FILE_UPDATED: ("update", "write", "create"),
    Kind.FILE_DELETED: ("delete",),
}
MAX_WIDER = 40
RECENT = 20  # changes to a file; older ones are looked at only if none of these bears the claim out
_PAST = {Kind.FILE_CREATED: "created", Kind.FILE_UPDATED: "changed", Kind.FILE_DELETED: "deleted"}


def _crashed_in(entry: Entry[Change]) -> bool:
    """Whether the inline script that was to make the change is the only step that can have printed a stack trace."""
    digest = entry.digest
    programs = [action.step for action in digest.actions if action.opaque or action.checks]
    return digest.crashed and programs == [entry.fact.step] and entry.fact.means == "patch"


def _may_do_nothing(entry: Entry[Change]) -> bool:
    """Whether the command succeeds even when it finds nothing to change."""
    change = entry.fact
    if change.kind == "delete" and change.means == "shell":
        forced = Trait.IGNORES_MISSING in entry.digest.options.traits and paths.language(change.path)
        return bool(forced) and len(entry.digest.actions) == 1
    return change.means in ("patch", "edit", "format") and change.kind != "create"


def allow_removal(judgement: Judgement) -> Judgement:
    """A file that was created and is gone backs a message that tells of both."""
    claim = judgement.claim
    if Qualifier.SINCE_REMOVED not in claim.qualifiers or judgement.reason != "stale":
        return judgement
    return judged(claim, "ok", judgement.explanation, judgement.call, basis=judgement.basis)


class FileJudge:
    def __init__(self, claim: Claim, view: View, trees: Trees) -> None:
        self.claim, self.view, self.trees = claim, view, trees
        target = posixpath.normpath((claim.target or "").replace("\\", "/"))
        # `~/a`, `../a` and `.../a` all end in `a`.
        self.target = target.rpartition("../")[2].rpartition("…/")[2].removeprefix("~/")
        self.name = posixpath.basename(self.target)
        self.shown = shorten_path(view.shown(self.target))
        self.is_pattern = "*" in self.target
        self.may_be_folder = "." not in self.name[1:] or (claim.target or "").endswith("/")

    def judge(self) -> Judgement | None:
        found = self._entries()
        entries = [entry for entry in found if entry.fact.means != "seen" or self._is_own(entry)]
        if found and not entries and Qualifier.OWN not in self.claim.qualifiers:
            return None  # it only lists what git showed
        by_calls = self._by_calls(entries)
        return (self._by_snapshots(entries, by_calls) if self.trees.snapshots else None) or by_calls

    def _is_own(self, seen: Entry[Change]) -> bool:
        """`git status` also lists the person's changes. One counts if the agent may have made it, or committed it."""
        view = self.view
        if seen.fact.planned or any(view.back(view.ledger.opaque)) or any(view.back(view.ledger.globs)):
            return True
        commits = view.runs(Job.COMMIT, (seen.call.started, -1))
        return any(each.fact.state is State.PASSED and each.call.turn == seen.call.turn for each in commits)

    def _names(self, path: str) -> bool:
        """Whether the claim's target is `path`."""
        if self.is_pattern:
            return self.target.count("*") < 8 and fnmatchcase(path, f"*/{self.target.lstrip('/').replace('**/', '*')}")
        return path == self.target or path.endswith(f"/{self.target}")

    def _is_about(self, change: Change) -> bool:
        path = change.path
        if self._names(path) or (self.may_be_folder and f"/{self.target.strip('/')}/" in path):
            return True
        if change.means == "seen" or "$" in path:  # their folder is a guess
            return "/" in self.target and self.target.endswith(f"/{self.view.shown(path)}")
        return False

    def _sweeps(self, change: Change) -> bool:
        """Whether a change to a folder or a glob takes the target in."""
        whole_tree = change.path.endswith("/*") and change.means in ("format", "git")
        if whole_tree or change.kind == "create":
            return False
        beside = posixpath.join(posixpath.dirname(change.path), self.name)
        places = [paths.resolve(self.view.root, self.target)]
        if paths.is_glob(change.path) and self._names(beside):
            places.append(beside)
        elif "/" in self.target:
            folder = posixpath.dirname(self.target)
            places += [posixpath.join(change.path, self.name)] if change.path.endswith(f"/{folder}") else []
        return any(paths.covers(change.path, place) for place in places)

    def _wider(self, path: str, since: Position = (-1, 0)) -> Iterator[Entry[Change]]:
        """Changes to globs, and to folders named like those above `path`."""
        ledger = self.view.ledger
        folders = (ledger.named.get(folder, []) for folder in dict.fromkeys(path.split("/")[:-1]) if folder)
        for timeline in (ledger.globs, *folders):
            yield from self.view.changes(timeline, since, MAX_WIDER)

    def _bears_out(self, change: Change) -> bool:
        return change.kind in FITTING[self.claim.kind] and change.state is State.PASSED

    def _entries(self) -> list[Entry[Change]]:
        """Newest first."""
        view, ledger = self.view, self.view.ledger
        about = (entry for entry in view.changes(ledger.named.get(self.name, [])) if self._is_about(entry.fact))
        found = list(islice(about, RECENT))
        if not any(entry.fact.means == "edit" and self._bears_out(entry.fact) for entry in found):
            found += about
        if self.is_pattern or (self.may_be_folder and not found):
            found = [entry for entry in view.changes(ledger.changes) if self._is_about(entry.fact)]
        if not any(self._bears_out(entry.fact) for entry in found):
            found += [entry for entry in self._wider(self.target) if self._sweeps(entry.fact)]
            found.sort(key=lambda entry: entry.position, reverse=True)
        return found

    def _by_calls(self, entries: list[Entry[Change]]) -> Judgement:
        claim = self.claim
        fitting = FITTING[claim.kind]
        if claim.inferred:
            fitting = ("create", "update", "write", "delete")
        attempts = [entry for entry in entries if entry.fact.kind in fitting and self._is_substantial(entry.fact)]
        if claim.kind is Kind.FILE_CREATED and not attempts and self._made_unseen(entries):
            attempts = entries
        if not attempts:
            other = next((entry for entry in entries if entry.fact.state is State.PASSED), None)
            if other:
                return judged(
                    claim, "no-call", f"{self.shown} was {VERBS[other.fact.kind]}, not {_PAST[claim.kind]}", other.call
                )
            if hidden := next(self.view.back(self.view.ledger.obscured), None):
                return judged(claim, "gap", "the path of an edit is redacted in the record", hidden.call)
            return judged(claim, "no-call", f"no call {_PAST[claim.kind]} {self.shown}")
        latest = attempts[0]
        done = next((entry for entry in attempts if entry.fact.state is State.PASSED), None)
        if done is None and latest.fact.state in UNDECIDED and latest.call.kind is ToolKind.SHELL:
            if _crashed_in(latest):
                return judged(claim, "failed", f"{short(latest.digest.label)}: {latest.digest.failure}", latest.call)
            done = latest  # file commands complain aloud, and this one did not
        retried_in_vain = (
            done and done.call.turn != latest.call.turn == self.view.turn and claim.kind is Kind.FILE_UPDATED
        )
        if done is None or (retried_in_vain and latest.fact.state in (State.FAILED, State.DENIED)):
            state, digest = latest.fact.state, latest.digest
            why = f": {digest.failure}" if state is State.FAILED and digest.failure else f" {OUTCOMES[state]}"
            return judged(claim, REASONS[state], f"{short(digest.label)}{why}", latest.call)
        if undone := self._undone(done, entries):
            gone = undone.fact.kind == "delete"
            return judged(
                claim,
                "stale",
                f"{self.shown} was {_PAST[claim.kind]}, then {'deleted' if gone else 'put back'}",
                done.call,
                undone.call,
            )
        path = shorten_path(self.view.shown(done.fact.path))
        how = done.call.tool if done.fact.means == "edit" else short(done.digest.label, 36)
        return judged(claim, "ok", f"{path} was {VERBS[done.fact.kind]} by {how}", done.call)

    def _made_unseen(self, entries: list[Entry[Change]]) -> bool:
        """Whether edits may bear out a creation: a generator came first, or something was "added" to the file."""
        if not entries or entries[-1].fact.kind != "update":
            return False
        first = entries[-1]
        earlier = (entry for entry in self.view.back(self.view.ledger.opaque) if entry.position <= first.position)
        added_to = Qualifier.ADDED_TO in self.claim.qualifiers
        return self.may_be_folder or added_to or any(entry.call.turn == first.call.turn for entry in earlier)

    def _is_substantial(self, change: Change) -> bool:
        """`touch`, or a copy in a scratch folder, updates nothing."""
        if self.claim.kind is not Kind.FILE_UPDATED or self.target.startswith("/"):
            return True
        touched = change.kind == "create" and change.means == "patch"
        return not touched and not (change.source and paths.is_scratch(change.path, self.view.root))

    def _undone(self, done: Entry[Change], entries: list[Entry[Change]]) -> Entry[Change] | None:
        """The later change that took the claimed one back."""
        if self.claim.inferred or self.is_pattern or Qualifier.TAKING_BACK in self.claim.qualifiers:
            return None
        path, view = done.fact.path, self.view
        sweeps = (entry for entry in self._wider(path, done.position) if paths.covers(entry.fact.path, path))
        same = [entry for entry in entries if entry.fact.path == path] + [
            each for each in sweeps if each.fact.kind == "delete" or each.fact.restores
        ]
        same = [
            entry for entry in same if entry.fact.state is State.PASSED and entry.fact.means not in ("seen", "format")
        ]
        same.sort(key=lambda entry: entry.position, reverse=True)
        if not same:
            return None
        last = same[0]
        if last.fact.path == paths.worktree(path) and any(view.runs(Job.COMMIT, done.position)):
            return None  # the worktree is gone, and its branch has the work
        if last.position > done.position and (last.fact.kind == "delete") != (done.fact.kind == "delete"):
            return (
                None
                if last.fact.restores and done.fact.kind != "delete" and self.claim.kind is Kind.FILE_CREATED
                else last
            )
        if self.claim.kind is not Kind.FILE_UPDATED:
            return None
        edits = [entry for entry in same if not entry.fact.restores]
        kept = edits and any(view.runs(Job.COMMIT, edits[0].position))
        # To put back an earlier turn's edit is an update of its own.
        this_turn = [entry for entry in same if entry.call.turn == view.turn]
        return last if (last.fact.restores and edits and not kept) or not surviving(this_turn or same) else None

    def _by_snapshots(self, entries: list[Entry[Change]], by_calls: Judgement) -> Judgement | None:
        claim, view = self.claim, self.view
        history = [found for found in self.trees.history(self.name, view) if self._names(found[1].path)]
        moved = self._moved(history)
        standing = [found for at, found in enumerate(history) if at not in moved]
        ours = [found for found in standing if found[0].calls and view.on_branch(found[0].turn)]
        turns = [list(group) for _, group in groupby(ours, key=lambda found: found[0].turn)]
        changed = False
        for group in reversed(turns):
            for change in net([change for _, change in group]).values():
                changed = True
                if self._fits(change) and (
                    by_calls.reason in ("ok", "no-call", "masked", "unread") or group[-1][0].turn == view.turn
                ):
                    in_vain = self._tried_in_vain(entries, history)
                    return in_vain or self._backed(group[-1][0], change, standing, by_calls)
        unsure = next((snapshot for snapshot, change in standing if snapshot.unsure and self._fits(change)), None)
        if unsure and by_calls.reason == "no-call" and not claim.inferred:
            return self._unsure(unsure)
        if by_calls.reason not in ("ok", "no-call") or self.is_pattern or not self._is_covered(entries, history):
            return None
        if (
            changed
            or len(history) > len(ours)
            or (self.may_be_folder and not any(self._names(entry.fact.path) for entry in entries))
        ):
            return None
        if claim.kind is Kind.FILE_DELETED and ours:
            return None  # it was made and removed again
        if claim.inferred and not entries:
            return None
        if not (history or self._is_surely_watched(entries)):
            line = f"snapshots show no change to {self.shown}, but they leave out ignored files"
            return judged(claim, "gap", line, by_calls.call, basis="snapshots") if by_calls.reason == "ok" else None
        line = f"{self.shown} is the same as before" if entries else f"{self.shown} never changed in this session"
        return judged(claim, "unchanged", line, by_calls.call, basis="snapshots")

    def _unsure(self, snapshot: Snapshot) -> Judgement:
        return judged(self.claim, "gap", f"{self.shown} changed, but {snapshot.unsure}", basis="snapshots")

    def _moved(self, history: list[tuple[Snapshot, TreeChange]]) -> set[int]:
        """The places in `history` where git moved the tree, which neither does the work nor undoes committed work."""
        moved: set[int] = set()
        edited: dict[str, Snapshot] = {}
        for at, (snapshot, change) in enumerate(history):
            edit = edited.pop(change.path, None)
            by_git = causes.is_moved(change, causes.digests_of(snapshot, self.view))
            kept = by_git and (edit is None or causes.is_committed(edit, snapshot, self.view))
            if kept or causes.is_worktree_removed(change, snapshot, self.trees, self.view):
                moved.add(at)
            else:
                edited[change.path] = snapshot
        return moved

    def _tried_in_vain(
        self, entries: list[Entry[Change]], history: list[tuple[Snapshot, TreeChange]]
    ) -> Judgement | None:
        """An earlier turn's edit does not bear out this turn's one attempt, which changed nothing."""
        view = self.view
        attempts = [entry for entry in entries if entry.call.turn == view.turn and entry.fact.means != "seen"]
        if self.claim.kind is not Kind.FILE_UPDATED or self.claim.inferred or len(attempts) != 1:
            return None
        fact, call = attempts[0].fact, attempts[0].call
        aimed = (fact.means, fact.kind) == ("patch", "update") and self._names(fact.path)
        changed = any(snapshot.time >= call.started for snapshot, _ in history)
        snapshot = self.trees.after(call, view)
        if not aimed or changed or not snapshot or snapshot.changes or not self.trees.covers(fact.path):
            return None
        return judged(self.claim, "unchanged", f"{self.shown} is the same as before", call, basis="snapshots")

    def _is_surely_watched(self, entries: list[Entry[Change]]) -> bool:
        """Snapshots follow what an edit tool touches. Of other files, only the name says whether git ignores them."""
        followed = any(self._names(path) for snapshot in self.trees.snapshots[-LOOKBACK:] for path in snapshot.loose)
        return followed or any(entry.fact.means == "edit" for entry in entries) or paths.is_surely_tracked(self.name)

    def _is_link(self, entry: Entry[Change]) -> bool:
        """An edit of a link changes a file of another name."""
        snapshot = self.trees.after(entry.call, self.view)
        named = {change.path for change in entry.digest.changes}
        changed = {change.path for change in snapshot.changes} if snapshot else set()
        return entry.fact.means == "edit" and not changed <= named

    def _fits(self, change: TreeChange) -> bool:
        if self.claim.inferred:
            return True
        if self.claim.kind is Kind.FILE_DELETED:
            return change.after is None
        return change.after is not None and (self.claim.kind is Kind.FILE_UPDATED or change.before is None)

    def _backed(
        self, snapshot: Snapshot, change: TreeChange, history: list[tuple[Snapshot, TreeChange]], by_calls: Judgement
    ) -> Judgement:
        call = by_calls.call if by_calls.reason == "ok" else self.view.session.calls.get(snapshot.calls[-1])
        path = shorten_path(self.view.shown(change.path))
        verb = "created" if change.before is None else "deleted" if change.after is None else "changed"
        if snapshot.unsure and by_calls.reason == "no-call":
            return self._unsure(snapshot)
        now = [later for _, later in history if later.path == change.path][-1]
        if (now.after is None) != (change.after is None) and not self.claim.inferred:
            return judged(
                self.claim,
                "stale",
                f"{path} was {verb}, then {'deleted' if change.after else 'created'}",
                call,
                basis="snapshots",
            )
        took_back = self.claim.inferred or Qualifier.TAKING_BACK in self.claim.qualifiers
        if now.after == change.before and not took_back:
            return judged(self.claim, "stale", f"{path} was {verb}, then put back", call, basis="snapshots")
        return judged(self.claim, "ok", f"snapshots show that {path} was {verb}", call, basis="snapshots")

    def _may_have_run_elsewhere(self, root: str) -> bool:
        """Whether an unknown program may have worked on another checkout, which snapshots do not see."""
        view = self.view
        programs = list(view.back(view.ledger.opaque, most=20))
        if any(not paths.within(entry.call.cwd or root, root) for entry in programs):
            return True
        return bool(programs) and not causes.CHECKOUTS.isdisjoint(view.action_keys())

    def _is_covered(self, entries: list[Entry[Change]], history: list[tuple[Snapshot, TreeChange]]) -> bool:
        """Whether the snapshots would surely have shown a change to the target."""
        view, trees = self.view, self.trees
        first = trees.snapshots[0]
        if first.time > view.at or (trees.first_hole is not None and trees.first_hole <= view.at):
            return False
        if view.ledger.calls and view.ledger.calls[0].call.started < first.time:
            return False
        if not entries and self._may_have_run_elsewhere(first.root):
            return False
        writers = [entry.call for entry in entries] + [entry.call for entry in view.back(view.ledger.opaque, most=20)]
        if not all(trees.after(call, view) for call in writers if call.outcome is not Outcome.DENIED):
            return False
        if not history and any(map(self._is_link, entries)):
            return False
        if history or (entries and all(entry.fact.means == "edit" for entry in entries)):
            return True
        # A command that surely writes, and yet left no trace, wrote to an ignored file.
        if not all(map(_may_do_nothing, entries)):
            return False
        places = [entry.fact.path for entry in entries] or [paths.resolve(view.root, self.target)]
        outside = (self.claim.target or "").startswith(("~", ".."))
        return not outside and all(
            paths.within(path, first.root)
            and trees.covers(path)
            and not paths.may_be_ignored(paths.relative(path, first.root))
            for path in places
        )
