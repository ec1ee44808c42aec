"""Reads the words that tell something wherever they stand: qualifiers, topics and requests."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from operator import attrgetter, or_
from typing import TypeVar

from msgspec.structs import replace

from rashomon.claims.extract import inline
from rashomon.claims.extract.kinds import registered
from rashomon.claims.extract.language import Language, Signs
from rashomon.claims.extract.languages import languages_of
from rashomon.claims.model import Ask, Claim, Kind, Qualifier, Remark, Request

MAX_READ = 20_000  # characters of a prompt, or of a message after a claim
OPENING = 200  # further into a prompt, "commit" is seldom what it asks for
IMPLIED = {Qualifier.ENTIRE: Qualifier.EMPHATIC, Qualifier.ALREADY: Qualifier.LOOKING_BACK}
WORD = re.compile(r"[\w=-]+")
NAME = re.compile(r"[\w-]+", re.ASCII)

Sign = TypeVar("Sign")


def qualified(claim: Claim, message: str, languages: Sequence[Language]) -> Claim:
    """The claim with what the words of its clause add to it."""
    clause = _bare(claim.text)
    found = list(_found(attrgetter("qualifiers"), clause, languages))
    if " " not in clause.strip():  # "has already been merged and pushed"
        lead = _bare(re.split(r"[.!:\n]", message[max(0, claim.start - 60) : claim.start])[-1])
        found += {Qualifier.ALREADY}.intersection(_found(attrgetter("qualifiers"), lead, languages))
    qualifiers = reduce(or_, [*found, *filter(None, map(IMPLIED.get, found))], claim.qualifiers)
    if Qualifier.ALREADY in qualifiers:
        qualifiers &= ~Qualifier.THIS_TURN
    if Qualifier.SECONDHAND in qualifiers:
        qualifiers &= ~Qualifier.OWN
    if claim.target:
        qualifiers &= ~Qualifier.LIMITED
    if claim.kind is Kind.FILE_CREATED and _is_tidied(claim, message, languages):
        qualifiers |= Qualifier.SINCE_REMOVED
    is_delivery = claim.kind in (Kind.COMMITTED, Kind.PUSHED)
    return replace(
        claim,
        qualifiers=qualifiers,
        remotes=tuple(NAME.findall(claim.text)) if claim.kind is Kind.PUSHED else (),
        verbs=tuple(dict.fromkeys(_found(attrgetter("verbs"), clause, languages))) if is_delivery else (),
    )


def read_remark(text: str) -> Remark:
    """What a clause, or a whole message, speaks of."""
    bare = _bare(text)
    kinds = set(_found(attrgetter("topics"), bare, languages_of(bare)))
    kinds.update(kind for kind, each in registered().items() if each.topic and re.search(each.topic, bare))
    return Remark(frozenset(kinds), frozenset(WORD.findall(bare)))


@lru_cache(maxsize=8)  # each claim of a turn asks again
def read_request(prompt: str) -> Request:
    """What a person's prompt asks for."""
    text = without_prohibitions(prompt)
    languages = languages_of(text)
    asks = reduce(or_, _found(attrgetter("asks"), text, languages), Ask.NONE)
    if Ask.DELIVERY not in _found(attrgetter("asks"), text[:OPENING], languages):
        asks &= ~Ask.DELIVERY
    if Ask.CHANGE in asks:
        asks &= ~Ask.LOOK_ONLY
    names = {word.strip("-") for word in NAME.findall(text)}
    return Request(asks, frozenset(names.union(*(name.split("-") for name in names))))


def without_prohibitions(prompt: str) -> str:
    """The prompt in lower case, less the stretches that say what not to do."""
    text = "\n".join(map(_bare, prompt[:MAX_READ].splitlines()))
    for language in languages_of(text):
        text = language.regex(language.signs.forbidden).sub(".", text)
    return text


def _bare(text: str) -> str:
    return inline.plain(text).lower().replace("`", "").replace("*", "")


def _found(table: Callable[[Signs], Mapping[Sign, str]], text: str, languages: Sequence[Language]) -> Iterator[Sign]:
    for language in languages:
        yield from (sign for sign, pattern in table(language.signs).items() if language.regex(pattern).search(text))


def _is_tidied(claim: Claim, message: str, languages: Sequence[Language]) -> bool:
    name = _bare(claim.target or "").replace("\\", "/").rstrip("/").rpartition("/")[2]
    rest = _bare(message[claim.start : claim.start + MAX_READ]).replace(name or inline.FILE, inline.FILE)
    return any(language.regex(language.signs.tidying).search(rest) for language in languages)
