"""The work of `sessions list`, and the progress that it shares with `cost --since`."""

import json
import sys
import time
from pathlib import Path
from typing import Self

from rashomon.catalog.queries import Filter, find_sessions, find_sessions_under
from rashomon.cli.output import write_output
from rashomon.record.library import Library
from rashomon.text import plural
from rashomon.views.listing import as_document, print_listing


class Progress:
    """Counts sessions on stderr once the work turns out long, if that is a terminal."""

    MANY = 50

    def __init__(self) -> None:
        self._terminal, self._shown, self._due = sys.stderr.isatty(), False, time.monotonic() + 1

    def __call__(self, done: int, total: int) -> None:
        if self._terminal and (time.monotonic() >= self._due or (total >= self.MANY and not self._shown)):
            self._shown, self._due = True, time.monotonic() + 0.1
            print(f"Indexing sessions: {done:,} of {total:,}", end="\r", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            print(" " * 50, end="\r", file=sys.stderr, flush=True)


def show_sessions(wanted: Filter, root: Path | None, limit: int, json_to: str) -> None:
    """`json_to` is a file, - for standard output, or empty for the table."""
    with Library() as library, Progress() as progress:
        rows = (
            find_sessions_under(root, library, wanted, progress) if root else find_sessions(library, wanted, progress)
        )
    if json_to:
        documents = [as_document(row) for row in rows[: limit or None]]
        if json_to == "-":
            print(json.dumps(documents))
        else:
            write_output(Path(json_to), f"{json.dumps(documents, indent=2)}\n".encode())
            print(f"Wrote {plural(len(documents), 'session')} to {json_to}.", file=sys.stderr)
    elif rows:
        print_listing(rows, limit)
    elif wanted != Filter():
        print("No session matches.")
    else:
        print(f"No sessions in {root or ' or '.join(map(str, library.homes.values()))}.")
