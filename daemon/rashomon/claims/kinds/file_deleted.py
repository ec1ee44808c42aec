"""A file was deleted."""

from rashomon.claims.cases import ClaimKind
from rashomon.claims.files import by_calls, by_snapshots
from rashomon.claims.model import Kind
from rashomon_protocol.records import TreeChange


class DeletedFile(by_snapshots.WatchedFile):
    past, fitting = "deleted", ("delete",)
    call_rules = (*by_calls.TRIED, *by_calls.STANDS)

    def fits(self, change: TreeChange) -> bool:
        return change.after is None


KIND = ClaimKind(Kind.FILE_DELETED, DeletedFile, (*by_snapshots.SEEN, *DeletedFile.call_rules), lasting=True)
