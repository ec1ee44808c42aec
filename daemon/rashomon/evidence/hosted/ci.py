"""Looks at CI, and what they showed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from rashomon.evidence import quotes
from rashomon.evidence.facts import Hosted, State, Topic
from rashomon.evidence.hosted.exchange import Exchange
from rashomon.evidence.shell.filters import LOSSLESS, line_limit

_LOOKS = r"gh (?:pr (?:checks|status)|run (?:watch|view|list|ls))|glab (?:ci|pipe|pipeline) (?:status|view|get|list)"
_FIELDS = r"statusCheckRollup|check-runs|check-suites|/actions/(?:runs|workflows)|/commits/\S+/status|/pipelines"
_SUMMARIES = r"(?:gh pr|glab mr) (?:view|list)"  # they may show the checks, or whether those block a merge
_LISTS = r"run (?:list|ls)|(?:ci|pipe|pipeline|pr) list|pr status|/(?:runs|pipelines)(?:[? ]|$)"
_LOGS = r"--log|/logs\b| trace\b|/annotations"
_TRUNK = r"(?:--branch|-b|--ref|branch|ref|commits)[ =/](?:origin/)?(?:main|master|trunk|develop)(?![\w-])"
_WORDS = {
    State.PASSED: "pass passed success successful succeeded ✓",
    State.FAILED: "fail failed failure error timed_out startup_failure x",
    State.PENDING: "pending in_progress queued waiting running requested expected created *",
    State.UNREAD: "cancel cancelled canceled action_required manual",
}
_STATES = {word: state for state, words in _WORDS.items() for word in words.split()}
_WORD = "|".join(word for word in _STATES if len(word) > 1)
# A line that speaks for all the checks, or for one run. The last one wins.
_VERDICT = (
    r"(?m)^(?:(?P<PASSED>All checks were successful)|(?P<FAILED>Some checks were not successful|All checks are failing)"
    r"|(?P<PENDING>Some checks are still pending)|"
    r"(?P<EMPTY>no (?:required )?checks reported|No pipelines? found|no runs found)"
    r"|.{0,200} completed with '(?P<run>\w+)'|Pipeline [Ss]tate: (?P<pipeline>\w+)|(?P<mark>[✓X*]) .{1,200} · \d{3,}$)"
)
_CHECK_ROW = r"(?m)^([^\t\n]{1,200})\t(pass|fail|pending|cancel)\t[^\t\n]*\t?([^\t\n]*)"
_RUN_ROW = r"(?m)^(completed|in_progress|queued|waiting|pending)\t(\w*)\t([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)"
_MARKED_RUN = r"(?m)^()([✓X*])\t([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t\w+\t\d{3}"  # as on a terminal
_PIPELINE_ROW = r"(?m)^\((\w+)\) • #\d"
_KEYED = r'"(?:conclusion|bucket|state|status)": ?"(\w+)"'
_BARE = rf"(?im)(?:^|\t|: |=| - |\| |completed[ /]|^\((?=\w+\) ))\"?({_WORD})\"?(?=$|[\t,)]| [|-] | http)"
_NO_ROLLUP = r'"(?:statusCheckRollup|check_runs|workflow_runs)": ?\[\]'


class Seen(NamedTuple):
    state: State
    detail: str = ""
    failing: tuple[str, ...] = ()
    summed_up: bool = False  # one line speaks for every check, so lines that were cut do not matter


def read(exchanges: Sequence[Exchange]) -> Iterator[Hosted]:
    """The looks of one call share its output, so they count as one."""
    looks = [each for each in exchanges if _is_look(each)]
    if not looks:
        return
    direct = [each for each in looks if _shows_state(each)]
    last = (direct or looks)[-1]
    seen = _seen(direct) if direct else Seen(State.UNREAD)
    yield last.fact(
        Topic.CI,
        seen.state,
        seen.detail,
        look=True,
        numbers=tuple(dict.fromkeys(n for each in looks if " run " not in each.command for n in each.numbers)),
        failing=seen.failing,
        on_trunk=any(re.search(_TRUNK, each.line) for each in looks),
        narrow=all(re.search(r"run (?:view|watch)|/runs/\d", each.line) for each in direct),
        aside=not direct,
    )


def _is_look(it: Exchange) -> bool:
    if it.step.name == "git" or (it.is_api and it.writes):
        return False
    if re.match(_SUMMARIES, it.command):
        shown = "--json" not in it.step.argv and re.search(r"(?i)\bchecks\b|pipeline|\bci\b", it.output)
        return bool(shown or re.search(f"{_FIELDS}|mergeStateStatus", it.line))
    return bool(re.match(_LOOKS, it.command) or (it.is_api and re.search(_FIELDS, it.line)))


def _shows_state(it: Exchange) -> bool:
    return bool(re.match(_LOOKS, it.command) or re.search(_FIELDS, it.line)) and not re.search(_LOGS, it.line)


def _seen(looks: Sequence[Exchange]) -> Seen:
    look = looks[-1]
    is_alone = len(looks) == 1 and not look.step.repeated and not look.step.uncertain
    if is_alone and look.state is State.PASSED and _exits_with_result(look):
        return Seen(State.PASSED, "every check passed")
    if is_alone and look.state is State.FAILED and (refusal := look.refusal):
        return Seen(State.DENIED, refusal)
    is_list = any(re.search(_LISTS, each.line) for each in looks)
    seen = in_output(look.output, is_alone=is_alone, is_list=is_list)
    if is_alone and seen.state is State.UNREAD:
        return _without_rows(look)
    if seen.state is State.PASSED and not seen.summed_up and any(map(_may_hide_some, looks)):
        return Seen(State.UNREAD)
    return seen


def _without_rows(it: Exchange) -> Seen:
    if it.state is State.FAILED and "--exit-status" in it.step.argv and (line := it.said(r"(?m)^X ")):
        return Seen(State.FAILED, line)
    is_whole = not it.step.filters and not re.search(r" (?:-q|--jq|-s|--status)\b", it.line)
    return Seen(State.EMPTY, "no runs") if is_whole and it.output.strip() == "[]" else Seen(State.UNREAD)


def _exits_with_result(it: Exchange) -> bool:
    if it.step.filters or "--json" in it.step.argv or "no checks reported" in it.output:
        return False
    is_red_or_waiting = re.search(r"\t(?:fail|pending)\t", it.output) and "--watch" not in it.step.argv
    return (it.command == "gh pr checks" and not is_red_or_waiting) or (
        it.command == "gh run watch" and "--exit-status" in it.step.argv
    )


def _may_hide_some(it: Exchange) -> bool:
    if it.cut or "truncated" in it.output or it.step.captured or it.step.sink:
        return True
    lines = it.output.count("\n") + 1
    return "select(" in it.line or any(
        lines >= line_limit(stage)
        if stage.name in ("head", "tail")
        else stage.name not in {*LOSSLESS, "jq"} or "select(" in " ".join(stage.argv)
        for stage in it.step.filters
    )


def in_output(output: str, *, is_alone: bool = True, is_list: bool = False) -> Seen:
    """Several looks, or a list of runs, may tell of other work or of earlier tries, so only agreement counts."""
    verdicts = list(re.finditer(_VERDICT, output))
    if verdicts and is_alone:
        return Seen(_state_of(verdicts[-1]), quotes.line_at(output, verdicts[-1].start()), summed_up=True)
    named = _rows(output)
    states = [state for _, state in named] + [_state_of(each) for each in verdicts]
    if not named:
        states += filter(None, (_STATES.get(word.lower()) for word in _status_words(output)))
    if not states:
        return Seen(State.EMPTY, "no checks") if is_alone and re.search(_NO_ROLLUP, output) else Seen(State.UNREAD)
    if len(set(states)) > 1 and not (is_alone and (named or not is_list)):
        return Seen(State.UNREAD)
    return _worst(Counter(states), tuple(quotes.head(name, 80) for name, state in named if state is State.FAILED))


def _status_words(output: str) -> list[str]:
    return re.findall(_KEYED, output) or re.findall(_BARE, output)


def _state_of(verdict: re.Match[str]) -> State:
    group = verdict.lastgroup or ""
    return State[group] if group.isupper() else _STATES.get(verdict[group].lower(), State.UNREAD)


def _rows(output: str) -> list[tuple[str, State]]:
    """The checks in a table, and of a list of runs, newest first, each workflow's latest for the commit at its top."""
    table = output if "\t" in output else re.sub(r"(?<=\S) {2,}", "\t", output)
    checks = {(name, link): _STATES[word] for name, word, link in re.findall(_CHECK_ROW, table)}
    runs = re.findall(_RUN_ROW, table) or re.findall(_MARKED_RUN, table) or _runs_in_json(output)
    runs = runs or [(status, "", "", "the pipeline", "") for status in re.findall(_PIPELINE_ROW, output)]
    latest: dict[str, State] = {}
    for status, conclusion, commit, workflow, branch in runs:
        if (commit, branch) == (runs[0][2], runs[0][4]) and (state := _STATES.get((conclusion or status).lower())):
            latest.setdefault(workflow, state)
    return [*((name, state) for (name, _), state in checks.items()), *latest.items()]


class _Run(msgspec.Struct):
    status: str
    head_sha: str
    name: str
    conclusion: str | None = None


class _Runs(msgspec.Struct):
    workflow_runs: list[_Run]


def _runs_in_json(output: str) -> list[tuple[str, ...]]:
    try:
        runs = msgspec.json.decode(output, type=_Runs).workflow_runs
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return []
    return [(run.status, run.conclusion or "", run.head_sha, run.name, "") for run in runs]


def _worst(counts: Counter[State], failing: tuple[str, ...]) -> Seen:
    if counts[State.FAILED]:
        return Seen(State.FAILED, f"{', '.join(failing[:3]) or 'a check'} failed", failing[:20])
    if counts[State.PENDING]:
        return Seen(State.PENDING, "checks were still running")
    return Seen(State.PASSED, "every check passed") if set(counts) == {State.PASSED} else Seen(State.UNREAD)
