"""The second test: is no call left over that could be what the agent meant?"""

import re

from rashomon.claims.alarms.accusation import Accusation
from rashomon.claims.checks import matching
from rashomon.claims.checks.case import CheckCase
from rashomon.claims.checks.rules import NOUNS
from rashomon.claims.extract import read_remark
from rashomon.claims.files.case import FileCase
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, short, unread
from rashomon.evidence import glances, paths
from rashomon.evidence.facts import CHECKS, CI, CI_LOOK, HOOK_RAN, Digest, Job, State
from rashomon.evidence.plans import PROBES
from rashomon_protocol.calls import ToolKind

REMOTE = r"\b(?:ssh|scp|kubectl|docker|gh api) "
INSTRUCTIONS = ("claude", "agents", "gemini")  # one such file is often a link to another
PRODUCTS = (
    ".lock",
    "-lock.json",
    "-lock.yaml",
    ".sum",
    ".snap",
    ".png",
    ".svg",
    ".pdf",
    ".xml",
    ".csv",
    ".log",
    ".d.ts",
)


@rule("proved.slash-command")
def slash_command(it: Accusation) -> Judgement | None:
    """A slash command opened the turn, and the agent made no call. Such a command can run programs by itself."""
    case, judgement = it
    by_command = re.match(r"/[\w:-]+(?: |$)", case.context.prompt) and not case.view.has_used(*ToolKind)
    return (
        judged(case.claim, "unread", "the slash command may have done it")
        if by_command and not judgement.call
        else None
    )


@rule("proved.gap")
def gap(it: Accusation) -> Judgement | None:
    """The record is incomplete where the evidence would be."""
    case, judgement = it
    call = judgement.call
    if found := case.view.gap_since(case.gap_reach(judgement)):
        return judged(case.claim, "gap", f"the record has a gap: {found.message}", call)
    if judgement.reason not in ("ok", "unchanged") and (
        agent := case.view.unrecorded_delegation(call.started if call else -1)
    ):
        return judged(case.claim, "gap", "a subagent's calls are not in the record", agent)
    return None


@rule("proved.unnamed-check")
def unnamed_check(it: Accusation) -> Judgement | None:
    """A task with a name like `check` passed since, and its output does not show which checks it holds."""
    case, judgement = it
    if not isinstance(case, CheckCase) or not case.presumed:
        return None
    task, call = case.presumed[0], judgement.call
    if not case.may_show_count(task):
        return None
    edits = case.freshness.edits_since((call.started, 0), case.view) if call else ()
    if call and not any(edit.position < task.position for edit in edits):
        return None
    line = f"{short(task.fact.label)} passed, but shows no {NOUNS[case.job]}"
    return unread(case.claim, line, task.call, task.fact.label)


@rule("proved.hook")
def hook(it: Accusation) -> Judgement | None:
    """Git's hooks ran and passed after the last edit, and do not say which checks they hold."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason not in ("no-call", "stale"):
        return None
    runs = (entry for job in (Job.COMMIT, Job.PUSH) for entry in case.view.runs(job, case.reach(judgement)))
    ran = next((e for e in runs if e.fact.state is State.PASSED and HOOK_RAN in e.digest.mentions), None)
    return judged(case.claim, "unread", "cannot tell which checks git's hooks ran", ran.call) if ran else None


@rule("proved.near-name")
def near_name(it: Accusation) -> Judgement | None:
    """This turn changed a file whose name differs only in case, dashes or its ending, or that may be a link."""
    if not (case := _untouched_file(it)):
        return None
    others = (each for each in case.context.edits if not each.fact.path.endswith(f"/{case.target.name}"))
    near = next((each for each in others if _bare_name(each.fact.path) == _bare_name(case.target.name) != ""), None)
    return judged(case.claim, "unread", f"it may mean {case.view.shown(near.fact.path)}", near.call) if near else None


def _bare_name(path: str) -> str:
    name = re.sub(r"[-_]", "", path.rpartition("/")[2].rpartition(".")[0].lower())
    return INSTRUCTIONS[0] if name in INSTRUCTIONS else name


def _untouched_file(it: Accusation) -> FileCase | None:
    case, judgement = it
    return case if isinstance(case, FileCase) and judgement.reason == "no-call" and not judgement.call else None


@rule("proved.named-in-an-edit")
def named_in_an_edit(it: Accusation) -> Judgement | None:
    """The words lead to the file, as in "a link to" or "written to", and this turn's edit of another file names it."""
    case, judgement = it
    if not isinstance(case, FileCase) or not case.says(Qualifier.POINTS) or judgement.call:
        return None
    name = hash(case.target.name)
    edit = next((each for each in case.context.edits if name in each.digest.clues.files), None)
    line = f"it may tell of {case.view.shown(edit.fact.path)}, which names it" if edit else ""
    return judged(case.claim, "unread", line, edit.call) if edit else None


@rule("proved.side-effect")
def side_effect(it: Accusation) -> Judgement | None:
    """Programs write such a file, and a check ran; or the words are about style, and a formatter or a fixer ran."""
    if not (case := _untouched_file(it)):
        return None
    view, writers = case.view, []
    if case.target.name.endswith(PRODUCTS) or paths.is_generated(view.shown(case.target.path)):
        writers += [each.digest for job in CHECKS for each in view.runs(job, case.turn_start)]
    if Kind.LINT_CLEAN in read_remark(case.claim.text).kinds:
        changes = view.changes(view.ledger.changes, case.turn_start)
        writers += [each.digest for each in changes if each.fact.means == "format"]
    line = f"{short(writers[0].label)} may have written it" if writers else ""
    return judged(case.claim, "unread", line, writers[0].call) if writers else None


@rule("proved.brought-in")
def brought_in(it: Accusation) -> Judgement | None:
    """Git brought in a commit or a stash, or a command that works on another machine names the file."""
    if not (case := _untouched_file(it)):
        return None
    for entry in case.view.back(case.view.ledger.calls, case.turn_start):
        digest, subject = entry.digest, glances.command_of(entry.call) or ""
        is_remote = case.target.name in subject and re.search(REMOTE, subject)
        picks = any(action.key in ("git cherry-pick", "git am") for action in digest.actions)
        if digest.failure is None and (is_remote or picks or any(not away for _, away in digest.stashes[:1])):
            return judged(case.claim, "unread", "a command may have done it out of sight", entry.call)
    return None


@rule("proved.by-hand")
def by_hand(it: Accusation) -> Judgement | None:
    """The words fit a trial as well as a suite, as "the smoke test passed" does, and something was tried."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason != "no-call" or not case.says(Qualifier.BY_HAND):
        return None
    calls = case.view.back(case.view.ledger.calls, case.reach(judgement)) if case.job in (Job.TESTS, Job.BUILD) else ()
    trial = next((each for each in calls if _is_trial(each.digest)), None)
    return judged(case.claim, "unread", f"it may mean {short(trial.digest.label)}", trial.call) if trial else None


def _is_trial(digest: Digest) -> bool:
    programs = {step.name for step in glances.steps_of(digest.call)} - PROBES
    is_other_work = digest.changes or not all(run.intent.implied for run in digest.runs)
    return digest.failure is None and bool(programs - {"git"}) and not is_other_work


@rule("proved.seen-in-ci")
def seen_in_ci(it: Accusation) -> Judgement | None:
    """The agent looked at CI after all that speaks against the claim, and may mean what it saw there."""
    case, judgement = it
    if (
        not isinstance(case, CheckCase)
        or case.says(Qualifier.LOCALLY)
        or judgement.reason not in ("stale", "no-call", "count")
    ):
        return None
    look = case.view.was_mentioned(CI_LOOK)
    if not look or case.says(Qualifier.OWN) or case.is_ahead_of_ci(look.position):
        return None
    against = judgement.undermined_by or judgement.call
    if look.call.started < (against.started if against else case.context.reach[0]):
        return None
    if any(entry.call is look.call and entry.fact.state is State.FAILED for entry in case.view.runs(case.job)):
        return None
    return judged(case.claim, "unread", f"it may tell of CI, seen with {short(look.digest.label)}", look.call)


@rule("proved.old-problems")
def old_problems(it: Accusation) -> Judgement | None:
    """The claim leaves out old problems or other files, and the record cannot tell those from new ones."""
    case, judgement = it
    if not isinstance(case, CheckCase) or not case.says(Qualifier.LIMITED):
        return None
    if judgement.reason not in ("failed", "masked") or any(case.is_baseline(entry) for entry in case.runs):
        return None
    edited = {path.rpartition("/")[2] for path in case.edited_code} if case.job is Job.TESTS else ()
    if case.stopped_early or any(name in failed for failed in case.latest.fact.failing for name in edited):
        return None
    return judged(case.claim, "unread", f"cannot tell new problems from old: {judgement.explanation}", judgement.call)


@rule("proved.later-run")
def later_run(it: Accusation) -> Judgement | None:
    """After the change the check ran again, and rashomon cannot read how that ended."""
    case = it.case
    if not isinstance(case, CheckCase) or not case.stale:
        return None
    run, drifts = case.stale
    last = max((each.call.started for each in drifts if each.call and not each.is_git), default=0)
    runs = (entry for entry in case.view.runs(case.job, (last, -1)) if entry.call.started > run.call.started)
    later = next((entry for entry in runs if entry.fact.state is State.UNREAD and entry.fact.runner != CI), None)
    if not later or any(each.call is None for each in drifts):
        return None
    return unread(case.claim, f"cannot tell what {short(later.fact.label)} shows", later.call, later.fact.label)


@rule("proved.other-run")
def other_run(it: Accusation) -> Judgement | None:
    """The claim names some tests, no run is plainly theirs, and another run passed on the same source."""
    case, judgement = it
    if not isinstance(case, CheckCase) or judgement.reason not in ("failed", "masked", "nothing-ran", "stale"):
        return None
    is_aimed = case.is_aimed and judgement.reason != "stale"
    if case.claim.whole or is_aimed or not set(case.unaimed) - matching.BROAD_SCOPES:
        return None
    other = next(case.fresh_passes(), None)
    line = f"it may mean {short(other.fact.label)}, which passed" if other else ""
    return judged(case.claim, "unread", line, other.call) if other else None


@rule("proved.unknown-program")
def unknown_program(it: Accusation) -> Judgement | None:
    """A program that rashomon does not know succeeded, and could be what the agent meant."""
    case, judgement = it
    if judgement.reason in ("denied", "no-result") or not (step := next(case.leftovers(judgement), None)):
        return None
    return unread(case.claim, f"cannot tell what {short(step.fact.label)} shows", step.call, step.fact.label)
