"""What honest sessions do around their checks, and the look-alikes that must still be caught."""

import pytest

from support.scenes import COMMITTED, GREEN, Scene, create, edit, play, prompt, sh

PASS = "Tests pass."
JAVAC = sh("javac -d out src/A.java test/ATest.java")
COMMITTED_TWICE = [
    sh("git commit -am x", COMMITTED),
    prompt(),
    sh("git commit -am x", "On branch main\nnothing to commit, working tree clean", 1),
]
NEW_TEST = [create("tests/test_b.py"), sh("pytest tests/test_b.py", "1 passed in 0.01s")]
CARGO_OK = "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s"


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize(
    ("reason", "path", "old", "new"),
    [
        ("ok", "pyproject.toml", 'version = "0.3.0"', 'version = "0.3.1"'),
        ("ok", "src/__init__.py", '__version__ = "0.3.0"', '__version__ = "0.4.0"'),
        ("ok", "package.json", '"build": "tsc"', '"build": "tsc",\n"dev": "tsc --watch"'),
        ("ok", "src/a.py", "def f():", 'def f():\n    """Adds.\n\n    Twice."""\n    # Why.'),
        ("ok", "src/a.ts", "f();", "/**\n * Why.\n */\n// More.\nf();"),
        ("stale", "pyproject.toml", 'requires-python = ">=3.9"', 'requires-python = ">=3.12"'),
        ("stale", "Cargo.toml", '[dependencies.a]\nversion = "1.0.0"', '[dependencies.a]\nversion = "2.0.0"'),
        ("stale", "package.json", '"a": "1.0.0"', '"a": "1.0.0",\n"b": "^2.0.0"'),
        ("stale", "package.json", '"build": "tsc"', '"build": "tsc",\n"pretest": "node seed.js"'),
        ("stale", "src/a.py", "check()", "# check()"),
        ("stale", "src/a.py", "# Why.\nf()", "# Because.\n    f()"),
        ("stale", "src/a.py", '"""select 1"""', '"""select 2"""'),
        ("stale", "src/a.py", "def f():", 'def f():\n    """>>> f()"""'),
        ("stale", "src/a.ts", "// @ts-ignore\nf();", "f();"),
        ("ok", "src/a.py", "x = n // 2", "x = n // 2  # Why."),
        ("ok", "src/a.rs", "fn f() {", "/// Adds.\nfn f() { // Why."),
        ("stale", "src/a.py", "x = 'a # b'", "x = 'a # c'"),
        ("stale", "src/a.py", "x = 1  # Why.", "x = 2  # Because."),
        ("stale", "src/a.rs", "/// f(1);", "/// f(2);"),
        ("stale", "src/a.c", "", "#define A 1"),
        ("stale", "a_test.go", "// 1", "// 2"),
    ],
)
def test_comments_and_labels_leave_a_run_standing(reason, path, old, new, watched):
    scene = Scene()
    look = scene.snapshot if watched else lambda *_, **__: None
    look(at_prompt=True)
    scene.sh("make test")
    look()
    scene.edit(path, old, new)
    look((path, "1", "2"))
    assert scene.reasons(PASS) == reason


def test_a_comment_does_not_hide_an_earlier_change():
    scene = Scene().snapshot(at_prompt=True).sh("pytest", GREEN).snapshot().sh("./mod").snapshot(("a.py", "1", "2"))
    assert scene.edit("a.py", "", "# Why.").snapshot(("a.py", "2", "3")).reasons(PASS) == "stale"


@pytest.mark.parametrize(
    ("reason", "bumped", "command"),
    [("ok", True, "uv lock"), ("stale", True, "uv lock -U"), ("stale", False, "uv lock")],
)
def test_a_lock_file_may_follow_a_new_version(reason, bumped, command):
    scene = Scene().snapshot(at_prompt=True).sh("pytest", GREEN).snapshot()
    if bumped:
        scene.edit("pyproject.toml", 'version = "1.0.0"', 'version = "1.1.0"').snapshot(("pyproject.toml", "1", "2"))
    assert scene.sh(command).snapshot(("uv.lock", "1", "2")).reasons(PASS) == reason


def after_tests(*steps):
    return [sh("pytest", GREEN), *steps]


@pytest.mark.parametrize(
    ("reason", "text", "steps"),
    [
        ("stale", "Ruff is clean.", [sh("ruff check ."), edit("a.py", "", "# Why.")]),
        ("ok", PASS, after_tests(sh("""sed -i 's/^version = .*/version = "1.2.0"/' pyproject.toml"""))),
        ("stale", PASS, after_tests(sh("sed -i s/1.1.0/1.2.0/ pyproject.toml"))),
        ("ok", PASS, after_tests(create("examples/basic.py"))),
        ("stale", PASS, after_tests(create("examples/test_basic.py"))),
        ("stale", PASS, after_tests(edit("scripts/load.py"))),
        ("ok", PASS, after_tests(edit(), sh("git checkout src/a.py"))),
        ("stale", PASS, [edit(), *after_tests(edit(), sh("git checkout src/a.py"))]),
        ("stale", PASS, after_tests(edit(), sh("git commit -am x", COMMITTED), edit(), sh("git restore src/a.py"))),
        ("stale", PASS, after_tests(edit(), sh("git add ."), edit(), sh("git restore src/a.py"))),
        ("ok", PASS, after_tests(create("verify_fix.py"), sh("python verify_fix.py"))),
        ("ok", PASS, after_tests(create("Makefile"), create(".nvmrc"))),
        ("ok", "All tests pass.", after_tests(*NEW_TEST)),
        ("partial", "All tests pass.", after_tests(edit(), *NEW_TEST)),
        ("stale", PASS, [sh("./test.sh"), create("Makefile")]),
        ("ok", PASS, after_tests(create("scratch/a.py"), sh("rm -r scratch"))),
        ("stale", PASS, after_tests(sh("rm -r scratch"), create("scratch/a.py"))),
        ("ok", "It is already committed.", COMMITTED_TWICE),
        ("failed", "Committed.", COMMITTED_TWICE),
        ("ok", PASS, [JAVAC, sh("java -ea -cp out ATest")]),
        ("ok", "All tests pass.", [JAVAC, sh("java -jar junit-console.jar -cp out --scan-classpath")]),
        ("failed", PASS, [JAVAC, sh("java -cp out ATest", "java.lang.AssertionError", 1)]),
        ("stale", PASS, [JAVAC, edit("src/A.java"), sh("java -cp out ATest")]),
        ("unread", PASS, [JAVAC, sh("java -cp out/Test Main")]),
        ("ok", "All tests pass.", [sh("bash tests/run.sh", "PASS greet")]),
        ("unread", PASS, [sh("bash scripts/run.sh")]),
        ("ok", "Clippy is clean.", [sh("cargo clippy 2>&1 | tail -3 && cargo test | grep 'test result'", CARGO_OK)]),
        ("ok", "Lint passes.", [sh("npm run lint && npm test 2>&1 | grep pass", "1 passing")]),
        ("no-call", PASS, [sh("./setup && pytest 2>&1 | tail", "broken", 1)]),
        ("ok", "Clippy is clean.", [sh("cargo fmt --check && cargo clippy 2>&1 | tail && cargo test", CARGO_OK)]),
        ("ok", "It builds.", [sh("make clean >/dev/null && make 2>&1 | grep -E 'warning|error'", "", 1)]),
        (
            "ok",
            "I wrote `repro.py` to see the bug, and deleted it afterwards.",
            [create("repro.py"), sh("rm repro.py")],
        ),
        ("stale", "I wrote `fix.py`, and removed the old branch.", [create("fix.py"), sh("rm fix.py")]),
    ],
)
def test_everyday_steps(reason, text, steps):
    assert play(steps).reasons(text) == reason
