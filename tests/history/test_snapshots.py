"""When the daemon takes snapshots, and what it records when it cannot."""

import os
import signal
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from rashomon.history import kernel
from rashomon.history.garbage import collect
from rashomon.server.snapshot_link import MAX_CRASHES
from rashomon_protocol.paths import DataDir
from rashomon_store.journal import Journal
from support.machine import eventually
from support.working import Working, patch_daemon, rewound, sh, worker_pid

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(autouse=True, params=["inotify", "watchfiles"] if kernel.HAS_INOTIFY else ["watchfiles"])
def hints(request, machine, monkeypatch):
    """Every test here also takes the path that a Mac takes."""
    if request.param == "watchfiles":
        patch_daemon(machine, monkeypatch, "from rashomon.history import kernel; kernel.HAS_INOTIFY = False")


def changed(snapshot):
    return [os.path.basename(change.path) for change in snapshot.changes]


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_one_at_each_prompt_and_after_each_call_that_may_write(project, session):
    session.prompt("One.")
    first_turn, quiet = session.prompt_id, session.sh("true")
    session.call("Read", {"file_path": str(project / "b.txt")}, {})
    writing = session.sh("touch c")
    session.stop("Done.")
    sh(project, "touch d")
    session.prompt("Two.")
    assert [(each.turn, each.calls, changed(each), each.error) for each in session.snapshots()] == [
        (first_turn, (), [], None),
        (first_turn, (quiet,), [], None),
        (first_turn, (writing,), ["c"], None),
        (session.prompt_id, (), ["d"], None),
    ]


def test_config_turns_them_off(machine, project):
    machine.configure("[snapshots]\nenabled = false\n")
    machine.install()
    session = Working.start_on(machine)
    session.turn("One.", "rm b.txt")
    assert not machine.data.joinpath("blobs").exists()
    assert "no snapshots" in machine.json("rewind", "--turn", 1, "--yes", code=2)["error"]


@pytest.mark.slow
def test_a_home_directory_is_never_swept_but_edit_tools_are_followed(machine):
    machine.install()
    sh(machine.home, "git init -q; echo private > diary; mkdir inner")
    session = Working.start_on(machine, machine.home)
    session.prompt("One.")
    session.sh("touch by-shell")
    session.write(machine.home / "by-tool", "x")
    assert not any(each.tree for each in session.snapshots())
    result = session.rewind(1)
    assert result["deleted"] == ["by-tool"]
    assert "home directory" in result["notes"][0]
    inner = Working.start_on(machine, machine.home / "inner")
    inner.turn("One.", "touch x")
    assert inner.rewind(1)["deleted"] == ["x"]


def test_over_the_file_limit_nothing_is_deleted(machine, project, session):
    machine.configure("[snapshots]\nmax_files = 10\n")
    sh(project, "mkdir many; cd many; touch $(seq 30)")
    session.turn("One.", "touch new")
    assert all("max_files" in each.error for each in session.snapshots())
    machine.configure("")
    session.turn("Two.", "touch newer")
    assert session.rewind(1, "--force")["deleted"] == ["newer"]


def test_a_subfolder_session_covers_its_repository_with_gits_own_exclusions(machine, project):
    sh(project, "git init -q; mkdir dist; echo 1 > dist/tracked; git add dist; echo dist > .gitignore")
    sh(project, "echo '*.log' > .git/info/exclude; mkdir -p ~/.config/git; echo '*.tmp' > ~/.config/git/ignore")
    machine.configure(f'[recording]\nnever = ["{project}/private"]\n')
    machine.install()
    session = Working.start_on(machine, project / "src")
    made = "dist/other a.log a.tmp node_modules/x private/x seen"
    session.turn("One.", f"cd ..; mkdir node_modules private; touch {made}; echo 2 > dist/tracked")
    assert changed(session.snapshots()[-1]) == ["tracked", "seen"]


@pytest.mark.slow
def test_spooled_events_get_gaps_and_what_follows_is_unsure(machine, project):
    machine.install()
    session = Working.start_on(machine, shim=True)
    session.turn("One.", "touch recorded")
    machine.kill_daemon()
    sh(project, "echo mine > persons")
    session.prompt("Two.")
    lost = session.sh("echo lost > b.txt")
    machine.run("daemon", "start", code=0)
    session.start()  # on a busy machine, the worker takes longer to start than a call waits
    session.settle()
    session.sh("touch later")
    assert [(each.calls, each.tree) for each in session.snapshots() if each.error] == [((), None), ((lost,), None)]
    result = session.rewind(1, code=1)
    assert (result["deleted"], result["conflicts"]) == (["later", "recorded"], ["b.txt", "persons"])
    assert session.rewind(1, "--force", code=1)["restored"] == ["b.txt"]
    assert (project / "persons").exists()


@pytest.mark.slow
def test_a_frozen_daemon_does_not_snapshot_a_later_tree(machine, project):
    machine.install()
    session = Working.start_on(machine, shim=True)
    session.turn("One.")
    with frozen(machine.daemon_pid()):
        late = session.sh("touch x")
        sh(project, "touch much-later")
    (gap,) = eventually(lambda: [each for each in session.snapshots() if late in each.calls])
    assert (gap.tree, gap.changes) == (None, ())
    assert gap.error.startswith("missed")


@pytest.mark.slow
def test_a_session_goes_on_after_a_restart(machine, project, session):
    outside = machine.root / "outside"
    session.prompt("One.")
    session.write(outside, "1")
    session.sh("echo 1 > b.txt")
    session.settle()
    machine.kill_daemon()
    machine.run("daemon", "start", code=0)
    session.sh(f"echo 2 > b.txt; echo 2 > {outside}")
    assert not any(each.error or each.unsure for each in session.snapshots())
    result = session.rewind(1)
    assert (result["restored"], result["deleted"]) == (["b.txt"], [str(outside)])


@pytest.mark.slow
@linux
def test_a_scan_that_overlaps_a_later_call_is_shared(machine, session):
    session.turn("One.")
    with frozen(worker_pid(machine)):
        first = session.open_call("touch a")
        sh(session.cwd, "touch a")
        session.close_call(first)
        second = session.sh("touch b")
    shared = session.snapshots()[1]
    assert (shared.calls, changed(shared)) == ((first["tool_use_id"], second), ["a", "b"])
    assert session.rewind(1)["deleted"] == ["a", "b"]


@pytest.mark.slow
@linux
def test_a_late_prompt_snapshot_is_marked_and_deletes_nothing(machine, project, session):
    session.settle()
    with frozen(worker_pid(machine)):
        session.prompt("One.")
        call = session.open_call("rebuild")
        sh(project, "mv b.txt ..")
    assert session.snapshots()[0].error.startswith("late")
    sh(project, "cp ../b.txt .")
    session.close_call(call)
    result = session.rewind(1, "--force", code=1)
    assert (result["deleted"], result["conflicts"]) == ([], ["b.txt"])


@pytest.mark.slow
@linux
def test_a_late_scan_that_saw_nothing_of_the_call_is_sound(machine, project, session):
    session.settle()
    with frozen(worker_pid(machine)):
        session.prompt("One.")
        session.sh("true")
    assert [each.error for each in session.snapshots()] == [None, None]


@linux
def test_the_worker_starts_when_needed_and_dies_with_the_daemon(machine, project):
    machine.install()
    assert worker_pid(machine) is None
    Working.start_on(machine).turn("One.")
    worker = worker_pid(machine)
    machine.kill_daemon()
    eventually(lambda: has_ended(worker))


@pytest.mark.slow
@linux
def test_a_worker_that_keeps_dying_is_left_off_and_calls_go_on(machine, session):
    for number in range(MAX_CRASHES):
        session.turn("Again.", f"touch {number}")
        assert changed(session.snapshots()[-1]) == [str(number)]
        os.kill(worker := worker_pid(machine), signal.SIGKILL)
        eventually(lambda worker=worker: not os.path.exists(f"/proc/{worker}"))
    session.turn("Last.", "touch last")
    assert "keeps stopping" in session.snapshots()[-1].error
    assert worker_pid(machine) is None


def test_a_store_that_cannot_be_written_gives_error_records(machine, project):
    machine.install()
    (machine.data / "blobs/blobs.db").mkdir(parents=True)
    session = Working.start_on(machine)
    session.turn("One.", "touch x")
    assert [each.error[:6] for each in session.snapshots()] == ["failed", "failed"]
    (machine.data / "blobs/blobs.db").rmdir()
    session.turn("Two.", "touch y")
    assert session.rewind(1, "--force")["deleted"] == ["y"]


def test_two_sessions_taking_turns_keep_their_own_changes(machine, project, session):
    other = Working.start_on(machine)
    session.prompt("One.")
    other.prompt("One.")
    for number in range(2):
        session.sh(f"touch mine-{number}")
        other.sh(f"touch theirs-{number}")
    assert session.rewind(1)["deleted"] == ["mine-0", "mine-1"]
    assert other.rewind(1)["deleted"] == ["theirs-0", "theirs-1"]


@pytest.mark.slow
def test_two_sessions_writing_at_once_are_unsure(machine, project, session):
    other = Working.start_on(machine)
    session.prompt("One.")
    other.prompt("One.")
    mine, theirs = session.open_call("a"), other.open_call("b")
    sh(project, "echo whose > shared")
    session.close_call(mine)
    other.close_call(theirs)
    assert other.id[:8] in session.rewind(1, code=1)["reasons"]["shared"]
    assert session.id[:8] in other.rewind(1, code=1)["reasons"]["shared"]
    (line,) = machine.json("blame", "shared")["lines"]
    assert line["session"] is None
    assert "at the same time" in line["unsure"]


@pytest.mark.slow
@pytest.mark.parametrize("next_prompt", [False, True])
def test_an_interrupted_call_is_not_lost(project, session, next_prompt):
    session.prompt("One.")
    call = session.open_call("slow")
    sh(project, "rm b.txt")
    text = "[Request interrupted by user for tool use]"
    result = {"type": "tool_result", "tool_use_id": call["tool_use_id"], "content": text, "is_error": True}
    session.line("user", [result], toolCallEnded="stopped_during_run")
    if next_prompt:
        session.prompt("Two.")
    assert "interrupted" in session.rewind(1, code=1)["reasons"]["b.txt"]
    assert session.rewind(1, "--force")["restored"] == ["b.txt"]


@pytest.mark.slow
def test_a_call_with_no_result_is_looked_at_when_the_turn_ends(project, session):
    session.prompt("One.")
    session.open_call("never polled")
    sh(project, "rm b.txt")
    session.stop("Done.")
    assert session.rewind(1)["restored"] == ["b.txt"]


@pytest.mark.slow
def test_what_changes_beside_a_background_command_is_unsure(project, session):
    session.prompt("One.")
    session.bash("generate", backgroundTaskId="b1")
    session.settle()
    sh(project, "touch generated")
    session.stop("Done.")
    assert "background" in session.rewind(1, code=1)["reasons"]["generated"]


@pytest.mark.slow
def test_collection_beside_scans_loses_nothing(machine, project, session):
    session.turn("Zero.")
    enough, data = threading.Event(), DataDir(machine.data)

    def keep_collecting():
        with Journal(data.journal) as journal:
            while not enough.wait(0.02):
                collect(data, journal)

    (collector := threading.Thread(target=keep_collecting)).start()
    try:
        for number in range(1, 15):
            session.turn("More.", f"echo {number} > b.txt")
    finally:
        enough.set()
        collector.join()
    for number in (3, 9, 15):
        assert f"+{number - 1}\n" in machine.run("diff", "--turn", number, code=0).stdout


@pytest.mark.slow
@linux
def test_without_hints_a_pause_between_calls_is_looked_at(machine, project, monkeypatch):
    """As on a network file system."""
    no_local_disks = (
        "from rashomon.history import kernel; kernel._LOCAL_FILE_SYSTEMS.clear(); kernel.HAS_INOTIFY = True"
    )
    patch_daemon(
        machine, monkeypatch, no_local_disks, "from rashomon.server import snapshots as s; s._QUICK_SCAN_SECONDS = 9"
    )
    machine.install()
    session = Working.start_on(machine)
    session.prompt("One.")
    session.sh("touch first")
    session.settle()
    assert not any("inotify" in os.readlink(link) for link in Path(f"/proc/{worker_pid(machine)}/fd").iterdir())
    sh(project, "touch persons")
    session.sh("env touch second")
    assert session.rewind(1)["deleted"] == ["first", "second"]


@linux
def test_all_projects_share_one_allowance_of_watches(machine, monkeypatch):
    monkeypatch.setattr(kernel, "_share", lambda limit: 5)
    monkeypatch.setattr(kernel, "_open", set())

    def watching(name):
        hints = kernel.Hints()
        for folder in "abc":
            (path := machine.root / name / folder).mkdir(parents=True)
            hints.watch(folder, str(path), path.stat().st_dev)
        return hints

    first, second = watching("first"), watching("second")
    assert (first.active, second.active) == (True, False)
    first.close()
    third = watching("third")
    assert third.active
    third.close()


def test_ignore_rules_follow_core_ignorecase(machine, project):
    sh(project, "git init -q; git config core.ignorecase true; printf 'secrets/\\ncaf\u00e9\\n*.LOG\\n' > .gitignore")
    sh(project, "touch Kept.log; git add -f Kept.log; mv Kept.log kept.log")
    machine.install()
    session = Working.start_on(machine)
    session.turn("One.", "mkdir Secrets; touch Secrets/x cafe\u0301 a.log seen; echo 1 > kept.log")
    assert changed(session.snapshots()[-1]) == ["kept.log", "seen"]


@pytest.mark.slow
def test_hints_show_a_save_between_calls_however_slow_the_scans(machine, project, monkeypatch):
    patch_daemon(machine, monkeypatch, "from rashomon.server import snapshots; snapshots._QUICK_SCAN_SECONDS = 0")
    machine.install()
    session = Working.start_on(machine)
    session.prompt("One.")
    session.sh("env touch first")
    session.settle()
    sh(project, "echo mine >> src/a.txt; mkdir mine; touch mine/new; sleep 0.5")
    session.sh("env touch second")
    result = rewound(session, 1)
    assert (result["deleted"], result["restored"], result["conflicts"]) == (["first", "second"], [], [])
