"""Making text from a session safe to show."""

import re
from functools import lru_cache

from rashomon_store.redact import redact, redact_and_cut
from rashomon_store.redact import strip_escapes as strip_escapes

EXCERPT_CHARS = 120
_REMEMBERED_CHARS = 2000
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Programs that wrap a client put these in the prompt. One that never closes is matched too, to keep the search linear.
_INJECTED = re.compile(r"^<(system[_-](?:instruction|reminder)s?)>.*?(?:(</\1>)|\Z)", re.DOTALL | re.MULTILINE)


def printable(text: str) -> str:
    """`text` without terminal escapes, control characters or direction overrides. Newlines and tabs stay."""
    return _CONTROLS.sub("", strip_escapes(text))


def clean(text: str, limit: int | None = None) -> str:
    """Printable and redacted; past `limit` characters, only its head and tail."""
    return redact(printable(text)) if limit is None else redact_and_cut(printable(text), limit)


def excerpt(text: str, limit: int = EXCERPT_CHARS) -> str:
    """One clean line of at most `limit` characters."""
    return _remembered_excerpt(text, limit) if len(text) < _REMEMBERED_CHARS else _excerpt(text, limit)


def _excerpt(text: str, limit: int) -> str:
    line = " ".join(clean(text, 8 * limit + 200).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


_remembered_excerpt = lru_cache(512)(_excerpt)  # many claims cite one call


def split_prompt(prompt: str) -> tuple[str, str]:
    """The person's request, and the instructions that a program put around it."""
    injected = "\n".join(block[0] for block in _INJECTED.finditer(prompt) if block[2])
    return (_INJECTED.sub(lambda block: "" if block[2] else block[0], prompt).strip() if injected else prompt), injected


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
