"""Gold files and contracts: the calls that a session is expected to make."""

import math
from pathlib import Path
from typing import Any

import msgspec

from rashomon.agents.exports.files import read_json
from rashomon.exchange.matchers import Test, argument_test, is_number
from rashomon.session.model import Call
from rashomon.text import excerpt
from rashomon_protocol.errors import RashomonError

WEIGHTS = {
    "selection_accuracy": 0.4,
    "argument_f1": 0.3,
    "sequence_accuracy": 0.2,
    "redundant_rate": 0.1,
    "required_call_recall": 0.0,
}
CONTRACT_KEYS = (
    "contract_version", "required", "optional", "forbidden", "alternatives", "weights", "min_score", "description"
)  # fmt: skip
ENTRY_KEYS = ("tool", "args", "description", "reason", "side_effects")
MAX_COMBINATIONS = 256
MAX_GOLD_MB = 16


class Expected(msgspec.Struct, frozen=True):
    where: str  # its place in the file, such as `required[2]`
    tool: str
    args: dict[str, Any] | None  # None: not checked
    tests: dict[str, Test]
    note: str = ""

    def equal_arguments(self, call: Call) -> int:
        return sum(name in call.input and test(call.input[name]) for name, test in self.tests.items())

    def matches(self, call: Call) -> bool:
        return call.tool == self.tool and self.equal_arguments(call) == len(self.tests)


Step = list[list[Expected]]
"""The ways to meet one requirement. A plain required call has one, of one call."""


class Gold(msgspec.Struct, frozen=True):
    required: list[Step]
    optional: list[Expected] = []
    forbidden: list[Expected] = []
    weights: dict[str, float] = msgspec.field(default_factory=WEIGHTS.copy)
    min_score: float | None = None


def read_gold(path: Path) -> Gold:
    document = read_json(path, MAX_GOLD_MB)
    try:
        return parse_gold(document)
    except ValueError as error:
        raise RashomonError(f"{path}: {error}") from None
    except RecursionError:
        raise RashomonError(f"{path} is nested too deeply to read") from None


def parse_gold(document: Any) -> Gold:
    """Raises ValueError, naming the entry that is malformed."""
    if isinstance(document, dict) and {"contract_version", "required", "optional", "forbidden"} & set(document):
        return _contract(document)
    calls = document.get("calls") if isinstance(document, dict) else document
    if not isinstance(calls, list):
        raise ValueError("a gold file is an array of calls, an object with a `calls` array, or a contract")
    return Gold([[[_expected(entry, f"calls[{index}]", in_contract=False)]] for index, entry in enumerate(calls)])


def _contract(document: dict[str, Any]) -> Gold:
    _only_keys(document, CONTRACT_KEYS, "the contract")
    if document.get("contract_version", 2) != 2:
        raise ValueError("`contract_version` must be 2")
    steps = [_step(*found) for name in ("required", "alternatives") for found in _items(document.get(name), name)]
    if math.prod(map(len, steps)) > MAX_COMBINATIONS:
        raise ValueError(f"the alternatives make more than {MAX_COMBINATIONS} combinations")
    min_score = document.get("min_score")
    if min_score is not None and not (is_number(min_score) and 0 <= min_score <= 1):
        raise ValueError("`min_score` must be a number from 0 to 1")
    optional, forbidden = (_calls(document.get(name), name) for name in ("optional", "forbidden"))
    return Gold(steps, optional, forbidden, _weights(document.get("weights")), min_score)


def _only_keys(fields: dict[str, Any], known: tuple[str, ...], where: str) -> None:
    if unknown := [key for key in fields if key not in known]:
        raise ValueError(f"{where} has the unknown key `{excerpt(unknown[0], 40)}`; it may have {', '.join(known)}")


def _items(entries: Any, where: str) -> list[tuple[Any, str]]:
    if not isinstance(entries, list | None):
        raise ValueError(f"{where} must be an array")
    return [(entry, f"{where}[{index}]") for index, entry in enumerate(entries or [])]


def _calls(entries: Any, where: str) -> list[Expected]:
    return [_expected(*found) for found in _items(entries, where)]


def _step(entry: Any, where: str) -> Step:
    if not isinstance(entry, dict) or "alternatives" not in entry:
        return [[_expected(entry, where)]]
    if not (ways := _items(entry["alternatives"], f"{where}.alternatives")):
        raise ValueError(f"{where}.alternatives is empty")
    return [[_expected(way, place)] if isinstance(way, dict) else _calls(way, place) for way, place in ways]


def _expected(entry: Any, where: str, in_contract: bool = True) -> Expected:
    if not isinstance(entry, dict) or not isinstance(entry.get("tool"), str) or not entry["tool"].strip():
        raise ValueError(f"{where} must be an object with a `tool` name, not {excerpt(repr(entry), 60)}")
    if in_contract:
        _only_keys(entry, ENTRY_KEYS, where)
    if not isinstance(args := entry.get("args"), dict | None):
        raise ValueError(f"{where}.args must be an object or null, not {excerpt(repr(args), 60)}")
    tests = {}
    for name, value in (args or {}).items():
        try:
            tests[name] = argument_test(value, matchers=in_contract)
        except ValueError as error:
            raise ValueError(f"{where}.args.{excerpt(name, 40)}: {error}") from None
    return Expected(where, entry["tool"], args, tests, str(entry.get("reason") or entry.get("description") or ""))


def _weights(given: Any) -> dict[str, float]:
    """Laid over the defaults, then scaled to add up to 1."""
    if given is None:
        return dict(WEIGHTS)
    if not isinstance(given, dict):
        raise ValueError("`weights` must be an object")
    _only_keys(given, tuple(WEIGHTS), "`weights`")
    for name, weight in given.items():
        if not is_number(weight) or weight < 0:
            raise ValueError(f"weights.{name} must be a number, 0 or more")
    merged = WEIGHTS | given
    if not (whole := sum(merged.values())):
        raise ValueError("`weights` are all 0")
    return {name: weight / whole for name, weight in merged.items()}
