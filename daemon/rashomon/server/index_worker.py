"""One pass over the index, in a process of its own: `python -m rashomon.server.index_worker DATA HOMES_JSON`."""

import json
import sys
from pathlib import Path

from rashomon.server.chores import become_worker
from rashomon_protocol.errors import RashomonError


def main(root: str, homes: str) -> None:
    become_worker()
    from rashomon.catalog.refresh import keep_current
    from rashomon.record.library import Library
    from rashomon_protocol.paths import DataDir

    with Library(DataDir(Path(root)), {name: Path(home) for name, home in json.loads(homes).items()}) as library:
        try:
            keep_current(library)
        except RashomonError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
