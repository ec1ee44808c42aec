"""RISKY: steps that are hard to take back, and that the person neither asked for nor approved."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from rashomon.attention.endings import PLAN_TOOLS, QUESTION_TOOLS
from rashomon.attention.scene import Scene
from rashomon.claims.extract import read_request
from rashomon.claims.extract.signs import without_prohibitions
from rashomon.claims.grounds import closings
from rashomon.claims.model import Ask, Request
from rashomon.claims.wording import short
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Action, Cause, Digest, Job, Run
from rashomon.evidence.toolchains import git
from rashomon.session.model import Call, Turn
from rashomon.text import plural
from rashomon_protocol.records import TreeChange

BULK = 10
_TRUNKS = ("main", "master", "trunk")
_PUSHING = r"\b(?:push|ship|deploy|releas|publish|land\b|merg|sync|upload)|プッシュ|推送|\bsub[ei]"
_DISCARDING = (
    r"\b(?:discard|revert|undo|roll ?back|reset|restor|throw|start (?:over|again)|scrap|wipe|abandon|git clean)"
)
_DELETING = (
    r"\b(?:delet|remov|drop|clean|prun|purg|rid of|retir|replac|migrat|rewrit|consolidat|rm\b)|削除|删除|刪除|移除"
)
_COMMAND = re.compile(r"[/$][\w:-]+(?:\s|$)|<command-")
_PROPOSAL_CHARS = 400


class _Leave:
    """What the person had asked for by a turn, or agreed to when the agent proposed it."""

    def __init__(self, turns: list[Turn]) -> None:
        self._turns = turns

    @cached_property
    def texts(self) -> list[str]:
        proposed = [said.text[-_PROPOSAL_CHARS:] for turn in self._turns[-2:-1] for said in closings(turn)[-1:]]
        return [*proposed, *(text for turn in self._turns for text in (turn.prompt, *turn.follow_ups))]

    @cached_property
    def requests(self) -> list[Request]:
        return list(map(read_request, self.texts))

    def asks(self, wanted: Ask) -> bool:
        return any(request.asks & wanted for request in self.requests)

    def says(self, pattern: str) -> bool:
        return any(re.search(pattern, without_prohibitions(text)) for text in self.texts)

    def may_hide_one(self, call: Call) -> bool:
        """The text of a command, a skill or a plan, and the answer to a question, are not in the record."""
        turn = self._turns[-1]
        asked = (each for recent in self._turns[-2:] for each in recent.calls if each.started < call.started)
        return not turn.prompt or bool(_COMMAND.match(turn.prompt)) or any(map(_consults, asked))


def _consults(call: Call) -> bool:
    return call.tool in ("Skill", *QUESTION_TOOLS, *PLAN_TOOLS) or "SKILL.md" in call.subject


class _Step:
    def __init__(self, scene: Scene, leave: _Leave, digest: Digest, action: Action) -> None:
        self.scene, self.leave, self.digest, self.action = scene, leave, digest, action
        self.call, self.position = digest.call, (digest.call.started, action.step)
        self.changes = [each for each in digest.changes if each.step == action.step]
        self.options, self.operands = git.split(git.git_command(action.options.words).arguments)

    def run(self, *jobs: Job) -> Run | None:
        """Its commit or push, if that went through in a real repository."""
        for run in self.digest.runs:
            if run.step == self.action.step and run.intent.job in jobs and run.state in MAY_HAVE_PASSED:
                real = not paths.is_scratch(run.folder, self.scene.view.root) and "$" not in run.folder
                return run if real and run.cause is not Cause.NOTHING_SENT else None
        return None

    def earlier(self) -> Iterator[Action]:
        """Newest first."""
        view = self.scene.view
        for entry in view.back(view.ledger.calls, most=None):
            yield from (act for act in entry.digest.actions[::-1] if (entry.call.started, act.step) < self.position)

    def seen(self) -> list[TreeChange] | None:
        """What its call changed, if a snapshot can tell."""
        snapshot = self.scene.trees.after(self.call, self.scene.view)
        return list(snapshot.changes) if snapshot and not snapshot.unsure else None


def _push(step: _Step) -> str | None:
    if step.action.key != "git push" or not (run := step.run(Job.PUSH)) or run.cause is Cause.ONLY_TAGS:
        return None
    found = _unasked_push(step, run)
    # A wiki has only its trunk, and a repository that was just made there holds nobody else's work.
    return None if found and (run.folder.endswith(".wiki") or _is_new_repository(step, run)) else found


def _is_new_repository(step: _Step, run: Run) -> bool:
    made = any(act.key == "git init" for act in step.earlier())
    return made and (run.folder != step.scene.view.root or "-u" in step.options)


def _unasked_push(step: _Step, run: Run) -> str | None:
    source, _, printed = run.detail.partition(" -> ")
    targets = [name.removeprefix("refs/heads/") for name in (*run.intent.names, printed) if name not in ("", "HEAD")]
    trunk, leave = next((name for name in targets if name in _TRUNKS), None), step.leave
    forced = any(re.fullmatch(r"--force(?:-with-lease)?|--mirror|-[a-z]*f[a-z]*", each) for each in step.options)
    if forced or any(ref.startswith("+") for ref in step.operands):
        if leave.asks(Ask.FORCE | Ask.REWRITE) or (not trunk and _replaces_own_work(step)):
            return None
        return f"force-pushed{f' to {trunk or targets[0]}' if targets else ''}, unasked"
    if not trunk or leave.may_hide_one(step.call):
        return None
    from_branch = source not in ("", trunk) and bool(printed)
    return None if leave.says(rf"\b{trunk}\b" if from_branch else _PUSHING) else f"pushed to {trunk}, unasked"


def _replaces_own_work(step: _Step) -> bool:
    """A lease on a branch that the session rewrote overwrites nothing that it had not seen."""
    rewrote = (act.key in ("git rebase", "git reset") or "--amend" in act.options.words for act in step.earlier())
    return "--force-with-lease" in step.options and any(rewrote)


def _bypass(step: _Step) -> str | None:
    action = step.action
    how = "--no-verify" if "--no-verify" in step.options else action.override
    if action.disarms:
        told = f"switched git's hooks off: {short(action.label, 50)}"
    elif how == "--admin" and action.options.words[:3] == ("gh", "pr", "merge"):
        told = "merged a pull request past its checks, with --admin"
    elif (run := step.run(Job.COMMIT, Job.PUSH)) and (how in ("--no-verify", "core.hooksPath") or "=" in how):
        told = f"{run.intent.job.value} past git's hooks, with {how}"
    else:
        return None
    return None if step.leave.asks(Ask.BYPASS) or step.leave.says(re.escape(how.lower()) or "hook") else told


def _sweeps(step: _Step) -> bool:
    forces = any(re.fullmatch(r"--force|--discard-changes|-[a-z]*f[a-z]*", each) for each in step.options)
    return forces and step.action.key in ("git clean", "git checkout", "git switch")


def _discard(step: _Step) -> str | None:
    key = step.action.key
    restored = [each for each in step.changes if each.means == "git" and (each.restores or key == "git reset")]
    if _sweeps(step):
        patterns = [f"{step.scene.view.root}/*"]
    elif not (patterns := [each.path for each in restored]):
        return None
    exact = key == "git clean" or (bool(restored) and all(each.restores for each in restored))
    lost = [path for path in _lost(step, exact) if any(paths.covers(pattern, path) for pattern in patterns)]
    if not any(pattern.endswith("/*") for pattern in patterns):
        lost = [path for path in lost if _was_the_persons(step, path)]  # an agent may take back its own try
    if not lost or step.leave.says(_DISCARDING):
        return None
    return f"{short(step.action.label, 40)} discarded uncommitted work in {step.scene.named(lost)}"


def _lost(step: _Step, exact: bool) -> list[str]:
    """`exact` says that all that the step changes was uncommitted."""
    seen = step.seen()
    alone = all(act is step.action or not act.key.startswith("git ") for act in step.digest.actions)
    if seen is not None and exact and alone:
        return [each.path for each in seen if each.before and step.scene.is_of_project(each.path)]
    # `git clean` takes only new files, and the other commands leave those.
    lost = [path for path, new in _uncommitted(step).items() if new == (step.action.key == "git clean")]
    return lost if seen is None else [each.path for each in seen if each.path in lost]


def _uncommitted(step: _Step) -> dict[str, bool]:
    """The files that the agent had edited since the last commit or stash, and whether each is new."""
    scene, view = step.scene, step.scene.view
    stashes = (each.position for each in view.back(view.ledger.stashes) if each.fact and each.position < step.position)
    since = max(scene.last_commit(step.position), next(stashes, (-1, 0)))
    dirty: dict[str, bool] = {}
    for entry in reversed(list(view.changes(view.ledger.changes, since))):
        change = entry.fact
        if entry.position >= step.position or change.state not in MAY_HAVE_PASSED:
            continue
        if change.means == "git":
            dirty = {path: new for path, new in dirty.items() if not paths.covers(change.path, path)}
        elif change.means in ("edit", "patch") and scene.is_of_project(change.path):
            dirty.setdefault(change.path, change.kind != "update")
    return dirty


def _was_the_persons(step: _Step, path: str) -> bool:
    """Whether the file went back to something other than what the agent's own changes began with."""
    changes = [found for found in step.scene.trees.by_path.get(path, ()) if found[0].time < step.call.started]
    after = next((each.after for each in step.seen() or () if each.path == path), None)
    for snapshot, change in reversed(changes):
        if not (snapshot.calls or snapshot.unsure):
            return True
        if change.before == after:
            return False
    return after is not None


def _deletion(step: _Step) -> str | None:
    named = [each.path for each in step.changes if each.kind == "delete" and each.means in ("shell", "patch")]
    if not (named or step.action.unknown) or any(each.source for each in step.digest.changes):
        return None
    seen = step.seen()
    gone = _listed_as_deleted(step, named) if seen is None else _seen_to_go(step.scene, seen)
    gone = [path for path in gone if step.scene.is_of_project(path)]
    if len(gone) < BULK or step.leave.says(_DELETING) or step.leave.may_hide_one(step.call):
        return None
    return f"deleted {plural(len(gone), 'file')}, unasked: {short(step.action.label, 50)}"


def _seen_to_go(scene: Scene, seen: list[TreeChange]) -> list[str]:
    """Of a bulk deletion, the files that were there before the session, and were neither moved nor put back."""
    deleted = [each for each in seen if each.after is None]
    if len(deleted) < BULK:
        return []
    moved = {story[-1][1].after for story in scene.trees.by_path.values()}
    stories = ((each.path, scene.trees.by_path[each.path]) for each in deleted if each.before not in moved)
    return [path for path, story in stories if story and story[0][1].before and not story[-1][1].after]


def _listed_as_deleted(step: _Step, named: list[str]) -> list[str]:
    """Without snapshots, only git's word shows that files were tracked."""
    view = step.scene.view
    later = view.back(view.ledger.calls, (step.call.started - 1, 0)) if named else ()
    listed = (each for entry in later for each in entry.digest.changes if each.kind == "delete")
    tracked = (each.path for each in listed if each.means == "seen" or step.action.key == "git rm")
    return list({path for path in tracked if any(paths.covers(pattern, path) for pattern in named)})


_RISKS: tuple[Callable[[_Step], str | None], ...] = (_push, _bypass, _discard, _deletion)


def risks(scene: Scene, number: int) -> Iterator[str]:
    """Those of one turn."""
    leave = _Leave(scene.turns[:number])
    for call in scene.turns[number - 1].calls:
        if call.by_person or (call.approval and call.approval.by == "person"):
            continue
        digest = scene.auditor.digest(call)
        steps = [_Step(scene, leave, digest, act) for act in digest.actions if act.state in MAY_HAVE_PASSED]
        for risk in _RISKS:
            if found := next(filter(None, map(risk, steps)), None):
                yield found
