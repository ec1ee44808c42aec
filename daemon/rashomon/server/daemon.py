"""The daemon's life: take the lock, listen, serve until a signal, and clean up."""

import gc
import logging
import os
import signal
import socket
import sqlite3
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import trio

from rashomon.record import installation
from rashomon.record.journal_writer import JournalWriter
from rashomon.record.settings import Settings
from rashomon.server import connection, lock, upgrade
from rashomon.server.forwarder import Forwarder
from rashomon.server.hooks import Hooks
from rashomon.server.indexer import Indexer
from rashomon.server.log import start_logging
from rashomon.server.requests import Requests
from rashomon.server.snapshots import Snapshotter
from rashomon.server.warm_up import warm_up
from rashomon_protocol.paths import SOCKET, DataDir
from rashomon_protocol.requests import CLI
from rashomon_store import database, recovery, reserve

log = logging.getLogger(__name__)

_LOCK_WAIT = 0.25  # how long a hook waits for another writer to the journal
_SPOOL_SECONDS = 60  # every connection looks at the spool too; this is for what arrives after the last
_FIRST_EXPIRY, _EXPIRY_SECONDS = 120, 6 * 3600
_MOST_CONNECTIONS = 200
_INSTALLER_SECONDS, _UPGRADE_RETRY_SECONDS = 2, 300


def _is_working_directory(folder: Path) -> bool:
    try:
        return folder.samefile(".")
    except OSError:
        return False


class Daemon:
    def __init__(self, ingest: JournalWriter) -> None:
        self.ingest, self.data = ingest, ingest.data
        self._spool_due, self._overwritten = trio.Event(), trio.Event()
        self._room = trio.Semaphore(_MOST_CONNECTIONS)
        self.outdated = False

    async def serve(self, on_ready: Callable[[], None]) -> None:
        with (
            trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals,
            socket.socket(socket.AF_UNIX) as listener,
        ):
            self.data.socket.unlink(missing_ok=True)  # the lock is ours, so it is stale
            listener.bind(SOCKET)
            listener.setblocking(False)
            os.chmod(SOCKET, 0o600)
            listener.listen(512)
            async with trio.open_nursery() as nursery:
                snapshotter, indexer = Snapshotter(self.data), Indexer(self.data, installation.agent_homes(self.data))
                forwarder = Forwarder(self.data, self.ingest.settings)
                self.hooks = Hooks(self.ingest, nursery, snapshotter, indexer, forwarder.turn_ended)
                self.requests = Requests(self.hooks)
                for task in (snapshotter.run, indexer.run, forwarder.run, self._expire, self._yield_to_newer):
                    nursery.start_soon(self._guarded, task)
                nursery.start_soon(self._accept, listener, nursery)
                with trio.move_on_after(2):  # a long backlog is finished in the background
                    await self._guarded(self.hooks.drain)
                nursery.start_soon(self._drain)
                log.info("ready: version %s, pid %d", self.requests.build.version, os.getpid())
                on_ready()
                await anext(signals)
                Path(SOCKET).unlink(missing_ok=True)  # in our own folder, even if another now has its name
                with trio.move_on_after(1) as scope:
                    await snapshotter.settle(None, scope.deadline)
                    await self.hooks.sessions.refresh_all()
                nursery.cancel_scope.cancel()
        log.info("stopped")

    async def _guarded(self, work: Callable[[], Awaitable[None]]) -> None:
        """No request or chore ends the daemon."""
        try:
            await work()
        except Exception as error:
            log.exception("a task failed")
            if isinstance(error, sqlite3.Error | OSError):
                self.requests.problem = f"the store failed: {error}"
            if database.is_damage(error):
                self._recover()

    def _recover(self) -> None:
        try:
            if recovery.is_damaged(self.data.journal):
                self.hooks.sessions.release_all()
                self.ingest.journal.close()
                self.ingest.journal = recovery.recover(self.data.journal, _LOCK_WAIT)
                self.requests.problem = None
                log.warning("the journal was damaged, and has been set aside")
        except (sqlite3.Error, OSError):
            log.exception("could not recover the journal")

    async def _accept(self, listener: socket.socket, nursery: trio.Nursery) -> None:
        while True:
            await self._room.acquire()
            await trio.lowlevel.wait_readable(listener)
            try:
                peer, _ = listener.accept()
                peer.setblocking(False)
            except OSError:
                self._room.release()
                log.exception("could not accept a connection")
                await trio.sleep(0.1)
            else:
                nursery.start_soon(self._guarded, partial(self._converse, peer))

    async def _converse(self, peer: socket.socket) -> None:
        try:
            with peer:
                frame = await connection.receive(peer)
                if frame and frame.agent == CLI:
                    await connection.send(peer, await self.requests.handle(frame.payload))
                elif frame:
                    await self.hooks.handle(frame, partial(connection.send, peer), connection.peer_pid(peer))
                    self.requests.problem = None
        finally:
            self._room.release()
        if not self.ingest.spool.is_empty():
            self._spool_due.set()
        self._look_for_upgrade()

    async def _drain(self) -> None:
        while True:
            if not _is_working_directory(self.data.root):
                log.warning("the data directory was moved or deleted")
                signal.raise_signal(signal.SIGTERM)
                return
            self._spool_due = trio.Event()
            self._look_for_upgrade()
            await self._guarded(self.hooks.drain)
            with trio.move_on_after(_SPOOL_SECONDS):
                await self._spool_due.wait()

    def _look_for_upgrade(self) -> None:
        if upgrade.is_overwritten(self.requests.build):
            self._overwritten.set()

    async def _yield_to_newer(self) -> None:
        await self._overwritten.wait()
        await trio.sleep(_INSTALLER_SECONDS)
        while not await upgrade.newer_starts(self.requests.build):
            await trio.sleep(_UPGRADE_RETRY_SECONDS)
        log.info("a newer build was installed")
        self.outdated = True
        signal.raise_signal(signal.SIGTERM)

    async def _expire(self) -> None:
        await trio.sleep(_FIRST_EXPIRY)
        while True:
            command = [sys.executable, "-P", "-m", "rashomon", "gc", "--automatic"]
            with suppress(OSError):
                done = await trio.run_process(command, stdin=b"", capture_stdout=True, capture_stderr=True, check=False)
                log.info("expiry: %s", (done.stdout + done.stderr).decode(errors="replace").strip())
            await trio.sleep(_EXPIRY_SECONDS)


def run(data: DataDir, on_ready: Callable[[], None]) -> None:
    """Serves until SIGTERM. Raises AlreadyRunningError if another daemon has this data directory."""
    os.umask(0o077)
    descriptor = lock.acquire(data.create())
    try:
        os.chdir(data.root)
        os.environ["RASHOMON_DATA_DIR"] = str(data.root)
        if config := installation.load(data).config:
            os.environ.setdefault("RASHOMON_CONFIG", config)
        start_logging(data)
        ingest = JournalWriter(recovery.open_or_recover(data.journal, _LOCK_WAIT), data, Settings())
        try:
            reserve.keep(data.root)
            warm_up()
            gc.freeze()
            daemon = Daemon(ingest)
            trio.run(daemon.serve, on_ready)
        finally:
            ingest.journal.close()
    finally:
        os.close(descriptor)
    if daemon.outdated:
        upgrade.become_newer()
