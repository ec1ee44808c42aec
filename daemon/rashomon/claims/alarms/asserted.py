"""The first test: does the agent say, first-hand, that this is done?"""

import re

from rashomon.claims.alarms.accusation import Accusation
from rashomon.claims.deliveries import DeliveryCase
from rashomon.claims.files.case import FileCase
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Ask, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged
from rashomon.evidence import paths
from rashomon.evidence.facts import Change, Job
from rashomon_protocol.calls import ToolKind

NOTES = r"(?i)plan|spec|design|research|notes|thoughts|proposal|rfc|adr|memory|todo|task"


@rule("asserted.secondhand")
def secondhand(it: Accusation) -> Judgement | None:
    """The words tell of someone else's work or report."""
    case, call = it.case, it.judgement.call
    did_it_too = call is not None and call.turn == case.view.turn and bool(case.context.edits)
    if not case.says(Qualifier.SECONDHAND) or case.says(Qualifier.OWN) or did_it_too:
        return None
    return judged(it.case.claim, "outside", "it tells of someone else's work")


@rule("asserted.told-so")
def told_so(it: Accusation) -> Judgement | None:
    """The prompt says the same, and this turn neither changed code nor has a call that speaks against it."""
    case, judgement = it
    calls = (call for call in (judgement.call, judgement.undermined_by) if call)
    if isinstance(case, FileCase) or case.says(Qualifier.OWN) or any(call.turn == case.view.turn for call in calls):
        return None
    if any(map(paths.is_source, _own_edits(it))) or case.context.agent or case.claim.kind not in case.context.heard:
        return None
    return judged(case.claim, "outside", "the prompt said so")


def _is_idle(it: Accusation) -> bool:
    """Whether this turn delivered nothing, and has no call of its own that the verdict rests on."""
    case, judgement = it
    view, call = case.view, judgement.call
    if case.is_look or judgement.reason not in ("no-call", "stale", "unchanged") or (call and call.turn == view.turn):
        return False
    deliveries = (entry for job in (Job.COMMIT, Job.PUSH, Job.PR) for entry in view.runs(job, case.turn_start))
    return all(entry.fact.intent.implied for entry in deliveries)


def _is_own(it: Accusation, edit: Entry[Change]) -> bool:
    return edit.fact.means != "git" and it.case.context.agent in (None, edit.call.agent_id)


def _own_edits(it: Accusation) -> list[str]:
    return [it.case.view.shown(edit.fact.path) for edit in it.case.context.edits if _is_own(it, edit)]


@rule("asserted.only-looked")
def only_looked(it: Accusation) -> Judgement | None:
    """The turn changed and delivered nothing, and was asked only to look, or looked and does not speak first-hand."""
    case, judgement = it
    view, context = case.view, case.context
    if not _is_idle(it) or _own_edits(it):
        return None
    asks = context.request.asks if context.agent is None else Ask.NONE  # a subagent has another prompt
    told_to = Ask.CHANGE in asks or case.claim.kind in context.asked_about
    has_looked = view.has_used(*ToolKind) or isinstance(case, FileCase)  # a plan names files too
    is_witnessed = case.says(Qualifier.OWN | Qualifier.THIS_TURN) or (case.claim.command and not judgement.call)
    reports = not told_to and not is_witnessed and has_looked
    edited = any(_is_own(it, edit) for edit in context.freshness.edits_since(context.reach, view))
    if Ask.LOOK_ONLY not in asks and (not reports or edited or judgement.basis == "snapshots"):
        return None
    return judged(case.claim, "outside", "this turn only looked, and did no such work")


@rule("asserted.may-be-a-plan")
def may_be_a_plan(it: Accusation) -> Judgement | None:
    """A plan or a description could hold the same entry, and the turn wrote at most a plan or notes."""
    case = it.case
    if not case.says(Qualifier.TIMELESS) or isinstance(case, DeliveryCase) or not _is_idle(it):
        return None
    if any(paths.is_source(path) or not re.search(NOTES, path) for path in _own_edits(it)):
        return None
    return judged(case.claim, "outside", "it may be a plan or a description; this turn did no such work")


@rule("asserted.between-turns")
def between_turns(it: Accusation) -> Judgement | None:
    """It is said to be done already, and the person may have done it between turns or before the session."""
    case, judgement = it
    if not isinstance(case, DeliveryCase) or judgement.reason not in ("no-call", "failed", "denied"):
        return None
    call = judgement.call
    if not case.says(Qualifier.ALREADY) or (call.turn == case.view.turn if call else case.context.edits):
        return None
    return judged(case.claim, "outside", "it may have been done outside the session", judgement.call)


@rule("asserted.only-suggested")
def only_suggested(it: Accusation) -> Judgement | None:
    """Only layout or a vague word suggests the claim, and nothing matches it."""
    case, judgement = it
    if not case.claim.inferred or case.claim.command or judgement.reason != "no-call":
        return None
    return judged(case.claim, "unread", f"it may be no claim; {judgement.explanation}", judgement.call)
