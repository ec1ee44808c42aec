"""When finished turns go to the collector. A worker sends them, so no hook waits for the network."""

import logging
import sys
import time

import trio

from rashomon.collector.outbox import Outbox
from rashomon.record.settings import Settings
from rashomon.server.chores import run_worker
from rashomon_protocol.paths import DataDir

log = logging.getLogger(__name__)

_SETTLE_SECONDS = 2  # the client writes a turn's last usage just after its hook
_FIRST_RETRY, _LONGEST_RETRY = 5, 300


class Forwarder:
    def __init__(self, data: DataDir, settings: Settings) -> None:
        self._data, self._settings, self._outbox = data, settings, Outbox(data)
        self._wanted = trio.Event()

    def turn_ended(self) -> None:
        self._wanted.set()

    async def run(self) -> None:
        retry = 0
        while True:
            self._wanted, began = trio.Event(), trio.current_time()
            if problem := await self._pass():
                if not retry:
                    log.warning("not sent to the collector, and kept for later: %s", problem)
                retry = min(2 * retry or _FIRST_RETRY, _LONGEST_RETRY)
                with trio.move_on_after(retry):
                    await self._wanted.wait()
            else:
                retry = 0
                await trio.sleep(trio.current_time() - began)  # a long session is read whole at each pass
                await self._wanted.wait()
            await trio.sleep(_SETTLE_SECONDS)

    async def _pass(self) -> str | None:
        if self._settings.problem():
            return None  # the broken file may be one that no longer asks for this
        if not self._settings.user().otlp:
            self._outbox.close()
            return None
        try:
            file = self._settings.user_file  # a copy can keep an old modification time, and not an old change time
            since = self._outbox.open(min(max(file.stat().st_ctime_ns, file.lstat().st_ctime_ns), time.time_ns()))
            worker = [sys.executable, "-P", "-m", "rashomon.server.collector_worker", str(self._data.root), str(since)]
            problem = await run_worker(worker)
            self._outbox.report(problem and problem.removeprefix("exit status 1. "))
        except OSError as error:
            return str(error)
        return problem
