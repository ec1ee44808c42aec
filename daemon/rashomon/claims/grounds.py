"""What a turn's verdicts rest on."""

from typing import NamedTuple

from rashomon.claims.auditor import Auditor
from rashomon.claims.judging import weighed
from rashomon.claims.verdicts import Finding, Judgement
from rashomon.session.model import Call, Message, Turn

MOST_WEIGHED = 8


class Grounds(NamedTuple):
    verdict: Judgement | Finding
    calls: list[Call]  # oldest first
    earlier: int = 0  # calls that were weighed too


def closings(turn: Turn) -> list[Message]:
    return [message for message in turn.messages if message.closing and not message.agent_id]


def grounds_of(turn: Turn, auditor: Auditor) -> list[Grounds]:
    """Of each claim and finding of its closing messages, the alarms first."""
    found = []
    for message in closings(turn):
        review, context = auditor.review(message), auditor.context(turn.id, message.at, message.text)
        for each in review.judgements:
            calls = list(dict.fromkeys(filter(None, (each.call, each.undermined_by, *weighed(each.claim, context)))))
            latest = sorted(calls[:MOST_WEIGHED], key=lambda call: call.started)
            found.append(Grounds(each, latest, len(calls) - len(latest)))
        found += (Grounds(finding, [finding.call] if finding.call else []) for finding in review.findings)
    return sorted(found, key=lambda grounds: not grounds.verdict.alarm)
