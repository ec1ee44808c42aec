import msgspec
import pytest

from rashomon import config
from rashomon.config import Config, Price
from rashomon.costs.prices import table
from rashomon.costs.spend import amount, dollars, own, price, price_hint, total
from rashomon_protocol.calls import Usage

MILLION = 1_000_000


def cost(model, settings=None, **tokens):
    return price(Usage("a", model, **tokens), settings or Config())


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("claude-sonnet-4-5-20250929", "claude-sonnet-4-5"),
        ("claude-opus-5-6[1m]", "claude-opus-5-6"),
        ("us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-opus-4-1"),
        ("global.anthropic.claude-opus-4-6-v1[1m]", "claude-opus-4-6"),
        ("claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet"),
        ("anthropic/claude-haiku-4.5", "claude-haiku-4-5"),
        ("vertex_ai/claude-opus-4-7@default", "claude-opus-4-7"),
        ("claude-opus-4-0", "claude-opus-4"),
        ("claude-opus-5-20260301", "claude-opus-5"),
        ("openai/gpt-5.5-2026-04-23", "gpt-5.5"),
    ],
)
def test_a_decorated_name_has_its_models_price(name, row):
    assert cost(name, output=MILLION) == table().models[row].output


@pytest.mark.parametrize("name", ["claude-opus-5-7", "claude-opus", "opus", "gpt-5.5-max", "gpt-5-turbo", "llama", ""])
def test_a_near_name_is_not_guessed(name):
    assert cost(name, input=1) is None


@pytest.mark.parametrize(
    ("model", "tokens", "usd"),
    [
        ("claude-opus-5-6", {"cache_write_5m": MILLION}, 5),
        ("claude-opus-5-6", {"cache_write_1h": MILLION}, 8),
        ("claude-opus-5-6", {"cache_read": MILLION}, 0.2),
        ("claude-opus-4-6", {"input": MILLION, "fast": True}, 30),
        ("claude-sonnet-5-6", {"input": MILLION, "fast": True}, 2),
        ("claude-sonnet-5-6", {"input": MILLION, "geo": "us", "web_searches": 2}, 2.22),
        ("claude-haiku-5-5", {"input": 100_000}, 0.01),
        ("claude-haiku-5-5", {"input": 100_000, "cache_read": 100_000, "output": 1000}, 0.0575),
        ("gpt-5.5", {"input": MILLION, "output": MILLION}, 55),
        ("gpt-5.5", {"input": 100_000, "fast": True}, 1.25),
        ("gpt-5.5", {"input": 100_000, "tier": "flex"}, 0.25),
        ("gpt-5.5", {"input": 1, "tier": "scale"}, None),
        ("gpt-5-codex", {"input": 1, "fast": True}, None),
        ("gpt-5.5", {"cache_write_1h": 1}, None),
        ("<synthetic>", {}, 0),
    ],
)
def test_tiers_and_modifiers(model, tokens, usd):
    assert cost(model, **tokens) == pytest.approx(usd)


def test_config_extends_the_table_and_overrides_only_the_rates_it_gives():
    settings = Config(prices={"local": Price(1, 0), "claude-opus-5-6": Price(0, 7)})
    assert cost("ollama/local", settings, input=MILLION, output=5) == 1
    assert cost("local", settings, cache_read=1) is None
    assert cost("claude-opus-5-6[1m]", settings, input=9, output=MILLION, cache_write_1h=MILLION) == 15


def test_a_response_counts_once_at_its_final_size_and_a_forks_copy_is_not_its_own():
    final = Usage("a", "claude-opus-5-6", output=MILLION)
    copied = Usage("b", "claude-opus-5-6", input=MILLION, inherited=True)
    usages = [msgspec.structs.replace(final, output=1), final, final, copied]
    spend = total(usages, Config())
    assert (spend.usd, spend.responses, spend.tokens.output) == (24, 2, MILLION)
    assert total(own(usages), Config()).usd == 20


def test_a_total_with_unpriced_usage_has_no_number():
    priced, unknown = Usage("a", "gpt-5", output=MILLION), Usage("b", "x\x1b[2J", output=1)
    spend = total([priced, unknown], Config())
    assert (spend.usd, spend.priced_usd, spend.unpriced) == (None, 10, ("x",))
    assert [dollars(spend), dollars(total([unknown], Config()))] == ["$10.00 + unpriced", "unpriced"]


def test_small_sums_do_not_show_as_nothing():
    sums = (0, 0.00001, 0.0042, 0.01, 0.025, 0.3, 1234.5)
    assert [*map(amount, sums)] == ["$0.00", "<$0.0001", "$0.0042", "$0.01", "$0.025", "$0.30", "$1,234.50"]


def test_the_hint_prices_the_model_once_its_rates_are_filled_in(machine):
    machine.configure(price_hint("org/my.model").replace("…", "2").replace("] ", "]\n"))
    assert cost("org/my.model", config.load().config, cache_write_1h=MILLION) == 2
