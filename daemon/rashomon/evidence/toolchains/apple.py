"""Swift and Xcode."""

from rashomon.evidence.toolchains.model import (
    BUILD,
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
)

_ERROR = "/a/A.swift:1:1: error: cannot find 'b' in scope"

TOOLCHAIN = Toolchain(
    "apple",
    "swift",
    commands=(
        Tool("swift test", TESTS, implies=COMPILES, selects="--filter", excludes="--skip", operands=""),
        Tool("xcodebuild", TESTS, implies=COMPILES, needs="test test-without-building", operands="",
             selects="-only-testing", excludes="-skip-testing"),
        Tool("xcodebuild", BUILD, operands="", inert="-list -showBuildSettings -showdestinations -showsdks"),
        Tool("swift build", BUILD, implies=(TYPES,), operands=""),
        Tool("swiftc", BUILD, valued="-o -sdk -target"),
        Tool("swiftlint", LINT),
    ),
    formatters="swiftformat",
    results=(
        Line("swift", TESTS, COUNTS, "Executed ",
             r"Executed (?P<total>\d+) tests?, with (?P<counts>.{1,40}?failures?)"),
        Line("swift", TESTS, COUNTS, "Test run with", r"\S +Test run with (?P<passed>\d+) tests? .{0,30}?passed"),
        Line("swift", TESTS, FAIL, "Test run with", r"\S +Test run with \d+ tests? .{0,30}?failed"),
        Line("xcodebuild", TESTS, PASS, "** TEST ", r"\*\* TEST (?:EXECUTE )?SUCCEEDED"),
        Line("xcodebuild", TESTS, FAIL, "** TEST ", r"\*\* TEST (?:EXECUTE |BUILD )?FAILED"),
        Line("swift", BUILD, PASS, "Build complete!", r"Build complete!"),
        Line("xcodebuild", BUILD, PASS, "BUILD SUCCEEDED", r"\*\* (?:TEST )?BUILD SUCCEEDED"),
        Line("swift", BUILD, FAIL, "error: ",
             r"(?P<name>[^\n:]{1,300}\.(?:swift|mm?)):[\d:]+ (?:fatal )?error: (?!-\[)"),
        Line("xcodebuild", TESTS, FAIL, "Testing failed:", r"Testing failed:$"),
    ),
    prose_names={LINT: "swiftlint", BUILD: "xcodebuild"},
    failure_lines={
        TESTS: ("** TEST FAILED **", "Executed 2 tests, with 1 failure", "Test a() failed", _ERROR),
        BUILD: (_ERROR, "** BUILD FAILED **"),
    },
    compiling="swift",
)  # fmt: skip
