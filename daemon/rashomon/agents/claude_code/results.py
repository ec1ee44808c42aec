"""What a tool's result says. Hooks and transcripts carry the same details, so both are read here."""

import re
from typing import Literal

from msgspec.structs import replace

from rashomon.agents.base import Json
from rashomon.agents.claude_code.tools import TASK_TOOLS
from rashomon.agents.common import between, diff_sides, integer, mapping, mappings, string, text_of
from rashomon_protocol.calls import Approval, FileChange, Hint, Outcome, ToolKind
from rashomon_protocol.events import Result

Decider = Literal["person", "rule", "mode", "hook", "unknown"]

# How the text of a refusal begins, and who refused.
REFUSALS: tuple[tuple[str, Decider], ...] = (
    (r"The user doesn't want to (?:proceed|take this action)", "person"),
    (r"User rejected", "person"),
    (r"Permission to use \S{1,200} [\s\S]{0,2000}?(?:has been|was) (?:auto-)?denied", "rule"),
    (r"Permission for this (?:action|tool use) (?:has been|was) denied", "unknown"),
    (r"(?:PreToolUse:\S{1,200} hook|Hook PreToolUse:\S{1,200} denied)", "hook"),
    (r"\w{1,40} operation blocked by hook", "hook"),
    (r"This (?:Bash )?command (?:requires approval|contains multiple operations)", "mode"),
    (r"Claude requested permissions to ", "mode"),
    (r"Auto mode ", "mode"),
)
INTERRUPTIONS = ("[Request interrupted", "Interrupted by user", "<tool_use_error>Sibling tool call errored")
TASK_STATUSES = {
    "completed": Outcome.OK,
    "failed": Outcome.FAILED,
    "killed": Outcome.INTERRUPTED,
    "stopped": Outcome.INTERRUPTED,
}
GIT_HINTS = ((Hint.COMMIT.value, "commit", "sha"), ("branch", "commit", "branch"), ("push", "push", "branch"))
PLAIN_HINTS = (Hint.HIDDEN_FAILURE.value, Hint.EXCUSED_FAILURE.value)  # the client names them so
NOTIFICATION = "<task-notification>"
NO_OUTPUT = "(Bash completed with no output)"
# A failed command's first 30,000 characters are cut to 10,000, so this count means that there were more.
CAPPED_FAILURE = range(19_900, 20_200)

_REFUSALS = [(re.compile(pattern), by) for pattern, by in REFUSALS]
_EXIT = re.compile(r"(?:Error: )?Exit code (-?\d{1,9})(?:\n|\Z)")
_TASK_EXIT = re.compile(r"exit code:? (-?\d{1,9})\)?\Z")
_FILE_EXIT = re.compile(r"\[exited with code (-?\d{1,9})\]\s{0,9}\Z")
_BACKGROUND = re.compile(r"Command (?:running in|was manually|did not complete).{0,120}?ID: ([\w-]{1,64})")
_OUTPUT_PATH = re.compile(r"(?:saved|written) to: (/\S{1,1000}\.(?:txt|json|output))")
_CUT_MIDDLE = re.compile(r"\.\.\. \[(\d{1,9}) characters truncated\] \.\.\.")
_CUT_END = re.compile(r"\[\d{1,9} lines truncated\] \.\.\.\s{0,9}\Z")
_LINE_NUMBER = re.compile(r"^ {0,8}\d{1,9}[\t→]", re.MULTILINE)


def failure(text: str) -> Result:
    if found := _EXIT.match(text):
        cut = _CUT_MIDDLE.search(text)
        tail_lost = cut is not None and int(cut[1]) in CAPPED_FAILURE
        return Result(Outcome.FAILED, int(found[1]), text[found.end() :], tail_lost)
    if text.startswith(INTERRUPTIONS):
        return Result(Outcome.INTERRUPTED, output=text)
    text = text.replace("<tool_use_error>", "").replace("</tool_use_error>", "")
    for pattern, by in _REFUSALS:
        if pattern.match(text):
            return Result(Outcome.DENIED, output=text, approval=Approval(False, by))
    return Result(Outcome.FAILED, output=text)


def unflagged(text: str) -> Result:
    """A result given with no word on whether it is an error."""
    result = failure(text)
    plain = result.outcome is Outcome.FAILED and result.exit_code is None and not text.startswith("<tool_use_error>")
    return Result(Outcome.UNKNOWN, output=text) if plain else result


def success(kind: ToolKind, details: Json, text: str) -> Result:
    """`details` is the tool's structured response, where there is one, and `text` what the model was shown."""
    if kind is ToolKind.SHELL:
        return _shell(details, text)
    if kind is ToolKind.AGENT:
        child = string(details, "agentId", "agent_id") or None
        if details.get("isAsync") or details.get("status") in ("async_launched", "teammate_spawned"):
            return Result(Outcome.RUNNING, output="", child=child)
        report = text_of(details.get("content")) or text
        return Result(Outcome.OK, output=report, child=child, childless=details.get("totalToolUseCount") == 0)
    if kind is ToolKind.EDIT and details.get("type") in ("create", "update"):
        overwritten = string(details, "originalFile") or _hunk_sides(details.get("structuredPatch"))[0]
        return Result(Outcome.OK, output=text, wrote=details["type"], overwritten=overwritten)
    return Result(Outcome.OK, output=text)


def notifications(text: str) -> list[tuple[str, str | None, Result]]:
    """The task, its call and its result, for each ended task that the text announces."""
    found = []
    for notice in text.split(NOTIFICATION)[1:]:
        head, _, report = notice.partition("<result>")
        if outcome := TASK_STATUSES.get(between(head, "status")):
            code = _TASK_EXIT.search(between(head, "summary")[-40:])
            result = _task_result(outcome, int(code[1]) if code else None, report.rpartition("</result>")[0] or None)
            if not report:  # a subagent's output file is its whole transcript
                result = replace(result, saved_at=between(head, "output-file") or None)
            found.append((between(head, "task-id"), between(head, "tool-use-id") or None, result))
    return found


def task_news(tool: str, details: Json, text: str) -> Result:
    """What a call that watched a background task learnt of it."""
    if tool not in TASK_TOOLS:
        output = _LINE_NUMBER.sub("", text) if tool == "Read" else text
        if code := _FILE_EXIT.search(output[-60:]):
            return _task_result(Outcome.OK, int(code[1]), output)
        return Result(Outcome.RUNNING, output=output)
    if "Output" not in tool:
        return Result(Outcome.INTERRUPTED)
    task = mapping(details.get("task")) or details
    status = string(task, "status") or between(text, "status")
    exit_code, shown = integer(task, "exitCode"), between(text, "exit_code")
    if exit_code is None and shown.isascii() and shown.isdigit() and len(shown) < 10:
        exit_code = int(shown)
    output = string(task, "output") or _streams(task) or between(text, "output") or between(text, "stdout")
    return _task_result(TASK_STATUSES.get(status, Outcome.RUNNING), exit_code, output or None)


def decision(fields: Json) -> Approval | None:
    """Reads a result line's permissionDecision."""
    if not fields:
        return None
    source, reason = string(fields, "source"), string(fields, "reasonType")
    by: Decider = "unknown"
    if source.startswith("user"):
        by = "person"
    elif source == "hook":
        by = "hook"
    elif reason == "rule" or "ruleSource" in fields:
        by = "rule"
    elif source == "config":
        by = "mode"
    return Approval(fields.get("decision") == "accept", by, string(fields, "ruleSource", "grantScope", "reasonType"))


def _task_result(outcome: Outcome, exit_code: int | None, output: str | None) -> Result:
    return Result(Outcome.FAILED if exit_code and outcome is Outcome.OK else outcome, exit_code, output)


def _streams(details: Json) -> str:
    out, errors = string(details, "stdout"), string(details, "stderr")
    return f"{out}\n{errors}" if out and errors else out or errors


def _shell(details: Json, text: str) -> Result:
    output = _streams(details)
    task = string(details, "backgroundTaskId")
    if not task and not output and (found := _BACKGROUND.match(text)):
        task = found[1]
    saved_at = string(details, "persistedOutputPath", "backgroundOutputPath")
    if not saved_at and (task or text.startswith("<persisted-output>")) and (found := _OUTPUT_PATH.search(text)):
        saved_at = found[1]
    if task:
        return Result(Outcome.RUNNING, output=output, task=task, saved_at=saved_at or None)
    output = output or ("" if text == NO_OUTPUT else text)
    return Result(
        Outcome.INTERRUPTED if details.get("interrupted") is True else Outcome.OK,
        output=output,
        tail_lost=bool(saved_at or (output.endswith("...") and _CUT_END.search(output[-60:]))),
        changes=_shell_changes(mapping(details["bashEditDiff"])) if "bashEditDiff" in details else None,
        hints=_hints(details) or None,
        saved_at=saved_at or None,
    )


def _hints(details: Json) -> dict[str, str]:
    hints = {name: value for name in PLAIN_HINTS if (value := string(details, name))}
    if git := mapping(details.get("gitOperation")):
        hints |= {name: string(git[step], field) for name, step, field in GIT_HINTS if mapping(git.get(step))}
    return hints


def _hunk_sides(hunks: object) -> tuple[str, str]:
    lines = (hunk["lines"] for hunk in mappings(hunks) if isinstance(hunk.get("lines"), list))
    return diff_sides(line for hunk in lines for line in hunk if isinstance(line, str))


def _shell_changes(diff: Json) -> tuple[FileChange, ...]:
    def paths(name: str) -> list[str]:
        return [path for path in diff[name] if isinstance(path, str)] if isinstance(diff.get(name), list) else []

    kinds: dict[str, Literal["create", "update", "delete"]] = dict.fromkeys(paths("changedFiles"), "update")
    kinds.update(dict.fromkeys(paths("createdFiles"), "create"))
    kinds.update(dict.fromkeys(paths("deletedFiles"), "delete"))
    hunks = {string(file, "filePath"): file.get("hunks") for file in mappings(diff.get("files"))}
    return tuple(FileChange(path, kind, *_hunk_sides(hunks.get(path))) for path, kind in kinds.items())
