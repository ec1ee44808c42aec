"""The work is committed."""

import posixpath
import re
from collections.abc import Iterable

from rashomon.claims import deliveries
from rashomon.claims.cases import ClaimKind
from rashomon.claims.deliveries import DeliveryCase, has_hash
from rashomon.claims.freshness import Freshness
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import by_run, judged, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import CLEAN_TREE, Action, Cause, Change, Digest, Run, State, Trait
from rashomon.evidence.options import MAX_WORDS

_STAGING = ("git add", "git stage", "git mv", "git update-index", "git stash")
_THROWAWAY = r"(?i)(?:^|[/_-])(?:repro\w*|debug|scratch|te?mp|probe|playground|try|verify|check)(?:[/_.-]|\d)"
_LEFT_OUT = (
    r"(?i)untracked|uncommitted|unstaged|ignored|\b(?:left|kept) [^.\n]{0,60}\bout\b"
    r"|(?:not|n't) (?:\w+ )?(?:commit|includ|stag)"
)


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
    """The work created a source file before the commit, no call added it to git, and the message does not say so."""
    commit = case.latest
    if commit.fact.state is not State.PASSED or not commit.fact.planned or commit.fact.options.words[:1] != ("git",):
        return None
    edits = list(Freshness.edits_since(case.context.reach, case.view))
    listed = {change.path for change in commit.digest.changes}
    for made in (each for each in edits if each.fact.kind == "create" and each.position < commit.position):
        path, shown = made.fact.path, paths.relative(made.fact.path, commit.fact.folder)
        if made.fact.means != "edit" or path in listed or not paths.within(path, commit.fact.folder):
            continue
        later = (each.fact for each in edits if each.position > made.position)
        is_gone = any(each.kind == "delete" and paths.covers(each.path, path) for each in later)
        if not is_gone and _belongs_in_git(shown) and _was_forgotten(case, made, [each.fact for each in edits]):
            line = f"the new file {shorten_path(shown)} was never added"
            return judged(case.claim, "partial", line, commit.call, made.call)
    return None


def _belongs_in_git(shown: str) -> bool:
    is_code = paths.language(shown)
    return (
        bool(is_code)
        and paths.is_source(shown)
        and not paths.may_be_ignored(shown)
        and not re.search(_THROWAWAY, shown)
    )


def _is_missing_from_status(path: str, digests: Iterable[Digest]) -> bool:
    statuses = (digest for digest in digests if "git status" in digest.label or CLEAN_TREE in digest.mentions)
    return any(not any(paths.covers(seen.path, path) for seen in status.changes) for status in statuses)


def _was_forgotten(case: CommitCase, made: Entry[Change], edits: list[Change]) -> bool:
    """Where files were picked by name, or at the project's top, it must lie beside code that the work changed."""
    view, commit, path = case.view, case.latest, made.fact.path
    if any(re.search(_LEFT_OUT, message.text) for message in view.session.turns[view.turn].messages[-2:]):
        return False
    if any(case.could_deliver(step) for step in case.context.unknown_steps(made.position)):
        return False
    calls = list(view.back(view.ledger.calls, made.position))
    if _is_missing_from_status(path, (each.digest for each in calls)):
        return False  # git no longer lists it: it is ignored, or a hook committed it
    staged = [
        act for each in calls if each.position <= commit.position for act in each.digest.actions if act.key in _STAGING
    ]
    if any(_may_stage(act, path) for act in staged):
        return False
    folder = posixpath.dirname(path)
    is_beside = any(each.kind == "update" and posixpath.dirname(each.path) == folder for each in edits)
    return is_beside or (folder != commit.fact.folder and (not staged or case.says(Qualifier.EVERYTHING)))


def _may_stage(action: Action, path: str) -> bool:
    words = action.options.words
    if words[:2] != ("git", "add") or len(words) >= MAX_WORDS or len(words) == 2:
        return True
    names = (posixpath.basename(word.rstrip("/")) for word in words[2:] if word not in ("-u", "--update", "--"))
    return any(name in path.split("/") or not re.fullmatch(r"\.?\w[\w.-]*", name) for name in names)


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
