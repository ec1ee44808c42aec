"""Which checks a task runner's command or a script sets out to run, as far as names tell."""

import posixpath
import re
from typing import NamedTuple

from msgspec.structs import replace

from rashomon.evidence import paths, task_names
from rashomon.evidence.facts import Intent, Job, Purpose
from rashomon.evidence.selection import FORWARDED, select
from rashomon.evidence.shell.wrappers import Argv
from rashomon.evidence.task_names import CHORE_WORDS, FORMAT_WORDS, JOB_OF_WORD, PLAIN_WORDS, UMBRELLA_WORDS
from rashomon.evidence.toolchains.model import TaskRunner
from rashomon.evidence.words import name_words

_SKIPS_TESTS = ("-DskipTests", "-DskipTests=true", "-Dmaven.test.skip=true", "-Dmaven.test.skip")
_JVM_PHASES_WITH_TESTS = ("build", "package", "install", "verify", "check")


class Request(NamedTuple):
    """What a task runner was asked for."""

    tasks: list[str]
    rest: list[str]  # options, and the tasks' own arguments
    folder: str
    many: bool


def request(name: str, runner: TaskRunner, arguments: Argv) -> Request:
    many, folder = runner.many or _chains_tasks(name, arguments), ""
    tasks: list[str] = []
    rest: list[str] = []
    words = iter(arguments)
    for word in words:
        option, equals, given = word.partition("=")
        if word == "--":
            rest += words
        elif option in runner.chdir.split():
            folder = (given if equals else next(words, "")).removesuffix("pom.xml").strip("*.")
        elif option in runner.lists.split() and equals:
            tasks += given.split(",")
        elif word in runner.valued.split():
            rest += (word, next(words, ""))
        elif word[:1] == "-" or equals or (tasks and not many):
            rest.append(word)
        elif tasks or word not in runner.verbs.split():
            tasks += word.split(",") if runner.lists else [word]
    if name == "nx" and tasks[:1] == [*arguments[:1]]:  # `nx test web` names a project, not a second task
        tasks, rest = tasks[:1], tasks[1:] + rest
    return Request(tasks, rest, folder, many)


def _chains_tasks(name: str, arguments: Argv) -> bool:
    """`just lint test` names two recipes, and `just test unit` one."""
    if name == "just":
        return len({JOB_OF_WORD.get(word) for word in arguments} - {None}) == len(arguments) > 1
    return (name, *arguments[:1]) == ("mix", "do") or (name == "mise" and ":::" in arguments)


def of_tasks(name: str, runner: TaskRunner, asked: Request) -> Purpose:
    tasks, rest, folder, _ = _in_module(asked) if name.startswith("gradle") else asked
    tasks = ["test" if task == "t" or (name == "tox" and re.match(r"py\d", task)) else task for task in tasks]
    purposes = [_named(task, tuple(rest)) for task in tasks or [runner.default]]
    intents = [intent for purpose in purposes for intent in purpose.intents]
    if runner.language == "jvm":
        intents = _jvm_intents(intents, tasks, rest)
    if name in ("make", "gmake") and tasks and not intents and not any(map(task_names.has_meaning, tasks)):
        intents = [Intent(Job.BUILD, implied=True)]
    umbrella, formats = any(each.umbrella for each in purposes), any(each.formats for each in purposes)
    return moved(Purpose(tuple(intents), True, umbrella, formats), folder)


def _in_module(asked: Request) -> Request:
    """Gradle's `:core:test` is `test` in the folder `core`."""
    modules = {task.rpartition(":")[0] for task in asked.tasks} - {""}
    if len(modules) != 1 or not all(":" in task or task == "clean" for task in asked.tasks):
        return asked
    folder = posixpath.join(asked.folder, modules.pop().strip(":").replace(":", "/"))
    return asked._replace(tasks=[task.rpartition(":")[2] for task in asked.tasks], folder=folder)


def _jvm_intents(intents: list[Intent], tasks: list[str], rest: list[str]) -> list[Intent]:
    """Maven's and Gradle's later phases run the earlier ones."""
    if any(task.rpartition(":")[2] in _JVM_PHASES_WITH_TESTS for task in tasks):
        jobs = {intent.job for intent in intents}
        intents = intents + [
            select(Intent(job), FORWARDED._replace(operands=""), tuple(rest))
            for job in (Job.BUILD, Job.TESTS)
            if job not in jobs
        ]
    if intents:
        intents = intents + [Intent(job, implied=True) for job in (Job.BUILD, Job.TYPES)]
    if any(word in _SKIPS_TESTS for word in rest) or ("test" in rest and not {"-x", "--exclude-task"}.isdisjoint(rest)):
        return [intent for intent in intents if intent.job is not Job.TESTS]
    return intents


def moved(purpose: Purpose, folder: str) -> Purpose:
    if not folder:
        return purpose
    return replace(purpose, intents=tuple(replace(intent, folder=folder) for intent in purpose.intents))


def of_script(argv: Argv) -> Purpose:
    script = argv[0]
    name = posixpath.basename(script)
    if paths.is_test(name) and paths.language(name) != "shell" and "." in name and not name.startswith("run"):
        return Purpose((Intent(Job.TESTS, paths=(posixpath.normpath(script),)),), composite=True)
    folder = posixpath.basename(posixpath.dirname(script))
    runs_folder = folder in paths.TEST_FOLDERS and re.fullmatch(r"(?:run|runner|run[-_]?all|all)(?:\.\w+)?", name)
    purpose = _named(f"test {folder}" if runs_folder else name, argv[1:])
    if not purpose.intents and not purpose.umbrella and argv[1:] and argv[1] in JOB_OF_WORD:
        return _named(argv[1], argv[2:])  # ./dev test
    # A long name is a one-off script that happens to have the word in it.
    loose = len([word for word in name_words(name) if word not in PLAIN_WORDS]) > 2 or script.startswith(paths.SCRATCH)
    intents = tuple(replace(intent, implied=loose) for intent in purpose.intents)
    return replace(purpose, intents=intents, umbrella=purpose.umbrella and not loose)


def _named(task: str, arguments: Argv) -> Purpose:
    words = name_words(task)
    job = task_names.job_of(words)
    if not FORMAT_WORDS.isdisjoint(words) and not job:
        checks = "check" in words or any(word.startswith("--check") for word in arguments)
        return Purpose((Intent(Job.LINT, suite="format"),) if checks else (), composite=True, formats=not checks)
    if not CHORE_WORDS.isdisjoint(words):
        return Purpose(composite=True)
    if not job:
        return Purpose(composite=True, umbrella=not UMBRELLA_WORDS.isdisjoint(words))
    if not {word.partition("=")[0] for word in arguments}.isdisjoint(FORWARDED.inert.split()):
        return Purpose(inert=True)
    intent = Intent(job, suite=task_names.suite_of(words))
    intent = select(intent, FORWARDED, arguments) if job is Job.TESTS else intent
    return Purpose((intent,), composite=True, formats="fix" in words or "--fix" in arguments)
