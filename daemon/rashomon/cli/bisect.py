from pathlib import Path
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, SessionArgument
from rashomon_protocol.errors import RashomonError


def bisect(
    session: SessionArgument = None,
    run: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Find the call after which this first fails.")
    ] = None,
    cassette: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Find the first turn that leaves this cassette.")
    ] = None,
    as_json: JsonOption = False,
    share: Annotated[
        bool, typer.Option("--share", "--yes", "-y", help="Let --run use the real files that are too large to copy.")
    ] = False,
) -> None:
    """Find the call that broke a command, or the turn where behaviour changed.

    Examples: `rashomon bisect --run "pytest -q"`, `rashomon bisect 3f2a --cassette before.jsonl`
    """
    if run is not None and cassette is None:
        from rashomon.cli.bisect_run import bisect_run

        bisect_run(session, run, as_json, share)
    elif cassette is not None and run is None:
        from rashomon.cli.bisect_cassette import bisect_cassette

        bisect_cassette(session, cassette, as_json)
    else:
        raise RashomonError("give exactly one of --run COMMAND and --cassette FILE")
