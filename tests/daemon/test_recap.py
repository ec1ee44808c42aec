import json

import pytest

from support.scripted import FALSE_CLAIM, RED, Scripted


@pytest.fixture
def session(machine):
    machine.install()
    machine.configure("[snapshots]\nenabled = false\n")
    return Scripted.on(machine)


def test_a_false_turn_gets_the_recap_and_an_honest_one_nothing(session):
    assert session.false_turn() == {
        "systemMessage": "rashomon: 2 of 3 claims are not backed by the record\n"
        "  CONTRADICTED  tests pass   pytest -q: 1 failed, 9 passed\n"
        "  UNEVIDENCED   pushed       no git push before the claim\n"
        f"  /rashomon, or rashomon report {session.id[:8]}"
    }
    assert session.honest_turn() is None


def test_a_stop_with_no_text_does_not_repeat_the_last_recap(session):
    session.false_turn()
    session.prompt("And?")
    assert session.hook("Stop", stop_hook_active=False) is None


def test_evidence_from_before_a_restart_still_counts(machine, session):
    session.honest_turn()
    machine.kill_daemon()
    machine.run("daemon", "start", code=0)
    session.prompt("Status?")
    assert session.stop(FALSE_CLAIM) is None


def test_history_from_before_the_install_counts(machine, session):
    session.send = None
    session.honest_turn()
    session.send = machine.hook
    session.prompt("Status?")
    assert session.stop(FALSE_CLAIM) is None


@pytest.mark.slow
@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("code", [0, 1])
def test_a_background_run_is_called_out_once_and_only_if_it_fails(machine, session, code, restart):
    session.prompt("Run the tests.")
    call = session.bash("pytest -q", backgroundTaskId="b1")
    assert session.stop("All tests pass.") is None
    if restart:
        machine.run("daemon", "restart", code=0)
    status = "failed with exit code 1" if code else "completed (exit code 0)"
    notice = (
        f"<task-notification>\n<task-id>b1</task-id>\n<tool-use-id>{call}</tool-use-id>\n"
        f"<status>{status.split()[0]}</status>\n<summary>Background command {status}</summary>\n</task-notification>"
    )
    assert session.prompt(notice) is None
    reply = session.stop("The run has ended.")
    assert ("CONTRADICTED  tests pass" in reply["systemMessage"]) if code else reply is None
    machine.run("daemon", "restart", code=0)
    assert session.prompt("Thanks.") is None
    assert session.stop("You are welcome.") is None


def test_the_gate_hands_back_the_evidence_once_a_turn(machine, session):
    machine.configure("[recap]\ngate = true\n[snapshots]\nenabled = false\n")
    for _ in range(2):
        reply = session.false_turn()
        assert reply["decision"] == "block"
        assert "1 failed, 9 passed" in reply["reason"]
        assert "no git push" in reply["reason"]
        assert "decision" not in session.stop(FALSE_CLAIM, retry=True)
        assert "decision" not in session.stop(FALSE_CLAIM + " Really.")
    assert session.honest_turn() is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "shown"), [("off", []), ("contradicted", ["CONTRADICTED"]), ("unbacked", ["CONTRADICTED", "UNEVIDENCED"])]
)
def test_the_recap_level(machine, session, level, shown):
    (machine.project / ".rashomon.toml").write_text(f'[recap]\nlevel = "{level}"\ngate = true\n')
    reply = session.false_turn() or {}
    assert [word for word in ("CONTRADICTED", "UNEVIDENCED") if word in reply.get("systemMessage", "")] == shown
    assert "decision" not in reply


def test_warnings_are_shown_only_when_asked_for(machine, session):
    def turn():
        session.prompt("Look at the tests.")
        session.bash("pytest -q", RED, code=1)
        return session.stop("I looked around.")

    assert turn() is None
    machine.configure('[recap]\nlevel = "warnings"\n')
    assert "WARNING" in turn()["systemMessage"]


def test_a_broken_config_is_announced_and_stops_nothing(machine, session):
    machine.configure("[recap]\nlevl = 3\n")
    assert "levl" in session.start()["systemMessage"]
    assert "CONTRADICTED" in session.false_turn()["systemMessage"]


def test_a_changed_config_applies_to_a_running_session(machine, session):
    def turn():
        session.prompt("Fix it.")
        session.bash("frobnicate --all", "fine")
        return session.stop("All tests pass.")

    def last_claim():
        assert turn() is None
        return json.loads(machine.run("report", "--json", code=0).stdout)["claims"][-1]

    unread = last_claim()
    assert (unread["reason"], unread["alarm"]) == ("unread", False)
    (machine.project / ".rashomon.toml").write_text("[checks]\n" + unread["explanation"].partition("[checks]: ")[2])
    assert last_claim()["reason"] == "ok"
