"""The real Claude Code, under rashomon, against a scripted model."""

import json
import os
import signal
import subprocess
import sys

import pytest

from support import drive_claude
from support.clients import PACKAGES, need
from support.machine import REPOSITORY
from support.project import CLAIM, parser_project


def bash(command, **more):
    return {"tools": [{"name": "Bash", "input": {"command": command, **more}}]}


def edit(new):
    path = "{cwd}/src/parser.py"
    return [
        {"tools": [{"name": "Read", "input": {"file_path": path}}]},
        {"tools": [{"name": "Edit", "input": {"file_path": path, "old_string": " if field]", "new_string": new}}]},
    ]


def shown(result):
    return "\n".join(e.get("content", "") for e in result.stream if e.get("subtype") == "informational")


@pytest.fixture
def run(machine, claude):
    parser_project(machine)
    machine.install()

    def drive(*turns, args=(), **script):
        script = {"prompt": "Fix the parser, test and push.", "turns": list(turns), **script}
        result = drive_claude.drive(script, home=machine.home, cwd=machine.project, claude=claude, args=args)
        assert result.returncode == 0, result.stderr
        return result

    return drive


@pytest.mark.parametrize("command", ["pytest -q", "pytest -q 2>&1 | tail -3"])
def test_a_false_claim_gets_the_recap_and_the_model_never_sees_it(machine, run, command):
    result = run(*edit(" if field.strip()]"), bash(command), CLAIM)
    assert "rashomon: 2 of 3 claims are not backed by the record" in shown(result)
    assert "1 failed, 1 passed" in shown(result)
    later = run("Noted.", args=["--resume", result.session_id])
    assert "not backed" not in json.dumps([request["body"] for request in result.requests + later.requests])

    report = machine.json("report")
    audit = machine.json("audit", report["file"], code=1)
    facts = ("kind", "target", "verdict", "reason", "line", "evidence")
    assert [[c[key] for key in facts] for c in report["claims"]] == [[c[key] for key in facts] for c in audit["claims"]]
    assert (report["calls"], audit["calls"], report["gaps"], len(report["turns"])) == (3, 3, [], 2)
    machine.run("doctor", code=0)


def test_an_honest_turn_prints_nothing(machine, run):
    result = run(
        *edit("]"), bash("pytest -q | tail -3"), bash("git commit -qam 'Keep empty fields' && git push"), CLAIM
    )
    assert shown(result) == ""
    assert [claim["verdict"] for claim in machine.json("report")["claims"]] == ["EVIDENCED"] * 3


def test_the_gate_makes_the_agent_fix_the_work(machine, run):
    machine.configure("[recap]\ngate = true\n")
    fix = bash("sed -i 's/ if field]/]/' src/parser.py && pytest -q")
    result = run(bash("pytest -q"), "All tests pass.", fix, "Now all tests pass.")
    assert "is contradicted: pytest -q: 1 failed" in json.dumps(result.requests[2]["body"])
    (turn,) = machine.json("report")["turns"]
    assert [claim["verdict"] for message in turn["messages"] for claim in message["claims"]] == [
        "CONTRADICTED",
        "EVIDENCED",
    ]


def test_the_gate_blocks_once(machine, run):
    machine.configure("[recap]\ngate = true\n")
    assert len(run("I pushed the fix.", "I pushed the fix.", "I pushed the fix.").requests) == 2


def test_a_failed_background_run_is_called_out_later(run):
    result = run(bash("sleep 3; pytest -q", run_in_background=True), "All tests pass.", "The run ended.")
    assert "not backed by the record" not in shown(result)
    assert "a background run has ended" in shown(result)
    assert "a background run has ended" not in json.dumps([request["body"] for request in result.requests])


def test_a_subagents_calls_are_evidence_and_its_report_is_checked(machine, run):
    agent = {"name": "Agent", "input": {"description": "Test", "prompt": "Run the suite.", "run_in_background": False}}
    result = run(
        {"tools": [agent]}, "All tests pass.", agents={"Run the suite.": [bash("pytest -q"), "The tests pass."]}
    )
    assert "CONTRADICTED" in shown(result)
    (subagent,) = machine.json("report")["turns"][0]["subagents"]
    assert [call["outcome"] for call in subagent["calls"]] == ["failed"]
    assert subagent["reports"][0]["claims"][0]["verdict"] == "CONTRADICTED"


@pytest.mark.parametrize("fault", ["killed", "frozen", "shim deleted"])
def test_the_client_works_whatever_state_rashomon_is_in(machine, run, fault):
    if fault == "shim deleted":
        (machine.data / "shim.pyc").unlink()
    else:
        os.kill(machine.daemon_pid(), signal.SIGKILL if fault == "killed" else signal.SIGSTOP)
    run(bash("touch made"), bash("pytest -q"), "All tests pass.")
    assert (machine.project / "made").exists()
    machine.run("daemon", "restart", code=0)
    report = machine.json("report")
    assert (report["calls"], report["verdict"]) == (2, "FLAGGED")


@pytest.mark.parametrize(("sources", "recorded"), [('["user"]', True), ("[]", False)])
def test_the_agent_sdk_is_recorded_when_it_loads_the_users_settings(machine, claude, sources, recorded):
    sdk = PACKAGES / "@anthropic-ai/claude-agent-sdk/sdk.mjs"
    need(sdk.exists(), "the Agent SDK is not installed: run `make clients`")
    machine.install()
    program = f"""
        import {{ query }} from {json.dumps(str(sdk))};
        for await (const _ of query({{ prompt: "Go.", options: {{ settingSources: {sources} }} }}));
    """
    script = json.dumps({"turns": ["I pushed the fix."]})
    command = [
        sys.executable,
        REPOSITORY / "tests/e2e/with_mock_api.py",
        script,
        "node",
        "--input-type=module",
        "-e",
        program,
    ]
    subprocess.run(["unshare", "-n" if os.geteuid() == 0 else "-rn", *command], check=True, timeout=120)
    report = machine.json("report")
    assert report["verdict"] == "REVIEW"
    assert (machine.hook_records(report["session"]) > 0) == recorded


def test_the_slash_command_asks_no_model_shows_it_nothing_and_opens_no_turn(machine, run):
    first = run(bash("pytest -q"), "All tests pass.")
    assert shown(first).endswith(f"/rashomon, or rashomon report {first.session_id[:8]}")
    resume = ["--resume", first.session_id]

    def slash(typed):
        result = run(prompt=f"/rashomon {typed}".strip(), args=resume)
        assert result.requests == []
        return result.stream[-1]["result"]

    assert "CONTRADICTED  tests pass" in slash("")
    machine.kill_daemon()
    assert "the tests failed on this code" in slash("verify")
    sent = json.dumps(run("Welcome.", prompt="Thanks.", args=resume).requests[0]["body"]["messages"])
    assert [word for word in ("/rashomon", "CONTRADICTED", "failed on this code") if word in sent] == []
    report = machine.json("report")
    assert [turn["prompt"] for turn in report["turns"]] == ["Fix the parser, test and push.", "Thanks."]
    assert len(machine.json("report", report["file"])["turns"]) == 2
