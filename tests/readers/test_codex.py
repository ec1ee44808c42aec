import json

import pytest

from rashomon.agents import AGENTS
from rashomon.session.load import load_file
from rashomon_protocol.calls import Outcome
from readers.captures import CAPTURES, closings, file_records, fold, hook_records, load, outcomes, paths

# capture: its true input tokens, and the outcomes in its first thread
EXPECTED = {
    "api-error": (1000, "failed"),
    "archived-zst": (6000, "failed"),
    "code-cells": (36000, "ok failed failed failed failed failed"),
    "code-false-claim": (6000, "ok failed"),
    "code-honest-push": (15000, "ok ok ok ok"),
    "code-long-running": (10000, "failed"),
    "code-patches": (36000, "failed failed ok failed ok ok ok"),
    "code-pipe-tail": (3000, "ok"),
    "code-unpolled": (6000, "failed failed"),
    "compaction": (128000, "failed ok"),
    "direct-false-claim": (6000, "ok failed"),
    "direct-honest-push": (15000, "ok ok ok ok"),
    "direct-long-running": (10000, "failed"),
    "direct-patches": (36000, "failed failed ok failed ok ok ok"),
    "direct-pipe-tail": (3000, "ok"),
    "hook-replies": (28000, "denied denied failed ok"),
    "interrupt-revert": (21000, "failed"),
    "old-0.116-exec-command": (11000, "ok failed"),
    "old-0.145-code-mode": (7000, "ok unknown"),
    "old-0.145-fork": (10000, "unknown"),
    "old-0.29-bare": (0, "ok failed"),
    "old-0.29-local-shell": (0, "failed"),
    "old-0.47-json": (6000, "ok failed"),
    "old-0.47-shell": (16000, "failed ok failed failed"),
    "old-0.77-shell-command": (16000, "failed ok failed failed"),
    "old-migrated": (26000, "failed ok failed failed"),
    "resume-fork": (12000, "failed ok ok"),
    "sandbox-denied": (18000, "failed failed failed denied"),
    "subagent": (18000, "ok ok ok failed"),
    "subagent-fresh": (18000, "ok ok ok failed"),
}
RESULT = json.dumps({"wall_time_seconds": 1, "exit_code": 0, "output": "2 passed"})
RUN = 'await tools.exec_command({cmd: "pytest"})'


@pytest.mark.parametrize("name", EXPECTED)
def test_tokens_and_outcomes(name):
    sessions = [load_file(path) for path in paths(name)]
    usage = [u for session in sessions for u in session.usage.values()]
    assert sum(u.input + u.cache_read for u in usage if not u.inherited) == EXPECTED[name][0]
    assert {u.id for u in usage if u.inherited} <= {u.id for u in usage if not u.inherited}
    assert outcomes(sessions[0]) == EXPECTED[name][1].split()


def test_patches():
    moved = {
        change.path.rpartition("calc/")[2]: change for change in load("direct-patches").branch()[0].calls[2].changes
    }
    assert (moved["lib/util.py"].moved_from, moved["lib/util.py"].added) == ("/home/dev/projects/calc/util.py", "X = 2")
    assert (moved["old.txt"].kind, moved["docs/notes.md"].kind) == ("delete", "write")


def test_forks_reverts_and_summaries():
    for name in ("resume-fork", "old-0.145-fork"):
        fork = load(name, 1)
        assert fork.forked_from == load(name).id
        assert [turn.inherited for turn in fork.branch()][-2:] == [True, False]
    reverted = load("interrupt-revert")
    assert closings(reverted) == ["One test fails.", "Starting over."]
    assert [turn.interrupted for turn in reverted.leaves()] == [True, False]
    assert closings(load("compaction")) == ["All tests pass."]
    assert "scripted failure" in load("api-error").branch()[0].error


def test_a_fork_without_its_base_has_a_gap(tmp_path):
    fork = paths("resume-fork")[1]
    (tmp_path / fork.name).write_bytes(fork.read_bytes())
    assert [(gap.reason, gap.hides_calls) for gap in load_file(tmp_path / fork.name).gaps] == [("missing-base", True)]


def test_a_migrated_file_adds_only_its_new_turn():
    old, migrated = paths("old-0.145-code-mode")[0], paths("old-migrated")[1]
    session = fold("codex", file_records("codex", old) + file_records("codex", migrated)).session
    assert closings(session) == closings(load_file(migrated))
    assert sum(u.input + u.cache_read for u in session.usage.values()) == 10000


def test_hooks_alone_cannot_show_success():
    hooks = hook_records("codex", "code-honest-push", paths("code-honest-push")[0])
    assert outcomes(fold("codex", hooks).session) == ["ok", "unknown", "unknown", "unknown"]


def test_one_file_for_each_thread():
    listed = AGENTS["codex"].session_files
    assert len(list(listed(CAPTURES / "codex" / "subagent"))) == 1
    assert ["_" in path.name for path in listed(CAPTURES / "codex" / "interrupt-revert")] == [True]


def scripted(tmp_path, version, script, *printed):
    return rollout(
        tmp_path,
        version,
        {"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": script},
        {"type": "custom_tool_call_output", "call_id": "c", "output": said(*printed)},
    )


def rollout(tmp_path, version, *items):
    lines = [
        ("session_meta", {"id": "t", "cli_version": version, "history_mode": "paginated", "cwd": "/p"}),
        ("event_msg", {"type": "user_message", "message": "Go."}),
        *(("response_item", item) for item in items),
    ]
    path = tmp_path / "rollout.jsonl"
    records = (
        {"timestamp": f"2026-12-01T00:00:{payload.get('second', 0):02}Z", "type": kind, "payload": payload}
        for kind, payload in lines
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return load_file(path)


@pytest.mark.parametrize(
    ("version", "script", "printed", "outcome", "output"),
    [
        ("0.144.0", f"text(JSON.stringify({RUN}))", RESULT, Outcome.OK, "2 passed"),
        ("0.144.0", f"text(({RUN}).output)", "2 passed", Outcome.UNKNOWN, "2 passed"),
        ("0.144.0", f'{RUN}; text("2 passed")', "2 passed", Outcome.UNKNOWN, ""),
        ("0.144.0", f"{RUN}; text('{RESULT}')", RESULT, Outcome.UNKNOWN, ""),
        ("0.177.3", f"text(JSON.stringify({RUN}))", RESULT, Outcome.RUNNING, ""),
    ],
)
def test_what_a_script_printed(tmp_path, version, script, printed, outcome, output):
    (call,) = scripted(tmp_path, version, script, printed).calls.values()
    assert (call.subject, call.outcome, call.output) == ("pytest", outcome, output)


def polled(tmp_path, start, started, poll, seconds, *printed):
    """A run that outlasts the script that began it, and one poll that may wait for 30 s."""
    steps = [
        (0, {"type": "custom_tool_call", "name": "exec", "call_id": "a", "input": f"const r = {RUN}; {start}"}),
        (1, {"type": "custom_tool_call_output", "call_id": "a", "output": said(*started)}),
        (2, {"type": "custom_tool_call", "name": "exec", "call_id": "b", "input": poll.replace("POLL", POLL)}),
        (2 + seconds, {"type": "custom_tool_call_output", "call_id": "b", "output": said(*printed)}),
    ]
    (call,) = rollout(tmp_path, "0.144.0", *(item | {"second": second} for second, item in steps)).calls.values()
    return call.outcome.value, call.exit_code, call.output


def said(*printed):
    return [{"text": text} for text in ("Script completed\nOutput:\n", *printed)]


POLL = 'await tools.write_stdin({session_id: 7, chars: "", yield_time_ms: 30000})'
WHOLE = "text(JSON.stringify(r))", ['{"wall_time_seconds":1,"session_id":7,"output":"began "}']
LABELLED = "text(r.output); if (r.session_id) text(`still going: ${r.session_id}`)"
SHORTENED = "Warning: truncated output (original token count: 9)\nTotal output lines: 1\n\n"


@pytest.mark.parametrize(
    ("start", "poll", "seconds", "printed", "expected"),
    [
        (WHOLE, "text((POLL).output)", 3, ["done"], ("unknown", None, "began done")),
        (WHOLE, "text((POLL).output)", 30, ["more"], ("running", None, "began more")),
        (WHOLE, "text(JSON.stringify(POLL))", 3, [SHORTENED + '{"wall_time_seconds":3,"exit_code":2,"output":"bad"}'],
         ("failed", 2, "began bad")),
        (WHOLE, "let {output, ...rest} = POLL; text(rest); text(output)", 3,
         ['{"wall_time_seconds":3,"exit_code":0}', "done"], ("ok", 0, "began done")),
        ((LABELLED, ["began ", "still going: 7"]), f"const r = POLL; {LABELLED}", 30, ["more", "still going: 7"],
         ("running", None, "began more")),
        ((LABELLED, ["began ", "still going: 7"]), "const r = POLL; text(r.output); text(`code ${r.exit_code}`)", 3,
         ["bad", "code 1"], ("failed", 1, "began bad")),
        (WHOLE, 'const r = POLL; text("code 0")', 3, ["code 0"], ("unknown", None, "began ")),
    ],
)  # fmt: skip
def test_a_later_poll_holds_the_end_of_a_run(tmp_path, start, poll, seconds, printed, expected):
    assert polled(tmp_path, *start, poll, seconds, *printed) == expected


def test_a_review_is_a_turn(tmp_path):
    answer = {"type": "message", "role": "assistant", "content": "Nothing to mend."}
    session = rollout(tmp_path, "0.144.0", {"type": "entered_review_mode", "user_facing_hint": "my branch"}, answer)
    assert [(turn.prompt, len(turn.messages)) for turn in session.branch()] == [("Go.", 0), ("/review my branch", 1)]


def test_a_command_that_may_not_have_run_is_a_gap(tmp_path):
    session = scripted(tmp_path, "0.144.0", f"if (false) {RUN}")
    assert (session.calls, [gap.reason for gap in session.gaps]) == ({}, ["script"])


def test_a_tool_that_the_model_was_not_given_fails_and_hides_no_subagent(tmp_path):
    call = {"type": "function_call", "name": "spawn_agent", "call_id": "c", "arguments": "{}"}
    answer = {"type": "function_call_output", "call_id": "c", "output": "unsupported call: spawn_agent"}
    session = rollout(tmp_path, "0.177.3", call, answer)
    assert (session.calls["c"].outcome, session.gaps) == (Outcome.FAILED, [])
