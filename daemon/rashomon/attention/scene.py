"""A session as it stands now, on its active branch."""

from functools import cached_property

from rashomon.claims.auditor import Auditor
from rashomon.claims.freshness import Freshness
from rashomon.claims.ledger import Entry
from rashomon.evidence import paths
from rashomon.evidence.facts import Change, Job, State
from rashomon.session.model import Call, Message, Session

NOW = 2**63
_NAMED_FILES, _PATH_CHARS = 2, 32


class Scene:
    """The session must have a turn."""

    def __init__(self, session: Session, auditor: Auditor) -> None:
        self.session, self.auditor = session, auditor
        self.turns = session.branch()
        self.last = self.turns[-1]
        self.context = auditor.context(self.last.id, NOW)
        self.view, self.trees = self.context.view, self.context.freshness.trees

    @cached_property
    def calls(self) -> list[Call]:
        """The main agent's, in the last turn."""
        return [call for call in self.last.calls if not (call.agent_id or call.by_person)]

    @cached_property
    def closing(self) -> Message | None:
        """The message that the agent stopped on, if it has done nothing since."""
        said = next((message for message in reversed(self.last.messages) if not message.agent_id), None)
        return said if said and said.closing and all(call.started < said.at for call in self.calls[-1:]) else None

    def is_of_project(self, path: str) -> bool:
        return paths.within(path, self.view.root) and "$" not in path and not paths.is_generated(self.view.shown(path))

    def changed_since(self, position: tuple[int, int]) -> list[tuple[str, Entry[Change] | None]]:
        """The project's files that the agent's calls changed, newest first, each with the edit if a call shows it."""
        edits = (each for each in Freshness.edits_since(position, self.view) if not each.call.by_person)
        found: dict[str, Entry[Change] | None] = {}
        restored: list[str] = []
        for edit in (each for each in edits if not each.fact.folder):
            change = edit.fact
            if change.restores:
                restored.append(change.path)
            elif change.means == "git":
                found.setdefault(change.path, edit)
            elif (change.path not in found or not change.slight) and (
                change.kind == "create" or not any(paths.covers(pattern, change.path) for pattern in restored)
            ):
                found[change.path] = edit
        if self.trees.snapshots:
            found = self._as_snapshots_saw(found, position)
        own = ((path, edit) for path, edit in found.items() if not (edit and edit.fact.means == "git"))
        return [(path, edit) for path, edit in own if self.is_of_project(path)]

    def _as_snapshots_saw(
        self, told: dict[str, Entry[Change] | None], position: tuple[int, int]
    ) -> dict[str, Entry[Change] | None]:
        """They know of edits that changed nothing in the end, and of changes that no command names."""
        before: dict[str, str | None] = {}
        after: dict[str, str | None] = {}
        unnamed = []
        for snapshot in self.trees.snapshots:
            calls = [call for name in snapshot.calls if (call := self.session.calls.get(name))]
            if calls and calls[0].started > position[0]:
                digests = [self.auditor.digest(call) for call in calls if not call.by_person]
                writes = not snapshot.unsure and any(act.opaque for each in digests for act in each.actions)
                for change in snapshot.changes:
                    before.setdefault(change.path, change.before)
                    after[change.path] = change.after
                    unnamed += [change.path] if writes else []
        found = told | {path: None for path in reversed(unnamed) if path not in told}
        return {path: edit for path, edit in found.items() if path not in after or before[path] != after[path]}

    def last_commit(self, before: tuple[int, int] = (NOW, 0)) -> tuple[int, int]:
        made = (each for each in self.view.runs(Job.COMMIT) if each.fact.state is State.PASSED)
        return next((each.position for each in made if each.position < before), (-1, 0))

    def named(self, files: list[str]) -> str:
        shown = ", ".join(
            name if len(name) <= _PATH_CHARS else name.rpartition("/")[2]
            for name in map(self.view.shown, files[:_NAMED_FILES])
        )
        return shown + (f" and {len(files) - _NAMED_FILES:,} more" if len(files) > _NAMED_FILES else "")
