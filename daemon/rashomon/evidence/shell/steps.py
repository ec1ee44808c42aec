"""A shell command as a list of simple steps, each knowing where success and failure lead."""

import posixpath
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import msgspec

from rashomon.evidence.paths import portable
from rashomon.evidence.shell.expansion import STATUS, expand_braces, text, value
from rashomon.evidence.shell.powershell import as_bash
from rashomon.evidence.shell.syntax import syntax_tree
from rashomon.evidence.shell.wrappers import SHELLS, Argv, program, unwrap

if TYPE_CHECKING:
    from tree_sitter import Node

POWERSHELLS = ("pwsh", "powershell")
MAX_STEPS = 400
MAX_UNROLLED = 24
Edge = tuple[int, bool]  # the next step, and whether `$?` is zero on the way there
Shape = tuple[Any, ...]  # ("step", index), or an operator and the shapes under it
_NOTHING: Shape = ("all",)
_BLOCKS = frozenset({"program", "compound_statement", "do_group", "else_clause", "ERROR"})


class Step(msgspec.Struct, gc=False):
    argv: Argv  # without wrappers; empty for an assignment or a test
    name: str = ""  # the program
    env: Argv = ()
    launcher: str = ""  # the first word as written, which may be a wrapper
    folder: str = ""  # relative to where the call began, or absolute
    stdin: str = ""  # a here-document or here-string
    sink: str | None = None  # where its output was redirected
    drops_errors: bool = False  # stderr was redirected to a file
    filters: tuple["Step", ...] = ()  # the later stages of its pipeline
    piped: bool = False  # it reads an earlier stage
    captured: bool = False  # inside `$(...)`
    detached: bool = False  # `&`
    uncertain: bool = False  # in a branch or loop that may not have been entered
    repeated: bool = False  # in a loop over words that are not known, so it may have run many times
    elevated: bool = False
    remote: bool = False
    errexit: bool = False
    on_success: Edge = (0, True)
    on_failure: Edge = (0, False)
    joins_errors: bool = False  # stderr goes wherever stdout does
    powershell: bool = False


class _Scope(msgspec.Struct, gc=False):
    """What a subshell inherits and cannot change for its parent."""

    folder: str = ""
    previous: str = ""
    errexit: bool = False
    pipefail: bool = False
    remote: bool = False
    elevated: bool = False
    shell: str = ""  # where a command names it


def parse(command: str, powershell: bool = False) -> tuple[Step, ...]:
    """The steps in the order written. A command too large to follow is one step that nothing recognises."""
    walker = _Walker()
    try:
        walker.scope.shell = "pwsh" if powershell else ""
        shape = walker.script(command.replace(STATUS, ""))
        end = len(walker.steps)
        _link(walker.steps, shape, (end, True), (end, False), ((end, True), (end, False)), tested=False)
    except (RecursionError, OverflowError):
        return (Step(("…",), "…", on_success=(1, True), on_failure=(1, False)),)
    return tuple(walker.steps)


class _Walker:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.scope = _Scope()
        self.variables: dict[str, str] = {}
        self.substituted: list[Shape] = []
        self.stages: list[int] = []  # where each stage of the last pipeline ends
        self.last_chain: tuple[Shape, int] | None = None  # the last `&&` or `||`, and where its right side starts

    def script(self, source: str) -> Shape:
        if self.scope.shell in POWERSHELLS:
            source, self.scope.pipefail = as_bash(source), True  # a cmdlet does not hide a program's exit code
        return self.walk(syntax_tree(source))

    def variable(self, name: str) -> str | None:
        if name == "?":
            return f"{STATUS}{len(self.steps)}{STATUS}"
        if name in ("PIPESTATUS[0]", "PIPESTATUS", "pipestatus[1]") and self.stages:
            # zsh has only the last of these, and Bash only the others. The record seldom says which shell it was.
            sure = self.scope.shell == ("zsh" if name.islower() else "bash")
            return f"{STATUS}{'' if sure else '+'}{self.stages[0]}{STATUS}"
        return self.variables.get(name, "." if name == "PWD" else None)

    def substitution(self, node: "Node") -> str | None:
        first, pending = len(self.steps), self.substituted
        self.substituted = []
        shape = self.subshell(node.children)
        self.substituted = [*pending, shape]
        inner = self.steps[first:]
        for step in inner:
            step.captured = True
        if len(inner) != 1:
            return None
        known = {"cat": inner[0].stdin or None, "mktemp": "/tmp/mktemp", "pwd": "."}
        return known.get(inner[0].name)

    def walk(self, node: "Node") -> Shape:
        kind = node.type
        if kind == "command":
            return self.command(node)
        if kind in _BLOCKS:
            return self.block(node.children)
        if kind == "list":
            parts = [child for child in node.children if child.type != "comment"]
            if len(parts) < 3:
                return _NOTHING
            left, start = self.walk(parts[0]), len(self.steps)
            return self.chain(parts[1].type, left, self.walk(parts[-1]), start)
        if kind == "pipeline":
            return self.pipeline([child for child in node.named_children if child.type != "comment"])
        if kind == "redirected_statement":
            return self.redirected(node)
        if kind == "subshell":
            return self.subshell(node.children)
        if kind == "negated_command":
            return ("!", self.block(node.children))
        if kind == "if_statement":
            return self.conditional(node.children)
        if kind in ("variable_assignment", "variable_assignments", "declaration_command"):
            return self.assignment(node)
        if kind == "test_command":
            return self.add(Step(("test", *(self.comparison(node))), "test"))
        if kind in ("for_statement", "while_statement", "c_style_for_statement", "case_statement", "case_item"):
            return self.loop(node)
        return _NOTHING

    def block(self, nodes: Iterable["Node"]) -> Shape:
        shapes: list[Shape] = []
        first = len(self.steps)
        for node in nodes:
            if node.is_named:
                first = len(self.steps)
                shapes.append(self.walk(node))
            elif node.type == "&" and shapes:
                shapes[-1] = ("aside", shapes[-1])
                for step in self.steps[first:]:
                    step.detached = True
        return ("all", *(shape for shape in shapes if shape != _NOTHING))

    def subshell(self, nodes: Iterable["Node"]) -> Shape:
        outer, self.scope = self.scope, msgspec.structs.replace(self.scope)
        shape = self.block(nodes)
        self.scope = outer
        return ("shell", shape)

    def chain(self, operator: str, left: Shape, right: Shape, start: int) -> Shape:
        self.last_chain = (operator, left, right), start
        return self.last_chain[0]

    def pipeline(self, nodes: list["Node"], head: tuple[int, Shape] | None = None) -> Shape:
        starts, shapes = ([head[0]], [head[1]]) if head else ([], [])
        chained = None
        for node in nodes:
            starts.append(len(self.steps))
            shapes.append(self.walk(node))
            # The grammar reads `a && b 2>&1 | c` as if `a` were piped too.
            if len(shapes) == 1 and self.last_chain and shapes[0] is self.last_chain[0]:
                chained, starts[0] = self.last_chain
                shapes[0] = chained[2]
        ends = [*starts[1:], len(self.steps)]
        for start, end in zip(starts, ends, strict=True):
            for step in self.steps[start:end]:
                step.filters += tuple(self.steps[end:])
                step.piped |= start > starts[0]
        self.stages = ends
        pipe = ("pipefail" if self.scope.pipefail else "pipe", *shapes)
        return self.chain(chained[0], chained[1], pipe, starts[0]) if chained else pipe

    def redirected(self, node: "Node") -> Shape:
        first = len(self.steps)
        body = node.child_by_field_name("body")
        redirects = [child for child in node.named_children if child != body]
        stdin = "".join(self.stdin(child) for child in redirects)
        if body is not None and body.type == "command":
            shape = self.command(body, stdin)
        else:
            shape = self.walk(body) if body is not None else self.add(Step(()))
            # The grammar hangs the last command's redirects on the whole list or pipeline.
            while body is not None and body.type in ("list", "pipeline"):
                body = body.named_children[-1]
            if body is not None and body.type == "command" and len(self.steps) > first:
                first = len(self.steps) - 1
                self.steps[first].stdin = stdin
        targets = [step for step in self.steps[first:] if not step.captured]
        for redirect in redirects:
            for part in (redirect, *redirect.named_children):
                if part.type == "file_redirect":
                    self.redirect(part, targets)
            if redirect.type == "heredoc_redirect":
                shape = self.after_heredoc(redirect, first, shape)
        return shape

    def after_heredoc(self, node: "Node", first: int, shape: Shape) -> Shape:
        """What follows `<<EOF` on its line is a child of the redirect."""
        for child in node.named_children:
            if child.type == "pipeline" and child.children[0].type in ("|", "|&"):
                return self.pipeline(child.named_children, (first, shape))
        operator, right = node.child_by_field_name("operator"), node.child_by_field_name("right")
        return (operator.type, shape, self.walk(right)) if operator and right else shape

    def stdin(self, node: "Node") -> str:
        if node.type == "herestring_redirect":
            return "".join(value(child, self) for child in node.named_children)
        return "".join(text(child) for child in node.named_children if child.type == "heredoc_body")

    def redirect(self, node: "Node", steps: list[Step]) -> None:
        operator = next((child.type for child in node.children if not child.is_named), "")
        descriptor, target = node.child_by_field_name("descriptor"), node.child_by_field_name("destination")
        for step in steps if operator in ("&>", "&>>") or text(node).replace(" ", "") == "2>&1" else ():
            step.joins_errors = True
        if target is None or operator not in (">", ">>", ">|", "&>", "&>>"):
            return
        path = value(target, self)
        for step in steps:
            if descriptor is not None and text(descriptor) != "1":
                step.drops_errors = True
            elif step.sink is None and not step.filters and path not in ("/dev/stdout", "/dev/stderr"):
                step.sink = path

    def conditional(self, nodes: list["Node"]) -> Shape:
        kinds = [node.type for node in nodes]
        then = kinds.index("then") if "then" in kinds else len(nodes)
        rest = next((at for at, kind in enumerate(kinds) if kind in ("elif_clause", "else_clause")), len(nodes))
        condition, body = self.block(nodes[:then]), self.block(nodes[then:rest])
        if kinds[rest : rest + 1] == ["elif_clause"]:
            return ("if", condition, body, self.conditional([*nodes[rest].children, *nodes[rest + 1 :]]))
        return ("if", condition, body, self.block(nodes[rest:]))

    def loop(self, node: "Node") -> Shape:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if variable is None or body is None:
            first = len(self.steps)
            shape = self.block(node.children)
            for step in self.steps[first:]:
                step.uncertain = True
            return ("all", ("aside", shape), self.add(Step(("test",), "test")))
        values = [word for child in node.children_by_field_name("value") for word in self.words(child)]
        shapes = self.take_substituted()
        for word in values[:MAX_UNROLLED] or ["$@"]:
            self.variables[text(variable)] = word
            first = len(self.steps)
            shapes.append(self.walk(body))
            for step in self.steps[first:] if "*" in word or "$" in word else ():
                step.repeated = True
            if len(self.steps) > MAX_STEPS // 2:
                break
        return ("all", *shapes)

    def comparison(self, node: "Node") -> list[str]:
        inner = node.named_children[:1]
        return [value(part, self) for part in inner[0].children] if inner else []

    def assignment(self, node: "Node") -> Shape:
        assigned = []
        for child in [node] if node.type == "variable_assignment" else node.named_children:
            if child.type == "variable_assignment":
                name, _, content = (word := self.binding(child)).partition("=")
                self.variables[name] = content
                assigned.append(word)
        if node.type != "declaration_command" and self.substituted:
            return ("all", *self.take_substituted())  # its status is that of the substitution
        return self.add(Step((), env=tuple(assigned)))

    def binding(self, node: "Node") -> str:
        content = node.child_by_field_name("value")
        return f"{text(node.children[0])}={value(content, self) if content else ''}"

    def words(self, node: "Node") -> list[str]:
        word = value(node, self)
        if node.type == "concatenation" and not any("string" in child.type for child in node.children):
            return expand_braces(word)
        return word.split() if node.type in ("simple_expansion", "expansion") else [word]

    def command(self, node: "Node", stdin: str = "") -> Shape:
        env: list[str] = []
        argv: list[str] = []
        redirects = []
        for child in node.named_children:
            kind = child.type
            if kind == "variable_assignment":
                env.append(self.binding(child))
            elif kind == "herestring_redirect":
                stdin = self.stdin(child)
            elif kind == "file_redirect":
                redirects.append(child)
            elif kind == "subshell":  # `time (a && b)`
                return self.walk(child)
            else:
                argv += self.words(child.children[0] if kind == "command_name" and child.children else child)
        inner = unwrap(tuple(argv))
        name = program(inner.argv[0]) if inner.argv else ""
        step = Step(inner.argv, name, (*env, *inner.env), "".join(argv[:1]), inner.folder, stdin)
        step.elevated, step.remote = inner.elevated, inner.remote
        if (source := _inline_script(step)) is not None:
            return self.nested(step, source)
        shape = self.add(step)
        for redirect in redirects:
            self.redirect(redirect, [step])
        self.builtin(step)
        return shape

    def nested(self, step: Step, source: str) -> Shape:
        before, outer = self.take_substituted(), self.scope
        self.scope = _Scope(
            _join(outer.folder, step.folder),
            remote=outer.remote or step.remote,
            elevated=outer.elevated or step.elevated,
            shell=outer.shell if step.name == "eval" else step.name,
        )
        self.set_options([word for word in step.argv[1:] if word != source])
        shape = self.script(source)
        self.scope = outer
        return ("all", *before, ("shell", shape))

    def builtin(self, step: Step) -> None:
        scope = self.scope
        if step.name in ("cd", "pushd", "popd"):
            target = next((word for word in step.argv[1:] if word == "-" or word[:1] != "-"), "~")
            back = target == "-" or step.name == "popd"
            scope.folder, scope.previous = scope.previous if back else _join(scope.folder, target), scope.folder
        elif step.name == "set":
            self.set_options(step.argv[1:])

    def set_options(self, words: Iterable[str]) -> None:
        enable = True
        for word in words:
            if word[:1] in ("-", "+") and word[1:].isalpha():
                enable = word[0] == "-"
                self.scope.errexit = enable if "e" in word else self.scope.errexit
            elif word == "pipefail":
                self.scope.pipefail = enable

    def add(self, step: Step) -> Shape:
        if len(self.steps) >= MAX_STEPS:
            raise OverflowError
        scope = self.scope
        step.folder, step.errexit = _join(scope.folder, step.folder), scope.errexit
        step.remote, step.elevated = step.remote or scope.remote, step.elevated or scope.elevated
        step.powershell = scope.shell in POWERSHELLS
        self.steps.append(step)
        shape = ("step", len(self.steps) - 1)
        return ("all", ("aside", ("all", *self.take_substituted())), shape) if self.substituted else shape

    def take_substituted(self) -> list[Shape]:
        shapes, self.substituted = self.substituted, []
        return shapes


def _join(folder: str, target: str) -> str:
    return target if target.startswith("~") else posixpath.join(folder, portable(target)) if target else folder


def _inline_script(step: Step) -> str | None:
    if step.name == "eval":
        return " ".join(step.argv[1:])
    if step.name in POWERSHELLS:
        flags = [at for at, word in enumerate(step.argv[:-1]) if word.lower() in ("-c", "-command")]
        return " ".join(step.argv[flags[0] + 1 :]) if flags else None
    if step.name not in SHELLS:
        return None
    for at, word in enumerate(step.argv[1:-1], 1):
        if word[:1] == "-" and word[1:].isalpha() and "c" in word:
            return step.argv[at + 1]
    only_options = all(word[:1] == "-" or word == "pipefail" for word in step.argv[1:])
    return step.stdin if step.stdin and only_options else None


def _link(steps: list[Step], shape: Shape, ok: Edge, bad: Edge, leave: tuple[Edge, Edge], tested: bool) -> int | None:
    """Point each step in `shape` at its successors, and return its first step, if it has one."""
    kind, *parts = shape

    def before(part: Shape, ok: Edge, bad: Edge, tested: bool = tested) -> int | None:
        return _link(steps, part, ok, bad, leave, tested)

    def into(entry: int | None, zero: bool, otherwise: Edge) -> Edge:
        return otherwise if entry is None else (entry, zero)

    if kind == "step":
        step = steps[parts[0]]
        if step.name == "exit":
            ok, bad = leave
        step.on_success, step.on_failure = ok, leave[1] if step.errexit and not tested else bad
        return int(parts[0])
    if kind == "shell":
        return _link(steps, parts[0], ok, bad, (ok, bad), tested)
    if kind == "aside":
        return _link(steps, parts[0], ok, ok, (ok, ok), True)
    if kind == "!":
        return before(parts[0], bad, ok, True)
    if kind == "if":
        then, otherwise = before(parts[1], ok, bad), before(parts[2], ok, bad)
        return before(parts[0], into(then, True, ok), into(otherwise, False, ok), True)
    if kind in ("&&", "||"):
        right = before(parts[1], ok, bad)
        edges = (into(right, True, ok), bad) if kind == "&&" else (ok, into(right, False, bad))
        left = before(parts[0], *edges, True)
        return right if left is None else left
    entry = None
    for part in reversed(parts):
        inner_stage = kind == "pipe" and entry is not None
        failure = bad if kind == "pipefail" else into(entry, False, bad)
        first = before(part, into(entry, True, ok), failure, tested or inner_stage)
        entry = entry if first is None else first
    return entry
