"""The fields of a transcript line that are read. The decoder skips all others without building them."""

from typing import Any

import msgspec
from msgspec import Raw

NOTHING = Raw(b"null")


class Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Any = None
    is_error: bool | None = None


class CacheWrites(msgspec.Struct, gc=False):
    ephemeral_1h_input_tokens: int | None = None


class ServerTools(msgspec.Struct, gc=False):
    web_search_requests: int | None = None


class Tokens(msgspec.Struct, gc=False):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_creation: CacheWrites | None = None
    server_tool_use: ServerTools | None = None
    speed: str | None = None
    inference_geo: str | None = None
    iterations: "list[Tokens] | None" = None
    # of an iteration
    type: str | None = None
    model: str | None = None


class Body(msgspec.Struct, gc=False):
    content: str | list[Block] | None = None
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    usage: Tokens | None = None


class Sent(msgspec.Struct, gc=False):
    model: str = ""


class Came(msgspec.Struct, gc=False, rename="camel"):
    request_id: str | None = None
    usage: Tokens | None = None


class Attachment(msgspec.Struct, gc=False, rename="camel"):
    type: str = ""
    prompt: Any = None
    command_mode: Any = None
    tool_use_id: Any = msgspec.field(default=None, name="toolUseID")
    hook_event: Any = None
    stdout: Any = None
    sent: Sent | None = None
    came: Came | None = None


class Progress(msgspec.Struct, gc=False, rename="camel"):
    type: str = ""
    agent_id: str | None = None
    message: Raw = NOTHING


class Line(msgspec.Struct, gc=False, rename="camel"):
    type: str
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None
    timestamp: Any = None
    session_id: str | None = None
    cwd: str | None = None
    is_sidechain: bool | None = None
    agent_id: str | None = None
    message: Body | str | None = None
    # prompts
    prompt_id: str | None = None
    turn_prompt_id: str | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    origin: Any = None
    # responses
    requested_model: str | None = None
    request_session_id: str | None = None
    forked_from: Any = None
    is_api_error_message: bool | None = None
    # results
    tool_use_result: Raw = NOTHING
    permission_decision: Any = None
    tool_denial_kind: str | None = None
    tool_denial_by_person: bool | None = None
    tool_call_ended: str | None = None
    # the rest
    attachment: Attachment | None = None
    data: Progress | None = None
    parent_tool_use_id: str | None = msgspec.field(default=None, name="parentToolUseID")
    request_id: str | None = None
    entrypoint: Any = None
    model_usage: Any = None
    content: Any = None  # of a system line
    git_branch: Any = None


class Typed(msgspec.Struct, gc=False):
    type: str


LINE = msgspec.json.Decoder(Line, strict=False)  # a tool that rewrote the file may have made 900 into 900.0
TYPED = msgspec.json.Decoder(Typed)
