"""Which runs a claim speaks of."""

import posixpath
from collections.abc import Sequence
from functools import lru_cache

from rashomon.claims.checks.suites import SEPARATE_SUITES, SYNONYMS, Runs, covers, words_of
from rashomon.claims.model import Claim, Kind
from rashomon.evidence import paths, shell
from rashomon.evidence.facts import Job, Run, State
from rashomon.evidence.intents import recognise
from rashomon.evidence.toolchains import FORMAT_CHECKERS, LANGUAGE_OF, LINTER_HOSTS

# They may take in the whole suite.
BROAD_SCOPES = frozenset({"unit", "existing", "regression", "backend", "frontend", "python", "go", "rust"})


def _vocabulary(run: Run, root: str) -> frozenset[str]:
    intent, tool = run.intent, run.intent.tool or run.runner
    folder = paths.relative(run.folder, root) if paths.within(run.folder, root) else posixpath.basename(run.folder)
    chosen = " ".join((folder, intent.suite, *intent.paths, *intent.names, tool, LANGUAGE_OF.get(tool, "")))
    words = words_of(chosen)
    return words.union(*(group for group in SYNONYMS if group & words))


def in_scope(scope: str, run: Run, root: str) -> bool:
    wanted = words_of(scope)
    return bool(wanted) and wanted <= _vocabulary(run, root)


def is_named_for(scope: str, run: Run) -> bool:
    """Whether the run's own target is the scope, and not one file somewhere inside it."""
    wanted = words_of(scope)
    return bool(wanted) and any(wanted <= words_of(posixpath.basename(path)) for path in run.intent.paths)


def is_elsewhere(scope: str, run: Run, root: str, edited: set[str]) -> bool:
    """Whether the run was plainly aimed at something other than `scope`. `edited` has the stems of changed files."""
    wanted, has = words_of(scope), _vocabulary(run, root)
    if wanted & SEPARATE_SUITES:
        return "unit" in has and not has & SEPARATE_SUITES
    sides = [side for side in SYNONYMS[:2] if side & has]
    if len(sides) == 1 and wanted & {"frontend", "backend"} - sides[0]:
        return True
    files = bool(run.intent.paths) and all(paths.language(path.partition("::")[0]) for path in run.intent.paths)
    return files and scope in edited and not any(word[:4] == scope[:4] for word in has)


def touches_scope(scope: str, run: Run) -> bool:
    """Whether one of the run's failures is inside the scope."""
    wanted = words_of(scope)
    return any(each.startswith(word[:5]) for name in run.failing for each in words_of(name) for word in wanted)


def same_command(command: str, run: Run) -> bool:
    """Whether the run is the command that a claim quotes, give or take options."""
    ran = set(run.options.words)
    ran |= {posixpath.basename(word) for word in ran}
    for step in _quoted_steps(command):
        wanted = {word for word in " ".join((step.name, *step.argv[1:6])).split() if word[:1] != "-"} - {"run"}
        if wanted and all(word in ran or _is_elided(word) for word in wanted):
            return True
    return False


def _is_elided(word: str) -> bool:
    """Go's `./...` is a pattern."""
    return "…" in word or ("..." in word and not word.endswith("/..."))


@lru_cache(256)
def _quoted_steps(command: str) -> tuple[shell.Step, ...]:
    return tuple(step for step in shell.parse(command[:500]) if step.argv and step.name != "cd")


def uses_tool(tool: str, run: Run) -> bool:
    wanted = words_of(tool)
    return bool(wanted & words_of(" ".join((run.intent.tool, run.runner, *run.inner, *run.options.words))))


def _shows_another(tool: str, run: Run) -> bool:
    """Whether a passing run was plainly some other checker's."""
    if run.state is not State.PASSED or run.intent.job not in (Job.LINT, Job.TYPES) or tool not in LANGUAGE_OF:
        return False
    shown = {run.intent.tool, run.runner, *run.inner} - {""} - FORMAT_CHECKERS
    if not shown or not LINTER_HOSTS.isdisjoint(shown):
        return False
    if run.inner:
        return "" not in run.inner
    # One summary does not rule out a silent checker for another language beside it.
    return (LANGUAGE_OF.get(run.intent.tool or run.runner) == LANGUAGE_OF[tool]) != bool(run.intent.tool)


def _falls_short(claim: Claim, run: Run) -> bool:
    """Whether a passing run left out test files that the claim names, or was only a part of the task it quotes."""
    if run.state is not State.PASSED or not run.intent.narrowed:
        return False
    steps = _quoted_steps(claim.command or "")
    if any(_is_elided(word) for step in steps for word in step.argv):
        return False
    if named := _test_files([*claim.scope, *(word for step in steps for word in step.argv[1:])]):
        ran = _test_files(run.intent.paths)
        return 0 < len(ran) == len(run.intent.paths) and named.isdisjoint(ran)
    task = recognise(steps[0].argv, {}) if len(steps) == 1 and not claim.scope and not claim.passed else None
    return bool(task and task.composite and task.intents and not any(each.narrowed for each in task.intents))


def _test_files(words: Sequence[str]) -> set[str]:
    names = (posixpath.basename(word.partition("::")[0]).lower() for word in words)
    return {name for name in names if paths.language(name) and paths.is_test(name) and not paths.is_glob(name)}


def narrow(claim: Claim, runs: Runs) -> Runs:
    """The runs of the command or tool that the claim names. A task may have run it out of sight."""
    command, tool = claim.command, claim.tool
    if claim.kind is Kind.TESTS_PASS and (command or claim.scope):
        runs = [entry for entry in runs if not _falls_short(claim, entry.fact)]
    if tool:
        runs = [entry for entry in runs if uses_tool(tool, entry.fact) or not _shows_another(tool, entry.fact)]
    named = _runs_of(command, runs) if command else []
    named = named or [entry for entry in runs if tool and uses_tool(tool, entry.fact)]
    return with_repeats(named, runs) if named else _may_hide(claim, runs)


def _runs_of(command: str, runs: Runs) -> Runs:
    same = [entry for entry in runs if same_command(command, entry.fact)]
    # `go test` does not speak of `go test -race`, if both ran.
    return [entry for entry in same if all(word in command for word in entry.fact.options.stricter)] or same


def with_repeats(named: Runs, runs: Runs) -> Runs:
    newer = (entry for entry in runs if entry.position > named[0].position)
    return [entry for entry in newer if _may_include(entry.fact, named[0].fact)] + named


def quotes_known_tool(claim: Claim) -> bool:
    return any(step.name in LANGUAGE_OF for step in _quoted_steps(claim.command or ""))


def _may_hide(claim: Claim, runs: Runs) -> Runs:
    """The runs that may hold the named tool or command, though their words do not show it."""
    known = claim.tool in LANGUAGE_OF or quotes_known_tool(claim)
    if language := LANGUAGE_OF.get(claim.tool or "") if claim.kind is Kind.TESTS_PASS else None:
        runs = [entry for entry in runs if LANGUAGE_OF.get(entry.fact.runner, language) == language]
    if claim.command and (suite := words_of(claim.command) & SEPARATE_SUITES):
        return [entry for entry in runs if suite <= words_of(" ".join(entry.fact.options.words))]
    return [entry for entry in runs if not entry.fact.intent.tool or entry.fact.intent.implied] if known else runs


def _may_include(later: Run, named: Run) -> bool:
    """Whether `later` repeats the named run under another name, or shows that what it built no longer builds."""
    if later.state is State.FAILED and later.intent.job is Job.BUILD and not later.unstarted:
        return later.intent.tool == named.intent.tool != "" and bool(later.failing) and covers(named, later)
    return later.state is State.PASSED and covers(later, named)
