"""Arguments and output that commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rashomon.cli.json_lines import print_json as print_json
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    from rich.console import Console

SessionArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[SESSION]",
        help="An id, a unique prefix or a file. Default: this project's newest.",
        show_default=False,
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
NoExcerptsOption = Annotated[
    bool, typer.Option("--no-excerpts", help="Leave out every string taken from the session, paths too.")
]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]


def console(stderr: bool = False) -> "Console":
    """Markup, emoji codes and highlighting are off, so text from a session stays text. Style with `rich.text.Text`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def confirm(question: str, yes: bool) -> None:
    """Returns only if the person agrees."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise RashomonError("this needs confirmation and there is no terminal to ask on: pass --yes")
    if not typer.confirm(question, err=True):
        print("Nothing was changed.", file=sys.stderr)
        raise typer.Exit(1)


def agent_named(typed: str) -> str:
    """An agent's name, from that or its program's."""
    from rashomon.agents import AGENTS

    for name, agent in AGENTS.items():
        if typed.lower() in (name, agent.program):
            return name
    raise RashomonError(f"unknown agent {typed!r}: choose one of {', '.join(AGENTS)}")


def tilde(path: Path) -> str:
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)
