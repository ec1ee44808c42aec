"""Answers `/rashomon` for the hook that a client runs."""

import os
import shlex
import subprocess
import sys
from typing import Annotated

import typer

from rashomon.agents import AGENTS, jsonl
from rashomon.agents.common import mapping, string
from rashomon.cli.common import agent_named, print_json
from rashomon.cli.report import load_report
from rashomon.text import clean, excerpt
from rashomon_protocol.errors import RashomonError

USAGE = """\
/rashomon                    the last turn's claims and their evidence
/rashomon verify [RANGE]     which checks ran on each commit's exact code
/rashomon dismiss [REASON]   set the latest alarm aside; also --turn N, --undo"""
_COLUMNS = "70"  # a client indents what it shows, and does not say how wide it is
_MOST_CHARS = 9000  # a client moves a longer answer into a file
_PATIENCE_SECONDS = 100  # within the hook's, after which the client would ask the model


def slash(agent: Annotated[str, typer.Argument(help="The client that sends its hook's JSON to stdin.")]) -> None:
    """Answer /rashomon. The hook that `rashomon install` sets up runs this."""
    if not (command := AGENTS[agent_named(agent)].setup.slash_command):
        raise RashomonError(f"{agent} has no /rashomon")
    try:
        payload = mapping(jsonl.decode(sys.stdin.buffer.read()))
    except ValueError as error:
        raise RashomonError(f"expected a hook's JSON on stdin: {error}") from None
    if string(payload, "command_name") != command.name:
        return
    os.environ.update(COLUMNS=_COLUMNS, NO_COLOR="1")
    try:
        os.chdir(string(payload, "cwd") or ".")
        text = _answer(string(payload, "session_id"), string(payload, "command_args").strip())
    except (RashomonError, OSError, ValueError) as error:
        text = f"rashomon: {error}"
    print_json(command.reply(clean(text, _MOST_CHARS)))


def _answer(session: str, typed: str) -> str:
    from rashomon.views.report_text import last_turn_text

    verb, rest = [*typed.split(maxsplit=1), "", ""][:2]
    match verb.lower():
        case "":
            return last_turn_text(load_report(session))
        case "verify":
            return _run("verify", *shlex.split(rest))
        case "dismiss":
            return _run("dismiss", session, *_dismissal(rest))
    return USAGE if verb in ("help", "--help", "-h") else f"rashomon: {excerpt(verb)!r} is not one of these:\n{USAGE}"


def _dismissal(typed: str) -> list[str]:
    """Options are those of `rashomon dismiss`, and plain words are the reason."""
    return shlex.split(typed) if typed.startswith("--") else [f"--reason={typed}"] if typed else []


def _run(*arguments: str) -> str:
    command = [sys.executable, "-P", "-m", "rashomon", *arguments]
    try:
        done = subprocess.run(command, input=b"", capture_output=True, timeout=_PATIENCE_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise RashomonError(f"this takes too long here. In a terminal, run: rashomon {arguments[0]}") from None
    return (done.stdout + done.stderr).decode(errors="replace").rstrip()
