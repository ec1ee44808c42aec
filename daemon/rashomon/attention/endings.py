"""WAITING and DIED: why the agent is not at work."""

import re

from rashomon.attention.scene import Scene
from rashomon.attention.states import CEILING_NOTE
from rashomon.evidence.paths import relative
from rashomon.session.model import Call
from rashomon.text import excerpt
from rashomon_protocol.calls import Outcome, ToolKind

QUESTION_TOOLS = ("AskUserQuestion", "request_user_input", "ask_user")
PLAN_TOOLS = ("ExitPlanMode", "exit_plan_mode")
_LAST_CHARS = 600
_SENTENCE_END = re.compile(r"(?<=[.!?])[*_)]*\s+|(?<=[。！？])|\n+")
_BLOCKED = re.compile(
    r"(?i)\bI(?:['’]m| am)? (?:can(?:not|['’]t)|unable to|could(?: not|n['’]t)) "
    r"(?:proceed|continue|go on|finish|complete)"
    r"|\bI(?:['’]m| am) (?:blocked|stuck|giving up)|\bI give up|\bI need (?:you to|your )"
    r"|\bplease (?:confirm|approve|choose|provide|clarify|grant)\b"
)
_OFFER = re.compile(
    r"(?i)\b(?:want|like) (?:me |to |any)|\b(?:anything|something) else|\bwhat(?:['’]s| would you like| do you want)"
    r"|\b(?:how|what) can I\b|\bshall I\b|\bshould I also\b"
)


def _what(call: Call, root: str) -> str:
    return excerpt(call.subject if call.kind is ToolKind.SHELL else f"{call.tool} {relative(call.subject, root)}", 50)


def open_request(scene: Scene) -> str | None:
    """What a call that has not ended is waiting for."""
    for call in reversed(scene.last.calls):
        if call.outcome is not Outcome.PENDING or (scene.closing and not call.agent_id):
            continue
        if call.tool in QUESTION_TOOLS:
            asked = call.input.get("questions")
            first = asked[0] if isinstance(asked, list) and asked and isinstance(asked[0], dict) else call.input
            return f"asks: {excerpt(text)}" if isinstance(text := first.get("question"), str) else "asks a question"
        if call.tool in PLAN_TOOLS:
            return "needs approval for its plan"
        if call.asked:
            return f"needs approval for: {_what(call, scene.view.root)}"
    return None


def closing_request(scene: Scene) -> str | None:
    """A refusal that nobody was there to lift, or a question that the work depends on."""
    if not scene.closing:
        return None
    last = scene.calls[-1] if scene.calls else None
    if last and last.outcome is Outcome.DENIED:
        by = last.approval.by if last.approval else "unknown"
        if by == "mode" or (by != "person" and re.search("(?i)approv|permi", scene.closing.text)):
            return f"needs approval for: {_what(last, scene.view.root)}"
    ending = scene.closing.text[-_LAST_CHARS:].rpartition("```")[2].replace("**", "")
    sentences = [bare for each in _SENTENCE_END.split(ending) if (bare := each.strip(" *_->#"))]
    if blocked := next(filter(_BLOCKED.search, sentences), None):
        return f"says: {excerpt(blocked)}"
    questions = [each for each in sentences if each.endswith(("?", "？"))]
    if not questions or _OFFER.search(questions[-1]):
        return None
    return f"asks: {excerpt(questions[-1])}"


def cause_of_death(scene: Scene) -> str | None:
    """The record's own word on why the last turn did not finish."""
    turn = scene.last
    notes = (it for at, it in scene.session.notes if it.kind == CEILING_NOTE and (at >= turn.at or it.turn == turn.id))
    if stop := next(notes, None):
        return f"stopped at its cost limit, having spent {stop.detail.get('spent', 'it')}"
    return excerpt(turn.error, 70) if turn.error and not scene.closing else None


def is_under_way(scene: Scene) -> bool:
    turn = scene.last
    latest = max((call.started for call in scene.calls[-1:]), default=turn.at)
    began = bool(scene.calls or turn.messages) or not turn.prompt.startswith(("/", "<", "!"))
    return began and not (scene.closing or turn.interrupted or turn.inherited or scene.session.stopped > latest)


def doing(scene: Scene) -> str:
    last = scene.calls[-1] if scene.calls else None
    if last is None:
        return "before its first call"
    return f"{'after' if last.ended else 'during'} {_what(last, scene.view.root)}"


def left_behind(scene: Scene) -> str:
    if files := [path for path, _ in scene.changed_since(scene.last_commit())]:
        return f"left {scene.named(files)} uncommitted"
    return "left no uncommitted change of its own"
