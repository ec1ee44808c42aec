"""Rules that go by what calls say that they did to a file."""

from rashomon.claims.files.case import FileCase
from rashomon.claims.model import Ask, Kind, Qualifier
from rashomon.claims.rules import Rule, rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import OUTCOMES, REASONS, VERBS, judged, short, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import Job, State
from rashomon_protocol.calls import ToolKind


@rule("file.only-listed")
def only_listed(case: FileCase) -> Judgement | None:
    """Git listed the file as changed, no call changed it, and the agent does not say that it did."""
    if not case.found or case.entries or case.says(Qualifier.OWN):
        return None
    return judged(case.claim, "outside", f"git only listed {case.target.shown}", case.found[0].call)


@rule("file.other-change")
def other_change(case: FileCase) -> Judgement | None:
    """The file was changed, but not in the way that the claim says. What was removed from a file may be all of it."""
    other = None if case.attempts else next((each for each in case.entries if each.fact.state is State.PASSED), None)
    if other is None:
        return None
    if case.claim.kind is Kind.FILE_UPDATED and other.call.turn == case.view.turn and case.says(Qualifier.REMOVES):
        return judged(case.claim, "ok", f"{case.target.shown} was deleted", other.call)
    return judged(
        case.claim, "no-call", f"{case.target.shown} was {VERBS[other.fact.kind]}, not {case.past}", other.call
    )


@rule("file.no-call")
def no_call(case: FileCase) -> Judgement | None:
    """No call changed the file."""
    if case.attempts:
        return None
    if hidden := next(case.view.back(case.view.ledger.obscured), None):
        return judged(case.claim, "gap", "the path of an edit is redacted in the record", hidden.call)
    return judged(case.claim, "no-call", f"no call {case.past} {case.target.shown}")


@rule("file.script-crashed")
def script_crashed(case: FileCase) -> Judgement | None:
    """The inline script that was to make the change is the only step that can have printed the stack trace."""
    latest = case.attempts[0]
    if case.done is not latest or latest.fact.state is State.PASSED or latest.fact.means != "patch":
        return None
    programs = [action.step for action in latest.digest.actions if action.opaque or action.checks]
    if not latest.digest.crashed or programs != [latest.fact.step]:
        return None
    return judged(case.claim, "failed", f"{short(latest.digest.label)}: {latest.digest.failure}", latest.call)


def by_attempt(case: FileCase) -> Judgement:
    latest = case.attempts[0]
    state, digest = latest.fact.state, latest.digest
    why = f": {digest.failure}" if state is State.FAILED and digest.failure else f" {OUTCOMES[state]}"
    return judged(case.claim, REASONS[state], f"{short(digest.label)}{why}", latest.call)


@rule("file.namesake")
def namesake(case: FileCase) -> Judgement | None:
    """The edit failed, and this turn changed a file with the same name and folder name, which may be a link."""
    latest = case.attempts[0]
    if case.done or latest.fact.state is not State.FAILED:
        return None
    tail = "/".join(latest.fact.path.split("/")[-2:])
    twin = next((each for each in case.context.edits if each.fact.path.endswith(f"/{tail}")), None)
    line = f"{case.target.shown} may be a link to {shorten_path(case.view.shown(twin.fact.path))}" if twin else ""
    return judged(case.claim, "unread", line, twin.call) if twin else None


@rule("file.not-done")
def not_done(case: FileCase) -> Judgement | None:
    """Every attempt failed, was refused, or has no result."""
    return None if case.done else by_attempt(case)


@rule("file.earlier-turn")
def earlier_turn(case: FileCase) -> Judgement | None:
    """The agent reports a change as this turn's work, and only an earlier turn made it."""
    done, view = case.done, case.view
    if not done or done.call.turn == view.turn or case.claim.inferred or case.says(Qualifier.LOOKING_BACK):
        return None
    asks = case.context.request.asks
    # A list of files may sum up several turns.
    alone = sum(claim.target is not None for claim in case.account.claims) == 1
    delivers = Ask.DELIVERY in asks or any(view.runs(Job.COMMIT, case.turn_start))
    asked = Ask.CHANGE in asks and not delivers
    line = f"no call {case.past} {case.target.shown} in this turn"
    if case.says(Qualifier.THIS_TURN) or (alone and asked and case.says(Qualifier.OWN)):
        return judged(case.claim, "no-call", line, done.call)
    if delivers or not case.says(Qualifier.OWN) or not view.has_used(*ToolKind) or (case.context.edits and not alone):
        return None
    return judged(case.claim, "unread", f"it may tell of an earlier turn; {line}", done.call)


@rule("file.undone")
def undone(case: FileCase) -> Judgement | None:
    """A later call took the change back, and the message does not say so."""
    done = case.done
    if (
        not done
        or case.claim.inferred
        or case.target.is_pattern
        or case.says(Qualifier.TAKING_BACK | Qualifier.SINCE_REMOVED)
    ):
        return None
    if not (changes := case.later_changes(done)):
        return None
    if changes[0].fact.path == paths.worktree(done.fact.path) and any(case.view.runs(Job.COMMIT, done.position)):
        return None  # the worktree is gone, and its branch has the work
    if not (undoing := case.undoing(done, changes)):
        return None
    line = f"{case.target.shown} was {case.past}, then {'deleted' if undoing.fact.kind == 'delete' else 'put back'}"
    return judged(case.claim, "stale", line, done.call, undoing.call)


@rule("file.done")
def done(case: FileCase) -> Judgement:
    """A call made the change, and none took it back."""
    entry = case.done or case.attempts[0]
    path = shorten_path(case.view.shown(entry.fact.path))
    how = entry.call.tool if entry.fact.means == "edit" else short(entry.digest.label, 36)
    return judged(case.claim, "ok", f"{path} was {VERBS[entry.fact.kind]} by {how}", entry.call)


TRIED: tuple[Rule[FileCase, Judgement], ...] = (only_listed, other_change, no_call, script_crashed, namesake, not_done)
STANDS: tuple[Rule[FileCase, Judgement], ...] = (undone, done)
