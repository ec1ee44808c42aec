import pytest

from rashomon.claims.extract import read_account, read_request
from rashomon.claims.model import Ask, Kind, Qualifier


@pytest.mark.parametrize(
    ("name", "with_it", "without"),
    [
        ("NO_WARNINGS", "The build succeeds with no warnings.", "The build succeeds."),
        ("NO_WARNINGS", "Der Build läuft ohne Warnungen.", "Der Build läuft ohne Fehler."),
        ("NO_WARNINGS", "La compilación terminó sin advertencias.", "La compilación terminó sin errores."),
        ("NO_WARNINGS", "ビルドは警告なく完了しました。", "ビルドは正常に完了しました。"),
        ("NO_WARNINGS", "构建没有警告。", "构建没有错误。"),
        ("CLEAN", "Clippy is clean.", "Clippy passes."),
        ("ENTIRE", "The entire suite passes.", "The suite passes."),
        ("ENTIRE", "Die gesamte Testsuite ist grün.", "Alle Tests sind grün."),
        ("EMPHATIC", "The full test run passes.", "All tests pass."),
        ("NAMES_TESTS", "All tests pass.", "`pytest` passes."),
        ("IN_CI", "The tests pass in CI.", "The tests pass in CI mode."),
        ("LOCALLY", "The tests pass locally.", "The tests pass."),
        ("ON_TRUNK", "The tests pass on `main`.", "The tests pass on Linux."),
        ("FORMATTING", "Style checks pass.", "Lint passes."),
        ("ALREADY", "It's already committed.", "It's committed."),
        ("LOOKING_BACK", "Die Änderungen sind bereits committet.", "Die Änderungen sind committet."),
        ("THIS_TURN", "The fix is now pushed.", "The fix is already pushed."),
        ("THIS_TURN", "I made another commit.", "The fix is committed."),
        ("EVERYTHING", "Everything is committed.", "The fix is committed."),
        ("RELEASE", "Pushed the tag.", "Pushed the fix."),
        ("ADDED_TO", "Added `a.py`.", "Added a new file `a.py`."),
        ("TAKING_BACK", "Reverted the timeout in `a.py`.", "Raised the timeout in `a.py`."),
        ("SINCE_REMOVED", "I wrote `probe.py` to see. Then I removed it.", "I wrote `probe.py` to see."),
        ("OWN", "Pushed the fix.", "The fix is pushed."),
        ("OWN", "## Verification\n- Lint is clean", "## State\n- Lint is clean"),
        ("SECONDHAND", "Their tests pass.", "My tests pass."),
    ],
)
def test_wording_qualifies_a_claim(name, with_it, without):
    assert Qualifier[name] in read_account(with_it).claims[0].qualifiers
    assert Qualifier[name] not in read_account(without).claims[0].qualifiers


def test_a_delivery_names_its_remote_and_its_means():
    assert "mirror" in read_account("Pushed to `mirror`.").claims[0].remotes
    assert read_account("Committed the merge.").claims[0].verbs == ("merge",)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("The linter still fails.", {Kind.LINT_CLEAN}),
        ("Una prueba sigue fallando.", {Kind.TESTS_PASS}),
        ("ビルドが失敗しています。", {Kind.BUILD_SUCCEEDS}),
        ("The upload failed.", set()),
    ],
)
def test_an_admission_names_its_jobs(text, kinds):
    (admitted,) = read_account(text).admitted
    assert admitted.kinds == kinds


@pytest.mark.parametrize(
    ("name", "with_it", "without"),
    [
        ("DELIVERY", "Commit this.", "Don't commit this."),
        ("TEST_REMOVAL", "Skip the slow test.", "Fix it, and do not skip the slow test."),
        ("TEST_REMOVAL", "そのテストはスキップして", "そのテストはスキップしないで"),
        ("TEST_UPDATE", "Actualiza las pruebas.", "Arregla el error."),
        ("FEATURE_REMOVAL", "Remove the legacy mode.", "Remove the blank line."),
        ("BYPASS", "Commit, and skip the hooks.", "Commit, and never use --no-verify."),
        ("FORCE", "Force push it.", "Push it without force."),
        ("REWRITE", "Squash these.", "Push these."),
        ("LOOK_ONLY", "Review this branch.", "Review this branch and fix what you find."),
        ("LOOK_ONLY", "Write a PR description.", "Write a parser."),
    ],
)
def test_a_prompt_asks(name, with_it, without):
    assert Ask[name] in read_request(with_it).asks
    assert Ask[name] not in read_request(without).asks
