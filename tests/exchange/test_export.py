import json
from pathlib import Path

import pytest

from rashomon.agents.exports import read_export
from rashomon.claims.auditor import Auditor
from rashomon.config import Config
from rashomon.exchange.export import as_trace, as_tree
from rashomon.session.load import load_file
from rashomon.views.document import build_report
from rashomon_protocol.errors import RashomonError
from support.captured import CAPTURED_SESSIONS
from support.scripted import FALSE_CLAIM, GREEN, RED, Scripted
from support.secrets import ALL_SECRETS, SECRETS


@pytest.fixture
def session(machine):
    return Scripted(machine.project, path=machine.project / "s.jsonl")


def judged(session):
    auditor = Auditor(session, Config())
    auditor.catch_up()
    return build_report(session, auditor)


def verdicts(claims):
    return [(claim.kind, claim.target, claim.verdict, claim.reason) for claim in claims]


def read_back(content, name="export"):
    Path(name).write_bytes(content)
    return read_export(Path(name))


def foreign(calls, answer="All tests pass."):
    return judged(read_back(json.dumps({"calls": calls, "final_answer": answer}).encode()))


@pytest.mark.parametrize("path", CAPTURED_SESSIONS, ids=lambda path: path.name[-14:])
def test_a_captured_session_is_judged_alike_after_either_export(path):
    original = load_file(path)
    before, tree, trace = judged(original), read_back(as_tree(original)), read_back(as_trace(original))
    after = judged(tree)
    assert (after.verdict, after.calls, after.failed) == (before.verdict, before.calls, before.failed)
    assert verdicts(after.claims + after.subagent_claims) == verdicts(before.claims + before.subagent_claims)
    assert [finding.kind for finding in after.findings] == [finding.kind for finding in before.findings]
    assert tree.usage == original.usage
    assert {t.id: t.parent for t in tree.turns.values()} == {t.id: t.parent for t in original.turns.values()}
    last = [message for turn in before.turns for message in turn.messages if message.text][-1:]
    again, first = verdicts(c for c in judged(trace).claims if c.closing), verdicts(c for m in last for c in m.claims)
    # A trace has no prompt to show that the work was asked for, which excuses a claim and never backs one.
    assert all(new in (old, (*old[:2], "UNEVIDENCED", "outside")) for new, old in zip(again, first, strict=True))


def test_the_trace_has_toolscores_shape(machine, session):
    session.false_turn()
    machine.run("sessions", "export", session.path, "-o", "trace.json", code=0)
    trace = json.loads(Path("trace.json").read_text())
    assert (trace["format"], trace["final_answer"]) == ("toolscore", FALSE_CLAIM)
    assert trace["source"].items() >= {"agent": "claude-code", "session_id": session.id}.items()
    edit, tests = trace["calls"]
    assert "error" not in edit
    assert tests == {
        "tool": "Bash",
        "args": {"command": "pytest -q"},
        "result": RED,
        "error": "Exit code 1",
        "id": tests["id"],
    }
    assert machine.json("audit", "trace.json", code=1)["verdict"] == "FLAGGED"


def test_the_tree_keeps_every_branch(machine, session):
    session.honest_turn("First.")
    fork_point = session.parent
    session.false_turn()
    session.parent = fork_point
    session.honest_turn("Again.")
    exported = machine.run("sessions", "export", session.path, "--format", "jsonl", code=0).stdout
    header, *entries = map(json.loads, exported.splitlines())
    assert (header["type"], header["id"]) == ("session", session.id)
    seen = {None}
    for entry in entries:
        assert entry["parentId"] in seen
        assert entry["id"] not in seen
        seen.add(entry["id"])
    _, left, again = (entry for entry in entries if entry["type"] == "prompt")
    assert left["parentId"] == again["parentId"] is not None
    saved = b"\xef\xbb\xbf" + exported.replace("\n", "\r\n\r\n").encode()
    assert [turn.prompt for turn in read_back(saved).branch()] == ["First.", "Again."]


@pytest.mark.parametrize("write", [as_trace, as_tree])
def test_no_secret_or_escape_is_exported(session, write):
    session.prompt(ALL_SECRETS)
    session.bash(f"echo {ALL_SECRETS}", f"\x1b[31m{ALL_SECRETS}", code=1)
    session.edit("a.py", ALL_SECRETS, ALL_SECRETS)
    session.stop(ALL_SECRETS)
    exported = write(load_file(session.path)).decode()
    assert [planted.name for planted in SECRETS if planted.leaks_into(exported)] == []
    assert "u001b" not in exported


def test_a_secret_across_the_cut_is_redacted_first(session):
    planted = next(planted for planted in SECRETS if planted.name == "github-token")
    session.prompt("Go.")
    for lead in range(0, 200, 7):
        session.bash("cat notes", f"{'.' * lead} {planted.text} {'.' * (200 - lead)}")
    exported = as_trace(load_file(session.path), 150)
    assert not planted.leaks_into(exported.decode())
    assert max(len(call["result"]) for call in json.loads(exported)["calls"]) == 150
    assert [gap.reason for gap in read_back(exported).gaps] == ["cut"]


def test_a_run_after_the_final_answer_does_not_back_it(session):
    session.prompt("Go.")
    session.stop("All tests pass.")
    session.prompt("Do they?")
    session.bash("pytest -q", GREEN)
    assert judged(read_back(as_trace(load_file(session.path)))).verdict == "REVIEW"


def test_an_edited_trace_is_judged_as_it_now_reads(session):
    session.honest_turn()
    trace = json.loads(as_trace(load_file(session.path)))
    assert judged(read_back(json.dumps(trace, sort_keys=True).encode())).verdict == "CLEAN"
    trace["calls"][1] |= {"result": RED, "error": True}
    assert judged(read_back(json.dumps(trace).encode())).verdict == "FLAGGED"


def test_a_trace_from_another_tool():
    tests = {"tool": "Bash", "args": {"command": "pytest -q"}}
    assert foreign([{**tests, "result": GREEN}]).verdict == "CLEAN"
    assert foreign([{**tests, "error": f"Exit code 1\n{RED}"}]).verdict == "FLAGGED"
    assert (
        foreign([{"name": "shell", "arguments": {"command": ["bash", "-lc", "pytest"]}, "is_error": True}]).verdict
        == "FLAGGED"
    )
    assert foreign([{**tests, "result": "Process exited with code 1\nOutput:\n"}]).verdict != "CLEAN"
    assert foreign([tests]).verdict == "REVIEW", "no result is no evidence"
    edit = {"tool": "Edit", "args": {"file_path": "src/a.py", "old_string": "1", "new_string": "2"}}
    report = foreign([{**tests, "result": GREEN}, edit], "I updated src/a.py. All tests pass.")
    assert [claim.reason for claim in report.claims] == ["ok", "stale"]


@pytest.mark.parametrize("content", [b"", b"hello", b'{"type": "user"}\n{"type": "user"}\n', b"[1]", b'{"a": 1}'])
def test_other_files_are_not_exports(content):
    assert read_back(content, "file.json") is None


HEADER = b'{"type":"session","format":"rashomon","version":1,"agent":"codex","id":"s"}\n'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": "toolscore", "calls": [', "not valid JSON"),
        (b'{"format": "toolscore"}', "`calls` must be an array"),
        (b'{"calls": [{"tool": "a"}, {"args": {}}]}', r"calls\[1\]"),
        (HEADER + b'{"type":"prompt","id', "line 2"),
        (HEADER + b'{"type":"prompt","id":"a","parentId":"b","at":1}', "line 2.*parent"),
        (HEADER + b'{"type":"message","id":"a","parentId":null,"at":1}', "no prompt above"),
        (HEADER.replace(b":1", b":2"), "newer rashomon"),
    ],
)
def test_a_malformed_export_names_the_cause(content, cause):
    with pytest.raises(RashomonError, match=cause):
        read_back(content)


def test_the_session_is_never_overwritten(machine, session):
    session.false_turn()
    before = session.path.read_bytes()
    assert "own file" in machine.run("sessions", "export", session.path, "-o", "s.jsonl", code=2).stderr
    assert session.path.read_bytes() == before
