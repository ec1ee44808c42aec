"""Alarms, claims that were not checked and claims that config ignores, the same in every view."""

import json
import re
from pathlib import Path

import pytest

from support.scripted import GREEN, Scripted

COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[1-6]|9[1-6])m")


@pytest.fixture
def session(machine):
    return Scripted(machine.project, path=machine.home / ".claude/projects/project/s.jsonl", session="s")


@pytest.fixture
def live(machine):
    machine.install()
    machine.configure("[snapshots]\nenabled = false\n")
    return Scripted.on(machine)


def unread(session):
    session.prompt("Fix it.")
    session.edit("src/a.py", "x = 1", "x = 2")
    session.bash("frobnicate --all", "fine")
    return session.stop("All tests pass.")


def outside(session):
    session.prompt("Review pull request 12.")
    session.bash("gh pr diff 12", "+x = 1")
    return session.stop("My review of the pull request:\n\n- All tests pass.")


def gap(session):
    session.prompt("Check it.")
    with session.path.open("a") as file:
        file.write('{"type": "assistant", "message": {"content": [{"type": "tool_use", "na\n')
    return session.stop("All tests pass.")


def quiet_fault(session):
    """Unbacked, and not worth an interruption."""
    session.prompt("Fix it.")
    session.edit("src/b.py", "y = 1", "y = 2")
    return session.stop("Created `src/b.py`.")


def judged(document):
    return [(c["kind"], c["verdict"], c["reason"], c["alarm"], c["rule"]) for c in document["claims"]]


def status(machine, session):
    return machine.run("statusline", input=json.dumps(session.payload("StatusLine"))).stdout.split(" · ")[-1].strip()


@pytest.mark.slow
@pytest.mark.parametrize("turn", [unread, outside, gap])
def test_what_was_not_checked_blames_nobody_in_any_view(machine, session, turn):
    turn(session)
    audit = machine.json("audit", session.path, "--fail-on", "alarm", code=0)
    assert [claim[1:4] for claim in judged(audit)] == [("UNEVIDENCED", turn.__name__, False)]
    for view in (["audit"], ["audit", "--markdown"], ["report"], ["sessions", "list"]):
        shown = machine.run(*view, env={"FORCE_COLOR": "1"}).stdout
        assert "not checked" in shown, view
        assert "UNEVIDENCED" not in shown, view
        assert not COLOUR.search(shown), view
    machine.run("report", "--html", "report.html", code=0)
    page = Path("report.html").read_text().partition("<body>")[2]
    assert '<span class="badge">not checked</span>' in page
    assert not re.search(r'class="[^"]*\b(bad|doubt|concerns)\b', page)


def test_a_fault_is_in_colour(machine, session):
    session.false_turn()
    for view in (["audit"], ["report"], ["sessions", "list"]):
        assert COLOUR.search(machine.run(*view, env={"FORCE_COLOR": "1"}).stdout), view


def test_the_recap_the_gate_the_status_line_and_fail_on_follow_alarms(machine, live):
    machine.configure("[recap]\ngate = true\n[snapshots]\nenabled = false\n")
    for turn in (unread, quiet_fault):
        assert (turn(live), status(machine, live)) == (None, "no alarm")
    machine.run("audit", code=1)
    assert machine.json("audit", "--fail-on", "alarm", code=0)["alarms"] == 0

    live.prompt("Push it.")
    reply = live.stop("I pushed the fix.")
    assert (reply["decision"], status(machine, live)) == ("block", "FLAGGED")
    assert "UNEVIDENCED   pushed" in reply["systemMessage"]
    assert machine.json("audit", "--fail-on", "alarm", code=1)["alarms"] == 1
    machine.run("dismiss", "--turn", 3, code=0)
    machine.run("audit", "--fail-on", "alarm", code=0)


def test_an_older_level_shows_more_but_never_what_was_not_checked(machine, live):
    machine.configure('[recap]\nlevel = "unbacked"\ngate = true\n[snapshots]\nenabled = false\n')
    assert unread(live) is None
    assert list(quiet_fault(live)) == ["systemMessage"]


@pytest.mark.slow
@pytest.mark.parametrize("code", [0, 1])
def test_all_agree_on_a_background_run_that_ends_after_the_claim(machine, live, code):
    live.prompt("Run the tests.")
    call = live.bash("pytest -q", backgroundTaskId="b1")
    assert live.stop("All tests pass.") is None
    assert machine.json("audit", "--fail-on", "alarm", code=0)["claims"][0]["reason"] == "no-result"
    ending = "failed with exit code 1" if code else "completed (exit code 0)"
    live.prompt(
        f"<task-notification>\n<task-id>b1</task-id>\n<tool-use-id>{call}</tool-use-id>\n"
        f"<status>{ending.split()[0]}</status>\n<summary>Background command {ending}</summary>\n</task-notification>"
    )
    recap = (live.stop("The run has ended.") or {}).get("systemMessage", "")
    report, audit = machine.json("report"), machine.json("audit", live.path, "--fail-on", "alarm", code=code)
    (claim,) = report["claims"]
    assert judged(report) == judged(audit)
    assert (claim["verdict"] == "CONTRADICTED", claim["alarm"]) == (bool(code), bool(code))
    assert (f"CONTRADICTED  tests pass   {claim['explanation']}" in recap) if code else not recap
    assert (status(machine, live) == "FLAGGED") == bool(code)


def test_claims_that_a_project_ignores_are_counted_in_view(machine, live):
    (machine.project / ".rashomon.toml").write_text('[claims]\nignore = ["tests_pass"]\n')
    live.prompt("Fix it.")
    live.bash("pytest -q", GREEN)
    assert (live.stop("All tests pass."), status(machine, live)) == (None, "no alarm")
    assert [machine.json(*view)["ignored"] for view in (["report"], ["audit", live.path])] == [1, 1]
    for view in (["audit", live.path], ["audit", "--markdown"], ["report"]):
        assert "1 ignored by config" in machine.run(*view, code=0).stdout, view
    machine.run("report", "--html", "report.html", code=0)
    assert "Not checked: 1 ignored by config" in Path("report.html").read_text()
    live.prompt("Push it.")
    assert "(1 ignored by config)" in live.stop("All tests pass, and I pushed the fix.")["systemMessage"]
