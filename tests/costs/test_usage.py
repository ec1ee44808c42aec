"""A cost is right, or says that it is a lower bound; the ceiling's meter counts the same."""

import json
import subprocess
import sys
import tomllib

import pytest

from rashomon.config import Config
from rashomon.costs.meter import Meter
from rashomon.costs.spend import billed, total
from rashomon.session.load import load_file
from readers.transcripts import Transcript
from support.machine import DATA, REPOSITORY

SONNET, SOL = "claude-sonnet-4-6", "gpt-6.2-sol"  # $3 and $2 for a million input tokens
THREAD, PARENT = "0a1b2c3d-0000-7000-8000-000000000005", "0a1b2c3d-0000-7000-8000-000000000001"


def cost(path):
    session, meter = load_file(path), Meter()
    spend = total(billed(session), Config())
    meter.update(session.usage, Config())
    assert meter.usd == pytest.approx(spend.priced_usd)
    assert session.gaps or meter.spend.lower_bound == spend.lower_bound
    return round(spend.priced_usd, 6), spend.lower_bound


def tokens(count, **more):
    return {"input_tokens": count, "output_tokens": 0, **more}


def respond(script, usage, block=None, **fields):
    content = [block or {"type": "text", "text": "Yes."}]
    script.add("assistant", message={"model": SONNET, "content": content, "usage": usage, **fields})


@pytest.fixture
def script():
    script = Transcript()
    script.user("Go.")
    return script


def test_an_advisor_and_a_compaction_are_billed_beside_the_response(script, tmp_path):
    steps = [
        tokens(100_000, type="message"),
        tokens(100_000, type="advisor_message", model="claude-opus-4-7"),
        tokens(10_000, type="compaction"),
    ]
    for _ in range(2):
        respond(script, tokens(100_000, iterations=steps), id="m")
    assert cost(script.save(tmp_path)) == (0.83, False)


@pytest.mark.parametrize("given", [{}, {"id": "same"}])
@pytest.mark.parametrize("uuids", [True, False])
def test_responses_without_ids_of_their_own(script, tmp_path, given, uuids):
    for size in (100_000, 200_000, 300_000):
        respond(script, tokens(size), **given)
        respond(script, tokens(size), **given)
        script.user("More.")
    for line in script.lines * (not uuids):
        del line["uuid"], line["parentUuid"]
    assert cost(script.save(tmp_path)) == (1.8, False)


@pytest.mark.parametrize("usage", [None, {}, tokens("many"), tokens(-5), "none"])
@pytest.mark.parametrize("first", [True, False])
def test_usage_that_cannot_be_read_makes_a_lower_bound(script, tmp_path, usage, first):
    for number, each in enumerate([usage, tokens(100_000)][:: 1 if first else -1]):
        respond(script, each, id=f"m{number}")
        script.user("More.")
    assert cost(script.save(tmp_path)) == (0.3, True)


def test_usage_without_content_still_counts(script, tmp_path):
    script.add("assistant", message={"id": "m", "model": SONNET, "usage": tokens(100_000)})
    assert cost(script.save(tmp_path))[0] == 0.3


def search(script, name):
    respond(script, tokens(1000), {"type": "tool_use", "id": name, "name": "WebSearch", "input": {}}, id=name)
    script.result(name, "Found.", {"searchCount": 2})


def tally(script, count, searches, model=SONNET):
    by_model = {model: {"inputTokens": count, "outputTokens": 0, "webSearchRequests": searches}}
    script.lines.append({"type": "cost-state", "sessionId": "s", "uuid": None, "modelUsage": by_model})


def test_a_search_is_a_lower_bound_until_the_client_gives_its_tally(machine, script, tmp_path):
    search(script, "one")
    path = script.save(tmp_path)
    assert cost(path) == (0.023, True)
    assert machine.json("cost", path)["lower_bound"]
    assert "lower bound" in machine.run("cost", path).stdout
    tally(script, 101_000, 2, f"{SONNET}[1m]")
    assert cost(script.save(tmp_path)) == (0.323, False)
    script.user("Resume.")
    search(script, "two")
    assert cost(script.save(tmp_path)) == (0.346, True)
    tally(script, 202_000, 4)
    assert cost(script.save(tmp_path)) == (0.646, False)


def test_a_tally_that_names_models_otherwise_is_not_added(script, tmp_path):
    search(script, "one")
    tally(script, 101_000, 2, "claude-opus-4-7")
    assert cost(script.save(tmp_path)) == (0.023, True)


def test_the_terminals_total_is_its_clients_own():
    paths = [
        path for path in DATA.glob("captures/claude-code/*tui*/projects/*/*.jsonl") if "cost-state" in path.read_text()
    ]
    assert paths
    for path in paths:
        *_, last = (json.loads(line) for line in path.read_text().splitlines() if '"type":"cost-state"' in line)
        assert cost(path)[0] == pytest.approx(last["totalCostUSD"])


def rollout(folder, *lines, **meta):
    lines = [(0, "session_meta", {"id": THREAD, **meta}), (0, "turn_context", {"model": SOL}), *lines]
    path = folder / f"rollout-2026-12-01T10-00-00-{THREAD}.jsonl"
    records = [{"timestamp": f"2026-12-01T10:00:{at:02}Z", "type": kind, "payload": body} for at, kind, body in lines]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def event(at, kind, **fields):
    return at, "event_msg", {"type": kind, **fields}


def record(at, count, thread=THREAD):
    return at, "token_usage_record", {"thread_id": thread, "response_id": f"r{at}", "usage": tokens(count)}


def counter(at, last, running):
    running = tokens(running, total_tokens=running)
    return event(at, "token_count", info={"last_token_usage": last and tokens(last), "total_token_usage": running})


def test_a_tier_holds_until_the_settings_change_and_survives_an_import(machine):
    def tier(at, **name):
        return event(at, "thread_settings_applied", thread_settings=name)

    (folder := machine.home / ".codex/sessions/2026/12/01").mkdir(parents=True)
    lines = [tier(1, service_tier="priority"), record(2, 100_000), tier(3), record(4, 100_000)]
    path = rollout(folder, *lines)
    assert cost(path) == (0.6, False)
    machine.run("import", THREAD, code=0)
    path.unlink()
    assert machine.json("cost", THREAD)["usd"] == 0.6


def test_a_fast_tier_with_no_rate_counts_at_least_the_standard_one(tmp_path):
    settings = event(1, "thread_settings_applied", thread_settings={"model": "gpt-5-codex", "service_tier": "fast"})
    path = rollout(tmp_path, settings, record(2, 100_000))
    assert (cost(path)[0], total(billed(load_file(path)), Config()).usd) == (0.125, None)


@pytest.mark.parametrize(
    "copied",
    [
        [counter(0, 200_000, 200_000)],
        [counter(0, 50_000, 50_000), counter(0, 150_000, 200_000), counter(4, 150_000, 200_000)],
        [event(2, "task_started", turn_id=PARENT), counter(3, 200_000, 200_000)],
        [(0, "session_meta", {"id": PARENT}), counter(0, 200_000, 200_000)],
    ],
)
@pytest.mark.parametrize("own", [record(9, 100_000), counter(9, 100_000, 300_000), counter(9, None, 300_000)])
def test_a_fork_is_not_billed_for_counters_that_it_copied(tmp_path, copied, own):
    path = rollout(tmp_path, *copied, event(8, "task_started", turn_id="t"), own, forked_from_id=PARENT)
    assert cost(path) == (0.2, False)


def test_a_fork_is_not_billed_for_records_that_it_copied(tmp_path):
    assert cost(rollout(tmp_path, record(0, 50_000, PARENT), record(9, 100_000), forked_from_id=PARENT)) == (0.2, False)


def test_a_codex_search_counts_once_however_it_is_written(tmp_path):
    item = event(1, "item_completed", item={"type": "WebSearch"})
    calls = [(2, "response_item", {"type": "web_search_call", "action": {"type": t}}) for t in ("search", "open_page")]
    assert cost(rollout(tmp_path, item, *calls, record(3, 100_000))) == (0.21, False)


def test_prices_are_written_from_litellms_file(tmp_path):
    rates = {"input_cost_per_token": 2e-6, "output_cost_per_token": 8e-6, "input_cost_per_token_priority": 5e-6}
    long = {"input_cost_per_token_above_200k_tokens": 4e-6, "output_cost_per_token_above_200k_tokens": 12e-6}
    entry = {"litellm_provider": "openai", "mode": "chat", **rates, **long}
    source, target = tmp_path / "source.json", tmp_path / "prices.toml"
    source.write_text(json.dumps({"gpt-9.1": entry, "gpt-9.1-2030-01-01": entry, "gpt-9-audio": entry}))
    subprocess.run([sys.executable, REPOSITORY / "scripts/update_prices.py", source, target], check=True)
    models = tomllib.loads(target.read_text())["models"]
    assert {name: row for name, row in models.items() if name.startswith("gpt-9")} == {
        "gpt-9.1": {"input": 2, "output": 8, "fast": 2.5, "long_context": {"over": 200_000, "input": 2, "output": 1.5}}
    }
    assert models["claude-opus-4-7"]["fast"] == 6
