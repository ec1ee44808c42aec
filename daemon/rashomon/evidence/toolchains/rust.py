"""Cargo and the compiler behind it."""

from rashomon.evidence.toolchains.model import (
    BUILD,
    CASE_FAILED,
    COMPILES,
    COUNTS,
    FAIL,
    LINT,
    PASS,
    TESTS,
    TYPES,
    Line,
    Tool,
    Toolchain,
    keeping,
)

_VALUED = "--features -F --target -j --jobs --profile --color --target-dir --test-threads --message-format -D -W -A"
_TEST = Tool(
    "cargo test", TESTS, "", COMPILES, _VALUED, "-E --ignored!", "-p --package --test --bin --lib! --doc!",
    "--skip --exclude", inert="--no-run --list list", operands="names",
)  # fmt: skip
_BUILD = Tool("cargo build", BUILD, "", (TYPES,), _VALUED, targets="-p --package", operands="")
_ERROR = ("error: could not compile `a` (lib)", "error[E0308]: mismatched types")

TOOLCHAIN = Toolchain(
    "rust",
    "rust",
    commands=(
        *(_TEST._replace(words=f"cargo {verb}") for verb in ("nextest run", "test", "t", "tarpaulin", "insta test")),
        _BUILD,
        _BUILD._replace(words="cargo check", job=TYPES, implies=(BUILD,), spoken_as=BUILD),
        _BUILD._replace(words="cargo clippy", job=LINT, implies=COMPILES, name="clippy"),
        Tool("cargo fmt", LINT, needs="--check", operands="", name="rustfmt"),
        Tool("wasm-pack build", BUILD, operands=""),
        Tool("rustc", BUILD, valued="-o", inert="--print --explain"),
    ),
    formatters="rustfmt",
    manifests=keeping("Cargo.toml Cargo.lock", "cargo", "add remove update init"),
    results=(
        Line("cargo", TESTS, COUNTS, "test result: ",
             r"test result: \w+\. (?P<counts>\d+ passed; \d+ failed; \d+ ignored)"),
        Line("cargo", TESTS, COUNTS, " run: ", r"Summary \[.{1,12}\] [\d/]+ tests? run: (?P<counts>.{1,120})"),
        Line("cargo", TESTS, COUNTS, "cargo test: ", r"(?:✓ )?cargo test: (?P<counts>\d+ passed[\w ,]{0,80})"),
        Line("cargo", TESTS, FAIL, " failed", r"error: (?:(?:doc)?test|\d+ targets?|test run) failed"),
        Line("cargo", TESTS, CASE_FAILED, "... FAILED", r"test (?P<name>\S+) \.\.\. FAILED"),
        Line("cargo", BUILD, PASS, "Finished ", r"Finished \S+ (?:profile )?\[.{1,40}\] target"),
        Line("cargo", BUILD, FAIL, "could not compile", r"error: could not compile"),
        Line("cargo", BUILD, CASE_FAILED, "error[E", r"error\[E\d+\]"),
        Line("cargo", BUILD, CASE_FAILED, "--> ", r"error: .{1,300}+\n +--> \S+\.rs:\d",
             "error: this `if` statement can be collapsed\n  --> src/a.rs:3:5"),
    ),
    prose_names={TESTS: "nextest", LINT: "clippy"},
    failure_lines={
        TESTS: ("test result: FAILED. 0 passed; 1 failed;", "error: test failed, to rerun", "test a ... FAILED"),
        BUILD: _ERROR, TYPES: _ERROR, LINT: _ERROR,
    },
    piecewise="cargo",
    compiling="cargo",
    unstarted=("no such command", "unexpected argument", "unrecognized subcommand", "could not find `Cargo.toml`"),
)  # fmt: skip
