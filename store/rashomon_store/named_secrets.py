"""Values under telling names, in code, shell, YAML, XML, SQL and prose.

A name is followed by a link and a value. A value is one word or the inside of one pair of quotes, so taking it out
leaves every command, operator and quote around it in place.
"""

import re
from collections.abc import Iterator
from functools import cache

from rashomon_store.secret_values import (
    NAME_HINTS,
    Telling,
    could_be_secret,
    is_identifier,
    speaks_of_a_secret,
    telling,
    words,
)

Span = tuple[int, int]
_LONGEST_NAME = 64
_LOOK_BACK = 400
_GAP = r"[ \t]{0,80}+"
_QUOTE = r"(?:\\?[\"'`])"
_NEXT_LINE = rf"{_GAP}(?:\r?\n|(?:\\r)?\\n)(?:[ +-]{{0,8}}\d{{1,6}}[\t:→-]|[+-](?=  ))?{_GAP}"
_TYPE = r"(?::[ \t]?(?:&(?:'static )?)?\w(?:[\w\[\]<>.?]| \| |, ){0,40}?|[ ](?:string|\[\]byte)|\[\d{0,4}\])"
# What follows a name, by kind. The first that fits is taken.
_LINKS = {
    "pair": rf"{_QUOTE}?,?(?:{_NEXT_LINE}|{_GAP}){_QUOTE}?(?i:(?:parameter)?value|default){_QUOTE}?{_GAP}[:=]{_GAP}",
    "element": rf"(?:</\w{{1,16}}>(?:{_NEXT_LINE}|{_GAP})<(?:value|string)"
    rf"|{_QUOTE}?(?: [\w:]{{1,24}}=\\?\"[^\"\n]{{0,64}}\"){{0,3}})>"
    r"(?:<!\[CDATA\[)?(?=[^<\n]{4,1024}(?:</|\]\]>))",
    "block": rf":[ ][|>][+-]?{_NEXT_LINE}",
    "default": r":[-=](?=[^\s}]{1,256}+\})",
    "compared": rf"{_QUOTE}?[\])]?{_GAP}(?:[=!]==?|\|\||\?\?|or\b){_GAP}(?={_QUOTE})",
    "assigned": rf"(?:{_QUOTE}\]?|\*\*|\??{_TYPE}(?={_GAP}=[ \"']))?{_GAP}(?::=|=>|[?+]?=|:(?!:))(?:\*\*(?= ))?"
    rf"(?:{_NEXT_LINE}(?={_QUOTE})|{_GAP})",
    "argument": rf"(?:{_QUOTE},{_GAP}(?:default=)?|\()(?={_QUOTE})",
    "spaced": r"(?i:[ ](?:with[ ]\w{1,40}[ ])?(?:by|is|to)(?=[ ])|[ ]{1,40}\|(?=[ ]\S+[ ]+\|))?[ \t]{1,80}+",
}
_QUOTED = (
    r"(?P<wrapper>(?:new )?[\w.:\[\]]{1,40}\(|\[)?(?:[bBrRuUfLN@]|br|rb)?"
    r"(?P<quote>\"\"\"|'''|\\?[\"'`])(?P<value>(?>(?!(?P=quote))(?:\\[^\n]|[^\n])){1,4096}+)(?P<closed>(?P=quote))?"
)
_WORD = r"(?>[^\s\"'`;&|<>,()\[\]{}\\$]|\$(?![({])){1,4096}+"
# A comment or a line of a .env file is no command, so what would be an operator there is part of the value.
_REST_OF_LINE = r"(?>[^\s\"'`;&|\\]|&(?!&)|\|(?!\|)|;(?=\S*[A-Z#!@%^*])){4,4096}+(?<![),])(?=[ \t]*(?:[\r\n]|\\[rn]|$))"
_LINE_START = r"(?:^|\n|\\n)(?:[ +-]{0,8}\d{1,6}[\t:→-]|[+-])?"
_SETS_A_VARIABLE = r"(?:\b(?:ENV|ARG|setenv|setx|set(?: -[gxU]+)?)|#define) +$"
_NETRC = r"\bmachine \S+\s+login \S+\s+$"
_OPERATOR = r"[;&|<>()]"


@cache
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.ASCII)


@cache
def _after_hint() -> re.Pattern[str]:
    links = "|".join(f"(?P<{kind}>{regex})" for kind, regex in _LINKS.items())
    return re.compile(rf"[\w-]{{0,{_LONGEST_NAME}}}+(?:{links})?", re.ASCII)


def named_secrets(text: str, lowered: str) -> Iterator[Span]:
    """Where the values are, in order. `lowered` is `text` in lower case, at the same length."""
    done = 0
    for at in sorted(_hint_places(lowered)):
        if at < done or not (link := _after_hint().match(text, at)):
            continue
        done = link.start(link.lastgroup) if link.lastgroup else link.end()
        if link.lastgroup and (span := _Site(text, at, link).secret()):
            yield span
            done = span[1]


def _hint_places(lowered: str) -> Iterator[int]:
    for hint in NAME_HINTS:
        at = -1
        while (at := lowered.find(hint, at + 1)) >= 0:
            yield at


class _Site:
    """A name with a link after it."""

    def __init__(self, text: str, hint: int, link: re.Match[str]) -> None:
        self.text, self.kind, self.at = text, link.lastgroup or "", link.end()
        self.link = link[self.kind]
        end = link.start(self.kind)
        backwards = _compiled(r"(?:(?![nrt]\\)[\w.-])*").match(text[max(0, hint - _LONGEST_NAME) : hint][::-1])
        self.start = hint - (backwards.end() if backwards else 0)
        self.name = text[self.start : end]
        self.level = telling(self.name)
        self.flag = self.name.startswith("--")

    def secret(self) -> Span | None:
        other_sense = self.name in ("PASS", "Pwd") and self.link != "="
        in_passing = self.kind == "spaced" and self.link.isspace() and self.level is Telling.KEY
        if not self.level or other_sense or in_passing or self._follows("/$") or self.name.startswith("--no-"):
            return None
        if quoted := _compiled(_QUOTED).match(self.text, self.at):
            return quoted.span("value") if self._is_quoted_secret(quoted) else None
        found = self._bare_value()
        return found.span() if found and self._is_bare_secret(found[0], found.end()) else None

    def _follows(self, regex: str) -> bool:
        return _compiled(regex).search(self.text[max(0, self.start - 48) : self.start]) is not None

    def _firm(self) -> bool:
        """Whether the link says that a value follows, as against only allowing for one."""
        if self.kind == "spaced":
            if self.name.isupper():
                return self._follows(_SETS_A_VARIABLE)
            return self.flag or self.name.endswith(("requirepass", "_access_key")) or self._follows(_NETRC)
        return self.kind not in ("argument", "compared")

    def _is_quoted_secret(self, found: re.Match[str]) -> bool:
        value, quote = found["value"], found["quote"]
        if quote.endswith("`"):  # a command in a shell, and usually a name in Markdown
            return " " not in value and self.link != "=" and self._is_bare_secret(value, found.end())
        cut_short = found.end() == len(self.text) and not _compiled("[\"'`]").search(value)
        if not (found["closed"] or cut_short) or self._is_between_strings(value, quote, found.start("quote")):
            return False
        if words(value) == words(self.name) or (" " in value and value[0].isupper() and speaks_of_a_secret(value)):
            return False
        firm = (self._firm() or self._is_in_sql(quote)) and not found["wrapper"]
        if not firm and is_identifier(value) and speaks_of_a_secret(value):
            return False
        return could_be_secret(value, self.level if firm else min(self.level, Telling.PARTLY))

    def _is_in_sql(self, quote: str) -> bool:
        is_clause = self.kind == "spaced" and quote[-1] == "'"
        in_statement = is_clause and self._follows(r"(?i)\b(?:user|role|with|encrypted|login)\b")
        return in_statement or self.name.lower() == "identified"

    def _is_between_strings(self, value: str, quote: str, at: int) -> bool:
        """As in `grep "TOKEN=" src; echo "done"`, where the first quote closes a string and the second opens one."""
        if not _compiled(rf"\s|{_OPERATOR}").search(value):
            return False
        if _compiled(r"^[\s,;|]|&&|\|\|").search(value) or (" " in value and _compiled("[;&|>]").search(value)):
            return True
        line = self.text[max(0, at - _LOOK_BACK) : at].rpartition("\n")[2]
        quotes = re.findall(rf"(?<!\\){re.escape(quote)}", re.sub(r"(?<=[a-z])'(?=[a-z])", "", line))
        return len(quotes) % 2 == 1

    def _bare_value(self) -> re.Match[str] | None:
        if self.kind == "element":
            return _compiled(r"(?:(?!\]\]>)[^<\s])+(?=</|\]\]>)").match(self.text, self.at)
        whole_line = self.kind != "spaced" and self._follows(rf"(?:{_LINE_START}|#)[ \t]*(?:- |export )?$")
        rest = _compiled(_REST_OF_LINE).match(self.text, self.at) if whole_line else None
        if rest and not _compiled(r"[\w.]*[(\[<].*[)\]>(\[]$|[\w.]+[(\[<]$|[\[{(]").match(rest[0]):
            return rest
        return _compiled(rf"{_WORD}(?<!:)(?![(\[<])").match(self.text, self.at)

    def _is_bare_secret(self, value: str, end: int) -> bool:
        tight_colon = self.link == ":"  # also a git refspec, an image's tag, a script's name and a line number
        if not self._firm() or tight_colon:
            prose = self.level is Telling.PASSWORD and self.link.strip() in ("is", "to", "|")
            return could_be_secret(value, Telling.PARTLY if prose else Telling.KEY) and not self._is_revision(value)
        if not could_be_secret(value, self.level) or (self.kind == "spaced" and value.startswith("-")):
            return False
        if self.kind == "element" and self.link != ">" and "</" not in self.link:  # as likely a form's label
            return not (value.isalpha() and (value.istitle() or speaks_of_a_secret(value)))
        if self.flag or self.kind != "assigned":
            return True
        after = self.text[end : end + 80]
        if is_identifier(value):
            return not self._is_code(value, after)
        return "=" in self.link or _compiled(r"[\d!@#^*]").search(value) is not None or _ends_line(after)

    def _is_revision(self, value: str) -> bool:
        return self.kind == "spaced" and _compiled(r"[0-9a-f]{7,12}|[0-9a-f]{40}|.*\.\..*").fullmatch(value) is not None

    def _is_code(self, value: str, after: str) -> bool:
        """Whether a word that could be a variable's name is one."""
        punctuated = after.startswith((",", ")", "]", "}", " }")) or (self.link != "=" and after.startswith(";"))
        if words(value) == words(self.name) or _compiled(r"^\$|[a-zA-Z_](?:\??\.|->|::)[a-zA-Z_]").search(value):
            return True
        in_settings = self.link == "=" and (self.name.isupper() or self._follows(rf"{_LINE_START}$"))
        if in_settings and not (punctuated and speaks_of_a_secret(value)):
            return False
        if _compiled(r"\d|!$").search(value):
            return speaks_of_a_secret(value) and (punctuated or self.link.strip() == "=" != self.link)
        if punctuated or self._names_another_secret(value):
            return True
        if self.level < Telling.PASSWORD and len(value) < 16:
            return not self._follows(r"[?&]$")
        return self.link != "=" and not self._is_setting(value, after)

    def _names_another_secret(self, value: str) -> bool:
        akin = "=" in self.link or value[0].isupper() or words(value)[-1:] == words(self.name)[-1:]
        return akin and speaks_of_a_secret(value)

    def _is_setting(self, value: str, after: str) -> bool:
        """A settings file does not indent `name = value`, and prose goes on after `name: word`."""
        setting = self._follows(rf"{_LINE_START}$") if "=" in self.link else not value.endswith(("ed", "ing"))
        return setting and _ends_line(after) and len(value) >= 6


def _ends_line(after: str) -> bool:
    return _compiled(r"[ \t]*(?:[\r\n#]|\\[rn]|$)").match(after) is not None
