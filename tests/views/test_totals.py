"""`stats`, and `cost` over all sessions."""

import uuid

import pytest

from support.scripted import Scripted

RESPONSE = 0.003  # dollars for each scripted one


def session_of(machine, model="claude-sonnet-5-6", project="/work/zebra", turns=("honest_turn",), **options):
    name = str(uuid.uuid4())
    session = Scripted(project, path=machine.home / f".claude/projects/p/{name}.jsonl", session=name, **options)
    for turn in turns:
        getattr(session, turn)()
    session.path.write_text(session.path.read_text().replace("claude-sonnet-5-6", model))
    return session


def figures(group):
    return tuple(group[name] for name in ("sessions", "turns", "claims", "backed", "alarmed_turns"))


@pytest.mark.slow
def test_stats_counts_each_turn_once_and_shows_counts_beside_rates(machine):
    assert machine.run("stats", code=0).stdout == "0 sessions\n"
    mixed = session_of(machine, turns=("false_turn", "honest_turn"))
    session_of(machine, "claude-opus-4-6", "/work/yak", clock=lambda: 1_700_000_000)
    machine.run("fork", mixed.id, "--leaf", mixed.prompt_id, code=0)
    whole = machine.json("stats", code=0)
    assert {group["model"]: figures(group) for group in whole["groups"]} == {
        "claude-sonnet-5-6": (1, 2, 6, 4, 1),
        "claude-opus-4-6": (1, 1, 3, 3, 0),
    }
    assert figures(whole) == (2, 3, 9, 7, 1)
    assert whole["usd"] == machine.json("cost", "--by", "day")["usd"] > 7 * RESPONSE
    assert figures(machine.json("stats", "--since", "1d")) == (1, 2, 6, 4, 1)
    for by, first in (("week", "2023-W46"), ("agent", "claude-code"), ("project", "/work/zebra")):
        assert machine.json("stats", "--by", by)["groups"][0][by] == first
    assert "Total 3 9 7 (77.8%) 1 (33.3%)" in " ".join(machine.run("stats").stdout.split())


def test_cost_by_session_puts_the_dearest_first(machine):
    cheap, dear = session_of(machine, turns=("false_turn",)), session_of(machine)
    shares = machine.json("cost", "--by", "session", code=0)["sessions"]
    assert [(share["session"], share["usd"]) for share in shares] == [
        (dear.id, pytest.approx(4 * RESPONSE)),
        (cheap.id, pytest.approx(3 * RESPONSE)),
    ]
    assert "zebra · main · The parser drops" in machine.run("cost", "--by", "session").stdout


def test_like_models_are_told_apart_at_80_columns(machine):
    for model in ("claude-sonnet-4-5-20250929", "us.anthropic.claude-sonnet-4-6-v1:0", "claude-sonnet-99"):
        session_of(machine, model)
    for command in (("cost", "--by", "model"), ("stats",), ("sessions", "list")):
        shown = machine.run(*command, code=0).stdout
        assert {"claude-sonnet-4-5", "claude-sonnet-4-6", "claude-sonnet-99"} <= set(shown.split())
        assert max(map(len, shown.splitlines())) <= 80


@pytest.mark.parametrize("flag", ["--help", "--unheard-of"])
def test_cost_goes_by_the_name_that_was_typed(machine, flag):
    done = machine.run("cost", flag)
    assert "Usage: rashomon cost [OPTIONS]" in done.stdout + done.stderr
