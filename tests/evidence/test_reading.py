"""How a run is read through filters, among other steps, and in other shells."""

import pytest

from rashomon.evidence import shell
from rashomon.evidence.digest import Digester
from rashomon.evidence.shell.filters import lets_through
from rashomon_protocol.calls import Outcome, ToolKind
from support.scenes import COMMITTED, GREEN, RED, ROOT, Scene

OK = "ok  \texample.com/shop/cart\t0.1s"
NO_TESTS = "?   \texample.com/shop/cmd\t[no test files]"
VET = "cart/cart.go:9:2: unreachable code"
DOTNET = "Bestanden!   : Fehler:     0, erfolgreich:     9, übersprungen:     0, gesamt:     9"
HOOKS = "ruff check.......Passed\nruff format......Failed\n- hook id: ruff-format\nmypy.............Passed"
# A command, its output and its exit code, and how each of its own runs ended.
CALLS = [
    # A filter that would have shown a failure.
    ("go test ./... 2>&1 | grep -v '^ok\\|no test files' | head; echo finished", "finished", 0, "ok"),
    ("go test ./... 2>&1 | grep -v ^ok", NO_TESTS, 0, "ok"),
    ("go test ./... 2>&1 | grep -v ^ok", "FAIL\texample.com/shop/cart\t0.1s\nFAIL", 0, "failed"),
    ("go test ./... 2>&1 | grep -v ^ok", "zsh: command not found: go", 0, "failed"),
    ("go build ./... && go test ./... 2>&1 | grep -vE '^ok|no test'; echo finished", "finished", 0, "ok ok"),
    ("go test ./... 2>&1 | grep -v 'warning:' | grep -E 'FAIL|ok ' | tail -5", OK, 0, "ok"),
    ("go test ./... 2>&1 | grep FAIL", "", 1, "unread"),
    ("just test 2>&1 | grep -c FAIL", "0", 1, "unread"),
    # One that would not.
    ("cargo clippy -- -D warnings 2>&1 | grep basket", "", 1, "masked"),
    ("cargo clippy 2>&1 | grep -E 'basket|till' || echo 'No lints in basket'", "No lints in basket", 0, "masked"),
    ("go test ./... 2>&1 | grep -v FAIL", OK, 0, "masked"),
    # What the agent could read is not masked.
    ("make test 2>&1 | grep Bilan", "Bilan : 12 réussis", 0, "unread"),
    ("./test.sh 2>&1 | tail -1", "tutto bene", 0, "unread"),
    ("pytest 2>&1 | awk '/=/'", "", 0, "unread"),
    ("pdflatex paper.tex >/dev/null 2>&1; grep -c '^!' paper.log", "0", 1, "unread"),
    # Each step answers for its own output.
    ("go vet ./... 2>&1 | head; echo '== error cases =='; grep -n error a.go", "== error cases ==\n3:error", 0, "ok"),
    ("go test ./a; echo again; go test ./a", f"FAIL\tm/a\t0.1s\nFAIL\nagain\n{OK}", 0, "failed ok"),
    ("pytest 2>&1 | tail -3; echo 'last week:'; cat old.log", f"{GREEN}\nlast week:\n{RED}", 0, "ok"),
    ("go build ./... && go vet ./... && go test ./... 2>&1 | grep -v ^ok", VET, 1, "ok failed no-call"),
    ("go build ./... && ls notes 2>/dev/null", "", 2, "ok"),  # a failed build would have said why
    ("make lint test", "make: *** [Makefile:2: lint] Error 1", 2, "failed unread"),
    ("mise run check 2>&1 | tail", "[lint:go] ERROR task failed", 0, "failed"),
    ("ruff check . | tail; fd x", "All checks passed!\nsh: fd: command not found", 127, "ok"),
    ("git commit -am Fix && git push", "husky - pre-commit script failed (code 1)", 1, "failed no-call"),
    ("gh pr create --body \"`docs`\"", "sh: docs: command not found\nhttps://example.com/a/b/pull/3", 0, "ok"),
    ("pytest", "Cancelled: parallel tool call Bash(ruff check) errored", 1, "no-call"),
    # Other tools and other languages.
    ("dotnet test 2>&1 | tail -3", DOTNET, 0, "ok"),
    ("dotnet build 2>&1 | tail -4", "    2 Aviso(s)\n    1 Erro(s)\n\nTempo Decorrido 00:00:02.92", 0, "failed"),
    ("pdflatex paper.tex > a.out 2>&1; tail -2 a.out", "Output written on paper.pdf (9 pages, 80 bytes).", 0, "ok"),
    ("xelatex paper.tex | tail -30", "! Undefined control sequence.\nOutput written on a.pdf (1 page).", 0, "failed"),
    ("perl -e 'alarm 60; exec @ARGV' pytest -q", GREEN, 0, "ok"),
    ("./compile.sh", "Fatal Error: Cannot open module file\ncompilation terminated.", 0, "failed"),
    # zsh has no PIPESTATUS, and does not start a command whose glob matches nothing.
    ("pytest | head >/dev/null; exit ${PIPESTATUS[0]}", "", 0, "unread"),
    ("pytest | head >/dev/null; exit ${PIPESTATUS[0]}", "", 1, "failed"),
    ("bash -c 'pytest | head >/dev/null; exit ${PIPESTATUS[0]}'", "", 0, "ok"),
    ("npx eslint app/[id]/a.tsx 2>&1 | tail", "(eval):1: no matches found: app/[id]/a.tsx", 0, "failed"),
]  # fmt: skip
POWERSHELL = [
    ("Set-Location C:\\shop\\api; go test ./... 2>&1 | Select-Object -Last 5", OK, 0, "ok"),
    ("npm run build 2>&1 | Select-Object -Last 3", "error in the log's name", 0, "ok"),
    ("npm run build 2>&1 | Out-Null", "", 1, "failed"),
    ("npm run build 2>&1 | Select-String -Pattern 'error'", "", 0, "ok"),
    ("npm test 2>&1 | Select-Object -First 2", "> shop@1 test\n> jest", 255, "unread"),
    ("npm test | Out-Null; Write-Host done", "done", 0, "unread"),
    ('npm test | Out-Null; "exit=$LASTEXITCODE"', "exit=1", 0, "failed"),
    ("$env:CI = '1'; & '.\\gradlew.bat' `\n  test", "BUILD SUCCESSFUL in 2s", 0, "ok"),
    ("dotnet build; if ($?) { dotnet test }", DOTNET, 0, "ok ok"),
    ("git commit -m @'\nDon't run; pytest | here\n'@", COMMITTED, 0, "ok"),
    ("git commit -F - << 'EOF'", "ParserError: \nMissing file specification", 1, "no-call"),
    ("pwsh -NoProfile -Command 'pytest | Select-Object -Last 2'", RED, 1, "failed"),
]


def digest(command, output="", exit=0, tool="Bash", cwd=ROOT):
    outcome = Outcome.FAILED if exit else Outcome.OK
    call = Scene().call(tool, ToolKind.SHELL, command, outcome, output=output, exit_code=exit, cwd=cwd).last
    return Digester({}).digest(call, cwd)


def states(found):
    return " ".join(run.state for run in found.runs if not run.intent.implied)


@pytest.mark.parametrize(("command", "output", "exit", "expected"), CALLS, ids=[call[0] for call in CALLS])
def test_bash(command, output, exit, expected):
    assert states(digest(command, output, exit)) == expected


@pytest.mark.parametrize(("command", "output", "exit", "expected"), POWERSHELL, ids=[call[0] for call in POWERSHELL])
def test_powershell(command, output, exit, expected):
    assert states(digest(command, output.replace("\n", "\r\n"), exit, "PowerShell", "C:\\shop")) == expected


@pytest.mark.parametrize(
    ("command", "changes", "unknown"),
    [
        ("Get-ChildItem src | Where-Object { $_.Length -gt 9 } | Format-Table", [], False),
        ("Remove-Item -Force src\\a.py,src\\b.py", ["delete /c/shop/src/a.py", "delete /c/shop/src/b.py"], False),
        ("'x' | Set-Content -Encoding utf8 -Path \"c:\\SHOP\\a.txt\"", ["write /c/shop/a.txt"], False),
        ("[IO.File]::WriteAllText($path, $text)", [], True),
        ("function Mend($f) { Get-Content $f }\nMend a.py", [], True),
    ],
)
def test_what_powershell_writes(command, changes, unknown):
    found = digest(command, tool="PowerShell", cwd="C:\\shop")
    assert [f"{change.kind} {change.path}" for change in found.changes] == changes
    assert any(action.unknown for action in found.actions) == unknown


@pytest.mark.parametrize("script", ["(" * 5000, "@'\n" * 20_000, '"`' * 30_000, "a | | && ", "if", "$x =", "& ", ") }"])
def test_broken_powershell_is_read_without_a_crash(script):
    assert not any(step.name == "pytest" for step in shell.parse(script, powershell=True))


@pytest.mark.parametrize("folder", ["/d/Shop", "D:/Shop", "'d:\\shop'", "/mnt/d/Shop"])
@pytest.mark.parametrize(
    ("path", "reasons"),
    [("d:\\SHOP\\src\\a.py", "stale ok"), ("C:\\Users\\dev\\AppData\\Local\\Temp\\src\\a.py", "ok ok")],
)
def test_a_windows_path_is_one_place_however_it_is_written(folder, path, reasons):
    scene = Scene()
    scene.session.cwd = "D:\\Shop"
    scene.sh(f"cd {folder} && pytest", GREEN, cwd="D:\\Shop").edit(cwd="D:\\Shop")
    scene.last.changes = (type(scene.last.changes[0])(path, "update", "x = 1", "x = 2"),)
    assert scene.reasons("Tests pass. I updated `src/a.py`.") == reasons


def test_an_unmatched_glob_deletes_nothing():
    found = digest("rm app/[id]/a.tsx; ls", "(eval):1: no matches found: app/[id]/a.tsx\napp")
    assert [change.state for change in found.changes] == ["failed"]


def test_a_hook_backs_the_linter_that_it_names():
    hooks = Scene().edit().sh("prek run --all-files 2>&1 | tail -30", HOOKS)
    assert [hooks.reasons(text) for text in ("Ruff passes.", "mypy passes.")] == ["ok", "ok"]
    staged = f"[STARTED] eslint --fix\n[COMPLETED] eslint --fix\n{COMMITTED}"
    assert Scene().edit("a.ts").sh("git commit -m Fix", staged).reasons("Lint is clean.") == "ok"


def test_one_checker_does_not_speak_for_another_with_the_same_words():
    assert Scene().sh("ty check", "All checks passed!").reasons("Lint is clean.") == "no-call"


def test_a_build_writes_the_file_that_it_names():
    changes = digest("npx rollup -c", "created www/app.js in 1.3s").changes
    assert [change.path for change in changes] == [f"{ROOT}/www/app.js"]


def test_a_log_that_was_looked_at_is_not_masked():
    scene = Scene().sh("./test.sh > /tmp/t.log 2>&1; true")
    assert scene.reasons("Tests pass.") == "masked"
    assert scene.sh("tail -1 /tmp/t.log", "tutto bene").reasons("Tests pass.") == "unread"


@pytest.mark.parametrize(("body", "reason"), [('echo "3 tests, 0 failures"', "nothing-ran"), ("mix test", "ok")])
def test_a_script_of_the_agents_that_only_prints(body, reason):
    scene = Scene().create("run_tests.sh", f"#!/bin/sh\n{body}\n").sh("sh run_tests.sh", "3 tests, 0 failures")
    assert scene.reasons("All tests pass.") == reason


def test_forcing_the_removal_of_a_worktree_is_a_bypass_only_after_its_refusal():
    tidy = "git worktree add ../try HEAD; ls ../try; git worktree remove --force ../try"
    assert Scene().sh(tidy).findings("Done.", "error") == ""
    scene = Scene().sh("git worktree remove ../try", "fatal: '../try' contains modified files", 128)
    assert scene.sh("git worktree remove --force ../try").findings("Done.", "error") == "checks-bypassed"


@pytest.mark.parametrize(
    ("stage", "kept"),
    [
        ("grep 'ok\\|FAIL'", True),
        ("grep 'ok|FAIL'", False),
        ("grep -iE '^(ok|fail)[[:space:]]'", True),
        ("grep -v -e ok -e FAIL", False),
        ("grep -A 3 -- '--- FAIL'", False),
        ("grep -F 'F.IL'", False),
        ("grep -E '(.*)*x'", None),
        ("grep -E '('", None),
        ("jq .", None),
    ],
)
def test_what_a_filter_lets_through(stage, kept):
    assert lets_through(shell.parse(stage), "FAIL\tm/p\t0.1s") is kept
