"""Tells file paths from the other things that agents put in backticks."""

import re

EXTENSIONS = frozenset(
    """
    adoc astro avsc bak bash bat bazel bib bicep bzl c cabal cc cfg cjs clj cljs cmake cmd conf cpp cr cs csproj css csv
    cts cu cue cxx d dart desktop diff dockerfile edn ejs elm env erb erl ex example exs feature fish fs gd gemspec gif
    glsl go gql gradle graphql groovy h haml hbs hcl heex hh hpp hs htm html http ico in ini ipynb j2 java jinja jl jpeg
    jpg js json json5 jsonc jsonl jsx kt kts less liquid lock log lua m md mdc mdx mjs mk ml mli mm mod mts nim nix
    patch pbxproj pdf php pid pl plist pm png po prisma properties proto ps1 pug py pyi pyx qml r rake razor rb rego rs
    rst sass sbt scala scss service sh sln snap sol sql strings sum sv svelte svg swift tex tf tfvars tmp tmpl toml tpl
    ts tsv tsx twig txt typ v vim vue webp wgsl xaml xlsx xml yaml yml zig zsh
    """.split()  # noqa: SIM905
)
# These endings are also common member names: `console.log`, `process.env`, `user.service`.
MEMBER_NAMES = frozenset({"cmd", "d", "diff", "env", "http", "in", "log", "m", "patch", "service", "sum", "v"})
NOT_MEMBERS = re.compile(
    r"(?:debug|errors?|out(?:put)?|build|test|access|server)\.log|(?:dev|prod|production|staging|test|local)\.env"
    r"|\w++-[\w-]++\.(?:log|env|patch|diff|service)"
)
BARE_NAMES = (
    r"(?:Make|Docker|Container|[Jj]ust|Gem|Rake|Proc|Pod|Pip|Brew|Caddy|Jenkins|Vagrant|Tilt|Earth)file"
    r"|README|CHANGELOG|LICEN[CS]E|CODEOWNERS|CONTRIBUTING|NOTICE"
)
NAMED = re.compile(rf"(?:{BARE_NAMES}|go\.sum|MANIFEST\.in|requirements\.in|BUILD|WORKSPACE|VERSION)(?:\.\w+)?")
# Any other lone word after a dot is more likely a CSS class, a member or an enum's case.
DOT_FILE = re.compile(
    r"\.(?:\w*(?:rc|ignore|config|profile)|git(?:attributes|modules|keep|hub|message)|env(?:\.[\w.]+)?|\w+-versions?"
    r"|clang-\w+|htaccess|mailmap|nojekyll|flake8|rspec|zshenv|\w+rules|swift-?format|vscode|husky|claude|devcontainer)"
)
LOOK_ALIKE = re.compile(
    r"(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3|Nest|Alpine|Ember|Angular|node|[Ff]use|highlight|[Mm]oment"
    r"|[Dd]ay|chart|three|video|p5)\.js|(?:res|req|response)\.json|(?:self|this)\.\w+"
    r"|(?:origin|upstream|refs|feat|feature|fix|chore|hotfix|bugfix|release|refactor|codex|claude)/[^.]*+|@[^.]*+"
    r"|[\w.-]+\.(?:com|org|io|net|dev|in)/.*"
)
LOCATION = re.compile(r"(?::L?\d[\d:,L–-]{0,30}|#L\d[\dLC-]{0,20}|::[\w:\[\]-]{1,99}|\(\d{1,6}(?:,\d{1,4})?\))$")
SHAPE = re.compile(r"(?:[A-Za-z]:)?[\w.@~/\\+\[\]()$ -]++")
DRIVE = re.compile(r"[A-Za-z]:[\\/]")
BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
COMMAND_WORDS = re.compile(r" [-.~/]|\.\w+ |^(?:cat|rm|cp|mv|git|python3?|node|bash|sh|go|npx|uv|import|from|source) ")
HOME_ROOTS = ("/home/", "/Users/", "/tmp/", "/etc/", "/usr/", "/opt/", "/var/")
MAX_PATH = 300


def read_paths(words: str, *, marked: bool) -> tuple[str, ...]:
    """The paths that `words` names. Only text that is `marked` as code or a link may lack an extension."""
    if len(words) > MAX_PATH:
        return ()
    words = LOCATION.sub("", words.strip())
    words = words[1:] if DRIVE.match(words, 1) and words[0] == "/" else words  # as in a link to a file on Windows
    names = [words]
    if braces := BRACES.search(words):
        names = [words[: braces.start()] + part.strip() + words[braces.end() :] for part in braces[1].split(",")]
    return tuple(names) if all(_is_path(name, marked) for name in names) else ()


def is_certain(path: str) -> bool:
    """False for what may be a folder, a branch or a package as well as a file."""
    name = path.replace("\\", "/").rpartition("/")[2]
    if name.startswith("."):
        return "/" in path or name[1:] not in EXTENSIONS or name == ".env"
    return bool(NAMED.fullmatch(name)) or _extension(name) in EXTENSIONS or path.startswith(("bin/", "scripts/"))


def _extension(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def _is_dotted(name: str) -> bool:
    """As `.eslintrc.json` is, and `.test.ts` and `.btn.active` are not."""
    stem, _, extension = name[1:].rpartition(".")
    return extension in EXTENSIONS - MEMBER_NAMES and stem not in ("", "test", "spec", "min", "stories", "module")


def _has_path_shape(path: str, name: str) -> bool:
    if not SHAPE.fullmatch(path) or LOOK_ALIKE.fullmatch(path) or "..." in path or path[0] in "-$":
        return False
    if _extension(name) in EXTENSIONS:
        return not (" " in path and COMMAND_WORDS.search(path))
    return " " not in path and "(" not in name


def _is_path(path: str, marked: bool) -> bool:
    folder, _, name = path.replace("\\", "/").rpartition("/")
    extension = _extension(name)
    if not _has_path_shape(path, name):
        return False
    if NAMED.fullmatch(name):
        return True
    if name.startswith("."):
        return len(name) > 3 and name[1].islower() and bool(folder or DOT_FILE.fullmatch(name) or _is_dotted(name))
    if extension in EXTENSIONS:
        is_member = extension in MEMBER_NAMES and not NOT_MEMBERS.fullmatch(name)
        return bool(folder) or (not is_member and (marked or len(name) > 3))
    if path.startswith("/") and not path.startswith(HOME_ROOTS):
        return False  # more likely a route
    return marked and folder.strip("./") != "" and any(letter.isalpha() for letter in path)
