"""Whether a name tells of a secret, and whether a value could be one."""

import re
from enum import IntEnum
from functools import lru_cache


class Telling(IntEnum):
    """How much a name gives away. The less it does, the more its value has to look the part."""

    NOT = 0
    KEY = 1  # stripeKey, tokenCache: only a value that looks random
    PARTLY = 2  # OPENAI_KEY, passwordForAdmin: also one that mixes letters and digits
    TOKEN = 3  # api_key: anything but a short word or number, since machines make these
    PASSWORD = 4  # anything


# Every telling name holds one of these.
NAME_HINTS = ("pass", "pw", "secret", "token", "cred", "key", "auth", "salt", "cookie", "identified")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_VARIANT = r"(?: (?:\d+|v|prod|production|dev|development|stag(?:e|ing)|test|local|live|old|new|value|b|base|hex))*$"
_NAMES = (
    (Telling.NOT, r"^(?:old ?)?pwd$|(?:public|pub|cache|primary|foreign|idempotency|object|sort|partition) key$"),
    (Telling.NOT, r" (?:file|path|dir|url|uri|name|id|ids|type|arn|ref|sha|commit|branch)$"),
    (Telling.PASSWORD, rf"(?:passw(?:or)?d|passphrase|secret|\w (?:pass|pwd?)|requirepass|identified){_VARIANT}"),
    (Telling.TOKEN, r"(?:token|credentials?|^pass|(?:api|access|secret|private|account|auth|signing|encryption"
                    rf"|master|license|service role|app) ?key){_VARIANT}"),
    (Telling.PARTLY, r"\b(?:passw(?:or)?ds?|secrets?|pw)\b"),
    (Telling.KEY, r"(?:keys?|tokens?)\b|\b(?:auth|creds?|credentials?|salt|cookie)\b"),
)  # fmt: skip

_PLACEHOLDER = re.compile(
    r"\[REDACTED|\$[({]|\{\{|\{[\w.\[\]]*\}|^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d|env:\w+)(?:$|[-/:$])"
    r"|^(?:<.*>|%\w+%|%(?:\(\w+\))?[a-z]|\W+|[xX]+)$"
)
_PATH = re.compile(r"(?:~|\.{0,2})/[a-z_.][\w.-]*(?:/[\w.-]*)*|https?://[^?@]*")
_FILE = re.compile(r"[\w./@-]+\.[a-z]{1,5}(?::\d+)*:?")
_MEASURE = re.compile(r"v?\d+(?:[.,:/]\d+)+[a-z%]{0,2}|\d+(?:[mnµ]?s|%)")
_STATUS = re.compile(
    r"true|false|none|null|nil|undefined|str|string|int|bool|boolean|bytes|number|text|any|unknown|object|optional"
    r"|required|pass|passed|fail|failed|failure|error|warning|success|skipped|done|missing|invalid|empty"
    r"|include|omit|same-origin|inherit|read|write|await|lambda|function|async",
    re.IGNORECASE,
)
_SWITCH = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z])")
_LONG_HEX = re.compile(r"[0-9a-f]{20}")
_VERSION = re.compile(r"(?<![A-Za-z])[vV]\d+|base64|sha256|oauth2|utf8", re.IGNORECASE)
_HUMP = re.compile(r"[a-z][A-Z]")
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*!?")
_VARIABLE_WORDS = frozenset(
    {"password", "passwd", "pass", "pwd", "pw", "secret", "token", "key", "credential", "credentials", "creds", "hash"}
)


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def telling(name: str) -> Telling:
    if name == "Pwd":  # in a connection string; PWD and pwd are the working directory
        return Telling.PASSWORD
    spaced = " ".join(words(name))
    if not any(hint in spaced for hint in NAME_HINTS):
        return Telling.NOT
    level = next((level for level, regex in _NAMES if re.search(regex, spaced)), Telling.NOT)
    return Telling.PARTLY if level is Telling.KEY and name.isupper() and name.endswith("_KEY") else level


def looks_random(value: str) -> bool:
    """Whether letters, digits and cases alternate as they do in no name that a person would choose."""
    sample = value[:80]
    if len(sample) < 12 or " " in sample:
        return False
    switches, humps = len(_SWITCH.findall(sample)), len(_HUMP.findall(sample))
    if switches >= 3 + len(sample) // 64 or switches + humps >= max(5, len(sample) // 5):
        return True
    capitals = sum(map(str.isupper, sample))
    return _LONG_HEX.search(sample) is not None or (
        humps >= 2 and 3 * capitals > len(sample) >= 16 and "_" not in sample
    )


def could_be_secret(value: str, level: Telling) -> bool:
    """For a value that is known to be literal text. What verdicts rest on (paths, counts, results) never is one."""
    if len(value) < 4 or _PLACEHOLDER.search(value) or _STATUS.fullmatch(value) or _MEASURE.fullmatch(value):
        return False
    if _FILE.fullmatch(value) and ("/" in value or not looks_random(value)) and not _mixed(value.rpartition("/")[2], 2):
        return False
    if _PATH.fullmatch(value) and not any(map(looks_random, value.split("/"))):
        return False
    if level <= Telling.PARTLY:
        return looks_random(value) or (level is Telling.PARTLY and len(value) >= 7 and _mixed(value))
    return level is Telling.PASSWORD or not value.isdigit() or len(value) > 8


def _mixed(value: str, switches: int = 1) -> bool:
    return " " not in value and len(_SWITCH.findall(_VERSION.sub("", value))) >= switches


def is_identifier(value: str) -> bool:
    return _IDENTIFIER.fullmatch(value) is not None and not any(map(looks_random, re.split(r"[.:>]", value)))


def speaks_of_a_secret(value: str) -> bool:
    """As `new_password` and "Token expired" do, without being one."""
    return not _VARIABLE_WORDS.isdisjoint(words(value))
