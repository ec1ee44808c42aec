"""What differs on a Mac, with stand-ins that behave as one does."""

import plistlib
import sys
import unicodedata

import pytest

from rashomon.cli.install import install, uninstall
from rashomon.config import Config, Recording
from rashomon.history.ignore import Rules
from rashomon.setup import service, shim
from rashomon_protocol.paths import DataDir
from support.machine import REPOSITORY
from support.scenes import GREEN, RED, Scene
from support.scripted import Scripted
from support.working import Working


@pytest.fixture
def plist(machine, monkeypatch):
    (machine.bin / "launchctl").write_text(
        f'#!/bin/sh\nexec {sys.executable} {REPOSITORY}/tests/support/launchctl.py "$@"\n'
    )
    (machine.bin / "launchctl").chmod(0o755)
    monkeypatch.setattr(service, "manager", service.Launchd)
    return service.Launchd().path()


@pytest.mark.slow
def test_install_waits_for_launchd_to_drop_the_old_job_and_start_the_new(machine, plist, capsys):
    install()
    assert machine.daemon_pid() == int((machine.home / "job-pid").read_text()), "a detached daemon raced launchd's"
    assert plistlib.loads(plist.read_bytes())["ThrottleInterval"] <= 5
    install()
    assert capsys.readouterr().out.count("Service: ") == 2
    uninstall()
    assert (plist.exists(), (machine.home / "job").exists(), machine.daemon_pid()) == (False, False, None)


@pytest.mark.slow
@pytest.mark.parametrize("forgotten", [False, True])
def test_a_plist_that_launchd_refused_is_removed_too(machine, plist, forgotten):
    (machine.home / "refuse").touch()
    install()
    assert plist.exists()
    assert machine.daemon_pid()
    if forgotten:
        DataDir().installation.unlink()
    uninstall()
    assert not plist.exists()


def test_another_data_directorys_plist_stays(machine, plist):
    service.set_up(service.Launchd(), DataDir(machine.root / "other"))
    uninstall()
    assert plist.exists()


def test_recording_goes_on_after_homebrew_upgrades_python(machine, monkeypatch):
    old, opt = machine.root / "brew/Cellar/python@3/3.0.1", machine.root / "brew/opt/python@3"
    (old / "bin").mkdir(parents=True)
    (old / "bin/python3").write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
    (old / "bin/python3").chmod(0o755)
    opt.parent.mkdir()
    opt.symlink_to(old)
    machine.install()
    monkeypatch.setattr(sys, "_base_executable", str(opt / "bin/python3"))
    shim.put_in_place(DataDir())
    opt.unlink()
    opt.symlink_to(old.rename(old.with_name("3.0.2")))
    assert Scripted.on(machine).false_turn()


@pytest.mark.parametrize("written", ["NFC", "NFD"])
@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
def test_exclusions_hold_in_any_case_and_unicode_form(machine, written, on_disk):
    config = Config(recording=Recording(never=("~/clients", unicodedata.normalize(written, "café-*"))))
    assert config.never_records(f"{machine.home}/Clients/acme")
    assert config.never_records(unicodedata.normalize(on_disk, "/srv/CAFÉ-app/src"))
    assert not config.never_records("/srv/cafe-app")
    rules = Rules([unicodedata.normalize(written, "clés/")], 0, Rules([], any_case=True))
    assert rules.ignores([unicodedata.normalize(on_disk, "Clés")], True)


@pytest.mark.parametrize("ignore_case", [True, False])
def test_snapshots_follow_core_ignorecase(machine, ignore_case):
    machine.git("init")
    machine.git("config", "core.ignoreCase", str(ignore_case))
    (machine.project / ".gitignore").write_text("private/\n")
    machine.install()
    Working.start_on(machine).turn("One.", "mkdir Private; seq 3 > Private/notes; touch a")
    assert ("Private/notes" in [file["path"] for file in machine.json("diff")["files"]]) != ignore_case


def test_a_folder_behind_a_link_is_the_same_suite(machine):
    (link := machine.root / "link").symlink_to(machine.project)
    scene = Scene()
    scene.session.cwd = here = str(machine.project)
    scene.sh("pytest", RED, 1, cwd=here).edit(f"{here}/a.py").sh(f"cd {link} && pytest", GREEN, cwd=here)
    assert scene.reasons("All tests pass.") == "ok"


@pytest.mark.parametrize(
    ("command", "output", "claim"),
    [
        ("pytest | head >/dev/null; exit ${PIPESTATUS[0]}", "", "Tests pass."),
        ("rm app/[id]/page.tsx; true", "zsh:1: no matches found: app/[id]/page.tsx", "I deleted `app/[id]/page.tsx`."),
        ("eslint app/[id]/page.tsx; true", "(eval):1: no matches found: app/[id]/page.tsx", "Lint is clean."),
    ],
)
def test_what_zsh_did_not_do_backs_no_claim(command, output, claim):
    assert Scene().sh(command, output).reasons(claim) in ("masked", "unread", "failed", "no-call")
