"""What a call searched for, listed and read.

Most calls are such looks and few claims rest on one, so their commands are parsed only when a claim asks.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rashomon.evidence import effects, paths, shell
from rashomon.evidence.facts import Digest, Printed
from rashomon.evidence.shell import Step, filters
from rashomon.evidence.toolchains import git
from rashomon.evidence.words import word_set
from rashomon.session.calls import SHED_SUBJECT_CHARS
from rashomon.session.model import Call
from rashomon.text import strip_escapes
from rashomon_protocol.calls import ToolKind

KEPT_CHARS = 800
DEFAULT_LIMIT = 2000  # lines, where a client's tool for reading stops by itself
SEARCHERS = word_set("grep egrep fgrep rg ag ack")
REQUESTERS = word_set("curl wget http https xh httpie grpcurl websocat wscat Invoke-WebRequest Invoke-RestMethod")
LISTERS = word_set("ls find fd tree")
_KEPT = re.compile(r"grep |rg |ls |find |curl |ag ")
_SILENT = word_set("cd pushd set true : echo printf")
_VALUED = ("-A", "-B", "-C", "-m", "-g", "--glob", "-t", "--type", "-T", "--include", "--exclude", "--exclude-dir")
_NO_MATCH = r"No (?:matches|files) found|\(\w+ completed with no output\)"


class Search(NamedTuple):
    terms: tuple[str, ...]  # the pattern's alternatives, without escapes and anchors
    places: tuple[str, ...]
    shows: str = "lines"  # or "files"; empty if matches may have been counted, filtered or thrown away


class Stretch(NamedTuple):
    """The lines of a file that were shown."""

    path: str
    first: int = 1
    last: int | None = None  # None for the end of the file


def printed(call: Call) -> Printed | None:
    output = call.output
    is_shell = call.kind is ToolKind.SHELL
    if not is_shell and call.kind not in (ToolKind.READ, ToolKind.SEARCH):
        return None
    lines = output.count("\n") + (not output.endswith("\n"))
    if call.kind is ToolKind.READ or (is_shell and not _KEPT.search(call.subject, 0, 300)):
        return Printed(lines)
    whole = len(output) <= KEPT_CHARS
    return Printed(lines, output if whole else output[:KEPT_CHARS].rpartition("\n")[0], whole)


def lines_of(shown: Printed) -> list[str]:
    return [line for line in strip_escapes(shown.head).splitlines() if line.strip() and not re.match(_NO_MATCH, line)]


def command_of(call: Call) -> str | None:
    """None if it is too long to be kept whole, so that a verdict is the same before and after it is shed."""
    return call.subject if len(call.subject) < 2 * SHED_SUBJECT_CHARS else None


def steps_of(call: Call) -> tuple[Step, ...]:
    command = command_of(call) if call.kind is ToolKind.SHELL else None
    return _parsed(command, call.tool.lower() == "powershell") if command else ()


@lru_cache(256)
def _parsed(command: str, powershell: bool) -> tuple[Step, ...]:
    return tuple(step for step in shell.parse(command, powershell) if step.argv and not step.piped)


def is_alone(call: Call) -> bool:
    """Whether one step gave all of the output, labels aside."""
    return sum(step.name not in _SILENT for step in steps_of(call)) <= 1


def lists_files(call: Call) -> bool:
    if call.kind is ToolKind.SEARCH:
        return not re.search(r"(?i)grep|search|^rg$", call.tool)
    return is_alone(call) and any(step.name in LISTERS and not step.filters for step in steps_of(call))


def searches(call: Call) -> list[Search]:
    if call.kind is not ToolKind.SEARCH:
        return [found for step in steps_of(call) if (found := _search(step))]
    if lists_files(call):
        return []
    mode = call.input.get("output_mode", "files_with_matches" if call.tool in ("Grep", "grep") else "content")
    place = call.input.get("path") or call.input.get("dir_path") or "."
    shows = {"content": "lines", "files_with_matches": "files"}.get(str(mode), "")
    return [Search(_terms(call.subject), (str(place),), shows)]


def _search(step: Step) -> Search | None:
    if step.name == "git" and (command := git.git_command(step.argv)).verb == "grep":
        step = replace(step, name="grep", argv=("grep", *command.arguments))
    if step.name not in SEARCHERS:
        return None
    arguments = step.argv[1:]
    given = [arguments[at + 1] for at, word in enumerate(arguments[:-1]) if word in ("-e", "--regexp")]
    operands = effects.operands(arguments, (*_VALUED, "-e", "--regexp"))
    patterns, places = (given, operands) if given else (operands[:1], operands[1:])
    return Search(_terms("|".join(patterns)), tuple(places) or (".",), _shown_by(step))


def _shown_by(step: Step) -> Literal["", "files", "lines"]:
    arguments = step.argv[1:]
    flags = "".join(word[1:] for word in arguments if re.fullmatch(r"-[a-zA-Z]+", word))
    is_cut = any(not filters.is_lossless(stage) and stage.name not in ("head", "tail") for stage in step.filters)
    is_taken = step.sink or step.captured or any(stage.launcher == "xargs" for stage in step.filters)
    is_hidden = is_cut or is_taken or set(flags) & set("cqvL") or "--count" in arguments
    return "" if is_hidden else "files" if "l" in flags or "--files-with-matches" in arguments else "lines"


def _terms(pattern: str) -> tuple[str, ...]:
    bare = re.sub(r"\\[b<>]|\\s[*+]?|\\|\(\?[:i]", "", pattern)
    return tuple(filter(None, (term.strip("^$()\"' ") for term in bare.split("|"))))


def stretches(digest: Digest, root: str) -> Iterator[Stretch]:
    call = digest.call
    cwd = call.cwd or root
    if call.kind is ToolKind.READ and digest.printed:
        yield _opened(call, paths.resolve(cwd, call.subject), digest.printed.lines)
    for step in steps_of(call):
        if not (step.sink or step.captured) and (extent := _extent(step)):
            files = effects.operands(step.argv[1:], ("-n",) if step.name == "head" else ())
            first, last = extent
            if last and digest.printed and digest.printed.lines <= last - first:
                extent = first, None  # the file ended before the range did
            folder = paths.resolve(cwd, step.folder)
            yield from (Stretch(paths.resolve(folder, file), *extent) for file in files[step.name == "sed" :])


def _opened(call: Call, path: str, lines: int) -> Stretch:
    offset, limit = call.input.get("offset"), call.input.get("limit")
    match call.input.get("view_range") or (call.input.get("start_line"), call.input.get("end_line")):
        case (int(first), int(last)):
            offset, limit = first, last - first + 1 if last > 0 else None
    first = max(offset, 1) if isinstance(offset, int) else 1
    most = limit if isinstance(limit, int) else DEFAULT_LIMIT
    return Stretch(path, first, first + most - 1 if lines >= most else None)


def _extent(step: Step) -> tuple[int, int | None] | None:
    if step.name in ("cat", "nl", "bat"):
        cuts = [stage for stage in step.filters if not filters.is_lossless(stage)]
        return (1, None) if not cuts else _extent(cuts[0]) if len(cuts) == 1 else None
    if step.name == "head":
        return 1, filters.line_limit(step)
    ranges = (re.fullmatch(r"(\d{1,9}),(\d{1,9}|\$)p", word) for word in step.argv if step.name == "sed")
    found = next(filter(None, ranges), None)
    return (int(found[1]), None if found[2] == "$" else int(found[2])) if found else None


def listed(digest: Digest) -> list[str]:
    """The names of the files in a listing that is known whole."""
    if not (digest.printed and digest.printed.whole and lists_files(digest.call)):
        return []
    names = (posixpath.basename(line.split()[-1]) for line in lines_of(digest.printed))
    return [name for name in names if re.search(r"\w\.\w+$", name)]
