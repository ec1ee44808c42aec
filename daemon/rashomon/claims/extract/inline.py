"""Reduces a line to lower-case words in which each path, command, hash, link or quotation is a single mark."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from rashomon.claims.extract.paths import BARE_NAMES, read_paths
from rashomon.claims.extract.tools import Check, read_command

MARKS = "ⓕⓚⓣⓒⓗⓟⓤⓠⓞⓖⓡⓑ"
FILE, COMMAND, TEST, CODE, HASH, PULL, URL, QUOTE, OVERRIDE, GIT_COMMIT, GIT_PUSH, REMOTE = tuple(MARKS)
TICKS, CROSSES = "✅✓✔☑🟢👍💚👌🟩🆗", "❌✗✘✖🔴🚫⛔"
TICK_CODE = ":white_check_mark:"
# One character for one, so that offsets hold.
PLAIN = str.maketrans(
    dict.fromkeys(TICKS, "✓")
    | dict.fromkeys(CROSSES, "✗")
    | dict.fromkeys(MARKS + MARKS.upper() + "İ", "?")
    | dict.fromkeys("\n\t\xa0\u3000", " ")
    | dict(zip("’：（），；！？–➜⇒", "':(),;!?—→→", strict=True))
)
NOT_PLAIN = re.compile(f"[{''.join(map(chr, PLAIN))}]")  # finding these few is much faster than translating all
PIECE = re.compile(
    r"(?=[^a-z ]|  |(?<![a-z])[a-z]++[^ ,])(?:"  # most places can be passed over at once
    r"(?P<ticks>`{1,3})(?P<code>[^`]{1,500}+)(?P=ticks)"
    r"|\[(?P<label>(?>[^\[\]]|\[[^\[\]]{0,40}\]){1,200}+)\]\((?P<href>(?>[^()]|\([^()]{0,40}\)){1,500}+)\)"
    rf"|(?P<box>\[[ xX]\]|{TICK_CODE})"
    r'|(?P<quote>"[^"]{1,400}+"|“[^”]{1,400}+”|„[^“”]{1,400}+[“”]|«[^»]{1,400}+»|「[^」]{1,400}+」|~~[^~]{1,400}+~~)'
    r"|(?P<drop>\*++|\ufe0f|</?(?:b|i|em|strong|code|summary|details)>)|(?P<space> {2,}+)"
    r"|(?P<arrow>[-=]>|(?<= )--?(?= ))"
    r"|(?<![\w./\\~@-])(?:"
    r"(?P<url>https?://[^\s<>()\[\]*`\u3000-\uffff]*[\w/])"
    r"|(?P<path>(?:[A-Za-z]:(?=[\\/]))?(?=[\w~@-]*+[./\\][\w.{\[/])(?>[\w./\\~@-]|\{[\w.,-]{1,99}+\}|\[[\w.]{1,40}+\]"
    r"(?=[/.]))++"
    r"(?::\d[\d:-]*+)?"
    rf"|(?:{BARE_NAMES})\b)"
    r"|(?P<hash>(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}+(?![\w-]))"
    r"|(?P<test>test_\w++|Test[A-Z]\w++)"
    r"|(?P<single>'[^' ][^']{1,200}+'(?!\w))"
    r"|(?P<emphasis>_{1,2}+(?P<emphasised>[^_]{1,200}+)_{1,2}+(?![\w.]\w))))",
    re.ASCII,
)
BYPASS_FLAG = r"--no-verify|--force\b|--no-gpg-sign|\bsudo\b|husky=0|\bskip=|--admin\b|hookspath|push -f\b"
OVERRIDE_CODE = re.compile(BYPASS_FLAG, re.IGNORECASE)
HASH_CODE = re.compile(r"(?:[0-9a-f]{7,40}\.\.\.?)?((?=[a-f]*\d)[0-9a-f]{7,40})(?= |$)")  # of a range, its tip
TEST_CODE = re.compile(r"(?:\w+::)*(?:test_|Test[A-Z_]|test[A-Z])[\w:/\[\]*-]*|\w+Tests?")
REMOTE_CODE = re.compile(r"(?:origin|upstream)(?:/[\w./-]+)?")
PULL_URL = re.compile(r"https?://\S+/(?:pull|pulls|pull-requests|merge_requests)/(\d{1,9})(?:/files|/)?")


def plain(text: str) -> str:
    text = text.replace("\n", " ").replace("\t", " ")
    return text if text.isascii() else NOT_PLAIN.sub(lambda found: found[0].translate(PLAIN), text)


class Atom(NamedTuple):
    """What a mark stands for."""

    mark: str
    text: str
    paths: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()


class Words:
    """`text[start:end]` in the form that phrasings are written for."""

    def __init__(self, source: str, start: int, end: int) -> None:
        self.source = source
        self.atoms: dict[int, Atom] = {}
        self._places, self._origins = [0], [start]
        raw = plain(source[start:end])
        pieces, done, length = [], 0, 0
        for found in PIECE.finditer(raw):
            if (replaced := _replace(found)) is None:
                continue
            piece, stop = replaced
            pieces.append(raw[done : found.start()])
            length += found.start() - done
            if isinstance(piece, Atom):
                self.atoms[length] = piece
                piece = piece.mark
            pieces.append(piece)
            length += len(piece)
            done = stop
            self._places.append(length)
            self._origins.append(start + done)
        self.text = "".join([*pieces, raw[done:]]).lower()

    def origin(self, place: int) -> int:
        """Where a place in `text` is in the source."""
        index = bisect_right(self._places, place) - 1
        return self._origins[index] + place - self._places[index]


def _replace(found: re.Match[str]) -> tuple[Atom | str, int] | None:
    """What stands for a piece of markup, and where that piece ends."""
    words, piece = found[0], None
    match found.lastgroup:
        case "path":
            words = words.rstrip(".:-")
            paths = read_paths(words, marked=False)
            return (Atom(FILE, words, paths), found.start() + len(words)) if paths else None
        case "code":
            piece = read_code(found["code"].strip())
        case "href":
            piece = _read_link(found["label"].strip("`* "), found["href"].strip("<>"))
        case "url":
            piece = _read_link("", words)
        case "quote" | "single":
            paths = read_paths(words[1:-1], marked=False) if words.count(" ") < 2 else ()
            piece = Atom(FILE if paths else QUOTE, words[1:-1], paths)
        case "hash":
            piece = Atom(HASH, words)
        case "test":
            piece = Atom(TEST, words)
        case "emphasis":
            return found["emphasised"], found.end()
        case "box":
            return "☐" if words == "[ ]" else "✓", found.end()
        case "arrow":
            return "→" if ">" in words else "—", found.end()
    return piece or (" " if found.lastgroup == "space" else ""), found.end()


@lru_cache(5000)
def read_code(code: str) -> Atom:
    if found := HASH_CODE.match(code):
        return Atom(HASH, found[1])
    if code.startswith(("http://", "https://")):
        return _read_link("", code)
    checks = read_command(code)
    paths = () if checks and " " in code else read_paths(code, marked=True)
    if paths:
        return Atom(FILE, code, paths, checks)
    if checks:
        return Atom(COMMAND, code, (), checks)
    if REMOTE_CODE.fullmatch(code):
        return Atom(REMOTE, code)
    if OVERRIDE_CODE.search(code):
        return Atom(OVERRIDE, code)
    if code.startswith(("git commit", "git push")) and "--dry-run" not in code:
        return Atom(GIT_PUSH if code.startswith("git push") else GIT_COMMIT, code)
    return Atom(TEST if TEST_CODE.fullmatch(code) else CODE, code)


def _read_link(label: str, href: str) -> Atom:
    if pull := PULL_URL.fullmatch(href):
        return Atom(PULL, pull[1])
    if found := HASH_CODE.fullmatch(label):
        return Atom(HASH, found[1])
    if href.startswith(("http://", "https://")):
        return Atom(URL, href)
    paths = read_paths(unquote(href.removeprefix("file://")), marked=True) or read_paths(label, marked=True)
    return Atom(FILE if paths else CODE, label, paths)
