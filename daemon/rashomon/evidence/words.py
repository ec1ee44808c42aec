"""Lists of words, and the words in a name."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def name_words(name: str) -> list[str]:
    """`test:unitFast` is test, unit and fast."""
    joined = re.sub(r"(?i)type[-_: ]?check", "typecheck", name[:200])
    joined = re.sub(r"(?i)\bpre-(commit|push)", r"pre\1", joined)
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", joined)]
