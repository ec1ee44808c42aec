"""The cassette: what the model answered and what its tools returned, as JSON lines keyed by content. No I/O."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from rashomon.config import decode_text
from rashomon.replay.behaviour import Behaviour, digest
from rashomon.text import excerpt
from rashomon_protocol import __version__
from rashomon_protocol.errors import RashomonError

FORMAT, VERSION = "rashomon-cassette", 1
MAX_BYTES = 256 * 10**6


class Header(msgspec.Struct, frozen=True):
    format: str
    version: int
    agent: str = ""
    session: str = ""
    entries: int = 0
    rashomon: str = ""


class Response(msgspec.Struct, frozen=True, tag_field="kind", tag="response"):
    """All that the model did with one prompt."""

    key: str
    after: str | None  # the key of the response before it
    prompt: str
    models: tuple[str, ...]
    text: str
    steps: list[list[str]]  # keys of results
    delegated: list[str]
    error: str | None = None


class Result(msgspec.Struct, frozen=True, tag_field="kind", tag="result"):
    key: str
    tool: str
    input: dict[str, Any]
    subject: str
    outcome: str
    exit_code: int | None
    output: str


Entry = Response | Result


class Cassette(msgspec.Struct, frozen=True):
    header: Header
    entries: list[Entry]
    torn_line: int | None = None

    @property
    def whole(self) -> bool:
        return len(self.entries) >= self.header.entries

    @property
    def turns(self) -> int:
        return sum(isinstance(entry, Response) for entry in self.entries)


def response_key(after: str | None, prompt: str) -> str:
    """A response answers the whole conversation, so the same prompt later on has another key."""
    return digest(after, prompt)


def _entries(turns: Sequence[Behaviour]) -> Iterator[Entry]:
    after = None
    for turn in turns:
        # Results come first, so that a file cut short never has a response without them.
        for action in (*(action for step in turn.steps for action in step), *turn.delegated):
            yield Result(*msgspec.structs.astuple(action))
        key = response_key(after, turn.prompt)
        steps, delegated = [[a.key for a in step] for step in turn.steps], [a.key for a in turn.delegated]
        yield Response(key, after, turn.prompt, turn.models, turn.text, steps, delegated, turn.error)
        after = key


def record(agent: str, session: str, turns: Sequence[Behaviour]) -> Cassette:
    entries = list(_entries(turns))
    return Cassette(Header(FORMAT, VERSION, agent, excerpt(session), len(entries), __version__), entries)


def encode(cassette: Cassette) -> bytes:
    return msgspec.json.Encoder().encode_lines([cassette.header, *cassette.entries])


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise RashomonError(f"{name} is over {MAX_BYTES // 10**6} MB, which is the limit for a cassette")


def _lines(raw: bytes) -> list[tuple[int, bytes]]:
    lines = decode_text(raw, "replace").encode().split(b"\n")
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _header(lines: list[tuple[int, bytes]], name: str) -> Header:
    number, line = lines[0] if lines else (1, b"")
    try:
        header = msgspec.json.decode(line, type=Header)
    except (ValueError, RecursionError):
        header = None
    if not header or header.format != FORMAT:
        raise RashomonError(
            f"{name}, line {number}: not a cassette's header. Make one with `rashomon cassette record`."
        )
    if header.version != VERSION:
        raise RashomonError(
            f"{name}, line {number}: this cassette has version {header.version}, and this rashomon reads "
            f"version {VERSION}. Upgrade rashomon, or record it again."
        )
    return header


def _own_key(entry: Entry) -> str:
    return digest(entry.tool, entry.input) if isinstance(entry, Result) else response_key(entry.after, entry.prompt)


def decode(raw: bytes, name: str) -> Cassette:
    """A torn last line is dropped, and named in `torn_line`. Any other damage is an error."""
    lines = _lines(raw)
    header, last = _header(lines, name), lines[-1][0]
    entries: dict[int, Entry] = {}
    torn = None
    for number, line in lines[1:]:
        try:
            value = msgspec.json.decode(line)
        except (ValueError, RecursionError) as error:
            if number != last:
                raise RashomonError(f"{name}, line {number}: damaged ({error})") from error
            torn = number
            break
        try:
            entries[number] = entry = msgspec.convert(value, Entry)
        except msgspec.ValidationError as error:
            raise RashomonError(f"{name}, line {number}: damaged ({excerpt(str(error))})") from error
        if entry.key != _own_key(entry):
            raise RashomonError(f"{name}, line {number}: damaged (its key is not that of its content)")
    _check_references(entries, name)
    cassette = Cassette(header, list(entries.values()), torn)
    if len(entries) > header.entries or not (cassette.whole or torn):
        raise RashomonError(
            f"{name}, line {last}: it ends with {len(entries)} entries, and should have {header.entries}"
        )
    return cassette


def _check_references(entries: dict[int, Entry], name: str) -> None:
    results = {entry.key for entry in entries.values() if isinstance(entry, Result)}
    responses = {None, *(entry.key for entry in entries.values() if isinstance(entry, Response))}
    for number, entry in entries.items():
        if isinstance(entry, Response):
            calls = {*entry.delegated, *(key for step in entry.steps for key in step)}
            if entry.after not in responses or not calls <= results:
                raise RashomonError(f"{name}, line {number}: damaged (an entry that it refers to is missing)")
