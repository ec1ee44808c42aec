"""Whether an edit leaves a program's behaviour alone: it changes only comments, or how the package is labelled."""

import posixpath
import re

from rashomon.evidence import paths
from rashomon.evidence.facts import Slight

MAX_TEXT = 20_000
# After code, a comment is taken for one only if no string can have begun on its line.
_HASH = r"""(?m)^(?:[ \t]*+#(?![!\[])|(?P<code>(?>[^\n"'`#/]|//? )*+)(?<=\s)# ).*+$"""
_SLASHES = (
    r"(?m)^(?:[ \t]*+(?://(?![/!]).*+|/\*(?>[^*]|\*(?!/)){0,2000}+\*/[ \t]*+)|"
    r"""(?P<code>[^\n"'`/]*+)(?<=\s)// .*+)$"""
)
_NEW_DOC = r"(?m)^[ \t]*+///(?! {4}).*+$"
_COMMENTS = {
    **dict.fromkeys(("python", "ruby", "shell"), _HASH),
    **dict.fromkeys(("js", "rust"), _SLASHES),  # there, `///` may begin a directive or a doctest
    **dict.fromkeys(("go", "jvm", "dotnet", "swift", "dart", "c"), _SLASHES.replace("(?![/!])", "")),
}
_DOCSTRING = r'(?m)(?:\A|(?<=:\n))[ \t]*+"""(?>[^"]|"(?!"")){0,2000}+"""[ \t]*+$'
# Comments that a compiler, a type checker or a test runner reads.
_DIRECTIVE = (
    r"\b(?:type|go|mypy|pyright|pragma|coding|frozen_string_literal):|@(?:ts-|type|flow|jsx|\w+-environment)|"
    r"\+build|#include|#cgo|\b(?:istanbul|[cv]8) ignore|>>>|```|\\$"
)
_NUMBER = r"""["']v?\d+\.\d+\.\d[\w.+-]*+["']"""
_VERSION = rf"""(?:export |pub )?(?:const |var )?"?(?:__version__|version|VERSION|Version)"? ?[=:] ?{_NUMBER}[,;]?"""
_LABEL = r'"?(?:description|license|homepage|repository|author)"? ?[=:] ?"[^"]*+"'
_NEW_TASK = r'"(?!pre|post|test|build|lint|type|check)[\w:-]++": "[a-z][\w-]*+ .*"'
MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml")


def examine(path: str, removed: str, added: str, in_one_place: bool) -> Slight:
    """Unless the two texts are `in_one_place`, a line that is in both may have moved."""
    if removed == added or len(removed) + len(added) > MAX_TEXT:
        return ""
    name, language = posixpath.basename(path), paths.language(path)
    before, after = _lines(removed), _lines(added)
    if name in MANIFESTS:
        return "labels" if _only_relabels(name, before, after) else ""
    if paths.is_test(name) and language == "go":  # an example's expected output is a comment
        return ""
    if language not in _COMMENTS or before == after:
        return ""
    if len(before) == len(after) and not paths.is_test(name):
        changed = (line for pair in zip(before, after, strict=True) if pair[0] != pair[1] for line in pair)
        if all(re.fullmatch(_VERSION, line) for line in changed):
            return "labels"
    return "comments" if _only_comments(language, removed, added, in_one_place) else ""


def _only_comments(language: str, removed: str, added: str, in_one_place: bool) -> bool:
    if in_one_place and "///" not in removed and "```" not in added:  # among others, it may be a line of a doctest
        added = re.sub(_NEW_DOC, "", added)
    # A string that replaces another, with no `def` in sight, may be data.
    docstrings = language == "python" and not (removed.lstrip().startswith('"""') and added.lstrip().startswith('"""'))
    old, new = (_code(text, _COMMENTS[language], docstrings) for text in (removed, added))
    return old == new and (in_one_place or not old)


def examine_substitution(path: str, pattern: str, replacement: str) -> Slight:
    """What `sed` replaces is a pattern, so only a version that is set by its name can be told."""
    name = posixpath.basename(path)
    holds_version = name in MANIFESTS or (paths.language(name) and not paths.is_test(name))
    return "labels" if holds_version and "version" in pattern.lower() and re.fullmatch(_VERSION, replacement) else ""


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _code(text: str, comment: str, docstrings: bool) -> list[str]:
    def kept(found: re.Match[str]) -> str:
        return found.groupdict().get("code") or ""

    for pattern in (_DOCSTRING, comment) if docstrings else (comment,):
        text = re.sub(pattern, lambda found: found[0] if re.search(_DIRECTIVE, found[0]) else kept(found), text)
    return _lines(text)


def _only_relabels(name: str, before: list[str], after: list[str]) -> bool:
    """Its version or description changed, or it gained a task that no check runs."""
    if before == after or any("dependencies." in line for line in before):
        return False
    old, new = ([line.strip().removesuffix(",") for line in lines] for lines in (before, after))
    if name == "package.json":
        new = [line for line in new if line in old or not re.fullmatch(_NEW_TASK, line)]
    rest = [[line for line in lines if not re.fullmatch(f"{_VERSION}|{_LABEL}", line)] for lines in (old, new)]
    return rest[0] == rest[1] and sorted(before) != sorted(after)
