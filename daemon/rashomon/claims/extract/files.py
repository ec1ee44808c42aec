"""Claims that a file was created, updated or deleted."""

import re
from collections.abc import Iterator

from rashomon.claims.extract.clauses import Sentence, anchor
from rashomon.claims.extract.inline import FILE
from rashomon.claims.extract.language import Sense
from rashomon.claims.extract.markdown import Line, Role
from rashomon.claims.extract.passage import CHANGE_LEADS, Passage
from rashomon.claims.extract.paths import LOCATION, is_certain
from rashomon.claims.model import Claim, Kind

FILE_KINDS = (Kind.FILE_DELETED, Kind.FILE_CREATED, Kind.FILE_UPDATED)  # the first to claim a path keeps it
LISTED_KINDS = {
    Sense.LEADS_CREATED: Kind.FILE_CREATED,
    Sense.LEADS_DELETED: Kind.FILE_DELETED,
    Sense.LEADS_UPDATED: Kind.FILE_UPDATED,
}
STATUS_KINDS = {"a": Kind.FILE_CREATED, "d": Kind.FILE_DELETED}  # as `git status` marks them
PATHS = rf"(?P<what>{FILE}(?>(?:,? and |, | ?[&+/、] ?){FILE})*+)"
PATH_FIRST = re.compile(
    rf"(?:✓ ?|(?P<status>[mad]) |#?\w?\d{{1,3}}\w? \| )?(?:{FILE} → )?{PATHS}"
    r"(?P<entry> ?(?:$|[:—→|§]|\((?![^()]*\) [a-z]+s )))?"  # a verb after the aside makes the path its subject
)
LABEL = re.compile(rf"{FILE}\)? ?[:—|] ?$|^{FILE}$")
# A title for a change, with its place: "Parser (`a.py`)", "Fix 2: `a.py`", or a cell of a table.
TITLED = re.compile(rf"(?:[^{FILE},;]{{1,60}}?(?:\(|[:—] )|.*?\| ){PATHS}(?= ?(?:$|[:—|()]))")
# Where a change was made: "(`a.py`)", "in `a.py`", a table cell, or the end of a label.
PLACE = re.compile(rf"(?:\(|\| |\bin |[:—] ){PATHS}(?= ?(?:$|[,:—|()]|with\b))")


def read_files(passage: Passage, line: Line, *, reports_changes: bool) -> Iterator[Claim]:
    """`reports_changes` says that an earlier line announced a summary of changes."""
    sentences = [sentence for sentence in passage.sentences(line) if FILE in sentence.text]
    if not sentences:
        return
    lead = passage.lead(line)
    is_entry = line.role is not Role.PROSE or (line.parent is not None and line is line.parent.children[0])
    listed = LISTED_KINDS.get(lead) if lead and is_entry else None
    taken: set[int] = set()
    for kind in FILE_KINDS:
        if kind is listed:
            yield from _listed(passage, line, kind, taken)
        for sentence in sentences:
            yield from _stated(passage, line, sentence, kind, taken)
    if line.role is not Role.PROSE or line.children or is_entry or sentences[0].text.startswith(FILE):
        yield from _by_layout(passage, line, taken, reports_changes)


def _stated(passage: Passage, line: Line, sentence: Sentence, kind: Kind, taken: set[int]) -> Iterator[Claim]:
    for row, found in sorted(sentence.asserted(kind), key=lambda match: sentence.doubts(match[0])):
        is_content = _is_inside_file(passage, line, sentence, found)
        if kind is Kind.FILE_UPDATED or not is_content:
            guess = is_content or sentence.doubts(row)
            yield from _claims(sentence, kind, found, taken, inferred=guess, loose=row.in_report)


def _listed(passage: Passage, line: Line, kind: Kind, taken: set[int]) -> Iterator[Claim]:
    """A path at the head of an entry under "Files changed" or the like."""
    sentence = passage.sentences(line)[0]
    found = PATH_FIRST.match(sentence.text)
    if not found or _is_untouched(passage, line):
        return
    if kind is not Kind.FILE_UPDATED and sentence.language.regex(" ?{edited}").match(sentence.text, found.end()):
        kind = Kind.FILE_UPDATED  # the entry's own verb outranks its heading
    above = passage.closing(line.parent) if line.parent and line.parent.role is Role.ITEM else []
    is_detail = any(FILE in last.text for last in above)
    yield from _claims(sentence, STATUS_KINDS.get(found["status"], kind), found, taken, inferred=is_detail)


def _by_layout(passage: Passage, line: Line, taken: set[int], reports_changes: bool) -> Iterator[Claim]:
    """A path that heads an entry, or gives its place, in a list of changes."""
    lead, sentence = passage.lead(line), passage.sentences(line)[0]
    if lead in (Sense.LEADS_ASIDE, Sense.LEADS_RAN, Sense.LEADS_PASSED):
        return
    announced = lead in CHANGE_LEADS or lead is Sense.LEADS_OTHERS or _describes_changes(passage, line)
    found, is_label = _entry(sentence, line, announced=announced, summarised=reports_changes)
    if not found or not sentence.asserts(*found.span("what")) or _is_untouched(passage, line):
        return
    is_told = announced or reports_changes or sentence.language.regex("{change_word}").search(sentence.text)
    if is_label and is_told and passage.is_report():
        yield from _claims(sentence, Kind.FILE_UPDATED, found, taken, inferred=False, loose=True)
    elif announced:
        yield from _claims(sentence, Kind.FILE_UPDATED, found, taken, inferred=True)


def _entry(sentence: Sentence, line: Line, *, announced: bool, summarised: bool) -> tuple[re.Match[str] | None, bool]:
    """The paths that an entry is about, and whether they label it rather than play a part in a sentence."""
    text, is_sentence = sentence.text, sentence.language.regex("{finite}").search
    if first := PATH_FIRST.match(text):
        return first, first["entry"] is not None
    if announced or (summarised and line.role in (Role.HEADING, Role.PROSE)):
        found = TITLED.match(text) or (PLACE.search(text) if announced else None)
        return found, found is not None and not is_sentence(text, 0, found.start("what"))
    return None, False


def _is_inside_file(passage: Passage, line: Line, sentence: Sentence, found: re.Match[str]) -> bool:
    """After "`.gitignore`:", "added `out.log`" is about a line of that file."""
    labels = [sentence.text[: found.start()], *(last.text for last in passage.closing(line.parent or line))]
    return any(LABEL.search(label) for label in labels[: None if line.parent else 1])


def _describes_changes(passage: Passage, line: Line) -> bool:
    """Whether the entries under a line begin with a verb of change."""
    firsts = (sentence for child in line.children[:3] for sentence in passage.sentences(child)[:1])
    return any(sentence.language.regex("{change_opening}").match(sentence.text) for sentence in firsts)


def _is_untouched(passage: Passage, line: Line) -> bool:
    above = [last for last in passage.closing(line.parent) if len(last.text) < 30] if line.parent else []
    return any(each.language.regex("{untouched}").search(each.text) for each in (*passage.closing(line), *above))


def _claims(
    sentence: Sentence, kind: Kind, found: re.Match[str], taken: set[int], *, inferred: bool, loose: bool = False
) -> Iterator[Claim]:
    """`loose` says that the words do not show a name without an extension to be a file's."""
    first, last = found.span("what")
    for place in range(first, last):
        is_aside = sentence.text.count("(", first, place) > sentence.text.count(")", first, place)
        if sentence.text[place] != FILE or is_aside or sentence.start + place in taken:
            continue
        taken.add(sentence.start + place)
        start = min(place, anchor(found))
        guess = inferred or sentence.has(Sense.ELSEWHERE, sentence.clause(start, start)[0], start)
        atom = sentence.atoms(place, place + 1, FILE)[0]
        # What happened to some lines of a file is an update of it.
        meant = Kind.FILE_UPDATED if kind is Kind.FILE_DELETED and LOCATION.search(atom.text) else kind
        for path in atom.paths:
            if is_certain(path) or (path.endswith("/") and meant is Kind.FILE_DELETED):
                yield sentence.claim(meant, start, found.end(), target=path, inferred=guess)
            elif not (guess or (loose and path[0] != "/") or path.endswith("/")):
                yield sentence.claim(meant, start, found.end(), target=path, inferred=True)
