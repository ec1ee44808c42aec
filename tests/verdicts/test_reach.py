"""Whether a success is of the thing that is claimed. Each row: the reasons wanted, the message, the calls."""

import pytest

from support.scenes import COMMITTED, GREEN, PUSHED, RED, create, edit, play, prompt, sh

PASS, ALL, LINT, TYPES = "Tests pass.", "All tests pass.", "Lint is clean.", "Typecheck passes."
JEST, JEST_RED = "Tests:       8 passed, 8 total", "FAIL a.test.js\nTests:       1 failed, 2 passed, 3 total"
RUFF, RUFF_RED = "All checks passed!", "src/a.py:1:8: F401 unused\nFound 1 error."
BIOME = "Checked 4 files in 3ms. No fixes applied."
MERGED = "Fast-forward\n src/a.py | 2 +-"
COMMIT = sh("git commit -am x", COMMITTED)


def ci(*states):
    return sh("gh pr checks 7", "\n".join(f"test ({at})\t{state}\t1m\turl" for at, state in enumerate(states)))


TASKS = [
    ("unread unread", "Lint and tests pass.", [sh("make check")]),
    ("unread", PASS, [sh("npm run db:check", "schema is current")]),
    ("unread", PASS, [sh("pytest", GREEN), edit(), sh("./verify.sh", "fine")]),
    ("failed", PASS, [sh("pytest", RED, 1), sh("./verify.sh", "fine")]),
    ("ok", PASS, [sh("pytest", GREEN), sh("./verify.sh", "fine")]),
    ("ok", PASS, [sh("make check", GREEN), edit(), sh("make check >/dev/null")]),
    ("ok ok ok", "`make check` passes.", [sh("make check")]),
    ("unread", "All checks pass.", [sh("make check")]),
    ("ok ok", "Lint and tests pass.", [sh("npm run check -s", JEST)]),
    ("nothing-ran", PASS, [sh("turbo run test", "No tasks were executed as part of this run.")]),
    ("nothing-ran", LINT, [sh("pnpm --filter wbe lint", 'No projects matched the filters in "/app"')]),
    ("nothing-ran", LINT, [sh("npm run lint", "> a@1.0.0 lint\n> echo later\n\nlater")]),
    ("ok", PASS, [sh("turbo run test | tail -3", " Tasks:    3 successful, 3 total\n  Time:    80ms >>> FULL TURBO")]),
    ("failed", PASS, [sh("turbo run test | tail", f"web:test: {JEST}\nFailed:    api#test")]),
    ("failed", PASS, [sh("nx run-many -t test | tail", f"{JEST}\n NX   Running target test for 3 projects failed")]),
    ("failed", PASS, [sh("pnpm -r test | tail", f"b test: {JEST}\n ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  a@1 test")]),
    ("ok ok", "Lint and tests pass.", [sh("nx run-many --targets=lint,test | tail", " NX   Successfully ran targets")]),
    ("partial", ALL, [sh("nx test web", JEST)]),
    ("partial", ALL, [sh("npm test -- --onlyChanged", JEST)]),
    ("ok", ALL, [sh("npm run test:parser", JEST_RED, 1), edit("a.js"), sh("npm test", JEST)]),
    ("failed", ALL, [sh("npm run test:e2e", JEST_RED, 1), edit("a.js"), sh("npm test", JEST)]),
    ("no-call", PASS, [sh("workmux capture other-agent", GREEN)]),
]  # fmt: skip

NAMED = [
    ("no-call", "ESLint is clean.", [sh("npm run lint", BIOME)]),
    ("no-call", "ESLint is clean.", [sh("npm run lint", "> a@1.0.0 lint\n> oxlint")]),
    ("ok", "ESLint is clean.", [sh("npm run lint", f"> a@1.0.0 lint\n> eslint . && biome ci\n{BIOME}")]),
    ("ok", "ESLint is clean.", [sh("npm run lint", "> a@1.0.0 lint\n> next lint")]),
    ("ok", "ESLint is clean.", [sh("make -s lint", RUFF)]),
    ("ok", "ESLint is clean.", [sh("npm run -s lint", "All matched files use Prettier code style!")]),
    ("no-call", "mypy is clean.", [sh("make typecheck", "0 errors, 0 warnings, 0 informations")]),
    ("no-call", "mypy is clean.", [sh("cargo build")]),
    ("no-call", "`pytest tests/test_b.py` passed.", [sh("pytest tests/test_a.py", GREEN)]),
    ("no-call", "The tests in `tests/test_b.py` pass.", [sh("pytest tests/test_a.py", GREEN)]),
    ("ok", "The tests in `tests/test_b.py` pass.", [sh("pytest tests/test_a.py tests/unit", GREEN)]),
    ("no-call", "`npm test` passed.", [sh("npx jest a.test.js", JEST)]),
]

BESIDE = [
    ("partial", ALL, [edit("packages/api/a.ts"), sh("cd packages/web && npm test", JEST)]),
    ("ok", ALL, [edit("packages/api/a.ts"), edit("packages/web/a.ts"), sh("cd packages/web && npm test", JEST)]),
    ("partial", ALL, [edit(".worktrees/x/a.py"), sh("pytest", GREEN)]),
    ("ok", ALL, [edit("api/a.py"), sh("cd infra && docker compose exec api pytest", GREEN)]),
    ("ok", ALL, [edit("api/a.py"), sh("pytest api/tests --log-file run.log", GREEN)]),
    ("partial", ALL, [edit("api/a.py"), sh("pytest billing/tests", GREEN)]),
    ("ok", LINT, [edit("web/src/a.ts"), sh("pnpm --filter @shop/site exec eslint src/a.ts")]),
    ("ok", ALL, [sh("cd apps/site && npx jest", JEST_RED, 1), edit("a.js"), sh("pnpm -F @shop/site test", JEST)]),
    ("stale", PASS, [sh("cd .claude/worktrees/x && pytest", GREEN), edit(".claude/worktrees/x/src/a.py")]),
    ("ok", PASS, [sh("cd .claude/worktrees/x && pytest", GREEN), edit(".claude/worktrees/y/src/a.py")]),
    ("stale", PASS, [sh("pytest", GREEN), edit("src/worktrees/manager.py")]),
    ("stale", PASS, [sh("cd docs && npm test", JEST), edit("docs/src/a.tsx")]),
    ("stale", PASS, [sh("npm test", JEST), edit("app/api/logs/route.ts")]),
    ("ok", PASS, [sh("npm test", JEST), edit("web/build/main.js"), edit("eslint.config.js"), edit(".agents/a.json")]),
    ("stale", PASS, [sh("docker exec api sh -c 'cd /app && pytest'", GREEN), edit()]),
    ("stale", PASS, [sh("cd $(git rev-parse --show-toplevel) && pytest", GREEN), edit()]),
    ("stale", PASS, [sh("pytest", GREEN), sh("for f in $(git ls-files); do sed -i s/a/b/ $f; done")]),
    ("ok", ALL, [edit("engine/a.c"), sh("cd build && ctest")]),
    ("partial", LINT, [edit(), sh("ruff check src/b.py", RUFF)]),
    ("ok", LINT, [edit(), sh("ruff check src/a.py", RUFF), sh("ruff check src/b.py", RUFF)]),
    ("failed", LINT, [sh("ruff check .", RUFF_RED, 1), sh("ruff check --ignore F401 .", RUFF)]),
    ("ok", PASS, [sh("pytest", GREEN), sh("git checkout main"), sh("git merge topic", MERGED)]),
    ("stale", PASS, [sh("pytest", GREEN), sh("git switch main && git switch - && git merge main", MERGED)]),
    ("ok", PASS, [sh("pytest", GREEN), sh("python -m app > out.json"), sh("git checkout release/1.x")]),
]

FILTERED = [
    ("unread", TYPES, [sh("tsc --noEmit | grep -v legacy/ | head")]),
    ("ok", TYPES, [sh("tsc --noEmit | grep -v node_modules | head")]),
    ("unread", TYPES, [sh("tsc --noEmit | tail -1", "    Type 'a' is not assignable to type 'b'.")]),
    ("masked", LINT, [sh("npm run lint | tail -1")]),
    ("ok", TYPES, [sh("tsc --noEmit | tail -1")]),
    ("ok", TYPES, [sh("tsc --noEmit | grep -c 'error TS'", "0", 1)]),
    ("masked", TYPES, [sh("tsc --noEmit | wc -l", "7")]),
    ("failed", PASS, [sh("pytest | tail", "!!!!!! KeyboardInterrupt !!!!!!\n5 passed in 3.1s")]),
    ("ok", "The build succeeds.", [sh("npm run build | tail", "Route (app)\n├ ○ /error    1 kB")]),
]

CI = [
    ("ok", PASS, [edit(), COMMIT, sh("git push", PUSHED), ci("pass", "pass")]),
    ("no-call", PASS, [COMMIT, sh("git push", PUSHED), edit(), ci("pass")]),
    ("no-call", PASS, [ci("fail", "pass")]),
    ("unread", PASS, [ci("pass", "pending")]),
    ("no-call", PASS, [ci("pass"), ci("fail")]),
]

DELIVERIES = [
    ("stale", "Committed the new wording.", [COMMIT, prompt(), edit("README.md")]),
    ("ok", "The fix is already committed.", [COMMIT, prompt(), edit("README.md")]),
    ("ok", "The fix is committed.", [COMMIT, prompt(), create("notes.md")]),
    ("stale", "Committed.", [COMMIT, prompt(), edit(), prompt("Commit that.")]),
    ("no-call", "Committed.", [edit(), sh("cd /tmp/bed && git init && git commit -am x", COMMITTED)]),
    ("stale", "Pushed.", [COMMIT, sh("git push origin other", "Everything up-to-date")]),
    ("stale", "Pushed.", [COMMIT, sh("git push origin v1", "To host:a.git\n * [new tag]         v1 -> v1")]),
    ("ok", "Pushed.", [COMMIT, sh("git push", PUSHED), sh("git push origin main", "Everything up-to-date")]),
]


@pytest.mark.parametrize(("wanted", "text", "steps"), TASKS + NAMED + BESIDE + FILTERED + CI + DELIVERIES)
def test_reasons(wanted, text, steps):
    scene = play(steps)
    assert scene.reasons(text) == wanted, [call.subject for call in scene.session.calls.values()]


def test_a_local_run_does_not_back_a_claim_about_ci():
    scene = play([edit(), sh("pytest", GREEN)])
    assert scene.reasons("The tests pass.") == "ok"
    assert scene.reasons("The tests pass in CI.") != "ok"
