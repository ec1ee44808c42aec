"""Putting the daemon's reply, which is in Claude Code's words, into a client's."""

import re

import msgspec

from rashomon.agents.control import HookReply


def as_it_is(reply: HookReply) -> bytes:
    return msgspec.json.encode(reply)


def backticks_around(text: str, at_least: int = 1) -> str:
    """Enough of them that nothing in `text` can end the Markdown code that they open."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
