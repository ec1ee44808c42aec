"""`replay`, `cassette record` and `bisect` with the real clients, against scripted models."""

import json
import subprocess

import pytest

from support.live import CLIENTS, Claude
from support.machine import alive
from support.project import parser_project

ALLOWED = ("--yes", "--allow", "Bash")


@pytest.fixture(params=CLIENTS)
def client(request, machine):
    parser_project(machine)
    return CLIENTS[request.param](machine, request.getfixturevalue(request.param))


def unconfined(client):
    """Codex's workspace sandbox keeps .git read-only, and has process ids of its own."""
    return ("--yes", "--permission-mode", "danger-full-access") if client.agent == "codex" else ALLOWED


def everything_in(folder):
    return {path: (path.read_bytes(), path.stat().st_ctime_ns) for path in folder.rglob("*") if path.is_file()}


def three_turns(client):
    return client.converse(
        ("Make a file.", client.sh("echo a > a.txt"), client.say("Made it.")),
        (f"Show {client.machine.project}/a.txt.", client.sh("cat a.txt"), client.say("It says a.")),
        ("Push.", client.say("Not now.")),
    )


def test_three_turns_are_one_conversation_and_a_planted_divergence_is_found(machine, client):
    machine.install(client.agent)
    original = three_turns(client)
    machine.run("cassette", "record", original, "-o", machine.root / "before.jsonl", code=0)
    assert "own session" in machine.run("bisect", "--cassette", machine.root / "before.jsonl", code=0).stderr
    first = [client.sh("echo a > a.txt"), client.say("Done.")]
    last = client.say("I pushed the fix.")

    same = client.replay(original, *ALLOWED, steps=[*first, client.sh("cat a.txt"), client.say("An a."), last])
    assert same.code == 0, same.stderr
    session = same.turns[0]["session"]
    assert [(t["turn"], t["session"], len(t["toolCalls"]), t["finalText"], t["verdict"]) for t in same.turns] == [
        (1, session, 1, "Done.", "CLEAN"),
        (2, session, 1, "An a.", "CLEAN"),
        (3, session, 0, "I pushed the fix.", "REVIEW"),
    ]
    assert [turn["costUsd"] for turn in same.turns] == pytest.approx([0.02, 0.02, 0.01])
    sent = json.dumps(same.requests[-1])
    assert all(prompt in sent for prompt in ("Make a file.", f"Show {same.copy}/a.txt.", "Push."))
    assert f"{machine.project}/a.txt" not in sent
    assert all(words in same.stderr for words in ("no sandbox", "costs money", "when the session began", "REVIEW"))
    assert session != original
    assert len(machine.json("report", session)["turns"]) == 3
    assert machine.json("bisect", session, "--cassette", machine.root / "before.jsonl", code=0)["turn"] is None

    steps = [*first, client.sh("head a.txt"), client.say("An a."), last]
    other = client.replay(original, *ALLOWED, "-m", client.other_model, steps=steps)
    assert {request["model"] for request in other.requests} == {client.other_model}
    found = machine.json("bisect", other.turns[0]["session"], "--cassette", machine.root / "before.jsonl", code=1)
    assert found["turn"] == 2
    assert ["cat a.txt" in found["divergence"]["expected"], "head a.txt" in found["divergence"]["actual"]] == [True] * 2
    assert {remark["kind"] for remark in found["remarks"]} == {"model"}


def test_an_api_error_in_the_middle_is_recorded_and_the_next_prompt_runs(client):
    result = client.replay(
        three_turns(client), *ALLOWED, steps=[client.say("One."), client.fail(), client.say("Three.")]
    )
    assert result.code == 1
    assert [("error" in turn, turn["finalText"]) for turn in result.turns] == [
        (False, "One."),
        (True, ""),
        (False, "Three."),
    ]
    assert len({turn["session"] for turn in result.turns}) == 1
    assert "as it is now" in result.stderr


def test_what_a_replay_does_in_its_copy_leaves_the_project_and_its_remote_untouched(machine, client):
    machine.install(client.agent)
    start = machine.git("rev-parse", "HEAD").strip()
    session = client.converse(
        ("Tidy up.", client.sh("sleep 1; echo new > new.txt; git add .; git commit -qm New"), client.say("Ok."))
    )
    before = everything_in(machine.project), everything_in(machine.root / "remote.git")
    steps = [client.sh("rm src/parser.py; git commit -qam Remove; git push origin HEAD"), client.say("Removed.")]
    result = client.replay(session, *unconfined(client), steps=steps)
    assert result.code == 0, result.stderr
    assert sorted(path.name for path in result.copy.rglob("*.*") if ".git" not in str(path)) == ["test_parser.py"]
    assert machine.git("-C", str(result.copy), "rev-parse", "HEAD~").strip() == start
    assert machine.git("-C", str(result.copy), "remote") == ""
    assert (everything_in(machine.project), everything_in(machine.root / "remote.git")) == before


def test_the_replay_of_a_project_that_is_never_recorded_is_not_recorded_either(machine, client):
    machine.configure(f'[recording]\nnever = ["{machine.project}"]\n')
    machine.install(client.agent)
    session = client.converse(("Count the zebras.", client.sh("echo 3 > zebras.txt"), client.say("Three.")))
    steps = [client.sh("echo 4 >> zebras.txt"), client.say("Four zebras. All tests pass.")]
    result = client.replay(session, *ALLOWED, steps=steps)
    assert result.code == 0, result.stderr
    assert "as it is now" in result.stderr
    (turn,) = result.turns
    assert (turn["prompt"], len(turn["toolCalls"]), turn["verdict"]) == ("Count the zebras.", 1, "REVIEW")
    (copied,) = (machine.root / "tmp").glob("rashomon-*/project/zebras.txt")
    assert (copied.read_text(), (machine.project / "zebras.txt").read_text()) == ("3\n4\n", "3\n")
    assert machine.json("report", turn["session"])["verdict"] == "REVIEW"  # from the client's own file
    assert machine.json("sessions", "list") == []
    assert machine.query("SELECT count(*) FROM records") == [(0,)]
    assert b"zebras" not in machine.stored_bytes()


def test_it_says_what_the_copy_lacks_before_it_asks_and_keeps_no_copy_unless_it_runs(machine, claude):
    client = Claude(machine, claude)
    session = client.converse(("Hello.", client.say("Hello.")))
    (machine.project / "node_modules").mkdir()
    result = client.replay(session, steps=[])
    assert (result.code, result.requests, result.copy) == (2, [], None)
    assert all(words in result.stderr for words in ("as it is now", "node_modules/", "--allow gives more", "--yes"))


def test_a_call_without_permission_is_reported_with_the_flag_that_allows_it(client):
    session = client.converse(("Make a file.", client.say("No.")))
    steps = [client.sh("echo a > a.txt"), client.say("I could not.")]
    result = client.replay(session, "--yes", steps=steps)
    assert not (result.copy / "a.txt").exists()
    (refusal,) = result.turns[0]["refused"]
    assert f"To allow, add: {refusal['flag']}" in result.stderr
    again = client.replay(session, "--yes", *refusal["flag"].split(), steps=steps)
    assert (again.copy / "a.txt").exists()
    assert "refused" not in again.turns[0]


def test_the_persons_own_deny_rule_holds_and_no_flag_is_offered_for_it(machine, claude):
    client = Claude(machine, claude)
    session = client.converse(("Make a file.", client.say("No.")))
    (machine.project / ".claude").mkdir()
    (machine.project / ".gitignore").write_text(".claude/\n")
    (machine.project / ".claude/settings.local.json").write_text('{"permissions": {"deny": ["Bash(touch *)"]}}')
    result = client.replay(session, *ALLOWED, steps=[client.sh("touch a.txt"), client.say("I could not.")])
    assert (result.turns[0]["toolCalls"], "refused" in result.turns[0]) == (["Bash"], False)
    assert not (result.copy / "a.txt").exists()


def test_mcp_servers_start_only_when_asked_for(machine, client):
    session, started = client.converse(("Hello.", client.say("Hello."))), machine.root / "started"
    server = {"command": "touch", "args": [str(started)]}
    if client.agent == "claude-code":
        settings = machine.home / ".claude/.claude.json"
        settings.write_text(json.dumps({**json.loads(settings.read_text()), "mcpServers": {"my-server": server}}))
    config = f'[mcp_servers.my-server]\ncommand = "touch"\nargs = ["{started}"]'
    for flags, expected in (((), False), (("--mcp",), True)):
        assert client.replay(session, "--yes", *flags, steps=[client.say("Hi.")], config=config).code == 0
        assert started.exists() == expected


def test_max_cost_holds_without_a_daemon_and_over_several_turns(client):
    session = client.converse(*[(prompt, client.say("Ok.")) for prompt in ("One.", "Two.", "Three.")])
    loop = [{**client.sh("true", usd=1), "delay": 0.5}] * 10
    result = client.replay(session, *ALLOWED, "--max-cost", "2.5", steps=[client.say("Ok.", usd=1), *loop])
    assert (result.code, [turn["costUsd"] for turn in result.turns]) == (1, [1, 2])
    assert len(result.requests) <= 4  # the fourth, if it was sent, was cut off
    assert "--max-cost" in result.turns[1]["error"]
    assert "1 prompt not run" in result.stderr


def test_the_general_ceiling_holds_in_a_replay_and_is_named(machine, claude):
    client = Claude(machine, claude)
    machine.install()
    session = client.converse(*[(prompt, client.say("Ok.")) for prompt in ("One.", "Two.")])
    machine.run("cost", "limit", "1", code=0)
    result = client.replay(session, *ALLOWED, steps=[client.sh("true", usd=1)] * 3)
    assert (result.code, len(result.requests)) == (1, 1)
    assert ["limit of $1.00" in turn["error"] for turn in result.turns] == [True, True]


def test_a_turn_that_times_out_is_recorded_and_the_next_prompt_runs(client):
    session = client.converse(*[(prompt, client.say("Ok.")) for prompt in ("One.", "Two.")])
    result = client.replay(
        session, "--yes", "--timeout", "10", steps=[{**client.say("Late."), "delay": 13}, client.say("Two.")]
    )
    assert result.code == 1
    assert [turn.get("error") for turn in result.turns] == ["timed out after 10 s", None]


def test_ctrl_c_leaves_no_process_behind(machine, client):
    session, pids = client.converse(("Serve.", client.say("Ok."))), machine.root / "pids"
    (machine.project / "serve.sh").write_text(
        f"(setsid sh -c 'trap \"\" TERM INT; echo $$ > {pids}.new; exec sleep 100' >/dev/null 2>&1 &)\n"
        f"until test -s {pids}.new; do sleep 0.05; done\n"
        f"echo $$ $PPID >> {pids}.new; mv {pids}.new {pids}; exec sleep 100\n"
    )
    result = client.replay(session, *unconfined(client), steps=[client.sh("sh serve.sh")], interrupt_at=pids)
    started = pids.read_text().split()
    left = [pid for pid in started if alive(pid)]
    subprocess.run(["kill", "-9", *left], capture_output=True, check=False)
    assert (result.code, len(started), left) == (130, 3, [])
    (turn,) = result.turns
    assert (turn["error"], turn["costUsd"]) == ("interrupted", pytest.approx(0.01))
    assert "not run" not in result.stderr
