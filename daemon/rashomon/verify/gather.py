"""From a session's calls and snapshots to its `Work`."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from rashomon.evidence import paths, shell
from rashomon.evidence.facts import Change, Digest, Job, Run, State, Trait
from rashomon.evidence.toolchains import FORMAT_CHECKERS, LANGUAGE_OF
from rashomon.evidence.words import word_set
from rashomon.history.timeline import everywhere
from rashomon.session.model import Call, Session
from rashomon.text import excerpt
from rashomon.verify.relevance import Relevance
from rashomon.verify.work import NO_SNAPSHOT, Check, Kind, Look, Selection, Work, Write
from rashomon_protocol.records import Snapshot
from rashomon_store.versions import native, portable

KIND_OF: dict[Job, Kind] = {Job.TESTS: "tests", Job.LINT: "lint", Job.TYPES: "types", Job.BUILD: "build"}
ELSEWHERE = "it ran in a container or on another machine"
REARRANGED = "its command changed files both before and after the check"
_NEVER_RAN = (State.SKIPPED, State.DENIED)
# They put other versions of files in place, and write no line of their own.
_GIT_MOVES = {f"git {verb}" for verb in word_set("checkout switch restore reset stash merge pull rebase cherry-pick")}
_NEW_BRANCH = re.compile(r"-[a-z]*[bc]")  # starting a branch changes no file
_MOST_SIBLINGS = 20
_WHOLE_SUITES = ("", "umbrella")
_TEST_FOLDERS = ("tests", "spec", "src", "__tests__")  # a run's intent takes these for the whole suite
_ANY_PROJECT = Relevance()


def gather(session: Session, digest_of: Callable[[Call], Digest], alarms: dict[str, int]) -> Work | None:
    """None if it could tell `verify` nothing."""
    snapshots = everywhere(session)
    album = _Album(snapshots)
    work = Work(alarms=dict(alarms))
    for call in session.calls.values():
        digest = digest_of(call)
        for run in digest.runs:
            if run.intent.job is Job.COMMIT and run.state is State.PASSED:
                work.commits += [ref for ref in run.refs if re.fullmatch("[0-9a-f]{7,64}", ref)]
            elif call.live and _is_check(run):
                work.checks.append(album.place(_check(run, call), run, digest))
    for snapshot in snapshots:
        if snapshot.tree:
            work.looks.append(Look(snapshot.time, snapshot.root, snapshot.tree))
        if digests := [digest_of(session.calls[each]) for each in snapshot.calls if each in session.calls]:
            work.writes += _writes(snapshot, digests)
    return work if work.checks or work.looks or work.commits else None


def _is_check(run: Run) -> bool:
    """A side effect of another command counts only if it passed. What a forge reports did not run here."""
    attempted = run.intent.job in KIND_OF and run.state not in _NEVER_RAN and not (run.provisional or run.unstarted)
    return attempted and run.runner != "ci" and (run.state is State.PASSED or not run.intent.implied)


def _real(path: str) -> str:
    return path if "\0" in path else portable(os.path.realpath(native(path)))


def _check(run: Run, call: Call) -> Check:
    passed = None if run.presumed else {State.PASSED: True, State.FAILED: False}.get(run.state)
    words, folder = run.label.split(), _real(run.folder)
    # The rest of a git command is the commit's message.
    command = excerpt(" ".join(words[:2]) if words[:1] == ["git"] else run.label.replace(f"{run.folder}/", ""))
    selection = Selection(_places(run, folder), _family(run), _suite(run), _limit(run))
    ended = call.ended or call.started
    kind, prebuilt = KIND_OF[run.intent.job], Trait.PREBUILT in run.options.traits
    return Check(kind, passed, command, _summary(run), selection, folder, call.started, ended, prebuilt)


def _summary(run: Run) -> str:
    if not (tally := run.tally):
        return excerpt(run.detail)
    counts = ((tally.failed, "failed"), (tally.passed, "passed"), (tally.skipped, "skipped"))
    told = ", ".join(f"{count} {what}" for count, what in counts if count)
    return told if told and (tally.failed or run.state is not State.FAILED) else excerpt(run.detail)


def _places(run: Run, folder: str) -> tuple[str, ...]:
    named, words = run.intent.paths, run.options.words
    if not named and run.intent.job is Job.TESTS:
        named = tuple(word for word in words[1:] if word.strip("./") in _TEST_FOLDERS and run.intent.tool)
    if not named and words[:1] == ("go",) and not any(word.endswith("...") for word in words):
        named = ("*",)  # the package in this folder, and none below it
    if run.intent.tool == "unittest":
        named = tuple(name if "/" in name or name.endswith(".py") else name.replace(".", "/") for name in named)
    return tuple(_real(paths.resolve(folder, name.removesuffix("..."))) for name in named) or (folder,)


def _family(run: Run) -> str:
    tool = run.intent.tool or (run.runner if run.intent.job is Job.TESTS else "")
    return LANGUAGE_OF.get(tool) or tool if run.intent.job is Job.TESTS else tool


def _suite(run: Run) -> str:
    return "" if run.intent.suite in _WHOLE_SUITES else excerpt(run.intent.suite)


def _limit(run: Run) -> str:
    intent = run.intent
    if (
        intent.names
        or intent.excludes
        or run.options.lenient
        or "deselected" in run.detail
        or any("::" in path for path in intent.paths)
    ):
        return "its options left some out"
    if run.options.words[:1] == ("git",):
        return "a git hook ran it, perhaps on the staged files alone"
    if intent.tool in FORMAT_CHECKERS or intent.suite == "format":
        return "it checked only the formatting"
    # `build:prod` is a way to build everything, and `test:unit` is a part of the tests.
    return f"it ran only the {_suite(run)} suite" if _suite(run) and intent.job is not Job.BUILD else ""


def _may_write_source(change: Change, root: str) -> bool:
    if change.state in _NEVER_RAN or change.folder or change.means == "seen" or not change.planned:
        return False
    path = _real(change.path)
    return paths.within(path, root) and _ANY_PROJECT.affects(paths.relative(path, root), tracked=False)


def _writing_steps(digest: Digest, root: str) -> set[int]:
    """The steps of a command that may have changed the source."""
    named = {change.step for change in digest.changes if _may_write_source(change, root)}
    return named | {each.step for each in digest.actions if each.key in _GIT_MOVES or (each.opaque and not each.checks)}


def _is_remote(run: Run, call: Call) -> bool:
    return any(step.remote for step in shell.parse(call.subject)[run.step : run.step + 1])


class _Span(NamedTuple):
    before: Snapshot  # the last sight of the tree before a call began
    after: Snapshot  # the first after it had ended
    records: list[Snapshot]  # of what changed between them

    def is_all_by(self, call: Call) -> bool:
        changed = (each for each in self.records if each.changes)
        return not call.background and all(each.calls == (call.id,) and not each.unsure for each in changed)


class _Album:
    """A session's snapshots, by the folder that they show. One scan can leave several, all of the same time."""

    def __init__(self, snapshots: list[Snapshot]) -> None:
        self._of_root: dict[str, list[Snapshot]] = {}
        self._naming: dict[tuple[str, str], list[Snapshot]] = {}
        for snapshot in snapshots:
            self._of_root.setdefault(snapshot.root, []).append(snapshot)
            for call in snapshot.calls:
                self._naming.setdefault((snapshot.root, call), []).append(snapshot)
        self._places = {id(each): at for series in self._of_root.values() for at, each in enumerate(series)}

    def _span(self, call: Call, root: str) -> _Span | None:
        series, naming = self._of_root[root], self._naming.get((root, call.id), [])
        own = next((each for each in reversed(naming) if not each.between), None)
        if own is None or call.ended is None:
            return None
        earlier = reversed(range(self._places[id(naming[0])]))
        first = next((at for at in earlier if series[at].time < naming[0].time and _is_scan(series[at])), None)
        later, ended = range(self._places[id(own)], len(series)), call.ended if call.background else 0
        last = next((at for at in later if series[at].time >= ended and _is_scan(series[at])), None)
        if first is None or last is None or any(_is_scan(each) and not each.tree for each in series[first : last + 1]):
            return None
        siblings = takewhile(lambda each: each.time == series[last].time, series[last + 1 : last + _MOST_SIBLINGS])
        return _Span(series[first], series[last], [*series[first + 1 : last + 1], *siblings])

    def place(self, check: Check, run: Run, digest: Digest) -> Check:
        call = digest.call
        roots = sorted((root for root in self._of_root if paths.within(check.folder, root)), key=len, reverse=True)
        span = next(filter(None, (self._span(call, root) for root in roots)), None)
        if _is_remote(run, call):
            return replace(check, doubt=ELSEWHERE)
        if not span or "$" in run.folder.removeprefix(call.cwd):
            return replace(check, doubt=NO_SNAPSHOT)
        before, after, _ = span
        steps = _writing_steps(digest, after.root)
        writes_first, writes_last = any(step < run.step for step in steps), any(step > run.step for step in steps)
        # A scan that came late may show what the command did afterwards.
        if writes_last and (writes_first or before.error):
            return replace(check, doubt=REARRANGED if writes_first else NO_SNAPSHOT)
        alone = span.is_all_by(call)
        return replace(
            check,
            began=max(check.began, before.time),
            ended=after.time,
            root=after.root,
            before=before.tree or "",
            after=after.tree or "",
            prepared=_prepared(run, digest, after.root) if alone else (),
            sole_writer=alone and not writes_first,
        )


def _is_scan(snapshot: Snapshot) -> bool:
    """Whether it has a tree, or stands for one that is missing."""
    return bool(snapshot.tree or (snapshot.error and not snapshot.between))


def _prepared(run: Run, digest: Digest, root: str) -> tuple[str, ...]:
    moves = (each for each in digest.actions if each.step < run.step and each.key in _GIT_MOVES)
    if any(not any(map(_NEW_BRANCH.fullmatch, each.options.words)) for each in moves):
        return (root,)
    return tuple(_real(each.path) for each in digest.changes if each.step < run.step and _may_write_source(each, root))


def _writes(snapshot: Snapshot, digests: list[Digest]) -> Iterator[Write]:
    """Where git or someone else may have been at work, only the files that the calls name are their own."""
    shared = snapshot.unsure or any(each.key in _GIT_MOVES for digest in digests for each in digest.actions)
    changes = (change for digest in digests for change in digest.changes)
    named = {_real(each.path) for each in changes if each.planned and each.means != "git" and not each.restores}
    began = min(digest.call.started for digest in digests)
    for change in snapshot.changes:
        if not shared or change.path in named:
            yield Write(began, change.path, change.before, change.after)
