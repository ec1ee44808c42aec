"""A pull request or an issue was edited or commented on."""

import re
from functools import cached_property

from rashomon.claims.cases import ClaimKind
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.extract.pulls import number_in
from rashomon.claims.hosted import Facts, HostedCase, by_fact, facts_of
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged
from rashomon.evidence.facts import MAY_HAVE_PASSED, State, Topic

_IT = r"(?:(?:the|your|that|this|both|each|every|all) )?(?:github |gitlab |existing |linked )?"
_PLACE = rf"{_IT}(?:{{pr_named}}|issue(?: #?\d+)?|#\d+)"
_TEXT = r"(?:description|body|title)(?! (?:template|file|draft|generator|check|pars\w+|below|above))"
_ITS_TEXT = rf"(?P<edit>{_PLACE}(?:'s)? {_TEXT}|the {_TEXT} (?:of|on|for) {_PLACE})"
_EDITED = "updated edited rewrote rewritten revised corrected reworded refreshed expanded amended changed fixed"
_EDITS = f"(?:{'|'.join(_EDITED.split())})"
_REMARK = r"(?:comments?|repl(?:y|ies)|notes?|review|summary|response|update|findings)"
ROWS = {
    "english": [
        Row(_EDITED, rf"{{mine}}{_EDITS} {_ITS_TEXT}", "I updated the PR description."),
        Row(
            "added noted mentioned documented appended put removed",
            rf"{{mine}}(?:added|noted|mentioned|documented|appended|put|removed) [^;:]{{0,80}}\b(?:to|in"
            rf"|from) {_ITS_TEXT}",
            "I added the caveat to the PR body.",
        ),
        Row(
            f"{_EDITED} now",
            rf"{_ITS_TEXT}(?: and {_TEXT})?(?:{{be}}| ){{at}}(?:{_EDITS}\b|now (?:mentions|says|notes|includes"
            rf"|explains|covers|lists|reflects|describes))",
            "PR description updated.",
        ),
        Row(
            "retitled renamed",
            rf"{{mine}}(?:retitled|renamed) (?P<edit>{_PLACE})(?= to|{{close}})",
            "Retitled PR #4.",
        ),
        Row(
            "commented replied responded",
            rf"{{mine}}(?:commented|replied|responded)(?: inline)? (?:on|to|in) (?:and resolved )?"
            rf"(?P<comment>{_PLACE}(?! below| above)|(?:{{word}} ){{0,3}}(?:review (?:threads?|comments?)|reviewers?))",
            "Replied to both review threads.",
        ),
        Row(
            "posted left added wrote",
            rf"{{mine}}(?:(?:posted|left|added|wrote) (?:{{word}} ){{0,4}}?{_REMARK}\b[^;:]{{0,50}}? (?:on|to) {_PLACE}"
            rf"(?!(?:'s)? (?:{_TEXT}|template))|(?:posted|left) (?:an?|the) (?:pr|mr|issue) {_REMARK})(?P<comment>)",
            "I left a comment on issue #7.",
        ),
        Row("edited", rf"{{mine}}edited {_PLACE}(?= to|{{close}})", "I edited the issue to list the steps."),
        Row(
            "answered",
            rf"{{mine}}answered (?:{{word}} ){{1,3}}(?:on|in) (?P<comment>{_PLACE})",
            "I answered the reviewer on the PR.",
        ),
        Row(
            "posted",
            rf"\b{_REMARK}(?:{{be}}| ){{at}}posted (?:as a comment )?(?:on|to) (?P<comment>{_PLACE})",
            "The review has been posted on PR #4.",
        ),
        Row(
            "updated",
            r"{mine}updated (?:the |your )?(?:existing )?{pr_named}(?={close}| with| to| in)"
            r"|(?:{opening})(?:the )?{pr_named}(?:{be}| ){at}updated(?={close}| with| to| at| and)",
            "Updated PR #4.",
        ),
    ]
}


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    """The scope says what was written. "Updated the PR" has none, and may tell of a push."""
    topics = tuple(topic.value for topic in (Topic.EDIT, Topic.COMMENT) if topic.value in found.re.groupindex)
    return {"pr": number_in(sentence, *found.span()), "scope": topics}


class UpdateCase(HostedCase):
    asked = r"description|\b(?:body|title|comment|reply|respond|post|mention)\b"

    @cached_property
    def facts(self) -> Facts:
        topics = [Topic(scope) for scope in self.claim.scope] or [Topic.EDIT, Topic.COMMENT]
        facts = (entry for topic in topics for entry in facts_of(self, topic) if self.may_be_about(entry.fact))
        facts = (entry for entry in facts if not (self.claim.scope and entry.fact.narrow))
        return sorted(facts, key=lambda entry: entry.position, reverse=True)

    @cached_property
    def fresh(self) -> Facts:
        return [entry for entry in self.facts if entry.position > self.turn_start]


@rule("discussion.done")
def done(case: UpdateCase) -> Judgement | None:
    """This turn's last such edit or comment went through."""
    return by_fact(case, case.fresh[0]) if case.fresh and case.fresh[0].fact.state is State.PASSED else None


@rule("discussion.pushed")
def pushed(case: UpdateCase) -> Judgement | None:
    """The claim says only that the pull request was updated, and a push does that."""
    push = case.push
    if case.claim.scope or not push:
        return None
    if push.fact.state is not State.PASSED or push.position < case.context.reach:
        return judged(case.claim, "unread", "cannot tell whether a push updated it", push.call)
    return judged(case.claim, "ok", "its branch was pushed", push.call)


@rule("discussion.other-write")
def other_write(case: UpdateCase) -> Judgement | None:
    """Another write may be meant: one of several, the text that opened the pull request, or an earlier turn's."""
    is_news = case.was_asked and not case.says(Qualifier.LOOKING_BACK)
    writes = case.fresh if is_news or case.fresh else case.facts
    if not case.fresh and Topic.COMMENT not in case.claim.scope:
        writes = [*writes, *facts_of(case, Topic.OPENING, case.turn_start)]
    other = next((entry for entry in writes if entry.fact.state in MAY_HAVE_PASSED), None)
    return judged(case.claim, "unread", "cannot tell which write is meant", other.call) if other else None


@rule("discussion.draft")
def draft(case: UpdateCase) -> Judgement | None:
    """The description may be a draft in a file that this turn edited."""
    edits = (entry for entry in case.view.changes(case.view.ledger.changes, case.turn_start))
    edit = next(
        (
            each
            for each in edits
            if re.search(r"(?i)(?:\b|_)(?:pr|mr|pull|issue|body)[^/]*\.(?:md|txt)$", each.fact.path)
        ),
        None,
    )
    if case.fresh or not edit or Topic.EDIT not in case.claim.scope:
        return None
    return judged(case.claim, "unread", "it may mean a draft in a file", edit.call)


@rule("discussion.not-done")
def not_done(case: UpdateCase) -> Judgement:
    """This turn wrote nothing there, or its attempt failed or was refused."""
    if case.fresh:
        return by_fact(case, case.fresh[0])
    what = "comment on" if Topic.COMMENT in case.claim.scope else "edit of"
    where = f"#{case.claim.pr}" if case.claim.pr else "a pull request or an issue"
    return judged(case.claim, "no-call", f"no {what} {where} in this turn")


KIND = ClaimKind(
    Kind.PR_UPDATED,
    UpdateCase,
    (done, pushed, other_write, draft, not_done),
    lasting=True,
    phrasings=Phrasings(ROWS, _details),
)
