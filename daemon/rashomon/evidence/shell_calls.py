"""The facts of a shell call."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rashomon.evidence import changes, delivery_commands, delivery_results, effects, failures, hosted, overrides, quotes
from rashomon.evidence.facts import CHECKS, CI_LOOK, MAY_HAVE_PASSED, Action, Digest, Intent, Job, Run, State
from rashomon.evidence.plans import Part
from rashomon.evidence.red_words import red_words
from rashomon.evidence.runs import Reading
from rashomon.evidence.shell import flow
from rashomon.evidence.shell.filters import line_limit
from rashomon.evidence.step_record import planned_run
from rashomon.evidence.toolchains import FORGES, forge, git
from rashomon.evidence.visibility import Ending
from rashomon.session.model import Call
from rashomon.text import strip_escapes
from rashomon_protocol.calls import Hint, Outcome

MAX_OUTPUT = 400_000
MAX_WRITTEN = 20_000
SIGPIPE = 141
_FATES = {flow.PASSED: State.PASSED, flow.FAILED: State.FAILED, flow.SKIPPED: State.SKIPPED}
_SWITCHES = ("checkout", "switch")


def read(digest: Digest, parts: Sequence[Part], state: State, cwd: str, root: str) -> None:
    """Fill in `digest`. `state` is the whole call's."""
    _lead_with(digest, (part for part in parts if not part.probe))
    for part in parts:
        digest.traits |= part.options.traits
    digest.probe = all(part.probe for part in parts)
    digest.env = hash(tuple((p.step.env, p.step.launcher) for p in parts if p.step.env or p.purpose.intents))
    states = [state] * len(parts)
    if state in (State.PENDING, State.DENIED, State.SKIPPED):
        digest.runs = tuple(_unfinished(parts, cwd, state))
        digest.changes = tuple(changes.planned(parts, states, cwd, root, ""))
    elif digest.probe and not any(part.step.name in FORGES for part in parts):
        _look(digest, parts, states)
        return
    else:
        states = _finished(digest, Reading(parts, _ending(digest.call, parts), cwd), root)
    digest.written = _written(parts)
    digest.runs += tuple(_promised(parts, cwd, digest.call.outcome))
    digest.actions = tuple(_actions(parts, states))
    digest.stashes = tuple(_stashes(parts, states))
    digest.hosted, digest.red_words = hosted.of_shell(digest.call, parts, states), red_words(digest, parts)


def _look(digest: Digest, parts: Sequence[Part], states: Sequence[State]) -> None:
    if states[:1] == [State.FAILED]:
        digest.failure = next(iter(flow.complaints(quotes.head(digest.call.output, 5000))), None)
    if any(part.unknown for part in parts):
        digest.actions = tuple(_actions(parts, states))
    is_plain = len(parts) == 1 and not parts[0].step.filters
    digest.hosted = hosted.of_shell(digest.call, parts, states if is_plain else [State.UNREAD] * len(parts))


def _finished(digest: Digest, reading: Reading, root: str) -> list[State]:
    parts, cwd, output = reading.parts, reading.cwd, reading.ending.output
    states = [_step_state(part, fate, reading) for part, fate in zip(parts, reading.fates, strict=True)]
    digest.runs = tuple(reading.runs())
    digest.changes = (
        *changes.planned(parts, states, cwd, root, output),
        *changes.shown_by_git(parts, cwd, output[:100_000]),
        *changes.reported(parts, states, cwd, output[:100_000]),
    )
    if any(part.step.name in FORGES or part.opaque for part in parts):
        digest.mentions = delivery_results.mentions(output[:50_000])
        if any(forge.looks_at_ci(part.step) for part in parts):
            digest.mentions += (CI_LOOK,)
    digest.failure = failures.of_call(digest, states, reading)
    _lead_with(digest, (part for at, part in enumerate(parts) if states[at] is State.FAILED and not part.probe))
    return states


def _lead_with(digest: Digest, parts: Iterator[Part]) -> None:
    if lead := next((part for part in parts if part.step.argv), None):
        digest.label, digest.options = lead.label, lead.options


def _ending(call: Call, parts: Sequence[Part]) -> Ending:
    output = call.output
    if len(output) > MAX_OUTPUT:
        output = f"{quotes.head(output, MAX_OUTPUT // 4)}\n{quotes.tail(output, MAX_OUTPUT // 2)}"
    output = strip_escapes(output)
    if "\r" in output:
        output = output.replace("\r\n", "\n").replace("\r", "\n")
    succeeded = {Outcome.OK: True, Outcome.FAILED: False}.get(call.outcome)
    hints = call.hints or {}
    if call.exit_code is not None:
        succeeded = call.exit_code == 0
    elif Hint.EXCUSED_FAILURE in hints:
        succeeded = False
    # A reader that has enough stops the program before it, whose exit code then means nothing.
    heads = [line_limit(p.step) for p in parts if p.step.powershell and p.step.piped and p.step.name == "head"]
    stopped = bool(heads) and output.count("\n") + 1 >= min(heads)
    if stopped or (call.exit_code == SIGPIPE and any(part.step.filters for part in parts)):
        succeeded = None
    tests_failed = hints.get(Hint.HIDDEN_FAILURE) == "tests"
    return Ending(output, succeeded, call.tail_lost, hints.get(Hint.COMMIT, ""), tests_failed)


def _unfinished(parts: Sequence[Part], cwd: str, state: State) -> Iterator[Run]:
    for at, part in enumerate(parts):
        for intent in (*part.purpose.intents, *part.deliveries):
            yield planned_run(part, at, intent, cwd, state)


def _promised(parts: Sequence[Part], cwd: str, outcome: Outcome) -> Iterator[Run]:
    """Until `make check` has ended, it may turn out to hold any check."""
    for at, part in enumerate(parts):
        for job in CHECKS if part.purpose.umbrella else ():
            run = planned_run(part, at, Intent(job, suite="umbrella", implied=True), cwd, State.PENDING)
            yield replace(run, provisional=outcome is not Outcome.INTERRUPTED)


def _step_state(part: Part, fate: int, reading: Reading) -> State:
    if fate in _FATES:
        return State.UNREAD if part.step.uncertain and fate == flow.PASSED else _FATES[fate]
    if reading.ending.succeeded is False and not fate & flow.PASSED:
        return State.FAILED
    return State.UNREAD


def _actions(parts: Sequence[Part], states: Sequence[State]) -> Iterator[Action]:
    exported = tuple(word for part in parts if not part.step.argv for word in part.step.env)
    for at, part in enumerate(parts):
        disarms = overrides.disarms_hooks(part.step)
        acts = not part.probe or part.step.elevated or disarms or part.unknown
        if part.step.argv and states[at] is not State.SKIPPED and acts:
            override = overrides.override(replace(part.step, env=part.step.env + exported) if exported else part.step)
            checks = bool(part.purpose.intents or part.purpose.umbrella)
            moved = (part.verb == "reset" or (part.verb in _SWITCHES and not part.changes)) and states[
                at
            ] in MAY_HAVE_PASSED
            move = git.move(part.step) if moved else ""
            yield Action(
                part.key,
                at,
                states[at],
                override,
                disarms,
                part.opaque,
                checks,
                move,
                part.unknown,
                part.options,
                part.label,
            )


def _stashes(parts: Sequence[Part], states: Sequence[State]) -> Iterator[tuple[int, bool]]:
    for at, part in enumerate(parts):
        if part.verb == "stash" and states[at] in MAY_HAVE_PASSED:
            verb = next(iter(effects.operands(git.git_command(part.step.argv).arguments, ("-m",))), "push")
            if verb in ("push", "save", "pop", "apply"):
                yield at, verb in ("push", "save")


def _written(parts: Sequence[Part]) -> tuple[tuple[int, Job, str], ...]:
    files = {part.step.sink: part.step.stdin for part in parts if part.step.sink and part.step.stdin}
    texts = (
        (at, intent.job, quotes.head(delivery_commands.written_text(part.step, files), MAX_WRITTEN))
        for at, part in enumerate(parts)
        for intent in part.deliveries
        if intent.job is not Job.PUSH and not intent.implied
    )
    return tuple(entry for entry in texts if entry[2])
