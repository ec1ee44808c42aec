"""Claims of a commit, a push or a pull request."""

import re
from collections.abc import Iterator

from rashomon.claims.extract.clauses import Sentence, anchor
from rashomon.claims.extract.inline import CODE, FILE, HASH, MARKS, PULL, PULL_URL, REMOTE
from rashomon.claims.extract.markdown import Line, Role
from rashomon.claims.extract.passage import Passage
from rashomon.claims.extract.paths import is_certain
from rashomon.claims.model import Claim, Kind, Qualifier

PULL_NUMBER = re.compile(r"\b(?:pr|mr|request) ?\(?[#!]?(\d{1,9})\b|(?:opened|as|:) #(\d{1,9})\b", re.ASCII)
# A hash after one of these words is the base of the commit, not the commit.
OTHER_HASH = re.compile(r"\b(?:top of|onto|from|after|since|reverts?|reverting|of|was|replac\w+|before)(?: commit)? $")
REWRITTEN = re.compile(rf"{HASH} ?(?:→|->) ?{HASH}")
COMMITS = re.compile(r"(?:new |git )?commits?(?: made| created)?(?: \(\d+\))?:?")
BRANCH_NAME = re.compile(r"[\w./-]+")
GIT_KINDS = (Kind.COMMITTED, Kind.PUSHED, Kind.PR_OPENED)
REMOTES = ("origin", "upstream")
# The Codex app has its agent end a message with one of these for each action that succeeded.
DIRECTIVE = re.compile(r"::(git-[a-z-]+)\{([^{}]*)\}")
DIRECTIVE_KINDS = {"git-commit": Kind.COMMITTED, "git-push": Kind.PUSHED, "git-create-pr": Kind.PR_OPENED}
ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def read_git(sentence: Sentence) -> Iterator[Claim]:
    for kind in GIT_KINDS:
        for row, found in sentence.asserted(kind):
            start, end = anchor(found), found.end()
            # "I pushed a fix for when CI is slow" tells of one event, whatever else is in its clause.
            is_general = "mine" not in found.re.groupindex and sentence.is_elsewhere(start, end)
            details: dict[str, object] = {"inferred": sentence.doubts(row) or is_general}
            if kind is Kind.PR_OPENED:
                details["pr"] = _pull_number(sentence, found.start())
            else:
                details["commit"] = _hash(sentence, start, end)
            if kind is Kind.PUSHED:
                details["branch"] = _branch(sentence, start, end)
            yield sentence.claim(kind, start, end, **details)


def read_listed_commit(passage: Passage, line: Line) -> Iterator[Claim]:
    """A hash that opens an entry under the heading "Commits", in a report of work."""
    if not line.parent or line.parent.role is not Role.HEADING:
        return
    for sentence in passage.sentences(line)[:1]:
        is_listed = sentence.text[0] == HASH and any(COMMITS.fullmatch(it.text) for it in passage.closing(line.parent))
        if is_listed and passage.is_report():
            yield sentence.claim(Kind.COMMITTED, 0, 1, commit=sentence.atoms(0, 1, HASH)[0].text)


def read_directive(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in DIRECTIVE.finditer(text, start, end):
        if kind := DIRECTIVE_KINDS.get(found[1]):
            given = dict(ATTRIBUTE.findall(found[2]))
            pull = PULL_URL.fullmatch(given.get("url", ""))
            yield Claim(
                kind,
                text[found.start() : found.end(1)],
                found.start(),
                found.end(1),
                branch=given.get("branch") if kind is Kind.PUSHED else None,
                pr=int(pull[1]) if pull else None,
                qualifiers=Qualifier.OWN,
            )


def _hash(sentence: Sentence, start: int, end: int) -> str | None:
    place = sentence.text.find(HASH, sentence.clause(start, end)[0], end + 60)
    if place < 0 or OTHER_HASH.search(sentence.text, 0, place):
        return None
    if rewritten := REWRITTEN.match(sentence.text, place):
        place = rewritten.end() - 1
    return sentence.atoms(place, place + 1, HASH)[0].text


def _pull_number(sentence: Sentence, start: int) -> int | None:
    if links := sentence.atoms(start, len(sentence.text), PULL):
        return int(links[0].text)
    found = PULL_NUMBER.search(sentence.text, start)
    return int(found[1] or found[2]) if found else None


def _branch(sentence: Sentence, start: int, end: int) -> str | None:
    names = []
    for found in sentence.language.regex("{branch}").finditer(sentence.text, *sentence.clause(start, end)):
        if found["branch"] not in MARKS:
            names.append(sentence.quote(*found.span("branch")).strip("*"))
        atoms = sentence.atoms(*found.span("branch"), CODE + FILE + REMOTE)
        names += [atom.text for atom in atoms if not is_certain(atom.text)]
    names = [name for name in names if name not in REMOTES and BRANCH_NAME.fullmatch(name)]
    if not names:
        return None
    remote, _, branch = names[-1].partition("/")
    return branch if remote in REMOTES else names[-1]
