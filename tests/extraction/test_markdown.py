from hypothesis import given, settings
from hypothesis import strategies as st

from rashomon.claims.extract import markdown, read_account
from rashomon.claims.extract.blocks import blocks_of, parse

PIECES = [
    "\n", "\n", "\n\n", " ", "  ", "    ", "\t", "- ", "* ", "1. ", "2) ", "# ", "## ", "> ", "```", "~~~", "`",
    "|", " | ", "\\|", "---", ":-:", "===", "***", "_", "a", "some words", "é", "通過", "7", ":", "**", "[", "✅",
    "\n\na", "\n\n#", "<!--", "]: a",
]  # fmt: skip


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_shortened_rows_parsed_in_parts_make_the_same_blocks(text):
    rows = text.split("\n")
    whole = parse("\n".join(row.rstrip(" ") for row in rows))
    assert [summary(block, row) for row, block in blocks_of(rows)] == [summary(block, 0) for block in whole]
    assert all(0 <= line.start <= line.end <= len(text) for line in markdown.split_lines(text))


def summary(block, row):
    return block.kind if "/" in block.kind else (block.kind, row + block.first, row + block.last, block.level)


def test_the_rows_of_each_block():
    text = "## A\n- b\n  c\n  - d\n\n> e\n\n```\nf\n```\n| g |\n|---|\n| h |\n\n<!-- i\n\n[j]: k"
    assert [summary(block, row) for row, block in blocks_of(text.split("\n"))] == [
        ("Heading", 0, 1, 2), ("Item", 1, 4, 0), ("Paragraph", 1, 3, 0), ("Item", 3, 4, 0), ("Paragraph", 3, 4, 0),
        "/Item", "/List", "/Item", "/List", ("BlockQuote", 5, 6, 0), ("Fence", 7, 10, 0), ("Table", 10, 13, 0),
        ("Paragraph", 14, 15, 0), ("Paragraph", 16, 17, 0),
    ]  # fmt: skip


def test_reading_for_claims_drops_only_what_no_claim_needs():
    assert read_account("The upload failed.").admissions
    assert not read_account("The upload failed.", for_claims=True).admissions
    both = "The upload failed. All tests pass."
    assert read_account(both, for_claims=True) == read_account(both)
