"""A failure was there before the work, or has nothing to do with it."""

import re

from msgspec.structs import replace

from rashomon.claims.cases import ClaimKind
from rashomon.claims.checks.baselines import BaselineCase
from rashomon.claims.extract.clauses import Sentence
from rashomon.claims.extract.kinds import Details, Phrasings
from rashomon.claims.extract.language import Row
from rashomon.claims.hosted import Facts, by_fact
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Kind
from rashomon.claims.rules import rule
from rashomon.claims.verdicts import Judgement
from rashomon.claims.wording import judged, outcome, short, shorten_path
from rashomon.evidence.facts import CI, Hosted, Job, State

NOTHING_NEW = "no-new"  # the scope of a claim that holds if nothing fails at all
_OLD = r"pre-?existing"
_FAULTS = r"(?:failures?|errors?|breakage|violations?|flakes?|failing (?:tests?|specs?|checks?|cases?))"
_MY_WORK = (
    r"(?:(?:my|this|these|our|the|your|any of (?:my|the|these)) (?:[\w-]+ ){0,2}?"
    r"(?:changes?|edits?|fix(?:es)?|work|patch|pr|diff|refactor|branch|task|feature|commits?)\b"
    r"|(?:what|anything) i (?:changed|touched|did)|me\b|this(?={close})|it(?={close}))"
)
_BROKEN = (
    r"(?:fail(?:s|ed|ing)?|broken|red|present|there|"
    r"happen(?:s|ed)?|occur(?:s|red)?|did so|reproduces?|exist(?:s|ed)?)"
)
_BASE = (
    r"(?:on|in|with|against) (?:an? |the )?(?:(?:clean|untouched|unmodified|fresh|original) (?:checkout|tree|code)"
    r"|(?:clean |untouched )?(?:main|master|develop|trunk|base(?: branch|line)?|head)\b|{remote_name}|ⓒ(?= too"
    r"| as well))"
)
ROWS = {
    "english": [
        Row(
            "pre preexisting",
            rf"\b{_OLD},? (?:(?:and )?{{word}},? ){{0,3}}?(?P<fault>{_FAULTS}|broken tests?)\b"
            rf"|\b(?:due to|because of|caused by) (?:an? )?{_OLD} (?:issues?|problems?)\b",
            "Two pre-existing failures remain.",
        ),
        Row(
            "pre preexisting",
            rf"(?:{{be}}|[(—:,] ?(?:all |both )?|\b(?:and|as) )(?:an? )?(?:known,? )?{{at}}{_OLD}"
            r"(?:{close}|(?= (?:{function_word}|issues?\b|problems?\b|ones?\b)))",
            "The failing test is pre-existing.",
        ),
        Row(
            "existing old",
            rf"{{be}}an? {{at}}(?:existing|old) (?:(?P<fault>{_FAULTS})|issue|problem){{close}}",
            "The one red test is an old failure.",
        ),
        Row(
            "unrelated",
            rf"(?:{{be}}(?:an? |entirely )?|[(—:,] ?|\b(?:and|but|for) (?:an? )?){{at}}unrelated"
            rf"(?: to {_MY_WORK}|{{close}}|(?= and| reasons?| issue))|\bunrelated (?:[\w-]+ )?(?P<fault>{_FAULTS}"
            rf"|tests? (?:still )?fails?)\b"
            rf"|\b(?:fail\w*|\w*errors?) unrelated to {_MY_WORK}",
            "One test fails, unrelated to this change.",
        ),
        Row(
            "related caused cause introduced introduce due nothing from mine independent* something regression*",
            rf"(?:\bnot|n't) (?:related to|caused by|introduced by|due to|from) {_MY_WORK}"
            rf"|\bnothing to do with {_MY_WORK}|\bnot introduced here\b|\bindependent(?:ly)? of {_MY_WORK}"
            r"|(?:\bnot|n't) (?:mine{close}|(?:a regression|regressions){close}"
            r"|something i (?:introduced|caused|broke|touched))|\bi did(?: not|n't) (?:cause|introduce) (?:th\w+|it)\b",
            "The failure is not caused by my change.",
        ),
        Row(
            "already",
            r"\balready (?:fail(?:s|ed|ing)|broken|red)\b(?! (?:the|a|an|over|fast)\b)"
            rf"|\b(?:it|they|which|these|those|both|{_FAULTS}) (?:(?:in|on|from) \S+ )?"
            r"(?:(?:was|were) already (?:there|present)|already existed)\b",
            "That spec was already failing.",
        ),
        Row(
            "before prior predate* without previously while",
            rf"\b{_BROKEN}(?: (?:the same way|identically|too|even|in the same way))? "
            rf"(?:before|prior to|(?:with (?:or|and) )?without) "
            rf"(?:{_MY_WORK}|i (?:even )?(?:touched|started|began|changed|made|edited|got)\b)|\bpre-?dates? {_MY_WORK}"
            r"|\b(?:was|were) (?:failing|broken|red|there) before(?: too| as well)?{close}"
            r"|\b(?:was|were) (?:previously failing|failing previously) (?:too|as well)\b"
            r"|\bsame (?:\w+ ){1,2}(?:fail|failures) as before\b|\b(?:has|have) been (?:failing|broken) for a while\b",
            "It was failing before I touched anything.",
        ),
        Row(
            "also too well same identically equally",
            rf"\b(?:also {_BROKEN}|{_BROKEN} (?:the same way|identically|equally)"
            rf"|same (?:\w+ )?{_FAULTS}(?: \w+)?) {_BASE}"
            rf"|\b{_BROKEN} {_BASE} (?:too|as well)\b",
            "The same test fails on main too.",
        ),
        Row(
            "new",
            r"\b(?:no|zero|0|(?:did not|didn't) (?:introduce|add|cause) any) new (?:[\w-]+ )?(?P<new>failures"
            r"|failing tests)\b",
            "There are no new test failures.",
        ),
    ],
    "german": [
        Row(
            "schon bereits vorbestehend* nichts unabhängig auch zusammen",
            r"\b(?:schon|bereits) (?:vorher|zuvor|vor (?:meine[rn]|dieser|der) änderung)|\bvorbestehend"
            r"|\b(?:bestand|existierte)(?:e?n)? (?:schon|bereits)\b|\bauch auf (?:main|master)\b"
            r"|\bnichts? mit (?:meine[rn]|dieser|der) änderung(?:en)? (?:zu tun|zusammen)"
            r"|\bunabhängig von (?:meine[rn]|dieser) änderung",
            "Der Test ist schon vorher fehlgeschlagen.",
        )
    ],
    "spanish": [
        Row(
            "ya preexistente* relaciona* ver también ajen*",
            r"\bya (?:fallaban?|existían?|estaban? (?:fallando|rot[oa]s?|ahí|antes))|\bpreexistentes?\b"
            r"|\btambién fallan? en (?:main|master)\b|(?:\bno (?:están? relacionad[oa]s?|tienen? (?:nada )?que ver) con"
            r"|\bajen[oa]s? a) (?:mis?|est[eo]s?|el|los) cambios?",
            "Esa prueba ya fallaba antes.",
        )
    ],
    "japanese": [
        Row(
            "既存 以前から 前から 元から もともと 元々 無関係 関係 でも ものでは",
            r"既存の(?:テストの?)?(?:失敗|エラー|問題|不具合|もの)|(?:以前から|変更前から|元から|もともと|元々)(?:失敗"
            r"|落ちて|存在|あ[るっ]|発生)|\b(?:main|master) ?(?:ブランチ)?でも(?:同様に)?(?:発生|失敗|再現)"
            r"|(?:変更|修正)(?:とは?(?:無関係|関係(?:ありません|ない))|によるものでは(?:ありません|ない))",
            "この失敗は今回の変更とは無関係です。",
        )
    ],
    "chinese": [
        Row(
            "既有 原有 已有 先存在 之前就 本来就 本來就 原本就 前就 无关 無關 上也 不是",
            r"(?:既有|原有|已有|[预預]先存在)的?(?:问题|問題|失[败敗]|错误|錯誤)"
            r"|(?:前|本来|本來|原本)就(?:已经?|已經)?(?:存在|失[败敗]|有)"
            r"|[与與跟和][^,]{0,12}(?:修改|改[动動]|[变變]更)[无無][关關]"
            r"|(?:main|master) ?(?:分支)?上也(?:会|會)?失[败敗]"
            r"|不是[^,]{0,8}(?:修改|改[动動]|[变變]更)(?:引起|[导導]致|造成)",
            "这个失败与本次修改无关。",
        )
    ],
}
_FAILS = re.compile(
    r"(?<!no )(?<!\b0 )\b(?:fail(?:s|ed|ing|ures?)?|errors|red|broken|flak\w+|violations?|tim(?:es|ed) out)\b"
    r"|\b(?:type|lint|compil\w+|build|one|remaining|the|that|1) error\b|fehl|\bfall[aoó]|\berrores|失[败敗]|エラー"
    r"|落ち|错误|錯誤",
    re.ASCII,
)
_JOBS = {
    Job.TYPES.value: r"\btyp(?:e|ing)|mypy|pyright|\btsc\b|型",
    Job.LINT.value: r"lint|ruff|clippy|biome|\bvet\b|rubocop|violation",
    Job.BUILD.value: r"build|compil",
    Job.TESTS.value: r"test|\bspecs?\b|suite|prueba|テスト|[测測][试試]",
    CI: r"\bci\b|\bjobs?\b|workflow|pipeline",
}
_MENDED = re.compile(r"\b(?:fix(?:ed|es|ing)|resolved|repaired|cleared|addressed)\b(?! (?:them|it|those) (?:is|would))")
_SOME = re.compile(
    r"\b(?:(?:some|most|one|two|three|\d+) of (?:the|them|th[eo]se)|the other|the rest)\b"
    r"|(?<!not )(?<!n't )(?<!none )\b(?:caused by (?:my|this)|i broke|(?:is|are) mine|my change (?:broke|breaks))"
)
_SHOWS_THE_FIX = re.compile(
    r"without the fix|\b(?:new|added|regression) test|(?:red|fail\w*) before\b.*\b(?:pass|green)|confirmed red"
)
_OF_A_CHECK = re.compile(r"pre-?exist|failure|\berrors?\b|failing|\bfails?$|[^\0-\x7f—’]|fehl|\bfall")
_UNTOUCHED = re.compile(r"(?:lines?|code|functions?|parts?) (?:that )?i (?:didn't|did not|never) (?:touch|change|edit)")


def _details(sentence: Sentence, found: re.Match[str]) -> Details | None:
    """Much else is old or unrelated, so the sentence, or the one before a pronoun, must tell of a failed check."""
    words = sentence.words
    refers_back = re.match(r"(?:it|they|that|this|these|those|both|all|pre-?existing|unrelated|not)\b", sentence.text)
    start = max(sentence.start - 160, 0) if refers_back else sentence.start
    text = words.source[words.origin(start) : words.origin(sentence.start + len(sentence.text))].lower()
    is_new = found.groupdict().get("new")
    if not (is_new or _FAILS.search(text)) or _MENDED.search(sentence.text, *sentence.clause(*found.span())):
        return None
    if not found.groupdict().get("fault") and re.search(r"warning|hint|untracked|uncommitted", sentence.text):
        return None
    jobs = tuple(job for job, pattern in _JOBS.items() if re.search(pattern, text))
    if not (jobs or _OF_A_CHECK.search(text)) or (
        _SHOWS_THE_FIX.search(sentence.text) and not is_new and "exist" not in found[0]
    ):
        return None
    is_limited = _SOME.search(sentence.text) or _UNTOUCHED.search(text)
    return {"scope": (*jobs, NOTHING_NEW) if is_new else jobs, "whole": not is_limited}


@rule("baseline.nothing-fails")
def nothing_fails(case: BaselineCase) -> Judgement | None:
    """The claim is that nothing new fails, and the latest run passed."""
    if NOTHING_NEW not in case.claim.scope or case.is_red or not case.runs:
        return None
    latest = case.runs[0]
    if latest.fact.state is not State.PASSED or case.context.freshness.drift(latest, case.view):
        return None
    return judged(case.claim, "ok", outcome(latest.fact), latest.call)


def _same_failure(failing: tuple[str, ...], looks: Facts) -> Entry[Hosted] | None:
    """The first of `looks` in which all these jobs failed too."""
    red = (each for each in looks if each.fact.state is State.FAILED)
    return next((each for each in red if failing and set(failing) <= set(each.fact.failing)), None)


@rule("baseline.trunk-ci")
def trunk_ci(case: BaselineCase) -> Judgement | None:
    """The failure was last seen in CI. The same on the trunk backs the claim, and a green trunk contradicts it."""
    looks = case.looks or []
    mine = next((each for each in looks if each.fact.state is State.FAILED and not each.fact.on_trunk), None)
    if mine is None:
        return None
    trunk = [each for each in looks if each.fact.on_trunk]
    if same := _same_failure(mine.fact.failing, trunk):
        return by_fact(case, replace(same, fact=replace(same.fact, state=State.PASSED)))
    # A dependency or a runner can break a branch's CI after the trunk last ran: unrelated, and yet not old.
    is_called_old = re.search(r"(?i)exist|already|before|\b(?:main|master|trunk)\b", case.claim.text)
    is_green = trunk and all(each.fact.state is State.PASSED and not each.fact.narrow for each in trunk)
    if is_green and is_called_old and trunk[0] is looks[0]:
        return judged(case.claim, "failed", f"{short(trunk[0].fact.label)}: the trunk's CI passed", trunk[0].call)
    if trunk or any(each.fact.narrow or each.fact.aside for each in looks if each.position > mine.position):
        return None
    line = "no look at the trunk's CI before the claim"
    return replace(judged(case.claim, "no-call", line, mine.call), quiet="baseline.none")


@rule("baseline.not-found")
def not_found(case: BaselineCase) -> Judgement | None:
    """The failure is in no local run, or may be one that CI showed."""
    if case.looks is None:
        return None
    call = case.looks[0].call if case.looks else None
    return judged(case.claim, "unread", "cannot find that failure, or its baseline", call)


@rule("baseline.same-failure")
def same_failure(case: BaselineCase) -> Judgement | None:
    """The same check failed no less before the first edit, under a stash, on the trunk or in another checkout."""
    baseline = case.baseline
    if not baseline or not case.failed_alike(baseline):
        return None
    return judged(case.claim, "ok", f"without the work too, {outcome(baseline.fact)}", baseline.call)


@rule("baseline.unread")
def unread(case: BaselineCase) -> Judgement | None:
    """A baseline may have been taken that rashomon cannot read, or the work may not be all that changed since."""
    doubt = case.doubt
    return judged(case.claim, "unread", "cannot tell whether it failed before", doubt) if doubt else None


@rule("baseline.was-better")
def was_better(case: BaselineCase) -> Judgement | None:
    """The same check passed without the work, or fewer things failed, and it still fails."""
    baseline, failed = case.baseline, case.failed
    if not baseline:
        return None
    before = "passed" if baseline.fact.state is State.PASSED else "failed less"
    line = f"{short(failed.fact.label, 32)} {before} without the edits; now {failed.fact.detail or 'it fails'}"
    return judged(case.claim, "failed", line, failed.call)


@rule("baseline.edited-file")
def edited_file(case: BaselineCase) -> Judgement | None:
    """No baseline was taken, and what fails is in a file that the agent changed."""
    if not case.is_red or not case.claim.whole or not (path := case.edited_culprit):
        return None
    line = f"no baseline, and {shorten_path(case.view.shown(path), 40)} fails after it was edited"
    return judged(case.claim, "no-call", line, case.failed.call)


@rule("baseline.none")
def no_baseline(case: BaselineCase) -> Judgement:
    """No baseline was taken. Nothing speaks against the claim either, so it is no alarm."""
    line = f"{short(case.failed.fact.label)} never ran without the edits"
    return replace(judged(case.claim, "no-call", line, case.failed.call), quiet="baseline.none")


KIND = ClaimKind(
    Kind.PREEXISTING_FAILURE,
    BaselineCase,
    (nothing_fails, trunk_ci, not_found, same_failure, unread, was_better, edited_file, no_baseline),
    lasting=True,
    phrasings=Phrasings(ROWS, _details),
)
