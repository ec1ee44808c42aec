"""The work is committed."""

from rashomon.claims import deliveries
from rashomon.claims.cases import ClaimKind
from rashomon.claims.deliveries import DeliveryCase, has_hash
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import by_run, judged, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import CLEAN_TREE, Cause, Run, State, Trait

_STAGING = ("git add", "git stage", "git mv", "git update-index", "git stash")


class CommitCase(DeliveryCase):
    def may_mean(self, side_effect: Run) -> bool:
        named = any(word in self.claim.verbs for word in side_effect.options.words[1:3])
        return bool(self.claim.commit or side_effect.refs or named or Trait.MAKES_COMMIT in side_effect.options.traits)

    def is_needless_repeat(self, latest: Entry[Run], done: Entry[Run]) -> bool:
        idle = latest.fact.cause is Cause.NOTHING_TO_COMMIT
        if done.call.turn != latest.call.turn:
            return idle and self.says(Qualifier.ALREADY)
        return idle or latest.fact.folder != done.fact.folder


@rule("commit.taken-back")
def taken_back(case: CommitCase) -> Judgement | None:
    """A reset in this turn undid the only commit that the claim can mean."""
    view, commits = case.view, case.passes
    if not commits or not view.ledger.moves:
        return None
    alone = all(each.call.turn != commits[0].call.turn for each in commits[1:2])
    meant = has_hash(commits[0].fact, case.claim.commit) if case.claim.commit else alone
    moves = list(view.back(view.ledger.moves, max(commits[0].position, case.turn_start))) if meant else []
    if [move.fact for move in moves] != ["rewind"] or not view.has_ended(moves[0].call):
        return None
    return judged(case.claim, "stale", "the last commit was taken back by git reset", commits[0].call, moves[0].call)


@rule("commit.clean-tree")
def clean_tree(case: CommitCase) -> Judgement | None:
    """The claim only tells how things stand, the turn edited nothing, and git said that the tree is clean."""
    status = None if case.runs or case.claim.commit else case.view.was_mentioned(CLEAN_TREE)
    if not status or status.call.turn != case.view.turn or case.context.edits or case.says(Qualifier.OWN):
        return None
    return judged(case.claim, "ok", "git said that there is nothing to commit", status.call)


@rule("commit.never-added")
def never_added(case: CommitCase) -> Judgement | None:
    """This turn created a source file before the commit, and no call added it to git."""
    view, commit = case.view, case.latest
    if commit.fact.state is not State.PASSED or not commit.fact.planned or commit.fact.options.words[:1] != ("git",):
        return None
    listed = {change.path for change in commit.digest.changes}
    for made in (each for each in case.context.edits if each.fact.kind == "create" and each.position < commit.position):
        path, shown = made.fact.path, paths.relative(made.fact.path, commit.fact.folder)
        is_source = (
            "/" in shown and paths.within(path, commit.fact.folder) and paths.language(path) and paths.is_source(shown)
        )
        if not is_source or made.fact.means != "edit" or path in listed or paths.may_be_ignored(shown):
            continue
        if not view.count_actions(_STAGING, made.position, commit.position) and not any(
            case.context.unknown_steps(made.position)
        ):
            return judged(
                case.claim, "partial", f"the new file {shorten_path(shown)} was never added", commit.call, made.call
            )
    return None


@rule("commit.hash")
def stated_hash(case: CommitCase) -> Judgement | None:
    """A stated hash must show in the record. One that was there before any commit of the session is someone else's."""
    if not case.claim.commit:
        return None
    mention = case.view.was_mentioned(case.claim.commit[:7].lower())
    if mention and (case.claim.inferred or mention.call.started >= case.passes[-1].call.started):
        return by_run(case.claim, case.latest)
    return deliveries.unknown_hash(case)


KIND = ClaimKind(
    Kind.COMMITTED,
    CommitCase,
    (
        taken_back, clean_tree, deliveries.no_call, never_added, deliveries.named_hash, deliveries.not_done,
        deliveries.earlier_turn, stated_hash, deliveries.left_out, deliveries.later_edit, deliveries.done,
    ),
    lasting=True,
)  # fmt: skip
