import sys
from pathlib import Path
from typing import Annotated

import typer

from rashomon.cli.common import SessionArgument
from rashomon_protocol.errors import RashomonError

app = typer.Typer(help="Record a session's behaviour, to compare other runs with.", no_args_is_help=True)


@app.command()
def record(
    session: SessionArgument = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write it; - for stdout.")],
) -> None:
    """Save a session's model responses and tool results, redacted, for `bisect --cassette`.

    Example: `rashomon cassette record 3f2a -o before.jsonl`
    """
    from rashomon.cli.output import write_output
    from rashomon.record.library import Library
    from rashomon.replay import behaviour, cassette
    from rashomon.text import plural

    with Library() as library:
        loaded = library.load(library.locate(session))
    if not (turns := behaviour.observe(loaded)):
        raise RashomonError("this session has no prompt, so there is nothing to record")
    if warning := behaviour.gap_warning(loaded):
        print(f"rashomon: warning: {warning}", file=sys.stderr)
    made = cassette.record(loaded.agent, loaded.id, turns)
    cassette.check_size(len(encoded := cassette.encode(made)), "this session's cassette")
    if str(output) == "-":
        sys.stdout.buffer.write(encoded)
        return
    write_output(output, encoded)
    calls = len(made.entries) - made.turns
    print(f"Recorded {plural(made.turns, 'turn')} and {plural(calls, 'tool result')} in {output}", file=sys.stderr)
