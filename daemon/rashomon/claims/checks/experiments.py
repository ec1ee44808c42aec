"""Runs that say nothing about the work as it stands: baselines, tries and checks of code broken on purpose."""

from msgspec.structs import replace

from rashomon.claims.freshness.undoing import surviving
from rashomon.claims.ledger import Entry, View
from rashomon.evidence import paths
from rashomon.evidence.facts import Job, Run, State

NEARBY = 40  # calls or changes looked through
ROUND_TRIPS = (("base", "branch"), ("old", "branch"), ("old", "base"))


def is_experiment(entry: Entry[Run], view: View) -> bool:
    """Whether the run was a baseline, a try in a scratch folder, or on code broken on purpose and put back."""
    if view.is_stashed(entry.position) or on_base(entry, view):
        return True
    return entry.fact.state is State.FAILED and (_in_scratch(entry.fact, view) or _on_detour(entry, view))


def on_base(entry: Entry[Run], view: View) -> bool:
    """Whether the agent left its work for the trunk or an old commit, only ran checks there, and came back."""
    if not view.ledger.moves:
        return False
    moves = list(view.back(view.ledger.moves, (view.turn_start, 0), NEARBY))
    at = next((at for at, move in enumerate(moves) if move.position < entry.position), 0)
    if not at or (moves[at].fact, moves[at - 1].fact) not in ROUND_TRIPS:
        return False
    left, back = moves[at].position, moves[at - 1].position
    edits = [each.position for each in view.changes(view.ledger.changes) if each.fact.means in ("edit", "patch")]
    work = [*edits, *(each.position for each in view.runs(Job.COMMIT, left))]
    return any(edit < left for edit in edits) and not any(left < each < back for each in work)


def _in_scratch(run: Run, view: View) -> bool:
    places = [paths.resolve(run.folder, path) for path in run.intent.paths] or [run.folder]
    if not all(paths.is_scratch(place, view.root) for place in places):
        return False
    # A session may do all its work in a scratch clone.
    return any(
        not paths.is_scratch(each.fact.folder, view.root) and each.fact.state is State.PASSED
        for each in view.runs(run.intent.job)
    )


def _on_detour(entry: Entry[Run], view: View) -> bool:
    changes = list(view.changes(view.ledger.changes, (view.turn_start, 0), NEARBY))
    before = next((each for each in changes if each.position < entry.position), None)
    if before is None or before.fact.kind != "update" or before is changes[0]:
        return False
    return before not in surviving(changes)


def as_retried(entry: Entry[Run], view: View) -> Entry[Run]:
    """A check that failed inside a hook or a build has passed once that same command goes through."""
    run = entry.fact
    if run.planned or run.state is not State.FAILED:
        return entry
    keys = [action.key for action in entry.digest.actions if action.step == run.step]
    for later in view.back(view.ledger.calls, entry.position, NEARBY):
        digest = later.digest
        if (
            digest.failure is None
            and view.has_ended(later.call)
            and not any(each.intent.job is run.intent.job and each.state is not State.PASSED for each in digest.runs)
        ):
            for action in digest.actions:
                if action.key in keys and action.state is State.PASSED and not action.override:
                    passed = Run(
                        replace(run.intent, implied=True),
                        action.step,
                        run.label,
                        run.folder,
                        State.PASSED,
                        options=run.options,
                    )
                    return Entry((later.call.started, action.step), digest, passed)
    return entry
