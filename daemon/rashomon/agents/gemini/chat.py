"""Reads Gemini CLI's chat files, in which a message is written again each time that its calls advance."""

import re

from msgspec.structs import replace

from rashomon.agents import jsonl
from rashomon.agents.base import Json, Place
from rashomon.agents.common import SIDE_STEP, Clock, integer, mapping, mappings, moment, string, text_of
from rashomon.agents.gemini import tools
from rashomon.agents.gemini.files import AGENT
from rashomon.agents.gemini.records import CONTEXT, NOTICES, typed, working_folder
from rashomon.agents.unnamed import GATE_MARK, Speaker
from rashomon_protocol import events
from rashomon_protocol.calls import Outcome, ToolKind, Usage
from rashomon_protocol.events import Action, Event, Result
from rashomon_protocol.records import Moment

# How the text of a user message begins when it is not the person speaking.
INJECTED = (CONTEXT, GATE_MARK, "System: ", "[System", "Please continue.")
SUMMARY = "<state_snapshot>"
ENDED = ("success", "error", "cancelled")
_PERSONS_COMMAND = re.compile(
    r"I ran the following shell command:\n```sh\n(.{1,9999}?)\n```\n\nThis produced the following result:\n```\n",
    re.DOTALL,
)
_EXITED = re.compile(r"^- \[PID (\d{1,10})\] EXITED: [^\n]{0,9999} \(Exit Code: (-?\d{1,10})\)$", re.MULTILINE)


class ChatReader:
    def __init__(self) -> None:
        self._main = Speaker(None, Clock())
        self._children: dict[str, Speaker] = {}
        self._cwd = ""
        self._seen: set[int] = set()
        self._before: dict[str, str | None] = {}  # by a prompt's id, or its copy's: the turn that it followed
        self._latest: dict[int, str] = {}  # by a prompt's text: its id
        self._copying = False  # a compression is writing the messages that it keeps again, under new ids
        self._background: dict[str, str] = {}  # a process: its call

    def read(self, body: bytes, stream: str, place: Place) -> list[Event]:
        record = jsonl.decode(body)
        if not isinstance(record, dict):
            raise ValueError("a line that is not an object")
        speaker, kind, stamp = self._speaker(stream), string(record, "type"), moment(record.get("timestamp"))
        found: list[Event] = []
        if not self._cwd and (cwd := working_folder(record)):
            self._cwd = cwd
            found.append(events.Opened(at=0, cwd=cwd))
        identity = string(record, "id") or f"line-{place[0]}"
        if kind == "gemini":
            return self._response(speaker, identity, record, stamp)
        if not self._is_new(stream, identity):
            return found
        if kind == "user":
            return found + self._user(speaker, identity, typed(text_of(record.get("content"), "")), stamp)
        if kind == "error":
            return speaker.cut_short(stamp, text_of(record.get("content")) or "API error")
        if kind:
            return [] if kind in NOTICES else [events.Unrecognised(at=0, type=kind)]
        return found if speaker.agent_id else found + self._bookkeeping(record)

    def _speaker(self, stream: str) -> Speaker:
        if not stream.startswith(AGENT):
            return self._main
        return self._children.setdefault(stream, Speaker(stream.removeprefix(AGENT), Clock(0, SIDE_STEP)))

    def _is_new(self, *key: str) -> bool:
        known = len(self._seen)
        self._seen.add(hash(key))
        return len(self._seen) > known

    def _bookkeeping(self, record: Json) -> list[Event]:
        if "$patch" in record:
            self._copying = False
        if (dropped := string(record, "$rewindTo")) in self._before:
            return self._main.went_back(self._before[dropped], 0)
        if session := string(record, "sessionId"):
            return [events.Opened(at=self._main.clock.tick(moment(record.get("startTime"))), session=session)]
        return []

    def _user(self, speaker: Speaker, identity: str, text: str, stamp: Moment) -> list[Event]:
        speaker.stopped()
        if speaker.agent_id or not text or text.startswith(INJECTED):
            return []
        self._copying |= SUMMARY in text and text.rstrip().endswith(SUMMARY.replace("<", "</"))
        if self._copying:
            if original := self._latest.get(hash(text)):
                self._before[identity] = self._before[original]
            return []
        if ran := _PERSONS_COMMAND.match(text):
            action = tools.understand("run_shell_command", {"command": ran[1]}, self._cwd)
            result = Result(Outcome.UNKNOWN, output=text[ran.end() :].removesuffix("\n```"))
            request = speaker.requested(identity, action, self._cwd, stamp, by_person=True)
            return [*request, speaker.returned(identity, result, stamp)]
        self._before[identity], self._latest[hash(text)] = speaker.turn, identity
        return [speaker.prompted(identity, text, stamp)]

    def _response(self, speaker: Speaker, identity: str, record: Json, stamp: Moment) -> list[Event]:
        content, calls = record.get("content"), mappings(record.get("toolCalls"))
        if not (isinstance(content, str) or "model" in record):  # the client wrote it: a copy, or a filler
            interrupted = text_of(content).startswith("[The previous response was interrupted") and not self._copying
            return speaker.cut_short(0) if interrupted and self._is_new(identity) else []
        self._copying &= speaker is not self._main
        found: list[Event] = []
        if (counts := mapping(record.get("tokens"))) and self._is_new("tokens", identity):
            found.append(speaker.spent(_usage(identity, string(record, "model"), counts), stamp))
        if (text := text_of(content, "")) and self._is_new("text", identity):
            found += speaker.said(text, stamp, closing=not calls)
        actions = {
            string(call, "id") or f"{identity}.{index}": (
                tools.understand(string(call, "name"), mapping(call.get("args")), self._cwd),
                call,
            )
            for index, call in enumerate(calls)
        }
        for name, (action, _) in actions.items():
            if self._is_new("call", name):
                found += speaker.requested(name, action, tools.folder(action, self._cwd), stamp)
        for index, (name, (action, call)) in enumerate(actions.items()):
            if call.get("status") in ENDED and self._is_new("result", name):
                found += self._ended(speaker, name, action, call)
                if action.kind is ToolKind.EDIT:  # the calls after an edit wait for it
                    found += [
                        events.Delayed(at=speaker.clock.tick(), call=later) for later in list(actions)[index + 1 :]
                    ]
        return found

    def _ended(self, speaker: Speaker, name: str, action: Action, call: Json) -> list[Event]:
        stamp = moment(call.get("timestamp"))
        answers = (mapping(part.get("functionResponse")) for part in mappings(call.get("result")))
        answer = mapping(next((each for each in answers if each.get("id", name) == name), {}).get("response"))
        text = string(answer, "error", "output")
        if call["status"] == "success":
            result = tools.success(action.kind, text)
        else:
            result = tools.failure(action.kind, text, cancelled=call["status"] == "cancelled")
        if result.task:
            self._background[result.task] = name
        found = [speaker.returned(name, replace(result, task=None, child=string(call, "agentId") or None), stamp)]
        if child := string(call, "agentId"):
            found.append(events.Spawned(at=0, child=child, kind=action.subject, call=name))
        if result.outcome is not Outcome.OK:
            return found
        if action.tool == "complete_task":
            report = action.input.get("result")
            found += speaker.said(text_of(report) or string(mapping(report), "response"), stamp)
        for process, news in _background_news(action, result.output or ""):
            if process in self._background:
                found.append(speaker.returned(self._background[process], news, stamp))
        return found


def _background_news(action: Action, text: str) -> list[tuple[str, Result]]:
    """Nothing reports the end of a background command, unless the model asks."""
    if action.tool == "read_background_output":
        return [(str(action.input.get("pid")), Result(Outcome.RUNNING, output=text.partition("\n")[2]))]
    listed = _EXITED.findall(text) if action.tool == "list_background_processes" else []
    return [(process, Result(Outcome.FAILED if int(code) else Outcome.OK, int(code))) for process, code in listed]


def _usage(name: str, model: str, counts: Json) -> Usage:
    sent, cached, output, thoughts, tool = (
        integer(counts, field) or 0 for field in ("input", "cached", "output", "thoughts", "tool")
    )
    return Usage(name, model, input=max(sent - cached, 0) + tool, cache_read=cached, output=output + thoughts)
