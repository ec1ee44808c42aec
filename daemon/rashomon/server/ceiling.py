"""The cost ceiling: warns as a session nears its limit, and stops it there."""

import math
from typing import TYPE_CHECKING

import trio

from rashomon.agents import AGENTS
from rashomon.agents.common import SMALL_REQUESTS
from rashomon.agents.control import HookReply, brakes
from rashomon.attention.states import CEILING_NOTE
from rashomon.costs.limits import Limits
from rashomon.costs.meter import Meter
from rashomon.costs.spend import amount, price_hint
from rashomon.text import excerpt
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Note
from rashomon_store.journal import SessionKey

if TYPE_CHECKING:
    from rashomon.server.live import LiveSession

WARN_AT = 0.8
NEAR_RESPONSES = 3  # a limit is near when this many of the session's dearest response would reach it
USAGE_PATIENCE, USAGE_POLL = 0.4, 0.005  # seconds
WATCHED = {Phase.PROMPT, Phase.NOTICE, Phase.BEFORE_CALL, Phase.AFTER_CALL, Phase.STOP}
WARNED, UNPRICED, REFUSED = NOTE_KINDS = "cost-warning", "cost-unpriced", CEILING_NOTE


class _Account:
    def __init__(self) -> None:
        self.meter = Meter()
        self.said: set[tuple[str, str]] | None = None
        self.refused_at: int | None = None  # how many responses there were at this turn's first refused call


class Ceiling:
    def __init__(self, data: DataDir) -> None:
        self._limits = Limits(data)
        self._accounts: dict[SessionKey, _Account] = {}

    def limit(self, live: "LiveSession") -> float | None:
        return self._limits.of(live.key, live.config)

    def meter(self, live: "LiveSession") -> Meter:
        return self._account(live).meter

    def release(self, key: SessionKey) -> None:
        self._accounts.pop(key, None)

    async def reply(self, live: "LiveSession", hook: Hook, deadline: float) -> HookReply | None:
        if not AGENTS[hook.agent].brakes:
            return None
        if hook.phase not in WATCHED or not live.loaded or (limit := self.limit(live)) is None:
            return None
        with trio.move_on_at(min(deadline, trio.current_time() + USAGE_PATIENCE)):
            await self._read_usage(live, hook, limit)
        account = self._account(live)
        if account.meter.usd >= limit:
            return await self._refuse(live, hook, account, limit, deadline)
        account.refused_at = None
        # What a subagent's hook says is not shown, so it waits for one of the main agent's.
        news = [] if hook.agent_id else _news(live, hook, account, limit)
        return {"systemMessage": "\n".join(news)} if news else None

    def _account(self, live: "LiveSession") -> _Account:
        account = self._accounts.get(live.key) or self._accounts.setdefault(live.key, _Account())
        account.meter.update(live.session.usage, live.config)
        return account

    async def _read_usage(self, live: "LiveSession", hook: Hook, limit: float) -> None:
        """A response's usage is saved just after its call's hook fires. Only a near limit is worth waiting for it."""
        await live.refresh()
        meter = self.meter(live)
        near = not meter.responses or meter.usd >= min(WARN_AT * limit, limit - NEAR_RESPONSES * meter.dearest)
        if hook.phase is Phase.BEFORE_CALL and near and hook.transcript:
            while not brakes(hook.agent).usage_is_written(hook, live.session):
                await trio.sleep(USAGE_POLL)
                await live.refresh()
            await live.refresh()

    async def _refuse(
        self, live: "LiveSession", hook: Hook, account: _Account, limit: float, deadline: float
    ) -> HookReply | None:
        client, meter = brakes(hook.agent), account.meter
        reason = (
            f"rashomon: this session has spent {amount(meter.usd)}, which reaches its limit of {amount(limit)}. "
            f"The user can raise it with: rashomon cost limit {math.ceil(meter.usd + limit)} "
            f"--session {excerpt(live.key.id)}"
        )
        if not (reply := client.refusal(hook, reason)):
            return None
        if (
            _first_time(live, hook, account, REFUSED, f"{limit} {hook.turn} {hook.agent_id}")
            or hook.phase is Phase.STOP
        ):
            reply["systemMessage"] = reason
        if hook.phase is Phase.BEFORE_CALL:
            account.refused_at = account.refused_at or meter.responses
            if meter.responses > account.refused_at:  # the model has seen a refusal and goes on
                with trio.move_on_at(deadline):
                    await trio.to_thread.run_sync(client.interrupt, hook, abandon_on_cancel=True)
        return reply


def _news(live: "LiveSession", hook: Hook, account: _Account, limit: float) -> list[str]:
    meter = account.meter
    news = [
        f"rashomon: some usage of {model} is unpriced and does not count toward the limit of {amount(limit)}. "
        f"To price it, add to your config: {price_hint(model)}"
        for model in sorted(meter.unpriced)
        if _first_time(live, hook, account, UNPRICED, model)
    ]
    news += [
        f"rashomon: only {amount(meter.usd)} counts toward the limit of {amount(limit)}, which is a lower bound: {why}."
        for why in meter.partial
        if why != SMALL_REQUESTS and _first_time(live, hook, account, UNPRICED, why)
    ]
    if meter.usd >= round(WARN_AT * limit, 9) and _first_time(live, hook, account, WARNED, str(limit)):
        news.append(
            f"rashomon: this session has spent {amount(meter.usd)}, "
            f"{int(100 * meter.usd / limit)}% of its limit of {amount(limit)}."
        )
    return news


def _first_time(live: "LiveSession", hook: Hook, account: _Account, kind: str, about: str) -> bool:
    """What was said is journalled, so that a daemon that restarts does not say it again."""
    if account.said is None:
        notes = (note for _, note in live.session.notes if note.kind in NOTE_KINDS)
        account.said = {(note.kind, note.detail.get("about", "")) for note in notes}
    if (kind, about) in account.said:
        return False
    account.said.add((kind, about))
    live.remember(Note(kind, hook.turn, {"about": about, "spent": amount(account.meter.usd)}))
    return True
