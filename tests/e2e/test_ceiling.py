"""Runaway loops in the real clients, whose scripted model ignores every refusal."""

import json

import pytest

from support import drive_claude
from support.live import CLIENTS, Claude, hooked_client


@pytest.fixture(params=CLIENTS)
def client(request, machine):
    return hooked_client(request, machine)


def loop(client, usd=1):
    return [client.sh(f"echo {step} >> ran", usd) for step in range(1, 13)]


def ran(machine):
    return (machine.project / "ran").read_text().split()


def requests_past_the_limit(client):
    """Codex is first refused, and interrupted only when it goes on."""
    return int(client.agent == "codex")


def test_a_runaway_loop_stops_at_its_ceiling_and_goes_on_once_that_is_raised(machine, client):
    machine.run("cost", "limit", "3.5", code=0)
    result = client.run("Loop.", loop(client))
    assert ran(machine) == ["1", "2", "3"]
    assert len(result.requests) == 4 + requests_past_the_limit(client)
    assert "rashomon cost limit" in result.shown
    assert machine.json("cost", result.session)["usd"] == len(result.requests)

    assert client.run("More.", loop(client), result.session).requests == []
    machine.run("cost", "limit", "20", "--session", result.session, code=0)
    assert len(client.run("More.", [client.sh("echo on >> ran"), client.say("Done.")], result.session).requests) == 2
    assert ran(machine)[-1] == "on"


def test_a_runaway_subagent_counts_toward_its_parent_and_stops_both(machine, client):
    machine.run("cost", "limit", "3.5", code=0)
    delegation = client.delegate("LOOP-HERE", usd=1)
    result = client.run("Delegate.", [*delegation, *loop(client)], agents={"LOOP-HERE": loop(client)})
    assert ran(machine) == ["1", "2"]
    assert len(result.requests) == len(delegation) + 3 + requests_past_the_limit(client)


def test_a_background_subagent_is_stopped_and_does_not_wake_its_parent(machine, claude):
    client = Claude(machine, claude)
    machine.install()
    machine.run("cost", "limit", "2.5", code=0)
    steps = [*client.delegate("LOOP-HERE", background=True), client.say("It is running."), *loop(client)]
    result = client.run("Delegate.", steps, agents={"LOOP-HERE": loop(client)})
    assert ran(machine) == ["1", "2"]
    assert [request["route"] for request in result.requests].count("main") == 2
    assert len(result.requests) == 5


def test_the_warning_comes_once_and_the_model_never_sees_it(machine, claude):
    client = Claude(machine, claude)
    machine.install()
    machine.run("cost", "limit", "1", code=0)
    result = client.run("Work.", [client.sh("true", 0.85), client.sh("true"), client.say("Done.")])
    assert result.shown.count("85% of its limit of $1.00") == 1
    assert result.shown.count("% of its limit") == 1
    assert "of its limit" not in json.dumps(result.requests)


def test_an_unpriced_model_is_not_stopped_on_a_guess(machine, client):
    machine.run("cost", "limit", "0.5", code=0)
    steps = [client.sh("echo 1 >> ran", 1), client.sh("echo 2 >> ran", 1), client.say("Done.")]
    model = "local-model" if client.agent == "claude-code" else "gpt-daybreak-blue-latest"
    result = client.run("Work.", steps, model=model)
    assert ran(machine) == ["1", "2"]
    assert machine.json("cost", result.session)["usd"] is None


def test_with_the_daemon_down_it_fails_open_and_that_spend_counts_later(machine, client):
    machine.run("cost", "limit", "0.5", code=0)
    machine.kill_daemon()
    session = client.run("Work.", [*loop(client)[:2], client.say("Done.")]).session
    assert ran(machine) == ["1", "2"]
    machine.run("daemon", "start", code=0)
    assert client.run("More.", loop(client), session).requests == []


@pytest.mark.parametrize(
    ("model", "extra"),
    [
        ("claude-opus-5-6", {"speed": "fast"}),
        ("claude-sonnet-5-6", {"inference_geo": "us", "server_tool_use": {"web_search_requests": 3}}),
        ("claude-haiku-5-5", {}),
    ],
)
def test_modifiers_are_priced_as_claude_code_prices_them(machine, claude, model, extra):
    written = {"ephemeral_5m_input_tokens": 3000, "ephemeral_1h_input_tokens": 4000}
    usage = {"input_tokens": 1000, "output_tokens": 2000, "cache_read_input_tokens": 120_000, **extra}
    usage |= {"cache_creation_input_tokens": 7000, "cache_creation": written}
    result = Claude(machine, claude).run("Hello.", [{"text": "Hello.", "usage": usage}], model=model)
    own = next(json.loads(line) for line in result.shown.splitlines() if '"total_cost_usd"' in line)
    assert machine.json("cost", result.session)["usd"] == pytest.approx(own["total_cost_usd"])


def test_web_searches_are_billed_as_the_client_bills_them_and_stop_the_next_prompt(machine, claude):
    machine.install()
    machine.run("cost", "limit", "0.1", code=0)
    searches = [{"tools": [{"name": "WebSearch", "input": {"query": "trio nursery"}}]}] * 2
    found = {"text": "Found.", "usage": {"input_tokens": 30_000, "server_tool_use": {"web_search_requests": 2}}}
    script = {"prompt": "Look.", "allow": ["WebSearch"], "turns": [*searches, "Done."], "side": {"a web search": found}}
    done = drive_claude.drive(script, home=machine.home, cwd=machine.project, claude=claude)
    assert "lower bound" in done.stdout
    bill = machine.json("cost", done.session_id)
    assert (bill["usd"], bill["lower_bound"]) == (pytest.approx(done.stream[-1]["total_cost_usd"]), False)
    assert Claude(machine, claude).run("More.", ["Yes."], done.session_id).requests == []
