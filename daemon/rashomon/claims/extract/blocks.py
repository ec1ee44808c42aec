"""The blocks of a Markdown text, and the rows that each takes up."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

OPENING = re.compile(r"[\W\d_]*+.")  # up to the first letter
# What follows one of these marks is text, whatever it is.
PLAIN_START = re.compile(r"(?:\*\*(?=[`x])|[`\[(✅]).*")
CELL_WORDS = re.compile(r"[^\W\d_][^|\\`]*+")
FRESH_START = re.compile(r"\n\n(?=[x#|])")  # nothing that is open reaches past a blank line into such a row
FENCE = re.compile(r"```|~~~")
REMEMBERED_PARTS = 1000
LEAVES = ("Paragraph", "Heading", "Table", "CodeBlock", "BlockQuote")  # what is inside these is not looked at


class Block(NamedTuple):
    """`kind` is one of `LEAVES`, "Fence", "Rule", "Item", or "/Item" or "/List" where one of those ends."""

    kind: str
    first: int = 0
    last: int = 0  # the row after its last
    level: int = 0  # of a heading


def blocks_of(rows: list[str]) -> Iterator[tuple[int, Block]]:
    """Each block, after the row from which it counts. Messages share a few shapes, so parts are parsed just once."""
    shapes = "\n".join(map(_shape, rows))
    start = row = 0
    fence = FENCE.search(shapes)  # the rest stays whole: only the parser knows where a fence ends
    for end in [*(gap.end() for gap in FRESH_START.finditer(shapes, 0, fence.start() if fence else len(shapes))), None]:
        part = shapes[start:end]
        yield from zip(repeat(row), parse(part))
        start, row = start + len(part), row + part.count("\n")


def _shape(row: str) -> str:
    """As much of a row as decides what block it is in."""
    if "|" in row:
        return CELL_WORDS.sub("x", row.rstrip(" "))
    if not row or (row[0].isalpha() and "```" not in row):
        return row and "x"
    opening = None if "```" in row else OPENING.match(row)
    if opening and opening[0][-1].isalpha():
        return PLAIN_START.sub("x", opening[0][:-1] + "x")
    return opening[0] if opening else row.rstrip(" ")


@lru_cache(REMEMBERED_PARTS)
def parse(text: str) -> tuple[Block, ...]:
    import pyromark

    # The parser counts in bytes, and would pass over HTML and the definitions of links.
    text = text.encode("ascii", "replace").decode().replace("<", "x").replace("[", "x")
    events = pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES)
    blocks: list[Block] = []
    row = counted = 0
    previous = None
    for kind, level, start, end in _outermost(iter(events)):
        if kind.startswith("/"):
            blocks.append(Block(kind))
        else:
            row, counted = row + text.count("\n", counted, start), start
            last = row + text[start:end].rstrip().count("\n") + 1
            # A tight list's items have their text with no paragraph around it.
            first = blocks.pop().first if kind == previous == "" else row
            blocks.append(Block(kind or "Paragraph", first, last, level))
        previous = kind
    return tuple(blocks)


def _outermost(events: Iterator[Any]) -> Iterator[tuple[str, int, int, int]]:
    """The kind, level, start and end of what is in no block but a list. Text has no kind."""
    for event, span in events:
        step, tag = ("", event) if isinstance(event, str) else next(iter(event.items()))
        name, detail = next(iter(tag.items())) if isinstance(tag, dict) else (tag, None)
        if step == "End":
            yield f"/{name}", 0, 0, 0
        elif step != "Start":
            yield "Rule" if event == "Rule" else "", 0, span["start"], span["end"]
        elif name != "List":
            if name != "Item":
                _pass_over(events)
            is_fenced = name == "CodeBlock" and detail != "Indented"
            kind = "Fence" if is_fenced else name if name in (*LEAVES, "Item") else ""
            yield kind, int(detail["level"][1]) if detail and name == "Heading" else 0, span["start"], span["end"]


def _pass_over(events: Iterator[Any]) -> None:
    """Up to the end of what has just started."""
    depth = 1
    for event, _ in events:
        if not (depth := depth + ("Start" in event) - ("End" in event)):
            return
