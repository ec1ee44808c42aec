"""The noun phrases that name a check, and the lists that they form."""

import re
from functools import lru_cache
from typing import NamedTuple

from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.inline import FILE, MARKS, TEST
from rashomon.claims.extract.tools import TOOL_KINDS, Check, read_command
from rashomon.claims.model import Kind

NOUN = (
    r"(?:(?<![a-z0-9_.])|(?=[\u3041-\u9fff]))(?<!pre-)(?<!post-)(?<!non-)"
    r"(?:(?P<typed>(?:{launcher}|make)(?: run)? (?:test|build|lint|typecheck|vet|clippy|check)"
    r"(?::[a-z0-9:]+)?(?: \./\.\.\.| --?[a-z-]+){0,3})|(?P<tool>{tool})(?: check| --noemit| --strict)?"
    r"|(?P<types>{types})|(?P<tests>{tests})|(?P<lint>{lint})|(?P<build>{build})|(?P<checks>{checks}))"
    r"(?:(?<=[\u3041-\u9fff])|(?![a-z0-9_]|-(?!clean|wise)))"
    r"|(?P<marked>{command}|{test_name}|{file})"
)
NOUN_KINDS = {
    "tests": Kind.TESTS_PASS,
    "lint": Kind.LINT_CLEAN,
    "types": Kind.TYPES_CLEAN,
    "build": Kind.BUILD_SUCCEEDS,
    "checks": None,
}
MAX_GAP = 160
TEST_FILE = re.compile(r"(?:^|[/_.-])(?:tests?|specs?)[/_.-]|Tests?\.")


class Mention(NamedTuple):
    """A noun phrase that names a check. Its modifiers run from `start` to `head`."""

    start: int
    head: int
    end: int
    checks: tuple[Check, ...]

    @property
    def is_vague(self) -> bool:
        return all(check.kind is None for check in self.checks)


@lru_cache(maxsize=4)  # each claim of a sentence asks again
def find_mentions(sentence: Sentence) -> list[Mention]:
    mentions: list[Mention] = []
    text = sentence.text
    for found in sentence.language.regex(NOUN).finditer(text):
        if not (checks := _checks_named(sentence, found)):
            continue
        floor = mentions[-1].end if mentions else 0
        if mentions and text[floor : found.start()] in ("", " ", "'s "):
            mentions[-1] = _compound(mentions[-1], checks, found.end())
            continue
        modifiers = sentence.ends_with("{modifiers}", found.start(), min(found.start() - floor, 70))
        mentions.append(Mention(modifiers.start() if modifiers else found.start(), *found.span(), checks))
    return mentions


def _checks_named(sentence: Sentence, found: re.Match[str]) -> tuple[Check, ...]:
    match found.lastgroup:
        case "typed":
            return read_command(_as_typed(sentence.quote(*found.span()).strip("*"))) or (Check(None),)
        case "tool":
            return (Check(TOOL_KINDS[found["tool"]], found["tool"]),)
        case "marked":
            atom = sentence.atoms(*found.span(), MARKS)[0]
            is_test = atom.mark == TEST or (atom.mark == FILE and TEST_FILE.search(atom.text))
            return atom.checks or ((Check(Kind.TESTS_PASS),) if is_test else ())
    return (Check(NOUN_KINDS[found.lastgroup or ""]),)


def _as_typed(command: str) -> str:
    """A sentence may give a program a capital."""
    return command[:1].lower() + command[1:]


def _compound(first: Mention, checks: tuple[Check, ...], end: int) -> Mention:
    """In "mocha suite" or "lint checks" the more exact word decides; in "build tests", the last."""
    last = checks[0]
    keeps = last.kind is None or (last.kind == first.checks[0].kind and not (last.command or last.tool))
    return first._replace(end=end, checks=first.checks if keeps else checks)


def subjects_before(sentence: Sentence, mentions: list[Mention], predicate: int) -> list[Mention]:
    """The list of checks that ends just before a predicate."""
    regex, text = sentence.language.regex, sentence.text
    before = [mention for mention in mentions if mention.end <= predicate]
    subjects: list[Mention] = []
    for mention in reversed(before):
        gap, until = ("{aside}?{joiner}", subjects[0].start) if subjects else ("{link}", predicate)
        if until - mention.end > MAX_GAP:
            break
        is_listed = bool(subjects)
        if not regex(gap).fullmatch(text, mention.end, until):
            if subjects or not _has_partners(sentence, mention.end, predicate):
                continue
            is_listed = True
        if not sentence.ends_with("(?:{governor}|{running})" if is_listed else "{governor}", mention.start, 30):
            subjects.insert(0, mention)
    return subjects


def _has_partners(sentence: Sentence, start: int, predicate: int) -> bool:
    """Whether a list goes on with things that are not checks, as in "tests and formatting pass"."""
    regex = sentence.language.regex
    return bool(
        regex("{plural}").match(sentence.text, predicate)
        and regex("{partners}").fullmatch(sentence.text, start, predicate)
    )


def objects_from(sentence: Sentence, mentions: list[Mention], start: int, end: int) -> list[Mention]:
    """The list of checks that begins at `start`."""
    regex, text = sentence.language.regex, sentence.text
    objects: list[Mention] = []
    for mention in mentions:
        if not start <= mention.head < end:
            continue
        gap, since = ("{aside}?{joiner}", objects[-1].end) if objects else ("{code}{joiner}", start)
        if mention.start > start and not regex(gap).fullmatch(text, since, mention.start):
            break
        if mention.end < end and not regex("{noun_end}").match(text, mention.end):
            break
        objects.append(mention._replace(start=max(mention.start, start)))
    return objects


def last_group(sentence: Sentence, mentions: list[Mention]) -> list[Mention]:
    """The last list of checks, leaving out those in "tests across two suites" or "the full suite (`make test`)"."""
    group: list[Mention] = []
    for mention in mentions:
        gap = (group[-1].end, mention.start) if group else None
        if gap and sentence.language.regex("{aside}?{joiner}(?:{also_ran})?").fullmatch(sentence.text, *gap):
            group.append(mention)
        elif not gap or mention.checks[0].kind != group[-1].checks[0].kind or gap[1] - gap[0] > 12:
            group = [mention]
    return group
