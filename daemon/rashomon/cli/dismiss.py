from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, SessionArgument, print_json
from rashomon.text import excerpt
from rashomon.views.report_types import Report
from rashomon.views.words import short_id
from rashomon_protocol.errors import RashomonError

_REASON_CHARS = 500


def dismiss(
    session: SessionArgument = None,
    turn: Annotated[int | None, typer.Option(metavar="N", help="Default: the latest with an alarm.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Reports show it.", show_default=False)] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Take a dismissal back.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Set one turn's alarms and risky steps aside. Reports mark it; `inbox`, receipts and `--fail-on alarm` skip it.

    Example: `rashomon dismiss --turn 2 --reason "the suite runs in CI"`
    """
    from rashomon.history.timeline import numbered_turn
    from rashomon.record.library import Library
    from rashomon.session.dismissals import dismissal
    from rashomon.views.document import build_report

    if undo and reason:
        raise RashomonError("--undo takes no --reason")
    with Library() as library:
        located = library.locate(session)
        loaded, auditor = library.audit(located)
        if library.settings.user().never_records(loaded.cwd):
            raise RashomonError("this session's project is never recorded, so there is nowhere to keep a dismissal")
        own = library.at(located.key).path if located.file_only else None
        if located.file_only and not (own and located.path and own.samefile(located.path)):
            raise RashomonError(f"{located.path} is an export or a copy, which is judged alone. Name a session's id.")
        report = build_report(loaded, auditor)
        number = _latest(report, undo) if turn is None else turn
        chosen, row = numbered_turn(loaded, number), report.turns[number - 1]
        if not (row.dismissed if undo else row.dismissed or _is_open(report, number)):
            raise RashomonError(f"turn {number} {'is not dismissed' if undo else 'has no alarm'}")
        library.note(located, dismissal(chosen.id, excerpt(reason, _REASON_CHARS), undo))
    if as_json:
        print_json({"session": report.session, "turn": number, "dismissed": not undo})
    elif undo:
        print(f"Turn {number}'s alarms count again.")
    else:
        named = f"{short_id(report.session)} --turn {number}"
        print(f"Turn {number}'s alarms are set aside.\n  To take it back: rashomon dismiss {named} --undo")
        print(f"  For a bug report: rashomon explain {named} --case FILE")


def _is_open(report: Report, number: int) -> bool:
    row = report.turns[number - 1]
    return not row.dismissed and (row.alarmed or any(need.turn == number for need in report.needs))


def _latest(report: Report, undo: bool) -> int:
    for row in reversed(report.turns):
        if row.dismissed if undo else _is_open(report, row.turn):
            return row.turn
    raise RashomonError(f"this session has no {'dismissed' if undo else 'open'} alarm")
