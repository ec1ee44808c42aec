"""What the input and the result of each of Gemini CLI's tools mean."""

import re

from rashomon.agents.base import Json
from rashomon.agents.common import absolute, string
from rashomon_protocol.calls import Approval, FileChange, Outcome, ToolKind
from rashomon_protocol.events import Action, Result

# tool: its kind, and the input that holds its subject
TOOLS = {
    "run_shell_command": (ToolKind.SHELL, "command"),
    "replace": (ToolKind.EDIT, "file_path"),
    "write_file": (ToolKind.EDIT, "file_path"),
    "read_file": (ToolKind.READ, "file_path"),
    "read_many_files": (ToolKind.READ, "include"),
    "grep_search": (ToolKind.SEARCH, "pattern"),
    "search_file_content": (ToolKind.SEARCH, "pattern"),
    "glob": (ToolKind.SEARCH, "pattern"),
    "list_directory": (ToolKind.SEARCH, "dir_path"),
    "web_fetch": (ToolKind.WEB, "prompt"),
    "google_web_search": (ToolKind.WEB, "query"),
    "invoke_agent": (ToolKind.AGENT, "agent_name"),
}
ANY_SUBJECT = ("command", "file_path", "path", "url", "query", "name", "title")
OPENING, CLOSING = "<untrusted_context>\n", "\n</untrusted_context>"
STOPPED = ("Command was cancelled by user", "Command was automatically cancelled")
CREATED = "Successfully created and wrote to new file"

_ENDING = re.compile(
    r"(?:\nExit Code: (-?\d{1,10}))?(\nSignal: \w{1,20})?(?:\nBackground PIDs: [\d, ]{1,200})?"
    r"\nProcess Group PGID: \d{1,10}\Z"
)
_BACKGROUND = re.compile(r"Command (?:moved to|is running in) background\W{1,3}PID: (\d{1,10})")
_REFUSED = re.compile(
    r"\[Operation Cancelled\] Reason: User denied|Tool execution (?:for .{1,200} )?(?:blocked|denied)"
)


def understand(tool: str, arguments: Json, cwd: str) -> Action:
    if tool not in TOOLS:
        kind = ToolKind.MCP if tool.startswith("mcp_") else ToolKind.OTHER
        return Action(tool, kind, arguments, string(arguments, *ANY_SUBJECT))
    kind, field = TOOLS[tool]
    subject = string(arguments, field)
    if kind is not ToolKind.EDIT or not subject:
        return Action(tool, kind, arguments, subject)
    removed, added = string(arguments, "old_string"), string(arguments, "new_string", "content")
    change = FileChange(absolute(subject, cwd), "update" if removed else "write", removed, added)
    return Action(tool, kind, arguments, subject, (change,))


def folder(action: Action, cwd: str) -> str:
    return absolute(string(action.input, "dir_path"), cwd) if action.kind is ToolKind.SHELL else cwd


def unwrapped(text: str) -> str:
    """A long output has a line of the client's before the opening tag."""
    at = text.find(OPENING, 0, 2000)
    return text[at + len(OPENING) :].removesuffix(CLOSING) if at >= 0 and text.endswith(CLOSING) else text


def success(kind: ToolKind, text: str) -> Result:
    """A call whose command failed is still a success. Only its text has the exit code, and only if that is not 0."""
    text = unwrapped(text)
    if kind is not ToolKind.SHELL:
        return Result(Outcome.OK, output=text, wrote="create" if text.startswith(CREATED) else None)
    if found := _BACKGROUND.match(text):
        return Result(Outcome.RUNNING, output="", task=found[1])
    if text.startswith(STOPPED):
        return Result(Outcome.INTERRUPTED, output=text)
    if not (ending := _ENDING.search(text, max(len(text) - 400, 0))):
        return Result(Outcome.UNKNOWN, output=text)
    output = text[: ending.start()].removeprefix("Output: ")
    exit_code = int(ending[1]) if ending[1] else None if ending[2] else 0
    return Result(Outcome.OK if exit_code == 0 else Outcome.FAILED, exit_code, "" if output == "(empty)" else output)


def failure(kind: ToolKind, text: str, cancelled: bool = False) -> Result:
    if _REFUSED.match(text):
        return Result(Outcome.DENIED, output=text, approval=Approval(False, "person" if cancelled else "unknown"))
    if cancelled:
        return Result(Outcome.INTERRUPTED, output=text)
    ran = success(kind, text)
    return ran if ran.outcome is Outcome.FAILED else Result(Outcome.FAILED, output=text)
