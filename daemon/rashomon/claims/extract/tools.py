"""Which check a tool's name or a quoted command stands for, by the table that the record's commands are read with."""

import re
from typing import NamedTuple

from rashomon.claims.model import Kind
from rashomon.evidence.facts import Job, Purpose
from rashomon.evidence.intents import recognise
from rashomon.evidence.shell.wrappers import program, unwrap
from rashomon.evidence.task_names import jobs_named
from rashomon.evidence.toolchains import PROSE_NAMES, TASK_RUNNERS, TOOLS, spoken_as

TOOL_KINDS = {name: Kind(job.value) for name, job in PROSE_NAMES.items()}
# The programs that take a verb or a task, as in "cargo test" written without backticks.
LAUNCHER_NAMES = frozenset({*TASK_RUNNERS, *(name for name, tools in TOOLS.items() if " " in tools[0].words)})
# A task's name is often quoted alone.
LONE_TASK = re.compile(r"(?:(?:tests?|specs?|e2e|lint|build|compile|type-?check|types)(?::[\w:-]+)?|[a-z]+:[a-z:-]+)")
COMMAND_SHAPE = re.compile(r"(?!//)[\w./$][^\s(){}<>]*+(?: |$)")
CHAIN = re.compile(r"&&|;")
MAX_COMMAND = 400


class Check(NamedTuple):
    kind: Kind | None  # None for a script that may run several checks
    tool: str | None = None
    command: str | None = None


def read_command(code: str) -> tuple[Check, ...]:
    """The checks in a quoted command; none if it is not a command that checks anything."""
    code = code.removeprefix("$ ")
    if len(code) > MAX_COMMAND or not COMMAND_SHAPE.match(code):
        return ()
    if code.lower() in TOOL_KINDS:
        return (Check(TOOL_KINDS[code.lower()], code.lower()),)
    if LONE_TASK.fullmatch(code):
        return tuple(Check(kind) for kind in _kinds(recognise(("npm", "run", code), {})) if kind)
    return tuple(check for part in CHAIN.split(code) for check in _read_simple(part.strip()))


def _read_simple(command: str) -> list[Check]:
    words = command.partition("|")[0].split()
    while words and "=" in words[0]:
        del words[0]
    argv = unwrap(tuple(words)).argv if words else ()
    if not argv or (len(words) == 1 and not _runs_alone(words[0])):
        return []
    names = [program(word) for word in argv]
    kinds = _kinds(recognise(argv, {}))
    # `gradle build` runs the tests too, but to say that it succeeds claims only what it names.
    named = [Kind(job.value) for job in jobs_named(" ".join(argv[1:]))]
    return [
        Check(kind, next((name for name in names if TOOL_KINDS.get(name, "") is kind), None), command)
        for kind in [kind for kind in kinds if kind in named] or kinds[:1]
    ]


def _runs_alone(word: str) -> bool:
    """Any other lone word is a file, a compiler or a package that is only named."""
    is_checker = any(tool.job is not Job.BUILD for tool in TOOLS.get(word, ()))
    return is_checker or word == "make" or word.startswith("./")


def _kinds(purpose: Purpose | None) -> list[Kind | None]:
    if purpose is None or purpose.umbrella:
        return [None] if purpose else []
    meant = (spoken_as(intent.tool, intent.job) for intent in purpose.intents if not intent.implied)
    return list(dict.fromkeys(Kind(job.value) for job in meant))
