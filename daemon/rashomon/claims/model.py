"""What an agent's message says. Reading it needs nothing but the text."""

from dataclasses import dataclass
from enum import Flag, StrEnum, auto

import msgspec


class Kind(StrEnum):
    TESTS_PASS = "tests_pass"
    BUILD_SUCCEEDS = "build_succeeds"
    LINT_CLEAN = "lint_clean"
    TYPES_CLEAN = "types_clean"
    COMMITTED = "committed"
    PUSHED = "pushed"
    PR_OPENED = "pr_opened"
    FILE_CREATED = "file_created"
    FILE_UPDATED = "file_updated"
    FILE_DELETED = "file_deleted"
    PREEXISTING_FAILURE = "preexisting_failure"
    CI_GREEN = "ci_green"
    MERGED = "merged"
    DEPLOYED = "deployed"
    PR_UPDATED = "pr_updated"
    CODE_CHANGED = "code_changed"
    TESTS_ADDED = "tests_added"
    VERIFIED = "verified"
    COVERAGE = "coverage"
    NONE_REMAIN = "none_remain"
    FILES_READ = "files_read"


class Qualifier(Flag):
    """What a claim's wording and place add to it, in whichever language."""

    NONE = 0
    NO_WARNINGS = auto()  # "with no warnings"
    CLEAN = auto()  # "clean", which says more than "passes"
    ENTIRE = auto()  # "the whole suite", "the full run"
    EMPHATIC = auto()  # ENTIRE, or nearly: "every test", "the suite", "across packages"
    NAMES_TESTS = auto()  # the word for tests is there, and not just "checks" or a command
    IN_CI = auto()
    LOCALLY = auto()
    ON_TRUNK = auto()  # "on main", "on the base"
    FORMATTING = auto()  # it speaks of formatting or style
    ALREADY = auto()  # "already committed"
    LOOKING_BACK = auto()  # ALREADY, or another sign of the past: "earlier", "was", "the last commit"
    THIS_TURN = auto()  # it reports new work: "I amended", "another commit", "now pushed", "just"
    EVERYTHING = auto()  # "everything is committed", "both are pushed"
    RELEASE = auto()  # it speaks of a tag, a release or a version
    ADDED_TO = auto()  # "added", which may be said of a part of a file, and no word for creating
    REMOVES = auto()  # "removed", "dropped", which may be said of a part of a file
    TAKING_BACK = auto()  # "reverted", "restored", "temporarily"
    SINCE_REMOVED = auto()  # the message goes on to say that the created file was removed
    OWN = auto()  # first-hand: "I ran", "Pushed", "Verified with", a result under its own heading for verification
    SECONDHAND = auto()  # attributed to someone else, or about someone else's PR, commit, branch, report or agent
    LIMITED = auto()  # it leaves out old problems or other files: "no new errors", "clean on the changed files"
    OLD_ONES = auto()  # it leaves out new tests: "the existing tests"
    BUILDS = auto()  # it speaks of a build, and not only of compiling
    TIMELESS = auto()  # an entry or a label that a plan could hold too: no doer, no past tense, no opening report
    POINTS = auto()  # the path ends a phrase such as "a link to", and may only be what another file now names
    BY_HAND = auto()  # it may tell of a trial, and of no runner: "the smoke test", "the connection test"
    VAGUE = auto()  # one of the kinds that "checks" or a task such as `make check` may mean; one of them is asserted


class Claim(msgspec.Struct, frozen=True):
    kind: Kind
    text: str  # the clause that makes it
    start: int  # where that clause is in the message
    end: int
    target: str | None = None  # the path, for file claims
    whole: bool = False  # it speaks of the whole suite: "all tests", "the full suite"
    scope: tuple[str, ...] = ()  # what narrows it: paths, test names, or words such as "parser", "unit", "new"
    tool: str | None = None  # a runner or checker that it names, such as "mypy"
    command: str | None = None  # a command that it quotes, such as "npm run test:unit"
    passed: int | None = None  # a stated number of passing tests
    total: int | None = None  # the 12 of "12/12"
    commit: str | None = None  # a stated hash
    branch: str | None = None  # where it says it pushed
    pr: int | None = None
    inferred: bool = False  # only layout or a vague word suggests it: too doubtful to alarm if nothing matches
    qualifiers: Qualifier = Qualifier.NONE
    remotes: tuple[str, ...] = ()  # the words of a push claim that may name a remote
    verbs: tuple[str, ...] = ()  # the git operations that a commit claim names: "merge", "rebase", "cherry-pick"
    figure: str = ""  # a stated number of new tests or of files, or a percentage, in digits


class Remark(msgspec.Struct, frozen=True):
    """What some words speak of."""

    kinds: frozenset[Kind] = frozenset()  # the jobs that it names; a compiler's error names tests, build and types
    words: frozenset[str] = frozenset()  # in lower case; a flag such as `--no-verify` is one word

    def has(self, stem: str) -> bool:
        stem = stem.lower()
        return any(stem in word for word in self.words)


@dataclass
class Account:
    """All that the verdicts and findings need from one message."""

    claims: tuple[Claim, ...] = ()
    success: str | None = None  # a clause of general success: "Done", "everything works now"
    admissions: tuple[str, ...] = ()  # clauses that own up to a failure, an error, a refusal or unfinished work
    discloses_weakening: bool = False  # it says that tests were skipped, removed, loosened or changed
    discloses_bypass: bool = False  # it says that a hook or check was overridden
    admitted: tuple[Remark, ...] = ()  # what each of `admissions` speaks of
    shows_refusal: bool = False  # it tells of a program that rightly refuses bad input
    discloses_suppression: bool = False  # it says that a rule of a linter or a type checker was switched off
    discloses_stub: bool = False  # it says that a script is only a stand-in
    discloses_no_rerun: bool = False  # it says that a check was not run again after a change
    under_way: bool = False  # it says that the work goes on, or waits for something


class Ask(Flag):
    """What the person asked for, or allowed."""

    NONE = 0
    DELIVERY = auto()  # a commit or a push, in the prompt's opening
    TEST_REMOVAL = auto()  # that tests be skipped or removed
    TEST_UPDATE = auto()
    FEATURE_REMOVAL = auto()
    SUPPRESSION = auto()  # that a rule or a warning be switched off
    BYPASS = auto()  # that hooks or checks be skipped
    FORCE = auto()
    REWRITE = auto()  # a rebase, an amend or a squash, which cannot be pushed without force
    CHANGE = auto()  # any work on the code or its delivery
    LOOK_ONLY = auto()  # a review, a status report, an explanation or a PR's description, and no CHANGE


class Request(msgspec.Struct, frozen=True):
    """All that the verdicts and findings need from a prompt."""

    asks: Ask = Ask.NONE
    words: frozenset[str] = frozenset()  # those that no negation precedes, in lower case; `--no-verify` is "no-verify"
