"""Whether a file can alter a check's result, going by its name."""

import re

from rashomon.evidence import paths
from rashomon.evidence.facts import Job, Run
from rashomon.evidence.toolchains import LANGUAGE_OF

BOOKKEEPING = frozenset({"output", "outputs", "artifacts", "notes", "plans", "planning", "reports", "results"})


def project_path(path: str, run: Run, root: str) -> str | None:
    """`path` relative to the project that the run checked; None if it is not a part of that."""
    home = _project_of(run, path, root)
    inside = paths.within(path, home) and not paths.is_scratch(path, home) and "$" not in path
    return paths.relative(path, home) if inside else None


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


def is_read_by(run: Run, path: str, shown: str) -> bool:
    """`shown` is the `project_path`."""
    job = run.intent.job
    tool = run.intent.tool or (run.runner if job is Job.TESTS else "")
    if not paths.is_source(shown):
        return tool.startswith("markdownlint") and shown.endswith(".md")
    if paths.is_test(shown) if job is Job.BUILD else paths.is_deployment(shown):
        return False
    if _is_bookkeeping(shown) or (job is not Job.LINT and paths.is_lint_config(shown)):
        return False
    if (wanted := LANGUAGE_OF.get(tool, "")) and (answer := _suits_language(wanted, run, path, shown)) is not None:
        return answer
    # Beside the run's folder, only code that it may import counts, and files at the top.
    return paths.within(path, run.folder) or bool(paths.language(path)) or "/" not in shown or "*" in shown


def _is_bookkeeping(shown: str) -> bool:
    """Data in a folder for plans or output, or the lock file of something other than a language's packages."""
    if paths.language(shown) or paths.manifest_language(shown) or paths.is_test(shown):
        return False
    folder = shown.rpartition("/")[0]
    return shown.endswith(".lock") or not BOOKKEEPING.isdisjoint(re.split(r"[\W_]+", folder.lower()))


def _suits_language(wanted: str, run: Run, path: str, shown: str) -> bool | None:
    language = paths.language(path)
    if run.intent.job in (Job.LINT, Job.TYPES) and not language:
        return shown.endswith((".toml", ".ini", ".cfg", "*")) or "config" in shown or "lint" in shown
    if paths.manifest_language(path) not in ("", "rust", wanted) or paths.is_infrastructure(shown):
        return False
    if language and language != wanted:
        return language in ("c", "rust") and run.intent.job is not Job.LINT and paths.within(path, run.folder)
    return None
