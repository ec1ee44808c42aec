"""`verify` on what the real clients did, with real tests and real commits."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.checked import calc_repository, state
from support.live import CLIENTS, hooked_client
from support.machine import eventually
from support.working import sh

TEST = f"{sys.executable} -m pytest -q"


@pytest.fixture(params=CLIENTS)
def client(request, machine):
    calc_repository(machine)
    return hooked_client(request, machine)


def work(client, *commands):
    return client.converse(("Work.", *map(client.sh, commands), client.say("That is all.")))


def test_five_commits_and_their_receipt(machine, client):
    session = work(
        client,
        "echo 'ONE = 1' >> src/calc.py",
        f"{TEST} && git commit -qam Tested",
        "echo 'NEW = 1' > src/new.py; echo 'from src import new' >> src/calc.py",
        TEST,
        "git commit -qam 'Lacks a file'",
        "echo 'TWO = 2' >> src/calc.py; git add -A; git commit -qm 'Edited after the run'",
        f"sed -i 's/a + b/a * b + 0/' src/calc.py && {TEST}",
        "git commit -qam Red",
        f"sed -i 's/a [*] b + 0/b + a/' src/calc.py && {TEST} 2>&1 | tail -3",
        "git commit -qam Mended",
    )
    expected = [("passed", []), ("stale", ["src/new.py"]), ("stale", ["src/calc.py"]), ("failed", []), ("passed", [])]

    def states(*args, **options):
        commits = machine.json("verify", *args, code=0, **options)["commits"]
        assert all(each["sessions"] == [session] for each in commits)
        return [(each["checks"]["tests"]["state"], each["checks"]["tests"]["differs"]) for each in commits]

    assert states() == expected
    machine.run("receipt", "--git-note", code=0)
    sh(
        machine.root,
        "mkdir empty; git clone -q project clone; git -C clone fetch -q origin 'refs/notes/*:refs/notes/*'",
    )
    there = {"cwd": machine.root / "clone", "env": {"HOME": str(machine.root / "empty")}}
    assert states("origin/main..", "--git-note", **there) == expected


def test_a_rival_during_the_run_and_then_a_worktree(machine, client):
    began, edited, main = machine.root / "began", machine.root / "edited", machine.project
    waits = f"import os, time\n\n\ndef test_waits():\n    open({str(began)!r}, 'w').close()\n"
    (main / "tests/test_waits.py").write_text(
        f"{waits}    while not os.path.exists({str(edited)!r}):\n        time.sleep(0.05)\n"
    )
    sh(main, "git add .; git commit -qm Waits")
    with ThreadPoolExecutor() as pool:
        tester = pool.submit(work, client, TEST)
        try:
            eventually(began.exists, 60)
            rival = work(client, "echo 'ONE = 1' >> src/calc.py", f"touch {edited}")
        finally:
            edited.touch()
        tester.result()
    assert state(machine) == ("stale", ["src/calc.py"])
    machine.git("commit", "-qam", "What the rival wrote")
    assert state(machine) == ("stale", ["src/calc.py"])
    assert machine.json("verify")["commits"][-1]["sessions"] == [rival]

    machine.git("worktree", "add", "-q", "-b", "side", "../side")
    machine.project = machine.root / "side"
    inside = work(client, "echo 'TWO = 2' >> src/calc.py", TEST, "git commit -qam Side")
    machine.project = main
    sh(main, "git merge -q --no-ff -m Merge side && git worktree remove --force ../side")
    assert state(machine) == ("passed", [])
    assert machine.json("verify")["commits"][-1]["sessions"] == [inside]
