"""The same facts, from the tools of a forge's or a host's MCP server."""

import re

from rashomon.evidence import quotes
from rashomon.evidence.facts import Hosted, State, Topic
from rashomon.evidence.hosted import ci, merges
from rashomon.evidence.hosted.discussions import MAX_BODY
from rashomon.evidence.hosted.exchange import UNFINISHED, cleaned
from rashomon.session.model import Call

_REQUEST = r"(?:pull_request|merge_request|pr|mr)"
# Over a tool's name and its `method`. The first that fits wins, and says whether the tool only looks.
_NAMES = (
    (Topic.CI, True, r"(?:get|list|fetch|read)(?:\b|_).*(?:status|check|workflow|pipeline|job)|actions_(?:get|list)"),
    (Topic.MERGE, True, rf"(?:get|list|fetch|search)_{_REQUEST}s?(?:_info)?$|{_REQUEST}_read get$"),
    (Topic.MERGE, False, rf"(?:merge|accept)_{_REQUEST}|auto_merge"),
    (
        Topic.COMMENT,
        False,
        r"(?:add|create|post|reply|submit|update|save)_.*(?:comment|review|note|reply)|review_write",
    ),
    (Topic.OPENING, False, rf"create_{_REQUEST}$"),
    (Topic.EDIT, False, rf"(?:update|edit|save)_(?:{_REQUEST}|issue)|issue_write update"),
    (Topic.DEPLOYMENT, True, r"(?:get|list)_deploy"),
    (Topic.DEPLOYMENT, False, r"deploy"),
)
_FORGES = r"(?i)git|forge|bitbucket|azure|circleci|buildkite|jenkins"
_NUMBERS = ("pullNumber", "pull_number", "pr_number", "issue_number", "merge_request_iid", "issue_iid", "number")


def of_tool(call: Call, state: State) -> tuple[Hosted, ...]:
    name = f"{re.split(r'__|[./]', call.tool)[-1]} {call.input.get('method', '')}"[:200].strip().replace("-", "_")
    topic, look = next(((topic, look) for topic, look, words in _NAMES if re.search(words, name)), (None, False))
    if topic is None or (topic is Topic.CI and not re.search(_FORGES, call.tool)):
        return ()
    given = (str(call.input.get(key, "")) for key in _NUMBERS)
    numbers = tuple(int(word) for word in given if re.fullmatch("[0-9]{1,9}", word))[:1]
    output, detail = cleaned(call.output).replace('\\"', '"'), ""
    if state is State.FAILED:
        state, detail = State.DENIED if look else state, quotes.complaint(output)
    elif state not in UNFINISHED:
        state, detail = _shown(topic, name, output) if look else _done(topic, name, output, state)
    text = call.input.get("body") or call.input.get("description")
    describes = topic in (Topic.OPENING, Topic.EDIT) and "issue" not in name and isinstance(text, str)
    body = quotes.head(str(text), MAX_BODY) if describes else ""
    narrow = topic is Topic.EDIT and not text and "title" not in call.input
    return (Hosted(topic, 0, call.tool, state, detail, look, numbers, narrow=narrow, body=body),)


def _shown(topic: Topic, name: str, output: str) -> tuple[State, str]:
    is_list = bool(re.search("list|search|runs$", name)) and "check" not in name
    # GitHub calls a commit "pending" when it has no statuses, as when its checks are all of another sort.
    if topic is Topic.CI and not re.search(r'"total_count": ?0|"statuses": ?\[\]', output):
        seen = ci.in_output(output, is_list=is_list)
        return seen.state, seen.detail
    return merges.in_output(output) if topic is Topic.MERGE and not is_list else State.UNREAD, ""


def _done(topic: Topic, name: str, output: str, state: State) -> tuple[State, str]:
    if topic is not Topic.MERGE:
        return state, ""
    if "auto_merge" in name or re.search(r'"state": ?"opened"', output):
        return State.PENDING, "it was only set to merge later"
    return State.FAILED if re.search(r'"merged": ?false', output) else state, ""
