"""Which steps of a command ran, and how each ended.

A call gives one exit code for all its steps. Every path through the steps that agrees with that code and with the
output is possible, and a step's fate is certain when it is the same on all of them.
"""

import re
from collections.abc import Sequence

import msgspec

from rashomon.evidence.shell.expansion import STATUS
from rashomon.evidence.shell.steps import Step

PASSED, FAILED, SKIPPED = 1, 2, 4  # a fate is a set of these
RAN = PASSED | FAILED

# Taken to succeed unless they complain in the output, or nothing else explains the exit code.
DEPENDABLE = frozenset({
    "", "cd", "pushd", "popd", "set", "export", "unset", "source", ".", "sleep", "pwd", "date", "mkdir", "touch",
    "chmod", "rm", "cp", "mv", "ln", "cat", "head", "tail", "tee", "sort", "uniq", "wc", "cut", "tr", "sed", "ls",
    "mktemp", "rmdir",
})  # fmt: skip
DEPENDABLE_GIT = frozenset({"add", "status", "log", "stash", "show", "rev-parse", "branch"})
CANNOT_FAIL = frozenset({"echo", "printf", "true", ":"})
_COMPLAINTS = ("No such file", "no such file", "Permission denied", "permission denied", "cannot ", "not permitted")
_BAD_SCRIPT = ("sed: -e expression", 'sed: 1: "')
_EQUALS = {"-eq": True, "==": True, "=": True, "-ne": False, "!=": False, "-gt": False}


class Clues(msgspec.Struct, gc=False):
    fates: dict[int, int] = {}  # the fates that a step may have had
    incoming: dict[int, bool] = {}  # whether `$?` was zero as a step began


def fates(steps: Sequence[Step], succeeded: bool | None, output: str, known: dict[int, int]) -> list[int]:
    """The possible fates of each step. `known` is what the steps' own summaries say."""
    if len(steps) == 1 and (steps[0].on_success, steps[0].on_failure) == ((1, True), (1, False)):
        return [known.get(0, RAN) & RAN or RAN if succeeded is None else PASSED if succeeded else FAILED]
    seen = _read_clues(steps, succeeded, output)
    assumed = {at: PASSED | SKIPPED for at, step in enumerate(steps) if _dependable(step)}
    # A script can print a failure and still exit 0, so the weaker beliefs are given up until a path is left.
    ran = {at: RAN for at, fate in known.items() if not fate & SKIPPED}
    for beliefs in (assumed | known | seen.fates, known | seen.fates, assumed | ran | seen.fates, seen.fates):
        if found := _solve(steps, succeeded, Clues(beliefs, seen.incoming)):
            return found
    return _solve(steps, succeeded, Clues()) or [RAN | SKIPPED] * len(steps)


def _dependable(step: Step) -> bool:
    if step.drops_errors and step.name in ("ls", "cat", "head", "tail", "rm"):
        return False  # it was expected to fail, and cannot say so
    git = step.name == "git" and step.argv[1:2] != () and step.argv[1] in DEPENDABLE_GIT
    return step.name in DEPENDABLE or step.name in CANNOT_FAIL or git


def _read_clues(steps: Sequence[Step], succeeded: bool | None, output: str) -> Clues:
    clues = Clues()
    trouble, unmatched = complaints(output), unmatched_globs(output)
    for at, step in enumerate(steps):
        if step.name in ("echo", "printf") and step.sink is None and not step.filters and not step.captured:
            _read_echo(at, steps, output, clues)
        elif step.name == "exit" and succeeded is not None and step.argv[1:2] and step.argv[1].startswith(STATUS):
            number = step.argv[1].split(STATUS)[1]
            if not (succeeded and number.startswith("+")):  # an empty `exit` gives the last step's status
                clues.incoming[int(number)] = succeeded
        elif _is_blamed(step, trouble) or is_stopped(step, unmatched) or _is_bad_sed(step, steps, output):
            clues.fates[at] = FAILED
    return clues


def _read_echo(at: int, steps: Sequence[Step], output: str, clues: Clues) -> None:
    step = steps[at]
    said = " ".join(word for word in step.argv[1:] if word not in ("-e", "-n"))
    if STATUS in said:
        _read_status(step, said, output, clues)
    elif step.name == "echo" and said.strip() and not set(said) & set("$\\\n*"):
        if sum(each.argv == step.argv for each in steps) > 1:
            return
        if said.strip() not in output:
            clues.fates |= {at: SKIPPED} if len(output) < 4000 else {}  # longer output may have been cut
        elif said.strip() in map(str.strip, output.splitlines()):
            clues.fates[at] = PASSED


def unmatched_globs(output: str) -> list[str]:
    """The words for which zsh refused to run a command."""
    return re.findall(r"(?m)^\S{1,40} no matches found: (.+)$", output) if "no matches found: " in output else []


def is_stopped(step: Step, unmatched: Sequence[str]) -> bool:
    return any(word in step.argv or word == step.sink for word in unmatched)


def complaints(output: str) -> list[str]:
    """The lines in which the shell or a file command says that it could not do something."""
    present = [word for word in _COMPLAINTS if word in output]
    return [line for line in output.splitlines() if any(word in line for word in present)][:50] if present else []


def _is_bad_sed(step: Step, steps: Sequence[Step], output: str) -> bool:
    """sed does not name the file when it rejects its script."""
    rejected = step.name == "sed" and any(words in output for words in _BAD_SCRIPT)
    return rejected and sum(each.name == "sed" for each in steps) == 1


def _is_blamed(step: Step, lines: Sequence[str]) -> bool:
    if not lines:
        return False
    if step.sink and any(f": {step.sink}: " in line or line.endswith(f": {step.sink}") for line in lines):
        return True
    operands = [word for word in step.argv[1:] if word[:1] != "-"] if step.name in DEPENDABLE else []
    return any(f"{step.name}:" in line and any(word in line for word in operands) for line in lines)


def _read_status(step: Step, said: str, output: str, clues: Clues) -> None:
    """`echo "exit=$?"` puts an earlier step's status in the output."""
    before, number, after = said.split(STATUS)[:3]
    if step.name == "printf":
        before, after = re.split("%[ds]", before)[0], ""
    before, after = before.rpartition("\\n")[2].lstrip(), after.partition("\\n")[0].rstrip()
    if "$" not in before + after and len(before + after) < 200:
        start = "" if before else "^"
        end = "" if after or said.count(STATUS) > 2 else r"[ \t]*$"
        codes = re.findall(rf"(?m){start}{re.escape(before)}(\d{{1,3}}){re.escape(after)}{end}", output)
        if codes and (len({code == "0" for code in codes}) == 1) and "141" not in codes:
            clues.incoming[int(number)] = codes[-1] == "0"


def _endings(step: Step, at: int, zero: bool) -> int:
    """How a step can end, given whether `$?` was zero as it began."""
    is_cmdlet = step.powershell and step.piped and step.name in ("grep", "awk", "head", "tail", "cat", "tee")
    if is_cmdlet or (step.name in CANNOT_FAIL and step.sink is None):
        return PASSED
    if step.name == "false":
        return FAILED
    if step.name == "exit":
        code = step.argv[1] if step.argv[1:] else "0" if zero else "1"
        return RAN if not code.isdigit() else PASSED if code == "0" else FAILED
    if step.name == "test" and step.argv[1:2] == (f"{STATUS}{at}{STATUS}",) and step.argv[3:] == ("0",):
        return RAN if step.argv[2] not in _EQUALS else PASSED if _EQUALS[step.argv[2]] == zero else FAILED
    return RAN


def _solve(steps: Sequence[Step], succeeded: bool | None, clues: Clues) -> list[int] | None:
    end = len(steps)
    barrier = [end] * (end + 1)  # the first step from here on that surely ran; no path jumps over it
    for at in reversed(range(end)):
        barrier[at] = barrier[at + 1] if clues.fates.get(at, SKIPPED) & SKIPPED else at
    reached = {(0, True)}
    moves = []
    for at, step in enumerate(steps):
        for zero in (True, False):
            if (at, zero) in reached and clues.incoming.get(at, zero) == zero:
                allowed = _endings(step, at, zero) & clues.fates.get(at, RAN)
                for fate, edge in ((PASSED, step.on_success), (FAILED, step.on_failure)):
                    if allowed & fate and edge[0] <= barrier[at + 1]:
                        reached.add(edge)
                        moves.append((at, zero, fate, edge))
    viable = {(end, zero) for zero in (True, False) if succeeded in (None, zero)}
    found = [0] * end
    for at, zero, fate, edge in reversed(moves):
        if edge in viable:
            viable.add((at, zero))
            found[at] |= fate
            for skipped in range(at + 1, edge[0]):
                found[skipped] |= SKIPPED
    return [fate or SKIPPED for fate in found] if (0, True) in viable else None
