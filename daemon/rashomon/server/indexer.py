"""Keeps the index warm from the daemon. All the work is done in a short-lived worker, so hooks never wait for it."""

import json
import logging
import sys
from pathlib import Path

import trio

from rashomon.server.chores import run_worker
from rashomon_protocol.paths import DataDir
from rashomon_store.journal import SessionKey

log = logging.getLogger(__name__)

FIRST_PASS_SECONDS = 5.0
SETTLE_SECONDS = 30.0
MOST_FAILURES = 3
# A long live session is read whole at each pass. Resting this many times as long bounds that to a tenth of a core.
_REST_FACTOR = 9
_LONGEST_REST_SECONDS = 900


class Indexer:
    def __init__(self, data: DataDir, homes: dict[str, Path]) -> None:
        folders = json.dumps({name: str(home) for name, home in homes.items()})
        self._command = [sys.executable, "-P", "-m", "rashomon.server.index_worker", str(data.root), folders]
        self._wanted = trio.Event()

    def changed(self, key: SessionKey) -> None:
        """Asks for a pass. The pass finds `key` by itself, along with whatever else has changed."""
        self._wanted.set()

    async def run(self) -> None:
        await trio.sleep(FIRST_PASS_SECONDS)
        failures = 0
        while failures < MOST_FAILURES:
            self._wanted = trio.Event()
            began = trio.current_time()
            if problem := await self._pass():
                failures += 1
                log.warning("indexing failed: %s", problem)
            else:
                failures = 0
                await trio.sleep(min(_REST_FACTOR * (trio.current_time() - began), _LONGEST_REST_SECONDS))
                await self._wanted.wait()
            await trio.sleep(SETTLE_SECONDS)
        log.warning("indexing is off until the daemon restarts; `rashomon sessions list` still indexes by itself")
        await trio.sleep_forever()

    async def _pass(self) -> str | None:
        """Why it failed, if it did."""
        return await run_worker(self._command)
