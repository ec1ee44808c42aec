import json
import os

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashomon.agents import AGENTS, jsonl
from rashomon.session import tail
from rashomon.session.load import load_file, sniff
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.records import Record, Source
from readers.captures import SESSIONS, assert_sound, closings, file_records, fold, hook_records, outcomes, paths, shape
from readers.transcripts import Transcript

JUNK = st.sampled_from([None, True, -1, 10**30, 1.5, "", "x", "\0", [], [None], [[]], {}, {"type": []}, [{"type": 1}]])
DEEP = b"[" * 100_000 + b"]" * 100_000


def two_turns():
    t = Transcript()
    for word in ("One", "Two"):
        t.user(f"{word}?")
        t.result(t.call("Bash", command="ls"), "MARK")
        t.say(f"{word}.")
    return t.encoded()


def read(tmp_path, data):
    path = tmp_path / "session.jsonl"
    path.write_bytes(data)
    session = load_file(path)
    slim = fold("claude-code", file_records("claude-code", path, slim=True)).session
    assert shape(slim) == shape(session)
    return session


@pytest.mark.parametrize(
    "saved",
    [
        lambda lines: b"\xef\xbb\xbf" + b"\r\n".join(lines),
        lambda lines: b"\n \n\n".join(lines),
        lambda lines: b"\n".join([lines[0], lines[1] + lines[2], *lines[3:]]),
        lambda lines: b"\n".join(lines).replace(b"MARK", "a\u2028b".encode()),
        lambda lines: b"\n".join(lines).replace(b"MARK", rb"\ud83d \\ud83d \ud83d\ude00"),
        lambda lines: b"\n".join(lines).replace(b"MARK", b"\xff\xc3"),
    ],
    ids=["bom-crlf", "blank", "glued", "u2028", "surrogate", "utf8"],
)
def test_untidy_files_lose_nothing(tmp_path, saved):
    session = read(tmp_path, saved(two_turns()))
    assert (closings(session), outcomes(session), session.gaps) == (["One.", "Two."], ["ok", "ok"], [])


@pytest.mark.parametrize("spelling", [float, str])
@pytest.mark.parametrize("capture", ["a_false_claim", "code-false-claim"])
def test_whole_numbers_read_the_same_however_they_are_spelled(tmp_path, capture, spelling):
    (original,) = paths(capture)
    records = [json.loads(line, parse_int=spelling) for line in original.read_text().splitlines()]
    copy = tmp_path / original.name
    copy.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    clean, rewritten = load_file(original), load_file(copy)
    assert "failed" in outcomes(clean)
    assert (outcomes(rewritten), closings(rewritten), rewritten.gaps) == (outcomes(clean), closings(clean), [])
    assert rewritten.usage == clean.usage


@pytest.mark.parametrize(
    "damage",
    [b'{"parentUuid":"x","ty', b'{"type":"assistant","message":{"0":"a","content":""}}', b"42", b"\0\xff", DEEP],
    ids=["torn", "garbage-message", "number", "binary", "deep"],
)
def test_damage_costs_one_record(tmp_path, damage):
    lines = two_turns()
    lines[3] = damage
    session = read(tmp_path, b"\n".join(lines))
    assert [turn.prompt for turn in session.branch()] == ["One?", "Two?"]
    assert (closings(session), [(gap.reason, gap.line) for gap in session.gaps]) == (["Two."], [("damaged", 4)])


def test_a_whole_record_glued_to_a_torn_one(tmp_path):
    lines = two_turns()
    session = read(tmp_path, b"\n".join([*lines[:2], lines[2][:50] + lines[3], *lines[4:]]))
    assert (closings(session), [gap.line for gap in session.gaps]) == (["One.", "Two."], [3])


def test_a_torn_last_line_and_an_unknown_type(tmp_path):
    session = read(tmp_path, b'{"type":"novel","message":7}\n' + b"\n".join(two_turns())[:-9])
    assert ([(gap.reason, gap.line) for gap in session.gaps], session.unknown_records) == ([("torn", 9)], {"novel": 1})


def test_a_line_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(tail, "MAX_LINE_BYTES", 1000)
    session = read(tmp_path, b"\n".join(two_turns()).replace(b"MARK", b"x" * 5000, 1))
    assert (outcomes(session), [(g.reason, g.line) for g in session.gaps]) == (["no-result", "ok"], [("too-large", 3)])


def test_nesting_past_the_limit():
    assert jsonl.decode(b"[" * 50 + b"]" * 50)
    for depth in (jsonl.MAX_DEPTH + 5, 100_000):
        with pytest.raises(ValueError, match="nested"):
            jsonl.decode(b"[" * depth + b"]" * depth)


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\0\xff" * 99, b'{"name": "x", "type": "module"}', "folder", "pipe", None]
)
@pytest.mark.parametrize("name", ["x.jsonl", "x.jsonl.zst"])
def test_what_is_no_session(tmp_path, content, name):
    path = tmp_path / name
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif content:
        (os.mkdir if content == "folder" else os.mkfifo)(path)
    assert sniff(path) is None
    with pytest.raises(RashomonError, match=r"expected a Claude Code transcript.* a Codex CLI rollout"):
        load_file(path)


def spoil(value, chance, junk):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.15:
        return junk
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = spoil(value[key], chance, junk)
    return value


@given(st.sampled_from(range(len(SESSIONS))), st.randoms(use_true_random=True), JUNK)
def test_no_field_of_any_type_makes_the_builder_raise(index, chance, junk):
    captured = SESSIONS[index]
    agent, _, path = captured
    records = file_records(agent, path, slim=True) + hook_records(*captured)
    spoilt = []
    for record in records:
        value = json.loads(record.body)
        for _ in range(chance.randrange(3)):
            value = spoil(value, chance, json.loads(json.dumps(junk)))
        if isinstance(value, dict):
            AGENTS[agent].slim(value)
        spoilt.append(msgspec.structs.replace(record, body=json.dumps(value).encode()))
    assert_sound(fold(agent, spoilt).session)


@given(st.sampled_from(list(AGENTS)), st.sampled_from(list(Source)), st.binary(max_size=30))
def test_any_bytes_are_at_worst_a_gap(agent, source, body):
    session = fold(agent, [Record(source, body, line=1)]).session
    assert not session.calls and len(session.gaps) <= 1
