"""`rashomon run`, with no daemon and no hooks."""

import signal
import subprocess

import pytest

from support.checked import last, state
from support.machine import RASHOMON, eventually
from support.working import sh

PYTEST = ("python", "-m", "pytest", "-q")


@pytest.mark.slow
def test_a_persons_own_check_counts(machine, repository):
    assert "2 passed" in machine.run("run", "--", *PYTEST, code=0).stdout
    machine.run("gc", code=0)
    assert (last(machine)["state"], last(machine)["summary"]) == ("passed", "2 passed")
    sh(repository, "sed -i 's/a + b/a - b + 0/' src/calc.py; git commit -qam Break")
    assert state(machine) == ("stale", ["src/calc.py"])
    assert machine.run("run", *PYTEST, code=1).stderr == ""
    assert (last(machine)["state"], last(machine)["summary"]) == ("failed", "1 failed, 1 passed")

    assert machine.json("sessions", "list") == []
    assert "no session has run" in machine.run("report", code=2).stderr
    machine.run("forget", "--project", ".", "--yes", code=0)
    assert last(machine)["state"] == "none"


def test_a_projects_own_script_and_one_that_changes_the_source(machine, repository):
    sh(repository, r"printf '#!/bin/sh\neval $1\n' > gate; chmod +x gate; git add .; git commit -qm Gate")
    assert "[checks]" in machine.run("run", "--", "./gate", code=0).stderr
    machine.configure('[checks]\n"./gate" = ["lint_clean"]\n')
    assert state(machine, kind="lint") == ("passed", [])
    machine.run("run", "--", "./gate", "echo A = 1 >> src/calc.py", code=0)
    machine.git("commit", "-qam", "Changed")
    assert state(machine, kind="lint") == ("stale", ["src/calc.py"])


def test_input_output_and_exit_code_pass_through_and_secrets_are_not_kept(machine, repository):
    token = "ghp_" + "a1B2" * 9
    script = rf"cat; printf '\377{token}'; seq 200000 >&2; sleep 30 & echo $! > ../left; exit 7"
    done = subprocess.run([RASHOMON, "run", "--", "sh", "-c", script], input=b"in", capture_output=True, timeout=25)
    sh(machine.root, "kill $(cat left)")
    assert (done.returncode, done.stdout) == (7, b"in\xff" + token.encode())
    assert done.stderr.startswith("".join(f"{n}\n" for n in range(1, 200_001)).encode())
    assert token.encode() not in machine.stored_bytes()
    assert "No such file" in machine.run("run", "--", "no-such-program", code=127).stderr
    machine.run("run", "--", "sh", "-c", "kill -9 $$", code=137)


@pytest.mark.parametrize("config", ["[recording]\nnever = ['project']", "[snapshots]\nenabled = false", "not toml"])
def test_the_command_runs_even_if_it_cannot_be_recorded(machine, repository, config):
    machine.configure(config)
    done = machine.run("run", "--", "sh", "-c", "echo ran; exit 3", code=3)
    assert (done.stdout, "will not count" in done.stderr) == ("ran\n", True)
    assert not (machine.data / "journal.db").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_stopped_proves_nothing(machine, repository, number):
    script = "#!/bin/sh\ntrap 'exit 0' INT TERM\necho 2 passed in 0.1s\ntouch ../began\nwhile :; do sleep 0.05; done\n"
    (machine.bin / "pytest").write_text(script)
    (machine.bin / "pytest").chmod(0o755)
    with subprocess.Popen([RASHOMON, "run", "--", "pytest"], stdin=subprocess.DEVNULL) as running:
        eventually((machine.root / "began").exists)
        running.send_signal(number)
    assert (running.returncode, last(machine)["state"]) == (0, "none")
