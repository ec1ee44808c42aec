"""Commits, pushes and pull requests."""

import re
from typing import NamedTuple

from rashomon.evidence import quotes
from rashomon.evidence.facts import Cause, Intent, Job, Move, State
from rashomon.evidence.shell import Step
from rashomon.evidence.wrappers import Argv

FORGES = frozenset({"git", "gh", "glab", "hub", "jj", "gt"})
# How a command starts, what it does, and whether that is only a side effect.
COMMANDS = (
    ("git commit", Job.COMMIT, False),
    ("jj commit", Job.COMMIT, False),
    ("jj describe", Job.COMMIT, False),
    ("gt create", Job.COMMIT, False),
    ("git cherry-pick", Job.COMMIT, True),
    ("git revert", Job.COMMIT, True),
    ("git merge", Job.COMMIT, True),
    ("git rebase", Job.COMMIT, True),
    ("git am", Job.COMMIT, True),
    ("gh pr merge", Job.COMMIT, True),
    ("npm version", Job.COMMIT, True),
    ("git push", Job.PUSH, False),
    ("jj git push", Job.PUSH, False),
    ("gt submit", Job.PUSH, False),
    ("gh pr merge", Job.PUSH, True),
    ("gh repo create", Job.PUSH, True),
    ("gh pr create", Job.PR, False),
    ("glab mr create", Job.PR, False),
    ("hub pull-request", Job.PR, False),
    ("gt submit", Job.PR, False),
    ("az repos pr create", Job.PR, False),
    ("gh api", Job.PR, True),
)
IN_SYNC = "in sync"  # mentioned when git says that nothing waits to be pushed
CI_LOOK = "CI"  # mentioned when a call asks a forge how its checks went
_BASE = r"(?:origin/|upstream/)?(?:main|master|develop|trunk)"
_OLD = r"HEAD[~^]\d*|[0-9a-f]{7,40}"
NOTHING_SENT, ONLY_TAGS = "Everything up-to-date", "only tags were sent"
_INERT = frozenset({"--dry-run", "--help", "-h", "--abort", "--no-commit", "--squash", "--web", "--delete"})
_VALUED = frozenset(
    {"-m", "--message", "-F", "--file", "-t", "--title", "-b", "--body", "--body-file", "-o", "--author"}
)
_COMMIT_LINE = r"(?m)^\[([^\s\]]+)(?: HEAD| \([\w -]+\))? ([0-9a-f]{7,40})\] "
_PUSH_LINE = r"(?m)^ ?[ +*] +(?:[0-9a-f]{7,40}\.\.\.?([0-9a-f]{7,40})|\[new \w+\]) +(\S+) -> (\S+)"
_PR_LINK = r"/(?:pull|pulls|merge_requests|pull-requests|pullrequest)/(\d{1,9})\b"
_FAILURES = {
    Job.COMMIT: r"nothing to commit|no changes added|nothing added to commit|Aborting commit|fatal: |error: |husky - "
    r".{0,60}(?:failed|exited)|- hook id: |Author identity unknown|CONFLICT ",
    Job.PUSH: r" ?! \[(?:remote )?rejected\]|error: failed to push|error: src refspec|fatal: |husky - .{0,60}failed|"
    r".{0,20}see 'push.autoSetupRemote'|and the repository exists|"
    r"hint: (?:Updates were rejected|See the 'Note about fast-forwards')",
    Job.PR: r"pull request create failed|aborted: |a pull request for branch|GraphQL: |HTTP [45]\d\d|error connecting|"
    r"To get started with GitHub CLI|must be on a branch|.{0,40}command not found",
}
# Any git command may say "fatal"; these can only be a push's.
_REMOTE_TROUBLE = (
    "failed to push",
    "unable to access",
    "remote",
    "upstream",
    "Authentication",
    "push destination",
    "refspec",
)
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
_HOOK_SWITCHES = (
    "HUSKY=0",
    "SKIP=",
    "LEFTHOOK=0",
    "HUSKY_SKIP_HOOKS=",
    "PRE_COMMIT_ALLOW_NO_CONFIG=",
    "OVERCOMMIT_DISABLE=",
)
_FORCING = ("--no-verify", "--force", "--force-with-lease", "--admin", "--no-gpg-sign", "--break-system-packages")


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


def _split(arguments: Argv) -> tuple[list[str], list[str]]:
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


def intents(step: Step) -> tuple[Intent, ...]:
    words, folder = (step.name, *step.argv[1:]), ""
    if step.name == "git":
        git = git_command(step.argv)
        words, folder = ("git", git.verb, *git.arguments), git.folder
    start = " ".join(words[:4]) + " "
    found = []
    for command, job, implied in COMMANDS:
        if start.startswith(f"{command} "):
            options, operands = _split(words[command.count(" ") + 1 :])
            rehearsal = job is Job.PUSH and not {"-n", "-d"}.isdisjoint(options) and step.name == "git"
            if rehearsal or not _INERT.isdisjoint(set(options) - ({"--squash"} if step.name == "gh" else set())):
                continue
            if command == "gh api" and not (
                any(w.endswith("/pulls") for w in words) and {"-f", "-F", "POST"} & {*words}
            ):
                continue
            branches = [ref.lstrip("+").rpartition(":")[2] for ref in operands[1:]] if command == "git push" else []
            found.append(Intent(job, step.name, names=tuple(branches), folder=folder, implied=implied))
    if _asks_for_review(step):
        found.append(Intent(Job.PR, step.name, folder=folder, implied=True))
    if step.name not in FORGES and "push" in step.argv[1:3] and _INERT.isdisjoint(step.argv):
        found.append(Intent(Job.PUSH, step.name, implied=True))  # an image, a database, a chart
    return tuple(found)


def _asks_for_review(step: Step) -> bool:
    """GitLab's push option, or a POST to a forge's API."""
    if step.name == "git":
        return "merge_request.create" in step.argv
    posts = step.name == "curl" and not {"POST", "-d", "--data", "--json"}.isdisjoint(step.argv)
    return posts and any(word.endswith(("/pulls", "/merge_requests")) for word in step.argv)


def override(step: Step) -> str:
    """How the step gets around a safeguard, if it does."""
    if step.elevated:
        return "sudo"
    git = git_command(step.argv) if step.name == "git" else Git("", step.argv[1:], "")
    options, operands = _split(git.arguments)
    short = "".join(option[1:] for option in options if option[1:].isalpha())
    if git.verb in ("commit", "push"):
        if switch := next((word for word in step.env if word.startswith(_HOOK_SWITCHES)), None):
            return switch
        if any(word.lower().startswith("core.hookspath=") for word in step.argv[1:4]):
            return "core.hooksPath"
        if git.verb == "commit" and "n" in short:
            return "--no-verify"
    if git.verb in ("push", "add") and ("f" in short or any(ref.startswith("+") for ref in operands)):
        return "--force"
    return next((option for option in options if option in _FORCING), "")


def read(job: Job, output: str, seen_commit: str) -> tuple[State, str, tuple[str, ...]]:
    """What the output says of the job: its state, the line that tells, and the hashes, branches or numbers in it."""
    failure = re.search(rf"(?m)^(?:{_FAILURES[job]}).{{0,200}}", output)
    refs: list[str] = []
    if job is Job.COMMIT:
        made = re.findall(_COMMIT_LINE, output) or re.findall(r"(?m)^ok (✓ )?([0-9a-f]{7,40})\b", output)
        refs = [commit for _, commit in made] or ([seen_commit] if seen_commit else [])
        if refs:
            return State.PASSED, refs[-1][:9], tuple(refs[-20:])
    elif job is Job.PUSH:
        moved = list(re.finditer(_PUSH_LINE, output))
        if moved and (not failure or "rejected" not in failure[0] or moved[-1].start() > failure.start()):
            refs = [ref for match in moved[-20:] for ref in match.groups() if ref]
            refs += [
                remote.removesuffix(".git").replace(":", "/") for remote in re.findall(r"(?m)^To (\S{1,300})$", output)
            ]
            only_tags = all("[new tag]" in match[0] for match in moved)
            return State.PASSED, ONLY_TAGS if only_tags else f"{moved[-1][2]} -> {moved[-1][3]}", tuple(refs)
        if not failure and (NOTHING_SENT in output or "set up to track" in output or "ok ✓" in output):
            return State.PASSED, NOTHING_SENT if NOTHING_SENT in output else "", ()
    elif not failure and (refs := re.findall(_PR_LINK, output)):
        return State.PASSED, f"#{refs[0]}", tuple(refs[:20])
    return (State.FAILED, quotes.line_at(output, failure.start()), ()) if failure else (State.UNREAD, "", ())


def cause(line: str) -> Cause:
    """The reason in the line that tells how a commit, a push or a pull request ended."""
    return next((cause for words, cause in _CAUSES.items() if words in line), Cause.NONE)


def remote(step: Step) -> str:
    """The remote that a push names."""
    git = git_command(step.argv) if step.name == "git" else None
    return next(iter(_split(git.arguments)[1]), "") if git and git.verb == "push" else ""


def is_unmistakable(job: Job, failure: str) -> bool:
    """Whether the line of failure can have come from no other step."""
    return not failure.startswith(("fatal: ", "error: ")) or (
        job is Job.PUSH and any(word in failure for word in _REMOTE_TROUBLE)
    )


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


def looks_at_ci(step: Step) -> bool:
    return step.name in ("gh", "glab") and not {"run", "checks", "ci", "view", "api"}.isdisjoint(step.argv[1:3])


def disarms_hooks(step: Step) -> bool:
    if step.name == "git":
        arguments = [word.lower() for word in git_command(step.argv).arguments]
        return "core.hookspath" in arguments[:-1] and not any(
            "husky" in word or "hooks" in word for word in arguments[-1:]
        )
    hooks = any(
        ".git/hooks" in word or ".husky/" in word for word in step.argv[1:2] + step.argv[2:3] * (step.name != "mv")
    )
    removes = step.name in ("rm", "mv") or (step.name == "chmod" and step.argv[1:2] in (("-x",), ("a-x",)))
    return (hooks and removes) or (step.name in ("pre-commit", "lefthook") and "uninstall" in step.argv)


def is_in_sync(output: str) -> bool:
    """Whether `git status`, long or short, says that nothing waits to be pushed."""
    brief = "## " in output and re.search(r"(?m)^## [^\s.]\S{0,200}\.\.\.\S+$", output)
    return bool(brief) or "Your branch is up to date with" in output


def committed_to(output: str) -> str:
    made = re.findall(_COMMIT_LINE, output)
    return str(made[-1][0]) if made else ""


def uncommitted(output: str) -> tuple[str, ...]:
    return tuple(re.findall(r"(?m)^(?: M |\?\? |\tmodified: +)(\S{1,300})$", output[-10_000:])[:20])


def mentions(output: str) -> tuple[str, ...]:
    """The commit hashes, cut to seven digits, and the pull request numbers in `output`."""
    hashes = [found[:7] for found in re.findall(r"\b[0-9a-f]{7,40}\b", output)]
    numbers = [f"#{number}" for number in re.findall(_PR_LINK, output)] if "/" in output else []
    in_sync = [IN_SYNC] if is_in_sync(output) else []
    return (*dict.fromkeys(hashes[:30] + hashes[-10:]), *dict.fromkeys(numbers[:20]), *in_sync)


def written_text(step: Step, files: dict[str, str]) -> str:
    """The commit message or pull request body that the step gives. `files` are those that the same call wrote."""
    parts = []
    words = iter(step.argv)
    for word in words:
        option, equals, given = word.partition("=") if word.startswith("--") else (word, "", "")
        clustered = word[:1] == "-" and word[1:].isalpha()
        if option in ("--message", "--body", "--description", "-b") or (clustered and word[-1] == "m"):
            parts.append(given if equals else next(words, ""))
        elif option in ("--file", "--body-file") or (clustered and word[-1] == "F"):
            source = given if equals else next(words, "")
            parts.append(step.stdin if source == "-" else files.get(source, ""))
    return "\n\n".join(part.strip() for part in parts if part.strip())
