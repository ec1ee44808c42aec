import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, NoExcerptsOption, print_json
from rashomon.views.report_types import Report
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir, config_file


def _from_daemon(selector: str | None, as_json: bool) -> Report | None:
    """The daemon has the readers and rules loaded already, which takes longer than using them."""
    from rashomon.server import client
    from rashomon.setup.control import shared_environment, upgrade_running_daemon
    from rashomon_protocol.requests import BuildReport

    data = DataDir()
    # A request is JSON, which cannot carry a name that is not UTF-8.
    if not f"{selector}{os.getcwd()}".isprintable() or not upgrade_running_daemon(data):
        return None
    request = BuildReport(selector, os.getcwd(), shared_environment(), str(config_file()))
    try:
        return client.ask(data, request, Report, 3, lambda: as_json or import_module("rashomon.views.report_text"))
    except client.UnreachableError:
        return None


def _by_ourselves(selector: str | None, html: Path | None, excerpts: bool) -> Report:
    from rashomon.record.library import Library
    from rashomon.views.document import build_report

    with Library() as library:
        session, auditor = library.audit(library.locate(selector))
        report = build_report(session, auditor)
        if html:
            from rashomon.cli.output import write_output
            from rashomon.views.html import render

            page = render(report, session, library.data, library.config(session.cwd), excerpts, auditor)
            write_output(html, page.encode("utf-8", "backslashreplace"))
    return report


def load_report(selector: str | None) -> Report:
    return _from_daemon(selector, as_json=False) or _by_ourselves(selector, None, excerpts=True)


def _behind(name: str | None, error: RashomonError) -> str:
    """The newest session behind a branch or a commit. Raises `error`, which a session's lookup gave, if none is."""
    if not name or not name.isprintable() or os.path.isfile(name) or name.endswith((".json", ".jsonl", ".zst")):
        raise error
    from rashomon.catalog.lookup import sessions_behind
    from rashomon.cli.listing import Progress
    from rashomon.record.library import Library
    from rashomon.text import excerpt
    from rashomon.views.words import short_id

    with Library() as library, Progress() as progress:
        rows = sessions_behind(library, name, progress)
    if not rows and "/" in name and name[0].isalnum() and not os.path.exists(name):
        raise RashomonError(f"{name!r} is neither a file nor a branch that a session worked on")
    if not rows:
        raise error
    if others := [short_id(row.session) for row in rows[1:]]:
        told = f"{len(rows):,} sessions worked on {name}; this is the newest. Before it: {', '.join(others[:5])}"
        print(excerpt(told, 300) + ", …" * (len(others) > 5), file=sys.stderr)
    return rows[0].session


def report(
    session: Annotated[
        str | None,
        typer.Argument(
            metavar="[SESSION]",
            help="An id, a unique prefix, a file, a branch or a commit. Default: this project's newest.",
            show_default=False,
        ),
    ] = None,
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one self-contained page.")] = None,
    no_excerpts: NoExcerptsOption = False,
) -> None:
    """Show each turn: the agent's account beside the record.

    Examples: `rashomon report`, `rashomon report fix/parser`, `rashomon report 3f2a9c1e --html review.html`
    """
    if html:
        from rashomon.server.client import sync

        sync(DataDir())

    def load(selector: str | None) -> Report:
        return (None if html else _from_daemon(selector, as_json)) or _by_ourselves(selector, html, not no_excerpts)

    try:
        result = load(session)
    except RashomonError as error:
        result = load(_behind(session, error))
    if no_excerpts:
        from rashomon.views.anonymous import without_excerpts

        result = without_excerpts(result)
        result.file = None
    if session and os.path.isfile(session):
        result.file = session
    if as_json:
        print_json(result)
    elif html:
        print(f"Wrote {html} ({result.verdict}).", file=sys.stderr)
    else:
        from rashomon.views.report_text import print_report

        print_report(result)
