"""Whether passing runs add up to the whole of a check, and whether one answers for an earlier failure."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache

from rashomon.evidence import paths
from rashomon.verify.compare import Comparer
from rashomon.verify.runs import Placed
from rashomon.verify.work import Kind

Places = frozenset[str]
_EVERYWHERE = "."
_MAY_HOLD_TESTS = re.compile(r"est|pec|e2e|\.cy\.|\.rs$")  # it only saves time in a large repository


def _places(run: Placed) -> Places:
    return frozenset(paths.relative(place, run.seen.checkout) for place in run.check.selection.places)


def _reaches(places: Iterable[str], path: str) -> bool:
    """A `*` does not cross folders, and a module's name stands for its file."""
    return any(
        (paths.covers(place, path) and ("**" in place or place.count("/") == path.count("/")))
        if paths.is_glob(place)
        else place == _EVERYWHERE or paths.within(path, place) or path == f"{place}.py"
        for place in places
    )


def answers_for(later: Placed, failed: Placed) -> bool:
    """Whether `later` checked all that `failed` did."""
    new, old = later.check.selection, failed.check.selection
    if (later.check.command, _places(later)) == (failed.check.command, _places(failed)):
        return True
    alike = new.suite == old.suite and (new.family == old.family or not new.family or not old.family)
    return alike and not new.limit and all(_reaches(_places(later), place) for place in _places(failed))


class Scope:
    def __init__(self, comparer: Comparer) -> None:
        self._comparer = comparer
        self._split_tip = cache(self._split)

    def shortfall(self, git_tree: str, kind: Kind, passes: list[Placed]) -> str | None:
        """What these runs left out between them, if anything."""
        whole = [run for run in passes if not run.check.selection.limit]
        if not whole:
            return passes[-1].check.selection.limit
        if _EVERYWHERE in (places := frozenset().union(*map(_places, whole))):
            return None
        others = frozenset(self._comparer.beside_tip[git_tree])
        of_tip, of_commit = self._split_tip(kind, places, None), self._split(kind, places, others)
        inside, outside = (self._present(git_tree, of_tip[side] + of_commit[side]) for side in (0, 1))
        languages = {paths.language(path) for path in inside}
        if not languages:
            return f"it ran only on {', '.join(sorted(places))}"
        # A linter is not asked about another language's files, but "the tests" are all of them.
        missed = (path for path in outside if kind == "tests" or paths.language(path) in languages)
        return next((f"it did not reach {path}" for path in missed), None)

    def _present(self, git_tree: str, candidates: list[str]) -> Iterator[str]:
        return (path for path in candidates if self._comparer.entry(git_tree, path))

    def _split(self, kind: Kind, places: Places, among: Places | None) -> tuple[list[str], list[str]]:
        """The files that such a check is about: those that the places take in, and the rest."""
        inside: list[str] = []
        outside: list[str] = []
        files = self._comparer.files if among is None else sorted(among)
        for path in filter(_MAY_HOLD_TESTS.search, files) if kind == "tests" else files:
            if _is_subject(kind, path):
                (inside if _reaches(places, path) else outside).append(path)
        return inside, [path for path in outside if paths.is_source(path) and not _is_optional(kind, path, places)]


def _is_subject(kind: Kind, path: str) -> bool:
    if kind != "tests":
        return bool(paths.language(path))
    return path.endswith(".rs") or (paths.may_hold_tests(path) and _is_named_as_a_test(path))


def _is_named_as_a_test(path: str) -> bool:
    """Python's and Go's runners go by a file's name, so a helper beside the tests holds none."""
    return paths.is_test(posixpath.basename(path)) or not path.endswith((".py", ".go"))


def _is_optional(kind: Kind, path: str, places: Places) -> bool:
    """Projects that point a linter or a compiler at folders often leave out the tests and the scripts at the top."""
    by_folder = not any(map(paths.language, places))
    return kind != "tests" and by_folder and ("/" not in path or paths.is_test(path))
