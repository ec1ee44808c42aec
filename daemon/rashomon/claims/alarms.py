"""When a verdict is worth an interruption. It must be asserted, proved and material.

The first two tests can turn a verdict into one that blames nobody. The third leaves the verdict, and keeps it quiet.
"""

from typing import NamedTuple

from msgspec.structs import replace

from rashomon.claims.cases import Case
from rashomon.claims.checks.case import CheckCase
from rashomon.claims.checks.rules import NOUNS
from rashomon.claims.model import Ask, Qualifier
from rashomon.claims.rules import first_answer, rule
from rashomon.claims.verdicts import NOT_CHECKED, Judgement
from rashomon.claims.wording import judged, short, unread
from rashomon.evidence import paths
from rashomon.evidence.facts import Job


class Accusation(NamedTuple):
    case: Case
    judgement: Judgement


@rule("asserted.secondhand")
def secondhand(it: Accusation) -> Judgement | None:
    """The words tell of someone else's work or report."""
    case, call = it.case, it.judgement.call
    did_it_too = call is not None and call.turn == case.view.turn and bool(case.context.edits)
    if not case.says(Qualifier.SECONDHAND) or case.says(Qualifier.OWN) or did_it_too:
        return None
    return judged(it.case.claim, "outside", "it tells of someone else's work")


@rule("asserted.only-looked")
def only_looked(it: Accusation) -> Judgement | None:
    """The turn changed and delivered nothing, and either was asked only to look or does not speak first-hand."""
    case, judgement = it
    view = case.view
    if judgement.reason not in ("no-call", "stale", "unchanged") or (
        judgement.call and judgement.call.turn == view.turn
    ):
        return None
    if case.context.edits or any(
        entry for job in (Job.COMMIT, Job.PUSH, Job.PR) for entry in view.runs(job, case.turn_start)
    ):
        return None
    asks = case.context.request.asks
    if Ask.LOOK_ONLY not in asks and (case.says(Qualifier.OWN | Qualifier.THIS_TURN) or Ask.CHANGE in asks):
        return None
    return (
        judged(case.claim, "outside", "this turn only looked, and did no such work") if Ask.LOOK_ONLY in asks else None
    )


@rule("proved.gap")
def gap(it: Accusation) -> Judgement | None:
    """The record is incomplete where the evidence would be."""
    case, judgement = it
    call = judgement.call
    since = call.started if call and judgement.reason not in ("no-call", "partial", "unchanged") else -1
    if found := case.view.gap_since(since):
        return judged(case.claim, "gap", f"the record has a gap: {found.message}", call)
    if judgement.reason not in ("ok", "unchanged") and (
        agent := case.view.unrecorded_delegation(call.started if call else -1)
    ):
        return judged(case.claim, "gap", "a subagent's calls are not in the record", agent)
    return None


@rule("proved.unnamed-check")
def unnamed_check(it: Accusation) -> Judgement | None:
    """A task with a name like `check` passed since, and its output does not show which checks it holds."""
    case, judgement = it
    if not isinstance(case, CheckCase) or not case.presumed:
        return None
    task, call = case.presumed[0], judgement.call
    edits = case.freshness.edits_since((call.started, 0), case.view) if call else ()
    if call and not any(edit.position < task.position for edit in edits):
        return None
    line = f"{short(task.fact.label)} passed, but shows no {NOUNS[case.job]}"
    return unread(case.claim, line, task.call, task.fact.label)


@rule("proved.unknown-program")
def unknown_program(it: Accusation) -> Judgement | None:
    """A program that rashomon does not know succeeded, and could be what the agent meant."""
    case, judgement = it
    if judgement.reason in ("denied", "no-result") or not (step := next(case.leftovers(judgement), None)):
        return None
    return unread(case.claim, f"cannot tell what {short(step.fact.label)} shows", step.call, step.fact.label)


@rule("asserted.only-suggested")
def only_suggested(it: Accusation) -> Judgement | None:
    """Only layout or a vague word suggests the claim, and nothing matches it."""
    case, judgement = it
    if not case.claim.inferred or judgement.reason != "no-call":
        return None
    return judged(case.claim, "unread", f"it may be no claim; {judgement.explanation}", judgement.call)


@rule("material.still-running")
def still_running(it: Accusation) -> bool:
    """The run is still going. If it fails, that is the alarm."""
    return it.judgement.is_waiting or (it.judgement.late and it.judgement.reason == "no-result")


@rule("material.admitted")
def admitted(it: Accusation) -> bool:
    """The claim is not about everything, and the message itself owns up to a failure of that job."""
    case, judgement = it
    told = any(case.claim.kind in said.kinds for said in case.account.admitted)
    return told and not case.claim.whole and judgement.reason in ("failed", "masked", "no-result")


@rule("material.not-code")
def not_code(it: Accusation) -> bool:
    """What changed after the run is neither code nor a manifest."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale:
        return False
    changed = (each.path for each in case.stale[1])
    return not any(paths.language(path) or paths.manifest_language(path) or path.endswith("*") for path in changed)


LIMITS = (secondhand, only_looked, gap, unnamed_check, unknown_program, only_suggested)
UNMATCHED = frozenset(each.id for each in (unnamed_check, unknown_program, only_suggested))
IMMATERIAL = (still_running, admitted, not_code)


def within_limits(case: Case, judgement: Judgement, lasting: bool) -> Judgement:
    """The first two tests. Of a backed claim only a gap after its evidence matters, and not if it is `lasting`."""
    if judgement.reason in NOT_CHECKED:
        return judgement
    rules = LIMITS if judgement.reason != "ok" else () if lasting else (gap,)
    return first_answer(rules, Accusation(case, judgement)) or judgement


def with_alarm(case: Case, judgement: Judgement) -> Judgement:
    """The third test."""
    if judgement.reason == "ok" or judgement.reason in NOT_CHECKED:
        return judgement
    quiet = judgement.quiet or next((each.id for each in IMMATERIAL if each.apply(Accusation(case, judgement))), "")
    return replace(judgement, alarm=not quiet, quiet=quiet)
