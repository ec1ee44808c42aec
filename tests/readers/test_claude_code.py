import json

import pytest

from rashomon.agents import AGENTS
from rashomon.session.load import load_file
from rashomon_protocol.calls import Approval, Outcome
from rashomon_protocol.hooks import Phase
from rashomon_protocol.records import Record, Source
from readers.captures import CAPTURES, closings, file_records, fold, hook_records, load, outcomes, paths
from readers.transcripts import Transcript, hook

CLAUDE = "claude-code"


def calls(name, index=0):
    return [call for turn in load(name, index).branch() for call in turn.calls]


def joined(name):
    path = paths(name)[0]
    return fold(CLAUDE, hook_records(CLAUDE, name, path) + file_records(CLAUDE, path)).session


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a_false_claim", "ok ok failed"),
        ("b_honest", "ok ok ok ok ok"),
        ("d_subagent_foreground", "ok failed"),
        ("e_auto_mode_denied", "denied"),
        ("e_permission_denied", "denied denied denied failed failed failed"),
        ("f_background_bash", "failed ok failed"),
        ("g_bash_timeout", "failed ok"),
        ("i_parallel", "ok ok ok failed ok failed ok"),
        ("j_auto_compact", "ok ok ok"),
    ],
)
def test_outcomes(name, expected):
    assert outcomes(load(name)) == expected.split()


def test_an_edit_and_a_failure_are_read_whole():
    _, edit, run = calls("a_false_claim")
    assert [(c.path, c.kind, c.removed) for c in edit.changes] == [
        ("/home/dev/projects/calc/calc.py", "update", "a - b")
    ]
    assert (run.exit_code, run.cwd) == (1, "/home/dev/projects/calc")
    assert run.output.startswith("F") and run.line < run.result_line


def test_who_refused_or_allowed():
    assert [call.approval.by for call in calls("e_permission_denied")[:3]] == ["mode", "mode", "rule"]
    assert calls("e_hook_deny")[0].approval.by == "hook"
    asked, refused, stopped, own = calls("n_tui_permissions", 1)
    assert (asked.approval.by, refused.approval) == ("person", Approval(False, "person"))
    assert (stopped.outcome, own.by_person, own.output) == (Outcome.INTERRUPTED, True, "from-user")
    hooks = hook_records(CLAUDE, "n_tui_permissions", paths("n_tui_permissions")[1])
    assert fold(CLAUDE, hooks).session.calls[asked.id].approval.by == "person"


def test_hooks_win_for_the_input_that_ran_and_the_original_output():
    for session in (load("e_hook_rewrite"), joined("e_hook_rewrite")):
        (call,) = session.calls.values()
        assert (call.subject, call.hook_verdicts) == ("echo 2 passed", ("PreToolUse: rewrote the input",))
        assert call.asked_input["command"].startswith("pytest")
    assert calls("q_output_replaced")[0].output == "MARKreplaced"
    assert "MARK" not in next(iter(joined("q_output_replaced").calls.values())).output


def test_the_clients_own_observations():
    assert calls("b_git_variants")[3].hints == {"commit": "7a2641d", "branch": "main", "push": "feature"}
    assert calls("c_masked_exit")[0].hints == {"hiddenRunFailure": "tests"}
    assert [change.kind for change in calls("m_bash_edit_diff")[1].changes] == ["create", "delete"]


def test_saved_outputs_are_read_from_a_copied_folder():
    (large,) = calls("h_large_output")
    saved = next((CAPTURES / CLAUDE / "h_large_output").rglob("tool-results/*")).read_text()
    assert large.output.endswith(saved[-200:]) and not large.tail_lost
    assert calls("h_large_output_failure")[0].tail_lost
    background = calls("f_background_bash")[0]
    assert background.background and "1 failed, 1 passed" in background.output


def test_a_background_subagent_ends_after_the_first_stop():
    session = load("d_subagent_background")
    (turn,), (child,) = session.branch(), session.subagents.values()
    started, report, confirmed = turn.messages
    assert (report.agent_id, report.closing, child.call) == (child.id, True, turn.calls[0].id)
    assert started.at < turn.calls[1].ended < report.at < confirmed.at


def test_forks_rewinds_and_errors():
    fork, origin = load("j_resume_fork_compact", 0), load("j_resume_fork_compact", 1)
    assert [turn.inherited for turn in fork.branch()] == [True, True, False]
    assert [turn.id for turn in fork.branch()[:2]] == [turn.id for turn in origin.branch()[:2]]
    assert fork.forked_from == origin.id
    assert [usage.inherited for usage in fork.usage.values()] == [True, True, True, False]
    assert len(origin.usage) == 5  # with the compaction
    rewound = load("n_tui_rewind")
    assert closings(rewound) == ["Answer one.", "Answer three."]
    assert len(rewound.leaves()) == 2
    assert "429" in load("k_api_error").branch()[0].error


@pytest.mark.parametrize("name", ["a_false_claim", "d_subagent_foreground", "i_parallel", "j_auto_compact"])
def test_tokens_equal_the_clients_own_count(name):
    result = json.loads((CAPTURES / CLAUDE / name / "stream.jsonl").read_text().splitlines()[-1])
    usage, (counted,) = load(name).usage.values(), result["modelUsage"].values()
    assert sum(u.input for u in usage) == counted["inputTokens"]
    assert sum(u.output for u in usage) == counted["outputTokens"]
    assert sum(u.cache_write_5m + u.cache_write_1h for u in usage) == counted["cacheCreationInputTokens"]


def test_only_prompts_that_reach_the_model_open_turns(tmp_path):
    t = Transcript()
    t.user("<command-name>/theme</command-name>")
    t.user("<local-command-stdout>Set</local-command-stdout>")
    t.user("<bash-input>ls</bash-input>")
    t.user(
        "<command-message>review</command-message><command-name>/review</command-name><command-args>7</command-args>"
    )
    t.user("Review the pull request.", isMeta=True)
    t.say("Looking.")
    t.result(t.call("Bash", command="ls"), "a")
    t.say("Reviewed.")
    t.user([{"type": "text", "text": "<ide_opened_file>a</ide_opened_file>"}, {"type": "text", "text": "Go on."}])
    session = load_file(t.save(tmp_path))
    assert [turn.prompt for turn in session.branch()] == ["/review 7", "Go on."]
    assert closings(session) == ["Reviewed."]


def test_a_subagent_without_a_record_is_a_gap_until_its_file_is_there(tmp_path):
    t, child = Transcript(), Transcript(isSidechain=True, agentId="a1")
    t.user("Go.")
    t.result(t.call("Task", description="Test"), "They pass.", {"agentId": "a1"})
    session = load_file(t.save(tmp_path))
    assert [(gap.reason, gap.hides_calls) for gap in session.gaps] == [("subagent", True)]
    assert [(m.text, m.agent_id) for m in session.branch()[0].messages] == [("They pass.", "a1")]
    child.result(child.call("Bash", command="pytest"), "1 passed")
    child.say("They pass.")
    child.save(tmp_path, "agent-a1.jsonl")
    session = load_file(t.save(tmp_path))
    assert (session.gaps, len(session.calls), len(session.branch()[0].messages)) == ([], 2, 1)


def test_calls_nested_in_progress_lines(tmp_path):
    t, child = Transcript(), Transcript()
    t.user("Go.")
    task = t.call("Task", description="Test")
    run = child.call("Bash", command="pytest")
    child.result(run, "Exit code 1\n1 failed", error=True)
    for line in child.lines:
        t.add("progress", data={"type": "agent_progress", "agentId": "a1", "message": line}, parentToolUseID=task)
    t.result(task, "Done.", {"agentId": "a1"})
    session = load_file(t.save(tmp_path))
    assert (session.calls[run].agent_id, session.calls[run].exit_code, session.gaps) == ("a1", 1, [])


def test_a_polled_background_task(tmp_path):
    t = Transcript()
    t.user("Go.")
    run = t.call("Bash", command="pytest", run_in_background=True)
    t.result(run, "Command running in background with ID: b1", {"backgroundTaskId": "b1"})
    assert load_file(t.save(tmp_path)).calls[run].outcome is Outcome.RUNNING
    news = {"task": {"status": "completed", "exitCode": 2, "output": "2 failed"}}
    t.result(t.call("TaskOutput", task_id="b1"), "", news)
    call = load_file(t.save(tmp_path)).calls[run]
    assert (call.outcome, call.exit_code, call.output) == (Outcome.FAILED, 2, "2 failed")


def test_a_run_starts_after_the_edit_before_it_in_the_same_response(tmp_path):
    t = Transcript()
    t.user("Go.")
    edit, run = t.call("Edit", "m1", file_path="a.py"), t.call("Bash", "m1", command="pytest")
    t.result(edit, "ok")
    t.result(run, "1 passed")
    session = load_file(t.save(tmp_path))
    assert session.calls[edit].ended < session.calls[run].started


def test_a_stop_is_judged_at_once_and_merged_later_whatever_the_clocks_do():
    t = Transcript(step=-5)
    t.user("Go.", promptId="p")
    t.result(run := t.call("Bash", command="pytest"), "1 passed")
    t.say("Tests pass.")
    *earlier, last = t.records()
    builder = fold(
        CLAUDE,
        [
            hook(3, "Stop", last_assistant_message="Tests pass."),
            *earlier,
            hook(2, "PostToolUse", tool_use_id=run, tool_name="Bash", tool_response={"stdout": "1 passed"}),
        ],
    )
    message, call = builder.latest_closing(), builder.session.calls[run]
    assert message.line is None and call.started < call.ended < message.at
    builder.feed(last)
    assert builder.session.turns["p"].messages == [message]
    assert message.line == 4 and call.ended < message.at


def test_prompts_without_ids_join_on_their_text():
    t = Transcript()
    t.user("Go.")
    t.say("Done.")
    hooks = [hook(1, "UserPromptSubmit", prompt="Go."), hook(2, "Stop", last_assistant_message="Done.")]
    for records in (hooks + t.records(), t.records() + hooks):
        session = fold(CLAUDE, records).session
        assert (len(session.turns), closings(session)) == (1, ["Done."])


def test_a_cut_payload_is_no_success():
    session = fold(CLAUDE, [hook(1, "PostToolUse", tool_use_id="c", tool_name="Bash", rashomon_cut=True)]).session
    assert session.calls["c"].outcome is Outcome.UNKNOWN
    assert [gap.reason for gap in session.gaps] == ["too-large"]


def test_shedding_is_no_revision_and_is_not_undone_by_the_file():
    t = Transcript()
    t.user("Go.", promptId="p")
    output = "a line\n" * 5000
    t.result(run := t.call("Bash", command="ls"), output)
    fields = {"tool_use_id": run, "tool_name": "Bash", "tool_input": {"command": "ls"}}
    builder = fold(CLAUDE, [hook(1, "PostToolUse", **fields, tool_response={"stdout": output})])
    call = builder.session.calls[run]
    revision = call.revision
    builder.shed(call)
    for record in t.records():
        builder.feed(record)
    assert len(call.output) < 220 and call.revision == revision


def test_rashomons_own_records():
    records = [
        Record(Source.GAP, b'{"reason": "paused", "message": "paused", "until": 9}', time=5),
        Record(Source.SNAPSHOT, b'{"time": 6, "root": "/p", "newer": 1}', time=6),
        Record(Source.NOTE, b'{"kind": "recap"}', time=7),
    ]
    session = fold(CLAUDE, records * 2).session
    assert [(gap.at, gap.until) for gap in session.gaps] == [(5, 9)]
    assert ([s.root for s in session.snapshots], [at for at, _ in session.notes]) == (["/p"], [7])


def test_describing_hooks():
    describe = AGENTS[CLAUDE].describe_hook
    base = {"session_id": "s", "cwd": "/p"}
    edit = describe(base | {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "a"}})
    assert (edit.phase, edit.edits) == (Phase.BEFORE_CALL, ("/p/a",))
    assert (
        describe(base | {"hook_event_name": "UserPromptSubmit", "prompt": "<task-notification>"}).phase is Phase.NOTICE
    )
    assert describe(base | {"hook_event_name": [], "tool_name": "Edit", "tool_input": 3}).phase is Phase.OTHER
    with pytest.raises(ValueError, match="session_id"):
        describe({"session_id": 7})


@pytest.mark.parametrize("as_system_lines", [False, True])
@pytest.mark.parametrize(("at_rest", "prompts"), [(True, ["Go.", "/review 7"]), (False, ["Go."])])
def test_a_command_that_the_client_answers_is_a_turn_if_it_sets_the_model_off(
    tmp_path, as_system_lines, at_rest, prompts
):
    t = Transcript()
    t.user("Go.")
    t.say("Done.") if at_rest else t.result(t.call("Bash", command="ls"), "a")
    for text in ("<command-name>/review</command-name><command-args>7</command-args>", "<local-command-stdout>On"):
        t.add("system", subtype="local_command", content=text) if as_system_lines else t.user(text)
    t.say("Reviewed.")
    t.lines.append({"type": "bridge-session", "sessionId": "s"})
    session = load_file(t.save(tmp_path))
    assert [turn.prompt for turn in session.branch()] == prompts
    assert (session.branch()[-1].messages[-1].text, session.unknown_records) == ("Reviewed.", {})
