"""A file was updated."""

from rashomon.claims.cases import ClaimKind
from rashomon.claims.files import by_calls, by_snapshots
from rashomon.claims.files.case import Changes, FileCase
from rashomon.claims.freshness.undoing import surviving
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged
from rashomon.evidence import paths
from rashomon.evidence.facts import Change, Job, State


@rule("file.retried-in-vain")
def retried_in_vain(case: FileCase) -> Judgement | None:
    """This turn's attempt failed or was refused, and only an earlier turn's worked."""
    done, latest = case.done, case.attempts[0]
    in_vain = latest.call.turn == case.view.turn and latest.fact.state in (State.FAILED, State.DENIED)
    return by_calls.by_attempt(case) if in_vain and done and done.call.turn != latest.call.turn else None


class UpdatedFile(by_snapshots.WatchedFile):
    past, fitting = "changed", ("update", "write", "create")
    call_rules = (*by_calls.TRIED, retried_in_vain, by_calls.earlier_turn, *by_calls.STANDS)

    def is_attempt(self, change: Change) -> bool:
        """`touch`, or a copy in a scratch folder, updates nothing."""
        touched = change.kind == "create" and change.means == "patch"
        copied = bool(change.source) and paths.is_scratch(change.path, self.view.root)
        return super().is_attempt(change) and (self.target.path.startswith("/") or not (touched or copied))

    def undoing(self, done: Entry[Change], changes: Changes) -> Entry[Change] | None:
        last, edits = changes[0], [entry for entry in changes if not entry.fact.restores]
        restored = last.fact.restores and edits and not any(self.view.runs(Job.COMMIT, edits[0].position))
        # To put back an earlier turn's edit is an update of its own.
        this_turn = [entry for entry in changes if entry.call.turn == self.view.turn]
        return last if super().undoing(done, changes) or restored or not surviving(this_turn or changes) else None


@rule("file.tried-in-vain")
def tried_in_vain(case: UpdatedFile) -> Judgement | None:
    """Snapshots show that this turn's one attempt changed nothing, whatever an earlier turn did."""
    attempts = [entry for entry in case.entries if entry.call.turn == case.view.turn and entry.fact.means != "seen"]
    if not case.sighting or case.claim.inferred or len(attempts) != 1:
        return None
    fact, call = attempts[0].fact, attempts[0].call
    aimed = (fact.means, fact.kind) == ("patch", "update") and case.target.names(fact.path)
    changed = any(snapshot.time >= call.started for snapshot, _ in case.history)
    snapshot = case.trees.after(call, case.view)
    if not aimed or changed or not snapshot or snapshot.changes or not case.trees.covers(fact.path):
        return None
    return judged(case.claim, "unchanged", f"{case.target.shown} is the same as before", call, basis="snapshots")


KIND = ClaimKind(
    Kind.FILE_UPDATED, UpdatedFile, (tried_in_vain, *by_snapshots.SEEN, *UpdatedFile.call_rules), lasting=True
)
