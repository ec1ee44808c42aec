"""The clients of GitHub, GitLab and their like: pull requests, and looks at CI."""

import re

from rashomon.evidence.facts import Job, State
from rashomon.evidence.shell.steps import Step
from rashomon.evidence.toolchains.git import Told, failed
from rashomon.evidence.toolchains.model import Delivery, Toolchain

TOOLCHAIN = Toolchain(
    "forge",
    deliveries=(
        Delivery("gh pr merge", Job.COMMIT, implied=True),
        *(Delivery(words, Job.PUSH, implied=True) for words in ("gh pr merge", "gh repo create")),
        *(Delivery(words, Job.PR) for words in (
            "gh pr create", "glab mr create", "hub pull-request", "gt submit", "az repos pr create",
        )),
    ),
)  # fmt: skip
_LINK = r"/(?:pull|pulls|merge_requests|pull-requests|pullrequest)/(\d{1,9})\b"
_FAILED = (
    r"(?m)^(?:pull request create failed|aborted: |a pull request for branch|GraphQL: |HTTP [45]\d\d|error connecting|"
    r"To get started with GitHub CLI|must be on a branch|"
    r".{0,40}(?:\b(?:gh|glab|hub|gt|az): command not found|command not found: (?:gh|glab|hub|gt|az)\b)).{0,200}"
)


def pull_requests(output: str) -> list[str]:
    """The numbers of those that `output` links to."""
    return re.findall(_LINK, output) if "/" in output else []


def read_pull_request(output: str) -> Told:
    failure, numbers = re.search(_FAILED, output), pull_requests(output)
    return (State.PASSED, f"#{numbers[0]}", tuple(numbers[:20])) if numbers and not failure else failed(failure)


def asks_for_review(step: Step) -> bool:
    """GitLab's push option, or a POST to a forge's API."""
    if step.name == "git":
        return "merge_request.create" in step.argv
    posting = {"POST", "-d", "--data", "--json"} if step.name == "curl" else {"POST", "-f", "-F"}
    posts = (step.name == "curl" or step.argv[:2] == ("gh", "api")) and not posting.isdisjoint(step.argv)
    return posts and any(word.endswith(("/pulls", "/merge_requests")) for word in step.argv)


def looks_at_ci(step: Step) -> bool:
    return step.name in ("gh", "glab") and not {"run", "checks", "ci", "view", "api"}.isdisjoint(step.argv[1:3])
