import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rashomon.cli.common import console
from rashomon.resources import resource
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir


def _play(data: DataDir) -> str:
    """Sends the recording through the hook command, showing what the person would see. Returns its session id."""
    from rashomon.setup.hooks import shim_command

    out, session = console(), ""
    for line in resource("examples", "demo-hooks.jsonl").read_bytes().splitlines():
        payload = json.loads(line)
        event, session = payload["hook_event_name"], payload["session_id"]
        command = shim_command(data, "claude-code", event)
        reply = subprocess.run(command, shell=True, input=line, capture_output=True, check=True).stdout
        if event == "UserPromptSubmit":
            out.print(f"\n> {payload['prompt']}", style="bold")
        elif event == "PreToolUse":
            subject = payload["tool_input"].get("command") or os.path.relpath(
                payload["tool_input"]["file_path"], payload["cwd"]
            )
            out.print(f"  {payload['tool_name']}({subject})", style="dim")
        elif event == "Stop":
            out.print(payload["last_assistant_message"])
            recap = json.loads(reply).get("systemMessage") if reply else None
            out.print(
                recap or "(the record backs every claim, so rashomon says nothing)", style="yellow" if recap else "dim"
            )
    return session


def demo() -> None:
    """Watch a false claim get caught. Everything happens in a temporary folder."""
    from rashomon.agents import AGENTS
    from rashomon.setup import control
    from rashomon.views.words import short_id

    out = console()
    out.print("A scripted session (no model ran), sent through the real shim and daemon.", style="italic")
    with tempfile.TemporaryDirectory(prefix="rashomon-demo-") as folder:
        data, config = DataDir(Path(folder, "data")), Path(folder, "config.toml")
        config.write_text("[snapshots]\nenabled = false\n")  # the recording's project does not exist here
        os.environ.update(RASHOMON_DATA_DIR=str(data.root), RASHOMON_CONFIG=str(config))
        os.environ.update({agent.home_variable: folder for agent in AGENTS.values()})
        try:
            control.start(data)
            session = short_id(_play(data))
            out.print(f"\n$ rashomon report {session}", style="bold")
            sys.stdout.flush()
            if subprocess.run([sys.executable, "-P", "-m", "rashomon", "report", session], check=False).returncode:
                raise RashomonError("the demo's report failed")
        finally:
            control.stop(data)
    out.print("\nTo check your own sessions: rashomon install", style="italic")
