"""Running prompts through a real client, one process a turn, as one conversation."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from rashomon.agents import AGENTS, jsonl
from rashomon.agents.control import RunOptions, RunStatus, runner
from rashomon.config import Config
from rashomon.costs.meter import Meter
from rashomon.costs.spend import amount
from rashomon.replay.processes import end_tree
from rashomon.session.builder import SessionBuilder
from rashomon.session.follow import Follower
from rashomon.session.model import Call, Turn
from rashomon.text import clean
from rashomon_protocol.errors import RashomonError

POLL_SECONDS = 0.02
ASK_SECONDS = 60
STDERR_CHARS = 600
INTERRUPTED = "interrupted"
# These would point git in the copy at the person's repository.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# The client and rashomon keep their own files where they are, even in the project.
_OWN_FOLDERS = r"RASHOMON_\w+|\w*HOME|\w+_CONFIG_DIR"


class Played(msgspec.Struct, frozen=True):
    turn: Turn | None  # None if the client recorded nothing of it
    error: str | None
    refused: list[tuple[Call, str]] = []  # for want of permission, each with the flag that allows it


def find_program(agent: str) -> str:
    if agent not in AGENTS:
        raise RashomonError("this file does not say which agent it is from, so it cannot be run again")
    runner(agent)  # refuses an agent that has none, whether or not it is installed
    if not (program := shutil.which(AGENTS[agent].program)):
        raise RashomonError(f"`{AGENTS[agent].program}` is not on PATH, and a replay runs the real client")
    return os.path.abspath(program)


class Conversation:
    def __init__(
        self,
        agent: str,
        cwd: Path,
        options: RunOptions,
        config: Config,
        max_cost: float | None,
        timeout: float,
        rewrite: Callable[[str], str] = str,
    ) -> None:
        self._agent, self._runner, self._program = AGENTS[agent], runner(agent), find_program(agent)
        self._cwd, self._options, self._config = cwd, options, config
        self._max_cost, self._timeout = max_cost, timeout
        dropped = {*REPOSITORY_VARIABLES, *self._runner.OUTER_SESSION, "OLDPWD"}
        self._environment = {
            name: value if re.fullmatch(_OWN_FOLDERS, name) else rewrite(value)
            for name, value in os.environ.items()
            if name not in dropped
        }
        self._environment["PWD"] = str(cwd)
        self._flags = self._runner.flags(options, self._ask)
        self._builder = SessionBuilder(agent)
        self._follower: Follower | None = None
        self._out_of_budget = False
        self.interrupted = False
        self.meter = Meter()
        self.id: str | None = None  # once the client has saved a session that can be resumed
        self.path: Path | None = None

    @property
    def spent_its_budget(self) -> bool:
        return self._out_of_budget or (self._max_cost is not None and self.meter.usd >= self._max_cost)

    def say(self, prompt: str, on_call: Callable[[Call], None]) -> Played:
        session, status = self._builder.session, RunStatus()
        earlier = set(session.turns)
        error = self._run_client(prompt, status, on_call)
        self._out_of_budget |= status.out_of_budget
        if error and self.spent_its_budget:
            error = f"stopped by --max-cost {amount(self._max_cost or 0)}, at {amount(self.meter.usd)}"
        if not (turn := next((turn for turn in session.branch() if turn.id not in earlier), None)):
            return Played(None, error or f"the prompt did not reach the model: {status.notice or 'it was refused'}")
        if not (error or turn.error or turn.messages or turn.calls):
            error = "the model gave no answer"
        flags = ((call, self._runner.flag_that_allows(call, status, self._options)) for call in turn.calls)
        return Played(turn, error or turn.error, [(call, flag) for call, flag in flags if flag])

    def _run_client(self, prompt: str, status: RunStatus, on_call: Callable[[Call], None]) -> str | None:
        """Returns what went wrong, if anything did."""
        left = None if self._max_cost is None else self._max_cost - self.meter.usd
        command = [self._program, *self._runner.arguments(self._flags, self.id, left)]
        # Files, not pipes: a server that the agent leaves running would hold a pipe open.
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            client = subprocess.Popen(
                command,
                cwd=self._cwd,
                env=self._environment,
                stdin=stdin,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            output = _Lines(out)
            try:
                error = self._watch(client, output, status, on_call)
            except KeyboardInterrupt:  # what the turn did and cost until now still counts
                end_tree(client.pid, signal.SIGINT)
                client.wait()
                self._watch(client, output, status, on_call)
                self.interrupted, error = True, INTERRUPTED
            return error or status.error or _exit_error(client.returncode, status, err)

    def _watch(
        self, client: "subprocess.Popen[bytes]", output: "_Lines", status: RunStatus, on_call: Callable[[Call], None]
    ) -> str | None:
        """Follows the client until it ends. Returns why it was ended, if it was."""
        deadline = time.monotonic() + self._timeout
        session = self._builder.session
        shown, looked_at = set(session.calls), len(session.touched)
        reason = None
        while True:
            ended = client.poll() is not None
            for line in output.new():
                for event in jsonl.salvage(line)[0]:
                    self._runner.observe(event, status)
            self._read_session(status.session, ended)
            for call in session.touched[looked_at:]:
                if call.id not in shown:
                    shown.add(call.id)
                    on_call(call)
            looked_at = len(session.touched)
            if ended:
                return reason
            # A turn whose closing message crosses the limit has nothing left to stop.
            if self.spent_its_budget and not status.finished and not self._has_closed():
                reason = "stopped by --max-cost"
            elif time.monotonic() > deadline:
                reason = f"timed out after {self._timeout:g} s"
            if reason:
                end_tree(client.pid, signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                client.wait(POLL_SECONDS)

    def _has_closed(self) -> bool:
        session, closing = self._builder.session, self._builder.latest_closing()
        if not closing or closing.turn != session.leaf:
            return False
        return all(call.started < closing.at for call in session.turns[closing.turn].calls[-1:])

    def _read_session(self, named: str | None, final: bool) -> None:
        if named and not self._follower:
            files = self._agent.session_files(self._agent.home(self._environment))
            if path := next((file for file in files if self._agent.session_id(file) == named), None):
                self.id, self.path, self._follower = named, path, Follower(self._agent.name, path)
        if self._follower:
            for record in self._follower.poll(final=final):
                self._builder.feed(record)
            self.meter.update(self._builder.session.usage, self._config)

    def _ask(self, arguments: Sequence[str]) -> str:
        try:
            command = [self._program, *arguments]
            return subprocess.run(
                command,
                cwd=self._cwd,
                env=self._environment,
                input="",
                capture_output=True,
                text=True,
                timeout=ASK_SECONDS,
            ).stdout
        except subprocess.TimeoutExpired:
            return ""


class _Lines:
    """The whole lines that another process has added to a file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._descriptor, self._offset = file.fileno(), 0

    def new(self) -> list[bytes]:
        added = os.pread(self._descriptor, os.fstat(self._descriptor).st_size - self._offset, self._offset)
        whole = added[: added.rfind(b"\n") + 1]
        self._offset += len(whole)
        return whole.splitlines()


def _exit_error(code: int, status: RunStatus, stderr: IO[bytes]) -> str | None:
    if code == 0 and status.finished:
        return None
    stderr.seek(0)
    said = stderr.read().decode(errors="replace").strip()
    ending = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}" if code else "ended early"
    return f"the client {ending}" + (f": {clean(said, STDERR_CHARS)}" if said else "")
