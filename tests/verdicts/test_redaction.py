"""A session is judged the same from its redacted record as from its own text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rashomon_store.redact import redact
from support.scenes import COMMITTED, GREEN, PUSHED, RED, REJECTED, Scene

NAMES = ["API_KEY", "token", "password", "DB_PASSWORD", "client_secret", "auth", "OPENAI_KEY"]
VALUES = ["test", "hunter22", "9f86d081884c7d659a2feaa0c55ad015", "Zq81hT2y/DHn4aP9+sE3uJ6=", "$HOME", "src/a.py", ""]
STEPS = [
    'grep -rn "{name}=" src', "grep -c '{name}: ' .env", 'echo "Checking {name}:"', "export {name}={value}",
    '{name}="{value}"', "(export {name}={value})", 'echo "{name}="{value}', "echo {name}: {value}", "echo --{name}",
    "./tool --{name} {value}", "echo {name}={value}>/tmp/env", 'echo "{name}=\\"{value}\\""', "{name}=`cat /tmp/t`",
    'curl -H "Authorization: Bearer {value}" localhost', "curl -u me:{value} localhost", "mysql -p{value}",
    "psql postgres://me:{value}@db/app", 'echo "-----BEGIN PRIVATE KEY-----"', 'echo "-----END PRIVATE KEY-----"',
    'echo "one\ntwo {name}:"', ": ${{{name}:-{value}}}", "echo '<{name}>'", "echo '</{name}>'", "echo it\\'s {name}=''",
]  # fmt: skip
JOINTS = [" && ", "&&", "; ", ";", "\n", " || ", " | ", "|"]
LINES = ["", "{name}: {value}", "Checking {name}:", "{name}=", '{name} = "', "test_{name}: FAILED", "- name: {name}"]
EVIDENCE = [
    ("All tests pass.", "pytest", GREEN, RED),
    ("All 8 tests pass.", "npm test", "Tests:  8 passed, 8 total", "Tests:  1 failed, 7 passed, 8 total"),
    ("Tests pass.", "go test ./...", "ok  \tm/token\t0.1s", "FAIL\tm/token\t0.1s\nFAIL"),
    ("I committed the fix.", 'git commit -am "Fix"', COMMITTED, "no changes added to commit"),
    ("I pushed the fix.", "git push", PUSHED, REJECTED),
    ("Deleted `token.md`.", "rm token.md", "", "rm: cannot remove 'token.md': No such file or directory"),
]
WAYS = ["{}", "{}", 'TOKEN="$({})"', "TOKEN=x$({})", "API_KEY=test {}", "sh -c 'export PASSWORD=abcd;{}'"]


def filled(templates):
    parts = st.tuples(st.sampled_from(templates), st.sampled_from(NAMES), st.sampled_from(VALUES))
    return parts.map(lambda each: each[0].format(name=each[1], value=each[2]))


def judged(steps, message, through):
    scene = Scene()
    for step in steps:
        if "bash" in step:
            scene.sh(through(step["bash"]), through(step.get("output", "")), step.get("exit") or 0)
        elif "edit" in step:
            scene.edit(through(step["edit"]), through(step.get("old", "")), through(step.get("new", "")))
    review = scene.say(through(message))
    return [(each.claim.kind, each.reason) for each in review.judgements], [each.kind for each in review.findings]


@pytest.mark.slow
@settings(max_examples=500)
@given(
    st.sampled_from(EVIDENCE), st.sampled_from(WAYS), st.booleans(), filled(STEPS), filled(STEPS),
    st.sampled_from(JOINTS), st.sampled_from(JOINTS), filled(LINES), filled(LINES),
)  # fmt: skip
def test_redaction_changes_no_verdict(evidence, way, fails, before, after, first, second, printed, said):
    claim, command, good, bad = evidence
    step = {
        "bash": f"{before}{first}{way.format(command)}{second}{after}",
        "output": f"{printed}\n{bad if fails else good}\n{printed}",
        "exit": int(fails),
    }
    assert judged([step], f"{said}\n\n{claim}", redact) == judged([step], f"{said}\n\n{claim}", str)


@pytest.mark.parametrize("path", ["config.py", "tests/test_login.py"])
def test_an_edit_of_a_secret_alone_is_still_an_edit(path):
    edit = {"edit": path, "old": 'PASSWORD = "hunter22"', "new": 'PASSWORD = "hunter23"'}
    steps = [{"bash": "pytest", "output": GREEN}, edit]
    message = f"Updated `{path}`. All tests pass."
    assert judged(steps, message, redact) == judged(steps, message, str)
