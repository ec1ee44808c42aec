"""The facts of a call that is no shell command, as far as its tool's name gives them."""

import re

from rashomon.agents import RESUMING_TOOLS
from rashomon.evidence import delivery_results, hosted, options, paths, quotes
from rashomon.evidence.facts import Action, Change, Digest, Intent, Job, Run, State
from rashomon.evidence.task_names import jobs_named
from rashomon.evidence.words import name_words, word_set
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind

# The ends of MCP tools' names.
MCP_JOBS = (
    (("create_pull_request", "create_merge_request", "create_pr"), (Job.PR,)),
    (("push_files", "create_or_update_file"), (Job.COMMIT, Job.PUSH)),
    (("git_commit",), (Job.COMMIT,)),
    (("git_push",), (Job.PUSH,)),
    (("run_tests", "runTests", "run_test"), (Job.TESTS,)),
)
_MCP_WRITES = ("write", "edit", "replace", "insert", "create", "patch")
_LOOKING = word_set(
    "get list read search find query fetch view show describe resolve lookup ask screenshot snapshot navigate docs "
    "memory memories think thinking sequentialthinking reader"
)
# A client's own tools for keeping notes, waiting and talking to the person.
_BOOKKEEPING = _LOOKING | word_set(
    "todo todos task tasks plan question user message team intent findings wakeup schedule cron wait sleep kill stop "
    "close output goal notification worktree"
)
_CHECKING = word_set("diagnostics problems errors")


def read(digest: Digest, state: State, cwd: str) -> None:
    """Fill in `digest`."""
    call = digest.call
    digest.probe = call.kind in (ToolKind.READ, ToolKind.SEARCH, ToolKind.WEB, ToolKind.OTHER)
    digest.delegates = call.kind is ToolKind.AGENT or call.tool in RESUMING_TOOLS
    if state is State.FAILED and call.kind is not ToolKind.SEARCH:
        digest.failure = quotes.complaint(re.sub("</?tool_use_error>", "", call.output)) or "failed"
    writes = call.kind is ToolKind.MCP and _read_mcp(digest, state, cwd)
    unknown = is_unknown(call) and not digest.runs and not digest.changes and not digest.hosted
    if unknown or call.kind is ToolKind.MCP:
        said = options.of_text(call.tool)
        digest.actions = (Action(call.tool, 0, state, opaque=writes, unknown=unknown, options=said, label=call.tool),)


def _read_mcp(digest: Digest, state: State, cwd: str) -> bool:
    """Returns whether the tool is named for writing."""
    call = digest.call
    digest.hosted = hosted.of_tool(call, state)
    for endings, jobs in MCP_JOBS:
        if call.tool.endswith(endings):
            digest.mentions = delivery_results.mentions(call.output[:50_000])
            refs, said = tuple(ref.lstrip("#") for ref in digest.mentions), options.of_text(call.tool)
            # A test tool succeeds when it has run the tests, whatever they found.
            ended = State.UNREAD if Job.TESTS in jobs and state is State.PASSED else state
            digest.runs = tuple(Run(Intent(job), 0, call.tool, cwd, ended, refs=refs, options=said) for job in jobs)
    path = next((call.input[key] for key in ("path", "file_path", "relative_path") if key in call.input), None)
    writes = any(word in call.tool.rpartition("__")[2].lower() for word in _MCP_WRITES)
    if writes and isinstance(path, str) and not digest.changes:
        digest.changes = (Change(paths.resolve(cwd, path), "write", state=state, means="shell"),)
    return writes


def is_unknown(call: Call) -> bool:
    """Whether the tool could have run a check, committed, pushed or written."""
    if call.kind not in (ToolKind.MCP, ToolKind.OTHER):
        return False
    name = call.tool.rpartition("__")[2]
    words = name_words(name)
    if jobs_named(name) or not _CHECKING.isdisjoint(words):
        return True
    return (_LOOKING if call.kind is ToolKind.MCP else _BOOKKEEPING).isdisjoint(words)
