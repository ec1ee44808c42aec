"""The sessions that wrote a commit: those whose edits left its lines."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from rashomon.history.project import folders_above
from rashomon.verify.git import Changes, Commit, Git
from rashomon.verify.work import Work, Write
from rashomon_store.blobs import Blobs, MissingBlobError, digest_of
from rashomon_store.versions import parse

_EDITS_WEIGHED = 50  # of one file, for one commit
_SHORTEST_HASH = 7
_Edit = set[tuple[bool, bytes]]  # the lines that came (True) and went


def _edit(old: bytes, new: bytes) -> _Edit:
    before, after = ({line.strip() for line in side.splitlines()} - {b""} for side in (old, new))
    return {(True, line) for line in after - before} or {(False, line) for line in before - after}


class Authors:
    def __init__(self, git: Git, blobs: Blobs, works: Mapping[str, Work], checkouts: set[str]) -> None:
        self._git, self._blobs = git, blobs
        self._writes: dict[str, list[tuple[Write, str]]] = {}
        self._committers: dict[str, list[tuple[str, str]]] = {}
        self._edit_of = cache(self._read_edit)

        @cache
        def checkout_of(folder: str) -> str:
            return next((each for each in reversed(folders_above(f"{folder}/.")) if each[:-1] in checkouts), "")

        for session, work in works.items():
            for write in work.writes:
                if checkout := checkout_of(write.path.rpartition("/")[0]):
                    self._writes.setdefault(write.path[len(checkout) :], []).append((write, session))
            for printed in work.commits:
                self._committers.setdefault(printed[:_SHORTEST_HASH], []).append((printed, session))

    def of(self, changes: Mapping[Commit, Changes]) -> dict[Commit, list[str]]:
        """In the order in which they first wrote. Where no edit tells, it is the session that made the commit."""
        edited = {commit: {path: own[path] for path in own.keys() & self._writes} for commit, own in changes.items()}
        entries = (entry for own in edited.values() for pair in own.values() for entry in pair)
        contents = self._git.objects(entry[7:] for entry in entries if entry)
        found = {}
        for commit, own in edited.items():
            writers = []
            for path, pair in own.items():
                old, new = (contents.get(entry[7:], b"") if entry else None for entry in pair)
                writers += self._writers(path, old, new, commit.time)
            made_by = self._committers.get(commit.id[:_SHORTEST_HASH], [])
            committers = [session for printed, session in made_by if commit.id.startswith(printed)]
            found[commit] = list(dict.fromkeys([session for _, session in sorted(writers)] or committers))
        return found

    def _writers(self, path: str, old: bytes | None, new: bytes | None, until: int) -> list[tuple[int, str]]:
        """Each line is the work of the last edit that brought it."""
        earlier = (each for each in self._writes[path] if each[0].began <= until)
        latest_first = sorted(earlier, key=lambda each: -each[0].began)[:_EDITS_WEIGHED]
        unclaimed, writers = _edit(old or b"", new or b""), []
        for write, session in latest_first:
            if unclaimed and (own := unclaimed & self._edit_of(write)):
                unclaimed -= own
                writers.append((write.began, session))
        # Some changes have no line to show: a new order, an empty file, one whose content was not kept.
        wanted = "" if new is None else digest_of(new)
        exact = [(write.began, session) for write, session in latest_first if parse(write.after).digest == wanted]
        return writers or exact[:1]

    def _read_edit(self, write: Write) -> _Edit:
        versions = parse(write.before), parse(write.after)
        with suppress(MissingBlobError):
            if not any(version.withheld for version in versions):
                return _edit(*(self._blobs.get(version.blob) if version.blob else b"" for version in versions))
        return set()
