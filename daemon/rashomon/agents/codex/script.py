"""What can honestly be read from the text of a code-mode script, and from what it printed."""

import re

import msgspec

from rashomon.agents import jsonl
from rashomon.agents.base import Json
from rashomon.agents.codex.tools import PATCH_START, json_object

MAX_STEPS = 100
# Every result of exec_command and write_stdin has this key.
RESULT_KEY = "wall_time_seconds"
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}

_LITERAL = re.compile(r"""//[^\n]*+|"(?>[^"\\\n]++|\\.)*+"?|'(?>[^'\\\n]++|\\.)*+'?|`(?>[^`\\]++|\\.)*+`?""", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_CALL = re.compile(r"\btools\.(\w{1,100})\(")
_FIELD = re.compile(r"(?:\b(\w{1,40})|\0(\d{1,9})\0)\s{0,9}:\s{0,9}(?:\0(\d{1,9})\0|(\d{1,18}))\s{0,9}[,}]")
_BRANCHES = re.compile(r"\b(?:if|for|while|switch|function|catch|return|exit)\b|=>|&&|\|\||\?")
_PRINTS_ITS_OWN_WORDS = re.compile(r"\b(?:text|notify)\([^;\n]{0,200}?\0")
_PRINTS_A_LITERAL = re.compile(r"\btext\(\0(\d{1,9})\0\)")
_STATUS_FIELD = re.compile(r"\$\{\w{1,40}\.(session_id|exit_code)\}")
_TRUNCATED = re.compile(r"\AWarning: truncated output [^\n]{0,99}\nTotal output lines: \d{1,9}\n\n")


class Step(msgspec.Struct, frozen=True):
    tool: str
    arguments: Json


class Script(msgspec.Struct, frozen=True):
    steps: list[Step]
    straight: bool  # nothing in it can skip a step
    relays: bool  # it prints what the tools return, and no words of its own
    may_forge: bool  # it could print something that looks like a tool's result
    labels: tuple[str, ...] = ()  # patterns for the lines of its own that it may print beside what it relays


def read_script(source: str) -> Script:
    literals: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if found[0].startswith("//"):
            return ""
        literals.append(found[0])
        return f"\0{len(literals) - 1}\0"

    code = _LITERAL.sub(set_aside, source.replace("\0", ""))
    patches = (_unquoted(literal) for literal in literals if PATCH_START in literal[:40])
    pieces = _CALL.split(code, MAX_STEPS)
    steps = []
    for tool, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        arguments: Json = {}
        if tool == "apply_patch":
            arguments["input"] = next(patches, "")
        else:
            for name, quoted_name, text, number in _FIELD.findall(rest.partition(")")[0]):
                value = _unquoted(literals[int(text)]) if text else int(number)
                arguments.setdefault(name or _unquoted(literals[int(quoted_name)]), value)
        steps.append(Step(tool, arguments))
    around_calls = pieces[0] + "".join(rest.partition(")")[2] for rest in pieces[2::2])
    printed = [_unquoted(literals[int(index)]) for index in _PRINTS_A_LITERAL.findall(around_calls)]
    labels = tuple(filter(None, map(_label, printed)))
    if len(labels) == len(printed):
        around_calls = _PRINTS_A_LITERAL.sub("", around_calls)
    relays = not _PRINTS_ITS_OWN_WORDS.search(around_calls)
    # What follows a lone call cannot skip it. After several, it may sort their outputs in ways that cannot be followed.
    straight = not _BRANCHES.search(pieces[0] if len(steps) == 1 else code)
    return Script(steps, straight, relays, RESULT_KEY in source, labels)


def _label(template: str) -> str | None:
    """A pattern for what a literal prints, if it has nothing filled in but a process's id or exit code."""
    pieces = _STATUS_FIELD.split(template)
    words, fields = pieces[::2], pieces[1::2]
    if any("${" in word for word in words) or len(set(fields)) < len(fields):
        return None
    holes = [rf"(?:(?P<{field}>-?\d{{1,18}})|undefined|null)" for field in fields]
    return "".join(re.escape(word) + hole for word, hole in zip(words, [*holes, ""], strict=True))


def relayed_result(script: Script, pieces: list[str]) -> Json:
    """What a script of one step passed on of its tool's result: the output, and any status in its labels."""
    result: Json = {}
    output = []
    for piece in pieces:
        if label := next(filter(None, (re.fullmatch(pattern, piece) for pattern in script.labels)), None):
            result |= {field: int(number) for field, number in label.groupdict().items() if number}
        elif own := printed_results([piece]) if not script.may_forge else None:
            result |= own[0]
        else:
            output.append(piece)
    return {"output": "\n".join(output)} | result


def printed_results(pieces: list[str]) -> list[Json]:
    """The tools' own result objects among what a script printed, in order."""
    found: list[Json] = []
    for piece in (_TRUNCATED.sub("", piece) for piece in pieces):
        if RESULT_KEY in piece and piece.startswith(("{", "[")):
            for value in jsonl.salvage(piece.encode())[0]:
                nested = [value] if RESULT_KEY in value else value.values()
                found += [result for result in nested if isinstance(result, dict) and RESULT_KEY in result]
    return found


def _unquoted(literal: str) -> str:
    if literal.startswith('"') and isinstance(text := json_object(f'{{"text":{literal}}}').get("text"), str):
        return text
    return _ESCAPE.sub(lambda found: ESCAPES.get(found[1], found[1]), literal[1:-1])
