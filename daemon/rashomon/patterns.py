"""Regular expressions that cost little to compile.

A session needs some 250 long patterns, each for a few sentences, and `re` takes longer to compile them than the rest of
an audit takes. PCRE2 compiles them twenty times faster. Patterns are written in the syntax that the two share, and `re`
still answers where PCRE2 cannot: on a Python that it has no wheel for, and past its limits of size and depth.
"""

import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

try:
    import pcre2
except ImportError:
    pcre2 = None

WORTH_MACHINE_CODE = 40  # uses; making it costs three times the compiling
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|[\\Z])")
_BEYOND_PCRE2 = (pcre2.LibraryError, UnicodeEncodeError) if pcre2 else ()


def _for_pcre2(escape: re.Match[str]) -> str:
    return chr(int(escape[0][2:], 16)) if escape[0][1] == "u" else escape[0].replace("Z", "z")


class Pattern:
    """What is needed of `re.Pattern`. Matches behave as `re`'s do."""

    def __init__(self, source: str, *, ascii_words: bool = False) -> None:
        self.source, self._ascii_words, self._uses = source, ascii_words, 0

    @cached_property
    def _standard(self) -> re.Pattern[str]:
        return re.compile(self.source, re.ASCII if self._ascii_words else 0)

    @cached_property
    def _quick(self) -> Any:
        if pcre2 is None:
            return self._standard
        source = _ESCAPE.sub(_for_pcre2, self.source)
        try:
            return pcre2.compile(source, pcre2.ASCII if self._ascii_words else 0, jit=False)
        except pcre2.PatternError:
            return self._standard

    def _warm(self) -> Any:
        self._uses += 1
        if self._uses == WORTH_MACHINE_CODE and not isinstance(self._quick, re.Pattern):
            with suppress(pcre2.LibraryError):  # a hardened system allows no machine code to be made
                self._quick.jit_compile()
        return self._quick

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        try:
            quick = self._quick if self._uses >= WORTH_MACHINE_CODE else self._warm()
            found: re.Match[str] | None = quick.search(text, start, end) if start <= end else None
        except _BEYOND_PCRE2:
            return self._standard.search(text, start, end)
        return found

    def match(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        try:
            found: re.Match[str] | None = self._quick.match(text, start, end) if start <= end else None
        except _BEYOND_PCRE2:
            return self._standard.match(text, start, end)
        return found

    def fullmatch(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        try:
            found: re.Match[str] | None = self._quick.fullmatch(text, start, end) if start <= end else None
        except _BEYOND_PCRE2:
            return self._standard.fullmatch(text, start, end)
        return found

    def finditer(self, text: str, start: int = 0, end: int = sys.maxsize) -> list[re.Match[str]]:
        try:
            return list(self._warm().finditer(text, start, end)) if start <= end else []
        except _BEYOND_PCRE2:
            return list(self._standard.finditer(text, start, end))

    def scan(self, text: str, start: int = 0) -> Iterable[re.Match[str]]:
        """As `finditer`, for long text: PCRE2 counts characters from the start for the place of each match."""
        first = self.search(text, start)
        return self._standard.finditer(text, first.start()) if first else ()

    def findall(self, text: str) -> list[Any]:
        first = self.search(text)
        return self._standard.findall(text, first.start()) if first else []

    def sub(self, replacement: Callable[[re.Match[str]], str] | str, text: str) -> str:
        """A string is put in as it is."""
        pieces, done = [], 0
        for found in self.finditer(text):
            pieces += [text[done : found.start()], replacement if isinstance(replacement, str) else replacement(found)]
            done = found.end()
        return "".join([*pieces, text[done:]])


@cache
def compiled(source: str) -> Pattern:
    return Pattern(source)
