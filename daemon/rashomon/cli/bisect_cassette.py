import sys
from pathlib import Path

import typer

from rashomon.cli.common import console, print_json
from rashomon.record.library import Library
from rashomon.replay import behaviour, player
from rashomon.replay.cassette import MAX_BYTES, check_size, decode
from rashomon.text import excerpt, plural
from rashomon_protocol.errors import RashomonError


def bisect_cassette(session: str | None, cassette: Path, as_json: bool) -> None:
    with cassette.open("rb") as file:
        check_size(cassette.stat().st_size, str(cassette))
        check_size(len(raw := file.read(MAX_BYTES + 1)), str(cassette))  # a pipe has no size
    recorded = decode(raw, str(cassette))
    if recorded.torn_line:
        lost = "" if recorded.whole else f", so only its first {plural(recorded.turns, 'turn')} can be compared"
        _warn(f"{cassette}, line {recorded.torn_line}: the last line is torn and was dropped{lost}")
    if not recorded.turns:
        raise RashomonError(f"{cassette} holds no whole turn to compare with")
    with Library() as library:
        loaded = library.load(library.locate(session))
    if loaded.agent != recorded.header.agent:
        _warn(f"the cassette is from {excerpt(recorded.header.agent)}, whose tools differ from this session's")
    if session is None and loaded.id == recorded.header.session:
        _warn("this is the cassette's own session. To compare a replay, give its id")
    if warning := behaviour.gap_warning(loaded):
        _warn(warning)
    found = player.bisect(behaviour.observe(loaded), lambda: decode(raw, str(cassette)))
    if as_json:
        print_json(found)
    else:
        from rashomon.views.cassette import render
        from rashomon.views.words import short_id

        ours, theirs = (excerpt(short_id(each)) for each in (loaded.id, recorded.header.session))
        print(f"Session {ours} against the cassette of {theirs}")
        terminal = console()
        for part in render(found):
            terminal.print(part)
    raise typer.Exit(1 if found.turn else 0)


def _warn(message: str) -> None:
    print(f"rashomon: warning: {message}", file=sys.stderr)
