import json
import os
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rashomon.setup import service
from rashomon_protocol.paths import DataDir
from rashomon_store import pauses
from rashomon_store.files import write_atomically
from support.clients import need
from support.machine import RASHOMON
from support.scripted import Scripted

THEIRS = {
    "model": "opus",
    "env": {"GREETING": "grüß"},
    "hooks": {
        "SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "their-tool"}]}],
        "Stop": [],
    },
}


@pytest.fixture
def settings(machine):
    (machine.home / ".claude").mkdir()
    return machine.home / ".claude/settings.json"


@pytest.mark.slow
@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(THEIRS).encode(),
        b"\xef\xbb\xbf" + json.dumps(THEIRS, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode(),
        b"",
        b'{"hooks": {}}',
    ],
    ids=["plain", "windows", "empty", "no-hooks"],
)
def test_install_twice_then_uninstall_gives_back_the_very_bytes(machine, settings, saved):
    settings.write_bytes(saved)
    settings.chmod(0o640)
    machine.install()
    once = settings.read_bytes()
    assert "already in" in machine.install().stdout
    assert settings.read_bytes() == once
    assert (b"their-tool" in once) == (b"their-tool" in saved)
    machine.run("uninstall", code=0)
    assert (settings.read_bytes(), settings.stat().st_mode & 0o777) == (saved, 0o640)
    assert list(settings.parent.iterdir()) == [settings]
    assert machine.daemon_pid() is None


def test_uninstall_keeps_what_the_person_changed_since(machine, settings):
    settings.write_text(json.dumps(THEIRS))
    machine.install()
    content, mine = json.loads(settings.read_text()), {"type": "command", "command": "mine"}
    content["hooks"]["PreToolUse"][0]["hooks"].append(mine)
    settings.write_text(json.dumps({**content, "model": "haiku"}))
    machine.run("uninstall", code=0)
    hooks = {**THEIRS["hooks"], "PreToolUse": [{"hooks": [mine]}]}
    assert json.loads(settings.read_text()) == {**THEIRS, "model": "haiku", "hooks": hooks}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [('{\n"a": 1\n]', "line 3"), ("[]", "object"), ('{"hooks": []}', "object"), ('{"hooks": {"Stop": 1}}', "list"),
     ('{"a": 1, "a": 2}', "twice")],
)  # fmt: skip
def test_broken_settings_are_refused_and_nothing_is_done(machine, settings, saved, cause):
    settings.write_text(saved)
    assert cause in machine.run("install", code=2).stderr
    assert settings.read_text() == saved
    assert not machine.data.exists()


def test_a_symlinked_file_in_a_chosen_folder(machine):
    folder, real = machine.home / "elsewhere", machine.home / "dotfiles.json"
    folder.mkdir()
    real.write_text("{}")
    (folder / "settings.json").symlink_to(real)
    machine.run("install", "--no-service", env={"CLAUDE_CONFIG_DIR": str(folder)}, code=0)
    assert (folder / "settings.json").is_symlink()
    assert "shim.pyc" in real.read_text()
    machine.run("uninstall", code=0)  # from a shell that no longer has the variable
    assert real.read_text() == "{}"


def test_uninstall_reaches_every_profile_and_gets_past_a_broken_file(machine, settings):
    work = machine.home / "work/settings.json"
    machine.run("install", "--no-service", env={"CLAUDE_CONFIG_DIR": str(work.parent)}, code=0)
    machine.install()
    machine.install("codex")
    assert settings.exists()
    (machine.home / ".codex/hooks.json").write_text("{")
    assert "hooks.json" in machine.run("uninstall", code=2).stderr
    assert (settings.exists(), work.exists(), machine.daemon_pid()) == (False, False, None)


def test_dry_run_shows_the_change_and_makes_none(machine):
    assert "shim.pyc claude-code Stop" in machine.run("install", "--dry-run", code=0).stdout
    assert [path.name for path in machine.home.iterdir()] == ["service-calls.log"]


def test_codex_gets_hooks_when_it_is_present(machine):
    assert "Codex" not in machine.run("install", code=0).stdout
    (machine.home / ".codex").mkdir()
    assert "trust" in machine.run("install", code=0).stdout
    assert "codex Stop" in machine.hook_command("Stop", "codex")
    machine.run("uninstall", "--agent", "codex", code=0)
    assert not (machine.home / ".codex/hooks.json").exists()
    assert Scripted.on(machine).false_turn()


@pytest.mark.skipif(sys.platform != "linux", reason="systemd")
def test_the_service_is_set_up_started_and_removed(machine):
    systemctl = machine.bin / "systemctl"
    systemctl.write_text('#!/bin/sh\necho "$2" >> "$HOME/calls"\n')
    systemctl.chmod(0o755)
    unit = machine.home / ".config/systemd/user/rashomon.service"
    machine.run("install", code=0)
    assert f'"RASHOMON_DATA_DIR={machine.data}"' in unit.read_text()
    assert {"daemon-reload", "enable", "start"} <= set((machine.home / "calls").read_text().split())
    assert machine.daemon_pid(), "the stand-in started nothing, so the daemon was started directly"
    machine.run("uninstall", code=0)
    assert "disable" in (machine.home / "calls").read_text()
    assert not unit.exists()


def test_systemd_accepts_the_unit(machine):
    need(shutil.which("systemd-analyze"), "systemd-analyze is not installed")
    python = machine.root / "a 100% odd name"
    python.symlink_to(RASHOMON)
    unit = machine.root / "rashomon.service"
    unit.write_text(service.Systemd().render(str(python), DataDir(machine.root / 'a "data" 5% dir')))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True, check=False)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "rashomon" in line]) == (0, [])


def test_the_launchd_agent_is_a_valid_plist(machine):
    data = DataDir(machine.root / "R&D <data>")
    agent = plistlib.loads(service.Launchd().render("/a&b/python", data).encode())
    assert agent["ProgramArguments"] == ["/a&b/python", "-P", "-m", "rashomon", "daemon", "run"]
    assert (agent["Label"], agent["EnvironmentVariables"]) == (
        service.Launchd.label,
        {"RASHOMON_DATA_DIR": str(data.root)},
    )


def problems(machine):
    return {check["name"]: check["fix"] for check in machine.json("doctor")["checks"] if check["status"] == "problem"}


def test_codex_is_said_to_ask_for_trust_only_when_its_hooks_changed(machine):
    assert "ask you to trust" in machine.install("codex").stdout
    assert "ask you to trust" not in machine.install("codex").stdout
    assert "is not installed" not in machine.run("doctor").stdout


def test_doctor_names_the_command_that_mends_each_thing(machine):
    assert "is not installed" in machine.run("doctor", code=1).stdout.splitlines()[-2]
    assert problems(machine) == {
        "shim": "rashomon install",
        "daemon": "rashomon daemon start",
        "Claude Code hooks": "rashomon install --agent claude-code",
    }
    machine.install()
    session = Scripted.on(machine)
    session.false_turn()
    assert "last fired" in machine.run("doctor", code=0).stdout
    machine.run("daemon", "stop")
    session.prompt("Again.")
    assert problems(machine) == {"daemon": "rashomon daemon start", "spool": "rashomon daemon start"}


@pytest.mark.slow
@pytest.mark.parametrize("excuse", ["excluded", "entered", "paused", "forked", "shell", None])
def test_doctor_expects_no_hooks_of_what_is_not_recorded(machine, excuse):
    """The session's file goes on for an hour after the last hook that was stored."""
    secret = machine.root / "secret"
    machine.configure(f'[recording]\nnever = ["{secret}"]\n')
    machine.install()
    session, later = Scripted.on(machine), time.time() + 3600
    session.cwd = str(secret) if excuse == "excluded" else session.cwd
    session.false_turn()
    if excuse == "forked":
        session.path = Path(shutil.copy(session.path, session.path.with_name("a-fork.jsonl")))
    elif excuse == "shell":
        session.clock = lambda: later
        session.line("user", "<bash-input>ls</bash-input>")
    else:
        session.clock = lambda: later
        session.cwd = str(secret) if excuse == "entered" else session.cwd
        session.send = machine.hook if excuse in ("excluded", "entered") else None
        session.honest_turn()
    if excuse == "paused":
        pauses.pause(DataDir(), time.time_ns())
        pauses.resume(DataDir(), int((later + 1) * 1e9))
    os.utime(session.path, (later, later))
    assert list(problems(machine)) == ([] if excuse else ["Claude Code hooks"])


def test_doctor_fits_the_terminal_and_breaks_no_path(machine):
    shown = machine.run("doctor", code=1).stdout
    assert str(machine.home / ".claude/settings.json") in shown
    assert all(line == line.rstrip() and (len(line) <= 80 or "/" in line) for line in shown.splitlines())


def test_a_file_that_cannot_be_written_is_named(machine):
    with pytest.raises(FileNotFoundError) as raised:
        write_atomically(machine.home / "gone/settings.json", b"{}")
    assert raised.value.filename == str(machine.home / "gone/settings.json")


def test_doctor_notices_codex_hooks_that_never_fire(machine):
    machine.install("codex")
    assert problems(machine) == {}
    rollout = (
        machine.home
        / ".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-8473b15f-c0d6-403f-9d1a-c24968b8d708.jsonl"
    )
    rollout.parent.mkdir(parents=True)
    rollout.write_text("{}\n")
    os.utime(rollout, (time.time() + 1,) * 2)
    assert "trust the hooks" in problems(machine)["Codex CLI hooks"]


def test_a_data_directory_too_long_for_sqlite_is_refused_before_any_hook_is_added(machine):
    env = {"RASHOMON_DATA_DIR": str(machine.root.joinpath(*["x" * 200] * 3))}
    assert "shorter" in machine.run("install", "--no-service", env=env, code=2).stderr
    assert not (machine.home / ".claude").exists()
    assert "shorter" in machine.run("daemon", "start", env=env, code=2).stderr


@pytest.mark.parametrize("named", [False, True])
def test_geminis_settings_with_comments_are_not_changed_and_hold_up_nobody_else(machine, named):
    file = machine.home / ".gemini/settings.json"
    file.parent.mkdir()
    file.write_text("// mine\n{}")
    done = machine.run("install", "--no-service", *["--agent", "gemini"] * named, code=2 if named else 0)
    assert (str(file) in done.stderr, file.read_text()) == (True, "// mine\n{}")
    assert (machine.home / ".claude/settings.json").exists() != named


def test_doctor_notices_geminis_own_switch(machine):
    (machine.home / "elsewhere/.gemini").mkdir(parents=True)
    (machine.home / "elsewhere/.gemini/settings.json").write_text('{"hooksConfig": {"disabled": ["rashomon"]}}')
    machine.run("install", "--no-service", env={"GEMINI_CLI_HOME": str(machine.home / "elsewhere")}, code=0)
    assert "hooksConfig.disabled" in machine.run("doctor", code=1).stdout
