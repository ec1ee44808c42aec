"""Which turn wrote each line of a file, from the snapshots of every recorded session."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import NamedTuple

import msgspec

from rashomon.evidence import paths
from rashomon.history import lines, project, reach, timeline, transfers
from rashomon.history.reformatting import gist, has_words, origins
from rashomon.history.transfers import Transfer
from rashomon.record.project import find_root
from rashomon.session.model import Call, Session
from rashomon_protocol.calls import ToolKind
from rashomon_protocol.records import Snapshot, Source, TreeChange
from rashomon_store.blobs import Blobs, MissingBlobError, digest_of
from rashomon_store.journal import Journal, SessionKey
from rashomon_store.versions import native, parse, portable

_decode = msgspec.json.Decoder(Snapshot).decode
_MAX_RENAMES = 20  # to follow back, and to try as the origin of one new file
_ALIKE = 0.5
_MOST_SOURCES = 50  # earlier versions that one arrival is compared with
_SECOND = 10**9
BESIDE_GIT = "the same command also checked out or merged"


class Author(NamedTuple):
    session: SessionKey
    turn: str | None
    calls: tuple[str, ...]
    unsure: str | None


Authors = list[Author | None]
_Writer = Callable[[str], Author | None]


class _Text(NamedTuple):
    lines: Sequence[str] = ()
    authors: Sequence[Author | None] = ()


class _Seen(NamedTuple):
    session: SessionKey
    snapshot: Snapshot
    change: TreeChange


class _Story:
    """The versions of one file, in any checkout and on any branch, each with its authors."""

    def __init__(self) -> None:
        self.by_digest: dict[str, _Text] = {}
        self.latest: dict[str, _Text] = {}  # by path
        self._sources: list[tuple[set[str], _Text]] = []  # each with the gists that it added

    def advance(self, old: _Text, new: Sequence[str], writer: _Writer, look_back: bool) -> _Text:
        """Lines that stay keep their author. Of the rest, those found by looking back have theirs."""
        found = origins(old.lines, new)
        authors: Authors = [next(filter(None, (old.authors[at] for at in each)), None) for each in found]
        fresh = {n for n, each in enumerate(found) if not each}
        for n in fresh - self._look_back(new, fresh, authors) if look_back else fresh:
            authors[n] = writer(new[n])
        text = _Text(new, authors)
        self._sources.append(({*map(gist, new)}.difference(map(gist, old.lines)), text))
        return text

    def _look_back(self, new: Sequence[str], fresh: set[int], authors: Authors) -> set[int]:
        """Fills in the authors that earlier versions know, and returns those lines."""
        left, tries = set(fresh), 0
        wanted = {gist(new[n]) for n in left if has_words(new[n])}
        for added, source in reversed(self._sources):
            if tries == _MOST_SOURCES or wanted.isdisjoint(added):
                continue
            tries, found = tries + 1, origins(source.lines, new)
            known = {n: next(filter(None, (source.authors[at] for at in found[n])), None) for n in left if found[n]}
            # Anybody's brackets and blank lines are alike, so they count only beside words.
            for _, pairs in groupby(enumerate(sorted(known)), lambda pair: pair[1] - pair[0]):
                stretch = [n for _, n in pairs]
                if any(has_words(new[n]) for n in stretch):
                    left.difference_update(stretch)
                    for n in stretch:
                        authors[n] = known[n]
            wanted = {gist(new[n]) for n in left if has_words(new[n])}
        return fresh - left

    def arrival(self, path: str, digest: str, new: Sequence[str]) -> _Text:
        """A version that no call wrote. One that comes back, by a rewind or a checkout, has the authors that it had."""
        if digest not in self.by_digest:
            self.by_digest[digest] = self.advance(self.latest.get(path, _Text()), new, _nobody, look_back=True)
        return self.by_digest[digest]


def _nobody(_line: str) -> None:
    return None


class Blamer:
    def __init__(self, journal: Journal, store: Blobs, load: Callable[[SessionKey], Session] | None = None) -> None:
        """Without `load`, commands are not read, so a merge is taken for an edit."""
        self._journal, self._store, self._load = journal, store, load
        self._committed = cache(project.committed_lines)

    def _lines(self, version: str | None) -> list[str] | None:
        """None if the content was not kept."""
        if version is None:
            return []
        with suppress(MissingBlobError):
            if blob := parse(version).blob:
                return lines.split(self._store.get(blob))
        return None

    def _changes(self, path: str) -> Iterator[_Seen]:
        """To the file of this name in any checkout of its repository, those that are gone included."""
        root = portable(find_root(native(os.path.dirname(path))))
        repository, name = project.common_folder(native(root)), path.removeprefix(root)
        of_folder = cache(lambda folder: project.common_folder(native(folder)))

        def is_same_file(other: str, snapshot: Snapshot) -> bool:
            if other == path or not (repository and other.endswith(name)):
                return other == path
            checkout = other.removesuffix(name)
            if checkout == snapshot.root and snapshot.repository:
                return snapshot.repository == portable(repository)
            return repository == of_folder(checkout) or (
                checkout == paths.worktree(other) and not of_folder(checkout) and repository == of_folder(snapshot.root)
            )

        spelled = msgspec.json.encode(name if repository else path)[1:]
        for session in self._journal.sessions():
            for _, record in self._journal.records(session.key, only=Source.SNAPSHOT):
                if spelled in record.body and timeline.by_session(snapshot := _decode(record.body)):
                    changes = (change for change in snapshot.changes if is_same_file(change.path, snapshot))
                    yield from (_Seen(session.key, snapshot, change) for change in changes)

    def _renamed_from(self, snapshot: Snapshot, change: TreeChange, new: list[str]) -> TreeChange | None:
        """The file that this call moved here, so that moving a file does not claim its lines."""
        others = [other for other in snapshot.changes if other.before and other is not change]
        if exact := [other for other in others if parse(other.before).digest == parse(change.after).digest]:
            return exact[0]
        deleted = [other for other in others if other.after is None][:_MAX_RENAMES] if change.before is None else []
        alike = [(len(set(new).intersection(self._lines(other.before) or ())), other) for other in deleted]
        shared, best = max(alike, key=lambda pair: pair[0], default=(0, None))
        return best if shared and shared >= _ALIKE * len(set(new)) else None

    def _calls(self, seen: _Seen) -> list[Call]:
        if not self._load:
            return []
        session = self._load(seen.session)
        return [call for each in seen.snapshot.calls if (call := session.calls.get(session.renamed.get(each, each)))]

    def _writer(self, seen: _Seen, path: str, new: list[str]) -> tuple[_Writer | None, bool]:
        """Who wrote the new lines of a change, if anyone can have, and whether some may only have been brought here."""
        author = Author(seen.session, seen.snapshot.turn, seen.snapshot.calls, seen.snapshot.unsure)
        calls = self._calls(seen)
        kinds = {transfers.of_command(call.subject) if call.kind is ToolKind.SHELL else Transfer.NONE for call in calls}
        if seen.change.path in seen.snapshot.moved_in or kinds == {Transfer.WHOLLY}:
            return None, True
        beside_git = bool(kinds - {Transfer.NONE})
        doubted = author._replace(unsure=author.unsure or BESIDE_GIT) if beside_git else author
        opaque = [call.started for call in calls if reach.of_call(call, seen.snapshot.root).unknown]
        older = self._older_than(min(opaque), path, new) if opaque else set()

        def writer(line: str) -> Author | None:
            if beside_git and has_words(line) and any(line.strip() in call.subject for call in calls):
                return author
            return None if line in older else doubted

        return writer, beside_git or not older.isdisjoint(set(new).difference(self._lines(seen.change.before) or ()))

    def _older_than(self, moment: int, path: str, new: list[str]) -> set[str]:
        """Lines that were in a commit already: a script or a tool can run git where the command does not show it."""
        times, counts = self._committed(native(path)), Counter(new)
        return {
            line
            for line, n in counts.items()
            if len(at := times.get(line, ())) >= n and (max(at) + 1) * _SECOND < moment
        }

    def authors(self, path: str, content: bytes, until: int | None = None, renames: int = 0) -> Authors:
        """One for each line of `content`, which is what `path` holds now, or held just before `until`."""
        changes = [seen for seen in self._changes(path) if until is None or seen.snapshot.time < until]
        story = _Story()
        left_by: dict[str, tuple[SessionKey, str | None]] = {}
        witnessed: set[TreeChange] = set()
        for seen in sorted(changes, key=lambda seen: seen.snapshot.time):
            session, snapshot, change = seen
            old, new = self._lines(change.before), self._lines(change.after)
            if old is None or new is None or (snapshot.unsure and change in witnessed):
                continue  # the last: it only saw what another did
            if not snapshot.unsure:
                witnessed.add(change)
            before, after = parse(change.before).digest, parse(change.after).digest
            text = story.latest[change.path] = story.arrival(change.path, before, old)
            left_by[before] = session, snapshot.turn
            origin = self._renamed_from(snapshot, change, new) if renames < _MAX_RENAMES and new else None
            if origin and (moved := self._lines(origin.before)) is not None:
                original = self._store.get(parse(origin.before).digest)
                text = _Text(moved, self.authors(origin.path, original, snapshot.time, renames + 1))
            writer, brings = self._writer(seen, path, new)
            put_back = left_by.get(after) == (session, snapshot.turn)  # set aside within the turn
            if after not in story.by_digest or not (put_back or not writer):
                story.by_digest[after] = story.advance(text, new, writer or _nobody, brings)
            story.latest[change.path] = story.by_digest[after]
        return list(story.arrival(path, digest_of(content), lines.split(content)).authors)
