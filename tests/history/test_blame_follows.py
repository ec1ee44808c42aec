"""Blame follows a line wherever git or a formatter takes it."""

import pytest

from rashomon.history import lines
from rashomon.history.blame import BESIDE_GIT
from rashomon.history.reformatting import origins
from support.working import Working, sh

LONG_AGO = "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z"


@pytest.fixture(autouse=True)
def repository(machine, project):
    """A colleague's branch adds a first line."""
    (machine.home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.invalid\n")
    sh(project, "seq -f 'line %g' 6 > f; git init -qb main; git add .; git commit -qm Start; git checkout -qb theirs")
    sh(project, f"sed -i '1i their line' f; {LONG_AGO} git commit -qam Theirs; git checkout -q main")


def written(machine, *arguments):
    found = machine.json("blame", *(arguments or ["f"]), code=0)["lines"]
    return {line["text"].strip(): (line["session"], line["turn"]) for line in found if line["session"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "git merge -q --no-edit theirs",
        "git fetch -q . && git -C . rebase -q theirs 2>&1 | tail -1",
        "git checkout -q theirs && git cherry-pick main && git log -1",
        "git merge -q --squash theirs && env true",
        "sh ../sync",
    ],
)
def test_git_writes_no_line(machine, project, session, command):
    sh(project, "echo git merge -q --no-edit theirs > ../sync")
    session.turn("Write.", "echo own line >> f; git commit -qam Own")
    session.turn("Catch up.", command)
    assert "their line" in (project / "f").read_text()
    assert written(machine) == {"own line": (session.id, 1)}


def test_a_line_leaves_with_its_branch_and_comes_back_in_a_merge(machine, session):
    session.turn("Write.", "git checkout -qb own && sed -i s/6/six/ f && git commit -qam Own")
    session.turn("Leave.", "git checkout -q theirs", "sed -i s/3/three/ f; git commit -qam More")
    session.turn("Merge.", "git merge -q --no-edit own")
    assert written(machine) == {"line six": (session.id, 1), "line three": (session.id, 2)}


def test_a_command_that_merges_and_edits_has_only_the_lines_that_it_spells(machine, session):
    session.turn("Both.", "git merge -q --squash theirs && echo spelled out >> f && sed -i s/6/six/ f")
    found = {line["text"]: (line["turn"], line["unsure"]) for line in machine.json("blame", "f")["lines"]}
    assert (found["spelled out"], found["line six"]) == ((1, None), (None, BESIDE_GIT))
    assert found["their line"][0] is None


def test_resolving_a_conflict_writes_only_what_is_new(machine, project, session):
    session.turn("Write.", "sed -i '1i own line' f; git commit -qam Own")
    session.prompt("Merge.")
    session.sh("git merge -q theirs || true")
    session.write(project / "f", "their line\nown line\nglue\n")
    assert written(machine) == {"own line": (session.id, 1), "glue": (session.id, 2)}


@pytest.mark.slow
@pytest.mark.parametrize("place", ["../side", ".claude/worktrees/side"])
def test_lines_come_from_a_worktree_that_is_gone(machine, project, session, place):
    sh(project, f"git worktree add -q {place}; git init -q ../unrelated")
    inner = Working.start_on(machine, (project / place).resolve())
    inner.turn("Write.", "echo side line >> f; echo fresh > g; git add .; git commit -qm Side")
    Working.start_on(machine, machine.root / "unrelated").turn("Alike.", "echo their line > f")
    session.turn("Write.", "sed -i s/3/three/ f; git commit -qam Own")
    sh(project, f"git merge -q --no-edit side; git merge -q --no-edit theirs; git worktree remove {place}")
    assert written(machine) == {"line three": (session.id, 1), "side line": (inner.id, 1)}
    assert written(machine, "g") == {"fresh": (inner.id, 1)}


def test_a_formatter_writes_no_line_whoever_runs_it(machine, project, session):
    session.prompt("Write.")
    session.write(project / "c.py", "import sys\nimport os\ndef f(a,b): return g('x',a)\n")
    session.prompt("Format.")
    formatted = 'import os\nimport sys\n\n\ndef f(a, b):\n    return g("x", a)\n'
    session.do(lambda: (project / "c.py").write_text(formatted), "make format")
    session.settle()
    (project / "c.py").write_text(formatted.replace('g("x", a)', 'g(\n        "x",\n        a,\n    )') + "mine = 1\n")
    assert [line["turn"] for line in machine.json("blame", "c.py")["lines"]] == [*[1] * 9, None]


def test_a_revert_brings_the_authors_back(machine, session):
    for command in ("sed -i s/2/two/ f", "sed -i s/two/II/ f", "sed -i s/5/five/ f"):
        session.turn("Change.", command)
    machine.run("revert", "--turn", 2, "--yes", code=0)
    assert written(machine) == {"line two": (session.id, 1), "line five": (session.id, 3)}


@pytest.mark.slow
def test_chosen_lines(machine, project, session):
    session.turn("One.", "sed -i s/2/two/ f")
    session.turn("Two.", "sed -i s/5/five/ f; echo 1 > f:1")
    for arguments, numbers, turns in [
        (["f:2"], [2], [1]),
        (["f:5:9:"], [5], [2]),
        (["f:1"], [1], [2]),  # a file of that name
        (["f:3-4"], [3, 4], []),
        (["f", "-L", "5,99", "-L", ",1"], [1, 5, 6], [2]),
        (["f", "-L2,+2"], [2, 3], [1]),
    ]:
        found = machine.json("blame", *arguments, code=0)
        assert ([line["line"] for line in found["lines"]], [turn["turn"] for turn in found["turns"]]) == (
            numbers,
            turns,
        )
    for span, why in {"7": "f has 6 lines", "0": "no line 0", "4,2": "end before", "x": "names no lines"}.items():
        assert why in machine.run("blame", "f", "-L", span, code=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a(b,\n  c)\n", "a(b, c);\n", [[0, 1]]),
        ("f({a: 1})\nx\n", "f({\n  a: 1,\n})\nx\n", [[0], [0], [0], [1]]),
        ("from m import a, b\n", "from m import (\n  a,\n  b,\n)\nc\n", [[0], [0], [0], [0], []]),
        ("a * (b + c)\n", "a * b + c\n", [[]]),
        ("not able\n", "notable\n", [[]]),
        ("x = 1\n", "# x = 1\n", [[]]),
        ("a\n", "a\n\nb\n", [[0], [], []]),
    ],
)
def test_layout_is_told_from_meaning(old, new, expected):
    assert [list(each) for each in origins(lines.split(old.encode()), lines.split(new.encode()))] == expected
