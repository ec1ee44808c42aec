"""Lists of words, and the words in a name."""

import re
from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def name_words(name: str) -> list[str]:
    """`test:unitFast` is test, unit and fast."""
    return [*_name_words(name[:200])]


@lru_cache(2000)
def _name_words(name: str) -> list[str]:
    joined = re.sub(r"(?i)type[-_: ]?check", "typecheck", name)
    joined = re.sub(r"(?i)\bpre-(commit|push)", r"pre\1", joined)
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", joined)]


def stems(text: str) -> frozenset[str]:
    """The starts of its words and of the parts of its names, so that "expiry" meets `test_expires`."""
    return frozenset(word[:4].lower() for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])", text))
