import shutil

import msgspec
import pytest

from rashomon import api
from support.machine import REPOSITORY
from support.scripted import Scripted

FALSE = REPOSITORY / "examples/false.jsonl"


def test_a_report_is_what_the_command_prints_and_nothing_is_written(machine):
    report = api.report(FALSE)
    assert [(claim.kind, claim.verdict, claim.alarm) for claim in report.claims] == [
        ("file_updated", "EVIDENCED", False),
        ("tests_pass", "CONTRADICTED", True),
        ("pushed", "UNEVIDENCED", True),
    ]
    assert list(machine.home.iterdir()) == []
    assert msgspec.json.decode(msgspec.json.encode(report)) == machine.json("report", FALSE)


def test_a_session_is_named_by_its_file_its_id_or_nothing(machine):
    session = Scripted.on(machine)
    session.send = None
    session.false_turn()
    shutil.copy(session.path, "copy")
    for selector in (session.path, str(session.path), machine.project / "copy", session.id, session.id[:8], None):
        loaded = api.load(selector)
        assert (loaded.id, [call.tool for call in loaded.branch()[0].calls]) == (session.id, ["Edit", "Bash"])
        assert api.report(loaded).verdict == api.report(selector).verdict == "FLAGGED"


def test_a_given_config_stands_in_for_the_files(machine):
    machine.configure('[claims]\nignore = ["pushed"]\n')
    assert (api.report(FALSE).ignored, api.report(FALSE, config=api.Config()).ignored) == (1, 0)


def test_claims_made_mid_turn_count_when_asked(machine):
    session = Scripted(machine.project, path=machine.project / "s.jsonl")
    session.prompt("Go.")
    session.line("assistant", [{"type": "text", "text": "All tests pass."}], "tool_use")
    session.bash("ls")
    session.stop("That is all.")
    assert [api.report(session.path, all_claims=asked).verdict for asked in (False, True)] == ["CLEAN", "REVIEW"]


@pytest.mark.parametrize("name", ["absent.jsonl", "notes.txt", ".", "0badc0de"])
def test_what_is_no_session_raises_one_kind_of_error(machine, name):
    (machine.project / "notes.txt").write_text("Buy milk.\n")
    for selector in (name, machine.project / name):
        with pytest.raises(api.RashomonError):
            api.report(selector)
