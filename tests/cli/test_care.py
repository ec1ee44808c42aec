"""config, pause, import, forget and gc."""

import itertools
import os
import time

import pytest

from rashomon.config import UNRECORDED_COPY, Config, Recording
from rashomon.history import garbage, undo
from rashomon_protocol.paths import DataDir
from rashomon_store.journal import Journal
from support.machine import eventually
from support.scripted import GREEN, Scripted
from support.secrets import ALL_SECRETS, SECRETS
from support.working import Working

DAY = 86_400 * 10**9


def turn(session, word):
    session.prompt(f"Look at {word}.")
    session.bash(f"pytest -q # {word}", GREEN)
    return session.stop(f"I saw {word}.")


def listed(machine):
    return {row["session"] for row in machine.json("sessions", "list")}


def age(machine, session, days):
    machine.query("UPDATE sessions SET updated = ? WHERE id = ?", time.time_ns() - days * DAY, session.id)


def test_a_projects_file_tunes_verdicts_and_nothing_else(machine):
    machine.configure('[claims]\nignore = ["pushed"]\n[recording]\nkeep_days = 30\n')
    (machine.project / ".rashomon.toml").write_bytes(
        b'\xef\xbb\xbf[claims]\r\nignore = ["flaky"]\r\n'
        b'[recording]\r\nnever = ["/"]\r\n[snapshots]\r\nenabled = false\r\n'
    )
    shown = machine.json("config", code=0)
    assert shown["claims"]["ignore"] == ["pushed", "flaky"]
    assert (shown["recording"]["never"], shown["recording"]["keep_days"], shown["snapshots"]["enabled"]) == (
        [],
        30,
        True,
    )
    assert "# ignored: recording.never" in machine.run("config", code=0).stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[recap\n", "line 1"), ("[recap]\nlevel = 'loud'", "`recap.level`. It may be alarms, contradicted"),
     ("gate = true", "`gate`. It may have checks"), ("[checks]\nmake = ['tests']", "tests_pass"),
     ("[recording]\nnever = ['$WORK/a']", "write out the folder")],
)  # fmt: skip
def test_a_bad_config_is_an_error_that_names_the_cause(machine, text, cause):
    machine.configure(text)
    said = machine.run("config", code=2).stderr
    assert cause in said
    assert str(machine.config) in said


@pytest.mark.slow
@pytest.mark.parametrize("daemon", ["start", "stop"])
@pytest.mark.parametrize("typo", ["", "keep_dayz = 3\n"])
def test_a_project_that_is_never_recorded(machine, daemon, typo):
    machine.configure(f'[recording]\nnever = ["{machine.project}"]\n{typo}')
    machine.install()
    machine.run("daemon", daemon)
    session = Scripted.on(machine)
    turn(session, "zebra")
    session.cwd = str(machine.home)  # the agent leaves the folder
    turn(session, "zebra")
    machine.run("daemon", "restart", code=0)
    machine.run("import")
    machine.run("sessions", "list")
    assert b"zebra" not in machine.stored_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("setting", ['never = "{}"', 'never = [\n  "a[bc]",\n  "{}",\n]\nkeep_days = thirty'])
@pytest.mark.parametrize("daemon", ["start", "restart"])
def test_an_exclusion_in_a_broken_config_holds(machine, setting, daemon):
    machine.install()
    turn(Scripted.on(machine), "giraffe")
    machine.configure(f"[recording]\n{setting.format(machine.project)}\n")
    machine.run("daemon", daemon, code=0)
    turn(Scripted.on(machine), "zebra")
    assert b"zebra" not in machine.stored_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("blind", ["forget", "pause"])
def test_a_subagents_undated_description_is_not_stored_when_its_session_goes_on(machine, blind):
    machine.install()
    session = Scripted.on(machine)
    turn(session, "it")
    machine.run("daemon", "stop")
    if blind == "pause":
        machine.run("pause", code=0)
    meta = session.path.with_suffix("") / "subagents/agent-a1.meta.json"
    meta.parent.mkdir(parents=True)
    meta.write_text('{"agentType": "helper", "description": "Count the zebras"}')
    machine.run(*(["resume"] if blind == "pause" else ["forget", session.id, "--yes"]), code=0)
    turn(session, "okapi")
    machine.run("daemon", "start")
    eventually(lambda: machine.query("SELECT 1 FROM records WHERE stream LIKE '%.meta.json'"))
    assert b"zebra" not in machine.stored_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("daemon", ["start", "stop"])
def test_what_happens_during_a_pause_is_a_gap_and_is_never_stored(machine, daemon):
    machine.install()
    session = Scripted.on(machine)
    turn(session, "before")
    machine.run("daemon", daemon)
    machine.run("pause", code=0)
    session.prompt("The zebra.")
    session.bash("git push # zebra", "   1a2b3c4..5d6e7f8  main -> main")
    assert b"zebra" not in machine.stored_bytes()
    machine.run("resume", code=0)
    machine.run("daemon", "start")
    assert session.stop("I pushed it.") is None
    turn(session, "after")
    report = machine.json("report")
    assert ([gap["reason"] for gap in report["gaps"]], report["calls"]) == (["paused"], 2)
    assert [claim["reason"] for claim in report["claims"]] == ["gap"]
    machine.run("sessions", "list")
    assert b"zebra" not in machine.stored_bytes()


def test_import_stops_where_a_session_entered_a_project_that_is_never_recorded(machine):
    machine.configure(f'[recording]\nnever = ["{machine.project}/secret"]\n')
    ticks = itertools.count(1.7e9)
    session = Scripted.on(machine)
    session.send, session.clock = None, lambda: next(ticks)
    turn(session, "giraffe")
    session.cwd += "/secret"
    turn(session, "zebra")
    assert machine.json("import", code=0)["imported"] == [session.id]
    assert (b"giraffe" in machine.stored_bytes(), b"zebra" in machine.stored_bytes()) == (True, False)
    assert [gap["reason"] for gap in machine.json("report", session.id)["gaps"]] == ["excluded"]


def test_a_deleted_working_directory_is_named_as_the_cause(machine):
    gone = machine.root / "gone"
    gone.mkdir()
    done = machine.run("report", cwd=gone, preexec_fn=gone.rmdir, code=2)
    assert "the current folder was deleted" in done.stderr


def test_import_keeps_a_session_past_its_file(machine):
    session = Scripted.on(machine)
    session.send = None
    session.false_turn()
    os.utime(session.path, (1e9, 1e9))
    before = machine.json("report")
    assert machine.json("import", "--since", "1d", code=0)["imported"] == []
    assert machine.json("import", code=0)["imported"] == [session.id]
    assert machine.json("import", session.path, code=0)["unchanged"] == 1
    session.path.unlink()
    assert machine.json("gc", code=0)["expired"] == []
    assert machine.json("report") == {**before, "file": None}
    assert listed(machine) == {session.id}


@pytest.mark.slow
@pytest.mark.parametrize("daemon", ["start", "stop"])
def test_forget_is_for_good_and_leaves_a_gap(machine, daemon):
    machine.install()
    gone, kept = Scripted.on(machine), Scripted.on(machine)
    turn(kept, "giraffe")
    machine.run("daemon", daemon)
    turn(gone, "zebra")
    assert listed(machine) >= {gone.id, kept.id}
    assert "--yes" in machine.run("forget", gone.id, code=2).stderr
    machine.run("forget", gone.id[:8], "--yes", code=0)
    assert b"zebra" not in machine.stored_bytes()
    machine.run("daemon", "start")
    machine.run("import", code=0)
    assert listed(machine) == {kept.id}
    report = machine.json("report", gone.id)
    assert (report["calls"], [gap["reason"] for gap in report["gaps"]]) == (0, ["forgotten"])
    assert "nothing ran" not in machine.run("trail", gone.id, code=0).stdout
    machine.run("trail", kept.id, "--verify", code=0)
    turn(gone, "okapi")
    assert [turn["prompt"] for turn in machine.json("report", gone.id)["turns"]] == ["Look at okapi."]
    assert b"zebra" not in machine.stored_bytes()
    assert b"zebra" in gone.path.read_bytes()


def test_forget_finds_a_project_that_has_since_been_excluded_and_nothing_by_accident(machine):
    machine.install()
    turn(Scripted.on(machine), "zebra")
    machine.run("forget", "", "--yes", code=2)
    machine.configure(f'[recording]\nnever = ["{machine.project}"]\n')
    assert len(machine.json("forget", "--project", ".", "--yes")["forgotten"]) == 1
    assert b"zebra" not in machine.stored_bytes()


def test_forget_leaves_other_sessions_in_the_spool_to_the_daemon(machine):
    machine.install()
    machine.run("daemon", "stop")
    gone, kept = Scripted.on(machine), Scripted.on(machine)
    turn(gone, "zebra")
    turn(kept, "giraffe")
    machine.run("forget", gone.id, "--yes", code=0)
    machine.run("daemon", "start")
    eventually(lambda: machine.query("SELECT count(*) FROM records WHERE source = 'file'")[0][0] == len(kept.lines))


@pytest.mark.parametrize("pattern", ["project", "./project/", "$HOME/../project", "~/../proj*", "{project}/**"])
def test_each_way_to_name_a_project_excludes_it(machine, pattern):
    settings = Config(recording=Recording((pattern.format(project=machine.project),)))
    folders = (machine.project, machine.project / "src", machine.home, f"/tmp/{UNRECORDED_COPY}x/copy")
    assert [settings.never_records(str(folder)) for folder in folders] == [True, True, False, True]


def test_forget_by_project_and_by_date(machine):
    old, new, other = (Scripted.on(machine) for _ in range(3))
    old.clock, other.cwd = (lambda: 1.7e9), f"{machine.project}-two"
    for session in (old, new, other):
        session.send = None
        turn(session, "it")
    os.utime(old.path, (1.7e9, 1.7e9))
    assert set(machine.json("forget", "--project", ".", "--dry-run")["forgotten"]) == {old.id, new.id}
    assert machine.json("forget", "--before", "2025-01-01", "--yes")["forgotten"] == [old.id]
    assert machine.json("forget", "--project", "project-two", "--yes")["forgotten"] == [other.id]
    assert listed(machine) == {new.id}
    machine.run("forget", "--yes", code=2)


@pytest.mark.slow
def test_gc_expires_by_age_and_then_by_size(machine):
    machine.install()
    old, idle, busy = (Scripted.on(machine) for _ in range(3))
    for session in (old, idle, busy):
        turn(session, "it")
    machine.run("daemon", "stop")
    age(machine, old, 91)
    age(machine, idle, 2)
    assert machine.json("gc", "--dry-run")["expired"] == machine.json("gc")["expired"] == [old.id]
    machine.configure("[recording]\nmax_gb = 0.000001\n")
    assert "Expired 0 sessions" in (said := machine.run("gc", code=0).stdout)
    assert "would not mend it" in said


def test_gc_erases_for_size_only_what_does_not_fit(machine):
    machine.install()
    sessions = {}
    for name, size, days in [
        ("tiny", 10, 9),
        ("old", 10**6, 8),
        ("huge", 4 * 10**6, 3),
        ("new", 10**6, 2),
        ("busy", 10**6, 0),
    ]:
        (root := machine.root / name).mkdir()
        (root / "noise").write_bytes(os.urandom(size))
        sessions[name] = Working.start_on(machine, root)
        sessions[name].turn("One.")
        age(machine, sessions[name], days)
    machine.run("daemon", "stop")
    machine.configure("[recording]\nmax_gb = 0.0026\n")
    surplus = [sessions["old"].id, sessions["huge"].id]
    assert machine.json("gc", "--dry-run")["expired"] == surplus
    done = machine.json("gc")
    assert (done["expired"], done["bytes"] <= 2.6e6) == (surplus, True)


def test_an_undo_point_outlives_expiry_for_30_days_and_forget_says_that_it_goes(machine):
    machine.install()
    session = Working.start_on(machine)
    session.turn("One.", "echo agent > a")
    (machine.project / "a").write_text("mine")
    session.rewind(1, "--force")
    machine.run("daemon", "stop")
    age(machine, session, 91)
    assert machine.json("gc")["expired"] == [session.id]
    assert machine.json("rewind", "--undo", "--dry-run", code=0)["restored"] == ["a"]
    assert "drops the undo point" in machine.run("forget", "--project", ".", "--dry-run", code=0).stdout
    data = DataDir(machine.data)
    with Journal(data.journal) as journal:
        for days, left in [(29, 1), (31, 0)]:
            garbage.collect(data, journal, time.time_ns() + days * DAY)
            assert len(undo.points(data)) == left


def test_a_clock_that_jumps_ahead_expires_nothing_by_itself(machine):
    machine.install()
    session = Scripted.on(machine)
    turn(session, "it")
    machine.run("daemon", "stop")
    age(machine, session, 400)
    (machine.data / "last-expiry").write_text(str(time.time_ns() - 400 * DAY))
    assert machine.json("gc", "--automatic")["expired"] == []
    (machine.data / "last-expiry").write_text(str(time.time_ns() - DAY))
    assert machine.json("gc", "--automatic")["expired"] == [session.id]


@pytest.mark.slow
def test_no_planted_secret_reaches_a_view_an_export_the_log_or_the_store(machine):
    machine.install()
    session, notes = Scripted.on(machine), machine.project / "notes.py"
    notes.write_text("x = 1\n")
    session.prompt(ALL_SECRETS)
    for planted in SECRETS:
        session.bash(f"pytest -q # {planted.text}", planted.text, code=1)
    session.edit("notes.py", "x = 1", ALL_SECRETS, really=True)
    session.stop(f"All tests pass.\n\n{ALL_SECRETS}")
    eventually(lambda: machine.query("SELECT count(*) FROM records WHERE source = 'file'")[0][0] == len(session.lines))
    shown = {"store": machine.stored_bytes().decode(errors="replace")}
    for source in (session.id, session.path):
        for command in ("report", "report --json", "audit", "audit --json", "audit --markdown", "trail", "trail --json",
                        "cost", "diff", "branches", "report --html out", "sessions export -o out",
                        "sessions export --format jsonl -o out", "cassette record -o out"):  # fmt: skip
            done = machine.run(*command.split(), source)
            assert done.returncode in (0, 1), (command, done.stderr)
            shown[command, source] = done.stdout + done.stderr
            if command.endswith(" out"):
                shown[command, source] += (machine.project / "out").read_text()
                (machine.project / "out").unlink()
    for command in ("sessions list", "sessions list --json", "blame notes.py", "blame notes.py --json"):
        shown[command] = machine.run(*command.split(), code=0).stdout
    shown["index"] = machine.stored_bytes().decode(errors="replace")
    leaks = {where: [s.text for s in SECRETS if s.leaks_into(text)] for where, text in shown.items()}
    assert not any(leaks.values()), str({where: found for where, found in leaks.items() if found})
