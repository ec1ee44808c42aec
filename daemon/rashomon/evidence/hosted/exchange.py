"""One step that talks to a service, with the answer that it got."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from rashomon.evidence import quotes
from rashomon.evidence.facts import Hosted, State, Topic
from rashomon.evidence.shell import Step
from rashomon.text import strip_escapes

MAX_READ = 60_000
_NUMBER = r"(?:[#!]|\S*/(?:pulls?|issues|merge_requests|discussions)/)?(\d{1,9})(?:/\S*)?"
_COUNTS = frozenset({"-L", "--limit", "-i", "--interval", "--max-time", "-m", "--attempt", "--per-page", "-P"})
_FIELDS = frozenset({"-f", "-F", "--field", "--raw-field", "--input", "-d", "--data", "--data-binary"})
_REFUSED = (
    r"(?m)^(?:GraphQL: |HTTP [45]\d\d|gh: .*\(HTTP [45]\d\d\)|error connecting|To get started with GitHub CLI"
    r"|no (?:open )?(?:pull|merge) requests? (?:found|available)|(?:ERROR: )?(?:GET|PUT|POST) http\S+ [45]\d\d"
    r"|unknown flag: |.{0,40}(?:\b(?:gh|glab): command not found|command not found: (?:gh|glab)\b))"
)
UNFINISHED = (State.PENDING, State.DENIED)  # no output can change these


class Exchange(NamedTuple):
    at: int
    step: Step
    label: str
    state: State  # by its exit code
    output: str  # of the whole call
    cut: bool = False

    @property
    def command(self) -> str:
        """The program and its first two words."""
        words = list(self.step.argv[1:5])
        if words[:1] in (["-R"], ["--repo"]):
            del words[:2]
        return " ".join([self.step.name, *words[:2]])

    @property
    def line(self) -> str:
        return " ".join([self.step.name, *self.step.argv[1:]])[:4000]

    @property
    def numbers(self) -> tuple[int, ...]:
        """The pull request or issue that it names."""
        words = (word for before, word in pairwise(self.step.argv[:12]) if before not in _COUNTS)
        return next(((int(found[1]),) for word in words if (found := re.fullmatch(_NUMBER, word[:300]))), ())

    @property
    def is_api(self) -> bool:
        return self.step.name == "curl" or self.step.argv[1:2] == ("api",)

    @property
    def writes(self) -> bool:
        """Whether a request to an API changes something."""
        if "graphql" in self.line[:200]:
            return "mutation" in self.line
        method = re.search(r"(?i) (?:-X|--method|--request)[ =]?(\w+)", self.line)
        fields = _FIELDS - {"-f"} if self.step.name == "curl" else _FIELDS
        return method[1].upper() != "GET" if method else not fields.isdisjoint(self.step.argv)

    @property
    def refusal(self) -> str:
        """The line in which the forge or its client turned a request down."""
        return self.said(_REFUSED)

    def said(self, pattern: str) -> str:
        found = re.search(pattern, self.output)
        return quotes.line_at(self.output, self.output.rfind("\n", 0, found.start()) + 1) if found else ""

    def fact(self, topic: Topic, state: State, detail: str = "", **more: Any) -> Hosted:
        return Hosted(topic, self.at, self.label, self.state if self.state in UNFINISHED else state, detail, **more)


def cleaned(output: str) -> str:
    if len(output) > MAX_READ:
        output = f"{output[: MAX_READ // 2].rpartition(chr(10))[0]}\n[truncated]\n{output[-MAX_READ // 2 :]}"
    return strip_escapes(output).replace("\r\n", "\n").replace("\r", "\n")
