"""Forking a conversation: a new session file beside the old one, which is left as it is."""

import os
import shlex
from pathlib import Path

import msgspec

from rashomon.agents import AGENTS, control
from rashomon.agents.control import Forker as Forker
from rashomon.history.lineage import History
from rashomon.record.library import Library
from rashomon.session.model import Turn
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.records import Note
from rashomon_store.files import write_atomically


class Fork(msgspec.Struct, frozen=True):
    session: str
    origin: Path
    path: Path
    content: bytes
    resume: str


def prepare(library: Library, history: History, last: Turn) -> Fork:
    """A session that ends with the turn `last`. Nothing is written yet."""
    session, path = history.session, history.located.path
    if history.located.agent not in AGENTS or not path:
        raise RashomonError("the agent's own session file is not here, and rashomon's record is too redacted to resume")
    forker = control.forker(session.agent)
    prompts = {turn.line: turn.id for turn in session.turns.values() if turn.line}
    kept = [turn.id for turn in session.branch(last.id)]
    identity, file, content = forker.fork(path, kept, prompts, library.homes[session.agent])
    command = shlex.join([*forker.RESUME, identity])
    if session.cwd and os.path.realpath(session.cwd) != os.getcwd():
        command = f"cd {shlex.quote(session.cwd)} && {command}"
    return Fork(identity, path, file, content, command)


def write(library: Library, history: History, fork: Fork, at: Turn) -> None:
    """The old session's report shows the fork at the turn `at`."""
    fork.path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(fork.path, fork.content)
    # Until it is resumed, the fork must not take the old session's place as the project's newest.
    recorded = history.located.recorded
    earlier = ((recorded.last_hook if recorded else None) or fork.origin.stat().st_mtime_ns) - 1_000_000
    os.utime(fork.path, ns=(earlier, earlier))
    if recorded and recorded.count:
        library.note(history.located, Note("fork", turn=at.id, detail={"session": fork.session}))
