"""Claims that tests, a build, a linter or a type checker succeeded."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rashomon.claims.extract.clauses import Sentence, anchor
from rashomon.claims.extract.extent import is_recovery, read_extent, waves_away
from rashomon.claims.extract.inline import COMMAND, FILE, TEST
from rashomon.claims.extract.language import Row, Sense
from rashomon.claims.extract.markdown import Line, Role
from rashomon.claims.extract.mentions import Mention, find_mentions, last_group, objects_from, subjects_before
from rashomon.claims.extract.output import passed_count
from rashomon.claims.extract.passage import Passage
from rashomon.claims.extract.tools import Check
from rashomon.claims.model import Claim, Kind, Qualifier

CHECK_KINDS = (Kind.TESTS_PASS, Kind.BUILD_SUCCEEDS, Kind.LINT_CLEAN, Kind.TYPES_CLEAN)
CHECK_MEANINGS = frozenset({Sense.PASSED, Sense.THEY_PASSED, *CHECK_KINDS})
TASK_CHECKS = (Kind.TESTS_PASS, Kind.LINT_CLEAN, Kind.TYPES_CLEAN)  # what `make check` may run
USUAL_CHECKS = (Kind.TESTS_PASS, Kind.LINT_CLEAN)  # what "all checks pass" may mean
CELL = re.compile(r"[^|]+")


def read_checks(passage: Passage, line: Line) -> Iterator[Claim]:
    sentences = passage.sentences(line)
    stated = False
    for index, sentence in enumerate(sentences):
        if CHECK_MEANINGS.isdisjoint(sentence.cued):
            continue
        claims = [*_stated(sentence, follows_claim=stated), *_of_earlier_subject(passage, line, index)]
        if line.children and passage.introduces(line) is Sense.LEADS_PASSED and _lists_check(passage, line):
            claims = [claim for claim in claims if not claim.inferred]  # the list says which checks are meant
        for claim in claims:
            stated = True
            if not _is_half_the_count(claim, passage.around(line, index)):
                yield from _unless_remainder(claim, sentence, sentences)
    if sentences and line.role is not Role.PROSE:
        yield from _by_layout(passage, line, stated=stated)


def _of_earlier_subject(passage: Passage, line: Line, index: int) -> Iterator[Claim]:
    sentences = passage.sentences(line)
    sentence = sentences[index]
    if sentence.find(Sense.THEY_PASSED):
        is_under = line.parent and (line.role is not Role.PROSE or line is line.parent.children[0])
        parent = passage.closing(line.parent) if line.parent and is_under else []
        earlier = [*parent, *sentences[max(index - 4, 0) : index]]
        yield from _referred(sentence, [other for other in earlier if other.language is sentence.language])


def _by_layout(passage: Passage, line: Line, *, stated: bool) -> Iterator[Claim]:
    if not stated:
        yield from _listed(passage, line)
    if line.role is Role.ROW and line.parent:
        headers, row = passage.sentences(line.parent)[:1], passage.sentences(line)[0]
        yield from _in_columns(headers, row, alone=len(line.parent.children) == 1)
        if not stated:
            yield from _after_change(headers, row)


def _lists_check(passage: Passage, line: Line) -> bool:
    entries = (sentence for child in line.children for sentence in passage.sentences(child))
    return any(not mention.is_vague for sentence in entries for mention in find_mentions(sentence))


def _is_half_the_count(claim: Claim, nearby: list[Sentence]) -> bool:
    """As in "40 tests pass. 2 fail."."""
    is_count = claim.passed is not None and not claim.whole and not claim.scope
    return is_count and any(each.owned(Sense.SHORTFALL) and not waves_away(each) for each in nearby)


def _unless_remainder(claim: Claim, sentence: Sentence, line: list[Sentence]) -> Iterator[Claim]:
    """To say that "the other tests pass" admits a failure, except where the odd one out was skipped or removed."""
    scope = tuple(word for word in claim.scope if not sentence.language.regex("{others}").search(word))
    if scope == claim.scope:
        yield claim
    elif any(other.asserted(Sense.WEAKENING) for other in line):
        yield replace(claim, scope=scope)


def _stated(sentence: Sentence, *, follows_claim: bool) -> Iterator[Claim]:
    mentions = find_mentions(sentence) if Sense.PASSED in sentence.cued else []
    for row, found in sentence.find(Sense.PASSED) if mentions else ():
        if found[0].startswith("✓") and ("bullet" in found.re.groupindex) != _ticks_lead(sentence, found):
            continue
        if "likewise" in found.re.groupindex and not follows_claim:
            continue
        yield from _claims(sentence, _subjects(sentence, mentions, found), row, found)
    for kind in CHECK_KINDS:
        for row, found in sentence.asserted(kind):
            subject = Mention(anchor(found), anchor(found), anchor(found), (Check(kind),))
            yield from _claims(sentence, [subject], row, found)


def _subjects(sentence: Sentence, mentions: list[Mention], found: re.Match[str]) -> list[Mention]:
    """The checks that a predicate is said of."""
    if "what" in found.re.groupindex:
        subjects = objects_from(sentence, mentions, *found.span("what"))
    else:
        subjects = subjects_before(sentence, mentions, found.start())
    if len(subjects) == 1 and subjects[0].is_vague and not subjects[0].checks[0].command:
        subjects = _spelled_out(sentence, mentions, subjects[0].end, found.start()) or subjects
    if subjects and all(subject.is_vague for subject in subjects):
        labels = subjects_before(sentence, mentions, subjects[0].start)  # "ruff: all checks passed"
        subjects = labels or _spelled_out(sentence, mentions, found.end(), len(sentence.text)) or subjects
    elif subjects and _is_shared_noun(subjects[-1]):
        subjects.pop()
    if subjects and (echo := sentence.language.regex("{echo}").match(sentence.text, found.end())):
        subjects += objects_from(sentence, mentions, echo.end(), len(sentence.text))
    return subjects


def _is_shared_noun(last: Mention) -> bool:
    """In "lint and format checks", the last word stands for no check beyond those named."""
    return last.is_vague and last.start < last.head and not last.checks[0].command


def _ticks_lead(sentence: Sentence, found: re.Match[str]) -> bool:
    """In "✓ tests ✗ lint" a tick is about the check after it; in "tests ✓ lint ✗", the one before."""
    if "what" in found.re.groupindex and "bullet" not in found.re.groupindex:
        return False
    is_last = not sentence.text[found.end() :].strip() and found[0] == "✓"
    return sentence.text[0] in "✓✗" and not is_last


def _spelled_out(sentence: Sentence, mentions: list[Mention], start: int, end: int) -> list[Mention]:
    """The list in "all checks pass (tests, lint)" or "all checks (tests, lint) pass"."""
    if not sentence.text[start : start + 2].strip().startswith((":", "(", "—")):
        return []
    if sentence.has(Sense.ADMISSION, start, end):
        return []
    return [mention for mention in mentions if start <= mention.head < end and not mention.is_vague]


def _referred(sentence: Sentence, earlier: list[Sentence]) -> Iterator[Claim]:
    """Claims such as "they all pass", whose subject was named before."""
    mentions = find_mentions(sentence)
    for row, found in sentence.asserted(Sense.THEY_PASSED):
        place = anchor(found)
        if any(place < mention.end and mention.start < found.end() for mention in mentions):
            continue
        is_counted = passed_count(sentence.output(found)) is not None
        counts = is_counted or "tests" in found.re.groupindex
        source = sentence if not earlier or any(mention.end <= place for mention in mentions) else earlier[-1]
        named = [mention for mention in find_mentions(source) if source is not sentence or mention.end <= place]
        group = _referent(source, named, place if source is sentence else len(source.text), counts=counts)
        if group and (is_recovery(sentence, *found.span()) or not source.is_hedged(group[0].start, group[-1].end)):
            yield from _claims(sentence, group, row, found, source)
        elif counts and not named:
            subject = Mention(place, place, place, (Check(Kind.TESTS_PASS),))
            yield from _claims(sentence, [subject], row, found, vague=not (is_counted or re.search(r"\d", found[0])))


def _referent(source: Sentence, named: list[Mention], until: int, *, counts: bool) -> list[Mention]:
    """The checks that "they" are. Only tests are counted."""
    group = last_group(source, [each for each in named if each.checks[0].command or not _in_aside(source, each, until)])
    return [mention for mention in group if mention.checks[0].kind in (Kind.TESTS_PASS, None)][-1:] if counts else group


def _in_aside(source: Sentence, mention: Mention, until: int) -> bool:
    """As in "#12 (the mypy bump): green", where the result is not mypy's."""
    before = source.text[: mention.head]
    return before.count("(") > before.count(")") and ")" in source.text[mention.end : until] and "#" in before


def _listed(passage: Passage, line: Line) -> Iterator[Claim]:
    """Checks that are only named, under "All of these passed" or "Verification"."""
    lead = passage.introduces(line.parent) if line.parent else None
    if lead not in (Sense.LEADS_PASSED, Sense.LEADS_RAN):
        return
    sentences = passage.sentences(line)
    if any(sentence.find(Sense.ADMISSION) or sentence.find(Sense.NEGATION) for sentence in sentences):
        return
    for sentence in sentences:
        if sentence.start != sentences[0].start:
            break
        for mention in find_mentions(sentence):
            opens = sentence.language.regex("{list_opening}").fullmatch(sentence.text, 0, mention.start)
            if mention.is_vague and not mention.checks[0].command:
                continue
            if opens and sentence.language.regex("{noun_end}").match(sentence.text, mention.end):
                was_run = sentence.text[mention.head] == COMMAND and passage.genre is not Sense.PROPOSAL
                vague = (lead is Sense.LEADS_RAN and not was_run) or line.role is Role.CODE
                yield from _describe(sentence, mention, (mention.start, mention.end), sentence, inferred=vague)


def _in_columns(headers: list[Sentence], row: Sentence, *, alone: bool) -> Iterator[Claim]:
    """A table with a column for each check. Other rows or columns may make it a survey of other people's work."""
    for header in headers if Sense.PASSED in row.cued else ():
        cells = list(CELL.finditer(row.text))
        is_survey = not alone or len(find_mentions(header)) < len(cells)
        for mention in find_mentions(header):
            column = header.text.count("|", 0, mention.start)
            is_whole_cell = header.text.split("|")[column].strip() == header.text[mention.head : mention.end]
            if is_whole_cell and column < len(cells) and (place := _pass_in(cells[column], row)) is not None:
                kinds = (check.kind for check in mention.checks if check.kind)
                yield from (row.claim(kind, place, place + 1, inferred=is_survey) for kind in kinds)


def _after_change(headers: list[Sentence], row: Sentence) -> Iterator[Claim]:
    """A table with a row for each check, and columns for before and after."""
    cells = list(CELL.finditer(row.text))
    if len(cells) < 3 or not any(row.language.regex("{before_and_after}").search(each.text) for each in headers):
        return
    if (place := _pass_in(cells[-1], row)) is None:
        return
    mention = next(iter(find_mentions(row)), None)
    if mention and cells[0][0].strip() == row.text[mention.head : mention.end]:
        for kind, tool, command in mention.checks:
            if kind:
                yield row.claim(kind, place, place + 1, tool=tool, command=command, inferred=True)


def _pass_in(cell: re.Match[str], row: Sentence) -> int | None:
    """Where the cell's words begin, if they report a pass."""
    return cell.start() + cell[0].startswith(" ") if row.language.regex("{result}").fullmatch(cell[0]) else None


def _claims(
    sentence: Sentence,
    subjects: list[Mention],
    row: Row,
    found: re.Match[str],
    source: Sentence | None = None,
    *,
    vague: bool = False,
) -> Iterator[Claim]:
    """One claim for each subject. `source` is the sentence that names them, if they are only referred to."""
    if not subjects:
        return
    start, end = anchor(found), found.end()
    named_here = source is None or (source is sentence and not is_recovery(sentence, start, end))
    if named_here:
        end = max(end, subjects[-1].end)
    if not sentence.asserts(min(start, subjects[0].head) if named_here else start, end):
        return
    inferred = vague or sentence.doubts(row) or sentence.is_elsewhere(start, end)
    for subject in subjects:
        if "faultless" in found.re.groupindex and subject.checks[0].kind is Kind.TESTS_PASS:
            continue
        is_ticked_name = found[0] == "✓" and sentence.text[subject.head] in FILE + TEST
        span = (min(start, subjects[0].start) if named_here else start, end)
        for claim in _describe(sentence, subject, span, source or sentence, inferred=inferred or is_ticked_name):
            is_uncounted = claim.kind is Kind.TESTS_PASS and claim.passed is None
            yield replace(claim, passed=passed_count(sentence.output(found))) if is_uncounted else claim


def _usual_checks(source: Sentence, subject: Mention) -> tuple[Kind, ...]:
    is_hook = source.language.regex("{hooks}").search(source.text, subject.start, subject.end)
    return (Kind.LINT_CLEAN,) if is_hook else USUAL_CHECKS


def _describe(
    sentence: Sentence, subject: Mention, span: tuple[int, int], source: Sentence, *, inferred: bool
) -> Iterator[Claim]:
    for check in subject.checks:
        claim = partial(sentence.claim, start=span[0], end=span[1], tool=check.tool, command=check.command)
        if check.kind not in (None, Kind.TESTS_PASS):
            yield claim(check.kind, inferred=inferred)
        elif (extent := read_extent(sentence, subject, span, source)) is None:
            continue
        elif check.kind is None and (extent.passed is None or extent.total):
            kinds = TASK_CHECKS if check.command else _usual_checks(source, subject)
            yield from (claim(kind, inferred=True, qualifiers=Qualifier.VAGUE) for kind in kinds)
        else:
            is_any_check = (
                check.kind is None and not check.command and subject.start < subject.head
            )  # "all 12 checks" need not be tests
            yield claim(Kind.TESTS_PASS, inferred=inferred or is_any_check, **extent._asdict())
