"""`import`, `forget` and `gc`: what the journal keeps."""

import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rashomon.cli.common import DryRunOption, JsonOption, YesOption, confirm, print_json, tilde
from rashomon.cli.when import parse_when
from rashomon.text import plural, printable
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_store import reserve
from rashomon_store.journal import Journal, SessionKey

if TYPE_CHECKING:
    from rashomon.record.library import Library

SessionsArgument = Annotated[list[str] | None, typer.Argument(metavar="[SESSION]...", help="Ids, prefixes or files.")]
_MOST_LISTED = 15


def _file_of(library: "Library", selector: str) -> tuple[SessionKey, Path]:
    located = library.locate(selector)
    if not located.path:
        raise RashomonError(f"the client's file of session {located.id} is gone, so there is nothing to import")
    if not located.agent:
        library.load(located)  # says why it is no session
        raise RashomonError(f"{selector} is an export; only a client's own session file can be imported")
    return located.key, located.path


def import_sessions(
    sessions: SessionsArgument = None,
    since: Annotated[str | None, typer.Option(metavar="WHEN", help="Only files changed since, such as 2w.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Keep sessions that were not recorded, so that they outlive the client's files.

    With no SESSION it takes every session on this machine. Example: `rashomon import --since 2w`
    """
    from rashomon.record.importing import NotImportedError, import_session
    from rashomon.record.journal_writer import JournalWriter
    from rashomon.record.library import Library

    earliest = parse_when(since) if since else 0
    imported, unchanged, skipped, errors = [], 0, 0, []
    with Library() as library, Journal(library.data.create().journal) as journal:
        library.config("")
        ingest = JournalWriter(journal, library.data, library.settings)
        for key, path in [_file_of(library, selector) for selector in sessions] if sessions else list(library.files()):
            try:
                if path.stat().st_mtime_ns < earliest:
                    continue
                if import_session(ingest, key, path):
                    imported.append(key.id)
                else:
                    unchanged += 1
            except (RashomonError, OSError) as error:
                if isinstance(error, NotImportedError) and not sessions:
                    skipped += 1
                else:
                    errors.append(f"{path}: {error}")
                    print(f"rashomon: {printable(errors[-1])}", file=sys.stderr)
    if as_json:
        print_json({"imported": imported, "unchanged": unchanged, "skipped": skipped, "errors": errors})
    else:
        others = [
            f"{count:,} {what}"
            for count, what in ((unchanged, "already kept"), (skipped, "forgotten or excluded"))
            if count
        ]
        print(f"Imported {plural(len(imported), 'session')}" + (f" ({', '.join(others)})." if others else "."))
    raise typer.Exit(1 if errors else 0)


def _in_project(folder: str, project: str) -> bool:
    if os.sep in project or os.path.isdir(project):
        return bool(folder) and Path(folder).resolve().is_relative_to(Path(project).expanduser().resolve())
    return project.casefold() in (part.casefold() for part in Path(folder).parts[-1:])


def _chosen(library: "Library", sessions: list[str], project: str | None, before: str | None) -> dict[SessionKey, str]:
    from rashomon import catalog
    from rashomon.history import undo
    from rashomon.worktrees import in_main_worktree

    if sessions:
        located = [library.locate(selector) for selector in sessions]
        if stranger := next((found for found in located if not found.agent), None):
            raise RashomonError(f"{stranger.path} is not a client's session file")
        return {found.key: found.recorded.cwd if found.recorded else "" for found in located}
    latest = parse_when(before) if before else None
    # The catalog leaves out projects that are never recorded now, but may have been before.
    recorded = library.journal.sessions() if library.journal else []
    known = {session.key: (session.cwd, session.updated) for session in recorded if session.count}
    # An undo point can outlast the record of its session.
    known = {SessionKey(p.agent, p.sessions[0]): (p.root, p.time) for p in undo.points(library.data)} | known
    rows = {SessionKey(row.agent, row.session): row for row in catalog.every_session(library)}
    known |= {key: (row.project, row.updated) for key, row in rows.items()}

    def is_wanted(key: SessionKey, folder: str) -> bool:
        main = rows[key].main_folder if key in rows else in_main_worktree(folder)
        return not project or _in_project(folder, project) or _in_project(main, project)

    return {
        key: folder
        for key, (folder, updated) in known.items()
        if is_wanted(key, folder) and (latest is None or updated < latest)
    }


def _preview(chosen: dict[SessionKey, str], rewinds: list[str]) -> None:
    for key, folder in list(chosen.items())[:_MOST_LISTED]:
        print(printable(f"  {key.id}  {key.agent}  {tilde(Path(folder)) if folder else ''}".rstrip()))
    if len(chosen) > _MOST_LISTED:
        print(f"  … and {len(chosen) - _MOST_LISTED:,} more")
    for label in rewinds:
        print(printable(f"This also drops the undo point of the rewind of {label}, and what it saved."))


def forget(
    sessions: SessionsArgument = None,
    project: Annotated[str | None, typer.Option(metavar="DIR", help="All of this folder's, by path or name.")] = None,
    before: Annotated[str | None, typer.Option(metavar="WHEN", help="All last active before, such as 2w.")] = None,
    yes: YesOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Erase sessions from rashomon for good. The client's own files are left alone.

    A fork is a session of its own, with its own copy of the earlier turns: forget it too.

    Examples: `rashomon forget 3f2a9c1e`, `rashomon forget --project . --before 2026-01-31`
    """
    from rashomon.history import garbage, undo
    from rashomon.record.library import Library
    from rashomon.server import client
    from rashomon.setup import retention

    if bool(sessions) == bool(project or before):
        raise RashomonError("say what to forget: either sessions, or --project DIR and --before WHEN (one or both)")
    data = DataDir().create()
    client.sync(data)
    with reserve.released(data.root), Journal(data.journal) as journal, Library(data) as library:
        chosen = _chosen(library, sessions or [], project, before)
        points = [point for point in undo.points(data) if garbage.belongs_to(point, chosen) and not point.hidden]
        if not as_json:
            _preview(chosen, [point.label for point in points])
        cleared = True
        if chosen and not dry_run:
            confirm(f"Erase {plural(len(chosen), 'session')} for good?", yes)
            cleared = retention.erase(data, journal, list(chosen), "forgotten")
    if as_json:
        print_json(
            {"forgotten": [key.id for key in chosen], "dry_run": dry_run, "undo_points": [p.label for p in points]}
        )
    else:
        print(f"{'Would forget' if dry_run else 'Forgot'} {plural(len(chosen), 'session')}.")
    leftovers = [
        f"{path} was set aside as damaged and may still hold them: delete it"
        for path in data.root.glob("*.damaged-*.db")
        if chosen
    ]
    if not cleared:
        leftovers.append("another process is reading the journal: run `rashomon gc` to clear its log")
    for leftover in leftovers:
        print(f"rashomon: {leftover}", file=sys.stderr)
    raise typer.Exit(1 if leftovers else 0)


def gc(
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    automatic: Annotated[bool, typer.Option("--automatic", hidden=True)] = False,
) -> None:
    """Expire old sessions and free unused snapshots. The daemon does this by itself too.

    The limits are `recording.keep_days` and `recording.max_gb` in `rashomon config`.
    """
    from rashomon import config
    from rashomon.history.garbage import EXPIRED
    from rashomon.setup import retention

    if automatic:
        os.nice(10)
    limits, data = config.load().config.recording, DataDir().create()
    with reserve.released(data.root), Journal(data.journal) as journal:
        now = retention.cautious_now(data) if automatic else time.time_ns()
        before = retention.stored_bytes(data)
        expired = [session.key for session in retention.too_old(journal, limits, now)]
        if not dry_run:
            retention.erase(data, journal, expired, EXPIRED, now)
            while surplus := [session.key for session in retention.next_for_size(data, journal, limits, now)]:
                retention.erase(data, journal, surplus, EXPIRED, now)
                expired += surplus
        else:
            expired = [*dict.fromkeys(expired + [s.key for s in retention.next_for_size(data, journal, limits, now)])]
        after = retention.stored_bytes(data)
    freed, sessions = max(0, before - after), plural(len(expired), "session")
    if as_json:
        print_json({"expired": [key.id for key in expired], "freed": freed, "bytes": after, "dry_run": dry_run})
    elif dry_run:
        print(f"The store holds {after / 1e6:,.1f} MB. Would expire {sessions}.")
    else:
        print(f"Expired {sessions} and freed {freed / 1e6:,.1f} MB; {after / 1e6:,.1f} MB remain.")
        if after > limits.max_gb * 1e9:
            print(
                f"That is over recording.max_gb ({limits.max_gb:g}), and erasing idle sessions would not mend it. "
                "Raise it, or forget a session that is in use or was lately rewound."
            )
