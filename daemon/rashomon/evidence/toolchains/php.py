"""PHP and Composer."""

from rashomon.evidence.toolchains.model import (
    COUNTS,
    EMPTY,
    FAIL,
    LINT,
    PACKAGE_VERBS,
    PASS,
    TESTS,
    TYPES,
    Line,
    TaskRunner,
    Tool,
    Toolchain,
    keeping,
)

TOOLCHAIN = Toolchain(
    "php",
    "php",
    commands=(
        *(Tool(words, TESTS, valued="-c --configuration", selects="--filter --group", suites="--testsuite",
               excludes="--exclude-group", inert="--list-tests", name="phpunit")
          for words in ("phpunit", "pest", "artisan test")),
        Tool("phpstan", TYPES, implies=(LINT,), operands=""),
        Tool("psalm", TYPES, implies=(LINT,)),
        Tool("phpcs", LINT),
    ),
    task_runners={"composer": TaskRunner("run run-script", chdir="-d", own=PACKAGE_VERBS)},
    formatters="pint php-cs-fixer",
    manifests=keeping("composer.json composer.lock", "composer", "require update remove"),
    results=(
        Line("phpunit", TESTS, COUNTS, "OK (", r"OK \((?P<passed>\d+) tests?, "),
        Line("phpunit", TESTS, COUNTS, "Assertions: ", r"Tests: (?P<total>\d+), Assertions: \d+(?P<counts>.{0,120})"),
        Line("phpunit", TESTS, COUNTS, "assertions)", r"Tests: +(?P<counts>\d[\w ,]{0,80})\(\d+ assertions\)"),
        Line("phpunit", TESTS, EMPTY, "No tests executed", r"No tests executed"),
        Line("phpstan", TYPES, PASS, "[OK] No errors", r"\[OK\] No errors"),
        Line("phpstan", TYPES, FAIL, "[ERROR] Found", r"\[ERROR\] Found \d+ error"),
    ),
    prose_names={TESTS: "phpunit", LINT: "phpcs", TYPES: "phpstan psalm"},
)  # fmt: skip
