"""What the daemon says when a turn ends: the recap, the gate, and word on background runs."""

from rashomon.agents import AGENTS
from rashomon.claims.verdicts import Judgement, Review
from rashomon.record.installation import agent_homes
from rashomon.server.live import LiveSession
from rashomon.views import recap
from rashomon_protocol.hooks import Hook
from rashomon_protocol.records import Note
from rashomon_store.journal import SessionKey

# Notes in the journal, so that a restart neither repeats nor forgets these.
GATE, WAITING, SETTLED = "gate", "waiting", "settled"


def _slash_command(live: LiveSession) -> str | None:
    """The name of rashomon's command in the session's client, if it has been set up there."""
    command = AGENTS[live.key.agent].setup.slash_command
    return command.name if command and command.is_in(agent_homes(live.ingest.data)[live.key.agent]) else None


class TurnEnds:
    def __init__(self) -> None:
        self._waiting: dict[SessionKey, list[tuple[str, Judgement]]] = {}

    def release(self, key: SessionKey) -> None:
        self._waiting.pop(key, None)

    def _waiting_claims(self, live: LiveSession) -> list[tuple[str, Judgement]]:
        """Claims whose evidence was still running, each with its turn."""
        if live.key not in self._waiting:
            notes = [note for _, note in live.session.notes]
            done = {note.detail.get("call") for note in notes if note.kind == SETTLED}
            calls = {note.detail.get("call"): note.turn for note in notes if note.kind == WAITING}
            turns = {turn for call, turn in calls.items() if call not in done and turn in live.session.turns}
            self._waiting[live.key] = [
                (message.turn, judgement)
                for turn in turns
                for message in live.session.turns[turn or ""].messages
                if message.closing and not message.agent_id
                for judgement in live.auditor.review(message).judgements
                if (judgement.late or judgement.is_waiting)
                and judgement.call
                and judgement.call.id in calls.keys() - done
            ]
        return self._waiting[live.key]

    def settled(self, live: LiveSession) -> str | None:
        """Speaks once about each waiting claim whose run has since ended badly."""
        waiting, ended = [], {}
        for turn, judgement in self._waiting_claims(live):
            if (outcome := live.auditor.settle(judgement)) and judgement.call:
                ended[judgement.call.id, judgement.claim.kind] = outcome
            else:
                waiting.append((turn, judgement))
        self._waiting[live.key] = waiting
        for call in {call for call, _ in ended}:
            live.remember(Note(SETTLED, detail={"call": call}))
        failed = [judgement for judgement in ended.values() if judgement.reason != "no-result"]
        if any(judgement.alarm for judgement in failed):
            live.last_verdict = "FLAGGED"
        return recap.late_recap(failed, live.config.recap.level, live.key.id)

    def _gate(self, live: LiveSession, review: Review) -> str | None:
        turn = review.message.turn
        reason = recap.gate_reason(review)
        if not reason or any(note.kind == GATE and note.turn == turn for _, note in live.session.notes):
            return None
        live.remember(Note(GATE, turn))
        return reason

    def reply(self, live: LiveSession, hook: Hook, has_message: bool, may_block: bool) -> tuple[list[str], str | None]:
        """Lines for the person, and a reason to hand back to the agent."""
        waiting = self._waiting_claims(live)
        shown = reason = None
        if has_message and (message := live.builder.latest_closing()):
            review, settings = live.auditor.review(message), live.config.recap
            live.last_verdict = recap.status_word(review)
            for judgement in filter(recap.is_waiting, review.judgements):
                waiting.append((message.turn, judgement))
                live.remember(Note(WAITING, message.turn, {"call": judgement.call.id if judgement.call else ""}))
            shown = recap.recap(review, settings.level, live.key.id)
            command = shown and _slash_command(live)
            shown = recap.with_command(shown, command) if shown and command else shown
            if settings.gate and may_block and not hook.retry:
                reason = self._gate(live, review)
        # Last, so that a late alarm outlasts this message's word in the status line.
        return [text for text in (shown, self.settled(live)) if text], reason
