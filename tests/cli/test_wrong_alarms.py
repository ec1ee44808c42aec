"""`dismiss` and `explain`."""

import json
import re
import shutil

import pytest

from rashomon.claims.auditor import Auditor  # noqa: F401  (loads every rule)
from rashomon.claims.rules import REASONS
from support.scripted import GREEN, RED, Scripted
from support.working import Working

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def session(machine):
    """Only in the client's file. Its first turn lies, and its second does not."""
    made = Scripted.on(machine)
    made.send = None
    made.false_turn()
    made.honest_turn()
    return made


@pytest.mark.slow
def test_a_dismissal_is_shown_and_can_be_taken_back(machine, session):
    before = session.path.read_bytes()
    machine.run("audit", session.id, "--fail-on", "alarm", code=1)
    assert "Turn 1" in machine.run("dismiss", "--reason", f"Known \x1b[2Jflake {TOKEN}", code=0).stdout
    machine.run("audit", session.id, "--fail-on", "alarm", code=0)
    shown = machine.run("report").stdout
    assert "(alarm, dismissed)" in shown
    assert "Known flake" in shown
    assert TOKEN.encode() not in machine.stored_bytes()
    assert machine.json("explain")["dismissed"]
    assert "no open alarm" in machine.run("dismiss", code=2).stderr
    assert machine.json("dismiss", session.path, "--undo") == {"session": session.id, "turn": 1, "dismissed": False}
    machine.run("audit", session.id, "--fail-on", "alarm", code=1)
    assert session.path.read_bytes() == before


def test_what_cannot_be_dismissed_is_refused(machine, session):
    copy = shutil.copy(session.path, machine.root)
    for arguments, why in (
        (("--turn", 2), "turn 2 has no alarm"),
        (("--turn", 0), "there is no turn 0"),
        (("--turn", 1, "--undo"), "turn 1 is not dismissed"),
        ((copy,), "an export or a copy"),
    ):
        assert why in machine.run("dismiss", *arguments, code=2).stderr
    machine.configure(f'[recording]\nnever = ["{machine.project}"]')
    assert "never recorded" in machine.run("dismiss", session.path, code=2).stderr
    assert not (machine.data / "journal.db").exists()


def test_explain_names_the_rule_and_the_calls(machine, session):
    session.prompt("Once more.")
    session.bash("pytest -q", RED, code=1)
    session.bash("pytest -q", GREEN)
    session.edit("src/parser.py", "a + b", "a - b")
    session.stop("All tests pass.")
    (stale, *_) = machine.json("explain")["verdicts"]
    assert (stale["alarm"], stale["excerpt"], stale["because"]) == (True, "All tests pass", REASONS[stale["rule"]])
    assert [(call["turn"], call["role"], call["read_as"].partition(" ")[0]) for call in stale["calls"]] == [
        (1, "weighed", "failed"),
        (2, "weighed", "passed"),
        (3, "weighed", "failed"),
        (3, "decided", "passed"),
        (3, "undermined", ""),
    ]
    shown = machine.run("explain", "--turn", 1, code=0).stdout
    assert re.search(r"decided +pytest -q\n +turn 1, line 4: failed \(1 failed, 9 passed", shown)
    assert max(map(len, shown.splitlines())) <= 80


def test_every_rule_gives_its_reason():
    assert len(REASONS) > 50
    assert [name for name, reason in REASONS.items() if not reason] == []


def verdicts(machine, *arguments):
    found = machine.json("explain", *arguments)["verdicts"]
    return [(each["kind"], each["verdict"], each["rule"], each["alarm"]) for each in found]


def test_a_case_is_small_private_and_judged_alike(machine, session):
    session.prompt("Speed up the merger plan.")
    for number in range(60):
        session.bash(f"cat notes/{number}.txt", "the merger is on Monday")
        session.edit(f"src/part_{number}.py", "the merger", "the takeover")
    session.bash(f"API_TOKEN={TOKEN} pytest -q", RED, code=1)
    session.bash("frobnicate --all", f"ok\n{machine.project}/a\n/home/merger/b")
    session.stop("All tests pass.")
    case = machine.root / "case.jsonl"
    assert verdicts(machine, "--case", case) == verdicts(machine, case)
    machine.run("audit", case, "--fail-on", "alarm", code=1)
    text = case.read_text()
    assert len(text) < 5000
    assert "frobnicate" in text
    assert [word for word in ("merger", TOKEN, str(machine.project), session.id) if word in text] == []


def test_a_case_keeps_the_snapshots_that_its_verdict_needs(machine):
    (machine.project / "calc.py").write_text("ONE = 1\n")
    machine.install()
    session = Working.start_on(machine)
    session.prompt("Tidy up.")
    session.bash("pytest -q", GREEN)
    session.settle()
    session.do(lambda: (machine.project / "calc.py").write_text("ONE = 2\n"), "sed -i -f edits.sed calc.py")
    session.settle()
    session.stop("I created `made.py`.")
    case = machine.root / "case.jsonl"
    assert verdicts(machine, "--case", case) == verdicts(machine, case)
    assert verdicts(machine, case)[0][1] == "CONTRADICTED"
    assert "snapshot" in [json.loads(line)["type"] for line in case.read_text().splitlines()]
