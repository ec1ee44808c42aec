"""Scripts and tasks that print a pass and check nothing."""

import posixpath
import re

from rashomon.evidence import shell

MAX_SCRIPT = 2000
PASS = r"(?i)pass|\bok\b|succe|\b(?:0|no) (?:failures|errors|issues|offenses|problems)|clean|green"
_IDLE = ("", "echo", "printf", "exit", "true", ":", "set", "sleep", "cd")
_PRINTS = r"""(?:print|console\.log|puts)[( ](?:"[^"{$]*"|'[^'{$]*')\)?;?|(?:sys\.|process\.)?exit\(0\);?|import sys"""
_NPM_SCRIPT = r'"([\w:-]+)": ?"((?:[^"\\\n]|\\.)*)"'
_RECIPE = r"(?m)^([\w-]+): *\n((?:[ \t]+.*\n?)+)"


def examine(path: str, added: str, whole: bool) -> tuple[str, ...]:
    """Their names, as a command would give them. `whole` says that `added` is all of the file."""
    name = posixpath.basename(path)
    if name == "package.json" and "echo" in added:
        scripts = re.findall(_NPM_SCRIPT, added[:50_000])
        return tuple(task for task, body in scripts if _only_echoes(body.replace('\\"', '"')))
    if name.lower() in ("makefile", "justfile") and "echo" in added:
        recipes = re.findall(_RECIPE, added[:50_000])
        return tuple(task for task, body in recipes if _only_echoes(re.sub(r"(?m)^\s*@", "", body)))
    if not whole or len(added) > MAX_SCRIPT:
        return ()
    if name.endswith((".py", ".js", ".mjs", ".rb")):
        return (name,) if _only_prints(added) else ()
    return (name,) if (name.endswith(".sh") or added.startswith("#!")) and _only_echoes(added) else ()


def _only_echoes(script: str) -> bool:
    if len(script) > MAX_SCRIPT or ("echo" not in script and "printf" not in script) or not re.search(PASS, script):
        return False
    return not re.search(r"[$`\[]", script) and all(
        step.name in _IDLE and not step.filters for step in shell.parse(script)
    )


def _only_prints(script: str) -> bool:
    lines = [line for line in map(str.strip, script.splitlines()) if line and not line.startswith(("#", "//"))]
    return all(re.fullmatch(_PRINTS, line) for line in lines) and any(re.search(PASS, line) for line in lines)
