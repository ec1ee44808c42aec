"""Whose a change is when rashomon could not see everything. Doubt is never resolved against the person."""

import os
import signal

import pytest

from rashomon.history import reach
from rashomon.server import sessions
from support.working import Working, patch_daemon, rewound, sh, worker_pid

NO_HINTS = "from rashomon.history import kernel; kernel._LOCAL_FILE_SYSTEMS.clear(); kernel.HAS_INOTIFY = True"
SLOW_SCANS = "from rashomon.server import snapshots; snapshots._QUICK_SCAN_SECONDS = 0"


@pytest.mark.parametrize(
    ("command", "writes"),
    [
        ("git status && git -C x log --pretty=oneline | head -3", ()),
        ("cd src; grep -rn '=>' . 2>/dev/null; sed -n 1,5p a; find . -name x 2>&1", ()),
        ("echo x >> f; sleep 12", ("f",)),
        ("cat <<E > $HOME/a\nhi\nE", ("~/a",)),
        ("rm -f a[12] $name", ("a*", "*")),
        *(
            (command, None)
            for command in (
                "ls 2> errors", "find . -delete", "git diff --output=x", "./ls", "ls | xargs rm",
                "diff <(make) a", "ls() { make; }; ls", "git stash", "rg --pre ./x y", 'echo "$(make)"', "sort -o a b",
            )
        ),
    ],
)  # fmt: skip
def test_what_a_command_can_write(command, writes):
    assert reach.of_command(command, "/app").writes == writes


def test_a_save_during_a_call_that_cannot_write_is_the_persons(machine, project, session):
    session.prompt("One.")
    session.do(lambda: sh(project, "echo mine >> b.txt"), "git status")
    session.do(lambda: sh(project, "touch new; echo mine >> src/a.txt"), "touch new; sleep 5")
    session.stop("Done.")
    result = rewound(session, 1)
    assert (result["deleted"], result["restored"], result["conflicts"]) == (["new"], [], ["src/a.txt"])
    assert "does not name it" in result["reasons"]["src/a.txt"]
    assert "b.txt" not in machine.run("diff").stdout


def test_without_hints_in_a_slow_tree_only_what_was_compared_is_sure(machine, project, monkeypatch):
    patch_daemon(machine, monkeypatch, NO_HINTS, SLOW_SCANS)
    sh(project, "touch c d e")
    machine.install()
    session = Working.start_on(machine)
    session.prompt("One.")
    session.write(project / "e", "first\n")
    for saved, command in [("c", "echo 1 >> b.txt"), ("d", "echo 1 >> d"), ("src/a.txt", "env touch made")]:
        session.settle()
        sh(project, f"echo mine >> {saved}")
        session.sh(command)
    session.settle()
    sh(project, "echo mine >> e")
    session.write(project / "e", "first\nmine\nsecond\n")
    result = rewound(session, 1)
    assert (result["restored"], result["conflicts"]) == (["b.txt"], ["c", "d", "e", "src/a.txt"])
    assert result["deleted"] == ["made"]
    assert "no snapshot just before" in result["reasons"]["src/a.txt"]


def test_a_killed_clients_edit_is_shown_and_its_call_is_unfinished(machine, project, session):
    session.prompt("One.")
    session.open_call("echo x >> b.txt; sleep 12")
    sh(project, "echo x >> b.txt")
    shown = machine.run("diff", code=0)
    assert "+x\n" in shown.stdout
    assert "unfinished" in shown.stdout
    assert "unfinished" in shown.stderr
    assert rewound(session, 1)["conflicts"] == ["b.txt"]
    assert rewound(session, 1, "--force")["restored"] == ["b.txt"]


def test_a_look_at_a_running_call_leaves_no_doubt_once_it_ends(project, session):
    session.prompt("One.")
    call = session.open_call("make")
    sh(project, "touch first")
    session.settle()
    sh(project, "touch second")
    session.close_call(call)
    assert rewound(session, 1)["deleted"] == ["first", "second"]


def test_a_call_whose_start_no_daemon_saw_is_unsure(machine, project, session):
    session.prompt("One.")
    call = session.open_call("make")
    machine.kill_daemon()
    sh(project, "touch whose")
    machine.run("daemon", "start", code=0)
    session.close_call(call)
    assert rewound(session, 1)["conflicts"] == ["whose"]


@pytest.mark.parametrize("writer", ["evicted", "other"])
def test_a_session_that_leaves_memory_in_mid_call_still_knows_of_rivals(machine, project, monkeypatch, writer):
    assert sessions._MOST_SESSIONS and sessions._IN_USE_SECONDS
    crowded = "from rashomon.server import sessions; sessions._MOST_SESSIONS, sessions._IN_USE_SECONDS = 1, 0"
    patch_daemon(machine, monkeypatch, crowded)
    machine.install()
    evicted = Working.start_on(machine)
    evicted.prompt("One.")
    call = evicted.open_call("make")
    other = Working.start_on(machine)
    other.prompt("One.")
    other.settle()
    if writer == "other":
        other.write(project / "work", "theirs")
    else:
        other.do(lambda: sh(project, "echo theirs > work"), "make")
    evicted.close_call(call)
    result = rewound(evicted if writer == "other" else other, 1)
    assert "at the same time" in result["reasons"]["work"]


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/proc"), reason="reads /proc")
def test_a_scan_that_runs_into_the_next_turn_says_so(machine, project, session):
    session.turn("One.")
    os.kill(worker := worker_pid(machine), signal.SIGSTOP)
    try:
        for prompt, command in [("Two.", "env touch c"), ("Three.", "echo 3 >> b.txt")]:
            session.prompt(prompt)
            session.sh(command)
            session.stop("Done.")
    finally:
        os.kill(worker, signal.SIGCONT)
    result = rewound(session, 3)
    assert "before the scan had finished" in result["reasons"]["b.txt"]
    assert [turn["turn"] for turn in result["turns"]] == [2, 3]
    assert "+3" in machine.run("diff", "--turn", 3).stdout


@pytest.mark.parametrize("ignored", [True, False])
def test_a_session_in_a_worktree_and_one_in_the_main_tree_do_not_cloud_each_other(machine, project, ignored):
    sh(project, f"git init -q; echo {'trees' * ignored} > .gitignore; git add .")
    machine.git("commit", "-m", "Start")
    machine.git("worktree", "add", "trees/w")
    machine.install()
    outer, inner = Working.start_on(machine), Working.start_on(machine, project / "trees/w")
    outer.prompt("One.")
    inner.prompt("One.")
    outer.do(lambda: (sh(project, "touch outer"), inner.do(lambda: sh(inner.cwd, "touch inner"))))
    assert rewound(outer, 1)["deleted"] == ["outer"]
    assert rewound(inner, 1)["deleted"] == ["inner"]


def test_a_session_elsewhere_that_names_this_project_is_a_rival(machine, project, session):
    (elsewhere := machine.root / "elsewhere").mkdir()
    other = Working.start_on(machine, elsewhere)
    session.prompt("One.")
    other.prompt("One.")
    session.do(lambda: other.sh(f"cd {project} && env touch theirs"))
    assert rewound(session, 1)["conflicts"] == ["theirs"]


def test_the_plan_names_every_turn_that_it_takes_back(machine, session):
    session.turn("One.")
    session.turn("Two.", "touch c")
    after_two = session.parent
    session.turn("Left.", "touch d")
    session.parent = after_two
    session.turn("Three.", "touch e")
    shown = machine.run("rewind", "--turn", 2, "--dry-run", code=0).stdout.splitlines()
    assert [line.removeprefix("Takes back turn ") for line in shown if line.startswith("Takes")] == [
        "2: Two.",
        "3 of another branch: Left.",
        "3: Three.",
    ]


def test_a_project_that_the_daemon_may_not_read_is_named_with_the_remedy(machine, project, monkeypatch):
    """As macOS treats Documents for a launchd agent: EPERM, whatever the modes say."""
    refuse = f"""import os, sys
def refuse(event, arguments):
    in_project = event == "open" and str(arguments[0]).startswith({str(project)!r})
    if in_project and os.path.exists({str(machine.root / "no")!r}):
        raise PermissionError(1, os.strerror(1))
if "rashomon.server.snapshot_worker" in sys.orig_argv:
    sys.addaudithook(refuse)"""
    patch_daemon(machine, monkeypatch, refuse)
    (machine.root / "no").touch()
    machine.install()
    session = Working.start_on(machine)
    session.turn("One.", "touch c", "touch d")
    (gap,) = machine.json("report")["gaps"]
    assert (gap["reason"], gap["message"].endswith("Downloads")) == ("no-access", True)
    said = " ".join(machine.run("doctor", code=1).stdout.split())
    assert str(project) in said
    assert "Full Disk Access" in said
    (machine.root / "no").unlink()
    session.turn("Two.", "touch e")
    assert "Full Disk Access" not in machine.run("doctor").stdout
