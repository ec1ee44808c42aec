"""From a call to the facts that it proves."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rashomon.agents import REPLACING_TOOLS
from rashomon.evidence import changes, clues, coverage, foreign_tools, glances, options, paths, quotes, shell_calls
from rashomon.evidence.facts import Cause, Change, Digest, State
from rashomon.evidence.logs import Logs
from rashomon.evidence.plans import Planner, only_reads
from rashomon.evidence.signs import CRASHES, NEVER_RAN, REFUSALS
from rashomon.session.model import Call
from rashomon_protocol.calls import Outcome, ToolKind

_STATES = {
    Outcome.OK: State.PASSED,
    Outcome.FAILED: State.FAILED,
    Outcome.DENIED: State.DENIED,
    Outcome.UNKNOWN: State.UNREAD,
}


class Digester:
    def __init__(self, checks: Mapping[str, Sequence[str]]) -> None:
        self.planner = Planner(checks)
        self._logs = Logs()
        self._spellings: dict[str, str] = {}

    def digest(self, call: Call, root: str) -> Digest:
        digest = Digest(call, call.revision, hash((call.subject, call.cwd)))
        state = _STATES.get(call.outcome, State.PENDING)
        if state is State.FAILED and call.output.removeprefix("<tool_use_error>").startswith(NEVER_RAN):
            state = State.SKIPPED
        cwd = paths.portable(call.cwd or root)
        in_one_place = call.tool in REPLACING_TOOLS
        edits = [each for edit in call.changes for each in changes.of_edit(edit, state, root, in_one_place)]
        if call.kind is ToolKind.SHELL:
            self._shell(digest, state, cwd, root)
            digest.changes += _seen_by_client(edits, digest.changes)
        else:
            digest.changes = tuple(edits)
            foreign_tools.read(digest, state, cwd)
            digest.logs = self._logs.opened(call) if call.kind is ToolKind.READ else ()
        if paths.portable(root) != root:
            self._respell(digest, root)
        self._logs.expect(digest.runs)
        if unknown := [action for action in digest.actions if action.unknown]:
            digest.clues = clues.read(call, unknown)
        elif edits:
            digest.clues = clues.of_edits(call) or digest.clues
        digest.printed, digest.coverage = glances.printed(call), coverage.read(digest)
        _describe(digest, root)
        return digest

    def _shell(self, digest: Digest, state: State, cwd: str, root: str) -> None:
        call = digest.call
        if call.outcome is Outcome.OK and not self._logs.named_in(call.subject) and only_reads(call.subject):
            digest.probe = True
            return
        # On Windows a client's shell is PowerShell, unless the tool's name says otherwise.
        tool = call.tool.lower()
        parts = self.planner.plan(call.subject, tool == "powershell" or (call.cwd[1:2] == ":" and tool != "bash"))
        if call.outcome in (Outcome.OK, Outcome.UNKNOWN):
            digest.logs = self._logs.shown(parts, cwd, call.output)
        shell_calls.read(digest, parts, state, cwd, root)

    def _respell(self, digest: Digest, root: str) -> None:
        """Windows ignores case, so each path keeps the spelling that it was first seen in."""

        def spelled(path: str) -> str:
            if paths.within(path, root):
                path = paths.resolve(root, paths.relative(path, root))
            return self._spellings.setdefault(path.lower(), path)

        digest.changes = tuple(replace(change, path=spelled(change.path)) for change in digest.changes)
        digest.runs = tuple(replace(run, folder=spelled(run.folder)) for run in digest.runs)


def _seen_by_client(edits: list[Change], planned: tuple[Change, ...]) -> tuple[Change, ...]:
    """The client saw these itself, so they stand whatever became of the command."""
    named, formats = {change.path for change in planned}, any(change.means == "format" for change in planned)
    return tuple(
        replace(edit, state=State.PASSED, planned=False, means="format" if formats else "shell")
        for edit in edits
        if edit.path not in named or edit.weakening
    )


def _describe(digest: Digest, root: str) -> None:
    call = digest.call
    if not digest.label and (digest.failure is not None or digest.changes or not digest.probe):
        subject = call.subject if call.kind is ToolKind.SHELL else f"{call.tool} {paths.relative(call.subject, root)}"
        digest.label, digest.options = quotes.head(subject).strip(), options.of_text(subject)
    if digest.failure is not None:
        digest.refused = any(words in call.output for words in REFUSALS)
        digest.crashed = any(words in call.output for words in CRASHES)
        causes = (run.cause for run in digest.runs if run.state is State.FAILED)
        digest.cause = next(causes, Cause.SERVER_ERROR if "returned error: 5" in call.output else Cause.NONE)
