"""The one line that Claude Code's status bar shows."""

from typing import TYPE_CHECKING

from rashomon.attention.checks import failing
from rashomon.attention.scene import NOW
from rashomon.costs.spend import amount, dollars
from rashomon.evidence.facts import Job
from rashomon.server.ceiling import Ceiling
from rashomon.session.dismissals import dismissed_turns

if TYPE_CHECKING:
    from rashomon.server.live import LiveSession

NAME = "rashomon"


def line(live: "LiveSession | None", ceiling: Ceiling) -> str:
    """`rashomon · $1.20 of $5.00 · CLEAN`. It reads nothing: hooks have brought the session up to date."""
    if live is None or not live.loaded:
        return NAME
    meter, limit = ceiling.meter(live), ceiling.limit(live)
    spend = dollars(meter.spend)
    if limit is not None:
        spend += f" of {amount(limit)}" + (", stopped" if meter.usd >= limit else "")
    return " · ".join(filter(None, (NAME, spend, _verdict(live))))


def _verdict(live: "LiveSession") -> str | None:
    """The last turn's, but never a good one while the tests are red."""
    verdict = live.last_verdict
    if verdict == "FLAGGED":
        live.fold_some()
        closing = live.builder.latest_closing()
        if not closing or closing.turn not in dismissed_turns(live.session):
            return verdict
        verdict = "dismissed"
    leaf = live.session.leaf
    return "RED" if leaf and failing(live.auditor.context(leaf, NOW), Job.TESTS) else verdict
