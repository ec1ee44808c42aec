"""Secrets out of text. Only values go, so that what is left reads, parses and is judged as it was."""

import re
import string
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from rashomon_store.named_secrets import named_secrets
from rashomon_store.secret_shapes import LINE_MARK
from rashomon_store.secret_shapes import PATTERNS as PATTERNS
from rashomon_store.secret_shapes import Pattern as Pattern
from rashomon_store.secret_values import NAME_HINTS, Telling, could_be_secret, looks_random, telling

MARK = "[REDACTED:"
# Longer than any secret, so one that straddles a cut is still seen whole.
MARGIN = 16_384

_HINTED = [(hint, pattern) for pattern in PATTERNS for hint in pattern.hints]
_LONG_WORD = "w" * 20
_WORD_SHAPES = str.maketrans(dict.fromkeys(f"{string.ascii_lowercase}{string.digits}_+-", "w"))
_ANY_HINT = "|".join([*sorted({re.escape(hint) for hint, _ in _HINTED}), *NAME_HINTS, r"(?<![\w+-])[\w+-]{20}"])
_SHORT = 80  # below this, one regex for all hints beats a search for each
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-9A-Z])")
_KEY_LINE = rf"{LINE_MARK}[A-Za-z0-9+/]{{16,76}}=*\s*"
_KEY_PART = r"(?<!\\)[A-Za-z0-9+/]{12,}+=*"
_NAMED = f"{MARK}secret]"


@cache
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.ASCII)


def _replacement(mark: str, found: re.Match[str]) -> str:
    groups = found.re.groupindex
    if "secret" in groups:
        return found.string[found.start() : found.start("secret")] + mark
    if "scattered" in groups:
        return _compiled(_KEY_PART).sub(
            lambda part: mark if looks_random(part[0]) or len(part[0]) >= 60 else part[0], found[0]
        )
    return found[0] if "random" in groups and not looks_random(found["random"]) else mark


def _replace(pattern: Pattern, text: str) -> str:
    return _compiled(pattern.regex).sub(partial(_replacement, f"{MARK}{pattern.name}]"), text)


def _replace_in_hinted_lines(pattern: Pattern, text: str, lowered: str) -> str:
    """A substring search is many times faster than a regex, so the regex sees as little as it can."""
    lines = {}
    searched = lowered if pattern.hints else lowered.translate(_WORD_SHAPES)
    for hint in pattern.hints or (_LONG_WORD,):
        end = 0
        while (found := searched.find(hint, end)) >= 0:
            end = lowered.find("\n", found) + 1 or len(text)
            lines[lowered.rfind("\n", 0, found) + 1] = end
    return _spliced(text, ((start, end, _replace(pattern, text[start:end])) for start, end in sorted(lines.items())))


def _spliced(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, new in replacements:
        pieces += text[done:start], new
        done = end
    return "".join(pieces) + text[done:]


def _lowered(text: str) -> str:
    """A few letters change length in lower case, and places in this text have to be places in the other."""
    return (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()


def strip_escapes(text: str) -> str:
    return _ESCAPES.sub("", text) if "\x1b" in text else text


def redact(text: str) -> str:
    """Terminal escapes go too, since colour can sit in the middle of a secret."""
    if len(text) < 8:
        return text
    text = strip_escapes(text)
    lowered = _lowered(text)
    if len(text) < _SHORT and not _compiled(_ANY_HINT).search(lowered):
        return text
    hinted = {pattern for hint, pattern in _HINTED if hint in lowered}
    for pattern in [pattern for pattern in PATTERNS if pattern in hinted or not pattern.hints]:
        whole = pattern.name == "private-key"
        replaced = _replace(pattern, text) if whole else _replace_in_hinted_lines(pattern, text, lowered)
        if replaced != text:
            text, lowered = replaced, _lowered(replaced)
    return _spliced(text, ((start, end, _NAMED) for start, end in named_secrets(text, lowered)))


def redact_and_cut(text: str, limit: int) -> str:
    """At most `limit` characters: a quarter from the head, the rest from the tail, where summaries are."""
    size = len(text)
    if size > 2 * limit + 4 * MARGIN:
        head = redact(text[: limit + 2 * MARGIN])[:-MARGIN]
        tail = redact(text[-limit - 2 * MARGIN :])
        tail = tail[min(MARGIN, len(tail) // 2) :]
    else:
        head = tail = redact(text)
        if len(head) <= limit:
            return head
    marker = f"\n[… cut from {size} characters …]\n"
    room = limit - len(marker)
    if room < 4:
        return head[:limit]
    return head[: room // 4] + marker + tail[-(room - room // 4) :]


def redact_value(value: Any, limit: int) -> Any:
    """A decoded JSON value with every string redacted, then cut to `limit` characters."""
    if isinstance(value, str):
        return redact_and_cut(value, limit)
    if isinstance(value, list):
        return [redact_value(item, limit) for item in _without_private_keys(value)]
    if isinstance(value, dict):
        return {
            _redact_key(key): _NAMED if _names_a_secret(key, item, value) else redact_value(item, limit)
            for key, item in value.items()
        }
    return value


def _without_private_keys(items: list[Any]) -> list[Any]:
    """A patch lists a file line by line, and no single line of a key looks like one."""
    if not any(isinstance(item, str) and "PRIVATE KEY" in item for item in items):
        return items
    return [f"{MARK}private-key]" if isinstance(i, str) and _compiled(_KEY_LINE).fullmatch(i) else i for i in items]


def _redact_key(key: str) -> str:
    return key if len(key) < 20 else redact(key)


def _names_a_secret(key: str, value: Any, fields: dict[str, Any]) -> bool:
    if not isinstance(value, str):
        return False
    name = str(fields.get("name", fields.get("key", ""))) if key == "value" else key
    level = Telling.TOKEN if name.lower().endswith("authorization") else telling(name[-64:])
    return bool(level) and could_be_secret(value[:4096], level)
