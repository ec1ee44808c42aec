"""`/rashomon` as `install` sets it up. The real client is in tests/e2e."""

import json
import subprocess

import pytest

from support.captured import install_captures


def settings(machine):
    return json.loads((machine.home / ".claude/settings.json").read_text())


@pytest.mark.slow
def test_the_hook_answers_and_uninstall_leaves_nothing(machine):
    machine.install()
    (path,) = install_captures(machine, "a_false_claim")
    (group,) = settings(machine)["hooks"]["UserPromptExpansion"]
    command = group["hooks"][0]["command"]

    def slash(typed, command=command, session=path.stem):
        payload = {
            "session_id": session,
            "cwd": str(machine.project),
            "command_name": "rashomon",
            "command_args": typed,
        }
        done = subprocess.run(
            command, shell=True, input=json.dumps(payload), capture_output=True, text=True, check=True
        )
        reply = json.loads(done.stdout)
        assert reply["decision"] == "block"
        return reply["reason"]

    assert "CONTRADICTED" in slash("")
    assert "set aside" in slash("dismiss it's a flake")
    assert "it's a flake" in slash("")
    assert "count again" in slash("dismiss --undo")
    assert "/rashomon verify" in slash("$(touch made)")
    assert "No closing quotation" in slash("verify 'x")
    assert "no session" in slash("", session="unknown")
    assert "rashomon install" in slash("", command.replace("-P -m rashomon", "-P -m gone"))
    assert list(machine.project.iterdir()) == []
    assert "already in" in machine.install().stdout
    machine.run("uninstall", code=0)
    assert not {"commands", "settings.json"} & {path.name for path in (machine.home / ".claude").iterdir()}


def test_the_persons_own_command_of_that_name_is_left_alone(machine):
    own = machine.home / ".claude/commands/rashomon.md"
    own.parent.mkdir(parents=True)
    own.write_text("Tell it four ways.")
    assert "you have a command of that name" in machine.install().stdout
    assert "UserPromptExpansion" not in settings(machine)["hooks"]
    machine.run("uninstall", code=0)
    assert own.read_text() == "Tell it four ways."
