"""Running Claude Code one prompt at a time, with `claude -p`."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rashomon.agents.claude_code.tools import TASK_TOOLS
from rashomon.agents.control import Ask, RunOptions, RunStatus
from rashomon_protocol.calls import ToolKind
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    from rashomon.session.model import Call

LOCAL_SETTINGS: tuple[str, ...] = (".claude/settings.local.json",)
OUTER_SESSION: tuple[str, ...] = (
    "CLAUDECODE",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_PID",
)
# Input that is wording, a timeout or a handle: of any built-in tool, of some, and the tools that have nothing else.
INCIDENTAL = ("description", "timeout")
INCIDENTAL_BY_TOOL = {
    "Agent": ("prompt", "name", "resume", "model"),
    "WebFetch": ("prompt",),
    "TaskUpdate": ("taskId", "subject", "activeForm"),
}
ALL_INCIDENTAL = TASK_TOOLS | {
    "TodoWrite", "TaskCreate", "TaskGet", "AskUserQuestion", "ExitPlanMode", "SendMessage", "ScheduleWakeup",
    "CronDelete",
}  # fmt: skip
PERMISSION_MODES = ("default", "manual", "acceptEdits", "auto", "bypassPermissions", "dontAsk", "plan")


def check(options: RunOptions) -> None:
    if options.permission_mode not in (None, *PERMISSION_MODES):
        raise RashomonError(f"Claude Code's permission modes are {', '.join(PERMISSION_MODES)}")


def flags(options: RunOptions, ask: Ask) -> list[str]:
    chosen = [f"--allowedTools={tool}" for tool in options.allow]
    if options.model:
        chosen += ["--model", options.model]
    if options.permission_mode:
        chosen += ["--permission-mode", options.permission_mode]
    return chosen if options.mcp else [*chosen, "--strict-mcp-config"]


def arguments(flags: Sequence[str], resume: str | None, budget: float | None) -> list[str]:
    # The client's own budget starts from nothing in each process, so it gets what is left.
    limit = ["--max-budget-usd", f"{max(budget, 1e-6):.6f}"] if budget is not None else []
    return [
        "-p",
        "--output-format",
        "stream-json",
        "--verbose",
        *flags,
        *limit,
        *(["--resume", resume] if resume else []),
    ]


def observe(event: dict[str, Any], status: RunStatus) -> None:
    if isinstance(session := event.get("session_id"), str):
        status.session = session
    if event.get("subtype") == "informational" and isinstance(notice := event.get("content"), str):
        status.notice = notice
    if event.get("type") != "result":
        return
    status.finished = True
    status.refused |= {str(denial.get("tool_use_id")) for denial in event.get("permission_denials") or ()}
    status.out_of_budget |= event.get("subtype") == "error_max_budget_usd"
    if event.get("is_error"):
        status.error = str(
            event.get("result") or "; ".join(map(str, event.get("errors") or ())) or event.get("subtype")
        )
    elif event.get("terminal_reason") == "hook_stopped":
        status.error = status.notice or "a hook stopped the turn"


def flag_that_allows(call: "Call", status: RunStatus, options: RunOptions) -> str | None:
    # No flag overrides the person's deny rules or hooks.
    if call.id not in status.refused or (call.approval and call.approval.by in ("rule", "hook")):
        return None
    return f"--allow {shlex.quote(call.tool)}"


def essence(call: "Call") -> tuple[str, dict[str, Any]]:
    tool = "Agent" if call.kind is ToolKind.AGENT else call.tool
    asked = {} if tool in ALL_INCIDENTAL else call.asked_input or call.input
    # An MCP tool's `description` may be the very thing that it is asked to store.
    dropped = () if call.kind is ToolKind.MCP else (*INCIDENTAL, *INCIDENTAL_BY_TOOL.get(tool, ()))
    return tool, {name: value for name, value in asked.items() if name not in dropped}
