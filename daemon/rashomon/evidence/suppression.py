"""Whether an edit switches off a rule of a linter or a type checker."""

import posixpath
import re

from rashomon.evidence import paths
from rashomon.evidence.facts import Job, Suppression
from rashomon.evidence.weakening import MAX_TEXT
from rashomon.text import clean

_LINT, _TYPES, _COMPILER = (Job.LINT,), (Job.TYPES, Job.BUILD), (Job.LINT, Job.TYPES, Job.BUILD)
DIRECTIVES = {
    **dict.fromkeys(
        (
            "noqa", "nosec", "pylint: disable", "eslint-disable", "oxlint-disable", "biome-ignore", "deno-lint-ignore",
            "stylelint-disable", "nolint", "NOLINT", "lint:ignore", "rubocop:disable", "rubocop:todo",
            "standard:disable", "shellcheck disable", "swiftlint:disable", "phpcs:ignore", "phpcs:disable",
            "credo:disable", "ktlint-disable", "CHECKSTYLE:OFF", "NOPMD", "hadolint ignore", "tflint-ignore",
        ),
        _LINT,
    ),
    **dict.fromkeys(
        (
            "type: ignore", "type:ignore", "pyright: ignore", "ty: ignore", "mypy: ignore-errors", "mypy: disable",
            "@ts-ignore", "@ts-nocheck", "@ts-expect-error", "$FlowFixMe",
        ),
        _TYPES,
    ),
    **dict.fromkeys(
        (
            "#[allow(", "#![allow(", "@Suppress", "pragma warning disable", "diagnostic ignored", "@phpstan-ignore",
            "@psalm-suppress", "// ignore:", "// ignore_for_file:",
        ),
        _COMPILER,
    ),
}  # fmt: skip
SETTINGS = (
    *paths.LINT_CONFIGS, "pyproject.toml", "setup.cfg", "tox.ini", "mypy.ini", ".mypy.ini", "pyrightconfig", "tsconfig",
    "cargo.toml", "phpstan", ".swiftlint", ".stylelint", ".oxlint", "analysis_options", "detekt", ".shellcheckrc",
)  # fmt: skip
SWITCHED_OFF = (
    r"""[:=] ?\[?["']?(?:off|allow|none)\b|\b(?:enabled|active|strict\w*|noImplicit\w+|noUnused\w+|disallow_\w+"""
    r"""|report[A-Z]\w+)["']? ?[:=] ?false|\bignore_?(?:errors|BuildErrors)["']? ?[:=] ?true"""
)
# A list of what is not checked. What it holds is the rest of its line, and the entries below it.
LISTS = (
    r"(?im)^[ \t\"']*(?:extend-|lint\.)?(?:ignore|per-file-ignores|disable|disabled_rules|disable_error_code)\b"
    r"[\"']? ?[:=](.*(?:\n[ \t]+[-\"'\w].*)*)"
)
_RULE = r"[\w@][\w@/:.-]+"


def examine(path: str, removed: str, added: str) -> Suppression | None:
    if not added or len(removed) + len(added) > MAX_TEXT:
        return None
    if posixpath.basename(path).lower().startswith(SETTINGS):
        return _in_settings(removed, added) if removed else None
    directives = (each for each in DIRECTIVES if each in added and added.count(each) > removed.count(each))
    if not paths.is_source(path) or not (directive := next(directives, None)):
        return None
    lines = [line for line in _new_lines(removed, added) if directive in line]
    tails = [re.split(r" (?:--|//|#|-|—) |(?<=\w): ", line.partition(directive)[2], maxsplit=1) for line in lines]
    rules = tuple(rule for tail in tails for rule in re.findall(_RULE, tail[0].removeprefix("-next-line")))
    explained = bool(tails) and all(len(tail) > 1 for tail in tails)
    return Suppression(directive.strip("#![(/: "), DIRECTIVES[directive], rules[:8], explained, _diff(lines))


def _in_settings(removed: str, added: str) -> Suppression | None:
    lines = _new_lines(removed, added)
    listed = [rule for rule in _listed(added) if rule not in removed]
    off = [line for line in lines if re.search(SWITCHED_OFF, line, re.IGNORECASE)]
    rules = listed + [rule for line in off for rule in re.findall(_RULE, line)[:1]]
    return Suppression("", _COMPILER, tuple(rules[:8]), diff=_diff(lines)) if rules else None


def _listed(text: str) -> list[str]:
    return [rule for entries in re.findall(LISTS, text) for rule in re.findall(_RULE, re.sub("#.*", "", entries))]


def _new_lines(removed: str, added: str) -> list[str]:
    """Redacted first, since a secret that is cut into lines is no longer recognised."""
    old = {line.strip() for line in clean(removed).splitlines()}
    return [line[:200] for line in map(str.strip, clean(added).splitlines()) if line and line not in old]


def _diff(lines: list[str]) -> str:
    return "\n".join(f"+{line}" for line in lines[:12])
