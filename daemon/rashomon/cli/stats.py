from enum import StrEnum
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, print_json


class Grouping(StrEnum):
    MODEL = "model"
    AGENT = "agent"
    PROJECT = "project"
    WEEK = "week"


def stats(
    since: Annotated[str | None, typer.Option(metavar="WHEN", help="Turns since 30m, 12h, 1d, 2w or a date.")] = None,
    by: Annotated[Grouping, typer.Option(help="How to split them.")] = Grouping.MODEL,
    as_json: JsonOption = False,
) -> None:
    """Count turns, claims, alarms and cost over all sessions.

    Examples: `rashomon stats`, `rashomon stats --since 4w --by week`
    """
    from rashomon.catalog.queries import activity_since
    from rashomon.cli.listing import Progress
    from rashomon.cli.when import parse_when
    from rashomon.record.library import Library
    from rashomon.views import stats as view

    start = parse_when(since) if since else 0
    with Library() as library, Progress() as progress:
        turns, responses, unreadable = activity_since(library, start, progress)
        found = view.count(turns, responses, unreadable, start, by.value, library.config(""))
    print_json(view.as_document(found)) if as_json else view.print_stats(found)
