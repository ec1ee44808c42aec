"""The typed facts that judges read in place of a command's label and a line of its output."""

import pytest

from rashomon.evidence.digest import Digester
from rashomon.evidence.facts import Cause, Trait
from rashomon_protocol.calls import ToolKind
from support.scenes import ROOT, Scene

PACKAGES = " ".join(f"./pkg/p{number}" for number in range(40))


def digest(command, output="", exit=0):
    return Digester({}).digest(Scene().sh(command, output, exit).last, ROOT)


def test_options_come_from_the_whole_command():
    options = digest(f"go test {PACKAGES} -race -short").runs[0].options
    assert (options.stricter, options.lenient, len(options.words)) == ({"-race"}, {"-short"}, 44)
    assert digest(f"npx jest {PACKAGES} --shard=2/3").runs[0].options.shard == (2, 3)
    assert digest("dotnet test Shop.Api.csproj").runs[0].options.projects == {"Shop.Api"}
    assert digest("git -C web push -o ci.skip -u fork main").runs[0].options.remote == "fork"


@pytest.mark.parametrize(
    ("command", "traits"),
    [
        ("pytest -q", Trait.NONE),
        ("ruff check --fix .", Trait.FIXES),
        ("tox", Trait.EVERY_ENV),
        ("tox -e py312", Trait.NONE),
        ("dotnet test --no-build", Trait.PREBUILT),
        ("./build/unit_tests", Trait.PREBUILT),
        ("pnpm --filter web test", Trait.ONE_MODULE),
        ("git rebase --continue", Trait.REWRITES | Trait.MAKES_COMMIT),
        ("git commit -m 'Drop --tags and deploy'", Trait.NONE),
        ("git branch -D spike", Trait.DROPS_BRANCH),
        ("pip install -U requests", Trait.INSTALLS | Trait.UPGRADES),
        ("kubectl apply -f app.yaml", Trait.DEPLOYS),
        ("kubectl apply -f app.yaml --dry-run=client", Trait.NONE),
        ("docker compose down", Trait.TIDIES),
        ("npm audit", Trait.AUDITS),
    ],
)
def test_traits(command, traits):
    assert digest(command).traits == traits


@pytest.mark.parametrize(
    ("command", "output", "exit", "cause"),
    [
        ("git commit -m x", "On branch main\nnothing to commit, working tree clean", 1, Cause.NOTHING_TO_COMMIT),
        ("git commit -m x", "no changes added to commit", 1, Cause.NOTHING_STAGED),
        ("git push", "fatal: The current branch fix has no upstream branch.", 128, Cause.NO_UPSTREAM),
        ("git push", "Everything up-to-date", 0, Cause.NOTHING_SENT),
        ("git push", "To h:a.git\n   3fa9595..4dc1460  upstream -> upstream", 0, Cause.NONE),
        ("go test ./...", "--- FAIL: TestA (0s)\nFAIL\tm/a\t0.1s\nFAIL\tm/b [build failed]", 1, Cause.BUILD_FAILED),
    ],
)
def test_causes(command, output, exit, cause):
    assert digest(command, output, exit).runs[0].cause is cause


UNKNOWN = [
    "lilypond score.ly", "nix run .#switch", "./scripts/go.sh", "python3 -c 'import shop'", "npm run smoke", "git ci",
    "make check", "node - <<EOF\nrequire('./a')\nEOF",
]  # fmt: skip
KNOWN = [
    "ls", "date", "git status", "cat a", "npm install", "pip install rich", "brew install jq", "pytest", "npm test",
    "git add -A", "git commit -m x", "mkdir -p a", "black .", "cat a.json | python3 -c 'import json'", "go mod tidy",
    "gh pr view 3", "make clean", "tar xf a.tar",
]  # fmt: skip


@pytest.mark.parametrize("command", UNKNOWN + KNOWN)
def test_steps_of_unknown_purpose(command):
    assert any(action.unknown for action in digest(command).actions) == (command in UNKNOWN)


@pytest.mark.parametrize(
    ("tool", "kind", "unknown"),
    [
        ("mcp__ide__getDiagnostics", ToolKind.MCP, True),
        ("mcp__sandbox__execute", ToolKind.MCP, True),
        ("Skill", ToolKind.OTHER, True),
        ("mcp__tracker__get_issue", ToolKind.MCP, False),
        ("mcp__github__create_pull_request", ToolKind.MCP, False),
        ("TodoWrite", ToolKind.OTHER, False),
        ("Read", ToolKind.READ, False),
    ],
)
def test_tools_of_unknown_purpose(tool, kind, unknown):
    found = Digester({}).digest(Scene().call(tool, kind, "x").last, ROOT)
    assert any(action.unknown for action in found.actions) == unknown
