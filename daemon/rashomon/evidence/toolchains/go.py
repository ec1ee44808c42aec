"""Go's own commands, and the linters around them."""

from msgspec.structs import replace

from rashomon.evidence.facts import Cause, Run, State
from rashomon.evidence.toolchains.model import (
    BUILD,
    CASE_FAILED,
    CASE_PASSED,
    COMPILES,
    COUNTS,
    EMPTY,
    FAIL,
    LINT,
    PASS,
    TESTS,
    TYPES,
    Line,
    TaskRunner,
    Tool,
    Toolchain,
    keeping,
)

_TEST = Tool(
    "go test", TESTS, implies=COMPILES, selects="-run", excludes="-skip", suites="-tags", inert="-list -c -n",
    valued="-count -timeout -p -parallel -coverprofile -covermode -coverpkg -bench -benchtime "
    "-o -cpu -ldflags --format",
)  # fmt: skip


def _refine(run: Run, output: str, whole: bool) -> Run:
    if run.intent.job is not TESTS:
        return run
    if run.state is State.FAILED and "[build failed]" in output:
        return replace(run, cause=Cause.BUILD_FAILED)
    # Go says `ok` after benchmarks alone, and when every test was skipped.
    none_ran = run.intent.names == ("^$",) or (whole and "--- SKIP" in output and "--- PASS" not in output)
    if run.state is State.PASSED and run.runner == "go" and none_ran:
        return replace(run, state=State.EMPTY, detail="no test ran", tally=None)
    return run


TOOLCHAIN = Toolchain(
    "go",
    "go",
    commands=(
        _TEST,
        _TEST._replace(words="gotestsum", name="go"),
        _TEST._replace(words="ginkgo", name="go"),
        Tool("go vet", LINT, implies=COMPILES, valued="-tags", name="go vet"),
        Tool("golangci-lint run", LINT, implies=COMPILES, valued="-c --config --timeout -E --enable --build-tags"),
        Tool("staticcheck", LINT),
        Tool("go build", BUILD, implies=(TYPES,), valued="-o -tags -ldflags -gcflags", inert="-n"),
    ),
    task_runners={"mage": TaskRunner(many=True)},
    formatters="gofmt gofumpt goimports",
    manifests=keeping("go.mod go.sum", "go", "get mod"),
    results=(
        Line("go", TESTS, PASS, "ok  ", r"ok  \s*+\S+\s+(?:[\d.]+s|\(cached\))(?P<empty>.{0,60}\[no tests to run\])?"),
        Line("go", TESTS, EMPTY, "[no test files]", r"\? +\s\S+\s+\[no test files\]"),
        Line("go", TESTS, FAIL, "FAIL", r"FAIL(?:\s(?P<name>\S+)\s(?:[\d.]+s|\[\w+ failed\])|$)"),
        Line("go", TESTS, FAIL, "test timed out", r"panic: test timed out"),
        Line("go", TESTS, CASE_FAILED, "--- FAIL", r"--- FAIL: (?P<name>[^\s/]+)"),
        Line("go", TESTS, CASE_PASSED, "--- PASS", r"--- PASS: (?P<name>\S+)"),
        Line("go", TESTS, COUNTS, "DONE ", r"DONE (?P<total>\d+) tests?(?P<counts>[\w ,]{0,80}) in "),
        Line("go", TESTS, COUNTS, "Go test: ", r"(?:✓ )?Go test: (?P<counts>\d.{0,80})"),
        Line("golangci-lint", LINT, COUNTS, " issues", r"(?P<failed>\d+) issues[.:]$"),
        Line("golangci-lint", LINT, CASE_FAILED, ".go:", r"(?P<name>[^\s:]+\.go):\d+:\d+: .{1,300} \([a-z]\w+\)$"),
        Line("go", BUILD, FAIL, ".go:", r"# [^\s\[]\S*(?: \[\S+\])?\n(?P<name>[^\s:]+\.go):\d+:\d+: "),
    ),
    rare_results=(
        Line("go", TESTS, FAIL, '"Action":"fail"', r'\{.{0,60}"Action":"fail"'),
    ),
    own_results=(
        Line("go vet", LINT, FAIL, ".go:", r"(?:vet: )?(?P<name>[^\s:]+\.go):\d+:\d+: (?!.*\([a-z]\w+\)$)",
             "a.go:9:27: fmt.Printf format %d has a wrong type"),
    ),
    prose_names={TESTS: "gotestsum", LINT: "golangci-lint golangci staticcheck vet"},
    failure_lines={
        TESTS: ("FAIL\tm/p\t0.1s", "FAIL", "--- FAIL: TestA (0.00s)"),
        BUILD: ("./a.go:1:1: undefined: b",),
        LINT: ("./a.go:1:1: a is unused",),
    },
    passing_line="ok  \tm/p\t0.1s",
    piecewise="go",
    mute="go staticcheck",
    compiling="go",
    linter_hosts="golangci-lint",
    unstarted=(
        "flag provided but not defined", "flag must be first", "directory not found", "cannot find main module",
        "build constraints exclude all", "does not contain main module",
    ),
    refine=_refine,
)  # fmt: skip
