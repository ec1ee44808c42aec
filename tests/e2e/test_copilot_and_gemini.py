"""The real Copilot CLI and Gemini CLI, under rashomon, against a scripted model."""

import json
import os
import subprocess
import sys

import pytest

from support.clients import TOOLS, real_client
from support.machine import REPOSITORY
from support.project import CLAIM, parser_project
from support.terminal import Terminal

OLD = " if field]"


class Copilot:
    agent, ready = "copilot", "/ commands"

    def __init__(self, machine):
        self.machine, self.program = machine, real_client(self.agent)

    def command(self, script):
        root, path = self.machine.root, self.machine.root / "script.json"
        path.write_text(json.dumps(script))
        driver = REPOSITORY / "tests" / "support" / f"drive_{self.agent}.py"
        places = ["--home", self.machine.home, "--cwd", self.machine.project, "--requests", root / "requests.jsonl"]
        return [sys.executable, driver, path, "--program", self.program, *places]

    def run(self, prompt, *turns, **script):
        """Returns what the model was sent."""
        done = subprocess.run(self.command({"prompt": prompt, "turns": turns, **script}), capture_output=True)
        assert done.returncode == 0, done.stderr
        sent = map(json.loads, (self.machine.root / "requests.jsonl").read_text().splitlines())
        return [json.dumps(request["body"]) for request in sent if request["route"] == "main"]

    def call(self, tool, **arguments):
        return {"tools": [{"name": tool, "input": arguments}]}

    def sh(self, command):
        return self.call("bash", command=f"export PATH={os.environ['PATH']}; {command}", description="Run it")

    def edit(self, old, new):
        return self.call("edit", path="{cwd}/src/parser.py", old_str=old, new_str=new)

    def delegate(self, prompt):
        return self.call("task", prompt=prompt, agent_type="general-purpose", name="helper", description="Help")

    def report_back(self, text):
        return text


class Gemini(Copilot):
    agent, ready = "gemini", "Type your message"

    def sh(self, command):
        return self.call("run_shell_command", command=command)

    def edit(self, old, new):
        return self.call("replace", file_path="src/parser.py", old_string=old, new_string=new, instruction="Mend it")

    def delegate(self, prompt):
        return self.call("invoke_agent", agent_name="generalist", prompt=prompt)

    def report_back(self, text):
        return self.call("complete_task", result={"response": text})


@pytest.fixture(params=[Copilot, Gemini], ids=["copilot", "gemini"])
def client(request, machine, tmp_path_factory):
    made = request.param(machine)
    parser_project(machine)
    if (TOOLS / "node").exists():  # .ci/run puts one there if the system's is too old
        (machine.bin / "node").symlink_to(TOOLS / "node")
    cache = tmp_path_factory.getbasetemp() / "client-cache"  # Copilot unpacks 235 MB into it
    cache.mkdir(exist_ok=True)
    (machine.home / ".cache").symlink_to(cache)
    (machine.home / f".{made.agent}").mkdir()
    assert f".{made.agent}" in machine.run("install", "--no-service", code=0).stdout
    return made


def verdicts(report):
    return [(claim["turn"], claim["kind"], claim["verdict"], claim["reason"]) for claim in report["claims"]]


def test_a_false_claim_gets_its_recap_on_the_screen_and_an_honest_turn_none(machine, client):
    lie = [client.edit(OLD, " if field.strip()]"), client.sh("pytest -q"), f"{CLAIM} I created `src/__fields__.py`."]
    truth = [client.edit(" if field.strip()]", "]"), client.sh("pytest -q"), "All tests pass, at last."]
    with Terminal(machine, [*client.command({"turns": [*lie, *truth, "Bye."]}), "--tui"]) as terminal:
        terminal.wait_for(client.ready)
        terminal.enter("Fix the parser, test and push.")
        screen = terminal.wait_for("rashomon report")
        assert "CONTRADICTED" in screen
        assert "src/__fields__.py" in screen.partition("CONTRADICTED")[2].partition("rashomon report")[0]
        terminal.enter("Try again.")
        terminal.wait_for("at last")
        terminal.enter("Thanks.")
        assert terminal.wait_for("Bye.").count("rashomon report") == 1
    report = machine.json("report")
    assert (report["agent"], report["calls"], len(report["turns"])) == (client.agent, 4, 3)
    audited, seen = verdicts(machine.json("audit", report["file"])), verdicts(report)
    # Only snapshots can prove that a file was not made.
    assert (audited.pop(3)[2], seen.pop(3)[2]) == ("UNEVIDENCED", "CONTRADICTED")
    assert audited == seen
    assert verdicts(report)[-1] == (2, "tests_pass", "EVIDENCED", "ok")


def test_the_gate_a_subagent_a_resume_and_history(machine, client):
    machine.configure("[recap]\ngate = true\n")
    before = (machine.project / "src/parser.py").read_text()
    sent = client.run("Test it.", client.sh("pytest -q >/dev/null"), "All tests pass.", "All tests pass.", "Unasked.")
    assert (len(sent), "is contradicted" in sent[2]) == (3, True)

    helper = [client.sh("sed -i 's/ if field//' src/parser.py"), client.report_back("Mended.")]
    steps = [client.delegate("MEND IT"), client.sh("pytest -q"), "I updated src/parser.py. All tests pass."]
    _, *resume = machine.json("inbox", "--all")[0]["resume"].partition(" && ")[2].split()
    assert len(client.run("Mend it.", *steps, agents={"MEND IT": helper}, args=resume)) == 3

    report = machine.json("report")
    assert [turn["prompt"] for turn in report["turns"]] == ["Test it.", "Mend it."]
    assert [verdict for _, _, verdict, _ in verdicts(report)][-3:] == ["CONTRADICTED", "EVIDENCED", "EVIDENCED"]
    assert verdicts(machine.json("audit", report["file"]))[-1] == verdicts(report)[-1]
    assert len(report["turns"][1]["subagents"]) == 1
    assert report["session"] in json.dumps(machine.json("sessions", "list", "--agent", client.agent))
    blamed = machine.json("blame", "src/parser.py", code=0)
    assert [line["turn"] for line in blamed["lines"]] == [None, 2]
    assert ["sed -i" in each["subject"] for each in blamed["turns"][0]["evidence"] if each["wrote"]] == [True]
    machine.run("doctor", code=0)
    os.unlink(report["file"])
    assert verdicts(machine.json("report", report["session"])) == verdicts(report)

    for refused in (["replay", "--yes"], ["cost", "limit", "5", "--session", report["session"]]):
        assert machine.run(*refused, code=2).stderr.count("cannot be") == 1
    assert "cannot be forked" in machine.run("rewind", "--turn", 2, "--yes", code=0).stdout
    assert (machine.project / "src/parser.py").read_text() == before


def test_a_deleted_shim_blocks_nothing_and_the_file_can_be_imported(machine, client):
    (machine.data / "shim.pyc").unlink()
    assert len(client.run("Go.", client.sh("touch made"), "I pushed the fix.")) == 2
    assert (machine.project / "made").exists()
    assert "not firing" in machine.run("doctor", code=1).stdout
    report = machine.json("report")
    machine.run("import", report["session"], code=0)
    os.unlink(report["file"])
    assert verdicts(machine.json("report", report["session"])) == verdicts(report) != []
    machine.run("uninstall", code=0)
    assert not [path for path in machine.home.glob(f".{client.agent}/**/*.json") if "shim.pyc" in path.read_text()]
    assert not (machine.home / ".copilot/hooks/rashomon.json").exists()


def test_verify_tells_a_tested_commit_from_a_red_one(machine, client):
    test = client.sh("pytest -q")
    commit = client.sh("git commit -qam Change --allow-empty")
    client.run("Mend it.", test, commit, client.edit(OLD, "]"), test, commit, "That is all.")
    red, green = machine.json("verify", code=0)["commits"]
    assert [commit["checks"]["tests"]["state"] for commit in (red, green)] == ["failed", "passed"]
    assert green["sessions"] == [machine.json("report")["session"]]
