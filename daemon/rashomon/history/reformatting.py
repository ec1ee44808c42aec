"""Which lines of a new version are an old one's, perhaps moved or laid out otherwise. No I/O."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rashomon.history import lines

_TOKEN = re.compile(r"\w+|\S")
_WORD = re.compile(r"\w")
_SEPARATOR_AT_AN_END = re.compile(r"[,;] (?=[)\]}] |$)")
_ADDED_BY_WRAPPING = re.compile(r"[(),;\\] ")
_LOOK_AHEAD = 30  # old lines in which a wrapped statement is looked for
_LONGEST_LINE = 10_000  # unwrapping into a longer one takes quadratic time, and is minifying
Origins = list[Sequence[int]]  # for each new line, the old ones that it is made of


@lru_cache(maxsize=1 << 16)
def gist(line: str) -> str:
    """The line without what a formatter changes: spacing, the kind of quote, a last comma or semicolon."""
    return _SEPARATOR_AT_AN_END.sub("", "".join(f"{token} " for token in _TOKEN.findall(line.replace("'", '"'))))


def has_words(line: str) -> bool:
    return bool(_WORD.search(line))


def origins(old: Sequence[str], new: Sequence[str]) -> Origins:
    old, new = [*map(gist, old)], [*map(gist, new)]
    found: Origins = [()] * len(new)
    gaps, old_end, new_end = [], 0, 0
    for start, new_start, size in lines.Matcher(old, new).get_matching_blocks():
        found[new_start : new_start + size] = [(start + n,) for n in range(size)]
        # A bracket that matches by chance must not cut a wrapped statement in two.
        if not size or any(map(has_words, new[new_start : new_start + size])):
            gaps.append((range(old_end, start), range(new_end, new_start)))
            old_end, new_end = start + size, new_start + size
    for was, now in gaps:
        for old_part, new_part in _rewrapped(_bare(old, was), _bare(new, now)):
            for n in range(new_part[0], new_part[-1] + 1):
                found[n] = old_part
    _follow_moves(old, new, found)
    for _, now in gaps:
        if not any(has_words(new[n]) and not found[n] for n in now):
            _spread_over_layout(new, now, found)
    return found


def _bare(text: Sequence[str], span: range) -> list[tuple[int, str]]:
    return [(n, _ADDED_BY_WRAPPING.sub("", text[n])) for n in span if 0 < len(text[n]) <= _LONGEST_LINE]


def _rewrapped(old: list[tuple[int, str]], new: list[tuple[int, str]]) -> Iterator[tuple[list[int], list[int]]]:
    """Stretches that say the same in another number of lines."""
    old_at = new_at = 0
    while new_at < len(new) and old_at < len(old):
        starts = range(old_at, min(len(old), old_at + _LOOK_AHEAD)) if has_words(new[new_at][1]) else ()
        if not (ends := next(filter(None, (_same_stretch(old, start, new, new_at) for start in starts)), None)):
            new_at += 1
            continue
        start, old_at, new_end = ends
        # On one line, other brackets are another meaning.
        if old_at - start > 1 or new_end - new_at > 1:
            yield [n for n, _ in old[start:old_at]], [n for n, _ in new[new_at:new_end]]
        new_at = new_end


def _same_stretch(
    old: list[tuple[int, str]], start: int, new: list[tuple[int, str]], new_at: int
) -> tuple[int, int, int] | None:
    """Where it starts and ends in `old`, and where it ends in `new`."""
    old_at, old_rest, new_rest = start + 1, old[start][1], new[new_at][1]
    new_at += 1
    if not old_rest:
        return None
    while old_rest != new_rest:
        if new_rest.startswith(old_rest) and old_at < len(old):
            old_at, old_rest, new_rest = old_at + 1, old[old_at][1], new_rest[len(old_rest) :]
        elif old_rest.startswith(new_rest) and new_at < len(new):
            new_at, old_rest, new_rest = new_at + 1, old_rest[len(new_rest) :], new[new_at][1]
        else:
            return None
    while new_at < len(new) and not new[new_at][1]:
        new_at += 1  # the brackets that close it
    return start, old_at, new_at


def _follow_moves(old: Sequence[str], new: Sequence[str], found: Origins) -> None:
    """One line that went and one that came, as when imports are sorted."""
    kept = {n for each in found for n in each}
    went, came = [n for n in range(len(old)) if n not in kept], [n for n, each in enumerate(found) if not each]
    places, times = {old[n]: n for n in went}, Counter([*(old[n] for n in went), *(new[n] for n in came)])
    for n in came:
        if new[n] in places and times[new[n]] == 2 and has_words(new[n]):
            found[n] = (places[new[n]],)


def _spread_over_layout(new: Sequence[str], span: range, found: Origins) -> None:
    """Where nothing was written, a new blank line or closing bracket goes with the line above."""
    for n in span:
        if n and not found[n] and not _ADDED_BY_WRAPPING.sub("", new[n]):
            found[n] = found[n - 1]
