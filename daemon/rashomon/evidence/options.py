"""What a step's words say beyond its job, read once from all of them."""

import re
from collections.abc import Callable

from rashomon.evidence.facts import Options, Trait
from rashomon.evidence.shell import Step
from rashomon.evidence.shell.expansion import STATUS
from rashomon.evidence.toolchains import git

MAX_WORDS = 2000
MAX_CHARS = 100_000
_STRICTER = (
    r"(?<!\S)(?:-race|--all-features|--workspace|--release|--include-ignored|--run-?(?:slow|integration)|"
    r"--(?:features|target)[ =]\S+|-P ?[a-z][\w,-]*|py(?:py)?3\.?\d+\S*|\w+-3\.\d+|"
    r"-D ?warnings|-Werror|--warnings-as-errors|--deny-warnings|--max-warnings[ =]0|--strict)(?!\S)"
)
_LENIENT = r"(?<!\S)(?:-short|--rule|--disable\S*|--extend-ignore\S*|--exit-zero|--issues-exit-code\S*)(?!\S)"
_PROJECT = r"(?<![\w.-])(?:[\w.-]+(?=\.[cf]sproj\b)|[\w.-]+\.\w*Tests\b)|(?<!\S)\S{0,300}tsconfig[\w.]*\.json"
_PREBUILT = (
    r"ctest\b(?!.*--build-and-test)|dotnet test .*--no-build|xcodebuild .*test-without-building|java (?!.*\.java\b)"
)
_ONE_MODULE = r"--filter| -pl |^gradlew? (?:.* )?:(?!app:|lib:)[\w:-]+:"  # `app` and `lib` are often the only one
_DEPLOYS = r"(?!git )(?:\S+ ){0,3}\S{0,300}\b(?:apply|deploy|migrate|publish|upgrade)\b(?!.*--(?:dry-run|check))"
_INSTALLS = (
    r"(?:pip3?|pipx|uv|poetry|pdm|npm|pnpm|yarn|bun|bundle|gem|composer|brew|apt|apt-get|apk|dnf|yum|conda|mamba|"
    r"micromamba|mise|asdf|rustup|pod|winget|choco|scoop|playwright)(?> -\S+)*+ (?:pip |tool )?"
    r"(?:install|i|sync|ci|add|require)\b(?!-)|(?:go (?:get|mod)|cargo (?:add|fetch)|dotnet (?:add|restore))\b|yarn$"
)
_TIDYING = frozenset({"down", "stop", "kill", "prune", "clean"})


def _has(*words: str) -> Callable[[Step, str], object]:
    return lambda step, _: not set(words).isdisjoint(step.argv)


# Each trait, and how to tell it from a step and its words as one line.
_CHECK_TRAITS: dict[Trait, Callable[[Step, str], object]] = {
    Trait.FIXES: lambda _, line: " --fix" in line,
    Trait.EVERY_ENV: lambda step, line: step.name in ("tox", "nox") and not re.search(_STRICTER, line),
    Trait.PREBUILT: lambda step, line: re.match(_PREBUILT, line) or "test" in step.argv[0].partition("build/")[2],
    Trait.ONE_MODULE: lambda _, line: re.search(_ONE_MODULE, line),
}
_GIT_TRAITS: dict[Trait, Callable[[Step, str], object]] = {
    Trait.MAKES_COMMIT: _has("--continue", "--no-ff"),
    Trait.REWRITES: lambda step, _: git.git_command(step.argv).verb in ("rebase", "revert", "cherry-pick"),
    Trait.TAGS: _has("--tags"),
    Trait.DROPS_BRANCH: lambda step, _: git.git_command(step.argv).verb == "branch" and "-D" in step.argv,
    Trait.TIDIES: lambda step, _: not _TIDYING.isdisjoint(step.argv[1:3]),
}
_TRAITS: dict[Trait, Callable[[Step, str], object]] = {
    Trait.INSTALLS: lambda _, line: re.match(_INSTALLS, line),
    Trait.DEPLOYS: lambda _, line: re.match(_DEPLOYS, line),
    Trait.TIDIES: lambda step, _: not _TIDYING.isdisjoint(step.argv[:3]),
    Trait.AUDITS: lambda _, line: re.match(r"\S+[ -](?:audit|outdated)\b", line),
    Trait.UPGRADES: lambda _, line: re.search(r" (?:--upgrade|--regenerate|-U|-P)\b", line),
    Trait.SETS_VERSION: lambda _, line: re.fullmatch(r"npm pkg set version=\S+", line),
    Trait.IGNORES_MISSING: lambda _, line: re.match(r"rm -\w*f", line),
    Trait.LOOPBACK: lambda _, line: "localhost" in line or "127.0.0.1" in line,
}


def of_step(step: Step, checks: bool) -> Options:
    """`checks` says that the step may run a check."""
    if not step.argv:
        return Options()
    words = " ".join(step.argv)[:MAX_CHARS].replace(STATUS, "").split()
    line = " ".join((step.name, *words[1:]))
    tests = _GIT_TRAITS if step.name == "git" else _TRAITS | _CHECK_TRAITS if checks else _TRAITS
    traits = Trait(sum(trait.value for trait, test in tests.items() if test(step, line)))
    if not checks:
        return Options(tuple(words[:MAX_WORDS]), traits, remote=git.remote(step))
    shard = re.search(r"--shard[ =](\d{1,6})/(\d{1,6})", line)
    return Options(
        tuple(words[:MAX_WORDS]),
        traits,
        frozenset(re.findall(_STRICTER, " ".join(words))),
        frozenset(re.findall(_LENIENT, line)),
        frozenset(re.findall(_PROJECT, line)) - {"tsconfig.json"} if step.name in ("dotnet", "tsc") else frozenset(),
        (int(shard[1]), int(shard[2])) if shard else None,
    )


def of_text(text: str) -> Options:
    """For a call that is no shell step: a tool and its subject."""
    return Options(tuple(text[:2000].split()))
