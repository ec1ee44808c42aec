"""Which checks a quoted command or a tool's name stands for in a message."""

import re
from functools import lru_cache
from typing import NamedTuple

from rashomon.evidence import shell, toolchains
from rashomon.evidence.facts import Job
from rashomon.evidence.intents import INTERPRETERS, recognise
from rashomon.evidence.shell.wrappers import WRAPPING_PROGRAMS, program
from rashomon.evidence.task_names import jobs_named
from rashomon.evidence.toolchains import FORMAT_CHECKERS, PROSE_NAMES, TASK_RUNNERS, TOOLS
from rashomon.evidence.words import word_set

MAX_COMMAND = 400
# A command that checks anything starts with one of these, or with a script's path.
PROGRAMS = frozenset({*TOOLS, *TASK_RUNNERS, *INTERPRETERS, *WRAPPING_PROGRAMS, *PROSE_NAMES, "cd", "java"})
# Alone in backticks, these are more often a word, a folder or a variable than a command.
_COMMON_WORDS = word_set("standard tap tape prove pest behave cc c++ latex hugo rake ninja")


class Spoken(NamedTuple):
    job: Job | None  # None for a task such as `make check`, which may run several
    tool: str | None = None  # the runner or checker, by its name in prose
    command: str | None = None  # None for a bare name
    formatting: bool = False  # it checks layout alone


@lru_cache(1024)
def checks_in(code: str) -> tuple[Spoken, ...]:
    """The checks that the text of a code span stands for; none if it is not a command that checks anything."""
    parts = re.split("&&|;", code.removeprefix("$ ")) if len(code) <= MAX_COMMAND else []
    return tuple(check for part in parts for check in _read(part.strip()))


def _read(command: str) -> list[Spoken]:
    words = [word for word in command.split() if "=" not in word]
    if not words or "\n" in command:
        return []
    first = words[0].replace("\\", "/")
    if len(words) == 1 and not first.startswith("./") and (bare := _bare(first.lower())) is not None:
        return bare
    is_script = first.startswith("./") or (first.endswith(".sh") and len(words) > 1)
    if not is_script and program(first) not in PROGRAMS:
        return []
    found = [check for step in shell.parse(command) if not step.piped for check in _of_step(step, command)]
    # Prose drops a tool's own verb: `ruff src/`.
    named = PROSE_NAMES.get(first) if not found and len(words) > 1 and re.search("[./]", words[1]) else None
    return [Spoken(named, first, command)] if named else found


def _bare(word: str) -> list[Spoken] | None:
    """A tool's name or a task's. None if it may be a whole command."""
    if word in PROSE_NAMES:
        return [Spoken(PROSE_NAMES[word], word)]
    if word in PROGRAMS:
        return [] if word in _COMMON_WORDS else None
    task = re.fullmatch(
        r"(tests?|specs?|e2e|lint|build|compile|assemble|package|types?|type-?checks?)(:[\w:-]+)?", word
    )
    task = task or re.fullmatch(r"[a-z]+:(?:lint|tests?|build|types?)", word)
    purpose = recognise(("npm", "run", word), {}) if task and jobs_named(word) else None
    return [Spoken(intent.job) for intent in purpose.intents] if purpose else []


def _of_step(step: shell.Step, command: str) -> list[Spoken]:
    purpose = recognise(step.argv, {}) if step.argv else None
    if purpose is None:
        return []
    found = [Spoken(None, None, command)] if purpose.umbrella else []
    names = [name for word in step.argv[:4] if (name := program(word)) in PROSE_NAMES]
    for intent in purpose.intents:
        if not intent.implied and not (purpose.composite and "/" in step.argv[0] and intent.paths[:1] and not names):
            job = toolchains.spoken_as(intent.tool, intent.job)
            tool = next((name for name in names if PROSE_NAMES[name] is job), None)
            found.append(Spoken(job, tool, command, intent.tool in FORMAT_CHECKERS or intent.suite == "format"))
    return found
