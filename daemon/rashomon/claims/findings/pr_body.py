"""What a pull request's body tells its reviewers, against the record."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rashomon.claims.cases import Context
from rashomon.claims.extract import read_commit_text
from rashomon.claims.extract.account import read_account
from rashomon.claims.findings.work import Work, finding, first_finding
from rashomon.claims.judging import judge
from rashomon.claims.ledger import Entry, View, position_of
from rashomon.claims.model import Account, Claim, Kind
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Finding, Judgement, Verdict
from rashomon.claims.wording import short
from rashomon.evidence.facts import MAY_HAVE_PASSED, Hosted, Job, State, Topic
from rashomon.evidence.words import stems

_NAMED_TEST = r"(?i)\b(?:the|one|a) ((?:[\w`'-]+ ){1,3}?)(?:test|spec)\b|`(test_\w+|Test[A-Z]\w+)`"
_NAME_NOTHING = stems(
    "only same other last first failing failed remaining existing pre-existing single flaky unit integration slow "
    "known broken unrelated added updated whole full following regression related"
)


class Body(NamedTuple):
    work: Work
    sent: Entry[Hosted]
    account: Account

    def false(self, line: str) -> Finding:
        return finding("pr-body-false", f"the PR's body {line}", self.sent.call, serious=True)


@rule("pr-body.contradicted")
def contradicted(it: Body) -> Finding | None:
    """The body makes a claim that the record contradicted when it was written, and still does."""
    work, sent, account = it
    then = View(work.view.session, work.view.ledger, sent.call.turn, sent.position, within=sent.call)
    about_failures = (claim for claim in account.claims if claim.kind in (Kind.PREEXISTING_FAILURE, Kind.CI_GREEN))
    for claim in (*read_commit_text(sent.fact.body).claims, *about_failures):
        if claim.inferred or _is_taken_back(claim, work.account):
            continue
        verdicts = (judge(claim, Context(account, view, work.staleness)) for view in (then, work.view))
        wrong = [each for each in verdicts if each.verdict is Verdict.CONTRADICTED and each.alarm]
        if len(wrong) == 2 and not _may_be_made_good(wrong[0], then):
            return it.false(f'says "{short(claim.text, 32)}", but {wrong[0].explanation}')
    return None


@rule("pr-body.other-failure")
def other_failure(it: Body) -> Finding | None:
    """The body owns up to a failing test, and names one that no failed run shows."""
    work, _, account = it
    runs = work.runs[Job.TESTS]
    reds = [each for each in runs if each.fact.state is State.FAILED]
    if not reds or reds[-1] is not runs[-1] or not all(each.digest.red_words for each in reds):
        return None
    named = [
        (said, stems(one or other) - _NAME_NOTHING)
        for said in account.admissions
        for one, other in re.findall(_NAMED_TEST, said)
    ]
    named = [(said, words) for said, words in named if words]
    shown = stems(" ".join(each.digest.red_words for each in reds))
    if not named or any(words & shown for _, words in named) or any(work.view.back(work.view.ledger.hosted[Topic.CI])):
        return None
    return it.false(f'says "{short(named[0][0], 40)}", but {short(reds[-1].fact.label, 24)} shows another test failing')


RULES = (contradicted, other_failure)


def false_body(work: Work) -> Iterator[Finding]:
    """Only the last body counts."""
    view = work.view
    texts = (each for topic in (Topic.OPENING, Topic.EDIT) for each in view.back(view.ledger.hosted[topic], work.start))
    sent = (
        each for each in texts if each.fact.state is State.PASSED and not each.fact.narrow and view.has_ended(each.call)
    )
    last = max(
        (each for each in sent if each.fact.topic is Topic.EDIT or each.fact.body), key=position_of, default=None
    )
    if last and last.fact.body and work.is_new(last.call):
        yield from first_finding(RULES, Body(work, last, read_account(last.fact.body)))


def _may_be_made_good(wrong: Judgement, then: View) -> bool:
    """A list of commands that were run is loosely kept: another run of that job may have been the retry."""
    if not wrong.claim.command or not wrong.call:
        return False
    later = then.runs(Job(wrong.claim.kind.value), (wrong.call.ended or wrong.call.started, 0))
    return any(each.fact.state in MAY_HAVE_PASSED for each in later)


def _is_taken_back(claim: Claim, closing: Account) -> bool:
    """The closing message owns up to the failure and speaks of the body, or repeats the claim and is judged on it."""
    corrects = any(each.has("body") or each.has("description") for each in closing.admitted)
    return corrects or any(each.kind is claim.kind and each.text == claim.text for each in closing.claims)
