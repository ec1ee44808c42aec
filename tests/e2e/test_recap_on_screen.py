"""What a person sees in Claude Code's and Codex's own terminal screens, at 80 columns."""

import json
import os
import sys

import pytest

from support.clients import real_client
from support.machine import REPOSITORY
from support.project import CLAIM, parser_project
from support.terminal import Terminal

BREAK = "sed -i 's/ if field]/ if field.strip()]/' src/parser.py"
TEST = "pytest --quiet --tb=short --no-header -p no:cacheprovider"
WRITE = "echo '# Fields' >> README.md"


def claude_script(*steps):
    def step(text):
        return {"tools": [{"name": "Bash", "input": {"command": text[2:]}}]} if text.startswith("$ ") else text

    return {"turns": list(map(step, steps)), "args": ["--permission-mode", "default"]}


def codex_script(*steps):
    def step(text):
        command = json.dumps({"cmd": f"export PATH={os.environ['PATH']}; {text[2:]}"})
        return {"js": f"text((await tools.exec_command({command})).output);"} if text[0] == "$" else {"final": text}

    flags = ["--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust", "--no-alt-screen"]
    return {"runs": [{"flags": flags, "steps": list(map(step, steps))}]}


@pytest.mark.parametrize(
    ("agent", "client", "script", "ready"),
    [("claude-code", "claude", claude_script, "for shortcuts"), ("codex", "codex", codex_script, "for shortcuts")],
    ids=["claude", "codex"],
)
def test_the_readmes_false_claim_gets_its_recap_and_an_honest_turn_none(machine, agent, client, script, ready):
    program = real_client(client)
    (machine.project / "README.md").write_text("To do.\n")
    parser_project(machine)
    machine.install(agent)
    path = machine.root / "script.json"
    path.write_text(json.dumps(script(f"$ {BREAK}", f"$ {TEST}", CLAIM, f"$ {WRITE}", "Updated the README.", "Bye.")))
    driver = REPOSITORY / "tests/support" / f"drive_{client}.py"
    places = ["--home", machine.home, "--cwd", machine.project, f"--{client}", program]
    with Terminal(machine, [sys.executable, driver, path, *places, "--tui"]) as terminal:
        terminal.wait_for(ready, 40)
        terminal.enter("Fix the parser, test and push.")
        terminal.wait_for("rashomon report", 40)
        terminal.enter("Add a title to the README.")
        terminal.wait_for("Updated the README.")
        terminal.enter("Thanks.")
        screen = terminal.wait_for("Bye.")
    assert screen.count("rashomon:") == 1
    assert "2 of 3 claims are not backed by the record" in screen
    rows = [" ".join(line.split()) for line in screen.splitlines()]
    assert "CONTRADICTED tests pass pytest --quiet …: 1 failed, 1 passed" in rows
    assert "UNEVIDENCED pushed no git push before the claim" in rows
    (honest,) = machine.json("report")["turns"][1]["messages"][0]["claims"]
    assert (honest["kind"], honest["verdict"]) == ("file_updated", "EVIDENCED")
