"""The responses, calls and results of one agent: the main one or a subagent."""

from msgspec.structs import replace

from rashomon.agents import jsonl
from rashomon.agents.claude_code import results
from rashomon.agents.claude_code.lines import Attachment, Block, Body, Line
from rashomon.agents.claude_code.tools import understand, watched_task
from rashomon.agents.claude_code.usage import Charges
from rashomon.agents.claude_code.usage import as_usage as as_usage
from rashomon.agents.common import Clock, mapping, moment, string, text_of
from rashomon_protocol import events
from rashomon_protocol.calls import Approval, Outcome, ToolKind
from rashomon_protocol.events import Event, Result, Weight
from rashomon_protocol.records import Moment

SYNTHETIC = "<synthetic>"
MAX_OPEN_CALLS = 256
MAX_VERDICT_CHARS = 200
HAS_DETAILS = (ToolKind.SHELL, ToolKind.AGENT)
ONE_AT_A_TIME = (ToolKind.SHELL, ToolKind.EDIT)
NESTING = frozenset({dict, list})
BY_PERSON = Approval(False, "person")
OpenCall = tuple[str, ToolKind, str, str]  # tool, kind, the task that it watches, the response that made it


class Thread:
    def __init__(self, agent_id: str | None, clock: Clock) -> None:
        self.agent_id, self.clock = agent_id, clock
        self.turn: str | None = None
        self.open_calls: dict[str, OpenCall] = {}
        self.delegated: dict[str, Moment] = {}  # when each call to a subagent was made
        self._tentative_since: Moment | None = None
        self._charges = Charges()
        self._inherited = False  # whether its latest response is a fork's copy

    def response(self, line: Line, body: Body, inherited: bool, with_text: bool = True) -> list[Event]:
        stamp, turn, agent_id = moment(line.timestamp), self.turn, self.agent_id
        blocks = [Block("text", body.content)] if isinstance(body.content, str) else body.content or []
        if body.model == SYNTHETIC or line.is_api_error_message:
            if agent_id or not line.is_api_error_message:
                return []
            error = "\n".join(block.text for block in blocks) or "API error"
            return [events.TurnMarked(at=self.clock.tick(stamp), turn=turn, error=error)]
        name = body.id or line.uuid or ""
        found: list[Event] = [
            events.Spent(at=self.clock.tick(stamp), turn=turn, agent_id=agent_id, usage=usage)
            for usage in self._charges.of_response(line, body, inherited)
        ]
        self._inherited = inherited
        for block in blocks:
            if block.type == "tool_use" and block.id:
                found += self.went_on()
                found.append(self._request(block, name, line.cwd or "", self.clock.tick(stamp)))
            elif block.type == "text" and with_text and block.text.strip():
                found.append(self._said(block.text, body.stop_reason, len(blocks) == 1, self.clock.tick(stamp)))
        return found

    def _said(self, text: str, stop_reason: str | None, alone: bool, at: Moment) -> Event:
        closing = stop_reason not in ("tool_use", "pause_turn")
        tentative = closing and (stop_reason is None or not alone)
        if tentative and self._tentative_since is None:
            self._tentative_since = at
        return events.Said(
            at=at, turn=self.turn, agent_id=self.agent_id, text=text, closing=closing, tentative=tentative
        )

    def stopped(self) -> None:
        """The model did stop after its latest text."""
        self._charges.response_ended()
        self._tentative_since = None

    def went_on(self) -> list[Event]:
        """The model did not stop after its latest text."""
        since, self._tentative_since = self._tentative_since, None
        return [] if since is None else [events.Continued(at=self.clock.now, agent_id=self.agent_id, since=since)]

    def result(self, line: Line, block: Block, alone: bool) -> list[Event]:
        """`alone` says that the line's details can only be this block's."""
        call = block.tool_use_id
        tool, kind, task, response = self.open_calls.get(call) or ("", ToolKind.OTHER, "", "")
        text = text_of(block.content)
        wanted = alone and not block.is_error and (kind in HAS_DETAILS or task or tool in ("Write", "WebSearch"))
        details = mapping(jsonl.decode_unchecked(bytes(line.tool_use_result))) if wanted else {}
        result = results.failure(text) if block.is_error else results.success(kind, details, text)
        if line.permission_decision or line.tool_denial_kind or line.tool_call_ended:
            result = _with_permission(result, line)
        at = self.clock.tick(moment(line.timestamp))
        found = self.went_on()
        found.append(self.returned(call, result, at))
        self._charges.response_ended()
        if tool == "WebSearch" and result.outcome is Outcome.OK:
            usage = replace(self._charges.of_search(call, details), inherited=self._inherited)
            found.append(events.Spent(at=at, turn=self.turn, agent_id=self.agent_id, usage=usage))
        if task and result.outcome is Outcome.OK:
            found.append(events.TaskReported(at=at, task=task, result=results.task_news(tool, details, text)))
        if kind in ONE_AT_A_TIME and len(self.open_calls) > 1:
            # Calls of one response are all written down at once, but those that may write run in turn.
            ids = [other for other, opened in self.open_calls.items() if opened[3] == response]
            found += [events.Delayed(at=self.clock.tick(), call=other) for other in ids[ids.index(call) + 1 :]]
        self.open_calls.pop(call, None)
        return found

    def returned(self, call: str, result: Result, at: Moment) -> Event:
        return events.Returned(
            at=at,
            turn=self.turn,
            agent_id=self.agent_id,
            call=call,
            result=result,
            weight=Weight.RECORDED,
            output_weight=Weight.RECORDED,
        )

    def hook_ran(self, line: Line, attachment: Attachment) -> list[Event]:
        call, event = attachment.tool_use_id, attachment.hook_event
        if not (isinstance(call, str) and isinstance(event, str) and "Tool" in event):
            return []
        at = self.clock.now
        verdict = attachment.type.removeprefix("hook_").replace("_", " ")
        found: list[Event] = []
        if attachment.type == "hook_success":
            replies = jsonl.salvage(attachment.stdout.encode())[0] if isinstance(attachment.stdout, str) else []
            reply = mapping(replies[0].get("hookSpecificOutput")) if replies else {}
            said = [string(reply, "permissionDecision")[:MAX_VERDICT_CHARS]]
            if (rewritten := mapping(reply.get("updatedInput"))) and call in self.open_calls:
                said.append("rewrote the input")
                action = understand(self.open_calls[call][0], rewritten, line.cwd or "")
                found.append(events.Requested(at=at, call=call, action=action, weight=Weight.REWRITTEN))
            if "updatedToolOutput" in reply:
                said.append("replaced the output")
            verdict = ", ".join(filter(None, said))
        return [*found, events.HookRan(at=at, call=call, verdict=f"{event}: {verdict}")] if verdict else found

    def _request(self, block: Block, response: str, cwd: str, at: Moment) -> Event:
        arguments = mapping(block.input)
        if not NESTING.isdisjoint(map(type, arguments.values())):
            jsonl.check_depth(arguments)
        action = understand(block.name, arguments, cwd)
        if len(self.open_calls) >= MAX_OPEN_CALLS:
            del self.open_calls[next(iter(self.open_calls))]
        self.open_calls[block.id] = (action.tool, action.kind, watched_task(action), response)
        if action.kind is ToolKind.AGENT:
            self.delegated[block.id] = at
        return events.Requested(
            at=at, turn=self.turn, agent_id=self.agent_id, call=block.id, action=action, weight=Weight.RECORDED, cwd=cwd
        )


def _with_permission(result: Result, line: Line) -> Result:
    approval = results.decision(mapping(line.permission_decision))
    if line.tool_call_ended == "stopped_during_run":
        return replace(result, outcome=Outcome.INTERRUPTED, approval=approval)
    if line.tool_denial_kind:
        approval = BY_PERSON if line.tool_denial_by_person else approval or result.approval
        return replace(result, outcome=Outcome.DENIED, approval=approval or Approval(False, "unknown"))
    return replace(result, approval=approval or result.approval)
