"""A scripted session whose calls really change the project, under a real daemon."""

import json
import os
import stat
import subprocess
import textwrap
from pathlib import Path

import msgspec
from typer.testing import CliRunner

from rashomon.cli import build_app
from rashomon.server.client import sync
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Snapshot
from support.scripted import Scripted
from support.wire import frame_of, send_frame


def contents(folder, skip=(".git",)):
    """Every name under a folder, with its type, mode and bytes."""
    found = {}
    for entry in os.scandir(folder):
        mode = entry.stat(follow_symlinks=False).st_mode
        if entry.name in skip:
            continue
        if stat.S_ISDIR(mode):
            found[entry.name] = mode
            found |= {f"{entry.name}/{name}": value for name, value in contents(entry.path, skip).items()}
        elif stat.S_ISLNK(mode):
            found[entry.name] = os.readlink(entry.path)
        else:
            found[entry.name] = mode, stat.S_ISREG(mode) and Path(entry.path).read_bytes()
    return found


def untouched(folder):
    """Something that differs if anything under the folder is written, even with the same bytes."""
    return {path: path.lstat().st_ctime_ns for path in (folder, *folder.rglob("*"))}


def sh(folder, command):
    subprocess.run(command, shell=True, cwd=folder, check=True)


def patch_daemon(machine, monkeypatch, *code):
    """Runs these lines at the start of the daemon, its snapshot worker and `bisect`."""
    script = machine.bin / "sitecustomize.py"
    guard = "import sys\nif {'daemon', 'rashomon.server.snapshot_worker', 'bisect'} & {*sys.orig_argv}:\n"
    with script.open("a") as file:
        file.write(guard + textwrap.indent("\n".join(code), "    ") + "\n")
    monkeypatch.setenv("PYTHONPATH", str(machine.bin))


def rewound(session, turn, *flags, command="rewind"):
    """Like `Working.rewind`, without the cost of a new process."""
    arguments = [command, session.id, "--turn", str(turn), "--yes", "--json", *flags]
    return json.loads(CliRunner().invoke(build_app(command), arguments, catch_exceptions=False).stdout)


def worker_pid(machine):
    """The snapshot worker among the daemon's children."""
    for task in Path(f"/proc/{machine.daemon_pid()}/task").iterdir():
        for child in (task / "children").read_text().split():
            if b"snapshot_worker" in Path(f"/proc/{child}/cmdline").read_bytes():
                return int(child)
    return None


class Working(Scripted):
    @classmethod
    def start_on(cls, machine, cwd=None, shim=False):
        session = cls.on(machine)
        session.machine, session.cwd = machine, str(cwd or machine.project)
        if not shim:
            session.send = lambda payload: send_frame(machine.data, frame_of(payload))
        session.start()
        return session

    def settle(self):
        """Stands for the time that a model takes to think."""
        sync(DataDir(self.machine.data))

    def do(self, effect, command="./change"):
        return self.call("Bash", {"command": command}, {"stdout": "", "stderr": ""}, effect=effect)

    def sh(self, command):
        return self.do(lambda: sh(self.cwd, command), command)

    def write(self, path, text, meanwhile=lambda: None):
        def effect():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            meanwhile()

        arguments = {"file_path": str(path), "content": text}
        return self.call("Write", arguments, {"type": "update", "filePath": str(path)}, effect=effect)

    def open_call(self, command):
        """A call whose end the test reports by itself, or never."""
        named = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"toolu_{os.urandom(8).hex()}"}
        block = {"type": "tool_use", "id": named["tool_use_id"], "name": "Bash", "input": named["tool_input"]}
        self.line("assistant", [block], "tool_use")
        self.hook("PreToolUse", **named)
        return named

    def close_call(self, named):
        self.hook("PostToolUse", **named, tool_response={"stdout": "", "stderr": ""})
        self.line("user", [{"type": "tool_result", "tool_use_id": named["tool_use_id"], "content": ""}])

    def turn(self, prompt, *commands):
        self.prompt(prompt)
        for command in commands:
            self.sh(command)
        self.stop("Done.")
        self.settle()

    def snapshots(self):
        self.settle()
        query = (
            "SELECT body FROM records JOIN sessions ON session = number WHERE id = ? AND source = 'snapshot' ORDER BY n"
        )
        return [msgspec.json.decode(body, type=Snapshot) for (body,) in self.machine.query(query, self.id)]

    def rewind(self, turn, *flags, code=0):
        return self.machine.json("rewind", self.id, "--turn", turn, "--yes", *flags, code=code)
