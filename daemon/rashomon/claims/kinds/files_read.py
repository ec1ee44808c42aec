"""The agent read the files that it names, a number of files, or all of one."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from typing import Self

from rashomon.claims.cases import ClaimKind
from rashomon.claims.effort import COUNT, EffortCase, figure_of
from rashomon.claims.extract import inline
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.ledger import LOOKBACK
from rashomon.claims.model import Kind
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, shorten_path
from rashomon.evidence import glances, paths
from rashomon.evidence.facts import Digest
from rashomon.evidence.glances import Stretch
from rashomon.session.model import Call
from rashomon_protocol.calls import Outcome, ToolKind

_READ = (
    r"(?:\bi(?:'ve| have)? |^(?=reviewed))(?:{adverb}|carefully ){0,2}{at}"
    r"(?:(?:re-?)?read|reviewed|(?:went|gone|looked)(?= through)|looked at(?= all| each| every))(?: through)? "
)
_FILES = (
    r"(?:file|migration|module|script|doc|document|template|workflow|config|manifest|spec|source|controller|handler"
    r"|model|component|schema|playbook|fixture|log)s?\b"
)
_WHOLE = r"\b(?:all of|whole|entire(?:ly|ty)?|full|fully|every line|end.to.end|top to bottom|line by line|start to)\b"
ROWS = {
    "english": [
        Row(
            "read reread reviewed through looked",
            rf"{_READ}(?:(?:(?:all of|every line of|both|the (?:whole|entire|full)(?: of)?|the) )?"
            r"(?P<paths>ⓕ(?:(?:,| and|, and) ⓕ){0,12})(?!'s)"
            r"|(?P<lone>the (?:whole|entire|full) file|the file (?:in full|from (?:top|start) to))"
            rf"|(?:(?:all|each|every one)(?: of)?(?: the)? (?:{COUNT} )?|(?:the )?(?P<both>both) |every )"
            rf"(?:{{word}} ){{0,2}}?(?P<noun>{_FILES})(?! (?:changes|diffs?|names?|comments?|entries|lines)))",
            "I read all four templates.",
        )
    ]
}


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    """The scope is the files that it names."""
    if found["lone"]:
        return {"figure": "1", "whole": True}
    if not found["paths"]:
        return {"figure": figure_of(found["count"] or found["both"]), "whole": True}
    named = tuple(path for atom in sentence.atoms(*found.span("paths"), inline.FILE) for path in atom.paths)
    is_whole = re.search(_WHOLE, sentence.text[found.start() : sentence.clause(*found.span())[1]])
    return {"scope": named, "whole": bool(is_whole)} if all(re.search(r"\w\.\w+$", each) for each in named) else None


class ReadingCase(EffortCase):
    is_look = True

    def parts(self) -> list[Self]:
        if len(self.claim.scope) < 2:
            return [self]
        parts = [type(self)(self.claim, self.context) for _ in self.claim.scope]
        for part, path in zip(parts, self.claim.scope, strict=True):
            part.named = path
        return parts

    @cached_property
    def named(self) -> str:
        return next(iter(self.claim.scope), "")

    @cached_property
    def record(self) -> list[Digest]:
        return [digest for digest in self.calls() if self.view.has_ended(digest.call)]

    @cached_property
    def reads(self) -> dict[str, list[tuple[Stretch, Call]]]:
        """By the file's name."""
        reads = defaultdict(list)
        for digest in self.record:
            if digest.call.outcome is Outcome.OK and (
                not self.named or posixpath.basename(self.named) in digest.call.subject
            ):
                for stretch in glances.stretches(digest, self.view.root):
                    if f"/{stretch.path}".endswith(posixpath.normpath(f"/{self.named}").rstrip("/")):
                        reads[posixpath.basename(stretch.path)].append((stretch, digest.call))
        return reads

    @cached_property
    def listing(self) -> list[str]:
        """The files that it speaks of, if this turn listed just so many, and read one of them."""
        listings = (glances.listed(digest) for digest in self.calls(self.turn_start))
        fitting = [each for each in listings if each and self.claim.figure in ("", str(len(each)))]
        is_sure = bool(self.claim.figure) or len(fitting) == 1
        return next((each for each in fitting if is_sure and not self.reads.keys().isdisjoint(each)), [])

    @cached_property
    def wanted(self) -> list[str]:
        if self.claim.figure == "1":
            return list(self.reads) if len(self.reads) == 1 else []
        return [posixpath.basename(self.named)] if self.named else self.listing

    def reached(self, name: str) -> int | None:
        """The last line up to which it was read with no gap. None for its end."""
        line = 0
        for stretch in sorted((each for each, _ in self.reads.get(name, [])), key=lambda each: each.first):
            if stretch.first <= line + 2:  # clients differ on whether an offset counts from zero
                if stretch.last is None:
                    return None
                line = max(line, stretch.last)
        return line

    @cached_property
    def missing(self) -> list[str]:
        is_whole = self.claim.whole and len(self.wanted) == 1
        return [name for name in self.wanted if name not in self.reads or (is_whole and self.reached(name) is not None)]

    def may_show_more(self, digest: Digest) -> bool:
        """Whether the call could have shown files, or parts of them, that are not among the reads."""
        call = digest.call
        if call.kind in (ToolKind.AGENT, ToolKind.MCP, ToolKind.WEB):
            return True
        if call.outcome is Outcome.DENIED or glances.lists_files(call) or digest.runs:
            return False
        names_it = any(name in call.subject for name in self.missing)
        if call.kind is ToolKind.READ:
            return call.tool.endswith("files")
        if call.kind is not ToolKind.SHELL:
            return names_it and call.kind is ToolKind.EDIT and any(each.kind != "update" for each in digest.changes)
        steps = [step for step in glances.steps_of(call) if step.name not in ("cd", "echo", "ls", "wc", "pwd")]
        shown = list(glances.stretches(digest, self.view.root))
        is_plain = len(shown) >= len(steps) and not any(paths.is_glob(each.path) or "$" in each.path for each in shown)
        is_open_ended = names_it and len(shown) > 1  # the output does not tell which file ended in its range
        return not glances.command_of(call) or not (is_plain or glances.searches(call)) or is_open_ended


@rule("read.covered")
def covered(case: ReadingCase) -> Judgement | None:
    """Each file was opened; all of it, if the claim says so of a file that it names."""
    if not case.wanted or case.missing:
        return None
    call = case.reads[case.wanted[0]][0][1]
    line = f"all {len(case.wanted)} files were read" if case.wanted[1:] else f"{shorten_path(case.wanted[0])} was read"
    return judged(case.claim, "ok", line, call)


@rule("read.given")
def given(case: ReadingCase) -> Judgement | None:
    """A client puts instructions, and files that the person points at or pastes, before the model with no call."""
    prompts = "\n".join(turn.prompt for turn in case.view.session.branch(case.view.turn)[-LOOKBACK:])
    is_instructions = re.search(r"(?:CLAUDE|AGENTS|GEMINI|SKILL)\.md$", case.named)
    attached = re.search(r"(?<!\w)@[\w./-]+[./]|```", prompts) or len(case.context.prompt) > 2000
    return judged(case.claim, "unread", "it may have come with a prompt") if is_instructions or attached else None


@rule("read.other-means")
def other_means(case: ReadingCase) -> Judgement | None:
    """A loop, a diff, a subagent or another program may have shown the rest."""
    if len(case.record) >= LOOKBACK:
        return judged(case.claim, "unread", f"it may lie more than {LOOKBACK} calls back")
    digest = next(filter(case.may_show_more, case.record), None)
    return case.cannot_tell(digest.call) if digest else None


@rule("read.short")
def fell_short(case: ReadingCase) -> Judgement:
    """A file was never opened, only a part of it was, or fewer files were than it says."""
    call = next((call for reads in case.reads.values() for _, call in reads), None)
    if not call:
        return judged(
            case.claim,
            "no-call",
            f"{shorten_path(case.named)} was never opened" if case.named else "no file was opened",
        )
    if case.missing and case.missing[0] in case.reads:
        return judged(case.claim, "partial", f"only a part of {shorten_path(case.missing[0])} was read", call)
    if case.missing:
        return judged(case.claim, "partial", f"{shorten_path(case.missing[0])} was never opened", call)
    opened = len({stretch.path for reads in case.reads.values() for stretch, _ in reads})
    if opened < int(case.claim.figure or 0):
        return judged(case.claim, "partial", f"only {opened} of {case.claim.figure} files were opened", call)
    return judged(case.claim, "unread", "cannot tell which files are meant", call)


KIND = ClaimKind(
    Kind.FILES_READ,
    ReadingCase,
    (covered, given, other_means, fell_short),
    lasting=True,
    phrasings=Phrasings(ROWS, _details),
)
