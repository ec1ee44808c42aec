import time
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, print_json


def inbox(
    since: Annotated[str, typer.Option(metavar="WHEN", help="Changed since 30m, 12h, 1d, 2w or a date.")] = "1d",
    everything: Annotated[bool, typer.Option("--all", help="Add the sessions that are DONE.")] = False,
    project: Annotated[
        str, typer.Option(metavar="TEXT", help="Part of the working directory, in any case.", show_default=False)
    ] = "",
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="Show at most this many; 0 for all.")] = 30,
    as_json: JsonOption = False,
) -> None:
    """List the recent sessions that need you, worst first. Exits 1 if there are any.

    The states are ALARM, RISKY, RED, WAITING, DIED and UNTESTED; then RUNNING and DONE.

    Example: `rashomon inbox --since 12h`
    """
    from rashomon.attention.states import State
    from rashomon.catalog.queries import Filter, find_sessions
    from rashomon.cli.listing import Progress
    from rashomon.cli.when import parse_when
    from rashomon.record.library import Library
    from rashomon.views.inbox import as_document, items_of, print_inbox

    wanted = Filter(since=parse_when(since), project=project)
    with Library() as library, Progress() as progress:
        rows = find_sessions(library, wanted, progress)
    items = items_of(rows, time.time_ns())
    listed = [item for item in items if everything or item.state is not State.DONE]
    if as_json:
        print_json(list(map(as_document, listed)))
    else:
        print_inbox(listed[: limit or None], items, since)
    raise typer.Exit(any(item.state not in (State.RUNNING, State.DONE) for item in items))
