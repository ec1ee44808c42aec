"""GitHub Copilot CLI."""

from rashomon.agents.base import Agent, Reader
from rashomon.agents.common import mapping, string
from rashomon.agents.copilot import files, hooks, records


def _reader() -> Reader:
    from rashomon.agents.copilot.event_log import EventLogReader

    return EventLogReader()


COPILOT = Agent(
    name="copilot",
    title="Copilot CLI",
    program="copilot",
    home_variable="COPILOT_HOME",
    home_folder=".copilot",
    describe_hook=hooks.describe,
    read_hook=hooks.read,
    session_files=files.session_files,
    session_id=files.session_id,
    recognises=records.recognises,
    reader=_reader,
    layout=files.EventLog,
    slim=records.slim,
    session_folders=(files.TREE,),
    session_depth=1,
    file_kind="event log",
    file_of=files.file_of,
    working_folder=lambda record: string(records.context(mapping(record.get("data"))), "cwd"),
    result_fields=("tool_result", "error"),
    replacing_tools=("edit",),
    setup=hooks.SETUP,
    reply=hooks.reply,
    closes_in_file=True,
)
