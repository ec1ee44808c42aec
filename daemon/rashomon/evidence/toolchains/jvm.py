"""Maven, Gradle, sbt and the JVM's compilers."""

import re

from rashomon.evidence.toolchains.model import (
    BUILD,
    COUNTS,
    EMPTY,
    FAIL,
    LINT,
    PASS,
    TESTS,
    Line,
    TaskRunner,
    Tool,
    Toolchain,
)

BUILDERS = ("maven", "gradle")  # one verdict of theirs covers every phase
_MAVEN = TaskRunner(valued="-P -T -s -D", chdir="-pl --projects -f", many=True)
_GRADLE = TaskRunner(valued="-x --exclude-task --tests --console", chdir="-p --project-dir", many=True)
_GRADLE_TESTED = r"(?m)^> Task [\w:.-]{0,200}:(?:test|\w{1,60}Test)(?: UP-TO-DATE| FROM-CACHE)?$"
_FAILED = ("[INFO] BUILD FAILURE", "BUILD FAILED in 5s", "[ERROR] Tests run: 2, Failures: 1, Errors: 0")


def tested_a_module(output: str) -> bool:
    """Gradle says NO-SOURCE for each module that has no tests."""
    return bool(re.search(_GRADLE_TESTED, output))


def is_hushed(argv: tuple[str, ...], name: str) -> bool:
    """Whether a builder was told to print nothing but trouble."""
    return name in ("mvn", "mvnw", "gradle", "gradlew") and not {"-q", "--quiet"}.isdisjoint(argv)


TOOLCHAIN = Toolchain(
    "jvm",
    "jvm",
    commands=(
        *(Tool(words, LINT) for words in ("ktlint", "detekt")),
        *(Tool(words, BUILD, valued="-o -d -cp") for words in ("javac", "kotlinc")),
    ),
    task_runners={
        "sbt": TaskRunner(many=True), "lein": TaskRunner(),
        "mvn": _MAVEN, "mvnw": _MAVEN, "gradle": _GRADLE, "gradlew": _GRADLE,
    },
    results=(
        Line("maven", TESTS, COUNTS, "Tests run: ",
             r"Tests run: (?P<total>\d+), (?P<counts>Failures: \d+, Errors: \d+"
             r"(?:, Skipped: \d+)?)(?:, Flakes: \d+)?$"),
        Line("maven", TESTS, FAIL, "surefire", r"Failed to execute goal \S+surefire"),
        Line("maven", TESTS, EMPTY, "ests ", r"(?:No tests to run|Tests are skipped)\."),
        Line("gradle", TESTS, COUNTS, " completed, ", r"(?P<total>\d+) tests? completed, (?P<counts>.{1,60})"),
        Line("gradle", TESTS, EMPTY, ":test ", r"> Task [\w:.-]{0,200}:test (?:NO-SOURCE|SKIPPED)"),
        Line("sbt", TESTS, COUNTS, "Tests: succeeded", r"Tests: succeeded (?P<passed>\d+), failed (?P<failed>\d+)"),
        Line("maven", BUILD, PASS, "BUILD SUCCESS", r"BUILD SUCCESS$"),
        Line("maven", BUILD, FAIL, "BUILD FAILURE", r"BUILD FAILURE"),
        Line("gradle", BUILD, PASS, "BUILD SUCCESSFUL", r"BUILD SUCCESSFUL"),
        Line("gradle", BUILD, FAIL, "BUILD FAILED", r"(?:\*\* )?BUILD FAILED"),
        Line("javac", BUILD, FAIL, ".java:", r"(?P<name>[^\s:]+\.java):\d+: error: "),
    ),
    rare_results=(
        Line("lein", TESTS, COUNTS, " containing ",
             r"Ran (?P<total>\d+) tests containing .{1,40}\n(?P<counts>\d.{1,40})"),
        Line("sbt", TESTS, COUNTS, ": Total ",
             r"\w+: Total \d+, Failed (?P<failed>\d+), Errors (?P<errors>\d+), Passed (?P<passed>\d+)"),
        Line("gradle", TESTS, FAIL, "FAILURE: Build", r"FAILURE: Build (?:failed|completed with)"),
        Line("maven", TESTS, FAIL, "[Help 1] ", r"\[Help 1\] http"),
    ),
    prose_names={TESTS: "junit testng", LINT: "ktlint detekt checkstyle", BUILD: "javac"},
    failure_lines={TESTS: _FAILED, BUILD: _FAILED},
)  # fmt: skip
