import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import sysconfig
from contextlib import chdir

import pytest

from rashomon.server import upgrade
from rashomon.server.lock import Build
from rashomon_protocol import __version__
from support.machine import RASHOMON, REPOSITORY, eventually
from support.scripted import Scripted


def other_version(machine, version):
    """The environment in which the CLI is rashomon at another version."""
    package = shutil.copytree(REPOSITORY / "protocol/rashomon_protocol", machine.root / version / "rashomon_protocol")
    (package / "__init__.py").write_text(f'__version__ = "{version}"\n')
    return {"PYTHONPATH": str(package.parent)}


@pytest.mark.slow
def test_start_status_restart_stop(machine):
    assert machine.json("daemon", "status", code=1).items() >= {"running": False, "pid": None}.items()
    machine.run("daemon", "start", code=0)
    first = machine.json("daemon", "status", code=0)
    assert (first["running"], first["pid"]) == (True, machine.daemon_pid())
    assert "already running" in machine.run("daemon", "start", code=0).stdout
    machine.run("daemon", "restart", code=0)
    assert machine.daemon_pid() not in (None, first["pid"])
    machine.run("daemon", "stop", code=0)
    assert machine.daemon_pid() is None
    assert "not running" in machine.run("daemon", "stop", code=0).stdout


def test_start_keeps_no_descriptor_or_key_of_its_caller(machine):
    script = f"exec 3>&1 9>&2; {RASHOMON} daemon start"
    # `run` returns only once every copy of its pipes is closed.
    subprocess.run(script, shell=True, capture_output=True, check=True, timeout=60, env={**os.environ, "SOME_KEY": "x"})
    with open(f"/proc/{machine.daemon_pid()}/environ", "rb") as environment:
        assert b"SOME_KEY" not in environment.read()


def test_run_tells_systemd_and_stops_cleanly_on_sigterm(machine):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{machine.root}")
        systemd.settimeout(60)
        with subprocess.Popen(
            [RASHOMON, "daemon", "run"], env={**os.environ, "NOTIFY_SOCKET": f"@{machine.root}"}
        ) as daemon:
            try:
                assert systemd.recv(64) == b"READY=1"
                assert "already running" in machine.run("daemon", "run", code=2).stderr
            finally:
                daemon.terminate()
    assert daemon.returncode == 0
    assert not (machine.data / "daemon.sock").exists()


@pytest.mark.slow
def test_daemons_started_at_once_leave_one(machine):
    starts = [subprocess.Popen([RASHOMON, "daemon", "start"], stdout=subprocess.PIPE, text=True) for _ in range(4)]
    said = [start.communicate(timeout=120)[0] for start in starts]
    assert [start.returncode for start in starts] == [0] * 4
    assert all(f"pid {machine.daemon_pid()})" in line for line in said)


@pytest.mark.slow
def test_a_stale_socket_and_lock_are_replaced(machine):
    machine.install()
    machine.kill_daemon()
    assert (machine.data / "daemon.sock").exists()
    machine.run("daemon", "start", code=0)
    assert Scripted.on(machine).false_turn()


@pytest.mark.slow
def test_start_replaces_a_daemon_that_lives_but_does_not_answer(machine):
    machine.install()
    frozen = machine.daemon_pid()
    os.kill(frozen, signal.SIGSTOP)
    assert machine.json("daemon", "status", code=1)["answering"] is False
    machine.run("daemon", "start", code=0)
    assert machine.daemon_pid() not in (None, frozen)


@pytest.mark.slow
def test_a_newer_cli_replaces_the_daemon_and_an_older_never_does(machine):
    machine.install()
    session, command = Scripted.on(machine), machine.hook_command("Stop")
    session.false_turn()
    newer = other_version(machine, "99.0.0")
    assert machine.json("report", env=newer)["calls"] == 2
    upgraded = machine.json("daemon", "status")
    assert upgraded["version"] == "99.0.0" != __version__
    for arguments in (["daemon", "start"], ["report"], ["install", "--no-service"]):
        machine.run(*arguments, code=0)
    assert "newer rashomon" in machine.run("daemon", "restart", code=2).stderr
    assert (machine.daemon_pid(), machine.hook_command("Stop")) == (upgraded["pid"], command)
    assert session.false_turn()


@pytest.mark.slow
def test_the_daemon_becomes_the_version_that_is_installed_over_it(machine):
    installed = other_version(machine, "98.0.0")
    machine.run("install", "--no-service", env=installed, code=0)
    session, pid = Scripted.on(machine), machine.daemon_pid()
    session.false_turn()
    (machine.root / "98.0.0/rashomon_protocol/__init__.py").write_text('__version__ = "100.0.0"\n')
    eventually(lambda: machine.json("daemon", "status").get("version") == "100.0.0", timeout=60)
    assert machine.daemon_pid() == pid
    assert "CONTRADICTED" in session.false_turn()["systemMessage"]
    assert machine.json("report")["calls"] == 4


@pytest.mark.parametrize("installed", ['__version__ = "0.0.1"', "half(written"])
async def test_an_older_or_broken_installation_is_not_yielded_to(machine, monkeypatch, installed):
    monkeypatch.setenv("PYTHONPATH", other_version(machine, "next")["PYTHONPATH"])
    (machine.root / "next/rashomon_protocol/__init__.py").write_text(installed)
    assert not await upgrade.newer_starts(Build(__version__, 0))


def test_hooks_outlive_the_virtual_environment(machine):
    environment = machine.root / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    packages = next(environment.glob("lib/*/site-packages"))
    (packages / "outer.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    subprocess.run(
        [environment / "bin/python", "-m", "rashomon", "install", "--no-service"], check=True, capture_output=True
    )
    shutil.rmtree(environment)
    session = Scripted.on(machine)
    assert "CONTRADICTED" in session.false_turn()["systemMessage"]
    machine.kill_daemon()
    session.false_turn()
    assert machine.json("report")["calls"] == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET / HTTP/1.1\r\n\r\n",
        b"\x1e" + b"A" * 100_000,
        b"\x1eR1 claude-code Stop %b 1 1 99999999999999 99999999999999\n" % (b"a" * 24),
        b"\x1eR1 claude-code Stop %b 1 1 500 500\n{" % (b"a" * 24),
        b"\x1eR1 claude-code Stop %b 1 1 4 4\n[1,2\n" % (b"a" * 24),
        b"\x1eR1 nobody Stop %b 1 1 2 2\n{}\n" % (b"a" * 24),
        b'\x1eR1 cli request %b 1 1 15 15\n{"type":"Nope"}\n' % (b"a" * 24),
        b"\x1eR1 codex Stop %b 1 1 200000 200000\n%b\n" % (b"a" * 24, b"[" * 200_000),
    ],
    ids=["silence", "http", "no-header", "huge", "stall", "not-json", "unknown-agent", "unknown-request", "deep"],
)
def test_a_bad_client_disturbs_nobody(machine, sent):
    machine.install()
    pid = machine.daemon_pid()
    with socket.socket(socket.AF_UNIX) as bad:
        with chdir(machine.data):
            bad.connect("daemon.sock")
        bad.settimeout(30)
        try:
            bad.sendall(sent)
            assert "CONTRADICTED" in Scripted.on(machine).false_turn()["systemMessage"]
            while bad.recv(1024):  # the daemon hangs up by itself
                pass
        except ConnectionError:
            assert len(sent) > 65_536
    assert machine.json("daemon", "status", code=0)["pid"] == pid


@pytest.mark.slow
def test_payloads_of_the_wrong_shape_are_survived(machine):
    machine.install()
    session = Scripted.on(machine)
    for event in ("UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolBatch", "Stop"):
        for junk in (None, 7, [[]], {"a": None}, "\ud800"):
            names = (
                "prompt",
                "tool_name",
                "tool_input",
                "tool_use_id",
                "tool_response",
                "tool_calls",
                "cwd",
                "agent_id",
            )
            session.hook(event, last_assistant_message=junk, **dict.fromkeys(names, junk))
    assert "CONTRADICTED" in session.false_turn()["systemMessage"]
    assert "Traceback" not in (machine.data / "daemon.log").read_text()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_a_peer_with_another_uid_is_refused(machine):
    machine.install()
    for path in (machine.data, machine.data / "daemon.sock"):
        path.chmod(0o777)  # take the first guard away, to reach the second
    ask = (
        "import os, socket\n"
        "peer = socket.socket(socket.AF_UNIX); os.setuid(65534); peer.connect('daemon.sock')\n"
        "try:\n"
        "    peer.sendall(b'\\x1eR1 cli request ' + b'a' * 24 + b' 1 1 17 17\\n{\"type\":\"Status\"}\\n')\n"
        "    print(peer.recv(999))\n"
        "except ConnectionError: print(b'')\n"
    )
    assert subprocess.check_output([sys.executable, "-c", ask], cwd=machine.data, timeout=30) == b"b''\n"
    eventually(lambda: "refused a connection from uid 65534" in (machine.data / "daemon.log").read_text())


def test_everything_it_keeps_is_private(machine):
    machine.install()
    (machine.project / "a.py").write_text("x = 1\n")
    session = Scripted.on(machine)
    session.false_turn()
    machine.run("sessions", "list")
    machine.run("daemon", "stop")
    session.prompt("Spooled.")
    modes = {
        path: stat.S_IMODE(path.stat().st_mode)
        for path in [machine.data, *machine.data.rglob("*")]
        if not path.is_symlink()
    }
    assert len(modes) > 6
    assert {path: oct(mode) for path, mode in modes.items() if mode & 0o077} == {}


def test_the_log_is_limited_in_size(machine):
    machine.data.mkdir(parents=True)
    (machine.data / "daemon.log").write_text("old\n" * 300_000)
    machine.run("daemon", "start", code=0)
    assert (machine.data / "daemon.log").stat().st_size < 1000
