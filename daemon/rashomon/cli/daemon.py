import os
import socket
import time
from typing import Annotated

import msgspec
import typer

from rashomon.cli.common import JsonOption, print_json
from rashomon.server import client, lock
from rashomon.setup import control
from rashomon_protocol.paths import DataDir

app = typer.Typer(help="Start, stop and look at the daemon.", no_args_is_help=True)


@app.command()
def start() -> None:
    """Start the daemon, and return when it is ready. An older or frozen one is replaced."""
    running, started = control.start(DataDir())
    print(f"The daemon {'started' if started else 'is already running'} (pid {running.pid}).")


@app.command()
def stop() -> None:
    """Stop the daemon. Hooks keep events in the spool until it starts again."""
    pid = control.stop(DataDir())
    print(f"The daemon stopped (pid {pid})." if pid else "The daemon is not running.")


@app.command()
def restart(
    recover: Annotated[
        bool, typer.Option("--recover", help="Check the whole journal, and mend it if it is damaged.")
    ] = False,
) -> None:
    """Stop the daemon and start it again."""
    print(f"The daemon started (pid {control.restart(DataDir(), recover).pid}).")


def _tell_systemd() -> None:
    if address := os.environ.pop("NOTIFY_SOCKET", ""):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notifier:
            notifier.sendto(b"READY=1", "\0" + address[1:] if address[0] == "@" else address)


@app.command()
def run(ready_fd: Annotated[int | None, typer.Option(hidden=True)] = None) -> None:
    """Run the daemon in the foreground, until SIGTERM or Ctrl-C."""
    from rashomon.setup import shim

    data = DataDir()
    starter = [] if ready_fd is None else [ready_fd]

    def tell_starter(answer: bytes) -> None:
        if starter:
            with open(starter.pop(), "wb") as pipe:
                pipe.write(answer)

    def on_ready() -> None:
        if not shim.is_current(data):
            shim.put_in_place(data)
        tell_starter(control.READY)
        _tell_systemd()

    try:
        from rashomon.server import daemon

        daemon.run(data, on_ready)
    except Exception as error:
        tell_starter(str(error).encode(errors="replace"))
        raise


@app.command()
def status(as_json: JsonOption = False) -> None:
    """Say whether the daemon is running. Exits 1 if it is not, or does not answer."""
    data = DataDir()
    holder = lock.holder(data)
    answer = client.status(data) if holder else None
    if as_json:
        facts = {
            "running": bool(holder),
            "pid": holder and holder.pid,
            "answering": bool(answer),
            "data": str(data.root),
        }
        print_json(facts | (msgspec.structs.asdict(answer) if answer else {}))
    elif answer:
        minutes = max(0, time.time_ns() - answer.started) // 60_000_000_000
        print(f"Running: pid {answer.pid}, version {answer.version}, {answer.events:,} events in {minutes:,} min.")
    elif holder and client.is_walled_off(data):
        print(f"The daemon (pid {holder.pid}) is {client.WALLED_OFF}.")
    elif holder:
        print(f"The daemon (pid {holder.pid}) does not answer. Run: rashomon daemon restart")
    else:
        print("Not running. Start it with: rashomon daemon start")
    raise typer.Exit(0 if answer else 1)
