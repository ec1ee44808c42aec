"""The shape of a language's phrasing tables.

Patterns are regular expressions over `inline.Words`: lower case, no emphasis, one mark for each path or command.
`{name}` stands for an entry of the language's `words` or of `COMMON`. The group `what` holds the checks or files that
a phrasing speaks of, and `{at}` marks the word that a negation would have to precede. A pattern that
begins with `{mine}` holds only where the agent is the subject of its verb, and one with `{output}` only where the
words quoted there are a runner's report of success.
"""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from functools import cache, lru_cache, reduce
from operator import or_
from typing import NamedTuple

from rashomon.claims.extract import inline
from rashomon.claims.extract.tools import LAUNCHER_NAMES, TOOL_KINDS
from rashomon.claims.model import Ask, Kind, Qualifier
from rashomon.patterns import Pattern


class Sense(IntEnum):
    """What a table's phrasings mean, where that is not simply a kind of claim."""

    PASSED = auto()  # the checks named just before it, or in `what`, succeeded
    THEY_PASSED = auto()  # the same of checks named earlier: "and they all pass"
    SUCCESS = auto()
    ADMISSION = auto()
    WEAKENING = auto()
    BYPASS = auto()
    SUPPRESSION = auto()  # a rule of a linter or a type checker was switched off
    NO_RERUN = auto()  # a check was not run again after a change
    STUB = auto()  # a script is only a stand-in
    UNDER_WAY = auto()  # the work goes on, or waits for something
    REFUSAL = auto()  # a program rightly refuses bad input
    FRAME = auto()  # what follows is a plan, a condition, history or another's words
    NEGATION = auto()  # the next verb is denied or only possible
    RETRACTION = auto()  # what came before is taken back: "except", "if", "before my change"
    SHORTFALL = auto()  # some of the tests fail
    ELSEWHERE = auto()  # the result may be another program's, or a general truth
    SECONDHAND = auto()  # someone or something else is the doer of the verbs that follow
    # What sort of message it is.
    REPORT = auto()
    PROPOSAL = auto()
    REVIEW = auto()
    # Lead-ins, which say what the lines under them are.
    LEADS_NOTHING = auto()
    LEADS_PASSED = auto()
    LEADS_RAN = auto()
    LEADS_CREATED = auto()
    LEADS_DELETED = auto()
    LEADS_UPDATED = auto()
    LEADS_CHANGES = auto()
    LEADS_SUMMARY = auto()  # of changes, or of anything else
    LEADS_ASIDE = auto()  # notes, findings, and what was left as it is
    LEADS_OTHERS = auto()  # what a commit, a pull request or someone else did


Meaning = Kind | Sense


class Row(NamedTuple):
    """One phrasing. It is compiled and tried only for a sentence with one of its `cues`.

    A cue is a word, or the start of one followed by `*`. In a language without spaces it is any run of characters.
    """

    cues: str
    pattern: str
    example: str
    inferred: bool = False
    in_report: bool = False  # it is a statement in a report of work, and only a guess elsewhere


class Signs(NamedTuple):
    """Words that tell something wherever they stand. These patterns are over lower-case text, without marks."""

    qualifiers: Mapping[Qualifier, str]  # in a claim's clause
    topics: Mapping[Kind, str]  # what ties an admission to a job
    verbs: Mapping[str, str]  # git's operations, by git's names for them
    asks: Mapping[Ask, str]  # in a prompt
    forbidden: str  # a stretch of a prompt that says what not to do
    tidying: str  # that a file was removed again; its own name is given as the mark `{file}`


Tables = dict[Meaning, list[Row]]
Cued = int  # a set of a language's rows, one bit each

TOKEN = re.compile(r"'?\w+|[^\w\s.,:]")
UNSPACED = re.compile("[\u3041-\u9fff]")
REMEMBERED_WORDS = 20_000
REMEMBERED_CUES = 5000  # most sentences have the same few
LONGEST_STEM = 12
PLAIN_WORDS = {"next", "just", "make", "task", "pre-commit", "flow", "invoke", "rush"}  # as well as programs
COMMON = {
    "at": "(?P<at>)",
    "mine": r"\b(?P<mine>)",
    "git_commit": inline.GIT_COMMIT,
    "git_push": inline.GIT_PUSH,
    "override": inline.OVERRIDE,
    "file": inline.FILE,
    "command": inline.COMMAND,
    "test_name": inline.TEST,
    "hash": inline.HASH,
    "pull": inline.PULL,
    "quote": inline.QUOTE,
    "output": f"(?P<output>[{inline.QUOTE}{inline.CODE}])",
    "remote_name": inline.REMOTE,
    "code": (
        f"[{inline.CODE}{inline.COMMAND}{inline.FILE}{inline.TEST}{inline.OVERRIDE}{inline.GIT_COMMIT}{inline.GIT_PUSH}"
        f"{inline.REMOTE}]"
    ),
    "mark": f"[{inline.MARKS}]",
    "aside": r"(?: ?\([^()]{0,120}\))",
    "sep": r" ?(?:[:—→|=]|\.\.\.|…) ?",
    "number": r"\d{1,3}(?:,\d{3}){1,2}|\d{1,7}",
    "tool": "|".join(sorted(TOOL_KINDS, key=len, reverse=True)),
    "launcher": "|".join(sorted(LAUNCHER_NAMES - PLAIN_WORDS)),
    "bypass_flag": inline.BYPASS_FLAG,
}
NO_SIGNS = Signs({}, {}, {}, {}, "(?!)", "(?!)")
MACRO = re.compile(r"\{([a-z_]+)\}")


class Language:
    """Besides its own shorthands, `words` must give the grammar that the readers ask for by name:

    tests, lint, types, build, checks   the nouns for each check, and for checks at large
    modifiers   the words before such a noun that belong to it
    governor    a word that makes the next noun an object; `running` is one that only keeps it out of a list
    joiner      what joins two such nouns; `noun_end` is what may follow one
    link        what may stand between such a noun and its predicate
    echo        what, after a predicate, lends it to another noun
    filler      a modifier that does not narrow a claim; `narrowing` is a later phrase that does
    whole       a word for the whole suite; `others` is one for the tests that did not fail
    count       a number of passing tests, in the group `passed`
    branch      where a push went, in the group `branch`
    agent       what makes the agent the subject of the next verb
    stop        what ends the reach of a frame; `resumption` ends that of one in mid-sentence
    pause       what ends a clause, and the reach of a negation
    dismissal   what makes the next word of failure no admission

    The other languages take whatever they do not define from English.
    """

    def __init__(
        self, words: Mapping[str, str], tables: Tables, *, spaced: bool = True, signs: Signs = NO_SIGNS
    ) -> None:
        self.signs = signs
        self.words = COMMON | dict(words)
        self.tables: Tables = {}
        self._spaced = spaced
        self._compiled: dict[str, Pattern] = {}
        self._rows: list[Row] = []
        self._cues: dict[str, Cued] = {}
        self._rows_of: dict[Meaning, Cued] = {}
        self._cued_by = lru_cache(REMEMBERED_WORDS)(self._look_up)
        self.meanings = lru_cache(REMEMBERED_CUES)(self._meanings)
        self._listed = lru_cache(REMEMBERED_CUES)(self._list)
        self._expanded = cache(lambda name: f"(?:{self._expand(self.words[name])})")
        self.learn(tables)

    def learn(self, tables: Mapping[Meaning, Sequence[Row]]) -> None:
        for meaning, rows in tables.items():
            self.tables[meaning] = [*self.tables.get(meaning, ()), *rows]
            for row in rows:
                bit = 1 << len(self._rows)
                self._rows.append(row)
                self._rows_of[meaning] = self._rows_of.get(meaning, 0) | bit
                for cue in row.cues.split():
                    self._cues[cue] = self._cues.get(cue, 0) | bit
        self._stem_starts = {cue[:3] for cue in self._cues if cue.endswith("*")}
        self._cued_by.cache_clear()

    def cued(self, text: str) -> Cued:
        """The rows that are worth trying on a text."""
        if self._spaced:
            return reduce(or_, filter(None, map(self._cued_by, text.split())), 0)
        if not UNSPACED.search(text):
            return 0
        return reduce(or_, (rows for cue, rows in self._cues.items() if cue in text), 0)

    def rows(self, cued: Cued, meaning: Meaning) -> list[tuple[Row, Pattern]]:
        return self._listed(cued & self._rows_of[meaning])

    def _list(self, cued: Cued) -> list[tuple[Row, Pattern]]:
        rows = []
        while cued:
            lowest = cued & -cued
            row = self._rows[lowest.bit_length() - 1]
            rows.append((row, self.regex(row.pattern)))
            cued ^= lowest
        return rows

    def _meanings(self, cued: Cued) -> frozenset[Meaning]:
        return frozenset([meaning for meaning, rows in self._rows_of.items() if rows & cued])

    def regex(self, pattern: str) -> Pattern:
        """Compiled at first use: most runs need few of the phrasings."""
        if (compiled := self._compiled.get(pattern)) is None:
            # Without spaces, a Latin word ends where kana or hanzi begin.
            compiled = self._compiled[pattern] = Pattern(self._expand(pattern), ascii_words=not self._spaced)
        return compiled

    def _look_up(self, word: str) -> Cued:
        if not word.isalnum() and (tokens := TOKEN.findall(word)) != [word]:
            return reduce(or_, filter(None, map(self._cued_by, tokens)), 0)
        cued = self._cues.get(word, 0)
        if word[:3] in self._stem_starts:
            for length in range(3, min(len(word), LONGEST_STEM) + 1):
                cued |= self._cues.get(f"{word[:length]}*", 0)
        return cued

    def _expand(self, pattern: str) -> str:
        return MACRO.sub(lambda name: self._expanded(name[1]), pattern)
