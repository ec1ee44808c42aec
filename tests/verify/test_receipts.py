"""Receipts, checked where there is no record, and the example workflow."""

import json
import os
import subprocess

import pytest
import yaml

from rashomon.record.library import Library
from rashomon.session.dismissals import dismissal
from support.checked import last, state
from support.clients import tool
from support.machine import REPOSITORY
from support.working import sh, untouched

WORKFLOW = REPOSITORY / "examples" / "verify.yml"


def elsewhere(machine, name="clone"):
    """A fresh clone on a machine with an empty home, as options for `machine.run`."""
    (home := machine.root / f"{name}-home").mkdir()
    remote = machine.root / "remote.git"
    sh(machine.project, f"git init -q --bare {remote} && git push -qf {remote} main feature")
    sh(machine.root, f"git clone -q -b feature {remote} {name}")
    return {"cwd": machine.root / name, "env": {"HOME": str(home)}}


@pytest.fixture
def tested(machine, session):
    session.append("src/calc.py", "ONE = 1")
    session.check(passes=False)
    session.stop("All tests pass. Private remark.")
    session.commit("Red | <b>@team</b>")
    session.prompt("Go on.")
    session.append("src/calc.py", "TWO = 2")
    session.check()
    session.check("mypy src", passes=False, output="src/calc.py:1: error: private output")
    session.check("ruff check src/calc.py --ignore E501 --exit-zero", output="All checks passed!")
    session.commit("Green")
    return session


def test_a_receipt_in_a_fresh_clone_with_an_empty_home(machine, tested):
    file, before = machine.root / "receipt.json", untouched(machine.project / ".git")
    machine.run("receipt", "-o", file, code=0)
    assert untouched(machine.project / ".git") == before
    here, there = machine.json("verify", code=0), elsewhere(machine)
    found = machine.json("verify", "--receipt", file, code=0, **there)
    here["commits"][-1]["checks"]["types"]["summary"] = here["commits"][0]["checks"]["types"]["summary"] = None
    for commit in here["commits"]:
        commit["checks"]["lint"]["summary"] = None
    assert found == here
    assert found["alarms"][tested.id]["tests_pass"] == 1
    assert os.listdir(there["env"]["HOME"]) == []
    for private in ("secret plan", "Private remark", "private output", "AssertionError", "Green", str(machine.root)):
        assert private not in file.read_text()

    statements = json.loads(file.read_text())["statements"]
    assert {(each["_type"], each["predicateType"]) for each in statements} == {
        ("https://in-toto.io/Statement/v1", "https://in-toto.io/attestation/test-result/v0.1")
    }
    red, green = machine.git("rev-parse", "HEAD~1^{tree}", "HEAD^{tree}").split()
    assert [
        (each["subject"], each["predicate"]["configuration"][0]["name"], each["predicate"]["result"])
        for each in statements
    ] == [
        ([{"digest": {"gitTree": tree}}], *rest)
        for tree, *rest in [
            (red, "tests", "FAILED"), (green, "tests", "PASSED"), (green, "lint", "WARNED"), (green, "types", "FAILED"),
        ]
    ]  # fmt: skip
    table = machine.run("verify", "--receipt", file, "--markdown", code=0, **there).stdout
    assert r"` Red \| <b>@team</b> `" in table
    assert "` said “tests pass” `" in table

    sh(there["cwd"], "git commit -q --amend -m Reworded")
    assert state(machine, "--receipt", file, **there) == ("passed", [])
    sh(there["cwd"], "echo More. >> README.md; git commit -qam Docs")
    assert state(machine, "--receipt", file, **there) == ("passed", ["README.md"])
    sh(there["cwd"], "echo LATE = 1 >> src/calc.py; git commit -qam Late")
    assert state(machine, "--receipt", file, **there) == ("stale", ["src/calc.py", "README.md"])


def test_alarms_are_named_in_words_as_the_sessions_own(machine, tested):
    assert "alarms anywhere in that session: said “tests pass”" in machine.run("verify").stdout
    assert "tests_pass" not in machine.run("verify", "--markdown").stdout


def test_a_dismissed_alarm_is_left_out(machine, tested):
    assert "tests_pass" in machine.run("receipt", "-o", "-", code=0).stdout
    with Library() as library:
        library.note(library.locate(tested.id), dismissal(machine.json("report", tested.id)["turns"][0]["id"], ""))
    assert json.loads(machine.run("receipt", "-o", "-", code=0).stdout)["alarms"] == {}


@pytest.mark.slow
def test_a_damaged_receipt_is_refused_and_a_resaved_one_is_not(machine, tested):
    file = machine.root / "receipt.json"
    good = machine.run("receipt", "HEAD~1", "-o", "-", code=0).stdout
    for text, said in {
        good[:-40]: "damaged",
        good.replace("FAILED", "PASSED"): "checksum",
        good.replace('"rashomon_receipt":1', '"rashomon_receipt":2'): "newer rashomon",
        "": "damaged",
        "{}": "no receipt",
        "[" * 100_000: "damaged",
    }.items():
        file.write_text(text)
        assert said in machine.json("verify", "--receipt", file, code=2)["error"]
    assert "too large" in machine.run("verify", "--receipt", "/dev/zero", code=2).stderr
    for encoding in ("utf-8-sig", "utf-16"):
        file.write_text(json.dumps(json.loads(good), indent=2, sort_keys=True), encoding, newline="\r\n")
        assert last(machine, "HEAD~1", "--receipt", file)["state"] == "failed"
    machine.git("notes", "--ref", "rashomon", "add", "-m", good[:-40])
    assert "the note on" in machine.run("verify", "--git-note", code=2).stderr


def test_the_workflow_passes_actionlint():
    done = subprocess.run([tool("actionlint"), WORKFLOW], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.slow
def test_the_workflows_steps_with_a_bare_remote(machine, tested):
    (machine.bin / "pipx").write_text('#!/bin/sh\n[ "$*" = "install the-source" ]\n')  # rashomon is installed already
    (machine.bin / "pipx").chmod(0o755)
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["verify"]["steps"]

    def job(name):
        there, summary = elsewhere(machine, name), machine.root / f"{name}.md"
        sh(there["cwd"], "git checkout -q --detach")
        env = {"GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(summary), "RASHOMON_SOURCE": "the-source"}
        codes = [
            subprocess.call(
                ["bash", "-eo", "pipefail", "-c", step["run"]], cwd=there["cwd"], env=os.environ | env | there["env"]
            )
            for step in steps
            if "run" in step
        ]
        return codes, summary.read_text()

    codes, summary = job("no-notes")
    assert (codes, "left no proof on record" in summary) == ([0, 0, 1], True)
    refs = machine.git("for-each-ref")
    machine.run("receipt", "--git-note", code=0)
    assert [row.split()[-1] for row in set(machine.git("for-each-ref").splitlines()) - set(refs.splitlines())] == [
        "refs/notes/rashomon"
    ]
    sh(machine.project, "git push -q ../remote.git refs/notes/rashomon; git commit -q --amend -m Reworded")
    codes, summary = job("noted")
    assert (codes, "is verified" in summary) == ([0, 0, 0], True)
    sh(machine.project, "echo LATE = 1 >> src/calc.py; git commit -qam Late")
    codes, summary = job("edited")
    assert (codes, "differs: ` src/calc.py `" in summary) == ([0, 0, 1], True)


def test_a_machine_with_no_record_keeps_a_colleagues_note(machine, tested):
    machine.run("receipt", "--git-note", code=0)
    machine.run("receipt", "--git-note", code=0, env={"RASHOMON_DATA_DIR": str(machine.root / "other")})
    assert state(machine, "--git-note") == ("passed", [])
