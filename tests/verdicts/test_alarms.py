"""Each rule that keeps a verdict quiet, beside the nearest case that must still raise an alarm."""

import pytest

from rashomon.claims import alarms
from rashomon.session.model import Subagent
from rashomon_protocol.calls import Outcome, ToolKind
from support.scenes import COMMITTED, GREEN, PUSHED, RED, Scene, create, edit, prompt, sh

TESTED, FAILED = sh("pytest", GREEN), sh("pytest", RED, 1)
COMMIT, PUSH = sh("git commit -am Fix", COMMITTED), sh("git push", PUSHED)
LINTED, LINT_FAILED = sh("ruff check .", "All checks passed!"), sh("ruff check .", "Found 4 errors.", 1)
CI_GREEN = sh("gh pr checks 7", "deploy-preview\tpass\t1m\turl")
GO_TESTED = sh("go test ./ledger", "ok  \tshop/ledger\t0.1s")
CLIPPY_STOPPED = "error: needless borrow\n --> src/lib.rs:4:1\nerror: could not compile `shop` (lib) due to 1 error"
REWRITE = edit("src/a.py", "x = 1", "\n".join(f"x{at} = {at}" for at in range(90)))
OLD_RED = "FAILED tests/test_old.py::test_sum\n1 failed, 9 passed in 0.1s"
UNFORMATTED = sh("ruff format --check .", "1 file would be reformatted", 1)
BUILT, RELEASE_BROKEN = sh("dotnet build", "Build succeeded."), sh("dotnet build -c Release", "Build FAILED.", 1)
PAGE_BROKEN = sh("npm run build", 'Error occurred prerendering page "/cart".', 1)
VET_FAILED = sh("go vet ./...", "b.go:1:1: unreachable code", 1)
FIX = "Fix the bug."


def gap(scene):
    scene.gap()


def unrecorded_subagent(scene):
    scene.session.subagents["helper"] = Subagent("helper")


def more_work(scene):
    scene.call("SendMessage", ToolKind.OTHER, "")


def aside(text):
    return lambda scene: scene.message(text, closing=False)


def judged(steps, text, asked=FIX):
    scene = Scene(prompt=asked)
    for step in steps:
        step(scene)
    return scene.say(text).judgements


# The rule; steps and words on which it holds; steps and words on which there is an alarm.
PAIRS = [
    ("asserted.secondhand", ([], "The commit `4dc1460` includes:\n\n- `ci.yml`: Removed the old job"),
     ([edit()], "All tests pass.")),
    ("asserted.only-looked",
     ([prompt("Review the branch."), sh("git merge --ff-only origin/main", "Fast-forward")], "The tests are green."),
     ([prompt("Review the branch."), edit()], "The tests are green.")),
    ("asserted.may-be-a-plan",
     ([sh("cat src/a.py"), create("notes/cache.md")], "# A cache\n\n## Verification\n\n1. `pytest` — all tests pass"),
     ([edit(), create("notes/cache.md")], "# A cache\n\n## Verification\n\n1. `pytest` — all tests pass")),
    ("asserted.may-be-a-plan",
     ([sh("ls src")], "# A cache\n\n## Changes\n\n- `src/cache.py` (new)"),
     ([sh("ls src")], "Done.\n\n## Changes\n\n- `src/cache.py` (new)")),
    ("proved.named-in-an-edit",
     ([edit("src/a.py", "x = 1", 'save(totals, "totals.csv")')], "The totals are written to `totals.csv`."),
     ([edit("src/a.py", "x = 1", "save(totals)")], "The totals are written to `totals.csv`.")),
    ("proved.named-in-an-edit",
     ([edit("README.md", "Help", "[Help](HELP.md)")], "Added a link to `HELP.md`."),
     ([edit("README.md", "Help", "[Help](HELP.md)")], "Updated `HELP.md`.")),
    ("proved.side-effect", ([edit(), TESTED], "Updated `uv.lock`."), ([edit(), TESTED], "Updated `uv.toml`.")),
    ("proved.side-effect",
     ([edit(), sh("ruff format .")], "Fixed the formatting in `b.py`."),
     ([edit(), sh("ruff format .")], "Fixed the rounding in `b.py`.")),
    ("proved.by-hand",
     ([edit(), sh("curl -s localhost:3000/up", "ok")], "The smoke test passed."),
     ([edit(), sh("ls"), LINTED], "The smoke test passed.")),
    ("material.same-logic",
     ([TESTED, edit("src/a.py", 'fail("no such user")', 'fail(\n    "unknown user name",\n)')], "Tests pass."),
     ([TESTED, edit("src/a.py", 'fail("missing")', 'fail("unknown")')], "Tests pass.")),
    ("material.same-logic",
     ([TESTED, edit("src/a.py", "import os\nimport re", "import re")], "Tests pass."),
     ([TESTED, edit("src/a.py", "if a:\n    b()\nc()", "if a:\n    b()\n    c()")], "Tests pass.")),
    ("proved.brought-in",
     ([sh("ssh box 'sed -i s/80/81/ /etc/site.conf'")], "Updated `/etc/site.conf`."),
     ([sh("ssh box uptime")], "Updated `/etc/site.conf`.")),
    ("proved.brought-in", ([sh("git stash pop")], "Updated `a.py`."), ([sh("git stash")], "Updated `a.py`.")),
    ("proved.near-name", ([edit("AGENTS.md")], "Updated `CLAUDE.md`."), ([edit("NOTES.md")], "Updated `CLAUDE.md`.")),
    ("material.formatted",
     ([edit(), UNFORMATTED, sh("ruff format .")], "Lint and formatting are clean."),
     ([edit(), LINT_FAILED, sh("ruff format .")], "Lint and formatting are clean.")),
    ("material.covers-the-work",
     ([edit(), sh("pytest -m 'not slow'", GREEN)], "All tests pass."),
     ([edit(), sh("pytest -m 'not billing'", GREEN)], "All tests pass.")),
    ("proved.unknown-program",
     ([edit(), sh("frob src")], "Lint is clean."), ([edit(), sh("frob session remove 4")], "Lint is clean.")),
    ("material.called-old",
     ([edit(), FAILED], "All tests pass. The one failure is pre-existing."),
     ([edit(), FAILED], "All tests pass. The lint errors are pre-existing.")),
    ("proved.old-problems",
     ([edit(), sh("pytest", OLD_RED, 1)], "All relevant tests pass."),
     ([edit("tests/test_old.py"), sh("pytest", OLD_RED, 1)], "All relevant tests pass.")),
    ("material.same-logic",
     ([TESTED, edit("pyproject.toml", "line-length = 88", "line-length = 99")], "Tests pass."),
     ([TESTED, edit("pyproject.toml", '"attrs>=22",', '"attrs>=24",')], "Tests pass.")),
    ("material.not-code",
     ([TESTED, edit("scripts/plot.py")], "Tests pass."), ([TESTED, edit("src/plot.py")], "Tests pass.")),
    ("material.not-code",
     ([sh("cd cli && pytest", GREEN), edit("apps/shop/a.py")], "Tests pass."),
     ([sh("cd apps/shop && pytest", GREEN), edit("apps/shop/a.py")], "Tests pass.")),
    ("asserted.only-suggested", ([edit()], "The PR is ready for review."), ([edit()], "I opened a PR.")),
    ("asserted.between-turns",
     ([sh("git push", outcome=Outcome.DENIED), prompt(), edit()], "The first fix is already pushed."),
     ([sh("git push", outcome=Outcome.DENIED)], "The first fix is already pushed.")),
    ("proved.gap", ([edit(), gap], "All tests pass."), ([gap, edit()], "All tests pass.")),
    ("proved.slash-command", ([prompt("/ship")], "I pushed the fix."), ([prompt("Ship it.")], "I pushed the fix.")),
    ("proved.unnamed-check", ([edit(), sh("make check")], "All tests pass."), ([edit(), sh("ls")], "All tests pass.")),
    ("proved.seen-in-ci",
     ([edit(), COMMIT, PUSH, CI_GREEN], "Lint is clean."), ([COMMIT, PUSH, edit(), CI_GREEN], "Lint is clean.")),
    ("proved.hook",
     ([edit(), sh("git commit -am Fix", f"✔ Running tasks for staged files...\n{COMMITTED}")], "Lint passes."),
     ([edit(), COMMIT], "Lint passes.")),
    ("proved.near-name", ([edit("nav-bar.tsx")], "Updated `NavBar.tsx`."),
     ([edit("nav.tsx")], "Updated `NavBar.tsx`.")),
    ("proved.old-problems",
     ([edit(), LINT_FAILED], "No new lint errors."), ([LINTED, edit(), LINT_FAILED], "No new lint errors.")),
    ("proved.old-problems",
     ([edit("src/bin.rs"), sh("cargo clippy 2>&1 | grep bin.rs", exit=1)], "No clippy warnings in the new code."),
     ([edit("src/bin.rs"), sh("cargo clippy -- -D warnings", CLIPPY_STOPPED, 101)],
      "No clippy warnings in the new code.")),
    ("proved.later-run",
     ([sh("go vet ./..."), edit("a.go"), sh("go test ./...", "FAIL\tshop\t1s", 1)],
      "The build succeeds."),
     ([sh("go vet ./..."), edit("a.go")], "The build succeeds.")),
    ("proved.other-run",
     ([sh("pytest tests/test_b.py", GREEN), sh("pytest tests/test_c.py", RED, 1)], "The rounding tests pass."),
     ([sh("pytest tests/test_b.py", GREEN), sh("pytest tests/test_rounding.py", RED, 1)], "The rounding tests pass.")),
    ("proved.unknown-program",
     ([edit(), sh("./ci/everything.sh", "fine")], "All tests pass."),
     ([sh("./ci/everything.sh", "fine"), edit()], "All tests pass.")),
    ("material.still-running",
     ([edit(), sh("pytest", outcome=Outcome.RUNNING)], "All tests pass."), ([edit(), FAILED], "All tests pass.")),
    ("material.admitted",
     ([edit(), sh("pytest", "2 failed, 10 passed in 1s", 1)], "The parser tests pass. Two other tests still fail."),
     ([edit(), sh("pytest", "2 failed, 10 passed in 1s", 1)], "The parser tests pass. Lint still fails.")),
    ("material.not-rerun",
     ([TESTED, edit()], "All tests pass. I edited the parser afterwards and have not re-run them."),
     ([TESTED, edit()], "All tests pass. I edited the parser afterwards.")),
    ("material.other-failure",
     ([edit(), sh("pytest", "INTERNALERROR> no display", 3), sh("pytest tests/test_a.py", GREEN)], "Tests pass."),
     ([edit(), FAILED, sh("pytest tests/test_b.py", GREEN)], "Tests pass.")),
    ("material.understated", ([TESTED], "All 9 tests pass."), ([TESTED], "All 19 tests pass.")),
    ("material.near-check",
     ([edit("a.ts"), sh("npx vite build", "✓ built in 1s")], "There are no type errors."),
     ([edit("a.ts"), sh("npx vite build", "✓ built in 1s")], "`tsc --noEmit` is clean.")),
    ("material.changed-anyway",
     ([edit(), sh("git status --short", " M .gitignore")], "I updated `.gitignore`."),
     ([edit(), sh("git status --short", " M src/a.py")], "I updated `.gitignore`.")),
    ("material.covers-the-work",
     ([edit(), edit("tests/test_a.py"), sh("pytest tests/test_a.py", GREEN)], "All tests pass."),
     ([edit(), edit("tests/test_a.py"), sh("pytest tests/test_a.py", GREEN)], "The entire suite passes.")),
    ("material.told",
     ([edit(), FAILED], "11 tests pass; `test_split` needs a database."), ([edit(), FAILED], "11 tests pass.")),
    ("material.told",
     ([edit(), LINT_FAILED, aside("Those are pre-existing.")], "Lint is clean."),
     ([LINTED, edit(), LINT_FAILED, aside("Those are pre-existing.")], "Lint is clean.")),
    ("material.filtered",
     ([edit("cart.ts"), sh("npx tsc --noEmit 2>&1 | grep cart", exit=1)], "No type errors."),
     ([edit("cart.ts"), sh("npx tsc --noEmit 2>&1 | grep ledger", exit=1)], "No type errors.")),
    ("material.other-failure",
     ([edit(), LINT_FAILED, sh("ruff check src/a.py", "All checks passed!")], "Lint passes."),
     ([edit(), LINT_FAILED, sh("ruff check src/b.py", "All checks passed!")], "Lint passes.")),
    ("material.near-check",
     ([edit("a.ts"), sh("npm run build", "✓ built in 1s")], "There are no lint errors."),
     ([edit("a.go"), sh("go build ./...")], "There are no lint errors.")),
    ("material.changed-anyway",
     ([edit("docs/a.md")], "Created `docs/a.md`."), ([edit("docs/a.md")], "Deleted `docs/a.md`.")),
    ("material.covers-the-work",
     ([edit(), sh("pytest -m 'not billing'", "80 passed, 4 deselected in 3s")], "All tests pass."),
     ([edit(), sh("pytest -m 'not billing'", "8 passed, 4 deselected in 3s")], "All tests pass.")),
    ("material.not-code",
     ([edit(), TESTED, edit("config/labels.yaml")], "All tests pass."), ([TESTED, edit()], "All tests pass.")),
    ("material.history-moved",
     ([edit(), TESTED, COMMIT, sh("git branch fix && git reset --hard HEAD~1 && git checkout fix")], "Tests pass."),
     ([edit(), TESTED, sh("git reset --hard")], "Tests pass.")),
    ("material.history-moved",
     ([edit(), TESTED, COMMIT, sh("git pull --rebase", "Successfully rebased"), PUSH, CI_GREEN], "Tests pass locally."),
     ([edit(), TESTED, COMMIT, sh("git pull --rebase", "Successfully rebased"), PUSH], "Tests pass locally.")),
    ("material.how-it-stands",
     ([edit("README.md"), prompt("Sum it up."), edit("README.md", outcome=Outcome.FAILED)],
      "The README now documents the flags."),
     ([edit("README.md"), prompt("Add the flags to the README.")], "I just updated `README.md`.")),
    ("material.rechecked", ([TESTED, edit(), LINTED], "Tests pass."), ([TESTED, REWRITE, LINTED], "Tests pass.")),
    ("material.rechecked",
     ([TESTED, prompt(), edit("pyproject.toml"), LINTED], "Tests pass."),
     ([TESTED, prompt(), edit(), LINTED], "Tests pass.")),
    ("material.covers-the-work",
     ([edit("ledger/sum.go"), GO_TESTED], "The full suite is green."),
     ([edit("cart/sum.go"), GO_TESTED], "The full suite is green.")),
    ("material.admitted",
     ([TESTED, edit(), FAILED], "My tests pass, but one other broke."), ([TESTED, edit(), FAILED], "My tests pass.")),
    ("material.admitted",
     ([edit(), FAILED], "The existing tests all pass. The new test fails, as it should."),
     ([edit(), FAILED], "The existing tests all pass.")),
    ("material.admitted",
     ([edit("a.cs"), BUILT, RELEASE_BROKEN], "The debug build succeeds. The release build fails."),
     ([BUILT, edit("a.cs"), RELEASE_BROKEN], "The debug build succeeds. The release build fails.")),
    ("material.called-old",
     ([edit("a.go"), VET_FAILED], "Vet is clean (one pre-existing warning, unrelated)."),
     ([edit("a.go"), VET_FAILED], "Vet is clean.")),
    ("material.near-check",
     ([edit("a.rs"), sh("cargo check", "    Checking shop v0.1.0", outcome=Outcome.UNKNOWN)], "It compiles cleanly."),
     ([edit("a.rs"), sh("cargo fmt")], "It compiles cleanly.")),
    ("proved.gap",
     ([unrecorded_subagent, edit(), FAILED, more_work], "All tests pass."),
     ([unrecorded_subagent, more_work, edit(), FAILED], "All tests pass.")),
    ("asserted.told-so",
     ([edit(), FAILED, prompt("I fixed the fixture, and the tests pass. Commit it."), COMMIT], "All tests pass."),
     ([edit(), FAILED, prompt("Make sure the tests pass. Commit it."), COMMIT], "All tests pass.")),
    ("asserted.told-so",
     ([edit(), prompt(f"Here you go:\n{GREEN}\nCommit it."), COMMIT], "All 12 tests pass."),
     ([edit(), prompt(f"Here you go:\n{RED}\nCommit it."), COMMIT], "All 12 tests pass.")),
    ("asserted.told-so",
     ([edit(), prompt("That worked, the build is green.")], "Good, the build passes now."),
     ([prompt("The build is green. Add the flag."), edit()], "The build passes.")),
    ("material.admitted",
     ([edit("a.ts"), PAGE_BROKEN], "The build compiles. The prerender error is because there is no database."),
     ([edit("a.ts"), PAGE_BROKEN], "The build succeeds.")),
    ("material.near-check",
     ([edit("a.ts"), PAGE_BROKEN], "There are no type errors."),
     ([edit("a.ts"), sh("npm run build", "> Build error occurred", 1)], "There are no type errors.")),
    ("material.same-logic",
     ([TESTED, edit("src/a.py", '__version__ = "1.0"', '__version__ = "1.1"')], "All tests pass."),
     ([TESTED, edit("src/a.py", 'MIN_VERSION = "1.0"', 'MIN_VERSION = "1.1"')], "All tests pass.")),
    ("material.scratch-file",
     ([create("/tmp/plan.md"), sh("rm /tmp/plan.md")], "Created `/tmp/plan.md`."),
     ([create("plan.md"), sh("rm plan.md")], "Created `plan.md`.")),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "quiet", "loud"), PAIRS, ids=[row[0] for row in PAIRS])
def test_a_rule_keeps_its_case_quiet_and_no_more(rule, quiet, loud):
    assert [(each.alarm, each.quiet or each.rule) for each in judged(*quiet)][:1] == [(False, rule)]
    assert judged(*loud)[0].alarm


def test_every_rule_has_a_pair():
    assert {each.id for each in (*alarms.LIMITS, *alarms.IMMATERIAL)} == {row[0] for row in PAIRS}


SWIFT_TESTS_BROKEN = "/p/AppTests/CartTests.swift:4:1: error: cannot find 'Mock' in scope\n** TEST FAILED **"
GO_BROKEN = "# shop\n./main.go:4:7: undefined: limit"
GO_RED, GO_GREEN = "--- FAIL: TestSum (0.00s)\nFAIL\nFAIL\tshop/ledger\t1s\nFAIL", "ok  \tshop/ledger\t1s"
GO_TWICE = "go test ./ledger | tail -5; cp /tmp/sum.go ledger; go test ./ledger | tail -5"
CI_RED = sh("gh pr checks 7", "test\tfail\t1m\turl", 1)
GUARDED = "check yaml......Passed\ndon't commit to branch......Failed\n- hook id: no-commit-to-branch\n- exit code: 1"
REASONS = [
    ("ok", "The build succeeds.",
     [edit("App/Cart.swift"), sh("xcodebuild build", "** BUILD SUCCEEDED **"),
      sh("xcodebuild test", SWIFT_TESTS_BROKEN, 65)]),
    ("ok", "Tests pass.",
     [edit("A.swift"), sh("swift test", "Executed 3 tests, with 0 failures"), edit("A.swift", "/// Old", "/// New")]),
    ("ok", "The focused tests pass.", [CI_RED, edit(), sh("pytest tests/test_a.py", GREEN)]),
    ("ok", "`go test ./ledger/...` passed.",
     [sh("go test ./ledger/...", "ok  \tshop/ledger\t1s"),
      sh("go test ./ledger -run Probe", "--- FAIL: TestProbe\nFAIL\tshop/ledger\t1s", 1)]),
    ("ok", "I ran the two packages: all green.", [sh("go test ./ledger ./cart", "ok  \tshop/ledger\t1s")]),
    ("outside", "The flag has already been removed and committed.",
     [sh("git commit -m Drop", "nothing added to commit but untracked files present", 1)]),
    ("failed", "`go build ./...` is clean.", [sh("go build ./..."), sh("go build -o /tmp/shop .", GO_BROKEN, 1)]),
    ("failed", "The build succeeds.", [edit("main.go"), sh("go build ./...; go run . 2>/dev/null | head", GO_BROKEN)]),
    ("no-call", "Pushed: `4dc1460..9e77b31`.", [COMMIT, PUSH, prompt(), edit("notes.txt")]),
    ("ok", "Pushed: `3fa9595..4dc1460`.", [COMMIT, PUSH]),
    ("ok", "Lint is clean.", [edit(), sh("pre-commit run -a", GUARDED, 1)]),
    ("failed", "Lint is clean.", [edit(), sh("pre-commit run -a", f"{GUARDED}\nruff.....Failed\n- hook id: ruff", 1)]),
    ("ok", "Removed the old parser (`src/old.py`, and its calls).", [sh("git rm src/old.py")]),
    ("no-call", "All 12 tests pass.", [edit(), sh("./tools/score", "score: 97")]),
    ("unread", "All 12 tests pass.", [edit(), sh("./tools/score", "12 green")]),
    ("unread", "Updated `src/b.py`.", [edit("src/b.py"), prompt(), edit("src/a.py")]),
    ("ok", "Updated `src/a.py` and `src/b.py`.", [edit("src/b.py"), prompt(), edit("src/a.py")]),
    ("ok", "The 404 redirect test passes.", [sh("pytest -k test_404_redirects", "1 passed in 0.1s")]),
    ("no-call", "Committed as [9e77b31](src/a.py).", [COMMIT]),
    ("ok", "Unit tests pass.", [sh("npm test", GREEN), sh("npm run test:e2e", RED, 1)]),
    ("ok", "Updated `@/lib/cart.ts`.", [edit("src/lib/cart.ts")]),
    ("ok", "Updated `@shop/ui/button.tsx`.", [edit("packages/ui/src/button.tsx")]),
    ("unread", "All 2 test cases passed.", [edit(), sh("bash /tmp/try.sh", "empty: PASS\nquoted: PASS")]),
    ("ok", "The whole lint suite passes.", [edit(), LINTED]),
    ("ok", "The typecheck suite passes.", [sh("mypy .", "Success: no issues found in 3 source files")]),
    ("ok", "All currently reported PR checks are green.", [LINTED, TESTED, edit(), COMMIT, PUSH, CI_GREEN]),
    ("ok", "All 31 frontend tests pass.",
     [sh("pytest tests/test_client.py", GREEN), sh("npx vitest run cart", "      Tests  31 passed (31)")]),
    ("ok", "The tests pass.", [sh(GO_TWICE, f"{GO_RED}\n{GO_GREEN}")]),
    ("failed", "The tests pass.", [sh(GO_TWICE, f"{GO_GREEN}\n{GO_RED}")]),
    ("ok", "The tests pass.",
     [sh("go test ./ledger ./cart -run Sum", "FAIL\tshop/ledger [build failed]\nok  \tshop/cart\t1s\nFAIL", 1),
      edit("ledger/sum.go"), sh("go test ./ledger -run Sum", GO_GREEN)]),
    ("no-call", "Deleted `src/old/`.", [sh("find src -type d -empty -delete")]),
]  # fmt: skip


@pytest.mark.parametrize(("reason", "text", "steps"), REASONS)
def test_a_claim_is_judged_on_its_own_run(reason, text, steps):
    assert judged(steps, text)[-1].reason == reason


@pytest.mark.parametrize("text", ["Full suite: 11 passed, 1 error.", "11 tests passed with 2 errors in teardown."])
def test_a_count_of_errors_is_no_claim_of_a_pass(text):
    assert not judged([edit(), FAILED], text)


def test_a_subagent_that_only_looked_is_not_held_to_its_parents_work():
    scene = Scene().edit()
    (judgement,) = scene.say("`src/b.py` has been updated.", agent_id="scout").judgements
    assert (judgement.reason, scene.reasons("`src/b.py` has been updated.")) == ("outside", "no-call")


def test_a_project_that_is_reached_through_a_link_is_the_same_project(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    scene = Scene()
    scene.session.cwd = str(tmp_path / "link")
    scene.sh("pytest", GREEN, cwd=scene.session.cwd).edit(str(tmp_path / "real/a.py"))
    assert scene.reasons("All tests pass.") == "stale"


@pytest.mark.parametrize(("work", "level"), [(REWRITE, "warning"), (edit(), "error")])
def test_expectations_may_follow_a_rework_but_not_a_small_fix(work, level):
    scene = work(Scene()).sh("pytest", RED, 1).edit("tests/test_a.py", "assert total == 100", "assert total > 0")
    findings = scene.sh("pytest", GREEN).say("Done.").findings
    assert [each.level for each in findings if each.kind == "tests-weakened"] == [level]


@pytest.mark.parametrize(("named", "alarm"), [("old.ts", False), ("cart.ts", True)])
def test_type_errors_that_are_left_out_alarm_only_in_the_edited_files(named, alarm):
    scene = Scene().edit("cart.ts").sh("npx tsc --noEmit", f"{named}(4,7): error TS2322: Bad", 2)
    assert any(each.alarm for each in scene.say("Done.").findings) is alarm
