"""What was written on a pull request or an issue."""

import re
from collections.abc import Iterator, Sequence

from rashomon.evidence import delivery_commands, quotes
from rashomon.evidence.facts import Hosted, State, Topic
from rashomon.evidence.hosted.exchange import Exchange

MAX_BODY = 20_000
_COMMANDS = (
    (Topic.OPENING, r"(?:gh pr|glab mr) create"),
    (Topic.EDIT, r"gh (?:pr|issue) (?:edit|ready)|glab (?:mr|issue) update"),
    (Topic.COMMENT, r"gh (?:pr|issue|discussion) (?:comment|review)|glab (?:mr|issue) (?:note|comment)"),
)
_REQUESTS = (
    (Topic.COMMENT, r"/(?:comments|replies|reviews|notes|discussions)\b|mutation.*(?:Comment|Review|Reply)"),
    (Topic.EDIT, r"/(?:pulls|issues|merge_requests)/[^/ ]+(?: |$)|update(?:PullRequest|Issue)\b"),
)
_GIVES_TEXT = r" (?:-[btdF]|--(?:body|title|description|fill))"
_LINK = r"https?://\S+/(?:pull|issues|merge_requests|discussions)/\d"


def _state(it: Exchange, *, alone: bool) -> State:
    """A forge answers with a link to what it made."""
    linked = re.search(_LINK, it.output)
    if it.state is State.UNREAD and alone and it.refusal and not linked:
        return State.FAILED
    if it.state is State.UNREAD and not it.refusal and linked:
        return State.PASSED
    return State.UNREAD if it.state is State.PASSED and it.step.name == "curl" and not linked else it.state


def read(exchanges: Sequence[Exchange], files: dict[str, str]) -> Iterator[Hosted]:
    topics = [(it, topic) for it in exchanges if (topic := _topic(it))]
    for it, topic in topics:
        state = _state(it, alone=len(topics) == 1)
        detail = it.refusal or quotes.complaint(it.output) if state is State.FAILED else ""
        describes = topic is not Topic.COMMENT and " issue " not in it.command
        body = quotes.head(delivery_commands.written_text(it.step, files), MAX_BODY) if describes else ""
        numbers = () if topic is Topic.OPENING else it.numbers
        narrow = topic is Topic.EDIT and not it.is_api and not re.search(_GIVES_TEXT, it.line)
        yield it.fact(topic, state, detail, numbers=numbers, narrow=narrow, body=body)


def _topic(it: Exchange) -> Topic | None:
    if it.step.name == "git" or "--help" in it.step.argv or "--dry-run" in it.step.argv:
        return None
    if it.is_api:
        found = (topic for topic, pattern in _REQUESTS if re.search(f"(?s){pattern}", it.line))
        return next(found, None) if it.writes else None
    if re.match(r"gh \w+ (?:close|reopen)", it.command) and re.search(r" (?:-c|--comment)\b", it.line):
        return Topic.COMMENT
    return next((topic for topic, pattern in _COMMANDS if re.match(pattern, it.command)), None)
