"""Python's test runners, linters, type checkers and packagers."""

from msgspec.structs import replace

from rashomon.evidence.facts import Run, State
from rashomon.evidence.toolchains.model import (
    BUILD,
    CASE_FAILED,
    COUNTS,
    EMPTY,
    FAIL,
    FORMAT_CHECK,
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

_PYTEST = Tool(
    "pytest", TESTS, name="pytest", selects="-k -m --lf! --last-failed! --testmon!",
    valued="-o -p -c -n -W -r --tb --maxfail --cov --cov-report --cov-config --cov-fail-under --timeout --durations "
    "--rootdir --junitxml --junit-xml --color --log-level --log-cli-level --dist --reruns --basetemp --capture --count "
    "--import-mode --ds --browser --html",
    excludes="--deselect --ignore --ignore-glob", inert="--collect-only --co --fixtures --markers --setup-plan",
)  # fmt: skip
_COUNTED = r"(?P<counts>\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)\b[\w ,]{0,160}?)"
_NO_FILES = "No Python files found"
_ENVIRONMENTS = TaskRunner("run", "-e", own=f"{PACKAGE_VERBS} env sync lock")


def _refine(run: Run, output: str, whole: bool) -> Run:
    """Ruff says that all checks passed even when it found no file."""
    if run.state is State.PASSED and run.intent.tool == "ruff" and _NO_FILES in output:
        return replace(run, state=State.EMPTY, detail="it checked nothing")
    return run


TOOLCHAIN = Toolchain(
    "python",
    "python",
    commands=(
        _PYTEST,
        _PYTEST._replace(words="py.test"),
        Tool("unittest discover", TESTS, valued="-s -t", selects="-k", operands=""),
        Tool("unittest", TESTS, selects="-k"),
        Tool("manage.py test", TESTS, valued="--settings --parallel -v", selects="-k --tag", name="unittest"),
        Tool("mypy", TYPES, valued="--config-file --python-version --cache-dir", targets="-p -m"),
        *(Tool(words, TYPES, valued="-p --project") for words in (
            "pyright", "basedpyright", "ty check", "pyrefly check", "pyre check",
        )),
        Tool("ruff format", LINT, needs=FORMAT_CHECK, name="ruff format"),
        Tool("ruff check", LINT, valued="--select --config --output-format --extend-select",
             excludes="--ignore --exclude"),
        *(Tool(words, LINT, valued="--config --rcfile --max-line-length -c") for words in (
            "flake8", "pylint", "pycodestyle", "bandit", "pyflakes",
        )),
        Tool("black", LINT, needs="--check --diff"),
        Tool("isort", LINT, needs=FORMAT_CHECK),
        *(Tool(words, BUILD, operands="") for words in ("uv build", "poetry build", "hatch build", "compileall")),
        Tool("py_compile", BUILD),
    ),
    task_runners={
        "tox": TaskRunner("run r run-parallel p", "-c", many=True, default="test", lists="-e"),
        "nox": TaskRunner(valued="-p --python -f", many=True, default="test", lists="-s --session"),
        **dict.fromkeys(("hatch", "pdm", "rye", "pixi"), _ENVIRONMENTS),
        "poe": TaskRunner(),
        "invoke": TaskRunner(many=True),
    },
    formatters="black isort autopep8 yapf",
    manifests={
        command: files
        for manager in ("uv", "poetry", "pdm")
        for command, files in keeping(
            f"pyproject.toml {manager}.lock", manager, "add remove lock init version update sync"
        ).items()
    },
    results=(
        Line("pytest", TESTS, COUNTS, " in ", rf"=*+ ?{_COUNTED} in \d[\d.]*+ ?s"),
        Line("pytest", TESTS, COUNTS, "Pytest: ", rf"(?:✓ )?Pytest: {_COUNTED}$"),
        Line("pytest", TESTS, EMPTY, "no tests ran", r"=*+ ?no tests ran in"),
        Line("pytest", TESTS, CASE_FAILED, "FAILED ", r"FAILED (?P<name>\S+\.py\S*)"),
        Line("pytest", TESTS, CASE_FAILED, " FAILED", r"(?P<name>\S++)(?<!:) FAILED +\["),
        Line("pytest", TESTS, CASE_FAILED, "ERROR ", r"ERROR (?P<name>\S+\.py(?:::\S+)?)(?: - |$)"),
        Line("pytest", TESTS, CASE_FAILED, "%]", r"(?:\S+\.py )?[.sx]*+[FE][.sxFE]*+ +\[ *\d+%\]"),
        Line("pytest", TESTS, FAIL, "Required test", r"FAIL Required test coverage"),
        Line("pytest", TESTS, FAIL, "while loading conftest", r"\w+ while loading conftest"),
        Line("pytest", TESTS, FAIL, "!!! ", r"!{3,}+ (?:KeyboardInterrupt|Interrupted: )"),
        Line("unittest", TESTS, COUNTS, "Ran ",
             r"Ran (?P<total>\d+) tests? in \S+\n\n?(?:OK|FAILED|NO TESTS RAN)"
             r"(?: \((?P<counts>[\w=, ]{1,120})\))?"),
        Line("unittest", TESTS, FAIL, "FAILED (", r"FAILED \((?:failures|errors|unexpected)"),
        Line("unittest", TESTS, CASE_FAILED, ": test", r"(?:FAIL|ERROR): (?P<name>test\w*) \("),
        Line("mypy", TYPES, PASS, "Success: no", r"Success: no issues found"),
        Line("mypy", TYPES, FAIL, "Found ", r"Found \d+ errors? in \d+ files? \("),
        Line("mypy", TYPES, CASE_FAILED, ": error: ", r"(?P<name>[^\s:]+\.pyi?):\d+(?::\d+)?: error: "),
        Line("pyright", TYPES, COUNTS, " warning", r"(?P<failed>\d+) errors?, \d+ warnings?, \d+ (?:information|note)"),
        Line("ty", TYPES, FAIL, "error[", r"error\[[a-z]+-[a-z-]+\]"),
        Line("ruff", LINT, PASS, "All checks passed!", r"All checks passed!"),
        Line("ruff", LINT, COUNTS, " remaining)", r"Found \d+ errors? \(\d+ fixed, (?P<failed>\d+) remaining"),
        Line("ruff", LINT, FAIL, "Found ", r"Found [1-9]\d* errors?\.$"),
        Line("ruff", LINT, CASE_FAILED, ".py:", r"(?P<name>[^\s:]+\.py):\d+:\d+: [A-Z]{1,4}\d{3,4}\b"),
        Line("ruff", LINT, CASE_FAILED, "--> ", r"[A-Z]{1,4}\d{3,4} .*+\n +--> (?P<name>[^\s:]+\.py):"),
        Line("ruff", LINT, FAIL, "fixable with", r"\[\*\] \d+ fixable with"),
        Line("ruff format", LINT, FAIL, "would be reformatted", r"\d+ files? would be reformatted"),
        Line("pylint", LINT, CASE_FAILED, ".py:", r"[^\s:]+\.py:\d+:\d+: [CRWEF]\d{4}: "),
        Line("tox", None, PASS, "congratulations", r"congratulations :\)"),
        Line("tox", None, FAIL, "evaluation failed", r"evaluation failed :\("),
        Line("nox", None, PASS, "nox > ", r"nox > Session \S+ was successful"),
        Line("nox", None, FAIL, "nox > ", r"nox > (?:Session|\*) \S+ failed"),
        Line("ty", TYPES, FAIL, " diagnostic", r"Found [1-9]\d* diagnostics?$"),
    ),
    rare_results=(
        Line("pytest", TESTS, FAIL, "Fatal Python", r"Fatal Python error: "),
        Line("pytest", TESTS, COUNTS, "Results (", r"Results \(.{1,30}\):(?P<counts>(?:\n +\d+ [a-z]+$){1,8})",
             "Results (0.04s):\n       4 passed"),
    ),
    own_results=(Line("ty", TYPES, PASS, "All checks passed!", r"All checks passed!"),),
    prose_names={
        TESTS: "pytest unittest tox nox", LINT: "ruff flake8 pylint", TYPES: "mypy pyright basedpyright pyre pyrefly",
    },
    failure_lines={
        TESTS: ("=== 1 failed, 9 passed in 0.1s ===", "FAILED t.py::test_a - assert 0", "FAILED (failures=1)"),
    },
    mute="flake8 ruff",
    unstarted=(
        "file or directory not found", "unrecognized arguments", "Failed to spawn", "No module named pytest",
        "No module named mypy", "No module named ruff",
    ),
    idle=(_NO_FILES,),
    refine=_refine,
)  # fmt: skip
