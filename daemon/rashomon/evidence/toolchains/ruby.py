"""Ruby and Rails."""

from rashomon.evidence.toolchains.model import (
    CASE_FAILED,
    COUNTS,
    FAIL,
    LINT,
    TESTS,
    TYPES,
    Line,
    TaskRunner,
    Tool,
    Toolchain,
    keeping,
)

TOOLCHAIN = Toolchain(
    "ruby",
    "ruby",
    commands=(
        Tool("rspec", TESTS, valued="-f --format -r --seed", selects="-e --example -t --tag --only-failures!",
             inert="--dry-run"),
        Tool("rails test", TESTS, selects="-n --name", name="minitest"),
        *(Tool(words, TYPES) for words in ("srb tc", "steep check")),
        *(Tool(words, LINT) for words in ("rubocop", "standardrb")),
    ),
    task_runners={"rake": TaskRunner(many=True, default="test")},
    manifests=keeping("Gemfile Gemfile.lock", "bundle", "add install update"),
    results=(
        Line("rspec", TESTS, COUNTS, " example", r"(?P<total>\d+) examples?, (?P<counts>\d+ failures?.{0,80})"),
        Line("rspec", TESTS, CASE_FAILED, "rspec ./", r"rspec \./(?P<name>[^\s:]+)\S* # "),
        Line("minitest", TESTS, COUNTS, " assertions, ",
             r"(?P<total>\d+) (?:runs|tests), \d+ assertions, (?P<counts>.{1,80})"),
        Line("rubocop", LINT, COUNTS, " inspected, ",
             r"\d+ files? inspected, (?:no|(?P<failed>\d+)) offenses? detected$"),
        Line("rubocop", LINT, FAIL, " detected, ",
             r"\d+ files? inspected, (?P<all>\d++) offenses? detected, (?!(?P=all) offenses? corrected)"),
        Line("rake", None, FAIL, "rake aborted", r"rake aborted!"),
    ),
    prose_names={TESTS: "rspec minitest", LINT: "rubocop", TYPES: "sorbet"},
)  # fmt: skip
