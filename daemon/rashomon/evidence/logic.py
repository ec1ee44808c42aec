"""Whether an edit leaves the logic as it was. Unlike a cosmetic edit, it may still upset a check."""

import posixpath
import re

from rashomon.evidence import paths
from rashomon.evidence.cosmetic_edits import MANIFESTS, MAX_TEXT
from rashomon.patterns import compiled

_PROSE = r"""(?![^\n]*(?:SELECT|WHERE|[=<>|&]=|\$\{))"""
_NO_LOGIC = "|".join(
    (
        r"(?m)^[ \t]*+(?:import|from \S+ import|use) .*+",
        r"^[ \t]*+(?:console|logger)\.\w++\(.*\);?$",
        r"^[ \t]*+(?:\* |[A-Z][a-z]++ \w++ )[^\n=;{}`]*+$",  # a line from inside a comment or a docstring
        r'^(?:export |pub )?(?:const |var )?_*(?:version|Version|VERSION)_*(?:: &?str)? = "v?\d[\w.+-]*+";?$',
        r'class(?:Name)?="[^"]*+"',
        rf"""{_PROSE}(?P<quote>["'])\w[^\n"' ]*+ [^\n"']*+(?P=quote)""",  # a string of several words
        r"(?<=[\w\"]>)[^<>{}()=;&|]++(?=</)",  # text in markup
        r"""(?P<kept>"[^\n"]*+"|'[^\n']*+')""",
        r",(?=\s*+[)\]}])|\s++",
    )
)
_READ_BY_CHECKS = r'\d\.\d|[<>^~=]=?\d|test|build|lint|type|check|depend|main|module|exports|"[\w@/-]+",?$'


def is_kept(path: str, removed: str, added: str) -> bool:
    if len(removed) + len(added) > MAX_TEXT:
        return False
    changed = {line.strip() for line in removed.splitlines()} ^ {line.strip() for line in added.splitlines()}
    if not changed:  # lines were moved or indented
        return False
    if posixpath.basename(path) in MANIFESTS:
        return not any(re.search(_READ_BY_CHECKS, line) for line in changed)
    return bool(paths.language(path)) and not paths.is_test(path) and _skeleton(removed) == _skeleton(added)


def _skeleton(code: str) -> str:
    return compiled(_NO_LOGIC).sub(lambda found: found["kept"] or "", code)
