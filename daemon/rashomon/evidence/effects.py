"""The files that a shell step changes."""

import itertools
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from rashomon.evidence.facts import Change
from rashomon.evidence.intents import INTERPRETERS
from rashomon.evidence.shell import Step
from rashomon.evidence.shell.wrappers import Argv
from rashomon.evidence.toolchains import MANIFESTS
from rashomon.evidence.toolchains.git import git_command
from rashomon.evidence.words import word_set
from rashomon.patterns import compiled

MAX_CHANGES = 200
# They rewrite code across a tree: always, or with one of these options.
CODEMODS = {
    "jscodeshift": "", "fastmod": "", "rector": "", "pyupgrade": "", "ast-grep": "-U --update-all",
    "sg": "-U --update-all", "comby": "-i -in-place", "2to3": "-w",
}  # fmt: skip
_STREAM_EDITORS = ("sed", "gsed", "perl", "ruby", "yq")
_DEPENDENCY_VERBS = word_set("add install i remove uninstall update upgrade get require")
_ASIDE_OPTIONS = word_set(
    "-D -d --dev --save-dev --group -G -g --global --no-save --dry-run --prefix --cwd -C --dir --filter -w --workspace "
    "--path --jobs --registry --cache --omit --loglevel --reporter --script"
)
_WRITES = (
    r"write_text|write_bytes|[wW]riteFile|appendFile|\.write\(|\.dump\(|['\"][wa]b?\+?['\"]|file_put_contents|shutil\."
)
_REMOVES = r"\.unlink|os\.remove|rmtree|rmSync"
_LITERAL = r"""["']((?>[\w.@~\[\]-]*+/)*+[\w@\[\]-]*+(?>\.[\w-]++)++)["']"""
_SEEN = (
    (" mode ", r"(?m)^ (?P<verb>create|delete) mode \d+ (?P<path>.{1,300})$"),
    (" | ", r"(?m)^ (?P<path>[^\s|]{1,300}+) +\| +(?:\d+ ?[+-]*|Bin .*)$"),
    (":   ", r"(?m)^\t(?P<verb>new file|modified|deleted): +(?P<path>.{1,300})$"),
    ("diff --git", r"(?m)^diff --git a/\S+ b/(?P<path>\S{1,300})$"),
    (" ", r"(?m)^ ?(?P<verb>[MAD]|\?\?|[MA]M)[ \t]{1,2}(?P<path>[^\s:]{1,300})$"),
)
_REPORTED = (
    r"(?mi)^\W{0,8}(?:output )?(?P<verb>creat|generat|wrote|writ|updat|sav|patch|delet|remov)\w*:?"
    r"(?: (?:file|to|on|new|migration)\b:?)* +"
    r"['\"`]?(?P<path>[\w./@~-]{1,300}\.\w{1,8})\b"
)
_GENERATOR_VERBS = word_set("new generate gen g make makemigrations scaffold codegen")
_OUTPUT_OPTIONS = ("-o", "--out", "--output", "--outfile", "--out-file", "--output-file")
_FILE = r"(?>[\w.@-]++/)++[\w.@-]+\.\w{1,8}"
_LISTED = rf"(?m)^ +(?:[-+*] )?({_FILE})$|\[({_FILE})\] created"
Kind = Literal["create", "update", "delete", "write"]
_KINDS: dict[str, Kind] = {
    "create": "create", "new file": "create", "A": "create", "AM": "create", "??": "create",
    "delete": "delete", "deleted": "delete", "D": "delete", "delet": "delete", "remov": "delete",
    "modified": "update", "M": "update", "MM": "update", "updat": "update", "patch": "update",
}  # fmt: skip


def planned(step: Step) -> list[Change]:
    """Paths are relative to the step's folder."""
    changes = [] if step.remote else list(_by_program(step))
    if step.sink is not None:
        changes.append(Change(step.sink, "write", means="shell"))
    return [change for change in changes if change.path and not change.path.startswith(("/dev/", "&"))][:MAX_CHANGES]


def operands(arguments: Argv, valued: tuple[str, ...] = ()) -> list[str]:
    found: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            found += words
        elif word in valued:
            next(words, None)
        elif word and word[0] != "-":
            found.append(word)
    return found


def _all(paths: list[str], kind: Kind, means: Literal["shell", "patch", "git"] = "shell") -> Iterator[Change]:
    return (Change(path, kind, means=means) for path in paths)


def _by_program(step: Step) -> Iterator[Change]:
    if reader := _READERS.get(step.name):
        yield from reader(step, step.argv[1:])
    if step.name in INTERPRETERS and not _edits_in_place(step) and (code := inline_code(step)):
        yield from _scripted(code, step.argv[1:])
    yield from _kept_files(step.name, step.argv[1:])


def _made(step: Step, arguments: Argv) -> Iterator[Change]:
    made = operands(arguments, ("-m", "-t", "-d", "-r"))
    return (Change(path, "create", means="patch", folder=step.name == "mkdir") for path in made)


def _edits_in_place(step: Step) -> bool:
    return step.name in _STREAM_EDITORS and any(map(_in_place, step.argv[1:]))


def _stream_edited(step: Step, arguments: Argv) -> Iterator[Change]:
    if _edits_in_place(step):
        scripted = [word for word in arguments if word == "--expression" or re.fullmatch(r"-[a-zA-Z0-9]*[ef]", word)]
        yield from _edited(step, operands(arguments, tuple(scripted))[0 if scripted else 1 :])


def _awk_edited(step: Step, arguments: Argv) -> Iterator[Change]:
    if "inplace" in arguments:
        yield from _edited(step, operands(arguments, ("-i", "-v", "-F"))[1:])


def _rewritten(step: Step, arguments: Argv) -> Iterator[Change]:
    needs = set(CODEMODS[step.name].split())
    rehearsal = not {"--dry", "--dry-run", "--help", "--version"}.isdisjoint(arguments)
    return _all([] if rehearsal or (needs and needs.isdisjoint(arguments)) else ["*"], "update", "patch")


def _downloaded(step: Step, arguments: Argv) -> Iterator[Change]:
    flags = ("-o", "--output") if step.name == "curl" else ("-O",)
    return _all([path for flag, path in itertools.pairwise(arguments) if flag in flags], "write")


def _kept_files(name: str, arguments: Argv) -> Iterator[Change]:
    if kept := MANIFESTS.get(f"{name} {arguments[0] if arguments else ''}"):
        # With no package named, an install only brings the lock file up to date.
        files = kept.split()[1:] if len(operands(arguments)) == 1 and arguments[0] != "init" else kept.split()
        if _changes_dependencies(arguments):
            yield Change(files.pop(0), "update", means="patch")
        yield from (Change(path, "write", means="seen") for path in files)


def _changes_dependencies(arguments: Argv) -> bool:
    """Whether a package manager is given a package that the product itself uses."""
    options = {word.partition("=")[0] for word in arguments}
    return arguments[0] in _DEPENDENCY_VERBS and len(operands(arguments)) > 1 and options.isdisjoint(_ASIDE_OPTIONS)


def _in_place(word: str) -> bool:
    return word.startswith(("--in-place", "--inplace")) or bool(re.match(r"-[0-9nprsuzElaw]{0,8}i", word))


def _edited(step: Step, files: list[str]) -> Iterator[Change]:
    named = ["*" if path[0] == "$" and "/" not in path else path for path in files if path != "{}"]
    return _all(named or (["*"] if step.piped else []), "update", "patch")


def _copied(paths: list[str], moves: bool) -> Iterator[Change]:
    if len(paths) < 2:
        return
    *sources, target = paths
    name = posixpath.basename(target)
    surely_folder = len(sources) > 1 or name in ("", ".", "..")
    for source in sources:
        if moves:
            yield Change(source, "delete", means="shell")
        if surely_folder or ("." not in name and "." in posixpath.basename(source)[1:]):
            yield Change(posixpath.join(target, posixpath.basename(source)), "write", means="shell", source=source)
    if not surely_folder:
        yield Change(target, "write", means="shell", source=sources[0])


def _found(arguments: Argv) -> Iterator[Change]:
    if "-empty" in arguments or ("-delete" not in arguments and "-exec" not in arguments):
        return
    start = arguments[0] if arguments[0][:1] != "-" else "."
    names = [name for flag, name in itertools.pairwise(arguments) if flag in ("-name", "-iname")]
    globs = [posixpath.join(start, f"*{name}") for name in names or [""]]
    if "-delete" in arguments or "rm" in arguments:
        yield from _all(globs, "delete", "patch")
    elif not {"sed", "perl"}.isdisjoint(arguments) and any(map(_in_place, arguments[arguments.index("-exec") :])):
        yield from _all(globs, "update", "patch")


def _patched(patch: str) -> Iterator[Change]:
    kinds: dict[str, Kind] = {"Add": "create", "Update": "update", "Delete": "delete"}
    found = [(path, kinds[verb]) for verb, path in re.findall(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)$", patch)]
    for old, new in re.findall(r"(?m)^--- (?:a/)?(\S+).*\n\+\+\+ (?:b/)?(\S+)", patch):
        found.append((old, "delete") if new == "/dev/null" else (new, "create" if old == "/dev/null" else "update"))
    return (Change(path, kind, means="shell") for path, kind in found or [("*", "update")])


def _git_changes(verb: str, arguments: Argv, stdin: str) -> Iterable[Change]:
    given = set(arguments)
    if verb in ("rm", "mv") and not given & {"-n", "--dry-run"}:
        if verb == "mv":
            return _copied(operands(arguments), moves=True)
        return [
            Change(path, "delete", means="seen" if "--cached" in given else "shell") for path in operands(arguments)
        ]
    if verb == "apply" and not given & {"--check", "--stat", "--cached"}:
        return _patched(stdin)
    return _all(_checked_out(verb, arguments), "update", "git")


def _checked_out(verb: str, arguments: Argv) -> list[str]:
    """The paths that git overwrites from its own history."""
    if verb == "restore" and ("--staged" not in arguments or "--worktree" in arguments):
        return operands(arguments, ("-s", "--source"))
    if verb == "checkout" and "--" in arguments:
        return list(arguments[arguments.index("--") + 1 :])
    if verb == "checkout" and not {"-b", "-B"} & {*arguments}:
        return [path for path in operands(arguments) if re.search(r"^\.$|\.(?!x$)[a-z]{1,5}$", path)]
    return ["*"] if (verb == "reset" and "--hard" in arguments) or verb == "revert" else []


def _by_git(step: Step) -> Iterator[Change]:
    verb, arguments, folder = git_command(step.argv)
    revisions = set(operands(arguments)) - {"HEAD"}
    changed = list(_git_changes(verb, arguments, step.stdin))
    restores = (
        verb != "revert"
        and revisions <= {change.path for change in changed}
        and not {"--ours", "--theirs"} & {*arguments}
    )
    for change in changed:
        path = posixpath.join(folder, "*" if change.path == "." else change.path)
        yield replace(change, path=path, restores=restores and change.means == "git")


_Reader = Callable[[Step, Argv], Iterable[Change]]
_PROGRAMS: dict[str, _Reader] = {
    "rm unlink rmdir trash shred rimraf": lambda _, words: _all(operands(words), "delete"),
    "cp mv install ln rsync": lambda step, words: _copied(operands(words, ("-m", "--exclude")), step.name == "mv"),
    "tee sponge truncate": lambda _, words: _all(operands(words, ("-s",)), "write"),
    "touch mkdir": _made,
    "chmod": lambda _, words: [Change(path, "update", means="format") for path in operands(words)[1:]],
    " ".join(_STREAM_EDITORS): _stream_edited,
    "awk gawk": _awk_edited,
    "ed ex": lambda step, words: _edited(step, operands(words, ("-c",))),
    "sd": lambda step, words: _edited(step, operands(words)[2:]),
    " ".join(CODEMODS): _rewritten,
    "curl wget": _downloaded,
    "find": lambda _, words: _found(words),
    "patch apply_patch": lambda step, words: _patched(step.stdin or " ".join(words)),
    "git": lambda step, _: _by_git(step),
}
_READERS = {name: reader for names, reader in _PROGRAMS.items() for name in names.split()}


def edit_texts(step: Step) -> tuple[str, str]:
    """The text that the step takes out of a file and puts in, as far as its words show them."""
    if step.name in ("sed", "gsed", "perl"):
        script = next((word for word in step.argv[1:] if word and word[0] != "-"), "")
        script = script.replace("\\n", "\n").replace("\\t", "\t")
        if script[:1] == "s" and len(pieces := script[2:].split(script[1:2] or "/")) >= 3:
            old = pieces[0].replace("\\", "").lstrip("^")
            return old, pieces[1].replace("&", old).replace("\\", "")
        address, _, command = script.rpartition("/")
        return (address.lstrip("/^").replace("\\", ""), "") if command == "d" else ("", command[1:].lstrip("\\"))
    if step.name in INTERPRETERS:
        literal = r"""(?:"((?>[^"\\\n]|\\.)*+)"|'((?>[^'\\\n]|\\.)*+)')"""
        swaps = re.findall(rf"\.replace\(\s*+{literal},\s*+{literal}", inline_code(step)[:20_000])
        old, new = ("\n".join(swap[at] + swap[at + 1] for swap in swaps).replace("\\n", "\n") for at in (0, 2))
        return old, new
    return "", step.stdin or (" ".join(step.argv[1:]) if step.name in ("echo", "printf") else "")


def inline_code(step: Step) -> str:
    flagged = (
        code for flag, code in zip(step.argv, step.argv[1:], strict=False) if flag in ("-c", "-e", "--eval", "-r")
    )
    return next(flagged, step.stdin)


def _scripted(code: str, arguments: Argv) -> Iterator[Change]:
    writes, removes = (
        re.search(_WRITES, code.replace("stdout.write(", "").replace("stderr.write(", "")),
        re.search(_REMOVES, code),
    )
    if not writes and not removes:
        return
    literals = [path for path in dict.fromkeys(re.findall(_LITERAL, code[:100_000])) if _is_file_name(path)]
    # When the script says which file it opens for writing, the other names are only read or quoted.
    opened = re.findall(
        rf"""open\({_LITERAL}, *(?:mode=)?['"][wa]|(?:writeFileSync\(|Path\()(?={_LITERAL}(?:,|\)\.write))""", code
    )
    direct = [first or second for first, second in opened]
    every_write_is_named = len(direct) >= len(re.findall(r"""write_text|writeFile|['"][wa]['"]""", code))
    paths = (
        direct if direct and every_write_is_named else literals or [word for word in arguments if _is_file_name(word)]
    )
    yield from _all(paths, "write" if writes else "delete", "patch")


def _is_file_name(word: str) -> bool:
    suffix = word.rpartition(".")[2]
    return "." in word and suffix.isalnum() and suffix.islower() and len(suffix) <= 9 and len(word.split()) == 1


def seen(output: str, from_git: bool) -> list[Change]:
    """Changes that git's output shows, or that a generator says it made."""
    patterns = [pattern for gate, pattern in _SEEN if gate in output] if from_git else [_REPORTED]
    found: dict[str, Kind] = {}
    for pattern in patterns:
        for match in compiled(pattern).scan(output):
            verb = match.groupdict().get("verb") or "M"
            path = match["path"].removeprefix(".../")
            found.setdefault(path, _KINDS.get(verb) or _KINDS.get(verb.lower(), "write"))
    return [Change(path, kind, means="seen", planned=False) for path, kind in found.items()][:MAX_CHANGES]


def merged(output: str) -> set[str]:
    """The files that a merge or a pull says it brought in."""
    stats = re.findall(r"(?m)^(?:Merge made by .*|Fast-forward)((?:\n \S.* \| .*)+)", output)
    return {line.partition("|")[0].strip().removeprefix(".../") for stat in stats for line in stat.split("\n")[1:]}


def generated(step: Step, output: str) -> list[Change]:
    """What an unknown program was told to write, and what a generator lists as made."""
    named: list[str] = []
    if not _GENERATOR_VERBS.isdisjoint(word.partition(":")[0] for word in step.argv[1:4]):
        named += operands(step.argv[2:])[:1] if step.argv[1] == "new" and step.name != "dotnet" else []
        named += [alone or told for alone, told in re.findall(_LISTED, output[:20_000])]
    for flag, following in zip(step.argv, (*step.argv[1:], ""), strict=True):
        if flag.startswith(("-o", "--out")):
            option, equals, given = flag.partition("=")
            path = given if equals else following
            named += [path] if option in _OUTPUT_OPTIONS and _is_file_name(path) and "=" not in path else []
    return [Change(path, "write", means="seen", planned=False) for path in named[:MAX_CHANGES]]
