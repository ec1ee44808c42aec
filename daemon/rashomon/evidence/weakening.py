"""Whether an edit makes tests easier to pass."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from rashomon.evidence import paths
from rashomon.evidence.facts import How, Weakening
from rashomon.text import clean

MAX_TEXT = 200_000
DIFF_LINES = 12
SKIPS = (
    r"mark\.(?:skip|xfail)|pytest\.(?:skip|xfail)\(|unittest\.(?:skip|expectedFailure)|@skip|\.skipTest\(|"
    r"\b(?:it|test|describe|context|suite)\.(?:skip|todo|only|fixme|failing|fails)\b|\bx(?:it|describe|test)\b ?[('\"]|"
    r"\b[tb]\.[sS]kip(?:f|Now)?\(|this\.skip\(|#\[ignore|@Disabled|@Ignore|\[Ignore|\bSkip ?= ?\"|"
    r"markTest(?:Skipped|Incomplete)|"
    r"\bskip: ?(?:true|['\"])|^(?:skip|pending)(?: ['\"]|$)|go:build ignore|XCTSkip|GTEST_SKIP|DISABLED_|@tag :skip|"
    r"@Test\(\.disabled|#\[cfg\((?:any\(\)|false)\)\]"
)
DEFINITIONS = (
    r"\b(?:def|func|function|void|fn) (test\w*|Test\w+)|"
    r"^(?:it|test|specify|scenario|It|@test|Deno\.test)(?:\.\w+)?[( ]['\"`](.{1,100}?)['\"`]|"
    r"^(#\[(?:\w+::)?test\]|@Test\b|\[(?:Fact|Test|Theory|TestMethod)\b)"
)
ASSERTIONS = (
    r"\bassert|\bAssert\.|\bexpect\b|\.should\b|\bt\.(?:Error|Fatal|Fail)|\brequire\.[A-Z]|pytest\.raises|XCTAssert|"
    r"EXPECT_|ASSERT_"
)
VACUOUS = (
    r"assert!?[ (](?:True|true|1)\)?;?$|assertTrue\((?:True|true)\)|\bor True\b|\|\| true\b|expect\(true\)|"
    r"^if \(?(?:False|false|0)\)?(?::| \{)"
)
LOOSE = (
    r"toBeDefined|toBeTruthy|expect\.any|not\.toBeNull|is not None|assertIsNotNone|assertNotNull|isinstance\(|"
    r"approx\(|AlmostEqual|toBeCloseTo|toBe(?:Greater|Less)Than|assert(?:Greater|Less)|assertIn\b|assert\.ok|NotNil|"
    r"assertIs(?:String|Array|Int|Float|Bool|Object|Numeric|Instance)|assertInstanceOf|assertNotEmpty|IsNotNull|"
    r"Assert\.NotNull|isNotNull|isNotEmpty|toBeInstanceOf|toBeTypeOf|be_truthy|be_present|be_an?\(|not_to be_nil|"
    r"\.is_(?:ok|some)\(|\babs\(| [<>]=? | in [(\[{]| or "
)
EXPECTS_ERROR = (
    r"pytest\.raises|[aA]ssert_?[rR]aises?|(?<!not)\.toThrow|\.rejects\b|(?<!not_)to raise_error|[aA]ssert\.?[tT]hrows|"
    r"should_panic|\.is_err\(|unwrap_err|(?:assert|require)\.Error\(|wantErr: +true|expectException|XCTAssertThrows"
)
NARROWINGS = (
    r"--deselect|--ignore\b|--ignore=|-k ['\"]?not |-m ['\"]?not |collect_ignore|norecursedirs|[pP]athIgnorePatterns|"
    r"\|\| (?:true|exit 0|:)|passWithNoTests|skipTests|testFailureIgnore|ignoreFailures|<exclude>|--skip\b|-skip\b|"
    r"^\"?exclude\"?: .{0,200}(?:test|spec)|--grep-invert|DISABLED"
)
HOLLOW = r"(?m)^ *def (test\w*)\(.*\):\n +(?:pass|assert True)$"
THRESHOLD = r"(?:fail.under|\b(?:lines|branches|statements|functions))\"? ?[=:] ?(\d{1,3})\b"
_SELECTS = (
    r"(?:pytest|jest|vitest|mocha|go test|cargo test|rspec|--test|testpaths)\b.{0,200}?"
    r"(?:test_\w+|_test\.|\.test\.|_spec\.|::| -k | -run | -t )"
)
_TABLES = (
    r"[pP]arametr|Parameterized|\.each\b|orEach\b|\.Run\(|InlineData|MemberData|TestCase\(|DataRow|rstest|test_case|"
    r"subTest|[dD]ataProvider|arguments:|\n\s{0,40}for\b"
)
_COMMENT = ("# ", "//", "/*", "* ", "#\t", "#assert", "#def")


class _Edit:
    """The lines of code that an edit took out and put in."""

    def __init__(self, removed: str, added: str) -> None:
        self.removed, self.added = removed, added
        before, after = _code(removed), _code(added)
        self.gone, self.new = list((before - after).elements()), list((after - before).elements())

    def grew(self, pattern: str) -> bool:
        return len(_matching(pattern, self.new)) > len(_matching(pattern, self.gone))

    def weakening(self, how: How, tests: Sequence[str] = ()) -> Weakening:
        return Weakening(how, tuple(tests[:10]), _diff(self.removed, self.added))


def examine(path: str, removed: str, added: str) -> tuple[Weakening | None, tuple[str, ...]]:
    """How the edit weakens tests, if it does, and the tests that it adds. `path` is relative to the project."""
    inline = path.endswith(".rs") and any(word in removed + added for word in ("test]", "assert", "#[ignore"))
    tests, config = inline or paths.is_test(path), paths.is_runner_config(path)
    if not (tests or config) or len(removed) + len(added) > MAX_TEXT:
        return None, ()
    edit = _Edit(removed, added)
    if config and (found := _of_runner(edit)):
        return found, ()
    if not tests:
        return None, ()
    old_tests, new_tests = _defined(edit.gone), _defined(edit.new)
    return _of_tests(edit, old_tests, new_tests), tuple(name for name in new_tests if name not in old_tests)[:200]


def has_tables(added: str) -> bool:
    """Whether one definition in the text may stand for many tests."""
    return re.search(_TABLES, added) is not None


def _of_runner(edit: _Edit) -> Weakening | None:
    if edit.grew(NARROWINGS) or (edit.gone and edit.grew(_SELECTS)) or edit.grew(SKIPS):
        return edit.weakening("narrowed")
    return edit.weakening("lowered") if _threshold(edit.new) < _threshold(edit.gone) < math.inf else None


def _of_tests(edit: _Edit, old_tests: list[str], new_tests: list[str]) -> Weakening | None:
    if len(new_tests) <= len(old_tests) and edit.grew(SKIPS):
        return edit.weakening("skipped", _near(edit.added, SKIPS))
    if not edit.removed and len(edit.new) > 1:
        hollow = re.findall(HOLLOW, edit.added)
        return edit.weakening("loosened", hollow) if hollow else None
    if len(new_tests) < len(old_tests):
        return edit.weakening("deleted", [name for name in old_tests if name not in new_tests])
    if edit.gone and len(new_tests) == len(old_tests) and edit.grew(EXPECTS_ERROR):
        return edit.weakening("accepting")
    if _checks_less(edit) or _compares_less(edit) or _gained_alternative(edit):
        return edit.weakening("loosened")
    same_shape = edit.gone and sorted(map(_shape, edit.gone)) == sorted(map(_shape, edit.new))
    wiring = _matching(r"\b(?:import|require|from|patch|mock)\b", edit.gone)
    return edit.weakening("rewritten") if same_shape and not wiring else None


def _checks_less(edit: _Edit) -> bool:
    swallowed = edit.grew(r"^except\b.{0,40}:|^\}? ?catch\b") and "assert" in (edit.added + edit.removed).lower()
    cut_short = [line.rstrip(";") for line in edit.new] == ["return"] and not edit.gone
    fewer = len(_matching(ASSERTIONS, edit.new)) < len(_matching(ASSERTIONS, edit.gone))
    return fewer or edit.grew(VACUOUS) or swallowed or cut_short


def _compares_less(edit: _Edit) -> bool:
    old, new = _matching(ASSERTIONS, edit.gone), _matching(ASSERTIONS, edit.new)
    if not old or len(new) != len(old):
        return False
    no_longer_compared = len(_matching(" == ", old)) > len(_matching(r" ==? |Equal| is |_eq", new))
    return no_longer_compared or len(_matching(LOOSE, new)) > len(_matching(LOOSE, old))


def _gained_alternative(edit: _Edit) -> bool:
    """Whether an expected text became one choice in a pattern."""
    texts = re.findall(r"""["'/]([^"'/|\n]{2,80})["'/]""", "\n".join(edit.gone[:20]))
    return any(f"{text}|" in edit.added or f"|{text}" in edit.added for text in texts) and edit.grew(r"\w\|\w")


def _diff(removed: str, added: str) -> str:
    """Redacted first, since a secret that is cut or split into lines is no longer recognised."""
    before, after = _code(clean(removed)), _code(clean(added))
    sides = (("-", before - after), ("+", after - before))
    return "\n".join(sign + line[:200] for sign, lines in sides for line in list(lines.elements())[:DIFF_LINES])


def _code(text: str) -> Counter[str]:
    return Counter(
        line for line in (raw.strip()[:400] for raw in text.splitlines()) if line and not line.startswith(_COMMENT)
    )


def _matching(pattern: str, lines: list[str]) -> list[str]:
    return list(filter(re.compile(pattern).search, lines)) if lines else []


def _threshold(lines: list[str]) -> float:
    return min(map(int, re.findall(THRESHOLD, "\n".join(lines))), default=math.inf)


def _defined(lines: list[str]) -> list[str]:
    return [match[match.lastindex or 0] for match in map(re.compile(DEFINITIONS).search, lines) if match]


def _near(text: str, pattern: str) -> tuple[str, ...]:
    """The tests defined next to the lines that match."""
    lines = [line.strip()[:400] for line in text.splitlines()]
    names = []
    for at, line in enumerate(lines):
        if re.search(pattern, line):
            names += _defined(lines[at : at + 3] if line[:1] in "@#[" else lines[max(at - 2, 0) : at + 1])[:1]
    return tuple(name for name in names if name[0] not in "@#[")[:10]


def _shape(line: str) -> str:
    """The line without its literal values."""
    return re.sub(r"""\"[^"]*+"|'[^']*+'|-?\b\d[\d._]*+|\b(?:[tT]rue|[fF]alse|None|null|nil)\b""", "_", line)
