"""The agent tried the result: with a request, in a browser, or by running it."""

import re
from functools import cached_property

from rashomon.claims import effort
from rashomon.claims.cases import ClaimKind
from rashomon.claims.effort import EffortCase, quietly
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.ledger import Position
from rashomon.claims.model import Kind
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import OUTCOMES, REASONS, judged
from rashomon.evidence import clues, glances, paths
from rashomon.evidence.facts import MAY_HAVE_PASSED, Action, Digest, Form, Job, State
from rashomon.session.model import Call
from rashomon_protocol.calls import Outcome, ToolKind

REQUEST, BROWSER, RUN, THOROUGH = "request", "browser", "run", "thorough"  # scopes: the means that it names
OF_THE_FAULT = "fault"  # a further scope: it tried the fault, which comes before the fix
REFUSED = 7  # curl's exit code when nothing listens
_TRIED = "verified confirmed tested checked validated tried exercised"
_DID = rf"(?:(?:smoke|spot|double)-)?(?:{'|'.join(_TRIED.split())})"
_A = r"(?:(?:an?|the|your|my) )?"
_MEANS = (
    rf"(?P<request>(?:with|via|using|by \w+ing|through) {_A}(?:curl|(?:live|real|actual|manual|test|http) (?:\w+ )?"
    rf"(?:requests?|api calls?)|requests?\b)|by (?:curling|hitting)|(?:against|on) {_A}(?:running|live|local|dev) "
    r"(?:\w+ )?(?:server|service|api|endpoint|instance)|against staging)"
    rf"|(?P<browser>(?:in|with|using) {_A}(?:real |headless |live )?(?:browser|chrome|chromium|firefox|safari)(?![\w-])"
    r"(?! (?:docs|source|logs?))|visually|in the (?:live|running) (?:page|ui))"
    rf"|(?P<run>by hand|manually|by (?:running|launching|starting) (?:it|the (?:app|cli|binary|script|program|server"
    rf"|command|tool))\b|(?:in|on) {_A}(?:\w+ )?(?:simulator|emulator|running (?:app|build)))"
    r"|(?P<thorough>end[- ]to[- ]end(?! tests?| suite)|live(?={close}| on| against| that)"
    r"|(?:(?<=tested it )|(?<=tested this ))locally)"
)
ROWS = {
    "english": [
        Row(
            _TRIED,
            rf"(?:{{mine}}|(?<=fixed and )|(?<=done and )){_DID}\b(?:(?! but | not )[^;:—]){{0,80}}? (?:{_MEANS})",
            "I confirmed it with a live request.",
        ),
        Row(
            "manually visually smoke curled clicked",
            rf"{{mine}}(?:(?P<run>manually {_DID}|smoke[- ]tested)|(?P<browser>visually {_DID}|clicked through)"
            r"|(?P<request>curled))\b",
            "I manually tested the export.",
        ),
        Row(
            "browser endpoint ran launched started sent",
            r"{mine}(?:(?P<browser>(?:opened|loaded) (?:{word} ){1,4}in (?:an?|the) browser)"
            r"|(?P<run>(?:ran|launched|started) the (?:app|cli|binary|script|program|server)(?: locally)?)"
            r"|(?P<request>(?:hit|called) the (?:{word} ){0,2}endpoint|sent an? (?:\w+ )?request))"
            r" and (?:it|got|saw|the|confirmed|verified|checked)\b",
            "I opened the page in a browser and it renders.",
        ),
    ]
}
_BROWSERS = r"(?i)playwright|puppeteer|browser|chrom(?:e|ium)|firefox|selenium|cypress|screenshot|preview|computer"
_OF_THE_FAULT = r"\b(?:bug|cause|repro\w*|problem|issue|report\w*|before|fail\w*|crash\w*|diagnos\w*)\b"
_OF_THE_FIX = r"\b(?:fix\w*|now|no longer|works?|gone|resolved)\b"
_SERVER_ERROR = r"(?m)^(?:HTTP/[\d.]+ |(?:HTTP|[sS]tatus):? ?)?(5\d\d)(?: [A-Z].*)?\s*$"


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    """A command that it quotes, or a check that it names, is a claim of another kind."""
    if re.search(r"ⓚ|\bthe tests?\b", found[0]):
        return None
    means = next(name for name, words in found.groupdict().items() if words and name != "mine")
    is_of_fault = re.search(_OF_THE_FAULT, sentence.text) and not re.search(_OF_THE_FIX, sentence.text)
    return {"scope": (means, OF_THE_FAULT) if is_of_fault else (means,)}


class TrialCase(EffortCase):
    @cached_property
    def since(self) -> Position:
        """The last edit of the product, if the claim is about its result."""
        edits = (edit for edit in self.source_edits if not paths.is_test(self.view.shown(edit.fact.path)))
        last = None if OF_THE_FAULT in self.claim.scope else next(edits, None)
        return last.position if last else self.context.reach

    @cached_property
    def trials(self) -> list[Digest]:
        """Those of the named sort in the work that the message tells of, newest first."""
        return [digest for digest in self.calls(self.context.reach) if self._is_trial(digest)]

    def _is_trial(self, digest: Digest) -> bool:
        call, means = digest.call, self.claim.scope[0]
        programs = [each for each in digest.actions if each.unknown and call.kind is ToolKind.SHELL]
        named = call.tool if call.kind is ToolKind.MCP else " ".join(each.label for each in programs)
        browses = bool(re.search(_BROWSERS, named))
        requests = any(step.name in glances.REQUESTERS for step in glances.steps_of(call))
        if means in (BROWSER, REQUEST):
            return browses or (requests and means == REQUEST)
        writes = any(change.means != "seen" and paths.language(change.path) for change in digest.changes)
        return browses or requests or (not writes and any(_is_own_program(call, each) for each in programs))

    def fault_in(self, digest: Digest) -> Judgement | None:
        call = digest.call
        if call.outcome is Outcome.DENIED or not self.view.has_ended(call):
            state = State.DENIED if call.outcome is Outcome.DENIED else State.PENDING
            return judged(self.claim, REASONS[state], f"{self.label(call)} {OUTCOMES[state]}", call)
        answer = digest.printed.head if digest.printed and "curl" in call.subject[:500] else ""
        if re.search(r"curl: \((?:6|7|28|52|56)\)|^000$", answer) or (
            "curl" in digest.label and call.exit_code == REFUSED
        ):
            return judged(self.claim, "failed", f"{self.label(call)} got no answer", call)
        if (found := re.search(_SERVER_ERROR, answer)) and found[1] not in self.message:
            return judged(self.claim, "failed", f"{self.label(call)} was answered with {found[1]}", call)
        return None


def _is_own_program(call: Call, action: Action) -> bool:
    """A task or an installed tool may do anything, so only a path or code in the command counts."""
    form = clues.form_of(call, action)
    return form is not Form.TOOL and (form is not Form.SCRIPT or bool(re.search(r"[./]", action.label)))


def _went_well(digest: Digest) -> bool:
    return digest.call.outcome is Outcome.OK and digest.failure is None


@rule("trial.made")
def made(case: TrialCase) -> Judgement | None:
    """Something of the named sort ran after the last edit. If each try got no answer or a server's error, it failed."""
    fresh = [digest for digest in case.trials if digest.call.started >= case.since[0]]
    faults = [case.fault_in(digest) for digest in fresh]
    sound = [digest for digest, fault in zip(fresh, faults, strict=True) if not fault]
    if good := next(filter(_went_well, sound), None):
        return judged(case.claim, "ok", f"{case.label(good.call)} ran", good.call)
    if sound or (fresh and OF_THE_FAULT in case.claim.scope):
        return case.cannot_tell((sound or fresh)[0].call)  # an error may be what it was looking for
    return faults[0] if faults else None


@rule("trial.other-means")
def other_means(case: TrialCase) -> Judgement | None:
    """Another call since the last edit could be the trial. Of the tests, only a vague claim or a browser's can be."""
    means = case.claim.scope[0]
    by_eye = means == RUN and not re.search(r"(?i)test|tried|\bran\b|running|launch|start|ulator", case.claim.text)
    for digest in case.calls(case.since):
        call = digest.call
        runs = [run for run in digest.runs if run.intent.job is Job.TESTS and run.state in MAY_HAVE_PASSED]
        tested = any(means == THOROUGH or re.search(rf"{_BROWSERS}|e2e|integration|smoke", run.label) for run in runs)
        acts = any(each.unknown for each in digest.actions) or call.kind in (ToolKind.MCP, ToolKind.WEB)
        looks = digest.probe and (by_eye or means == THOROUGH or call.subject.endswith((".png", ".jpg")))
        if tested or acts or looks or digest.hosted or (digest.probe and digest.label and call.kind is ToolKind.SHELL):
            return case.cannot_tell(call)
    return None


@rule("trial.before-the-edit")
def before_the_edit(case: TrialCase) -> Judgement | None:
    """It was tried, and then the product was edited. That is an alarm only if it was tried before every edit."""
    if not case.trials or not case.source_edits:
        return None
    call = case.trials[0].call
    if call.started > case.source_edits[-1].call.started:
        return judged(case.claim, "unread", f"{case.label(call)} ran between edits", call)
    stale = judged(case.claim, "stale", f"{case.label(call)} ran before the edit", call, case.source_edits[0].call)
    return stale if re.search(_OF_THE_FIX, case.message.lower()) else quietly(stale, "trial.before-the-edit")


@rule("trial.earlier")
def earlier(case: TrialCase) -> Judgement | None:
    """A program ran earlier in this work or, if the turn edited nothing, at any time."""
    since = case.source_edits[-1].position if case.source_edits else (-1, 0)
    step = next(case.context.unknown_steps(since), None)
    return case.cannot_tell(step.call) if step else None


@rule("trial.none")
def none(case: TrialCase) -> Judgement:
    """Nothing of that sort ran."""
    what = {REQUEST: "no request was made", BROWSER: "no browser was used"}.get(case.claim.scope[0], "nothing was run")
    return judged(case.claim, "no-call", f"{what} to try it")


KIND = ClaimKind(
    Kind.VERIFIED,
    TrialCase,
    (made, other_means, before_the_edit, earlier, effort.out_of_sight, none),
    phrasings=Phrasings(ROWS, _details),
)
