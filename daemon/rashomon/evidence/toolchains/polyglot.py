"""Task runners, build systems and hook runners that serve any language."""

import re

from msgspec.structs import replace

from rashomon.evidence.facts import Cause, Run, State
from rashomon.evidence.toolchains.model import (
    BUILD,
    COMPILES,
    COUNTS,
    EMPTY,
    FAIL,
    LINT,
    PACKAGE_VERBS,
    PASS,
    TESTS,
    Line,
    TaskRunner,
    Tool,
    Toolchain,
)

HOOK_RUNNERS = ("pre-commit", "prek", "lefthook", "lint-staged", "hk")
_MAKE = TaskRunner(valued="-f -I -o", chdir="-C --directory", many=True, default="build")


def _refine(run: Run, output: str, whole: bool) -> Run:
    if run.state is not State.FAILED or set(re.findall(r"(?m)^- hook id: (\S+)", output)) != {"no-commit-to-branch"}:
        return run
    state = State.PASSED if whole else State.UNREAD
    return replace(run, state=state, detail="", unstarted=False, cause=Cause.BRANCH_GUARD)


TOOLCHAIN = Toolchain(
    "polyglot",
    commands=(
        *(Tool(f"{name} test", TESTS, implies=(BUILD,), selects="--test_filter", name="bazel")
          for name in ("bazel", "bazelisk")),
        *(Tool(f"{name} test", TESTS, implies=COMPILES, operands="") for name in ("cabal", "stack", "dune")),
        *(Tool(f"{name} build", BUILD, operands="") for name in ("bazel", "bazelisk", "cabal", "stack", "dune")),
        *(Tool(words, TESTS, valued="-f --format -r --require -p", selects="-t --tags -n --name", name="cucumber")
          for words in ("cucumber", "cucumber-js", "behave", "behat")),
        *(Tool(words, LINT, operands="") for words in (
            "pre-commit run", "prek run", "lefthook run", "lint-staged", "hk check", "hk run", "hk fix",
        )),
    ),
    task_runners={
        "make": _MAKE,
        "gmake": _MAKE,
        "just": TaskRunner(valued="-f --justfile", chdir="-d"),
        "task": TaskRunner(chdir="-d --dir", many=True),
        "mise": TaskRunner("run r", chdir="-C --cd", own="install use ls list tasks trust which where env settings"),
        "devbox": TaskRunner("run", "-e", own=f"{PACKAGE_VERBS} env sync lock"),
        "pants": TaskRunner(),
    },
    results=(
        Line("", TESTS, FAIL, " (ignored)", r"g?make: \[.{0,80}test\w*\] Error \d+ \(ignored\)"),
        Line("", TESTS, EMPTY, "make: ", r"g?make: (?:Nothing to be done for .tests?\b|.tests?. is up to date)"),
        Line("bazel", TESTS, COUNTS, " out of ",
             r"Executed \d+ out of \d+ tests?: (?P<passed>\d+) tests? pass(?:es)?\."),
        Line("bazel", TESTS, FAIL, " out of ", r"Executed \d+ out of \d+ tests?: .{0,80}\b(?:fails?|skipped)\b"),
        Line("make", None, FAIL, "*** ", r"g?make(?:\[\d+\])?: \*\*\* "),
        Line("mise", None, FAIL, "task failed", r"(?:mise )?ERROR task failed"),
        Line("just", None, FAIL, "ecipe ", r"error: [Rr]ecipe \S+ failed"),
        Line("task", None, FAIL, "Failed to run", r"task: Failed to run task"),
    ),
    rare_results=(
        Line("cucumber", TESTS, COUNTS, " scenario", r"\d+ scenarios? \(?(?P<counts>(?:passed|\d).{1,80})"),
    ),
    own_results=(Line("mise", None, PASS, "Finished in ", r"(?<![^\n])Finished in [\d.]+m?s\s*+\Z"),),
    refine=_refine,
    linter_hosts=" ".join(HOOK_RUNNERS),
    unstarted=("No rule to make target", "no task ", "does not contain recipe"),
)  # fmt: skip
