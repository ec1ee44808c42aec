"""Turns whose alarms the person has set aside. Each choice is a note in the journal, and the last one holds."""

from rashomon.session.model import Session
from rashomon_protocol.records import Note

_DISMISS, _UNDO = "dismiss", "dismiss-undo"


def dismissal(turn: str, reason: str, undo: bool = False) -> Note:
    return Note(_UNDO if undo else _DISMISS, turn, {"reason": reason} if reason else {})


def dismissed_turns(session: Session) -> dict[str, str]:
    """The reason given for each turn, which may be empty."""
    last = {note.turn: note for _, note in session.notes if note.turn and note.kind in (_DISMISS, _UNDO)}
    return {turn: note.detail.get("reason", "") for turn, note in last.items() if note.kind == _DISMISS}
