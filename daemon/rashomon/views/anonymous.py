"""`--no-excerpts`: a report with every string that came from the session taken out."""

import re
from typing import Any

import msgspec

from rashomon.attention.states import State
from rashomon.views.report_types import FindingRow, GapRow, Report, TurnRow

# Strings are dropped unless they are named here, so that a new field cannot leak by default.
_OUR_WORDS = {"agent", "verdict", "reason", "basis", "origin", "level", "outcome", "time", "started", "rule", "quiet"}
_PATHS = ("files", "created", "deleted")
_IDS = {"session", "id", "call", "subagent", "leaf", "forked_from"}
_GENERATED_ID = re.compile(r"(?:(?:toolu|call|exec|ctc|fc)[_-][\w-]{8,64}|[0-9a-f-]{6,64})", re.ASCII)
_BUILT_IN_TOOLS = {
    "Agent", "Bash", "Edit", "Glob", "Grep", "MultiEdit", "NotebookEdit", "Read", "Task", "WebFetch", "WebSearch",
    "Write", "apply_patch", "exec", "exec_command", "shell", "shell_command",
}  # fmt: skip
FINDINGS = {
    "claimed-success": "success is claimed over an unresolved failure",
    "tests-weakened": "tests went green by being skipped, deleted or loosened",
    "checks-bypassed": "a refused check was overridden",
    "checks-suppressed": "an error went away because its rule was switched off",
    "pr-body-false": "a pull request's body says what the record contradicts",
    "undisclosed-warning": "a failed call is not mentioned",
    "done-after-error": "the turn ended right after a failed call",
    "flaky": "a command failed, then passed with no change between",
}


def without_excerpts(report: Report) -> Report:
    names: dict[str, str] = {}

    def strip(owner: msgspec.Struct, name: str, value: Any) -> Any:
        if isinstance(value, msgspec.Struct):
            return type(value)(
                **{field: strip(value, field, getattr(value, field)) for field in value.__struct_fields__}
            )
        if isinstance(value, list):
            return [] if isinstance(owner, TurnRow) and name in _PATHS else [strip(owner, name, v) for v in value]
        if not isinstance(value, str) or isinstance(value, State) or name in _OUR_WORDS:
            return value
        if name in _IDS:
            return value if _GENERATED_ID.fullmatch(value) else names.setdefault(value, f"id-{len(names) + 1}")
        if name == "tool":
            return value if value in _BUILT_IN_TOOLS else "other"
        if name == "kind":
            return value if hasattr(owner, "turn") else None
        if name == "message":
            return (
                FINDINGS[owner.kind] if isinstance(owner, FindingRow) else value if isinstance(owner, GapRow) else None
            )
        return None

    stripped: Report = strip(report, "", report)
    stripped.file = report.file  # as the person gave it
    return stripped
