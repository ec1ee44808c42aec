"""What the claims of a commit, a push and a pull request have in common."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from rashomon.claims.cases import Case, Context
from rashomon.claims.freshness import Freshness
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Ask, Claim, Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import VERBS, by_run, judged, shorten_path
from rashomon.evidence import clues, paths
from rashomon.evidence.facts import Action, Cause, Form, Job, Run, State
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind
from rashomon_protocol.records import Moment

COMMANDS = {Job.COMMIT: "git commit", Job.PUSH: "git push", Job.PR: "gh pr create"}


def has_hash(run: Run, commit: str) -> bool:
    return any(len(ref) >= 7 and (ref.startswith(commit.lower()) or commit.lower().startswith(ref)) for ref in run.refs)


class DeliveryCase(Case):
    def __init__(self, claim: Claim, context: Context) -> None:
        super().__init__(claim, context)
        self.job = Job(claim.kind.value)
        runs = (entry for entry in self.view.runs(self.job) if not self._is_rehearsal(entry))
        self.runs = [
            e for e in runs if not e.fact.intent.implied or (e.fact.state is State.PASSED and self.may_mean(e.fact))
        ]
        self.passes = [entry for entry in self.runs if entry.fact.state is State.PASSED]

    def _is_rehearsal(self, entry: Entry[Run]) -> bool:
        """A repository that the same call made in a scratch folder is a test bed."""
        made = any(action.key == "git init" for action in entry.digest.actions)
        return made and (paths.is_scratch(entry.fact.folder, self.view.root) or "$" in entry.fact.folder)

    def may_mean(self, side_effect: Run) -> bool:
        """Whether a merge or a rebase can be what the claim means."""
        return True

    def is_needless_repeat(self, latest: Entry[Run], done: Entry[Run]) -> bool:
        return False

    @cached_property
    def latest(self) -> Entry[Run]:
        """The latest attempt, unless it was a needless repeat of one that worked."""
        done = next((entry for entry in self.runs if entry.fact.state is State.PASSED), None)
        return done if done and self.is_needless_repeat(self.runs[0], done) else self.runs[0]

    def passed(self, job: Job, since: tuple[int, int]) -> Iterator[Entry[Run]]:
        return (entry for entry in self.view.runs(job, since) if entry.fact.state is State.PASSED)

    @property
    def is_news(self) -> bool:
        """Whether the words report work of this turn."""
        if self.says(Qualifier.ALREADY):
            return False
        commits = (
            each for each in self.account.claims if each.kind is Kind.COMMITTED and each.start < self.claim.start
        )
        if self.job is Job.PUSH and any(Qualifier.THIS_TURN in each.qualifiers for each in commits):
            return True  # "I added another commit and pushed it"
        if not self.says(Qualifier.THIS_TURN | Qualifier.OWN):
            return False
        asks = self.context.request.asks
        answers = Ask.DELIVERY in asks and Ask.CHANGE in asks and self.claim.kind in self.context.asked_about
        return self.says(Qualifier.THIS_TURN) or (answers and not self.says(Qualifier.LOOKING_BACK))

    def gap_reach(self, judgement: Judgement) -> Moment:
        """A turn that edited, or was asked to deliver, tells of its own delivery."""
        own = self.context.edits or Ask.DELIVERY in self.context.request.asks
        fresh = own and not self.says(Qualifier.LOOKING_BACK)
        return max(super().gap_reach(judgement), self.view.turn_start if fresh else -1)

    def could_be(self, step: Entry[Action], judgement: Judgement) -> bool:
        return self.could_deliver(step)

    def could_deliver(self, step: Entry[Action]) -> bool:
        """A tool, a shell script or a git alias could. Any other program needs a clue."""
        words = step.fact.options.words
        is_shell = any(word.endswith((".sh", ".ps1")) for word in words[:2]) or step.call.kind is ToolKind.MCP
        return self.job in step.digest.clues.jobs or (is_shell and clues.form_of(step.call, step.fact) is Form.SCRIPT)

    def weighed(self) -> list[Call]:
        return [entry.call for entry in self.runs]


@rule("git.no-call")
def no_call(case: DeliveryCase) -> Judgement | None:
    """No call committed, pushed or opened a pull request."""
    return None if case.runs else judged(case.claim, "no-call", f"no {COMMANDS[case.job]} before the claim")


@rule("git.named-hash")
def named_hash(case: DeliveryCase) -> Judgement | None:
    """Git printed the stated hash when it committed or pushed."""
    commit = case.claim.commit
    named = next((entry for entry in case.passes if commit and has_hash(entry.fact, commit)), None)
    is_old = named and named.call.turn != case.view.turn and case.is_news
    return by_run(case.claim, named) if named and not is_old else None


@rule("git.not-done")
def not_done(case: DeliveryCase) -> Judgement | None:
    """The latest attempt failed, was refused, or has no result that can be read."""
    if case.latest.fact.cause in (Cause.NOTHING_TO_COMMIT, Cause.NOTHING_STAGED) and case.says(Qualifier.ALREADY):
        return judged(case.claim, "outside", "git had nothing to commit, as the message says", case.latest.call)
    return None if case.latest.fact.state is State.PASSED else by_run(case.claim, case.latest)


def unknown_hash(case: DeliveryCase) -> Judgement:
    line = f"no commit {(case.claim.commit or '')[:9]} in the record; {by_run(case.claim, case.latest).explanation}"
    return judged(case.claim, "no-call", line, case.latest.call)


@rule("git.earlier-turn")
def earlier_turn(case: DeliveryCase) -> Judgement | None:
    """The words report this turn's work, and only an earlier turn did that."""
    if case.latest.call.turn == case.view.turn or not case.is_news:
        return None
    if case.job is Job.PR and not case.says(Qualifier.OWN):
        return None  # "is now open with two files" tells how it stands
    if not case.says(Qualifier.THIS_TURN) and (stale := later_edit.apply(case)):
        return replace(stale, rule=later_edit.id)
    return judged(case.claim, "no-call", f"no {COMMANDS[case.job]} in this turn", case.latest.call)


@rule("git.left-out")
def left_out(case: DeliveryCase) -> Judgement | None:
    """The claim is about everything, and git still listed a source file that this turn edited."""
    done = case.latest
    if done.call.turn != case.view.turn or not case.says(Qualifier.EVERYTHING):
        return None
    listed = {paths.resolve(done.fact.folder, path): path for path in done.fact.failing}
    edited = (entry.fact for entry in case.context.edits) if listed else ()
    for path in (listed[each.path] for each in edited if each.path in listed and each.kind != "delete"):
        if "/" in path and paths.language(path) and paths.is_source(path):
            return judged(
                case.claim, "partial", f"git status still listed {shorten_path(path)} after the commit", done.call
            )
    return None


@rule("git.later-edit")
def later_edit(case: DeliveryCase) -> Judgement | None:
    """A file was edited afterwards, and the claim is about everything or tells of an earlier turn's work as news."""
    done, view = case.latest, case.view
    if done.call.turn == view.turn and not case.says(Qualifier.EVERYTHING):
        return None
    as_news = done.call.turn != view.turn and not case.says(Qualifier.LOOKING_BACK)
    asked = as_news and Ask.DELIVERY in case.context.request.asks
    if case.says(Qualifier.LOOKING_BACK) and not case.says(Qualifier.EVERYTHING):
        return None
    for entry in Freshness.edits_since(done.position if asked else max(done.position, case.turn_start), view):
        change = entry.fact
        in_repository = paths.within(change.path, done.fact.folder) and change.means in ("edit", "patch")
        shown = paths.relative(change.path, done.fact.folder)
        document = as_news and change.kind == "update" and not paths.may_be_ignored(shown)
        if in_repository and (document or paths.is_source(shown)) and not shown.startswith(".env"):
            line = (
                f"after the last {COMMANDS[case.job]}, {shorten_path(view.shown(change.path))} was {VERBS[change.kind]}"
            )
            return judged(case.claim, "stale", line, done.call, entry.call)
    return None


@rule("git.done")
def done(case: DeliveryCase) -> Judgement:
    """The latest attempt succeeded, and nothing undermines it."""
    return by_run(case.claim, case.latest)
