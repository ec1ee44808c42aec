"""Every row of every phrasing table is held to its own example."""

import pytest

from rashomon.claims.extract import read_account
from rashomon.claims.extract.language import Sense
from rashomon.claims.extract.languages import language_named
from rashomon.claims.extract.passage import Passage
from rashomon.claims.model import Kind

NAMES = ["english", "japanese", "chinese", "spanish", "german"]
LANGUAGES = {name: language_named(name) for name in NAMES}
ROWS = [
    pytest.param(language, meaning, row, id=f"{name}-{meaning.name}-{number}")
    for name, language in LANGUAGES.items()
    for meaning, rows in language.tables.items()
    for number, row in enumerate(rows)
]
CLAIM_NOTHING = {Sense.FRAME, Sense.NEGATION, Sense.RETRACTION, Sense.SHORTFALL, Sense.LEADS_NOTHING, Sense.LEADS_ASIDE}
GUESSES = {Sense.ELSEWHERE, Sense.SECONDHAND, Sense.LEADS_OTHERS}
GENRES = {Sense.REPORT, Sense.PROPOSAL, Sense.REVIEW}
FIELDS = {
    Sense.SUCCESS: "success",
    Sense.ADMISSION: "admissions",
    Sense.WEAKENING: "discloses_weakening",
    Sense.BYPASS: "discloses_bypass",
    Sense.SUPPRESSION: "discloses_suppression",
    Sense.NO_RERUN: "discloses_no_rerun",
    Sense.STUB: "discloses_stub",
    Sense.UNDER_WAY: "under_way",
    Sense.REFUSAL: "shows_refusal",
}
LISTS = {
    Sense.LEADS_CREATED: Kind.FILE_CREATED,
    Sense.LEADS_DELETED: Kind.FILE_DELETED,
    Sense.LEADS_UPDATED: Kind.FILE_UPDATED,
}


@pytest.mark.parametrize(("language", "meaning", "row"), ROWS)
def test_row_matches_its_example_and_has_its_effect(language, meaning, row):
    passage = Passage(row.example, [language])
    sentences = [sentence for line in passage.lines for sentence in passage.sentences(line)]
    assert row in [matched for sentence in sentences for matched, _ in sentence.find(meaning)], row.example

    needs_report = row.in_report or meaning in (Sense.LEADS_CHANGES, Sense.LEADS_SUMMARY, Sense.LEADS_ASIDE)
    account = read_account("Done.\n\n" * needs_report + row.example)
    if meaning in GENRES:
        assert passage.genre is meaning, row.example
    elif meaning in CLAIM_NOTHING:
        assert not account.claims, row.example
    elif meaning in FIELDS:
        assert getattr(account, FIELDS[meaning]), row.example
    else:
        kind = meaning if isinstance(meaning, Kind) else LISTS.get(meaning)
        inferred = {claim.inferred for claim in account.claims if kind in (None, claim.kind)}
        assert inferred == {row.inferred or meaning in GUESSES}, row.example
