"""What the input and the result of each of Copilot CLI's tools mean."""

import re

from msgspec.structs import replace

from rashomon.agents.codex.tools import PATCH_START, edit, exited, read_patch
from rashomon.agents.common import absolute, mapping, string
from rashomon_protocol.calls import FileChange, Outcome, ToolKind
from rashomon_protocol.events import Action, Result

# tool: its kind, and the input that holds its subject
TOOLS = {
    "bash": (ToolKind.SHELL, "command"),
    "powershell": (ToolKind.SHELL, "command"),
    "local_shell": (ToolKind.SHELL, "command"),
    "edit": (ToolKind.EDIT, "path"),
    "create": (ToolKind.EDIT, "path"),
    "view": (ToolKind.READ, "path"),
    "grep": (ToolKind.SEARCH, "pattern"),
    "rg": (ToolKind.SEARCH, "pattern"),
    "glob": (ToolKind.SEARCH, "pattern"),
    "web_fetch": (ToolKind.WEB, "url"),
    "web_search": (ToolKind.WEB, "query"),
    "task": (ToolKind.AGENT, "description"),
}
ANY_SUBJECT = ("command", "path", "url", "query", "skill", "description")

_STATUS = re.compile(r"(?:\A|\n)<([^<>\n]{1,600})>\s{0,9}\Z")
_EXIT = re.compile(r"with exit code (-?\d{1,10})\Z")
_SHELL = re.compile(r"command .{0,60}?shellId: (\S{1,200}?)\.?(?: |\Z)")
_SAVED = re.compile(r"Output too large[^\n]{0,60}? Saved to: ([^\n]{1,1000})")


def understand(tool: str, given: object, cwd: str) -> Action:
    """An MCP tool's name is its server's and its own, with a hyphen between. No built-in tool's has one."""
    arguments = {"input": given} if isinstance(given, str) else mapping(given)
    patch = string(arguments, "input", "patch")
    if tool in ("apply_patch", "edit") and PATCH_START in patch:
        return edit("apply_patch", arguments, read_patch(patch, cwd))
    if tool not in TOOLS:
        return Action(tool, ToolKind.MCP if "-" in tool else ToolKind.OTHER, arguments, string(arguments, *ANY_SUBJECT))
    kind, field = TOOLS[tool]
    subject = string(arguments, field)
    if kind is not ToolKind.EDIT or not subject:
        return Action(tool, kind, arguments, subject)
    removed, added = string(arguments, "old_str"), string(arguments, "new_str", "file_text")
    change = FileChange(absolute(subject, cwd), "write" if tool == "create" else "update", removed, added)
    return Action(tool, kind, arguments, subject, (change,))


def shell_result(text: str) -> Result:
    """The client's last line says how a command stands. A call whose command failed is still a success."""
    if not (found := _STATUS.search(text, max(len(text) - 700, 0))):
        return Result(Outcome.UNKNOWN, output=text)
    output, status = text[: found.start()], found[1]
    if code := _EXIT.search(status):
        result = exited(int(code[1]), output)
    elif status.startswith("command ") and status.endswith(" stopped"):
        result = Result(Outcome.INTERRUPTED, output=output)
    elif shell := _SHELL.match(status):
        result = Result(Outcome.RUNNING, output=output, task=shell[1])
    else:
        result = Result(Outcome.UNKNOWN, output=text)
    saved = _SAVED.match(text)
    return replace(result, tail_lost=True, saved_at=saved[1]) if saved else result


def success(kind: ToolKind, text: str) -> Result:
    return shell_result(text) if kind is ToolKind.SHELL else Result(Outcome.OK, output=text)
