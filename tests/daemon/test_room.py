"""Which sessions leave the daemon's memory."""

import pytest

from rashomon.server.sessions import crowded_out


@pytest.mark.parametrize(
    ("sizes", "leaving"),
    [
        ({"long": 30_000, "new": 1}, []),
        ({"long": 90_000, "old": 10, "new": 1}, ["old"]),
        ({"long": 30_000, "a": 1500, "b": 1500, "new": 1}, ["a"]),
        ({"one": 15_000, "two": 15_000, "new": 1}, []),
        ({"one": 20_000, "two": 20_000, "new": 1}, ["one"]),
        ({"long": 10_000, "a": 2400, "b": 2400, "c": 2400}, ["a"]),
        (dict.fromkeys(range(66), 1), [0, 1]),
    ],
)
def test_short_sessions_make_room_before_one_that_is_slow_to_load(sizes, leaving):
    assert list(crowded_out(sizes, set())) == leaving


def test_a_session_that_is_in_use_stays():
    assert list(crowded_out({"a": 2400, "b": 2400, "c": 2400}, {"a"})) == ["b"]
