"""A throwaway machine: a HOME, a project folder, and rashomon run as a person or a client runs it."""

import contextlib
import fcntl
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"
REPOSITORY = DATA.parent.parent
RASHOMON = str(Path(sys.executable).parent / "rashomon")
SETTINGS = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}


def eventually(condition, timeout=20):
    """Waits for another process to get somewhere, and returns what `condition` then gave."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def alive(pid):
    """A process that has ended does not count, even if nobody has collected it yet."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Machine:
    def __init__(self, root):
        self.root = root
        self.home, self.project, self.bin = root / "home", root / "project", root / "bin"
        for folder in (self.home, self.project, self.bin):
            folder.mkdir(exist_ok=True)
        mac = sys.platform == "darwin"
        self.data = self.home / ("Library/Application Support/rashomon" if mac else ".local/share/rashomon")
        self.config = (self.data if mac else self.home / ".config/rashomon") / "config.toml"

    def run(self, *args, code=None, env=None, **options):
        """Runs the CLI. With `code`, asserts the exit code."""
        options = {"cwd": self.project, "timeout": 120, "input": "", **options}
        command = [RASHOMON, *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **(env or {})}, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert code is None or done.returncode == code, (done.returncode, done.stdout, done.stderr)
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def configure(self, toml):
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_text(toml)

    def install(self, agent="claude-code"):
        """Adds the hooks and starts the daemon."""
        return self.run("install", "--agent", agent, "--no-service", code=0)

    def hook_command(self, event, agent="claude-code"):
        groups = json.loads((self.home / SETTINGS[agent]).read_text())["hooks"][event]
        return next(h["command"] for group in groups for h in group["hooks"] if "shim.pyc" in h["command"])

    def hook(self, payload, agent="claude-code"):
        """Sends a payload through the installed hook command. Returns the reply, or None for silence."""
        command = self.hook_command(payload["hook_event_name"], agent)
        done = subprocess.run(command, shell=True, input=json.dumps(payload).encode(), capture_output=True, timeout=20)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout) if done.stdout else None

    def git(self, *args):
        identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid", "-c", "init.defaultBranch=main"]
        command = ["git", *identity, *args]
        return subprocess.run(command, cwd=self.project, check=True, capture_output=True, text=True).stdout

    def daemon_pid(self, data=None):
        """The pid of the daemon that holds this machine's lock, if one does."""
        with contextlib.suppress(FileNotFoundError), open((data or self.data) / "daemon.lock") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(lock.read().partition(" ")[0] or 0) or None
        return None

    def kill_daemon(self, data=None):
        if pid := self.daemon_pid(data):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            eventually(lambda: self.daemon_pid(data) != pid)

    def close(self):
        for lock in self.root.rglob("daemon.lock"):
            self.kill_daemon(lock.parent)
            with contextlib.suppress(OSError):
                (lock.parent / "reserve").unlink()  # pytest keeps the folders of its last runs

    def query(self, sql, *values, database="journal.db"):
        with contextlib.closing(sqlite3.connect(self.data / database, isolation_level=None)) as db:
            return db.execute(sql, values).fetchall()

    def hook_records(self, session):
        joined = "records JOIN sessions ON session = number"
        return self.query(f"SELECT count(*) FROM {joined} WHERE id = ? AND source = 'hook'", session)[0][0]

    def stored_bytes(self):
        """Everything in the data directory."""
        return b"".join(path.read_bytes() for path in self.data.rglob("*") if path.is_file() and not path.is_symlink())
