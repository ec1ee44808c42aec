import os
import sys
from collections.abc import Mapping

import typer

from rashomon.cli.common import confirm, print_json
from rashomon.cli.diff import print_patch
from rashomon.evidence.paths import within
from rashomon.history import bisect, lineage, probe, timeline
from rashomon.history.bisect import Ending, Result
from rashomon.history.diff import file_diffs, shown_path
from rashomon.history.loans import Lender, Loan
from rashomon.record.library import Library
from rashomon.replay.processes import nothing_left_behind
from rashomon.server.client import sync
from rashomon.text import excerpt, plural
from rashomon.views import bisect_run as view
from rashomon.views.rewind import gap_notes
from rashomon_protocol.errors import RashomonError
from rashomon_store.blobs import Blobs
from rashomon_store.versions import native, portable

SKIP = 125
_OUTPUT_LINES = 10


def bisect_run(session: str | None, command: str, as_json: bool, share: bool = False) -> None:
    if not command.strip():
        raise RashomonError("--run needs a command")
    with Library() as library:
        sync(library.data)
        loaded = lineage.load(library, library.locate(session)).session
    timeline.require_snapshots(loaded)
    notes = gap_notes(loaded, loaded.snapshots)
    if not (states := bisect.states(loaded.snapshots)):
        raise RashomonError(" ".join(["this session has no snapshot of the whole project.", *notes[:1]]))
    root = native(states[0].snapshot.root)
    for note in notes:
        print(note, file=sys.stderr)
    start = next((cwd for cwd in (os.getcwd(), os.path.realpath(loaded.cwd)) if within(cwd, root)), root)
    probes: list[view.Probe] = []
    outputs: dict[int, str] = {}
    lender = Lender(root)

    def run(index: int) -> Result:
        snapshot = states[index].snapshot
        code, outputs[index] = probe.run(store, states[index], command, os.path.relpath(start, root), lender, scripts)
        result = Result.PASS if code == 0 else Result.SKIP if code == SKIP else Result.FAIL
        after = view.describe(loaded, snapshot, first=not index)
        probes.append(view.Probe(index, timeline.turn_number(loaded, snapshot.turn), after, code, result))
        if not as_json and sys.stdout.isatty():
            print(view.probe_line(probes[-1]), flush=True)
        return result

    with nothing_left_behind(), Blobs(library.data.blobs) as store:
        scripts = probe.newer_than_the_record(store, states, command, start)
        if costly := probe.too_costly(store, states, lender):
            _ask_to_share(costly, root, share)
            lender.shared = set(costly)
        ending, indexes = bisect.search(len(states), run)
    bad = [states[index].snapshot for index in indexes]
    patch = "".join(file.patch for file in file_diffs(library.data, bad, whoever=True))
    output = "" if ending is Ending.PASSES_AT_LAST else outputs[indexes[-1] if indexes else len(states) - 1]
    found = view.document(loaded, ending, bad, probes, patch, output)
    if as_json:
        print_json(found)
    else:
        _print(found)
    raise typer.Exit(0 if ending is Ending.PASSES_AT_LAST else 1)


def _ask_to_share(costly: Mapping[str, Loan | None], root: str, agreed: bool) -> None:
    print("Too large to copy for each probe. If shared, the command can change the real ones:", file=sys.stderr)
    for path, loan in costly.items():
        size = f"{loan.bytes / 1e6:,.0f} MB in {plural(loan.files, 'file')} or more" if loan else "a link leads to it"
        print(f"  {shown_path(portable(path), portable(root))} ({size})", file=sys.stderr)
    if not agreed and not sys.stdin.isatty():
        raise RashomonError("some things are too large to copy: pass --share to let the command use the real ones")
    confirm("Share them?", agreed)


def _print(found: view.Bisected) -> None:
    print("\n" * sys.stdout.isatty() + found.message)
    for suspect in found.candidates:
        print(f"  {suspect.tool}: {excerpt(suspect.subject, 300)}")
    if found.diff:
        print()
        print_patch(found.diff)
    if tail := found.output.rstrip().splitlines()[-_OUTPUT_LINES:]:
        print("\nThe command's output ends:", *(f"  {line}" for line in tail), sep="\n")
