"""Which pull request a sentence speaks of."""

import re

from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.inline import PULL

NUMBER = re.compile(rf"(?:\b(?:pr|mr|request|issue) ?[#!]?|(?<![a-z0-9])[#!])(\d{{1,9}})\b|{PULL}", re.ASCII)


def number_in(sentence: Sentence, start: int, end: int) -> int | None:
    """The number in a match, or else the only one in its clause."""
    for span in ((start, end), sentence.clause(start, end)):
        numbers = [
            int(found[1] or sentence.atoms(*found.span(), PULL)[0].text)
            for found in NUMBER.finditer(sentence.text, *span)
        ]
        if numbers:
            return numbers[0] if len(set(numbers)) == 1 else None
    return None
