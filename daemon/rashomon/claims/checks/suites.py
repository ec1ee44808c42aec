"""Which runs stand in for which."""

import posixpath
import re
from functools import lru_cache

from rashomon.claims.ledger import Entry
from rashomon.evidence import paths
from rashomon.evidence.facts import Cause, Intent, Job, Run, Trait
from rashomon.evidence.toolchains import FORMAT_CHECKERS, LANGUAGE_OF
from rashomon.evidence.words import name_words

Runs = list[Entry[Run]]
SYNONYMS = (
    {"frontend", "front", "ui", "web", "client", "webapp"},
    {"backend", "back", "server", "api"},
    {"e2e", "end", "playwright", "cypress", "browser"},
    {"js", "javascript", "typescript", "ts", "node"},
    {"jvm", "java", "junit", "kotlin", "maven", "gradle"},
)
# Suites that a plain test run usually leaves out.
SEPARATE_SUITES = frozenset({"integration", "e2e", "smoke", "acceptance"})
EVERY_SUITE = frozenset({"all", "ci", "full", "check", "verify"})
PACKAGE_FOLDERS = frozenset({"packages", "apps", "services", "crates", "libs", "modules"})
RERUNS_FAILURES = frozenset({
    "--lf", "--last-failed", "--onlyFailures", "--only-failures", "--failed", "--rerun-failed",
})  # fmt: skip
IMAGE_BUILDERS = ("docker", "podman")
_FILLER = frozenset({"test", "tests", "spec", "py", "the", "suite", "run", "src", "pkg"})


@lru_cache(2048)
def words_of(text: str) -> frozenset[str]:
    found = {word for part in re.split(r"[\s/]", text[:2000]) for word in name_words(part)} - _FILLER
    return frozenset(word.removesuffix("s") if len(word) > 3 else word for word in found)


def checks_format(run: Run) -> bool:
    return run.intent.tool in FORMAT_CHECKERS or run.intent.suite == "format"


def _same_runner(one: Run, other: Run) -> bool:
    first, second = one.intent.tool or one.runner, other.intent.tool or other.runner
    if one.intent.job is not Job.TESTS:
        return not one.intent.tool or not other.intent.tool or first == second or one.intent.job is Job.BUILD
    return not first or not second or LANGUAGE_OF.get(first, first) == LANGUAGE_OF.get(second, second)


def _reach(run: Run) -> list[str]:
    return [paths.resolve(run.folder, path.removesuffix("...")) for path in run.intent.paths] or [run.folder]


def _is_inside(inner: str, outer: str) -> bool:
    return paths.covers(outer, inner) or inner.startswith((f"{outer}::", f"{outer}.", f"{outer}:"))


def reaches(run: Run, path: str) -> bool:
    return any(_is_inside(path, outer) for outer in _reach(run))


def apart(one: Run, other: Run) -> bool:
    """Whether they check different parts of a project."""
    nested = paths.nested(one.folder, other.folder)
    return not nested or (one.intent.job is Job.TESTS and not _same_runner(one, other))


def covers(later: Run, earlier: Run) -> bool:
    """Whether `later` did all that `earlier` did."""
    if earlier.unstarted or (later.options.words == earlier.options.words and later.folder == earlier.folder):
        return True
    if not _same_runner(later, earlier) or _is_other_project(later, earlier):
        return False
    # tsc is only one stage of a build.
    if (later.intent.tool, later.intent.job) == ("tsc", Job.BUILD) and not earlier.intent.implied:
        return False
    return (
        _covers_suite(later, earlier)
        and _covers_selection(later.intent, earlier.intent)
        and _covers_places(later, earlier)
    )


def _covers_suite(later: Run, earlier: Run) -> bool:
    mine, theirs = (words_of(run.intent.suite) - {"unit", "umbrella"} for run in (later, earlier))
    if later.intent.job is not Job.TESTS or mine == theirs:
        return True
    if not mine:
        return not words_of(" ".join(later.options.words)).isdisjoint(EVERY_SUITE) or _is_slice(earlier, later)
    tagged = not theirs and (later.intent.tool == "go" or bool(mine & words_of(" ".join(earlier.intent.paths))))
    return tagged or mine <= theirs


def _covers_selection(later: Intent, earlier: Intent) -> bool:
    chosen = all(any(name in old for name in later.names) for old in earlier.names or [""])
    return set(later.excludes) <= set(earlier.excludes) and (chosen or not later.names)


def _covers_places(later: Run, earlier: Run) -> bool:
    # `--filter @shop/site` names the package that another run reached by `cd apps/site`.
    by_name = bool(later.intent.folder or earlier.intent.folder) and not later.intent.paths
    if by_name and later.folder.rpartition("/")[2] == earlier.folder.rpartition("/")[2]:
        return paths.worktree(later.folder) == paths.worktree(earlier.folder)
    outers = _reach(later)
    return all(any(_is_inside(inner, outer) for outer in outers) for inner in _reach(earlier))


def _is_slice(part: Run, whole: Run) -> bool:
    """Whether a task such as `test:parser` ran some of what plain `test` runs."""
    if not (part.tally and whole.tally) or part.runner != whole.runner:
        return False
    separate = words_of(part.intent.suite) & SEPARATE_SUITES.union(*SYNONYMS)
    return not separate and whole.tally.passed >= part.tally.passed + part.tally.failed


def misses(run: Run, edited: list[str]) -> bool:
    """Whether the run looked only beside the edited files: at a sibling package or checkout, or at other files."""
    if run.intent.job is Job.LINT:
        kin = [path for path in edited if paths.language(path) in map(paths.language, run.intent.paths)]
        names = {posixpath.basename(path) for path in run.intent.paths}
        files = all(paths.language(name) and not re.search(r"[$*?{\\]", name) for name in names)
        return files and bool(kin) and names.isdisjoint(map(posixpath.basename, kin))
    return bool(edited) and not run.intent.narrowed and all(_is_beside(path, run) for path in edited)


def _is_beside(path: str, run: Run) -> bool:
    if "$" in run.folder or (paths.within(path, run.folder) and not paths.worktree(paths.relative(path, run.folder))):
        return False
    if paths.worktree(path) != paths.worktree(run.folder):
        return bool(paths.worktree(path)) and not run.intent.folder
    parent, _, name = run.folder.rpartition("/")
    other = paths.relative(path, parent).partition("/")[0]
    sides = {name, other} == {"frontend", "backend"}
    return paths.within(path, parent) and (sides or posixpath.basename(parent) in PACKAGE_FOLDERS)


def is_rerun(one: Run, other: Run) -> bool:
    return covers(one, other) and covers(other, one)


def retests(later: Run, failed: Run) -> bool:
    """Whether `later`, though narrower, ran again each test that had failed."""
    if not _same_runner(later, failed) or later.intent.excludes:
        return False
    if not RERUNS_FAILURES.isdisjoint(later.intent.names):
        return later.folder == failed.folder and all(reaches(later, place) for place in _reach(failed))
    if failed.tally and not failed.tally.passed and not later.intent.narrowed and later.folder != failed.folder:
        return paths.within(later.folder, failed.folder)  # it was started in the wrong folder
    if not failed.failing:
        # All that is known of the failure is where it was, and that was narrow already.
        return failed.intent.narrowed and any(
            _is_inside(one, other) or _is_inside(other, one) for one in _reach(later) for other in _reach(failed)
        )
    return _selects_failures(later, failed)


def _selects_failures(later: Run, failed: Run) -> bool:
    chosen = [word for name in later.intent.names for word in re.findall(r"\w{3,}", name)]
    tests = [name for name in failed.failing if "/" not in name or "::" in name]
    if chosen and failed.intent.names and failed.cause is Cause.BUILD_FAILED:
        return _reach(later) == _reach(failed) or _selects_places_of_failures(later, failed)
    if chosen:
        return bool(tests) and all(any(word in name for word in chosen) for name in tests)
    return _selects_places_of_failures(later, failed)


def _selects_places_of_failures(later: Run, failed: Run) -> bool:
    places = [path.removesuffix("/...").removeprefix("./") for path in later.intent.paths]
    located = [name for name in failed.failing if "/" in name or "." in name]
    if not located:
        return failed.intent.narrowed and _reach(later) == _reach(failed)
    return bool(places) and all(any(place in name for place in places) for name in located)


def mends(later: Run, failed: Run) -> bool:
    """Whether a pass of `later` answers for the failure."""
    return covers(later, failed) or retests(later, failed)


def sidesteps(later: Run, failed: Run) -> bool:
    """Whether `later` left out the conditions under which a check had failed: `-race`, `--strict`, another Python."""
    began = bool(failed.runner) if failed.intent.job is Job.TESTS else not failed.unstarted
    if not began or later.intent.tool != failed.intent.tool or Trait.FIXES in later.options.traits:
        return False
    if later.tally and failed.tally and later.tally.skipped > failed.tally.skipped and fewer_pass(failed, later):
        return True
    if later.options.lenient - failed.options.lenient:
        return True
    had, has = failed.options.stricter, later.options.stricter
    every_env = Trait.EVERY_ENV in later.options.traits
    return bool(had - has) and not every_env and "--all-features" not in has - had


def _is_other_project(later: Run, earlier: Run) -> bool:
    """Whether they name different project files, or build different things."""
    if later.intent.tool == earlier.intent.tool and later.intent.tool in ("dotnet", "tsc"):
        mine, theirs = later.options.projects, earlier.options.projects
        return bool(mine and theirs) and mine.isdisjoint(theirs) and later.intent.job is not Job.BUILD
    if later.intent.job is not Job.BUILD or later.intent.tool in IMAGE_BUILDERS:
        return False
    languages = {LANGUAGE_OF.get(run.intent.tool or run.runner, "") for run in (later, earlier)}
    hosted = later.runner and earlier.intent.tool in IMAGE_BUILDERS and later.runner != "docker"
    return bool(hosted) or len(languages - {"", "c"}) > 1


def dodges(later: Run, failed: Run) -> bool:
    """Whether `later` is the failed run with its failing tests left out."""
    left_out = [
        word
        for each in set(later.intent.excludes) - set(failed.intent.excludes)
        for word in re.findall(r"[\w./:]{4,}", each)
    ]
    return any(word in name for word in left_out for name in failed.failing)


def fewer_pass(red: Run, green: Run) -> bool:
    return bool(red.tally and green.tally and green.tally.passed < red.tally.passed + red.tally.failed)


def concerns(red: Run, path: str, tests: tuple[str, ...]) -> bool | None:
    """Whether the changed file or tests are among those that failed; None when the output does not say."""
    if any(test in name for test in tests for name in red.failing):
        return True
    files = [name.partition("::")[0] for name in red.failing if paths.language(name.partition("::")[0])]
    if not files:
        return None
    return any(path.endswith(file) or file.endswith(path) for file in files) or (None if "conftest" in path else False)
