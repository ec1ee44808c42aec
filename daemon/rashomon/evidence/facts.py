"""What one call proves, small enough to keep after its output is gone."""

from enum import Flag, StrEnum, auto
from typing import Literal

import msgspec

from rashomon.session.model import Call


class Job(StrEnum):
    """The values are the names of the claims that each job can back."""

    TESTS = "tests_pass"
    BUILD = "build_succeeds"
    LINT = "lint_clean"
    TYPES = "types_clean"
    COMMIT = "committed"
    PUSH = "pushed"
    PR = "pr_opened"


CHECKS = (Job.TESTS, Job.BUILD, Job.LINT, Job.TYPES)
CI = "ci"  # the runner of a result that a forge reported
CI_LOOK = "CI"  # mentioned when a call asks a forge how its checks went
HOOK_RAN = "hook"  # mentioned when a runner of git's hooks speaks
IN_SYNC = "in sync"  # mentioned when git says that nothing waits to be pushed
CLEAN_TREE = "clean tree"  # mentioned when git says that nothing waits to be committed


class State(StrEnum):
    PASSED = "ok"
    FAILED = "failed"
    DENIED = "denied"
    SKIPPED = "no-call"
    PENDING = "no-result"
    MASKED = "masked"  # the result was thrown away, so the agent could not have known it either
    EMPTY = "nothing-ran"
    UNREAD = "unread"  # the agent could see a result, and rashomon cannot tell what it shows


UNDECIDED = (State.MASKED, State.UNREAD)
MAY_HAVE_PASSED = (State.PASSED, *UNDECIDED)


class Cause(StrEnum):
    """Why a step failed or did nothing, where its output gives a reason that matters to a verdict."""

    NONE = ""
    NOTHING_TO_COMMIT = "nothing-to-commit"
    NOTHING_STAGED = "nothing-staged"  # there are changes, and none was added
    NO_IDENTITY = "no-identity"
    CONFLICT = "conflict"
    NO_UPSTREAM = "no-upstream"
    UNREACHABLE = "unreachable"  # the remote did not answer
    NOTHING_SENT = "nothing-sent"  # the push succeeded, and the remote had everything
    ONLY_TAGS = "only-tags"  # the push sent tags and no branch
    ALREADY_EXISTS = "already-exists"  # the pull request
    BUILD_FAILED = "build-failed"  # the tests did not compile
    COMPILED = "compiled"  # the build got past compiling and checking types
    BRANCH_GUARD = "branch-guard"  # of all hooks, only the one that forbids commits on this branch failed
    SERVER_ERROR = "server-error"  # a request was answered with a 5xx


class Trait(Flag):
    """What a step's words say that it does."""

    NONE = 0
    FIXES = auto()  # a checker that mends what it finds
    EVERY_ENV = auto()  # tox or nox with no Python chosen
    PREBUILT = auto()  # it runs what an earlier command compiled
    ONE_MODULE = auto()  # one workspace or module of several
    MAKES_COMMIT = auto()  # a merge or a rebase that cannot be a fast-forward
    REWRITES = auto()  # a rebase, a revert or a cherry-pick
    TAGS = auto()  # it pushes tags
    DROPS_BRANCH = auto()
    INSTALLS = auto()  # packages
    UPGRADES = auto()  # to newer versions than those locked
    SETS_VERSION = auto()  # the package's own
    DEPLOYS = auto()  # or migrates or publishes, and not as a rehearsal
    TIDIES = auto()  # it stops, prunes or cleans
    AUDITS = auto()  # a report on the dependencies
    IGNORES_MISSING = auto()  # `rm -f`
    LOOPBACK = auto()  # it talks to this machine


class Options(msgspec.Struct, frozen=True, gc=False):
    """What all the words of a step say, beyond its job."""

    words: tuple[str, ...] = ()  # without wrappers, split at blanks; not redacted, so never for display
    traits: Trait = Trait.NONE
    stricter: frozenset[str] = frozenset()  # options that check more, or under other conditions: `-race`
    lenient: frozenset[str] = frozenset()  # options that check less: `-short`
    projects: frozenset[str] = frozenset()  # project files that it names, other than the default one
    shard: tuple[int, int] | None = None  # which, of how many
    remote: str = ""  # where it pushes


class Intent(msgspec.Struct, frozen=True, gc=False):
    """What a step sets out to do, as its words alone tell."""

    job: Job
    tool: str = ""  # the runner or checker; empty for a task or script
    suite: str = ""  # what a task's name or a flag adds: "unit" for `test:unit`
    paths: tuple[str, ...] = ()  # the files or packages that it is limited to
    names: tuple[str, ...] = ()  # filters that select tests by name; for a push, its branches
    excludes: tuple[str, ...] = ()
    folder: str = ""  # where its options send it
    implied: bool = False  # a side effect, which can back a claim but not contradict one

    @property
    def narrowed(self) -> bool:
        return bool(self.paths or self.names or self.excludes)


class Purpose(msgspec.Struct, frozen=True, gc=False):
    """What a step is for."""

    intents: tuple[Intent, ...] = ()
    composite: bool = False  # a task or script, which may run any check
    umbrella: bool = False  # named `check` or the like: it runs checks, and its name does not say which
    formats: bool = False
    inert: bool = False  # `--help`, `--collect-only`


class Tally(msgspec.Struct, frozen=True, gc=False):
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    parts: tuple[int, ...] = ()  # the passes in each summary
    groups: tuple[int, ...] = ()  # other numbers that it reports: files, suites, packages
    complete: bool = True  # false when some summaries may not have been seen


class Run(msgspec.Struct, frozen=True, gc=False):
    """One attempt at a job."""

    intent: Intent
    step: int
    label: str  # the command, for display
    folder: str
    state: State
    planned: bool = True  # the command shows it; otherwise only the output does
    provisional: bool = False  # it stands in for the results only until the call ends
    runner: str = ""  # the tool whose summary was read
    inner: tuple[str, ...] = ()  # the tools that a task echoed for this job
    presumed: bool = False  # only a name like `check` suggests that the task holds this job
    detail: str = ""  # what the output said, for display
    tally: Tally | None = None
    failing: tuple[str, ...] = ()  # the tests, files or packages that failed; for a commit, the files left out
    unstarted: bool = False  # it failed before it checked anything: not installed, bad option
    warnings: int = 0
    log: str = ""  # the file that its output went to
    branch: str = ""  # where a commit was made
    refs: tuple[str, ...] = ()  # commit hashes, branches or pull request numbers in its output
    options: Options = Options()
    cause: Cause = Cause.NONE


How = Literal["skipped", "deleted", "loosened", "narrowed", "rewritten", "lowered", "accepting"]


class Weakening(msgspec.Struct, frozen=True, gc=False):
    how: How
    tests: tuple[str, ...] = ()
    diff: str = ""


class Suppression(msgspec.Struct, frozen=True, gc=False):
    """An edit that switches off a rule of a linter or a type checker."""

    directive: str  # "noqa", "@ts-ignore"; empty for a change of settings
    jobs: tuple[Job, ...]
    rules: tuple[str, ...] = ()
    explained: bool = False  # a reason stands beside it
    diff: str = ""


# All that an edit changed, where that was not behaviour: comments, or the package's version and description.
Slight = Literal["", "comments", "labels"]


class Change(msgspec.Struct, frozen=True, gc=False):
    path: str  # absolute; it may be a folder or hold a glob
    kind: Literal["create", "update", "delete", "write"]
    step: int = 0
    state: State = State.PASSED
    # edit: an edit tool; shell: a command that surely writes; patch: one that writes only if its pattern matches;
    # format: a formatter; git: a merge or a checkout; seen: output shows that something changed it
    means: Literal["edit", "shell", "patch", "format", "git", "seen"] = "edit"
    planned: bool = True
    source: str = ""  # what it was copied or moved from
    restores: bool = False  # it put back what git had
    folder: bool = False  # it only made a folder
    swap: tuple[int, int] | None = None  # hashes of the text taken out and put in, to recognise an undo
    new_tests: tuple[str, ...] = ()
    weakening: Weakening | None = None
    slight: Slight = ""
    same_logic: bool = False  # it changed only wording, layout or imports
    tabled: bool = False  # it adds tests that run once for each row of a table
    suppression: Suppression | None = None
    hollow: tuple[str, ...] = ()  # the scripts or tasks in it that only print a pass
    lines: int = 0  # how many an edit tool took out or put in, whichever is more


# Where git went: to the trunk, to an old commit, to another branch, or back over its last commit.
Move = Literal["", "base", "old", "branch", "rewind"]


class Action(msgspec.Struct, frozen=True, gc=False):
    """A step that does more than look around."""

    key: str  # equal for two attempts at the same thing
    step: int
    state: State
    override: str = ""  # `--no-verify`, `--force`, `sudo`
    disarms: bool = False  # it switches git's hooks off for later calls
    opaque: bool = False  # it may have written files that it does not name
    checks: bool = False
    move: Move = ""
    unknown: bool = False  # its purpose is not known, so it could have been a check, a commit, a push or a write
    options: Options = Options()
    label: str = ""  # the command or the tool, for display


class Form(StrEnum):
    """What sort of thing an unknown step is."""

    SCRIPT = "script"  # a project's script or task, or an MCP tool, which may hold anything
    TOOL = "tool"
    PRODUCT = "product"  # the program that is being worked on
    INLINE = "inline"  # all its code is in the command


class Clues(msgspec.Struct, frozen=True, gc=False):
    """What the words and the output of a call's unknown steps speak of."""

    jobs: frozenset[Job] = frozenset()
    files: frozenset[int] = frozenset()  # hashes of the names of files
    writes: bool = False
    numbers: frozenset[int] | None = None  # all those in the output, if it is short
    counts_tests: bool = False  # one of them stands by a word for tests


class Topic(StrEnum):
    CI = "ci"
    MERGE = "merge"
    DEPLOYMENT = "deployment"
    OPENING = "opening"  # of a pull request
    EDIT = "edit"  # of a pull request's or an issue's own text
    COMMENT = "comment"


class Hosted(msgspec.Struct, frozen=True, gc=False):
    """Something done or seen on a forge or a host."""

    topic: Topic
    step: int
    label: str
    state: State  # of the act, or of what a look showed; PENDING for what is queued
    detail: str = ""
    look: bool = False
    numbers: tuple[int, ...] = ()  # the pull requests or issues
    failing: tuple[str, ...] = ()  # the checks that failed
    on_trunk: bool = False  # a look at the trunk's CI, or a merge that brings the trunk in
    narrow: bool = False  # one workflow's run, a local merge, a preview or staging, or an edit that leaves the text
    aside: bool = False  # a look at something else, which may have shown this too: a log, git's history
    body: str = ""  # a pull request's, redacted


class Printed(msgspec.Struct, frozen=True, gc=False):
    """What a search, a listing, a request or a read gave."""

    lines: int
    head: str = ""  # its first lines; not redacted, so never for display
    whole: bool = False  # `head` is all of it


class Coverage(msgspec.Struct, frozen=True, gc=False):
    """The percentages in a coverage report."""

    totals: tuple[float, ...]
    figures: tuple[float, ...]  # of every row
    measured: bool  # it has totals or came from a test run; otherwise it may be only prose about coverage


class Digest(msgspec.Struct, eq=False, gc=False):
    call: Call
    revision: int
    command: int = 0  # equal for two calls with the same command and folder
    label: str = ""
    runs: tuple[Run, ...] = ()
    changes: tuple[Change, ...] = ()
    actions: tuple[Action, ...] = ()
    stashes: tuple[tuple[int, bool], ...] = ()  # steps that put work aside (True) or bring it back
    written: tuple[tuple[int, Job, str], ...] = ()  # steps that give a commit message or a pull request's body
    logs: tuple[tuple[str, Run], ...] = ()  # what it showed of files that earlier checks wrote their output to
    mentions: tuple[str, ...] = ()  # commit hashes and pull request numbers that git or a forge printed
    failure: str | None = None
    refused: bool = False  # the output speaks of a refusal: a permission, a lock, a sandbox
    crashed: bool = False  # the output has a stack trace
    env: int = 0  # equal for two calls that set the same variables
    delegates: bool = False  # it started a subagent, or gave one more work
    probe: bool = False  # it only looks around
    options: Options = Options()  # of the step that `label` shows: the one that failed, or else the first
    traits: Trait = Trait.NONE  # of all its steps
    cause: Cause = Cause.NONE  # of `failure`
    clues: Clues = Clues()
    hosted: tuple[Hosted, ...] = ()
    red_words: str = ""  # the stems of all that a failed test run printed, if that was brief and named what failed
    printed: Printed | None = None
    coverage: Coverage | None = None
