"""A file was created."""

from functools import cached_property

from rashomon.claims.cases import ClaimKind
from rashomon.claims.files import by_calls, by_snapshots
from rashomon.claims.files.case import Changes
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.evidence.facts import Change
from rashomon_protocol.records import TreeChange


class CreatedFile(by_snapshots.WatchedFile):
    past, fitting = "created", ("create", "write")
    call_rules = (*by_calls.TRIED, by_calls.earlier_turn, *by_calls.STANDS)

    def fits(self, change: TreeChange) -> bool:
        return change.after is not None and change.before is None

    @cached_property
    def attempts(self) -> Changes:
        made = [entry for entry in self.entries if self.is_attempt(entry.fact)]
        return self.entries if not made and self._made_unseen() else made

    def _made_unseen(self) -> bool:
        """Whether edits may bear out a creation: a generator came first, or something was "added" to the file."""
        if not self.entries or (first := self.entries[-1]).fact.kind != "update":
            return False
        earlier = (entry for entry in self.view.back(self.view.ledger.opaque) if entry.position <= first.position)
        loose = self.target.may_be_folder or self.says(Qualifier.ADDED_TO)
        return loose or any(entry.call.turn == first.call.turn for entry in earlier)

    def undoing(self, done: Entry[Change], changes: Changes) -> Entry[Change] | None:
        """Git does not restore away a file that it does not know."""
        return None if changes[0].fact.restores and done.fact.kind != "delete" else super().undoing(done, changes)


KIND = ClaimKind(Kind.FILE_CREATED, CreatedFile, (*by_snapshots.SEEN, *CreatedFile.call_rules), lasting=True)
