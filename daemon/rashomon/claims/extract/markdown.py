"""Cuts a message into lines of prose, each with the heading, lead-in or list item that it stands under."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate

from rashomon.claims.extract.blocks import Block, blocks_of

BLOCK_SYNTAX = re.compile(r"^(?: {0,3}(?:[-*+#>=]++(?:\s|$)|>|\d{1,9}[.)]\s|```|~~~|.*\|)| {4}|\t)", re.MULTILINE)
# Blocks that a client wraps around the agent's own words.
CLIENT_TAG = re.compile(r"<(/?)(oai-mem-citation|thinking|system-reminder|proposed_plan|analysis)>")
MARKER = re.compile(r"\s*+(?>(?:[-*+•·▪◦]|\d{1,9}[.)]|#{1,6})\s++|[・•])*+")
BOLD_LINE = re.compile(r"\W{0,3}\*\*[^*]++\*\*:?(?: \([^()]*+\))?:?")
DRAWN_BULLETS = "•·▪◦・✅✓✔☑❌✗"
WRAPPED_WIDTH = 50  # a shorter line was ended on purpose
TITLE_WIDTH = 24


class Role(Enum):
    PROSE = auto()
    HEADING = auto()
    ITEM = auto()
    ROW = auto()
    CODE = auto()


@dataclass(eq=False, slots=True)
class Line:
    start: int
    end: int
    role: Role
    parent: "Line | None" = None
    children: list["Line"] = field(default_factory=list)


def split_lines(text: str) -> list[Line]:
    """Quoted blocks are left out. A table's header row is the parent of its other rows."""
    outline = _Outline(_blank_client_blocks(text))
    if BLOCK_SYNTAX.search(outline.text):
        outline.add_blocks(blocks_of(outline.rows))
    else:
        outline.add_paragraph(0, len(outline.rows))
    return outline.lines


def _blank_client_blocks(text: str) -> str:
    """Every character keeps its place, and a line feed is the only line end."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    if text.startswith("\ufeff"):
        text = f" {text[1:]}"
    pieces, done, opened = [], 0, None
    for tag in CLIENT_TAG.finditer(text):
        if not tag[1]:
            opened = opened or tag
        elif opened and opened[2] == tag[2]:
            pieces += [text[done : opened.start()], " " * (tag.end() - opened.start())]
            done, opened = tag.end(), None
    return "".join([*pieces, text[done:]])


class _Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.rows = text.split("\n")
        self.offsets = [0, *accumulate(len(row) + 1 for row in self.rows)]
        self.lines: list[Line] = []
        self.headings: list[tuple[int, Line]] = []
        self.items: list[Line | None] = []  # the first line of each open list item
        self.lead: Line | None = None  # the prose that introduces the next block

    def add_blocks(self, blocks: Iterable[tuple[int, Block]]) -> None:
        for row, (kind, first, last, level) in blocks:
            first, last = row + first, row + last
            match kind:
                case "Paragraph":
                    self.add_paragraph(first, last)
                case "Item":
                    self.items.append(None)
                case "/Item":
                    self.items.pop()
                case "/List" | "Rule" if not self.items:
                    self.lead = None
                case "Heading":
                    self._add_heading(level, first)
                case "Table":
                    header = self._add(*self._span(first), Role.HEADING, self._parent())
                    self._add_block(first + 2, last, Role.ROW, header)
                case "Fence" | "CodeBlock":
                    self._add_block(first + (kind == "Fence"), last, Role.CODE, self._parent())

    def add_paragraph(self, first: int, last: int) -> None:
        for start, end in self._unwrap(first, last):
            if self.items:
                line = self._add(start, end, Role.ITEM, self._parent())
                self.items[-1] = self.items[-1] or line
                continue
            words = self.text[start:end]
            introduces = words.rstrip("*_").endswith((":", "：")) or BOLD_LINE.fullmatch(words)
            drawn = words[0] in DRAWN_BULLETS or self.text[max(start - 2, 0) : start].strip()
            if self.lead and not introduces and (drawn or self._continues_lead(start)):
                self._add(start, end, Role.ITEM, self.lead)
                continue
            self.lead = None
            line = self._add(start, end, Role.PROSE, self._parent())
            if introduces or (len(words) <= TITLE_WIDTH and words[-1].isalpha()):
                self.lead = line

    def _continues_lead(self, start: int) -> bool:
        """The first line after a lead-in belongs to it, and so do those that follow without a blank line."""
        previous = self.lines[-1]
        return previous is self.lead or self.text.count("\n", previous.end, start) == 1

    def _add_heading(self, level: int, row: int) -> None:
        while self.headings and self.headings[-1][0] >= level:
            self.headings.pop()
        parent = self.headings[-1][1] if self.headings else None
        self.headings.append((level, self._add(*self._span(row), Role.HEADING, parent)))
        self.lead = None

    def _add_block(self, first: int, last: int, role: Role, parent: Line | None) -> None:
        for row in range(first, last):
            if self.rows[row].strip(" \t`~"):
                self._add(*self._span(row), role, parent)
        if not self.items:
            self.lead = None

    def _add(self, start: int, end: int, role: Role, parent: Line | None) -> Line:
        line = Line(start, end, role, parent)
        self.lines.append(line)
        if parent:
            parent.children.append(line)
        return line

    def _parent(self) -> Line | None:
        item = next((item for item in reversed(self.items) if item), None)
        return item or self.lead or (self.headings[-1][1] if self.headings else None)

    def _span(self, row: int) -> tuple[int, int]:
        words = self.rows[row].rstrip()
        marker = MARKER.match(words)
        return self.offsets[row] + (marker.end() if marker else 0), self.offsets[row] + len(words)

    def _unwrap(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """Joins the rows that were broken only to fit a width."""
        start = end = width = 0
        for row in range(first, last):
            begin, finish = self._span(row)
            if not (width >= WRAPPED_WIDTH and self.text[begin:finish][:1].islower()):
                if end > start:
                    yield start, end
                start = begin
            end, width = finish, finish - begin
        if end > start:
            yield start, end
