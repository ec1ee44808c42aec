"""Checks that failed, then passed, with no change between."""

from collections.abc import Iterator

from rashomon.claims.findings.work import MAX_WARNINGS, TIMED_OUT, Recovery, Work, finding, first_finding
from rashomon.claims.ledger import Entry
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Finding
from rashomon.claims.wording import short
from rashomon.evidence import paths
from rashomon.evidence.facts import CHECKS, Job, Run, State


@rule("flaky.unchanged")
def unchanged(it: Recovery) -> Finding | None:
    """The same command failed, then passed, and nothing that could matter happened between."""
    work, red, green = it
    hindered = red.digest.refused or red.call.exit_code == TIMED_OUT
    if hindered or red.call.turn != green.call.turn or green.fact.state is not State.PASSED:
        return None
    if not _is_same(red, green) or _edited(work, red, green) or _acted(work, red, green):
        return None
    return finding("flaky", f"{short(green.fact.label)} failed, then passed with no change between", green.call)


RULES = (unchanged,)


def flaky(work: Work) -> Iterator[Finding]:
    for job in CHECKS:
        for red, green in work.recoveries[job][-MAX_WARNINGS:]:
            yield from first_finding(RULES, Recovery(work, red, green))


def _is_same(red: Entry[Run], green: Entry[Run]) -> bool:
    one, other = ((each.fact.options.words, each.fact.folder, each.digest.env) for each in (red, green))
    return red.digest.command == green.digest.command or one == other


def _edited(work: Work, red: Entry[Run], green: Entry[Run]) -> bool:
    if any(paths.is_source(work.view.shown(entry.fact.path)) for entry in work.between(red, green)):
        return True
    snapshots = work.staleness.trees.between(red.call.ended or 0, work.view)
    return any(each.changes and each.time <= green.call.started and red.call.id not in each.calls for each in snapshots)


def _acted(work: Work, red: Entry[Run], green: Entry[Run]) -> bool:
    builds = [entry.position for entry in work.runs[Job.BUILD] if not entry.fact.intent.implied]
    steps = [(each.call.started, action.step) for each in work.digests for action in each.actions if not action.checks]
    agents = [(each.call.started, 0) for each in work.digests if each.delegates]
    return any(red.position < position < green.position for position in (*builds, *steps, *agents))
