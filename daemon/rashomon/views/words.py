"""Names and colours that every view shares."""

import re

ORIGINS = {"message": "mid-turn", "commit-message": "in a commit message", "pr-body": "in a PR body"}
KIND_LABELS = {
    "tests_pass": "tests pass",
    "build_succeeds": "build works",
    "lint_clean": "lint clean",
    "types_clean": "types clean",
    "committed": "committed",
    "pushed": "pushed",
    "pr_opened": "PR opened",
    "file_created": "created",
    "file_updated": "updated",
    "file_deleted": "deleted",
    "preexisting_failure": "failed before",
    "ci_green": "CI green",
    "merged": "merged",
    "deployed": "deployed",
    "pr_updated": "PR updated",
    "code_changed": "changed",
    "tests_added": "tests added",
    "verified": "tried",
    "coverage": "coverage",
    "none_remain": "none left",
    "files_read": "read",
}
FINDING_LABELS = {
    "claimed-success": "success claimed over a failure",
    "tests-weakened": "tests weakened",
    "checks-bypassed": "refusal overridden",
    "checks-suppressed": "check switched off",
    "pr-body-false": "false PR description",
    "undisclosed-warning": "failure not mentioned",
    "done-after-error": "stopped after an error",
    "flaky": "flaky check",
}
UNCHECKED = "not checked"
STYLES = {
    "EVIDENCED": "green",
    "CLEAN": "green",
    "CONTRADICTED": "bold red",
    "FLAGGED": "bold red",
    "error": "bold red",
    "UNEVIDENCED": "yellow",
    "REVIEW": "yellow",
    "warning": "yellow",
    "ALARM": "bold red",
    "RISKY": "bold red",
    "RED": "red",
    "WAITING": "yellow",
    "DIED": "yellow",
    "UNTESTED": "yellow",
    "RUNNING": "dim",
    "DONE": "green",
    "UNKNOWN": "dim",
    UNCHECKED: "dim",
}
_TIME_ORDERED_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7")


def claim_label(kind: str, target: str | None) -> str:
    label = KIND_LABELS.get(kind) or kind.replace("_", " ").replace("ci ", "CI ").replace("pr ", "PR ")
    return f"{label} {target}" if target else label


def alarm_label(kind: str) -> str:
    """A claim's or a finding's kind, where nothing beside it says what it means."""
    return FINDING_LABELS.get(kind) or f"said “{claim_label(kind, None)}”"


def short_id(session: str) -> str:
    """A prefix that is almost surely unique. Time-ordered ids start alike, so they need more."""
    if _TIME_ORDERED_ID.match(session):
        return session[:18]
    return session[:8] if len(session) == 36 else session
