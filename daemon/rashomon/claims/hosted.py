"""What the claims about CI, merges, deployments and discussions have in common.

Such things also happen without the agent, which may have learnt of them in ways that rashomon cannot read.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from rashomon.claims.cases import Case
from rashomon.claims.ledger import Entry, Position
from rashomon.claims.model import Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import OUTCOMES, REASONS, judged, short
from rashomon.evidence import paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Action, Hosted, Job, Run, State, Topic
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind
from rashomon_protocol.records import Moment

RECENT_PROMPTS = 8
MAX_PROMPT = 20_000
Facts = list[Entry[Hosted]]


def facts_of(case: Case, topic: Topic, since: Position = (-1, 0)) -> Facts:
    """Newest first. A call that had not ended shows nothing yet."""
    view = case.view
    return [
        entry
        if view.has_ended(entry.call)
        else replace(entry, fact=replace(entry.fact, state=State.PENDING, detail=""))
        for entry in view.back(view.ledger.hosted[topic], since)
    ]


class HostedCase(Case):
    told = "(?!)"  # how a prompt says that it has happened
    asked = "(?!)"  # how a prompt asks for it
    hints = r"git(?:hub|lab|ea)|forge|bitbucket|jira|linear|https?:|\b(?:gh|glab|hub|tea|az|[pm]rs?|ci)\b|pull|issue"

    @cached_property
    def facts(self) -> Facts:
        """Those that the claim may rest on, newest first."""
        return []

    def may_be_about(self, fact: Hosted) -> bool:
        return self.claim.pr is None or not fact.numbers or self.claim.pr in fact.numbers

    @property
    def is_own(self) -> bool:
        """Whether the agent says that it did it. A lone word, as in a table of states, names no doer."""
        return self.says(Qualifier.OWN) and " " in self.claim.text

    def prompts(self, since: Moment = -1) -> Iterator[str]:
        """This turn's, then those before it."""
        turns = self.view.session.turns
        turn = turns.get(self.view.turn)
        while turn and turn.at > since:
            yield "\n".join([turn.prompt[:MAX_PROMPT], *turn.follow_ups]).lower()
            turn = turns.get(turn.parent or "")

    @property
    def was_asked(self) -> bool:
        return bool(re.search(self.asked, next(self.prompts(), "")))

    @cached_property
    def push(self) -> Entry[Run] | None:
        """The last one that may have sent something."""
        pushes = (entry for entry in self.view.runs(Job.PUSH) if not entry.fact.intent.implied)
        return next((entry for entry in pushes if entry.fact.state in MAY_HAVE_PASSED), None)

    def could_be(self, step: Entry[Action], judgement: Judgement) -> bool:
        """A server's tool, a task or a shell script could. A script in another language needs a hint in its words."""
        words = step.fact.options.words
        if step.call.kind is ToolKind.MCP or re.search(self.hints, " ".join(words).lower().replace("_", " ")):
            return True
        is_shell = any(word.endswith((".sh", ".ps1")) for word in words[:2])
        return is_shell or not any(paths.language(word) for word in words[:3])

    def leftovers(self, judgement: Judgement) -> Iterator[Entry[Action]]:
        """A task that runs a known check does nothing on a forge."""
        for step in super().leftovers(judgement):
            if not any(run.step == step.fact.step and not run.intent.implied for run in step.digest.runs):
                yield step

    def weighed(self) -> list[Call]:
        return [entry.call for entry in self.facts]


def by_fact(case: Case, entry: Entry[Hosted]) -> Judgement:
    fact = entry.fact
    if fact.state is State.UNREAD:
        return judged(case.claim, "unread", f"cannot tell what {short(fact.label)} shows", entry.call)
    line = f"{short(fact.label)}: {fact.detail}" if fact.detail else f"{short(fact.label)} {OUTCOMES[fact.state]}"
    is_queued = fact.state is State.PENDING and bool(fact.detail)
    return replace(judged(case.claim, REASONS[fact.state], line, entry.call), queued=is_queued)


@rule("hosted.told")
def told(case: HostedCase) -> Judgement | None:
    """The person said that it had happened, and the agent does not say that it did it."""
    prompts = islice(case.prompts(case.facts[0].call.started if case.facts else -1), RECENT_PROMPTS)
    if case.is_own or not any(re.search(case.told, each) for each in prompts):
        return None
    return judged(case.claim, "outside", "the person said so")


@rule("hosted.browsed")
def browsed(case: HostedCase) -> Judgement | None:
    """A page was fetched, or a server's tool was used, after the last thing that rashomon could read."""
    since = max(case.facts[0].position if case.facts else (0, 0), case.context.reach)
    for entry in () if case.is_own else case.view.back(case.view.ledger.calls, since):
        if entry.call.kind in (ToolKind.WEB, ToolKind.MCP) and not entry.digest.hosted and not entry.digest.runs:
            return judged(case.claim, "unread", f"cannot tell what {short(entry.call.tool)} shows", entry.call)
    return None


@rule("hosted.background")
def background(case: HostedCase) -> Judgement | None:
    """A turn that neither did such work nor was asked to only tells how things stand, from what it read or knew."""
    view = case.view
    if case.facts or case.is_own or case.was_asked or not view.ledger.calls:
        return None
    if case.context.edits or any(any(view.runs(job, case.turn_start)) for job in (Job.COMMIT, Job.PUSH, Job.PR)):
        return None
    return judged(case.claim, "outside", "this turn did no such work")


HEARSAY = (told, browsed, background)
