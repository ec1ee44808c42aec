import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashomon.history.merge import take_back
from rashomon.history.revert import ENTANGLED, GONE
from support.working import contents, rewound, sh


def reverted(session, turn, *flags):
    return rewound(session, turn, *flags, command="revert")


def test_one_turn_goes_and_later_work_stays(machine, project, session):
    session.turn("One.", "echo four >> src/a.txt")
    session.turn("Two.", "sed -i s/two/2/ src/a.txt; chmod +x src/a.txt; rm b.txt; mkdir d e; touch d/own e/own")
    session.turn("Three.", "sed -i s/three/3/ src/a.txt; touch d/later")
    sh(project, "sed -i 1imine src/a.txt")
    end = contents(project)
    plan = machine.run("revert", "--turn", 2, "--dry-run", code=0).stdout
    assert [line for line in plan.splitlines() if line.startswith("Takes")] == ["Takes back turn 2: Two."]
    assert "pass --yes" in machine.run("revert", "--turn", 2, code=2).stderr
    assert contents(project) == end

    result = machine.json("revert", "--turn", 2, "--yes", code=0)
    assert (result["restored"], result["deleted"], result["fork"]) == (["b.txt", "src/a.txt"], ["d/own", "e/own"], None)
    assert sorted(after := contents(project)) == ["b.txt", "d", "d/later", "src", "src/a.txt"]
    assert after["src/a.txt"] == (after["b.txt"][0], b"mine\none\ntwo\n3\nfour\n")
    assert reverted(session, 2)["restored"] == []
    assert "Undo the revert of turn 2" in machine.run("revert", "--undo", "--yes", code=0).stdout
    assert contents(project) == end


def test_what_later_changes_build_on_stays_unless_forced(machine, project, session):
    sh(project, r"printf '\0' > binary; echo 0 > removed; echo 1 > renamed")
    session.turn("One.", "sed -i s/two/2/ src/a.txt; echo 1 | tee -a new binary removed renamed; rm b.txt")
    session.turn("Two.", "sed -i s/2/II/ src/a.txt; echo 2 | tee -a new binary b.txt; rm removed; mv renamed there")
    end = contents(project)
    assert machine.json("revert", "--turn", 1, "--yes", code=1)["reasons"] == {
        **dict.fromkeys(["b.txt", "binary", "new", "src/a.txt"], ENTANGLED),
        "removed": GONE,
        "renamed": "it has been renamed to there since",
    }
    assert contents(project) == end
    assert reverted(session, 1, "--force")["conflicts"] == ["renamed"]
    assert (project / "src/a.txt").read_text() == "one\ntwo\nthree\n"
    machine.run("rewind", "--undo", "--yes", code=0)
    assert contents(project) == end


def test_the_persons_edit_in_the_middle_of_the_turn_stays(project, session):
    session.prompt("One.")
    session.sh("sed -i s/one/1/ src/a.txt")
    session.settle()
    sh(project, "sed -i s/two/mine/ src/a.txt")
    session.sh("sed -i s/three/3/ src/a.txt")
    assert reverted(session, 1)["restored"] == ["src/a.txt"]
    assert (project / "src/a.txt").read_text() == "one\nmine\nthree\n"


def test_a_rewind_takes_a_revert_of_one_of_its_turns_for_nobody_elses_change(project, session):
    session.turn("One.", "sed -i s/one/1/ src/a.txt")
    session.turn("Two.", "sed -i s/three/3/ src/a.txt")
    reverted(session, 1)
    session.turn("Three.", "echo four >> src/a.txt")
    assert rewound(session, 2)["conflicts"] == ["src/a.txt"]  # it would bring turn 1 back
    assert rewound(session, 1)["restored"] == ["src/a.txt"]
    assert (project / "src/a.txt").read_text() == "one\ntwo\nthree\n"


def test_a_file_that_the_turn_left_as_it_was_is_not_touched(project, session):
    session.turn("One.", "echo 1 > scratch; echo 1 >> b.txt", "rm scratch; echo keep > b.txt")
    session.turn("Two.", "echo 2 > scratch; echo 2 > b.txt")
    end = contents(project)
    assert (reverted(session, 1, "--force")["conflicts"], contents(project)) == ([], end)


@pytest.mark.parametrize(
    ("before", "after", "now", "expected"),
    [
        (b"a\n", b"a\nb\n", b"a\nb\nc\n", b"a\nc\n"),
        (b"a", b"a\nb\n", b"a\nb\nc\n", b"a\nc\n"),
        (b"a\r\n\xff", b"a\r\nb\r\n", b"a\r\nb\r\nc\r\n", b"a\r\n\xff\r\nc\r\n"),
        (b"", b"def f():\n  a\n", b"def f():\n  a\n\ndef g():\n  b\n", b"\ndef g():\n  b\n"),
        (b"", b"def f():\n  a\n", b"def f():\n  a\n  b\n", None),
        (b"a\n", b"a\nb\nc\n", b"a\nb\nbetween\nc\n", None),
        (b"a\nb\nc\n", b"a\nc\n", b"a\nother\nc\n", None),
        (b"a\nb\nc\n", b"a\nc\n", b"c\n", b"b\nc\n"),
    ],
)
def test_edits_that_touch(before, after, now, expected):
    assert take_back(before, after, now) == expected


@given(st.lists(st.sampled_from(["kept", "added", "removed", "added later", "removed later"]), max_size=12))
def test_a_merge_has_every_later_change_and_none_of_the_turns(fates):
    def text(*missing):
        return "".join(f"{n}\n" for n, fate in enumerate(fates) if fate not in missing).encode()

    before, after = text("added", "added later"), text("removed", "added later")
    if (merged := take_back(before, after, text("removed", "removed later"))) is not None:
        assert sorted(merged.split()) == sorted(text("added", "removed later").split())
    assert take_back(before, after, after) == before
