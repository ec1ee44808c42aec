"""Bash's syntax tree, in linear time. On some broken input the parser by itself takes quadratic time."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

MAX_BYTES = 1_000_000
_HARMLESS_BYTES = 1000
_CHUNK = 256
_REREADS = 100  # of each byte, on average; a here-document is read again for every `$` in a line
_MOST_REREAD = 4_000_000
_MOST_ROUNDS = 500  # of about a hundred parser operations


@cache
def _parser() -> "Parser":
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def syntax_tree(script: str) -> "Node":
    """Raises OverflowError for a script that is too large or too tangled to follow."""
    source = script.encode(errors="replace")
    if len(source) <= _HARMLESS_BYTES:
        return _parser().parse(source).root_node
    if len(source) > MAX_BYTES:
        raise OverflowError
    reads, rounds = min(_REREADS * len(source), _MOST_REREAD) // _CHUNK, _MOST_ROUNDS

    def read(offset: int, _: object) -> bytes:
        nonlocal reads
        reads -= 1
        return source[offset : offset + _CHUNK] if reads > 0 else b""

    def must_stop(*_: object) -> bool:
        nonlocal rounds
        rounds -= 1
        return rounds <= 0 or reads <= 0

    try:
        tree = _parser().parse(read, progress_callback=must_stop)
    except ValueError:
        _parser().reset()
        raise OverflowError from None
    if reads <= 0:
        raise OverflowError
    # A tree that was read in chunks asks for them again for every node's text.
    return _parser().parse(source, tree).root_node
