import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from rashomon_protocol import frames
from rashomon_store.journal import Journal, SessionKey
from support.clients import need
from support.machine import REPOSITORY
from support.scripted import GREEN, Scripted
from support.wire import frame_of, send_frame


@pytest.mark.slow
def test_kill_9_again_and_again_while_eight_sessions_write(machine):
    machine.install()
    sessions = [Scripted.on(machine, file=index % 2 == 0) for index in range(8)]
    done, calls = threading.Event(), {}

    def work(session):
        session.prompt("Go.")
        count = 0
        while not done.wait(0.05):
            session.bash(f"echo {count}", str(count))
            count += 1
        calls[session.id] = count

    workers = [threading.Thread(target=work, args=[session]) for session in sessions]
    pauses = random.Random(1)
    for worker in workers:
        worker.start()
    try:
        for _ in range(5):
            time.sleep(pauses.uniform(0.1, 0.6))
            machine.kill_daemon()
            machine.run("daemon", "start", code=0)
    finally:
        done.set()
        for worker in workers:
            worker.join()
    for session in sessions:
        report = machine.json("report", session.id)
        assert (report["calls"], report["gaps"]) == (calls[session.id], [])
        assert machine.hook_records(session.id) == len(session.hooks) > 3
        with Journal(machine.data / "journal.db") as journal:
            assert journal.verify(SessionKey("claude-code", session.id)).altered is None


@pytest.mark.slow
def test_a_torn_spool_costs_one_frame_and_leaves_a_gap(machine):
    machine.install()
    machine.run("daemon", "stop")
    session, spool = Scripted.on(machine, file=False), machine.data / "spool/events"
    session.prompt("Go.")
    session.bash("pytest -q", GREEN)
    os.truncate(spool, spool.stat().st_size - 60)
    session.bash("ls")
    machine.run("daemon", "start", code=0)
    assert session.stop("All tests pass.") is None
    report = machine.json("report")
    assert (report["calls"], [gap["reason"] for gap in report["gaps"]]) == (2, ["torn"])
    assert report["claims"][0]["verdict"] == "UNEVIDENCED"


@pytest.mark.slow
@pytest.mark.parametrize("jump", [-86_400, 86_400])
@pytest.mark.parametrize("spooled", [False, True])
def test_a_clock_that_jumps_does_not_reorder_a_turn(machine, jump, spooled):
    machine.install()
    offset = 0

    def send(payload):
        frame = frame_of(payload, time.time_ns() + offset * 10**9)
        if not spooled or payload["hook_event_name"] == "Stop":
            return send_frame(machine.data, frame)
        with (machine.data / "spool/events").open("ab") as spool:
            spool.write(frames.encode(frame))
        return None

    session = Scripted(
        machine.project, send, machine.home / ".claude/projects/p/s.jsonl", clock=lambda: time.time() + offset
    )
    session.prompt("Go.")
    session.edit("a.py", "1", "2")
    offset = jump
    session.bash("pytest -q", GREEN)
    offset = 2 * jump
    assert session.stop("All tests pass.") is None
    assert machine.json("report", session.id)["verdict"] == "CLEAN"


@pytest.mark.slow
@pytest.mark.parametrize("running", [False, True])
def test_a_damaged_journal_is_set_aside_and_doctor_says_so(machine, running):
    machine.install()
    Scripted.on(machine).false_turn()
    machine.run("daemon", "stop")
    journal = machine.data / "journal.db"
    raw = bytearray(journal.read_bytes())
    # The header, which is read at start; or a page of records, which is read only once a hook comes.
    page = machine.query("SELECT rootpage FROM sqlite_master WHERE name = 'records'")[0][0] if running else 1
    raw[(page - 1) * 4096 : page * 4096] = b"\xee" * 4096
    journal.write_bytes(raw)
    if running:
        assert "--recover" in machine.run("doctor", code=1).stdout
    machine.run("daemon", "start", code=0)
    session = Scripted.on(machine)
    session.start()
    assert "CONTRADICTED" in session.false_turn()["systemMessage"]
    assert machine.hook_records(session.id) == len(session.hooks)
    (aside,) = machine.data.glob("journal.damaged-*.db")
    assert aside.read_bytes() == raw
    recovery = next(check for check in machine.json("doctor")["checks"] if check["name"] == "recovery")
    assert "recovered" in recovery["detail"]
    assert str(aside) in recovery["detail"]


@pytest.mark.slow
def test_a_store_from_a_newer_version_is_refused_and_untouched(machine):
    machine.install()
    machine.run("daemon", "stop")
    journal = machine.data / "journal.db"
    with closing(sqlite3.connect(journal)) as db:
        db.execute("PRAGMA user_version = 99")
    before = journal.read_bytes()
    for command in (["daemon", "start"], ["report"], ["gc"], ["import"], ["sessions", "list"]):
        assert "newer rashomon" in machine.run(*command, code=2).stderr
    assert Scripted.on(machine).false_turn() is None
    assert journal.read_bytes() == before
    assert (machine.data / "spool/events").exists()


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["full", "erasing", "unwritable"])
def test_a_disk_that_refuses_writes(machine, fault):
    unshare = ["unshare", "-m" if os.geteuid() == 0 else "-rm"]
    mounts = shutil.which("unshare") and not subprocess.run([*unshare, "true"], check=False).returncode
    need(mounts, "a small disk of its own needs a mount namespace")
    scenario = REPOSITORY / "tests/daemon/small_disk.py"
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY / "tests")}
    done = subprocess.run(
        [*unshare, sys.executable, scenario, machine.root, fault],
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (done.returncode, done.stdout) == (0, "survived\n"), done.stderr
