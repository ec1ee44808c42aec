"""Commands that only run another command, and how to see through them."""

import posixpath
from typing import NamedTuple

Argv = tuple[str, ...]


class Wrapper(NamedTuple):
    words: str  # how it starts
    valued: str = ""  # its options that take a value
    operands: int = 0  # words between its options and the command
    chdir: str = ""  # its options that name the folder to run in
    remote: bool = False  # the command sees another file system


_UV = "--with --with-requirements --python -p --extra --group --package --env-file --from --index --only-group"
_CONTAINER = (
    "-e --env -w --workdir -u --user -v --volume -p --publish --name --network --platform --entrypoint --env-file "
    "--mount -f --file --profile --project-name"
)
WRAPPERS = (
    Wrapper("env", "-u --unset", chdir="-C --chdir"),
    Wrapper("sudo", "-u -g --user"),
    Wrapper("doas", "-u"),
    Wrapper("timeout", "-s -k --signal --kill-after", 1),
    Wrapper("gtimeout", "-s -k --signal --kill-after", 1),
    Wrapper("time", "-f -o"),
    Wrapper("nice", "-n"),
    Wrapper("rashomon run"),
    Wrapper("flock", "-w", 1),
    Wrapper("xargs", "-n -I -P -L -d"),
    Wrapper("xvfb-run", "-s -n"),
    Wrapper("dotenv", "-e -f"),
    Wrapper("direnv exec", operands=1),
    Wrapper("uv run", _UV, chdir="--directory --project"),
    Wrapper("uv tool run", _UV),
    Wrapper("uvx", _UV),
    Wrapper("poetry run", chdir="-C --directory"),
    Wrapper("conda run", "-n --name -p --prefix", chdir="--cwd"),
    Wrapper("mamba run", "-n --name -p --prefix"),
    Wrapper("micromamba run", "-n --name -p --prefix"),
    Wrapper("coverage run", "--source --rcfile --include --omit"),
    Wrapper("npx", "-p --package", chdir="--prefix"),
    Wrapper("npm exec", "-p --package", chdir="--prefix -w --workspace"),
    Wrapper("pnpm exec", chdir="-C --dir --filter -F"),
    Wrapper("fnm exec", "--using"),
    Wrapper("volta run", "--node --npm"),
    Wrapper("nvm exec", operands=1),
    Wrapper("rustup run", operands=1),
    Wrapper("c8", "-r --reporter"),
    Wrapper("nyc", "-r --reporter"),
    Wrapper("docker exec", _CONTAINER, 1, remote=True),
    Wrapper("docker run", _CONTAINER, 1, remote=True),
    Wrapper("docker compose exec", _CONTAINER, 1, remote=True),
    Wrapper("docker compose run", _CONTAINER, 1, remote=True),
    Wrapper("docker-compose exec", _CONTAINER, 1, remote=True),
    Wrapper("docker-compose run", _CONTAINER, 1, remote=True),
    Wrapper("podman exec", _CONTAINER, 1, remote=True),
    Wrapper("podman run", _CONTAINER, 1, remote=True),
    Wrapper("kubectl exec", "-n -c --namespace --container", 1, remote=True),
    Wrapper("ssh", "-i -p -o -l -J -F", 1, remote=True),
    *map(Wrapper, (
        "command", "builtin", "exec", "nohup", "setsid", "stdbuf", "unbuffer", "caffeinate", "chronic", "cross-env",
        "corepack", "bunx", "bun x", "pnpx", "pnpm dlx", "yarn dlx", "yarn exec", "pipenv run", "pipx run",
        "bundle exec", "composer exec", "asdf exec", "rbenv exec", "pyenv exec", "opam exec",
        "go tool", "xcrun", "rtk proxy", "rtk err", "rtk summary", "rtk",
    )),
)  # fmt: skip
# These take the command after a marker, whatever comes before it.
MARKED = {"mise": ("exec x", "--"), "nix": ("develop shell", "-c --command"), "op": ("run", "--")}
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh"})

_BY_PROGRAM: dict[str, list[Wrapper]] = {}
for _wrapper in WRAPPERS:
    _BY_PROGRAM.setdefault(_wrapper.words.split()[0], []).append(_wrapper)


class Unwrapped(NamedTuple):
    argv: Argv
    env: Argv = ()
    folder: str = ""
    elevated: bool = False
    remote: bool = False


def program(word: str) -> str:
    """`.venv/bin/python3.12` is `python`, and `eslint@9` is `eslint`."""
    name = word.rpartition("/")[2].rpartition("\\")[2].removesuffix(".exe").removesuffix(".cmd").removesuffix(".bat")
    if name.startswith(("python", "pypy")) and not name.removeprefix("python").removeprefix("pypy").strip(
        "0123456789."
    ):
        return "python"
    return name.partition("@")[0] or name


def unwrap(argv: Argv) -> Unwrapped:
    found = Unwrapped(argv)
    while found.argv and (inner := _peel(found)) and inner.argv:
        found = inner
    return found


def _runs_a_module(argv: Argv) -> bool:
    return "-m" in argv[1:4] and all(word[:1] == "-" for word in argv[1 : argv.index("-m")])


def _peel(outer: Unwrapped) -> Unwrapped | None:
    argv = outer.argv
    name = program(argv[0])
    if name == "python" and _runs_a_module(argv):
        return outer._replace(argv=argv[argv.index("-m") + 1 :])
    if name in MARKED and argv[1:2] and argv[1] in MARKED[name][0].split():
        marks = [at for at, word in enumerate(argv) if word in MARKED[name][1].split()]
        return outer._replace(argv=argv[marks[0] + 1 :]) if marks else None
    if name == "command" and argv[1:2] in (("-v",), ("-V",)):
        return None
    if name == "perl" and argv[1:2] == ("-e",) and "exec @ARGV" in "".join(argv[2:3]):  # a time limit on macOS
        return outer._replace(argv=tuple(word for word in argv[3:] if not word.isdigit()))
    if name == "rtk" and argv[1:2] in (("lint",), ("test",)) and len(argv) > 3:
        return outer._replace(argv=argv[2:])
    return next(filter(None, (_strip(wrapper, outer) for wrapper in _BY_PROGRAM.get(name, ()))), None)


def _strip(wrapper: Wrapper, outer: Unwrapped) -> Unwrapped | None:
    argv, env, folder = outer.argv, outer.env, outer.folder
    expected, operands = wrapper.words.split()[1:], wrapper.operands
    valued, chdir = wrapper.valued.split(), wrapper.chdir.split()
    at = 1
    while at < len(argv):
        word = argv[at]
        option, equals, value = word.partition("=")
        if word.startswith("-"):
            if not equals and (option in valued or option in chdir):
                at += 1
                value = argv[at] if at < len(argv) else ""
            if option in chdir:
                folder = posixpath.join(folder, value)
        elif expected:
            if word != expected.pop(0):
                return None
        elif equals and option.isidentifier():
            env += (word,)
        elif operands:
            operands -= 1
        else:
            break
        at += 1
    inner = argv[at:]
    if wrapper.words == "ssh" and inner:
        inner = ("sh", "-c", " ".join(inner))
    elevated = outer.elevated or wrapper.words in ("sudo", "doas")
    return Unwrapped(inner, env, folder, elevated, outer.remote or wrapper.remote)
