"""What a call did or saw on someone else's machines: CI, merges, deployments, pull requests and issues."""

from collections.abc import Sequence

from rashomon.evidence import quotes
from rashomon.evidence.facts import Hosted, Job, State
from rashomon.evidence.hosted import ci, deployments, discussions, merges
from rashomon.evidence.hosted.exchange import Exchange, cleaned
from rashomon.evidence.hosted.tools import of_tool
from rashomon.evidence.plans import Part
from rashomon.session.model import Call

__all__ = ["of_shell", "of_tool"]

_CLIENTS = frozenset({"gh", "glab", "curl", "git"})


def of_shell(call: Call, parts: Sequence[Part], states: Sequence[State]) -> tuple[Hosted, ...]:
    steps = [
        (at, part, state)
        for at, (part, state) in enumerate(zip(parts, states, strict=True))
        if state is not State.SKIPPED and _may_reach_out(part)
    ]
    if not steps:
        return ()
    output = cleaned(call.output)
    exchanges = [
        Exchange(at, part.step, part.label or quotes.head(" ".join(part.step.argv[:4])), state, output, call.tail_lost)
        for at, part, state in steps
    ]
    asked = [each for each in exchanges if each.step.name in _CLIENTS]
    files = {part.step.sink: part.step.stdin for part in parts if part.step.sink and part.step.stdin}
    return (*ci.read(asked), *merges.read(asked), *discussions.read(asked, files), *deployments.read(exchanges))


def _may_reach_out(part: Part) -> bool:
    if part.verb:
        return part.verb in merges.GIT_VERBS or (part.verb == "push" and deployments.may_deploy(part.step))
    checks = any(intent.job is not Job.BUILD for intent in part.purpose.intents if not intent.implied)
    return part.step.name in _CLIENTS or (not checks and deployments.may_deploy(part.step))
