"""The price table, and which of its rows a model's name means."""

import re
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from rashomon.config import Config, Price

MAX_NAME = 256
# What providers and gateways add to a model's name, removed in this order. Nothing else is: a near name is a guess.
DECORATIONS = (
    r"\[\w+\]$",  # claude-opus-5-6[1m]
    r"^.*/",  # openai/gpt-5.5
    r"^(?:[a-z-]+\.)?(?:anthropic|openai)\.",  # us.anthropic.claude-…
    r"@default$",  # on Vertex
    r"-v\d+(?::\d+)?(?=@|$)",  # …-v1:0
    r"(?:[-@]20\d{6}|-20\d\d-\d\d-\d\d|-latest|(?<=-\d)-0)$",  # …-20250929, …@20250929, …-2026-04-23, claude-opus-4-0
)


class LongContext(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    over: int
    input: float
    output: float


class Row(Price, frozen=True):
    fast: float | None = None
    long_context: LongContext | None = None
    flex: float | None = None


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    date: str
    web_search_usd: float
    geo: dict[str, float]
    models: dict[str, Row]


@cache
def table() -> Table:
    return msgspec.toml.decode(Path(__file__).with_name("prices.toml").read_bytes(), type=Table)


@lru_cache(256)
def plain_name(model: str) -> str:
    name = model[:MAX_NAME].strip().lower()
    for decoration in DECORATIONS:
        name = re.sub(decoration, "", name, count=1)
    return name.replace(".", "-") if name.startswith("claude-") else name


def row_for(model: str, config: Config) -> Row | None:
    """The person's rates for `model`, laid over the table's."""
    name = plain_name(model)
    listed = table().models.get(model) or table().models.get(name)
    if not (own := config.prices.get(model) or config.prices.get(name)):
        return listed
    # With a model of the person's own, the rates they give are all there is to know.
    return msgspec.structs.replace(listed or Row(0, 0, fast=1, flex=1), **msgspec.to_builtins(own))
