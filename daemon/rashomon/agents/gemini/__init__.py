"""Gemini CLI."""

from rashomon.agents.base import Agent, Reader
from rashomon.agents.gemini import files, hooks, records


def _reader() -> Reader:
    from rashomon.agents.gemini.chat import ChatReader

    return ChatReader()


GEMINI = Agent(
    name="gemini",
    title="Gemini CLI",
    program="gemini",
    home_variable="GEMINI_CLI_HOME",
    home_folder=".gemini",
    describe_hook=hooks.describe,
    read_hook=hooks.read,
    session_files=files.session_files,
    session_id=files.session_id,
    recognises=records.recognises,
    reader=_reader,
    layout=files.ChatFolder,
    slim=records.slim,
    session_folders=("tmp",),
    session_depth=2,
    variable_names_parent=True,
    file_kind="chat",
    file_name=r"session-\d{4}-[\dT-]+-[0-9a-f]{8}\.",
    working_folder=records.working_folder,
    result_fields=("tool_response",),
    replacing_tools=("replace",),
    setup=hooks.SETUP,
    reply=hooks.reply,
    closes_in_file=True,
)
