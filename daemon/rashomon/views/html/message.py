"""A message's Markdown as HTML, with each claim marked where it is made."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from rashomon.views.html.parts import Remark

_TEXT = ("text", "code_inline")
_CLOSERS = tuple(".!)]%/")  # kept inside the mark that they follow
_SIGNS = {"good": "✓", "bad": "✗", "doubt": "?", "none": "–"}
_WORST_FIRST = ("bad", "doubt", "none", "good")


class Place(NamedTuple):
    """A claim's clause, and where in the message it starts."""

    start: int
    clause: str
    remark: Remark


def _inert_link(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return f'<span class="link" title="{escape(tokens[index].attrs["href"])}">'


def _parser() -> MarkdownIt:
    """Nothing that a message holds becomes markup of its own, loads anything or leads anywhere."""
    parser = (
        MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")
    )
    parser.add_render_rule("link_open", _inert_link)
    parser.add_render_rule("link_close", lambda *_: "</span>")
    return parser


_PARSER = _parser()


def _texts(blocks: list[Token]) -> list[Token]:
    return [token for block in blocks for token in block.children or () if token.type in _TEXT]


def _letters(blocks: list[Token]) -> str:
    """What is visible, less spacing and punctuation, which differ between a clause and its rendering."""
    return "".join(filter(str.isalnum, "".join(token.content for token in _texts(blocks))))


def _spans(source: str, letters: str, places: Sequence[Place]) -> list[tuple[int, int, list[Remark]]]:
    """Ranges of `letters`, in order. Claims whose clauses overlap share one."""
    found = []
    for place in places:
        if wanted := _letters(_PARSER.parseInline(place.clause)):
            before = _letters(_PARSER.parse(source[: place.start])) if letters.count(wanted) > 1 else ""
            at = letters.find(wanted, len(before))
            if (at := at if at >= 0 else letters.rfind(wanted)) >= 0:
                found.append((at, at + len(wanted), place.remark))
    spans: list[tuple[int, int, list[Remark]]] = []
    for start, end, remark in sorted(found, key=lambda span: span[0]):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]), [*spans[-1][2], remark])
        else:
            spans.append((start, end, [remark]))
    return spans


def _mark(text: Markup, remarks: list[Remark], last: bool) -> Markup:
    worst = min(remarks, key=lambda remark: _WORST_FIRST.index(remark.tone))
    title = "\n".join(f"{remark.word}: {remark.why}" for remark in remarks)
    sign = Markup('<span class="sign">{}</span>').format(_SIGNS[worst.tone]) if last else ""
    link = Markup('<a class="claim {}" href="#{}" title="{}">{}{}</a>')
    return link.format(worst.tone, (worst.evidence or worst).anchor, title, text, sign)


def _piece(token: Token, start: int, end: int) -> Markup:
    text = escape(token.content[start:end])
    return Markup("<code>{}</code>").format(text) if text and token.type == "code_inline" else text


def render_message(source: str, places: Sequence[Place]) -> Markup:
    blocks = _PARSER.parse(source)
    spans = _spans(source, _letters(blocks), places)
    seen = 0
    for token in _texts(blocks):
        text, html, done = token.content, Markup(), 0
        offsets = [offset for offset, character in enumerate(text) if character.isalnum()]
        for start, end, remarks in spans:
            if start < seen + len(offsets) and end > seen:
                ends = end <= seen + len(offsets)
                left = offsets[start - seen] if start >= seen else 0
                right = offsets[end - seen - 1] + 1 if ends else len(text)
                while text[right : right + 1] in _CLOSERS:
                    right += 1
                html += _piece(token, done, left) + _mark(_piece(token, left, right), remarks, ends)
                done = right
        seen += len(offsets)
        # A plain string: adding Markup to the renderer's output would escape that output.
        token.content, token.type = str(html + _piece(token, done, len(text))), "html_inline"
    return Markup(_PARSER.renderer.render(blocks, _PARSER.options, {}))
