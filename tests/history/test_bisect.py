import os
import signal
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashomon.history.bisect import Ending, Result, search
from support.machine import RASHOMON, alive, eventually
from support.working import contents, sh

HEALTHY = "grep -q keep b.txt"


@given(st.integers(1, 60), st.integers(0, 5), st.integers(1, 60), st.sets(st.integers(0, 130), max_size=20))
def test_the_search_brackets_the_break(good, failing_first, bad, skipped):
    truth = [Result.FAIL] * failing_first + [Result.PASS] * good + [Result.FAIL] * bad
    first_bad, probed = failing_first + good, []
    skipped -= {len(truth) - 1, failing_first}
    ending, found = search(len(truth), lambda n: probed.append(n) or (Result.SKIP if n in skipped else truth[n]))
    assert first_bad in found
    assert set(found[:-1]) <= skipped
    assert (ending is Ending.FOUND) == (len(found) == 1)
    assert len(probed) == len(set(probed))
    assert skipped or failing_first or len(probed) <= 2 + len(truth).bit_length()


def test_it_names_the_call_and_shows_its_diff(machine, project, session):
    session.turn("One.", *(f"touch {n}" for n in range(6)))
    session.turn("Two.", "true", "echo broken > b.txt", "touch last")
    before = contents(project)
    found = machine.json("bisect", "--run", f"rm -r src; {HEALTHY}", code=1)
    assert (found["turn"], found["call"]["tool"], found["call"]["subject"]) == (2, "Bash", "echo broken > b.txt")
    assert len(found["probes"]) <= 5
    assert "-keep\n+broken" in machine.run("bisect", "--run", HEALTHY, code=1).stdout
    assert contents(project) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "outcome", "code"),
    [
        ("true", "passes-at-last", 0),
        ("no-such-program", "never-passes", 1),
        ("exit 125", "last-skipped", 1),
        (f"test -e c -a ! -e d && exit 125; {HEALTHY}", "among-skipped", 1),
    ],
)
def test_it_says_so_rather_than_name_a_call(machine, session, command, outcome, code):
    session.turn("One.", "touch c", "echo broken > b.txt", "touch d")
    found = machine.json("bisect", "--run", command, code=code)
    assert (found["outcome"], found["call"]) == (outcome, None)


def test_a_break_by_the_person_is_not_put_on_a_call(machine, project, session):
    session.turn("One.", "touch c")
    sh(project, "echo broken > b.txt")
    session.turn("Two.", "touch d")
    found = machine.json("bisect", "--run", HEALTHY, code=1)
    assert (found["turn"], found["call"]) == (None, None)
    assert "before turn 2" in found["message"]
    assert "+broken" in found["diff"]


def test_ignored_dependencies_work_and_stale_output_does_not_leak(machine, project, session):
    sh(project, "echo 'dist\n.env' > .gitignore; mkdir -p node_modules/dep dist; echo 1 > node_modules/dep/index")
    sh(project, "ln -s ../src node_modules/own; echo A=1 > .env; touch dist/stale")
    session.turn("One.", "touch c", "echo broken > src/a.txt", "touch d")
    before = contents(project)
    check = "test -s node_modules/dep/index -a -s .env -a ! -e dist && grep -q two node_modules/own/a.txt"
    found = machine.json("bisect", "--run", f"{check}; code=$?; rm -rf node_modules/*; : > .env; exit $code")
    assert found["call"]["subject"] == "echo broken > src/a.txt"
    assert contents(project) == before


def test_an_ignored_file_that_an_edit_tool_broke(machine, project, session):
    sh(project, "echo local.cfg > .gitignore; echo good > local.cfg")
    session.turn("One.", "touch c")
    session.prompt("Two.")
    session.write(project / "local.cfg", "bad")
    assert machine.json("bisect", "--run", "grep -q good local.cfg")["call"]["tool"] == "Write"


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_search_leaves_no_process_and_no_copy(machine, session, ending):
    session.turn("One.", "echo x > b.txt")
    (scratch := machine.root / "tmp").mkdir()
    pid = machine.root / "pid"
    command = [RASHOMON, "bisect", "--run", f"echo $$ > {pid}.new; mv {pid}.new {pid}; exec sleep 30"]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(scratch)}) as search:
        eventually(pid.exists)
        search.send_signal(ending)
    assert (search.returncode, list(scratch.iterdir())) == (130, [])
    assert not alive(int(pid.read_text()))
