"""What format 1 stored must open whole in every later version. Never regenerate these files; migrate them."""

import shutil
import tomllib

import pytest

from rashomon.history import undo
from rashomon.setup.hooks import shim_command
from rashomon_protocol.paths import DataDir
from support.machine import DATA

FROZEN = DATA / "format-1"
LIVE, FORGOTTEN, SPOOLED, IMPORTED = "11111111", "22222222", "33333333", "01a2ab9e"


@pytest.fixture(params=["daemon down", "daemon up"])
def old(machine, request):
    shutil.copytree(FROZEN / "store", machine.data)
    machine.configure((FROZEN / "config.toml").read_text())
    if request.param == "daemon up":
        machine.run("daemon", "start", code=0)
    return machine


def verdicts(report):
    return [(claim["turn"], claim["kind"], claim["verdict"]) for claim in report["claims"]]


@pytest.mark.slow
def test_its_sessions_read_whole(old):
    false_turn = [(1, "file_updated", "EVIDENCED"), (1, "tests_pass", "CONTRADICTED"), (1, "pushed", "UNEVIDENCED")]
    live = old.json("report", LIVE)
    assert verdicts(live) == [*false_turn, (2, "file_updated", "EVIDENCED"), (2, "tests_pass", "EVIDENCED")]
    assert (live["calls"], [gap["reason"] for gap in live["gaps"]], len(live["forks"])) == (4, ["paused"], 1)
    assert verdicts(old.json("report", SPOOLED)) == false_turn
    assert verdicts(old.json("report", IMPORTED)) == false_turn[1:]
    assert [gap["reason"] for gap in old.json("report", FORGOTTEN)["gaps"]] == ["forgotten"]
    assert old.json("cost", IMPORTED)["tokens"] == {"input": 4800, "cache_read": 1200, "cache_write": 0, "output": 150}
    for session in (LIVE, IMPORTED):
        old.run("trail", session, "--verify", code=0)


@pytest.mark.slow
def test_its_snapshots_undo_points_limits_and_config_read_whole(old):
    old.run("gc", code=0)
    assert '+    return [field for field in line.split(",")]' in old.run("diff", LIVE, "--turn", "2", code=0).stdout
    (point,) = undo.points(DataDir(old.data))
    assert [step.path for step in point.steps] == ["/home/dev/project/src/parser.py"]
    assert "$5.00" in old.run("cost", "limit", "--session", LIVE, code=0).stdout
    shown = old.json("config", code=0)
    for section, settings in tomllib.loads((FROZEN / "config.toml").read_text()).items():
        assert shown[section].items() >= settings.items()


def test_the_hook_command_is_the_same(tmp_path):
    expected = f"{tmp_path}/python -I -S {tmp_path}/shim.pyc codex Stop 2>/dev/null || :"
    assert shim_command(DataDir(tmp_path), "codex", "Stop") == expected
