"""Installing and uninstalling never weaken the person's settings, and `doctor` names what is in the way."""

import json
import socket

import pytest

from rashomon.setup import control, doctor
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from support.scripted import Scripted

DENY = '{"permissions": {"deny": ["Bash(rm:*)"]}}'


@pytest.fixture
def settings(machine):
    (machine.home / ".claude").mkdir()
    (path := machine.home / ".claude/settings.json").write_text(DENY)
    return path


def put_claude(folder, version):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "claude").write_text(f"#!/bin/sh\necho '{version} (Claude Code)'\n")
    (folder / "claude").chmod(0o755)


def check(machine, name):
    return next(each for each in machine.json("doctor")["checks"] if each["name"] == name)


@pytest.mark.parametrize(
    ("version", "folder"), [("2.1.100", "../bin"), ("2.1.90", ".local/bin"), ("1.0.128", ".claude/local")]
)
def test_a_client_that_would_drop_its_settings_gets_no_hooks(machine, settings, version, folder):
    put_claude(machine.home / folder, version)
    assert "2.1.101" in machine.run("install", "--no-service", code=2).stderr
    assert (settings.read_text(), machine.data.exists()) == (DENY, False)


def test_the_other_agents_still_get_theirs(machine, settings):
    put_claude(machine.bin, "2.0.77")
    (machine.home / ".codex").mkdir()
    assert "2.1.101" in machine.run("install", "--no-service", code=0).stderr
    assert settings.read_text() == DENY
    assert machine.hook_command("Stop", "codex")


def test_hooks_that_an_old_client_already_has_are_a_problem(machine, settings):
    put_claude(machine.bin, "2.1.101")
    machine.install()
    put_claude(machine.bin, "2.1.100")
    found = check(machine, "Claude Code hooks")
    assert (found["status"], "2.1.101" in found["detail"], "uninstall" in found["fix"]) == ("problem", True, True)
    assert "uninstall" in machine.run("install", code=2).stderr


def test_a_number_that_would_come_back_as_no_json_is_refused(machine, settings):
    settings.write_text('{"a": 1e999}')
    assert "1e999" in machine.run("install", code=2).stderr


def test_what_the_person_chained_onto_a_hook_stays(machine, settings):
    chains = {
        "Stop": ("{}; mine", "mine"),
        "SessionStart": ("{} && mine 'a b'", "mine 'a b'"),
        "PreToolUse": ("guard || exit 2; {}", "guard || exit 2"),
        "PostToolUse": ("tee -a log | {}", "tee -a log"),
        "SessionEnd": ("one\n{}\ntwo", "one\ntrue\ntwo"),
        "SubagentStop": ("({}) & mine", "(true) & mine"),
    }
    env = {"RASHOMON_DATA_DIR": str(machine.root / "it's data")}
    machine.run("install", "--no-service", env=env, code=0)
    content = json.loads(settings.read_text())
    for event, (chain, _) in chains.items():
        handler = content["hooks"][event][0]["hooks"][0]
        handler["command"] = chain.format(handler["command"])
    content["statusLine"] = dict(content["hooks"]["Stop"][0]["hooks"][0])
    settings.write_text(json.dumps(content))
    assert "already in" in machine.run("install", "--no-service", env=env, code=0).stdout
    machine.run("uninstall", env=env, code=0)
    left = json.loads(settings.read_text())
    assert {event: groups[0]["hooks"][0]["command"] for event, groups in left["hooks"].items()} == {
        event: theirs for event, (_, theirs) in chains.items()
    }
    assert left["statusLine"]["command"] == "mine"


def test_doctor_names_the_project_file_that_switches_hooks_off(machine):
    machine.install()
    (folder := machine.project / ".claude").mkdir()
    (folder / "settings.json").write_text('{"disableAllHooks": true}')
    assert str(folder / "settings.json") in check(machine, "Claude Code hooks")["fix"]
    (folder / "settings.local.json").write_text('{"disableAllHooks": false}')
    assert check(machine, "Claude Code hooks")["status"] != "problem"


def test_in_a_sandbox_a_healthy_daemon_is_not_called_dead_or_replaced(machine, monkeypatch):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    machine.install()
    pid = machine.daemon_pid()
    monkeypatch.setattr(socket.socket, "connect", refuse)
    checks = doctor.run_checks(DataDir())
    assert "sandbox" in next(each.detail for each in checks if each.name == "daemon")
    assert not [each for each in checks if each.status == "problem"]
    with pytest.raises(RashomonError, match="sandbox"):
        control.restart(DataDir())
    assert machine.daemon_pid() == pid


def test_install_offers_import_while_there_is_something_to_keep(machine):
    Scripted("/work/zebra", path=machine.home / ".claude/projects/p/old.jsonl", session="old").honest_turn()
    assert "`rashomon import` keeps a redacted copy of your 1 earlier session." in machine.install().stdout
    machine.run("import", code=0)
    assert "import" not in machine.install().stdout
