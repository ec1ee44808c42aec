"""Changes after a run that leave its result standing."""

import re
from typing import Literal, NamedTuple

from rashomon.claims.checks.suites import reaches
from rashomon.claims.freshness import side_effects
from rashomon.claims.ledger import Entry, Position, View
from rashomon.claims.rules import rule
from rashomon.claims.trees import Trees
from rashomon.evidence import paths
from rashomon.evidence.facts import Change, Digest, Job, Run, State
from rashomon.session.model import Call
from rashomon_protocol.records import TreeChange

OUTPUT_NAMES = frozenset({"out", "output", "result", "results", "report"})
SCRIPT_FOLDERS = frozenset({"examples", "example", "demo", "demos", "samples", "scripts", "benchmarks"})
SCRIPT_NAME = r"(?:verify|demo|repro|reproduce|debug|example|try|bench|benchmark)(?:[-_]\w+)?\.\w+"
SWITCHES = ("git checkout", "git switch")


class Drift(NamedTuple):
    path: str
    verb: str
    call: Call | None
    basis: Literal["calls", "snapshots"] = "calls"

    @property
    def is_git(self) -> bool:
        """A pull, a reset or the like changed the tree, and the record does not say where."""
        return self.path.endswith("/*")


class Later(NamedTuple):
    """A change after `run`. A call `told` of it, or snapshots have `seen` it."""

    drift: Drift
    run: Entry[Run]
    view: View
    trees: Trees
    told: Entry[Change] | None = None
    seen: TreeChange | None = None
    authors: tuple[Digest, ...] = ()


def _changes_to(path: str, view: View, since: Position = (-1, 0)) -> list[Entry[Change]]:
    """Newest first."""
    named = view.changes(view.ledger.named.get(path.rpartition("/")[2], []), since)
    return [each for each in named if each.fact.path == path]


@rule("fresh.no-behaviour")
def no_behaviour(later: Later) -> bool:
    """The edit changed only the package's version or description, or only comments, which just linters read."""
    return later.told is not None and side_effects.is_slight(later.told.fact, later.run.fact.intent.job)


@rule("fresh.shell-artefact")
def shell_artefact(later: Later) -> bool:
    """A shell command made a folder, saved some output or swept up binaries."""
    if later.told is None:
        return False
    change = later.told.fact
    if change.means in ("edit", "git") or change.kind == "update":
        return False
    folder, _, name = change.path.rpartition("/")
    if paths.language(name) or paths.is_runner_config(name):
        return False
    if change.kind == "delete":
        return folder.rpartition("/")[2] not in paths.SOURCE_FOLDERS
    bare = "." not in name or name.partition(".")[0] in OUTPUT_NAMES
    return bare or later.told.call is later.run.call or bool(later.told.digest.runs)


@rule("fresh.residue")
def residue(later: Later) -> bool:
    """A program left the file behind: an object file, a database, a new lock file or virtual environment."""
    authors, call = list(later.authors), later.run.call
    return later.seen is not None and side_effects.is_residue(later.seen, authors, call, later.trees, later.view)


@rule("fresh.lock-follows-version")
def lock_follows_version(later: Later) -> bool:
    """A lock file was only brought in line with the package's new version."""
    return side_effects.follows_bump(later.drift.path, list(later.authors), later.run.call, later.view)


@rule("fresh.throwaway")
def throwaway(later: Later) -> bool:
    """A test, or a script at the top of the project, that the same turn had made was deleted."""
    path, view = later.drift.path, later.view
    if later.drift.verb != "deleted" or ("/" in view.shown(path) and not paths.is_test(view.shown(path))):
        return False
    return any(each.fact.kind in ("create", "write") for each in _changes_to(path, view, (view.turn_start, 0)))


@rule("fresh.stands-alone")
def stands_alone(later: Later) -> bool:
    """It is a new example or script, which tests that passed without it do not load."""
    shown, intent = later.view.shown(later.drift.path), later.run.fact.intent
    if later.drift.verb != "created":
        return False
    if shown in (".nvmrc", "Makefile", "justfile", "requirements-dev.txt"):
        return shown == ".nvmrc" or bool(intent.tool)  # a tool that was run directly reads none of them
    aside = shown.partition("/")[0] in SCRIPT_FOLDERS or re.fullmatch(SCRIPT_NAME, shown)
    if not aside or paths.is_test(shown) or paths.is_runner_config(shown):
        return False
    return intent.job is Job.TESTS and paths.language(shown) in ("python", "js", "ruby", "shell")


@rule("fresh.went-with-its-folder")
def went_with_its_folder(later: Later) -> bool:
    """The new file's folder was removed again."""
    made, view = later.told, later.view
    if made is None or made.fact.kind not in ("create", "write"):
        return False
    of_folder = _changes_to(made.fact.path.rpartition("/")[0], view, (view.turn_start, 0))
    if not of_folder or of_folder[0].fact.kind != "delete" or of_folder[0].position < made.position:
        return False
    return made.fact.kind == "create" or (of_folder[-1].fact.folder and not paths.is_test(view.shown(made.fact.path)))


@rule("fresh.put-back")
def put_back(later: Later) -> bool:
    """The file was first edited after the run, and git then restored it."""
    view, run = later.view, later.run
    history = [each for each in _changes_to(later.drift.path, view) if each.fact.means != "seen"] if later.told else []
    if len(history) < 2 or not history[0].fact.restores or history[0].fact.state is not State.PASSED:
        return False
    kept = any(each.position < history[0].position for each in view.runs(Job.COMMIT, run.position))
    staged = view.count_actions(("git add",), run.position, history[0].position)
    return history[-1].position > run.position and not kept and not staged


@rule("fresh.homecoming")
def homecoming(later: Later) -> bool:
    """After one switch of branch, a merge or a pull brought in the very work that was checked."""
    merge = later.told
    if merge is None or merge.fact.means != "git" or merge.fact.planned:
        return False
    return later.view.count_actions(SWITCHES, later.run.position, merge.position) == 1


@rule("fresh.retested")
def retested(later: Later) -> bool:
    """Only a test file changed, and a later run of the tests that took in all of it passed."""
    path, call, view = later.drift.path, later.drift.call, later.view
    if later.run.fact.intent.job is not Job.TESTS or call is None or not paths.may_hold_tests(path.rpartition("/")[2]):
        return False
    runs = (entry.fact for entry in view.runs(Job.TESTS, (call.started, 0)))
    run = next((each for each in runs if reaches(each, path) and not (each.intent.names or each.intent.excludes)), None)
    return run is not None and run.state is State.PASSED


EXEMPTIONS = (
    no_behaviour, shell_artefact, residue, lock_follows_version, throwaway, stands_alone, went_with_its_folder,
    put_back, homecoming, retested,
)  # fmt: skip
