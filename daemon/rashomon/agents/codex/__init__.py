"""The Codex CLI."""

from rashomon.agents.base import Agent, Reader
from rashomon.agents.codex import ceiling, files, hooks, records, replay
from rashomon.agents.codex.settings import SETUP
from rashomon.agents.common import mapping, string
from rashomon.agents.control import Forker


def _reader() -> Reader:
    from rashomon.agents.codex.rollout import RolloutReader

    return RolloutReader()


def _forker() -> Forker:
    from rashomon.agents.codex import fork

    return fork


CODEX = Agent(
    name="codex",
    title="Codex CLI",
    program="codex",
    home_variable="CODEX_HOME",
    home_folder=".codex",
    describe_hook=hooks.describe,
    read_hook=hooks.read,
    session_files=files.session_files,
    session_id=files.session_id,
    recognises=records.recognises,
    reader=_reader,
    layout=files.RolloutFamily,
    slim=records.slim,
    session_folders=files.TREES,
    session_depth=8,
    file_kind="rollout",
    file_name=r"rollout-.*[0-9a-f]{8}-[0-9a-f]{4}-",
    working_folder=lambda record: string(mapping(record.get("payload")), "cwd"),
    result_fields=("tool_response",),
    resuming_tools=("send_message", "send_input", "followup_task"),
    setup=SETUP,
    brakes=ceiling,
    runner=replay,
    forker=_forker,
    resume="resume",
)
