"""Dart and Flutter."""

from rashomon.evidence.toolchains.model import BUILD, COUNTS, LINT, TESTS, TYPES, Line, Tool, Toolchain

TOOLCHAIN = Toolchain(
    "dart",
    "dart",
    commands=(
        Tool("flutter test", TESTS, selects="--name --plain-name"),
        Tool("dart test", TESTS, selects="--name -n"),
        *(Tool(words, LINT, implies=(TYPES,)) for words in ("flutter analyze", "dart analyze")),
        Tool("flutter build", BUILD, operands=""),
    ),
    results=(
        Line("dart", TESTS, COUNTS, "ests ",
             r"[\d:]+ \+(?P<passed>\d+)(?: ~\d+)?(?: -(?P<failed>\d+))?: (?:All|Some) tests"),
    ),
)  # fmt: skip
