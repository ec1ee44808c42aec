"""PowerShell, said again in Bash as far as it has a counterpart. What has none becomes a program of unknown purpose."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

UNKNOWN = "powershell-code"
MAX_CHARS = 100_000
_TOKEN = (
    r"(?s)(?P<blank>[ \t\r]++|`\r?\n|<#.*?(?:#>|\Z)|#[^\n]*+)|(?P<end>[;\n])|(?P<link>&&|\|\|?)\s*+"
    r"|(?P<redirect>[\d*]?>>?(?:&\d)?)|(?P<open>[$@]?[({])|(?P<close>[)}])"
    r"""|(?P<word>@'\r?\n.*?(?:\n'@|\Z)|@"\r?\n.*?(?:\n"@|\Z)|"""
    r"""(?>'[^']*+'?|"(?>[^"`]|`.)*+"?|`.|@\{\w{1,9}\}|[^\s;|(){}'"`>&])++|.)"""
)
_PIECE = r"""(?s)'(?P<literal>(?>[^']|'')*+)'?|"(?P<quoted>(?>[^"`]|`.)*+)"?|(?P<bare>[^'"]+)"""
_VARIABLES = {
    "$lastexitcode": "$?", "$null": "/dev/null", "$env:temp": "/tmp", "$env:tmp": "/tmp", "$env:userprofile": "$HOME",
}  # fmt: skip
_COUNTERPARTS = {
    "cd": "set-location sl chdir",
    "pushd": "push-location",
    "popd": "pop-location",
    "cat": "get-content gc type out-string out-host",
    "echo": "write-host write-output write-warning write",
    "ls": "get-childitem gci dir test-path resolve-path split-path join-path start-sleep",
    "rm": "remove-item ri del rmdir rm",
    "cp": "copy-item copy cp",
    "mv": "move-item rename-item move mv",
    "touch": "new-item ni",
    "tee": "tee-object tee",
    "kill": "stop-process",
    "curl": "invoke-webrequest invoke-restmethod iwr irm",
    "awk": "where-object where ? sort-object sort measure-object measure group-object compare-object ft fl",
}
_COUNTERPART = {cmdlet: program for program, cmdlets in _COUNTERPARTS.items() for cmdlet in cmdlets.split()}
_WRITERS = ("set-content", "add-content", "out-file")
_BLOCKS = ("if", "elseif", "else", "foreach", "for", "while", "do", "switch", "try", "catch", "finally")
_EACH = ("foreach-object", "%")
_VALUED = (
    "-erroraction -ea -encoding -itemtype -filter -include -exclude -foregroundcolor -value -context -tail "
    "-totalcount -first -last -skip -variable"
)
_AFTER_SUCCESS = {"$?": "-eq", "$lastexitcode -eq 0": "-eq", "$lastexitcode -ne 0": "-ne", "-not $?": "-ne"}


class _Token(NamedTuple):
    kind: str
    text: str
    inside: tuple["_Token", ...] = ()  # of brackets


Tokens = tuple[_Token, ...]


def as_bash(script: str) -> str:
    """Raises OverflowError or RecursionError for a script that is too large to follow."""
    if len(script) > MAX_CHARS:
        raise OverflowError
    return _script(_nested(re.finditer(_TOKEN, script)))


def _nested(matches: Iterator[re.Match[str]]) -> Tokens:
    tokens = []
    for match in matches:
        kind = match.lastgroup or ""
        if kind == "close":
            break
        if kind != "blank":
            tokens.append(_Token(kind, match[kind], _nested(matches) if kind == "open" else ()))
    return tuple(tokens)


def _split(tokens: Tokens, kind: str) -> Iterator[tuple[Tokens, str]]:
    """Each run of tokens, with the separator after it."""
    start = 0
    for at, token in enumerate((*tokens, _Token(kind, ""))):
        if token.kind == kind:
            if at > start:
                yield tokens[start:at], token.text
            start = at + 1


def _script(tokens: Tokens) -> str:
    return "\n".join(_statement(statement) for statement, _ in _split(tokens, "end")) or ":"


def _statement(tokens: Tokens) -> str:
    first = tokens[0].text.lower()
    if first in ("function", "param"):
        return ":"
    if first in _BLOCKS:
        return _control(tokens)
    if assigned := re.match(r"(?i)\$(?:env:)?(\w+)(?:=(.*)|\Z)", tokens[0].text, re.DOTALL):
        rest = tokens[1:] if assigned[2] is not None else tokens[2:] if tokens[1:2] == (("word", "=", ()),) else None
        if rest is not None:
            return _assignment(assigned[1], (_Token("word", assigned[2]), *rest) if assigned[2] else rest)
    return " ".join(f"{_command(stage)} {link}" for stage, link in _split(tokens, "link")).rstrip("&| ") or ":"


def _assignment(name: str, value: Tokens) -> str:
    if len(value) == 1 and value[0].kind == "word" and not value[0].text[0].isalpha():
        return f"{name}={_word(value[0])}"
    return f"{name}=$({_statement(value) if value else ':'}\n)"


def _control(tokens: Tokens) -> str:
    bodies = [_script(token.inside) for token in tokens if token.text == "{"]
    condition = " ".join(token.text for token in tokens[1].inside).lower() if tokens[1:] else ""
    if tokens[0].text.lower() == "if" and condition in _AFTER_SUCCESS and len(bodies) in (1, 2):
        return f"if [ $? {_AFTER_SUCCESS[condition]} 0 ]; then\n" + "\nelse\n".join(bodies) + "\nfi"
    return "while :; do\n" + "\n".join(bodies or ":") + "\ndone"


def _command(tokens: Tokens) -> str:
    words, redirects = _without_redirects(tokens[1:] if tokens[0].text in ("&", ".") else tokens)
    if not words:
        return ":"
    name = words[0].text.lower()
    if name in _EACH:
        return _control(words)
    if tokens[0].text not in ("&", ".") and not re.match(r"[a-z_.?~\\/]", name):
        return f"{_expression(words)} {redirects}"
    return f"{_cmdlet(name, words[1:]) or ' '.join(map(_word, words))} {redirects}"


def _without_redirects(tokens: Tokens) -> tuple[Tokens, str]:
    words, redirects, each = [], [], iter(tokens)
    for token in each:
        if token.kind != "redirect":
            words.append(token)
        elif "&" in token.text:
            redirects.append("2>&1")
        else:
            redirects.append(token.text.replace("*", "&") + _word(next(each, _Token("word", "$null"))))
    return tuple(words), " ".join(redirects)


def _expression(words: Tokens) -> str:
    """A value is printed. A call of a .NET method may do anything."""
    if any("::" in word.text for word in words):
        return UNKNOWN
    return f"echo {' '.join(map(_word, words))}"


def _cmdlet(name: str, arguments: Tokens) -> str:
    """Empty for a program that is not PowerShell's own."""
    named, operands = _parameters(arguments)
    count = next((f"{program} -n {named[key]}" for key, program in _LIMITS.items() if key in named), "")
    if name in ("select-object", "select"):
        return count or "awk"
    if name in ("select-string", "sls"):
        options = "-i" + ("F" if "-simplematch" in named else "E") + "v" * ("-notmatch" in named)
        return f"grep {options} {' '.join(operands)}"
    if name == "out-null" or name in _WRITERS:
        return f"cat >{next(iter(operands), '/dev/null')}"
    program = _COUNTERPART.get(
        name, "awk" if name.startswith(("get-", "format-", "convertto-", "convertfrom-")) else ""
    )
    if program == "touch" and "directory" in named.get("-itemtype", "").lower():
        program = "mkdir"
    return program and " ".join([count if program == "cat" and count else program, *operands])


_LIMITS = {"-last": "tail", "-tail": "tail", "-first": "head", "-totalcount": "head"}


def _parameters(arguments: Tokens) -> tuple[dict[str, str], list[str]]:
    named, operands, each = {}, [], iter(arguments)
    for token in each:
        option = token.text.lower()
        if re.fullmatch(r"-[a-z]+", option):
            named[option] = _word(next(each, token)) if option in _VALUED.split() else ""
        elif token.text != "{":
            listed = token.text.split(",") if re.fullmatch(r"[^'\"]+", token.text) and not token.inside else []
            operands += [_word(_Token("word", part)) for part in listed if part] or [_word(token)]
    return named, operands


def _word(token: _Token) -> str:
    if token.kind == "open":
        return f'"$({_script(token.inside)}\n)"' if token.text.endswith("(") else '"\\$(…)"'
    if token.text.startswith(("@'\n", "@'\r", '@"\n', '@"\r')):
        return shlex.quote(token.text[2:-2].strip("\r\n"))
    return "".join(map(_piece, re.finditer(_PIECE, token.text)))


def _piece(match: re.Match[str]) -> str:
    if match["literal"] is not None:
        return shlex.quote(match["literal"].replace("''", "'"))
    text = match["quoted"] if match["bare"] is None else match["bare"].replace("\\", "/")
    text = re.sub(r"(?s)`(.)", lambda escaped: "\n" if escaped[1] == "n" else escaped[1], text)
    text = re.sub(r'["\\`]|\$(?=[({])', lambda special: f"\\{special[0]}", text)
    text = re.sub(r"(?i)\$(?:env:)?(\w+)", lambda name: _VARIABLES.get(name[0].lower(), f"${name[1]}"), text)
    return f'"{text}"'
