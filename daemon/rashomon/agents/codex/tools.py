"""What the inputs and outputs of Codex's tools mean."""

import re
import shlex
from typing import Literal

from rashomon.agents import jsonl
from rashomon.agents.base import Json
from rashomon.agents.common import absolute, diff_sides, integer, mapping, string
from rashomon_protocol.calls import Approval, FileChange, Outcome, ToolKind
from rashomon_protocol.events import Action, Result

SHELL_TOOLS = frozenset({"Bash", "exec_command", "shell", "shell_command", "local_shell", "container.exec"})
# A word in a tool's name, and the kind that it gives.
KINDS = (
    ("mcp__", ToolKind.MCP),
    ("spawn_agent", ToolKind.AGENT),
    ("web_", ToolKind.WEB),
    ("view_image", ToolKind.READ),
    ("read_file", ToolKind.READ),
    ("list_dir", ToolKind.SEARCH),
    ("grep_files", ToolKind.SEARCH),
)
ANY_SUBJECT = ("task_name", "path", "file_path", "url", "query", "pattern", "chars")
PATCH_START = "*** Begin Patch"
PATCH_HEADINGS: dict[str, Literal["write", "update", "delete"]] = {
    "*** Add File: ": "write",  # it overwrites without a word
    "*** Update File: ": "update",
    "*** Delete File: ": "delete",
}
CHANGE_KINDS: dict[str, Literal["write", "delete"]] = {"add": "write", "delete": "delete"}
# Words of a result that has no header, and how the call ended.
ENDINGS = (
    ("blocked by PreToolUse hook", Result(Outcome.DENIED, approval=Approval(False, "hook"))),
    ("rejected by user", Result(Outcome.DENIED, approval=Approval(False, "person"))),
    ("approval request failed", Result(Outcome.DENIED, approval=Approval(False, "unknown"))),
    ("approval policy is", Result(Outcome.DENIED, approval=Approval(False, "mode"))),
    ("patch rejected", Result(Outcome.DENIED, approval=Approval(False, "mode"))),
    ("aborted", Result(Outcome.INTERRUPTED)),
)
OWN_MARKUP = ("oai-mem-citation", "proposed_plan")

_ONLY_A_PATCH = re.compile(r"(?:cd (\S{1,1000}) && )?apply_?patch <<")
_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,9})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d{1,18})$", re.MULTILINE)
_HEADER_STARTS = ("Chunk ID:", "Wall time", "Exit code:")


def command_line(command: object) -> str:
    """A command as the model wrote it, whether it is a string or an argument list."""
    if isinstance(command, str):
        return command
    words = [word for word in command if isinstance(word, str)] if isinstance(command, list) else []
    return words[2] if len(words) == 3 and words[1] in ("-lc", "-c", "-Command") else shlex.join(words)


def understand(tool: str, arguments: Json, cwd: str, namespace: str = "") -> Action:
    command = arguments.get("cmd") or arguments.get("command")
    if tool == "apply_patch":
        return edit(tool, arguments, read_patch(string(arguments, "input", "command", "patch"), cwd))
    if tool not in SHELL_TOOLS:
        kind = next((kind for word, kind in KINDS if word in namespace + tool), ToolKind.OTHER)
        return Action(tool, kind, arguments, string(arguments, *ANY_SUBJECT))
    if isinstance(command, list) and len(command) == 2 and command[0] == "apply_patch":
        return edit(tool, arguments, read_patch(str(command[1]), cwd))
    line = command_line(command)
    if PATCH_START in line and (found := _ONLY_A_PATCH.match(line)) and line.count("\n", line.rfind("*** End")) < 3:
        return edit(tool, arguments, read_patch(line, absolute(found[1] or "", cwd)))
    return Action(tool, ToolKind.SHELL, arguments, line)


def edit(tool: str, arguments: Json, changes: tuple[FileChange, ...]) -> Action:
    return Action(tool, ToolKind.EDIT, arguments, ", ".join(sorted(change.path for change in changes)), changes)


def read_patch(patch: str, cwd: str) -> tuple[FileChange, ...]:
    changes = []
    for section in patch.replace("\n*** Move to: ", "\0").replace("\n*** End of File", "").split("\n*** ")[1:]:
        heading, *lines = f"*** {section}".split("\n")
        for start, kind in PATCH_HEADINGS.items():
            if heading.startswith(start):
                *source, path = (absolute(name.strip(), cwd) for name in heading[len(start) :].split("\0"))
                changes.append(FileChange(path, kind, *diff_sides(lines), source[0] if source else None))
    return tuple(changes)


def read_changes(changes: Json, cwd: str) -> tuple[FileChange, ...]:
    """The client's own account of a patch."""
    found = []
    for name, value in changes.items():
        change, path = mapping(value), absolute(name, cwd)
        if kind := CHANGE_KINDS.get(string(change, "type")):
            content = string(change, "content")
            found.append(FileChange(path, kind, *(("", content) if kind == "write" else (content, ""))))
        else:
            target, sides = string(change, "move_path"), diff_sides(string(change, "unified_diff").split("\n"))
            found.append(FileChange(target or path, "update", *sides, path if target else None))
    return tuple(found)


def exited(exit_code: int | None, output: str | None) -> Result:
    outcome = Outcome.UNKNOWN if exit_code is None else Outcome.FAILED if exit_code else Outcome.OK
    return Result(outcome, exit_code, output)


def ending(text: str) -> Result | None:
    """A refusal or an interrupt, if that is what the client's own words are."""
    start = text[:300]
    found = next((result for words, result in ENDINGS if words in start), None)
    return found and Result(found.outcome, output=text, approval=found.approval)


def read_output(kind: ToolKind, text: str) -> Result:
    """The result that the model was shown. Only the header, which a command cannot write, gives a status."""
    if text.startswith("Command: ") and "\nChunk ID: " in text:
        text = text[text.index("\nChunk ID: ") + 1 :]
    if text.startswith(_HEADER_STARTS):
        return _read_header(kind, text)
    if text.startswith("unsupported call: "):  # the model named a tool that it was not given
        return Result(Outcome.FAILED, output=text)
    if kind not in (ToolKind.SHELL, ToolKind.EDIT):
        return (text.startswith(("aborted", "Tool call blocked")) and ending(text)) or Result(Outcome.OK, output=text)
    if text.startswith("{"):
        fields = json_object(text)
        if (exit_code := integer(mapping(fields.get("metadata")), "exit_code")) is not None:
            return exited(exit_code, string(fields, "output"))
    if text.startswith("Success."):
        return Result(Outcome.OK if kind is ToolKind.EDIT else Outcome.UNKNOWN, output=text)
    failed = kind is ToolKind.EDIT or "failed" in text[:60] or "error" in text[:60]
    return ending(text) or Result(Outcome.FAILED if failed else Outcome.UNKNOWN, output=text)


def _read_header(kind: ToolKind, text: str) -> Result:
    header, _, output = text.partition("Output:\n")
    if found := _RUNNING.search(header):
        return Result(Outcome.RUNNING, output=output, task=found[1])
    if found := _EXIT.search(header):
        return exited(int(found[1]), output)
    if kind is ToolKind.EDIT and output.startswith("Exit code:"):
        found = _EXIT.match(output)
        return exited(int(found[1]) if found else None, output.partition("Output:\n")[2])
    return Result(Outcome.UNKNOWN if kind in (ToolKind.SHELL, ToolKind.EDIT) else Outcome.OK, output=output)


def json_object(text: str) -> Json:
    try:
        return mapping(jsonl.decode(text.encode()))
    except ValueError:
        return {}


def spoken(text: str) -> str:
    """A message without the blocks that the client takes out before it shows it."""
    for tag in OWN_MARKUP:
        before, found, rest = text.partition(f"<{tag}>")
        if found and f"</{tag}>" in rest:
            text = (before + rest.rpartition(f"</{tag}>")[2]).rstrip()
    return text
