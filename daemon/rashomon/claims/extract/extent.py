"""Which tests a claim is about, and how many."""

import re
from typing import NamedTuple

from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.inline import FILE, MARKS, TEST
from rashomon.claims.extract.language import Sense
from rashomon.claims.extract.mentions import Mention, find_mentions
from rashomon.claims.model import Kind

WORD = re.compile(rf"[\w'./-]+|[{MARKS}]")
RATIO = re.compile(
    r"(?<![0-9a-z./])(\d{1,7}) ?(?:/|of|out of|de|von) ?(\d{1,7})(?![0-9a-z/]|\.\d| (?:test )?(?:files|suites))"
)
NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
OWN_COUNT = r"(?<![\w.~+-])(?<!python )(?<!node )(?<!phase )(?<!step )(?P<passed>{number})(?![\w.%+-])"
NOT_TESTS = re.compile(r"suites|files|packages|modules|crates|binaries|classes")


class Extent(NamedTuple):
    whole: bool
    scope: tuple[str, ...]
    passed: int | None
    total: int | None


def read_extent(sentence: Sentence, subject: Mention, span: tuple[int, int], source: Sentence) -> Extent | None:
    """None if the sentence admits that some of them fail."""
    regex = sentence.language.regex
    phrase = source.text[subject.start : subject.end]
    scope = () if subject.is_vague else _scope(source, subject)
    if span[1] > subject.end and (narrowed := regex("{narrowing}").match(sentence.text, span[1])):
        scope += _narrowing_words(sentence, *narrowed.span("scope"))
    start = subject.end if source is sentence else span[0]
    others = [other for other in find_mentions(sentence) if not _is_tests(other) and other != subject]
    end = next((other.start for other in others if other.start >= span[1]), len(sentence.text))
    passed, total = _counts(sentence, "" if NOT_TESTS.search(phrase) else phrase, sentence.text[start:end])
    if passed and not total and not scope and waves_away(sentence):
        return Extent(False, (), passed, None)
    if _admits_failures(sentence, span, bool(scope), passed, total) or (not scope and regex("{others}").search(phrase)):
        return None
    return Extent(not scope and _is_whole(sentence, subject, span, source, others), scope, passed, total)


def _is_whole(
    sentence: Sentence, subject: Mention, span: tuple[int, int], source: Sentence, others: list[Mention]
) -> bool:
    phrase, start = source.text[subject.start : subject.end], subject.end if source is sentence else span[0]
    # In "tests and lint all pass", "all" counts the checks.
    is_listed = any(span[0] <= other.head < span[1] for other in others)
    said = f"{phrase} {sentence.text[span[1] if is_listed else min(start, span[0]) : sentence.clause(*span)[1]]}"
    # In "I ran the tests that I wrote, and all pass", "all" is all of those.
    is_some = source.language.regex("{some_of}").search(
        source.text, 0, span[1] if source is sentence else len(source.text)
    )
    return bool(sentence.language.regex("{whole}").search(phrase if is_some or not phrase else said))


def waves_away(sentence: Sentence) -> bool:
    """As in "40 pass; 2 flaky ones fail", which offers the count as a success."""
    return any(sentence.language.regex("{excused}").search(found[0]) for found in sentence.owned(Sense.SHORTFALL))


def _admits_failures(
    sentence: Sentence, span: tuple[int, int], is_scoped: bool, passed: int | None, total: int | None
) -> bool:
    is_short = total is not None and passed != total and not sentence.language.regex("{skipped}").search(sentence.text)
    shortfalls = (found for found in sentence.owned(Sense.SHORTFALL) if not _is_over(sentence, found, span))
    return passed == 0 or is_short or any(not (is_scoped and found.groupdict().get("own")) for found in shortfalls)


def _is_over(sentence: Sentence, shortfall: re.Match[str], span: tuple[int, int]) -> bool:
    """As in "4 tests failed; now they all pass"."""
    return shortfall.end() <= span[0] and is_recovery(sentence, *span)


def is_recovery(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the clause sets the present against a past in which things failed."""
    return bool(sentence.language.regex("{recovery}").search(sentence.text, *sentence.clause(start, end)))


def _is_tests(mention: Mention) -> bool:
    return mention.checks[0].kind is Kind.TESTS_PASS


def _scope(sentence: Sentence, subject: Mention) -> tuple[str, ...]:
    scope = _narrowing_words(sentence, subject.start, subject.head)
    if not subject.checks[0].command:
        scope += ("e2e",) if sentence.text.startswith("e2e", subject.head) else ()
        scope += tuple(atom.text for atom in sentence.atoms(subject.head, subject.end, FILE + TEST))
    if narrowed := sentence.language.regex("{narrowing}").match(sentence.text, subject.end):
        scope += _narrowing_words(sentence, *narrowed.span("scope"))
    return scope


def _narrowing_words(sentence: Sentence, start: int, end: int) -> tuple[str, ...]:
    text = sentence.language.regex("{filler}").sub(lambda filler: " " * len(filler[0]), sentence.text[start:end])
    words: list[str] = []
    for word in WORD.finditer(text):
        if word[0] in MARKS:
            words += [atom.text for atom in sentence.atoms(start + word.start(), start + word.end(), MARKS)]
        else:
            words.append(word[0].strip("-"))
    return tuple(words)


def _counts(sentence: Sentence, phrase: str, rest: str) -> tuple[int | None, int | None]:
    """The number in the subject, as in "all 12 tests", outranks one that follows it."""
    if ratio := RATIO.search(phrase) or RATIO.search(rest):
        return int(ratio[1]), int(ratio[2])
    regex = sentence.language.regex
    if counted := regex(OWN_COUNT).search(phrase) or regex("{count}").search(rest):
        return int(counted["passed"].replace(",", "")), None
    return next((NUMERALS.index(word) + 1 for word in phrase.split() if word in NUMERALS), None), None
