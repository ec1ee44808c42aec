import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from rashomon.cli.common import JsonOption, print_json
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir

if TYPE_CHECKING:
    from rashomon.record.library import Library
    from rashomon_store.journal import SessionKey

DEFAULT = "default"


def limit(
    usd: Annotated[
        str | None,
        typer.Argument(
            metavar="[USD|off|default]",
            help="Dollars, or off. `default` drops a session's own limit. Omit it to see the limit.",
            show_default=False,
        ),
    ] = None,
    session: Annotated[
        str | None, typer.Option("--session", metavar="SESSION", help="For this session only: an id or a prefix.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Stop any session once it has spent this much, subagents included.

    Examples: `rashomon cost limit 5`, `rashomon cost limit 20 --session 3f2a`, `rashomon cost limit off`
    """
    from rashomon.costs.limits import OFF, Limits, parse_usd, set_general
    from rashomon.record import installation
    from rashomon.record.library import Library

    word = None if usd is None else usd.lower()
    wanted = None if usd is None or word in (OFF, DEFAULT) else parse_usd(usd)
    with Library() as library:
        library.config("")  # a file that does not read is not edited
        limits = Limits(library.data)
        key = None if session is None else _session_to_limit(library, session, needs_brakes=bool(wanted))
        if key and word == DEFAULT:
            limits.clear(key)
        elif key and word:
            limits.set(key, wanted)
        elif word:
            set_general(library.settings.user_file, wanted)
        config = library.config("")
        now = limits.of(key, config) if key else config.cost.limit_usd
        obstacle = _obstacle(library.data) if now else None
        unbraked = _without_brakes([key.agent] if key else installation.load(library.data).homes)
        if key and unbraked:
            now = obstacle = None
    if as_json:
        print_json({"limit_usd": now, "session": key.id if key else None, "enforced": bool(now and not obstacle)})
    else:
        _print_limit(key, now, unbraked, obstacle)


def _session_to_limit(library: "Library", selector: str, needs_brakes: bool) -> "SessionKey":
    from rashomon.agents.control import brakes

    key = library.locate(selector).key
    if not key.agent:
        raise RashomonError(f"{selector} is not a session that an agent can continue, so it cannot have a limit")
    if needs_brakes:
        brakes(key.agent)  # refuses an agent that has none
    return key


def _without_brakes(agents: Iterable[str]) -> list[str]:
    from rashomon.agents import AGENTS

    return [AGENTS[name].title for name in agents if name in AGENTS and not AGENTS[name].brakes]


def _print_limit(key: "SessionKey | None", now: float | None, unbraked: list[str], obstacle: str | None) -> None:
    from rashomon.costs.spend import amount
    from rashomon.text import excerpt

    whom = f"Session {excerpt(key.id)}" if key else "Each session"
    print(f"{whom} stops at {amount(now)} (API-equivalent)." if now else f"{whom} runs without a limit.")
    if now and unbraked:
        print(f"It does not apply to {' or '.join(unbraked)}, which rashomon cannot stop.", file=sys.stderr)
    if obstacle:
        print(f"The limit is not enforced now: {obstacle}", file=sys.stderr)


def _obstacle(data: DataDir) -> str | None:
    from rashomon.server import client
    from rashomon_store.pauses import paused_since

    if not data.shim.exists():
        return "the hooks are not installed. Run: rashomon install"
    if not client.status(data):
        return "the daemon is down. Run: rashomon daemon start"
    return "recording is paused. Run: rashomon resume" if paused_since(data) else None
