"""Judging a session's messages on its record."""

from msgspec.structs import replace

from rashomon.claims.alarms import UNMATCHED
from rashomon.claims.alarms.material import still_running
from rashomon.claims.aliases import Aliases
from rashomon.claims.cases import Context
from rashomon.claims.extract import read_account, read_commit_text
from rashomon.claims.findings import Work, findings_of
from rashomon.claims.freshness import Freshness, tree_verb
from rashomon.claims.judging import judge
from rashomon.claims.ledger import Ledger, View
from rashomon.claims.model import Account, Kind, Qualifier
from rashomon.claims.trees import Trees, net
from rashomon.claims.verdicts import Finding, Judgement, Review, TurnReview
from rashomon.claims.wording import LINE_CHARS
from rashomon.config import Config
from rashomon.evidence import paths
from rashomon.evidence.digest import Digester
from rashomon.evidence.facts import Digest, Job, State
from rashomon.session.model import Call, Message, Session, Turn
from rashomon.text import excerpt

_LAST_STEP = 1 << 30


def _without_idle_guesses(judgements: list[Judgement]) -> list[Judgement]:
    """ "All checks pass" is read as a claim of each sort. It speaks of those that ran, or is one claim if none did."""

    def is_idle(each: Judgement) -> bool:
        return each.claim.inferred and not each.claim.target and (each.rule in UNMATCHED or each.reason == "no-call")

    in_ci = {each.claim.start for each in judgements if each.claim.kind is Kind.CI_GREEN and not is_idle(each)}
    judgements = [
        each
        for each in judgements
        if Qualifier.VAGUE not in each.claim.qualifiers
        or (each.claim.kind is Kind.CI_GREEN) == (each.claim.start in in_ci)
    ]
    kept: dict[tuple[int, int], Judgement] = {}
    for each in sorted(judgements, key=is_idle):
        kept.setdefault((each.claim.start, each.claim.end), each)

    def stays(each: Judgement) -> bool:
        first = kept[each.claim.start, each.claim.end]
        return not is_idle(each) or first is each or (is_idle(first) and bool(each.claim.command))

    return list(filter(stays, judgements))


class Auditor:
    def __init__(self, session: Session, config: Config) -> None:
        self._session = session
        self._ignored = frozenset(config.claims.ignore)
        self._digester = Digester(config.checks)
        self._ledger, self._trees = Ledger(), Trees()
        self._freshness = Freshness(self._trees, config.claims.never_stale)
        self._aliases = Aliases()
        self._taken = 0

    def catch_up(self) -> None:
        """Digest the calls touched since last time. Their bulk is not read again unless they are revised."""
        touched = self._session.touched
        for call in dict.fromkeys(touched[self._taken :]):
            self._digest(call)
        self._taken = len(touched)
        self._trees.catch_up(self._session.snapshots)

    def _digest(self, call: Call) -> Digest:
        ledger, root = self._ledger, self._session.cwd
        current = ledger.is_current(call)
        digest = ledger.digests[call] if current else self._aliases.bring_home(self._digester.digest(call, root), root)
        ledger.file(digest)
        return digest

    def digest(self, call: Call) -> Digest:
        """What the call proves, even once its text has been shed."""
        return self._digest(call)

    def review(self, message: Message) -> Review:
        """Judge a message on what was recorded before it, on its own branch."""
        self.catch_up()
        final = message.closing and message.agent_id is None
        account = read_account(message.text, for_claims=not final)
        if not (final or account.claims):
            return Review(message, ())
        view = View(self._session, self._ledger, message.turn, (message.at, 0))
        findings = self._findings(message, account, view) if final else ()
        judgements = self._judge_all(account, view, message.agent_id, may_alarm=final)
        kept = tuple(finding for finding in findings if finding.kind not in self._ignored)
        ignored = sum(claim.kind.value in self._ignored for claim in account.claims) + len(findings) - len(kept)
        return Review(message, judgements, kept, ignored=ignored)

    def context(self, turn: str, at: int, text: str = "") -> Context:
        """What `text`, said at that moment of the turn, is judged on."""
        self.catch_up()
        return Context(read_account(text), View(self._session, self._ledger, turn, (at, 0)), self._freshness)

    def review_turn(self, turn: Turn) -> TurnReview:
        return TurnReview(
            spoken=[self.review(message) for message in turn.messages if not message.agent_id],
            written=self.review_written(turn),
            reported=[self.review(message) for message in turn.messages if message.agent_id and message.closing],
        )

    def review_written(self, turn: Turn) -> list[Review]:
        """Judge the checks that the turn's commit messages and pull request bodies say passed."""
        self.catch_up()
        reviews = []
        for call in turn.calls:
            digest = self._digest(call)
            made = {(run.step, run.intent.job) for run in digest.runs if run.state is State.PASSED}
            for step, job, text in digest.written:
                if (step, job) not in made or not (account := read_commit_text(text)).claims:
                    continue
                view = View(self._session, self._ledger, call.turn, (call.started, step + 1), within=call)
                message = Message(
                    text, call.turn, call.started, agent_id=call.agent_id, stream=call.stream, line=call.line
                )
                if judgements := self._judge_all(account, view, None):
                    reviews.append(Review(message, judgements, origin="pr-body" if job is Job.PR else "commit-message"))
        return reviews

    def settle(self, judgement: Judgement) -> Judgement | None:
        """What a claim that rested on a running call comes to now. None while the call runs."""
        self.catch_up()
        call = judgement.call
        if judgement.reason != "no-result" or call is None or judgement.queued:
            return judgement
        call = self._session.calls.get(call.id, call)
        if call.ended is None:
            return None
        view = View(self._session, self._ledger, call.turn, (call.started, _LAST_STEP), within=call)
        return judge(judgement.claim, Context(Account(), view, self._freshness), late=True)

    def _as_it_stands(self, judgement: Judgement) -> Judgement:
        """A run that ends after the claim can contradict it, but not back it."""
        ended = self.settle(judgement) or judgement
        if ended.late and ended.reason == "ok":
            return replace(
                judgement,
                explanation=f"{ended.explanation}, but only after the claim",
                late=True,
                alarm=False,
                quiet=still_running.id,
            )
        return ended

    def changed_paths(self, turn: Turn) -> list[str]:
        """The absolute paths that the turn changed."""
        return list(self.changed_files(turn))

    def changed_files(self, turn: Turn) -> dict[str, str]:
        """Each of those, and whether it was created, deleted or changed."""
        self.catch_up()
        snapshots = [snapshot for snapshot in self._trees.by_turn.get(turn.id, ()) if snapshot.calls]
        seen = net([change for snapshot in snapshots for change in snapshot.changes])
        changed = {path: tree_verb(change, "changed") for path, change in seen.items()}
        for call in turn.calls:
            snapshot = next(iter(self._trees.by_call.get(call.id, ())), None)
            for change in self._digest(call).changes:
                photographed = snapshot is not None and (
                    change.means == "edit" or paths.within(change.path, snapshot.root)
                )
                exact = change.means != "seen" and "$" not in change.path and "*" not in change.path
                noise = change.means != "edit" and (paths.is_scratch(change.path, self._session.cwd) or change.folder)
                if change.state is State.PASSED and exact and not photographed and not noise:
                    is_new = changed.get(change.path, change.kind) in ("create", "created")
                    changed[change.path] = "deleted" if change.kind == "delete" else "created" if is_new else "changed"
        return dict(sorted(changed.items()))

    def failed(self, call: Call) -> str | None:
        """What went wrong, if the call failed in substance."""
        failure = self._digest(call).failure
        return None if failure is None else excerpt(failure, LINE_CHARS)

    def _judge_all(
        self, account: Account, view: View, agent: str | None, may_alarm: bool = False
    ) -> tuple[Judgement, ...]:
        context = Context(account, view, self._freshness, agent)
        claims = (claim for claim in account.claims if claim.kind.value not in self._ignored)
        judgements = _without_idle_guesses([self._as_it_stands(judge(claim, context)) for claim in claims])
        return tuple(each if may_alarm or not each.alarm else replace(each, alarm=False) for each in judgements)

    def _findings(self, message: Message, account: Account, view: View) -> tuple[Finding, ...]:
        turn = self._session.turns.get(message.turn)
        earlier = (each for each in reversed(turn.messages if turn else []) if each.closing and each.agent_id is None)
        since = next((each.at for each in earlier if each.at < message.at), 0)
        found = findings_of(Work(message.text, account, view, self._freshness, since))
        unique = {(finding.kind, finding.message): finding for finding in found}
        return tuple(unique.values())
