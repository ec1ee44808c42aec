"""Reads Copilot CLI's event log."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from rashomon.agents import jsonl
from rashomon.agents.base import Json, Place
from rashomon.agents.codex.tools import exited
from rashomon.agents.common import Clock, integer, mapping, mappings, moment, string
from rashomon.agents.copilot import tools
from rashomon.agents.copilot.records import BOOKKEEPING, context
from rashomon.agents.unnamed import GATE_MARK, Speaker
from rashomon_protocol import events
from rashomon_protocol.calls import Approval, Outcome, ToolKind, Usage
from rashomon_protocol.events import Event, Result
from rashomon_protocol.records import Moment

POLLS = ("read_bash", "write_bash", "stop_bash", "read_powershell", "write_powershell", "stop_powershell")
REFUSALS = {"denied": Approval(False, "rule"), "rejected": Approval(False, "person")}


class _Line(msgspec.Struct):
    id: str
    data: Json
    stamp: Moment
    speaker: Speaker


class _OpenCall(msgspec.Struct):
    speaker: Speaker
    kind: ToolKind
    subject: str
    polls: str = ""  # the shell that it asks about
    approval: Approval | None = None


class EventLogReader:
    def __init__(self) -> None:
        self._main = Speaker(None, Clock())
        self._children: dict[str, Speaker] = {}
        self._turn_of: dict[int, str | None] = {}  # by a hash of each record's id
        self._cwd = ""
        self._open: dict[str, _OpenCall] = {}
        self._shells: dict[str, str] = {}  # a background shell: its call

    def read(self, body: bytes, stream: str, place: Place) -> list[Event]:
        record = jsonl.decode(body)
        if not (isinstance(record, dict) and (kind := string(record, "type"))):
            raise ValueError("a record without a type")
        identity = string(record, "id") or f"line-{place[0]}"
        if hash(identity) in self._turn_of:
            return []  # a rewind writes the file again, without the turns that it drops
        main, child, stamp = self._main, string(record, "agentId"), moment(record.get("timestamp"))
        data, found = mapping(record.get("data")), list[Event]()
        if data.get("infoType") == "rewind":
            found += main.went_back(self._turn_of.get(hash(string(record, "parentId")), main.turn), stamp)
        elif handler := _HANDLERS.get(kind):
            speaker = self._children.setdefault(child, Speaker(child, main.clock)) if child else main
            found += handler(self, _Line(identity, data, stamp, speaker))
        elif not kind.startswith(BOOKKEEPING):
            found.append(events.Unrecognised(at=0, type=kind))
        self._turn_of[hash(identity)] = main.turn
        return found

    def _opened(self, line: _Line) -> list[Event]:
        self._cwd = string(context(line.data), "cwd") or self._cwd
        line.speaker.stopped()
        at = line.speaker.clock.tick(line.stamp)
        branch = string(context(line.data), "branch")
        return [events.Opened(at=at, session=string(line.data, "sessionId"), cwd=self._cwd, git_branch=branch)]

    def _prompted(self, line: _Line) -> list[Event]:
        data, speaker, text = line.data, line.speaker, string(line.data, "content")
        injected = string(data, "source").startswith(("agent-", "skill-", "system")) or text.startswith(GATE_MARK)
        if speaker.agent_id or injected or data.get("isAutopilotContinuation"):
            speaker.stopped()
            return []
        joins = data.get("delivery") == "steering" and speaker.turn
        return [speaker.prompted(joins or line.id, text, line.stamp)]

    def _said(self, line: _Line) -> list[Event]:
        text = string(line.data, "content", "summary")
        return line.speaker.said(text, line.stamp, closing=not line.data.get("toolRequests"))

    def _started(self, line: _Line, by_person: bool = False) -> list[Event]:
        call = string(line.data, "toolCallId") or line.id
        action = tools.understand(string(line.data, "toolName"), line.data.get("arguments"), self._cwd)
        polls = string(action.input, "shellId") if action.tool in POLLS else ""
        self._open[call] = _OpenCall(line.speaker, action.kind, action.subject, polls)
        return line.speaker.requested(call, action, self._cwd, line.stamp, by_person)

    def _completed(self, line: _Line) -> list[Event]:
        call, data = string(line.data, "toolCallId"), line.data
        later = list(self._open)[list(self._open).index(call) + 1 :] if call in self._open else []
        opened = self._open.pop(call, None) or _OpenCall(line.speaker, ToolKind.OTHER, "")
        result = _result(opened, data)
        if result.task:
            self._shells[result.task] = call
        found = [line.speaker.returned(call, replace(result, task=None), line.stamp)]
        if opened.kind is ToolKind.EDIT:  # calls start together, but an edit is over before a command is up
            waited = (other for other in later if self._open[other].speaker is opened.speaker)
            found += [events.Delayed(at=line.speaker.clock.tick(), call=other) for other in waited]
        if opened.polls in self._shells and result.outcome is Outcome.OK:
            news = replace(tools.shell_result(result.output or ""), task=None)
            news = replace(news, outcome=Outcome.RUNNING) if news.outcome is Outcome.UNKNOWN else news
            found.append(line.speaker.returned(self._shells[opened.polls], news, line.stamp, more=True))
        return found

    def _notified(self, line: _Line) -> list[Event]:
        line.speaker.stopped()
        news = mapping(line.data.get("kind"))
        if not (call := self._shells.get(string(news, "shellId"))):
            return []
        return [line.speaker.returned(call, exited(integer(news, "exitCode"), None), line.stamp)]

    def _asked(self, line: _Line) -> list[Event]:
        opened = self._open.get(string(mapping(line.data.get("permissionRequest")), "toolCallId"))
        return (
            [events.PermissionAsked(at=line.speaker.clock.tick(line.stamp), subject=opened.subject)] if opened else []
        )

    def _decided(self, line: _Line) -> list[Event]:
        call, answer = string(line.data, "toolCallId"), string(mapping(line.data.get("result")), "kind")
        if not (opened := self._open.get(call)):
            return []
        by_person = line.data.get("decisionSource") == "human_response" or answer == "cancelled"
        opened.approval = Approval(answer.startswith("approved"), "person" if by_person else "unknown", answer)
        return []

    def _aborted(self, line: _Line) -> list[Event]:
        found = []
        for call, opened in list(self._open.items()):
            if opened.speaker is line.speaker:
                del self._open[call]
                refused = opened.approval and not opened.approval.allowed
                result = Result(Outcome.DENIED if refused else Outcome.INTERRUPTED, approval=opened.approval)
                found.append(line.speaker.returned(call, result, line.stamp))
        return found + line.speaker.cut_short(line.stamp)

    def _spawned(self, line: _Line) -> list[Event]:
        if not (child := line.speaker.agent_id):
            return []
        kind, description, call = (string(line.data, name) for name in ("agentName", "agentDescription", "toolCallId"))
        at = line.speaker.clock.tick(line.stamp)
        return [events.Spawned(at=at, child=child, kind=kind, description=description, call=call or None)]

    def _spent(self, line: _Line) -> list[Event]:
        counts = mapping(line.data.get("usage"))
        sent, cached, written, output = (
            integer(counts, f"{name}Tokens") or 0 for name in ("input", "cacheRead", "cacheWrite", "output")
        )
        usage = Usage(
            string(counts, "apiCallId") or line.id,
            string(counts, "model"),
            input=max(sent - cached - written, 0),
            cache_read=cached,
            cache_write_5m=written,
            output=output,
        )
        return [line.speaker.spent(usage, line.stamp)] if sent or output else []


def _result(opened: _OpenCall, data: Json) -> Result:
    if data.get("success") is not True:
        error = mapping(data.get("error"))
        approval = opened.approval or REFUSALS.get(string(error, "code"))
        refused = approval and not approval.allowed
        return Result(Outcome.DENIED if refused else Outcome.FAILED, output=string(error, "message"), approval=approval)
    result = replace(
        tools.success(opened.kind, string(mapping(data.get("result")), "content")), approval=opened.approval
    )
    exit_code = integer(mapping(data.get("shellExecution")), "exitCode")
    if opened.kind is ToolKind.SHELL and exit_code is not None:
        return replace(result, outcome=Outcome.FAILED if exit_code else Outcome.OK, exit_code=exit_code, task=None)
    created = [edit.get("kind") for edit in mappings(data.get("fileEdits"))] == ["create"]
    return replace(result, wrote="create") if created else result


_HANDLERS: dict[str, Callable[[EventLogReader, _Line], list[Event]]] = {
    "abort": EventLogReader._aborted,
    "assistant.message": EventLogReader._said,
    "permission.completed": EventLogReader._decided,
    "permission.requested": EventLogReader._asked,
    "session.context_changed": EventLogReader._opened,
    "session.error": lambda _, line: line.speaker.cut_short(line.stamp, string(line.data, "message") or "API error"),
    "session.resume": EventLogReader._opened,
    "session.start": EventLogReader._opened,
    "session.task_complete": EventLogReader._said,
    "session.usage_record": EventLogReader._spent,
    "subagent.started": EventLogReader._spawned,
    "system.notification": EventLogReader._notified,
    "tool.execution_complete": EventLogReader._completed,
    "tool.execution_start": EventLogReader._started,
    "tool.user_requested": lambda reader, line: reader._started(line, by_person=True),
    "user.message": EventLogReader._prompted,
}
