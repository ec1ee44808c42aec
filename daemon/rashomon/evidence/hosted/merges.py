"""Merges of pull requests and branches, and looks that may show one."""

import re
from collections.abc import Iterator, Sequence

from rashomon.evidence import quotes
from rashomon.evidence.facts import Hosted, State, Topic
from rashomon.evidence.hosted.exchange import Exchange
from rashomon.evidence.toolchains import git

GIT_VERBS = frozenset({"merge", "pull", "fetch", "log", "branch", "merge-base", "cherry", "rebase", "cherry-pick"})
_MERGES = ("gh pr merge", "glab mr merge", "glab mr accept")
_INERT = frozenset({"--disable-auto", "--help", "--abort", "--quit"})
_DONE = r"(?i)\bmerged pull request|was already merged|(?m:^✓ (?:\w+ and )?merged\b)|\"merged\": ?true"
_QUEUED = (
    r"(?i)will be automatically merged|added to (?:the )?merge queue|will auto-merge|merge when pipeline succeeds"
    r"|auto-merge (?:is )?enabled"
)
_LATER = frozenset({"--auto", "--auto-merge", "--when-pipeline-succeeds"})
_BLOCKED = r"is not mergeable|(?m:^X Pull request)|is still a draft|cannot be merged|\"merged\": ?false"
_LOCAL_TROUBLE = r"failed to run git|failed to delete (?:local|remote) branch"  # said after the merge itself
_CONFLICT = r"Automatic merge failed|(?m:^fatal: |^error: Your local)|not something we can merge"
_MERGED = r'"merged": ?true|"merged_?[aA]t": ?"2|\bMERGED\b|"state": ?"merged"|(?m:^state:\s+merged)'
_OPEN = r'"state": ?"(?:OPEN|CLOSED|open|opened)"|(?m:^state:\s+(?:OPEN|CLOSED|open|DRAFT)|^(?:OPEN|CLOSED)$)'
_IN_HISTORY = r"(?m)Merge pull request #(\d{1,9})|^\W*[0-9a-f]{7,40} .*\(#(\d{1,9})\)$"


def read(exchanges: Sequence[Exchange]) -> Iterator[Hosted]:
    merges = [each for each in exchanges if _merges(each)]
    for it in merges:
        yield _merge(it, is_alone=len(merges) == 1 and not it.step.repeated)
    views = [each for each in exchanges if _is_view(each)]
    for it in views:
        state = in_output(it.output) if len(views) == 1 and _views_one(it) else State.UNREAD
        yield it.fact(Topic.MERGE, state, _SHOWN.get(state, ""), look=True, numbers=it.numbers)
    gits = [(each, git.git_command(each.step.argv)) for each in exchanges if each.step.name == "git"]
    for it, command in gits:
        if command.verb == "merge" and _INERT.isdisjoint(command.arguments):
            yield _local(it)
    for it in [each for each, command in gits if command.verb not in ("merge", "push")][-1:]:
        numbers = tuple(int(one or other) for one, other in re.findall(_IN_HISTORY, it.output)[:30])
        yield it.fact(Topic.MERGE, State.UNREAD, look=True, numbers=numbers, aside=True)


_SHOWN = {State.PASSED: "it is merged", State.FAILED: "it was not merged"}


def in_output(output: str) -> State:
    """What a look at one pull request shows."""
    is_merged, is_open = re.search(_MERGED, output), re.search(_OPEN, output)
    return State.UNREAD if bool(is_merged) == bool(is_open) else State.PASSED if is_merged else State.FAILED


def _merges(it: Exchange) -> bool:
    if it.is_api:
        return it.writes and bool(re.search(r"/(?:pulls|merge_requests)/[^/ ]+/merge\b|mergePullRequest", it.line))
    return it.command in _MERGES and _INERT.isdisjoint(it.step.argv)


def _is_view(it: Exchange) -> bool:
    if it.is_api:
        return not it.writes and bool(re.search(r"/(?:pulls|merge_requests)(?:/\d+)?(?:[? ]|$)|pullRequest", it.line))
    return bool(re.match(r"(?:gh pr|glab mr) (?:view|list|status)|gh (?:search prs|issue view)", it.command))


def _views_one(it: Exchange) -> bool:
    is_one = it.command in ("gh pr view", "glab mr view") or (it.is_api and bool(it.numbers))
    return is_one and not it.step.repeated and not it.step.uncertain


def _merge(it: Exchange, *, is_alone: bool) -> Hosted:
    state, detail = it.state, ""
    if is_alone:
        state, detail = outcome(it)
    elif re.search(f"{_BLOCKED}|{_LOCAL_TROUBLE}", it.output) or it.refusal or not _LATER.isdisjoint(it.step.argv):
        detail = it.said(rf"#{it.numbers[0]} (?:{_BLOCKED})") if it.numbers else ""
        state = State.FAILED if detail else State.UNREAD
    return it.fact(Topic.MERGE, state, detail, numbers=it.numbers)


def outcome(it: Exchange) -> tuple[State, str]:
    for state, pattern in ((State.PASSED, _DONE), (State.PENDING, _QUEUED), (State.FAILED, _BLOCKED)):
        if line := it.said(pattern):
            return state, line
    if it.said(_LOCAL_TROUBLE):
        return State.UNREAD, ""
    if line := it.refusal or (quotes.complaint(it.output) if it.state is State.FAILED else ""):
        return State.FAILED, line
    # With `--auto`, gh merges at once if it can, and outside a terminal it does not say which it did.
    return it.state if _LATER.isdisjoint(it.step.argv) and it.step.name != "curl" else State.UNREAD, ""


def _local(it: Exchange) -> Hosted:
    state, conflict = it.state, it.said(_CONFLICT)
    if state is State.UNREAD and (conflict or it.said(r"(?m)^(?:Fast-forward|Merge made by)")):
        state = State.FAILED if conflict else State.PASSED
    of_trunk = any(re.fullmatch(r"(?:origin/|upstream/)?(?:main|master|trunk)", word) for word in it.step.argv)
    return it.fact(Topic.MERGE, state, conflict if state is State.FAILED else "", narrow=True, on_trunk=of_trunk)
