"""PCRE2 and `re` must give the same answers, since either may be the one that runs."""

import re

import pytest

from rashomon import patterns
from rashomon.claims.extract.inline import Words
from rashomon.claims.extract.languages import language_named
from rashomon.patterns import WORTH_MACHINE_CODE, Pattern


def spans(matches):
    return [(found.span(), {name: found.span(name) for name in found.re.groupindex}) for found in matches]


@pytest.mark.parametrize("name", ["english", "spanish", "german", "japanese", "chinese"])
def test_every_phrasing_matches_alike_in_both_engines(name):
    pytest.importorskip("pcre2")
    language = language_named(name)
    for rows in language.tables.values():
        for row in rows:
            pattern = language.regex(row.pattern)
            assert not isinstance(pattern._quick, re.Pattern), f"PCRE2 refuses the row for {row.example!r}"
            assert not re.search(r"\\v|\{,", pattern.source), "the engines read this differently"
            for text in (Words(line, 0, len(line)).text.rstrip(".。") for line in row.example.splitlines()):
                assert spans(pattern.finditer(text)) == spans(pattern._standard.finditer(text)), row.example


@pytest.mark.parametrize("installed", [True, False])
@pytest.mark.parametrize(
    ("source", "text", "span"),
    [
        (r"[\u3041-\u9fff]+", "ok 通過", (3, 5)),
        (r"\\u3041", r"a \u3041", (2, 8)),
        (r"a\Z|\n", "a\n", (1, 2)),
        (r"b+", "\ud800bb", (1, 3)),  # no UTF-8 for it
        (r"(?:(a)|b)*c", "ab" * 5000 + "c", (0, 10_001)),  # deeper than the machine code's stack
        (r"(?:[a-c]x?[d-f]?){1,3000}z", "aaz", (0, 3)),  # too large to compile
    ],
    ids=["code points", "an escaped backslash", "the very end", "a surrogate", "deep", "large"],
)
def test_what_is_beyond_one_engine_is_still_answered(source, text, span, installed, monkeypatch):
    if not installed:
        monkeypatch.setattr(patterns, "pcre2", None)
    pattern = Pattern(source)
    assert {pattern.search(text).span() for _ in range(WORTH_MACHINE_CODE + 2)} == {span}
    assert pattern.match(text, span[0]).span() == pattern.fullmatch(text, *span).span() == span
    assert [found.span() for found in pattern.scan(text)] == [span]
    assert pattern.sub("-", text) == f"{text[: span[0]]}-"


def test_a_stretch_that_ends_before_it_starts_holds_nothing():
    pattern = Pattern("a*")
    assert not any(ask("aaa", 2, 1) for ask in (pattern.search, pattern.match, pattern.fullmatch, pattern.finditer))
