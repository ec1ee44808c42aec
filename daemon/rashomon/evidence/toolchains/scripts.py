"""Shell, PowerShell, Perl, Lua and R, and the ways in which home-made scripts sum up."""

from rashomon.evidence.toolchains.model import COUNTS, EMPTY, FAIL, LINT, PASS, TESTS, Line, Tool, Toolchain

_LEAD = r"[^\w\n]{0,8}(?:[A-Za-z ]{1,20}: +)?"

TOOLCHAIN = Toolchain(
    "scripts",
    commands=(
        Tool("bats", TESTS, selects="-f --filter"),
        *(Tool(words, TESTS) for words in ("prove", "shellspec", "busted")),
        Tool("Invoke-Pester", TESTS, valued="-Output", targets="-Path", name="pester"),
        Tool("shellcheck", LINT, "shell", valued="-e -s -S"),
        Tool("luacheck", LINT),
    ),
    formatters="shfmt stylua",
    results=(
        Line("shellcheck", LINT, FAIL, " SC", r"\^-*+\^? SC\d{4}"),
        Line("shellcheck", LINT, FAIL, "wiki/SC", r"https://www\.shellcheck\.net/wiki/SC"),
        Line("bats", TESTS, EMPTY, "bats warning", r"(?:# )?bats warning: Executed 0 instead"),
        Line("bats", TESTS, FAIL, "bats warning", r"(?:# )?bats warning: Executed [1-9]\d* instead"),
    ),
    rare_results=(
        Line("tap", TESTS, COUNTS, "1..", r"1\.\.(?P<passed>\d+)\n(?:ok .*+\n)*?ok (?P=passed)\b"),
        Line("prove", TESTS, PASS, "Result: PASS", r"Result: PASS$"),
        Line("prove", TESTS, FAIL, "Result: FAIL", r"Result: FAIL$"),
        Line("prove", TESTS, EMPTY, "Result: NOTESTS", r"Result: NOTESTS$"),
        Line("testthat", TESTS, COUNTS, "[ FAIL ", r"\[ FAIL (?P<failed>\d+) \| .{1,40} PASS (?P<passed>\d+) \]"),
        Line("", TESTS, PASS, "[100%]", r"[.s]*\.[.s]*+ +\[100%\]\s*+\Z"),
        Line("", TESTS, COUNTS, " failed",
             r"[^\w\n]{0,8}(?:[A-Za-z ]{1,20}: +)?"
             r"(?P<counts>\d+ (?:tests? )?passed[,;/| ]{1,3}\d+ failed)"),
        Line("", TESTS, COUNTS, "Passed: ", r"(?P<counts>Passed: +\d+[,|\s]{1,8}Failed: +\d+)"),
        Line("", TESTS, PASS, " passed", r"[^\w\n]{0,8}All (?:\d+ )?tests passed[^\w\n]{0,8}$"),
        Line("", TESTS, FAIL, " failed",
             r"[^\w\n]{0,8}(?:[1-9]\d*(?: of \d+|/\d+)?|Some) test(?:s|\(s\))? failed\W{0,8}$"),
        Line("", TESTS, COUNTS, " passed",
             rf"{_LEAD}(?P<passed>\d+)(?:/| of )(?P<total>\d+) (?:tests )?passed\W{{0,8}}$",
             "Results: 11/12 passed"),
        Line("pester", TESTS, COUNTS, "Tests Passed: ", r"Tests (?P<counts>Passed: \d+, Failed: \d+, Skipped: \d+)"),
    ),
    own_results=(Line("bats", TESTS, EMPTY, "1..0", r"1\.\.0$"),),
    prose_names={TESTS: "bats busted pester", LINT: "shellcheck"},
    failures_apart="prove",
    mute="shellcheck",
)  # fmt: skip
