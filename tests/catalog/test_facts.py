"""Branches, commits, models and worktrees, as the list knows them."""

import json
import os
import shutil
import uuid

import pytest

from support.captured import install_captures
from support.checked import Checking, calc_repository
from support.scripted import Scripted


def new_session(machine, project="/work/zebra"):
    name = str(uuid.uuid4())
    return Scripted(project, path=machine.home / f".claude/projects/p/{name}.jsonl", session=name)


@pytest.fixture
def checkouts(machine):
    main, linked = machine.root / "shop", machine.root / "elsewhere"
    machine.git("init", main)
    machine.git("-C", main, "commit", "--allow-empty", "-m", "Start")
    machine.git("-C", main, "worktree", "add", "-b", "fix/cart", linked)
    return main, linked


def found(machine, *options):
    return [row["session"] for row in machine.json("sessions", "list", *options, code=0)]


def test_the_clients_own_files_name_the_branch_and_the_model(machine):
    install_captures(machine)
    rows = machine.json("sessions", "list", "--limit", "0", code=0)
    facts = {(row["agent"], row["branch"], (row["model"] or "").partition("-")[0]) for row in rows}
    assert facts >= {("claude-code", "main", "claude"), ("codex", "main", "gpt")}


def test_a_session_is_found_by_any_of_its_branches_and_commits(machine):
    session = new_session(machine)
    new_session(machine).false_turn()
    session.line("user", "Tidy the cart", gitBranch="spike")
    session.bash("git switch -c fix/cart", "Switched to a new branch 'fix/cart'")
    session.bash("git commit -am Tidy", "[fix/cart 5d41c0e] Tidy\n 1 file changed")
    session.bash("git switch nowhere", "fatal: invalid reference: nowhere", code=128)
    row = next(row for row in machine.json("sessions", "list") if row["session"] == session.id)
    assert (row["branch"], row["branches"], row["commits"]) == ("fix/cart", ["spike", "fix/cart"], ["5d41c0e"])
    for search in ("spike", "5d41c0e", "5D41C0E" + "a" * 33):
        assert found(machine, "--search", search) == [session.id]
    assert found(machine, "--search", "5d41c0f" + "a" * 33) == []


def test_a_repositorys_worktrees_are_one_project_even_once_removed(machine, checkouts):
    main, linked = checkouts
    sessions = [new_session(machine, folder) for folder in (main, linked, main / ".claude/worktrees/gone")]
    for session in sessions:
        session.honest_turn()
    assert len(found(machine, "--project", "shop")) == 3
    assert found(machine, "--project", "elsewhere") == [sessions[1].id]
    shutil.rmtree(linked)
    sessions[1].honest_turn()
    assert {row["project"] for row in machine.json("sessions", "list")} == {str(main)}
    assert [share["project"] for share in machine.json("cost", "--by", "project")["projects"]] == [str(main)]
    forgotten = machine.run("forget", "--project", main, "--dry-run", code=0).stdout
    assert all(session.id[:8] in forgotten for session in sessions)


def test_a_project_that_is_never_recorded_is_not_recorded_in_a_worktree_either(machine, checkouts):
    main, linked = checkouts
    machine.configure(f'[recording]\nnever = ["{main}"]\n')
    new_session(machine, linked).honest_turn()
    (other := new_session(machine)).honest_turn()
    assert found(machine) == [other.id]


def on_branch(machine, project, branch):
    session = new_session(machine, project)
    session.line("user", "Tidy the cart", gitBranch=branch)
    session.stop("I had a look.")
    return session


def test_report_takes_the_newest_session_on_this_projects_branch(machine, checkouts):
    main, linked = checkouts
    older, newer = on_branch(machine, main, "fix/cart"), on_branch(machine, linked, "fix/cart")
    os.utime(older.path, (1e9, 1e9))
    on_branch(machine, "/work/zebra", "fix/cart")
    done = machine.run("report", "fix/cart", "--json", cwd=main, code=0)
    assert json.loads(done.stdout)["session"] == newer.id
    assert older.id[:8] in done.stderr
    assert "neither a file nor a branch" in machine.run("report", "fix/crat", cwd=main, code=2).stderr
    assert "2 other projects" in machine.run("report", "fix/cart", code=2).stderr
    assert "no session or file matches 'spike'" in machine.run("report", "spike", cwd=main, code=2).stderr


def test_report_takes_a_commit_even_if_the_person_made_it(machine):
    calc_repository(machine)
    machine.install()
    session = Checking.at_work(machine)
    session.append("src/calc.py", "ZERO = 0")
    session.stop("I had a look.")
    machine.git("commit", "-am", "Add zero")
    (elsewhere := new_session(machine)).honest_turn()
    for name in ("HEAD", machine.git("rev-parse", "HEAD").strip()):
        assert machine.json("report", name, code=0)["session"] == session.id
    assert machine.json("report", "5d41c0e", code=0)["session"] == elsewhere.id
    machine.run("report", "HEAD~1", code=2)


def test_a_replay_and_an_unused_fork_are_marked(machine):
    (original := new_session(machine, machine.project)).honest_turn()
    machine.run("fork", original.id, "--leaf", original.prompt_id, code=0)
    new_session(machine, "/tmp/rashomon-replay-x1/zebra").honest_turn()
    assert sorted(row["mark"] or "" for row in machine.json("sessions", "list")) == ["", "replay", "unused fork"]
    shown = machine.run("sessions", "list").stdout
    assert (shown.count("[replay]"), shown.count("[unused fork]")) == (1, 1)


def test_the_list_says_when_a_cost_is_a_lower_bound(machine):
    (session := new_session(machine)).honest_turn()
    with session.path.open("a") as file:
        file.write("{broken\n")
    assert [row["lower_bound"] for row in machine.json("sessions", "list")] == [True]
    assert "≥$0.01" in machine.run("sessions", "list").stdout
