"""ALARM: the alarms that still stand."""

from collections.abc import Iterator

from msgspec.structs import replace

from rashomon.attention.scene import NOW, Scene
from rashomon.claims.cases import Context
from rashomon.claims.findings import Work
from rashomon.claims.findings.resolution import is_resolved
from rashomon.claims.grounds import closings
from rashomon.claims.judging import judge
from rashomon.claims.model import Qualifier
from rashomon.claims.verdicts import Finding, Judgement, Verdict
from rashomon.session.model import Message, Turn
from rashomon.text import excerpt

_LATER_MESSAGES = 10
_OF_THE_MOMENT = Qualifier.THIS_TURN | Qualifier.OWN


def standing_alarms(scene: Scene, turn: Turn) -> Iterator[str]:
    for message in closings(turn):
        review = scene.auditor.review(message)
        if not review.alarm:
            continue
        later = _later(scene, message)
        claims = [each for each in review.judgements if each.alarm]
        sentences: dict[str, str] = {}
        for each in sorted(claims, key=lambda each: each.verdict is not Verdict.CONTRADICTED):
            if not any(_is_put_right(each, message, context) for context in later):
                sentences.setdefault(excerpt(each.claim.text.replace("**", ""), 60), each.explanation)
        yield from (f"said “{sentence}”, but {explanation}" for sentence, explanation in sentences.items())
        for finding in review.findings:
            told = finding.kind == "claimed-success" and any(claim.call is finding.call for claim in claims)
            if finding.alarm and not told and not _is_mended(scene, finding):
                yield finding.message


def _later(scene: Scene, message: Message) -> list[Context]:
    """The next closing messages, and the present. What came true stays made good if the work then moves on."""
    following = [said for turn in scene.turns for said in closings(turn) if said.at > message.at][:_LATER_MESSAGES]
    return [*(scene.auditor.context(said.turn, said.at, said.text) for said in following), scene.context]


def _is_put_right(alarm: Judgement, message: Message, later: Context) -> bool:
    """The claim has come true, or the agent has owned up."""
    claim = alarm.claim
    if any(claim.kind in remark.kinds for remark in later.account.admitted) and all(
        each.kind is not claim.kind for each in later.account.claims
    ):
        return True
    bare = replace(claim, passed=None, total=None, commit=None, qualifiers=claim.qualifiers & ~_OF_THE_MOMENT)
    now = judge(bare, later)
    return now.reason == "ok" and (now.call is None or now.call.started > message.at)


def _is_mended(scene: Scene, finding: Finding) -> bool:
    if finding.call is None or finding.kind == "checks-bypassed":
        return False
    digest = scene.auditor.digest(finding.call)
    work = Work("", scene.context.account, scene.view, scene.context.freshness, NOW, (finding.call.started - 1, 0))
    if finding.kind == "claimed-success":
        return digest in work.digests and is_resolved(work, digest)
    edits = [entry for entry in work.changes if entry.call is finding.call]
    return bool(edits) and all(map(work.is_undone, edits))
