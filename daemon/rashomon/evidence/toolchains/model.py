"""The rows in which a toolchain is described."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import NamedTuple

from rashomon.evidence.facts import Job, Run

TESTS, BUILD, LINT, TYPES = Job.TESTS, Job.BUILD, Job.LINT, Job.TYPES
COMPILES = (BUILD, TYPES)
FORMAT_CHECK = "--check --check-only -c -l --list-different --diff -d --dry-run --verify-no-changes"
PACKAGE_VERBS = (
    "install i ci add remove rm uninstall update up upgrade outdated audit view info show ls list why link init create "
    "pack publish version config cache pm owner whoami login dist-tag prune dedupe rebuild search help store require"
)


class Tool(NamedTuple):
    """A command that runs one check."""

    words: str  # how its command starts
    job: Job
    language: str = ""  # if not its toolchain's
    implies: tuple[Job, ...] = ()  # what else its success shows
    valued: str = ""  # options that take a value
    selects: str = ""  # options that choose tests by name; with a trailing `!`, one that takes no value
    targets: str = ""  # options that choose files or packages
    excludes: str = ""
    suites: str = ""  # options that switch to another set of tests
    inert: str = ""  # with one of these it checks nothing
    needs: str = ""  # without one of these it checks nothing
    operands: str = "paths"  # what bare words are: paths, names or nothing
    name: str = ""  # if not the first of its words
    spoken_as: Job | None = None  # what people mean by saying that it passes, if not its job


class TaskRunner(NamedTuple):
    """A command that runs whatever a project's file says, so that only a task's name tells its job."""

    verbs: str = ""  # words before the task's name that say nothing
    valued: str = ""
    chdir: str = ""  # options that name a folder or a workspace
    own: str = ""  # its own commands, which are not tasks
    many: bool = False  # every bare word is a task
    default: str = ""  # the task when none is named
    language: str = ""
    lists: str = ""  # options that name tasks, with commas between


class Says(Enum):
    COUNTS = "the numbers decide"
    GROUPS = "it counts files or suites"
    PASS = "passed"
    FAIL = "failed"
    EMPTY = "nothing ran"
    CASE_FAILED = "one test failed; a later summary has the last word"
    CASE_PASSED = "one test passed"


COUNTS, GROUPS, PASS, FAIL, EMPTY, CASE_FAILED, CASE_PASSED = Says


class Line(NamedTuple):
    """A line in which a tool states a result.

    The pattern starts at the beginning of a line, after any prefix that a task runner adds. Named groups: `counts` is
    free text such as "1 failed, 9 passed"; `passed`, `failed`, `errors`, `skipped` and `total` are numbers; `name` is
    what failed; `empty` matches when nothing ran.
    """

    tool: str
    job: Job | None  # None for a task runner's own word on its task
    says: Says
    gate: str  # it is in every match, and is cheaper to look for
    pattern: str
    example: str = ""  # for the reader, where the pattern is hard to picture


class Delivery(NamedTuple):
    """A command that commits, pushes or opens a pull request."""

    words: str
    job: Job
    implied: bool = False  # it does so only as a side effect


class Toolchain(NamedTuple):
    """All that is known of one family of tools, for shell and for prose. Strings are lists of words."""

    name: str
    language: str = ""
    commands: tuple[Tool, ...] = ()  # of two that start alike, the first that fits wins
    task_runners: Mapping[str, TaskRunner] = {}
    deliveries: tuple[Delivery, ...] = ()
    formatters: str = ""  # they change layout, not behaviour
    manifests: Mapping[str, str] = {}  # how a package manager's command starts, and the files that it keeps
    results: tuple[Line, ...] = ()
    rare_results: tuple[Line, ...] = ()  # looked for only when tests were run and no usual line tells of them
    own_results: tuple[Line, ...] = ()  # so like other tools' lines that they count only if the command names theirs
    prose_names: Mapping[Job, str] = {}  # names that stand for a check even outside backticks
    # What a failure prints, to try a `grep` on. The first is the surest.
    failure_lines: Mapping[Job, tuple[str, ...]] = {}
    passing_line: str = ""  # if a passing run prints nothing else, so that it is silent without these
    piecewise: str = ""  # they print a result for each package or binary, so one passing line is not the whole
    failures_apart: str = ""  # their count of passes does not show that others failed
    mute: str = ""  # when they pass they print nothing, or only their summary
    compiling: str = ""  # test runners whose pass shows that the code builds
    logging: str = ""  # they keep a log of their own, so their result is never thrown away
    linter_hosts: str = ""  # they run other linters, which a message may name instead
    unstarted: tuple[str, ...] = ()  # what it says when the check never began
    idle: tuple[str, ...] = ()  # what it says when it found nothing to do, and still succeeded
    # Corrects a run of one of its tools, given the output and whether all of that was seen.
    refine: Callable[[Run, str, bool], Run] | None = None


def keeping(files: str, manager: str, verbs: str) -> dict[str, str]:
    return {f"{manager} {verb}": files for verb in verbs.split()}
