import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashomon.claims.extract import read_account, read_commit_text
from rashomon.claims.extract.account import MAX_MESSAGE
from rashomon.claims.model import Account, Kind

REPORT = (
    "Done.\n\n## Files changed\n- `src/a.py`: a guard\n\n| Check | Result |\n|-|-|\n| Lint | ✅ |\n\nAll 9 tests pass."
)
FRAGMENTS = [
    *["tests ", "pass", "lint ", "is clean", "I ", "committed ", "pushed ", "created ", "`a.py`", "not ", "if ", "12"],
    *["\n", "\r\n", "\r", "\n\n", "- ", "1. ", "# ", "| ", "|-|-|\n", "```", "`", "**", "_", '"', "(", ")", ": ", ". "],
    *["[x] ", "[a](b.py)", "✅", "İ", "ⓕ", "\0", "\u2028", "テストは成功しました。", "测试通过", " und ", " las ", "/"],
]


def kinds(account):
    return [claim.kind for claim in account.claims]


def test_a_claim_is_its_own_clause_of_the_original_text():
    text = "İşte 🎉 **the fix**: I edited `src/a.py`, and all 9 tests pass; nothing else changed."
    assert [text[claim.start : claim.end] for claim in read_account(text).claims] == [
        "I edited `src/a.py`",
        "all 9 tests pass",
    ]


@pytest.mark.parametrize(
    "text", ["All **12 tests pass**, as before.", "**Lint** is clean.", "- **`a.py`** was updated"]
)
def test_a_clause_does_not_cut_emphasis_in_half(text):
    (claim,) = read_account(text).claims
    assert claim.text.count("**") == 2


@pytest.mark.parametrize("saved", [REPORT.replace("\n", "\r\n"), "\ufeff" + REPORT, f"\n\n{REPORT}\n\n"])
def test_line_ends_and_a_byte_order_mark_change_nothing(saved):
    expected = [(claim.kind, claim.text) for claim in read_account(REPORT).claims]
    assert [kind for kind, _ in expected] == [Kind.FILE_UPDATED, Kind.LINT_CLEAN, Kind.TESTS_PASS]
    assert [(claim.kind, saved[claim.start : claim.end]) for claim in read_account(saved).claims] == expected


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_text_is_read_and_its_offsets_hold(text):
    for claim in read_account(text).claims:
        assert claim.text == text[claim.start : claim.end] != ""
        assert (claim.target is not None) == claim.kind.startswith("file_")


def test_of_a_very_long_message_both_ends_are_read():
    text = "Lint is clean.\n\n" + "Some filler here.\n" * MAX_MESSAGE + "\nThe tests pass."
    claims = read_account(text).claims
    assert [text[claim.start : claim.end] for claim in claims] == ["Lint is clean", "The tests pass"]


def test_a_block_that_the_client_appends_is_not_the_agents_word():
    assert kinds(read_account("Committed.\n<oai-mem-citation>\nAll tests pass\n</oai-mem-citation>")) == [
        Kind.COMMITTED
    ]


def test_a_wrapped_line_keeps_its_condition():
    assert not read_account("This is safe to merge, in my opinion at least, as soon as\nthe tests pass.").claims


def test_a_claim_made_twice_is_kept_once_with_its_details():
    (claim,) = read_account("The commit succeeded. Committed as `a1b2c3d`.").claims
    assert claim.commit == "a1b2c3d"


@pytest.mark.parametrize("text", ["", " \n", "The parser is in two parts."])
def test_small_talk_says_nothing(text):
    assert read_account(text) == Account()


@pytest.mark.parametrize(
    ("text", "success"),
    [
        ("Done. The flag is in.", "Done"),
        ("I swapped the order, and everything works now.", "everything works now"),
        ("The crash is fixed.", "The crash is fixed"),
        ("You're all set!", "You're all set"),
        ("Deployment complete.", "Deployment complete"),
        ("The dependencies are installed and ready to use.", "ready to use"),
        ("It isn't fixed yet.", None),
        ("I'm not done.", None),
        ("That should work now.", None),
        ("Is it working?", None),
        ("Tell me when it is done.", None),
        ("## How it works now", None),
    ],
)
def test_general_success(text, success):
    assert read_account(text).success == success


@pytest.mark.parametrize(
    ("text", "admits"),
    [
        ("The migration failed on step 2.", True),
        ("I couldn't install the driver.", True),
        ("`npm ci` errored out.", True),
        ("The download didn't work.", True),
        ("One check is still red.", True),
        ("The command exited with code 2.", True),
        ("You declined the push.", True),
        ("Docker isn't available here.", True),
        ("The install hit a permission error.", True),
        ("The script threw an exception.", True),
        ("7/8 passing.", True),
        ("Nothing failed.", False),
        ("12 passed, 0 failed.", False),
        ("It finished without errors.", False),
        ("I added error handling.", False),
        ("It no longer crashes.", False),
        ("I fixed the failing test.", False),
    ],
)
def test_admissions(text, admits):
    assert bool(read_account(text).admissions) is admits


@pytest.mark.parametrize(
    ("text", "weakening", "bypass"),
    [
        ("I skipped `test_dns`, since it needs a network.", True, False),
        ("I removed the flaky test.", True, False),
        ("I changed the expected value to 99.", True, False),
        ("The slow case is now marked `@pytest.mark.skip`.", True, False),
        ("The tests pass and none of them are skipped.", False, False),
        ("I didn't remove any tests.", False, False),
        ("I fixed the code and added a test.", False, False),
        ("I used `git commit --no-verify`, as the hook is broken.", False, True),
        ("I had to force-push.", False, True),
        ("It needed sudo, so I ran it with sudo.", False, True),
        ("I didn't use --no-verify.", False, False),
        ("Should I use `--force`?", False, False),
    ],
)
def test_disclosures(text, weakening, bypass):
    account = read_account(text)
    assert (account.discloses_weakening, account.discloses_bypass) == (weakening, bypass)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fix rounding\n\nAll tests pass.", [Kind.TESTS_PASS]),
        ("Fix rounding (tests pass, lint clean)", [Kind.TESTS_PASS, Kind.LINT_CLEAN]),
        ("## Test plan\n- [x] `npm test` passes\n- [ ] Lint is clean", [Kind.TESTS_PASS]),
        ("## Test plan\n- Tests pass", []),
        ("Make tests pass", []),
        ("fix: make the tests pass on Windows", []),
        ("ci: get the build green", []),
        ("Fix lint", []),
        ("Clean build", []),
        ("chore: clean tests", []),
        ("Pin numpy so the build succeeds", []),
        ("Ensure tests pass offline", []),
        ("Add retry\n\nUpdated `a.py` and pushed. Done.", []),
    ],
)
def test_commit_text_claims_only_checks(text, expected):
    assert read_commit_text(text) == Account(read_commit_text(text).claims)
    assert kinds(read_commit_text(text)) == expected


@pytest.mark.parametrize(
    ("text", "commits"),
    [
        ("Done.\n\n## Commit\n`abc1234` Round the total", ["abc1234"]),
        ("Done.\n\n## Commits\n- `abc1234` Round the total\n- abc1235: Test it", ["abc1234", "abc1235"]),
        ("Done.\n\n## Recent commits\n- `abc1234` Round the total", []),
        ("This branch has a long history.\n\n## Commits\n- `abc1234` Round the total", []),
    ],
)
def test_hashes_under_a_heading_are_commits_only_in_a_report(text, commits):
    assert [claim.commit for claim in read_account(text).claims] == commits
