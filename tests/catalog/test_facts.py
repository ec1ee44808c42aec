"""Branches, commits, models and worktrees, as the list knows them."""

import shutil
import uuid

import pytest

from support.captured import install_captures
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
