"""Runs in a mount namespace of its own, with the data directory on a small tmpfs."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from support.machine import Machine
from support.scripted import GREEN, Scripted
from support.working import Working


def fill(machine):
    filler = machine.data / "filler"
    with contextlib.suppress(OSError), filler.open("ab", buffering=0) as file:
        while True:
            file.write(b"x" * 4096)
    return filler


def erasing(machine, session):
    """Each session is several times as large as the room that is kept for erasing."""
    subprocess.run(["mount", "-o", "remount,size=24m", machine.data], check=True)
    bulky = []
    for name in ("daemon-up", "daemon-down"):
        (root := machine.root / name).mkdir()
        (root / "noise").write_bytes(os.urandom(2_000_000))
        bulky.append(Working.start_on(machine, root))
        bulky[-1].prompt("Go.")
        for _ in range(25):
            bulky[-1].bash("cat log", "some words\n" * 2000)
        bulky[-1].settle()
    for each in bulky:
        fill(machine)
        machine.run("gc", code=0)
        fill(machine)
        machine.run("forget", each.id, "--yes", code=0)
        assert shutil.disk_usage(machine.data).free > 1_000_000
        machine.run("daemon", "stop", code=0)
    (machine.data / "filler").unlink()
    machine.run("daemon", "start", code=0)


def full(machine, session):
    filler = fill(machine)
    session.bash("pytest -q", "noise\n" * 5000 + GREEN)
    assert "only 0 MB free" in machine.run("doctor", code=1).stdout
    assert {gap["reason"] for gap in machine.json("report", session.id)["gaps"]} == {"disk-full"}
    filler.unlink()
    assert session.stop("All tests pass.") is None
    report = machine.json("report", session.id)
    assert (report["claims"][0]["reason"], {gap["reason"] for gap in report["gaps"]}) == ("gap", {"disk-full"})


def unwritable(machine, session):
    machine.run("daemon", "stop", code=0)
    subprocess.run(["mount", "-o", "remount,ro", machine.data], check=True)
    assert "nothing is being recorded" in session.start()["systemMessage"]
    assert session.false_turn() is None
    assert "Read-only file system" in machine.run("daemon", "start", code=2).stderr
    assert "read-only disk" in machine.run("doctor", code=1).stdout
    assert machine.json("report", session.id, code=0)["turns"][0]["prompt"] == "Go."
    subprocess.run(["mount", "-o", "remount,rw", machine.data], check=True)
    machine.run("daemon", "start", code=0)


def main():
    machine = Machine(Path(sys.argv[1]))
    machine.data.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", machine.data], check=True)
    try:
        machine.install()
        session = Scripted.on(machine, file=False)
        session.prompt("Go.")
        {"full": full, "erasing": erasing, "unwritable": unwritable}[sys.argv[2]](machine, session)
        assert "CONTRADICTED" in session.false_turn()["systemMessage"]
    finally:
        machine.close()
    os.write(1, b"survived\n")


if __name__ == "__main__":
    main()
