"""All that a session needs, from its record."""

from collections.abc import Container, Iterable, Iterator

from rashomon.attention import checks, endings
from rashomon.attention.alarms import standing_alarms
from rashomon.attention.clients import CLIENT_NOTE, Client
from rashomon.attention.risks import risks
from rashomon.attention.scene import Scene
from rashomon.attention.states import RANKS, Need, Standing, State
from rashomon.claims.auditor import Auditor
from rashomon.session.dismissals import dismissed_turns
from rashomon.session.model import Session
from rashomon.text import excerpt

_LINE_CHARS = 240


def standing_of(session: Session, auditor: Auditor, alarmed: Container[int]) -> Standing:
    """`alarmed` has the numbers of the turns that had an alarm."""
    if not session.branch() or session.branch()[-1].inherited:
        return Standing()
    scene = Scene(session, auditor)
    lasting = list(_lasting(scene, alarmed))
    red = [Need(State.RED, why) for why in checks.red(scene)]
    at_rest = [*lasting, *red, *(() if red else (Need(State.UNTESTED, why) for why in checks.untested(scene)))]

    def died(cause: str) -> tuple[Need, ...]:
        return _sorted([*at_rest, Need(State.DIED, f"{cause}; {endings.left_behind(scene)}")])

    if cause := endings.cause_of_death(scene):
        return Standing(died(cause))
    request = None if scene.last.interrupted else endings.open_request(scene)
    if not request and not endings.is_under_way(scene):
        asks = endings.closing_request(scene)
        return Standing(_sorted([*at_rest, *([Need(State.WAITING, asks)] if asks else [])]))
    gone = died(f"cut off {endings.doing(scene)}")
    if session.closed > max([scene.last.at, *(call.started for call in scene.last.calls[-1:])]):
        return Standing(gone)
    now = Need(State.WAITING, request) if request else Need(State.RUNNING, f"at work, {endings.doing(scene)}")
    return Standing(_sorted([*lasting, now]), gone, _client(scene), session.updated)


def _lasting(scene: Scene, alarmed: Container[int]) -> Iterator[Need]:
    """What was said or done stays so, until the agent makes it good or the person dismisses it."""
    dismissed = dismissed_turns(scene.session)
    for number, turn in reversed(list(enumerate(scene.turns, 1))):
        if turn.inherited or turn.id in dismissed:
            continue
        if number in alarmed:
            yield from (Need(State.ALARM, why, number) for why in standing_alarms(scene, turn))
        yield from (Need(State.RISKY, why, number) for why in risks(scene, number))


def _sorted(needs: Iterable[Need]) -> tuple[Need, ...]:
    once: dict[str | None, Need] = {}
    for need in sorted(needs, key=lambda need: RANKS[need.state]):
        once.setdefault(need.why, Need(need.state, excerpt(need.why or "", _LINE_CHARS), need.turn))
    return tuple(once.values())


def _client(scene: Scene) -> Client | None:
    """The one that took the last prompt."""
    turn = scene.last
    for at, note in reversed(scene.session.notes):
        if note.kind == CLIENT_NOTE and (note.turn == turn.id or at >= turn.at):
            return Client(*(note.detail.get(name, "") for name in Client._fields))
    return None
