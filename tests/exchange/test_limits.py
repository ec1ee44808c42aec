import json

import pytest

from rashomon.agents.exports import read_export
from support.scripted import Scripted


def trace(path, count, encoding="utf-8"):
    calls = [{"tool": "Bash", "args": {"command": f"echo é{number}"}} for number in range(count)]
    path.write_text(json.dumps({"calls": calls}, ensure_ascii=False), encoding)
    return path


def test_a_huge_or_endless_gold_file_is_refused(machine):
    with (huge := machine.root / "huge.json").open("wb") as file:
        file.truncate(3 << 30)
    small = trace(machine.root / "trace.json", 1)
    for gold in (huge, "/dev/zero"):
        assert "16 MB" in machine.run("eval", gold, small, code=2).stderr


def test_too_many_comparisons_are_refused(machine):
    many = trace(machine.root / "trace.json", 3000)
    assert "limit" in machine.run("eval", many, many, code=2).stderr


def test_a_pass_without_a_minimum_shows_no_score_beside_it(machine):
    (gold := machine.root / "gold.json").write_text("[]")
    first = machine.run("eval", gold, trace(machine.root / "trace.json", 2), code=0).stdout.splitlines()[0]
    assert ("PASSED" in first, "%" in first) == (True, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_an_export_reads_the_same_in_any_unicode_encoding(tmp_path, encoding):
    (call,) = read_export(trace(tmp_path / "trace.txt", 1, encoding)).calls.values()
    assert call.input == {"command": "echo é0"}


@pytest.mark.parametrize("layout", ["toolscore", "jsonl"])
def test_an_export_that_drops_closing_messages_says_so_and_so_does_its_audit(machine, layout):
    session = Scripted("/work/zebra", path=machine.root / "session.jsonl")
    session.false_turn()
    assert "only the last" not in machine.run("sessions", "export", session.path, code=0).stderr
    session.honest_turn()
    done = machine.run("sessions", "export", session.path, "--format", layout, "-o", "out.json", code=0)
    told = ["only the last of 2" in text for text in (done.stderr, str(machine.json("audit", "out.json")["gaps"]))]
    assert told == [layout == "toolscore"] * 2
