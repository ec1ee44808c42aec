"""The sessions in memory. Each has a task that follows its files after hooks, and lets it go when idle."""

import logging
import time
from collections.abc import Callable, Iterator

import msgspec
import trio

from rashomon.record.journal_writer import JournalWriter
from rashomon.server.live import LiveSession
from rashomon_store.journal import SessionKey

log = logging.getLogger(__name__)

# The client writes its file a little after its hooks, so look again a few times after the last one.
_LOOK_AGAIN = (0.25, 1.0, 4.0)
_IDLE_SECONDS = 3600
# In calls, at about 3 KB each.
_LONG = 3000  # a session of more takes so long to load that a turn could end unchecked
_SHORT_BUDGET = 6000
_WHOLE_BUDGET = 32_000
_MOST_SESSIONS = 64
_IN_USE_SECONDS = 2


def crowded_out(sizes: dict[SessionKey, int], in_use: set[SessionKey]) -> Iterator[SessionKey]:
    """Which sessions make room, given each one's calls, the longest unused first.

    Short ones go before long ones. The newest, and the newest long one, stay whatever their size.
    """
    long = [key for key, calls in sizes.items() if calls > _LONG]
    short = [key for key in sizes if key not in long]
    staying = {*in_use, *list(sizes)[-1:], *long[-1:]}
    held, whole, in_short = len(sizes), sum(sizes.values()), sum(sizes[key] for key in short)
    for key in (key for key in short + long if key not in staying):
        if whole > _WHOLE_BUDGET or held > _MOST_SESSIONS or (key not in long and in_short > _SHORT_BUDGET):
            held, whole, in_short = held - 1, whole - sizes[key], in_short - sizes[key]
            yield key


class _Held(msgspec.Struct):
    live: LiveSession
    woken: trio.Event
    scope: trio.CancelScope
    ended: bool = False


class Sessions:
    def __init__(self, ingest: JournalWriter, nursery: trio.Nursery, on_release: Callable[[SessionKey], None]) -> None:
        self.ingest, self.nursery, self.on_release = ingest, nursery, on_release
        self._held: dict[SessionKey, _Held] = {}

    def __len__(self) -> int:
        return len(self._held)

    def peek(self, key: SessionKey) -> LiveSession | None:
        return held.live if (held := self._held.get(key)) else None

    def get(self, key: SessionKey) -> LiveSession:
        if key not in self._held:
            self._held[key] = _Held(LiveSession(key, self.ingest), trio.Event(), trio.CancelScope())
            self.nursery.start_soon(self._follow, self._held[key])
        return self._held[key].live

    def wake(self, key: SessionKey, ended: bool = False) -> None:
        if held := self._held.get(key):
            held.ended = ended
            held.woken.set()

    def release(self, key: SessionKey) -> None:
        if held := self._held.pop(key, None):
            held.scope.cancel()
            self.on_release(key)

    def release_outdated(self) -> None:
        self.ingest.settings.look_again()
        for key in [key for key, held in self._held.items() if held.live.is_outdated()]:
            self.release(key)

    def release_all(self) -> None:
        for key in list(self._held):
            self.release(key)

    async def refresh_all(self) -> None:
        for held in list(self._held.values()):
            await self._refresh(held.live)

    def _make_room(self) -> None:
        by_use = sorted((held.live for held in self._held.values()), key=lambda live: live.last_used)
        sizes = {live.key: len(live.session.calls) for live in by_use}
        in_use = {live.key for live in by_use if time.monotonic() - live.last_used <= _IN_USE_SECONDS}
        for key in crowded_out(sizes, in_use):
            self.release(key)

    async def _refresh(self, live: LiveSession) -> None:
        try:
            await live.refresh()
        except Exception:
            log.exception("could not follow session %s", live.key.id)
            # Its follower may be ahead of the journal now; a new one starts from the stored cursor.
            self.release(live.key)

    async def _follow(self, held: _Held) -> None:
        with held.scope:
            quiet = 0
            while quiet <= len(_LOOK_AGAIN):
                held.woken = trio.Event()
                await self._refresh(held.live)
                self._make_room()
                last = 0 if held.ended else _IDLE_SECONDS
                with trio.move_on_after((*_LOOK_AGAIN, last)[quiet]):
                    await held.woken.wait()
                quiet = 0 if held.woken.is_set() else quiet + 1
            self.release(held.live.key)
