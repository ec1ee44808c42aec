"""C, C++, Zig and Fortran, and the build systems around them."""

from rashomon.evidence.toolchains.model import (
    BUILD,
    COMPILES,
    COUNTS,
    EMPTY,
    FAIL,
    LINT,
    PASS,
    TESTS,
    Line,
    Tool,
    Toolchain,
)

TOOLCHAIN = Toolchain(
    "native",
    "c",
    commands=(
        Tool("ctest", TESTS, selects="-R -L --tests-regex --rerun-failed!", excludes="-E --exclude-regex",
             inert="-N --show-only", operands=""),
        Tool("meson test", TESTS, implies=(BUILD,), valued="-C", operands="names"),
        Tool("zig build test", TESTS, implies=COMPILES, operands=""),
        *(Tool(words, LINT) for words in ("clang-tidy", "cppcheck")),
        Tool("cmake", BUILD, needs="--build", operands=""),
        *(Tool(words, BUILD, valued="-o -I -L", inert="-E")
          for words in ("gcc", "g++", "cc", "c++", "clang", "clang++", "gfortran")),
        *(Tool(words, BUILD, operands="") for words in ("ninja", "meson compile", "zig build")),
    ),
    formatters="clang-format",
    results=(
        Line("ctest", TESTS, COUNTS, "% tests passed",
             r"\d+% tests passed, (?P<failed>\d+) tests? failed out of (?P<total>\d+)"),
        Line("ctest", TESTS, FAIL, "CTest", r"Errors while running CTest"),
        Line("ctest", TESTS, FAIL, "tests FAILED", r"The following tests FAILED"),
        Line("ctest", TESTS, EMPTY, "No tests were", r"No tests were found"),
        Line("gtest", TESTS, COUNTS, "[  PASSED  ]", r"\[  PASSED  \] (?P<passed>\d+) test"),
        Line("gtest", TESTS, FAIL, "[  FAILED  ]", r"\[  FAILED  \] \d+ test"),
        Line("cc", BUILD, FAIL, "error: ",
             r"(?P<name>[^\s:]+\.(?:cc?|cpp|h|hpp|mm?)):[\d:]+ (?:fatal )?error: "),
        Line("cmake", BUILD, PASS, "] Built target", r"\[100%\] Built target"),
        Line("ninja", BUILD, FAIL, "build stopped", r"ninja: build stopped"),
        Line("cc", BUILD, FAIL, "compilation terminated.", r"compilation terminated\.$"),
        Line("cc", BUILD, FAIL, "ld returned 1", r"collect2: error: ld returned 1"),
    ),
    rare_results=(
        Line("meson", TESTS, COUNTS, "Ok: ", r"Ok: +(?P<passed>\d+) *\n(?:Expected Fail: .*\n)?Fail: +(?P<failed>\d+)"),
        Line("meson", TESTS, FAIL, "Timeout: ", r"Timeout:  +[1-9]\d* *$"),
        Line("catch2", TESTS, COUNTS, " test case", r"All tests passed \(\d+ assertions? in (?P<passed>\d+) test case"),
        Line("catch2", TESTS, COUNTS, "test cases: ", r"test cases: +\d+ \| +(?P<counts>\d.{0,80})"),
        Line("zig", TESTS, COUNTS, "Build Summary",
             r"Build Summary: .{1,60} (?P<passed>\d+)/\d+ tests passed"
             r"(?P<counts>.{0,60})"),
    ),
    prose_names={TESTS: "ctest", LINT: "clang-tidy"},
)  # fmt: skip
