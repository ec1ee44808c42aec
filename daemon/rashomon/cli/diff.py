import sys
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, SessionArgument, console, print_json


def diff(
    session: SessionArgument = None,
    turn: Annotated[int | None, typer.Option(metavar="N", help="Only this turn.")] = None,
    stat: Annotated[bool, typer.Option("--stat", help="List the files, without the patch.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show what a session really changed, as a patch: shell edits are in it, and yours are not.

    Example: `rashomon diff --turn 2`
    """
    from rashomon.history import lineage, timeline
    from rashomon.history.diff import file_diffs
    from rashomon.record.library import Library
    from rashomon.server.client import sync
    from rashomon.views.diff import stat_lines
    from rashomon.views.rewind import gap_notes, unfinished_notes

    with Library() as library:
        sync(library.data)
        loaded = lineage.load(library, library.locate(session)).session
    chosen = None if turn is None else timeline.numbered_turn(loaded, turn)
    timeline.require_snapshots(loaded)
    snapshots = timeline.of_turns(loaded, {chosen.id}) if chosen else timeline.everywhere(loaded)
    files = file_diffs(library.data, snapshots)
    notes = gap_notes(loaded, snapshots) if snapshots else [f"Turn {turn} has no snapshots."]
    notes += unfinished_notes(chosen.calls if chosen else loaded.calls.values(), snapshots)
    if as_json:
        print_json({"session": loaded.id, "turn": turn, "files": files, "notes": notes})
        return
    if stat:
        print(*stat_lines(files), sep="\n")
    else:
        print_patch("".join(file.patch for file in files))
    for note in notes or ([] if files or stat else ["No file changed."]):
        print(note, file=sys.stderr)


def print_patch(patch: str) -> None:
    from rashomon.views.diff import coloured

    if patch and sys.stdout.isatty() and not console().no_color:
        print(*coloured(patch), sep="\n")
    else:
        sys.stdout.write(patch)
