"""Claims of a kind whose module brings its own phrasings."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from rashomon.claims.extract.clauses import Sentence, anchor
from rashomon.claims.extract.language import Row
from rashomon.claims.model import Claim, Kind

Details = Mapping[str, Any]


def _no_details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    return {}


class Phrasings(NamedTuple):
    """How a kind of claim is worded. Negation, conditions, plans, other doers and qualifiers are read for it."""

    rows: Mapping[str, Sequence[Row]]  # by the name of a language's module; `extract.language` explains a row
    details: Callable[[Sentence, re.Match[str]], Details | None] = _no_details  # fields of the claim; None for no claim
    topic: str = ""  # what ties an admission to this kind, as a pattern over lower-case text


@cache
def registered() -> Mapping[Kind, Phrasings]:
    from rashomon.claims.kinds import KINDS  # their modules import this one

    return {kind: each.phrasings for kind, each in KINDS.items() if each.phrasings}


def read_registered(sentence: Sentence) -> Iterator[Claim]:
    for kind, phrasings in registered().items():
        for row, found in sentence.asserted(kind) if kind in sentence.cued else ():
            if (details := phrasings.details(sentence, found)) is not None:
                yield sentence.claim(kind, anchor(found), found.end(), **{"inferred": sentence.doubts(row), **details})
