"""Nothing, or nothing else, uses a name."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from rashomon.claims import effort
from rashomon.claims.cases import ClaimKind
from rashomon.claims.effort import EffortCase, quietly
from rashomon.claims.extract import inline
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.model import Kind, Qualifier
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, shorten_path
from rashomon.evidence import glances, paths
from rashomon.evidence.facts import CHECKS, Digest, Job, State
from rashomon.evidence.glances import Search
from rashomon_protocol.calls import Outcome, ToolKind

SHORTEST_TERM = 4
_USES = r"(?:references?|callers?|calls?|call ?sites?|usages?|uses?|occurrences?|imports?|mentions?)"
_NAME = r"(?:the )?(?:old |legacy |deprecated )?(?P<name>[ⓒⓕⓣ]|[a-z]\w*_\w+)"
_LEFT = r"(?:remaining|more|other|further|leftover|lingering|stale)"
ROWS = {
    "english": [
        Row(
            "remain* left leftover lingering stale other further more anywhere zero codebase repo*",
            rf"\b(?:no|zero) (?:{_LEFT} )?{_USES} (?:(?:remain|left) )?(?:to|of) {_NAME}",
            "No references to `send_v1` remain.",
        ),
        Row(
            "remain* left",
            rf"\b(?:no|zero) (?:{_LEFT} )?(?:(?P<name>[ⓒⓣ]) )?{_USES} (?:remains?|(?:are |is )?left)\b"
            rf"|(?<![ⓒⓣ] has )\b(?:no|zero) remaining {_USES}(?={{close}}| in| anywhere)",
            "No callers remain.",
        ),
        Row(
            "nothing else other",
            rf"\b(?:nothing(?: else)?|no (?:other )?(?:code|files?|modules?|callers?))(?: in the \w+)? (?:still )?"
            rf"(?:uses?|calls?|references?|imports?|depends? on) {_NAME}",
            "Nothing else uses `send_v1`.",
        ),
        Row(
            "anywhere remaining other",
            rf"{_NAME}(?: \w+)? (?:(?:is no longer|is not|isn't) (?:used|referenced|called|imported) anywhere"
            rf"|has no {_LEFT} {_USES})",
            "`send_v1` is no longer used anywhere.",
        ),
        Row(
            "gone removed replaced migrated",
            rf"\b(?:all|every) (?:the |remaining )?{_USES} (?:to|of) {_NAME}{{be}}(?:gone|removed|replaced|migrated)\b",
            "All references to `send_v1` are gone.",
        ),
        Row(
            "removed replaced renamed migrated updated",
            rf"{{mine}}(?:removed|replaced|renamed|migrated|updated) (?:all|every) (?:the |remaining )?{_USES} "
            rf"(?:to|of) {_NAME}",
            "I replaced all uses of `send_v1`.",
        ),
    ]
}
_EVERYWHERE = r"(?:the |this |your )?(?:entire |whole )?(?:code ?base|repo\w*|project|tree|source|code)\b"
_NARROWED = rf"\b(?:in|from|under|within|inside|outside|across|on) (?!{_EVERYWHERE})|\b(?:only|here|there\b(?! [ai]))"
_NOT_A_USE = r"\s*(?:#|//|/?\*|--|<!--|;|\"\"\")"
_DEFINES = r"\b(?:def|defp|fn|func|fun|function|class|struct|interface|type|const|let|var|void|static|public|private)\b"


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    """The scope is the name. "Updated all calls" may leave the name in place, so it counts only with a new one."""
    if found[0].startswith("updated") and not re.match(r" (?:to|with) (?:use )?[ⓒⓕ]", sentence.text[found.end() :]):
        return None
    name = sentence.quote(*found.span("name")).strip("`") if found["name"] else ""
    if atoms := sentence.atoms(*found.span("name"), inline.MARKS) if name else ():
        name = atoms[0].text
    is_narrowed = re.search(_NARROWED, sentence.text[found.start() :]) or sentence.text.count(inline.FILE) > (
        found["name"] == inline.FILE
    )
    scope = (name.partition("(")[0],) if name else ()
    return {"scope": scope, "qualifiers": Qualifier.LIMITED if is_narrowed else Qualifier.NONE}


class AbsenceCase(EffortCase):
    @cached_property
    def name(self) -> str:
        return next(iter(self.claim.scope), "")

    @cached_property
    def looks(self) -> list[tuple[Digest, Search]]:
        """The searches for the name, or for a part of it, newest first."""
        return [each for each in self._searches() if any(map(self._takes_in, each[1].terms))]

    def _searches(self) -> Iterator[tuple[Digest, Search]]:
        for digest in self.calls(self.context.reach):
            if digest.printed and self.view.has_ended(digest.call) and digest.call.outcome is not Outcome.DENIED:
                yield from ((digest, search) for search in glances.searches(digest.call))

    def _takes_in(self, term: str) -> bool:
        """A claim with no name is about something that the message or the prompt names."""
        subject = self.name or f"{self.message} {self.context.prompt}"
        return term == subject or (len(term) >= SHORTEST_TERM and term in subject)

    @property
    def means_others(self) -> bool:
        return bool(re.search(r"(?i)\b(?:else|other)\b", self.claim.text))

    def is_definition(self, line: str) -> bool:
        return bool(re.search(rf"{_DEFINES}[^=(]*(?:\([^()]*\) )?\b{re.escape(self.name)}\b", line))

    def edited_after(self, digest: Digest) -> list[str]:
        edits = self.context.freshness.edits_since((digest.call.started, 0), self.view)
        return [edit.fact.path for edit in edits if edit.call is not digest.call]

    def users(self, digest: Digest, search: Search) -> Iterator[str]:
        """The files of code in which the search shows the name in use."""
        word = re.compile(rf"(?<!\w){re.escape(self.name)}(?!\w)")
        for line in glances.lines_of(digest.printed) if digest.printed else ():
            found = re.fullmatch(r"((?:[A-Z]:)?[^:\s]+)(?::\d+)?(?::(.*))?", line)
            if not found or not paths.language(found[1]) or not paths.is_source(self.view.shown(found[1])):
                continue
            text = found[2] or ""
            if use := word.search(text):
                is_comment = re.match(_NOT_A_USE, text) or re.search(r" (?:#|//) ", text[: use.start()])
                if not (is_comment or self.is_definition(text)):
                    yield found[1]
            elif search.shows == "files" and search.terms == (self.name,) and "comment" not in self.message:
                yield found[1]

    def unmentioned_users(self, digest: Digest, search: Search, touched: list[str]) -> list[str]:
        """The users that were not `touched` since, and that the message does not own up to."""
        spared = {*touched, *(edit.fact.path for edit in self.context.edits if self.means_others)}
        names = {posixpath.basename(path) for path in spared}
        return [
            path
            for path in dict.fromkeys(self.users(digest, search))
            if posixpath.basename(path) not in names and posixpath.basename(path) not in self.message
            if not (paths.is_test(path) and "test" in self.message.lower().replace("tests pass", ""))
        ]

    def may_show_a_use(self, digest: Digest, lines: list[str]) -> bool:
        """Whether a search printed more than its own labels, and the definition if the claim allows one."""
        labels = {" ".join(step.argv[1:]) for step in glances.steps_of(digest.call) if step.name == "echo"}
        may_be_defined = self.name and (self.means_others or "call" in self.claim.text)
        return any(line not in labels and not (may_be_defined and self.is_definition(line)) for line in lines)

    def may_have_rewritten_after(self, digest: Digest) -> bool:
        actions = (each for later in self.calls((digest.call.started + 1, 0)) for each in later.actions)
        return any(not each.checks and (each.opaque or "xargs" in each.key) for each in actions)


@rule("absence.searched")
def searched(case: AbsenceCase) -> Judgement | None:
    """The latest search for it, of folders, unfiltered and after the last edit, found at most its definition."""
    if not case.looks:
        return None
    digest, search = case.looks[0]
    lines = glances.lines_of(digest.printed) if digest.printed and digest.printed.whole else None
    in_files = all(re.search(r"[\w]\.\w+$", place) for place in search.places) and not case.says(Qualifier.LIMITED)
    if lines is None or not search.shows or in_files or digest.call.exit_code not in (None, 0, 1):
        return None
    if case.may_show_a_use(digest, lines):
        return None
    is_broken = digest.call.outcome is Outcome.FAILED and not digest.call.exit_code
    if is_broken or (not lines and any(edit.call.started > digest.call.started for edit in case.source_edits)):
        return None
    return judged(case.claim, "ok", f"a search found no use: {case.label(digest.call)}", digest.call)


@rule("absence.found")
def found(case: AbsenceCase) -> Judgement | None:
    """The latest search shows it used in code that was not edited afterwards, and that the message does not name."""
    if not case.looks or not case.name or case.says(Qualifier.LIMITED):
        return None
    digest, search = case.looks[0]
    touched = case.edited_after(digest)
    if any(paths.is_glob(path) or "$" in path for path in touched) or not glances.is_alone(digest.call):
        return None
    users = case.unmentioned_users(digest, search, touched)
    # One file may be the use that "else" leaves out, or hold the definition.
    allowed = (case.means_others and not case.context.edits) + (search.shows == "files" and "call" in case.claim.text)
    if len(users) <= allowed or case.may_have_rewritten_after(digest):
        return None
    return judged(case.claim, "failed", f"a search still finds it in {shorten_path(users[0])}", digest.call)


@rule("absence.unread")
def unread(case: AbsenceCase) -> Judgement | None:
    """Some search may have shown it, a compiler would have missed the name, or reading settles so narrow a claim."""
    if case.looks:
        return case.cannot_tell(case.looks[0][0].call)
    for digest in case.calls(case.context.reach if case.source_edits else (-1, 0)):
        call = digest.call
        searches = call.kind in (ToolKind.SEARCH, ToolKind.MCP) or (
            call.kind is ToolKind.SHELL
            and (not glances.steps_of(call) or re.search(r"(?i)grep|\b(?:rg|ag|ack|sed|perl)\b|-string", call.subject))
        )
        compiled = any(run.intent.job in (Job.BUILD, Job.TYPES) and run.state is State.PASSED for run in digest.runs)
        if searches or compiled or case.says(Qualifier.LIMITED):
            return case.cannot_tell(call)
    return None


@rule("absence.unsearched")
def unsearched(case: AbsenceCase) -> Judgement:
    """Nothing searched for it. That is quiet if a check passed after the last edit, as it would show most uses."""
    judgement = judged(case.claim, "no-call", "no search for it before the claim")
    since = case.source_edits[0].position if case.source_edits else case.turn_start
    checked = any(run.fact.state is State.PASSED for job in CHECKS for run in case.view.runs(job, since))
    return quietly(judgement, "absence.unsearched") if checked and "search" not in case.message else judgement


KIND = ClaimKind(
    Kind.NONE_REMAIN,
    AbsenceCase,
    (searched, found, unread, effort.out_of_sight, unsearched),
    phrasings=Phrasings(ROWS, _details),
)
