"""The one table of tools, for shell and for prose: a module for each toolchain, and what they add up to."""

from collections.abc import Iterable
from operator import attrgetter

from rashomon.evidence.facts import Job
from rashomon.evidence.toolchains import (
    apple,
    dart,
    documents,
    dotnet,
    elixir,
    forge,
    git,
    go,
    infrastructure,
    js,
    jvm,
    native,
    php,
    polyglot,
    python,
    ruby,
    rust,
    scripts,
)  # fmt: skip
from rashomon.evidence.toolchains.model import Line, Tool, Toolchain

TOOLCHAINS: tuple[Toolchain, ...] = tuple(
    module.TOOLCHAIN
    for module in (
        python, js, go, rust, jvm, dotnet, apple, native, ruby, php, elixir, dart, scripts, documents, infrastructure,
        polyglot, git, forge,
    )
)  # fmt: skip


def name_of(tool: Tool) -> str:
    return tool.name or tool.words.partition(" ")[0]


def _words(field: str) -> frozenset[str]:
    return frozenset(" ".join(map(attrgetter(field), TOOLCHAINS)).split())


def _by_program(tools: Iterable[Tool]) -> dict[str, list[Tool]]:
    groups: dict[str, list[Tool]] = {}
    for tool in tools:
        groups.setdefault(tool.words.partition(" ")[0], []).append(tool)
    return groups


def _lines(field: str) -> tuple[Line, ...]:
    return tuple(line for chain in TOOLCHAINS for line in getattr(chain, field))


TOOLS = _by_program(tool for chain in TOOLCHAINS for tool in chain.commands)
TASK_RUNNERS = {
    name: runner._replace(language=chain.language)
    for chain in TOOLCHAINS
    for name, runner in chain.task_runners.items()
}
DELIVERIES = tuple(delivery for chain in TOOLCHAINS for delivery in chain.deliveries)
MANIFESTS = {command: files for chain in TOOLCHAINS for command, files in chain.manifests.items()}
LINES, RARE_LINES, OWN_LINES = _lines("results"), _lines("rare_results"), _lines("own_results")
LANGUAGE_OF = {name_of(tool): tool.language or chain.language for chain in TOOLCHAINS for tool in chain.commands}
# By the name of a tool or of a task runner.
TOOLCHAIN_OF = {name: chain for chain in TOOLCHAINS for name in (*map(name_of, chain.commands), *chain.task_runners)}
PROSE_NAMES: dict[str, Job] = {
    name: job for chain in TOOLCHAINS for job, names in chain.prose_names.items() for name in names.split()
}
FORMATTERS = _words("formatters")
FORMAT_CHECKERS = FORMATTERS | {name for name in LANGUAGE_OF if name.endswith(" format")}
LINTER_HOSTS = _words("linter_hosts")
PIECEWISE = _words("piecewise")
FAILURES_APART = _words("failures_apart") | {""}  # home-made summaries too
MUTE = _words("mute") | {"go vet"}
LOGGING = _words("logging")
COMPILING = _words("compiling")
IDLE = tuple(words for chain in TOOLCHAINS for words in chain.idle)
UNSTARTED = (
    "command not found", ": not found", "is not recognized as", "no matches found: ", "unknown flag", "unknown command",
    "Unknown option", "Invalid environment variables", "Missing env",
    *(words for chain in TOOLCHAINS for words in chain.unstarted),
)  # fmt: skip
FORGES = frozenset({"git", "gh", "glab", "hub", "jj", "gt"})


def spoken_as(tool: str, job: Job) -> Job:
    """What people mean by saying that this run of the tool passes."""
    return next((each.spoken_as for each in TOOLS.get(tool, ()) if each.job is job and each.spoken_as), job)
