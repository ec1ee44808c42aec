"""Loading a session with all the snapshots that tell its story, those from before it was forked included."""

import msgspec

from rashomon.history import timeline
from rashomon.record.library import Library, Located
from rashomon.session.model import Session
from rashomon_store.journal import SessionKey


class History(msgspec.Struct, frozen=True):
    located: Located
    session: Session
    ancestors: tuple[str, ...] = ()  # the nearest first


def load(library: Library, located: Located, descendants: frozenset[str] = frozenset()) -> History:
    session = library.load(located)
    session.snapshots, session.asides = timeline.settled(session.snapshots), timeline.settled(session.asides)
    origin = session.forked_from
    if not origin or origin in descendants:
        return History(located, session)
    at = library.at(SessionKey(session.agent, origin))
    if not (at.path or (at.recorded and at.recorded.count)):
        return History(located, session)
    parent = load(library, at, descendants | {session.id})
    session.snapshots[:0] = timeline.inherited(session, parent.session.snapshots)
    session.asides[:0] = timeline.inherited(session, parent.session.asides)
    return History(located, session, (origin, *parent.ancestors))
