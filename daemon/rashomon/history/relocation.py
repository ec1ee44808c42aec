"""Pointing whatever names the real project at a scratch copy instead."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from rashomon.evidence.paths import within
from rashomon.history.lines import is_binary

MOST_BYTES = 4 << 20  # of a file whose text is rewritten
_QUOTES = "[\"']{0,2}"
_A_PATH = r"(?<![\w.~/-])~?(?>/[\w.@+-]++){1,40}+"


def _character(character: str) -> str:
    """As itself, escaped for a shell, JSON or a URL, or next to a quote that closes or opens."""
    if character.isascii() and character.isalnum():
        return character
    forms = dict.fromkeys(unicodedata.normalize(form, character) for form in ("NFC", "NFD"))
    spellings = [rf"\\{{0,4}}{re.escape(form)}" for form in forms]
    spellings += (f"(?i:{quote(form, safe='', errors='surrogateescape')})" for form in forms)
    spellings += [rf"(?i:\\u{ord(character):04x})", *{" ": [r"\+"], "'": [r"'\\''"]}.get(character, [])]
    return f"(?:{'|'.join(spellings)})"


def _pattern(folder: str) -> str:
    def spelled(path: str) -> str:
        return "".join(_character(each) + _QUOTES * (each == "/") for each in unicodedata.normalize("NFC", path))

    names = [spelled(folder)]
    for home in {str(Path.home()), os.path.realpath(Path.home())}:
        if folder.startswith(f"{home}/"):
            short = rf"~(?:{re.escape(os.path.basename(home))})?|\$HOME|\$\{{HOME\}}"
            names.append(f"(?:{short}){_QUOTES}{spelled(folder[len(home) :])}")
    any_case = folder.swapcase() != folder and os.path.exists(folder.swapcase())
    return f"(?{'i' * any_case}:{'|'.join(names)})"


def _spelled_like(old: str, new: str, folder: str) -> str:
    quotes = "".join(mark for mark in "\"'" if (old.count(mark) - folder.count(mark)) % 2)
    if "%" in old and "%" not in folder:
        new = quote(new, safe="/" * ("/" in old), errors="surrogateescape")
    elif escape := re.search(r"(\\+)[^/\\u]", old):
        new = re.sub(r"[^\w/.-]", lambda found: escape[1] + found[0], new)
    return quotes + new


class Relocation:
    """Replaces whole names only: moving /src/app leaves /src/app-old and /backup/src/app alone."""

    def __init__(self, moved: Mapping[str, str]) -> None:
        self._moved = dict(sorted(moved.items(), key=lambda pair: -len(pair[0])))
        names = "|".join(f"({_pattern(folder)})" for folder in self._moved)
        self._names = re.compile(rf"(?:(?<![\w.~-])|(?<=%[0-9A-Fa-f]{{2}})|(?<=\W-[A-Z]))(?:{names})(?![\w-]|\.\w)")
        # Every spelling has the longest plain word of the folder's own name.
        words = (max(re.findall("[A-Za-z0-9]*", os.path.basename(folder)), key=len) for folder in self._moved)
        self._clues = {word.encode() for word in words}

    def text(self, text: str) -> str:
        places = list(self._moved.items())

        def moved(found: re.Match[str]) -> str:
            old, new = places[(found.lastindex or 1) - 1]
            return _spelled_like(found[0], new, old)

        return self._names.sub(moved, text)

    def words(self, text: str) -> str:
        """For a prompt, a command or a variable, which may also reach the project by way of a link."""
        aliases = dict(pair for path in set(re.findall(_A_PATH, text)) for pair in self._alias(path.rstrip(".")))
        return (Relocation(aliases | self._moved) if aliases else self).text(text)

    def _alias(self, path: str) -> Iterator[tuple[str, str]]:
        named = Path(os.path.expanduser(path))
        for folder in (*reversed(named.parents), named):
            real = os.path.realpath(folder)
            if old := next((old for old in self._moved if within(real, old)), None):
                yield str(folder), self._moved[old] + real[len(old) :]
                return

    def content(self, content: bytes) -> bytes:
        if len(content) > MOST_BYTES or is_binary(content) or not any(clue in content for clue in self._clues):
            return content
        lines = content.split(b"\n")
        for number, line in enumerate(lines):
            if any(clue in line for clue in self._clues):
                lines[number] = os.fsencode(self.text(os.fsdecode(line)))
        return b"\n".join(lines)

    def environment(self, variables: Mapping[str, str]) -> dict[str, str]:
        """An active virtual environment, for one, would have packages installed in the real project."""
        return {name: self.words(value) for name, value in variables.items()}
