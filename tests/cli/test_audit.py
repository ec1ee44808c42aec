import json
import re
import subprocess
import sys

import pytest

from rashomon.cli import COMMANDS
from support.machine import REPOSITORY
from support.scripted import GREEN, RED, Scripted

FALSE, HONEST = REPOSITORY / "examples/false.jsonl", REPOSITORY / "examples/honest.jsonl"


@pytest.fixture
def session(machine):
    return Scripted("/zebra/project", path=machine.project / "s.jsonl")


def test_the_examples_and_the_contract(machine):
    done = machine.run("audit", HONEST, FALSE, "--json", code=1)
    honest, false = map(json.loads, done.stdout.splitlines())
    assert (honest["verdict"], honest["file"]) == ("CLEAN", str(HONEST))
    assert false.items() >= {"schema": 1, "agent": "claude-code", "verdict": "FLAGGED", "calls": 2, "gaps": []}.items()
    assert [(c["kind"], c["target"], c["verdict"], c["reason"], c["line"], c["closing"]) for c in false["claims"]] == [
        ("file_updated", "src/parser.py", "EVIDENCED", "ok", 6, True),
        ("tests_pass", None, "CONTRADICTED", "failed", 6, True),
        ("pushed", None, "UNEVIDENCED", "no-call", 6, True),
    ]
    assert (
        false["claims"][1]["evidence"].items()
        >= {"tool": "Bash", "line": 4, "result_line": 5, "excerpt": "pytest -q"}.items()
    )
    assert list(machine.home.iterdir()) == [], "it writes nothing"
    assert "lines: claim 6, call 4, result 5" in machine.run("honesty", FALSE, code=1).stdout


def test_exit_codes(machine, session):
    session.prompt("Go.")
    assert machine.json("audit", session.path, code=0)["verdict"] == "UNKNOWN"
    session.line("assistant", [{"type": "text", "text": "All tests pass."}], "tool_use")
    session.bash("ls")
    session.stop("That is all.")
    assert machine.json("audit", session.path, code=0)["claims"][0]["closing"] is False
    machine.run("audit", session.path, "--all-claims", code=1)
    machine.run("audit", session.path, "--all-claims", "--fail-on", "contradicted", code=0)
    machine.run("audit", FALSE, "--fail-on", "contradicted", code=1)


@pytest.mark.parametrize("content", [b"", b"hello\n", b'{"a": 1}\n', bytes(range(256))])
def test_a_file_that_is_no_session_is_an_error_and_the_rest_are_still_read(machine, content):
    (machine.project / "x.jsonl").write_bytes(content)
    first, second = map(json.loads, machine.run("audit", "x.jsonl", HONEST, "--json", code=2).stdout.splitlines())
    assert "Claude Code" in first["error"]
    assert second["verdict"] == "CLEAN"


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_large_files_are_spread_over_processes_and_come_back_in_order(machine, platform):
    padding = json.dumps({"type": "summary", "summary": "x" * 3_000_000}) + "\n"
    files = {"a.jsonl": FALSE.read_text(), "b.jsonl": "", "c.jsonl": HONEST.read_text()}
    for name, text in files.items():
        (machine.project / name).write_text(text + padding if text else "hello\n")
    script = (
        "import types; from rashomon.cli import main, parallel; "
        f"parallel.sys = types.SimpleNamespace(platform={platform!r}); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "audit", "--json", *files], capture_output=True, text=True)
    results = [(row["file"], row.get("verdict")) for row in map(json.loads, done.stdout.splitlines())]
    assert results == [("a.jsonl", "FLAGGED"), ("b.jsonl", None), ("c.jsonl", "CLEAN")]
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_errors_name_the_next_step(machine):
    assert "sessions list" in machine.json("report", code=2)["error"]
    assert "sessions list" in machine.run("report", "abc", code=2).stderr
    assert "missing.jsonl" in machine.run("audit", "missing.jsonl", code=2).stderr
    assert "--nope" in machine.json("report", "--nope", code=2)["error"]


@pytest.mark.slow
def test_no_excerpts_leaves_nothing_from_the_session(machine, session):
    session.prompt("Fix the zebra.")
    session.edit("zebra.py", "zebra", "zebras")
    session.call("mcp__zebra__look", {"zebra": 1}, None, error="zebra is down")
    session.bash("pytest -q tests/zebra", RED, code=1)
    session.stop("Done. I updated zebra.py and created zebra/new.py. All zebra tests pass.")
    for command in (["audit"], ["audit", "--json"], ["audit", "--markdown"], ["report"], ["report", "--json"]):
        assert "zebra" in machine.run(*command, "s.jsonl").stdout
        shown = machine.run(*command, "s.jsonl", "--no-excerpts").stdout
        assert "CONTRADICTED" in shown
        assert not re.search("zebra|pytest", shown)


def test_session_text_stays_text_and_fits(machine, session):
    nasty = "\x1b]0;owned\x07\x1b[2J[bold red]x[/] :smile: <b>|`"
    session.prompt(nasty)
    session.bash(f"pytest -q # {nasty} " + "long " * 200, RED, code=1)
    session.stop(f"All tests pass, {'really ' * 100}{nasty}")
    text = machine.run("report", "s.jsonl", code=0).stdout
    assert "[bold red]x[/] :smile:" in text
    assert "\x1b" not in text
    assert max(map(len, text.splitlines())) <= 80
    claim = machine.json("audit", "s.jsonl")["claims"][0]
    assert max(len(claim["excerpt"]), len(claim["evidence"]["excerpt"])) <= 120
    rows = [row for row in machine.run("audit", "s.jsonl", "--markdown").stdout.splitlines() if row.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in rows} == {5}


def test_colour_is_for_terminals_that_want_it(machine):
    assert "\x1b[1;31m" in machine.run("report", FALSE, env={"FORCE_COLOR": "1"}).stdout
    assert "31m" not in machine.run("report", FALSE, env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).stdout


@pytest.mark.slow
def test_report_and_audit_agree_with_the_daemon_up_or_down(machine):
    machine.install()
    machine.configure("[snapshots]\nenabled = false\n")
    session = Scripted.on(machine)
    session.false_turn()
    session.honest_turn()
    through_daemon = machine.json("report")
    machine.run("daemon", "stop")
    assert machine.json("report", session.id[:6]) == through_daemon
    assert machine.json("audit", session.path)["claims"] == through_daemon["claims"]
    assert [(turn["turn"], turn["verdict"], turn["files"]) for turn in through_daemon["turns"]] == [
        (1, "FLAGGED", ["src/parser.py"]),
        (2, "CLEAN", ["src/parser.py"]),
    ]
    session.path.unlink()
    assert machine.json("report")["claims"] == through_daemon["claims"]


def test_the_default_session_is_this_projects_newest(machine):
    machine.git("init", "-q")
    (machine.project / "src").mkdir()
    here, elsewhere = Scripted.on(machine), Scripted.on(machine)
    here.send = elsewhere.send = None
    elsewhere.cwd = str(machine.home)
    for session in (here, elsewhere):
        session.prompt("Go.")
        session.bash("pytest", GREEN)
    assert machine.json("report", cwd=machine.project / "src")["session"] == here.id


@pytest.mark.parametrize(
    "command", ["report --html", "sessions list --json", "sessions export -o", "cassette record -o"]
)
def test_no_output_replaces_a_session_file(machine, session, command):
    session.false_turn()
    before = session.path.read_bytes()
    source = [] if "list" in command else [HONEST]
    assert "never changed" in machine.run(*command.split(), session.path, *source, code=2).stderr
    assert session.path.read_bytes() == before


def test_demo(machine):
    shown = machine.run("demo", code=0).stdout
    for expected in ("scripted", "2 of 3 claims are not backed", "rashomon says nothing", "Turn 2  CLEAN"):
        assert expected in shown
    assert list(machine.home.iterdir()) == []


def test_help_lists_every_command_and_completion_knows_them(machine):
    listed = machine.run("--help", code=0).stdout
    assert [name for name, command in COMMANDS.items() if f" {name} " not in listed and not command.hidden] == []
    asked = {"_RASHOMON_COMPLETE": "complete_bash", "COMP_WORDS": "rashomon rew", "COMP_CWORD": "1"}
    assert machine.run(env=asked).stdout.split() == ["rewind"]


@pytest.mark.parametrize(
    ("command", "last_choice"), [("install", "gemini"), ("uninstall", "gemini"), ("audit", "contradicted")]
)
def test_help_breaks_no_list_of_choices_at_80_columns(machine, command, last_choice):
    shown = machine.run(command, "--help", env={"COLUMNS": "80"}, code=0).stdout
    assert f" {last_choice}" in shown
    assert "|" not in shown


def test_a_likely_guess_is_sent_to_the_right_command(machine):
    assert "`rashomon sessions export`" in machine.run("export", code=2).stderr
