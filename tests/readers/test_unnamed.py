"""Copilot CLI and Gemini CLI, whose hooks name neither calls nor turns. The captures are of the real clients."""

import json
import random
import shutil
from operator import itemgetter

import msgspec
import pytest

from rashomon.agents import AGENTS
from rashomon.agents.common import moment
from rashomon.session.follow import Follower
from rashomon.session.load import load_file
from rashomon_protocol.records import Record, Snapshot, Source
from readers.captures import CAPTURES, assert_sound, closings, file_records, fold, shape

# capture: its true input tokens, and each turn on the active branch with its calls' outcomes and exit codes
EXPECTED = {
    "copilot/tools": (1300, {"Do things.": "ok0 ok0 ok0 failed3 failed4 ok failed ok ok ok ok ok ok0 failed5 ok",
                             "Again.": "ok"}),
    "copilot/terminal": (700, {"first": "", "second": "ok0 denied", "third": "running ok0", "fifth": ""}),
    "copilot/rewind": (400, {"first": "ok0", "second": "interrupted", "third fourth": ""}),
    "copilot/nested": (1200, {"Go.": "denied ok0 ok ok interrupted ok ok ok ok0"}),
    "gemini/tools": (1100, {"Do things.": "ok0 ok0 ok0 failed3 running ok0 ok0 failed failed ok ok failed ok ok0 ok",
                            "Again.": "ok0"}),
    "gemini/terminal": (700, {"first": "", "second": "ok0 denied", "third": "interrupted unknown",
                              "fourth @calc.py now fifth": ""}),
    "gemini/compression": (180_600, {"first": "ok0", "second": "ok0", "third": "failed4 ok0 ok"}),
}  # fmt: skip
every_capture = pytest.mark.parametrize("capture", EXPECTED)


def opened(capture):
    agent = capture.partition("/")[0]
    (path,) = AGENTS[agent].session_files(CAPTURES / capture)
    return agent, path


def hooks_of(capture):
    """Each is stamped a little after the client sent it, as the shim would."""
    lines = (CAPTURES / capture / "hooks.jsonl").read_bytes().splitlines()
    stamps = (moment(json.loads(line)["timestamp"]) + 3_000_000 + index for index, line in enumerate(lines))
    return [Record(Source.HOOK, line, time=stamp) for line, stamp in zip(lines, stamps, strict=True)]


def turns(session):
    def ending(call):
        return call.outcome.value + ("" if call.exit_code is None else str(call.exit_code))

    return {turn.prompt: " ".join(map(ending, turn.calls)) for turn in session.branch()}


def facts(session):
    return [
        (turn.prompt, [(call.id, call.agent_id, call.outcome, call.exit_code) for call in turn.calls])
        for turn in session.turns.values()
    ], closings(session)


@every_capture
def test_a_file_alone(capture):
    agent, path = opened(capture)
    session = load_file(path)
    assert_sound(session)
    assert (session.agent, session.cwd, session.gaps, session.unknown_records) == (agent, "/home/dev/calc", [], {})
    assert (sum(used.input + used.cache_read for used in session.usage.values()), turns(session)) == EXPECTED[capture]
    records, slim = file_records(agent, path), file_records(agent, path, slim=True)
    assert shape(fold(agent, slim).session) == shape(fold(agent, records).session)
    assert shape(fold(agent, records + records).session) == shape(fold(agent, records).session)


@pytest.mark.parametrize("lag", [None, 0, 0.3, 1000], ids=["file-first", "level", "file-lags", "hooks-first"])
@pytest.mark.parametrize("capture", [name for name in EXPECTED if name != "copilot/rewind"])
def test_hooks_add_nothing_twice(capture, lag):
    agent, path = opened(capture)
    files, hooks = file_records(agent, path), hooks_of(capture)
    dated, latest = [(hook.time, hook) for hook in hooks], {}
    for record in files:
        dates = (moment(piece[:24].decode()) for piece in record.body.split(b'"timestamp":"')[1:])
        latest[record.stream] = max([latest.get(record.stream, 0), *dates])
        dated.append((0 if lag is None else latest[record.stream] + lag * 1e9, record))
    joined = fold(agent, [record for _, record in sorted(dated, key=itemgetter(0))]).session
    assert_sound(joined)
    assert sorted(facts(joined)[0]) == sorted(facts(fold(agent, files).session)[0])
    assert closings(joined) == closings(fold(agent, files).session)
    begun = sum(json.loads(hook.body)["hook_event_name"] in ("PreToolUse", "BeforeTool") for hook in hooks)
    assert sum(call.live for call in joined.calls.values()) == begun


@pytest.mark.parametrize("agent", ["copilot", "gemini"])
def test_hooks_alone_pair_parallel_calls(agent):
    first = fold(agent, hooks_of(f"{agent}/tools")).session.branch()[0]
    assert [(call.subject, call.exit_code, call.output[:1]) for call in first.calls[:3] if "sleep" in call.subject] == [
        ("sleep 1; echo a", 0, "a")
    ]
    assert [call.exit_code for call in first.calls[:4]] == [0, 0, 0, 3]


@pytest.mark.parametrize("agent", ["copilot", "gemini"])
def test_work_from_before_the_hooks_is_not_taken_for_the_same_work_done_again(agent):
    files = file_records(*opened(f"{agent}/tools"))
    again = [msgspec.structs.replace(hook, time=hook.time + 3600 * 10**9) for hook in hooks_of(f"{agent}/tools")[:3]]
    for records in (files + again, again + files):
        old, _, new = fold(agent, records).session.branch()
        assert (old.prompt, any(call.live for call in old.calls)) == (new.prompt, False)
        assert [call.outcome.value for call in new.calls] == ["no-result"]


def test_a_snapshot_names_its_call_whether_or_not_the_file_came_first():
    files, hooks = file_records(*opened("copilot/nested")), hooks_of("copilot/nested")[:3]
    snapshot = Snapshot(hooks[-1].time, "/p", calls=(f"hook-{hooks[-1].time}",))
    taken = [Record(Source.SNAPSHOT, msgspec.json.encode(snapshot), time=snapshot.time)]
    for records in (hooks + files + taken, hooks + taken + files):
        session = fold("copilot", records).session
        assert session.calls[session.snapshots[0].calls[0]].outcome.value == "denied"


def test_the_record_keeps_a_turn_that_copilot_rewinds_out_of_its_file(tmp_path):
    path = shutil.copy(CAPTURES / "copilot/rewind/before.jsonl", tmp_path / "events.jsonl")
    follower = Follower("copilot", path)
    records = list(follower.poll(slim=True))
    shutil.copy(opened("copilot/rewind")[1], path)
    session = fold("copilot", [*records, *follower.poll(slim=True)]).session
    assert [turn.prompt for turn in session.branch()] == ["first", "second", "third fourth"]
    assert sorted(turn.prompt for turn in session.leaves()) == ["third", "third fourth"]


def test_copilots_saved_output_is_read_unless_it_is_a_link(tmp_path):
    saved, link = (tmp_path / f"{number}-copilot-tool-output-1-a.txt" for number in (1, 2))
    saved.write_text("1 failed")
    link.symlink_to(saved)
    layout = AGENTS["copilot"].layout(tmp_path / "events.jsonl", {})
    assert [layout.saved_output(str(path)) for path in (saved, link, tmp_path / "other.txt")] == [saved, None, None]


def test_geminis_project_is_named_beside_its_chats(tmp_path):
    (tmp_path / "chats").mkdir()
    (tmp_path / ".project_root").write_text("/elsewhere\n")
    path = shutil.copy(opened("gemini/terminal")[1], tmp_path / "chats" / "session.jsonl")
    assert load_file(path).cwd == "/elsewhere"


@pytest.mark.parametrize("capture", ["copilot/tools", "gemini/tools", "codex/code-false-claim"])
def test_another_clients_payload_is_not_claude_codes(capture):
    for line in (CAPTURES / capture / "hooks.jsonl").read_text().splitlines():
        with pytest.raises(ValueError, match="not Claude Code's"):
            AGENTS["claude-code"].describe_hook(json.loads(line))


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        ("copilot", {"type": "progress", "message": "````\na *b*\n  ```c\n````"}),
        ("gemini", {"systemMessage": "` a *b* `\n````   ```c ````"}),
    ],
)
def test_what_is_said_stays_text(agent, expected):
    assert json.loads(AGENTS[agent].reply({"systemMessage": "a *b*\n  ```c"})) == expected


def spoilt(value, chance):
    """With one value somewhere inside it replaced by one of another type."""
    if isinstance(value, dict) and value and chance.random() < 0.85:
        name = chance.choice(list(value))
        return value | {name: spoilt(value[name], chance)}
    if isinstance(value, list) and value and chance.random() < 0.85:
        return [spoilt(item, chance) for item in value]
    return chance.choice([None, True, -1, 10**30, 1.5, "", "x", "\0", [], [None], [[]], {}, {"type": []}])


@every_capture
def test_fields_of_the_wrong_type_break_nothing(capture):
    agent, path = opened(capture)
    records = file_records(agent, path) + hooks_of(capture)
    for seed in range(10):
        chance, changed = random.Random(seed), []
        for record in records:
            value = spoilt(json.loads(record.body), chance) if chance.random() < 0.4 else json.loads(record.body)
            if isinstance(value, dict) and record.source is Source.FILE:
                AGENTS[agent].slim(value)
            changed.append(msgspec.structs.replace(record, body=json.dumps(value).encode()))
        assert_sound(fold(agent, changed).session)


def test_twin_calls_that_end_out_of_order_stay_two():
    def line(second, kind, **data):
        record = {"type": kind, "id": str(second), "timestamp": f"2026-12-01T00:00:{second:02}Z", "data": data}
        return Record(Source.FILE, json.dumps(record).encode(), line=second)

    def hook(second, name):
        payload = {"hook_event_name": name, "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}}
        return Record(Source.HOOK, json.dumps(payload).encode(), time=moment(f"2026-12-01T00:00:{second:02}Z"))

    asked = {"toolName": "bash", "arguments": {"command": "ls"}}
    lines = [line(1, "tool.execution_start", toolCallId="a", **asked)]
    lines += [line(2, "tool.execution_start", toolCallId="b", **asked)]
    lines += [line(6, "tool.execution_complete", toolCallId="b"), line(8, "tool.execution_complete", toolCallId="a")]
    hooks = [hook(3, "PreToolUse"), hook(4, "PreToolUse"), hook(5, "PostToolUse"), hook(7, "PostToolUse")]
    assert sorted(fold("copilot", lines + hooks).session.calls) == ["a", "b"]
