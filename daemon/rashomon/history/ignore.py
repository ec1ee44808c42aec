"""Git's ignore rules, for a walk that goes from the top down. No I/O.

Each name is judged once, by itself, so that 20,000 files and a long .gitignore cost milliseconds,
and no pattern takes more than the product of its length and the path's.
"""

import fnmatch
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rashomon.config import folded

# Weaker than any rule of the project's own, so `!node_modules/` brings one back.
DEFAULT_IGNORES = (
    "node_modules/", ".venv/", "venv/", "__pycache__/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/",
    ".tox/", ".nox/", ".gradle/", ".next/", ".terraform/", ".DS_Store", ".*.sw[op]",
)  # fmt: skip
NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".jj"})
# Ignored things that are made from the source.
DERIVED = (
    "__pycache__", "*.pyc", ".*_cache", ".cache", ".vite", ".turbo", ".next", ".nuxt", ".gradle", ".hypothesis",
    "dist", "build", "out", "target", "obj", "_build", "*.o", "*.class", "*.tsbuildinfo", "coverage", ".coverage",
)  # fmt: skip
DEPENDENCIES = ("node_modules", ".venv", "venv", "vendor", "deps", "Pods", ".tox", ".nox", ".yarn", ".terraform")
_LITTER = (".DS_Store", ".swp", ".swo", ".log", ".tmp", ".pid", ".lock", ".egg-info")
_DERIVED = re.compile("|".join(map(fnmatch.translate, DERIVED)))
_CLASSES = {"[:digit:]": "0-9", "[:alpha:]": "a-zA-Z", "[:alnum:]": "a-zA-Z0-9", "[:upper:]": "A-Z", "[:lower:]": "a-z"}
_ESCAPED = re.compile(r"\\(.)")


def is_derived(name: str) -> bool:
    return bool(_DERIVED.match(name))


def is_litter(name: str) -> bool:
    return is_derived(name) or name.endswith(_LITTER)


def is_replaceable(name: str) -> bool:
    """Whether a tool would make it again."""
    return is_litter(name) or name in DEPENDENCIES


class _Rule(NamedTuple):
    ignores: bool
    folders_only: bool
    anchored: bool
    parts: tuple[re.Pattern[str] | None, ...]  # None is `**`

    def matches(self, names: Sequence[str]) -> bool:
        if not self.anchored:
            names = names[-1:]
        reached = {0}  # how many names the parts so far can have used up
        for part in self.parts:
            if part is None:
                reached = set(range(min(reached), len(names) + 1))
            elif not (reached := {n + 1 for n in reached if n < len(names) and part.match(names[n])}):
                return False
        return len(names) in reached


def _compile(glob: str) -> re.Pattern[str]:
    for name, members in _CLASSES.items():
        glob = glob.replace(name, members)
    glob = _ESCAPED.sub(lambda found: f"[{found[1]}]" if found[1] in "*?[" else found[1], glob.replace("[^", "[!"))
    return re.compile(fnmatch.translate(glob))


def _rule(line: str) -> _Rule | None:
    pattern = line.rstrip(" ")
    if pattern.endswith("\\") and pattern != line:
        pattern += " "
    body = pattern.removeprefix("!").removesuffix("/")
    if not body or pattern.startswith("#"):
        return None
    anchored = "/" in body
    globs = body.removeprefix("/").split("/")
    if anchored and globs[-1] == "**":
        globs.append("*")  # what is in the folder, not the folder
    parts = tuple(None if anchored and glob == "**" else _compile(glob) for glob in globs)
    return _Rule(not pattern.startswith("!"), pattern.endswith("/"), anchored, parts)


class Rules:
    """The lines of one ignore file, which lies `depth` folders down, over the rules that are `outer` to it."""

    def __init__(
        self, lines: Iterable[str], depth: int = 0, outer: "Rules | None" = None, any_case: bool = False
    ) -> None:
        self._any_case: bool = outer._any_case if outer else any_case  # git's core.ignoreCase
        self._rules = [rule for line in lines if (rule := _rule(folded(line) if self._any_case else line))][::-1]
        self._depth, self._outer = depth, outer
        last_parts = {rule.parts[-1].pattern for rule in self._rules if rule.parts[-1]}
        self._could_match = re.compile("|".join(last_parts)).match

    def ignores(self, names: Sequence[str], is_folder: bool) -> bool:
        """`names` is a path from the root, none of whose folders is ignored."""
        names = [*map(folded, names)] if self._any_case else names
        if self._could_match(names[-1]):
            for rule in self._rules:
                if (is_folder or not rule.folders_only) and rule.matches(names[self._depth :]):
                    return rule.ignores
        return self._outer is not None and self._outer.ignores(names, is_folder)
