import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from rashomon.agents import AGENTS
from rashomon.cli.common import SessionArgument, agent_named
from rashomon_protocol.errors import RashomonError

app = typer.Typer(help="Find sessions, and export one.", no_args_is_help=True)


class Format(StrEnum):
    TOOLSCORE = "toolscore"
    JSONL = "jsonl"


class _JsonTakesAFile(TyperCommand):
    """Typer has no option with an optional value, so `--json FILE` is a flag and an argument."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [word for arg in args for word in (arg.split("=", 1) if arg.startswith("--json=") else [arg])]
        return super().parse_args(ctx, words)


@app.command("list", cls=_JsonTakesAFile)
def list_sessions(
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", hidden=True)] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help=f"Only this agent's: {', '.join(AGENTS)}.")] = None,
    since: Annotated[str | None, typer.Option(metavar="WHEN", help="Changed since 30m, 12h, 1d, 2w or a date.")] = None,
    project: Annotated[str, typer.Option(metavar="TEXT", help="Part of its folder or its repository's.")] = "",
    search: Annotated[
        str, typer.Option(metavar="TEXT", help="Part of a prompt, command, path or branch; a commit.")
    ] = "",
    flagged: Annotated[bool, typer.Option("--flagged", help="Only FLAGGED sessions.")] = False,
    root: Annotated[Path | None, typer.Option(metavar="DIR", help="List the session files in DIR instead.")] = None,
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="At most this many; 0 for all.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, or with `--json FILE` write it there.")] = False,
) -> None:
    """List every agent's sessions, newest first, with their verdicts and costs.

    Examples: `rashomon sessions list --since 1d`, `rashomon sessions list --flagged --search deploy`
    """
    from rashomon.catalog.queries import Filter
    from rashomon.cli.listing import show_sessions
    from rashomon.cli.when import parse_when
    from rashomon.text import printable

    if file and not as_json:
        raise RashomonError(f"unexpected argument {file!r}: filter with --project or --search, or write --json FILE")
    wanted = Filter(
        agent and agent_named(agent), parse_when(since) if since else 0, project, flagged, printable(search)
    )
    show_sessions(wanted, root, limit, (file or "-") if as_json else "")


@app.command()
def export(
    session: SessionArgument = None,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="Where to write; - is stdout.")] = "-",
    layout: Annotated[
        Format, typer.Option("--format", help="A Toolscore trace of the active branch, or the whole tree.")
    ] = Format.TOOLSCORE,
    max_result_chars: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Cut results to this. Default: 2000; none for jsonl.")
    ] = None,
    otlp: Annotated[
        str | None, typer.Option(metavar="URL", help="Send it to this OpenTelemetry collector instead.")
    ] = None,
) -> None:
    """Write a redacted copy of a session, which `audit` and `eval` read.

    Examples: `rashomon sessions export 3f2a9c1e -o trace.json`, `rashomon sessions export --otlp http://localhost:4318`
    """
    from rashomon.cli.output import write_output
    from rashomon.exchange.export import as_trace, as_tree, messages_left_out
    from rashomon.record.library import Library

    if otlp is not None:
        if (output, layout, max_result_chars) != ("-", Format.TOOLSCORE, None):
            raise RashomonError("--otlp writes no file, so it goes without -o, --format and --max-result-chars")
        _send(session, otlp)
        return
    with Library() as library:
        loaded = library.load(library.locate(session))
    write = as_tree if layout is Format.JSONL else as_trace
    content = write(loaded) if max_result_chars is None else write(loaded, max_result_chars)
    if output == "-":
        sys.stdout.buffer.write(content)
    else:
        write_output(Path(output), content)
        print(f"Wrote {output}. Known kinds of secret are redacted; read it before you share it.", file=sys.stderr)
    if layout is Format.TOOLSCORE and (loss := messages_left_out(loaded)):
        print(f"Note: {loss}. --format jsonl keeps them all.", file=sys.stderr)


def _send(selector: str | None, url: str) -> None:
    from rashomon.collector.sending import Sender
    from rashomon.collector.spans import traces
    from rashomon.config import Otlp
    from rashomon.record.library import Library
    from rashomon.text import plural

    with Library() as library:
        config = library.config("")
        sender = Sender(config.otlp or Otlp(), url)
        turns = [spans for _, spans in traces(*library.audit(library.locate(selector)), config)]
    sent = sum(map(len, sender.send([span for spans in turns for span in spans])))
    print(f"Sent {plural(len(turns), 'turn')} as {plural(sent, 'span')}.", file=sys.stderr)
