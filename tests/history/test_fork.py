"""Forks of every captured session, read back."""

import pytest

from rashomon.history import fork
from rashomon.history.lineage import History
from rashomon.record.library import Library
from rashomon_protocol.errors import RashomonError
from support.captured import FOLDERS, install_captures

UNMARKED = ("old-0.29", "old-0.47", "old-0.77", "old-migrated")  # Codex files that do not mark their turns
NEVER_FORKED = ("copilot", "gemini")


def story(turns):
    return [(turn.prompt, [call.id for call in turn.calls if not (call.agent_id or call.by_person)]) for turn in turns]


@pytest.mark.parametrize("capture", FOLDERS)
def test_a_fork_after_each_turn_holds_that_much_and_no_more(machine, capture):
    for path in install_captures(machine, capture):
        original = path.read_bytes()
        with Library() as library:
            history = History(located := library.locate(str(path)), library.load(located))
            turns = history.session.branch()
            for number, turn in enumerate(turns, 1):
                try:
                    made = fork.prepare(library, history, turn)
                except RashomonError as refusal:
                    assert capture.startswith(UNMARKED) or (
                        located.key.agent in NEVER_FORKED and "cannot write a session" in str(refusal)
                    )
                    continue
                fork.write(library, history, made, turn)
                forked = library.load(library.locate(made.session))
                assert story(forked.branch()) == story(turns[:number])
                assert all(usage.inherited for usage in forked.usage.values())
        assert path.read_bytes() == original
