"""Messages in phrasings/*.txt, one to a line: `message ==> claim claim ...`.

A claim is a short name for its kind, then `:path` or `[field=value,...]`. A leading `~` means that it is inferred.
In stances.txt the right side is what the message does (`+admits`) or does not do (`-success`).
"""

import re
from pathlib import Path

import pytest

from rashomon.claims.extract import read_account

CLAIM = re.compile(r"(~?)(\w+)(?::(.+?)(?= ~?\w+:|$)|\[([^\]]*)\])?")
STANCES = {
    "success": "success",
    "admits": "admissions",
    "weakens": "discloses_weakening",
    "bypasses": "discloses_bypass",
}


def load(*, stances=False):
    for path in sorted(Path(__file__).with_name("phrasings").glob("*.txt")):
        if (path.stem == "stances") != stances:
            continue
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if "==>" in line:
                message, _, expected = line.partition(" ==>")
                yield pytest.param(message.replace("\\n", "\n"), expected.strip(), id=f"{path.stem}:{number}")


def key(claim):
    name = "added" if claim.kind == "tests_added" else claim.kind.removeprefix("file_").partition("_")[0]
    return "~" * claim.inferred, name, claim.target or ""


def shown(value):
    return "+".join(value) if isinstance(value, tuple) else str(value)


@pytest.mark.parametrize(("message", "expected"), list(load()))
def test_message_makes_these_claims_and_no_other(message, expected):
    claims = read_account(message).claims
    wanted = CLAIM.findall(expected)
    assert {key(claim) for claim in claims} == {want[:3] for want in wanted}, message
    for *want, fields in wanted:
        for name, _, value in (field.partition("=") for field in fields.split(",") if field):
            assert {shown(getattr(claim, name)) for claim in claims if key(claim) == tuple(want)} == {value}, message
    for claim in claims:
        assert claim.text
        assert message[claim.start : claim.end] == claim.text


@pytest.mark.parametrize(("message", "expected"), list(load(stances=True)))
def test_message_takes_this_stance(message, expected):
    account = read_account(message)
    for word in expected.split():
        assert bool(getattr(account, STANCES[word[1:]])) == word.startswith("+"), message
