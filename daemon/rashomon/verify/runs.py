"""The recorded runs that belong to one repository, and the code that each of them saw."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from rashomon.evidence import paths
from rashomon.history.project import folders_above
from rashomon.verify.compare import Comparer, Differences, Seen
from rashomon.verify.git import Commit, Git
from rashomon.verify.relevance import reads_prose
from rashomon.verify.work import NO_SNAPSHOT, Check, Work
from rashomon_store.trees import Trees
from rashomon_store.versions import IGNORED

_SAMPLES = 16
_TELLING_PATHS = 8
_NEAR_IN_TIME, _COMPARED = 50, 3


class Placed(NamedTuple):
    check: Check
    seen: Seen


class Runs:
    def __init__(self, git: Git, trees: Trees, comparer: Comparer, tip: str, works: Iterable[Work]) -> None:
        self._git, self._trees, self._comparer, self._tip = git, trees, comparer, tip
        self._answers: dict[tuple[str | None, Seen, str], bool] = {}
        works = list(works)
        self._looks = sorted(look for work in works for look in work.looks)
        checks = sorted((check for work in works for check in work.checks), key=lambda check: check.ended)
        located = [self._locate(check) for check in checks]
        placed = [each for each in located if isinstance(each, Placed)]
        newest = {look.root: Seen(look.root, look.tree) for look in self._looks}
        newest |= {each.seen.checkout: each.seen for each in placed if each.seen.prefix}
        self.checkouts = git.worktrees()
        """Every folder that holds this repository or once did."""
        self.checkouts |= self._with_this_code(
            [seen for folder, seen in newest.items() if folder not in self.checkouts]
        )
        self.placed = [self._with_outputs(each) for each in placed if each.seen.checkout in self.checkouts]
        self.unplaced = [each for each in located if isinstance(each, Check) and self._is_here(each.folder)]
        self._newest_first = list(dict.fromkeys(each.seen for each in reversed(self.placed)))
        self._told_apart_by: dict[Seen, str] = {}
        self._changed_meanwhile = cache(self._changed_during)

    def _is_here(self, folder: str) -> bool:
        return any(above.rstrip("/") in self.checkouts for above in folders_above(f"{folder}/."))

    def _locate(self, check: Check) -> Placed | Check:
        """A run inside a nested checkout saw that checkout. One inside an ignored folder saw who knows what."""
        if check.doubt:
            return check
        prefix = ""
        for folder in folders_above(f"{check.folder[len(check.root) + 1 :]}/.") if check.folder != check.root else ():
            if self._trees.get(check.after, folder) == IGNORED:
                return replace(check, doubt=NO_SNAPSHOT)
            if self._trees.get(check.after, f"{folder}.git") or self._trees.get(check.after, f"{folder}.git/"):
                prefix = folder
        return Placed(check, Seen(check.root, check.after, prefix))

    def _with_outputs(self, run: Placed) -> Placed:
        """A report or a database that a check leaves lying about is no source that it needed."""
        written = self._comparer.changed(run.check.before, run.seen) if run.check.sole_writer else ()
        outputs = frozenset(path for path in written if not paths.language(path))
        return Placed(run.check, run.seen._replace(outputs=outputs)) if outputs else run

    def _with_this_code(self, others: list[Seen]) -> set[str]:
        """Another clone, or a worktree that has been removed, is known by a source file that it shares with this."""
        if not others:
            return set()
        comparer, empty = self._comparer, self._git.object_id(b"")
        names = list(comparer.files)
        spread = (path for path in names[:: len(names) // (8 * _SAMPLES) + 1] if comparer.files[path][7:] != empty)
        source = [path for path in spread if comparer.relevance.affects(path, tracked=True)]
        samples = source[:: len(source) // _SAMPLES + 1]
        return {seen.checkout for seen in others if any(not self._differs(self._tip, seen, path) for path in samples)}

    def _differs(self, git_tree: str, seen: Seen, path: str) -> bool:
        if (asked := (self._comparer.entry(git_tree, path), seen, path)) not in self._answers:
            self._answers[asked] = bool(self._comparer.among(git_tree, seen, [path]).material)
        return self._answers[asked]

    def _changed_during(self, run: Placed) -> list[str]:
        """The source files that changed while it ran, as any session saw, even if they changed back."""
        check, seen = run
        first = bisect_right(self._looks, check.began, key=lambda look: look.time)
        last = bisect_left(self._looks, check.ended, key=lambda look: look.time)
        during = {look.tree for look in self._looks[first:last] if look.root == check.root}
        changed = {path for tree in during for path in self._comparer.changed(tree, seen)}
        for path in self._comparer.changed(check.before, seen):
            if not any(paths.covers(own, f"{seen.checkout}/{path}") for own in check.prepared):
                changed.add(path)
        return sorted(changed)

    def differences(self, commit: Commit, run: Placed) -> Differences:
        material, harmless = self._comparer.differences(commit.tree, run.seen)
        if reads_prose(run.check.command):
            material, harmless = material + harmless, []
        return Differences([*{*material, *self.disturbed(commit, run)}], harmless)

    def disturbed(self, commit: Commit, run: Placed) -> list[str]:
        changed = self._changed_meanwhile(run)
        return [path for path in changed if path not in run.seen.outputs or self._comparer.entry(commit.tree, path)]

    def on(self, commit: Commit, changed: list[str]) -> list[Placed]:
        """The runs that saw this commit's code, oldest first. `changed` has paths that are likely to tell."""
        alike = set(self._alike(commit.tree, changed[:_TELLING_PATHS]))
        return [run for run in self.placed if run.seen in alike and not self.differences(commit, run).material]

    def _alike(self, git_tree: str, telling: list[str]) -> Iterator[Seen]:
        """One path that differs is enough to rule a snapshot out, and it often rules out the next one too."""
        for seen in self._newest_first:
            if seen in self._told_apart_by and self._differs(git_tree, seen, self._told_apart_by[seen]):
                continue
            path = next((path for path in telling if self._differs(git_tree, seen, path)), None)
            if path := path or min(self._comparer.differences(git_tree, seen).material, default=None):
                self._told_apart_by[seen] = path
                telling = [path, *(other for other in telling[:_TELLING_PATHS] if other != path)]
            else:
                yield seen

    def nearest(self, commit: Commit, changed: list[str], runs: list[Placed]) -> Placed:
        """The last run that led up to the commit, unless a later one saw fewer other files."""

        def unlike(run: Placed) -> int:
            return len(self._comparer.among(commit.tree, run.seen, changed[:_TELLING_PATHS]).material)

        earlier, likely = [run for run in reversed(runs) if run.check.began < commit.time], []
        for side in (earlier, [run for run in runs if run.check.began >= commit.time]):
            of_checkout: dict[str, Placed] = {}
            for run in sorted(side[:_NEAR_IN_TIME], key=unlike):
                of_checkout.setdefault(run.seen.checkout, run)
            likely += list(of_checkout.values())[:_COMPARED]
        return min(likely, key=lambda run: len(self.differences(commit, run).material))
