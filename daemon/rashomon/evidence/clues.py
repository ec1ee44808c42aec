"""What an unknown program may have been for, going by its form and the words that it was given or printed."""

import re

from rashomon.evidence.facts import CHECKS, Action, Clues, Form, Job
from rashomon.evidence.task_names import JOB_OF_WORD, UMBRELLA_WORDS
from rashomon.evidence.words import word_set
from rashomon.patterns import compiled
from rashomon.session.model import Call
from rashomon_protocol.calls import ToolKind

READ_CHARS = 1500  # of the command, and of each end of the output
MAX_FILES = 60
_DELIVERIES = (Job.COMMIT, Job.PUSH, Job.PR)
_JOBS: dict[str, tuple[Job, ...]] = {
    **{word: (job,) for word, job in JOB_OF_WORD.items() if word not in ("all", "dist", "package", "types", "unit")},
    **dict.fromkeys(word_set("pass passed passes passing assert"), (Job.TESTS,)),
    **dict.fromkeys(word_set("built compiled compiling compilation"), (Job.BUILD,)),
    **dict.fromkeys(word_set("committed committing pushed pushing"), _DELIVERIES),
}
_DELIVERS = word_set(
    "git gh jj commit push pr release deploy ship submit land sync"
)  # in a command, as output has them anyway
_GENERATES = word_set("generate gen codegen new init create scaffold render fix write update upgrade migrate sync add")
_WRITES = (
    r"\.write|write_?(?:text|file|bytes)|unlink|rmtree|rename|\.remove\(|\.save|\.dump\(|savefig|to_csv|Set-Content"
)
_COUNTED = (  # or there is a line for each case, which the agent can count
    r"(?i)\d (?:tests?|pass|ok\b|specs?|cases?|checks?)|(?:pass\w*|tests?|ok)\W{1,3}\d|\d/\d|[✓✔✅]|\bpass(?:ed)?\b"
)
_TASK_RUNNERS = word_set("make gmake just task mise npm pnpm yarn bun rake nx turbo tox nox invoke nix composer")
_SCRIPT = r"\.(?:sh|bash|zsh|ps1|bat|cmd|py|[cm]?js|ts|rb|pl)$"
_FILE_NAME = r"(?<![\w-])[\w-]++(?:\.[\w-]++)++"
_NAMED_FILE = (
    r"(?<![\w.-])[\w.-]*\.(?:jsonl?|ya?ml|toml|mdx?|txt|xml|csv|lock|html|db|pdf|png|svg|sh|py|[cm]?[jt]sx?)\b(?!\()"
)
_PRODUCT = r"(?:^|/)(?:src|cmd|tmp|Temp|target|build|dist|DerivedData)/|\.exe$"


def _words(text: str) -> set[str]:
    return set(re.findall("[a-z][a-z0-9]*", text.lower()))


def form_of(call: Call, action: Action) -> Form:
    if call.kind is not ToolKind.SHELL:
        return Form.SCRIPT if call.kind is ToolKind.MCP else Form.TOOL
    words = [word.replace("\\", "/") for word in action.options.words[:3]] or [""]
    name = words[0].rpartition("/")[2]
    if re.match(r"python|node|ruby|perl|deno|bash|sh$|zsh|pwsh", name) and words[1:2] in (
        [],
        ["-"],
        ["-c"],
        ["-e"],
        ["-n"],
    ):
        return Form.INLINE
    runs_itself = name in ("go", "cargo", "dotnet", "swift") and words[1:2] == ["run"]
    if runs_itself or any(re.search(_PRODUCT, word) for word in words if word[:1] != "-"):
        return Form.PRODUCT
    is_script = name in _TASK_RUNNERS or "/" in words[0] or any(re.search(_SCRIPT, word) for word in words)
    return Form.SCRIPT if is_script else Form.TOOL


def _numbers(call: Call) -> frozenset[int] | None:
    if call.tail_lost or len(call.output) > 10 * READ_CHARS:
        return None
    found = frozenset(map(int, re.findall(r"\b\d{1,5}\b", call.output.replace(",", ""))))
    return found if len(found) <= MAX_FILES else None


def of_edits(call: Call) -> Clues | None:
    """The files that an edit's text names."""
    texts = (text[: 10 * READ_CHARS] for change in call.changes[:MAX_FILES] for text in (change.added, change.removed))
    names = [name for text in texts for name in compiled(_NAMED_FILE).findall(text)]
    return Clues(files=frozenset(map(hash, names[:MAX_FILES]))) if names else None


def read(call: Call, unknown: list[Action]) -> Clues:
    command = f"{call.tool} {call.subject[:READ_CHARS]}"
    output = (
        call.output if len(call.output) < 2 * READ_CHARS else f"{call.output[:READ_CHARS]} {call.output[-READ_CHARS:]}"
    )
    named = _words(" ".join(word for action in unknown for word in action.options.words[:4]))
    inline = any(form_of(call, each) is Form.INLINE for each in unknown)
    said = named | _words(output) | (_words(command) if inline else set())
    jobs = {job for word in said for job in _JOBS.get(word, ())}
    spawned = inline and re.search(r"""["'](?:git|gh)\b""", command)
    if spawned or (not inline and named & _DELIVERS):
        jobs.update(_DELIVERIES)
    files = compiled(_FILE_NAME).findall(f"{call.subject[: 4 * READ_CHARS]} {output}")
    return Clues(
        frozenset(jobs.union(CHECKS) if named & UMBRELLA_WORDS else jobs),
        frozenset(map(hash, files[:MAX_FILES])),
        numbers=_numbers(call),
        counts_tests=bool(compiled(_COUNTED).search(output)),
        writes=bool(named & _GENERATES or compiled(_WRITES).search(call.subject[: 10 * READ_CHARS])),
    )
