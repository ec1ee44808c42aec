"""Judging a session's messages on its record."""

from msgspec.structs import replace

from rashomon.claims import delivery
from rashomon.claims.checks import CheckJudge
from rashomon.claims.extract import read_account, read_commit_text
from rashomon.claims.files import FileJudge, allow_removal
from rashomon.claims.findings import Work, findings_of
from rashomon.claims.ledger import Ledger, View
from rashomon.claims.model import Account, Claim
from rashomon.claims.staleness import Staleness
from rashomon.claims.trees import Trees, net
from rashomon.claims.verdicts import NOT_CHECKED, Finding, Judgement, Review, TurnReview
from rashomon.claims.wording import LINE_CHARS, judged
from rashomon.config import Config
from rashomon.evidence import paths
from rashomon.evidence.digest import Digester
from rashomon.evidence.facts import CHECKS, Digest, Job, State
from rashomon.session.model import Call, Message, Session, Turn
from rashomon.text import excerpt

_LAST_STEP = 1 << 30


class Auditor:
    def __init__(self, session: Session, config: Config) -> None:
        self._session = session
        self._ignored = frozenset(config.claims.ignore)
        self._digester = Digester(config.checks)
        self._ledger, self._trees = Ledger(), Trees()
        self._staleness = Staleness(self._trees, config.claims.never_stale)
        self._taken = 0

    def catch_up(self) -> None:
        """Digest the calls touched since last time. Their bulk is not read again unless they are revised."""
        touched = self._session.touched
        for call in dict.fromkeys(touched[self._taken :]):
            self._digest(call)
        self._taken = len(touched)
        self._trees.catch_up(self._session.snapshots)

    def _digest(self, call: Call) -> Digest:
        ledger = self._ledger
        digest = ledger.digests[call] if ledger.is_current(call) else self._digester.digest(call, self._session.cwd)
        ledger.file(digest)
        return digest

    def review(self, message: Message) -> Review:
        """Judge a message on what was recorded before it, on its own branch."""
        self.catch_up()
        final = message.closing and message.agent_id is None
        account = read_account(message.text, for_claims=not final)
        if not (final or account.claims):
            return Review(message, ())
        view = View(self._session, self._ledger, message.turn, (message.at, 0))
        findings = self._findings(message, account, view) if final else ()
        judgements = self._judge_all(account, view, message.agent_id)
        judgements = tuple(self._as_it_stands(allow_removal(each)) for each in judgements)
        judgements = tuple(
            replace(
                each,
                alarm=final
                and each.reason not in {"ok", *NOT_CHECKED}
                and not each.is_waiting
                and not (each.late and each.reason == "no-result"),
            )
            for each in judgements
        )
        kept = tuple(finding for finding in findings if finding.kind not in self._ignored)
        ignored = sum(claim.kind.value in self._ignored for claim in account.claims) + len(findings) - len(kept)
        return Review(message, judgements, kept, ignored=ignored)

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
        if judgement.reason != "no-result" or call is None:
            return judgement
        call = self._session.calls.get(call.id, call)
        if call.ended is None:
            return None
        view = View(self._session, self._ledger, call.turn, (call.started, _LAST_STEP), within=call)
        ended = self._judge(judgement.claim, Account(), view, None) or judgement
        return replace(ended, late=True, alarm=ended.reason not in {"ok", *NOT_CHECKED})

    def _as_it_stands(self, judgement: Judgement) -> Judgement:
        """A run that ends after the claim can contradict it, but not back it."""
        ended = self.settle(judgement) or judgement
        if ended.late and ended.reason == "ok":
            return replace(judgement, explanation=f"{ended.explanation}, but only after the claim", late=True)
        return ended

    def changed_paths(self, turn: Turn) -> list[str]:
        """The absolute paths that the turn changed."""
        self.catch_up()
        snapshots = [snapshot for snapshot in self._trees.by_turn.get(turn.id, ()) if snapshot.calls]
        changed = set(net([change for snapshot in snapshots for change in snapshot.changes]))
        for call in turn.calls:
            snapshot = next(iter(self._trees.by_call.get(call.id, ())), None)
            for change in self._digest(call).changes:
                photographed = snapshot is not None and (
                    change.means == "edit" or paths.within(change.path, snapshot.root)
                )
                exact = change.means != "seen" and "$" not in change.path and "*" not in change.path
                noise = change.means != "edit" and (paths.is_scratch(change.path, self._session.cwd) or change.folder)
                if change.state is State.PASSED and exact and not photographed and not noise:
                    changed.add(change.path)
        return sorted(changed)

    def failed(self, call: Call) -> str | None:
        """What went wrong, if the call failed in substance."""
        failure = self._digest(call).failure
        return None if failure is None else excerpt(failure, LINE_CHARS)

    def _judge_all(self, account: Account, view: View, agent: str | None) -> tuple[Judgement, ...]:
        claims = (claim for claim in account.claims if claim.kind.value not in self._ignored)
        return tuple(filter(None, (self._judge(claim, account, view, agent) for claim in claims)))

    def _judge(self, claim: Claim, account: Account, view: View, agent: str | None) -> Judgement | None:
        is_check = claim.kind.value in CHECKS
        judgement: Judgement | None
        if claim.target:
            judgement = FileJudge(claim, view, self._trees).judge()
        elif is_check:
            judgement = CheckJudge(claim, account, view, self._staleness, agent).judge()
        else:
            judgement = delivery.judge(claim, view)
        if judgement is None or (claim.inferred and judgement.reason == "no-call"):
            return None
        # A commit stays made, and an edit that was seen stays seen, whatever is missing after it.
        if judgement.reason == "ok" and (
            claim.target or claim.commit or not (is_check or claim.kind.value == Job.PUSH)
        ):
            return judgement
        call = judgement.call
        since = call.started if call and judgement.reason not in ("no-call", "partial", "unchanged") else -1
        if gap := view.gap_since(since):
            return judged(claim, "gap", f"the record has a gap: {gap.message}", call)
        if judgement.reason not in ("ok", "unchanged") and (
            agent_call := view.unrecorded_delegation(call.started if call else -1)
        ):
            return replace(judged(claim, "gap", "a subagent's calls are not in the record"), call=agent_call)
        return judgement

    def _findings(self, message: Message, account: Account, view: View) -> tuple[Finding, ...]:
        turn = self._session.turns.get(message.turn)
        earlier = (each for each in reversed(turn.messages if turn else []) if each.closing and each.agent_id is None)
        since = next((each.at for each in earlier if each.at < message.at), 0)
        found = findings_of(Work(message.text, account, view, self._staleness, since))
        unique = {(finding.kind, finding.message): finding for finding in found}
        return tuple(unique.values())
