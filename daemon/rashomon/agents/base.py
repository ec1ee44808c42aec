"""What rashomon needs from each client."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

import msgspec

from rashomon.agents.control import Brakes, Forker, HookReply, Runner
from rashomon.agents.hook_setup import NO_HOOKS, HookSetup
from rashomon.agents.replies import as_it_is
from rashomon_protocol.events import Event
from rashomon_protocol.hooks import Hook
from rashomon_protocol.records import Moment

Json = dict[str, Any]
Place = tuple[int, int]
"""A line of a file, and which of the records on that line."""


class Reader(Protocol):
    """Turns the records of one session's files into events. Pure, but it remembers what came before."""

    def read(self, body: bytes, stream: str, place: Place) -> list[Event]:
        """No events for a record that it has read already; ValueError or RecursionError for a damaged one."""


class Part(msgspec.Struct, frozen=True):
    """One of a session's files."""

    stream: str
    path: Path
    whole: bool = False  # one small JSON document, not lines
    ends_before: Callable[[bytes], bool] | None = None  # tells the first line that is no longer this session's
    text_of: str = ""  # a whole file of plain text is read as a document with this one field


class Layout(Protocol):
    """Finds the files of one session. It only reads."""

    known: dict[str, str]  # what it has learnt, to be handed to its successor

    def conversation(self) -> list[Part]:
        """The files of the main agent, oldest first."""

    def side_files(self, search: bool) -> list[Part]:
        """Subagents' files and the like. Only with `search` may it spend more than a stat on finding new ones."""

    def observe(self, stream: str, line: bytes) -> None:
        """Learns of files that a line names."""

    def notice(self, hook: Hook) -> None:
        """Learns of files that a hook names."""

    def saved_output(self, claimed: str) -> Path | None:
        """Where the output that a session places at `claimed` may safely be read."""


class Agent(msgspec.Struct, frozen=True):
    """One client. A part that it lacks is None."""

    name: str
    title: str
    program: str
    home_variable: str
    home_folder: str
    describe_hook: Callable[[Json], Hook]
    read_hook: Callable[[Json, Moment], list[Event]]
    session_files: Callable[[Path], Iterator[Path]]
    session_id: Callable[[Path], str]
    recognises: Callable[[Json], bool]  # whether a record can only be from this client's session file
    reader: Callable[[], Reader]
    layout: Callable[[Path, dict[str, str]], Layout]
    slim: Callable[[Json], Json | None]  # a record without what no reader uses; None if that is all of it
    session_folders: tuple[str, ...] = ()  # under its home
    session_depth: int = 0  # how many folders further down a session's file can lie
    variable_names_parent: bool = False  # `home_variable` stands in for HOME, not for the agent's folder
    file_of: Callable[[Path, str], Path] | None = None  # from its home and a session's id, if hooks may not say
    side_folders: tuple[str, ...] = ()  # names of folders whose files are never sessions of their own
    file_kind: str = "session file"  # what its makers call one
    file_name: str = "(?!)"  # matches the name of a file that should be a session, even if nothing in it can be read
    working_folder: Callable[[Json], str] | None = None  # the one that a record names, if any
    result_fields: tuple[str, ...] = ()  # a hook that follows a call has its result in one of these
    replacing_tools: tuple[str, ...] = ()  # each of their edits swaps one stretch of text for another
    resuming_tools: tuple[str, ...] = ()  # they give a subagent more work
    setup: HookSetup = NO_HOOKS
    always_installed: bool = False  # it gets hooks even where it is not found
    reply: Callable[[HookReply], bytes] = as_it_is  # keeps text from a session from being read as markup
    closes_in_file: bool = False  # its Stop hook lacks the closing message
    brakes: Brakes | None = None
    runner: Runner | None = None
    forker: Callable[[], Forker] | None = None
    resume: str = "--resume"  # between its program and a session's id

    def home(self, environ: Mapping[str, str]) -> Path:
        if chosen := environ.get(self.home_variable):
            return Path(chosen).expanduser() / (self.home_folder if self.variable_names_parent else "")
        return Path(environ.get("HOME") or Path.home()) / self.home_folder
