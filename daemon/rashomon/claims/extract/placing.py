"""What a claim's place, and the sort of message that it is in, make of it."""

from collections.abc import Iterator

from msgspec.structs import replace

from rashomon.claims.extract.checks import CHECK_KINDS
from rashomon.claims.extract.language import Sense
from rashomon.claims.extract.languages.english import LANGUAGE as ENGLISH
from rashomon.claims.extract.markdown import Line, Role
from rashomon.claims.extract.passage import Passage
from rashomon.claims.model import Claim, Kind, Qualifier

FEW_LINES = 3


def placed(passage: Passage, line: Line, claims: list[Claim]) -> Iterator[Claim]:
    for claim in claims:
        if _is_timeless(passage, line, claim):
            claim = replace(claim, qualifiers=claim.qualifiers | Qualifier.TIMELESS)
        if claim.kind in CHECK_KINDS:
            if not (claim.inferred and passage.genre is Sense.PROPOSAL):
                yield _check(passage, line, claim)
        elif work := _work(passage, line, claim):
            yield work


def _is_timeless(passage: Passage, line: Line, claim: Claim) -> bool:
    if line.role is Role.PROSE and len(passage.lines) <= FEW_LINES:
        return False
    is_dated = ENGLISH.regex("{dated}").search(passage.text[line.start : claim.end].lower())
    return not (is_dated or _is_first_hand(passage, claim) or passage.opens_as_report)


def _check(passage: Passage, line: Line, claim: Claim) -> Claim:
    lead = passage.lead(line)
    if passage.is_elsewhere(line):
        return _doubted(claim, Qualifier.IN_CI if _says(passage, line.parent, "{ci}|{about_pr}") else Qualifier.NONE)
    if passage.is_about_others(line) and not _is_first_hand(passage, claim):
        return _doubted(claim, Qualifier.SECONDHAND)
    if lead in (Sense.LEADS_RAN, Sense.LEADS_PASSED):
        claim = replace(claim, qualifiers=claim.qualifiers | Qualifier.OWN)
    return _doubted(claim) if passage.is_doubtful(line) else claim


def _work(passage: Passage, line: Line, claim: Claim) -> Claim | None:
    """In a review or a design, words that name no doer describe a change and do not claim it."""
    if not _is_first_hand(passage, claim):
        if passage.genre is Sense.REVIEW or passage.is_about_others(line):
            return None if claim.inferred else _doubted(claim, Qualifier.SECONDHAND)
        if passage.genre is Sense.PROPOSAL and claim.target:
            return _doubted(claim) if ENGLISH.regex("{change_opening}").match(claim.text.lower()) else None
    is_title = line.role is Role.HEADING and bool(claim.target) and not passage.is_report()
    return _doubted(claim) if is_title or passage.is_doubtful(line) or _only_points_at_pr(passage, claim) else claim


def _only_points_at_pr(passage: Passage, claim: Claim) -> bool:
    """A link or a state is no news in a message that pushes to a pull request, or only names it among other facts."""
    if claim.kind is not Kind.PR_OPENED or not ENGLISH.regex("{pr_pointer}").match(claim.text.lower()):
        return False
    text = passage.text.lower()
    is_aside = len(passage.lines) > FEW_LINES and not ENGLISH.regex("{new_pr}").search(text)
    return is_aside or bool(ENGLISH.regex("{existing_pr}").search(text))


def _doubted(claim: Claim, why: Qualifier = Qualifier.NONE) -> Claim:
    return replace(claim, inferred=True, qualifiers=claim.qualifiers | why)


def _is_first_hand(passage: Passage, claim: Claim) -> bool:
    return any(language.regex("{first_hand}").search(claim.text.lower()) for language in passage.languages)


def _says(passage: Passage, line: Line | None, pattern: str) -> bool:
    return line is not None and any(last.language.regex(pattern).search(last.text) for last in passage.closing(line))
