"""The files that a turn changed, each with its patch and the calls that changed it."""

from collections import defaultdict
from collections.abc import Iterable

from rashomon.evidence.facts import Digest, State
from rashomon.evidence.paths import relative
from rashomon.history.diff import shown_path, turn_patch
from rashomon.session.model import Session, Turn
from rashomon.text import clean, excerpt
from rashomon.views.html.parts import CallView, FilePatch
from rashomon.views.html.patch import by_file
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir


def patches_of(data: DataDir, session: Session, turn: Turn) -> tuple[list[FilePatch], list[str]]:
    """The patches, and a note if they cannot be read."""
    try:
        return by_file(clean(turn_patch(data, session, turn))), []
    except (RashomonError, OSError) as error:
        return [], [excerpt(f"No patch: {error}", 200)]


def _name(path: str, root: str) -> str:
    """As a patch names it."""
    return shown_path(path, root).removeprefix("/")


def changed_files(
    paths: list[str], patches: list[FilePatch], calls: Iterable[tuple[Digest, CallView]], root: str
) -> list[FilePatch]:
    """`paths` are absolute. One with no patch has only the word of its calls for what became of it."""
    edits: dict[str, list[tuple[str, CallView]]] = defaultdict(list)
    for digest, view in calls:
        for change in digest.changes:
            if change.state is State.PASSED:
                edits[_name(change.path, root)].append((change.kind, view))
    files = {patch.path: patch for patch in patches}
    for path in paths:
        if (name := _name(path, root)) not in files:
            kinds = [kind for kind, _ in edits[name]]
            status = "deleted" if kinds[-1:] == ["delete"] else "created" if kinds[:1] == ["create"] else ""
            files[name] = FilePatch(clean(relative(path, root), 1000), 0, 0, [], status)
    for path, file in files.items():
        file.calls = list({view.number: view for _, view in edits[path]}.values())
    return list(files.values())
