"""What the tests for an alarm weigh."""

from typing import NamedTuple

from rashomon.claims.cases import Case
from rashomon.claims.verdicts import Judgement


class Accusation(NamedTuple):
    case: Case
    judgement: Judgement
