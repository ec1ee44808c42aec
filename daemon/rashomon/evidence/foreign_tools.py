"""What the name of a client's or an MCP server's tool says of its purpose."""

from rashomon.evidence.task_names import jobs_named
from rashomon.evidence.words import name_words, word_set
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind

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


def is_unknown(call: Call) -> bool:
    """Whether the tool could have run a check, committed, pushed or written."""
    if call.kind not in (ToolKind.MCP, ToolKind.OTHER):
        return False
    name = call.tool.rpartition("__")[2]
    words = name_words(name)
    if jobs_named(name) or not _CHECKING.isdisjoint(words):
        return True
    return (_LOOKING if call.kind is ToolKind.MCP else _BOOKKEEPING).isdisjoint(words)
