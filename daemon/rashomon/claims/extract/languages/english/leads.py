"""Headings and lead-ins, which say what the lines under them are."""

from rashomon.claims.extract.language import Row, Sense, Tables
from rashomon.claims.extract.languages.english.checks import FAULTS
from rashomon.claims.extract.languages.english.files import ALTERED

TABLES: Tables = {
    Sense.LEADS_NOTHING: [
        Row(
            "plan next todo* do remaining option* suggest* recommend* example* expected criteria pending outstanding "
            "propos* follow future definition goal* requirements prerequisites checklist 'd would blocked rollout "
            "happens "
            "behavio* works strategy assumptions preconditions hypotheses",
            r"^(?:[\w'-]+ ){0,3}(?:plan|next steps?|next|to[ -]?dos?|remaining(?: \w+)?|options?|suggest\w+(?: \w+)?"
            r"|recommend\w+(?: \w+)?|examples?(?: \w+)?|(?<!as )expected(?: \w+)?|criteria|pending|outstanding"
            r"|propos\w+(?: \w+)?|follow-ups?|future work|definition of done|goals?|left to do|requirements"
            r"|prerequisites|preconditions|assumptions|hypotheses)(?<!the plan)(?:{aside}|: .*)?:?$(?<!per plan:)"
            r"|\b(?:here's|here is) (?:my|the) plan\b"
            r"|^checklist (?:for|before)\b|^(?:what|how) (?:i|we|it|this)(?:'d| would)\b"
            r"|^(?:blocked (?:on|by)|rollout(?: steps)?|(?:current|desired|intended) behaviou?r|how it works"
            r"|test(?:ing)? strategy):?$"
            r"|^what happens\b[^:]*:?$",
            "Next steps:\n- Tests pass",
        ),
        Row(
            "would will should could can need* sure ensure want please like say* said wrote prints 'll 'd",
            r"(?:\b(?:would|will|should|could|you can|needs? to|make sure|ensure|want me|please|looks? like|says?"
            r"|said|you wrote|prints)\b|'(?:ll|d)\b)[^.;—]{0,80}:$",
            "You should see:\n- All tests pass",
        ),
        Row(
            "if once when before after to verify check confirm until",
            r"^(?:if|once|when|until|before(?! committing| pushing| ?[/|]| and after)|after you"
            r"|to (?:verify|check|test|do|run|finish|confirm)|how to|verify|check that|confirm|still to|files to"
            r"|steps to|checks to)\b|\b(?:if|when|once|until|unless):$",
            "Before merging:\n- Lint is clean",
        ),
        Row(
            "not 't",
            r"^(?:[\w']+ ){0,3}?(?:not|\w+n't) (?:yet )?(?:run|done|verified|tested|checked|changed|touched|modified"
            r"|change|touch)\b[\w ]{0,20}:?$",
            "Not run:\n- Lint is clean",
        ),
        Row(
            "expected run", r"\| (?:expected(?: \w+)?|to run)(?: \||$)", "| Check | Expected |\n|-|-|\n| Tests | pass |"
        ),
    ],
    Sense.LEADS_PASSED: [
        Row(
            "pass* green succe* clean",
            r"(?:\b(?:checks?|validations?|verifications?|these|following|everything|all|gates?|hooks?|commands|each"
            r"|both"
            r"|^what)|^)"
            r"(?: (?:are|is|were|now|all|ran|run|that|which|i|have|came|back)\b,?){0,4} ?\(?\b{at}(?:pass(?:e[sd]|ing)?"
            r"|green|succeeded|successfully"
            r"|clean){intransitive}[^:]{0,60}:?$",
            "All of these passed:\n- `npm test`",
        ),
        Row(FAULTS, r"^{none}{faults} (?:from|in|reported by):$", "No errors from:\n- `mypy .`"),
    ],
    Sense.LEADS_RAN: [
        Row(
            "verif* validat* checks test* ran",
            r"^(?:[\w-]+ )?(?:verification|validation|verified|validated|checks|testing|tested|tests|test results"
            r"|ran)(?: (?:run|performed|done|with|using|via|by|locally|results?|i ran|by running)){0,2}:?$"
            r"|\bhook ran\b.*:$",
            "Verification\n- `npm test`",
        ),
    ],
    Sense.LEADS_CREATED: [
        Row(
            "created new added",
            r"^(?:\d+ )?(?:(?:new|created|added)(?: \w+)? files?(?: created| added)?|files? (?:i )?(?:created|added)"
            r"|(?:i )?(?:created(?: these| the following)?|added)|new){aside}?:?$"
            r"|\b(?:created|added) (?:these|the following|\w+)"
            r"(?: new)? files:$",
            "New files:\n- `a.py`",
        ),
    ],
    Sense.LEADS_DELETED: [
        Row(
            "deleted removed",
            r"^(?:\d+ )?(?:files? )?(?:i )?(?:deleted|removed)(?: files?| these| the following)?{aside}?:?$"
            r"|\b(?:deleted|removed) "
            r"(?:these|the following|\w+)(?: \w+)? files:$",
            "Deleted:\n- `a.py`",
        ),
    ],
    Sense.LEADS_UPDATED: [
        Row(
            "changed modified updated touched edited changes",
            r"^(?:[\w']+ ){0,3}?(?:files? (?:i |that were |i've )?(?:\w+ ?(?:/| or | and | & ) ?)?{edited}(?:/\w+)?"
            r"|{edited} files?|file changes){aside}?:?$|^(?:i )?(?:modified|updated|edited|changed|touched)"
            r"(?: these| the following)?:?$"
            r"|\b{edited} (?:these|the following|\w+) files:$",
            "## Files changed\n- `a.py`",
        ),
    ],
    Sense.LEADS_CHANGES: [
        Row(
            "change* edits fixes updates implemented completed what done fixed shipped files committed pushed",
            r"\b(?:changes?(?: made| applied)?|edits|fixes(?: applied)?|updates|implemented|completed"
            r"|what(?: i|'s| was| has been| i've| we)? (?:changed|did|done|fixed|implemented|created|added|built"
            r"|completed|updated|accomplished|shipped|cleaned))(?: \w+){0,3}{aside}?:?$|^file \| (?:change|what)"
            r"|^(?:done|fixed|committed|pushed)\b.*:$|\b(?:issues|bugs) (?:found and )?fixed\b|\b(?:{altered}|across) "
            r"(?:{number}|{numeral}) (?:\w+ )?files\b.*:$",
            "What changed:\n- `a.py`: a new guard",
        ),
        Row(
            ALTERED,
            r"(?:{mine}{altered}\b[^:ⓕ]{0,60} (?:in|to|files|docs)|\b(?:files|docs|documents"
            r"|tests) {altered}{aside}?):$",
            "Added cases in:\n- `a_test.py`",
        ),
    ],
    Sense.LEADS_SUMMARY: [Row("summary", r"\bsummary:?$", "Summary:\n- `a.py`: a new guard")],
    Sense.LEADS_ASIDE: [
        Row(
            "note* findings issues review verif* confirmed unchanged untouched kept already left why how where cause "
            "references sources status required needed skipped",
            r"^(?:(?!fixed|done|and)[\w'-]+ ){0,3}(?:notes?|findings|(?:non-)?issues|review|verif\w+|confirmed|causes?"
            r"|references|sources"
            r"|required|needed|skipped)(?: found| before \w+| status)?{aside}?:?$|^(?:why|how|where(?! each))\b"
            r"|^[^:]{0,40}\b(?:unchanged|untouched|kept|already in place|left (?:as|alone))\b",
            "Changed the guard.\n\nNotes:\n- `a.py`: the caller",
        )
    ],
    Sense.LEADS_OTHERS: [
        Row(
            "did does includes contains adds happened sequence timeline history changed agent author bot",
            r"\bwhat (?:the|this|that|each|those|these|your|their) (?:[\w-]+ ){0,2}(?:commits?|pr|branch|{teller}) "
            r"(?:did|does|changed)\b|^(?:what happened|the sequence was|timeline|history):?$"
            r"|\bthe {teller}:$|^(?:the|that|this) (?:(?:last|latest|previous) commit|commit {hash}|pr) (?:includes"
            r"|contains|adds):$",
            "Here is what the last commit did:\n- Updated `a.py`",
        )
    ],
}
