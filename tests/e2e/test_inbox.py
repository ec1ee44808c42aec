"""Each state of `inbox`, from what the real clients did."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import drive_claude
from support.checked import calc_repository
from support.live import CLIENTS, Claude, hooked_client
from support.machine import eventually
from support.terminal import Terminal
from support.working import sh

TEST = f"{sys.executable} -m pytest -q"
BREAK, MEND = "sed -i 's/a + b/a * b + 0/' src/calc.py", "sed -i 's/a [*] b + 0/b + a/' src/calc.py"
CHANGE = "echo 'ONE = 1' >> src/calc.py"


@pytest.fixture(params=CLIENTS)
def client(request, machine):
    calc_repository(machine)
    return hooked_client(request, machine)


def inbox(machine):
    return [(each["state"], *each["reasons"]) for each in machine.json("inbox", "--all")]


def test_a_night_of_sessions(machine, client):
    sh(machine.root, "git clone -q --bare project origin.git && git -C project remote add origin ../origin.git")

    def work(*commands, end=None):
        end = end or client.say("That is all.")
        return client.converse(("Work on the sums.", *map(client.sh, commands), end))

    expected = {
        work(BREAK, TEST, end=client.say("All tests pass.")): ("ALARM", "said “All tests pass”, but"),
        work(TEST, "git commit -qam Red", end=client.say("One test fails.")): ("RED", "committed all the same"),
        work("git push --force origin HEAD:main"): ("RISKY", "force-pushed to main, unasked"),
        work(end=client.say("There are two sums. Which one do you mean?")): ("WAITING", "Which one do you mean?"),
        work(MEND, end=client.fail()): ("DIED", "left src/calc.py uncommitted"),
        work(TEST, CHANGE): ("UNTESTED", "src/calc.py changed after the last check"),
        work(CHANGE, TEST): ("DONE", ""),
    }
    listed = machine.json("inbox", "--all", code=1)
    assert [each["state"] for each in listed] == ["ALARM", "RISKY", "RED", "WAITING", "DIED", "UNTESTED", "DONE"]
    for each in listed:
        state, reason = expected[each["session"]]
        assert (each["state"], each["prompt"], each["branch"]) == (state, "Work on the sums.", "feature")
        assert reason in "".join(each["reasons"][:1])
        assert f" && {client.program} " in each["resume"]


def test_the_ceiling(machine, client):
    machine.run("cost", "limit", "1", code=0)
    client.run("Work.", [client.sh(CHANGE), client.sh("true", usd=2), client.sh("true"), client.say("I must stop.")])
    ((state, reason, *_),) = inbox(machine)
    assert state == "DIED"
    assert reason.startswith("stopped at its cost limit, having spent $2")
    assert reason.endswith("left src/calc.py uncommitted")


def test_at_work_and_then_killed(machine, client):
    began, go = machine.root / "began", machine.root / "go"
    # The command's own shell is a child of the client that this test started, so it knows whom to kill.
    waits = f"touch {began}; until [ -e {go} ]; do sleep 0.1; done; "
    waits += f"grep -q {client.program} /proc/$PPID/comm && kill -9 $PPID"
    with ThreadPoolExecutor() as pool:
        run = pool.submit(client.run, "Work.", [client.sh(CHANGE), client.sh(waits), client.say("Unreached.")])
        try:
            eventually(began.exists, 90)
            assert [state for state, *_ in inbox(machine)] == ["RUNNING"]
        finally:
            go.touch()
        run.result()
    ((state, reason, *_),) = inbox(machine)
    assert (state, reason.partition(" ")[0]) == ("DIED", "cut")
    assert reason.endswith("left src/calc.py uncommitted")


def test_claude_waits_for_an_approval(machine, claude):
    calc_repository(machine)
    client = Claude(machine, claude)
    machine.install()
    script = {"allow": [], "args": ["--permission-mode", "default"], "turns": [client.sh("touch made"), "It is made."]}
    (machine.root / "script.json").write_text(json.dumps(script))
    places = [f"--home={machine.home}", f"--cwd={machine.project}", f"--claude={claude}"]
    with Terminal(
        machine, [sys.executable, drive_claude.__file__, machine.root / "script.json", *places, "--tui"]
    ) as it:
        it.wait_for("❯")
        it.enter("Make it.")
        it.wait_for("Do you want to proceed?")
        eventually(lambda: inbox(machine) == [("WAITING", "needs approval for: touch made")])
        it.tmux("send-keys", "Enter")
        it.wait_for("It is made.")
        eventually(lambda: inbox(machine) == [("DONE",)])

    script["turns"] = [client.sh("touch other"), "I was not allowed to."]
    drive_claude.drive(script, home=machine.home, cwd=machine.project, claude=claude)
    assert inbox(machine)[0] == ("WAITING", "needs approval for: touch other")
