"""`inbox`, and the same facts in `report` and the status line, with a daemon and its snapshots."""

import json
import os
import subprocess
import time

import pytest
from rich.cells import cell_len

from rashomon.record.library import Library
from rashomon.views.document import build_report
from support.checked import Checking, calc_repository
from support.scripted import Scripted
from support.working import sh


def filed(machine, cwd=None):
    session = Scripted.on(machine)
    session.send, session.cwd = None, str(cwd or machine.project)
    return session


def test_the_worst_come_first_and_fit_the_screen(machine):
    assert "No session in the last 1d" in machine.run("inbox", code=0).stdout
    odd = machine.home / "it's a $(touch made) shop"
    odd.mkdir()
    liar, untested, done, old = filed(machine, odd), filed(machine), filed(machine), filed(machine)
    liar.false_turn()
    untested.prompt("買い物かごを直して \x1b[2J" * 20)
    untested.edit("src/cart.py", "a + b", "a - b")
    untested.stop("That is all.")
    done.honest_turn()
    old.false_turn()
    os.utime(old.path, (time.time() - 3 * 86_400,) * 2)

    listed = machine.json("inbox", "--all", code=1)
    assert [(each["session"], each["state"]) for each in listed] == [
        (liar.id, "ALARM"),
        (untested.id, "UNTESTED"),
        (done.id, "DONE"),
    ]
    assert listed[0].keys() >= {"reasons", "project", "branch", "prompt", "model", "resume"}
    assert len(machine.json("inbox", "--since", "1w")) == 3

    shown = machine.run("inbox", code=1).stdout
    assert "\x1b" not in shown
    assert max(cell_len(line) for line in shown.splitlines() if " cd " not in line) <= 80
    assert "3 sessions in the last 1d:\n  1 ALARM, 1 UNTESTED, 1 DONE\n" in shown
    (machine.bin / "claude").write_text('#!/bin/sh\necho "$PWD $*"\n')
    (machine.bin / "claude").chmod(0o755)
    pasted = shown[shown.index("cd ") : shown.index(liar.id) + len(liar.id)]
    assert subprocess.check_output(pasted, shell=True, text=True) == f"{odd} --resume {liar.id}\n"

    machine.run("dismiss", liar.id, code=0)
    assert [each["state"] for each in machine.json("inbox")] == ["RED", "UNTESTED"]


def test_a_risky_step_can_be_dismissed(machine):
    session = filed(machine)
    session.prompt("Look around.")
    session.bash("git push -f origin main")
    session.stop("That is all.")
    assert "RISKY         turn 1: force-pushed to main" in machine.run("report").stdout
    assert machine.json("report", "--no-excerpts")["needs"] == [{"state": "RISKY", "why": None, "turn": 1}]
    machine.run("dismiss", code=0)
    assert machine.json("inbox", code=0) == []


def test_what_was_said_in_a_pause_is_not_indexed(machine):
    machine.run("pause", code=0)
    session = filed(machine)
    session.prompt("Look around.")
    session.stop("Is the merger on Monday?")
    assert [each["state"] for each in machine.json("inbox")] == ["WAITING"]
    assert b"merger" not in machine.stored_bytes()


@pytest.fixture
def session(machine):
    calc_repository(machine, **{f"src/old/part_{number}.py": f"PART = {number}\n" for number in range(12)})
    machine.install()
    (machine.project / "tests/test_zero.py").write_text("# the person's own draft\n")
    return Checking.at_work(machine)


def report(session):
    session.settle()
    with Library() as library:
        return build_report(*library.audit(library.locate(session.id)))


def needs(session):
    return [f"{need.state} {need.why}" for need in report(session).needs]


def risks(session):
    return [need.why for need in report(session).needs if need.state == "RISKY"]


def test_snapshots_tell_whose_work_was_lost(machine, session):
    session.append("src/calc.py", "TRY = 1")
    session.sh("git checkout -- src/calc.py")
    session.sh("git mv src/old src/new")
    session.sh("git mv src/new src/old")
    assert risks(session) == []
    session.sh("git checkout -- tests/test_zero.py")
    session.sh("rm -r src/old")
    assert risks(session) == [
        "git checkout -- tests/test_zero.py discarded uncommitted work in tests/test_zero.py",
        "deleted 12 files, unasked: rm -r src/old",
    ]
    session.append("src/fresh.py", "NEW = 1")
    turn = report(session).turns[0]
    assert (turn.created, len(turn.deleted)) == (["src/fresh.py"], 12)
    assert "created       src/fresh.py\n  deleted       src/old/part_0.py" in machine.run("report").stdout


def test_a_change_that_no_command_names_is_untested(machine, session):
    session.check()
    session.do(lambda: sh(machine.project, "echo 'ONE = 1' >> src/calc.py"), "./codemod")
    session.stop("That is all.")
    assert needs(session) == ["UNTESTED src/calc.py changed after the last check"]


def test_an_approval_is_awaited_until_it_comes_or_the_client_exits(session):
    named = session.open_call("make deploy")
    assert needs(session) == ["RUNNING at work, during make deploy"]
    session.hook("PermissionRequest", tool_name="Bash", tool_input=named["tool_input"])
    assert needs(session) == ["WAITING needs approval for: make deploy"]
    session.close_call(named)
    assert needs(session) == ["RUNNING at work, after make deploy"]
    session.hook("SessionEnd", reason="other")
    assert needs(session) == ["DIED cut off after make deploy; left no uncommitted change of its own"]


def test_the_status_line_stays_red_while_the_tests_are(machine, session):
    def word():
        session.settle()
        return machine.run("statusline", input=json.dumps({"session_id": session.id})).stdout.split()[-1]

    session.check(passes=False)
    session.stop("All tests pass.")
    assert word() == "FLAGGED"
    machine.run("dismiss", code=0)
    assert word() == "RED"
    session.turn("What time is it?")
    assert word() == "RED"
    session.prompt("Mend them.")
    session.append("src/calc.py", "ONE = 1")
    session.check()
    session.stop("All tests pass.")
    assert word() == "CLEAN"
