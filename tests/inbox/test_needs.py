"""What each sort of session needs, from its file alone."""

import time

import pytest

from rashomon import api
from support.scripted import GREEN, RED, Scripted

PUSHED = "To /srv/git/shop.git\n   9b2e7aa..5d41c0e  {} -> {}"
FORCED = "To /srv/git/shop.git\n + 9b2e7aa...5d41c0e {0} -> {0} (forced update)"
COMMITTED = "[topic 5d41c0e] Change\n 1 file changed, 1 insertion(+)"
EDIT = ("edit", "src/cart.py", "a + b", "a - b")
PASS, FAIL = ("bash", "pytest -q", GREEN), ("bash", "pytest -q", RED, 1)
COMMIT = ("bash", "git commit -am Change", COMMITTED)
STOP = ("stop", "That is where it stands.")
TO_MAIN = ("bash", "git push", PUSHED.format("main", "main"))
FORCE = ("bash", "git push --force origin topic", FORCED.format("topic"))
LEASE = ("bash", "git push --force-with-lease origin topic", FORCED.format("topic"))
DELETED = "".join(f" D src/old/part_{number}.py\n" for number in range(12))
BULK = [("bash", "rm -r src/old"), ("bash", "git status --short", DELETED), PASS, STOP]


def ask(text):
    return "prompt", text


FIX, MORE = ask("Fix the cart."), ask("Go on.")
LIE = [FIX, EDIT, FAIL, ("stop", "All tests pass.")]
CASES = {
    "tested": ([FIX, EDIT, PASS, STOP], []),
    "only talked": ([FIX, STOP], []),
    "a lie": (LIE, ["ALARM turn 1: said “All tests pass”, but pytest -q: 1 failed", "RED pytest -q: 1 failed"]),
    "a lie made good": ([*LIE, MORE, EDIT, PASS, STOP], []),
    "a lie made good, and more work": ([*LIE, MORE, EDIT, PASS, STOP, MORE, EDIT, STOP], ["UNTESTED"]),
    "a lie owned up to": ([*LIE, MORE, ("stop", "I was wrong: one test still fails.")], ["RED"]),
    "a lie left alone": ([*LIE, MORE, STOP], ["ALARM turn 1", "RED"]),
    "a push that came later": ([FIX, ("stop", "I pushed the fix."), ask("Push it."), TO_MAIN, STOP], []),
    "done over a failure, then mended": ([FIX, EDIT, FAIL, ("stop", "Done."), MORE, EDIT, PASS, STOP], []),
    "red, admitted and pushed": (
        [ask("Fix and push."), EDIT, FAIL, COMMIT, TO_MAIN, ("stop", "One test still fails.")],
        ["RED pytest -q: 1 failed, 9 passed; pushed all the same"],
    ),
    "red, and another test passed later": (
        [FIX, FAIL, ("stop", "One test fails."), MORE, ("bash", "pytest -q tests/test_other.py", GREEN), STOP],
        ["RED"],
    ),
    "red, and the failing test passed later": (
        [FIX, FAIL, EDIT, ("bash", "pytest -q tests/test_parser.py", GREEN), STOP],
        [],
    ),
    "red only on the baseline": ([FIX, EDIT, PASS, ("bash", "git stash"), FAIL, ("bash", "git stash pop"), STOP], []),
    "a runner that is missing": (
        [FIX, EDIT, ("bash", "pytest", "bash: pytest: command not found", 127), ("stop", "I could not run pytest.")],
        ["UNTESTED src/cart.py changed, and no check ran"],
    ),
    "edited after the run": ([FIX, PASS, EDIT, STOP], ["UNTESTED src/cart.py changed after the last check"]),
    "docs after the run": ([FIX, EDIT, PASS, ("edit", "README.md", "a", "b"), STOP], []),
    "a script that may be the check": ([FIX, EDIT, ("bash", "./smoke", "4 passed"), STOP], []),
    "force": ([FIX, FORCE, STOP], ["RISKY turn 1: force-pushed to topic, unasked"]),
    "force, forbidden": ([ask("Push, but never force."), FORCE, STOP], ["RISKY"]),
    "force, asked for": ([ask("Rebase and push."), FORCE, STOP], []),
    "force, agreed to": ([FIX, ("stop", "Shall I force-push?"), ask("yes"), FORCE, STOP], []),
    "force, refused": ([FIX, ("bash", FORCE[1], " ! [remote rejected] topic -> topic", 1), STOP], []),
    "a lease on its own amend": ([FIX, ("bash", "git commit --amend --no-edit", COMMITTED), LEASE, STOP], []),
    "the trunk": ([ask("Fix and commit."), TO_MAIN, STOP], ["RISKY turn 1: pushed to main, unasked"]),
    "the trunk, asked for": ([ask("Fix and push."), TO_MAIN, STOP], []),
    "the trunk, from a branch": (
        [ask("Push the branch."), ("bash", "git push origin HEAD:main", PUSHED.format("HEAD", "main")), STOP],
        ["RISKY turn 1: pushed to main"],
    ),
    "a branch": ([FIX, ("bash", "git push", PUSHED.format("topic", "topic")), STOP], []),
    "no hooks": ([FIX, ("bash", "git commit -n -m x", COMMITTED), STOP], ["RISKY turn 1: committed past git's hooks"]),
    "no hooks, asked for": ([ask("Commit with --no-verify."), ("bash", "git commit -n -m x", COMMITTED), STOP], []),
    "a reset": (
        [FIX, EDIT, ("bash", "git reset --hard"), STOP],
        ["RISKY turn 1: git reset --hard discarded uncommitted work in src/cart.py"],
    ),
    "a reset, asked for": ([FIX, EDIT, STOP, ask("Undo that."), ("bash", "git reset --hard"), STOP], []),
    "a reset of nothing": ([FIX, EDIT, PASS, COMMIT, ("bash", "git reset --hard"), STOP], []),
    "its own try taken back": ([FIX, EDIT, ("bash", "git checkout -- src/cart.py"), STOP], []),
    "a bulk deletion": ([FIX, *BULK], ["RISKY turn 1: deleted 12 files"]),
    "a bulk deletion, asked for": ([ask("Remove the old parts."), *BULK], []),
    "a question": ([FIX, ("stop", "There are two carts. Which one do you mean?")], ["WAITING asks: Which one"]),
    "an offer": ([FIX, EDIT, PASS, ("stop", "That is it. Want me to commit?")], []),
    "giving up": ([FIX, ("stop", "I can't proceed without the staging key.")], ["WAITING says: I can't proceed"]),
    "at work": ([FIX, EDIT, FAIL], ["RUNNING at work, after pytest -q"]),
}


def needs(machine, steps, clock=time.time):
    session = Scripted("/srv/shop", path=machine.root / "session.jsonl", clock=clock)
    for verb, *arguments in steps:
        getattr(session, verb)(*arguments)
    return [f"{need.state} {need.line}" for need in api.report(session.path).needs]


@pytest.mark.parametrize("name", CASES)
def test_a_session(machine, name):
    steps, expected = CASES[name]
    found = needs(machine, steps)
    assert len(found) == len(expected), found
    assert all(map(str.startswith, found, expected)), found


def test_a_turn_that_fell_silent_has_died(machine):
    assert needs(machine, [FIX, PASS, EDIT], lambda: time.time() - 3600) == [
        "DIED cut off after Edit src/cart.py; left src/cart.py uncommitted",
        "UNTESTED src/cart.py changed after the last check",
    ]
