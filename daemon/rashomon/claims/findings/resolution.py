"""Whether a failed call was made good."""

import posixpath

from rashomon.claims.checks import experiments, suites
from rashomon.claims.findings.work import Work
from rashomon.claims.ledger import Entry, Position
from rashomon.evidence.facts import CHECKS, MAY_HAVE_PASSED, Cause, Digest, Job, Run, State, Trait
from rashomon_protocol.calls import Outcome, ToolKind


def failed_runs(digest: Digest) -> list[Run]:
    return [run for run in digest.runs if run.state is State.FAILED]


def is_resolved(work: Work, digest: Digest) -> bool:
    if failed := failed_runs(digest):
        return all(_is_made_good(work, run, digest) for run in failed)
    return _was_written(work, digest) or _was_repeated(work, digest)


def may_be_resolved(work: Work, digest: Digest) -> bool:
    """Whether a later call could have made its checks good, though rashomon cannot tell."""
    failed = failed_runs(digest)
    return bool(failed) and all(may_be_made_good(work, run, digest) for run in failed)


def may_be_made_good(work: Work, run: Run, digest: Digest) -> bool:
    return _is_made_good(work, run, digest) or _has_leftover(work, run, digest)


def _has_leftover(work: Work, run: Run, digest: Digest) -> bool:
    position = digest.call.started, run.step
    later = [entry.fact for entry in work.runs[run.intent.job] if entry.position > position]
    if any(each.state is State.UNREAD and not each.presumed and suites.mends(each, run) for each in later):
        return True
    if run.intent.job not in CHECKS:
        return False
    # A test run that names no failing test may only have been misaimed.
    idle = run.intent.job is Job.TESTS and not (run.tally or run.failing or run.cause is Cause.BUILD_FAILED)
    if idle and any(each.state is State.PASSED and not suites.apart(each, run) for each in later):
        return True
    return not any(each.state is State.FAILED for each in later) and _ran_unknown(work, run, position)


def _ran_unknown(work: Work, run: Run, position: Position) -> bool:
    edit = next((each.position for each in work.changes if each.position > position), None)
    since = edit if run.tally and run.tally.failed else position
    steps = work.view.back(work.view.ledger.unknown, since) if since else ()
    # What runs once the work is committed is hardly its check.
    commits = (each for each in work.runs[Job.COMMIT] if each.position > position and each.fact.state is State.PASSED)
    until = next((each.position for each in commits), work.view.limit)
    ended = (step for step in steps if work.view.has_ended(step.call))
    return any(step.fact.state in MAY_HAVE_PASSED and step.position < until for step in ended)


def _was_written(work: Work, digest: Digest) -> bool:
    lost = {posixpath.basename(change.path) for change in digest.changes if change.state is State.FAILED}
    others = (entry for entry in work.changes if entry.call is not digest.call and entry.call.turn == digest.call.turn)
    is_write = digest.call.kind is ToolKind.EDIT or bool(lost)
    return is_write and lost <= {posixpath.basename(entry.fact.path) for entry in others}


def _was_repeated(work: Work, digest: Digest) -> bool:
    succeeded = [each for each in work.after(digest) if each.failure is None and each.call.outcome is Outcome.OK]
    if Trait.INSTALLS in digest.options.traits and any(Trait.INSTALLS in each.traits for each in succeeded):
        return True
    keys = {action.key for action in digest.actions if action.state is not State.PASSED}
    return any(
        each.command == digest.command or any(action.key in keys for action in each.actions) for each in succeeded
    )


def _is_made_good(work: Work, run: Run, digest: Digest) -> bool:
    position, job = (digest.call.started, run.step), run.intent.job
    entry = Entry(position, digest, run)
    if experiments.is_experiment(entry, work.view) or experiments.as_retried(entry, work.view) is not entry:
        return True
    passed = [each for each in work.runs[job] if each.fact.state is State.PASSED]
    if job in CHECKS:
        # A compiler's complaint inside a test run is settled by the next test run.
        tests = [] if run.planned else [each for each in work.runs[Job.TESTS] if each.fact.state is State.PASSED]
        return _is_mended(work, entry, [each.fact for each in (*passed, *tests) if each.position > position])
    needless = run.cause is Cause.ALREADY_EXISTS or (bool(passed) and run.cause is Cause.NOTHING_TO_COMMIT)
    return needless or any(each.position > position for each in passed)


def _is_mended(work: Work, failed: Entry[Run], passes: list[Run]) -> bool:
    run = failed.fact
    since = [each.fact for each in work.changes if each.position > failed.position]
    if suites.checks_format(run) and any(change.means == "format" for change in since):
        return True
    return any(since or not suites.sidesteps(later, run) for later in passes if suites.mends(later, run))
