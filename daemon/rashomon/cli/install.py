import difflib
import os
import shutil
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from rashomon.agents import AGENTS
from rashomon.cli.common import DryRunOption, agent_named, tilde
from rashomon.config import decode_text
from rashomon.record import installation
from rashomon.record.library import Library
from rashomon.setup import clients, control, hooks, service, shim, slash
from rashomon.setup.settings_file import SettingsFile
from rashomon.text import clean, plural
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir, config_file
from rashomon_store import database

AgentsOption = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="NAME", help=f"Only this agent: {', '.join(AGENTS)}. May be repeated."),
]


def _named(agents: list[str] | None) -> list[str]:
    return list(dict.fromkeys(map(agent_named, agents or [])))


def _show_change(settings: SettingsFile) -> None:
    before, after = (decode_text(raw or b"").splitlines() for raw in (settings.original, settings.render()))
    for line in difflib.unified_diff(before, after, str(settings.path), str(settings.path), n=0, lineterm=""):
        print(clean(line))


def _present(name: str, home: Path) -> bool:
    return AGENTS[name].always_installed or home.is_dir() or shutil.which(AGENTS[name].program) is not None


def _new_enough(names: list[str], homes: dict[str, Path]) -> tuple[list[str], list[str]]:
    """The agents that hooks will not harm, and why the others are left alone."""
    safe, refusals = [], []
    for name in names:
        oldest = hooks.hook_setup(name).oldest_safe
        found = clients.version(name, homes[name]) if oldest else None
        if harm := clients.too_old(name, found):
            hooked = "shim.pyc" in str(hooks.settings_file(name, homes[name]).content.get("hooks"))
            undo = f" They have hooks from an earlier install: run `rashomon uninstall --agent {name}` now." * hooked
            refusals.append(f"{harm}, so its settings were not changed.{undo}")
            continue
        safe.append(name)
        if oldest and not found:
            print(f"{AGENTS[name].title}'s version is unknown. Before {oldest}, these hooks switch off its settings.")
    return safe, refusals


def _agents_to_hook(asked: list[str] | None, homes: dict[str, Path]) -> list[str]:
    """Says which are too old, and refuses if all are."""
    names = _named(asked) or [name for name in AGENTS if _present(name, homes[name])]
    names, refusals = _new_enough(names, homes)
    if not names:
        raise RashomonError(" ".join(refusals))
    for refusal in refusals:
        print(refusal, file=sys.stderr)
    return names


def _with_hooks(data: DataDir, homes: dict[str, Path], names: list[str], asked: bool) -> dict[str, SettingsFile]:
    """Each agent's settings, not yet saved. A file that only its own client can read does not hold up the rest."""
    files = {}
    for name in names:
        try:
            settings = hooks.settings_file(name, homes[name])
            hooks.add(settings, data, name)
            slash.add_hook(settings, data, name, homes[name])
        except RashomonError as error:
            if asked or not hooks.hook_setup(name).may_hold_comments:
                raise
            print(f"{AGENTS[name].title}: no hooks added. {clean(str(error))}", file=sys.stderr)
        else:
            files[name] = settings
    return files


def _preview(data: DataDir, files: dict[str, SettingsFile], service_file: Path | None) -> None:
    for settings in files.values():
        _show_change(settings) if settings.changed else print(f"{tilde(settings.path)} already has the hooks.")
    print(f"Would put the shim in {tilde(data.root)} and start the daemon", end="")
    print(f" from {tilde(service_file)}." if service_file else ", with no service.")


def _hook(name: str, home: Path, settings: SettingsFile, state: installation.Installation) -> None:
    """Saves the agent's settings and slash command, and notes in `state` where they are."""
    changed = settings.changed
    settings.save()
    state.hooked[name] = sorted({*state.hooked.get(name, ()), str(home)})
    usual = str(AGENTS[name].home({"HOME": str(Path.home())}))
    state.homes[name] = usual if usual in state.hooked[name] else str(home)
    state.installed[name] = time.time_ns() if changed else state.installed.get(name, time.time_ns())
    print(f"{AGENTS[name].title}: hooks {'added to' if changed else 'already in'} {tilde(settings.path)}")
    if news := slash.write_file(name, home):
        print(f"{AGENTS[name].title}: {news}")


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
    names = _agents_to_hook(agent, homes)
    files = _with_hooks(data, homes, names, asked=bool(agent))
    manager = service.manager()
    as_service = not no_service and manager.available()
    if dry_run:
        _preview(data, files, manager.path() if as_service else None)
        return

    state = installation.load(data.create())
    earlier = dict(state.homes), state.config, state.service
    if not shim.is_current(data):
        shim.put_in_place(data)
    advices = [hooks.hook_setup(name).advice for name, settings in files.items() if settings.changed]
    for name, settings in files.items():
        _hook(name, homes[name], settings, state)
    state.config = str(config_file())
    if as_service and service.set_up(manager, data):
        state.service = str(manager.path())
        print(f"Service: {tilde(manager.path())}")
    elif not no_service:
        state.service = str(manager.path()) if service.is_written(manager, data) else None
        why = f"{manager.name} refused the service" if as_service else f"No {manager.name} user session answered"
        print(f"{why}, so after a reboot run: rashomon daemon start")
    installation.save(data, state)
    running, started = control.start(data)
    if not started and earlier != (state.homes, state.config, state.service):
        running = control.restart(data)
    print(f"Daemon: running (pid {running.pid}), recording to {tilde(data.root)}")
    for advice in filter(None, advices):
        print(f"\n{advice}")
    print("\nUse your agent as before. An honest turn prints nothing.\n`rashomon report` shows the record.")
    _offer_import(data)


def _offer_import(data: DataDir) -> None:
    with Library(data) as library:
        kept = {each.key for each in library.journal.sessions()} if library.journal else set()
        earlier = [key.agent for key, _ in library.files(known=kept)]
    if earlier:
        print(f"\n`rashomon import` keeps a redacted copy of your {plural(len(earlier), 'earlier session')}.")
    if "claude-code" in earlier:
        print("Claude Code deletes its own after 30 days.")


def _unhook(name: str, home: Path, dry_run: bool) -> None:
    settings = hooks.settings_file(name, home)
    slash.remove_hook(settings, name)
    hooks.remove(settings)
    if not dry_run:
        slash.remove_file(name, home)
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
        if state.service or service.is_written(service.manager(), data):
            service.manager().disable()
            print(f"Service: removed {tilde(service.manager().path())}")
        state.service = None
        control.stop(data)
    if data.root.is_dir() and not dry_run:
        installation.save(data, state)
    if problems:
        raise RashomonError(" ".join(problems))
    if not state.homes and not dry_run:
        kept = f" The record stays in {tilde(data.root)}; delete that folder to erase it." if data.root.is_dir() else ""
        print(f"rashomon is uninstalled.{kept}")
