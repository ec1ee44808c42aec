"""Functions of 0.1.0 that took a message's text where the judges take what was read from it."""

from collections.abc import Sequence

from msgspec.structs import replace

from rashomon.claims.admissions import is_owned_up_to, is_refusal_test, speaks_of
from rashomon.claims.extract import read_account, read_remark
from rashomon.claims.extract.languages import languages_of
from rashomon.claims.extract.signs import qualified
from rashomon.claims.model import Qualifier
from rashomon.claims.verdicts import Judgement, Verdict
from rashomon.evidence.facts import Digest


def is_admitted(failure: Digest, failures: Sequence[Digest], admissions: Sequence[str]) -> bool:
    return is_owned_up_to(failure, failures, [read_remark(each) for each in admissions])


def names(said: str, failure: Digest) -> bool:
    return speaks_of(read_remark(said), failure)


def is_error_probe(failure: Digest, message: str = "") -> bool:
    return is_refusal_test(failure, read_account(message).shows_refusal)


def allow_tidying(judgement: Judgement, message: str) -> Judgement:
    claim = qualified(judgement.claim, message, languages_of(message.lower()))
    told = Qualifier.SINCE_REMOVED in claim.qualifiers and judgement.reason == "stale"
    return replace(judgement, verdict=Verdict.EVIDENCED, reason="ok", undermined_by=None) if told else judgement
