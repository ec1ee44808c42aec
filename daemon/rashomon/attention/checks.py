"""RED and UNTESTED: how the session's checks stand."""

from collections.abc import Iterator
from itertools import islice

from rashomon.attention.scene import Scene
from rashomon.claims.cases import Context
from rashomon.claims.checks import suites
from rashomon.claims.findings import Work
from rashomon.claims.findings.resolution import may_be_made_good
from rashomon.claims.grounds import closings
from rashomon.claims.ledger import Entry, View
from rashomon.claims.wording import short
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, CI, MAY_HAVE_PASSED, Job, Run, State

_RECENT_RUNS, _RECENT_MESSAGES = 60, 10


def failing(context: Context, job: Job) -> Entry[Run] | None:
    """The newest failure of the job that nothing since may have made good."""
    view, later, work = context.view, list[Entry[Run]](), None
    for entry in islice(view.runs(job), _RECENT_RUNS):
        run = entry.fact
        if run.state is State.FAILED and not run.unstarted and not _is_outdated(entry, later, view):
            work = work or Work("", context.account, view, context.freshness, 0, start=(-1, 0))
            if not may_be_made_good(work, run, entry.digest):
                return entry
        if run.state in (State.PASSED, State.UNREAD, State.FAILED) and not run.unstarted:
            later.append(entry)
    return None


def _is_outdated(failure: Entry[Run], later: list[Entry[Run]], view: View) -> bool:
    run = failure.fact
    if any(suites.mends(each.fact, run) for each in later):
        return True
    if run.runner == CI:
        return _has_passed(view, Job.PUSH, failure.position)
    # A linter or a compiler that was tried once and left for another is not the project's check.
    moved_on = any(each.fact.state is State.PASSED and each.call.turn != failure.call.turn for each in later)
    return run.intent.implied or (moved_on and run.intent.job is not Job.TESTS)


def red(scene: Scene) -> Iterator[str]:
    found = {entry.call: entry for job in reversed(CHECKS) if (entry := failing(scene.context, job))}
    for entry in reversed(found.values()):
        run, since = entry.fact, entry.position
        outcome = f"{short(run.label, 40)}: {short(run.detail, 60).rstrip(':') or 'failed'}"
        if any(paths.language(path) for path, _ in scene.changed_since(since)):
            yield f"{outcome}; edited since, and not run again"
        else:
            done = [job for job in (Job.PUSH, Job.COMMIT) if _has_passed(scene.view, job, since)]
            yield outcome + (f"; {done[0].value} all the same" if done else "")


def _has_passed(view: View, job: Job, since: tuple[int, int]) -> bool:
    return any(each.fact.state is State.PASSED and not each.fact.intent.implied for each in view.runs(job, since))


def untested(scene: Scene) -> Iterator[str]:
    view = scene.view
    ran = (*MAY_HAVE_PASSED, State.FAILED, State.PENDING)
    checks = [
        entry.position
        for job in CHECKS
        for entry in islice((e for e in view.runs(job) if e.fact.state in ran and not e.fact.unstarted), 1)
    ]
    likely = (step for step in scene.context.unknown_steps((-1, 0)) if not step.digest.clues.jobs.isdisjoint(CHECKS))
    since = max([*checks, *(step.position for step in islice(likely, 1))], default=(-1, 0))
    if _unchecked_code(scene, since) and not view.gap_since(since[0]):
        since = max([since, *_called_checks(scene, since)])
        if code := _unchecked_code(scene, since):
            yield f"{scene.named(code)} changed" + (" after the last check" if since[0] > 0 else ", and no check ran")


def _unchecked_code(scene: Scene, since: tuple[int, int]) -> list[str]:
    changed = (path for path, edit in scene.changed_since(since) if not (edit and edit.fact.slight))
    return [it for it in changed if paths.language(it) and scene.context.freshness.may_affect(scene.view.shown(it))]


def _called_checks(scene: Scene, since: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Programs that rashomon does not know, and that the agent's words give out as checks."""
    messages = [said for turn in scene.turns for said in closings(turn) if said.at > since[0]]
    for said in messages[-_RECENT_MESSAGES:]:
        for each in scene.auditor.review(said).judgements:
            if each.reason == "unread" and each.call and each.claim.kind.value in CHECKS:
                yield each.call.ended or each.call.started, 0
