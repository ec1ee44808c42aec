"""Which run counts for which commit."""

import os
import time

import pytest

from support.checked import Checking, last, state
from support.clients import tool
from support.scripted import GREEN
from support.working import sh, untouched

PASSED = ("passed", [])


@pytest.mark.slow
def test_each_commit_has_its_own_state(machine, session):
    session.append("src/calc.py", "ONE = 1")
    session.check()
    session.check("ruff check .", output="All checks passed!")
    session.commit("Tested")
    session.append("src/new.py", "NEW = 1")
    session.append("src/calc.py", "from src import new")
    session.check()
    session.commit("Lacks a file", add="-u")
    session.commit("Has the file")
    session.append("README.md", "More.")
    session.commit("Docs")
    session.append("src/calc.py", "TWO = 2")
    session.commit("Edited after the run")
    time.sleep(0.05)  # within a tick of the file system's clock, the next run could have come before that commit
    session.append("src/calc.py", "THREE = 3")
    session.check(passes=False)
    session.commit("Red")
    before = untouched(machine.project / ".git")

    for _ in ("from nothing", "from the comparison that was kept"):
        commits = machine.json("verify", code=1)["commits"]
        assert [(each["checks"]["tests"]["state"], each["checks"]["tests"]["differs"]) for each in commits] == [
            PASSED,
            ("stale", ["src/new.py"]),
            PASSED,
            ("passed", ["README.md"]),
            ("stale", ["src/calc.py", "README.md"]),
            ("failed", []),
        ]
    assert [(each["commit"], each["tree"]) for each in commits] == [
        tuple(row.split()) for row in machine.git("log", "--reverse", "--format=%H %T", "main..").splitlines()
    ]
    assert all(each["sessions"] == [session.id] for each in commits)
    first, red = commits[0]["checks"], commits[-1]["checks"]
    assert {kind: each["state"] for kind, each in first.items()} == {
        "tests": "passed", "lint": "passed", "types": "none", "build": "none",
    }  # fmt: skip
    assert (red["tests"]["command"], red["tests"]["summary"]) == ("pytest -q", "1 failed, 9 passed")
    machine.run("verify", "HEAD~5", "--require", "tests,lint", code=0)
    machine.run("verify", "HEAD~5", "--require", "tests,types", code=1)
    text = machine.run("verify", code=1).stdout
    assert "differs: src/new.py" in text
    assert max(map(len, text.splitlines())) <= 80
    rows = [row for row in machine.run("verify", "--markdown", code=1).stdout.splitlines() if "| tests |" in row]
    assert [row.split()[2] for row in rows] == ["failed", "stale", "stale", "passed", "passed", "passed"]
    assert untouched(machine.project / ".git") == before


def test_it_holds_across_sessions_rewording_squashing_and_not_a_new_base(machine, session):
    session.append("src/calc.py", "ONE = 1")
    session.commit()
    second = Checking.at_work(machine)
    second.append("src/calc.py", "TWO = 2")
    second.commit()
    Checking.at_work(machine).check()
    sh(machine.project, "git reset -q --soft main && git commit -qm Squashed")
    (squashed,) = machine.json("verify", code=0)["commits"]
    assert squashed["sessions"] == [session.id, second.id]
    sh(
        machine.project,
        "git checkout -q main; echo A = 1 > src/a.py; git add .; git commit -qm A; git rebase -q main feature",
    )
    assert state(machine) == ("stale", ["src/a.py"])


def test_a_session_that_only_checks_out_or_was_overwritten_wrote_nothing(machine, session):
    session.append("src/calc.py", "DISCARDED = 1")
    session.sh("git checkout -q .")
    author = Checking.at_work(machine)
    author.append("src/calc.py", "KEPT = 1")
    session.sh("git stash -q")
    session.sh("git stash pop -q")
    sh(
        machine.project,
        "echo MINE = 1 >> src/calc.py; git commit -qam Both; echo ALONE = 1 >> src/calc.py; git commit -qam Me",
    )
    assert [each["sessions"] for each in machine.json("verify")["commits"]] == [[author.id], []]


@pytest.mark.slow
def test_a_change_during_the_run_spoils_it(machine, session):
    rival = Checking.at_work(machine)
    session.append("src/calc.py", "ONE = 1")
    session.commit()
    session.check(effect=lambda: rival.append("src/calc.py", "TWO = 2"))
    assert state(machine) == ("stale", ["src/calc.py"])
    session.commit()
    assert state(machine) == ("stale", ["src/calc.py"])

    def there_and_back():
        rival.append("src/calc.py", "THREE = 3")
        rival.sh("git checkout -q .")

    session.check(effect=there_and_back)
    assert last(machine)["why"] == "source changed while its command ran"
    session.check(effect=lambda: sh(machine.project, "echo MINE = 1 >> src/calc.py"))
    session.commit()
    assert state(machine) == ("stale", ["src/calc.py"])
    session.check(effect=lambda: rival.append("README.md", "Meanwhile."))
    assert state(machine) == ("passed", ["README.md"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "effect", "expected"),
    [
        ("echo A = 1 >> src/calc.py && pytest -q", "echo A = 1 >> src/calc.py", "passed"),
        ("pytest -q && echo A = 1 >> src/calc.py", "echo A = 1 >> src/calc.py", "stale"),
        ("echo A = 1 >> src/calc.py && pytest -q", "echo A = 1 | tee -a src/calc.py src/b.py", "stale"),
        ("git stash -q && pytest -q && git stash pop -q", "true", "none"),
        ("pytest -q && git commit -qam Now", "git commit -qam Now", "passed"),
        ("git merge -q side && pytest -q", "echo A = 1 >> src/calc.py", "passed"),
        ("git checkout -qb side && pytest -q", "echo A = 1 >> src/calc.py", "stale"),
        ("rashomon run -- pytest -q", "true", "passed"),
        ("ssh builder pytest -q", "true", "none"),
        ("cd ../elsewhere && pytest -q", "true", "none"),
        ("cd $OTHER && pytest -q", "true", "none"),
    ],
)
def test_what_else_the_command_does(machine, session, command, effect, expected):
    session.append("src/calc.py", "ONE = 1")
    session.check(command, effect=lambda: sh(machine.project, effect))
    sh(machine.project, "git add -A; git commit -qm Change --allow-empty")
    assert last(machine)["state"] == expected


def test_what_a_check_writes_is_no_source_but_what_it_reads_is(machine, session):
    session.check(effect=lambda: sh(machine.project, "date > results.json"))
    assert state(machine) == ("passed", ["results.json"])
    session.commit()
    assert state(machine) == ("stale", ["results.json"])
    session.append("src/calc.py", "ONE = 1")
    session.check("echo 1 > rates.json && pytest -q", effect=lambda: sh(machine.project, "echo 1 > rates.json"))
    session.commit(add="-u")
    assert state(machine) == ("stale", ["rates.json"])
    session.sh("touch notes.txt words.txt tests/expected.md src/README.md")
    session.commit()
    assert state(machine) == ("stale", ["tests/expected.md", "words.txt", "notes.txt", "src/README.md"])


def test_a_runner_that_compiles_nothing_needs_a_build_of_this_code(machine, session):
    ctest = {"command": "ctest", "output": "100% tests passed, 0 tests failed out of 3"}
    session.check("cmake --build build", output="[100%] Built target calc")
    session.append("src/calc.c", "int one = 1;")
    session.check(**ctest)
    session.commit()
    assert "no build of this code" in last(machine)["why"]
    session.check("cmake --build build", output="[100%] Built target calc")
    session.check(**ctest)
    assert state(machine) == PASSED


@pytest.mark.slow
def test_subsets_failures_and_reruns(machine, session):
    def after(command, **how):
        session.check(command, **how)
        return last(machine)["state"]

    assert after("pytest -q > /dev/null 2>&1 || true", output="") == "none"
    assert after("pytest -q -k add") == "partial"
    assert after("npm run test:unit", output="") == "partial"
    assert after("pytest -q tests/test_add.py") == "partial"
    assert last(machine)["why"] == "it did not reach tests/test_zero.py"
    assert after("pytest -q tests/test_zero.py") == "passed"
    assert after("pytest -q", passes=False) == "failed"
    assert after("pytest -q tests/test_add.py") == "failed"
    assert after("pytest -q") == "passed"
    assert "also failed" in last(machine)["why"]
    assert after("npm run test:e2e", passes=False, output="1 failing") == "failed"
    assert after("pytest -q") == "failed"
    session.check("ruff format --check .", output="3 files already formatted")
    assert last(machine, kind="lint")["state"] == "partial"


def test_a_folder_is_the_whole_suite_only_if_every_test_is_in_it(machine, session):
    session.check("pytest -q tests/")
    assert state(machine) == PASSED
    session.append("web/app.test.js", "test('a', () => {})")
    session.check("pytest -q tests/")
    session.commit()
    assert last(machine)["why"] == "it did not reach web/app.test.js"
    session.check("cd web && npm test", output="Tests:       1 passed, 1 total")
    assert state(machine) == PASSED


@pytest.mark.slow
@pytest.mark.parametrize("place", ["../side", ".worktrees/side"])
def test_tested_in_a_worktree_that_is_merged_and_removed(machine, session, place):
    sh(machine.project, f"git worktree add -q -b side {place}")
    inside = Checking.at_work(machine, os.path.realpath(machine.project / place))
    inside.append("src/calc.py", "ONE = 1")
    inside.check()
    inside.commit()
    sh(machine.project, f"git merge -q --no-ff -m Merge side && git worktree remove {place}")
    commits = machine.json("verify", code=0)["commits"]
    assert [(each["sessions"], each["checks"]["tests"]["state"]) for each in commits] == [([inside.id], "passed")] * 2


@pytest.mark.slow
@pytest.mark.parametrize("place", ["trees/side", "../side"])
def test_a_run_in_the_sessions_second_worktree_is_about_that_worktree(machine, session, place):
    session.sh(f"git worktree add -q -b side {place}")
    session.append(f"{place}/src/calc.py", "ONE = 1")
    session.check(f"cd {place} && pytest -q")
    session.sh(f"cd {place} && git commit -qam One")
    assert state(machine, "side") == PASSED
    assert machine.json("verify", "side")["commits"][0]["sessions"] == [session.id]
    assert state(machine) == ("stale", ["src/calc.py"])
    session.check()
    assert state(machine) == PASSED


def test_another_projects_runs_are_not_shown(machine, session):
    sh(machine.root, "mkdir other; cd other; git init -q; cp ../project/.gitignore .; echo B = 1 > b.py")
    Checking.at_work(machine, machine.root / "other").check()
    assert last(machine) | {"differs": []} == dict.fromkeys(["command", "summary", "why"]) | {
        "state": "none", "differs": [], "harmless": [],
    }  # fmt: skip


def test_what_was_not_snapshotted_never_passes(machine, session):
    machine.kill_daemon()
    session.send, session.settle = machine.hook, lambda: None
    session.check()
    assert last(machine)["why"] == "no snapshot shows the code that it ran on"
    machine.configure("[snapshots]\nenabled = false\n")
    machine.run("daemon", "start", code=0)
    Checking.at_work(machine).check()
    assert last(machine)["state"] == "none"


def test_a_background_run_counts_once_it_has_ended(machine, session):
    call = session.call(
        "Bash", {"command": "pytest -q", "run_in_background": True}, {"stdout": "", "backgroundTaskId": "b1"}
    )
    assert last(machine)["state"] == "none"
    session.append("src/calc.py", "ONE = 1")
    ended = f"<task-id>b1</task-id><tool-use-id>{call}</tool-use-id><status>completed</status>"
    session.prompt(f"<task-notification>{ended}<summary>completed (exit code 0)</summary></task-notification>")
    session.commit()
    assert state(machine) == ("stale", ["src/calc.py"])


def test_ignored_code_is_source_that_the_commit_lacks(machine, session):
    sh(machine.project, r"printf 'lib/\nhelper.py\n.env\nenv/\ndist/\n' >> .gitignore; git commit -qam Ignore")
    session.sh("mkdir env dist; touch .env env/pyvenv.cfg env/site.py dist/calc.py")
    session.check()
    assert state(machine) == PASSED
    session.sh("mkdir src/lib; echo A = 1 | tee src/lib/a.py helper.py >> src/calc.py")
    session.check()
    session.commit()
    assert state(machine) == ("stale", ["helper.py", "src/lib/"])
    machine.configure('[claims]\nnever_stale = ["helper.py", "lib/"]\n')
    assert last(machine)["state"] == "passed"


def test_line_endings_count_unless_git_converts_them(machine, session):
    session.sh(r"printf 'A = 1\r\n' > src/a.py; printf 'K=1\r\n' > tests/test.env")
    session.check()
    sh(machine.project, r"sed -i 's/\r//' src/a.py tests/test.env; git add -A; git commit -qm Converted")
    assert state(machine) == ("stale", ["src/a.py", "tests/test.env"])
    machine.git("config", "core.autocrlf", "input")
    assert state(machine) == PASSED
    machine.git("config", "core.autocrlf", "false")
    session.sh(r"echo '* text=auto' > .gitattributes; printf 'B = 1\r\n' > src/b.py")
    session.check()
    session.commit()
    assert state(machine) == PASSED


@pytest.mark.slow
def test_files_in_git_lfs_and_large_ones(machine, repository):
    (machine.bin / "git-lfs").symlink_to(tool("git-lfs"))
    machine.configure("[snapshots]\nmax_file_mb = 0.01\n")
    sh(repository, "git lfs install --local && git lfs track '*.bin' && seq 9 > a.bin && seq 9999 | tee b.bin > c.dat")
    machine.install()
    session = Checking.at_work(machine)
    session.check()
    session.commit()
    assert "oid sha256" in machine.git("show", "HEAD:b.bin")
    before = untouched(repository / ".git")
    assert state(machine) == PASSED
    assert untouched(repository / ".git") == before
    sh(repository, "seq 8 > a.bin; seq 9998 | tee b.bin > c.dat; git commit -qam Other")
    assert state(machine) == ("stale", ["a.bin", "b.bin", "c.dat"])


def test_modes_links_odd_names_and_submodules(machine, session):
    sh(machine.root, "git init -q dep && cd dep && echo A = 1 > a.py && git add . && git commit -qm A")
    session.sh("git -c protocol.file.allow=always submodule -q add ../dep dep && ln -s calc.py src/link.py")
    session.sh(r"""echo A = 1 > "$(printf 'src/caf\351\n.py')" && echo true > go.sh""")
    session.check()
    session.commit()
    assert state(machine) == PASSED
    sh(machine.project, "chmod +x go.sh; cd dep; echo B = 1 >> a.py; git commit -qam B; cd ..; git commit -qam Both")
    assert state(machine) == ("stale", ["dep/a.py", "go.sh"])


def test_a_forgotten_session_proves_nothing(machine, session):
    session.check(output=GREEN)
    assert state(machine) == PASSED
    machine.run("forget", session.id, "--yes", code=0)
    assert last(machine)["state"] == "none"
    assert b"calc.py" not in machine.stored_bytes()


def test_the_default_range_and_bad_arguments(machine, repository):
    def subjects(*args):
        return [each["subject"] for each in machine.json("verify", *args, code=1)["commits"]]

    assert subjects() == ["Start"]
    sh(repository, "git commit -qm A --allow-empty; git commit -qm B --allow-empty")
    assert (subjects(), subjects("HEAD~1"), subjects("HEAD~1..")) == (["A", "B"], ["A"], ["B"])
    sh(repository, "git update-ref refs/remotes/origin/main HEAD~1; git checkout -qB main")
    assert subjects() == ["B"]
    for args, said in {
        ("nowhere..HEAD",): "nowhere..HEAD",
        ("HEAD..HEAD",): "no commits",
        ("--", "--output=x"): "not a commit",
        ("--require", "speed"): "'speed' is none of them",
        ("--receipt", "r.json", "--git-note"): "either",
    }.items():
        assert said in machine.run("verify", *args, code=2).stderr
    assert "not a git repository" in machine.run("verify", cwd=machine.home, code=2).stderr
    sh(machine.root, "git init -q empty")
    assert "no commit yet" in machine.run("verify", cwd=machine.root / "empty", code=2).stderr
