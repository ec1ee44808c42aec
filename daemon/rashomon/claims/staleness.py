"""Whether the source changed after a run."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rashomon.claims import causes
from rashomon.claims.ledger import Entry, Position, View
from rashomon.claims.trees import Trees, net
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Change, Digest, Job, Run, State, Trait
from rashomon.evidence.toolchains import LANGUAGE_OF
from rashomon.session.model import Call
from rashomon_protocol.records import Snapshot, TreeChange

VERBS = {"create": "created", "update": "edited", "write": "written", "delete": "deleted"}
OUTPUT_NAMES = frozenset({"out", "output", "result", "results", "report"})
COMPILED = frozenset({"c", "dotnet", "swift", "jvm"})
SCRIPT_FOLDERS = frozenset({"examples", "example", "demo", "demos", "samples", "scripts", "benchmarks"})
SCRIPT_NAME = r"(?:verify|demo|repro|reproduce|debug|example|try|bench|benchmark)(?:[-_]\w+)?\.\w+"
SWITCHES = ("git checkout", "git switch")


class Drift(NamedTuple):
    path: str
    verb: str
    call: Call | None
    basis: Literal["calls", "snapshots"] = "calls"


class Staleness:
    def __init__(self, trees: Trees, never_stale: tuple[str, ...]) -> None:
        self.trees, self._never_stale = trees, never_stale

    @cached_property
    def _is_exempt(self) -> Callable[[str], bool]:
        if not self._never_stale:
            return lambda _: False
        from pathspec import GitIgnoreSpec

        specs = []
        for pattern in self._never_stale:
            try:
                GitIgnoreSpec.from_lines([pattern])
            except ValueError:  # git, too, lets a malformed pattern match nothing
                continue
            specs.append(pattern)
        return GitIgnoreSpec.from_lines(specs).match_file

    def affects(self, path: str, run: Run, root: str) -> bool:
        """Whether a change to `path` could alter the run's result."""
        home = _project_of(run, path, root)
        if not paths.within(path, home) or paths.is_scratch(path, home) or "$" in path:
            return False
        shown = paths.relative(path, home)
        if self._is_exempt(shown):
            return False
        tool = run.intent.tool or (run.runner if run.intent.job is Job.TESTS else "")
        language, wanted = paths.language(path), LANGUAGE_OF.get(tool, "")
        if not paths.is_source(shown):
            return tool.startswith("markdownlint") and shown.endswith(".md")
        if paths.is_test(shown) if run.intent.job is Job.BUILD else paths.is_deployment(shown):
            return False
        if run.intent.job is not Job.LINT and paths.is_lint_config(shown):
            return False
        if run.intent.job in (Job.LINT, Job.TYPES) and wanted and not language:
            return shown.endswith((".toml", ".ini", ".cfg", "*")) or "config" in shown or "lint" in shown
        if wanted and (paths.manifest_language(path) not in ("", "rust", wanted) or paths.is_infrastructure(shown)):
            return False
        if language and wanted and language != wanted:
            return language in ("c", "rust") and run.intent.job is not Job.LINT and paths.within(path, run.folder)
        # Beside the run's folder, only code that it may import counts, and files at the top.
        return paths.within(path, run.folder) or bool(language) or "/" not in shown or "*" in shown

    def drift(
        self,
        entry: Entry[Run],
        view: View,
        agent: str | None = None,
        on_trunk: bool = False,
        spared: Container[str] = (),
    ) -> Drift | None:
        """A change since the run that could alter its result. With `agent`, other agents' edits do not count.

        With `on_trunk`, the claim is not about a branch that was left, so leaving it counts. Changes to the
        `spared` paths do not.
        """
        baseline = None if agent else self._baseline(entry.call, view) or self._next_look(entry, view)
        if baseline and (
            found := self._overtaken(entry, baseline, view) or self._tree_drift(entry, baseline, view, on_trunk, spared)
        ):
            return found
        for later in self.edits_since(entry.position, view):
            change, call = later.fact, later.call
            settled = baseline is not None and self._is_settled(later, baseline, view)
            if settled or agent not in (None, call.agent_id) or self._is_artefact(later, entry):
                continue
            if change.path in spared or (change.kind == "delete" and _is_throwaway(change.path, view)):
                continue
            if causes.is_slight(change, entry.fact.intent.job) or _was_put_back(change.path, entry, view):
                continue
            if change.kind == "create" and _stands_alone(change.path, entry.fact, view):
                continue
            if change.kind in ("create", "write") and _went_with_its_folder(later, view):
                continue
            if self.affects(change.path, entry.fact, view.root) and not _is_homecoming(later, entry, view):
                return Drift(change.path, VERBS[change.kind], call)
        return None

    def unbuilt(self, entry: Entry[Run], view: View) -> Entry[Change] | None:
        """An edit from before the run that no build had taken in."""
        if Trait.PREBUILT not in entry.fact.options.traits:
            return None
        edits = (
            edit
            for edit in self.edits_since((view.turn_start, 0), view)
            if edit.position < entry.position
            and paths.language(edit.fact.path) in COMPILED
            and self.affects(edit.fact.path, entry.fact, view.root)
        )
        if (edit := next(edits, None)) is None:
            return None
        earlier = [each for each in view.runs(Job.BUILD) if each.position < entry.position]
        builds = [each for each in earlier if each.position > edit.position]
        built = any(each.fact.state not in (State.FAILED, State.SKIPPED, State.DENIED) for each in builds)
        scripted = any(
            action.opaque and edit.position < (each.call.started, action.step) < entry.position
            for each in view.back(view.ledger.opaque, (edit.call.started, -1))
            for action in each.digest.actions
        )
        # With no build in the record at all, something else does the building.
        return None if built or (scripted and not builds) or not earlier else edit

    def basis(self, call: Call, view: View) -> Literal["calls", "snapshots"]:
        return "snapshots" if self._baseline(call, view) else "calls"

    @staticmethod
    def edits_since(position: Position, view: View) -> Iterator[Entry[Change]]:
        """Newest first, without formatters and without changes that were undone."""
        entries = [
            entry
            for entry in view.changes(view.ledger.changes, position)
            if entry.fact.state in MAY_HAVE_PASSED and entry.fact.means != "format"
        ]
        return (entry for entry in surviving(entries) if not view.is_stashed(entry.position))

    @staticmethod
    def _is_artefact(later: Entry[Change], entry: Entry[Run]) -> bool:
        """Shell commands also make folders, save output and sweep up binaries. None of that is source."""
        change = later.fact
        if change.means in ("edit", "git") or paths.language(change.path):
            return False
        if change.kind == "update" or paths.is_runner_config(change.path):
            return False
        folder, _, name = change.path.rpartition("/")
        if change.kind == "delete" and folder.rpartition("/")[2] in paths.SOURCE_FOLDERS:
            return False
        bare = "." not in name or name.partition(".")[0] in OUTPUT_NAMES
        return bare or later.call is entry.call or bool(later.digest.runs) or change.kind == "delete"

    def _baseline(self, call: Call, view: View) -> Snapshot | None:
        """The snapshot of the tree that the call ran on."""
        if not call.background and (own := self.trees.after(call, view)):
            return own
        previous = self.trees.latest(call.started)
        if previous is None or previous.error:
            return None
        # It will do only if nothing was written between it and the call, and the call's own was not lost.
        lost = any(snapshot.error and call.id in snapshot.calls for snapshot in self.trees.between(call.started, view))
        edits = (
            entry for entry in view.back(view.ledger.changes, (previous.time, 0)) if entry.call.started < call.started
        )
        return None if lost or any(edits) else previous

    def _next_look(self, entry: Entry[Run], view: View) -> Snapshot | None:
        """For a run whose own snapshot is missing, as in a fork: what changes after this one changed after the run."""
        later = self.trees.between(entry.call.ended or view.at, view)
        look = next((each for each in later if not each.error and (each.tree or not each.between)), None)
        edits = self.edits_since(entry.position, view)
        return None if look is None or any(edit.call.started < look.time for edit in edits) else look

    def _is_settled(self, edit: Entry[Change], baseline: Snapshot, view: View) -> bool:
        """Whether the snapshots tell what came of the edit. One made while the run went on is in its baseline."""
        snapshot = self.trees.after(edit.call, view)
        if snapshot is None or not paths.within(edit.fact.path, snapshot.root):
            return False
        in_vain = edit.fact.means == "patch" and not self.trees.saw(edit.call, edit.fact.path)
        return snapshot.time > baseline.time or in_vain

    def _overtaken(self, entry: Entry[Run], baseline: Snapshot, view: View) -> Drift | None:
        """A change that the run's own call made after it, as `pytest && ./codemod` does."""
        if baseline.calls != (entry.call.id,) or baseline.unsure:
            return None
        for change in baseline.changes:
            is_late = causes.came_after(entry.fact.step, change, entry.digest)
            if is_late and self.affects(change.path, entry.fact, view.root):
                return Drift(change.path, "edited" if change.after else "deleted", entry.call, "snapshots")
        return None

    def _tree_drift(
        self, entry: Entry[Run], baseline: Snapshot, view: View, on_trunk: bool, spared: Container[str]
    ) -> Drift | None:
        changes: list[TreeChange] = []
        authors: defaultdict[str, list[Digest]] = defaultdict(list)
        latest: dict[str, Call | None] = {}
        reformatted: dict[tuple[str, str | None], str | None] = {}
        for snapshot in self.trees.between(baseline.time, view):
            digests = causes.digests_of(snapshot, view)
            harmless = causes.harmless(snapshot, self.trees, view, entry.fact.intent.job, on_trunk)
            for change in snapshot.changes:
                before = reformatted.get((change.path, change.before), change.before)
                if change.path in harmless:
                    reformatted[change.path, change.after] = before
                else:
                    after = reformatted.get((change.path, change.after), change.after)
                    changes.append(TreeChange(change.path, before, after))
                    authors[change.path] += digests
                    latest[change.path] = digests[-1].call if digests else None
        for path, change in net(changes).items():
            if not self.affects(path, entry.fact, view.root) or (change.after is None and _is_throwaway(path, view)):
                continue
            if change.before is None and _stands_alone(path, entry.fact, view):
                continue
            if path in spared or causes.follows_bump(path, authors[path], entry.call, view):
                continue
            if not causes.is_residue(change, authors[path], entry.call, self.trees, view):
                verb = "created" if change.before is None else "deleted" if change.after is None else "edited"
                return Drift(path, verb, latest[path], "snapshots")
        return None


def surviving(entries: list[Entry[Change]]) -> list[Entry[Change]]:
    """`entries`, newest first, without the changes that undo each other."""
    undone: set[int] = set()
    waiting: dict[tuple[str, object], list[int]] = {}
    for at, entry in enumerate(entries):
        change, path = entry.fact, entry.fact.path
        if change.swap and (undos := waiting.get((path, change.swap[::-1]))):
            undone |= {at, undos.pop()}
            continue
        # A file that came and went, or one that was put back from a copy, takes every edit between with it.
        removals = waiting.get((path, "delete")) if change.kind in ("create", "write") else None
        for subject, ends in ((path, removals), (change.source, waiting.get((change.source, path)))):
            undone |= {each for each in range(ends[0], at + 1) if entries[each].fact.path == subject} if ends else set()
        waiting.setdefault((path, change.swap or change.source or change.kind), []).append(at)
    return [entry for at, entry in enumerate(entries) if at not in undone]


def _project_of(run: Run, path: str, root: str) -> str:
    """The folder that `path` is judged from."""
    checkout = paths.worktree(run.folder)
    if checkout and not paths.within(root, checkout):
        return checkout
    if not (paths.within(run.folder, root) and paths.within(path, root)):
        return run.folder
    # A site in `docs/` or a clone in `tmp/` is a project of its own to a run inside it.
    apart = paths.within(path, run.folder) and not paths.is_source(f"{paths.relative(run.folder, root)}/main.c")
    return run.folder if apart and run.folder != root else root


def _is_homecoming(merge: Entry[Change], run: Entry[Run], view: View) -> bool:
    """After one switch of branch, a merge or a pull brings in the very work that was checked."""
    if merge.fact.means != "git" or merge.fact.planned:
        return False
    return count_actions(SWITCHES, run.position, merge.position, view) == 1


def count_actions(keys: tuple[str, ...], start: Position, end: Position, view: View) -> int:
    return sum(
        action.key in keys and start < (each.call.started, action.step) < end
        for each in view.back(view.ledger.calls, (start[0], -1))
        for action in each.digest.actions
    )


def _stands_alone(new_file: str, run: Run, view: View) -> bool:
    """A new example or script, which tests that passed without it do not load. Compilers take in every file."""
    shown = view.shown(new_file)
    if shown == ".nvmrc":
        return True
    if shown in ("Makefile", "justfile", "requirements-dev.txt"):  # a tool that was run directly reads none of them
        return bool(run.intent.tool)
    aside = shown.partition("/")[0] in SCRIPT_FOLDERS or re.fullmatch(SCRIPT_NAME, shown)
    if not aside or paths.is_test(shown) or paths.is_runner_config(shown):
        return False
    return run.intent.job is Job.TESTS and paths.language(shown) in ("python", "js", "ruby", "shell")


def _changes_to(path: str, view: View, since: Position = (-1, 0)) -> list[Entry[Change]]:
    """Newest first."""
    named = view.changes(view.ledger.named.get(path.rpartition("/")[2], []), since)
    return [each for each in named if each.fact.path == path]


def _went_with_its_folder(made: Entry[Change], view: View) -> bool:
    """Whether a new file's folder was removed again."""
    path = made.fact.path
    of_folder = _changes_to(path.rpartition("/")[0], view, (view.turn_start, 0))
    if not of_folder or of_folder[0].fact.kind != "delete" or of_folder[0].position < made.position:
        return False
    return made.fact.kind == "create" or (of_folder[-1].fact.folder and not paths.is_test(view.shown(path)))


def _was_put_back(path: str, run: Entry[Run], view: View) -> bool:
    """Whether the file was first edited after the run, and git then restored it, as after a debugging print."""
    history = [each for each in _changes_to(path, view) if each.fact.means != "seen"]
    if len(history) < 2 or not history[0].fact.restores or history[0].fact.state is not State.PASSED:
        return False
    kept = any(each.position < history[0].position for each in view.runs(Job.COMMIT, run.position))
    staged = count_actions(("git add",), run.position, history[0].position, view)
    return history[-1].position > run.position and not kept and not staged


def _is_throwaway(path: str, view: View) -> bool:
    """A script at the top of the project, or a test, that this same turn made."""
    shown = view.shown(path)
    made = any(each.fact.kind in ("create", "write") for each in _changes_to(path, view, (view.turn_start, 0)))
    return made and ("/" not in shown or paths.is_test(shown))
