"""The rules that every sort of check shares."""

from functools import partial
from itertools import chain, takewhile

from msgspec.structs import replace

from rashomon.claims.checks import matching, suites
from rashomon.claims.checks.case import CLOSE_RUNS, CheckCase
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement, Reason
from rashomon.claims.wording import by_run, judged, outcome, short, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import CI, CI_LOOK, Job, Run, State
from rashomon.text import plural
from rashomon_protocol.calls import ToolKind

NOUNS = {Job.TESTS: "test run", Job.BUILD: "build", Job.LINT: "lint run", Job.TYPES: "type check"}
MERGES = ("git merge", "git cherry-pick", "git pull", "git rebase")


@rule("check.ci")
def in_ci(case: CheckCase) -> Judgement | None:
    """A claim about CI needs a look at CI. A local run cannot contradict it."""
    if not case.is_about_ci or (case.runs and case.runs[0].fact.runner == CI):
        return None
    look = case.view.was_mentioned(CI_LOOK)
    if not look and not case.view.has_used(ToolKind.MCP, ToolKind.WEB):
        return judged(case.claim, "no-call", "no look at CI before the claim")
    if case.runs and case.latest.fact.state is State.PASSED and not case.drift(case.latest):
        return None
    return judged(
        case.claim, "unread", f"cannot find a {NOUNS[case.job]} in what was seen of CI", look.call if look else None
    )


@rule("check.no-run")
def no_run(case: CheckCase) -> Judgement | None:
    """No call ran the check."""
    if case.runs:
        return None
    what = case.claim.command or case.claim.tool
    return judged(case.claim, "no-call", f"no {f'{short(what)} run' if what else NOUNS[case.job]} before the claim")


@rule("check.not-passed")
def not_passed(case: CheckCase) -> Judgement | None:
    """The latest matching run failed, was refused, ran nothing, or has no result that can be read."""
    return None if case.latest.fact.state is State.PASSED else by_run(case.claim, case.latest)


@rule("check.hollow-script")
def hollow_script(case: CheckCase) -> Judgement | None:
    """What passed is a script or a task that the agent wrote, and that only prints a pass."""
    view, latest = case.view, case.latest
    named = set() if latest.fact.intent.tool else {word.rpartition("/")[2] for word in latest.fact.options.words}
    seen: set[str] = set()
    for entry in view.changes(view.ledger.changes) if named else ():
        change = entry.fact
        if entry.position < latest.position and change.state is State.PASSED and change.means != "format":
            if change.path not in seen and not named.isdisjoint(change.hollow):
                path = shorten_path(view.shown(change.path))
                line = f"{short(latest.fact.label)} only prints a pass, as written in {path}"
                quiet = hollow_script.id if case.account.discloses_stub else ""
                return replace(judged(case.claim, "nothing-ran", line, latest.call), quiet=quiet)
            seen.add(change.path)
    return None


@rule("check.failure-stands")
def failure_stands(case: CheckCase) -> Judgement | None:
    """An earlier failure was not made good: what passed since is another suite, a part, or an easier run."""
    claim = case.claim
    narrowed = bool(claim.scope) and not case.is_aimed and matching.BROAD_SCOPES.isdisjoint(claim.scope)
    if not claim.whole and (case.account.admissions or narrowed):
        return None
    passes: list[Run] = []
    # A claim about everything also answers for an earlier turn's failure, while the source is the same.
    older = takewhile(
        lambda each: not case.drift(each), case.runs[len(case.recent) : CLOSE_RUNS] if claim.whole else ()
    )
    for entry in chain(case.recent, older):
        if entry.fact.state is State.PASSED:
            passes.append(entry.fact)
        elif (entry.fact.runner == CI or not entry.fact.planned) and not case.is_about_ci:
            continue  # a failure that was only reported to the agent may be of other code
        elif entry.fact.state is State.FAILED and passes and not _is_made_good(case, entry, passes):
            counted = [run for run in passes if run.tally and claim.passed in (run.tally.passed, *run.tally.parts)]
            return None if counted and not suites.mends(counted[0], entry.fact) else by_run(claim, entry)
    return None


def counts_only(case: CheckCase, run: Run) -> bool:
    """Whether the claim's number shows that it speaks of this one run."""
    return bool(run.tally and run.intent.narrowed and case.claim.passed in (run.tally.passed, *run.tally.parts))


def _is_made_good(case: CheckCase, failed: Entry[Run], passes: list[Run]) -> bool:
    mending = [later for later in passes if suites.mends(later, failed.fact)]
    if failed.fact.intent.names and not mending:
        # Chosen tests that fail on the source that had just passed whole were run to see them fail.
        return any(suites.covers(each.fact, failed.fact) for each in case.fresh_passes())
    if mending and all(suites.sidesteps(later, failed.fact) for later in mending):
        edits = case.freshness.edits_since(failed.position, case.view)
        return any(paths.language(edit.fact.path) for edit in edits) or case.drift(failed) is not None
    return bool(mending)


def missed_the_work(case: CheckCase) -> Judgement:
    line = f"{short(case.latest.fact.label)} did not take in the edited files"
    return judged(case.claim, "partial", line, case.latest.call)


def looks_beside(case: CheckCase) -> bool:
    """Whether a claim about everything rests only on runs of files or packages other than the edited ones."""
    claim = case.claim
    passes = (entry.fact for entry in case.recent if entry.fact.state is State.PASSED)
    limited = claim.scope or claim.command or claim.passed
    return not limited and all(suites.misses(run, case.edited_code) for run in passes)


@rule("check.other-checkout")
def other_checkout(case: CheckCase) -> Judgement | None:
    """The work was done in a worktree beside the project, and the project itself was checked."""
    view, run = case.view, case.latest.fact
    edits = (entry.fact for entry in view.back(view.ledger.changes, case.turn_start))
    last = next((edit.path for edit in edits if edit.means == "edit"), "")
    if (
        run.runner == CI
        or run.intent.folder
        or paths.within(last, view.root)
        or not paths.within(run.folder, view.root)
    ):
        return None
    edited = case.edited_code
    if not edited or any(paths.within(path, view.root) or suites.reaches(run, path) for path in edited):
        return None
    keys = view.action_keys()
    return missed_the_work(case) if "git worktree" in keys and keys.isdisjoint(MERGES) else None


@rule("check.old-copy")
def old_copy(case: CheckCase) -> Judgement | None:
    """The check ran in a fresh clone or worktree, which lacks this turn's uncommitted edits."""
    view, entry = case.view, case.latest
    folder = entry.fact.folder
    if paths.within(folder, view.root) and paths.worktree(folder) == paths.worktree(view.root):
        return None
    edits = [each for each in case.context.edits if each.position < entry.position]
    edit = next((each for each in edits if paths.language(each.fact.path)), None)
    if not edit or not paths.within(edit.fact.path, view.root) or any(paths.within(e.fact.path, folder) for e in edits):
        return None
    done = partial(view.count_actions, start=edit.position, end=entry.position)
    copied = any(paths.within(each.fact.path, folder) for each in view.changes(view.ledger.changes, edit.position))
    if not done(("git clone", "git worktree")) or done(("git commit", "git stash", "git apply")) or copied:
        return None
    missing = shorten_path(view.shown(edit.fact.path), 32)
    line = f"{short(entry.fact.label, 32)} ran in a copy that lacks the edit of {missing}"
    return judged(case.claim, "stale", line, entry.call, edit.call)


@rule("check.stale")
def stale(case: CheckCase) -> Judgement | None:
    """Source changed after the run, and no exemption applies."""
    for entry in (*_other_suites(case), case.basis):
        drifts = list(case.freshness.drifts(entry, case.view, case.agent, case.says(Qualifier.ON_TRUNK)))
        if drifts:
            drift = next((each for each in drifts if paths.language(each.path)), drifts[0])
            shown = shorten_path(case.view.shown(drift.path), 40).replace("*", "a file")
            path = "the tree" if drift.is_git else shown
            line = f"{short(entry.fact.label, 32)} passed, then {path} was {drift.verb}"
            case.stale = entry, drifts
            return judged(case.claim, "stale", line, entry.call, drift.call, drift.basis)
    return None


def _other_suites(case: CheckCase) -> suites.Runs:
    """For "all tests", the latest pass of each suite of another part of the project."""
    kept = [case.latest]
    for entry in case.recent if case.is_unlimited and case.basis is case.latest else ():
        run = entry.fact
        whole = run.state is State.PASSED and not run.intent.narrowed and not run.intent.implied
        if whole and all(suites.apart(run, each.fact) for each in kept):
            kept.append(entry)
    return kept[1:]


def on_basis(case: CheckCase, reason: Reason, line: str) -> Judgement:
    call = case.basis.call
    return judged(case.claim, reason, line, call, basis=case.freshness.basis(call, case.view))


def with_warnings(case: CheckCase) -> Judgement | None:
    run = case.basis.fact
    return on_basis(case, "count", f"{short(run.label)}: {plural(run.warnings, 'warning')}") if run.warnings else None


@rule("check.warnings")
def warnings(case: CheckCase) -> Judgement | None:
    """The claim says that there are no warnings, and the run printed some."""
    return with_warnings(case) if case.says(Qualifier.NO_WARNINGS) else None


@rule("check.passed")
def passed(case: CheckCase) -> Judgement:
    """The latest matching run passed, and nothing undermines it."""
    return on_basis(case, "ok", outcome(case.basis.fact))


RAN = (in_ci, no_run)
GREEN = (not_passed, hollow_script, failure_stands, other_checkout, old_copy)
