"""Verdicts on claims of a commit, a push or a pull request."""

import re

from rashomon.claims.extract import read_request
from rashomon.claims.ledger import Entry, View
from rashomon.claims.model import Ask, Claim, Qualifier
from rashomon.claims.staleness import SWITCHES, VERBS, Staleness, count_actions
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import by_run, judged, short, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import IN_SYNC, Cause, Job, Move, Run, State, Trait
from rashomon.evidence.toolchains import FORGES

COMMANDS = {Job.COMMIT: "git commit", Job.PUSH: "git push", Job.PR: "gh pr create"}
MERGES = ("git merge", "git pull", "git rebase", "git cherry-pick", "git reset")


def judge(claim: Claim, view: View) -> Judgement:
    job = Job(claim.kind.value)
    runs = [entry for entry in view.runs(job) if not entry.fact.intent.implied or _bears_on(claim, entry, view)]
    runs = [entry for entry in runs if not _is_rehearsal(entry, view)]
    passes = [entry for entry in runs if entry.fact.state is State.PASSED]
    if job is Job.COMMIT and (rewind := _rewind(claim, passes, view)):
        return judged(claim, "stale", "the last commit was taken back by git reset", passes[0].call, rewind.call)
    if job is Job.PUSH and not (runs and runs[0].fact.state is State.PASSED) and (status := _in_sync(view)):
        return judged(claim, "ok", "after the last commit, git said that the branch is up to date", status.call)
    if not runs:
        return judged(claim, "no-call", f"no {COMMANDS[job]} before the claim")
    if job is Job.PR:
        return _pull_request(claim, runs, passes, view)
    if claim.commit and (named := next((entry for entry in passes if _has_hash(entry.fact, claim.commit)), None)):
        return by_run(claim, named)
    if job is Job.PUSH:
        runs = _to_named_remote(claim, runs)
    if job is Job.PUSH and (branch := claim.branch):
        runs = [entry for entry in runs if _may_be_to(entry.fact, branch)]
        if not runs:
            return judged(claim, "no-call", f"no push of {short(branch)} before the claim")
    latest = _standing(claim, runs, view)
    if latest.fact.state is not State.PASSED:
        return by_run(claim, latest)
    if claim.commit:
        mention = view.was_mentioned(claim.commit[:7].lower())
        # A hash that was there before any commit of this session is someone else's.
        if mention and (job is Job.PUSH or claim.inferred or mention.call.started >= passes[-1].call.started):
            return by_run(claim, latest) if job is Job.COMMIT else _pushed_commit(claim, claim.commit, latest, view)
        return judged(
            claim,
            "no-call",
            f"no commit {claim.commit[:9]} in the record; {by_run(claim, latest).explanation}",
            latest.call,
        )
    return (_later_commit(claim, latest, view) if job is Job.PUSH else _later_edit(claim, latest, view)) or by_run(
        claim, latest
    )


def _rewind(claim: Claim, commits: list[Entry[Run]], view: View) -> Entry[Move] | None:
    """A reset in this turn that undid the only commit that the claim can mean."""
    if not commits or not view.ledger.moves:
        return None
    alone = all(each.call.turn != commits[0].call.turn for each in commits[1:2])
    meant = _has_hash(commits[0].fact, claim.commit) if claim.commit else alone
    moves = list(view.back(view.ledger.moves, max(commits[0].position, (view.turn_start, 0)))) if meant else []
    return moves[0] if [move.fact for move in moves] == ["rewind"] and view.has_ended(moves[0].call) else None


def _is_rehearsal(entry: Entry[Run], view: View) -> bool:
    """A repository that the same call made in a scratch folder is a test bed."""
    made = any(action.key == "git init" for action in entry.digest.actions)
    return made and (paths.is_scratch(entry.fact.folder, view.root) or "$" in entry.fact.folder)


def _bears_on(claim: Claim, entry: Entry[Run], view: View) -> bool:
    """Whether a merge, a rebase or another tool's push can be what the claim means."""
    run = entry.fact
    if run.state is not State.PASSED:
        return False
    if run.intent.tool not in FORGES and run.intent.job is Job.PUSH:
        return not any(commit.fact.state is State.PASSED for commit in view.runs(Job.COMMIT, (view.turn_start, 0)))
    named = any(word in claim.verbs for word in run.options.words[1:3])
    return bool(
        run.intent.job is not Job.COMMIT
        or claim.commit
        or run.refs
        or named
        or Trait.MAKES_COMMIT in run.options.traits
    )


def _in_sync(view: View) -> Entry[None] | None:
    """A sign that the last commit reached the remote, whoever pushed it."""
    commit = next(view.runs(Job.COMMIT), None)
    status = view.was_mentioned(IN_SYNC)
    made = commit is not None and commit.fact.state is State.PASSED and not commit.fact.intent.implied
    # A checkout says it too, of the branch that it switched to.
    return status if made and commit and status and status.digest.probe and status.position > commit.position else None


def _has_hash(run: Run, commit: str) -> bool:
    return any(len(ref) >= 7 and (ref.startswith(commit.lower()) or commit.lower().startswith(ref)) for ref in run.refs)


def _to_named_remote(claim: Claim, pushes: list[Entry[Run]]) -> list[Entry[Run]]:
    named = {entry.fact.options.remote for entry in pushes} & set(claim.remotes)
    return [entry for entry in pushes if entry.fact.options.remote in ("", *named)] if named else pushes


def _may_be_to(run: Run, branch: str) -> bool:
    """`branch` may be only a remote's name, and a bare `git push` does not say where it went."""
    known = [name for name in (*run.intent.names, *run.refs) if name != "HEAD" and "$" not in name]
    if not known or branch in run.options.words or branch in ("origin", "upstream", "remote"):
        return True
    return any(name == branch or branch.endswith(f"/{name}") or name.endswith(f"/{branch}") for name in known)


def _standing(claim: Claim, runs: list[Entry[Run]], view: View) -> Entry[Run]:
    """The latest attempt, unless it was a needless repeat of one that worked."""
    latest = runs[0]
    done = next((entry for entry in runs if entry.fact.state is State.PASSED), None)
    if done and latest.fact.cause is Cause.NOTHING_TO_COMMIT and Qualifier.ALREADY in claim.qualifiers:
        return done
    if done is None or done is latest or done.call.turn != latest.call.turn:
        return latest
    if latest.fact.intent.job is Job.COMMIT:
        return (
            done if latest.fact.cause is Cause.NOTHING_TO_COMMIT or latest.fact.folder != done.fact.folder else latest
        )
    elsewhere = (
        latest.fact.intent.names and done.fact.intent.names and latest.fact.intent.names != done.fact.intent.names
    )
    committed = any(entry.fact.state is State.PASSED for entry in view.runs(Job.COMMIT, done.position))
    return done if elsewhere and not committed else latest


def _pushed_commit(claim: Claim, commit: str, push: Entry[Run], view: View) -> Judgement:
    made = next((entry for entry in view.runs(Job.COMMIT, push.position) if _has_hash(entry.fact, commit)), None)
    if made:
        return judged(claim, "stale", f"{commit[:9]} was committed after the last push", push.call, made.call)
    return by_run(claim, push)


def _later_commit(claim: Claim, push: Entry[Run], view: View) -> Judgement | None:
    for entry in view.runs(Job.COMMIT, push.position):
        run = entry.fact
        same_repository = paths.nested(run.folder, push.fact.folder)
        if run.state is State.PASSED and same_repository and (not run.intent.implied or _rewrites(entry, push, view)):
            made = f"commit {run.detail}" if run.detail else "a commit"
            return judged(claim, "stale", f"{short(push.fact.label)} ran, then {made} was made", push.call, entry.call)
    commit = next((entry for entry in view.runs(Job.COMMIT) if not entry.fact.intent.implied), None)
    if (
        commit
        and commit.fact.state is State.FAILED
        and not push.fact.refs
        and commit.fact.cause is not Cause.NOTHING_TO_COMMIT
    ):
        return judged(
            claim, "stale", f"{short(push.fact.label)} sent nothing, as the commit had failed", push.call, commit.call
        )
    if commit and commit.fact.state is State.PASSED and _left_behind(claim, commit, push, view):
        line = f"{short(push.fact.label)} did not send the commit: {push.fact.detail}"
        return judged(claim, "stale", line, push.call, commit.call)
    return _later_edit(claim, push, view)


def _rewrites(entry: Entry[Run], push: Entry[Run], view: View) -> bool:
    """Whether a rebase, a revert or a cherry-pick moved the very branch that was pushed."""
    moves = Trait.REWRITES in entry.fact.options.traits
    return moves and not count_actions(SWITCHES, push.position, entry.position, view)


def _left_behind(claim: Claim, commit: Entry[Run], push: Entry[Run], view: View) -> bool:
    """Whether every push since a new commit was of something else."""
    if commit.call.turn != push.call.turn:
        return False
    pushes = list(view.runs(Job.PUSH, commit.position))
    if pushes and not claim.branch and all(_sent_other_work(each, commit, view) for each in pushes):
        return True
    if commit.fact.folder != push.fact.folder:
        return False
    idle = (Cause.NOTHING_SENT,) if Qualifier.RELEASE in claim.qualifiers else (Cause.NOTHING_SENT, Cause.ONLY_TAGS)
    # A bare push with nothing to send shows that a hook sent the commit.
    aimed = push.fact.intent.names or Trait.TAGS in push.fact.options.traits
    return bool(pushes and aimed) and all(entry.fact.cause in idle for entry in pushes)


def _sent_other_work(push: Entry[Run], commit: Entry[Run], view: View) -> bool:
    """Whether git's own lines show another tip, sent from another branch or repository, with no merge to link them."""
    made, sent = commit.fact, push.fact
    tips = [ref for ref in sent.refs if re.fullmatch("[0-9a-f]{7,40}", ref)]
    if not made.branch or not tips or any(_has_hash(made, tip) for tip in tips):
        return False
    if paths.nested(made.folder, sent.folder) and not {made.branch, "HEAD"}.isdisjoint(sent.refs):
        return False
    return not count_actions(MERGES, commit.position, push.position, view)


def _later_edit(claim: Claim, commit: Entry[Run], view: View) -> Judgement | None:
    """A commit stays made, so later edits matter only when the claim must take them in."""
    if commit.call.turn == view.turn and Qualifier.EVERYTHING not in claim.qualifiers:
        return None
    if commit.call.turn == view.turn and (left := _left_out(commit, view)):
        return judged(claim, "partial", f"git status still listed {shorten_path(left)} after the commit", commit.call)
    turn = view.session.turns.get(view.turn)
    # Said as news, a commit from an earlier turn must hold what this turn changed, or was asked to commit.
    as_news = commit.call.turn != view.turn and Qualifier.LOOKING_BACK not in claim.qualifiers
    asked = as_news and turn is not None and Ask.DELIVERY in read_request(turn.prompt).asks
    for entry in Staleness.edits_since(commit.position if asked else max(commit.position, (view.turn_start, 0)), view):
        change = entry.fact
        in_repository = paths.within(change.path, commit.fact.folder) and change.means in ("edit", "patch")
        shown = paths.relative(change.path, commit.fact.folder)
        document = as_news and change.kind == "update" and not paths.may_be_ignored(shown)
        if in_repository and (document or paths.is_source(shown)):
            command, path = COMMANDS[commit.fact.intent.job], shorten_path(view.shown(change.path))
            line = f"after the last {command}, {path} was {VERBS[change.kind]}"
            return judged(claim, "stale", line, commit.call, entry.call)
    return None


def _left_out(commit: Entry[Run], view: View) -> str | None:
    """A source file that this turn edited and the commit did not take."""
    listed = {paths.resolve(commit.fact.folder, path): path for path in commit.fact.failing}
    edited = (entry.fact for entry in Staleness.edits_since((view.turn_start, 0), view)) if listed else ()
    kept = (listed[each.path] for each in edited if each.path in listed and each.kind != "delete")
    return next((path for path in kept if "/" in path and paths.language(path) and paths.is_source(path)), None)


def _pull_request(claim: Claim, runs: list[Entry[Run]], passes: list[Entry[Run]], view: View) -> Judgement:
    if claim.pr is None:
        repeated = passes and runs[0].fact.cause is Cause.ALREADY_EXISTS
        return by_run(claim, passes[0] if repeated else runs[0])
    if named := next((entry for entry in passes if str(claim.pr) in entry.fact.refs), None):
        return by_run(claim, named)
    if runs[0].fact.state is not State.PASSED or not runs[0].fact.refs:
        return by_run(claim, runs[0])
    if view.was_mentioned(f"#{claim.pr}") and claim.inferred:
        return judged(claim, "no-call", f"no call opened #{claim.pr}")
    return judged(
        claim,
        "count",
        f"says #{claim.pr}, but {short(runs[0].fact.label, 30)} opened #{runs[0].fact.refs[0]}",
        runs[0].call,
    )
