"""All of a replay that comes before the client."""

import os
import subprocess
import time

import pytest

from rashomon.replay.location import replacer, spellings
from rashomon.replay.repository import give_repository
from support.project import parser_project
from support.scripted import Scripted

TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture(autouse=True)
def stand_in(machine, monkeypatch):
    """A client that saves its prompt and fails."""
    program = machine.bin / "claude"
    program.write_text(
        '#!/bin/sh\ncat >> "$HOME/asked"; pwd > "$HOME/cwd"; env > "$HOME/env"; echo no key >&2; exit 3\n'
    )
    program.chmod(0o755)
    (machine.root / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(machine.root / "tmp"))
    return machine.home / "asked"


def session_on(machine, *prompts, cwd=None):
    session = Scripted(cwd or machine.project, path=machine.root / "session.jsonl")
    for prompt in prompts:
        session.prompt(prompt)
        session.stop("Done.")
    return session


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("See /src/app/a.py, then /src/app.", "See /copy/a.py, then /copy."),
        ("`/src/app` and file:///src/app/x and @/src/app", "`/copy` and file:///copy/x and @/copy"),
        (
            "/src/app-old /src/apple /src/app.bak /backup/src/app",
            "/src/app-old /src/apple /src/app.bak /backup/src/app",
        ),
    ],
)
def test_only_the_projects_own_path_is_rewritten(text, moved):
    assert replacer({"/src/app": "/copy"})(text) == moved


def test_a_path_under_home_is_known_by_its_short_names(machine):
    assert spellings(f"{machine.home}/app/") == {f"{machine.home}/app", "~/app", "$HOME/app"}


def test_nothing_runs_without_consent(machine, stand_in):
    said = machine.run("replay", session_on(machine, "Go.").path, code=2).stderr
    assert all(words in said for words in ("costs money", "no sandbox", "--yes"))
    assert not stand_in.exists()
    assert not list((machine.root / "tmp").iterdir())


@pytest.mark.parametrize(
    ("args", "message"), [(("--max-cost", "0"), "'0' is not an amount"), (("--permission-mode", "all"), "acceptEdits")]
)
def test_a_bad_flag_is_named(machine, args, message):
    assert message in machine.run("replay", session_on(machine, "Go.").path, "--yes", *args, code=2).stderr


def test_a_missing_client_is_named(machine):
    done = machine.run("replay", session_on(machine, "Go.").path, "--yes", env={"PATH": str(machine.home)}, code=2)
    assert "`claude` is not on PATH" in done.stderr


def test_only_the_persons_prompts_are_sent_unredacted_and_each_failure_is_recorded(machine, stand_in):
    session = session_on(machine, f"Use {TOKEN}.", "<task-notification>done</task-notification>", "--help me")
    done = machine.run("replay", session.path, "--yes", code=1)
    assert stand_in.read_text() == f"Use {TOKEN}.--help me"
    assert done.stdout.count('"error":"the client exited with code 3: no key"') == 2
    assert TOKEN not in done.stdout + done.stderr


@pytest.mark.slow
def test_a_redaction_marker_is_sent_only_when_asked(machine, stand_in):
    machine.install()
    stand_in.unlink(missing_ok=True)  # install asks for its version
    session = Scripted.on(machine, file=False)
    session.prompt(f"Use {TOKEN}.")
    assert "--send-redacted" in machine.run("replay", session.id, "--yes", code=2).stderr
    assert not stand_in.exists()
    assert "redacted record" in machine.run("replay", session.id, "--yes", "--send-redacted", code=1).stderr
    assert "[REDACTED:" in stand_in.read_text()


def test_the_copy_has_no_way_back_to_the_project(machine, stand_in):
    parser_project(machine)
    (machine.project / "link.py").symlink_to(machine.project / "src/parser.py")
    session = session_on(machine, f"Read {machine.project}/test_parser.py", cwd=machine.project / "src")
    machine.run("replay", session.path, "--yes", env={"GIT_DIR": str(machine.project / ".git"), "MY_KEY": "k"}, code=1)
    (copy,) = (machine.root / "tmp").glob("*/project")
    assert (machine.home / "cwd").read_text() == f"{copy}/src\n"
    assert stand_in.read_text() == f"Read {copy}/test_parser.py"
    assert (copy / "link.py").resolve() == copy / "src/parser.py"
    environment = (machine.home / "env").read_text()
    assert "MY_KEY=k" in environment
    assert str(machine.project) not in environment
    assert not [
        file for file in (copy / ".git").rglob("*") if file.is_file() and bytes(machine.project) in file.read_bytes()
    ]


def test_a_whole_home_is_not_copied(machine):
    assert (
        "too much" in machine.run("replay", session_on(machine, "Go.", cwd=machine.home).path, "--yes", code=2).stderr
    )


def test_the_copys_history_ends_where_the_projects_did_then(machine, monkeypatch):
    parser_project(machine)
    start, began = machine.git("rev-parse", "HEAD"), int(time.time())
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{began + 60} +0000")
    machine.git("commit", "--allow-empty", "-qm", "Later")
    for name, when, head in (("then", began, start), ("now", None, machine.git("rev-parse", "HEAD"))):
        (copy := machine.root / name).mkdir()
        assert give_repository(machine.project, copy, when) is None
        assert machine.git("-C", str(copy), "rev-parse", "main") == head


def test_a_project_with_no_commit_or_no_repository(machine):
    (copy := machine.root / "copy").mkdir()
    give_repository(machine.project, copy, None)
    assert not os.listdir(copy)
    machine.git("init", "-q")
    assert give_repository(machine.project, copy, None) is None
    assert (
        subprocess.run(["git", "status", "-sb"], cwd=copy, capture_output=True).stdout == b"## No commits yet on main\n"
    )
