"""Running Codex one prompt at a time, with `codex exec`. It grants by sandbox, not by tool."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rashomon.agents.control import Ask, RunOptions, RunStatus
from rashomon_protocol.calls import FileChange, Outcome, ToolKind
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    from rashomon.session.model import Call

LOCAL_SETTINGS: tuple[str, ...] = ()
OUTER_SESSION: tuple[str, ...] = ("CODEX_THREAD_ID",)
# Tools whose whole input is wording, timeouts and handles.
ALL_INCIDENTAL = {
    "update_plan", "request_user_input",
    "spawn_agent", "send_message", "send_input", "followup_task", "wait_agent", "close_agent", "interrupt_agent",
}  # fmt: skip
AGENT_NAMESPACE = "collaboration"  # hooks put it before the tool's name
READ_ONLY, WORKSPACE, FULL = SANDBOXES = "read-only", "workspace-write", "danger-full-access"
WORKSPACE_TOOLS = ("Bash", "exec_command", "shell", "apply_patch", "Edit", "Write", "Read")
# Plugins and apps bring MCP servers that the config does not list.
NO_BUNDLED_SERVERS = ("-c", "features.plugins=false", "-c", "features.apps=false")
REFUSALS = ("approval request failed", "Read-only file system")


def check(options: RunOptions) -> None:
    if options.permission_mode not in (None, *SANDBOXES):
        raise RashomonError(f"Codex's permission modes are its sandboxes: {', '.join(SANDBOXES)}")
    if other := [tool for tool in options.allow if tool not in WORKSPACE_TOOLS]:
        raise RashomonError(
            f"Codex cannot allow {other[0]} alone. `--allow Bash` or `--allow apply_patch` lets it write in the copy; "
            f"--permission-mode takes {', '.join(SANDBOXES)}"
        )


def _sandbox(options: RunOptions) -> str | None:
    return options.permission_mode or (WORKSPACE if set(options.allow) - {"Read"} else None)


def flags(options: RunOptions, ask: Ask) -> list[str]:
    chosen = ["--model", options.model] if options.model else []
    if sandbox := _sandbox(options):
        chosen += ["--sandbox", sandbox]
    if options.mcp:
        return chosen
    try:
        names = [server["name"] for server in json.loads(ask([*NO_BUNDLED_SERVERS, "mcp", "list", "--json"]))]
    except (ValueError, KeyError, TypeError) as error:
        raise RashomonError("Codex did not list its MCP servers, so they cannot be left out: pass --mcp") from error
    off = ",".join(f"{json.dumps(name, ensure_ascii=False)}={{enabled=false}}" for name in names)
    return [*chosen, *NO_BUNDLED_SERVERS, *(["-c", f"mcp_servers={{{off}}}"] if names else [])]


def arguments(flags: Sequence[str], resume: str | None, budget: float | None) -> list[str]:
    return ["exec", "--json", "--skip-git-repo-check", *flags, *(["resume", resume] if resume else []), "-"]


def observe(event: dict[str, Any], status: RunStatus) -> None:
    match event:
        case {"type": "thread.started", "thread_id": str(thread)}:
            status.session = thread
        case {"type": "turn.completed"}:
            status.finished = True
        case {"type": "turn.failed", "error": {"message": str(message)}}:
            status.finished, status.error = True, message


def flag_that_allows(call: "Call", status: RunStatus, options: RunOptions) -> str | None:
    sandbox = _sandbox(options)
    if sandbox == FULL or call.outcome is Outcome.OK or (call.approval and call.approval.by in ("rule", "hook")):
        return None
    if call.outcome is not Outcome.DENIED and not any(refusal in call.output for refusal in REFUSALS):
        return None
    return f"--permission-mode {FULL if sandbox == WORKSPACE else WORKSPACE}"


def essence(call: "Call") -> tuple[str, dict[str, Any]]:
    """One command or patch has a different name and input in hooks, in scripts and in direct calls."""
    if call.kind is ToolKind.SHELL:
        return "exec_command", {"cmd": call.subject, "workdir": call.cwd}
    if call.kind is ToolKind.EDIT and call.changes:
        return "apply_patch", {change.path: _change(change) for change in call.changes}
    tool = call.tool.removeprefix(AGENT_NAMESPACE)
    return tool, {} if tool in ALL_INCIDENTAL else call.input


def _change(change: FileChange) -> dict[str, str | None]:
    if change.kind == "delete":
        return {"kind": change.kind}
    sides = {"removed": change.removed.rstrip("\n"), "added": change.added.rstrip("\n")}
    return {"kind": change.kind, "moved_from": change.moved_from, **sides}
