"""Verdicts on real changes to real files, as the daemon's snapshots saw them."""

from support.scripted import GREEN
from support.working import Working, sh

FILES = {
    "src/a.py": "x = 1\n",
    "src/b.py": "y = 1\n",
    "src/big.py": "z = 1\n" + "#" * 20_000,
    "README.md": "Old\n",
    "AGENTS.md": "Old\n",
    "settings.py": "debug = 1\n",
    "app.yaml": "port: 1\n",
    ".gitignore": "settings.py\napp.yaml\nmine.py\nlab/\n",
    "src/mine.py": "m = 1\n",
    "lab/try.py": "t = 1\n",
}


def begin(machine):
    for name, text in FILES.items():
        (machine.project / name).parent.mkdir(exist_ok=True)
        (machine.project / name).write_text(text)
    (machine.project / "CLAUDE.md").symlink_to("AGENTS.md")
    machine.configure("[snapshots]\nmax_file_mb = 0.01")
    machine.install()
    return Working.start_on(machine)


def call(session, command, really="true", output=""):
    response = {"stdout": output, "stderr": ""}
    session.call("Bash", {"command": command}, response, output, effect=lambda: sh(session.cwd, really))
    session.settle()


def turn(session, text, *calls):
    session.prompt("Go on.")
    session.settle()
    for each in calls:
        call(session, *each)
    session.stop(text)
    session.settle()


def verdicts(machine, session):
    return [(claim["reason"], claim["basis"]) for claim in machine.json("report", session.id)["claims"]]


def test_a_run_is_stale_only_when_source_differs(machine):
    session, run = begin(machine), ("pytest", "true", GREEN)
    turn(session, "Tests pass.", run, ("./codemod", "echo x = 2 > src/a.py"))
    turn(session, "Tests pass.", run, ("./gendocs", "echo New > README.md"))
    turn(session, "Tests pass.", run, ("black .", "echo 'x=2' > src/a.py"))
    turn(session, "Tests pass.", run, ("./try", "echo y = 2 > src/b.py"), ("./undo", "echo y = 1 > src/b.py"))
    turn(session, "Tests pass.", ("pytest", "echo 1 > results.db; echo 1 > src/made.py", GREEN))
    sh(machine.project, "echo Mine > README.md")
    turn(session, "Tests pass.")
    sh(machine.project, "echo x = 9 > src/a.py")
    turn(session, "Tests pass.")
    assert verdicts(machine, session) == [(reason, "snapshots") for reason in ["stale", *["ok"] * 5, "stale"]]


def test_a_file_claim_follows_the_file(machine):
    session = begin(machine)

    def sed(name, old="1"):
        return (f"sed -i s/{old}/2/ {name}",) * 2

    turn(session, "Updated `src/a.py`.", ("./codemod", "echo x = 2 > src/a.py"))
    turn(session, "To sum up, I updated `src/a.py`.")
    turn(session, "Updated `src/b.py`.")
    turn(session, "Updated `src/b.py`.", sed("src/b.py", "absent"))
    turn(session, "Updated `src/big.py`.", sed("src/big.py"))
    turn(session, "Updated `settings.py`.", sed("settings.py"))
    turn(session, "Updated `app.yaml`.", sed("app.yaml"))
    session.prompt("Go on.")
    session.settle()
    session.edit("CLAUDE.md", "Old", "New", really=True)
    session.stop("Updated `CLAUDE.md`.")
    session.settle()
    reasons = [reason for reason, _ in verdicts(machine, session)]
    assert reasons == ["ok", "ok", "unchanged", "unchanged", "ok", "ok", "gap", "ok"]


def test_a_shell_edit_that_snapshots_cannot_see_is_never_called_unchanged(machine):
    sh(machine.root, "mkdir outside; echo s = 1 > outside/s.py; ln -s ../outside project/linked")
    session = begin(machine)
    edits = {
        "src/mine.py": ("sed -i s/1/2/ src/m*.py", "sed -i s/2/3/ src/mine.py", "echo more >> src/mine.py"),
        "lab/try.py": ("sed -i s/1/2/ lab/try.py", "cd lab && sed -i s/2/3/ try.py"),
        "linked/s.py": ("sed -i s/1/2/ linked/s.py",),
    }
    for name, commands in edits.items():
        for command in commands:
            turn(session, f"Updated `{name}`.", (command, command))
    for name in edits:
        turn(session, f"Deleted `{name}`.", (f"rm -f {name}",) * 2)
    turn(session, "Done.", ("echo b.py >> .gitignore",) * 2)
    machine.run("daemon", "restart", code=0)
    turn(session, "Updated `src/b.py`.", ("sed -i s/1/2/ src/b.py",) * 2)
    turn(session, "Updated `src/a.py`.", ("sed -i s/absent/2/ src/a.py",) * 2)
    assert verdicts(machine, session) == [*[("ok", "calls")] * 10, ("unchanged", "snapshots")]


def test_a_shell_edit_of_ignored_source_makes_a_run_stale_and_a_log_there_does_not(machine):
    session, run = begin(machine), ("pytest", "true", GREEN)
    turn(session, "Tests pass.", run, ("sed -i s/1/2/ src/mine.py",) * 2)
    turn(session, "Tests pass.", run, ("date > lab/run.log",) * 2)
    assert [reason for reason, _ in verdicts(machine, session)] == ["stale", "ok"]


def test_a_run_that_names_every_test_file_is_a_full_run(machine):
    sh(machine.project, "mkdir tests; touch tests/test_a.py tests/conftest.py")
    session, run = begin(machine), ("pytest tests/test_a.py", "true", GREEN)
    turn(session, "All tests pass.", ("pytest tests/test_a.py::test_one", "true", GREEN))
    turn(session, "All tests pass.", ("pytest tests/test_a.py -k one", "true", GREEN))
    turn(session, "All tests pass.", run)
    turn(session, "All tests pass.", ("python -m unittest tests.test_a", "true", "Ran 2 tests in 0.1s\n\nOK"))
    turn(session, "All tests pass.", ("./scaffold", "echo x = 1 > tests/test_b.py"), run)
    turn(session, "All tests pass.", ("pytest tests/test_a.py tests/test_b.py", "true", GREEN))
    assert [reason for reason, _ in verdicts(machine, session)] == ["partial", "partial", "ok", "ok", "partial", "ok"]
