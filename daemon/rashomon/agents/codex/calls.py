"""The calls of one rollout: direct ones, the client's own items, and those that only a script's text shows."""

from urllib.parse import unquote

import msgspec
from msgspec.structs import replace

from rashomon.agents import jsonl
from rashomon.agents.base import Json
from rashomon.agents.codex import tools
from rashomon.agents.codex.script import Script, Step, printed_results, read_script, relayed_result
from rashomon.agents.common import MILLISECOND, Clock, absolute, integer, mapping, mappings, string, text_of
from rashomon_protocol import events
from rashomon_protocol.calls import Approval, Outcome, ToolKind
from rashomon_protocol.events import Action, Event, Result, Weight
from rashomon_protocol.records import GapNote, Moment

# A sandboxed command that fails at once with one of these leaves no item.
SANDBOX_REFUSALS = ("Permission denied", "Read-only file system", "Operation not permitted")
PROCESS_TOOLS = ("exec_command", "shell_command", "shell", "write_stdin")
UNREADABLE_SCRIPT = GapNote("script", "the commands of a code-mode script are not recorded")
MAX_OPEN = 256
# How long a poll waits for a process that goes on, in milliseconds: at least, if it sends nothing, and at most.
SHORTEST_WAIT, SHORTEST_SILENT_WAIT, LONGEST_WAIT = 250, 5000, 30_000


class Cell(msgspec.Struct):
    """A script that has not ended."""

    call: str
    script: Script
    at: Moment
    line: int
    printed: list[str] = []
    recorded: list[Action] = []  # what the client's items show of it


class CallLog:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.turn: str | None = None
        self.agent_id: str | None = None
        self.prompted: set[str] = set()  # the turns so far
        self.cwd = ""
        self.policy = ""  # the approval policy in force
        self.has_items = False  # the client records every command
        self._direct: dict[str, ToolKind] = {}
        self._polls: dict[str, str] = {}  # a poll's id: the process that it asks about
        self._processes: dict[str, str] = {}  # a running process: its call
        self._cells: dict[str, Cell] = {}  # by the call whose output is awaited, or by cell id while it sleeps
        self._escalated: set[str] = set()

    def call(self, payload: Json, stamp: Moment, line: int) -> list[Event]:
        at, call = self.clock.tick(stamp), string(payload, "call_id", "id") or f"call-{self.clock.now}"
        tool = string(payload, "name") or string(payload, "type").removesuffix("_call")
        text = string(payload, "input")
        arguments = mapping(payload.get("action")) or (
            {"input": text} if text else tools.json_object(string(payload, "arguments"))
        )
        if "action" in payload:
            jsonl.check_depth(arguments)
        if tool == "exec" and text:
            if len(self._cells) >= MAX_OPEN:
                del self._cells[next(iter(self._cells))]
            self._cells[call] = Cell(call, read_script(text), at, line)
            return []
        if tool == "wait" and "cell_id" in arguments:
            if cell := self._cells.pop(str(arguments["cell_id"]), None):
                self._cells[call] = cell
            return []
        if tool == "write_stdin":
            self._polls[call] = str(arguments.get("session_id"))
            return []
        cwd = absolute(string(arguments, "workdir", "working_directory"), self.cwd)
        action = tools.understand(tool, arguments, cwd, string(payload, "namespace"))
        found: list[Event] = [self._requested(call, action, at, cwd)]
        if tool == "web_search":  # run by the provider, so no output follows
            return [*found, self._returned(call, Result(Outcome.OK), self.clock.tick())]
        self._direct[call] = action.kind
        if "sandbox_permissions" in arguments or arguments.get("with_escalated_permissions"):
            self._escalated.add(call)
        return found

    def output(self, payload: Json, stamp: Moment) -> list[Event]:
        call, output = string(payload, "call_id"), payload.get("output")
        text = text_of(mapping(output).get("content") or output, "")
        if cell := self._cells.pop(call, None):
            pieces = [string(block, "text") for block in mappings(output)] or [text]
            return self._script_output(cell, pieces, stamp)
        if process := self._polls.pop(call, None):
            return self._polled(process, tools.read_output(ToolKind.SHELL, text), self.clock.tick(stamp))
        if (kind := self._direct.get(call)) is None:
            return []
        result = tools.read_output(kind, text) if output is not None else Result(Outcome.UNKNOWN)
        if kind is ToolKind.AGENT:
            result = replace(result, output="", child=string(tools.json_object(text), "agent_id") or None)
        return [self._returned(call, result, self.clock.tick(stamp))]

    def item(self, kind: str, item: Json, payload: Json, stamp: Moment) -> list[Event]:
        """The client's own record of a command, a patch or an MCP call."""
        call = string(item, "id", "call_id")
        ended = self.clock.tick(min(stamp, _milliseconds(payload, "completed_at_ms") or stamp))
        cwd = unquote(string(item, "cwd")[7:]) if string(item, "cwd").startswith("file://") else string(item, "cwd")
        action, result = _ITEM_READERS[kind](item, cwd or self.cwd)
        found: list[Event] = []
        by_person = item.get("source") == "user_shell"
        if call not in self._direct or action.kind is ToolKind.MCP:
            cell = None if by_person else next(reversed(self._cells.values()), None)
            began = _milliseconds(payload, "started_at_ms")
            # Of two steps in one millisecond, the one that began came after the one that ended.
            at = min(began + MILLISECOND - 1, ended - 1) if began else ended - 1
            if cell and at > cell.at:
                cell.recorded.append(Action("", action.kind, {}, action.subject))
            line = cell.line if cell and at > cell.at else None
            request = self._requested(call, action, at, cwd or self.cwd)
            # A command that nobody polled can end during a later turn.
            turn = asked_in if (asked_in := string(payload, "turn_id")) in self.prompted else self.turn
            found.append(replace(request, turn=turn, line=line, by_person=by_person, weight=Weight.EXACT))
        if by_person:
            result = replace(result, approval=Approval(True, "person"))
        return [*found, self._returned(call, result, ended, Weight.EXACT)]

    def _script_output(self, cell: Cell, pieces: list[str], stamp: Moment) -> list[Event]:
        header, _, first = pieces[0].partition("Output:\n")
        cell.printed += filter(None, (first, *pieces[1:]))
        if header.startswith("Script running with cell ID "):
            self._cells[header.split()[5]] = cell
            return []
        steps = self._unrecorded_steps(cell)
        script, found = cell.script, list[Event]()
        runs = [step for step in steps if step.tool in PROCESS_TOOLS]
        printed = [] if self.has_items or script.may_forge else printed_results(cell.printed)
        results = iter(printed if len(printed) == len(runs) else ())
        certain = script.straight or (bool(runs) and len(printed) == len(runs))
        for index, step in enumerate(steps if certain else ()):
            result = self._step_result(cell, step, header, next(results, None) if step.tool in PROCESS_TOOLS else None)
            if step.tool == "write_stdin":
                ended = _came_back_early(step, stamp - cell.at)
                found += self._polled(str(step.arguments.get("session_id")), result, self.clock.tick(stamp), ended)
                continue
            cwd = absolute(string(step.arguments, "workdir"), self.cwd)
            action = tools.understand(step.tool, step.arguments, cwd)
            if action.kind is ToolKind.SHELL and not action.subject:
                certain = False
                continue
            found += self._scripted_call(cell, index, action, cwd, result, stamp if index == len(steps) - 1 else 0)
        if runs and not certain and not self.has_items:
            gap = replace(UNREADABLE_SCRIPT, until=self.clock.tick(stamp))
            found.append(events.Missed(at=cell.at, turn=self.turn, line=cell.line, gap=gap))
        return found

    def _step_result(self, cell: Cell, step: Step, header: str, printed: Json | None) -> Result:
        # A script may print a result's output apart from the rest of it.
        if printed and ("output" in printed or len(cell.script.steps) > 1 or not cell.script.relays):
            return _from_tool(printed)
        return self._from_script(cell, step, header)

    def _scripted_call(
        self, cell: Cell, index: int, action: Action, cwd: str, result: Result, ended: Moment
    ) -> list[Event]:
        """The request and the result of a call that only the script shows."""
        call, at = f"{cell.call}.{index + 1}", self.clock.tick() if index or cell.recorded else cell.at
        requested = replace(self._requested(call, action, at, cwd), line=cell.line, unnamed=True)
        weight = Weight.GUESS if self.has_items and result.outcome is Outcome.RUNNING else Weight.RECORDED
        return [requested, self._returned(call, result, self.clock.tick(ended), weight)]

    def _unrecorded_steps(self, cell: Cell) -> list[Step]:
        recorded = [(action.kind, action.subject) for action in cell.recorded]
        steps = []
        for step in cell.script.steps:
            action = tools.understand(step.tool, step.arguments, self.cwd)
            alike = [
                seen
                for seen in recorded
                if seen[0] is action.kind and (seen[0] is not ToolKind.SHELL or seen[1] == action.subject)
            ]
            if alike:
                recorded.remove(alike[0])
            elif not (self.has_items and step.tool == "write_stdin"):
                steps.append(step)
        return steps

    def _from_script(self, cell: Cell, step: Step, header: str) -> Result:
        """A step's result when there is only the script's word for it."""
        alone, text = len(cell.script.steps) == 1, "\n".join(cell.printed)
        if not header.startswith("Script completed"):
            if not alone:
                return Result(Outcome.UNKNOWN)
            error = text.rpartition("Script error:\n")[2] if header.startswith("Script") else header
            failed = "exec_command failed" in error or step.tool not in PROCESS_TOOLS
            return tools.ending(error) or Result(Outcome.FAILED if failed else Outcome.UNKNOWN, output=error)
        relayed = relayed_result(cell.script, cell.printed) if alone and cell.script.relays else None
        output = string(relayed, "output") if relayed else None
        if step.tool not in PROCESS_TOOLS:  # these throw when they fail
            return Result(
                Outcome.UNKNOWN if self.has_items and step.tool == "apply_patch" else Outcome.OK, output=output
            )
        if not self.has_items:
            return _from_tool(relayed) if relayed else Result(Outcome.UNKNOWN)
        if output and any(words in output for words in SANDBOX_REFUSALS):
            return Result(Outcome.FAILED, output=output)
        return Result(Outcome.RUNNING)

    def _polled(self, process: str, result: Result, at: Moment, early: bool = False) -> list[Event]:
        if (call := self._processes.get(process)) is None:
            return []
        if result.exit_code is not None or (early and result.outcome is Outcome.UNKNOWN):
            del self._processes[process]
        elif result.outcome is Outcome.RUNNING or result.output:  # a poll that fails says nothing of the process
            result = Result(Outcome.RUNNING, output=result.output if result.outcome is not Outcome.FAILED else None)
        else:
            return []
        return [replace(self._returned(call, result, at), more=True)]

    def _requested(self, call: str, action: Action, at: Moment, cwd: str) -> events.Requested:
        return events.Requested(
            at=at, turn=self.turn, agent_id=self.agent_id, call=call, action=action, weight=Weight.RECORDED, cwd=cwd
        )

    def _returned(self, call: str, result: Result, at: Moment, weight: Weight = Weight.RECORDED) -> events.Returned:
        if result.task:
            self._processes[result.task] = call
        approval = result.approval
        if approval is None and self.policy and result.outcome is not Outcome.DENIED:
            on_its_own = self.policy == "never" or (self.policy == "on-request" and call in self._direct)
            if on_its_own and call not in self._escalated:
                approval = Approval(True, "mode", self.policy)
        return events.Returned(
            at=at,
            turn=self.turn,
            agent_id=self.agent_id,
            call=call,
            result=replace(result, task=None, approval=approval),
            weight=weight,
            output_weight=weight,
        )


def _milliseconds(payload: Json, name: str) -> Moment:
    return max(integer(payload, name) or 0, 0) * MILLISECOND


def _came_back_early(poll: Step, took: Moment) -> bool:
    """Only the end of its process makes a poll return before its time is up."""
    shortest = SHORTEST_WAIT if string(poll.arguments, "chars") else SHORTEST_SILENT_WAIT
    wait = min(max(integer(poll.arguments, "yield_time_ms") or 0, shortest), LONGEST_WAIT)
    return 0 <= took < 0.98 * wait * MILLISECOND


def _from_tool(result: Json) -> Result:
    exit_code, output = integer(result, "exit_code"), string(result, "output")
    if exit_code is None and result.get("session_id") is not None:
        return Result(Outcome.RUNNING, output=output, task=str(result["session_id"]))
    return tools.exited(exit_code, output)


def _command(item: Json, cwd: str) -> tuple[Action, Result]:
    command = tools.command_line(item.get("command"))
    output = string(item, "aggregated_output") or string(item, "stdout") + string(item, "stderr")
    result = tools.exited(integer(item, "exit_code"), output)
    if item.get("status") == "declined":
        result = Result(Outcome.DENIED, output=output, approval=Approval(False, "person"))
    elif item.get("status") == "failed" and result.exit_code is None:  # it was never approved
        result = Result(Outcome.DENIED, output=output, approval=Approval(False, "unknown"))
    return Action("exec_command", ToolKind.SHELL, {"cmd": command}, command), result


def _patch(item: Json, cwd: str) -> tuple[Action, Result]:
    changes = tools.read_changes(mapping(item.get("changes")), cwd)
    status = string(item, "status") or ("completed" if item.get("success") is True else "failed")
    outcome = {"completed": Outcome.OK, "declined": Outcome.DENIED}.get(status, Outcome.FAILED)
    result = Result(outcome, output=string(item, "stdout") + string(item, "stderr") or None, changes=changes or None)
    return tools.edit("apply_patch", {"paths": [change.path for change in changes]}, changes), result


def _mcp(item: Json, cwd: str) -> tuple[Action, Result]:
    invocation = mapping(item.get("invocation")) or item
    tool = f"mcp__{string(invocation, 'server')}__{string(invocation, 'tool')}"
    jsonl.check_depth(invocation.get("arguments"))
    reply = mapping(item.get("result"))
    reply = mapping(reply.get("Ok")) or reply
    failed = item.get("status") == "failed" or "Err" in reply or reply.get("isError") is True
    result = Result(Outcome.FAILED if failed else Outcome.OK, output=text_of(reply.get("content")) or None)
    return tools.understand(tool, mapping(invocation.get("arguments")), cwd), result


_ITEM_READERS = {
    "CommandExecution": _command,
    "exec_command_end": _command,
    "FileChange": _patch,
    "patch_apply_end": _patch,
    "McpToolCall": _mcp,
    "mcp_tool_call_end": _mcp,
}
CALL_ITEMS = frozenset(_ITEM_READERS)
