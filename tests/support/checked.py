"""A small repository, and scripted sessions that change it for real and report checks on it."""

import json
from pathlib import Path

from support.scripted import GREEN, RED
from support.working import Working, sh

FILES = {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    "README.md": "# calc\n",
    "src/calc.py": "def add(a, b):\n    return a + b\n",
    "tests/test_add.py": "from src.calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n",
    "tests/test_zero.py": "from src.calc import add\n\n\ndef test_zero():\n    assert add(0, 0) == 0\n",
}


def calc_repository(machine, **more):
    """On the branch `feature`, which has no commit of its own yet."""
    for name, text in (FILES | more).items():
        (machine.project / name).parent.mkdir(parents=True, exist_ok=True)
        (machine.project / name).write_text(text)
    identity = "[user]\nname = dev\nemail = dev@example.invalid\n[init]\ndefaultBranch = main\n"
    (machine.home / ".gitconfig").write_text(identity)
    sh(machine.project, "git init -q && git add . && git commit -qm Start && git checkout -qb feature")


class Checking(Working):
    @classmethod
    def at_work(cls, machine, cwd=None):
        session = cls.start_on(machine, cwd)
        session.prompt("Work on the secret plan.")
        session.settle()
        return session

    def call(self, *args, **options):
        made = super().call(*args, **options)
        self.settle()
        return made

    def append(self, name, line):
        path = Path(self.cwd, name)
        self.write(path, (path.read_text() if path.exists() else "") + f"{line}\n")

    def check(self, command="pytest -q", passes=True, output=None, effect=None):
        output = (GREEN if passes else RED) if output is None else output
        response = {"stdout": output, "stderr": "", "interrupted": False}
        error = None if passes else f"Exit code 1\n{output}"
        return self.call("Bash", {"command": command}, response, output, error, effect)

    def commit(self, subject="Change", add="-A"):
        self.sh(f"git add {add} && git commit -qm '{subject}'")


def last(machine, *args, kind="tests", **options):
    """The last commit's result. The exit code must agree with it."""
    done = machine.run("verify", *args, "--require", kind, "--json", **options)
    result = json.loads(done.stdout)["commits"][-1]["checks"][kind]
    assert done.returncode == (result["state"] != "passed")
    return result


def state(machine, *args, **options):
    result = last(machine, *args, **options)
    return result["state"], result["differs"]
