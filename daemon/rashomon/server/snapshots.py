"""When snapshots are taken, and what a hook waits for.

A scan starts once its hook has been answered, while the model thinks. The next call that may write
waits for it, up to its own deadline. Each project's scans run in order, one at a time.
"""

import logging
import math
import os
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

import trio
from msgspec.structs import replace

from rashomon.config import Config
from rashomon.evidence.paths import within
from rashomon.history import access, places, reach
from rashomon.history.authorship import Ledger, Occasion, Writer, may_write
from rashomon.history.places import real
from rashomon.history.project import checkouts, common_folder
from rashomon.history.questions import FAILED, Copies, Copy, Failure, Scan, Scope, Sight
from rashomon.record.installation import agent_homes
from rashomon.record.project import find_root
from rashomon.server.live import LiveSession
from rashomon.server.snapshot_link import Worker
from rashomon.session.model import Session
from rashomon_protocol.calls import ToolKind
from rashomon_protocol.hooks import Hook, Phase
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Snapshot
from rashomon_store import blobs
from rashomon_store.journal import SessionKey
from rashomon_store.versions import native, portable

log = logging.getLogger(__name__)

MISSED = "missed: the event reached the daemon after the agent had gone on"
_QUICK_SCAN_SECONDS = 0.05  # without hints, a call waits for a look at the project only if it is this quick
_MOST_PARKED = 64
_MOST_ASIDES = 32  # for one session in one turn


class _Project:
    def __init__(self, root: str) -> None:
        self.root = root
        self.jobs: deque[_Job] = deque()
        self.latest = Sight()
        self.generation = -1  # of the worker that saw `latest`


class _Job:
    def __init__(self, track: "_Track", occasion: Occasion) -> None:
        self.track, self.occasion = track, occasion
        self.done = trio.Event()
        self.overran = False  # a hook has already waited for it in vain


class _Track:
    def __init__(self, live: LiveSession, project: _Project, aside: bool = False) -> None:
        self.live, self.project = live, project
        self.repository = common_folder(native(project.root))
        is_worktree = self.repository not in ("", native(f"{project.root}/.git"))
        self.ledger = Ledger(project.root, portable(self.repository) if is_worktree else None, aside)
        self.asides: dict[str, _Track] = {}  # the repository's other checkouts that the session works in, by root
        self.resumed = False
        self.last_job: _Job | None = None

    @property
    def busy(self) -> bool:
        return bool(self.ledger.writers or self.ledger.background)

    def remember(self, snapshot: Snapshot) -> None:
        if not self.ledger.aside:
            self.live.remember(snapshot)
        elif os.path.lexists(native(f"{self.project.root}/.git")):  # removing a worktree is no edit of its files
            self.live.remember(replace(snapshot, aside=True))


class Snapshotter:
    def __init__(self, data: DataDir) -> None:
        self._data = data
        self._worker = Worker(data.blobs)
        self._private = tuple(portable(os.path.realpath(path)) for path in (data.root, *agent_homes(data).values()))
        self._tracks: dict[SessionKey, _Track] = {}
        self._parked: dict[SessionKey, Ledger] = {}  # of sessions that left memory in the middle of a call
        self._projects: dict[str, _Project] = {}
        self._start, self._to_start = trio.open_memory_channel[_Project](math.inf)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._worker.run)
            async for project in self._to_start:
                nursery.start_soon(self._work, project)

    async def before_reply(self, live: LiveSession, hook: Hook, stamp: int, deadline: float) -> None:
        starts_writing = hook.phase is Phase.BEFORE_CALL and may_write(hook)
        if not (starts_writing or hook.phase in (Phase.PROMPT, Phase.STOP, Phase.END)):
            return
        if not (track := self._track(live, hook)):
            return
        if starts_writing:
            for each in (track, *self._asides(track, hook, stamp)):
                await self._before_call(each, hook, stamp, deadline)
        elif hook.phase is not Phase.PROMPT:
            for each in (track, *track.asides.values()):
                if each.ledger.background or any(not writer.ended for writer in each.ledger.writers.values()):
                    self._schedule(each, hook, stamp)
                if hook.phase is Phase.END:
                    await self._wait(each.last_job, deadline)
        elif track.project.generation != self._worker.generation:
            # A first scan can take longer than a call may wait, and a prompt's hook has more time.
            with trio.move_on_at(deadline):
                await self._warm(track, stamp).done.wait()

    def after_reply(self, live: LiveSession, hook: Hook, stamp: int) -> None:
        stops_writing = hook.phase is Phase.AFTER_CALL and may_write(hook)
        if not (stops_writing or hook.phase in (Phase.START, Phase.PROMPT, Phase.NOTICE)):
            if hook.agent_id and not may_write(hook) and (track := self._tracks.get(live.key)):
                self._asides(track, hook, stamp)  # a subagent's worktree is scanned before its first write is due
            return
        if not (track := self._track(live, hook)):
            return
        if hook.phase is Phase.START:
            self._warm(track, stamp)
            return
        known = list(track.asides.values())
        reached = self._asides(track, hook, stamp)
        self._after(track, hook, stamp)
        for aside in (aside for aside in known if aside.project.root in track.asides):
            if (aside in reached or hook.call in aside.ledger.writers) if stops_writing else aside.busy:
                self._after(aside, hook, stamp)
            elif hook.phase is Phase.PROMPT:
                self._drop_aside(track, aside.project.root)

    def _after(self, track: _Track, hook: Hook, stamp: int) -> None:
        if hook.phase is Phase.AFTER_CALL:
            start_was_seen = hook.call in track.ledger.writers
            writer = self._writer(track, hook, stamp)
            writer.ended = True
            if not start_was_seen:
                writer.watched, writer.unchanged = track.ledger.skipped, ()
        if hook.phase is not Phase.NOTICE or track.ledger.background:
            self._schedule(track, hook, stamp)

    def missed(self, key: SessionKey, hook: Hook, stamp: int, config: Config) -> Snapshot | None:
        stops_writing = hook.phase is Phase.AFTER_CALL and may_write(hook)
        if not config.snapshots.enabled or not (stops_writing or hook.phase is Phase.PROMPT):
            return None
        if ledger := self._tracks[key].ledger if key in self._tracks else self._parked.get(key):
            ledger.gap |= stamp > ledger.scanned
            ledger.writers.pop(hook.call or "", None)
        root = ledger.root if ledger else _root(hook.cwd)
        return Snapshot(stamp, root, hook.turn, (hook.call,) if hook.call else (), error=MISSED)

    async def settle(self, live: LiveSession | None, deadline: float) -> None:
        with trio.move_on_at(deadline):
            for track in [] if live else list(self._all_tracks()):
                await self._catch_interrupted(track)
            jobs = [job for project in self._projects.values() for job in project.jobs]
            for job in jobs:
                if live in (None, job.track.live) and not (live and job.overran):
                    await job.done.wait()

    def release(self, key: SessionKey) -> None:
        if track := self._tracks.pop(key, None):
            for root in list(track.asides):
                self._drop_aside(track, root)
            if track.busy:
                self._peek(track)
                self._parked[key] = track.ledger
                if len(self._parked) > _MOST_PARKED:
                    del self._parked[next(iter(self._parked))]
            self._leave_if_unused(track.project)

    def _track(self, live: LiveSession, hook: Hook) -> _Track | None:
        if not live.config.snapshots.enabled:
            self.release(live.key)
            return None
        track = self._tracks.get(live.key)
        if track and track.live is not live:
            track = None
        snapshots = live.session.snapshots
        ledger = track.ledger if track else self._parked.get(live.key)
        root = ledger.root if ledger else next((s.root for s in reversed(snapshots) if s.tree), None)
        if hook.phase is Phase.PROMPT and hook.cwd and not within(real(hook.cwd), root or "/"):
            root = _root(hook.cwd)  # it was resumed in another folder
        if track and track.project.root == root:
            return track
        if not (root := root or _root(live.cwd or hook.cwd)):
            return None
        self.release(live.key)
        project = self._projects.setdefault(root, _Project(root))
        track = self._tracks[live.key] = _Track(live, project)
        if (parked := self._parked.pop(live.key, None)) and parked.root == root:
            track.ledger = parked
        return track

    def _asides(self, track: _Track, hook: Hook, stamp: int) -> list[_Track]:
        """The other checkouts that the hook's call works in. Each is snapshotted from the first such hook on."""
        present = [*map(portable, checkouts(track.repository))] if track.repository else []
        for root in track.asides.keys() - present:
            self._drop_aside(track, root)
        if len(present) < 2 or hook.phase is Phase.PROMPT:
            return []
        said = _reach(track, hook) if may_write(hook) else reach.Reach(writes=())
        named = () if said.writes == () else (*said.folders, *said.named, *hook.edits)
        roots = places.checkouts_reached([hook.cwd, *named], present) - {track.project.root}
        for root in sorted(roots - track.asides.keys()):
            if len(track.asides) < _MOST_ASIDES and not self._scope(track).forbids(native(root)):
                aside = track.asides[root] = _Track(track.live, self._projects.setdefault(root, _Project(root)), True)
                self._enqueue(aside, Occasion(Phase.BEFORE_CALL, stamp, track.live.builder.turn_of(hook)))
        return [aside for root, aside in track.asides.items() if root in roots]

    def _drop_aside(self, track: _Track, root: str) -> None:
        self._peek(aside := track.asides.pop(root))
        self._leave_if_unused(aside.project)

    def _all_tracks(self) -> Iterator[_Track]:
        return (each for track in self._tracks.values() for each in (track, *track.asides.values()))

    def _leave_if_unused(self, project: _Project) -> None:
        in_use = project.jobs or any(track.project is project for track in self._all_tracks())
        if not in_use and self._projects.get(project.root) is project:
            del self._projects[project.root]
            if self._projects:
                self._worker.leave(project.root)
            else:
                self._worker.stop()

    def _others(self, track: _Track) -> Iterator[tuple[SessionKey, Ledger, Session]]:
        known = [(other.live.key, other.ledger, other.live.session) for other in self._all_tracks()]
        known += [(key, ledger, Session(*key)) for key, ledger in self._parked.items()]
        return (each for each in known if each[0] != track.live.key)

    def _writer(self, track: _Track, hook: Hook, began: int) -> Writer:
        """Called at both ends of a call: another hook may have changed its input in between."""
        ledger = track.ledger
        edits = hook.edits if hook.tool_kind is ToolKind.EDIT and hook.edits else None
        fresh = Writer(track.live.builder.turn_of(hook), began, edits, hook.agent_id, reach=_reach(track, hook))
        fresh.places = None if edits else places.written(fresh.reach, real(hook.cwd), ledger.root)
        writer = ledger.writers.setdefault(hook.call or "", fresh)
        writer.edits = edits and tuple({*edits, *(writer.edits or ())})
        if writer.reach.writes != fresh.reach.writes:
            writer.places = None
        for _, other, _ in self._others(track):
            if beside := places.beside(writer, ledger.root, other.root):
                other.note_rival(track.live.key.id, beside)
        return writer

    async def _before_call(self, track: _Track, hook: Hook, stamp: int, deadline: float) -> None:
        ledger, said = track.ledger, _reach(track, hook)
        watched, found = False, None
        try:
            edited = [real(path) for path in hook.edits]
            new = tuple(path for path in edited if path not in ledger.held and path not in ledger.loose)
            if new:
                await self._copy(track, Copy(ledger.root, self._scope(track), ledger.tree, new), hook, stamp, deadline)
            if not await self._wait(track.last_job, deadline) or said.writes == ():
                return
            edits_loose_file = any(path in ledger.loose and path not in new for path in edited)
            watched = await self._catch_up(track, hook, stamp, deadline, edits_loose_file)
            # With no snapshot just before it, at least the files that the call names can be compared.
            held = () if watched else tuple(path for path in edited if path in ledger.held)
            if held or (said.named and not edited):
                question = Copy(ledger.root, self._scope(track), ledger.tree, held, said.named, compare=not watched)
                found = await self._copy(track, question, hook, stamp, deadline)
                watched &= found is not None
        finally:
            writer = self._writer(track, hook, time.time_ns())
            writer.watched = watched or ledger.skipped
            if found:
                writer.sources, writer.unchanged = found.sources, found.unchanged

    async def _catch_up(self, track: _Track, hook: Hook, stamp: int, deadline: float, anyway: bool) -> bool:
        """Keeps what someone else did meanwhile from being put down to the call. False if that could not be done."""
        if anyway or self._may_have_changed(track):
            return await self._wait(self._schedule(track, hook, stamp), deadline)
        if watched := track.project.latest.hints is not None:
            self._recount_rivals(track)
        return watched

    def _may_have_changed(self, track: _Track) -> bool:
        ledger, latest = track.ledger, track.project.latest
        if ledger.skipped:
            return False
        if ledger.gap or not latest.tree or latest.tree != ledger.tree:
            return True
        if track.project.generation != self._worker.generation:
            return True
        if latest.hints is not None:
            return bool(track.project.jobs) or self._worker.has_news(latest.hints)
        return latest.watched or bool(ledger.rivals) or latest.seconds < _QUICK_SCAN_SECONDS

    def _recount_rivals(self, track: _Track) -> None:
        track.ledger.rivals = {}
        for key, other, session in self._others(track):
            for writer in other.at_work(session, time.time_ns()):
                if beside := places.beside(writer, other.root, track.ledger.root):
                    track.ledger.note_rival(key.id, beside)

    async def _catch_interrupted(self, track: _Track) -> None:
        """No hook follows when the person interrupts a call or kills the client, and then they want to rewind."""
        if any(not writer.ended for writer in track.ledger.writers.values()):
            await track.live.refresh()
            if track not in self._all_tracks():
                return
            if calls := track.ledger.interrupted(track.live.session):
                self._enqueue(track, Occasion(Phase.OTHER, time.time_ns(), track.ledger.writers[calls[0]].turn))
            else:
                self._peek(track)

    def _peek(self, track: _Track) -> None:
        if due := [writer for writer in track.ledger.writers.values() if writer.is_due_a_look()]:
            now = time.time_ns()
            for writer in due:
                writer.looked = now
            self._enqueue(track, Occasion(Phase.OTHER, now, due[0].turn, peek=True))

    async def _wait(self, job: _Job | None, deadline: float) -> bool:
        """Whether it is done. A scan that is stuck delays one hook, not every one."""
        if not job or job.done.is_set():
            return True
        if not (running := job.track.project.jobs[0]).overran:
            with trio.move_on_at(deadline):
                await job.done.wait()
                return True
            running.overran = True
        return job.done.is_set()

    def _warm(self, track: _Track, stamp: int) -> _Job:
        jobs = track.project.jobs
        return jobs[0] if jobs else self._enqueue(track, Occasion(Phase.START, stamp))

    def _schedule(self, track: _Track, hook: Hook, stamp: int) -> _Job:
        call = hook.call if hook.phase is Phase.AFTER_CALL else None
        return self._enqueue(track, Occasion(hook.phase, stamp, track.live.builder.turn_of(hook), call))

    def _enqueue(self, track: _Track, occasion: Occasion) -> _Job:
        job = track.last_job = _Job(track, occasion)
        if not track.project.jobs:
            self._start.send_nowait(track.project)
        track.project.jobs.append(job)
        return job

    async def _work(self, project: _Project) -> None:
        while project.jobs:
            job = project.jobs[0]
            try:
                await self._scan(job.track, job.occasion)
            except Exception:
                log.exception("could not record a snapshot")
                job.track.ledger.gap = True
            project.jobs.popleft().done.set()
        self._leave_if_unused(project)

    def _scope(self, track: _Track) -> Scope:
        config = track.live.config
        return Scope(config.snapshots, config.recording.never, self._private)

    @asynccontextmanager
    async def _no_collection(self) -> AsyncIterator[None]:
        """Keeps new blobs from being collected before a record names them."""
        while (lock := blobs.try_lock(self._data.blobs)) is None:
            await trio.sleep(0.01)
        try:
            yield
        finally:
            os.close(lock)

    async def _copy(self, track: _Track, question: Copy, hook: Hook, stamp: int, deadline: float) -> Copies | None:
        ledger = track.ledger
        with trio.move_on_at(deadline):
            async with self._no_collection():
                if isinstance(answer := await self._worker.ask(question), Copies):
                    ledger.held = {*ledger.held, *question.paths} - answer.loose.keys()
                    ledger.loose |= answer.loose
                    if answer.loose:
                        turn = track.live.builder.turn_of(hook)
                        track.remember(Snapshot(stamp, ledger.root, turn, between=True, loose=answer.loose))
                    return answer
        return None

    async def _look(self, project: _Project, question: Scan) -> Sight:
        answer = await self._worker.ask(question)
        sight = Sight(error=FAILED + answer.reason) if isinstance(answer, Failure) else answer
        assert isinstance(sight, Sight)
        seconds = min(sight.seconds, 2 * project.latest.seconds or math.inf)  # one slow scan is only a busy moment
        project.latest = Sight(sight.tree, hints=sight.hints, seconds=seconds, watched=sight.watched)
        project.generation = self._worker.generation
        return sight

    async def _scan(self, track: _Track, occasion: Occasion) -> None:
        live, ledger, project = track.live, track.ledger, track.project
        if occasion.phase is Phase.START:
            async with self._no_collection():
                await self._look(project, Scan(project.root, self._scope(track), thorough=True))
            return
        if not track.resumed:
            if not live.loaded:
                await live.refresh()
            track.resumed = True
            for lost in ledger.resume(live.session):
                live.remember(lost)
        if at_prompt := occasion.phase is Phase.PROMPT:
            ledger.held.clear()
        ledger.drop_refused(live.session)
        closing = ledger.closing(live.session, occasion)
        edits = tuple(path for writer in ledger.writers.values() for path in writer.edits or ())
        writers = {**ledger.background, **ledger.writers}
        question = Scan(
            project.root, self._scope(track), at_prompt, ledger.tree, ledger.loose, edits, ledger.turn_began,
            glance=occasion.phase is Phase.BEFORE_CALL and not closing,
            sources=tuple(path for call in closing for path in writers[call].sources),
            unknown_program=any(writer.reach.unknown for writer in writers.values()),
        )  # fmt: skip
        async with self._no_collection():
            sight = await self._look(project, question)
            for snapshot in ledger.account(live.session, occasion, sight, closing):
                track.remember(snapshot)
        if sight.tree:
            self._recount_rivals(track)
        elif not ledger.aside and (gap := access.gap(sight.error)):
            live.note_gap(f"{gap.reason}:{occasion.turn}", occasion.time, gap)
        if at_prompt:
            ledger.turn_began = occasion.time


def _reach(track: _Track, hook: Hook) -> reach.Reach:
    return reach.of_call(track.live.session.calls.get(hook.call or ""), real(hook.cwd))


def _root(cwd: str) -> str:
    return portable(find_root(native(real(cwd)))) if os.path.isabs(cwd) else ""
