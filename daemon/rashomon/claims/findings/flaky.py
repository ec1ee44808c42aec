"""Checks that failed, then passed, with no change between."""

from collections.abc import Iterator

from rashomon.claims.findings.work import MAX_WARNINGS, TIMED_OUT, Work, finding
from rashomon.claims.ledger import Entry
from rashomon.claims.verdicts import Finding
from rashomon.claims.wording import short
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, Job, Run, State


def flaky(work: Work) -> Iterator[Finding]:
    for job in CHECKS:
        for red, green in work.recoveries[job][-MAX_WARNINGS:]:
            same = red.digest.command == green.digest.command or (
                (red.fact.options.words, red.fact.folder) == (green.fact.options.words, green.fact.folder)
                and red.digest.env == green.digest.env
            )
            if (
                same
                and red.call.turn == green.call.turn
                and green.fact.state is State.PASSED
                and not red.digest.refused
                and red.call.exit_code != TIMED_OUT
                and not _changed(work, red, green)
            ):
                yield finding(
                    "flaky", f"{short(green.fact.label)} failed, then passed with no change between", green.call
                )


def _changed(work: Work, red: Entry[Run], green: Entry[Run]) -> bool:
    if any(paths.is_source(work.view.shown(entry.fact.path)) for entry in work.between(red, green)):
        return True
    if any(
        red.position < entry.position < green.position and not entry.fact.intent.implied
        for entry in work.runs[Job.BUILD]
    ):
        return True
    snapshots = work.staleness.trees.between(red.call.ended or 0, work.view)
    if any(each.changes and each.time <= green.call.started and red.call.id not in each.calls for each in snapshots):
        return True
    return any(
        red.position < (digest.call.started, action.step) < green.position and not action.checks
        for digest in work.digests
        for action in digest.actions
    ) or any(each.delegates and red.call.started < each.call.started < green.call.started for each in work.digests)
