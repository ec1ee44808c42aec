import os
import re
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from rashomon.cli.common import JsonOption, print_json
from rashomon_protocol.errors import RashomonError

_MAX_BYTES = 64 << 20
_FILE_AND_LINE = r"(.+?):(\d+(?:[,-]\+?\d+)?)(?::\d*)?:?"  # a compiler adds the column


def blame(
    file: Annotated[Path, typer.Argument(metavar="FILE[:LINE]", help="A text file, as it is now.", show_default=False)],
    as_json: JsonOption = False,
    spans: Annotated[
        list[str] | None,
        typer.Option("-L", "--lines", metavar="START,END", help="Only these lines: 7, 7,20 or 7,+5. May be repeated."),
    ] = None,
) -> None:
    """Show which session and turn wrote each line of a file, and what that turn had read and run.

    Examples: `rashomon blame src/app.py`, `rashomon blame src/app.py:42`
    """
    from rashomon.history import lines
    from rashomon.history.blame import Authors, Blamer
    from rashomon.record.library import Library
    from rashomon.server.client import sync
    from rashomon.views import blame as view
    from rashomon_store import blobs
    from rashomon_store.versions import portable

    if not os.path.lexists(file) and (place := re.fullmatch(_FILE_AND_LINE, str(file), re.DOTALL)):
        file, spans = Path(place[1]), [place[2], *(spans or ())]
    real = os.path.realpath(file)
    content = _read(file, real)
    texts = lines.shown(lines.split(content))
    wanted = {number for span in spans for number in _numbers(span, file, len(texts))} if spans else None
    authors: Authors = [None] * len(texts)
    with Library() as library:
        load = cache(lambda key: library.load(library.at(key)))
        sync(library.data)
        if library.journal and (library.data.blobs / blobs.FILE).exists():
            with blobs.Blobs(library.data.blobs) as store:
                authors = Blamer(library.journal, store, load).authors(portable(real), content)
        sessions = {key: load(key) for key in {author.session for author in authors if author}}
    found = view.document(str(file), texts, authors, sessions, wanted)
    if as_json:
        print_json(found)
    else:
        print(*view.text_lines(found), sep="\n")


def _numbers(span: str, file: Path, count: int) -> range:
    from rashomon.text import plural

    if not (found := re.fullmatch(r"(?=.*\d)(\d{0,9})(?:([,-])(\+(?=\d))?(\d{0,9}))?", span)):
        raise RashomonError(f"{span!r} names no lines: give 7, 7,20 or 7,+5")
    start = int(found[1] or 1)
    end = int(found[4] or count) + (start - 1 if found[3] else 0) if found[2] else start
    if not 1 <= start <= count:
        raise RashomonError(f"there is no line {start}: {file} has {plural(count, 'line')}")
    if end < start:
        raise RashomonError(f"the lines {span} end before they start")
    return range(start, min(end, count) + 1)


def _read(file: Path, real: str) -> bytes:
    from rashomon.history.lines import is_binary
    from rashomon.history.reading import looks_secret

    if not file.is_file():
        raise RashomonError(f"{file} is not a file" if file.exists() else f"there is no file {file}")
    if file.stat().st_size > _MAX_BYTES:
        raise RashomonError(f"{file} is over {_MAX_BYTES >> 20} MB, which is too large to blame")
    if looks_secret(real, content := file.read_bytes()):
        raise RashomonError(f"{file} looks secret, so its lines are not shown")
    if is_binary(content):
        raise RashomonError(f"{file} is binary, so it has no lines to blame")
    return content
