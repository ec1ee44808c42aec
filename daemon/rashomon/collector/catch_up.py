"""Sending every finished turn that the journal has and the collector has not been sent."""

import random
import time

from rashomon.collector.outbox import Outbox
from rashomon.collector.sending import NotSentError, Sender
from rashomon.collector.spans import traces
from rashomon.config import Otlp
from rashomon.record.library import Library
from rashomon.session.model import Session, Turn
from rashomon_protocol.errors import RashomonError
from rashomon_store.journal import Recorded

_ABANDONED = 3600 * 10**9  # a turn that has been silent this long will not get its ending


def catch_up(library: Library, settings: Otlp, outbox: Outbox, since: int) -> None:
    sender, problem = Sender(settings), None
    recorded = [each for each in (library.journal.sessions() if library.journal else ()) if each.count]
    outbox.keep_only(each.key for each in recorded)
    active = [each for each in recorded if each.last_hook and each.last_hook >= since]
    random.shuffle(active)  # so that one which the collector always refuses does not hold up the rest
    for each in active:
        try:
            _send_session(library, sender, outbox, each, since)
        except NotSentError:
            raise
        except (RashomonError, OSError) as error:
            problem = f"session {each.id} cannot be read: {error}"
    if problem:
        raise RashomonError(problem)


def _send_session(library: Library, sender: Sender, outbox: Outbox, recorded: Recorded, since: int) -> None:
    sent, config = outbox.sent(recorded.key), library.settings.user()
    if sent.head == recorded.head or config.never_records(recorded.cwd):
        return
    session, auditor = library.audit(library.at(recorded.key))
    abandoned = time.time_ns() - recorded.updated > _ABANDONED
    due, waiting = [], False
    for turn, spans in traces(session, auditor, config):
        if not (abandoned or _is_finished(session, turn)):
            waiting = True
        elif spans[-1].end >= since:
            due += [span for span in spans if span.edition not in sent.editions]
    for batch in sender.send(due):
        sent.editions.update(span.edition for span in batch)
        outbox.save(recorded.key, sent)
    if not waiting:
        sent.head = recorded.head
        outbox.save(recorded.key, sent)


def _is_finished(session: Session, turn: Turn) -> bool:
    if turn.id != session.leaf or turn.error or turn.interrupted:
        return True
    last_call = max((call.started for call in turn.calls if not call.agent_id), default=0)
    return any(message.closing and not message.agent_id and message.at > last_call for message in turn.messages)
