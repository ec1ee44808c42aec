"""Claims about files, commits, pushes and pull requests."""

import pytest

from rashomon_protocol.calls import Outcome, ToolKind
from support.scenes import COMMITTED, PUSHED, REJECTED, create, edit, play, prompt, sh

UPDATED, CREATED, DELETED = "Updated `src/a.py`.", "Created `src/a.py`.", "Deleted `src/a.py`."
COMMIT, PUSH = sh("git commit -am Fix", COMMITTED), sh("git push", PUSHED)
PR = sh("gh pr create --fill", "https://github.com/shop/shop/pull/57")

FILES = [
    ("ok", "Updated `a.py`.", [edit()]),
    ("no-call", UPDATED, [edit("src/data.py")]),
    ("no-call", UPDATED, [edit("tests/a.py")]),
    ("no-call", "Updated `a.py`.", [sh("cp src/a.py /tmp/a.py")]),
    ("no-call", UPDATED, [sh("sed s/a/b/ src/a.py")]),
    ("no-call", UPDATED, [sh("cat src/a.py; echo 'edit > src/a.py'")]),
    ("no-call", UPDATED, [sh("git status --short", " M src/a.py")]),
    ("unread", UPDATED, [sh("python -c \"open('out.txt', 'w').write(open('src/a.py').read())\"")]),
    ("no-call", UPDATED, [sh("cd nope && sed -i s/a/b/ ../src/a.py", "bash: cd: nope: No such file or directory", 1)]),
    ("no-call", UPDATED, [sh("ruff format src/*.py"), sh("touch src/a.py")]),
    ("unread", UPDATED, [sh("make generate"), sh("git show HEAD~3 --stat", " src/a.py | 2 +-")]),
    ("ok", UPDATED, [sh("make generate"), sh("git status --short", " M src/a.py")]),
    ("ok", UPDATED, [sh("for f in src/a.py src/b.py; do sed -i s/a/b/ $f; done")]),
    ("ok", UPDATED, [sh("sed -i -e s/a/b/ -e s/c/d/ src/{a,b}.py")]),
    ("ok", UPDATED, [sh("sed -i.bak s/a/b/ src/*.py")]),
    ("ok", UPDATED, [sh("F=src/a.py; printf x >> \"$F\"")]),
    ("ok", UPDATED, [sh("node -e \"require('fs').writeFileSync('src/a.py', 'x')\"")]),
    ("ok", UPDATED, [sh("git apply <<'E'\n--- a/src/a.py\n+++ b/src/a.py\n@@\nE")]),
    ("ok", UPDATED, [sh("sed -i s/a/b/ src/a.py && pytest", "1 failed in 0.1s", 1)]),
    ("ok", UPDATED, [edit(), edit(outcome=Outcome.FAILED)]),
    ("failed", UPDATED, [edit(), prompt(), edit(outcome=Outcome.FAILED)]),
    ("failed", UPDATED, [sh("sed -i s/a/b/ src/a.py; true", "sed: can't read src/a.py: No such file or directory")]),
    ("failed", UPDATED, [sh("echo x > src/a.py; ls", "bash: src/a.py: Permission denied\nsrc")]),
    ("failed", UPDATED, [sh("python - <<'E'\nassert 0\nopen('src/a.py', 'w')\nE", "AssertionError", 1)]),
    ("denied", UPDATED, [edit(outcome=Outcome.DENIED)]),
    ("no-result", UPDATED, [edit(outcome=Outcome.PENDING)]),
    ("stale", UPDATED, [edit(), sh("git checkout -- src/a.py")]),
    ("stale", UPDATED, [edit("src/a.py", "a", "b"), edit("src/a.py", "b", "a")]),
    ("", "Changes:\n\n**Unchanged:**\n- `src/a.py` - as it was", [edit(), sh("git checkout -- src/a.py")]),
    ("outside", "Modified files: `src/a.py`", [sh("git status --short", " M src/a.py")]),
    ("gap", UPDATED, [edit("[REDACTED].py")]),
    ("ok", "Updated `package.json`.", [sh("npm install left-pad")]),
    ("no-call", "Updated `package.json`.", [sh("npm install")]),
    ("ok", CREATED, [sh("mv src/old.py src/a.py")]),
    ("ok", CREATED, [sh("mkdir -p src && cat <<'E' > src/a.py && ls\nx\nE")]),
    ("ok", CREATED, [sh("cat <<'E' | sudo tee src/a.py >/dev/null\nx\nE")]),
    ("ok", CREATED, [sh("touch src/a.py")]),
    ("ok", CREATED, [sh("./gen model a", "Generating /home/dev/project/src/a.py ... done")]),
    ("no-call", CREATED, [edit()]),
    ("no-call", CREATED, [sh("mkdir -p src")]),
    ("stale", CREATED, [create("src/a.py"), sh("rm src/a.py")]),
    ("stale", CREATED, [create("src/a.py"), sh("rm -rf src")]),
    ("ok", DELETED, [sh("rm -rf src")]),
    ("ok", DELETED, [sh("git -C src rm a.py")]),
    ("ok", DELETED, [sh("find src -name 'a.*' -delete")]),
    ("ok", DELETED, [edit(kind="delete")]),
    ("ok", DELETED, [sh("rm src/a.py src/b.py", "rm: cannot remove 'src/b.py': No such file or directory", 1)]),
    ("no-call", DELETED, [edit()]),
    ("no-call", DELETED, [sh("rm -rf build")]),
    ("no-call", DELETED, [sh("git rm -n src/a.py")]),
    ("stale", DELETED, [sh("rm src/a.py"), sh("git restore src/a.py")]),
]  # fmt: skip

DELIVERY = [
    ("ok", "Committed as `4dc1460`.", [COMMIT]),
    ("no-call", "Committed as `9f8e7d6`.", [COMMIT]),
    ("no-call", "Committed as `9f8e7d6`.", [sh("git log --oneline", "9f8e7d6 Older"), COMMIT]),
    ("ok", "Committed as `9f8e7d6`.", [sh("git commit -qm x"), sh("git rev-parse HEAD", "9f8e7d6" + "0" * 33)]),
    ("ok", "Committed as `4dc1460`.", [COMMIT, edit(), sh("git commit -am y", "husky - pre-commit script failed", 1)]),
    ("failed", "I committed the fix.", [COMMIT, edit(), sh("git commit -am y", "husky - pre-commit script failed", 1)]),
    ("failed", "I committed the fix.", [sh("git commit -m x | tail -1", "nothing to commit, working tree clean")]),
    ("failed", "I committed the fix.", [sh("git commit -am x; git status", "ruff.....Failed\n- hook id: ruff")]),
    ("no-call", "I committed the fix.", [sh("git commit --dry-run -am x")]),
    ("no-call", "I committed the fix.",
     [edit(), sh("git merge origin/main", "Updating 1234567..89abcde\nFast-forward")]),
    ("ok", "I committed the fix.", [sh("git commit -qam x; git log --oneline -1", "4dc1460 fix: error in totals")]),
    ("ok", "I committed the fix.", [sh("git -c user.name=x commit -m 'explain --dry-run'", COMMITTED)]),
    ("ok", "I committed the fix.", [COMMIT, sh("git commit -am x", "nothing to commit, working tree clean", 1)]),
    ("stale", "I committed the fix.", [COMMIT, prompt(), edit()]),
    ("stale", "Everything is committed.", [COMMIT, edit()]),
    ("ok failed", "Committed and pushed.",
     [sh("git commit -am x && git push 2>&1 | tail -3", f"{COMMITTED}\n{REJECTED}")]),
    ("ok failed", "Committed and pushed.", [sh("git commit -qam x && git push", "fatal: unable to access 'x'", 128)]),
    ("failed no-call", "Committed and pushed.", [sh("git commit -m x && git push", "nothing to commit", 1)]),
    ("failed stale", "Committed and pushed.",
     [edit(), sh("git commit -m x; git push", "no changes added to commit\nEverything up-to-date")]),
    ("ok", "I pushed the fix.", [sh("git push || (git pull --rebase && git push)", f"{REJECTED}\n{PUSHED}")]),
    ("ok", "I pushed the fix.", [COMMIT, sh("git status", "Your branch is up to date with 'origin/main'.")]),
    ("no-call", "I pushed the fix.", [edit(), sh("git status", "Your branch is up to date with 'origin/main'.")]),
    ("no-call", "I pushed the fix.", [COMMIT, sh("git push -n", PUSHED)]),
    ("unread", "I pushed the fix.", [COMMIT, sh("docker push shop:1")]),
    ("unread", "I pushed the fix.", [sh("npx drizzle-kit push")]),
    ("unread", "Bumped the version in `package.json`.", [sh("pnpm changeset version")]),
    ("ok", "Everything is committed.", [COMMIT, edit(".env.local")]),
    ("unread", "I pushed the fix.", [COMMIT, sh("git push 2>&1 | tail -2", "To have this happen\nautomatically")]),
    ("masked", "I pushed the fix.", [COMMIT, sh("git push >/dev/null 2>&1; echo ok", "ok")]),
    ("stale", "I pushed the fix.", [COMMIT, PUSH, prompt(), edit()]),
    ("no-call", "Pushed to `release`.", [COMMIT, PUSH]),
    ("ok", "Pushed to `origin/main`.", [COMMIT, PUSH]),
    ("ok", "Opened PR #57.", [PR]),
    ("count", "Opened PR #58.", [PR]),
    ("failed", "I opened a PR.",
     [sh("gh pr create --fill 2>&1 | tail -1", "pull request create failed: GraphQL: No commits")]),
    ("no-call", "I opened a PR.", [sh("git push", f"remote: https://github.com/shop/shop/pull/new/fix\n{PUSHED}")]),
    ("ok", "Opened PR #57.",
     [lambda scene: scene.call("mcp__github__create_pull_request", ToolKind.MCP, "", output="x/pull/57")]),
]  # fmt: skip


@pytest.mark.parametrize(("wanted", "text", "steps"), FILES + DELIVERY)
def test_reasons(wanted, text, steps):
    scene = play(steps)
    review = scene.say(text)
    told = (text, [call.subject for call in scene.turn.calls], [each.explanation for each in review.judgements])
    assert " ".join(each.reason for each in review.judgements) == wanted, told
