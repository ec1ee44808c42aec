"""What a path is likely to hold, judged by its name."""

import posixpath
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache

from rashomon.evidence.words import word_set

LANGUAGES = {
    "python": "py pyi pyx",
    "js": "js jsx mjs cjs ts tsx mts cts vue svelte astro css scss less",
    "go": "go",
    "rust": "rs",
    "jvm": "java kt kts scala groovy clj",
    "dotnet": "cs fs vb",
    "ruby": "rb erb rake",
    "php": "php",
    "swift": "swift",
    "dart": "dart",
    "elixir": "ex exs",
    "shell": "sh bash zsh bats",
    "c": "c h cc cpp cxx hpp m mm zig",
}
_LANGUAGE_OF = {suffix: language for language, suffixes in LANGUAGES.items() for suffix in suffixes.split()}
_MANIFESTS = {
    "python": "pyproject.toml uv.lock poetry.lock requirements.txt",
    "js": "package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock tsconfig.json",
    "go": "go.mod go.sum",
    "rust": "Cargo.toml Cargo.lock",
    "ruby": "Gemfile Gemfile.lock",
    "php": "composer.json composer.lock",
}
_MANIFEST_OF = {name: language for language, names in _MANIFESTS.items() for name in names.split()}
DOC_SUFFIXES = word_set(
    "md mdx mdc markdown rst adoc txt org pdf png jpg jpeg gif svg ico webp log out err bak orig tmp patch diff "
    "pid pyc lcov prof tsbuildinfo example sample"
)
SOURCE_TEXT = ("requirements", "constraints", "cmakelists")  # .txt files that are not prose
INERT_NAMES = word_set(
    "license licence notice authors changelog readme codeowners contributing todo version .gitignore .gitattributes "
    ".gitkeep .mailmap .editorconfig .dockerignore .npmignore .ds_store .coverage coverage.xml coverage.json junit.xml "
    ".gitlab-ci.yml .rashomon.toml .cursorrules .windsurfrules"
)
INERT_FOLDERS = word_set(
    ".git .github .gitlab .circleci .claude .codex .cursor .gemini .vscode .idea .changeset .husky "
    ".agents .beads .devcontainer .kiro .opencode .planning .serena .specify .taskmaster .windsurf"
)
GENERATED_FOLDERS = word_set(
    "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .cache .venv venv .tox .next .nuxt .turbo .gradle "
    "dist build target out obj coverage htmlcov tmp temp logs test-results"
)
SOURCE_FOLDERS = frozenset({"src", "lib", "pkg", "internal"})
SCRATCH = ("/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/", "/private/var/", "/dev/", "/proc/")
TEST_FOLDERS = frozenset({"test", "tests", "spec", "specs", "__tests__", "e2e", "testdata", "__snapshots__"})
FIXTURE_FOLDERS = word_set("fixtures fixture __fixtures__ testdata test_data test-data __snapshots__ golden factories")
DEPLOYMENT_FILES = ("dockerfile", "docker-compose", "compose.y", "procfile", ".env")
INFRASTRUCTURE_FOLDERS = word_set("deploy deployment k8s kubernetes helm charts infra")
PERSONAL_WORDS = ("conf", "setting", "credential", "env", "version", "scratch", "debug", "tmp", "bundle")
LINT_CONFIGS = (
    ".eslint", "eslint.config", ".prettier", "prettier.config", "biome.json", ".golangci", "ruff.toml", ".ruff.toml",
    ".flake8", ".pylintrc", ".rubocop", ".markdownlint", ".pre-commit-config", "lefthook", "clippy.toml",
)  # fmt: skip
# Below the top of a project, these are also names of packages and routes.
AMBIGUOUS_FOLDERS = frozenset({"build", "target", "out", "coverage", "logs", "temp"})
RUNNER_CONFIGS = (
    "makefile", "justfile", "package.json", "pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", "conftest.py",
    "jest.config", "vitest.config", "vite.config", "playwright.config", ".mocharc", "phpunit.xml", ".rspec", "pom.xml",
    "build.gradle", "mise.toml", "taskfile", "noxfile", "cmakelists.txt", "test.sh", "run_tests", "run-tests",
    "rakefile", "karma.conf", "cypress.config", "testng.xml", "nextest.toml", ".nycrc", "ava.config", "behat.y",
)  # fmt: skip


def portable(path: str) -> str:
    """A Windows path as Git Bash writes it: `C:\\a\\b` is `/c/a/b`."""
    if path[1:2] != ":" or path[2:3] not in ("", "/", "\\") or not path[0].isalpha():
        return path
    return f"/{path[0].lower()}{path[2:]}".replace("\\", "/").rstrip("/")


@lru_cache(1024)
def resolve(folder: str, path: str) -> str:
    folder, path = portable(folder), portable(path)
    if re.match(r"/[a-z](?:/|$)", folder):  # a drive
        path = re.sub(r"^/(?:mnt|cygdrive)(?=/[a-z]/)", "", path.replace("\\", "/"))
    if path.startswith(("~", "$HOME")):
        home = re.match(r"(?:/[a-z])?/(?:home|Users)/[^/]+|/root", folder)
        path = (home[0] if home else "/~") + path.removeprefix("~").removeprefix("$HOME")
    return posixpath.normpath(posixpath.join(folder or "/", path))


def within(path: str, folder: str) -> bool:
    if folder[1:2] == ":" or path[1:2] == ":":
        path, folder = portable(path).lower(), portable(folder).lower()
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path


def covers(pattern: str, path: str) -> bool:
    """Whether `path` is, is inside, or matches `pattern`."""
    if is_glob(pattern) and pattern.count("*") < 8:
        return fnmatchcase(path, pattern.replace("**/", "*"))
    return within(path, pattern)


def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Whether a relative path matches these gitignore patterns."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    valid = []
    for pattern in patterns:
        try:
            GitIgnoreSpec.from_lines([pattern])
        except ValueError:  # git, too, lets a malformed pattern match nothing
            continue
        valid.append(pattern)
    return GitIgnoreSpec.from_lines(valid).match_file


def relative(path: str, root: str) -> str:
    return portable(path)[len(portable(root)) :].lstrip("/") or "." if root and within(path, root) else path


def language(path: str) -> str:
    return _LANGUAGE_OF.get(path.rpartition(".")[2], "") if "." in path else ""


def nested(one: str, other: str) -> bool:
    """Whether either folder holds the other."""
    return within(one, other) or within(other, one)


def manifest_language(path: str) -> str:
    return _MANIFEST_OF.get(posixpath.basename(path), "")


def worktree(path: str) -> str:
    """The checkout that holds `path`, if it is in a folder of worktrees."""
    above, found, below = path.rpartition("worktrees/")
    # A plain `src/worktrees/` is somebody's source.
    special = above.endswith((".", "_", "-")) or above.removesuffix("/").rpartition("/")[2].startswith(".")
    return above + found + below.partition("/")[0] if found and special else ""


def is_scratch(path: str, root: str) -> bool:
    temporary = f"{path}/".startswith(SCRATCH) or "/AppData/Local/Temp/" in f"{portable(path)}/"
    return temporary and not (root and within(path, root))


@lru_cache(4096)
def is_source(path: str) -> bool:
    """Whether a change to `path`, relative to the project, could alter the result of a check."""
    if checkout := worktree(path):
        return path != checkout and is_source(relative(path, checkout))
    *folders, name = path.lower().split("/")
    suffix = name.rpartition(".")[2] if "." in name else ""
    if name in INERT_NAMES or name in GENERATED_FOLDERS or name in INERT_FOLDERS or name.endswith(".egg-info"):
        return False
    if not INERT_FOLDERS.isdisjoint(folders) or is_generated(path):
        return False
    if suffix in DOC_SUFFIXES:
        return suffix == "txt" and (name.startswith(SOURCE_TEXT) or not TEST_FOLDERS.isdisjoint(folders))
    return (folders or [name])[0] not in ("doc", "docs") and (bool(language(name)) or "docs" not in folders)


def is_generated(path: str) -> bool:
    folders = path.split("/")[:-1]
    first = next((at for at, folder in enumerate(folders) if folder in GENERATED_FOLDERS), None)
    written = language(path) and not path.endswith((".js", ".mjs", ".cjs", ".css", ".d.ts"))
    if first and written and GENERATED_FOLDERS.intersection(folders) <= AMBIGUOUS_FOLDERS:
        return False
    # `src/build/plan.py` is somebody's source.
    return first is not None and (folders[first][0] in "._" or not SOURCE_FOLDERS & {*folders[:first]})


def may_be_ignored(path: str) -> bool:
    """Whether projects often keep a path like this out of version control."""
    name = posixpath.basename(path).lower()
    private = any(word in name for word in ("local", "secret", "generated", ".gen.", ".min.", "_pb2", ".env"))
    hidden = any(part.startswith(".") and part not in (".github", ".gitignore") for part in path.split("/"))
    tracked_kind = bool(language(path)) or name.endswith(
        (".md", ".rst", ".toml", ".yml", ".yaml", ".json", ".html", "file")
    )
    borrowed = not {"vendor", "third_party", "deps", "gen", "generated"}.isdisjoint(path.split("/")[:-1])
    return private or hidden or borrowed or is_generated(path) or not tracked_kind


def is_surely_tracked(name: str) -> bool:
    """Code and a project's standard files are. Settings, data and notes are often someone's own."""
    name = name.lower()
    personal = any(word in name for word in PERSONAL_WORDS)
    return is_runner_config(name) or name.startswith(("readme", "changelog")) or (bool(language(name)) and not personal)


def is_code_or_standard(path: str) -> bool:
    """Whether a change to it matters enough to note when snapshots cannot see it."""
    return bool(language(path)) or is_surely_tracked(posixpath.basename(path))


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    return (
        not TEST_FOLDERS.isdisjoint(folders[-4:])
        or ("Test" in path and any(folder.endswith(("Test", "Tests")) for folder in folders))
        or stem.startswith("test_")
        or stem.endswith(("_test", "_tests", ".test", ".spec", ".cy", "_spec", "Test", "Tests", "Spec"))
        or stem in ("test", "tests")
    )


def is_fixture(path: str) -> bool:
    """Whether it holds what tests are given, or what they compare with."""
    *folders, name = path.lower().split("/")
    return not FIXTURE_FOLDERS.isdisjoint(folders) or name.endswith((".snap", ".golden")) or "fixture" in name


def may_hold_tests(path: str) -> bool:
    return is_test(path) and bool(language(path)) and posixpath.basename(path) not in ("conftest.py", "__init__.py")


def is_deployment(path: str) -> bool:
    return posixpath.basename(path).lower().startswith(DEPLOYMENT_FILES)


def is_infrastructure(path: str) -> bool:
    *folders, name = path.split("/")
    described = name.endswith((".yaml", ".yml", ".tpl")) and not INFRASTRUCTURE_FOLDERS.isdisjoint(folders[:1])
    return described or (name.endswith((".tf", ".tfvars")) and not is_test(path))


def is_lint_config(path: str) -> bool:
    return posixpath.basename(path).lower().startswith(LINT_CONFIGS)


def is_runner_config(path: str) -> bool:
    return posixpath.basename(path).lower().startswith(RUNNER_CONFIGS)
