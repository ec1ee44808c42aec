"""The third test: would the person act differently for knowing, and does the message leave it out?"""

import re

from rashomon.claims.admissions import calls_it_old, names_failure, names_test
from rashomon.claims.alarms.accusation import Accusation
from rashomon.claims.checks import suites
from rashomon.claims.checks.case import CheckCase
from rashomon.claims.checks.rules import MERGES, failure_stands
from rashomon.claims.extract import read_remark
from rashomon.claims.files.case import FileCase
from rashomon.claims.freshness import Drift
from rashomon.claims.freshness.exemptions import SCRIPT_FOLDERS, SCRIPT_NAME
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Ask, Kind, Qualifier, Remark
from rashomon.claims.rules import rule
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, CI, CI_LOOK, Cause, Job, Run, State, Trait

SMALL_EDIT = 60  # lines of code outside tests
MANY_TESTS = 50
NEAR = {Job.BUILD: (Job.TESTS, Job.TYPES), Job.TYPES: (Job.BUILD,), Job.LINT: (Job.BUILD,)}
APP = r"(?:apps/|(?=(?:website|dashboard|frontend|site|www)/))(?P<name>[^/]+)/"  # nothing imports one
SET_APART = r"(?:(?: and )?not (?:slow|integration|e2e|network|gpu|live))+"  # as a project usually runs its tests
STYLES = (".css", ".scss", ".less")


@rule("material.still-running")
def still_running(it: Accusation) -> bool:
    """The run is still going. If it fails, that is the alarm."""
    is_known = it.judgement.late or it.case.account.under_way
    return it.judgement.is_waiting or (is_known and it.judgement.reason == "no-result")


@rule("material.admitted")
def admitted(it: Accusation) -> bool:
    """The claim is about a part of a check, and the message owns up to failures of the rest."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason not in ("failed", "masked", "no-result"):
        return False
    if case.stopped_early or (case.claim.whole and not case.says(Qualifier.OLD_ONES)):
        return False
    failed = [entry for entry in case.runs if entry.call is judgement.call]
    admissions = [said for said in case.account.admitted if case.claim.kind in said.kinds]
    if case.account.admissions and any(entry.fact.cause is Cause.COMPILED for entry in failed):
        return True
    is_named = case.claim.scope or case.says(Qualifier.LIMITED | Qualifier.OLD_ONES)
    is_part = is_named or any(entry.fact.intent.names for entry in failed) or any(case.fresh_passes())
    return bool(admissions and is_part) or any(names_failure(said, e.fact) for said in admissions for e in failed)


@rule("material.told")
def told(it: Accusation) -> bool:
    """The message names each test that failed, or the agent had called the failures old and no pass says otherwise."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason != "failed" or not judgement.call or case.stopped_early:
        return False
    *before, closing = case.context.told(judgement.call.started) or [Remark()]
    if any(names_test(closing, entry.fact) for entry in case.runs if entry.call is judgement.call):
        return not case.claim.whole
    return case.job is not Job.TESTS and any(map(calls_it_old, before)) and not any(map(case.is_baseline, case.runs))


@rule("material.called-old")
def called_old(it: Accusation) -> bool:
    """The message tells of this check's failures, and calls them old. That is a claim too, and is judged by itself."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason != "failed" or case.stopped_early:
        return False
    excuses = (read_remark(each.text).kinds for each in case.account.claims if each.kind is Kind.PREEXISTING_FAILURE)
    asides = (said for said in case.account.admitted if case.job is not Job.TESTS and case.claim.kind in said.kinds)
    return any(case.claim.kind in kinds or not kinds for kinds in excuses) or any(map(calls_it_old, asides))


@rule("material.filtered")
def filtered(it: Accusation) -> bool:
    """The output was searched for a file that the agent edited, and had nothing on it."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason != "masked" or case.job is Job.TESTS or case.stopped_early:
        return False
    stems = {path.rpartition("/")[2].partition(".")[0] for path in case.edited_code}
    search = case.latest.call.subject.partition("grep")[2]
    return any(len(stem) > 2 and stem in search for stem in stems)


@rule("material.not-rerun")
def not_rerun(it: Accusation) -> bool:
    """The message says that the check was not run again."""
    return isinstance(it.case, CheckCase) and bool(it.case.stale) and it.case.account.discloses_no_rerun


@rule("material.rechecked")
def rechecked(it: Accusation) -> bool:
    """What changed is small or only tests, and a check passed after it: of the same sort, if the run is old."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale or not all(each.call for each in case.stale[1]):
        return False
    run, drifts = case.stale
    code = [case.view.shown(each.path) for each in drifts if each.is_git or paths.language(each.path)]
    is_old = run.call.turn != case.view.turn and bool(code)
    if case.job is Job.TESTS and (is_old or _changed_lines(case, run, drifts) > SMALL_EDIT):
        return False
    last = max(each.call.started for each in drifts if each.call)
    jobs = (case.job,) if is_old else _rechecks(case, code)
    later = (entry for job in jobs for entry in case.view.runs(job, (last, -1)) if entry.position > run.position)
    return any(entry.fact.state is State.PASSED and _is_recheck(entry.fact, is_old) for entry in later)


def _rechecks(case: CheckCase, code: list[str]) -> tuple[Job, ...]:
    """A compiler finds much of what a linter would, and tests do not."""
    if case.job is not Job.LINT or case.says(Qualifier.VAGUE) or all(map(paths.is_test, code)):
        return CHECKS
    return (Job.LINT,) if case.says(Qualifier.ENTIRE) else (Job.LINT, Job.BUILD, Job.TYPES)


def _is_recheck(run: Run, is_old: bool) -> bool:
    compiled = run.intent.job is Job.BUILD and not is_old
    return (compiled or not run.intent.implied) and not suites.checks_format(run)


def _changed_lines(case: CheckCase, run: Entry[Run], drifts: list[Drift]) -> int:
    """How much code outside tests was edited after the run."""
    changed = {each.path for each in drifts if not paths.is_test(case.view.shown(each.path))}
    return sum(e.fact.lines for e in case.context.edits if e.position > run.position and e.fact.path in changed)


@rule("material.covers-the-work")
def covers_the_work(it: Accusation) -> bool:
    """Only some tests ran, but no failure stands, and they are many, or the edited package's, or the edited ones."""
    case, judgement = it
    if not isinstance(case, CheckCase) or case.job is not Job.TESTS or judgement.reason != "partial":
        return False
    run = case.latest.fact
    if case.says(Qualifier.EMPHATIC) and not case.says(Qualifier.ENTIRE):
        return False
    failures = (entry.fact for entry in case.recent if entry.fact.state is State.FAILED)
    if not all(suites.mends(run, each) for each in failures):
        return False
    is_usual = bool(run.intent.excludes) and all(re.fullmatch(SET_APART, each) for each in run.intent.excludes)
    if is_usual and not (run.intent.paths or run.intent.names or case.says(Qualifier.ENTIRE)):
        return True
    if run.tally and run.tally.passed >= MANY_TESTS and not case.claim.passed:
        return True
    return not run.intent.excludes and _tests_the_edits(case, run)


def _tests_the_edits(case: CheckCase, run: Run) -> bool:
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
    if case.says(Qualifier.VAGUE) or (case.job is Job.TESTS and not (run.failing or (run.tally and run.tally.failed))):
        return True
    is_other = bool(case.claim.scope or case.claim.command) or run.intent.tool != latest.intent.tool
    return not case.claim.whole and (_is_elsewhere(case, run) or (is_other and case.may_pass_since(failed.call)))


def _is_elsewhere(case: CheckCase, failed: Run) -> bool:
    """Whether a check other than tests failed in none of the edited files, and then passed on just those."""
    edited, latest = case.edited_code, case.latest.fact
    if case.job is Job.TESTS or not edited or any(path.endswith(failed.failing) for path in edited):
        return False
    return bool(latest.intent.narrowed or latest.intent.folder or latest.folder != failed.folder) and (
        bool(latest.intent.folder) or all(suites.reaches(latest, path) for path in edited)
    )


@rule("material.understated")
def understated(it: Accusation) -> bool:
    """More tests passed than the claim counts."""
    case, judgement = it
    if not isinstance(case, CheckCase) or case.job is not Job.TESTS or judgement.reason != "count":
        return False
    tally, claim = case.basis.fact.tally, case.claim
    is_plain = claim.total in (None, claim.passed) and not case.says(Qualifier.NO_WARNINGS)
    return is_plain and tally is not None and 0 < (claim.passed or 0) < tally.passed


@rule("material.near-check")
def near_check(it: Accusation) -> bool:
    """The words name no tool, and a fresh pass of a neighbouring check may be meant: a build task often lints."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason != "no-call" or case.claim.tool or case.claim.command:
        return False
    if case.job is Job.BUILD and not case.says(Qualifier.BUILDS) and case.view.has_running_call():
        return True  # a development server compiles
    near = () if case.job is Job.BUILD and case.says(Qualifier.BUILDS) else NEAR.get(case.job, ())
    runs = (entry.fact for job in near for entry in case.view.runs(job, case.reach(judgement)))
    passes = (run for run in runs if (_may_have_passed(run) or case.says(Qualifier.LIMITED)) and run.runner != CI)
    return any(case.job is not Job.LINT or not run.intent.tool for run in passes)


def _may_have_passed(run: Run) -> bool:
    is_unread = run.state is State.UNREAD and not run.intent.implied
    return run.state is State.PASSED or run.cause is Cause.COMPILED or is_unread


@rule("material.formatted")
def formatted(it: Accusation) -> bool:
    """A formatter ran after only its own check had failed, or in place of a linter that the words do not name."""
    case, judgement = it
    if not isinstance(case, CheckCase) or case.job is not Job.LINT:
        return False
    if judgement.reason == "failed":
        is_about_format = case.latest.call is judgement.call and suites.checks_format(case.latest.fact)
    else:
        is_about_format = judgement.reason == "no-call" and not (case.claim.tool or case.claim.command)
    changes = case.view.changes(case.view.ledger.changes, case.reach(judgement))
    return is_about_format and any(each.fact.means == "format" for each in changes)


@rule("material.changed-anyway")
def changed_anyway(it: Accusation) -> bool:
    """The file did change in this turn, as git shows, or it is called new and was only rewritten."""
    case, judgement = it
    if not isinstance(case, FileCase) or judgement.reason != "no-call":
        return False
    if judgement.call:
        is_new = case.claim.kind is Kind.FILE_CREATED and judgement.call.turn == case.view.turn
        return is_new and all(each.fact.kind == "update" for each in case.entries)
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
    """What changed after the run is neither code nor a manifest, or is a script or an app that the run left alone."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale:
        return False
    run, drifts = case.stale
    changed = (each.path for each in drifts if not _is_aside(case.view.shown(each.path), run.fact, case.view.root))
    return not any(paths.language(path) or paths.manifest_language(path) or path.endswith("*") for path in changed)


def _is_aside(path: str, run: Run, root: str) -> bool:
    if path.endswith(STYLES):
        return True
    if run.intent.job not in (Job.TESTS, Job.BUILD) or paths.is_test(path) or paths.is_runner_config(path):
        return False
    if app := re.match(APP, path):
        is_limited = run.folder != root or run.intent.folder or Trait.ONE_MODULE in run.options.traits
        return bool(is_limited) and app["name"] not in " ".join((run.folder[len(root) :], *run.options.words))
    return path.partition("/")[0] in SCRIPT_FOLDERS or bool(re.fullmatch(SCRIPT_NAME, path))


@rule("material.same-logic")
def same_logic(it: Accusation) -> bool:
    """The edits after the run changed only wording, layout or imports."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale:
        return False
    run, drifts = case.stale
    changed = {each.path for each in drifts}
    edits = [each for each in case.freshness.edits_since(run.position, case.view) if each.fact.path in changed]
    is_told = {(each.path, each.call) for each in drifts} <= {(each.fact.path, each.call) for each in edits}
    return is_told and all(each.fact.same_logic or each.fact.slight for each in edits)
