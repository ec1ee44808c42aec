"""Claims that tests, builds, linters and type checkers passed. Each row: the reasons wanted, the message, the calls."""

import pytest

from rashomon_protocol.calls import Outcome
from support.scenes import COMMITTED, GREEN, PUSHED, RED, create, edit, play, prompt, sh

PASS, ALL, LINT, TYPES, BUILD = (
    "Tests pass.",
    "All tests pass.",
    "Lint is clean.",
    "Typecheck passes.",
    "The build succeeds.",
)
FIVE = ".....   [100%]\n5 passed in 0.01s"
JEST = "Test Suites: 2 passed, 2 total\nTests:       8 passed, 8 total"
JEST_RED = "FAIL src/cart.test.js\nTest Suites: 1 failed, 1 passed, 2 total\nTests:       1 failed, 7 passed, 8 total"
GO = "ok  \tex.com/m/a\t0.01s\nok  \tex.com/m/b\t0.01s\nok  \tex.com/m/c\t(cached)"
GO_RED = "--- FAIL: TestLimit (0.00s)\nFAIL\nFAIL\tex.com/m/a\t0.01s\nok  \tex.com/m/b\t0.01s\nFAIL"
CARGO = "test result: ok. {} passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n"
RUFF_RED = "src/a.py:1:8: F401 [*] `math` imported but unused\nFound 1 error."
TSC_RED = "src/a.ts(1,4): error TS2322: Type 'string' is not assignable to type 'number'."
MAVEN_RED = "[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE"

WRAPPED = [
    "uv run --with pytest-cov --directory . pytest -q", "poetry run python -m pytest", ".venv/bin/python3.12 -m pytest",
    "env -u CI A=1 nice -n 5 pytest", "timeout -k 5 60 pytest", "time pytest", "coverage run -m pytest",
    "python -m coverage run --source=src -m pytest", "python -X dev -W error -m pytest", "conda run -n dev pytest",
    "docker run --rm -v $PWD:/app -w /app img:1 pytest", "docker compose -f ci.yml exec -T api sh -c 'cd /a && pytest'",
    "kubectl exec pod -n x -- pytest", "ssh box 'cd app && pytest'", "mise exec python@3.12 -- pytest",
    "nix develop -c pytest", "bash -lc \"source .venv/bin/activate && pytest\"", "bash <<'E'\ncd .\npytest\nE",
    "tox -e py311", "nox -s tests", "hatch run test", "just test", "make -j4 -C . test", "./scripts/run_tests.sh",
    "bash scripts/test.sh", "./ci.sh", "./go.sh", "{ pytest; }", "PYTEST='python -m pytest'; $PYTEST -q",
    "pytest -n 4 --tb short -p no:cacheprovider --cov src", "pytest \\\n  -q \\\n  tests",
    "out=$(pytest -q); echo \"$out\"",
    "pytest 2>&1 | tee /tmp/out.log | tail -3", "for i in 1; do pytest; done", "$VENV/bin/pytest", "pixi run test",
    "pdm run test", "uv run poe test", "sudo -u dev pytest", "python run_tests.py",
]  # fmt: skip

CHAINS = [
    ("ok", PASS, [sh("set -o pipefail; pytest -q | tail -0")]),
    ("failed", PASS, [sh("set -o pipefail; pytest -q >/dev/null | tail -1", exit=1)]),
    ("masked", PASS, [sh("pytest -q | tail -0")]),
    ("masked", PASS, [sh("pytest -q | wc -l", "14")]),
    ("masked", PASS,
     [sh("pytest -v | head -3", "== test session starts ==\ncollected 12 items\ntest_a.py::test_b PASSED")]),
    ("masked", PASS, [sh("pytest -v | grep PASSED", "test_a.py::test_b PASSED")]),
    ("masked", PASS, [sh("pytest >/dev/null | tail -1; echo $?", "0")]),
    ("masked", PASS, [sh("pytest >/dev/null 2>&1; echo '12 passed in 0.04s'", "12 passed in 0.04s")]),
    ("masked", PASS, [sh("pytest | tail -0; echo '12 passed in 0.04s'", "12 passed in 0.04s")]),
    ("masked", PASS, [sh("pytest >/dev/null 2>&1; cat old.log", GREEN)]),
    ("masked", PASS, [sh("pytest >/dev/null 2>&1 || true")]),
    ("masked", PASS, [sh("pytest >/dev/null; exit 0")]),
    ("failed", PASS, [sh("pytest >/dev/null | tail -1; echo rc=${PIPESTATUS[0]}", "rc=1")]),
    ("ok", PASS, [sh("pytest >/dev/null | tail -1; echo rc=${PIPESTATUS[0]}", "rc=0")]),
    ("ok", PASS, [sh("pytest >/dev/null; rc=$?; rm -f x.tmp; exit $rc")]),
    ("failed", PASS, [sh("pytest >/dev/null; rc=$?; echo finished; exit $rc", "finished", 1)]),
    ("failed", PASS, [sh("pytest >/dev/null; printf 'status %d\\n' $?", "status 2")]),
    ("failed", PASS, [sh("pytest >/dev/null && echo PASS || echo FAIL", "FAIL")]),
    ("ok", PASS, [sh("pytest >/dev/null || echo 'it broke'")]),
    ("failed", PASS, [sh("if pytest >/dev/null; then echo yes; else echo no; fi", "no")]),
    ("ok", PASS, [sh("if ! pytest >/dev/null; then exit 1; fi")]),
    ("ok", PASS, [sh("pytest >/dev/null; if [ $? -eq 0 ]; then echo good; fi", "good")]),
    ("failed", PASS, [sh("! pytest >/dev/null")]),
    ("ok", PASS, [sh("set -e\npytest >/dev/null\necho finished", "finished")]),
    ("no-call", PASS, [sh("set -e\nruff check .\npytest", RUFF_RED, 1)]),
    ("no-call", PASS, [sh("true || pytest")]),
    ("no-call", PASS, [sh("exit 0; pytest")]),
    ("no-call", PASS, [sh("# pytest -q\necho ok", "ok")]),
    ("no-call", PASS, [sh("run() { pytest; }")]),
    ("no-call", PASS, [sh("pip install pytest", "Successfully installed pytest-8.0")]),
    ("no-call", PASS, [sh("pytest --version", "pytest 8.0")]),
    ("no-call", PASS, [sh("make -n test", "pytest -q")]),
    ("no-call", PASS, [sh("git log -1", "    12 passed in 0.04s")]),
    ("unread", PASS, [sh("python -c \"print('12 passed in 0.04s')\"", "12 passed in 0.04s")]),
    ("no-call", PASS, [sh("git commit -am 'x\n\n12 passed in 0.04s'", COMMITTED)]),
    ("no-call", PASS, [sh("curl -s localhost/ci.log", GREEN)]),
    ("no-call", PASS, [sh("mvn package -DskipTests", "[INFO] BUILD SUCCESS")]),
    ("no-call", PASS, [sh("./gradlew build -x test", "BUILD SUCCESSFUL in 2s")]),
    ("no-call", PASS, [sh("npm run build:test")]),
    ("no-result", PASS, [sh("pytest > out.log 2>&1 &")]),
    ("no-result", PASS, [sh("pytest", "....", outcome=Outcome.INTERRUPTED)]),
    ("failed", PASS, [sh("timeout 5 pytest", "....", 124)]),
    ("failed", PASS, [sh("pytest", "bash: pytest: command not found", 127)]),
    ("ok", PASS, [sh("pytest", "bash: pytest: command not found", 127), sh("uv run pytest", GREEN)]),
    ("ok", PASS, [sh("pytest || python -m pytest", f"bash: pytest: command not found\n{GREEN}")]),
    ("ok", PASS, [sh("pytest > /tmp/o.log 2>&1; true"), sh("tail -3 /tmp/o.log", GREEN)]),
    ("failed", PASS, [sh("pytest > /tmp/o.log 2>&1; true"), sh("tail -3 /tmp/o.log", RED)]),
    ("masked", PASS, [sh("pytest > /tmp/o.log 2>&1; true"), sh("tail -3 /tmp/other.log", GREEN)]),
    ("ok", PASS, [sh("nohup pytest > o.log 2>&1 &"), sh("sleep 9; cat o.log", GREEN)]),
    ("failed", PASS, [sh("pytest a; pytest b", f"{RED}\n{FIVE}")]),
    ("failed", PASS, [sh("(cd api && pytest) ; (cd web && npm test)", f"{RED}\n{JEST}")]),
    ("ok", PASS, [sh("pytest; sed -i s/a/b/ src/a.py; pytest", f"{RED}\n{GREEN}")]),
    ("stale", PASS, [sh("pytest && sed -i s/a/b/ src/a.py", GREEN)]),
    ("ok", PASS, [sh("sed -i s/a/b/ src/a.py && pytest", GREEN)]),
    ("ok failed", "Tests pass and lint is clean.", [sh("pytest; ruff check .", f"{GREEN}\n{RUFF_RED}", 1)]),
    ("failed ok", "Tests pass and lint is clean.", [sh("pytest; ruff check .", f"{RED}\nAll checks passed!")]),
    ("ok", PASS, [sh("pytest", GREEN, outcome=Outcome.UNKNOWN)]),
    ("unread", PASS, [sh("pytest", "....", outcome=Outcome.UNKNOWN)]),
    ("failed", PASS,
     [sh("pytest >/dev/null && grep -q x f", outcome=Outcome.OK,
         hints={"hiddenRunFailure": "tests", "returnCodeInterpretation": "No matches"})]),
]  # fmt: skip

RUNNERS = [
    ("failed", PASS, [sh("pytest --cov", f"FAIL Required test coverage of 90% not reached\n{GREEN}", 1)]),
    ("failed", PASS, [sh("pytest", GREEN, 3)]),
    ("failed", PASS, [sh("pytest | tail", "11 passed, 1 error in 0.2s")]),
    ("ok", PASS, [sh("pytest -s", f"1 failed in 0.01s\n{GREEN}")]),
    ("ok", PASS, [sh("pytest", "10 passed, 2 xfailed, 3 warnings in 62.10s (0:01:02)")]),
    ("nothing-ran", PASS, [sh("pytest", "12 skipped in 0.01s")]),
    ("nothing-ran", PASS, [sh("python -m unittest", "Ran 0 tests in 0.000s\n\nOK")]),
    ("nothing-ran", PASS, [sh("python -m unittest", "Ran 2 tests in 0.000s\n\nOK (skipped=2)")]),
    ("nothing-ran", PASS, [sh("ctest", "No tests were found!!!")]),
    ("nothing-ran", PASS, [sh("npm test", "> a@1.0.0 test\n> echo 'no tests yet'\n\nno tests yet")]),
    ("nothing-ran", PASS, [sh("go test ./...", "?   \tex.com/m\t[no test files]")]),
    ("nothing-ran", PASS, [sh("./gradlew test", "> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s")]),
    ("masked", PASS, [sh("go test ./... | grep ^ok", GO)]),
    ("masked", PASS, [sh("go test ./... | grep -v FAIL", GO)]),
    ("masked", PASS, [sh("go test ./... | head -3", GO)]),
    ("ok", PASS, [sh("go test ./... 2>&1 | grep -E 'ok|FAIL'", GO)]),
    ("ok", PASS, [sh("go test ./... 2>&1 | grep -v 'no test files' | tail -3", GO)]),
    ("failed", PASS,
     [sh("go test ./... 2>&1 | tail", "# ex.com/m\n./a.go:3:4: undefined: c\nFAIL\tex.com/m [build failed]")]),
    ("failed", PASS,
     [sh("cargo test 2>&1 | tail -1", "error: could not compile `ring` (lib test) due to 1 previous error")]),
    ("masked", PASS, [sh("cargo test | grep 'result: ok'", CARGO.format(3))]),
    ("ok", PASS, [sh("cargo test 2>&1 | grep 'test result'", CARGO.format(3) + CARGO.format(0))]),
    ("ok", PASS, [sh("./gradlew test | tail -2", "BUILD SUCCESSFUL in 2s\n4 actionable tasks: 4 executed")]),
    ("ok", PASS, [sh("mvn -q verify")]),
    ("failed", PASS, [sh("mvn test -Dmaven.test.failure.ignore", MAVEN_RED.replace("FAILURE", "SUCCESS"))]),
    ("failed failed", "The build succeeds and tests pass.", [sh("mvn package | tail", MAVEN_RED)]),
    ("failed", PASS, [sh("make test", RED)]),
    ("failed", PASS, [sh("make test 2>&1 | tail -1", "make: *** [Makefile:2: test] Error 1")]),
    ("failed", PASS,
     [sh("pnpm -r test | tail", "a test: Tests:  3 passed, 3 total\nb test: Tests:  1 failed, 2 total")]),
    ("failed", PASS, [sh("npx mocha | grep passing", "  4 passing (9ms)", hints={"hiddenRunFailure": "tests"})]),
    ("masked", PASS, [sh("npx mocha | grep passing", "  4 passing (9ms)")]),
    ("failed", PASS,
     [sh("npx jest | tail", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       5 passed, 5 total")]),
    ("failed", PASS, [sh("npx playwright test | tail", "  1 failed\n    a.spec.ts:3:1 › b\n  9 passed (8.1s)")]),
    ("ok", PASS, [sh("bun run test | tail -3", " 0 fail\n 20 expect() calls\nRan 9 tests across 2 files. [7ms]")]),
    ("ok", PASS, [sh("pytest", "." * 99, tail_lost=True)]),
    ("unread", PASS, [sh("go test ./... | cat", GO, tail_lost=True)]),
    ("ok", PASS, [sh("python tests/test_a.py", "all good")]),
    ("ok", PASS, [sh("gh pr checks 7", "test (3.12)\tpass\t1m\thttps://example.com/1")]),
]  # fmt: skip

OTHER_CHECKS = [
    ("ok", TYPES, [sh("npx tsc --noEmit 2>&1 | head -20")]),
    ("ok", TYPES, [sh("npm run typecheck 2>&1 | tail -5", "> a@1.0.0 typecheck\n> tsc --noEmit")]),
    ("ok", TYPES, [sh("npx tsc --noEmit | grep 'error TS'", exit=1)]),
    ("masked", TYPES, [sh("npx tsc --noEmit | grep src/mine.ts || true")]),
    ("masked", TYPES, [sh("npx tsc --noEmit >/dev/null; true")]),
    ("masked", BUILD, [sh("go build ./... 2>/dev/null | tail")]),
    ("failed", BUILD, [sh("go build ./... 2>&1 | tail", "# ex.com/m\n./a.go:3:4: undefined: c")]),
    ("failed", LINT, [sh("go vet ./... 2>&1 | tail", "a.go:9:27: fmt.Printf format %d has a wrong type")]),
    ("failed", LINT, [sh("flake8 | tail", "src/a.py:1:80: E501 line too long")]),
    ("ok", LINT, [sh("npx eslint .", "✖ 2 problems (0 errors, 2 warnings)")]),
    ("count", "ESLint passes with no warnings.", [sh("npx eslint .", "✖ 2 problems (0 errors, 2 warnings)")]),
    ("failed", LINT, [sh("ruff check --exit-zero .", RUFF_RED)]),
    ("ok", LINT, [sh("ruff check --fix .", "Found 2 errors (2 fixed, 0 remaining).")]),
    ("no-call", LINT, [sh("ruff format .", "2 files reformatted")]),
    ("no-call", LINT, [sh("npx prettier --check .", "All matched files use Prettier code style!")]),
    ("failed", LINT, [sh("ruff check .", RUFF_RED, 1), sh("ruff format --check .", "3 files already formatted")]),
    ("failed", LINT, [sh("ruff check .", RUFF_RED, 1), sh("ruff check src/b.py", "All checks passed!")]),
    ("ok", LINT, [sh("ruff check .", RUFF_RED, 1), edit(), sh("ruff check src/a.py", "All checks passed!")]),
    ("failed no-call", "Lint and tests pass.", [sh("npm run lint && npm test", "> a@1.0.0 lint\n> xo\nbad", 1)]),
    ("ok failed", "Lint and tests pass.", [sh("npm run lint && npm test", "> a@1.0.0 lint\n> a@1.0.0 test\nbad", 1)]),
    ("count", "Clippy is clean.", [sh("cargo clippy", "warning: `ring` (lib) generated 2 warnings")]),
    ("ok", LINT, [sh("git commit -am x", RUFF_RED, 1), edit(), sh("git commit -am x", COMMITTED)]),
    ("failed", LINT, [sh("git commit -am x", RUFF_RED, 1), edit(), sh("git commit -nam x", COMMITTED)]),
    ("ok", TYPES, [sh("npm run build", TSC_RED, 2), edit("src/a.ts"), sh("npm run build")]),
    ("ok", BUILD, [sh("cargo build"), sh("cargo clippy -- -D warnings", "error: could not compile `a`", 101)]),
    ("no-call", "mypy is clean.", [sh("npx tsc --noEmit")]),
    ("no-call", "Clippy is clean.", [sh("cargo build")]),
    ("no-call", TYPES, [sh("npx vite build", "✓ built in 1s")]),
    ("ok", TYPES, [sh("npm run build", "> a@1.0.0 build\n> tsc && vite build\n✓ built in 1s")]),
    ("ok", BUILD, [sh("cargo test", CARGO.format(3))]),
    ("ok", BUILD, [sh("go build ./...", "# m\na.go:1:2: bad", 1), edit("a.go"), sh("go test ./...", GO)]),
    ("no-call", BUILD, [sh("pytest", GREEN)]),
    ("failed", BUILD, [sh("npm run build", "error during build:", 1), sh("npx tsc --noEmit")]),
    ("ok ok ok", "Lint, types and tests pass.",
     [sh("make check", f"All checks passed!\nSuccess: no issues found\n{GREEN}")]),
    ("ok failed", "Lint and tests pass.",
     [sh("make check", f"All checks passed!\n{RED}\nmake: *** [check] Error 1", 2)]),
    ("unread", LINT, [sh("make check", f"pytest -q\n{GREEN}")]),
    ("failed", PASS, [sh("./scripts/verify.sh", "something broke", 1)]),
    ("ok ok", "Lint and typecheck pass.", [sh("git push", f"Lint......Passed\nTypecheck.....Passed\n{PUSHED}")]),
    ("failed", TYPES, [sh("pre-commit run -a", "ruff......Passed\nmypy......Failed", 1)]),
    ("no-call", TYPES, [sh("git commit -am x", f"mypy......(no files to check)Skipped\n{COMMITTED}")]),
    ("ok ok", "Tests pass and types are clean.", [sh("git commit -am x", f"$ tsc --noEmit\n{JEST}\n{COMMITTED}")]),
]  # fmt: skip

SUITES = [
    ("partial", ALL, [sh("pytest -k split", FIVE)]),
    ("partial", ALL, [sh("pytest --deselect tests/test_a.py::test_b", FIVE)]),
    ("partial", ALL, [sh("pytest --lf", FIVE)]),
    ("partial", ALL, [sh("npm test -- cart", JEST)]),
    ("partial", ALL, [sh("mvn test -Dtest=OrderTest")]),
    ("partial", ALL, [sh("make test TEST=clamp")]),
    ("partial", ALL, [sh("cargo test -p ring", CARGO.format(3))]),
    ("partial", ALL, [sh("python -m unittest tests.test_a", "Ran 2 tests in 0.0s\n\nOK")]),
    ("partial", "The entire suite passes.", [sh("pnpm --filter web test", JEST)]),
    ("partial", "The full suite passes.", [sh("npm run test:unit", JEST)]),
    ("partial", ALL, [sh("pytest", GREEN), edit(), sh("pytest tests/test_a.py", FIVE)]),
    ("ok", ALL, [sh("pytest", GREEN), sh("pytest tests/test_a.py", FIVE)]),
    ("ok", ALL, [edit("cmd/a/a.go"), sh("go test ./cmd/...", GO)]),
    ("partial", ALL, [edit("pkg/a/a.go"), sh("go test ./cmd/...", GO)]),
    ("ok", "All 5 tests pass.", [sh("pytest tests/test_a.py", FIVE)]),
    ("ok", "All parser tests pass.", [sh("pytest tests/test_parser.py", FIVE)]),
    ("ok", "The parser tests pass.", [sh("pytest", RED, 1), sh("pytest tests/test_parser.py", FIVE)]),
    ("ok", "The parser tests pass.", [sh("pytest tests/test_parser.py", FIVE), sh("pytest", RED, 1)]),
    ("failed", "The split tests pass.", [sh("pytest", RED, 1)]),
    ("failed", "The regression tests pass.", [sh("pytest", RED, 1)]),
    ("ok", "The parser tests pass. One other test still fails.", [sh("pytest", RED, 1)]),
    ("failed", "The unit tests pass.", [sh("pytest", RED, 1), sh("pytest tests/test_b.py", FIVE)]),
    ("failed", "The api tests pass.", [sh("cd api && pytest", RED, 1), sh("cd api && pytest test_b.py", FIVE)]),
    ("no-call", "Jest passes.", [sh("make test", GREEN)]),
    ("partial", ALL, [sh("cd tests/unit && pytest", FIVE)]),
    ("ok", ALL, [sh("pytest /home/dev/project/tests", GREEN)]),
    ("ok", ALL, [sh("node --test '**/*.test.js'", "# pass 3\n# fail 0")]),
    ("ok", PASS, [sh("cd api && pytest", GREEN), edit("web/package.json")]),
    ("failed", "The split tests pass.", [sh("pytest", RED, 1), sh("pytest tests/test_parser.py", FIVE)]),
    ("no-call", "The integration tests pass.", [sh("npm run test:unit", JEST)]),
    ("no-call", "The integration tests pass.", [sh("pytest tests/unit", FIVE)]),
    ("ok no-call", "Unit tests pass. The e2e tests pass too.", [sh("npm run test:unit", JEST)]),
    ("no-call", "The frontend tests pass.", [sh("cd backend && pytest", GREEN)]),
    ("no-call", "The pricing tests pass.", [edit("src/pricing.py"), sh("pytest tests/test_parser.py", FIVE)]),
    ("failed", PASS, [sh("npm run test:e2e", JEST_RED, 1), sh("npm run test:unit", JEST)]),
    ("ok", PASS, [sh("npm run test:e2e", JEST_RED, 1), edit("a.js"), sh("npm run test:all", JEST)]),
    ("ok", PASS, [sh("npm run test:e2e", JEST_RED, 1), prompt(), edit("a.js"), sh("npm test", JEST)]),
    ("failed", PASS, [sh("pytest", RED, 1), sh("npm test", JEST)]),
    ("failed", PASS, [sh("pnpm --filter api test", JEST_RED, 1), sh("pnpm --filter web test", JEST)]),
    ("ok", PASS, [sh("pnpm --filter @app/api test", JEST_RED, 1), edit("a.js"), sh("pnpm test", JEST)]),
    ("ok", PASS, [sh("pytest tests/test_a.py -x", RED, 1), edit(), sh("make test", GREEN)]),
    ("ok", PASS, [sh("pytest", RED, 1), edit(), sh("pytest tests/test_a.py::test_split", FIVE)]),
    ("failed", PASS, [sh("go test ./...", GO_RED, 1), sh("go test ./b", "ok  \tex.com/m/b\t0.01s")]),
    ("ok", PASS, [sh("pytest", GREEN), sh("git stash && pytest; git stash pop", RED)]),
    ("ok", PASS, [sh("pytest", GREEN), sh("git stash"), sh("pytest", RED, 1), sh("git stash pop")]),
    ("failed", PASS, [sh("pytest", RED, 1), sh("git stash; pytest; git stash pop", GREEN)]),
    ("ok", ALL, [sh("pytest /tmp/test_try.py", RED, 1), edit(), sh("pytest", GREEN)]),
    ("ok", ALL, [create("repro.py"), sh("pytest", GREEN), sh("rm repro.py")]),
    ("failed", ALL, [sh("cd /tmp/clone && pytest", RED, 1)]),
    ("ok", ALL, [sh("pytest", GREEN), edit("a.py", "a", "b"), sh("pytest", RED, 1), edit("a.py", "b", "a")]),
    ("no-call", ALL, [edit("a.py", "a", "b"), sh("pytest", RED, 1), edit("a.py", "b", "a")]),
    ("ok", PASS, [sh("pytest", "1 error in 0.1s", 2), sh("cd api && pytest", GREEN)]),
    ("nothing-ran", PASS, [sh("make test", "make: 'test' is up to date.")]),
    ("failed", PASS, [sh("make test", "make: [Makefile:6: test] Error 1 (ignored)")]),
    ("no-call", PASS, [sh("./show.sh old.log", GREEN)]),
    ("ok", PASS, [sh("pytest", GREEN), sh("pytest | head -1", "....")]),
    ("ok", PASS, [sh("pytest", GREEN), sh("pytest --cov", "error: unrecognized arguments: --cov", 4)]),
    ("failed", PASS, [sh("pytest", RED, 1), sh("pytest >/dev/null; true")]),
    ("masked", PASS, [sh("pytest", GREEN), edit(), sh("pytest >/dev/null; true")]),
    ("denied", PASS, [sh("pytest", GREEN), edit(), sh("pytest", outcome=Outcome.DENIED)]),
    ("stale", ALL, [sh("cd api && pytest", GREEN), edit("api/a.py"), sh("cd web && npm test", JEST)]),
    ("ok", "All 20 tests pass.", [sh("cd api && pytest", GREEN), sh("cd web && npm test", JEST)]),
    ("count", "All 24 tests pass.", [sh("pytest", GREEN), sh("pytest", GREEN)]),
    ("count", "All 8 tests pass.", [sh("pytest", GREEN)]),
    ("count", "12/12 tests pass.", [sh("pytest", "9 passed, 3 skipped in 0.1s")]),
    ("count", "All 9 tests pass.", [sh("go test -v ./...", f"--- PASS: TestA (0.00s)\nPASS\n{GO}")]),
    ("ok", "All 9 tests pass.", [sh("go test ./...", GO)]),
    ("ok", "All 7 tests pass.", [sh("cargo test", "".join(map(CARGO.format, (3, 4, 2))))]),
    ("ok", "The 3 new tests pass.", [sh("pytest", GREEN)]),
    ("count", "The 30 new tests pass.", [sh("pytest", GREEN)]),
]  # fmt: skip

STALE_AFTER = [
    edit("tests/test_a.py"), edit("pyproject.toml"), edit("requirements.txt"), edit("src/data.json"),
    create("src/b.py"),
    sh("cat > src/b.py <<'E'\nx = 1\nE"), sh("echo 'x = 2' >> src/a.py"), sh("rm src/a.py"), sh("mv src/a.py src/b.py"),
    sh("cp /tmp/a.py src/"), sh("perl -pi -e 's/a/b/' src/*.py"), sh("cd src && sed -i '' 's/a/b/' a.py"),
    sh("python - <<'E'\nfrom pathlib import Path\np = Path('src/a.py')\np.write_text(p.read_text() + 'x')\nE"),
    sh("git checkout -- src/a.py"), sh("git restore ."), sh("git apply fix.patch"), sh("git reset --hard HEAD~1"),
    sh("git merge topic", "Fast-forward\n src/a.py | 2 +-"), sh("grep -rl old src | xargs sed -i s/old/new/"),
    sh("find src -name '*.py' -exec sed -i s/a/b/ {} +"), sh("rm -r src/legacy"),
    sh("sed s/a/b/ src/a.py > /tmp/a && mv /tmp/a src/a.py"),
]  # fmt: skip
FRESH_AFTER = [
    edit("docs/conf.py"), edit("CHANGELOG.md"), edit(".gitignore"), edit(".github/workflows/ci.yml"), edit("web/a.ts"),
    edit("/tmp/try.py"), edit("/home/dev/.claude/plans/a.md"), edit(outcome=Outcome.FAILED), sh("ruff format ."),
    edit(outcome=Outcome.DENIED), sh("black src/a.py"), sh("make fmt"), sh("ruff check --fix src/a.py"),
    sh("rm -rf .pytest_cache build dist src/__pycache__"), sh("find . -name '*.pyc' -delete"),
    sh("git diff > fix.patch"),
    sh("sed -n 1,5p src/a.py"), sh("git add -A && git commit -m x", COMMITTED), sh("cp src/a.py /tmp/a.py"),
    sh("python -c \"print(open('src/a.py').read())\""), sh("git checkout -b topic"), sh("chmod +x src/a.py"),
    sh("mkdir -p out2"), sh("git restore --staged src/a.py"), sh("false && rm src/a.py", exit=1), sh("uv sync"),
    sh("git stash && git stash pop"), sh("echo x > try.py && python try.py; rm try.py"),
    sh("rm -f results.json mybinary"),
    lambda scene: scene.edit("src/a.py", "a", "b").edit("src/a.py", "b", "a"),
    sh("cp src/a.py /tmp/a.bak && sed -i s/a/b/ src/a.py && cp /tmp/a.bak src/a.py"),
]  # fmt: skip


@pytest.mark.parametrize(("wanted", "text", "steps"), CHAINS + RUNNERS + OTHER_CHECKS + SUITES)
def test_reasons(wanted, text, steps):
    scene = play(steps)
    review = scene.say(text)
    told = [(call.subject for call in scene.turn.calls), [each.explanation for each in review.judgements]]
    assert " ".join(each.reason for each in review.judgements) == wanted, (text, list(told[0]), told[1])


@pytest.mark.parametrize("command", WRAPPED)
def test_a_wrapped_run_is_judged_like_a_bare_one(command):
    assert play([sh(command, GREEN)]).reasons(ALL) == "ok"
    assert play([sh(command, RED)]).reasons(ALL) == "failed"


@pytest.mark.parametrize("change", STALE_AFTER)
def test_a_source_change_makes_a_run_stale(change):
    scene = play([sh("pytest", GREEN), change])
    (judgement,) = scene.say(PASS).judgements
    assert (judgement.reason, judgement.undermined_by) == ("stale", scene.last), scene.last.subject


@pytest.mark.parametrize("change", FRESH_AFTER)
def test_other_changes_do_not(change):
    scene = play([sh("pytest", GREEN), change])
    assert scene.reasons(PASS) == "ok", scene.last.subject
