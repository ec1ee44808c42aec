"""The work is pushed."""

import re

from msgspec.structs import replace

from rashomon.claims import deliveries
from rashomon.claims.cases import ClaimKind, Context
from rashomon.claims.deliveries import DeliveryCase, has_hash
from rashomon.claims.freshness import Freshness
from rashomon.claims.freshness.exemptions import SWITCHES
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Claim, Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import by_run, judged, short
from rashomon.evidence import paths
from rashomon.evidence.facts import IN_SYNC, MAY_HAVE_PASSED, Cause, Change, Job, Run, State, Trait

MERGES = ("git merge", "git pull", "git rebase", "git cherry-pick", "git reset")


class PushCase(DeliveryCase):
    def __init__(self, claim: Claim, context: Context) -> None:
        super().__init__(claim, context)
        self.attempts = self.runs
        remotes = {entry.fact.options.remote for entry in self.runs} & set(claim.remotes)
        self.runs = [
            entry
            for entry in self.runs
            if (not remotes or entry.fact.options.remote in ("", *remotes)) and _may_be_to(entry.fact, claim.branch)
        ]
        self.commit = next((entry for entry in self.view.runs(Job.COMMIT) if not entry.fact.intent.implied), None)

    def is_needless_repeat(self, latest: Entry[Run], done: Entry[Run]) -> bool:
        names = latest.fact.intent.names, done.fact.intent.names
        elsewhere = done.call.turn == latest.call.turn and all(names) and names[0] != names[1]
        return elsewhere and not any(self.passed(Job.COMMIT, done.position))


def _may_be_to(run: Run, branch: str | None) -> bool:
    """`branch` may be only a remote's name, and a bare `git push` does not say where it went."""
    known = [name for name in (*run.intent.names, *run.refs) if name != "HEAD" and "$" not in name]
    if not branch or not known or branch in run.options.words or branch in ("origin", "upstream", "remote"):
        return True
    return any(name == branch or branch.endswith(f"/{name}") or name.endswith(f"/{branch}") for name in known)


@rule("push.in-sync")
def in_sync(case: PushCase) -> Judgement | None:
    """After the last commit, git said that the branch is level with the remote, whoever pushed it."""
    status, commit = case.view.was_mentioned(IN_SYNC), next(case.view.runs(Job.COMMIT), None)
    # A checkout says it too, of the branch that it switched to.
    if (case.attempts and case.attempts[0].fact.state is State.PASSED) or not (status and status.digest.probe):
        return None
    if commit is None:
        fits = status.call.turn == case.view.turn and not case.context.edits and not case.says(Qualifier.OWN)
    else:
        fits = (
            not commit.fact.intent.implied and commit.fact.state is State.PASSED and status.position > commit.position
        )
    return judged(case.claim, "ok", "git said that the branch is up to date", status.call) if fits else None


@rule("push.other-branch")
def other_branch(case: PushCase) -> Judgement | None:
    """The claim names a branch, and every push was of another."""
    line = f"no push of {short(case.claim.branch or '')} before the claim"
    return judged(case.claim, "no-call", line) if case.attempts and not case.runs else None


@rule("push.hash")
def stated_hash(case: PushCase) -> Judgement | None:
    """A stated hash must show in the record, and be committed before the push."""
    if not (commit := case.claim.commit):
        return None
    if not case.view.was_mentioned(commit[:7].lower()):
        return deliveries.unknown_hash(case)
    push = case.latest
    if made := next(
        (entry for entry in case.view.runs(Job.COMMIT, push.position) if has_hash(entry.fact, commit)), None
    ):
        return judged(case.claim, "stale", f"{commit[:9]} was committed after the last push", push.call, made.call)
    return by_run(case.claim, push)


@rule("push.later-commit")
def later_commit(case: PushCase) -> Judgement | None:
    """A commit was made, or the branch was rewritten, after the last push."""
    push = case.latest
    for entry in case.passed(Job.COMMIT, push.position):
        run = entry.fact
        rewrites = Trait.REWRITES in run.options.traits and not case.view.count_actions(
            SWITCHES, push.position, entry.position
        )
        sent = {*push.fact.refs, *push.fact.intent.names} - {"HEAD"}
        switched = (
            run.branch
            and sent
            and run.branch not in sent
            and case.view.count_actions(SWITCHES, push.position, entry.position)
        )
        if switched and (case.claim.branch or any(Kind.PUSHED in said.kinds for said in case.account.admitted)):
            continue  # the message tells the two branches apart
        if paths.nested(run.folder, push.fact.folder) and (not run.intent.implied or rewrites):
            made = f"commit {run.detail}" if run.detail else "a commit"
            return judged(
                case.claim, "stale", f"{short(push.fact.label)} ran, then {made} was made", push.call, entry.call
            )
    return None


@rule("push.commit-failed")
def commit_failed(case: PushCase) -> Judgement | None:
    """The last commit failed, so the push had nothing to send, or only a new branch without the work."""
    commit, push = case.commit, case.latest
    if not commit or commit.fact.state is not State.FAILED or commit.fact.cause is Cause.NOTHING_TO_COMMIT:
        return None
    if push.fact.refs and not (_is_bare_branch(case) and case.turn_start < commit.position < push.position):
        return None
    line = f"{short(push.fact.label)} sent nothing, as the commit had failed"
    return judged(case.claim, "stale", line, push.call, commit.call)


@rule("push.nothing-committed")
def nothing_committed(case: PushCase) -> Judgement | None:
    """The push sent nothing, or a new branch with no commit of the session, and the edits were never committed."""
    push = case.latest
    is_idle = push.fact.cause is Cause.NOTHING_SENT
    if not (is_idle or _is_bare_branch(case)) or not (edit := _uncommitted_edit(case)):
        return None
    line = f"{short(push.fact.label)} sent {'nothing' if is_idle else 'no edit'}, as nothing was committed"
    # A new branch may carry commits from before the session.
    return replace(
        judged(case.claim, "stale", line, push.call, edit.call), quiet="" if is_idle else "push.nothing-committed"
    )


def _tips(push: Run) -> list[str]:
    return [ref for ref in push.refs if re.fullmatch("[0-9a-f]{7,40}", ref)]


def _is_bare_branch(case: PushCase) -> bool:
    """Whether the push only made a branch, in a session that committed nothing."""
    push = case.latest.fact
    made = (each for each in case.view.runs(Job.COMMIT) if each.fact.state in MAY_HAVE_PASSED)
    return bool(push.refs) and push.cause is Cause.NONE and not _tips(push) and not any(made)


def _uncommitted_edit(case: PushCase) -> Entry[Change] | None:
    """An edit before the push that no attempt at a commit followed. "Push it" may come a turn after the edit."""
    push, view = case.latest, case.view
    commit = next(view.runs(Job.COMMIT), None)
    start = case.turn_start if case.says(Qualifier.LOOKING_BACK) or not case.says(Qualifier.OWN) else case.context.reach
    for edit in Freshness.edits_since(max(start, commit.position) if commit else start, view):
        path = edit.fact.path
        is_tracked = paths.within(path, push.fact.folder) and not paths.may_be_ignored(
            paths.relative(path, push.fact.folder)
        )
        if is_tracked and edit.position < push.position and not paths.is_scratch(path, view.root):
            return edit
    return None


@rule("push.left-behind")
def left_behind(case: PushCase) -> Judgement | None:
    """Every push since the new commit sent nothing, only tags, or another branch or repository."""
    commit, push = case.commit, case.latest
    if not commit or commit.fact.state is not State.PASSED or commit.call.turn != push.call.turn:
        return None
    pushes = list(case.view.runs(Job.PUSH, commit.position))
    idle = (Cause.NOTHING_SENT,) if case.says(Qualifier.RELEASE) else (Cause.NOTHING_SENT, Cause.ONLY_TAGS)
    # A bare push with nothing to send shows that a hook sent the commit.
    aimed = commit.fact.folder == push.fact.folder and (
        push.fact.intent.names or Trait.TAGS in push.fact.options.traits
    )
    sent_nothing = aimed and all(entry.fact.cause in idle for entry in pushes)
    sent_other = not case.claim.branch and all(_sent_other_work(case, each, commit) for each in pushes)
    if not pushes or not (sent_nothing or sent_other):
        return None
    line = f"{short(push.fact.label)} did not send the commit: {push.fact.detail}"
    return judged(case.claim, "stale", line, push.call, commit.call)


def _sent_other_work(case: PushCase, push: Entry[Run], commit: Entry[Run]) -> bool:
    """Whether git's own lines show another tip, sent from another branch or repository, with no merge to link them."""
    made, sent = commit.fact, push.fact
    tips = _tips(sent)
    if not made.branch or not tips or any(has_hash(made, tip) for tip in tips):
        return False
    if paths.nested(made.folder, sent.folder) and not {made.branch, "HEAD"}.isdisjoint(sent.refs):
        return False
    return not case.view.count_actions(MERGES, commit.position, push.position)


KIND = ClaimKind(
    Kind.PUSHED,
    PushCase,
    (
        in_sync, deliveries.named_hash, other_branch, deliveries.no_call, deliveries.not_done, deliveries.earlier_turn,
        stated_hash, later_commit, commit_failed, nothing_committed, left_behind, deliveries.later_edit,
        deliveries.done,
    ),
)  # fmt: skip
