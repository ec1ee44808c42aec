"""Writes prices.toml from LiteLLM's price file, given as its wheel or as the JSON itself. `make prices` runs this."""

import json
import re
import sys
import tomllib
import zipfile
from datetime import date
from pathlib import Path
from typing import Any

from rashomon.costs import prices

Fields = dict[str, Any]
IN_THE_WHEEL = "litellm/model_prices_and_context_window_backup.json"
PROVIDERS = ("anthropic", "openai", "gemini")
FOR_CODING = re.compile(
    r"(?!.*(?:audio|realtime|search|tts|omni|image|exp-))(?:claude-|gpt-(?:4[.o]|[5-9])|o\d|gemini-\d)"
)
RATES = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write_5m": "cache_creation_input_token_cost",
    "cache_write_1h": "cache_creation_input_token_cost_above_1hr",
}
HEADER = """\
# Written by `make prices` from {source} (MIT licence) and scripts/own_prices.toml. Do not edit it.
#
# US dollars per million tokens, at the providers' standard API rates. A model or a tier that is not here is unpriced.
#
#   fast, flex    what that tier multiplies every rate by; fast is 1 where the model ignores it
#   long_context  past `over` prompt tokens, the whole request costs `input` times as much for the prompt
#                 (cached or not) and `output` times as much for the output
date = "{date}"
web_search_usd = 0.01
geo = {{ us = 1.1 }}

[models]
"""


def row(entry: Fields) -> Fields:
    def times(rate: str, variant: str) -> float:
        return round(float(entry[RATES[rate] + variant] / entry[RATES[rate]]), 4)

    found: Fields = {name: round(entry[key] * 1e6, 6) for name, key in RATES.items() if entry.get(key)}
    found |= {
        name: times("input", tier)
        for name, tier in (("fast", "_priority"), ("flex", "_flex"))
        if RATES["input"] + tier in entry
    }
    if fast := entry.get("provider_specific_entry", {}).get("fast"):
        found["fast"] = fast
    for key in entry:
        if tier := re.fullmatch(rf"{RATES['input']}(_above_(\d+)k_tokens)", key):
            over = int(tier[2]) * 1000
            found["long_context"] = {"over": over, "input": times("input", tier[1]), "output": times("output", tier[1])}
    return found


def rows(source: Fields, own: dict[str, Fields]) -> dict[str, Fields]:
    models: dict[str, Fields] = {}
    for name in sorted(source, key=len):  # so that a model's plain name wins over its dated ones
        entry, plain = source[name], prices.plain_name(name)
        wanted = entry.get("litellm_provider") in PROVIDERS and entry.get("mode") in ("chat", "responses")
        if not (wanted and FOR_CODING.match(plain) and entry.get(RATES["input"]) and entry.get(RATES["output"])):
            continue
        if models.setdefault(plain, row(entry))["input"] != row(entry)["input"]:
            models[name.rpartition("/")[2]] = row(entry)  # a dated snapshot with rates of its own
    return {name: own.get(name, {}) | models.get(name, {}) for name in sorted(models.keys() | own.keys())}


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {inline(item)}" for key, item in value.items()) + " }"
    return f"{value:g}"


def main(source: Path, target: Path) -> None:
    raw = zipfile.Path(source, IN_THE_WHEEL).read_bytes() if source.suffix == ".whl" else source.read_bytes()
    own = tomllib.loads(Path(__file__).with_name("own_prices.toml").read_text())
    named = " ".join(source.name.split("-")[:2]) if source.suffix == ".whl" else source.name
    lines = [
        f'"{name}" = {inline(dict(sorted(rates.items(), key=_order)))}\n'
        for name, rates in rows(json.loads(raw), own).items()
    ]
    target.write_text(HEADER.format(source=named, date=date.today()) + "".join(lines))


def _order(field: tuple[str, Any]) -> int:
    return prices.Row.__struct_fields__.index(field[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else Path(prices.__file__).with_name("prices.toml"))
