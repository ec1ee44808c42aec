"""What the name of a task, a script, a hook or a CI job says of its job."""

from rashomon.evidence.facts import Job
from rashomon.evidence.words import name_words, word_set

_WORDS = {
    Job.TYPES: "typecheck typechecks typechecking types typing tsc mypy pyright typescript",
    Job.LINT: "lint lints linter linting eslint ruff clippy vet biome rubocop flake8 checkstyle ktlint detekt golangci",
    Job.TESTS: "test tests testing spec specs e2e pytest jest vitest unittest unit integration coverage cov runtests",
    Job.BUILD: "build builds building compile assemble bundle package dist all",
}
JOB_OF_WORD = {word: job for job, words in _WORDS.items() for word in words.split()}
UMBRELLA_WORDS = word_set("check checks verify validate ci precommit prepush preflight qa")
FORMAT_WORDS = word_set("fmt format formatting prettier spotless")
# A task with one of these does something to the checks other than run them.
CHORE_WORDS = word_set(
    "clean setup install seed generate gen create init prepare deps list serve watch dev start stop up down reset"
)
# Words that do not set a task apart as another suite.
PLAIN_WORDS = word_set("run all ci full coverage cov fix check once quiet verbose race sh ps1 py js ts mjs")
_SUITES = ("unit", "integration", "e2e")


def jobs_named(name: str) -> list[Job]:
    """The jobs that the name of a hook, a CI job or a stage speaks of."""
    words = [word for word in name_words(name) if word not in ("all", "dist", "package")]
    return list(dict.fromkeys(JOB_OF_WORD[word] for word in words if word in JOB_OF_WORD))


def job_of(words: list[str]) -> Job | None:
    """`build:test` builds, and `test:types` checks types."""
    jobs = [JOB_OF_WORD[word] for word in words if word in JOB_OF_WORD and (word != "all" or len(words) == 1)]
    if jobs[:1] == [Job.TESTS]:
        return next((job for job in jobs if job in (Job.TYPES, Job.LINT)), Job.TESTS)
    return next(iter(jobs), None)


def suite_of(words: list[str]) -> str:
    return " ".join(word for word in words if word in _SUITES or (word not in JOB_OF_WORD and word not in PLAIN_WORDS))


def has_meaning(task: str) -> bool:
    """Whether the name says that the task is something other than a file to make."""
    return not (CHORE_WORDS | FORMAT_WORDS | UMBRELLA_WORDS).isdisjoint(name_words(task))
