"""The answer of `verify`, which is also its JSON. All of its text is redacted and printable."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

import msgspec

from rashomon.text import clean
from rashomon.verify.work import Kind

State = Literal["passed", "failed", "partial", "stale", "none"]
WORST_FIRST: tuple[State, ...] = ("failed", "stale", "partial", "none", "passed")
ON_THIS_TREE: tuple[State, ...] = ("passed", "failed", "partial")


class Result(msgspec.Struct, frozen=True):
    state: State = "none"
    command: str | None = None
    summary: str | None = None
    differs: list[str] = []  # between the commit and what the run saw; those that can affect a check come first
    harmless: list[str] = []  # the rest of them
    why: str | None = None  # what the state alone does not say


class Verified(msgspec.Struct, frozen=True):
    commit: str
    tree: str
    subject: str
    sessions: list[str]
    checks: dict[Kind, Result]


class Verification(msgspec.Struct, frozen=True):
    commits: list[Verified]
    alarms: dict[str, dict[str, int]]  # of those sessions, by kind; dismissed ones are left out

    def unmet(self, required: Iterable[Kind]) -> list[Kind]:
        return [kind for kind in required if self.commits[-1].checks[kind].state != "passed"]

    def alarms_of(self, sessions: Iterable[str]) -> dict[str, int]:
        return dict(sum((Counter(self.alarms.get(session, {})) for session in sessions), Counter[str]()))


def differing(result: Result, material: Iterable[str], harmless: Iterable[str]) -> Result:
    first, rest = ([clean(path) for path in sorted({*paths})] for paths in (material, harmless))
    return msgspec.structs.replace(result, differs=first + rest, harmless=rest)
