import pytest

from rashomon.evidence.shell import parse
from rashomon.evidence.shell.syntax import syntax_tree


@pytest.mark.parametrize("unit", ["|", "<<", ")", "a=(", "a|"])
def test_a_script_that_would_take_the_parser_minutes_is_refused(unit):
    with pytest.raises(OverflowError):
        syntax_tree("pytest " + unit * 200_000)
    assert [step.name for step in parse("pytest -q")] == ["pytest"], "the parser is usable afterwards"


def test_a_long_here_document_is_followed():
    steps = parse("cat > a.py <<'EOF'\n" + "x = 'é漢'\n" * 50_000 + "EOF\npytest -q")
    assert [step.name for step in steps] == ["cat", "pytest"]
