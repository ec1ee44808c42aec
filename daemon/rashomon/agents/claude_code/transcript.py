"""Reads Claude Code's transcripts: the chain of lines, which of them are prompts, and whose they are."""

import re
from collections.abc import Iterator

import msgspec

from rashomon.agents import jsonl
from rashomon.agents.base import Place
from rashomon.agents.claude_code import results
from rashomon.agents.claude_code.files import META, MODEL_CALLS
from rashomon.agents.claude_code.lines import LINE, TYPED, Attachment, Body, Line, Progress
from rashomon.agents.claude_code.records import BOOKKEEPING, CHAINED, TALLY, is_read
from rashomon.agents.claude_code.thread import Thread
from rashomon.agents.claude_code.tools import understand
from rashomon.agents.claude_code.usage import as_usage, tally
from rashomon.agents.common import SIDE_STEP, Clock, between, mapping, moment, string, text_of
from rashomon_protocol import events
from rashomon_protocol.calls import Outcome
from rashomon_protocol.events import Event, Result, Weight
from rashomon_protocol.records import GapNote

# How the text of a user line begins when it is not the person speaking.
INJECTED = (
    "<local-command-",
    "<system-reminder>",
    "<teammate-message",
    "<user-prompt-submit-hook>",
    "<user-memory-input>",
    "Caveat: The messages below",
    "Stop hook feedback:",
    "This session is being continued from a previous conversation",
)
CONTEXT_BLOCKS = ("<ide_opened_file>", "<ide_selection>", "<ide_diagnostics>", "<system-reminder>")
SLASH_COMMAND = ("<command-name>", "<command-message>")
INTERRUPT = "[Request interrupted"
STOP_SUBTYPES = ("stop_hook_summary", "turn_duration")
HOLLOW = GapNote("damaged", "a response has usage but no content")
_AGENT_FILE = re.compile(r"agent-([^/.]{1,200})\.[a-z.]{1,20}\Z")


class TranscriptReader:
    def __init__(self) -> None:
        self._main = Thread(None, Clock())
        self._children: dict[str, Thread] = {}
        self._turn_of: dict[int, str | None] = {}  # by a hash of each line's uuid, which is all that a line costs
        self._turn_ids: set[str] = set()
        self._inherited: set[str | None] = set()
        self._opened = False
        self._git_branch = ""
        self._is_a_subagents_file: bool | None = None
        self._unnamed_child: dict[int, str] = {}  # by line, for clients that kept subagents in the main file
        self._spawned_by: dict[str, str] = {}
        self._claimed_calls: set[str] = set()
        self._slash_command: events.Prompted | None = None  # a turn, if it proves to reach the model
        self._idle = True  # the model has answered all that it was asked
        self._persons_call: str | None = None
        self._compaction_model = ""

    def read(self, body: bytes, stream: str, place: Place) -> list[Event]:
        if stream.endswith(META):
            return self._meta(body, stream)
        try:
            line = LINE.decode(body)
        except msgspec.ValidationError:
            # Other types of record may use the same names for other things.
            if (kind := TYPED.decode(body).type) in CHAINED:
                raise
            line = Line(kind)
        if line.type == TALLY and not stream and self._is_new((stream, place)):
            usage = tally(mapping(line.model_usage))
            return [events.Tallied(at=self._main.clock.now, session=line.session_id or "", usage=usage)]
        if line.type in BOOKKEEPING:
            return []
        message = line.message if isinstance(line.message, Body) else Body()
        hollow = line.type in ("user", "assistant") and not _has_content(message)
        if hollow and not message.usage:
            raise ValueError("a message without content")
        name = hash(line.uuid or (stream, place))
        if name in self._turn_of:
            return []
        if line.type not in CHAINED and not line.uuid:
            return [events.Unrecognised(at=0, type=line.type)]
        found: list[Event] = []
        thread = self._thread(line, stream, name, found)
        if thread is self._main:
            turn = self._read_main(line, place[0], found)
        else:
            thread.turn = turn = line.prompt_id or thread.turn
            found += self._read_any(thread, line, stream)
        self._turn_of[name] = turn
        return [*found, events.Missed(at=thread.clock.now, gap=HOLLOW)] if hollow else found

    def _is_new(self, place: object) -> bool:
        known = len(self._turn_of)
        self._turn_of.setdefault(hash(place), None)
        return len(self._turn_of) > known

    def _thread(self, line: Line, stream: str, name: int, found: list[Event]) -> Thread:
        if stream:
            named = _AGENT_FILE.search(stream)
            return self._child(named[1] if named else stream)
        if self._is_a_subagents_file is None:
            self._is_a_subagents_file = bool(line.is_sidechain)
        if not line.is_sidechain or self._is_a_subagents_file:
            return self._main
        if line.agent_id:
            return self._child(line.agent_id)
        child = self._unnamed_child.get(hash(line.parent_uuid))
        if child is None:
            child = f"sidechain-{line.uuid}"
            waiting = (call for call in self._main.open_calls if call in self._main.delegated)
            found += self._link(child, next((call for call in waiting if call not in self._claimed_calls), None))
        self._unnamed_child[name] = child
        return self._child(child)

    def _child(self, agent_id: str) -> Thread:
        if agent_id not in self._children:
            started = self._main.delegated.get(self._spawned_by.get(agent_id, ""), 0)
            self._children[agent_id] = Thread(agent_id, Clock(started, SIDE_STEP))
        return self._children[agent_id]

    def _link(self, child: str, call: str | None) -> list[Event]:
        if not call or child in self._spawned_by:
            return []
        self._spawned_by[child] = call
        self._claimed_calls.add(call)
        return [events.Spawned(at=0, child=child, call=call)]

    def _meta(self, body: bytes, stream: str) -> list[Event]:
        fields, named = mapping(jsonl.decode(body)), _AGENT_FILE.search(stream)
        if not named:
            return []
        kind, description = string(fields, "agentType"), string(fields, "description")
        described = events.Spawned(at=0, child=named[1], kind=kind, description=description)
        return [*self._link(named[1], string(fields, "toolUseId")), described]

    def _read_main(self, line: Line, number: int, found: list[Event]) -> str | None:
        """Returns the turn that the line belongs to."""
        main = self._main
        # A line whose parent is lost goes on from the latest one.
        turn = self._turn_of.get(hash(line.parent_uuid or line.logical_parent_uuid), main.turn)
        body = line.message
        if line.subtype == "local_command":
            self._local_command(line, line.content if isinstance(line.content, str) else "", number, turn)
        if not isinstance(body, Body) or line.type not in ("user", "assistant"):
            found += self._read_any(main, line, "")
            return turn
        found += self._whereabouts(line)
        if line.type == "user":
            if returned := _results(main, line, body):
                found += returned
                return turn
            return self._user_text(line, _typed_text(body), number, turn, found)
        if self._slash_command and body.model != "<synthetic>":
            found.append(self._open(self._slash_command))
        else:
            found += self._go_to(turn, line)
        if (origin := _origin(line)) and main.turn not in self._inherited:
            self._inherited.add(main.turn)
            found.append(events.Opened(at=main.clock.now, forked_from=origin))
            found.append(events.TurnMarked(at=main.clock.now, turn=main.turn, inherited=True))
        found += main.response(line, body, inherited=bool(origin))
        if body.model != "<synthetic>":
            self._idle = body.stop_reason != "tool_use" and not any(type(e) is events.Requested for e in found)
        return main.turn

    def _whereabouts(self, line: Line) -> Iterator[Event]:
        clock = self._main.clock
        if not self._opened:
            self._opened = True
            yield events.Opened(
                at=clock.tick(moment(line.timestamp)), session=line.session_id or "", cwd=line.cwd or ""
            )
        if line.git_branch != self._git_branch and isinstance(line.git_branch, str):
            self._git_branch = line.git_branch
            yield events.Opened(at=clock.now, git_branch=line.git_branch)

    def _read_any(self, thread: Thread, line: Line, stream: str, with_text: bool = True) -> list[Event]:
        """Reads the lines that mean the same for every agent."""
        body = line.message
        if line.type == "assistant" and isinstance(body, Body):
            return thread.response(line, body, bool(_origin(line)), with_text)
        if line.type == "user" and isinstance(body, Body):
            if returned := _results(thread, line, body):
                return returned
            thread.stopped()
            return _notified(thread, line, _typed_text(body))
        if line.type == "attachment":
            attachment = line.attachment
            return self._attachment(thread, line, attachment, stream) if attachment and is_read(attachment.type) else []
        if line.type == "progress":
            return self._nested(line, line.data) if line.data and line.data.type == "agent_progress" else []
        if line.type != "system":
            return [events.Unrecognised(at=0, type=line.type)]
        if line.subtype in STOP_SUBTYPES:
            thread.stopped()
        return []

    def _nested(self, line: Line, progress: Progress) -> list[Event]:
        """Some clients copy a subagent's calls into its parent's file."""
        child = progress.agent_id or line.parent_tool_use_id
        if not child or bytes(progress.message) == b"null":
            return []
        inner = LINE.decode(progress.message)
        if inner.type not in ("user", "assistant"):
            return []
        inner.cwd, inner.timestamp = inner.cwd or line.cwd, line.timestamp
        found = self._link(child, line.parent_tool_use_id)
        key = f"nested/{child}"  # apart from the reading of its own file, which may come as well
        if key not in self._children:
            self._children[key] = Thread(child, self._main.clock)
        return found + self._read_any(self._children[key], inner, "", with_text=False)

    def _attachment(self, thread: Thread, line: Line, attachment: Attachment, stream: str) -> list[Event]:
        if attachment.type == "queued_command":
            text, turn = text_of(attachment.prompt), thread.turn
            if attachment.command_mode != "prompt" or thread.agent_id or not turn or text.startswith("<"):
                return _notified(thread, line, text)
            return [events.Prompted(at=thread.clock.tick(moment(line.timestamp)), id=turn, text=text)]
        if attachment.type != "model_call":
            return thread.hook_ran(line, attachment)
        if attachment.sent:
            self._compaction_model = attachment.sent.model
        if not (attachment.came and attachment.came.usage):
            return []
        usage = as_usage(attachment.came.request_id or line.uuid or "", self._compaction_model, attachment.came.usage)
        agent_id = None if stream == MODEL_CALLS else thread.agent_id
        return [events.Spent(at=thread.clock.tick(moment(line.timestamp)), agent_id=agent_id, usage=usage)]

    def _user_text(self, line: Line, text: str, number: int, turn: str | None, found: list[Event]) -> str | None:
        main = self._main
        start = text.lstrip()
        if start.startswith(INTERRUPT):
            self._idle = True
            found += main.went_on()
            found.append(events.TurnMarked(at=main.clock.tick(moment(line.timestamp)), turn=turn, interrupted=True))
            return turn
        main.stopped()
        if start.startswith("<local-command-std"):
            self._local_command(line, start, number, turn)
        elif start.startswith(("<bash-input>", "<bash-stdout>", "<bash-stderr>")):
            self._slash_command = None
            found += self._go_to(turn, line)
            found += self._persons_command(line, start) + _alias(line, turn)
        elif start.startswith(results.NOTIFICATION) or string(mapping(line.origin), "kind") not in ("", "human"):
            self._slash_command = None
            found += _notified(main, line, text) + _alias(line, turn)
        elif not (line.is_meta or line.is_compact_summary or start.startswith(INJECTED)):
            prompt = self._prompt(line, text, number, turn)
            if not start.startswith(SLASH_COMMAND):
                found.append(self._open(prompt))
                return prompt.id
            self._slash_command = prompt
        return turn

    def _local_command(self, line: Line, text: str, number: int, turn: str | None) -> None:
        """The client answered a command itself. If the model was at rest and speaks next, the command set it off."""
        if not self._idle:
            self._slash_command = None
        elif text.lstrip().startswith(SLASH_COMMAND):
            self._slash_command = self._prompt(line, text, number, turn)

    def _prompt(self, line: Line, text: str, number: int, turn: str | None) -> events.Prompted:
        key = line.turn_prompt_id or line.prompt_id  # a fork overwrites promptId on the lines that it copies
        name = key if key and key not in self._turn_ids else line.uuid or f"line-{number}"
        if text.lstrip().startswith(SLASH_COMMAND):
            text = f"{between(text, 'command-name')} {between(text, 'command-args')}".strip()
        parent = None if line.uuid and not line.parent_uuid else turn  # None after a rewind to the start
        at = self._main.clock.tick(moment(line.timestamp))
        return events.Prompted(at=at, turn=key, line=number, id=name, text=text, parent=parent)

    def _open(self, prompt: events.Prompted) -> Event:
        self._slash_command, self._main.turn, self._idle = None, prompt.id, False
        self._turn_ids.add(prompt.id)
        return prompt

    def _go_to(self, turn: str | None, line: Line) -> list[Event]:
        if turn == self._main.turn:
            return []
        self._main.turn = turn
        return [events.Resumed(at=self._main.clock.tick(moment(line.timestamp)), turn=turn)]

    def _persons_command(self, line: Line, text: str) -> list[Event]:
        main, cwd = self._main, line.cwd or ""
        at = main.clock.tick(moment(line.timestamp))
        if text.startswith("<bash-input>"):
            self._persons_call = call = line.uuid or f"shell-{at}"
            action = understand("Bash", {"command": between(text, "bash-input")}, cwd)
            request = events.Requested(
                at=at, turn=main.turn, call=call, action=action, weight=Weight.RECORDED, cwd=cwd, by_person=True
            )
            return [request]
        ended, self._persons_call = self._persons_call, None
        output = "\n".join(filter(None, (between(text, "bash-stdout"), between(text, "bash-stderr"))))
        return [main.returned(ended, Result(Outcome.UNKNOWN, output=output), at)] if ended else []


def _has_content(body: Body) -> bool:
    return body.content is not None and (bool(body.content) or body.id is not None)


def _results(thread: Thread, line: Line, body: Body) -> list[Event]:
    found: list[Event] = []
    if isinstance(body.content, list):
        for block in body.content:
            if block.tool_use_id:
                found += thread.result(line, block, alone=len(body.content) == 1)
    return found


def _typed_text(body: Body) -> str:
    """The text of a user line, without the context that an editor put beside it."""
    if isinstance(body.content, str):
        return body.content
    texts = [block.text for block in body.content or () if block.text]
    typed = [text for text in texts if not text.startswith(CONTEXT_BLOCKS)]
    return "\n".join(typed) if typed or not texts else "<system-reminder>"


def _origin(line: Line) -> str:
    """The session that a forked line was copied from."""
    if line.request_session_id and line.request_session_id != line.session_id:
        return line.request_session_id
    return string(mapping(line.forked_from), "sessionId") if line.forked_from else ""


def _alias(line: Line, turn: str | None) -> list[Event]:
    alias = line.turn_prompt_id or line.prompt_id
    return [events.Aliased(at=0, turn=turn, alias=alias)] if alias else []


def _notified(thread: Thread, line: Line, text: str) -> list[Event]:
    return [
        events.TaskReported(at=thread.clock.tick(moment(line.timestamp)), task=task, call=call, result=result)
        for task, call, result in results.notifications(text)
    ]
