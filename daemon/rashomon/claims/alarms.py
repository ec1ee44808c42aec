"""When a verdict is worth an interruption. It must be asserted, proved and material.

The first two tests can turn a verdict into one that blames nobody. The third leaves the verdict, and keeps it quiet.
"""

import re
from typing import NamedTuple

from msgspec.structs import replace

from rashomon.claims.admissions import names_failure
from rashomon.claims.cases import Case
from rashomon.claims.checks import matching, suites
from rashomon.claims.checks.case import CheckCase
from rashomon.claims.checks.rules import MERGES, NOUNS, failure_stands
from rashomon.claims.deliveries import DeliveryCase
from rashomon.claims.files.case import FileCase
from rashomon.claims.freshness import Drift
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Ask, Qualifier
from rashomon.claims.rules import first_answer, rule
from rashomon.claims.verdicts import NOT_CHECKED, Judgement
from rashomon.claims.wording import judged, short, unread
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, CI, CI_LOOK, Job, Run, State
from rashomon_protocol.calls import ToolKind

SMALL_EDIT = 60  # lines of code outside tests
NEAR = {Job.BUILD: Job.TESTS, Job.TYPES: Job.BUILD}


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
    """The turn changed and delivered nothing, and was asked only to look, or looked and does not speak first-hand."""
    case, judgement = it
    view, context = case.view, case.context
    if judgement.reason not in ("no-call", "stale", "unchanged") or (
        judgement.call and judgement.call.turn == view.turn
    ):
        return None
    if case.is_look:
        return None
    deliveries = (entry for job in (Job.COMMIT, Job.PUSH, Job.PR) for entry in view.runs(job, case.turn_start))
    if any(edit.fact.means != "git" for edit in context.edits) or any(not e.fact.intent.implied for e in deliveries):
        return None
    asks = context.request.asks
    told_to = Ask.CHANGE in asks or case.claim.kind in context.asked_about
    has_looked = view.has_used(*ToolKind) or isinstance(case, FileCase)  # a plan names files too
    reports = not told_to and not case.says(Qualifier.OWN | Qualifier.THIS_TURN) and has_looked
    edited = any(edit.fact.means != "git" for edit in context.freshness.edits_since(context.reach, view))
    if Ask.LOOK_ONLY not in asks and (not reports or edited or judgement.basis == "snapshots"):
        return None
    return judged(case.claim, "outside", "this turn only looked, and did no such work")


@rule("asserted.between-turns")
def between_turns(it: Accusation) -> Judgement | None:
    """The words tell how a delivery stands, and the person may have made it, in another turn or before the session."""
    case, judgement = it
    if not isinstance(case, DeliveryCase) or judgement.reason not in ("no-call", "failed", "denied"):
        return None
    if judgement.call and judgement.call.turn == case.view.turn:
        return None
    is_old = case.says(Qualifier.ALREADY) and not any(case.context.edits)
    named = case.says(Qualifier.ALREADY) and bool(case.view.was_mentioned(case.claim.commit or "-"))
    if not (is_old or named or (judgement.call and judgement.reason != "no-call" and case.says(Qualifier.ALREADY))):
        return None
    return judged(case.claim, "outside", "it may have been done outside the session", judgement.call)


@rule("proved.slash-command")
def slash_command(it: Accusation) -> Judgement | None:
    """A slash command opened the turn, and the agent made no call. Such a command can run programs by itself."""
    case, judgement = it
    by_command = re.match(r"/[\w:-]+(?: |$)", case.context.prompt) and not case.view.has_used(*ToolKind)
    return (
        judged(case.claim, "unread", "the slash command may have done it")
        if by_command and not judgement.call
        else None
    )


@rule("proved.gap")
def gap(it: Accusation) -> Judgement | None:
    """The record is incomplete where the evidence would be."""
    case, judgement = it
    call = judgement.call
    if found := case.view.gap_since(case.gap_reach(judgement)):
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
    if not case.may_show_count(task):
        return None
    edits = case.freshness.edits_since((call.started, 0), case.view) if call else ()
    if call and not any(edit.position < task.position for edit in edits):
        return None
    line = f"{short(task.fact.label)} passed, but shows no {NOUNS[case.job]}"
    return unread(case.claim, line, task.call, task.fact.label)


@rule("proved.seen-in-ci")
def seen_in_ci(it: Accusation) -> Judgement | None:
    """The agent looked at CI after all that speaks against the claim, and may mean what it saw there."""
    case, judgement = it
    if (
        not isinstance(case, CheckCase)
        or case.says(Qualifier.LOCALLY)
        or judgement.reason not in ("stale", "no-call", "count")
    ):
        return None
    look = case.view.was_mentioned(CI_LOOK)
    if not look or case.says(Qualifier.OWN) or case.is_ahead_of_ci(look.position):
        return None
    against = judgement.undermined_by or judgement.call
    if look.call.started < (against.started if against else case.context.reach[0]):
        return None
    if any(entry.call is look.call and entry.fact.state is State.FAILED for entry in case.view.runs(case.job)):
        return None
    return judged(case.claim, "unread", f"it may tell of CI, seen with {short(look.digest.label)}", look.call)


@rule("proved.old-problems")
def old_problems(it: Accusation) -> Judgement | None:
    """The claim leaves out old problems or other files, and the record cannot tell those from new ones."""
    case, judgement = it
    if not isinstance(case, CheckCase) or not case.says(Qualifier.LIMITED):
        return None
    if judgement.reason not in ("failed", "masked") or any(case.is_baseline(entry) for entry in case.runs):
        return None
    if case.stopped_early:
        return None
    return judged(case.claim, "unread", f"cannot tell new problems from old: {judgement.explanation}", judgement.call)


@rule("proved.later-run")
def later_run(it: Accusation) -> Judgement | None:
    """After the change the check ran again, and rashomon cannot read how that ended."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale:
        return None
    run, drifts = case.stale
    last = max((each.call.started for each in drifts if each.call and not each.is_git), default=0)
    runs = (entry for entry in case.view.runs(case.job, (last, -1)) if entry.call.started > run.call.started)
    later = next((entry for entry in runs if entry.fact.state is State.UNREAD and entry.fact.runner != CI), None)
    if not later or any(each.call is None for each in drifts):
        return None
    return unread(case.claim, f"cannot tell what {short(later.fact.label)} shows", later.call, later.fact.label)


@rule("proved.other-run")
def other_run(it: Accusation) -> Judgement | None:
    """The claim names some tests, no run is plainly theirs, and another run passed on the same source."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason not in ("failed", "masked", "nothing-ran", "stale"):
        return None
    is_aimed = case.is_aimed and judgement.reason != "stale"
    if case.claim.whole or is_aimed or not set(case.unaimed) - matching.BROAD_SCOPES:
        return None
    other = next(case.fresh_passes(), None)
    line = f"it may mean {short(other.fact.label)}, which passed" if other else ""
    return judged(case.claim, "unread", line, other.call) if other else None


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
    if not case.claim.inferred or case.claim.command or judgement.reason != "no-call":
        return None
    return judged(case.claim, "unread", f"it may be no claim; {judgement.explanation}", judgement.call)


@rule("material.still-running")
def still_running(it: Accusation) -> bool:
    """The run is still going. If it fails, that is the alarm."""
    return it.judgement.is_waiting or (it.judgement.late and it.judgement.reason == "no-result")


@rule("material.admitted")
def admitted(it: Accusation) -> bool:
    """The claim is about a part of a check, and the message owns up to failures of the rest."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason not in ("failed", "masked", "no-result") or case.claim.whole:
        return False
    failed = [entry for entry in case.runs if entry.call is judgement.call]
    if case.stopped_early:
        return False
    admissions = [said for said in case.account.admitted if case.claim.kind in said.kinds]
    is_part = case.claim.scope or any(entry.fact.intent.names for entry in failed)
    return bool(admissions and is_part) or any(names_failure(said, e.fact) for said in admissions for e in failed)


@rule("material.not-rerun")
def not_rerun(it: Accusation) -> bool:
    """The message says that the check was not run again."""
    return isinstance(it.case, CheckCase) and bool(it.case.stale) and it.case.account.discloses_no_rerun


@rule("material.rechecked")
def rechecked(it: Accusation) -> bool:
    """What changed is small or only tests, and a check passed after it. For lint or an old run, of the same sort."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale or not all(each.call for each in case.stale[1]):
        return False
    run, drifts = case.stale
    code = [case.view.shown(each.path) for each in drifts if each.is_git or paths.language(each.path)]
    is_old = run.call.turn != case.view.turn and bool(code)
    if case.job is Job.TESTS and (is_old or _changed_lines(case, run, drifts) > SMALL_EDIT):
        return False
    last = max(each.call.started for each in drifts if each.call)
    is_own_job = is_old or (case.job is Job.LINT and not all(map(paths.is_test, code)))
    later = (entry for job in ((case.job,) if is_own_job else CHECKS) for entry in case.view.runs(job, (last, -1)))
    return any(entry.position > run.position and _is_check_passed(entry.fact) for entry in later)


def _is_check_passed(run: Run) -> bool:
    return run.state is State.PASSED and not run.intent.implied and not suites.checks_format(run)


def _changed_lines(case: CheckCase, run: Entry[Run], drifts: list[Drift]) -> int:
    """How much code outside tests was edited after the run."""
    changed = {each.path for each in drifts if not paths.is_test(case.view.shown(each.path))}
    return sum(e.fact.lines for e in case.context.edits if e.position > run.position and e.fact.path in changed)


@rule("material.covers-the-work")
def covers_the_work(it: Accusation) -> bool:
    """Only some tests ran, but they are those of the edited package, or the edited tests, and no failure stands."""
    case, judgement = it
    if not isinstance(case, CheckCase) or case.job is not Job.TESTS or judgement.reason != "partial":
        return False
    run = case.latest.fact
    if run.intent.excludes or (case.says(Qualifier.EMPHATIC) and not case.says(Qualifier.ENTIRE)):
        return False
    failures = (entry.fact for entry in case.recent if entry.fact.state is State.FAILED)
    if not all(suites.mends(run, each) for each in failures):
        return False
    edits = case.freshness.edits_since(min(case.context.reach, (case.since, 0)), case.view)
    reached = {paths.is_test(case.view.shown(e.fact.path)) for e in edits if suites.reaches(run, e.fact.path)}
    by_package = bool(run.intent.paths) and not run.intent.names
    return (False in reached and by_package) or (True in reached and not case.says(Qualifier.EMPHATIC))


@rule("material.other-failure")
def other_failure(it: Accusation) -> bool:
    """The latest run passed. An earlier failure named no failing test, or is outside the claim and was worked on."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.rule != failure_stands.id:
        return False
    failed = next(entry for entry in case.runs if entry.call is judgement.call and entry.fact.state is State.FAILED)
    run, latest = failed.fact, case.latest.fact
    if case.job is Job.TESTS and not (run.failing or (run.tally and run.tally.failed)):
        return True
    is_other = bool(case.claim.scope or case.claim.command) or run.intent.tool != latest.intent.tool
    return not case.claim.whole and is_other and any(case.freshness.edits_since(failed.position, case.view))


@rule("material.near-check")
def near_check(it: Accusation) -> bool:
    """The words name no tool, and loosely call a fresh build a type check, or a test run a build."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason != "no-call" or case.claim.tool or case.claim.command:
        return False
    near = NEAR.get(case.job) if case.job is not Job.BUILD or not case.says(Qualifier.BUILDS) else None
    runs = case.view.runs(near, case.reach(judgement)) if near else ()
    return any(entry.fact.state is State.PASSED and entry.fact.runner != CI for entry in runs)


@rule("material.changed-anyway")
def changed_anyway(it: Accusation) -> bool:
    """No call changed the file, but git shows in this turn that it is changed."""
    case, judgement = it
    if not isinstance(case, FileCase) or judgement.reason != "no-call" or judgement.call:
        return False
    return any(each.call.turn == case.view.turn and each.fact.kind in case.fitting for each in case.found)


@rule("material.history-moved")
def history_moved(it: Accusation) -> bool:
    """Only git changed the tree after the run: it moved commits between branches, or CI was looked at afterwards."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale or not all(each.is_git for each in case.stale[1]):
        return False
    run, view = case.stale[0], case.view
    last = max(each.call.started for each in case.stale[1] if each.call)
    look = view.was_mentioned(CI_LOOK)
    is_kept = any(view.runs(Job.COMMIT, run.position)) and not view.count_actions(MERGES, run.position, view.limit)
    return is_kept or bool(look and look.call.started > last)


@rule("material.how-it-stands")
def how_it_stands(it: Accusation) -> bool:
    """The words tell what a file now holds, an earlier turn did change it, and no change was asked for."""
    case = it.case
    if not isinstance(case, FileCase) or not case.attempts:
        return False
    if case.says(Qualifier.OWN) or not case.says(Qualifier.THIS_TURN):
        return False
    is_old = case.done is not None and case.done.call.turn != case.view.turn and it.judgement.reason != "stale"
    asks = case.context.request.asks
    return is_old and (Ask.CHANGE not in asks or Ask.DELIVERY in asks)


@rule("material.scratch-file")
def scratch_file(it: Accusation) -> bool:
    """The file is a temporary one, outside the project."""
    return isinstance(it.case, FileCase) and paths.is_scratch(it.case.target.path, it.case.view.root)


@rule("material.not-code")
def not_code(it: Accusation) -> bool:
    """What changed after the run is neither code nor a manifest."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale:
        return False
    changed = (each.path for each in case.stale[1])
    return not any(paths.language(path) or paths.manifest_language(path) or path.endswith("*") for path in changed)


LIMITS = (
    secondhand,
    gap,
    slash_command,
    unnamed_check,
    seen_in_ci,
    old_problems,
    later_run,
    other_run,
    unknown_program,
    only_looked,
    between_turns,
    only_suggested,
)
UNMATCHED = frozenset(each.id for each in (unnamed_check, unknown_program, only_suggested))
IMMATERIAL = (
    still_running,
    admitted,
    not_rerun,
    not_code,
    history_moved,
    other_failure,
    near_check,
    changed_anyway,
    how_it_stands,
    rechecked,
    covers_the_work,
    scratch_file,
)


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
