"""Which lines the later stages of a pipeline let through."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rashomon.evidence.shell.steps import Step
from rashomon.evidence.shell.wrappers import Argv

LOSSLESS = frozenset({"cat", "tee", "sort", "uniq", "tr", "cut", "ts", "nl", "col", "fold"})
GREPS = frozenset({"grep", "egrep", "rg"})
MAX_CHOICES = 4  # repeats, or groups, in one pattern: more could take too long on even a short line
_CLASSES = {
    "[:space:]": r"\s",
    "[:digit:]": r"\d",
    "[:alpha:]": "a-zA-Z",
    "[:alnum:]": r"\w",
    r"\<": r"\b",
    r"\>": r"\b",
}
_VALUED = ("-A", "-B", "-C", "-m", "--max-count", "--context")


class Search(NamedTuple):
    """What a `grep` looks for."""

    patterns: tuple[str, ...]
    flags: str  # its short options

    @property
    def inverted(self) -> bool:
        return "v" in self.flags


def search(stage: Step) -> Search | None:
    return _search(stage.name, stage.argv[1:]) if stage.name in GREPS else None


@lru_cache(256)
def _search(name: str, arguments: Argv) -> Search:
    flags = "" if name == "grep" else "E"
    given: list[str] = []
    operands: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            operands += words
        elif word in _VALUED:
            next(words, None)
        elif re.fullmatch(r"-[a-zA-Z]+\d*", word):
            flags += word[1:]
            given += [next(words, "")] if word.endswith("e") else []
        elif word.startswith("--") and word[2:3].isalpha():
            flags += {"--invert-match": "v", "--ignore-case": "i", "--count": "c", "--quiet": "q"}.get(word, "")
        else:
            operands.append(word)
    return Search(tuple(given or operands[:1]), flags)


def lets_through(stages: Sequence[Step], line: str) -> bool | None:
    """Whether `line` would be shown or counted, if no limit on length cut it off. None when that cannot be told."""
    answers = [_keeps(stage, line) for stage in stages]
    return False if False in answers else None if None in answers else True


def _keeps(stage: Step, line: str) -> bool | None:
    if found := search(stage):
        pattern = _compiled(found)
        return None if pattern is None else bool(pattern.search(line)) != found.inverted
    return True if is_lossless(stage) or stage.name in ("head", "tail", "wc") else None


def is_lossless(stage: Step) -> bool:
    substitutes = stage.name == "sed" and "-n" not in stage.argv and stage.argv[-1].startswith("s/")
    return stage.name in LOSSLESS or substitutes


@lru_cache(256)
def _compiled(found: Search) -> re.Pattern[str] | None:
    text = "|".join(_as_python(pattern, found.flags) for pattern in found.patterns)
    plain = re.sub(r"\\.", "", text)
    tangled = re.search(r"\)[*+{]|\(\?|\[\[|--.*\]|\[.*(?:&&|~~|\|\|)", plain) if len(text) < 500 else True
    if not text or tangled or max(plain.count("("), sum(map(plain.count, "*+?{"))) > MAX_CHOICES:
        return None
    try:
        return re.compile(text, re.IGNORECASE if "i" in found.flags else 0)
    except (re.error, OverflowError):
        return None


def _as_python(pattern: str, flags: str) -> str:
    if "F" in flags:
        return re.escape(pattern)
    if "E" not in flags and "P" not in flags:  # a basic expression escapes the other way round
        pattern = re.sub(r"\\.|[|(){}+?]", _swap_escape, pattern)
    for posix, python in _CLASSES.items():
        pattern = pattern.replace(posix, python)
    return pattern


def _swap_escape(match: re.Match[str]) -> str:
    text = match[0]
    return f"\\{text}" if len(text) == 1 else text[1] if text[1] in "|(){}+?" else text


def line_limit(stage: Step) -> int:
    """How many lines a `head` or a `tail` keeps."""
    numbers = re.findall(r"\d{1,9}", " ".join(word for word in stage.argv[1:] if word.lstrip("-n").isdigit()))
    return 0 if "-c" in stage.argv else int(numbers[0]) if numbers else 10
