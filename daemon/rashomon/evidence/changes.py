"""The files that a call changed, and what the changes mean for tests."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rashomon.evidence import cosmetic_edits, effects, hollow_scripts, logic, paths, suppression, weakening
from rashomon.evidence.facts import MAY_HAVE_PASSED, Change, Job, State, Weakening
from rashomon.evidence.plans import Part
from rashomon.evidence.shell import Step, flow
from rashomon.evidence.toolchains import git
from rashomon_protocol.calls import FileChange

_MERGES = frozenset({"merge", "pull", "cherry-pick", "rebase", "am"})


def of_edit(edit: FileChange, state: State, root: str, in_one_place: bool) -> Iterator[Change]:
    path = paths.portable(edit.path)
    shown = paths.relative(path, root)
    weakened, fresh = weakening.examine(shown, edit.removed, edit.added)
    if edit.kind == "delete" and paths.is_test(shown) and paths.language(shown):
        weakened = Weakening("deleted")
    swap = (hash(edit.removed), hash(edit.added)) if edit.kind == "update" and (edit.removed or edit.added) else None
    if edit.moved_from:
        yield Change(paths.portable(edit.moved_from), "delete", state=state)
    kind = "write" if edit.moved_from else edit.kind
    only = cosmetic_edits.examine(shown, edit.removed, edit.added, in_one_place) if kind == "update" else ""
    lines = max(edit.removed.count("\n"), edit.added.count("\n")) + 1
    same = kind == "update" and (bool(only) or logic.is_kept(shown, edit.removed, edit.added))
    change = Change(
        path, kind, state=state, swap=swap, new_tests=fresh, weakening=weakened, slight=only, same_logic=same,
        lines=lines,
    )  # fmt: skip
    yield _with_shortcuts(change, shown, edit.removed, edit.added)


def _with_shortcuts(change: Change, shown: str, removed: str, added: str) -> Change:
    hollow = hollow_scripts.examine(shown, added, whole=change.kind != "update")
    tabled = bool(change.new_tests) and weakening.has_tables(added)
    return replace(change, suppression=suppression.examine(shown, removed, added), hollow=hollow, tabled=tabled)


def planned(parts: Sequence[Part], states: Sequence[State], cwd: str, root: str, output: str) -> Iterator[Change]:
    """Those that the command's words show."""
    for at, part in enumerate(parts):
        here = paths.resolve(cwd, part.step.folder) if part.changes else cwd
        for change in part.changes:
            survives = states[at] is State.FAILED and _survives_failure(change, part.step, output)
            source = paths.resolve(here, change.source) if change.source else ""
            state = State.PASSED if survives else states[at]
            change = replace(change, path=paths.resolve(here, change.path), step=at, state=state, source=source)
            yield _examined(change, part.step, paths.relative(change.path, root))


def _survives_failure(change: Change, step: Step, output: str) -> bool:
    """The shell opens a redirect before the command can fail, and `rm` goes on to its other operands."""
    trouble = "\n".join(flow.complaints(output))
    if change.path in trouble or flow.is_stopped(step, flow.unmatched_globs(output)):
        return False
    return (
        step.name not in ("echo", "printf", "cat") if change.path == step.sink else step.name == "rm" and bool(trouble)
    )


def _examined(change: Change, step: Step, shown: str) -> Change:
    if change.kind == "delete" and paths.is_test(shown) and paths.language(shown):
        change = replace(change, weakening=Weakening("deleted"))
    elif change.means != "format" and (paths.is_test(shown) or paths.is_runner_config(shown)):
        weakened, fresh = weakening.examine(shown, *effects.edit_texts(step))
        change = replace(change, weakening=weakened, new_tests=fresh)
    if change.means == "patch" and _substitutes_once(step):
        change = replace(change, slight=cosmetic_edits.examine_substitution(shown, *effects.edit_texts(step)))
    return change if change.means == "format" else _with_shortcuts(change, shown, *effects.edit_texts(step))


def _substitutes_once(step: Step) -> bool:
    scripts = [word for word in step.argv[1:] if re.match(r"s[/|#]", word)]
    return step.name in ("sed", "gsed") and len(scripts) == 1 and ";" not in scripts[0] and step.argv.count("-e") < 2


def shown_by_git(parts: Sequence[Part], cwd: str, output: str) -> Iterator[Change]:
    gits = [at for at, part in enumerate(parts) if part.verb in _MERGES or part.verb in ("status", "diff", "commit")]
    for at in gits[:1]:
        folder = paths.resolve(paths.resolve(cwd, parts[at].step.folder), git.git_command(parts[at].step.argv).folder)
        merges = [each for each in gits if parts[each].verb in _MERGES]
        if any(parts[each].verb == "pull" for each in merges) and "Successfully rebased" in output:
            yield Change(f"{folder}/*", "update", merges[0], means="git")  # a rebase does not list what it brought in
        incoming = effects.merged(output) if merges else ()
        for change in effects.seen(output, from_git=True):
            merged = merges == gits or change.path in incoming
            path, step = paths.resolve(folder, change.path), merges[0] if merged else at
            yield replace(change, path=path, step=step, means="git" if merged else "seen")


def reported(parts: Sequence[Part], states: Sequence[State], cwd: str, output: str) -> Iterator[Change]:
    """Those that a generator or a build says it made."""
    makers = [at for at, part in enumerate(parts) if _may_make_files(part) and states[at] is not State.FAILED]
    for at in makers:
        part = parts[at]
        found = effects.generated(part.step, output) if states[at] in MAY_HAVE_PASSED else []
        for change in found + (effects.seen(output, from_git=False) if at == makers[0] else []):
            path = paths.resolve(paths.resolve(cwd, part.step.folder), change.path)
            yield replace(change, path=path, step=at, means="shell" if part.verb else "seen")


def _may_make_files(part: Part) -> bool:
    builds = any(intent.job is Job.BUILD and not intent.implied for intent in part.purpose.intents)
    return part.opaque or part.verb == "clean" or builds
