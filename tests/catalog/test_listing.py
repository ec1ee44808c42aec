import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from rashomon import catalog
from rashomon.agents import AGENTS
from rashomon.catalog import summarise
from rashomon.catalog.queries import Filter, find_sessions
from rashomon.record.library import Library
from rashomon.views.document import build_report
from rashomon_protocol.paths import DataDir
from rashomon_store import pauses
from rashomon_store.journal import Journal, SessionKey
from support.captured import install_captures
from support.machine import DATA, RASHOMON, eventually
from support.scripted import GREEN, Scripted
from support.secrets import ALL_SECRETS, SECRETS


def new_session(machine, project="/work/zebra", **options):
    name = str(uuid.uuid4())
    path = machine.home / ".claude/projects" / str(project).replace("/", "-") / f"{name}.jsonl"
    return Scripted(project, path=path, session=name, **options)


def listed(**wanted):
    with Library() as library:
        return find_sessions(library, Filter(**wanted))


def ids(**wanted):
    return [row.session for row in listed(**wanted)]


def stored(machine):
    return b"".join(path.read_bytes() for path in machine.data.glob("index.*")).decode("latin-1").lower()


@pytest.fixture
def reads(monkeypatch):
    """The sessions that have been read, in order."""
    seen, read = [], summarise.read_session
    monkeypatch.setattr(summarise, "read_session", lambda *args: seen.append(args[1].id) or read(*args))
    return seen


def test_the_table_and_its_json(machine):
    assert "No sessions in" in machine.run("sessions", "list", code=0).stdout
    false, honest = new_session(machine), new_session(machine, "/work/" + "長い名前" * 20)
    false.false_turn()
    honest.honest_turn()
    os.utime(false.path, (time.time() - 7300,) * 2)
    shown = machine.run("sessions", "list", code=0).stdout
    _, first, _, second, about, *under = shown.splitlines()
    assert first.split()[0] == honest.id[:8]
    audit = machine.json("audit", false.path)
    found = str(2 + len(audit["findings"]))
    assert second.split() == [false.id[:8], "2h", "claude", "zebra", "2", "1", found, "$0.009", "FLAGGED"]
    assert f"{false.id[:8]}: “tests pass” contradicted, “pushed” unevidenced" in under[1]
    assert false.path.name in shown
    assert honest.path.name not in shown
    assert about.startswith("  claude-sonnet-5-6 · The parser drops empty fields.")
    assert max(len(second), len(about)) <= 80
    rows = machine.json("sessions", "list", code=0)
    facts = {"agent": "claude-code", "session": false.id, "path": str(false.path), "project": "/work/zebra"}
    assert rows[1].items() >= {**facts, "calls": 2, "failed": 1, "verdict": "FLAGGED"}.items()
    for words in (["--json", "a.json", "--limit", "5"], ["--json=a.json"]):
        assert machine.run("sessions", "list", *words, code=0).stdout == ""
        assert json.loads(Path("a.json").read_text()) == rows
        os.remove("a.json")
    for words in (["--flagged"], ["--project", "ZEB"], ["--search", "and PUSH", "--flagged"]):
        assert machine.json("sessions", "list", *words) == rows[1:]
    for words in (["--since", "1h"], ["--limit", "1"], ["--search", "git commit"]):
        assert machine.json("sessions", "list", *words) == rows[:1]
    assert machine.json("sessions", "list", "--agent", "codex") == []


def test_search_takes_text_literally(machine):
    session = new_session(machine)
    session.honest_turn("Ändere 100% of it")
    assert ids(search="ändere 100%") == ids(search="SRC/parser.py") == [session.id]
    assert ids(search="1_0") == ids(search="' OR 1") == []


@pytest.mark.slow
def test_every_capture_is_listed_once_with_the_verdict_of_its_report(machine):
    install_captures(machine)
    rows = listed()
    assert {row.agent for row in rows} == set(AGENTS)
    with Library() as library:
        for row in rows:
            report = build_report(*library.audit(library.locate(row.session)))
            assert (row.error, row.verdict, row.calls, row.failed) == (
                None,
                report.verdict,
                report.calls,
                report.failed,
            )
    under_root = machine.json("sessions", "list", "--root", machine.home, "--limit", "0")
    assert sorted((r["session"], r["verdict"]) for r in under_root) == sorted((r.session, r.verdict) for r in rows)


def test_only_what_changed_is_read_again(machine, reads):
    still, busy = new_session(machine), new_session(machine)
    still.honest_turn()
    busy.honest_turn()
    assert len(ids()) == len(ids()) == len(reads) == 2
    busy.false_turn()
    assert ids(flagged=True) == reads[2:] == [busy.id]


def test_a_replaced_moved_or_deleted_file_is_noticed(machine):
    session = new_session(machine)
    session.honest_turn("apple")
    assert ids(search="apple") == [session.id]
    before = session.path.stat()
    session.path.write_text(session.path.read_text().replace("apple", "mango"))
    os.utime(session.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (ids(search="apple"), ids(search="mango")) == ([], [session.id])
    moved = session.path.parent.rename(session.path.parent.with_name("elsewhere")) / session.path.name
    assert [row.path for row in listed()] == [str(moved)]
    moved.unlink()
    assert listed() == []
    assert "mango" not in stored(machine)


def test_a_subagent_that_works_on_is_noticed(machine):
    install_captures(machine, "d_subagent_background", "subagent")
    children = [*machine.home.rglob("agent-*.jsonl")]
    children += [path for path in machine.home.rglob("rollout-*") if "thread_spawn" in path.read_text().split("\n")[0]]
    assert len(children) == 2
    whole, contents = {row.agent: row.calls for row in listed()}, {path: path.read_text() for path in children}
    for path, content in contents.items():
        path.write_text(content.partition("\n")[0] + "\n")
    assert all(row.calls < whole[row.agent] for row in listed())
    for path, content in contents.items():
        path.write_text(content)
    assert {row.agent: row.calls for row in listed()} == whole


def test_a_rollout_that_is_archived_or_added_is_noticed(machine):
    (path,) = install_captures(machine, "code-false-claim")
    assert [row.path for row in listed()] == [row.path for row in listed()] == [str(path)]
    archived = machine.home / ".codex/archived_sessions" / path.name
    archived.parent.mkdir()
    path.rename(archived)
    added = install_captures(machine, "subagent")
    assert {row.path for row in listed()} == {row.path for row in listed()} == {*map(str, (archived, *added))}


def test_a_change_of_config_or_version_is_noticed(machine, monkeypatch, reads):
    session = new_session(machine, machine.project)
    session.prompt("Go.")
    session.bash("./gauntlet", "fine")
    session.stop("All tests pass.")
    assert listed()[0].verdict == "REVIEW"
    (machine.project / ".rashomon.toml").write_text('[checks]\n"./gauntlet" = ["tests_pass"]\n')
    assert listed()[0].verdict == "CLEAN"
    monkeypatch.setattr("rashomon.catalog.sources.__version__", "99")
    assert len(listed()) == 1
    assert len(reads) == 3


def test_one_unreadable_file_is_one_row_with_its_error(machine):
    good, bad = new_session(machine), new_session(machine)
    good.honest_turn()
    bad.path.write_bytes(b"\xff\x00 not a session")
    rows = {row["session"]: row for row in machine.json("sessions", "list", code=0)}
    assert (rows[good.id]["error"], rows[bad.id]["verdict"]) == (None, "UNKNOWN")
    assert "not a session" in rows[bad.id]["error"]
    assert "ERROR" in machine.run("sessions", "list", code=0).stdout


@pytest.mark.parametrize(
    "harm", ["garbage", "PRAGMA user_version = 99", "DROP TABLE sessions", "UPDATE sessions SET entry = x'01'"]
)
def test_a_damaged_index_is_rebuilt(machine, harm):
    new_session(machine).false_turn()
    before = listed()
    if harm == "garbage":
        DataDir().index.write_bytes(b"garbage" * 1000)
    else:
        with closing(sqlite3.connect(DataDir().index, isolation_level=None)) as db:
            db.execute(harm)
    assert listed() == before
    assert "pytest -q" in stored(machine)


def test_it_lists_where_no_index_can_be_written(machine):
    new_session(machine).false_turn()
    DataDir().create().index.with_suffix(".lock").mkdir()
    assert [row.verdict for row in listed()] == ["FLAGGED"]


def test_no_secret_is_stored_and_no_escape_shown(machine):
    session = new_session(machine, "/work/\x1b[31mred")
    session.prompt(f"\x1b]0;title\x07{ALL_SECRETS}")
    session.bash(f"echo {ALL_SECRETS}")
    assert "\x1b" not in machine.run("sessions", "list", env={"COLUMNS": "200"}, code=0).stdout
    text = stored(machine)
    assert "echo" in text
    assert [p.name for p in SECRETS if p._replace(secret=p.secret.lower()).leaks_into(text)] == []
    assert {path.stat().st_mode & 0o777 for path in machine.data.glob("index.*")} == {0o600}


def test_text_from_a_pause_is_not_stored(machine):
    now = [time.time() - 100]
    session = new_session(machine, clock=lambda: now[0])
    pauses.pause(DataDir().create(), int((now[0] - 10) * 1e9))
    pauses.resume(DataDir(), int((now[0] + 10) * 1e9))
    session.prompt("whispered")
    session.bash("echo murmured")
    now[0] += 50
    session.honest_turn("spoken")
    assert [row.prompt for row in listed()] == ["spoken"]
    assert "whispered" not in stored(machine)
    assert "murmured" not in stored(machine)


def test_a_project_that_is_never_recorded_is_not_indexed(machine, reads):
    session = new_session(machine)
    session.honest_turn("confidential")
    assert ids() == [session.id]
    machine.configure('[recording]\nnever = ["/work/zebra"]\n')
    assert ids() == ids() == []
    assert len(reads) == 2
    assert "zebra" not in stored(machine)
    assert "confidential" not in stored(machine)
    machine.configure("[recording\n")
    assert "config" in machine.run("sessions", "list", code=2).stderr


def erase(session):
    key = SessionKey("claude-code", session.id)
    with Journal(DataDir().create().journal) as journal:
        journal.erase(key, time.time_ns(), "forgotten")
    catalog.purge(DataDir(), [key])


def test_a_purged_session_leaves_no_trace_and_is_not_indexed_again(machine):
    kept, gone = new_session(machine), new_session(machine, "/work/okapi")
    kept.honest_turn()
    gone.honest_turn("confidential " * 1000)
    assert len(ids()) == 2
    with closing(sqlite3.connect(DataDir().index)) as bystander:
        bystander.execute("SELECT 1 FROM sessions").fetchall()
        erase(gone)
        assert not [word for word in ("confidential", "okapi", gone.id) if word in stored(machine)]
    assert ids() == [kept.id]


def test_a_session_forgotten_while_it_is_being_read_is_not_stored(machine, monkeypatch):
    session, read = new_session(machine), summarise.read_session
    session.honest_turn("confidential")
    monkeypatch.setattr(summarise, "read_session", lambda *args: (read(*args), erase(session))[0])
    listed()
    assert "confidential" not in stored(machine)


def test_a_recorded_session_outlives_its_file_and_the_spool_counts(machine):
    machine.install()
    session = Scripted.on(machine)
    session.false_turn()
    machine.run("daemon", "stop", code=0)
    shutil.rmtree(session.path.parent)
    unseen = Scripted.on(machine, file=False)
    unseen.prompt("Test it.")
    unseen.bash("pytest -q", GREEN)
    unseen.stop("All tests pass.")
    rows = [(row.session, row.path, row.verdict, row.recorded) for row in listed()]
    assert rows == [(unseen.id, None, "CLEAN", True), (session.id, None, "FLAGGED", True)]


def test_a_first_index_is_quiet_in_a_pipe_and_the_next_listing_loads_no_reader(machine):
    for _ in range(50):
        new_session(machine).prompt("Hello.")
    first = machine.run("sessions", "list", "--json", code=0)
    assert first.stderr == ""
    assert len(json.loads(first.stdout)) == 20
    imported = machine.run("sessions", "list", env={"PYTHONPROFILEIMPORTTIME": "1"}, code=0).stderr
    assert "rashomon.catalog.sources" in imported
    heavy = ("Indexing", "rashomon.claims", "rashomon.session.builder", "tree_sitter", "rich.", "trio")
    assert [name for name in heavy if name in imported] == []


def test_progress_is_shown_on_a_terminal(machine):
    for _ in range(50):
        new_session(machine).prompt("Hello.")
    screen, terminal = os.openpty()
    subprocess.run([RASHOMON, "sessions", "list", "--json"], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert shown.read(1000).startswith(b"Indexing sessions: 0 of 50\r")


def test_two_processes_share_the_work(machine):
    for _ in range(40):
        new_session(machine).prompt("Hello.")
    script = """
import sys, time
from rashomon import catalog
from rashomon.catalog import summarise
from rashomon.record.library import Library
read = summarise.read_session
summarise.read_session = lambda *args: print(args[1].id) or time.sleep(0.02) or read(*args)
print("ready", flush=True)
sys.stdin.read()
assert len(catalog.every_session(Library())) == 40
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as one, subprocess.Popen(one.args, **pipes) as two:
        assert one.stdout.readline() == two.stdout.readline() == "ready\n"
        one.stdin.close()
        two.stdin.close()
        done = one.stdout.read().split() + two.stdout.read().split()
    assert (one.returncode, two.returncode, len(done), len(set(done))) == (0, 0, 40, 40)


@pytest.mark.slow
def test_the_daemon_indexes_by_itself(machine):
    new_session(machine).honest_turn("from before the install")
    machine.install()
    eventually(lambda: "from before the install" in stored(machine), timeout=60)


def test_finding_a_recorded_session_lists_no_agents_files(machine, monkeypatch):
    shutil.copytree(DATA / "captures/codex/code-false-claim/sessions", machine.home / ".codex/sessions")
    new_session(machine).prompt("An older one.")
    machine.install()
    recorded = Scripted.on(machine)
    recorded.false_turn()
    with monkeypatch.context() as patch, Library() as library:
        for name, agent in AGENTS.items():
            patch.setitem(AGENTS, name, msgspec.structs.replace(agent, session_files=None))
        assert library.locate(None).id == library.locate(recorded.id[:8]).id == recorded.id
    newer = new_session(machine, machine.project)
    newer.prompt("One that sent no hooks.")
    os.utime(newer.path, (time.time() + 1,) * 2)
    with Library() as library:
        assert library.locate(None).id == newer.id


def test_filters_take_the_words_that_a_person_would_type(machine):
    old, new = new_session(machine), new_session(machine)
    for session in (old, new):
        session.prompt("Hello.")
    os.utime(old.path, (time.time() - 3 * 86_400,) * 2)
    rows = machine.json("sessions", "list", "--since", "yesterday", "--agent", "claude", code=0)
    assert [row["session"] for row in rows] == [new.id]
    assert "claude-code, codex" in machine.json("sessions", "list", "--agent", "nobody", code=2)["error"]
