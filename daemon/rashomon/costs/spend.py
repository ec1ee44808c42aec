"""What usage would cost at API rates. Usage that has no price is unpriced, never guessed."""

import json
import math
from collections.abc import Iterable

import msgspec

from rashomon.config import Config
from rashomon.costs.prices import row_for, table
from rashomon.session.model import Session
from rashomon.text import excerpt
from rashomon_protocol.calls import Usage

GAP = "the record has a gap"


class Tokens(msgspec.Struct, frozen=True):
    input: int = 0  # uncached
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0


class Spend(msgspec.Struct, frozen=True):
    usd: float | None = 0.0  # None if anything is unpriced
    priced_usd: float = 0.0
    tokens: Tokens = Tokens()
    responses: int = 0
    unpriced: tuple[str, ...] = ()  # models
    lower_bound: bool = False  # more may have been spent than the record shows


def price(usage: Usage, config: Config) -> float | None:
    """Dollars for one response, or None if its model or one of the tiers that it used has no rate."""
    prompt_tokens = usage.input + usage.cache_read + usage.cache_write_5m + usage.cache_write_1h
    searches = usage.web_searches * table().web_search_usd
    if not prompt_tokens and not usage.output:
        return searches
    row = row_for(usage.model, config)
    if not row or (speed := row.fast if usage.fast else {"": 1, "flex": row.flex}.get(usage.tier)) is None:
        return None
    prompt = usage.input * row.input
    for tokens, rate in (
        (usage.cache_read, row.cache_read),
        (usage.cache_write_5m, row.cache_write_5m),
        (usage.cache_write_1h, row.cache_write_1h),
    ):
        if tokens:
            if rate is None:
                return None
            prompt += tokens * rate
    output = usage.output * row.output
    if row.long_context and not usage.settles and prompt_tokens > row.long_context.over:
        prompt, output = prompt * row.long_context.input, output * row.long_context.output
    return (prompt + output) * speed * table().geo.get(usage.geo, 1) / 1e6 + searches


def least(usage: Usage, config: Config) -> float:
    """What is certain of usage that has no price: its searches, and the standard rate where the fast one is unknown."""
    return price(msgspec.structs.replace(usage, fast=False), config) or usage.web_searches * table().web_search_usd


def total(usages: Iterable[Usage], config: Config) -> Spend:
    """Counts each id once. For one session's own spend, pass `billed(...)`."""
    once: dict[str, Usage] = {}
    for usage in usages:
        # A copy made while the response was still streaming has fewer output tokens.
        if usage.id not in once or usage.output > once[usage.id].output:
            once[usage.id] = usage
    counted = list(once.values())
    prices = [price(usage, config) for usage in counted]
    priced = round(
        math.fsum(least(u, config) if usd is None else usd for u, usd in zip(counted, prices, strict=True)), 10
    )
    unpriced = sorted({usage.model for usage, usd in zip(counted, prices, strict=True) if usd is None})
    tokens = Tokens(
        input=sum(usage.input for usage in counted),
        cache_read=sum(usage.cache_read for usage in counted),
        cache_write=sum(usage.cache_write_5m + usage.cache_write_1h for usage in counted),
        output=sum(usage.output for usage in counted),
    )
    responses, partial = sum(not usage.side for usage in counted), any(usage.partial for usage in counted)
    return Spend(None if unpriced else priced, priced, tokens, responses, tuple(map(model_name, unpriced)), partial)


def own(usages: Iterable[Usage]) -> list[Usage]:
    """Without what a fork copied, which belongs to the session that it was copied from."""
    return [usage for usage in usages if not usage.inherited]


def billed(session: Session) -> list[Usage]:
    """The session's own usage, partial only where neither its record nor its client's tally is whole."""
    usages = own(session.usage.values())
    if usages and (lost := max((gap.at for gap in session.gaps), default=None)) is not None:
        usages.append(Usage(f"gap:{session.id}", usages[-1].model, lost, side=True, partial=GAP))
    settled = max((usage.time for usage in usages if usage.settles), default=-1)
    return [msgspec.structs.replace(u, partial="") if u.partial and u.time <= settled else u for u in usages]


def model_name(model: str) -> str:
    return excerpt(model, 200) or "unknown"


def amount(usd: float) -> str:
    """Cents, or as many digits as it takes not to show a small sum as nothing."""
    if usd == 0 or usd >= 0.0995:
        return f"${usd:,.2f}"
    return f"${usd:.4f}".removesuffix("0").removesuffix("0") if usd >= 0.00005 else "<$0.0001"


def dollars(spend: Spend) -> str:
    """`$1.24`, `≥$1.24`, `unpriced`, or `$1.24 + unpriced`."""
    if spend.usd is not None:
        return "≥" * spend.lower_bound + amount(spend.usd)
    return f"{amount(spend.priced_usd)} + unpriced" if spend.priced_usd else "unpriced"


def brief_dollars(spend: Spend) -> str:
    """For a table's cell: as `dollars`, but `$1.24+?` for a sum with an unpriced part, and `-` for no usage."""
    if spend.usd is not None:
        return dollars(spend)
    return f"{amount(spend.priced_usd)}+?" if spend.priced_usd else "unpriced" if spend.unpriced else "-"


def price_hint(model: str) -> str:
    """The line for the config file's `[prices]` table, with the rates left to fill in."""
    rates = "input = …, output = …, cache_read = …, cache_write_5m = …, cache_write_1h = …"
    return f"[prices] {json.dumps(model_name(model))} = {{ {rates} }}"
