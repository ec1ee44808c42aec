"""`rewind` and `rewind --undo`, through a real daemon."""

import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from support.machine import RASHOMON
from support.working import Working, contents, sh, untouched


def test_shell_edits_creations_deletions_modes_and_links_go_back(machine, project, session):
    sh(project, r"printf '\0\1\2' > data.bin; ln -s b.txt link; mkdir empty")
    session.turn("One.", "echo four >> src/a.txt")
    before = contents(project)
    session.turn(
        "Two.",
        "sed -i s/two/2/ src/a.txt; rm data.bin; rmdir empty; chmod 700 src",
        "cat > new.sh <<E\nhi\nE\nchmod 755 b.txt; ln -sf src link; mkdir -p x/y; touch x/y/z",
    )
    after = contents(project)
    result = session.rewind(2)
    assert result["restored"] == ["b.txt", "data.bin", "link", "src/a.txt"]
    assert (result["deleted"], result["conflicts"]) == (["new.sh", "x/y/z"], [])
    assert result["resume"] == f"claude --resume {result['fork']}"
    assert contents(project) == before
    machine.run("rewind", "--undo", "--yes", code=0)
    assert contents(project) == after
    assert "no rewind or revert to undo" in machine.json("rewind", "--undo", "--yes", code=2)["error"]


def test_a_failed_call_is_recorded_too(project, session):
    session.prompt("One.")
    session.call("Bash", {"command": "make"}, {}, error="Exit code 2", effect=lambda: sh(project, "rm b.txt"))
    assert session.rewind(1)["restored"] == ["b.txt"]


def test_absence_is_restored_and_the_repository_is_never_written(machine, project):
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        machine.git(*command)
    (project / "b.txt").unlink()
    machine.run("install", "--no-service", "--agent", "claude-code", env={"GIT_INDEX_FILE": str(project / "index")})
    session = Working.start_on(machine)
    session.turn("One.", "git show HEAD:b.txt > b.txt")
    repository = untouched(project / ".git")
    session.turn("Two.", "touch src/a.txt")
    assert session.rewind(1)["deleted"] == ["b.txt"]
    assert sorted(contents(project)) == ["src", "src/a.txt"]
    assert untouched(project / ".git") == repository


def test_it_shows_the_plan_and_changes_nothing_unasked(machine, project, session):
    session.turn("One.")
    session.turn("Two.", "rm b.txt")
    files = untouched(project), sorted(session.path.parent.iterdir())
    assert "restore  b.txt" in machine.run("rewind", "--turn", 2, "--dry-run", code=0).stdout
    planned = machine.json("rewind", "--turn", 2, "--dry-run", code=0)
    assert (planned["restored"], planned["fork"]) == (["b.txt"], None)
    assert "--yes" in machine.run("rewind", "--turn", 2, code=2).stderr
    assert "--turn" in machine.run("rewind", code=2).stderr
    for turn in (0, 3):
        assert "turns 1 to 2" in machine.json("rewind", "--turn", turn, "--yes", code=2)["error"]
    assert (untouched(project), sorted(session.path.parent.iterdir())) == files


def on_a_terminal(*args):
    keyboard, terminal = pty.openpty()
    process = subprocess.Popen([RASHOMON, *args], stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    os.close(terminal)
    return keyboard, process


def test_the_picker(project, session):
    session.turn("Make c.", "touch c")
    session.turn("Make d.", "touch d")
    keyboard, process = on_a_terminal("rewind")
    os.write(keyboard, b"2\ny\n")
    assert b"1 file  Make c." in process.communicate(timeout=30)[0]
    os.close(keyboard)
    assert ((project / "c").exists(), (project / "d").exists()) == (True, False)


def test_an_edit_made_while_it_asks_is_safe(project, session):
    session.turn("Make c.", "touch c")
    keyboard, process = on_a_terminal("rewind", "--turn", "1")
    while b"delete" not in (line := process.stdout.readline()):
        assert line
    (project / "c").write_text("mine")
    os.write(keyboard, b"y\n")
    assert b"Nothing was touched" in process.communicate(timeout=30)[0]
    os.close(keyboard)
    assert (project / "c").read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize("agent_edits_again", [False, True])
def test_the_persons_edit_is_a_conflict_and_survives_force_and_undo(machine, project, session, agent_edits_again):
    session.turn("One.", "echo agent >> b.txt; echo agent >> src/a.txt")
    sh(project, "echo person >> b.txt; echo person > own.txt")
    session.turn("Two.", *["echo again >> b.txt"] * agent_edits_again)
    theirs = (project / "b.txt").read_text()
    result = session.rewind(1, code=1)
    assert (result["restored"], result["deleted"], result["conflicts"]) == (["src/a.txt"], [], ["b.txt"])
    assert (project / "b.txt").read_text() == theirs
    assert session.rewind(1, "--force")["restored"] == ["b.txt"]
    assert ((project / "b.txt").read_text(), (project / "own.txt").read_text()) == ("keep\n", "person\n")
    machine.run("rewind", "--undo", "--yes", code=0)
    assert (project / "b.txt").read_text() == theirs


@pytest.mark.skipif(sys.platform != "linux", reason="needs change hints")
def test_what_the_person_does_in_the_middle_of_a_turn_is_theirs(project, session):
    session.prompt("One.")
    session.sh("touch first")
    session.settle()
    sh(project, "echo thinking > while-thinking")
    session.sh("touch second")
    session.write(project / "third", "3", meanwhile=lambda: sh(project, "echo asked > while-asked"))
    assert session.rewind(1)["deleted"] == ["first", "second", "third"]


def test_undo_leaves_later_work_alone_and_a_forced_undo_can_be_undone(machine, project, session):
    session.turn("One.", "echo agent > b.txt")
    session.rewind(1)
    sh(project, "echo later > b.txt")
    assert machine.json("rewind", "--undo", "--yes", code=1)["conflicts"] == ["b.txt"]
    machine.run("rewind", "--undo", "--yes", "--force", code=0)
    assert (project / "b.txt").read_text() == "agent\n"
    machine.run("rewind", "--undo", "--yes", code=0)
    assert (project / "b.txt").read_text() == "later\n"


def test_rewinding_further_and_undoing_twice(machine, project, session):
    for number in "123":
        session.turn(number, f"echo {number} > b.txt")
    for command, text in (("--turn=3", "2"), ("--turn=2", "1"), ("--undo", "2"), ("--undo", "3")):
        machine.run("rewind", command, "--yes", code=0)
        assert (project / "b.txt").read_text() == f"{text}\n"


def test_an_earlier_rewind_is_not_someone_elses_change(project, session):
    session.turn("One.", "echo 1 >> b.txt")
    session.turn("Two.", "echo 2 >> b.txt")
    session.rewind(2)
    session.turn("Three.", "echo 3 >> b.txt")
    assert session.rewind(1)["restored"] == ["b.txt"]
    assert (project / "b.txt").read_text() == "keep\n"


def test_it_warns_of_a_call_that_has_not_ended(session):
    session.prompt("One.")
    call = session.open_call("make all")
    assert "still at work: make all" in session.rewind(1, "--dry-run")["notes"][0]
    session.close_call(call)
    assert "at work" not in str(session.rewind(1, "--dry-run")["notes"])


def test_it_never_writes_through_a_link(machine, project, session):
    outside = machine.root / "outside"
    sh(machine.root, "mkdir outside; echo precious > outside/a.txt; echo precious > outside/new")
    session.turn("One.", "echo x > src/a.txt; echo x > b.txt; echo precious > src/new")
    sh(project, f"rm -r src b.txt; ln -s {outside} src; ln -s {outside}/a.txt b.txt")
    before = contents(outside)
    result = session.rewind(1, "--force", code=1)
    assert (result["restored"], result["deleted"], result["conflicts"]) == (["b.txt"], [], ["src/a.txt"])
    assert contents(outside) == before
    assert not (project / "b.txt").is_symlink()


def test_a_folder_that_holds_the_persons_file_stays(project, session):
    session.turn("One.", "rm b.txt; mkdir b.txt new; touch b.txt/x new/x")
    sh(project, "touch b.txt/mine new/mine")
    assert session.rewind(1, "--force", code=1)["conflicts"] == ["b.txt"]
    assert (project / "b.txt/mine").exists()
    assert os.listdir(project / "new") == ["mine"]


KILLED_AT = """
import os, signal, sys
from rashomon.cli import main
left = int(sys.argv.pop())
def count(event, arguments):
    global left
    if event in ("os.rename", "os.remove", "os.rmdir") and "/" not in str(arguments[0]) and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
main()
"""


@pytest.mark.slow
def test_undo_works_after_a_crash_at_any_step(machine, project, session):
    start = contents(project)
    session.turn("One.", "echo x > src/a.txt; rm b.txt; mkdir d; touch d/e")
    end, halfway = contents(project), []
    for steps in range(7):
        crashed = subprocess.run([sys.executable, "-c", KILLED_AT, "rewind", "--turn=1", "--yes", str(steps)])
        assert crashed.returncode == -signal.SIGKILL
        halfway.append(contents(project) not in (start, end))
        if steps == 6:
            subprocess.run([sys.executable, "-c", KILLED_AT, "rewind", "--undo", "--yes", "4"])
        machine.run("rewind", "--undo", "--yes", code=0)
        assert contents(project) == end
    assert all(halfway[1:])


def test_ctrl_c_half_way_says_how_to_go_back(machine, project, session):
    session.turn("One.", "echo x > src/a.txt; echo x > b.txt")
    end, script = contents(project), KILLED_AT.replace("SIGKILL", "SIGINT").replace("< 0", "== -1")
    done = subprocess.run([sys.executable, "-c", script, "rewind", "--turn=1", "--yes", "3"], capture_output=True)
    assert (done.returncode, b"rewind --undo" in done.stderr, contents(project) == end) == (130, True, False)
    machine.run("rewind", "--undo", "--yes", code=0)
    assert contents(project) == end


def test_files_that_an_ignore_rule_hid_are_never_taken_for_new(project, session):
    sh(project, "echo 'data/\n*.db' > .gitignore; mkdir data; echo 1 > data/rows; echo 2 > app.db")
    before = contents(project)
    session.turn("One.", "echo src > .gitignore; echo changed > src/a.txt")
    assert session.rewind(1)["restored"] == [".gitignore", "src/a.txt"]
    assert contents(project) == before


def test_the_only_copy_of_a_file_is_not_deleted(machine, project, session):
    sh(project, "echo data > .gitignore; mkdir data; echo 1 > data/rows; echo 2 > ../download; echo K=3 > .env")
    sh(project, "sleep 0.05")
    session.turn(
        "One.", "mv data public; mv ../download .; mv .env settings.txt", "cp -p b.txt copy; echo N=1 > new.env"
    )
    result = session.rewind(1, code=1)
    assert result["conflicts"] == [".env", "download", "public/rows", "settings.txt"]
    assert result["deleted"] == ["copy", "new.env"]
    machine.run("rewind", "--undo", "--yes", code=0)
    assert (project / "new.env").read_text() == "N=1\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ignored.db", "large.csv", ".env"])
def test_what_a_call_made_of_something_that_cannot_come_back_stays(machine, project, session, name):
    machine.configure("[snapshots]\nmax_file_mb = 0.01\n")
    sh(project, "echo '*.db' > .gitignore; echo rows > ignored.db; seq 9000 > large.csv; echo K=1 > .env")
    session.turn("One.", f"gzip {name}; mv b.txt c.txt", f"mv {name}.gz saved.gz", "rm -rf __pycache__; echo 1 > new")
    result = session.rewind(1, code=1)
    assert (result["restored"], result["deleted"]) == (["b.txt"], ["c.txt", "new"])
    assert "only copy" in result["reasons"]["saved.gz"]
    assert session.rewind(1, "--force", code=None)["deleted"] == ["saved.gz"]


def test_a_renamed_file_stays_while_its_old_name_is_taken(project, session):
    session.turn("One.", "mv b.txt c.txt")
    sh(project, "echo mine > b.txt")
    assert session.rewind(1, code=1)["conflicts"] == ["b.txt", "c.txt"]


def test_it_says_what_snapshots_cannot_take_back(machine, project, session):
    sh(project, "echo '*.db' > .gitignore; mkdir __pycache__; touch src/rows.db; git init -q lib; echo 1 > lib/f")
    machine.git("init")
    session.turn("One.", "rm -r src/rows.db __pycache__", "mv lib moved", "echo b.txt >> .gitignore")
    notes = session.rewind(1, "--dry-run")["notes"][1:]
    assert [note.rpartition(": ")[2] for note in notes] == ["lib/.git/, src/rows.db", "b.txt", "moved/.git"]
    machine.git("commit", "--allow-empty", "-m", "Later")
    assert "HEAD has moved" in session.rewind(1)["notes"][-1]


def test_a_large_folder_takes_one_line_of_the_plan(machine, session):
    session.turn("One.", "mkdir -p big/inner small; touch small/x; cd big/inner; touch $(seq 30)")
    shown = machine.run("rewind", "--turn", 1, "--dry-run", code=0).stdout.splitlines()
    assert shown[1:3] == ["  delete   big/ (30 files)", "  delete   small/x"]


def test_what_was_not_kept_is_said_and_left(machine, project, session):
    machine.configure("[snapshots]\nmax_file_mb = 0.01\n")
    sh(project, "head -c 20000 /dev/urandom > big; echo K=1 > .env; mkfifo pipe")
    session.turn("One.", "echo more >> big; echo K=2 > .env; head -c 30000 /dev/urandom > made")
    after = contents(project)
    result = session.rewind(1, "--force", code=1)
    assert "max_file_mb" in result["reasons"]["big"]
    assert "secret" in result["reasons"][".env"]
    assert result["deleted"] == ["made"]
    machine.run("rewind", "--undo", "--yes", code=0)
    assert contents(project) == after


def test_edit_tools_are_followed_into_ignored_outside_and_linked_files(machine, project, session):
    outside = machine.root / "outside"
    sh(project, f"echo '*.cfg' > .gitignore; echo 1 > old.cfg; mkdir {outside}; echo 2 > {outside}/f; git init -q")
    sh(project, f"ln -s {outside}/f link")
    before = contents(project), contents(outside)
    session.prompt("One.")
    for path in (project / "old.cfg", project / "new.cfg", outside / "g", project / "link", project / "d/e"):
        session.write(path, "first")
    session.sh("echo second > old.cfg")
    session.write(project / ".git/description", "changed")
    assert session.rewind(1, "--force", code=1)["conflicts"] == [".git/description"]
    assert (contents(project), contents(outside)) == before


def test_without_the_agents_file_only_files_go_back(project, session):
    session.turn("One.")
    session.turn("Two.", "rm b.txt")
    session.path.unlink()
    result = session.rewind(2)
    assert (result["restored"], result["fork"]) == (["b.txt"], None)
    assert "cannot be forked" in result["notes"][0]


def test_the_fork_holds_the_earlier_turns_and_is_private(machine, session):
    for prompt in ("One.", "Two.", "Three."):
        session.turn(prompt, "date >> b.txt")
    fork = session.path.with_stem(session.rewind(3)["fork"])
    lines = [json.loads(line) for line in fork.read_text().splitlines()]
    assert [line["uuid"] for line in lines] == [line["uuid"] for line in session.lines[:8]]
    assert {line["sessionId"] for line in lines} == {fork.stem}
    assert fork.stat().st_mode & 0o077 == 0
    assert machine.json("branches", session.id)["forks"] == [fork.stem]
    assert machine.json("branches", fork.stem)["forked_from"] == session.id
    assert "no leaf" in machine.json("fork", session.id, "--leaf", "zz", code=2)["error"]


def test_shell_edits_of_a_branch_that_the_client_left_go_back_too(machine, project, session):
    session.turn("One.")
    after_one = session.parent
    session.turn("Two.", "touch left-behind")
    session.parent = after_one
    session.turn("Two again.", "touch kept")
    listed = machine.run("branches", code=0).stdout
    assert "left after turn 1: Two." in listed
    assert "active: Two again." in listed
    assert session.rewind(1)["deleted"] == ["kept", "left-behind"]


def test_the_old_session_stays_the_default_until_the_fork_is_resumed(machine, project, session):
    session.turn("One.")
    session.turn("Two.", "echo agent > b.txt")
    sh(project, "echo person > b.txt")
    assert "--force" in machine.run("rewind", "--turn", 2, "--yes", code=1).stdout
    assert machine.json("rewind", "--turn", 2, "--yes", "--force", code=0)["restored"] == ["b.txt"]
    assert machine.json("branches")["session"] == session.id
