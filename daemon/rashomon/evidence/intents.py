"""Which checks a step sets out to run."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from rashomon.evidence import tasks
from rashomon.evidence.facts import Intent, Job, Purpose
from rashomon.evidence.selection import FORWARDED, select, short
from rashomon.evidence.shell.wrappers import SHELLS, Argv, program, unwrap
from rashomon.evidence.task_names import FORMAT_WORDS, JOB_OF_WORD
from rashomon.evidence.toolchains import FORMATTERS, TASK_RUNNERS, TOOLS
from rashomon.evidence.toolchains.model import Tool

INTERPRETERS = SHELLS | {"python", "node", "bun", "tsx", "ts-node", "ruby", "php", "perl", "pwsh", "powershell"}
ALWAYS_INERT = frozenset({"--help", "-h", "--version", "-V", "-version", "--dry-run", "--just-print"})
_PROGRAMS = {*TOOLS, *FORMATTERS, *TASK_RUNNERS, *INTERPRETERS}
_CLASS_PATHS = ("-cp", "-classpath", "--class-path", "-p", "--module-path")
_FIXING = ("--fix", "--write", "--apply", "-a", "-A")


def recognise(argv: Argv, configured: Mapping[Argv, Sequence[str]]) -> Purpose | None:
    """None for a program that is neither a known tool nor a task or script."""
    words = tuple(word.removeprefix("./") for word in argv)
    for start, jobs in configured.items():
        if start in (words[: len(start)], words[1 : len(start) + 1] if program(argv[0]) in INTERPRETERS else None):
            if not ALWAYS_INERT.isdisjoint(argv):
                return Purpose(inert=True)
            intents = (select(Intent(Job(job)), FORWARDED, argv[len(start) + (start[0] != words[0]) :]) for job in jobs)
            return Purpose(tuple(intents), composite=True)
    return _recognise(argv)


def _recognise(argv: Argv) -> Purpose | None:
    name = program(argv[0])
    readers = (_of_tool, _of_task_runner, _of_formatter, _of_java, _of_interpreter, _of_script)
    found = next(filter(None, (reader(name, argv) for reader in readers)), None)
    return Purpose(inert=True) if found and not ALWAYS_INERT.isdisjoint(argv) else found


def _of_tool(name: str, argv: Argv) -> Purpose | None:
    arguments, folder = tuple(word for word in argv[1:] if word[:1] != "+"), ""  # `+` picks cargo's toolchain
    if name == "go" and arguments[:1] == ("-C",) and arguments[1:]:
        folder, arguments = arguments[1], arguments[2:]
    for tool in TOOLS.get(name, ()):
        verbs = tuple(tool.words.split()[1:])
        rest = arguments[len(verbs) :]
        options = {word.partition("=")[0] for word in rest}
        if arguments[: len(verbs)] == verbs and not (tool.needs and options.isdisjoint(tool.needs.split())):
            return _purpose(tool, select(Intent(tool.job, tool.name or name, folder=folder), tool, rest), options)
    return None


def _purpose(tool: Tool, main: Intent, options: set[str]) -> Purpose:
    inert = not options.isdisjoint(tool.inert.split())
    if inert and not (tool.implies and options & {"--no-run", "-c"}):  # those two still compile
        return Purpose(inert=True)
    implied = [Intent(job, main.tool, paths=main.paths, folder=main.folder, implied=True) for job in tool.implies]
    fixes = not options.isdisjoint(_FIXING) and tool.job is Job.LINT
    return Purpose((*([] if inert else [main]), *implied), formats=fixes)


def _of_task_runner(name: str, argv: Argv) -> Purpose | None:
    name = "npm" if name == "node" and "--run" in argv else name
    if (runner := TASK_RUNNERS.get(name)) is None:
        return None
    asked = tasks.request(name, runner, argv[1:])
    first = next(iter(asked.tasks), "")
    if name in ("make", "gmake", "just", "task") and not {"-n", "-l", "--list", "-q"}.isdisjoint(asked.rest):
        return Purpose(inert=True)
    if first in runner.own.split() and argv[1] != "run":
        return None
    # `pnpm vitest run` and `bun script.ts` name a program, not a task.
    if not asked.many and (first == "exec" or program(first) in _PROGRAMS or "/" in first):
        inner = unwrap((name, "exec", *asked.rest) if first == "exec" else (first, *asked.rest)).argv
        found = _recognise(inner) if inner[0] != name else None
        if found or first not in JOB_OF_WORD:
            return found and tasks.moved(found, asked.folder)
    return tasks.of_tasks(name, runner, asked)


def _of_formatter(name: str, argv: Argv) -> Purpose | None:
    verb = next((word for word in argv[1:] if word[:1] != "-"), "")
    return Purpose(formats=True) if name in FORMATTERS or verb in FORMAT_WORDS else None


def _of_java(name: str, argv: Argv) -> Purpose | None:
    """A test class that is run by its `main`, or JUnit's launcher."""
    if name != "java":
        return None
    arguments = argv[1:]
    words = [word for before, word in pairwise(("", *arguments)) if word[:1] != "-" and before not in _CLASS_PATHS]
    main = posixpath.basename(words[0]).removesuffix(".java") if words else ""
    name = main.rpartition(".")[2]
    if "junit" in main:
        whole = not {"--scan-classpath", "--scan-class-path"}.isdisjoint(arguments)
        chosen = () if whole else short(words[1:])
    elif re.fullmatch(r"(?:Run)?(?:All)?Tests?(?:Runner|Suite|Main)?", name):
        chosen = ()
    elif re.match(r"Test[A-Z]|\w+Tests?$", name):
        chosen = (name,)
    else:
        return None
    return Purpose((Intent(Job.TESTS, names=chosen),), composite=True)


def _of_interpreter(name: str, argv: Argv) -> Purpose | None:
    at = next((at for at, word in enumerate(argv) if at and word[:1] != "-"), None) if name in INTERPRETERS else None
    if at is None or {"-c", "-e", "-n", "-p", "-", "--check"} & {*argv[1:at]}:
        return None
    return _of_tool(program(argv[at]), argv[at:]) or tasks.of_script(argv[at:])


def _of_script(name: str, argv: Argv) -> Purpose | None:
    is_script = "/" in argv[0] or name.endswith((".sh", ".ps1")) or argv[0] == "build"  # `python -m build`
    return tasks.of_script(argv) if is_script else None
