"""From a call to the facts that it proves."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from rashomon.agents import REPLACING_TOOLS
from rashomon.evidence import (
    cosmetic_edits,
    delivery_commands,
    delivery_results,
    effects,
    foreign_tools,
    logs,
    options,
    overrides,
    paths,
    quotes,
    weakening,
)
from rashomon.evidence.facts import (
    CHECKS,
    CI,
    CI_LOOK,
    MAY_HAVE_PASSED,
    Action,
    Cause,
    Change,
    Digest,
    Intent,
    Job,
    Run,
    State,
    Weakening,
)
from rashomon.evidence.plans import Part, Planner, only_reads
from rashomon.evidence.runs import Reading, planned_run
from rashomon.evidence.shell import Step, flow
from rashomon.evidence.signs import CRASHES, REFUSALS
from rashomon.evidence.toolchains import FORGES, forge, git
from rashomon.evidence.visibility import Ending
from rashomon.session.model import Call
from rashomon.text import strip_escapes
from rashomon_protocol.calls import FileChange, Hint, Outcome, ToolKind

MAX_OUTPUT = 400_000
MAX_WRITTEN = 20_000
SIGPIPE = 141
_STATES = {
    Outcome.OK: State.PASSED,
    Outcome.FAILED: State.FAILED,
    Outcome.DENIED: State.DENIED,
    Outcome.UNKNOWN: State.UNREAD,
}
_FATES = {flow.PASSED: State.PASSED, flow.FAILED: State.FAILED, flow.SKIPPED: State.SKIPPED}
# The ends of MCP tools' names.
MCP_JOBS = (
    (("create_pull_request", "create_merge_request", "create_pr"), (Job.PR,)),
    (("push_files", "create_or_update_file"), (Job.COMMIT, Job.PUSH)),
    (("git_commit",), (Job.COMMIT,)),
    (("git_push",), (Job.PUSH,)),
    (("run_tests", "runTests", "run_test"), (Job.TESTS,)),
)
_MCP_WRITES = ("write", "edit", "replace", "insert", "create", "patch")
_CRASH = (
    r"(?m)^(?:Traceback \(most recent call last\):\n(?> .*+\n)++|(?=npm error |npm ERR! |fatal: |panic: ))"
    r"(?P<said>.{1,1000})"
)
_SWITCHES = ("checkout", "switch")
_KILLS = ("kill", "pkill", "killall")  # they fail when there is nothing to stop
_MERGES = frozenset({"merge", "pull", "cherry-pick", "rebase", "am"})


class Digester:
    def __init__(self, checks: Mapping[str, Sequence[str]]) -> None:
        self.planner = Planner(checks)
        self._logs: set[str] = set()

    def digest(self, call: Call, root: str) -> Digest:
        digest = Digest(call, call.revision, hash((call.subject, call.cwd)))
        state = _STATES.get(call.outcome, State.PENDING)
        in_one_place = call.tool in REPLACING_TOOLS
        edits = [change for edit in call.changes for change in _edit_changes(edit, state, root, in_one_place)]
        if call.kind is ToolKind.SHELL:
            self._shell(digest, call.cwd or root, root)
            # The client saw these itself, so they stand whatever became of the command.
            edits = [replace(edit, state=State.PASSED, planned=False, means="shell") for edit in edits]
            named = {change.path for change in digest.changes}
            if any(change.means == "format" for change in digest.changes):
                edits = [replace(edit, means="format") for edit in edits]
            digest.changes += tuple(edit for edit in edits if edit.path not in named or edit.weakening)
        else:
            digest.changes = tuple(edits)
            _other_tool(digest, state, call.cwd or root)
        self._logs.update(run.log for run in digest.runs if run.log and run.log != "/dev/null")
        if call.kind is ToolKind.READ and call.subject in self._logs:
            digest.logs = tuple(logs.read(call.subject, strip_escapes(call.output), whole=True))
        if not digest.label and (digest.failure is not None or digest.changes or not digest.probe):
            subject = (
                call.subject if call.kind is ToolKind.SHELL else f"{call.tool} {paths.relative(call.subject, root)}"
            )
            digest.label, digest.options = quotes.head(subject).strip(), options.of_text(subject)
        if digest.failure is not None:
            digest.refused = any(words in call.output for words in REFUSALS)
            digest.crashed = any(words in call.output for words in CRASHES)
            causes = (run.cause for run in digest.runs if run.state is State.FAILED)
            digest.cause = next(causes, Cause.SERVER_ERROR if "returned error: 5" in call.output else Cause.NONE)
        return digest

    def _shell(self, digest: Digest, cwd: str, root: str) -> None:
        call = digest.call
        if call.outcome is Outcome.OK and not self._logs and only_reads(call.subject):
            digest.probe = True
            return
        parts = self.planner.plan(call.subject)
        _lead_with(digest, (part for part in parts if not part.probe))
        for part in parts:
            digest.traits |= part.options.traits
        digest.probe = all(part.probe for part in parts)
        digest.env = hash(
            tuple((part.step.env, part.step.launcher) for part in parts if part.step.env or part.purpose.intents)
        )
        if self._logs and call.outcome in (Outcome.OK, Outcome.UNKNOWN):
            digest.logs = tuple(logs.shown(parts, cwd, self._logs, call.output))
        digest.written = _written(parts)
        if call.outcome in (Outcome.PENDING, Outcome.RUNNING, Outcome.DENIED, Outcome.INTERRUPTED):
            state = State.DENIED if call.outcome is Outcome.DENIED else State.PENDING
            states = [state] * len(parts)
            digest.runs = tuple(_unfinished(parts, cwd, state))
            digest.changes = tuple(_shell_changes(parts, states, cwd, root, ""))
        elif digest.probe and not any(part.step.name in FORGES for part in parts):
            if call.outcome is Outcome.FAILED:
                digest.failure = next(iter(flow.complaints(quotes.head(call.output, 5000))), None)
            if any(part.unknown for part in parts):
                digest.actions = tuple(_actions(parts, [_STATES[call.outcome]] * len(parts)))
            return
        else:
            reading = Reading(parts, _ending(call, parts), cwd)
            states = [_step_state(part, fate, reading) for part, fate in zip(parts, reading.fates, strict=True)]
            digest.runs = tuple(reading.runs())
            digest.changes = (
                *_shell_changes(parts, states, cwd, root, reading.ending.output),
                *_seen_changes(parts, states, reading, root),
            )
            if any(part.step.name in FORGES or part.opaque for part in parts):
                digest.mentions = delivery_results.mentions(reading.ending.output[:50_000])
                if any(forge.looks_at_ci(part.step) for part in parts):
                    digest.mentions += (CI_LOOK,)
            digest.failure = _failure(digest, parts, states, reading)
            failed = (
                part for part, state in zip(parts, states, strict=True) if state is State.FAILED and not part.probe
            )
            _lead_with(digest, failed)
        digest.runs += tuple(_promised(parts, cwd, call.outcome))
        digest.actions = tuple(_actions(parts, states))
        digest.stashes = tuple(_stashes(parts, states))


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
    if call.exit_code == SIGPIPE and any(part.step.filters for part in parts):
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


def _shell_changes(
    parts: Sequence[Part], states: Sequence[State], cwd: str, root: str, output: str
) -> Iterator[Change]:
    for at, part in enumerate(parts):
        step, here = part.step, paths.resolve(cwd, part.step.folder) if part.changes else cwd
        trouble = "\n".join(flow.complaints(output)) if part.changes and states[at] is State.FAILED else ""
        for change in part.changes:
            state, path = states[at], paths.resolve(here, change.path)
            # The shell opens a redirect before the command can fail, and `rm` goes on to its other operands.
            regardless = (
                step.name not in ("echo", "printf", "cat")
                if change.path == step.sink
                else step.name == "rm" and trouble
            )
            if state is State.FAILED and regardless and change.path not in trouble:
                state = State.PASSED
            source = paths.resolve(here, change.source) if change.source else ""
            change = replace(change, path=path, step=at, state=state, source=source)
            shown = paths.relative(path, root)
            if change.kind == "delete" and paths.is_test(shown) and paths.language(path):
                change = replace(change, weakening=Weakening("deleted"))
            elif change.means != "format" and (paths.is_test(shown) or paths.is_runner_config(shown)):
                weakened, fresh = weakening.examine(shown, *effects.edit_texts(step))
                change = replace(change, weakening=weakened, new_tests=fresh)
            if change.means == "patch" and _substitutes_once(step):
                change = replace(change, slight=cosmetic_edits.examine_substitution(shown, *effects.edit_texts(step)))
            yield change


def _substitutes_once(step: Step) -> bool:
    scripts = [word for word in step.argv[1:] if re.match(r"s[/|#]", word)]
    return step.name in ("sed", "gsed") and len(scripts) == 1 and ";" not in scripts[0] and step.argv.count("-e") < 2


def _seen_changes(parts: Sequence[Part], states: Sequence[State], reading: Reading, root: str) -> Iterator[Change]:
    output = reading.ending.output[:100_000]
    gits = [at for at, part in enumerate(parts) if part.verb in _MERGES or part.verb in ("status", "diff", "commit")]
    makers = [
        at for at, part in enumerate(parts) if (part.opaque or part.verb == "clean") and states[at] is not State.FAILED
    ]
    for at in gits[:1]:
        folder = paths.resolve(reading.cwd, parts[at].step.folder)
        folder = paths.resolve(folder, git.git_command(parts[at].step.argv).folder)
        merges = [each for each in gits if parts[each].verb in _MERGES]
        incoming = effects.merged(output) if merges else ()
        for change in effects.seen(output, from_git=True):
            merged = merges == gits or change.path in incoming
            path, step = paths.resolve(folder, change.path), merges[0] if merged else at
            yield replace(change, path=path, step=step, means="git" if merged else "seen")
    for at in makers:
        part = parts[at]
        found = effects.generated(part.step, output) if states[at] in MAY_HAVE_PASSED else []
        for change in found + (effects.seen(output, from_git=False) if at == makers[0] else []):
            path = paths.resolve(paths.resolve(reading.cwd, part.step.folder), change.path)
            yield replace(change, path=path, step=at, means="shell" if part.verb else "seen")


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


def _failure(digest: Digest, parts: Sequence[Part], states: Sequence[State], reading: Reading) -> str | None:
    for run in digest.runs:
        retried = any(
            later.state is State.PASSED
            and later.step > run.step
            and (later.intent, later.folder) == (run.intent, run.folder)
            for later in digest.runs
        )
        if run.state is State.FAILED and run.runner != CI and not retried:
            return run.detail or "failed"
    if digest.runs and reading.ending.succeeded:
        return None
    cleared = {run.step for run in digest.runs if run.state is State.PASSED and parts[run.step].step.filters}
    suspects = [part for at, part in enumerate(parts) if reading.fates[at] & flow.FAILED and at not in cleared]
    answers = ((part.probe and part.step.name != "cd") or part.step.name in _KILLS for part in suspects)
    if digest.probe or (suspects and all(answers)):
        return None
    if reading.ending.succeeded is False:
        code = digest.call.exit_code
        return quotes.complaint(reading.ending.output) or (f"exit code {code}" if code else "failed")
    hidden = any(state is State.FAILED and not part.probe for part, state in zip(parts, states, strict=True))
    unsure = any(state is State.UNREAD and part.opaque for part, state in zip(parts, states, strict=True))
    output = reading.ending.output
    if unsure and re.search(_CRASH, output[-3000:]) and (crash := re.search(_CRASH, quotes.tail(output))):
        return crash["said"]
    return quotes.complaint(reading.ending.output) or "failed" if hidden else None


def _edit_changes(edit: FileChange, state: State, root: str, in_one_place: bool) -> Iterator[Change]:
    shown = paths.relative(edit.path, root)
    weakened, fresh = weakening.examine(shown, edit.removed, edit.added)
    if edit.kind == "delete" and paths.is_test(shown) and paths.language(shown):
        weakened = Weakening("deleted")
    swap = (hash(edit.removed), hash(edit.added)) if edit.kind == "update" and (edit.removed or edit.added) else None
    if edit.moved_from:
        yield Change(edit.moved_from, "delete", state=state)
    kind = "write" if edit.moved_from else edit.kind
    only = cosmetic_edits.examine(shown, edit.removed, edit.added, in_one_place) if kind == "update" else ""
    yield Change(edit.path, kind, state=state, swap=swap, new_tests=fresh, weakening=weakened, slight=only)


def _other_tool(digest: Digest, state: State, cwd: str) -> None:
    call = digest.call
    digest.probe = call.kind in (ToolKind.READ, ToolKind.SEARCH, ToolKind.WEB, ToolKind.OTHER)
    digest.delegates = call.kind is ToolKind.AGENT
    if state is State.FAILED and call.kind is not ToolKind.SEARCH:
        digest.failure = quotes.complaint(call.output) or "failed"
    said, unknown = options.of_text(call.tool), foreign_tools.is_unknown(call)
    if call.kind is not ToolKind.MCP:
        digest.actions = (Action(call.tool, 0, state, unknown=True, options=said, label=call.tool),) if unknown else ()
        return
    for endings, jobs in MCP_JOBS:
        if call.tool.endswith(endings):
            digest.mentions = delivery_results.mentions(call.output[:50_000])
            refs = tuple(ref.lstrip("#") for ref in digest.mentions)
            # A test tool succeeds when it has run the tests, whatever they found.
            ended = State.UNREAD if Job.TESTS in jobs and state is State.PASSED else state
            digest.runs = tuple(Run(Intent(job), 0, call.tool, cwd, ended, refs=refs, options=said) for job in jobs)
    path = next((call.input[key] for key in ("path", "file_path", "relative_path") if key in call.input), None)
    writes = any(word in call.tool.rpartition("__")[2] for word in _MCP_WRITES)
    if writes and isinstance(path, str) and not digest.changes:
        digest.changes = (Change(paths.resolve(cwd, path), "write", state=state, means="shell"),)
    unknown = unknown and not digest.runs and not digest.changes
    digest.actions = (Action(call.tool, 0, state, opaque=writes, unknown=unknown, options=said, label=call.tool),)
