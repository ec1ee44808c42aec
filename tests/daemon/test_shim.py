"""The hook command exits 0, in time, whatever state the rest is in, and its events are kept exactly once."""

import json
import os
import signal
import socket
import subprocess
import threading
from contextlib import chdir

import pytest

import rashomon_shim
from support.machine import eventually
from support.scripted import GREEN, RED, Scripted

# Far above the shim's own deadline, which the benchmarks measure: this only tells "ends" from "hangs".
HANGS = 20


@pytest.fixture
def session(machine):
    machine.install()
    return Scripted.on(machine, file=False)


def test_with_the_daemon_down_only_session_start_speaks(machine, session):
    machine.run("daemon", "stop", code=0)
    assert "daemon is down; events are being kept" in session.start()["systemMessage"]
    assert session.false_turn() is None
    from_the_spool = machine.json("report")
    machine.run("daemon", "start", code=0)
    assert list((machine.data / "spool").iterdir()) == []
    assert machine.json("report") == from_the_spool
    assert (from_the_spool["calls"], from_the_spool["verdict"]) == (2, "FLAGGED")


@pytest.mark.slow
def test_a_frozen_daemon_costs_no_call_and_doubles_none(machine, session):
    session.prompt("Go.")
    session.bash("echo before")
    os.kill(machine.daemon_pid(), signal.SIGSTOP)
    session.bash("echo frozen")
    assert machine.json("report", session.id)["calls"] == 2
    os.kill(machine.daemon_pid(), signal.SIGCONT)
    session.bash("echo after")
    eventually(lambda: not list((machine.data / "spool").iterdir()))
    assert machine.json("report", session.id)["calls"] == 3
    assert machine.hook_records(session.id) == len(session.hooks)


def test_the_spool_is_taken_in_before_a_turn_is_judged(machine, session):
    session.prompt("Go.")
    (machine.data / "daemon.sock").rename(machine.data / "away")
    session.bash("pytest -q", GREEN)
    (machine.data / "away").rename(machine.data / "daemon.sock")
    assert session.stop("All tests pass.") is None


@pytest.mark.slow
@pytest.mark.parametrize("gone", ["shim.pyc", "python"])
def test_a_deleted_shim_or_interpreter_fails_open(machine, session, gone):
    (machine.data / gone).unlink()
    assert "rashomon install" in session.start()["systemMessage"]
    assert session.false_turn() is None
    assert "shim" in machine.run("doctor", code=1).stdout
    machine.install()
    assert "CONTRADICTED" in session.false_turn()["systemMessage"]


def test_stdin_left_open(machine, session):
    session.prompt("Go.")
    payload = session.payload("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}, tool_use_id="toolu_open")
    with subprocess.Popen(machine.hook_command("PreToolUse"), shell=True, stdin=subprocess.PIPE) as hook:
        hook.stdin.write(json.dumps(payload).encode())
        hook.stdin.flush()
        assert hook.wait(HANGS) == 0
    assert machine.json("report", session.id)["calls"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("daemon", ["start", "stop"])
def test_a_20_mb_payload_keeps_its_ids_and_its_summary(machine, session, daemon):
    machine.run("daemon", daemon, code=0)
    session.prompt("Go.")
    session.bash("pytest -q | cat", 'log "é" \\ line\n' * 1_000_000 + RED)
    session.stop("All tests pass.")
    report = machine.json("report", session.id)
    assert (report["calls"], report["claims"][0]["verdict"]) == (1, "CONTRADICTED")
    assert [gap["reason"] for gap in report["gaps"]] == ["too-large"]


@pytest.mark.slow
def test_a_full_spool_becomes_a_gap_and_accuses_nobody(machine, session):
    session.prompt("Go.")
    machine.run("daemon", "stop", code=0)
    spool = machine.data / "spool/events"
    spool.write_bytes(b"\n" * (rashomon_shim.SPOOL_CAP + 1))
    session.bash("pytest -q", "." * 5000 + GREEN)
    assert spool.stat().st_size < rashomon_shim.SPOOL_CAP + 2000
    machine.run("daemon", "start", code=0)
    assert session.stop("All tests pass.") is None
    assert machine.json("report", session.id)["claims"][0]["reason"] == "gap"


def test_half_a_reply_is_not_printed(machine, session):
    machine.run("daemon", "stop", code=0)
    with socket.socket(socket.AF_UNIX) as listener:
        with chdir(machine.data):
            listener.bind("daemon.sock")
        listener.listen()

        def answer():
            with listener.accept()[0] as peer:
                peer.recv(1 << 16)
                peer.sendall(b'99\n{"systemMessage":')

        threading.Thread(target=answer, daemon=True).start()
        assert session.prompt("Go.") is None
    assert b"UserPromptSubmit" in (machine.data / "spool/events").read_bytes()


def test_a_data_directory_with_a_long_and_awkward_path(machine, monkeypatch):
    data = machine.root / ("it's a $long name; " * 8)
    monkeypatch.setenv("RASHOMON_DATA_DIR", str(data))
    machine.install()
    assert "CONTRADICTED" in Scripted.on(machine).false_turn()["systemMessage"]
    assert machine.json("daemon", "status")["answering"]
    machine.run("uninstall", code=0)
    assert not (machine.home / ".claude/settings.json").exists()
