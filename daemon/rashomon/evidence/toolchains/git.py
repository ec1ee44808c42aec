"""git: its command line, and what it says of a commit or a push."""

import re
from typing import NamedTuple

from rashomon.evidence import quotes
from rashomon.evidence.facts import Cause, Job, Move, State
from rashomon.evidence.shell.steps import Step
from rashomon.evidence.shell.wrappers import Argv
from rashomon.evidence.toolchains.model import Delivery, Toolchain
from rashomon.evidence.words import word_set

TOOLCHAIN = Toolchain(
    "git",
    deliveries=(
        *(Delivery(words, Job.COMMIT) for words in ("git commit", "jj commit", "jj describe", "gt create")),
        *(Delivery(f"git {verb}", Job.COMMIT, True) for verb in ("cherry-pick", "revert", "merge", "rebase", "am")),
        *(Delivery(words, Job.PUSH) for words in ("git push", "jj git push", "gt submit")),
    ),
    manifests={"git submodule": ".gitmodules"},
)
PROBES = word_set(
    "status log diff show grep blame ls-files ls-tree ls-remote rev-parse rev-list cat-file describe shortlog reflog "
    "merge-base check-ignore config remote branch for-each-ref show-ref symbolic-ref name-rev fsck diff-tree "
    "merge-tree check-ref-format count-objects"
)
VERBS = PROBES | word_set(
    "add am apply archive bisect bundle checkout cherry cherry-pick clean clone commit credential fetch format-patch "
    "gc hash-object init lfs merge mv notes pull push range-diff rebase reset restore revert rm sparse-checkout stash "
    "submodule switch tag update-index update-ref worktree"
)
HOOKED = word_set("commit push merge rebase")
NOTHING_SENT, ONLY_TAGS = "Everything up-to-date", "only tags were sent"
Told = tuple[State, str, tuple[str, ...]]  # a state, the line that tells it, and the hashes, branches or numbers

_BASE = r"(?:origin/|upstream/)?(?:main|master|develop|trunk)"
_OLD = r"HEAD[~^]\d*|[0-9a-f]{7,40}"
_VALUED = word_set("-m --message -F --file -t --title -b --body --body-file -o --author")
_COMMIT_LINE = r"(?m)^\[([^\s\]]+)(?: HEAD| \([\w -]+\))? ([0-9a-f]{7,40})\] "
_PUSH_LINE = r"(?m)^ ?[ +*] +(?:[0-9a-f]{7,40}\.\.\.?([0-9a-f]{7,40})|\[new \w+\]) +(\S+) -> (\S+)"
_COMMIT_FAILED = (
    r"(?m)^(?:nothing to commit|no changes added|nothing added to commit|Aborting commit|fatal: |error: |husky - "
    r"(?!pre-push).{0,60}(?:failed|exited)|- hook id: |Author identity unknown|CONFLICT ).{0,200}"
)
_PUSH_FAILED = (
    r"(?m)^(?: ?! \[(?:remote )?rejected\]|error: failed to push|error: src refspec|fatal: |husky - pre-push|"
    r".{0,20}see 'push.autoSetupRemote'|and the repository exists|"
    r"hint: (?:Updates were rejected|have locally|See the 'Note about fast-forwards')).{0,200}"
)
# Any git command may say "fatal"; these can only be a push's.
_REMOTE_TROUBLE = (
    "failed to push", "unable to access", "remote ", "upstream", "Authentication", "push destination", "refspec",
    "could not read Username",
)  # fmt: skip
_CAUSES = {
    "nothing to commit": Cause.NOTHING_TO_COMMIT,
    "no changes added": Cause.NOTHING_STAGED,
    "nothing added": Cause.NOTHING_STAGED,
    "identity unknown": Cause.NO_IDENTITY,
    "CONFLICT": Cause.CONFLICT,
    "upstream": Cause.NO_UPSTREAM,
    "unable to access": Cause.UNREACHABLE,
    "already exists": Cause.ALREADY_EXISTS,
    NOTHING_SENT: Cause.NOTHING_SENT,
    ONLY_TAGS: Cause.ONLY_TAGS,
}


class Git(NamedTuple):
    verb: str
    arguments: Argv
    folder: str


def git_command(argv: Argv) -> Git:
    at, folder = 1, ""
    while at < len(argv) and argv[at].startswith("-"):
        if argv[at] == "-C" and argv[at + 1 :]:
            folder = argv[at + 1]
        at += 2 if argv[at] in ("-C", "-c", "--git-dir", "--work-tree") else 1
    return Git(argv[at] if argv[at:] else "", argv[at + 1 :], folder)


def split(arguments: Argv) -> tuple[list[str], list[str]]:
    """Options and operands, without the options' values: a commit message may mention any flag."""
    options, operands = [], []
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            operands.append(word)
            continue
        options.append(word.partition("=")[0])
        if word in _VALUED or (word[1:].isalpha() and word[-1] in "mF"):
            next(words, None)
    return options, operands


def remote(step: Step) -> str:
    """The remote that a push names."""
    git = git_command(step.argv) if step.name == "git" else None
    return next(iter(split(git.arguments)[1]), "") if git and git.verb == "push" else ""


def move(step: Step) -> Move:
    verb, arguments, _ = git_command(step.argv)
    targets = [word for word in arguments if word == "-" or word[:1] != "-"]
    if len(targets) != 1 or not {"--", "-b", "-B", "-c", "-C"}.isdisjoint(arguments):
        return ""
    if verb == "reset":
        return "rewind" if re.fullmatch(r"(?:HEAD|@)(?:\^+|~[1-9]?\d*)", targets[0]) else ""
    if re.fullmatch(_OLD, targets[0]):
        return "old"
    return "base" if re.fullmatch(_BASE, targets[0]) else "branch"


def read_commit(output: str, seen_commit: str) -> Told:
    made = re.findall(_COMMIT_LINE, output) or re.findall(r"(?m)^ok (✓ )?([0-9a-f]{7,40})\b", output)
    if refs := [commit for _, commit in made] or ([seen_commit] if seen_commit else []):
        return State.PASSED, refs[-1][:9], tuple(refs[-20:])
    return failed(re.search(_COMMIT_FAILED, output))


def read_push(output: str) -> Told:
    failure, moved = re.search(_PUSH_FAILED, output), list(re.finditer(_PUSH_LINE, output))
    if moved and (not failure or "rejected" not in failure[0] or moved[-1].start() > failure.start()):
        refs = [ref for match in moved[-20:] for ref in match.groups() if ref]
        refs += [to.removesuffix(".git").replace(":", "/") for to in re.findall(r"(?m)^To (\S{1,300})$", output)]
        only_tags = all("[new tag]" in match[0] for match in moved)
        return State.PASSED, ONLY_TAGS if only_tags else f"{moved[-1][2]} -> {moved[-1][3]}", tuple(refs)
    if not failure and (NOTHING_SENT in output or "set up to track" in output or "ok ✓" in output):
        return State.PASSED, NOTHING_SENT if NOTHING_SENT in output else "", ()
    return failed(failure)


def failed(failure: re.Match[str] | None) -> Told:
    return (State.FAILED, quotes.line_at(failure.string, failure.start()), ()) if failure else (State.UNREAD, "", ())


def cause(line: str) -> Cause:
    """The reason in the line that tells how a commit, a push or a pull request ended."""
    return next((cause for words, cause in _CAUSES.items() if words in line), Cause.NONE)


def is_unmistakable(job: Job, failure: str) -> bool:
    """Whether the line of failure can have come from no other step."""
    return not failure.startswith(("fatal: ", "error: ")) or (
        job is Job.PUSH and any(word in failure for word in _REMOTE_TROUBLE)
    )


def is_in_sync(output: str) -> bool:
    """Whether `git status`, long or short, says that nothing waits to be pushed."""
    brief = "## " in output and re.search(r"(?m)^## [^\s.]\S{0,200}\.\.\.\S+$", output)
    return bool(brief) or "Your branch is up to date with" in output


def is_clean(output: str) -> bool:
    """Whether `git status`, long or short, says that nothing waits to be committed."""
    return "nothing to commit, working tree clean" in output or bool(re.fullmatch(r"## \S.{0,400}\s*", output))


def committed_to(output: str) -> str:
    made = re.findall(_COMMIT_LINE, output)
    return str(made[-1][0]) if made else ""


def uncommitted(output: str) -> tuple[str, ...]:
    return tuple(re.findall(r"(?m)^(?: M |\?\? |\tmodified: +)(\S{1,300})$", output[-10_000:])[:20])
