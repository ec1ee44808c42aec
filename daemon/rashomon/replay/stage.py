"""The scratch copy in which a replay runs."""

import os
import shutil
import tempfile
from pathlib import Path

import msgspec

from rashomon.agents.control import runner
from rashomon.config import UNRECORDED_COPY
from rashomon.evidence.paths import within
from rashomon.history.relocation import Relocation
from rashomon.history.scratch import copy_tree
from rashomon.record.project import too_broad
from rashomon.replay.location import project_root
from rashomon.replay.repository import give_repository
from rashomon.session.model import Session
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir


class Stage(msgspec.Struct, frozen=True):
    root: Path
    cwd: Path
    moved: dict[str, str]  # places in the project, and the copy's name for each
    notes: list[str]

    def rewrite(self, prompt: str) -> str:
        return Relocation(self.moved).words(prompt)

    def discard(self) -> None:
        shutil.rmtree(self.root.parent, ignore_errors=True)


def set_stage(data: DataDir, session: Session, recorded: bool = True) -> Stage:
    """The copy outlives the replay, so that `diff`, `blame` and the person can look at what was done."""
    project = project_root(session)
    if not os.path.isabs(project):
        raise RashomonError("this session does not say where it ran, so there is no project to copy")
    if too_broad(project):
        raise RashomonError(f"this session ran in {project}, which is too much to copy")
    folder = Path(tempfile.mkdtemp(prefix="rashomon-replay-" if recorded else UNRECORDED_COPY)).resolve()
    try:
        if within(str(folder), project):
            raise RashomonError(f"the temporary folder is inside {project}: set TMPDIR to one outside it")
        return _fill(data, session, folder / Path(project).name)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _fill(data: DataDir, session: Session, root: Path) -> Stage:
    copied = copy_tree(data, session, root)
    project = Path(copied.root)
    age = (
        "as it was when the session began"
        if copied.from_snapshot
        else "as it is now: there is no snapshot of its start"
    )
    notes = [f"The copy is of the tree {age}.", *copied.notes]
    if note := give_repository(project, root, session.started // 10**9 if copied.from_snapshot else None):
        notes.append(note)
    for name in runner(session.agent).LOCAL_SETTINGS:
        # They hold the person's deny rules too.
        if (project / name).is_file() and not os.path.lexists(root / name) and not (root / name).parent.is_symlink():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(Relocation({str(project): str(root)}).content((project / name).read_bytes()))
    real_cwd = Path(os.path.realpath(session.cwd))
    cwd = root / real_cwd.relative_to(project) if real_cwd.is_relative_to(project) else root
    cwd.mkdir(parents=True, exist_ok=True)
    moved = {os.path.normpath(session.cwd): str(cwd)} if os.path.isabs(session.cwd) else {}
    moved[str(project)] = str(root)
    return Stage(root, cwd, moved, notes)
