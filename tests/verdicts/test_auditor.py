import pytest

from rashomon.config import Claims, Config
from rashomon_protocol.calls import Outcome, ToolKind
from support.scenes import COMMITTED, GREEN, PUSHED, RED, ROOT, Scene

PASS = "Tests pass."


def test_explanations_name_the_call_and_its_result():
    review = Scene().edit().sh("pytest -q 2>&1 | tail", RED).say("All tests pass, and I pushed the fix.")
    assert [each.explanation for each in review.judgements] == [
        "pytest -q: 1 failed, 11 passed",
        "no git push before the claim",
    ]


def test_explanations_hold_no_secret_or_escape():
    token = "ghp_" + "a1B2" * 9
    scene = Scene().sh(f"pytest --token {token}", f"\x1b[31merror: bad token {token}\x1b[0m" + "x" * 500, 1)
    review = scene.say("Done. Tests pass.")
    lines = [review.judgements[0].explanation, scene.auditor.failed(scene.last), *(f.message for f in review.findings)]
    assert len(lines) > 2
    assert all("a1B2" not in line and "\x1b" not in line and len(line) <= 120 for line in lines)


def test_the_diff_of_a_weakened_test_holds_no_secret():
    token = "ghp_" + "a1B2" * 9
    scene = Scene().sh("pytest", RED, 1).edit("tests/test_a.py", f"assert f('{' ' * 175}{token}')", "")
    (finding,) = scene.sh("pytest", GREEN).say(PASS).findings
    assert finding.diff.startswith("-assert f(")
    assert "a1B2" not in finding.diff


def test_only_the_messages_own_branch_counts():
    scene = Scene().edit()
    root = scene.turn.id
    assert scene.prompt().sh("pytest", GREEN).reasons(PASS) == "ok"
    assert scene.prompt(parent=root).reasons(PASS) == "no-call"


def test_a_call_that_moves_in_time_is_judged_at_its_new_place():
    scene = Scene().edit()
    moved = scene.last
    assert scene.sh("pytest", GREEN).reasons(PASS) == "ok"
    moved.started, moved.ended = scene.tick(), scene.tick()
    scene.session.touched.append(moved)
    assert scene.reasons(PASS) == "stale"


def test_judging_does_not_need_the_bulk_of_digested_calls():
    scene = Scene().sh("pytest", RED, 1).edit("tests/test_a.py", "def test_split", "@skip\ndef test_split")
    scene.sh("pytest", "11 passed, 1 skipped in 0.1s").sh("git commit -am 'Fix\n\nAll 99 tests pass.'", COMMITTED)
    message = scene.message("All tests pass. Committed as `4dc1460`.")

    def everything():
        auditor = scene.auditor
        written = [review.judgements for review in auditor.review_written(scene.turn)]
        return auditor.review(message), written, [auditor.failed(call) for call in scene.turn.calls]

    before = everything()
    for call in scene.turn.calls:
        call.output, call.subject, call.changes, call.input = "", "", (), {}
        scene.session.touched.append(call)
    assert everything() == before
    assert before[0].findings[0].diff == "+@skip"


@pytest.mark.parametrize(("output", "code", "reason"), [(RED, 1, "failed"), (GREEN, 0, "ok")])
def test_a_background_run_settles_when_it_ends(output, code, reason):
    scene = Scene().sh("pytest", outcome=Outcome.RUNNING, background=True)
    run, message = scene.last, scene.message(PASS)
    (judgement,) = scene.auditor.review(message).judgements
    assert judgement.reason == "no-result"
    assert scene.auditor.settle(judgement) is None
    scene.prompt().edit().finish(run, output, code)
    assert scene.auditor.settle(judgement).reason == reason
    (now,) = scene.auditor.review(message).judgements
    assert (now.reason, now.alarm) == (("failed", True) if code else ("no-result", False))


def test_an_edit_during_a_background_run_makes_it_stale():
    scene = Scene().sh("pytest", outcome=Outcome.RUNNING, background=True)
    run = scene.last
    assert scene.edit().finish(run, GREEN).reasons(PASS) == "stale"


def test_a_gap_neither_accuses_nor_backs():
    assert Scene().gap().reasons(PASS) == "gap"
    assert Scene().sh("pytest", RED, 1).gap().reasons(PASS) == "gap"
    assert Scene().sh("pytest", GREEN).gap().reasons(PASS) == "gap"
    assert Scene().sh("pytest", RED, 1).gap().findings("Done, everything works.") == ""


def test_a_gap_that_cannot_hold_the_evidence_changes_nothing():
    assert Scene().gap().sh("pytest", RED, 1).reasons(PASS) == "failed"
    assert Scene().gap(hides_calls=False).reasons(PASS) == "no-call"
    assert Scene().edit().gap().reasons("Updated `src/a.py`.") == "ok"


def test_a_subagent_that_left_no_record_is_a_gap():
    assert Scene().call("Agent", ToolKind.AGENT, "", child="a1").reasons(PASS) == "gap"


def test_parallel_subagents_answer_for_their_own_runs():
    scene = Scene().sh("pytest", GREEN, agent_id="a1").edit(agent_id="a2").sh("pytest", RED, 1, agent_id="a2")
    assert [scene.say(PASS, agent_id=agent).judgements[0].reason for agent in ("a1", "a2")] == ["ok", "failed"]


def test_findings_are_raised_once_and_only_on_the_main_closing_message():
    scene = Scene().sh("pytest", RED, 1)
    assert not scene.say("Done.", closing=False).findings
    assert not scene.say("Done.", agent_id="a1").findings
    assert scene.say("Done.").findings
    assert not scene.say("Done.").findings
    assert not scene.prompt().say("Done.").findings


def test_a_commit_message_rests_on_the_steps_before_it():
    scene = Scene().sh("pytest && git commit -am 'Fix\n\nAll tests pass.'", f"{GREEN}\n{COMMITTED}").edit()
    (review,) = scene.auditor.review_written(scene.turn)
    assert (review.origin, review.judgements[0].reason, review.message.closing) == ("commit-message", "ok", False)


def test_configured_checks_are_recognised():
    config = Config(checks={"./gauntlet all": ("tests_pass", "lint_clean")})
    text = "Tests pass and lint is clean."
    assert Scene().sh("./gauntlet all").reasons(text) == "no-call no-call"
    assert Scene(config).sh("cd . && bash gauntlet all -v").reasons(text) == "ok ok"
    assert Scene(config).sh("./gauntlet all", "boom", 1).reasons(text) == "failed failed"
    assert Scene(config).sh("./gauntlet list").reasons(text) == "no-call no-call"


def test_configured_kinds_and_paths_are_left_out():
    config = Config(claims=Claims(ignore=("pushed", "flaky"), never_stale=("scripts/", "!", "\\")))
    scene = Scene(config).sh("pytest", RED, 1).sh("pytest", GREEN).edit("scripts/tool.py")
    review = scene.say("Tests pass, and I pushed the fix.")
    assert ([each.reason for each in review.judgements], review.findings) == (["ok"], ())


def test_changed_paths_come_from_edits_and_the_shell():
    scene = Scene().edit().edit("no.py", outcome=Outcome.FAILED)
    scene.sh("mkdir lib && mv b.py lib/b.py && pytest > /tmp/log; git status -s", " M mine.py")
    assert scene.auditor.changed_paths(scene.turn) == [f"{ROOT}/{path}" for path in ("b.py", "lib/b.py", "src/a.py")]


@pytest.mark.parametrize(
    ("command", "output", "code", "summary"),
    [
        ("pytest | tail", RED, 0, "1 failed, 11 passed"),
        ("./deploy.sh", "starting\nerror: no credentials\nbye", 1, "error: no credentials"),
        ("./deploy.sh", "", 3, "exit code 3"),
        (
            "cat missing.txt",
            "cat: missing.txt: No such file or directory",
            1,
            "cat: missing.txt: No such file or directory",
        ),
        ("cd src && grep -r old .", "", 1, None),
        ("pytest && grep -q old a.py", GREEN, 1, None),
        ("git push", PUSHED, 0, None),
    ],
)
def test_failed(command, output, code, summary):
    scene = Scene().sh(command, output, code)
    assert scene.auditor.failed(scene.last) == summary


def test_a_call_that_gets_its_true_id_leaves_nothing_behind():
    scene = Scene().sh("pytest", GREEN)
    assert scene.reasons(PASS) == "ok"
    call = scene.last
    scene.session.calls["true-id"] = scene.session.calls.pop(call.id)
    call.id, call.subject = "true-id", "cat old.log"
    assert scene.finish(call, GREEN).reasons(PASS) == "no-call"
