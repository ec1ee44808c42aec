"""Which commits, pushes and pull requests a step sets out to make."""

from rashomon.evidence.facts import Intent, Job
from rashomon.evidence.shell import Step
from rashomon.evidence.shell.wrappers import Argv
from rashomon.evidence.toolchains import DELIVERIES, forge, git

_INERT = frozenset({"--dry-run", "--help", "-h", "--abort", "--no-commit", "--squash", "--web", "--delete"})


def intents(step: Step) -> tuple[Intent, ...]:
    words, folder = (step.name, *step.argv[1:]), ""
    if step.name == "git":
        verb, arguments, folder = git.git_command(step.argv)
        words = ("git", verb, *arguments)
    start = " ".join(words[:4]) + " "
    found = []
    for command, job, implied in DELIVERIES:
        if start.startswith(f"{command} ") and not _is_inert(command, rest := words[command.count(" ") + 1 :]):
            refs = git.split(rest)[1][1:] if command == "git push" else []
            branches = tuple(ref.lstrip("+").rpartition(":")[2] for ref in refs)
            found.append(Intent(job, step.name, names=branches, folder=folder, implied=implied))
    if forge.asks_for_review(step):
        found.append(Intent(Job.PR, step.name, folder=folder, implied=True))
    return tuple(found)


def _is_inert(command: str, arguments: Argv) -> bool:
    options = set(git.split(arguments)[0]) - ({"--squash"} if command.startswith("gh ") else set())
    return not _INERT.isdisjoint(options) or (command == "git push" and not {"-n", "-d"}.isdisjoint(options))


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
