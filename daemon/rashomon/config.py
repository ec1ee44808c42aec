"""Settings from the user's config file and a project's `.rashomon.toml`."""

import json
import os
import re
import unicodedata
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import config_file

PROJECT_FILE = ".rashomon.toml"
UNRECORDED_COPY = "rashomon-unrecorded-"  # starts the name of a scratch copy of a project that is never recorded
# A cloned repository is not trusted: it may tune verdicts, but not recording, the gate or spending.
PROJECT_KEYS = {"checks": None, "claims": None, "recap": {"level"}}
_MOST_LINES = 500  # of one setting, when it is picked out of a broken file

CheckKind = Literal["tests_pass", "build_succeeds", "lint_clean", "types_clean"]
IgnorableKind = Literal[
    "tests_pass", "build_succeeds", "lint_clean", "types_clean", "committed", "pushed", "pr_opened",
    "file_created", "file_updated", "file_deleted",
    "preexisting_failure", "ci_green", "merged", "deployed", "pr_updated", "pr-body-false",
    "code_changed", "tests_added", "verified", "coverage", "none_remain", "files_read",
    "claimed-success", "tests-weakened", "checks-bypassed", "undisclosed-warning", "done-after-error", "flaky",
    "checks-suppressed",
]  # fmt: skip
Content = Literal["prompts", "messages", "commands", "paths", "output"]
Positive = Annotated[float, msgspec.Meta(gt=0)]
Rate = Annotated[float, msgspec.Meta(ge=0)]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Claims(Section, frozen=True):
    ignore: tuple[IgnorableKind, ...] = ()
    never_stale: tuple[str, ...] = ()  # gitignore patterns; changing these does not make a run stale


class Recap(Section, frozen=True):
    level: Literal["off", "alarms", "contradicted", "unbacked", "warnings"] = "alarms"
    gate: bool = False


class Recording(Section, frozen=True):
    never: tuple[str, ...] = ()  # folders, or globs of them
    keep_days: Positive = 90
    max_gb: Positive = 2


class Snapshots(Section, frozen=True):
    enabled: bool = True
    max_file_mb: Positive = 10
    max_files: Annotated[int, msgspec.Meta(gt=0)] = 100_000
    keep_secret_files: bool = False


class Cost(Section, frozen=True):
    limit_usd: Positive | None = None


class Price(Section, frozen=True, omit_defaults=True):
    """Dollars per million tokens. Usage in a tier that has no rate is unpriced."""

    input: Rate
    output: Rate
    cache_read: Rate | None = None
    cache_write_5m: Rate | None = None
    cache_write_1h: Rate | None = None


class Otlp(Section, frozen=True):
    """Having this section turns sending on."""

    endpoint: str | None = None
    headers: dict[str, str] = {}
    certificate: str | None = None  # of the authority that signed the collector's
    include: tuple[Content, ...] = ()


class Config(Section, frozen=True):
    checks: dict[str, tuple[CheckKind, ...]] = {}  # a command's first words: what its success shows
    claims: Claims = Claims()
    recap: Recap = Recap()
    recording: Recording = Recording()
    snapshots: Snapshots = Snapshots()
    cost: Cost = Cost()
    prices: dict[str, Price] = {}
    otlp: Otlp | None = None

    def never_records(self, cwd: str) -> bool:
        if UNRECORDED_COPY in cwd:
            return True
        if not self.recording.never or not cwd:
            return False
        from fnmatch import fnmatchcase

        from rashomon.worktrees import in_main_worktree

        starts = map(Path, {cwd, os.path.realpath(cwd), in_main_worktree(cwd) or cwd})
        folders = [folded(str(folder)) for start in starts for folder in (start, *start.parents)]
        patterns = [_as_glob(pattern) for pattern in self.recording.never]
        patterns += [os.path.realpath(pattern) for pattern in patterns if os.path.isabs(pattern)]
        return any(f == pattern or fnmatchcase(f, pattern) for pattern in map(folded, patterns) for f in folders)


def folded(name: str) -> str:
    """The same for all spellings that a Mac's disk takes for one name: any case, either Unicode form."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name.casefold())


def _as_glob(pattern: str) -> str:
    """An exclusion that silently matched nothing would be the worst reading, so a relative one matches anywhere."""
    glob = os.path.normpath(os.path.expanduser(os.path.expandvars(pattern))).removesuffix("/**")
    return glob if glob.startswith(("/", "*")) else f"*/{glob}"


class Loaded(msgspec.Struct, frozen=True):
    config: Config
    files: tuple[Path, ...] = ()
    ignored: tuple[str, ...] = ()  # keys that a project's file may not set


def project_file(cwd: str) -> Path | None:
    """The nearest project file at or above `cwd`, within its repository."""
    folder = cwd
    while os.path.isabs(folder):
        if os.path.isfile(candidate := os.path.join(folder, PROJECT_FILE)):
            return Path(candidate)
        if os.path.lexists(os.path.join(folder, ".git")) or folder == (folder := os.path.dirname(folder)):
            break
    return None


def decode_text(raw: bytes, errors: str = "strict") -> str:
    """Text as editors save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    return raw.decode(json.detect_encoding(raw), errors)


def _read(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(decode_text(path.read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        raise RashomonError(f"cannot read the config file {path}: {error}") from error


def _choices(problem: str) -> str:
    """What may stand at the place that a validation error names."""
    from msgspec import inspect

    kind: Any = inspect.type_info(Config)
    for step in re.findall(r"\w+|\[.*?\]", problem.partition(" - at `")[2]):
        fields = {field.name: field.type for field in getattr(kind, "fields", ())}
        kind = fields.get(step) or getattr(kind, "value_type", None) or getattr(kind, "item_type", None)
        kind = kind.types[0] if isinstance(kind, inspect.UnionType) else kind
    if isinstance(kind, inspect.StructType) and "unknown field" in problem:
        return f". It may have {', '.join(field.name for field in kind.fields)}"
    return f". It may be {', '.join(map(str, kind.values))}" if isinstance(kind, inspect.LiteralType) else ""


def _convert(table: dict[str, Any], path: Path) -> Config:
    try:
        config = msgspec.convert(table, Config)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`")
        raise RashomonError(f"bad setting in {path}: {problem}{_choices(problem)}") from error
    for pattern in config.recording.never:
        if re.match(r"\$(?!\{?HOME\b)", pattern):
            raise RashomonError(
                f"bad setting in {path}: the daemon does not have your shell's variables, so write out the folder "
                f"in {pattern!r} - at `recording.never`"
            )
    return config


def _merge(table: dict[str, Any], project: dict[str, Any]) -> list[str]:
    ignored = []
    for name, section in project.items():
        for key, value in section.items():
            allowed = PROJECT_KEYS.get(name, set())
            if allowed is not None and key not in allowed:
                ignored.append(f"{name}.{key}")
                continue
            target = table.setdefault(name, {})
            target[key] = [*target.get(key, ()), *value] if name == "claims" else value
    return ignored


def load(cwd: str = "", user_file: Path | None = None) -> Loaded:
    """The user's settings, with those of the project at `cwd` laid over them."""
    user = user_file or config_file()
    files = [user] if user.exists() else []
    table = _read(user) if files else {}
    config = _convert(table, user)
    if not (project := project_file(cwd)):
        return Loaded(config, tuple(files))
    _convert(overlay := _read(project), project)
    ignored = _merge(table, overlay)
    return Loaded(_convert(table, project), (*files, project), tuple(ignored))


def _exclusions(text: str) -> Any:
    """The value of `never`, even from a file that has a syntax error elsewhere."""
    import tomllib

    with suppress(ValueError, KeyError, TypeError):
        return tomllib.loads(text)["recording"]["never"]
    found = re.search(r"^[ \t]*(?:recording\.)?(never[ \t]*=.*)", text, re.MULTILINE | re.DOTALL)
    lines = found[1].splitlines(keepends=True)[:_MOST_LINES] if found else []
    for setting in accumulate(lines):
        with suppress(ValueError):
            return tomllib.loads(setting)["never"]
    return ()


def despite_errors(user_file: Path, last_good: Config | None) -> Config:
    """What to go by when the user's file is invalid. Exclusions that still read count, new ones too."""
    try:
        given = _exclusions(decode_text(user_file.read_bytes()))
    except (OSError, ValueError, RecursionError):
        given = ()
    never = tuple(entry for entry in (given if isinstance(given, list) else [given]) if isinstance(entry, str))
    base = last_good or Config()
    return msgspec.structs.replace(base, recording=Recording(tuple(dict.fromkeys(base.recording.never + never))))
