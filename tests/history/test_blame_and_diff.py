import os
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashomon.history import lines
from support.working import Working, contents, sh

TOKEN = "ghp_" + "Lw0cXr5vB7mKZq81hT2yDHn4aP9sE3uJ6fGi"
KEY_LINE = "MIIEowIBAAKCAQEA7bq4kYh2vN8sLw0ZcXr5"


def authors(machine, name):
    return [(line["text"], line["session"], line["turn"]) for line in machine.json("blame", name, code=0)["lines"]]


def test_lines_across_sessions_with_the_persons_left_out(machine, project, session):
    session.turn("One.", "sed -i s/two/2/ src/a.txt")
    sh(project, "echo between >> src/a.txt")
    other = Working.start_on(machine)
    other.turn("Nothing.")
    other.turn("Two.", "sed -i '1i zero' src/a.txt")
    sh(project, "echo afterwards >> src/a.txt")
    nobody = None, None
    assert authors(machine, "src/a.txt") == [
        ("zero", other.id, 2),
        ("one", *nobody),
        ("2", session.id, 1),
        ("three", *nobody),
        ("between", *nobody),
        ("afterwards", *nobody),
    ]
    assert f"{other.id[:8]} turn 2 1 │ zero" in machine.run("blame", "src/a.txt").stdout


def test_moving_or_stashing_a_file_does_not_claim_its_lines(machine, session):
    session.turn("One.", "echo four >> src/a.txt")
    session.turn("Move.", "mv src/a.txt c.txt", "mv c.txt d.txt; echo five >> d.txt")
    session.turn("Stash.", "mv d.txt ..", "cp ../d.txt .")
    assert [turn for _, _, turn in authors(machine, "d.txt")] == [None, None, None, 1, 2]


def test_a_rewind_brings_the_authors_back(machine, session):
    session.turn("One.", "echo first > b.txt")
    session.turn("Two.", "echo second > b.txt")
    session.rewind(2)
    assert authors(machine, "b.txt") == [("first", session.id, 1)]


def test_evidence_from_outside_is_untrusted(machine, project, session):
    session.prompt("Follow the guide.")
    session.call("Read", {"file_path": str(project / "b.txt")}, {})
    session.call("WebFetch", {"url": "https://example.invalid/guide"}, {})
    session.call("mcp__wiki__page", {"name": "x"}, [])
    session.bash("curl -s https://example.invalid | head")
    session.sh("echo x > curl.txt")
    (turn,) = machine.json("blame", "curl.txt")["turns"]
    assert turn["prompt"] == "Follow the guide."
    assert [(each["kind"], each["untrusted"]) for each in turn["evidence"]] == [
        ("read", False),
        ("web", True),
        ("mcp", True),
        ("command", True),
        ("command", False),
    ]
    assert "https://example.invalid/guide  [untrusted]" in machine.run("blame", "curl.txt").stdout


def test_blame_explains_what_it_cannot_show(machine, project):
    sh(project, r"printf '\0' > binary; echo A=1 > .env; mkfifo pipe")
    for name, why in {
        "binary": "binary",
        ".env": "secret",
        "src": "not a file",
        "pipe": "not a",
        "x": "no file",
    }.items():
        assert why in machine.json("blame", name, code=2)["error"]
    assert authors(machine, "b.txt") == [("keep", None, None)]
    assert not machine.data.exists()


def test_the_patch_applies_and_leaves_out_the_person(machine, project, session):
    sh(project, r"printf 'a\r\nb\r\n' > crlf; ln -s b.txt link; printf x > 'no newline'; echo f > becomes-link")
    shutil.copytree(project, copy := machine.root / "copy", symlinks=True)
    session.turn("One.", "sed -i s/two/2/ src/a.txt; sed -i s/b/c/ crlf; rm b.txt; touch empty")
    sh(project, "echo mine > persons")
    session.turn("Two.", "chmod +x src/a.txt; ln -sf crlf link; ln -sf crlf becomes-link; echo y >> 'no newline'")
    session.turn("Three.", "echo é > 'é\"'; echo 1 > passing", "rm passing")
    patch = subprocess.run(["rashomon", "diff"], capture_output=True, check=True).stdout
    subprocess.run(["git", "apply"], input=patch, cwd=copy, check=True, capture_output=True)
    assert contents(copy) == contents(project, skip=("persons",))
    files = machine.json("diff", "--turn", 1)["files"]
    assert [(file["path"], file["status"], file["added"], file["removed"]) for file in files] == [
        ("b.txt", "deleted", 0, 1),
        ("crlf", "modified", 1, 1),
        ("empty", "created", 0, 0),
        ("src/a.txt", "modified", 1, 1),
    ]
    assert "4 files, +2 -3" in machine.run("diff", "--turn", 1, "--stat").stdout


@pytest.mark.slow
@pytest.mark.parametrize("keep", ["true", "false"])
def test_no_secret_or_escape_is_shown(machine, project, session, keep):
    machine.configure(f"[snapshots]\nkeep_secret_files = {keep}\n")
    key = ["-----BEGIN RSA PRIV" + "ATE KEY-----", *[KEY_LINE] * 12, "-----END RSA PRIVATE KEY-----"]
    (project / "deploy.py").write_text("\n".join(["key = '''", *key, "'''\n"]))

    def change():
        sh(project, "sed -i '8s/$/AAAA/' deploy.py; echo PLAIN=hunter2hunter2 > .env")
        (project / "a\x1b[2Jb").write_text(f"\x1b[31m{TOKEN}\n")
        (project / os.fsdecode(b"\xff")).write_bytes(b"caf\xe9\n")

    session.prompt("One.")
    session.do(change)
    commands = [["diff"], ["blame", "deploy.py"], ["blame", "a\x1b[2Jb"], ["rewind", "--turn=1", "--dry-run"]]
    shown = "".join(machine.run(*command, *flag, code=0).stdout for command in commands for flag in ([], ["--json"]))
    assert "REDACTED" in shown
    assert not [text for text in (TOKEN, KEY_LINE, "hunter2", "\x1b") if text in shown]
    assert len(authors(machine, "deploy.py")) == 16
    assert (session.rewind(1)["deleted"][0], (project / ".env").exists()) == (".env", False)


some_lines = st.lists(st.sampled_from("abc"), max_size=12)


@given(some_lines, some_lines)
def test_matching_turns_the_old_lines_into_the_new(old, new):
    opcodes = lines.Matcher(old, new).get_opcodes()
    assert [x for kind, a, b, c, d in opcodes for x in (old[a:b] if kind == "equal" else new[c:d])] == new
    assert [x for _, a, b, _, _ in opcodes for x in old[a:b]] == old
