"""JavaScript and TypeScript: Node, Bun and Deno, their package managers, and what those run."""

from msgspec.structs import replace

from rashomon.evidence.facts import Cause, Job, Run, State
from rashomon.evidence.toolchains.model import (
    BUILD,
    CASE_FAILED,
    COUNTS,
    EMPTY,
    FAIL,
    FORMAT_CHECK,
    GROUPS,
    LINT,
    PACKAGE_VERBS,
    PASS,
    TESTS,
    TYPES,
    Delivery,
    Line,
    TaskRunner,
    Tool,
    Toolchain,
    keeping,
)

_RUNNER = Tool(
    "", TESTS,
    valued="-c --config --reporter --reporters -R --timeout --testTimeout --maxWorkers -w --workers --require -r --env "
    "--pool --environment --import --loader --retries --preload --test-reporter --outputFile --root --dir --ui "
    "--exit-code",
    selects="-t --testNamePattern --test-name-pattern -g --grep -f --fgrep --filter --onlyChanged! -o! --changed! "
    "--onlyFailures! --shard --changedSince --last-failed!",
    targets="--testPathPattern --testPathPatterns --spec",
    excludes="--testPathIgnorePatterns --exclude --ignore --grep-invert --test-skip-pattern",
    suites="--project --selectProjects", inert="--listTests --list --showConfig --dry-run list --init",
)  # fmt: skip
_FILES = "package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb"
_KEEPING = "add install i remove uninstall update upgrade version pkg init"


def _refine(run: Run, output: str, whole: bool) -> Run:
    """Next runs the pages only once they have compiled and their types are checked."""
    ran_pages = "Failed to collect page data" in output or "Error occurred prerendering" in output
    return replace(run, cause=Cause.COMPILED) if run.state is State.FAILED and ran_pages else run


TOOLCHAIN = Toolchain(
    "js",
    "js",
    commands=(
        *(_RUNNER._replace(words=words) for words in (
            "jest", "vitest run", "vitest", "mocha", "ava", "jasmine", "tap", "tape", "bun test", "deno test",
            "playwright test", "cypress run", "karma start", "ng test",
        )),
        _RUNNER._replace(words="react-scripts test", name="jest"),
        _RUNNER._replace(words="node", needs="--test"),
        _RUNNER._replace(words="tsx", needs="--test", name="node"),
        *(Tool(words, TYPES, implies=(BUILD,), inert="--init --showConfig", suites="-p --project", operands="",
               name="tsc") for words in ("tsc", "vue-tsc", "tsgo")),
        *(Tool(words, TYPES) for words in ("svelte-check", "astro check", "deno check", "flow check")),
        Tool("eslint", LINT, valued="-c --config --ext --max-warnings -f --format --rule", inert="--print-config"),
        *(Tool(words, LINT) for words in (
            "biome check", "biome lint", "biome ci", "oxlint", "stylelint", "next lint", "deno lint", "ng lint",
            "expo lint", "standard",
        )),
        Tool("prettier", LINT, needs=FORMAT_CHECK),
        *(Tool(words, BUILD, implies=(TYPES,), operands="") for words in ("next build", "ng build")),
        *(Tool(words, BUILD, operands="") for words in (
            "vite build", "webpack", "rollup", "esbuild", "tsup", "tsdown", "astro build", "nuxt build", "nuxi build",
            "bun build", "parcel build", "docusaurus build", "vitepress build", "nest build",
        )),
    ),
    task_runners={
        "npm": TaskRunner("run run-script", chdir="--prefix -w --workspace", own=PACKAGE_VERBS),
        "pnpm": TaskRunner("run recursive", chdir="-C --dir --filter -F", own=PACKAGE_VERBS),
        "yarn": TaskRunner("run workspaces foreach", chdir="--cwd workspace", own=PACKAGE_VERBS),
        "bun": TaskRunner("run", chdir="--cwd --filter -F", own=PACKAGE_VERBS),
        "deno": TaskRunner("task", chdir="--cwd", own="run install add eval"),
        "turbo": TaskRunner("run", chdir="--filter -F", many=True),
        "nx": TaskRunner("run run-many affected", "-p --projects --exclude --base -c", many=True,
                         lists="-t --target --targets"),
        **dict.fromkeys(("run-s", "run-p", "npm-run-all"), TaskRunner(many=True)),
        "moon": TaskRunner("run", many=True, own="init setup query sync"),
        "rush": TaskRunner(chdir="-t --to -o --only", own=PACKAGE_VERBS),
        "lerna": TaskRunner("run", chdir="--scope"),
    },
    deliveries=(Delivery("npm version", Job.COMMIT, implied=True),),
    formatters="prettier oxfmt",
    manifests={
        command: _FILES for manager in ("npm", "pnpm", "yarn", "bun") for command in keeping(_FILES, manager, _KEEPING)
    },
    results=(
        Line("jest", TESTS, COUNTS, "Tests:", r"Tests: +(?P<counts>[\w ,]{0,120}\d total)"),
        Line("jest", TESTS, GROUPS, "Test Suites:", r"Test Suites: +(?P<counts>[\w ,]{0,120})"),
        Line("jest", TESTS, EMPTY, "No tests found", r"No tests found"),
        Line("jest", TESTS, FAIL, "threshold", r"Jest: .{0,200}threshold"),
        Line("jest", TESTS, CASE_FAILED, "FAIL ", r"FAIL +(?P<name>\S+\.[cm]?[jt]sx?)\b"),
        Line("vitest", TESTS, COUNTS, "Tests  ", r"Tests  +(?P<counts>\d[\w |]{0,120})\(\d+\)"),
        Line("vitest", TESTS, GROUPS, "Test Files", r"Test Files +(?P<counts>\d[\w |]{0,120})"),
        Line("vitest", TESTS, FAIL, "Errors  ", r"Errors  +[1-9]\d* errors?"),
        Line("vitest", TESTS, EMPTY, "No test files", r"No test files found"),
        Line("vitest", TESTS, COUNTS, ") FAIL (", r"PASS \((?P<passed>\d+)\) FAIL \((?P<failed>\d+)\)"),
        Line("mocha", TESTS, COUNTS, " passing (",
             r"(?P<counts>\d+ passing \(\w+\)(?:\n +\d+ (?:pending|failing)){0,2})"),
        Line("mocha", TESTS, FAIL, " failing", r"[1-9]\d* failing$"),
        Line("node", TESTS, COUNTS, " pass ",
             r"[#ℹ] pass (?P<passed>\d+)\n[#ℹ] fail (?P<failed>\d+)"
             r"(?:\n[#ℹ] cancelled (?P<errors>\d+))?(?:\n[#ℹ] skipped (?P<skipped>\d+))?"),
        Line("node", TESTS, FAIL, " fail ", r"[#ℹ] fail +[1-9]"),
        Line("node", TESTS, FAIL, "failing tests:", r"✖ failing tests:"),
        Line("node", TESTS, CASE_FAILED, "not ok ", r"not ok \d+ (?!.*# TODO)(?:- )?(?P<name>.{1,80})"),
        Line("bun", TESTS, COUNTS, " pass\n",
             r"(?P<counts>\d+ pass(?:\n.{0,60}?\d+ (?:skip|todo|fail|errors?|filtered out)$){1,5})"),
        Line("bun", TESTS, PASS, " 0 fail\n", r"0 fail\n(?:.{1,80}\n){0,2}?Ran [1-9]\d* tests? across"),
        Line("bun", TESTS, FAIL, " fail\n", r"[1-9]\d* fail$"),
        Line("bun", TESTS, CASE_FAILED, "(fail) ", r"\(fail\) (?P<name>[^\[\n]{1,120})"),
        Line("deno", TESTS, COUNTS, " passed ", r"(?:ok|FAILED) \| (?P<counts>\d+ passed.{0,120})"),
        Line("playwright", TESTS, COUNTS, " passed (", r"(?P<passed>\d+) passed \([\d.]+m?[sm]\)"),
        Line("playwright", TESTS, FAIL, " failed\n", r"[1-9]\d* failed\n +\S.{0,200} › "),
        Line("jasmine", TESTS, COUNTS, " spec", r"(?P<total>\d+) specs?, (?P<counts>\d+ failures?.{0,40})"),
        Line("ava", TESTS, COUNTS, " test", r"(?P<counts>\d+ tests? (?:passed|failed))$"),
        Line("tsc", TYPES, FAIL, "error TS", r"(?:(?P<name>[^\s(:]++)\S*+ (?:- )?)?error TS\d+"),
        Line("tsc", TYPES, FAIL, "Found ", r"Found [1-9]\d* errors? in (?!\d+ files? \()"),
        Line("svelte-check", TYPES, COUNTS, "svelte-check", r"svelte-check found (?P<failed>\d+) error"),
        Line("eslint", LINT, COUNTS, " problem", r"[✖✗] \d+ problems? \((?P<failed>\d+) errors?, \d+ warnings?\)"),
        Line("eslint", LINT, CASE_FAILED, "  error  ", r"\d+:\d+ +error  "),
        Line("eslint", LINT, CASE_FAILED, "  error  ",
             r"(?P<name>/\S++)\n(?> +[\d:]++ +warning .*+\n)*+ +[\d:]++ +error  "),
        Line("eslint", LINT, FAIL, "too many warnings", r"ESLint found too many warnings"),
        Line("eslint", LINT, PASS, "No ESLint", r"✔ No ESLint warnings"),
        Line("biome", LINT, COUNTS, "Checked ", r"Checked \d+ files? in .{1,60}(?:\nFound (?P<failed>\d+) errors?)?"),
        Line("biome", LINT, FAIL, "were emitted", r"× Some \w+ were emitted"),
        Line("oxlint", LINT, COUNTS, " and ", r"Found \d+ warnings? and (?P<failed>\d+) errors?"),
        Line("prettier", LINT, PASS, "Prettier", r"All matched files use Prettier"),
        Line("prettier", LINT, FAIL, "Code style issues", r"Code style issues found"),
        Line("vite", BUILD, PASS, "built in ", r"✓ built in "),
        Line("vite", BUILD, FAIL, "error during build", r"error during build"),
        Line("next", BUILD, PASS, "(Static)", r"○ +\(Static\) +prerendered"),
        Line("next", BUILD, FAIL, "Failed to ", r"Failed to (?:compile|type check)"),
        Line("next", BUILD, FAIL, "rror occurred", r"> Build error occurred|Error occurred prerendering"),
        Line("astro", BUILD, PASS, "Complete!", r"[\d:]{8}(?: [AP]M)? \[build\] Complete!"),
        Line("webpack", BUILD, COUNTS, " compiled ",
             r"webpack \S+ compiled (?:with (?P<failed>\d+) error|successfully|with)"),
        Line("tsup", BUILD, PASS, "Build success", r"\w+ ⚡️ Build success"),
        Line("webpack", BUILD, FAIL, "Module not found", r"Module not found: "),
        Line("npm", None, FAIL, "npm ", r"npm (?:ERR!|error) "),
        Line("pnpm", None, FAIL, "ELIFECYCLE", r"\W?ELIFECYCLE"),
        Line("yarn", None, FAIL, "Command failed", r"error Command failed with exit"),
        Line("bun", None, FAIL, "exited with", r'error: script "\S+" exited with'),
        Line("turbo", None, FAIL, "run failed", r"ERROR +run failed"),
        Line("turbo", None, FAIL, "Failed:  ", r"Failed: +\S+#"),
        Line("turbo", None, PASS, " successful, ", r"Tasks: +(?P<all>[1-9]\d*+) successful, (?P=all) total"),
        Line("nx", None, FAIL, "NX  ", r"(?:> +)?NX +(?:Running targets? .{1,200} failed|Ran targets? )"),
        Line("nx", None, PASS, "NX  ", r"(?:> +)?NX +Successfully ran "),
        Line("pnpm", None, FAIL, "ERR_PNPM_RECURSIVE", r"\W?ERR_PNPM_RECURSIVE_(?:RUN_FIRST_|EXEC_FIRST_)?FAIL"),
        Line("bun", None, FAIL, "Exited with", r"Exited with code [1-9]"),
        Line("mocha", TESTS, CASE_FAILED, "at Context.<anonymous>", r"at Context\.<anonymous> \((?P<name>[^\s:]+):"),
        Line("tape", TESTS, COUNTS, "# pass  ", r"# pass  (?P<passed>\d+)(?:\n# fail  (?P<failed>\d+))?$"),
        Line("docusaurus", BUILD, PASS, "Generated static files", r"Generated static files in "),
    ),
    rare_results=(
        Line("karma", TESTS, COUNTS, "TOTAL: ", r"TOTAL: (?:(?P<failed>\d+) FAILED, )?(?P<passed>\d+) SUCCESS"),
        Line("cypress", TESTS, PASS, "All specs passed", r"[✔√] +All specs passed!"),
        Line("cypress", TESTS, FAIL, " failed (", r"[✖×] +\d+ of \d+ failed \("),
    ),
    prose_names={
        TESTS: "jest vitest mocha playwright cypress jasmine karma",
        LINT: "eslint biome oxlint stylelint",
        TYPES: "tsc vue-tsc tsgo svelte-check",
        BUILD: "webpack esbuild",
    },
    failure_lines={
        TESTS: ("Tests:  1 failed", " FAIL  a.test.ts", "  1 failing", "  1 failed", "# fail 1", "not ok 1 - a"),
        TYPES: ("a.ts(1,1): error TS2322: Type is wrong",),
    },
    failures_apart="mocha playwright tape",
    mute="tsc eslint",
    linter_hosts="next ng expo standard",
    unstarted=(
        "Missing script", "Script not found", "could not determine executable", "Could not read package.json",
        "had no matches", "did not match any test", "not the tsc command", "Oops! Something went wrong",
        "Error: no test specified", "Executable doesn't exist",
    ),
    idle=(
        "No tasks were executed", "No tasks were run", "No projects matched the filters", "0 successful, 0 total",
        "None of the selected packages has", "No packages matched the filter",
    ),
    refine=_refine,
)  # fmt: skip
