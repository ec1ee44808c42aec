from typing import Annotated

import typer

from rashomon.cli.audit_run import FailOn as FailOn
from rashomon.cli.audit_run import run
from rashomon.cli.common import JsonOption, NoExcerptsOption


def audit(
    sessions: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SESSION]...", help="Files, ids or prefixes. Default: this project's newest."),
    ] = None,
    as_json: JsonOption = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a table for a pull request.")] = False,
    no_excerpts: NoExcerptsOption = False,
    all_claims: Annotated[bool, typer.Option("--all-claims", help="Count claims made mid-turn too.")] = False,
    fail_on: Annotated[
        FailOn,
        typer.Option(metavar="WHAT", help="What exits 1: unevidenced, contradicted, or alarm (what the recap shows)."),
    ] = FailOn.UNEVIDENCED,
) -> None:
    """Give each claim a verdict. On files it needs no daemon and writes nothing.

    Example: `rashomon audit session.jsonl --fail-on alarm`
    """
    raise typer.Exit(run(sessions, as_json, markdown, no_excerpts, all_claims, fail_on))
