"""Claude Code."""

from rashomon.agents.base import Agent, Reader
from rashomon.agents.claude_code import ceiling, files, hooks, records, replay
from rashomon.agents.claude_code.settings import SETUP
from rashomon.agents.common import string
from rashomon.agents.control import Forker


def _reader() -> Reader:
    from rashomon.agents.claude_code.transcript import TranscriptReader

    return TranscriptReader()


def _forker() -> Forker:
    from rashomon.agents.claude_code import fork

    return fork


CLAUDE_CODE = Agent(
    name="claude-code",
    title="Claude Code",
    program="claude",
    home_variable="CLAUDE_CONFIG_DIR",
    home_folder=".claude",
    describe_hook=hooks.describe,
    read_hook=hooks.read,
    session_files=files.session_files,
    session_id=files.session_id,
    recognises=records.recognises,
    reader=_reader,
    layout=files.SessionFolder,
    slim=records.slim,
    session_folders=("projects",),
    session_depth=1,
    side_folders=("subagents",),
    file_kind="transcript",
    file_name=r"(?!rollout-).*[0-9a-f]{8}-[0-9a-f]{4}-",
    working_folder=lambda record: string(record, "cwd"),
    result_fields=("tool_response", "error"),
    replacing_tools=("Edit",),
    resuming_tools=("SendMessage",),
    setup=SETUP,
    always_installed=True,
    brakes=ceiling,
    runner=replay,
    forker=_forker,
)
