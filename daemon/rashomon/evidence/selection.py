"""Which part of a project a check's arguments limit it to."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from rashomon.evidence.facts import Intent, Job
from rashomon.evidence.shell.wrappers import Argv
from rashomon.evidence.toolchains.model import Tool
from rashomon.evidence.words import word_set

# Bare words that mean "everything".
EVERYTHING = word_set(". ./... ... //... test tests spec src t __tests__ src/test")
# What a test task's own arguments may mean, whichever runner is behind it.
FORWARDED = Tool(
    "", Job.TESTS, valued="--reporter --timeout -timeout -count --maxWorkers --config -c -n --tb --console -x -P -T",
    selects="-k -t -run -g --grep --testNamePattern --test-name-pattern --tests -Dtest -Dit.test --filter "
    "--onlyChanged! --changed! --lf! --last-failed! --onlyFailures! --shard",
    targets="--testPathPattern --testPathPatterns", excludes="--deselect --ignore --testPathIgnorePatterns --exclude",
    inert="--collect-only --list --listTests --no-run",
)  # fmt: skip
_SELECTING_VARIABLES = ("TEST", "TESTS", "ARGS", "FILE", "PKG", "FILTER", "K", "T", "SPEC")
_NO_TARGETS = (".log", ".xml", ".ini", ".cfg", ".out")  # the value of an option that the table lacks
# An option that the table lacks takes a value if its name ends in such a noun.
_TAKES_VALUE = (
    r"(?i)--(?!no-|show|.*(?:test|spec))[\w.-]*?"
    r"(?:format|seed|reporters?|order|env|level|dir|config|mode|timeout|workers|url|provider|logger|\bout)"
)
_CHDIR_OPTIONS = "--manifest-path --test-dir"


def select(intent: Intent, tool: Tool, arguments: Argv) -> Intent:
    """`intent`, narrowed by the arguments."""
    found: dict[str, list[str]] = {"paths": [], "names": [], "excludes": [], "suite": [], "folder": [], "": []}
    for role, word in _read(tool, arguments):
        found[role].append(word)
    limits = [posixpath.normpath(path) for path in found["paths"] if path and not path.endswith(_NO_TARGETS)]
    if any(path in EVERYTHING or path.partition("/*")[0] in (*EVERYTHING, "**") for path in limits):
        limits = []
    folder = next((path.removesuffix("Cargo.toml") for path in found["folder"] if path != "build"), intent.folder)
    return replace(
        intent, paths=short(limits), names=short(found["names"]), excludes=short(found["excludes"]),
        suite=" ".join([intent.suite, *short(found["suite"])]).strip(), folder=folder,
    )  # fmt: skip


def _read(tool: Tool, arguments: Argv) -> Iterator[tuple[str, str]]:
    """Each argument that narrows the check, after its role."""
    roles, words = _roles(tool), iter(arguments)
    for word in words:
        option, equals, given = word.partition(":" if "-testing:" in word else "=")  # xcodebuild's
        if word[:1] != "-":
            if equals and option.isidentifier():
                yield "names" if option in _SELECTING_VARIABLES else "", given
            elif not word.isdigit() and word not in ("true", "false", "run"):
                yield tool.operands, word
        elif f"{option}!" in roles:
            yield roles[f"{option}!"], option
        elif option in roles:
            chosen = given if equals else next(words, "")
            yield "excludes" if roles[option] == "names" and chosen.startswith("not ") else roles[option], chosen
        elif not equals and re.fullmatch(_TAKES_VALUE, option):
            next(words, None)


def short(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word[:300] for word in words[:40])


@lru_cache(256)
def _roles(tool: Tool) -> dict[str, str]:
    tables = {"": tool.valued, "names": tool.selects, "paths": tool.targets, "excludes": tool.excludes}
    tables |= {"suite": tool.suites, "folder": _CHDIR_OPTIONS}
    return {option: role for role, options in tables.items() for option in options.split()}
