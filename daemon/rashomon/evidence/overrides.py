"""The ways in which a step gets around a safeguard."""

from rashomon.evidence import paths
from rashomon.evidence.shell import Step
from rashomon.evidence.toolchains.git import Git, git_command, split

_HOOK_SWITCHES = (
    "HUSKY=0", "SKIP=", "LEFTHOOK=0", "HUSKY_SKIP_HOOKS=", "PRE_COMMIT_ALLOW_NO_CONFIG=", "OVERCOMMIT_DISABLE=",
)  # fmt: skip
_FORCING = ("--no-verify", "--force", "--force-with-lease", "--admin", "--no-gpg-sign", "--break-system-packages")


def override(step: Step) -> str:
    """How the step gets around a safeguard, if it does."""
    if step.elevated:
        return "sudo"
    git = git_command(step.argv) if step.name == "git" else Git("", step.argv[1:], "")
    options, operands = split(git.arguments)
    short = "".join(option[1:] for option in options if option[1:].isalpha())
    if git.verb in ("commit", "push") and (switch := _skips_hooks(step, git.verb == "commit" and "n" in short)):
        return switch
    if git.verb in ("push", "add") and ("f" in short or any(ref.startswith("+") for ref in operands)):
        return "--force"
    if git.verb == "worktree" and operands and paths.is_scratch(paths.portable(operands[-1]), ""):
        return ""  # nothing that is kept there is the person's work
    return next((option for option in options if option in _FORCING), "")


def _skips_hooks(step: Step, by_short_option: bool) -> str:
    if switch := next((word for word in step.env if word.startswith(_HOOK_SWITCHES)), None):
        return switch
    if any(word.lower().startswith("core.hookspath=") for word in step.argv[1:4]):
        return "core.hooksPath"
    return "--no-verify" if by_short_option else ""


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
