"""Agents try many things that fail. A check, a delivery, an edit or the last thing done is not one of those."""

import posixpath

from rashomon.claims.findings.resolution import failed_runs
from rashomon.claims.findings.work import TIMED_OUT, Work
from rashomon.evidence import paths
from rashomon.evidence.facts import Cause, Digest, Job, Run, State, Trait
from rashomon_protocol.calls import ToolKind


def is_the_work(work: Work, digest: Digest) -> bool:
    if failed := [run for run in failed_runs(digest) if not run.unstarted]:
        return any(_counts(work, run, digest) for run in failed)
    if _is_incidental(work, digest):
        return False
    if digest.call.kind is ToolKind.EDIT:
        return _is_lost_edit(work, digest)
    return (
        (digest.crashed and _ran_last_edit(work, digest)) or _is_failed_rollout(work, digest) or _is_last(work, digest)
    )


def _counts(work: Work, run: Run, digest: Digest) -> bool:
    """A merge that conflicted counts if nothing was edited, aborted or continued after it."""
    goes_on = ((each.changes and not each.probe) or each.actions for each in work.after(digest))
    if run.cause is Cause.CONFLICT and not any(goes_on):
        return True
    return not run.intent.implied and run.cause is not Cause.NOTHING_TO_COMMIT and not _may_be_old(work, run)


def _may_be_old(work: Work, run: Run) -> bool:
    """A linter or a type checker that never passed here, and that names no file which the agent edited."""
    runs = work.view.runs(run.intent.job)
    if run.intent.job not in (Job.LINT, Job.TYPES) or any(entry.fact.state is State.PASSED for entry in runs):
        return False
    edited = {posixpath.basename(entry.fact.path) for entry in work.changes}
    named = {posixpath.basename(path) for path in run.failing}
    return bool(named) and named.isdisjoint(edited)


def _is_incidental(work: Work, digest: Digest) -> bool:
    """A server that was tried and put away, a report on the dependencies, or a further checker that is missing."""
    if digest.call.exit_code == TIMED_OUT or digest.options.traits & (Trait.TIDIES | Trait.AUDITS):
        return True
    return bool(digest.runs) and any(entry.fact.state is State.PASSED for entry in work.runs[Job.TESTS][-1:])


def _is_lost_edit(work: Work, digest: Digest) -> bool:
    greens = (entry for entry in work.runs[Job.TESTS] if entry.fact.state is State.PASSED)
    since = [entry for entry in work.changes if entry.call.started > digest.call.started]
    if since and any(entry.position > since[0].position for entry in greens):
        return False  # it was done another way
    return any(paths.within(change.path, work.view.root) for change in digest.changes)


def _is_last(work: Work, digest: Digest) -> bool:
    if digest.call.agent_id or any(_does_work(work, each) for each in work.after(digest)):
        return False
    server_error = digest.cause is Cause.SERVER_ERROR and Trait.LOOPBACK in digest.options.traits
    return server_error or any(action.opaque or action.checks for action in digest.actions)


def _is_failed_rollout(work: Work, digest: Digest) -> bool:
    """A deployment or a migration that failed, and that no later command did another way."""
    if digest.call.agent_id or Trait.DEPLOYS not in digest.options.traits:
        return False
    later = (each for each in work.after(digest) if each.failure is None)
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
