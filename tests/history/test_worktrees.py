"""What a session does in another checkout of its repository."""

import pytest

from support.working import Working, contents, rewound, sh


@pytest.fixture(autouse=True)
def repository(machine, project):
    sh(project, "git init -q; echo ignored > .gitignore; git add .")
    machine.git("commit", "-m", "Start")


def changed(machine, session, *flags):
    found = machine.json("diff", session.id, *flags, code=0)
    assert found["notes"] == []
    return {(machine.project / file["path"]).resolve(): (file["added"], file["unsure"]) for file in found["files"]}


@pytest.mark.slow
@pytest.mark.parametrize("place", ["../side", "ignored/side", "trees/side"])
def test_its_edits_are_in_the_diff_once_and_go_back(machine, project, session, place):
    side = (project / place).resolve()
    session.prompt("One.")
    session.sh(f"git worktree add -q {place}")
    start = contents(side)
    session.sh(f"cd {place} && env sed -i s/two/2/ src/a.txt")
    session.write(side / "b.txt", "keep\n1\n")
    session.cwd = str(side)
    session.sh("echo 2 >> b.txt")
    session.cwd = str(project)
    session.stop("Done.")
    session.settle()
    sh(side, "touch persons")
    session.turn("Two.", f"echo 3 > {place}/new")
    expected = {side / "src/a.txt": (1, None), side / "b.txt": (2, None), side / "new": (1, None)}
    assert changed(machine, session) == expected
    assert changed(machine, session, "--turn", 2) == {side / "new": (1, None)}
    assert rewound(session, 1, command="revert")["conflicts"] == []
    assert contents(side, skip=(".git", "persons", "new")) == start
    assert rewound(session, 2)["conflicts"] == []
    assert contents(side, skip=(".git", "persons")) == start

    session.turn("Three.", f"git worktree remove --force {place}")
    assert changed(machine, session) == expected
    assert rewound(session, 1)["restored"] == []
    assert not side.exists()


def test_the_work_of_a_session_that_lives_there_is_not_taken(machine, project, session):
    machine.git("worktree", "add", "../side")
    other = Working.start_on(machine, side := machine.root / "side")
    session.prompt("One.")
    other.prompt("One.")
    session.sh("touch ../side/own")
    other.sh("env touch theirs")
    session.do(lambda: other.sh("env touch meanwhile"), "cd ../side && make")
    result = rewound(session, 1)
    assert (result["deleted"], result["conflicts"]) == ([str(side / "own")], [str(side / "meanwhile")])


def test_an_excluded_worktree_is_not_looked_at(machine, project):
    machine.git("worktree", "add", "../side")
    machine.configure(f'[recording]\nnever = ["{machine.root}/side"]\n')
    machine.install()
    session = Working.start_on(machine)
    session.turn("One.", "touch ../side/new")
    assert {snapshot.root for snapshot in session.snapshots()} == {str(project)}
