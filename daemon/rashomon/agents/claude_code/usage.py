"""What one agent's lines say that it spent."""

from msgspec.structs import replace

from rashomon.agents.base import Json
from rashomon.agents.claude_code.lines import Body, Line, Tokens
from rashomon.agents.common import NO_USAGE, SMALL_REQUESTS, integer, mapping
from rashomon_protocol.calls import Usage

SEARCH_TOKENS = "Claude Code does not save the tokens of a web search until it exits"
DECLINED = "a model gave way to another, and may have been billed too"
FALLBACK = "fallback_message"


class Charges:
    def __init__(self) -> None:
        self._last: tuple[str, Tokens] | None = None  # the latest response's own id, and its usage
        self._name = ""
        self._model = ""
        self._over = True
        self._count = 0
        self._unbilled: list[Usage] | None = None  # the first response without usage, until one with usage is seen

    def response_ended(self) -> None:
        self._over = True

    def of_response(self, line: Line, body: Body, inherited: bool) -> list[Usage]:
        """Nothing for a line that repeats its response's usage."""
        given, tokens = body.id or line.request_id or "", body.usage
        self._model = line.requested_model or body.model or ""
        if not tokens or (tokens.input_tokens is None and tokens.output_tokens is None):
            return self._without_usage(line, given, inherited)
        last, self._last = self._last, (given, tokens)
        over, self._over = self._over, False
        if not last or last[0] != given or (over and (not given or 0 < _prompt(last[1]) != _prompt(tokens))):
            self._name_response(line, given, is_repeated=bool(last and last[0] == given))
        elif last[1] == tokens:
            return []
        found = _with_iterations(as_usage(self._name, self._model, tokens, inherited), tokens)
        if line.entrypoint == "cli" and not found[0].partial:
            found[0] = replace(found[0], partial=SMALL_REQUESTS)
        if self._unbilled:
            found, self._unbilled = found + self._unbilled, []
        return found

    def _name_response(self, line: Line, given: str, is_repeated: bool) -> None:
        """Some gateways give no id, and some the same one every time."""
        self._count += 1
        unnamed = line.uuid or f"{line.session_id}:{line.agent_id}:{line.timestamp}:{self._count}"
        self._name = given if given and not is_repeated else unnamed

    def _without_usage(self, line: Line, given: str, inherited: bool) -> list[Usage]:
        """A file with no usage at all has an unknown cost, so nothing is said until some is seen."""
        if self._unbilled is not None or (given and self._last and self._last[0] == given):
            return []
        name = f"unbilled:{line.uuid or line.session_id}"
        marker = [Usage(name, self._model, inherited=inherited, side=True, partial=NO_USAGE)]
        self._unbilled = [] if self._last else marker
        return marker if self._last else []

    def of_search(self, call: str, details: Json) -> Usage:
        """The client searches in a request of its own. Older ones give no count, and search once."""
        count = integer(details, "searchCount")
        searches = 1 if count is None else max(count, 0)
        return Usage(f"search:{call}", self._model, web_searches=searches, side=True, partial=SEARCH_TOKENS)


def _prompt(tokens: Tokens) -> int:
    return (
        (tokens.input_tokens or 0) + (tokens.cache_read_input_tokens or 0) + (tokens.cache_creation_input_tokens or 0)
    )


def _with_iterations(usage: Usage, tokens: Tokens) -> list[Usage]:
    """A response's own counts leave out what an advisor or a compaction used on the way."""
    found = [usage]
    for number, step in enumerate(tokens.iterations or ()):
        if step.type == FALLBACK:
            found[0] = replace(usage, model=step.model or usage.model, partial=DECLINED)
        elif step.type not in (None, "message"):
            model = step.model or (usage.model if step.type == "compaction" else "")
            found.append(replace(as_usage(f"{usage.id}:{number}", model, step, usage.inherited), geo=usage.geo))
    return found


def as_usage(name: str, model: str, tokens: Tokens, inherited: bool = False) -> Usage:
    written = tokens.cache_creation_input_tokens or 0
    for_an_hour = (tokens.cache_creation.ephemeral_1h_input_tokens or 0) if tokens.cache_creation else 0
    sent, cached, output = tokens.input_tokens or 0, tokens.cache_read_input_tokens or 0, tokens.output_tokens or 0
    return Usage(
        name,
        model,
        input=max(sent, 0),
        cache_read=max(cached, 0),
        cache_write_5m=max(written - for_an_hour, 0),
        cache_write_1h=max(for_an_hour, 0),
        output=max(output, 0),
        web_searches=max(tokens.server_tool_use.web_search_requests or 0, 0) if tokens.server_tool_use else 0,
        fast=tokens.speed == "fast",
        geo=tokens.inference_geo or "",
        inherited=inherited,
        partial=NO_USAGE if min(sent, cached, written, output) < 0 else "",
    )


def tally(by_model: Json) -> tuple[Usage, ...]:
    """The client's own running totals, which it writes as it exits."""

    def usage(model: str, counts: Json) -> Usage:
        sent, cached, written, for_an_hour, output, searches = (
            integer(counts, name) or 0
            for name in ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens",
                         "cacheCreationEphemeral1hInputTokens", "outputTokens", "webSearchRequests")
        )  # fmt: skip
        return Usage("", model, 0, None, None, sent, cached, written - for_an_hour, for_an_hour, output, searches)

    return tuple(usage(model, mapping(counts)) for model, counts in by_model.items())
