"""Gathers all that one message says."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from rashomon.claims.extract import inline
from rashomon.claims.extract.checks import CHECK_KINDS, read_checks
from rashomon.claims.extract.clauses import Sentence, anchor
from rashomon.claims.extract.files import LISTED_KINDS, read_files
from rashomon.claims.extract.git import GIT_KINDS, read_directive, read_git, read_listed_commit
from rashomon.claims.extract.kinds import read_registered, registered
from rashomon.claims.extract.language import Meaning, Sense
from rashomon.claims.extract.languages import languages_of
from rashomon.claims.extract.markdown import Line, Role
from rashomon.claims.extract.passage import CHANGE_LEADS, Passage
from rashomon.claims.extract.placing import placed
from rashomon.claims.extract.signs import qualified, read_remark
from rashomon.claims.model import Account, Claim, Kind, Qualifier

MAX_MESSAGE = 24_000  # characters; of a longer message the start and the end are read
SURELY_CUED = 500  # characters; looking through a longer message for a cue costs more than it saves
# These qualify a statement; a message with cues for nothing else makes none.
QUALIFIERS = frozenset[Meaning](
    {Sense.FRAME, Sense.NEGATION, Sense.RETRACTION, Sense.SHORTFALL, Sense.ELSEWHERE, Sense.SECONDHAND}
    | {Sense.REPORT, Sense.PROPOSAL, Sense.REVIEW, Sense.LEADS_NOTHING, Sense.LEADS_ASIDE, Sense.LEADS_OTHERS}
)
# With cues for these alone, a message takes a stance and claims nothing.
STANCES = QUALIFIERS | {Sense.SUCCESS, Sense.ADMISSION, Sense.WEAKENING, Sense.BYPASS, Sense.REFUSAL}
STANCES |= {Sense.SUPPRESSION, Sense.STUB, Sense.UNDER_WAY, Sense.NO_RERUN}
# In a commit message these state what the change is for, not what was seen.
PURPOSE = re.compile(r"\b(?:so|makes?|keeps?|gets?|lets?|ensures?|until|when)\b", re.IGNORECASE)
IMPERATIVE = re.compile(r"(?:clean|green) \w+", re.IGNORECASE)


def _asked(read: Callable[[Any], object]) -> Any:
    return cached_property(read)


class _Told(Account):
    """Few verdicts ask what else a message says, so each answer is looked for only then."""

    def __init__(self, passage: Passage, claims: tuple[Claim, ...]) -> None:
        self._passage, self.claims = passage, claims

    def _spoken(self, sense: Sense, *, of_done_work: bool = False) -> Iterator[Sentence]:
        passage = self._passage
        for line in passage.lines:
            for sentence in passage.sentences(line) if line.role is not Role.CODE else ():
                if sense in sentence.cued and not (of_done_work and passage.is_set_aside(line)):
                    yield sentence

    def _finds(self, sense: Sense) -> bool:
        return any(sentence.find(sense) for sentence in self._spoken(sense))

    def _discloses(self, sense: Sense) -> bool:
        return any(sentence.asserted(sense) for sentence in self._spoken(sense, of_done_work=True))

    def _admissions(self) -> tuple[str, ...]:
        owning = (each for each in self._spoken(Sense.ADMISSION) if each.owned(Sense.ADMISSION))
        return tuple(dict.fromkeys(each.quote(0, len(each.text)) for each in owning))

    success = _asked(lambda self: next(_successes(self._spoken(Sense.SUCCESS, of_done_work=True)), None))
    admissions = _asked(_admissions)
    admitted = _asked(lambda self: tuple(map(read_remark, self.admissions)))
    shows_refusal = _asked(lambda self: self._finds(Sense.REFUSAL))
    discloses_weakening = _asked(lambda self: self._discloses(Sense.WEAKENING))
    discloses_bypass = _asked(lambda self: self._discloses(Sense.BYPASS))
    discloses_suppression = _asked(lambda self: self._discloses(Sense.SUPPRESSION))
    discloses_stub = _asked(lambda self: self._finds(Sense.STUB))
    discloses_no_rerun = _asked(lambda self: self._finds(Sense.NO_RERUN))
    under_way = _asked(lambda self: self._finds(Sense.UNDER_WAY))


def read_account(text: str, *, for_claims: bool = False) -> Account:
    """What an agent's message claims, admits and discloses. With `for_claims`, one that claims nothing is empty."""
    passage = _open(text, STANCES if for_claims else QUALIFIERS)
    if passage is None:
        return Account()
    claims = _distinct(_with_directives(passage, _without_local_twins(list(_claims(passage)))))
    if for_claims and not claims:
        return Account()
    return _Told(passage, tuple(qualified(claim, text, passage.languages) for claim in claims))


def read_commit_text(text: str) -> Account:
    """The checks that a commit message or the body of a pull request says were passed."""
    claims = read_account(text, for_claims=True).claims
    return Account(tuple(claim for claim in claims if claim.kind in CHECK_KINDS and not _is_purpose(text, claim)))


def _is_purpose(text: str, claim: Claim) -> bool:
    return bool(
        IMPERATIVE.fullmatch(claim.text) or PURPOSE.search(text, max(claim.start - len(" so that "), 0), claim.end)
    )


def _open(text: str, ignored: frozenset[Meaning]) -> Passage | None:
    kept = text
    if len(text) > MAX_MESSAGE:
        head, tail = text[: MAX_MESSAGE // 2], "\n" + text[-MAX_MESSAGE // 2 + 1 :].lstrip(" ")
        # The padding keeps the offsets. It ends a row, where it is stripped at once; an indent would be parsed.
        kept, text = head + tail, head.ljust(len(text) - len(tail)) + tail
    plain = inline.plain(kept).lower().replace("[x]", "✓").replace(inline.TICK_CODE, "✓")
    languages = languages_of(plain)
    if len(plain) < SURELY_CUED and all(language.meanings(language.cued(plain)) <= ignored for language in languages):
        return None
    return Passage(text, languages)


def _claims(passage: Passage) -> Iterator[Claim]:
    reports_changes, deeds = False, frozenset((*GIT_KINDS, *registered()))
    for line in passage.lines:
        if line.role is Role.CODE:
            yield from placed(passage, line, _read_output(passage, line))
        elif not (passage.is_set_aside(line) or passage.text.startswith("::", line.start)):
            found = [*read_checks(passage, line), *read_files(passage, line, reports_changes=reports_changes)]
            found += read_listed_commit(passage, line)
            for sentence in passage.sentences(line):
                if not sentence.cued.isdisjoint(deeds):
                    found += (*read_git(sentence), *read_registered(sentence))
            if found:
                yield from placed(passage, line, found)
            if not reports_changes and line.role in (Role.PROSE, Role.HEADING):
                reports_changes = passage.introduces(line) in (*CHANGE_LEADS, Sense.LEADS_SUMMARY)


def _with_directives(passage: Passage, claims: list[Claim]) -> list[Claim]:
    """A client's directive only repeats the prose, where that makes the claim."""
    stated = {claim.kind for claim in claims if not claim.inferred}
    lines = (line for line in passage.lines if line.role is not Role.CODE and passage.text.startswith("::", line.start))
    found = (claim for line in lines for claim in read_directive(passage.text, line.start, line.end))
    return claims + [claim for claim in found if claim.kind not in stated]


def _without_local_twins(claims: list[Claim]) -> list[Claim]:
    """A pull request's checks are CI's, not the local tests and linters."""
    hosted = {claim.start for claim in claims if claim.kind is Kind.CI_GREEN and not claim.inferred}
    return [claim for claim in claims if not (claim.inferred and claim.kind in CHECK_KINDS and claim.start in hosted)]


def _read_output(passage: Passage, line: Line) -> list[Claim]:
    """A code block is sample output, unless it is introduced as the changed files or the result of the checks."""
    lead = passage.introduces(line.parent) if line.parent and not passage.is_set_aside(line) else None
    if lead in LISTED_KINDS:
        return _guesses(list(read_files(passage, line, reports_changes=False)))
    if lead not in (Sense.LEADS_PASSED, Sense.LEADS_RAN) or not passage.text[line.start : line.end].startswith(
        tuple(inline.TICKS)
    ):
        return []
    return _guesses(list(read_checks(passage, line)))


def _guesses(claims: list[Claim]) -> list[Claim]:
    return [replace(claim, inferred=True) for claim in claims]


def _distinct(claims: list[Claim]) -> tuple[Claim, ...]:
    """Each claim once, in the order of the text. A statement displaces a guess at the same thing."""
    kept: dict[Claim, Claim] = {}
    settled: set[object] = set()
    for claim in sorted(claims, key=lambda claim: (claim.inferred, claim.kind is Kind.FILE_UPDATED, _is_bare(claim))):
        subject = claim.target or claim.kind
        is_weaker = claim.inferred and not (claim.command or claim.commit)
        if subject in settled and (is_weaker or _is_bare(claim)):
            continue
        if not claim.scope:
            settled.add(subject)
        kept.setdefault(_substance(claim), claim)
    return tuple(sorted(kept.values(), key=lambda claim: claim.start))


def _substance(claim: Claim) -> Claim:
    """What a claim says, apart from where and how."""
    return replace(claim, text="", start=0, end=0, total=None, inferred=False, qualifiers=Qualifier.NONE)


def _is_bare(claim: Claim) -> bool:
    return _substance(claim) == Claim(claim.kind, "", 0, 0)


def _successes(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        for _, found in sentence.asserted(Sense.SUCCESS):
            yield sentence.quote(*sentence.clause(anchor(found), found.end()))
