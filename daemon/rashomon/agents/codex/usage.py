"""What a rollout says that its thread spent."""

from collections import Counter

from rashomon.agents.base import Json
from rashomon.agents.common import NO_USAGE, integer, mapping, string
from rashomon_protocol.calls import Usage

FAST = ("priority", "fast")
STANDARD = ("", "default", "auto", "standard")
_COUNTS = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")


class Charges:
    def __init__(self) -> None:
        self.model = ""
        self.tier = ""
        self.total: Json | None = None  # the running counter's latest value
        self._searches: Counter[str] = Counter()

    def apply(self, settings: Json) -> None:
        self.tier = string(settings, "service_tier")
        self.model = string(settings, "model") or self.model

    def advance(self, info: Json) -> Json | None:
        """Older clients repeat a running total; only a change in it is a new response. Returns that one's counts."""
        before, total = self.total or {}, mapping(info.get("total_token_usage"))
        if not total or total == before:
            return None
        self.total = total
        if last := mapping(info.get("last_token_usage")):
            return last
        grown = {name: (integer(total, name) or 0) - (integer(before, name) or 0) for name in _COUNTS}
        return grown if min(grown.values()) >= 0 else total  # it starts again on a resume

    def usage(self, name: str, counts: Json, inherited: bool, model: str = "") -> Usage | None:
        given = [integer(counts, field) for field in _COUNTS]
        sent, cached, written, output = (max(count or 0, 0) for count in given)
        unreadable = given[0] is None or given[-1] is None or any((count or 0) < 0 for count in given)
        if not (sent or output or unreadable):
            return None
        return Usage(
            name,
            model or self.model,
            input=max(sent - cached - written, 0),
            cache_read=cached,
            cache_write_5m=written,
            output=output,
            fast=self.tier in FAST,
            inherited=inherited,
            tier="" if self.tier in FAST + STANDARD else self.tier,
            partial=NO_USAGE if unreadable else "",
        )

    def is_new_search(self, kind: str, item: Json) -> bool:
        """A search is written as the model's call, as an item, or as both. Opening a page is not billed."""
        if string(mapping(item.get("action")), "type") not in ("", "search") or item.get("status") == "failed":
            return False
        most = max(self._searches.values(), default=0)
        self._searches[kind] += 1
        return self._searches[kind] > most
