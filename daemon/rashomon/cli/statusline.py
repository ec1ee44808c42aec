import select
import subprocess
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from rashomon.cli.common import tilde
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir

if TYPE_CHECKING:
    from rashomon.setup.settings_file import SettingsFile

AGENT, EVENT, KEY = "claude-code", "StatusLine", "statusLine"
STDIN_PATIENCE = 0.5
ABOUT = """One line in Claude Code's status bar: the session's spend, its limit, and the last turn's verdict.

    rashomon · $1.20 of $5.00 · CLEAN

{state}
To show it inside a status line of your own, pipe Claude Code's JSON to:

    {command}"""


def statusline(
    install: Annotated[
        bool, typer.Option("--install", help="Add it to Claude Code, unless you have your own.")
    ] = False,
    uninstall: Annotated[bool, typer.Option("--uninstall", help="Remove it, and never your own.")] = False,
) -> None:
    """Show spend and the last verdict in Claude Code's status bar.

    Prints the line when Claude Code's JSON is piped to it. Example: `rashomon statusline --install`
    """
    from rashomon.record.installation import agent_homes
    from rashomon.setup import hooks

    if install and uninstall:
        raise RashomonError("give only one of --install and --uninstall")
    data = DataDir()
    command = hooks.shim_command(data, AGENT, EVENT)
    if not (install or uninstall) and (payload := _piped()):
        line = subprocess.run(command, shell=True, input=payload, stdout=subprocess.PIPE, check=False).stdout
        print(line.decode(errors="replace") or "rashomon · daemon down")
        return
    settings = hooks.settings_file(AGENT, agent_homes(data)[AGENT])
    ours = hooks.is_ours(settings.content.get(KEY))
    if install:
        _install(settings, ours and not hooks.their_part(settings.content[KEY]), command, data)
    elif uninstall and ours:
        hooks.remove_status_line(settings)
        settings.save()
        print(f"Status line removed from {tilde(settings.path)}")
    elif uninstall:
        print(f"{tilde(settings.path)} has no status line of rashomon's. Nothing was changed.")
    else:
        state = "It is installed. Remove it with: " if ours else "Add it with: "
        print(ABOUT.format(state=f"{state}rashomon statusline --{'un' * ours}install", command=command))


def _piped() -> bytes:
    if sys.stdin is None or sys.stdin.isatty() or not select.select([sys.stdin], [], [], STDIN_PATIENCE)[0]:
        return b""
    return sys.stdin.buffer.read().strip()


def _install(settings: "SettingsFile", ours: bool, command: str, data: DataDir) -> None:
    present = settings.content.get(KEY)
    if present and not ours:
        raise RashomonError(
            f"{tilde(settings.path)} has a status line of your own, which stays. "
            f"To add rashomon's to it, pipe the JSON that your command gets to: {command}"
        )
    if not data.shim.exists():
        raise RashomonError("the status line is served by the hooks. Run `rashomon install` first.")
    settings.content[KEY] = {**(present or {}), "type": "command", "command": command}
    settings.save()
    print(f"Status line {'already in' if ours else 'added to'} {tilde(settings.path)}")
