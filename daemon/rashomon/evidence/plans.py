"""What a command sets out to do, worked out once for each text."""

import posixpath
import re
from collections.abc import Mapping, Sequence

import msgspec

from rashomon.evidence import delivery_commands, effects, options, quotes, shell
from rashomon.evidence.facts import Change, Intent, Options, Purpose, Trait
from rashomon.evidence.intents import ALWAYS_INERT, INTERPRETERS, recognise
from rashomon.evidence.shell import Step
from rashomon.evidence.shell.expansion import STATUS
from rashomon.evidence.shell.wrappers import Argv
from rashomon.evidence.toolchains import FORGES, git
from rashomon.evidence.words import word_set
from rashomon.patterns import compiled

CACHED_PLANS = 512
CACHED_CHARS = 2000
# They only look around; their failure is an answer, and their output is never a check's.
PROBES = word_set(
    "ls cat head tail grep egrep fgrep rg ag ack find fd tree wc nl sed awk cut sort uniq tr jq yq diff cmp comm stat "
    "file which whereis type command test [ pwd echo printf true false : date env printenv ps pgrep lsof du df less "
    "more bat xxd od hexdump strings basename dirname realpath readlink whoami id uname hostname cd pushd popd set "
    "export unset source . sleep exit tee column base64 md5 md5sum shasum sha1sum sha256sum sha512sum cksum "
    "mktemp man seq read wait tac "
    "zcat zgrep journalctl ss netstat nproc free paste trap break continue return pdftotext pdfinfo json.tool getconf"
)
# A command with one of these among its first words only reports.
LOOKING_VERBS = word_set(
    "view list ls ps show status diff checks search info help doc logs watch inspect capture outdated"
)
_FIRST_VERBS = (("env",), ("which",), ("tree",), ("version",))  # further on, as in `changeset version`, they may write
# They change no file that they do not name.
CONTAINED = word_set("rm cp mv ln touch mkdir rmdir chmod gh glab kill pkill curl wget open tmux sd gsed")
# None of these runs a check or delivers anything.
BESIDE_THE_POINT = word_set(
    "tar zip unzip gzip gunzip chown killall clear ping dig nslookup nc pbcopy pbpaste xdg-open code say tput sw_vers "
    "uptime top sysctl systemctl launchctl ifconfig ip cloc tokei expr bc rev xargs shift local disown alias ulimit"
)
_SPAWNS = r"subprocess|os\.system|child_process|exec|spawn|system\("
_READER = (
    r"(?:ls|cat|head|tail|grep|rg|wc|nl|pwd|tree|sed(?= -n )(?!.* --?[a-zA-Z]{0,8}i))"
    r"""(?: (?>[\w ./:=,*@+~-]|'[^']*+'|"(?>[^"$`\\]|\\[^"])*+")*+)?"""
)
_READING = rf"\A{_READER}(?>(?:\||&&|;) ?{_READER})*+\Z"


class Part(msgspec.Struct, frozen=True, gc=False):
    """A step and its meaning."""

    step: Step
    purpose: Purpose
    changes: tuple[Change, ...] = ()
    deliveries: tuple[Intent, ...] = ()
    verb: str = ""  # git's subcommand
    probe: bool = False
    opaque: bool = False
    label: str = ""  # redacted
    options: Options = Options()
    unknown: bool = False

    @property
    def runs_hooks(self) -> bool:
        return self.verb in git.HOOKED

    @property
    def key(self) -> str:
        """Equal for two attempts at one thing, whatever their options."""
        if self.verb == "worktree" and "remove" in self.step.argv:
            return "git worktree remove"
        if self.verb:
            return f"git {self.verb}"
        if self.changes and self.step.name in ("echo", "printf", "cat", "tee"):
            return f"a write to {self.changes[0].path[:200]}"
        first = effects.operands(self.step.argv[1:], ("-c", "-e"))[: 2 if self.step.name in ("gh", "docker") else 1]
        return " ".join([self.step.name, *(posixpath.basename(word)[:80] for word in first)])


class Planner:
    def __init__(self, checks: Mapping[str, Sequence[str]]) -> None:
        self._configured: dict[Argv, Sequence[str]] = {}
        for command in sorted(checks, key=len, reverse=True):
            for step in shell.parse(command)[:1]:
                self._configured[tuple(word.removeprefix("./") for word in step.argv)] = checks[command]
        self._configured.pop((), None)
        self._plans: dict[tuple[str, bool], tuple[Part, ...]] = {}

    def plan(self, command: str, powershell: bool = False) -> tuple[Part, ...]:
        if (parts := self._plans.get((command, powershell))) is None:
            parts = tuple(_labelled(self._part(step)) for step in shell.parse(command, powershell))
            if len(command) <= CACHED_CHARS:
                if len(self._plans) >= CACHED_PLANS:
                    self._plans.clear()
                self._plans[command, powershell] = parts
        return parts

    def _part(self, step: Step) -> Part:
        changes = tuple(effects.planned(step))
        if not step.argv or (step.name in PROBES and step.argv[0] in (step.name, f"/usr/bin/{step.name}")):
            return Part(step, Purpose(), changes, probe=not changes)
        purpose, deliveries = recognise(step.argv, self._configured), delivery_commands.intents(step)
        verb = git.git_command(step.argv).verb if step.name == "git" else ""
        if purpose and (purpose.intents or purpose.umbrella or purpose.formats):
            return Part(step, purpose, changes + _formatted(step, purpose))
        inline = step.name in INTERPRETERS and bool(effects.inline_code(step))
        if not changes and not deliveries and (inline or _only_looks(step, verb, purpose)):
            return Part(step, Purpose(), verb=verb, probe=True)
        opaque = not verb and step.name not in CONTAINED and (inline or not changes or changes[0].means == "seen")
        purpose = purpose or Purpose(composite=opaque and not changes)
        return Part(step, purpose, changes, deliveries, verb, opaque=opaque)


def _only_looks(step: Step, verb: str, purpose: Purpose | None) -> bool:
    if verb in git.PROBES or step.argv[:2] == ("gh", "api") or not ALWAYS_INERT.isdisjoint(step.argv):
        return True
    if purpose and (purpose.inert or step.argv[-1].endswith(".log")):
        return True
    return not LOOKING_VERBS.isdisjoint(step.argv[1:3]) or step.argv[1:2] in _FIRST_VERBS


def only_reads(command: str) -> bool:
    """Whether a command is so plainly a look at files that it need not be parsed."""
    return len(command) <= CACHED_CHARS and compiled(_READING).search(command) is not None


def _labelled(part: Part) -> Part:
    step = part.step
    if part.probe and step.name not in FORGES and step.name not in INTERPRETERS:
        return part
    words = step.argv[1:] if step.argv[1:2] == ("-",) else step.argv
    label = quotes.head(" ".join(map(_quoted, words[:16])).replace(STATUS, ""))
    said = options.of_step(step, checks=bool(part.purpose.intents or part.purpose.composite))
    return msgspec.structs.replace(part, label=label, options=said, unknown=_is_unknown(part, said.traits))


def _is_unknown(part: Part, traits: Trait) -> bool:
    step, purpose = part.step, part.purpose
    if part.verb:
        return part.verb not in git.VERBS  # an alias
    if purpose.intents or purpose.umbrella:
        return purpose.composite and all(intent.implied for intent in purpose.intents)
    if step.name in INTERPRETERS and (code := effects.inline_code(step)):
        # At the end of a pipe it only reshapes what it is given.
        return not step.piped or bool(part.changes) or bool(re.search(_SPAWNS, code))
    known = traits & (Trait.INSTALLS | Trait.TIDIES | Trait.AUDITS) or step.name in BESIDE_THE_POINT
    return part.opaque and not known and all(intent.implied for intent in part.deliveries)


def _quoted(word: str) -> str:
    """Quotes go back around a value, where redaction looks for them."""
    option, equals, given = word.partition("=")
    if equals and " " not in option and re.search(r"[\s;&,()\[\]]", given):
        return f'{option}="{given}"'
    return f'"{word}"' if " " in word else word


def _formatted(step: Step, purpose: Purpose) -> tuple[Change, ...]:
    if not purpose.formats:
        return ()
    files = [word for word in effects.operands(step.argv[1:]) if "." in posixpath.basename(word).strip(".")]
    return tuple(Change(path, "update", means="format") for path in files or ["*"])
