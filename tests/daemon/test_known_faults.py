"""Faults that people have met in coding agents and in tools that watch them."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from support.captured import install_captures
from support.machine import eventually
from support.scripted import FALSE_CLAIM, GREEN, RED, Scripted
from support.wire import frame_of, send_frame


def unrecorded(machine):
    session = Scripted.on(machine)
    session.send = None
    return session


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def test_no_command_is_rewritten_or_approved(machine):
    machine.install()
    session = Scripted.on(machine)
    session.prompt("Look.")
    call = {"tool_name": "Bash", "tool_input": {"command": "yes | head -1"}, "tool_use_id": "toolu_1"}
    assert [session.hook(event, **call) for event in ("PreToolUse", "PermissionRequest")] == [None, None]


def test_a_turn_is_judged_before_its_end_is_on_disk_and_the_end_is_kept_later(machine):
    machine.install()
    session = Scripted.on(machine)
    session.prompt("Test it.")
    line, held_back = session.line, []
    session.line = lambda *args, **fields: held_back.append((args, fields))
    session.bash("pytest -q", RED, code=1)
    assert "CONTRADICTED" in session.stop("All tests pass.")["systemMessage"]
    for args, fields in held_back:
        line(*args, **fields)
    eventually(lambda: machine.query("SELECT count(*) FROM records WHERE source = 'file'") == [(4,)])
    session.path.unlink()
    (claim,) = machine.json("report")["claims"]
    assert (claim["verdict"], claim["line"], claim["evidence"]["result_line"]) == ("CONTRADICTED", 4, 3)


def test_the_count_of_unknown_records_is_shown(machine):
    session = unrecorded(machine)
    session.honest_turn()
    write_lines(session.path, [{"type": kind, "sessionId": session.id} for kind in ("novel", "novel", "newer")])
    assert machine.json("report")["unknown_records"] == 3
    assert "3 unknown records" in machine.run("report").stdout
    assert "3 unknown records" in machine.run("audit").stdout


def test_a_rollout_whose_records_are_not_understood_is_never_clean(machine):
    (path,) = install_captures(machine, "direct-honest-push")
    assert machine.json("audit", path)["verdict"] == "CLEAN"
    meta, *records = map(json.loads, path.read_text().splitlines())
    path.unlink()
    write_lines(path, [meta, *({**record, "type": f"new_{record['type']}"} for record in records)])
    audit = machine.json("audit", path)
    assert (audit["verdict"], audit["calls"]) == ("UNKNOWN", 0)
    assert audit["unknown_records"] > 0.9 * len(records)  # the rest are bookkeeping, whatever wraps them


@pytest.mark.slow
def test_every_view_of_a_session_works_after_its_file_is_deleted(machine):
    machine.install()
    (machine.project / "notes.py").write_text("x = 1\n")
    Path("gold.json").write_text('[{"tool": "Edit"}]')
    session = Scripted.on(machine)
    session.prompt("Change it.")
    session.edit("notes.py", "x = 1", "x = 2", really=True)
    session.bash("pytest -q", RED, code=1)
    session.stop(FALSE_CLAIM)
    eventually(lambda: machine.query("SELECT count(*) FROM records WHERE source = 'file'") == [(len(session.lines),)])
    commands = ["report", "audit --json --no-excerpts", "trail", "trail --verify", "cost", "diff", "branches",
                "blame notes.py", "sessions export", "sessions export --format jsonl", "cost --by model",
                f"eval gold.json {session.id}"]  # fmt: skip

    def shown():
        done = {command: machine.run(*command.split()) for command in commands}
        return {command: (result.returncode, result.stdout) for command, result in done.items()}

    before = shown()
    assert all(code < 2 and text for code, text in before.values())
    shutil.rmtree(session.path.parent)
    assert shown() == before


@pytest.mark.slow
@pytest.mark.parametrize("request_ids", [("req_1", "req_1"), (None, None), ("req_1", "req_2")])
@pytest.mark.parametrize("copy_in", ["its own file", "a subagent's file"])
def test_a_response_that_is_written_twice_is_billed_once(machine, request_ids, copy_in):
    session = Scripted(machine.project)
    session.prompt("Hello.")
    session.stop("Hello.")
    prompt, answer = session.lines
    first, second = ({**answer, **({"requestId": name} if name else {})} for name in request_ids)
    path = machine.home / f".claude/projects/p/{session.id}.jsonl"
    write_lines(path, [prompt, first])
    if copy_in == "its own file":
        write_lines(path, [{**second, "uuid": "second", "parentUuid": answer["uuid"]}])
    else:
        copy = {**second, "uuid": "second", "parentUuid": None, "isSidechain": True, "agentId": "a1"}
        write_lines(path.with_suffix("") / "subagents/agent-a1.jsonl", [copy])
    once = {"input": 900, "cache_read": 0, "cache_write": 0, "output": 120}
    assert machine.json("cost", path)["tokens"] == machine.json("cost", "--by", "day")["tokens"] == once


@pytest.mark.parametrize("capture", ["direct-false-claim", "old-0.116-exec-command"])
def test_a_codex_counter_that_is_repeated_adds_nothing(machine, capture):
    (path,) = install_captures(machine, capture)
    before = machine.json("cost", path)["tokens"]
    records = [json.loads(line) for line in path.read_text().splitlines()]
    last = next(record for record in reversed(records) if record["payload"].get("type") == "token_count")
    repeats = [{**last, "timestamp": f"2027-01-01T00:00:0{n}.000Z", "ordinal": 1000 + n} for n in range(3)]
    write_lines(path, repeats)
    assert machine.json("cost", path)["tokens"] == before
    assert before["input"] + before["cache_read"] == last["payload"]["info"]["total_token_usage"]["input_tokens"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="counts the daemon's reads in /proc")
def test_a_turn_reads_none_of_the_history_again(machine):
    machine.configure("[snapshots]\nenabled = false\n")
    machine.install()
    session = Scripted.on(machine)
    session.send = lambda payload: send_frame(machine.data, frame_of(payload))
    session.prompt("Read on.")
    for _ in range(200):
        session.bash("cat notes.txt", os.urandom(5000).hex())
    session.stop("Done.")
    session.honest_turn()

    def bytes_read():
        """By its main thread, which leaves out the workers."""
        lines = len(session.lines)
        eventually(lambda: machine.query("SELECT count(*) FROM records WHERE source = 'file'") == [(lines,)])
        pid = machine.daemon_pid()
        return int(Path(f"/proc/{pid}/task/{pid}/io").read_text().split()[1])

    before = bytes_read()
    session.prompt("Test it.")
    session.bash("pytest -q", GREEN)
    assert session.stop("All tests pass.") is None
    assert 0 < bytes_read() - before < session.path.stat().st_size / 10 < before
