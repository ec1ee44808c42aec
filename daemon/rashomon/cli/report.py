import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, NoExcerptsOption, SessionArgument, print_json
from rashomon.views.report_types import Report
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

            page = render(report, session, library.data, library.config(session.cwd), excerpts)
            write_output(html, page.encode("utf-8", "backslashreplace"))
    return report


def load_report(selector: str | None) -> Report:
    return _from_daemon(selector, as_json=False) or _by_ourselves(selector, None, excerpts=True)


def report(
    session: SessionArgument = None,
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one self-contained page.")] = None,
    no_excerpts: NoExcerptsOption = False,
) -> None:
    """Show each turn: the agent's account beside the record.

    Examples: `rashomon report`, `rashomon report 3f2a9c1e --html review.html`
    """
    if html:
        from rashomon.server.client import sync

        sync(DataDir())
    result = (None if html else _from_daemon(session, as_json)) or _by_ourselves(session, html, not no_excerpts)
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
