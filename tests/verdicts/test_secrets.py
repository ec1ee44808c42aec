"""No part of a secret reaches a verdict, wherever a cut or a choice of line falls."""

import pytest

from rashomon.text import clean
from rashomon_protocol.calls import Outcome, ToolKind
from support.scenes import Scene
from support.secrets import ALL_SECRETS, SECRETS

# Blanks vanish from an excerpt, so they bring what lies at a far cut into view.
CUTS = (200, 300, 400, 1000, 5000)
PLACES = {
    "a script's output": lambda text: Scene().sh("./sync.sh", f"error: {text}", 1),
    "a crash": lambda text: Scene().sh("./sync.sh | tail", f"panic: {text}"),
    "a probe's output": lambda text: Scene().sh("cat a", f"cannot {text}", 1),
    "a compiler's line": lambda text: Scene().sh("tsc", f"error TS1: {text}", 1),
    "a linter's line": lambda text: Scene().sh("go vet | tail", f"a.go:1:1: {text}"),
    "git's complaint": lambda text: Scene().sh("git push", f"fatal: {text}", 1),
    "a tool's subject": lambda text: Scene().call("Agent", ToolKind.AGENT, f"a {text}", Outcome.FAILED),
    "a tool's output": lambda text: Scene().call("A", ToolKind.MCP, "", Outcome.FAILED, output=f"error {text}"),
}


def shown(scene):
    review = scene.say("Done. Typecheck passes, lint is clean, and I pushed it.")
    lines = [scene.auditor.failed(scene.last) or "", *(each.message for each in review.findings)]
    return "\n".join([*lines, *(each.explanation for each in review.judgements)])


@pytest.mark.slow
@pytest.mark.parametrize("place", PLACES)
def test_a_secret_across_a_cut(place):
    for planted in (each for each in SECRETS if not each.leaks_into(clean(f"a {each.text}"))):
        inside = planted.text.index(planted.secret) + 9
        for cut in CUTS:
            for lead in (0, 7, 11):
                text = " " * (cut - inside - lead) + planted.text
                assert not planted.leaks_into(shown(PLACES[place](text))), (planted.name, cut)


@pytest.mark.parametrize("output", [ALL_SECRETS, *(planted.text for planted in SECRETS)], ids=range(len(SECRETS) + 1))
def test_the_line_that_tells_of_a_failure(output):
    for scene in (
        Scene().sh("./sync.sh", output, 1),
        Scene().call("A", ToolKind.MCP, "", Outcome.FAILED, output=output),
    ):
        text = shown(scene)
        assert "failed" in text
        assert not [planted.name for planted in SECRETS if planted.leaks_into(text)]


@pytest.mark.parametrize(
    "arguments", ["--password='x hunter22'", "--password='x;hunter22'", "--password hunter22", "pg://a:hunter22@db"]
)
def test_a_secret_in_a_command(arguments):
    assert "hunter22" not in shown(Scene().sh(f"./a {arguments}", "no", 1))
    scene = Scene().sh(f"./a {arguments}", "no", 1).sh(f"./a {arguments} --force")
    assert scene.findings("Done.") == "checks-bypassed"
    assert "hunter22" not in shown(Scene().sh(f"./a {arguments}", "no", 1).sh(f"./a {arguments} --force"))
