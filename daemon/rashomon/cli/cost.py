from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from rashomon.cli.common import JsonOption, SessionArgument, print_json
from rashomon.cli.cost_limit import limit
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    from rashomon.record.library import Library
    from rashomon.views.cost import Bill

_DEFAULT = "show"


class Grouping(StrEnum):
    DAY = "day"
    PROJECT = "project"
    MODEL = "model"
    SESSION = "session"


class _ShowByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if args and args[0] in self.commands else [_DEFAULT, *args])


class _Unnamed(TyperCommand):
    """Nobody types its name, so its help and its errors go by the group's."""

    def make_context(self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any) -> Any:
        return super().make_context(parent.info_name, args, parent.parent, **extra)


app = typer.Typer(cls=_ShowByDefault, help="Show what a session or a period cost, or set a ceiling.")
app.command()(limit)


def _overall(library: "Library", since: str | None, by: Grouping) -> "Bill":
    from rashomon.catalog.queries import activity_since, responses_since
    from rashomon.cli.listing import Progress
    from rashomon.cli.when import parse_when
    from rashomon.views.cost import bill_by_session, overall_bill

    start = parse_when(since) if since else 0
    with Progress() as progress:
        if by is Grouping.SESSION:
            _, responses, unreadable = activity_since(library, start, progress)
            return bill_by_session(responses, start, unreadable, library.config(""))
        usages, unreadable = responses_since(library, start, progress)
    return overall_bill(usages, start, by.value, unreadable, library.config(""))


@app.command(_DEFAULT, cls=_Unnamed)
def show(
    session: SessionArgument = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Total all sessions since 30m, 12h, 1d, 2w or a date.")
    ] = None,
    by: Annotated[
        Grouping | None,
        typer.Option(metavar="WHAT", help="Split all sessions by day (the default), project, model or session."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show tokens and API-equivalent dollars by turn, subagent and model.

    Examples: `rashomon cost`, `rashomon cost --since 1w --by project`

    `rashomon cost limit USD|off` sets a ceiling for each session.
    """
    from rashomon.record.library import Library
    from rashomon.views.cost import as_document, print_bill, session_bill

    if session and (since or by):
        raise RashomonError("--since and --by total all sessions: give them or a SESSION, not both")
    with Library() as library:
        if since or by:
            bill = _overall(library, since, by or Grouping.DAY)
        else:
            loaded = library.load(library.locate(session))
            bill = session_bill(loaded, library.config(loaded.cwd))
    if as_json:
        print_json(as_document(bill))
    else:
        print_bill(bill)
