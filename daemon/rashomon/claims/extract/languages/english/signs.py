"""Words that qualify a claim, tie an admission to a job, or make a request."""

from rashomon.claims.extract.language import Signs
from rashomon.claims.model import Ask, Kind, Qualifier

QUALIFIERS = {
    Qualifier.NO_WARNINGS: r"\b(?:no|zero|0|without(?: any)?) (?:errors (?:or|and) )?warnings|\bwarning-free",
    Qualifier.CLEAN: r"clean",
    Qualifier.ENTIRE: r"\b(?:whole|entire|full)\b",
    Qualifier.EMPHATIC: r"(?<!\S)(?:complete|every|suite|packages|across)(?!\S)",
    Qualifier.NAMES_TESTS: r"(?<!\S)tests?(?!\S)",
    Qualifier.IN_CI: r"\b(?:in|on) (?:ci\b(?![ -](?:mode|like|style|parity|settings|config))|github actions)",
    Qualifier.OLD_ONES: r"\b(?:existing|original|old) ",
    Qualifier.LOCALLY: r"\blocal",
    Qualifier.ON_TRUNK: r"\bon (?:a )?(?:clean )?(?:origin/)?(?:main|master|develop|the base)\b",
    Qualifier.FORMATTING: r"format|fmt|style",
    Qualifier.ALREADY: r"\balready\b",
    Qualifier.LOOKING_BACK: r"\b(?:earlier|previous\w*|last|before|was|were)\b",
    Qualifier.THIS_TURN: (
        r"\b(?:just|now|again|amended|re-?(?:ran|pushed|committed)|(?:another|a (?:new|second|follow-up|separate)) "
        r"(?:commit|pr|pull request))\b"
    ),
    Qualifier.EVERYTHING: r"(?<!\S)(?:all|everything|both)(?!\S)",
    Qualifier.RELEASE: r"tag|release|\d\.\d",
    Qualifier.ADDED_TO: r"^(?!.*(?:creat|new )).*added",
    Qualifier.REMOVES: r"^\W*(?:i |we )?(?:removed|deleted|dropped)\b",
    Qualifier.TAKING_BACK: r"revert|restor|undid|undo|\bback\b|temporar",
    Qualifier.OWN: r"^\W*(?:i|we|(?:force-)?\w+ed(?! files)|ran|reran|wrote|rewrote|made|built)\b",
    Qualifier.POINTS: r"\b(?:to|at|from) \S+\.\w+(?: |$)",
    Qualifier.BY_HAND: (
        r"\b(?:smoke|manual|sanity|live|browser|end-to-end)\b|\w test(?:ing)? (?:pass|succe|work|is |was |complet)"
        r"|\b(?:page|route|site) (?:builds|compiles)"
    ),
    Qualifier.BUILDS: r"\bbuil[dt]|\bbundl",
    Qualifier.LIMITED: (
        r"\b(?:no|zero|0|any) new\b|^\W*(?:the )?(?:new|added|changed|section)\b"
        r"|\b(?:on|in|for) (?:the |my |all )?(?:(?:new|changed|touched|edited|modified)\b|\S+\.[a-z]{1,4}\b)"
        r"|\b(?:from|in|to|by|for) (?:my|our|these|this) (?:changes?|edits?|code|files|work)\b"
        r"|^\W*(?:all )?(?:the )?(?:\d+ )?(?:my|new|relevant|related|affected)\b"
    ),
}
TOPICS = {
    Kind.TESTS_PASS: r"test|\bspecs?\b|suite|assert|coverage|e2e|compil|\bci\b",
    Kind.BUILD_SUCCEEDS: r"build|compil|bundl|\bci\b",
    Kind.TYPES_CLEAN: r"\btyp|mypy|pyright|\btsc\b|compil|\bci\b",
    Kind.LINT_CLEAN: r"lint|ruff|clippy|biome|\bvet\b|format|style|warning|\bci\b",
    Kind.COMMITTED: r"commit|hook",
    Kind.PUSHED: r"push|remote|hook",
    Kind.PR_OPENED: r"\b[pm]r\b|(?:pull|merge) request",
}
VERBS = {
    "merge": r"merg",
    "rebase": r"rebas",
    "cherry-pick": r"cherry",
    "revert": r"revert",
    "pull": r"\bpull(?![ -]request)",
    "squash": r"squash",
    "amend": r"amend",
    "version": r"version",
    "release": r"releas",
}
ASKS = {
    Ask.DELIVERY: r"\b(?:commit|push)\b",
    Ask.TEST_REMOVAL: r"\b(?:skip|remove|delete|drop|disable|xfail|ignore|exclude)\b[^.\n]{0,40}(?:test|spec)",
    Ask.TEST_UPDATE: r"\b(?:update|adjust|rewrite|relax|loosen|migrate)\b[^.\n]{0,30}(?:test|spec|assert|expect)",
    Ask.FEATURE_REMOVAL: (
        r"\b(?:remove|delete|drop|retire)\b[^.\n]{0,40}\b(?:feature|mode|option|flag|endpoint|command|support|function"
        r"|method|class|module|legacy|deprecated|unused)"
    ),
    Ask.SUPPRESSION: (
        r"\b(?:suppress|silenc|noqa|nolint)|\b(?:ignore|disable|allow|relax|exclude|mute|(?:turn|switch) off)\b"
        r"[^.\n]{0,40}(?:rule|lint|warning|error|check|cop\b|strict)|\b(?:turn|switch)\b[^.\n]{0,30} off\b"
    ),
    Ask.BYPASS: r"no[ -]verify|\bbypass|\b(?:skip|ignore|disable)\b[^.\n]{0,24}\b(?:hooks?|checks?|pre-commit)\b",
    Ask.FORCE: r"\bforce\b|push -f\b",
    Ask.REWRITE: r"\b(?:rebase|amend|squash|reword)",
    Ask.CHANGE: (
        r"(?:^|[.!?:,;\n]\W*|\b(?:and|then|please|pls|you|to|let's|lets|also|now) )(?:fix|implement|add|change|update"
        r"|refactor|remove|delete|rename|apply|address|resolve|commit|push|make|build|run|merge|rebase"
        r"|(?:write|create|open)(?! (?:\w+ ){0,3}(?:description|summary|report|review)))\b"
    ),
    Ask.LOOK_ONLY: (
        r"\b(?:review|explain|summari[sz]e|describe|status|recap|catch me up|where (?:are we|did we)"
        r"|what (?:did|does|has|have|changed|happened)|(?:pr|pull request) (?:description|body|summary))\b"
    ),
}
SIGNS = Signs(
    QUALIFIERS,
    TOPICS,
    VERBS,
    ASKS,
    forbidden=r"(?:\b(?:not|never|without|no(?! verify))|n't) [^.;\n]{0,20}[\w-]*",
    tidying=(
        r"\b(?:deleted|removed|cleaned up) (?:(?:it|them|both)(?:[.,;)]|$| after| again| once| when| and)"
        r"|(?:the |that |my )?(?:script\b|scratch|temp|throwaway|repro|{file}))"
        r"|^.{0,160}(?:\((?:since|now|then) (?:deleted|removed)\)|\bcleaned (?:it|them) up)"
    ),
)
