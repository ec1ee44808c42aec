"""The changes that calls made, or tried to make, to the file that a claim names."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import ClassVar

from rashomon.claims.cases import Case, Context
from rashomon.claims.files.target import Target
from rashomon.claims.ledger import Entry, Position, position_of
from rashomon.claims.model import Claim
from rashomon.claims.verdicts import Judgement
from rashomon.evidence import clues, paths
from rashomon.evidence.facts import UNDECIDED, Action, Change, Form, Job, State
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind
from rashomon_protocol.records import TreeChange

MAX_WIDER = 40
RECENT = 20  # changes to a file; older ones are looked at only if none of these bears the claim out
Changes = list[Entry[Change]]


class FileCase(Case):
    past: ClassVar[str]  # what the claim says happened to the file
    fitting: ClassVar[tuple[str, ...]]  # the kinds of change that bear that out

    def __init__(self, claim: Claim, context: Context) -> None:
        super().__init__(claim, context)
        self.target, self.trees = Target(claim.target or "", self.view), context.freshness.trees
        self.found = self._find()  # newest first
        self.entries = [entry for entry in self.found if entry.fact.means != "seen" or self._is_own(entry)]

    def _find(self) -> Changes:
        view, ledger, target = self.view, self.view.ledger, self.target
        about = (entry for entry in view.changes(ledger.named.get(target.name, [])) if target.is_about(entry.fact))
        found = list(islice(about, RECENT))
        if not any(entry.fact.means == "edit" and self._bears_out(entry.fact) for entry in found):
            found += about
        if target.is_pattern or (target.may_be_folder and not found):
            found = [entry for entry in view.changes(ledger.changes) if target.is_about(entry.fact)]
        if not any(self._bears_out(entry.fact) for entry in found):
            found += [entry for entry in self.wider(target.path) if target.is_swept_by(entry.fact)]
            found.sort(key=position_of, reverse=True)
        return found

    def _bears_out(self, change: Change) -> bool:
        return change.kind in self.fitting and change.state is State.PASSED

    def wider(self, path: str, since: Position = (-1, 0)) -> Iterator[Entry[Change]]:
        """Changes to globs, and to folders named like those above `path`."""
        ledger = self.view.ledger
        folders = (ledger.named.get(folder, []) for folder in dict.fromkeys(path.split("/")[:-1]) if folder)
        for timeline in (ledger.globs, *folders):
            yield from self.view.changes(timeline, since, MAX_WIDER)

    def _is_own(self, seen: Entry[Change]) -> bool:
        """`git status` also lists the person's changes. One counts if the agent may have made it, or committed it."""
        view = self.view
        if not seen.fact.planned and seen.call.started < self.context.reach[0]:
            return False
        if seen.fact.planned or any(view.back(view.ledger.opaque)) or any(view.back(view.ledger.globs)):
            return True
        commits = view.runs(Job.COMMIT, (seen.call.started, -1))
        return any(each.fact.state is State.PASSED and each.call.turn == seen.call.turn for each in commits)

    def is_attempt(self, change: Change) -> bool:
        return self.claim.inferred or change.kind in self.fitting

    def fits(self, change: TreeChange) -> bool:
        """Whether what a snapshot saw bears the claim out."""
        return change.after is not None

    @cached_property
    def attempts(self) -> Changes:
        return [entry for entry in self.entries if self.is_attempt(entry.fact)]

    @cached_property
    def done(self) -> Entry[Change] | None:
        """The latest attempt that worked. File commands complain aloud, so one that did not has worked."""
        latest = self.attempts[0]
        unchallenged = latest.fact.state in UNDECIDED and latest.call.kind is ToolKind.SHELL
        passes = (entry for entry in self.attempts if entry.fact.state is State.PASSED)
        return next(passes, latest if unchallenged else None)

    def later_changes(self, done: Entry[Change]) -> Changes:
        """All that became of the file that `done` changed, newest first."""
        path = done.fact.path
        sweeps = (entry for entry in self.wider(path, done.position) if paths.covers(entry.fact.path, path))
        same = [entry for entry in self.entries if entry.fact.path == path]
        same += [each for each in sweeps if each.fact.kind == "delete" or each.fact.restores]
        real = (each for each in same if each.fact.state is State.PASSED and each.fact.means not in ("seen", "format"))
        return sorted(real, key=position_of, reverse=True)

    def undoing(self, done: Entry[Change], changes: Changes) -> Entry[Change] | None:
        """The one of `changes` that took `done` back."""
        last = changes[0]
        return (
            last
            if last.position > done.position and (last.fact.kind == "delete") != (done.fact.kind == "delete")
            else None
        )

    def could_be(self, step: Entry[Action], judgement: Judgement) -> bool:
        """It names the file. Where no call did, a script or a generator could have too."""
        found = step.digest.clues
        unnamed = judgement.call is None and (found.writes or clues.form_of(step.call, step.fact) is Form.SCRIPT)
        return unnamed or hash(self.target.name) in found.files

    def weighed(self) -> list[Call]:
        return [entry.call for entry in self.found]
