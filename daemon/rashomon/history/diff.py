"""What a session changed, as a redacted patch in git's format."""

from collections.abc import Iterable, Iterator

import msgspec

from rashomon.evidence.paths import within
from rashomon.history import lines, timeline
from rashomon.history.reading import looks_secret
from rashomon.session.model import Session, Turn
from rashomon.text import excerpt
from rashomon_protocol.paths import DataDir
from rashomon_protocol.records import Snapshot
from rashomon_store import blobs, versions
from rashomon_store.blobs import Blobs, MissingBlobError
from rashomon_store.redact import MARK, redact
from rashomon_store.versions import LINK, parse

WHY_NOT_KEPT = {
    versions.SECRET: "it looks secret, so only its hash was kept",
    versions.LARGE: "it is larger than snapshots.max_file_mb",
    versions.UNREADABLE: "it could not be read",
    versions.SPECIAL: "it is not a regular file",
    parse(versions.UNKNOWN).withheld: "it was not seen before it changed",
}
_CONTEXT = 3
# No hunk may hold such a line, so `git apply` and `patch` refuse it rather than write a marker into a file.
_ALTERED = "! Text is hidden here, so this patch does not apply."


class FileDiff(msgspec.Struct, frozen=True):
    path: str  # as shown: relative to the project if it is in it
    status: str  # created, deleted or modified
    added: int
    removed: int
    unsure: str | None
    patch: str


def shown_path(path: str, root: str) -> str:
    """One printable line; like git, it quotes a name that has anything odd in it."""
    name = redact(versions.native(path[len(root) + 1 :] if root != "/" and within(path, root) else path))
    if name.isprintable() and '"' not in name and "\\" not in name:
        return name
    raw = name.encode(errors="surrogateescape")
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in raw) + '"'


def _prefixed(side: str, name: str) -> str:
    return f'"{side}/{name[1:]}' if name.startswith('"') else f"{side}/{name.removeprefix('/')}"


def _git_mode(version: str) -> str:
    mode = parse(version).mode
    return "120000" if mode == LINK else "100755" if int(mode or "0", 8) & 0o100 else "100644"


def _range(start: int, end: int) -> str:
    return f"{start + 1}" if end - start == 1 else f"{start + 1 if end > start else start},{end - start}"


def _marked(mark: str, raw: list[str], safe: list[str]) -> Iterator[str]:
    for line, text in zip(raw, safe, strict=True):
        yield mark + text + ("\r" if line.endswith("\r\n") else "")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _hunks(old: list[str], new: list[str], name: str) -> Iterator[str]:
    old_safe, new_safe = lines.shown(old), lines.shown(new)
    for group in lines.Matcher(old, new).get_grouped_opcodes(_CONTEXT):
        yield f"@@ -{_range(group[0][1], group[-1][2])} +{_range(group[0][3], group[-1][4])} @@"
        added = (n for kind, _, _, start, end in group if kind != "equal" for n in range(start, end))
        if MARK in name or any(new_safe[n] != new[n].removesuffix("\r\n").removesuffix("\n") for n in added):
            yield _ALTERED
        for kind, a, a_end, b, b_end in group:
            yield from _marked(" " if kind == "equal" else "-", old[a:a_end], old_safe[a:a_end])
            if kind != "equal":
                yield from _marked("+", new[b:b_end], new_safe[b:b_end])


def _contents(store: Blobs, path: str, *sides: str | None) -> list[bytes] | str:
    """Both contents, or why they cannot be shown."""
    for side in sides:
        if why := parse(side).withheld:
            return WHY_NOT_KEPT.get(why, why)
    try:
        contents = [store.get(parse(side).digest) if side else b"" for side in sides]
    except MissingBlobError as error:
        return str(error)
    if any(looks_secret(path, content) for content in contents):
        return "it looks secret"
    return "it is binary" if any(map(lines.is_binary, contents)) else contents


def _patch(store: Blobs, path: str, name: str, before: str | None, after: str | None) -> tuple[list[str], list[str]]:
    """The header and the hunks."""
    old_name, new_name = _prefixed("a", name), _prefixed("b", name)
    header = [f"diff --git {old_name} {new_name}"]
    if not (before and after):
        header.append(f"{'new' if after else 'deleted'} file mode {_git_mode(after or before or '')}")
    elif _git_mode(before) != _git_mode(after):
        header += [f"old mode {_git_mode(before)}", f"new mode {_git_mode(after)}"]
    if before and after and parse(before).digest == parse(after).digest:
        remark = f"# {name}: mode {parse(before).mode} became {parse(after).mode}"
        return header if len(header) > 1 else [remark], []
    if isinstance(contents := _contents(store, path, before, after), str):
        # A remark, not a header: `git apply` must not make an empty file of it.
        return [f"# {name} was {_status(before, after)}; not shown: {contents}"], []
    if hunks := list(_hunks(lines.split(contents[0]), lines.split(contents[1]), name)):
        end = "\t" if " " in name else ""
        header += [
            f"--- {old_name + end if before else '/dev/null'}",
            f"+++ {new_name + end if after else '/dev/null'}",
        ]
    return header, hunks


def _status(before: str | None, after: str | None) -> str:
    return "created" if not before else "deleted" if not after else "modified"


def _file_diff(store: Blobs, run: timeline.Run, project: str) -> FileDiff:
    first = run.steps[0][0]
    name = shown_path(run.path, project if first.aside else first.root)
    text = [f"# {name} may not be the session's change: {excerpt(run.unsure)}"] if run.unsure else []
    changes_type = run.before and run.after and (parse(run.before).mode == LINK) != (parse(run.after).mode == LINK)
    marks = ""
    for before, after in [(run.before, None), (None, run.after)] if changes_type else [(run.before, run.after)]:
        header, hunks = _patch(store, run.path, name, before, after)
        text += header + hunks
        marks += "".join(line[0] for line in hunks)
    patch = "".join(f"{line}\n" for line in text)
    return FileDiff(name, _status(run.before, run.after), marks.count("+"), marks.count("-"), run.unsure, patch)


def file_diffs(data: DataDir, snapshots: Iterable[Snapshot], whoever: bool = False) -> list[FileDiff]:
    """The session's changes, or everyone's. A file that someone else changed in between has one for each stretch."""
    snapshots = list(snapshots)
    project = next((snapshot.root for snapshot in snapshots if not snapshot.aside), "/")
    changed = [
        run
        for path, runs in timeline.runs(snapshots if whoever else filter(timeline.by_session, snapshots)).items()
        for run in runs
        if not path.endswith("/") and not versions.same(run.before, run.after)
    ]
    if not changed or not (data.blobs / blobs.FILE).exists():
        return []
    with Blobs(data.blobs) as store:
        return [_file_diff(store, run, project) for run in changed]


def turn_patch(data: DataDir, session: Session, turn: Turn) -> str:
    """Empty without snapshots, and for an export."""
    if session.exported:
        return ""
    snapshots = timeline.settled([snapshot for snapshot in timeline.everywhere(session) if snapshot.turn == turn.id])
    return "".join(each.patch for each in file_diffs(data, snapshots))
