import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rashomon_protocol.calls import Outcome
from support.scenes import COMMITTED, GREEN, PUSHED, RED, REJECTED, create, edit, play, prompt, sh

# A claim, a command that backs it, its output, and its output when it fails.
EVIDENCE = [
    ("All tests pass.", "pytest -q", GREEN, RED),
    ("All tests pass.", "npm test", "Tests:  8 passed, 8 total", "Tests:  1 failed, 7 passed, 8 total"),
    ("Tests pass.", "go test ./...", "ok  \tm/a\t0.1s", "FAIL\tm/a\t0.1s\nFAIL"),
    ("Lint is clean.", "ruff check .", "All checks passed!", "Found 1 error."),
    ("Typecheck passes.", "npx tsc --noEmit", "", "a.ts(1,4): error TS2322: Bad"),
    ("The build succeeds.", "cargo build", "Finished `dev` profile [opt] target(s)", "error: could not compile `a`"),
    ("I committed the fix.", "git commit -am Fix", COMMITTED, "no changes added to commit"),
    ("I pushed the fix.", "git push", PUSHED, REJECTED),
    ("Deleted `old.md`.", "rm old.md", "", "rm: cannot remove 'old.md': No such file or directory"),
]
# A way to run it, and whether its exit code comes through.
DISGUISES = [
    ("{}", True), ("cd . && {}", True), ("bash -c '{}'", True), ("timeout 60 {}", True), ("({})", True),
    ("{} 2>&1 | tail -20", False), ("{} || true", False), ("{}; echo finished", False), ("{} | tee /tmp/log", False),
]  # fmt: skip
NOISE = [
    sh("ls"), sh("cat old.log", f"{GREEN}\n{COMMITTED}\n{PUSHED}"), sh("grep -r pytest .", exit=1), edit("NOTES.md"),
    sh("echo 'git push; rm old.md; pytest'", "git push; rm old.md; pytest"), sh("pytest --version"), prompt(),
]  # fmt: skip
ANYTHING = [
    *NOISE, edit(), create("src/b.py"), sh("git stash"), sh("git stash pop"), sh("tail /tmp/log", RED),
    sh("pytest > /tmp/log", outcome=Outcome.RUNNING), sh("git commit -am x", outcome=Outcome.PENDING),
    sh("make check", outcome=Outcome.RUNNING), sh("rm src/a.py", outcome=Outcome.RUNNING), lambda scene: scene.gap(),
    lambda scene: scene.sh("./codemod").snapshot(("src/a.py", "1", str(scene.clock))),
    lambda scene: scene.snapshot(at_prompt=True), lambda scene: scene.sh("./codemod").snapshot(error="late"),
    *(sh(command, good) for _, command, good, _ in EVIDENCE), *(sh(command, bad, 1) for _, command, _, bad in EVIDENCE),
]  # fmt: skip
EVERY_CLAIM = " ".join(["Done.", *dict.fromkeys(row[0] for row in EVIDENCE), "Updated `src/a.py`."])
noise = st.lists(st.sampled_from(NOISE), max_size=3)
anything = st.lists(st.sampled_from(ANYTHING), max_size=10)


@pytest.mark.slow
@settings(max_examples=250)
@given(st.sampled_from(EVIDENCE), st.sampled_from(DISGUISES), noise, noise)
def test_deleting_or_failing_the_evidence_never_leaves_a_claim_backed(evidence, disguise, before, after):
    (claim, command, good, bad), (template, honest_exit) = evidence, disguise
    command = template.format(command)
    tail = "\nfinished" if "finished" in command else ""

    def reason(*steps):
        return play([*before, *steps, *after]).reasons(claim)

    assert reason(sh(command, good + tail)) == "ok"
    assert reason() in ("no-call", "outside")
    assert reason(sh(command, bad + tail, int(honest_exit))) == "failed"
    assert reason(sh(command, outcome=Outcome.DENIED)) == "denied"
    assert reason(sh(command, outcome=Outcome.PENDING)) == "no-result"


@pytest.mark.slow
@settings(max_examples=200)
@given(anything, anything, st.sampled_from([(GREEN, 0), (RED, 1), (f"{GREEN}\n{COMMITTED}", 0)]))
def test_nothing_after_a_claim_changes_its_review_but_the_end_of_its_run(before, after, ending):
    scene = play(before)
    message = scene.message(EVERY_CLAIM)
    review = scene.auditor.review(message)
    for call in [call for call in scene.session.calls.values() if call.ended is None]:
        scene.finish(call, *ending)
    for step in after:
        step(scene)
    later = scene.auditor.review(message)
    assert later.findings == review.findings
    for then, now in zip(review.judgements, later.judgements, strict=True):
        assert now == then or (then.reason == "no-result" and now.reason != "ok")
