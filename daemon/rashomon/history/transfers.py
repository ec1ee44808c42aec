"""Whether a command brings lines from elsewhere in the repository, as a checkout or a merge does. No I/O."""

import re
from enum import Enum, auto

from rashomon.evidence import shell
from rashomon.evidence.shell import Step
from rashomon.evidence.toolchains.git import git_command
from rashomon.evidence.words import word_set
from rashomon.history.reach import only_reads

_GIT_TRANSFERS = word_set(
    "am bisect checkout checkout-index cherry-pick clone merge mergetool pull read-tree rebase reset restore revert "
    "sparse-checkout stash submodule subtree switch worktree"
)
_OTHER_TRANSFERS = {
    "gh": ("pr checkout", "pr merge", "repo clone", "repo sync"),
    "glab": ("mr checkout",),
    "gt": ("checkout", "sync", "restack", "get"),
    "jj": ("new", "edit", "rebase", "restore", "squash", "abandon", "undo"),
    "hg": ("update", "merge", "pull", "rebase", "revert", "graft", "unshelve"),
    "svn": ("update", "merge", "switch", "revert"),
}
_NEW_BRANCH = re.compile(r"-q?[bBcC]|--create")


class Transfer(Enum):
    NONE = auto()
    PARTLY = auto()  # another step may have written lines
    WHOLLY = auto()


def of_command(command: str) -> Transfer:
    steps = shell.parse(command)
    if not any(map(_brings_lines, steps)):
        return Transfer.NONE
    return Transfer.PARTLY if any(map(_may_write_lines, steps)) else Transfer.WHOLLY


def _brings_lines(step: Step) -> bool:
    if step.name != "git":
        return " ".join(step.argv[1:]).startswith(_OTHER_TRANSFERS.get(step.name, ()))
    verb, arguments, _ = git_command(step.argv)
    operands = [word for word in arguments if not word.startswith("-")]
    branches_off_here = (
        verb in ("checkout", "switch") and len(operands) == 1 and any(map(_NEW_BRANCH.fullmatch, arguments))
    )
    return verb in _GIT_TRANSFERS and not branches_off_here


def _may_write_lines(step: Step) -> bool:
    if step.sink not in (None, "/dev/null"):
        return True
    if step.name == "git":
        return git_command(step.argv).verb == "apply"
    return not (only_reads(step) or _brings_lines(step))
