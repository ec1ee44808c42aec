"""The recap's rows, in what a client leaves of 80 columns."""

import pytest
from rich.cells import cell_len

from rashomon.views.recap import recap
from support.scenes import GREEN, RED, Scene

FLAGS = "--tb=short --no-header --color=no --disable-warnings"


def rows(scene, said):
    lines = recap(scene.say(said), "unbacked", "s").splitlines()
    assert max(map(cell_len, lines)) <= 74
    return lines[1:-1]


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("pytest -q", "pytest -q"),
        (f"pytest -q {FLAGS}", "pytest -q --tb=short …"),
        (f"cd src && CI=1 pytest {FLAGS} 2>&1 | tail -5", "pytest --tb=short …"),
        (f"npm run test:unit -- {FLAGS}", "npm run test:unit -- …"),
        ("docker compose --profile ci run --rm web pytest", "pytest"),
        ("pytest --junitxml=結果結果結果結果結果.xml", "pytest …"),
    ],
)
def test_a_row_keeps_the_result_and_drops_the_flags(command, kept):
    shown = rows(Scene().sh(command, RED, 1), "The unit tests pass.")
    assert shown == [f"  CONTRADICTED  tests pass   {kept}: 1 failed, 11 passed"]


def test_a_result_too_long_for_its_row_goes_under_it_whole():
    shown = rows(Scene().sh(f"pytest {FLAGS} >/dev/null; true"), "All tests pass.")
    assert shown == [
        "  UNEVIDENCED   tests pass",
        "    pytest … had its exit code hidden, and the output does not tell",
    ]


def test_a_result_is_not_taken_for_flags_that_hold_its_words():
    shown = rows(Scene().sh("pytest --random-order --no-header tests/", "no tests ran in 0.01s", 5), "All tests pass.")
    assert shown == ["  UNEVIDENCED   tests pass   pytest --random-order …: no test ran"]
    shown = rows(Scene().sh("ruff check --no-cache --output-file=failed.txt --preview", "", 1), "Lint is clean.")
    assert shown == ["  CONTRADICTED  lint clean   ruff check --no-cache … failed"]


def test_flags_that_are_the_fault_stay():
    shown = rows(Scene().sh("pytest -q --no-header -k splits_on_commas", GREEN), "All tests pass.")
    assert "-k splits_on_commas" in shown[-1]


def test_a_long_path_does_not_push_the_other_rows_along():
    said = "All tests pass. I created packages/parsing/src/internal/field_splitter.py."
    assert rows(Scene().sh("pytest -q", RED, 1), said)[0].endswith("tests pass   pytest -q: 1 failed, 11 passed")
