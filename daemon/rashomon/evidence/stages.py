"""Checks that show only in output: the commands that a task echoes, and the stages of a hook or of CI."""

import re
from functools import lru_cache

from rashomon.evidence import shell
from rashomon.evidence.facts import Intent, State
from rashomon.evidence.intents import recognise
from rashomon.evidence.task_names import FORMAT_WORDS, jobs_named
from rashomon.evidence.toolchains import PROSE_NAMES
from rashomon.evidence.words import name_words
from rashomon.patterns import compiled

MAX_STAGES = 40
_NAME = r"(?P<name>[\w@][\w :()/,.@-]{1,60}?)"
_PASSED = "Passed|passed|pass|PASS|ok|OK|success|SUCCESS|successful|succeeded|clean"
_FAILED = "Failed|failed|fail|FAIL|FAILED|failure|FAILURE"
_MARKS = r"(?:(?P<ok>[✓✔✅√])|(?P<bad>[✗✘✖❌🥊X]))\ufe0f? +"
_SIGNS = tuple("✓✔✅✗❌🥊")
_VERDICTS = (": pass", ": Pass", ": PASS", ": ok", ": OK", ": succe", ": SUCC", ": clean", ": fail", ": Fail", ": FAIL")
# Gates and a pattern for each way of naming a stage and its result.
_RESULTS = (
    (("....",), rf"{_NAME}\.{{4,}}+ ?(?:(?P<ok>{_PASSED})|(?P<bad>{_FAILED}))$"),  # pre-commit
    (("\tpass\t", "\tfail\t"), rf"{_NAME}\t(?:(?P<ok>pass)|(?P<bad>fail)|pending)\t"),  # gh pr checks
    (_SIGNS, rf"{_MARKS}{_NAME}(?: (?:{_PASSED}|{_FAILED})[.!]?| \([\d.]+ ?\w+\)| in \d\w+.{{0,30}})$"),
    (_VERDICTS, rf"{_NAME}: +(?:(?P<ok>{_PASSED})|(?P<bad>{_FAILED}))$"),
)  # fmt: skip
_ECHOED = (
    r"(?m)^(?:\[[\w:.-]{1,60}\] |[\w@/.-]{1,60}+[ :][\w:-]{1,40}: )?"
    r"(?:[$>+]|task: \[\S+\]) (?!@?[\w/.-]++@\d)(.{2,300})$"
)
_COMPLETED = r"(?m)^ *(?:\[(?:COMPLETED|SUCCESS)\]|✔) ([a-z].{1,200})$"
_ANNOUNCED = r"(?mi)^\W{0,12}(?:running|checking|run) ([\w :/-]{3,50})(?:\.\.\.|…|\W{0,8}$)"


def results(output: str) -> list[tuple[Intent, State, str]]:
    """Stages whose names speak of a check, with how each ended and the line that says so."""
    found = []
    for gates, pattern in _RESULTS:
        if any(gate in output for gate in gates):
            for match in compiled(rf"(?m)^ {{0,2}}{pattern}").scan(output):
                if len(match["name"].split()) <= 5:  # a longer one is the title of a test
                    state = State.PASSED if match["ok"] else State.FAILED if match["bad"] else State.UNREAD
                    found += _stage(match["name"], state, match[0])
    found += _from_json(output) if '"conclusion"' in output else []
    # One green leg of a matrix does not answer for the others.
    spoiled = {intent.job for intent, state, _ in found if state is not State.PASSED and not intent.suite}
    return [each for each in found if each[1] is not State.PASSED or each[0].job not in spoiled][:MAX_STAGES]


def _from_json(output: str) -> list[tuple[Intent, State, str]]:
    found = []
    for record in re.findall(r"\{[^{}]{1,1000}+\}", output):
        name, ending = (re.search(rf'"{key}": ?"([^"]+)"', record) for key in ("name", "conclusion"))
        if name and ending and ending[1].lower() in ("success", "failure"):
            state = State.PASSED if ending[1].lower() == "success" else State.FAILED
            found += _stage(name[1], state, f"{name[1]}: {ending[1]}")
    return found


def _stage(name: str, state: State, line: str) -> list[tuple[Intent, State, str]]:
    words = re.split(r"[^\w-]+", name.lower())
    tool = next((word for word in words if word in PROSE_NAMES), "")
    jobs = jobs_named(name) or ([PROSE_NAMES[tool]] if tool else [])
    suite = "" if FORMAT_WORDS.isdisjoint(name_words(name)) or "lint" in words else "format"
    intents = (Intent(job, tool if PROSE_NAMES.get(tool) is job else "", suite, implied=True) for job in jobs)
    return [(intent, state, line.strip()) for intent in intents]


def completed(output: str) -> list[Intent]:
    """Checks that a hook runner lists as done, by their commands."""
    return [intent for command in compiled(_COMPLETED).findall(output)[:MAX_STAGES] for intent in _intents(command)]


def begun(output: str, echoes_plainly: bool) -> list[Intent]:
    """Checks that the output says were started. make echoes its commands with no prompt before them."""
    commands = compiled(_ECHOED).findall(output)[:MAX_STAGES]
    if echoes_plainly:
        commands += [line for line in output.split("\n", 400)[:400] if len(line) < 200 and line[:1].isalpha()][
            :MAX_STAGES
        ]
    intents = [intent for command in commands for intent in _intents(command)]
    for name in compiled(_ANNOUNCED).findall(output)[:MAX_STAGES]:
        intents += [Intent(job) for job in jobs_named(name) if not name[0].isdigit()]
    return intents


def only_prints(output: str) -> bool:
    """Whether every command that a task echoed does nothing."""
    steps = [step for command in compiled(_ECHOED).findall(output)[:MAX_STAGES] for step in shell.parse(command)]
    return bool(steps) and all(step.name in ("echo", "true", "exit", ":") for step in steps)


@lru_cache(512)
def _intents(command: str) -> tuple[Intent, ...]:
    steps = shell.parse(command)
    # What a task runs with `|| true` may have failed unseen.
    purposes = (recognise(step.argv, {}) for step in steps if step.argv and step.on_failure == (len(steps), False))
    return tuple(intent for purpose in purposes if purpose for intent in purpose.intents)
