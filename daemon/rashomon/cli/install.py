import difflib
import os
import shutil
import time
from pathlib import Path
from typing import Annotated

import typer

from rashomon.agents import AGENTS
from rashomon.cli.common import DryRunOption, agent_named, tilde
from rashomon.config import decode_text
from rashomon.record import installation
from rashomon.setup import control, hooks, service, shim
from rashomon.setup.settings_file import SettingsFile
from rashomon.text import clean
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir, config_file
from rashomon_store import database

AgentsOption = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="|".join(AGENTS), help="Only this agent; may be repeated.", show_default=False),
]


def _named(agents: list[str] | None) -> list[str]:
    return list(dict.fromkeys(map(agent_named, agents or [])))


def _show_change(settings: SettingsFile) -> None:
    before, after = (decode_text(raw or b"").splitlines() for raw in (settings.original, settings.render()))
    for line in difflib.unified_diff(before, after, str(settings.path), str(settings.path), n=0, lineterm=""):
        print(clean(line))


def _present(name: str, home: Path) -> bool:
    return AGENTS[name].always_installed or home.is_dir() or shutil.which(AGENTS[name].program) is not None


def install(
    agent: AgentsOption = None,
    no_service: Annotated[bool, typer.Option("--no-service", help="Start the daemon now, but not at login.")] = False,
    dry_run: DryRunOption = False,
) -> None:
    """Add the hooks, set up the user service and start the daemon.

    Claude Code always gets the hooks, and each other agent does if it is present. It is safe to run again.
    """
    data = DataDir()
    database.check_path(data.journal)
    homes = {name: Path(os.path.abspath(known.home(os.environ))) for name, known in AGENTS.items()}
    names = _named(agent) or [name for name in AGENTS if _present(name, homes[name])]
    files = {name: hooks.settings_file(name, homes[name]) for name in names}
    for name, settings in files.items():
        hooks.add(settings, data, name)
    manager = service.manager()
    as_service = not no_service and manager.available()
    if dry_run:
        for settings in files.values():
            _show_change(settings) if settings.changed else print(f"{tilde(settings.path)} already has the hooks.")
        print(f"Would put the shim in {tilde(data.root)} and start the daemon", end="")
        print(f" from {tilde(manager.path())}." if as_service else ", with no service.")
        return

    state = installation.load(data.create())
    earlier = dict(state.homes), state.config, state.service
    if not shim.is_current(data):
        shim.put_in_place(data)
    for name, settings in files.items():
        changed = settings.changed
        settings.save()
        state.hooked[name] = sorted({*state.hooked.get(name, ()), str(homes[name])})
        usual = str(AGENTS[name].home({"HOME": str(Path.home())}))
        state.homes[name] = usual if usual in state.hooked[name] else str(homes[name])
        state.installed[name] = time.time_ns() if changed else state.installed.get(name, time.time_ns())
        print(f"{AGENTS[name].title}: hooks {'added to' if changed else 'already in'} {tilde(settings.path)}")
    state.config = str(config_file())
    if as_service and service.set_up(manager, data):
        state.service = str(manager.path())
        print(f"Service: {tilde(manager.path())}")
    elif not no_service:
        state.service = None
        print(f"No {manager.name} user session answered, so after a reboot run: rashomon daemon start")
    installation.save(data, state)
    running, started = control.start(data)
    if not started and earlier != (state.homes, state.config, state.service):
        running = control.restart(data)
    print(f"Daemon: running (pid {running.pid}), recording to {tilde(data.root)}")
    for advice in filter(None, (hooks.hook_setup(name).advice for name in names)):
        print(f"\n{advice}")
    print("\nUse your agent as before. An honest turn prints nothing.\n`rashomon report` shows the record.")


def _unhook(name: str, home: Path, dry_run: bool) -> None:
    settings = hooks.settings_file(name, home)
    hooks.remove(settings)
    if settings.changed and dry_run:
        _show_change(settings)
    elif settings.changed:
        settings.restore()
        print(f"{AGENTS[name].title}: hooks removed from {tilde(settings.path)}")


def uninstall(agent: AgentsOption = None, dry_run: DryRunOption = False) -> None:
    """Remove the hooks and the service, and stop the daemon. The record stays."""
    data = DataDir()
    state, homes = installation.load(data), installation.agent_homes(data)
    names = _named(agent) or list(AGENTS)
    problems = []
    for name in names:
        for home in sorted({homes[name], *map(Path, state.hooked.get(name, ()))}):
            try:
                _unhook(name, home, dry_run)
            except (RashomonError, OSError) as error:
                problems.append(str(error))
        state.homes.pop(name, None)
        if not problems:
            state.hooked.pop(name, None)
    if dry_run:
        print("Would leave the daemon running." if state.homes else "Would remove the service and stop the daemon.")
    elif not state.homes:
        if state.service:
            service.manager().disable()
            print(f"Service: removed {tilde(Path(state.service))}")
        state.service = None
        control.stop(data)
    if data.root.is_dir() and not dry_run:
        installation.save(data, state)
    if problems:
        raise RashomonError(" ".join(problems))
    if not state.homes and not dry_run:
        kept = f" The record stays in {tilde(data.root)}; delete that folder to erase it." if data.root.is_dir() else ""
        print(f"rashomon is uninstalled.{kept}")
