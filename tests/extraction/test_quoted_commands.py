"""Prose and shell read a command from the same table."""

import pytest

from rashomon.claims.extract.tools import read_command
from rashomon.evidence.toolchains import TOOLS, name_of

CODES = {
    "pytest": "tests_pass pytest",
    "uv run pytest -q tests/ | tail": "tests_pass pytest",
    "$ CI=1 npm run test:unit": "tests_pass",
    "cd web && pnpm typecheck && pnpm lint": "types_clean, lint_clean",
    "make lint test": "lint_clean, tests_pass",
    "make": "build_succeeds",
    "make check": "mixed",
    "ng test": "tests_pass",
    "ava": "tests_pass",
    "go vet ./...": "lint_clean vet",
    "cargo check": "build_succeeds",
    "cargo clippy -- -D warnings": "lint_clean clippy",
    "./scripts/test.sh": "tests_pass",
    "test:unit": "tests_pass",
    "typecheck": "types_clean",
    "pytest --collect-only": "",
    "npm install jest": "",
    "cargo fmt": "",
    "tests/test_cart.py": "",
    "build_index": "",
    "git status": "",
}


@pytest.mark.parametrize("code", CODES)
def test_what_a_code_span_stands_for(code):
    assert ", ".join(f"{each.kind or 'mixed'} {each.tool or ''}".strip() for each in read_command(code)) == CODES[code]


def test_every_command_of_the_table_is_known_in_prose():
    tools = [tool for group in TOOLS.values() for tool in group]
    quoted = {f"{tool.words} {tool.needs.partition(' ')[0]} src": tool for tool in tools}
    assert len(tools) > 150
    assert [name_of(tool) for code, tool in quoted.items() if not read_command(code)] == []
