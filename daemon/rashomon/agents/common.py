"""Small tools that every client's reader needs."""

import ntpath
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import msgspec

from rashomon.agents.base import Json
from rashomon_protocol.records import Moment

OUTPUT_HEAD = 16_000
OUTPUT_TAIL = 48_000  # summaries come last
CUT_MARK = "\n[...]\n"
NO_USAGE = "the usage of a response is missing or could not be read"
SMALL_REQUESTS = "the client's terminal makes small requests of its own, which it saves only as it exits"
CUT_FLAG = "rashomon_cut"  # set in a payload that was over the shim's cap

MILLISECOND = 1_000_000
MAIN_STEP = 10_000
SIDE_STEP = 10  # so that a subagent's work fits between two steps of its parent when the clock stands still
LATEST_MOMENT = 2**63 - 2**50


class Clock:
    """Gives the records of one file rising moments, as near to their timestamps as that allows."""

    __slots__ = ("now", "step")

    def __init__(self, start: Moment = 0, step: int = MAIN_STEP) -> None:
        self.now, self.step = start, step

    def tick(self, stamp: Moment = 0) -> Moment:
        self.now = max(stamp, self.now + self.step)
        return self.now


def moment(timestamp: object) -> Moment:
    """An ISO timestamp, to the millisecond; 0 for anything else."""
    if not isinstance(timestamp, str):
        return 0
    try:
        when = datetime.fromisoformat(timestamp)
    except ValueError:
        return 0
    found = round((when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp() * 1000) * MILLISECOND
    return found if 0 < found < LATEST_MOMENT else 0


def clip(text: str, head: int = OUTPUT_HEAD, tail: int = OUTPUT_TAIL) -> str:
    """Head and tail of a long text, cut between words so that no half of a secret escapes redaction."""
    if len(text) <= head + tail + len(CUT_MARK):
        return text
    start, end = text[:head], text[len(text) - tail :]
    breaks = [found for found in (end.find("\n"), end.find(" ")) if found >= 0]
    start = start[: max(start.rfind("\n"), start.rfind(" "), 0)]
    return start + CUT_MARK + (end[min(breaks) + 1 :] if breaks else "")


def string(fields: Json, *names: str) -> str:
    """The first of these fields that holds text."""
    for name in names:
        if (value := fields.get(name)) and isinstance(value, str):
            return value
    return ""


def integer(fields: Json, name: str) -> int | None:
    value = fields.get(name)
    if type(value) is int or value is None:
        return value
    try:
        return msgspec.convert(value, int, strict=False)  # 1.0 or "1", from a tool that rewrote the file
    except msgspec.ValidationError:
        return None


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(content: Any, joint: str = "\n") -> str:
    """The text of a string, or of a list of content blocks."""
    if isinstance(content, str):
        return content
    return joint.join(text for block in mappings(content) if (text := string(block, "text")))


def between(text: str, tag: str) -> str:
    """What the first <tag> holds."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def absolute(path: str, cwd: str) -> str:
    flavour = ntpath if ":" in (cwd[1:2], path[1:2]) else os.path  # a session may have been written on Windows
    return flavour.normpath(flavour.join(cwd, path)) if path else cwd


def diff_sides(lines: Iterable[str]) -> tuple[str, str]:
    """The removed and the added text of a diff's hunks."""
    sides: dict[str, list[str]] = {"-": [], "+": []}
    for line in lines:
        if line[:1] in sides:
            sides[line[0]].append(line[1:])
    return "\n".join(sides["-"]), "\n".join(sides["+"])
