import sys
from pathlib import Path
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, SessionArgument, print_json
from rashomon.text import plural


def explain(
    session: SessionArgument = None,
    turn: Annotated[
        int | None, typer.Option(metavar="N", help="Default: the latest with an alarm, or else the last.")
    ] = None,
    case: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a small redacted session with the same verdicts.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show the rule behind each of a turn's verdicts, and the calls that it weighed.

    Example: `rashomon explain --turn 2 --case wrong-alarm.jsonl`
    """
    from rashomon.claims.auditor import Auditor
    from rashomon.claims.grounds import closings, grounds_of
    from rashomon.history.timeline import numbered_turn
    from rashomon.record.library import Library
    from rashomon.views.explanation import explanation_of, print_explanation

    with Library() as library:
        loaded = library.load(library.locate(session))
        config = library.config(loaded.cwd)
    auditor, branch = Auditor(loaded, config), loaded.branch()
    if turn is None:
        numbers = range(len(branch), 0, -1)
        alarmed = (n for n in numbers if any(auditor.review(said).alarm for said in closings(branch[n - 1])))
        turn = next(alarmed, len(branch) or 1)
    chosen = numbered_turn(loaded, turn)
    document = explanation_of(loaded, auditor, turn, grounds_of(chosen, auditor))
    if case:
        from rashomon.cli.output import write_output
        from rashomon.exchange.case import small_case

        made = small_case(loaded, auditor, chosen, config)
        write_output(case, made.content)
    if as_json:
        print_json(document)
    else:
        print_explanation(document)
    if case:
        sys.stdout.flush()
        size = f"{plural(made.calls, 'call')}, {len(made.content) / 1000:,.1f} kB"
        settings = "\nIts verdicts depend on your [checks] and [claims] settings: send those too." * made.needs_config
        print(
            f"\nWrote {case} ({size}); `rashomon audit` gives it the same verdicts.\n"
            f"Secrets are redacted, but it holds commands and output: read it before you share it.{settings}",
            file=sys.stderr,
        )
