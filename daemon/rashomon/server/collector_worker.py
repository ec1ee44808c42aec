"""One attempt to bring the collector up to date: `python -m rashomon.server.collector_worker DATA SINCE`."""

import sys
from pathlib import Path

from rashomon.collector.outbox import Outbox
from rashomon.record.library import Library
from rashomon.server.chores import become_worker
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir


def main(root: str, since: str) -> None:
    become_worker()
    try:
        from rashomon.collector.catch_up import catch_up

        with Library(DataDir(Path(root))) as library:
            if settings := library.config("").otlp:
                catch_up(library, settings, Outbox(library.data), int(since))
    except RashomonError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
