"""Checks on an installation, each with the command that mends it."""

import os
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from rashomon import config
from rashomon.agents import AGENTS
from rashomon.collector.outbox import Outbox
from rashomon.history import access
from rashomon.record import installation
from rashomon.record.library import Library
from rashomon.record.project import find_root
from rashomon.server import client, lock
from rashomon.setup import clients, hooks, service
from rashomon.setup.retention import stored_bytes
from rashomon.setup.settings_file import SettingsFile
from rashomon.text import plural
from rashomon.views.labels import is_dated
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.frames import Frame
from rashomon_protocol.paths import DataDir
from rashomon_store import database, pauses, recovery, spool
from rashomon_store.journal import Journal, SessionKey

_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"))
_LOW_DISK = 100 << 20
_FILE_LAG = 600 * 10**9  # a session file may be written this long after its last hook, by an idle client
_MOST_FILES_READ = 20


class Check(msgspec.Struct, frozen=True):
    name: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


def _ago(moment: int) -> str:
    seconds = max(0, time.time_ns() - moment) // 10**9
    size, unit = next(((size, unit) for size, unit in _UNITS if seconds >= size), (1, "second"))
    return f"{plural(seconds // size, unit)} ago"


def _shim(data: DataDir) -> Check:
    command = hooks.shim_arguments(data, "claude-code", "StatusLine")  # the one event that is never recorded
    with suppress(subprocess.TimeoutExpired, OSError):
        if not subprocess.run(command, input=b"{}", capture_output=True, timeout=10).returncode:
            return Check("shim", "ok", "runs")
    return Check("shim", "problem", "does not run, so nothing is recorded", "rashomon install")


def _last_hooks(data: DataDir) -> dict[str, int]:
    last: dict[str, int] = {}
    with suppress(RashomonError, sqlite3.Error, OSError):
        if data.journal.exists():
            with Journal(data.journal) as journal:
                for session in journal.sessions():
                    # Hooks that were heard but not stored leave a row with no file.
                    heard = 0 if session.path or session.erased_why in ("forgotten", "expired") else session.updated
                    last[session.agent] = max(last.get(session.agent, 0), session.last_hook or heard)
    for path in spool.Spool(data.spool).files():
        for frame in spool.read(path):
            if isinstance(frame, Frame):
                last[frame.agent] = max(last.get(frame.agent, 0), frame.time)
    return last


def _due_a_hook(library: Library, key: SessionKey, path: Path) -> int:
    """When the session last did something that should be on record, or 0."""
    from rashomon.record.sources import from_file

    moment = path.stat().st_mtime_ns
    with suppress(RashomonError):
        session = from_file(path)
        if library.settings.user().never_records(session.cwd):
            return 0
        # A fork or a compressed file is newer than what it holds, and the person's own `!` commands send no hook.
        answered = max((usage.time for usage in session.usage.values()), default=session.updated)
        moment = min(moment, answered) if is_dated(answered) else moment
    recorded = library.journal.session(key) if library.journal else None
    if recorded and (recorded.excluded or recorded.erased_why == "excluded"):
        return 0
    return 0 if any(start <= moment <= end for start, end in pauses.intervals(library.data)) else moment


def _unheard(data: DataDir, agent: str, home: Path, since: int) -> int | None:
    """When a session ran, if one that should have sent hooks has since then."""
    files = []
    for path in AGENTS[agent].session_files(home):
        with suppress(OSError):
            files.append((path.stat().st_mtime_ns, path))
    with Library(data) as library:
        for modified, path in sorted(files, reverse=True)[:_MOST_FILES_READ]:
            key = SessionKey(agent, AGENTS[agent].session_id(path))
            with suppress(RashomonError, sqlite3.Error, OSError):
                if modified > since and (moment := _due_a_hook(library, key, path)) > since:
                    return moment
    return None


def _switched_off_in(user: SettingsFile, agent: str) -> Path | None:
    """The strongest file that has a say decides."""
    folders = dict.fromkeys((os.getcwd(), find_root(os.getcwd())))
    for path in [*(Path(f, name) for f in folders for name in hooks.hook_setup(agent).project_files), user.path]:
        with suppress(RashomonError, OSError):
            if (off := SettingsFile(path).content.get("disableAllHooks")) is not None:
                return path if off else None
    return None


def _agent(data: DataDir, name: str, home: Path, installed: int, last_hook: int) -> Check:
    label = f"{AGENTS[name].title} hooks"
    if hooks.hook_setup(name).oldest_safe and (harm := clients.too_old(name, clients.version(name, home))):
        return Check(label, "problem", harm, f"upgrade it; until then: rashomon uninstall --agent {name}")
    try:
        settings = hooks.settings_file(name, home)
        missing = hooks.missing_events(settings, data, name)
    except (RashomonError, OSError) as error:
        return Check(label, "problem", str(error), f"mend that file, then: rashomon install --agent {name}")
    if missing:
        which = "" if len(missing) == len(hooks.hook_setup(name).events) else f" for {', '.join(missing)}"
        return Check(label, "problem", f"not in {settings.path}{which}", f"rashomon install --agent {name}")
    if path := _switched_off_in(settings, name):
        return Check(
            label, "problem", f'switched off by "disableAllHooks" in {path}', f'remove "disableAllHooks" from {path}'
        )
    if switch := hooks.hook_setup(name).switched_off(settings.content):
        return Check(label, "problem", "switched off", f"remove {switch} from {settings.path}")
    if active := _unheard(data, name, home, max(installed, last_hook and last_hook + _FILE_LAG)):
        detail = f"in place but not firing: a session ran {_ago(active)} and sent nothing"
        return Check(label, "problem", detail, hooks.hook_setup(name).if_silent)
    if (command := hooks.hook_setup(name).slash_command) and not (home / command.file).exists():
        return Check(label, "note", f"in place, but /{command.name} is not set up", f"rashomon install --agent {name}")
    if not last_hook:
        return Check(label, "note", "in place, but have not fired yet", hooks.hook_setup(name).if_silent)
    return Check(label, "ok", f"in place, last fired {_ago(last_hook)}")


def _daemon(data: DataDir) -> Check:
    if not (holder := lock.holder(data)):
        return Check("daemon", "problem", "not running, so there are no recaps", "rashomon daemon start")
    if client.is_walled_off(data):
        return Check(
            "daemon", "note", f"pid {holder.pid} is {client.WALLED_OFF}", "run doctor in a terminal of your own"
        )
    if not (status := client.status(data)):
        return Check("daemon", "problem", f"pid {holder.pid} does not answer", "rashomon daemon restart")
    if status.problem:
        return Check("daemon", "problem", status.problem, f"see {data.log}, then: rashomon daemon restart")
    if lock.this_build().newer_than(holder.build):
        return Check("daemon", "problem", f"an older build ({status.version}) is running", "rashomon daemon restart")
    client.sync(data)
    return Check("daemon", "ok", f"running, pid {status.pid}")


def _spool(data: DataDir) -> Check:
    waiting = spool.Spool(data.spool)
    if waiting.is_empty():
        return Check("spool", "ok", "empty")
    lost = "; some could not be written at all" if waiting.losses() else ""
    return Check(
        "spool", "problem", f"{waiting.size():,} bytes of events wait for the daemon{lost}", "rashomon daemon start"
    )


def _store(data: DataDir) -> Iterator[Check]:
    if done := recovery.last_recovery(data.journal):
        lost = "an unknown number" if done.lost is None else f"{done.lost:,}"
        detail = (
            f"the journal was damaged {_ago(done.time)}; recovered {plural(done.records, 'record')} of "
            f"{plural(done.sessions, 'session')}, and {lost} were lost"
        )
        if os.path.exists(done.set_aside):
            yield Check("recovery", "note", f"{detail}. The old file is {done.set_aside}", "rashomon import")
    if not data.journal.exists():
        return
    try:
        with Journal(data.journal) as journal:
            sessions = [session for session in journal.sessions() if session.count]
            for root, remedy in access.refused(journal):
                yield Check("snapshots", "problem", f"none: the daemon is not permitted to read {root}", remedy)
        if recovery.is_damaged(data.journal):
            raise sqlite3.DatabaseError("it fails SQLite's own check")
    except database.NewerStoreError as error:
        yield Check("store", "problem", str(error), "upgrade rashomon")
    except sqlite3.Error as error:
        yield Check("store", "problem", f"{data.journal} cannot be used: {error}", "rashomon daemon restart --recover")
    else:
        yield Check("store", "ok", f"{plural(len(sessions), 'session')}, {stored_bytes(data) / 1e6:,.1f} MB")
    if client.is_walled_off(data):  # a sandbox has its own view of the disk
        return
    disk = os.statvfs(data.root)
    if disk.f_flag & os.ST_RDONLY:
        yield Check("disk", "problem", f"{data.root} is on a read-only disk", "make it writable")
    elif (free := disk.f_bavail * disk.f_frsize) < _LOW_DISK:
        yield Check("disk", "problem", f"only {free / 1e6:,.0f} MB free in {data.root}", "free some space; rashomon gc")


def _collector(data: DataDir) -> Check:
    if problem := Outbox(data).problem():
        return Check("collector", "problem", problem, "mend that; the turns are kept, and go at the next attempt")
    return Check("collector", "ok", "finished turns are sent, and no attempt is failing")


def run_checks(data: DataDir) -> list[Check]:
    state, homes = installation.load(data), installation.agent_homes(data)
    checks = [_shim(data), _daemon(data), _spool(data)]
    last_hooks = _last_hooks(data)
    for name in AGENTS:
        if name in state.homes or (not state.homes and AGENTS[name].always_installed):
            checks.append(_agent(data, name, homes[name], state.installed.get(name, 0), last_hooks.get(name, 0)))
        elif homes[name].is_dir():
            checks.append(
                Check(f"{AGENTS[name].title} hooks", "note", "not installed", f"rashomon install --agent {name}")
            )
    if state.service:
        current = service.is_current(service.manager(), data)
        detail = "starts the daemon at login" if current else "is missing, or starts another installation"
        checks.append(Check("service", "ok" if current else "problem", detail, None if current else "rashomon install"))
    checks += _store(data)
    try:
        if config.load(os.getcwd()).config.otlp:
            checks.append(_collector(data))
    except RashomonError as error:
        checks.append(Check("config", "problem", str(error), "mend that file"))
    if since := pauses.paused_since(data):
        checks.append(Check("recording", "problem", f"paused {_ago(since)}", "rashomon resume"))
    if not state.homes:
        checks.append(Check("rashomon", "note", "is not installed; one command sets it all up", "rashomon install"))
    return checks
