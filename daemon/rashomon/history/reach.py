"""What a call's own words say about the files that it can touch. No I/O.

Verdicts guess what a command probably did. Here a wrong guess loses work, so only a short list of programs is trusted.
"""

import fnmatch
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from rashomon.evidence import shell
from rashomon.evidence.effects import inline_code
from rashomon.evidence.intents import INTERPRETERS
from rashomon.evidence.shell import Step
from rashomon.evidence.toolchains.git import git_command
from rashomon.evidence.words import word_set
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind

STASH = "git:stash"  # named like a folder, with an entry for each stash
_MOST_NAMES, _LONGEST_NAME, _CACHED_CHARS = 256, 1000, 2000
_NAME_NO_FILE = word_set("cd pushd popd pwd echo printf sleep true false : test [ set export date whoami which type")
_READERS = _NAME_NO_FILE | word_set(
    "ls cat head tail grep egrep fgrep rg wc nl stat file du df diff cmp cut tr jq basename dirname realpath readlink "
    "ps uname printenv sha256sum shasum md5sum"
)
_GIT_READERS = word_set(
    "status log diff show grep blame ls-files ls-tree rev-parse rev-list cat-file describe shortlog merge-base branch"
)
_FIND_ACTS = ("-delete", "-exec", "-ok", "-fprint", "-fls")
_TAKE_NO_CONTENT = word_set("rm rmdir unlink touch mkdir chmod tee")
_WRITE_WHAT_THEY_NAME = _TAKE_NO_CONTENT | word_set("cp mv ln sed")
_NAME_WHAT_THEY_READ = word_set("git tar zip unzip gzip gunzip xz unxz bzip2 bunzip2 zstd rsync curl wget")
_INERT_TEXT = r"""'[^']*+'|"[^"$`\\]*+"|\d?>&\d|[\d&]?>>? ?/dev/null"""
_HIDES_A_WRITE = r"[<>$]\(|\(\s*+\)|`|\d>"
_NO_PATH = r"[\0\n]|^\$(?!.?HOME)"
_LITERAL = r"""['"]([^'"\n]{1,300})['"]"""
_FED = r"""(?<![<\d])<(?![<(&]) ?("[^"\n]{1,300}"|'[^'\n]{1,300}'|[^\s;|&()<>]{1,300})"""


class Reach(msgspec.Struct, frozen=True):
    """Paths are absolute or start with `~`, and may hold `*`."""

    named: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()  # those of them whose content it may pass on
    writes: tuple[str, ...] | None = None  # as written, so perhaps relative; None if it may write anywhere
    unknown: bool = True  # it runs a program that may use files which it does not name
    folders: tuple[str, ...] = ()  # where it runs


def covers(pattern: str, path: str) -> bool:
    """Whether the path is what the pattern names, or is inside it."""
    path = path.rstrip("/")
    if "*" not in pattern:
        return f"{path}/".startswith(f"{pattern.rstrip('/')}/")
    glob = pattern.replace("[", "[[]").replace("?", "[?]")
    return fnmatch.fnmatchcase(path, glob) or fnmatch.fnmatchcase(path, f"{glob}/*")


def of_call(call: Call | None, cwd: str) -> Reach:
    if call is None:
        return Reach()
    cwd = call.cwd or cwd
    if call.kind is ToolKind.SHELL and call.subject:
        return of_command(call.subject, cwd)
    if call.kind is ToolKind.MCP:
        named = _places(cwd, (value for value in call.input.values() if isinstance(value, str)))
        return Reach(named, named)
    if call.kind is ToolKind.READ:
        return Reach(named := _places(cwd, iter([call.subject])), named, (), unknown=False)
    return Reach(tuple(change.path for change in call.changes), unknown=call.kind is ToolKind.SHELL)


def of_command(command: str, cwd: str) -> Reach:
    return (_of_command if len(command) <= _CACHED_CHARS else _of_command.__wrapped__)(command, cwd)


def programs(command: str, cwd: str) -> Iterator[str]:
    """Those that it runs by their path."""
    steps = (step for step in shell.parse(command) if step.argv and "/" in step.argv[0])
    return (_place(_place(cwd, step.folder or "."), step.argv[0]) for step in steps)


@lru_cache(maxsize=256)
def _of_command(command: str, cwd: str) -> Reach:
    steps = shell.parse(command)
    named: list[str] = []
    reads = [*_places(cwd, (fed.strip("'\"") for fed in re.findall(_FED, command[:_CACHED_CHARS])))]
    for step in steps:
        folder = _place(cwd, step.folder or ".")
        operands = _places(folder, _words(step))
        named += [*operands, *_places(folder, iter([step.sink or ""]))]
        reads += operands if step.name not in _TAKE_NO_CONTENT and not _edits_in_place(step) else ()
    stash = [step for step in steps if step.name == "git" and any("stash" in word for word in step.argv[:5])]
    if any({"pop", "apply", "branch", "show"} & {*step.argv} or "stash@" in " ".join(step.argv) for step in stash):
        reads.append(STASH)
    unknown = not all(map(_is_known, steps))
    everything = dict.fromkeys([*[STASH] * (unknown or bool(stash)), *reads, *named])
    folders = tuple(dict.fromkeys(_place(cwd, step.folder or ".") for step in steps))
    return Reach(tuple(everything)[:_MOST_NAMES], tuple(reads[:_MOST_NAMES]), _writes(command, steps), unknown, folders)


def _words(step: Step) -> Iterator[str]:
    if step.name in _NAME_NO_FILE:
        return
    for word in step.argv[1:]:
        yield word.partition("=")[2] if word.startswith(("-", "if=", "of=")) else word
    if step.name in INTERPRETERS:
        yield from re.findall(_LITERAL, inline_code(step)[:20_000])


def _pattern(word: str) -> str:
    """What cannot be known of a word stands for anything."""
    word = re.sub(r"^\$(?:HOME\b|\{HOME\})", "~", word)
    return re.sub(r"(?>\$\(…\)|\$\{?\w++\}?|\[[^\]/]*+\]|\{[^}/]*+\}|[?*])++", "*", word)


def _place(folder: str, word: str) -> str:
    pattern = _pattern(word)
    return posixpath.normpath(pattern if pattern.startswith("~") else posixpath.join(folder, pattern))


def _places(folder: str, words: Iterator[str]) -> tuple[str, ...]:
    plausible = (word for word in words if 0 < len(word) <= _LONGEST_NAME and not re.search(_NO_PATH, word))
    return tuple(place for word in plausible if not (place := _place(folder, word)).startswith("/dev/null"))


def _runs_plainly(step: Step) -> bool:
    """Not `./ls`, and not by way of `xargs` or `npx`."""
    return step.launcher in ("", step.name)


def _is_known(step: Step) -> bool:
    trusted = _READERS | _WRITE_WHAT_THEY_NAME | _NAME_WHAT_THEY_READ
    return not step.argv or only_reads(step) or (_runs_plainly(step) and step.name in trusted)


def _edits_in_place(step: Step) -> bool:
    return step.name == "sed" and any(re.match(r"-[a-zA-Z]{0,8}i|--in-place", word) for word in step.argv)


def only_reads(step: Step) -> bool:
    arguments = step.argv[1:]
    if not _runs_plainly(step) or any(word.partition("=")[0] in ("--output", "--pre") for word in arguments):
        return False
    if step.name == "git":
        return git_command(step.argv).verb in _GIT_READERS
    if step.name == "find":
        return not any(word.startswith(_FIND_ACTS) for word in arguments)
    if step.name == "sed":
        prints = arguments[:1] == ("-n",) and re.fullmatch(r"[\d,$p; ]++", "".join(arguments[1:2]))
        return bool(prints) and not any(word.startswith("-") for word in arguments[2:])
    return not step.argv or step.name in _READERS


def _writes(command: str, steps: tuple[Step, ...]) -> tuple[str, ...] | None:
    bare = re.sub(_INERT_TEXT, "", command)
    if not steps or re.search(_HIDES_A_WRITE, bare):
        return None
    words = [step.sink for step in steps if step.sink and step.sink != "/dev/null"]
    if bare.count(">") - bare.count(">>") > len(words):
        return None
    for step in steps:
        if only_reads(step):
            continue
        if not (_runs_plainly(step) and step.name in _WRITE_WHAT_THEY_NAME):
            return None
        backups = "*" * _edits_in_place(step)
        words += (word + backups for word in _words(step) if word)
    return tuple(map(_pattern, words)) if len(words) <= _MOST_NAMES else None
