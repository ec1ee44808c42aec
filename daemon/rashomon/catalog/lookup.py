"""The sessions behind a git branch or a commit."""

import os
from contextlib import suppress

from rashomon.catalog.queries import every_session, every_work
from rashomon.catalog.refresh import Progress
from rashomon.record.library import Library
from rashomon.record.project import find_root
from rashomon.verify.git import Git
from rashomon.verify.judge import verify
from rashomon.worktrees import in_main_worktree
from rashomon_protocol.errors import RashomonError
from rashomon_store.index import Row


def sessions_behind(library: Library, name: str, progress: Progress | None = None) -> list[Row]:
    """Newest first. Many projects have a `main`, so another project's branch counts only if no third has it too."""
    rows, cwd = [row for row in every_session(library, progress) if row.mark != "unused fork"], os.getcwd()
    on_branch: dict[str, list[Row]] = {}
    for row in rows:
        if name in row.branches:
            on_branch.setdefault(find_root(row.shared_project), []).append(row)
    if here := on_branch.get(find_root(in_main_worktree(cwd) or cwd)):
        return here
    if (authors := _authors(library, name, cwd)) is not None:
        return [row for row in rows if row.session in authors]
    if len(on_branch) > 1:
        raise RashomonError(f"{len(on_branch)} other projects have a branch {name!r}: run this in the one you mean")
    return next(iter(on_branch.values()), None) or [row for row in rows if row.made(name.lower())]


def _authors(library: Library, name: str, cwd: str) -> set[str] | None:
    """None unless this repository knows the name. Edits tell who wrote a commit even if the person made it."""
    with suppress(RashomonError):
        commits = (git := Git(cwd)).commits(name)
        found = verify(git, commits, every_work(library), library.data.blobs)
        return {session for commit in found.commits for session in commit.sessions}
    return None
