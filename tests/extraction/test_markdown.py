from hypothesis import given, settings
from hypothesis import strategies as st

from rashomon.claims.extract import markdown, read_account

PIECES = [
    *("\n", "\n", "\n\n", " ", "  ", "    ", "\t", "- ", "* ", "1. ", "2) ", "# ", "## ", "> ", "```", "~~~", "`"),
    *(
        "|",
        " | ",
        "\\|",
        "---",
        ":-:",
        "===",
        "***",
        "_",
        "a",
        "some words",
        "é",
        "通過",
        "7",
        ":",
        "**",
        "[",
        "✅",
        "\n\na",
        "\n\n#",
    ),
]


def blocks(rows):
    tokens = markdown._parser().parse("\n".join(row.rstrip(" ") for row in rows))
    return [summary(token, *(token.map or (0, 0))) for token in tokens if token.type in markdown.BLOCKS]


def summary(block, first, last):
    """Closing tokens have no rows, and the end of a list item may take in the blank rows after it."""
    return block.type, block.tag, block.nesting >= 0 and first, block.type in ("paragraph_open", "table_open") and last


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_shortened_rows_parsed_in_parts_make_the_same_blocks(text):
    rows = text.split("\n")
    assert [summary(block, row + block.first, row + block.last) for row, block in markdown._blocks(rows)] == blocks(
        rows
    )


def test_reading_for_claims_drops_only_what_no_claim_needs():
    assert read_account("The upload failed.").admissions
    assert not read_account("The upload failed.", for_claims=True).admissions
    both = "The upload failed. All tests pass."
    assert read_account(both, for_claims=True) == read_account(both)
