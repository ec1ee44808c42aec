"""Elixir's Mix."""

from rashomon.evidence.toolchains.model import (
    BUILD,
    COUNTS,
    EMPTY,
    LINT,
    TESTS,
    TYPES,
    Line,
    TaskRunner,
    Tool,
    Toolchain,
)

TOOLCHAIN = Toolchain(
    "elixir",
    "elixir",
    commands=(
        Tool("mix test", TESTS, implies=(BUILD,), selects="--only --failed! --stale!", excludes="--exclude"),
        Tool("mix dialyzer", TYPES, name="dialyzer"),
        Tool("mix credo", LINT, name="credo"),
        Tool("mix compile", BUILD, operands=""),
    ),
    task_runners={"mix": TaskRunner("do", own="run new help deps deps.get")},
    results=(
        Line("mix", TESTS, COUNTS, " failure",
             r"(?:\d+ doctests?, )?(?P<total>\d+) tests?, (?P<counts>\d+ failures?.{0,60})"),
        Line("mix", TESTS, COUNTS, " doctest", r"(?P<passed>\d+) doctests?, (?:\d+ \w+, )*0 failures"),
        Line("mix", TESTS, EMPTY, "No stale tests", r"No stale tests"),
    ),
    prose_names={TESTS: "exunit", LINT: "credo", TYPES: "dialyzer"},
)  # fmt: skip
