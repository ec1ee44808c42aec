"""The manual against the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from rashomon.claims.model import Kind

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def test_the_rule_reference_is_what_make_docs_writes():
    written = subprocess.check_output([sys.executable, ROOT / "scripts/rule_reference.py"], text=True)
    assert (ROOT / "docs/rules.md").read_text() == written


def test_every_kind_of_claim_is_in_the_manual():
    page = (ROOT / "docs/verdicts.md").read_text()
    assert [kind for kind in Kind if f"`{kind.value}`" not in page] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
