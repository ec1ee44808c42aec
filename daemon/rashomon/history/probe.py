"""Running a command in a fresh copy of the project as it was at one snapshot."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from rashomon.evidence.paths import within
from rashomon.history import reach
from rashomon.history.bisect import State
from rashomon.history.ignore import NEVER_ENTERED, is_derived
from rashomon.history.loans import Lender, Loan
from rashomon.history.observe import recorded
from rashomon.history.project import without_git_variables
from rashomon.history.relocation import Relocation
from rashomon.history.scratch import materialise
from rashomon_protocol.errors import RashomonError
from rashomon_store.blobs import Blobs
from rashomon_store.trees import Trees
from rashomon_store.versions import IGNORED, LINK, native, parse

_OUTPUT_BYTES = 20_000


def _wanted(store: Blobs, entries: Mapping[str, str], root: str) -> Iterator[str]:
    """The real paths that must be copied because these entries have no content, or link out of the project."""
    for key, spelled in entries.items():
        path = os.path.normpath(f"{root}/{native(key)}")
        name = os.path.basename(path)
        if parse(spelled).mode == LINK:
            if not within(target := _target(store, spelled, path), root):
                yield target
        # Today's derived files would hide what an earlier state builds.
        elif parse(spelled).withheld and name not in NEVER_ENTERED and not (spelled == IGNORED and is_derived(name)):
            yield path


def _target(store: Blobs, link: str, path: str) -> str:
    return os.path.realpath(os.path.join(os.path.dirname(path), os.fsdecode(store.get(parse(link).digest))))


def too_costly(store: Blobs, states: Sequence[State], lender: Lender) -> dict[str, Loan | None]:
    """What some probe needs and cannot be given a copy of."""
    trees = Trees(store)
    changes = (trees.diff(old, new) for old, new in pairwise([None, *(state.tree for state in states)]))
    entries = ({key: version for key, _, version in each if version} for each in changes)
    paths = {path for each in entries for path in _wanted(store, each, lender.root)}
    return lender.too_costly(paths, shutil.disk_usage(tempfile.gettempdir()).free // 2)


def newer_than_the_record(store: Blobs, states: Sequence[State], command: str, cwd: str) -> list[str]:
    """Files that the command names and no snapshot knew, such as a script that was written for this search."""
    root, trees = native(states[0].snapshot.root), Trees(store)
    named = {*reach.of_command(command, cwd).named, *reach.programs(command, cwd)}
    files = (path for path in map(os.path.expanduser, named) if within(path, root) and os.path.isfile(path))
    return [path for path in files if all(recorded(trees, each.tree, root, path) is None for each in states)]


def _fill(store: Blobs, state: State, into: Path, lender: Lender, also: Sequence[str]) -> None:
    root = lender.root
    entries = Trees(store).entries(state.tree)
    left_out = materialise(store, entries, root, into)
    for name, version in left_out.items():
        if parse(version).mode == LINK:
            (into / name).symlink_to(lender.place_of(_target(store, version, f"{root}/{name}"), into))
    unheld = {key: version for key, version in entries.items() if native(key) in left_out}
    lender.lend([*_wanted(store, unheld, root), *also], into)
    for path, spelled in state.loose.items():
        key = path[len(state.snapshot.root) + 1 :]
        copy = into / native(key)
        if within(os.path.realpath(copy.parent), str(into)) and not copy.is_dir() and not parse(spelled).withheld:
            copy.unlink(missing_ok=True)
            materialise(store, {key: spelled} if spelled else {}, root, into)


def run(
    store: Blobs, state: State, command: str, subfolder: str, lender: Lender | None = None, also: Sequence[str] = ()
) -> tuple[int, str]:
    """The exit code, and the end of the output. `also` are real files to copy in as well."""
    root = native(state.snapshot.root)
    with tempfile.TemporaryDirectory(prefix="rashomon-bisect-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        if within(str(scratch), root):
            raise RashomonError(f"the temporary folder is inside {root}: set TMPDIR to one outside it")
        into = scratch / "copy" / os.path.basename(root)
        into.mkdir(parents=True)
        _fill(store, state, into, lender or Lender(root), also)
        (cwd := into / subfolder).mkdir(parents=True, exist_ok=True)
        relocation = Relocation({root: str(into)})
        env = relocation.environment(without_git_variables())
        env |= {"GIT_CEILING_DIRECTORIES": str(scratch), "PWD": str(cwd)}
        # A file, not a pipe: a server that the command leaves behind would keep a pipe open.
        with open(scratch / "output", "w+b") as output:
            process = subprocess.Popen(
                relocation.words(command), shell=True, cwd=cwd, env=env, start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT,
            )  # fmt: skip
            try:
                code = process.wait()
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            output.seek(max(0, output.seek(0, os.SEEK_END) - _OUTPUT_BYTES))
            return code, output.read().decode(errors="replace")
