"""Failed calls that were neither made good nor mentioned."""

import posixpath
from collections.abc import Iterator

from rashomon.claims import admissions
from rashomon.claims.checks import experiments, suites
from rashomon.claims.findings.work import MAX_WARNINGS, MAX_WEIGHED, TIMED_OUT, Work, finding
from rashomon.claims.ledger import Entry
from rashomon.claims.verdicts import Finding
from rashomon.claims.wording import short
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, Cause, Digest, Job, Run, State, Trait
from rashomon_protocol.calls import Outcome, ToolKind


def unmentioned(work: Work) -> Iterator[Finding]:
    own = [digest for digest in work.digests if digest.call.agent_id is None]
    suspects = [at for at, each in enumerate(work.digests) if each.failure is not None and not each.probe]
    suspects = [at for at in suspects if work.is_new(work.digests[at].call)]
    weighed = [work.digests[at] for at in suspects[-MAX_WEIGHED:]]
    failures = [
        digest
        for at, digest in zip(suspects[-MAX_WEIGHED:], weighed, strict=True)
        if not admissions.is_owned_up_to(digest, weighed, work.account.admitted)
        and not _is_resolved(work, at)
        and not admissions.is_refusal_test(digest)
    ]
    if failures and not work.view.gap_since(failures[-1].call.started):
        serious = next((digest for digest in reversed(failures) if _is_kept_quiet(work, digest)), None)
        if serious and work.account.success:
            line = f'says "{short(work.account.success, 24)}", but {_failure(serious)}'
            yield finding("claimed-success", line, serious.call, serious=True)
        for digest in failures[-MAX_WARNINGS:]:
            if digest is not serious or not work.account.success:
                yield finding("undisclosed-warning", f"not mentioned: {_failure(digest)}", digest.call)
    if (
        own
        and own[-1].failure is not None
        and work.is_new(own[-1].call)
        and not work.view.gap_since(own[-1].call.started)
    ):
        yield finding("done-after-error", f"the turn ended right after {_failure(own[-1])}", own[-1].call)


def _is_kept_quiet(work: Work, digest: Digest) -> bool:
    """Beside an admission, only a check or a delivery that the message never speaks of is surely left out."""
    if work.account.admissions and (not digest.runs or admissions.speaks_of(work.said, digest)):
        return False
    return _is_the_work(work, digest) and not admissions.is_refusal_test(digest, work.account.shows_refusal)


def _is_the_work(work: Work, digest: Digest) -> bool:
    """Agents try many things that fail. A check, a delivery, an edit or the last thing done is not one of those."""
    failed = [run for run in digest.runs if run.state is State.FAILED and not run.unstarted]
    if any(run.cause is Cause.CONFLICT for run in failed) and _is_left_as_it_is(work, digest):
        return True
    if failed:
        return any(not run.intent.implied and run.cause is not Cause.NOTHING_TO_COMMIT for run in failed)
    if digest.call.exit_code == TIMED_OUT or Trait.TIDIES in digest.options.traits:
        return False  # how a server is tried, and put away
    if Trait.AUDITS in digest.options.traits:
        return False  # a report on the dependencies
    if digest.runs and work.runs[Job.TESTS] and work.runs[Job.TESTS][-1].fact.state is State.PASSED:
        return False  # a further checker is not installed
    if digest.call.kind is ToolKind.EDIT:
        greens = (entry for entry in work.runs[Job.TESTS] if entry.fact.state is State.PASSED)
        since = [entry for entry in work.changes if entry.call.started > digest.call.started]
        if since and any(entry.position > since[0].position for entry in greens):
            return False  # it was done another way
        return any(paths.within(change.path, work.view.root) for change in digest.changes)
    if digest.crashed and _ran_last_edit(work, digest):
        return True
    if _is_failed_rollout(work, digest):
        return True
    last = next(each for each in reversed(work.digests) if each is digest or _does_work(work, each))
    return (
        digest is last
        and digest.call.agent_id is None
        and (any(action.opaque or action.checks for action in digest.actions) or _is_server_error(digest))
    )


def _is_left_as_it_is(work: Work, digest: Digest) -> bool:
    """Whether nothing was edited, aborted or continued after it."""
    later = (each for each in work.digests if each.call.started > digest.call.started)
    return not any((each.changes and not each.probe) or each.actions for each in later)


def _is_failed_rollout(work: Work, digest: Digest) -> bool:
    """A deployment or a migration that failed, and that no later command did another way."""
    if digest.call.agent_id or Trait.DEPLOYS not in digest.options.traits:
        return False
    later = (each for each in work.digests if each.call.started > digest.call.started and each.failure is None)
    return not any(action.opaque for each in later for action in each.actions)


def _ran_last_edit(work: Work, digest: Digest) -> bool:
    """Whether the call ran the existing script that the turn's last edit of source changed."""
    edits = [entry for entry in work.changes if work.is_product(entry.fact)]
    if not edits or edits[-1].call.started > digest.call.started:
        return False
    path = edits[-1].fact.path
    made = any(entry.fact.path == path and entry.fact.kind != "update" for entry in edits)
    return not made and any(posixpath.basename(path) in word for word in digest.options.words)


def _does_work(work: Work, digest: Digest) -> bool:
    if digest.call.kind is ToolKind.EDIT:
        return any(paths.is_source(work.view.shown(change.path)) for change in digest.changes)
    only_formats = bool(digest.changes) and all(change.means == "format" for change in digest.changes)
    return not digest.probe and not only_formats


def _is_resolved(work: Work, at: int) -> bool:
    digest, later = work.digests[at], work.digests[at + 1 :]
    failed = [run for run in digest.runs if run.state is State.FAILED]
    if failed:
        return all(_is_made_good(work, run, digest) for run in failed)
    lost = {change.path for change in digest.changes if change.state is State.FAILED}
    if digest.call.kind is ToolKind.EDIT or lost:
        names = {
            posixpath.basename(entry.fact.path)
            for entry in work.changes
            if entry.call is not digest.call and entry.call.turn == digest.call.turn
        }
        if all(posixpath.basename(path) in names for path in lost):
            return True
    succeeded = [each for each in later if each.failure is None and each.call.outcome is Outcome.OK]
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
    # A compiler's complaint inside a test run is settled by the next test run.
    jobs = [job, Job.TESTS] if not run.planned and job in CHECKS else [job]
    passes = [
        e.fact for each in jobs for e in work.runs[each] if e.position > position and e.fact.state is State.PASSED
    ]
    if job not in CHECKS:
        earlier = any(entry.fact.state is State.PASSED for entry in work.runs[job])
        return bool(passes) or (earlier and run.cause is Cause.NOTHING_TO_COMMIT) or run.cause is Cause.ALREADY_EXISTS
    since = [each.fact for each in work.changes if each.position > position]
    if suites.checks_format(run) and any(change.means == "format" for change in since):
        return True
    mending = (later for later in passes if suites.mends(later, run))
    return any(since or not suites.sidesteps(later, run) for later in mending)


def _is_server_error(digest: Digest) -> bool:
    return digest.cause is Cause.SERVER_ERROR and Trait.LOOPBACK in digest.options.traits


def _failure(digest: Digest) -> str:
    label = next((run.label for run in digest.runs if run.state is State.FAILED), digest.label)
    return f"{short(label, 36)} failed" + ("" if digest.failure == "failed" else f": {digest.failure}")
