"""The values of shell words, as far as the text of a command gives them."""

import re
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from tree_sitter import Node

STATUS = "\0"  # brackets the number of the step whose incoming `$?` a word holds; after `+` if it may be empty
_ANSI_C = {"n": "\n", "t": "\t"}
_MAX_VALUE = 100_000


class Expander(Protocol):
    def variable(self, name: str) -> str | None: ...
    def substitution(self, node: "Node") -> str | None: ...


def text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def value(node: "Node", shell: Expander) -> str:
    """The word without its quoting. What cannot be expanded keeps its `$`."""
    kind, raw = node.type, text(node)
    if kind in ("word", "number"):
        return re.sub(r"\\(.)", r"\1", raw) if "\\" in raw else raw
    if kind == "raw_string":
        return raw[1:-1]
    if kind == "ansi_c_string":
        return re.sub(r"\\(.)", lambda found: _ANSI_C.get(found[1], found[1]), raw[2:-1])
    if kind == "string":
        return _string(node, shell)[:_MAX_VALUE]
    if kind in ("concatenation", "command_name"):
        return "".join(value(child, shell) for child in node.children)[:_MAX_VALUE]
    if kind in ("simple_expansion", "expansion"):
        known = shell.variable(raw.strip().strip("${}"))
        return raw if known is None else known
    if kind in ("command_substitution", "process_substitution"):
        known = shell.substitution(node)
        return "$(…)" if known is None else known
    return raw


def _string(node: "Node", shell: Expander) -> str:
    source, at, parts = node.text or b"", 1, []
    for child in node.named_children:
        if child.type != "string_content":
            # The grammar counts blanks before an expansion as part of it.
            own = child.text or b""
            start = child.end_byte - node.start_byte - len(own.lstrip())
            parts += [_unescaped(source[at:start]), value(child, shell).lstrip(" ")]
            at = child.end_byte - node.start_byte
    return "".join([*parts, _unescaped(source[at:-1])])


def _unescaped(quoted: bytes) -> str:
    plain = quoted.decode(errors="replace")
    return re.sub(r'\\(["\\$`])', r"\1", plain) if "\\" in plain else plain


def expand_braces(word: str, limit: int = 32) -> list[str]:
    """`a/{b,c}.py` is `a/b.py` and `a/c.py`."""
    words = [word]
    while "{" in words[0] and len(words) < limit:
        found = [re.search(r"(?<!\$)\{([^{},]*+(?:,[^{},]*+)+)\}", each) for each in words]
        if not any(found):
            break
        words = [
            each[: match.start()] + part + each[match.end() :] if match else each
            for each, match in zip(words, found, strict=True)
            for part in (match[1].split(",")[:limit] if match else [""])
        ]
    return words[:limit]
