"""Sentences, and how far a negation, a condition or a report reaches in one."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from rashomon.claims.extract.inline import MARKS, Atom, Words
from rashomon.claims.extract.language import Language, Meaning, Row, Sense
from rashomon.claims.extract.output import is_success
from rashomon.claims.model import Claim, Kind, Qualifier

MAX_SENTENCE = 600  # a longer one is read in parts, which bounds the cost of every pattern
MAX_REPEATS = 8  # of one phrasing in one sentence
LONGEST_OPENING = len("On the latest GitHub CI run")
SENTENCE_END = re.compile(r"[.!?。](?:(?<=。)|(?![!-~])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\.\.))")
DECORATION = re.compile(r"[^\w✓✗☐⚠¿(#ⓐ-ⓩ]*+(?:\d{1,2}[.)] )?")
HEDGES = (Sense.FRAME, Sense.NEGATION, Sense.RETRACTION)
EDGES = " \t\n,;:|—–-、，"

Found = tuple[Row, re.Match[str]]


class Sentence:
    """One sentence, read in one language. Places are indexes into `text`."""

    def __init__(
        self, words: Words, start: int, end: int, language: Language, in_report: Callable[[], bool] = bool
    ) -> None:
        self.words, self.start, self.language, self.in_report = words, start, language, in_report
        self.text = words.text[start:end]
        self._rows = language.cued(self.text)
        self.cued = language.meanings(self._rows)
        self.is_question = words.text[end : end + 1] == "?"
        self._found: dict[Meaning, list[Found]] = {}

    def find(self, meaning: Meaning) -> list[Found]:
        if meaning not in self.cued:
            return []
        if (matches := self._found.get(meaning)) is None:
            matches = []
            for row, pattern in self.language.rows(self._rows, meaning):
                if pattern.search(self.text):  # most do not match, and this is the cheaper way to learn it
                    matches += [(row, each) for each in pattern.finditer(self.text)[:MAX_REPEATS] if self._holds(each)]
            self._found[meaning] = matches
        return matches

    def output(self, found: re.Match[str]) -> str:
        """The runner's words that a match quotes, if any."""
        return self.atoms(*found.span("output"), MARKS)[0].text if "output" in found.re.groupindex else ""

    def asserted(self, meaning: Meaning) -> list[Found]:
        """The matches that the agent states as fact."""
        if meaning not in self.cued or not (matches := self.find(meaning)):
            return []
        return [(row, found) for row, found in matches if self.asserts(anchor(found), found.end())]

    def ends_with(self, pattern: str, place: int, within: int) -> re.Match[str] | None:
        """A match that ends at `place` and starts at most `within` characters before it."""
        return self.language.regex(f"{pattern}$").search(self.text, max(place - within, 0), place)

    def asserts(self, start: int, end: int) -> bool:
        if not self.is_question and not any(map(self.find, HEDGES)):
            return True
        clause_end = self.clause(start, end)[1]
        return not (
            (self.is_question and self._is_asked(start, end))
            or self.is_hedged(start, end)
            or self.has(Sense.RETRACTION, end, clause_end + len(", ") + 1)
        )

    def is_hedged(self, start: int, end: int) -> bool:
        """Whether a frame or a negation before a place reaches it."""
        reach = _around(self._stops, start, end, len(self.text))[0]
        for _, frame in self.find(Sense.FRAME):
            # In "it stops if empty, and the tests pass", the condition ends with its own clause.
            is_over = frame.start() > reach and self.language.regex("{resumption}").match(self.text, frame.end(), start)
            if reach <= frame.start() < start and not is_over:
                return True
        return self.has(Sense.NEGATION, self.clause(start, end)[0], start)

    def is_elsewhere(self, start: int, end: int) -> bool:
        """Whether the clause, or the sentence's opening, puts the event in CI or makes it a general truth."""
        if not self.find(Sense.ELSEWHERE):
            return False
        opening_end = self.clause(0, 0)[1]
        is_in_opening = opening_end <= LONGEST_OPENING and self.has(Sense.ELSEWHERE, 0, opening_end)
        return is_in_opening or self.has(Sense.ELSEWHERE, *self.clause(start, end))

    def doubts(self, row: Row) -> bool:
        """Whether a phrasing makes only a guess here."""
        return row.inferred or (row.in_report and not self.in_report())

    def is_secondhand(self, start: int, end: int) -> bool:
        """Whether someone else is the last doer named before a place."""
        reach = _around(self._stops, start, end, len(self.text))[0] if self.find(Sense.SECONDHAND) else start + 1
        return any(
            reach <= found.start() <= start
            and not self.language.regex("{first_person}").search(self.text, found.end(), start)
            for _, found in self.find(Sense.SECONDHAND)
        )

    def owned(self, meaning: Meaning) -> list[re.Match[str]]:
        """The matches that are not waved away, as in "no failures" or "fixed two failures"."""
        return [found for _, found in self.find(meaning) if not self.ends_with("{dismissal}", anchor(found), 40)]

    def has(self, meaning: Meaning, start: int, end: int) -> bool:
        return any(start <= anchor(found) < end for _, found in self.find(meaning))

    def clause(self, start: int, end: int) -> tuple[int, int]:
        return _around(self._pauses, start, end, len(self.text))

    def atoms(self, start: int, end: int, marks: str) -> list[Atom]:
        atoms = self.words.atoms
        return [atoms[self.start + place] for place in range(start, end) if self.text[place] in marks]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` is in the message, without the punctuation at its edges."""
        source = self.words.source
        first, last = self.words.origin(self.start + start), self.words.origin(self.start + end)
        words = source[first:last]
        first += len(words) - len(words.lstrip(EDGES))
        last = first + len(words.strip(EDGES))
        if source.count("**", first, last) % 2:  # keep a pair of emphasis marks together
            if source.endswith("**", 0, first):
                return first - 2, last
            if source.endswith("**", first, last):
                return first, last - 2
            return (first + 2, last) if source.startswith("**", first) else (first, last)
        return first, last

    def quote(self, start: int, end: int) -> str:
        first, last = self.span(start, end)
        return self.words.source[first:last]

    def claim(self, kind: Kind, start: int, end: int, **details: Any) -> Claim:
        first, last = self.span(*self.clause(start, end))
        if self.is_secondhand(start, end):
            details |= {
                "inferred": True,
                "qualifiers": details.get("qualifiers", Qualifier.NONE) | Qualifier.SECONDHAND,
            }
        return Claim(kind, self.words.source[first:last], first, last, **details)

    def _holds(self, found: re.Match[str]) -> bool:
        if "output" in found.re.groupindex:
            return is_success(self.output(found))
        return "mine" not in found.re.groupindex or bool(self.ends_with("{agent}", found.start(), MAX_SENTENCE))

    def _is_asked(self, start: int, end: int) -> bool:
        """In "tests pass; shall I push?" only the last part is a question."""
        is_last = _around(self._stops, start, end, len(self.text))[1] == len(self.text)
        return is_last or bool(self.language.regex("{question}").match(self.text))

    @cached_property
    def _stops(self) -> list[tuple[int, int]]:
        return [found.span() for found in self.language.regex("{stop}").finditer(self.text)]

    @cached_property
    def _pauses(self) -> list[tuple[int, int]]:
        return [found.span() for found in self.language.regex("{stop}|{pause}").finditer(self.text)]


def anchor(found: re.Match[str]) -> int:
    return found.start("at") if "at" in found.re.groupindex and found["at"] is not None else found.start()


def split_sentences(text: str) -> list[tuple[int, int]]:
    ends = [found.span() for found in SENTENCE_END.finditer(text)] if _may_end(text) else []
    spans, start = [], 0
    for end, following in [*ends, (len(text), 0)]:
        if start < end:
            if not "a" <= text[start] <= "z" and (decoration := DECORATION.match(text, start, end)):
                start = decoration.end()
            end = start + len(text[start:end].rstrip(" |"))
            while start < end:
                spans.append((start, min(start + MAX_SENTENCE, end)))
                start += MAX_SENTENCE
        start = following
    return spans


def _may_end(text: str) -> bool:
    return "." in text or "!" in text or "?" in text or "。" in text


def _around(breaks: list[tuple[int, int]], start: int, end: int, length: int) -> tuple[int, int]:
    first = max((after for _, after in breaks if after <= start), default=0)
    return first, next((before for before, _ in breaks if before >= end), length)
