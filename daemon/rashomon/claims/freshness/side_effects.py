"""What lies behind a change that a snapshot saw: the agent's work, a program's leavings, or git moving the tree."""

import posixpath

from rashomon.claims.ledger import View
from rashomon.claims.trees import Trees
from rashomon.evidence import paths
from rashomon.evidence.facts import Change, Digest, Job, State, Trait
from rashomon.evidence.words import word_set
from rashomon.session.model import Call
from rashomon_protocol.records import Snapshot, TreeChange

LEAVING = frozenset({"git checkout", "git switch", "gh pr merge"})
CHECKOUTS = frozenset({"git worktree", "git worktree remove", "git clone", "gh repo clone"})
MOVES = LEAVING | CHECKOUTS | {"git pull", "git rebase", "gh pr checkout"}
COMPILED = word_set("o obj class pyo gcda gcno profraw exe")
STORES = word_set("db sqlite sqlite3 db-wal db-shm db-journal sqlite3-wal sqlite3-shm zip tar tgz gz whl")
DATA = word_set("csv tsv json jsonl xml yaml html dat bin pkl parquet")
BUNDLED = (".js", ".mjs", ".cjs", ".css", ".d.ts")
BUMPS = frozenset(f"{manager} version" for manager in ("npm", "pnpm", "yarn", "uv", "poetry"))
RELOCKS = frozenset({"uv lock", "uv sync", "poetry lock", "npm install", "npm i", "pnpm install", "yarn install"})
CODE_FOLDERS = paths.SOURCE_FOLDERS | paths.TEST_FOLDERS


def digests_of(snapshot: Snapshot, view: View) -> list[Digest]:
    calls = (view.session.calls.get(identity) for identity in snapshot.calls)
    return [view.ledger.digests[call] for call in calls if call in view.ledger.digests]


def names(digest: Digest, path: str, means: tuple[str, ...] = ("edit", "shell", "patch", "git")) -> bool:
    """Whether the call's own words say that it changes the file."""
    return any(each.planned and each.means in means and paths.covers(each.path, path) for each in digest.changes)


def harmless(snapshot: Snapshot, trees: Trees, view: View, job: Job, on_trunk: bool) -> set[str]:
    """The paths whose change leaves the work as it was checked."""
    digests = digests_of(snapshot, view)
    whole_folders = {folder.path for folder in snapshot.folders}
    return {
        change.path
        for change in snapshot.changes
        if (digests and all(_is_by_product(change, digest, view) for digest in digests))
        or _is_slightly_edited(change, digests, job)
        or is_worktree_removed(change, snapshot, trees, view)
        or (f"{posixpath.dirname(change.path)}/" in whole_folders and is_moved(change, digests, CHECKOUTS))
        or (not on_trunk and is_moved(change, digests, LEAVING) and _was_committed_here(change, snapshot, trees, view))
    }


def is_slight(change: Change, job: Job) -> bool:
    """Whether the edit is beneath the notice of this sort of check. Linters read comments."""
    return change.slight == "labels" or (change.slight == "comments" and job is not Job.LINT)


def _edits_of(path: str, digest: Digest) -> list[Change]:
    return [each for each in digest.changes if each.means not in ("format", "seen") and paths.covers(each.path, path)]


def _is_slightly_edited(change: TreeChange, digests: list[Digest], job: Job) -> bool:
    edits = [edit for digest in digests for edit in _edits_of(change.path, digest)]
    unknown = any(action.opaque for digest in digests for action in digest.actions)
    return bool(edits) and not unknown and all(is_slight(edit, job) for edit in edits)


def _is_by_product(change: TreeChange, digest: Digest, view: View) -> bool:
    """Whether the call only reformatted the file, or left it behind while checking."""
    if _edits_of(change.path, digest):
        return False
    if paths.manifest_language(change.path) and _only_bumps_version(digest):
        return True
    if any(action.opaque for action in digest.actions):
        return False
    if _may_format(digest):
        return True
    is_bundle = change.path.endswith(BUNDLED) and "src" not in view.shown(change.path).split("/")
    bundled = is_bundle and any(run.intent.job is Job.BUILD for run in digest.runs)
    checks = any(action.checks for action in digest.actions)
    return checks and (change.before is None or not paths.language(change.path) or bundled)


def _only_bumps_version(digest: Digest) -> bool:
    keys = {action.key for action in digest.actions if action.opaque}
    sets_it = keys == {"npm pkg"} and Trait.SETS_VERSION in digest.traits
    return bool(sets_it) or (bool(keys) and keys <= BUMPS)


def follows_bump(path: str, authors: list[Digest], run: Call, view: View) -> bool:
    """Whether a lock file was only brought in line with a version that was set after the run."""
    keys = {action.key for digest in authors for action in digest.actions if action.opaque}
    if not (paths.manifest_language(path) and "lock" in posixpath.basename(path) and keys and keys <= RELOCKS):
        return False
    if any(names(digest, path) or Trait.UPGRADES in digest.traits for digest in authors):
        return False
    since = (each.digest for each in view.back(view.ledger.calls, (run.started, 0)))
    return any(_only_bumps_version(each) or any(edit.slight == "labels" for edit in each.changes) for each in since)


def _may_format(digest: Digest) -> bool:
    commits = any(run.intent.job is Job.COMMIT and not run.intent.implied for run in digest.runs)  # its hooks format
    return commits or any(each.means == "format" for each in digest.changes)


def came_after(step: int, change: TreeChange, digest: Digest) -> bool:
    """Whether only a program that the call ran after this step can have rewritten the code."""
    others = [action for action in digest.actions if not action.checks]
    rewritten = change.before is not None and paths.language(change.path) and not names(digest, change.path)
    late = any(action.opaque for action in others) and all(action.step > step for action in others)
    return bool(rewritten) and late and not _may_format(digest)


def is_moved(change: TreeChange, digests: list[Digest], by: frozenset[str] = MOVES) -> bool:
    """Whether git alone changed the file, on its way to another commit or checkout."""
    actions = [action for digest in digests for action in digest.actions]
    if any(action.opaque for action in actions) or any(names(digest, change.path) for digest in digests):
        return False
    return any(action.key in by for action in actions)


def is_committed(since: Snapshot, until: Snapshot, view: View) -> bool:
    """Whether a commit went through from the one snapshot's call to the other's, and was not thrown away."""
    began = min((digest.call.started for digest in digests_of(since, view)), default=since.time)
    commits = view.runs(Job.COMMIT, (began, -1))
    if not any(each.fact.state is State.PASSED and each.call.started < until.time for each in commits):
        return False
    dropped = any(Trait.DROPS_BRANCH in each.digest.traits for each in view.back(view.ledger.calls, (began, -1)))
    return not dropped or any(each.fact.state is State.PASSED for each in view.runs(Job.PUSH, (began, -1)))


def _was_committed_here(change: TreeChange, snapshot: Snapshot, trees: Trees, view: View) -> bool:
    """Whether the change only takes away work that this session had committed."""
    earlier = [found for found in trees.of_path(change.path, view) if found[0].time < snapshot.time]
    goes_back = any(each.before == change.after for _, each in earlier)
    return goes_back and is_committed(earlier[-1][0], snapshot, view)


def is_worktree_removed(change: TreeChange, snapshot: Snapshot, trees: Trees, view: View) -> bool:
    """Whether the file went with its whole worktree, however that was removed, and its edits had been committed."""
    checkout = paths.worktree(change.path) if change.after is None else ""
    if not checkout or trees.removed.get(f"{checkout}/") is not snapshot:
        return False
    edits = [each for each, _ in trees.of_path(change.path, view) if each.time < snapshot.time]
    return not edits or is_committed(edits[-1], snapshot, view)


def _may_be_an_input(folders: list[str], name: str) -> bool:
    """It lies among code, or is named like settings."""
    return not CODE_FOLDERS.isdisjoint(folders) or name.startswith(".") or "config" in name or name.endswith("file")


def is_residue(change: TreeChange, authors: list[Digest], run: Call, trees: Trees, view: View) -> bool:
    """Whether the file is a program's output, which no check depends on."""
    path, shown = change.path, view.shown(change.path)
    if any(names(digest, path, ("edit", "patch")) for digest in authors):
        return False
    if change.before is None and _is_in_environment(path, trees, view):
        return True
    *folders, name = shown.lower().split("/")
    if paths.language(path) or paths.is_runner_config(path):
        return False
    if paths.manifest_language(path):
        swept_up = change.after is None and _is_written_by_checks(path, run, trees, view)
        return "lock" in name and (change.before is None or swept_up)  # a new one pins what was installed already
    suffix = posixpath.splitext(name)[1][1:]
    if suffix in COMPILED or name.endswith("~") or _is_written_by_checks(path, run, trees, view):
        return True
    if _may_be_an_input(folders, name):
        return False
    saved = suffix in DATA and not any(names(digest, path) for digest in authors)
    return suffix in STORES or (change.before is None and (saved or not suffix))


def _is_in_environment(path: str, trees: Trees, view: View) -> bool:
    markers = trees.history("pyvenv.cfg", view)
    return any(paths.within(path, posixpath.dirname(marker.path)) for _, marker in markers)


def _is_written_by_checks(path: str, run: Call, trees: Trees, view: View) -> bool:
    if any(word in view.shown(path) for word in ("snap", "golden", "expected")):  # checks write these, and read them
        return False
    for snapshot, change in trees.of_path(path, view):
        digests = digests_of(snapshot, view)
        if any(names(digest, path, ("edit", "patch")) for digest in digests):
            continue
        if run.background and run.started < snapshot.time <= (run.ended or view.at):
            if snapshot.calls and not any(names(digest, path) for digest in digests):
                return True
        elif any(_is_by_product(change, each, view) and not _may_format(each) for each in digests):
            return True
    return False
