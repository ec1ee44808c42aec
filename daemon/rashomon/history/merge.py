"""Taking one change out of a text that has changed again since. No I/O."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rashomon.history import lines


class _Edit(NamedTuple):
    start: int
    end: int
    new: tuple[str, ...]
    is_later: bool


def _edits(old: Sequence[str], new: Sequence[str]) -> set[tuple[int, int, tuple[str, ...]]]:
    opcodes = lines.Matcher(old, new).get_opcodes()
    return {(start, end, tuple(new[at:until])) for kind, start, end, at, until in opcodes if kind != "equal"}


def _depths(text: Sequence[str]) -> list[int]:
    return [len(line) - len(line.lstrip()) for line in text if line.strip()]


def _clash(first: _Edit, second: _Edit, base: Sequence[str]) -> bool:
    """Edits may touch, unless their order is open, or the later one goes on with a block that the other removes."""
    if second.start != first.end:
        return second.start < first.end
    if first.start == second.end:
        return True
    removed, following = _depths(base[first.start : first.end]), _depths(second.new)
    return second.is_later and not first.new and bool(removed and following) and following[0] > min(removed)


def take_back(before: bytes, after: bytes, now: bytes) -> bytes | None:
    """`now`, without the change from `before` to `after`. None if the two cannot be told apart."""
    if any(map(lines.is_binary, (before, after, now))):
        return None
    base = lines.split(after)
    later = _edits(base, lines.split(now))
    edits = sorted(_Edit(*each, each in later) for each in later | _edits(base, lines.split(before)))
    if any(_clash(first, second, base) for first, second in pairwise(edits)):
        return None
    merged = list(base)
    for edit in reversed(edits):
        merged[edit.start : edit.end] = edit.new
    # A line that was the last, and had no ending, may now have others after it.
    ending = "\r\n" if b"\r\n" in now else "\n"
    ended = [line if line.endswith("\n") else line + ending for line in merged[:-1]]
    return "".join(ended + merged[-1:]).encode(errors="surrogateescape")
