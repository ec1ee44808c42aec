import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashomon.agents import AGENTS
from rashomon.replay import cassette, player
from rashomon.replay.behaviour import Action, Behaviour, digest, observe
from rashomon.session.load import load_file
from rashomon_protocol.calls import Outcome
from rashomon_protocol.errors import RashomonError
from support.machine import DATA
from support.scripted import Scripted

TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def write(machine):
    """Saves a session of three turns. `middle` stands in for the second one's calls."""

    def write(cwd="/work/app", middle=None, prompts=("Look.", "Test {cwd}/src.", "Commit."), closing="Done."):
        session = Scripted(cwd, path=machine.root / f"{len(list(machine.root.iterdir()))}.jsonl")
        for number, prompt in enumerate(prompts, 1):
            session.prompt(prompt.format(cwd=cwd))
            (middle or usual)(session) if number == 2 else session.bash("git status", "clean")
            session.stop(closing)
        return session.path

    return write


def read(session, name):
    session.call("Read", {"file_path": f"{session.cwd}/{name}"}, {}, "text")


def usual(session):
    read(session, "a.py")
    read(session, "b.py")
    session.edit("a.py", "1", "2")
    session.bash(f"pytest {session.cwd}/tests", "1 passed")


def recorded(path):
    session = load_file(path)
    return cassette.encode(cassette.record(session.agent, session.id, observe(session)))


def search(raw, path):
    return player.bisect(observe(load_file(path)), lambda: cassette.decode(raw, "c.jsonl"))


def test_place_ids_times_wording_and_the_order_of_reads_are_no_divergence(write):
    def reworded(session):
        read(session, "b.py")
        read(session, "a.py")
        session.edit("a.py", "1", "2")
        session.call("Bash", {"command": f"pytest {session.cwd}/tests", "description": "Test", "timeout": 9}, {}, "ok")

    found = search(recorded(write()), write("/elsewhere/copy of app", reworded, closing="Finished!"))
    assert (found.turn, found.probes, found.remarks) == (None, [player.Probe(3, False)], [])


def test_an_id_or_a_time_inside_a_call_is_no_divergence(write):
    def poll(session):
        stamp = session.lines[-1]["timestamp"]
        session.bash(f"tail /tmp/claude/{session.cwd.replace('/', '-')}/{session.id}/tasks/b{session.id[:6]}.output")
        session.bash(f"journalctl --since {stamp}")
        session.call("TaskStop", {"task_id": session.id[:8]}, {})

    assert search(recorded(write(middle=poll)), write("/other", poll)).turn is None


def swapped(session):
    read(session, "a.py")
    read(session, "b.py")
    session.bash(f"pytest {session.cwd}/tests", "1 passed")
    session.edit("a.py", "1", "2")


def other_edit(session):
    read(session, "a.py")
    read(session, "b.py")
    session.edit("a.py", "1", "3")


@pytest.mark.parametrize(
    ("change", "turn", "kind", "expected", "actual"),
    [
        ({"middle": lambda s: (usual(s), s.bash("git status"))}, 2, "extra-call", None, "Bash git status"),
        ({"middle": lambda s: read(s, "a.py")}, 2, "missing-call", "Read {project}/b.py", None),
        ({"middle": lambda s: (read(s, "a.py"), read(s, "a.py"))}, 2, "call", "b.py", "a.py"),
        ({"middle": swapped}, 2, "call", "Edit {project}/a.py", "Bash pytest {project}/tests"),
        ({"middle": other_edit}, 2, "call", '"new_string": "2"', '"new_string": "3"'),
        ({"prompts": ("Look.", "Commit.")}, 2, "prompt", "Test {project}/src.", "Commit."),
        ({"prompts": ("Look.", "Test {cwd}/src.")}, 3, "missing-prompt", "Commit.", None),
        ({"prompts": ("Look.", "Test {cwd}/src.", "Commit.", "Push.")}, 4, "extra-prompt", None, "Push."),
    ],
)
def test_each_kind_of_divergence(write, change, turn, kind, expected, actual):
    found = search(recorded(write()), write(**change))
    divergence = found.divergence
    assert (found.turn, divergence.turn, divergence.kind) == (turn, turn, kind)
    for wanted, shown in ((expected, divergence.expected), (actual, divergence.actual)):
        assert shown is None if wanted is None else wanted in shown


def test_a_repeated_key_is_served_in_order(write):
    def runs(*codes):
        return lambda session: [session.bash("pytest", "out", code) for code in codes]

    raw = recorded(write(middle=runs(1, 0)))
    assert search(raw, write(middle=runs(1, 0))).remarks == []
    found = search(raw, write(middle=runs(1, 1)))
    assert found.turn is None
    assert found.remarks == [player.Remark(2, "result", "ok", "failed", "Bash pytest")]
    assert search(raw, write(middle=runs(1, 0, 0))).divergence.kind == "extra-call"


def test_the_order_of_its_lines_does_not_matter(write):
    header, *entries = recorded(write()).splitlines()
    random.Random(1).shuffle(entries)
    assert search(b"\n".join([header, *entries]), write()).turn is None


def action(name):
    return Action(digest("Bash", {"command": name}), "Bash", {"command": name}, name, Outcome.OK, None, "")


def turn_of(main, delegated=""):
    return Behaviour("Go.", (), "", [[action(name)] for name in main], [*map(action, delegated)], None)


def against(before, after):
    raw = cassette.encode(cassette.record("claude-code", "s", before))
    return player.bisect(after, lambda: cassette.decode(raw, "c.jsonl"))


@given(st.lists(st.tuples(st.text("ab", max_size=2), st.integers(0, 9)), min_size=1, max_size=40))
def test_the_search_finds_the_first_divergence_in_logarithmically_many_probes(turns):
    found = against(
        [turn_of(calls) for calls, _ in turns], [turn_of(calls + "a" * (luck == 9)) for calls, luck in turns]
    )
    assert found.turn == next((number for number, (_, luck) in enumerate(turns, 1) if luck == 9), None)
    assert len(found.probes) <= 1 + len(turns).bit_length()


@pytest.mark.parametrize(
    ("made", "kind"),
    [("cba", None), ("ab", "missing-call"), ("xabc", "extra-call"), ("abcc", "extra-call"), ("axc", "call")],
)
def test_subagents_calls_are_compared_in_any_order(made, kind):
    divergence = against([turn_of("", "abc")], [turn_of("", made)]).divergence
    assert (divergence and divergence.kind) == kind


def test_secrets_and_escapes_stay_out(machine, write):
    path = write(
        prompts=(f"Use {TOKEN}", "Go."), middle=lambda s: s.bash(f"echo {TOKEN} \x1b[2J", TOKEN), closing=TOKEN
    )
    machine.run("cassette", "record", path, "-o", "c.jsonl", code=0)
    assert TOKEN[4:] not in Path("c.jsonl").read_text()
    assert Path("c.jsonl").stat().st_mode & 0o077 == 0
    machine.run("bisect", path, "--cassette", "c.jsonl", code=0)
    shown = machine.run("bisect", write(prompts=(f"Use {TOKEN}", "Go.")), "--cassette", "c.jsonl", code=1).stdout
    assert "echo [REDACTED" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_as_editors_save_it(write, encoding):
    raw = recorded(write())
    saved = raw.decode().replace("\n", "\r\n\r\n").encode(encoding)
    assert cassette.decode(saved, "c") == cassette.decode(raw, "c")


def test_a_torn_last_line_is_dropped_with_a_warning_and_accuses_nobody(machine, write):
    Path("c.jsonl").write_bytes(recorded(write())[:-20])
    done = machine.run("bisect", write(), "--cassette", "c.jsonl", "--json", code=0)
    assert "line 10: the last line is torn" in done.stderr
    assert json.loads(done.stdout)["turns"] == 2
    assert machine.json("bisect", write(middle=swapped), "--cassette", "c.jsonl", code=1)["turn"] == 2


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: [], "line 1: not a cassette"),
        (lambda lines: lines[1:], "line 1: not a cassette"),
        (lambda lines: [lines[0].replace(b'"version":1', b'"version":2'), *lines[1:]], "line 1: .* version 2"),
        (lambda lines: [*lines[:3], lines[3][:30], *lines[4:]], "line 4: damaged"),
        (lambda lines: [*lines[:3], b"\xff\xfe", *lines[4:]], "line 4: damaged"),
        (lambda lines: [*lines[:3], lines[3].replace(b"a.py", b"z.py"), *lines[4:]], "line 4: .*its key"),
        (lambda lines: [*lines[:3], *lines[4:]], "line 7: .*missing"),
        (lambda lines: [*lines, b"[]"], "line 11: damaged"),
        (lambda lines: lines[:-1], "line 9: it ends with 8 entries"),
    ],
)
def test_other_damage_is_an_error_with_its_line(write, damage, message):
    with pytest.raises(RashomonError, match=message):
        cassette.decode(b"\n".join(damage(recorded(write()).splitlines())), "c.jsonl")


def test_it_prints_each_probe_and_expected_beside_actual(machine, write):
    Path("c.jsonl").write_bytes(recorded(write()))
    lines = machine.run("bisect", write(middle=swapped), "--cassette", "c.jsonl", code=1).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[1:]] == [
        "probe 1: through turn 3 diverges",
        "probe 2: through turn 1 matches",
        "probe 3: through turn 2 diverges",
        "First divergence: turn 2, another tool call",
        "expected actual",
        "Edit {project}/a.py Bash pytest {project}/tests",
    ]


def test_recording_never_overwrites_the_session(machine, write):
    before = (path := write()).read_bytes()
    machine.run("cassette", "record", path, "-o", path, code=2)
    assert path.read_bytes() == before


WATCHED = """
import os, sys
from rashomon.cli import main

def watch(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event.startswith(("socket.", "subprocess.", "os.exec", "os.fork", "os.posix_spawn", "os.system")):
        os.write(2, f"not hermetic: {event} {arguments}".encode())
        os._exit(99)

sys.addaudithook(watch)
main()
"""


def test_a_search_starts_no_process_opens_no_socket_and_writes_no_file(machine, write):
    def watched(*args):
        return subprocess.run([sys.executable, "-B", "-c", WATCHED, *map(str, args)], capture_output=True, text=True)

    path = write(str(machine.project), lambda session: session.bash("touch executed"))
    Path("c.jsonl").write_bytes(recorded(path))
    for session, code in ((path, 0), (write(), 1)):
        done = watched("bisect", session, "--cassette", "c.jsonl")
        assert (done.returncode, done.stderr) == (code, "")
    assert not Path("executed").exists()
    assert watched("cassette", "record", path, "-o", "d.jsonl").returncode == 99  # the watch does see what it is for


def test_a_cassette_of_format_1_still_matches_the_behaviour_that_it_recorded(write):
    """Later versions must keep this passing, with the file as it is."""
    raw = (DATA / "format-1" / "cassette.jsonl").read_bytes()
    assert search(raw, write("/another/place")).turn is None
    assert search(raw, write(middle=other_edit)).turn == 2


@pytest.mark.parametrize("folder", sorted((DATA / "captures").glob("*/*/")), ids=lambda folder: folder.name)
def test_a_captured_session_matches_its_cassette_from_another_place(machine, folder):
    paths = [path for path in AGENTS[folder.parent.name].session_files(folder) if path.suffix == ".jsonl"]
    for path, cwd in ((path, session.cwd) for path in paths if (session := load_file(path)).turns):
        shutil.copytree(folder, moved := machine.root / path.stem)
        for file in moved.rglob("*.jsonl"):
            file.write_text(file.read_text().replace(cwd, "/moved/elsewhere"))
        assert load_file(moved / path.relative_to(folder)).cwd == "/moved/elsewhere"
        assert search(recorded(path), moved / path.relative_to(folder)).divergence is None
    assert paths or list(folder.rglob("*.zst"))


def test_a_cassette_over_the_limit_is_refused_unread(machine):
    with open(huge := machine.root / "huge.jsonl", "wb") as file:
        file.truncate(50 * 10**9)
    assert "over 256 MB" in machine.run("bisect", "--cassette", huge, code=2).stderr
