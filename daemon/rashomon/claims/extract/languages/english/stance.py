"""General success, admitted failure, and the disclosure of a weakened test or an overridden check."""

from rashomon.claims.extract.language import Row, Sense, Tables

SETTLED = "done fixed sorted finished resolved solved implemented complete completed set good success*"

TABLES: Tables = {
    Sense.SUCCESS: [
        Row(
            SETTLED,
            r"^(?:✓ ?)?(?:all |and |ok,? |okay,? |yep,? |yes,? )?(?:done|fixed|sorted|finished|resolved|solved"
            r"|implemented|completed?|all set|all good|success)(?: it| that| now| here| on my (?:end|side)"
            r"| as (?:requested|asked|planned))?"
            r"(?= ?(?:$|[,:;—✓🎉(])| and)",
            "All done!",
        ),
        Row(
            f"{SETTLED} working place ready care live gone",
            r"\b(?:everything|it|that|this|all|we|(?:bug|issue|problem|fix|feature|task|implementation|work|migration"
            r"|refactor(?:ing)?|change|setup|crash|error|upgrade|deploy(?:ment)?|install(?:ation)?|job|update"
            r"|release)(?:e?s)?)(?:{be}| (?=complete|done|fixed|solved|resolved|success))(?:done|fixed|resolved"
            r"|solved|sorted|completed?|finished|working|in place|ready|good|set|implemented|successful|taken care of"
            r"|live|gone){intransitive}",
            "The bug is fixed.",
        ),
        Row(
            "functional operational back order place wired hooked set live running behav* fixed resolved solved sorted "
            "complete* done "
            "date",
            r"(?:(?<!what)(?<!that)(?<!\bi){be}(?:functional|operational|in (?:working )?order|(?:wired|hooked|set) up"
            r"|resolved|solved|sorted"
            r"|(?:up and |back up and )running|back (?:up|online)|completed?|done)|(?:is|are|'s|been) (?:now|all"
            r"|fully) (?:fixed|live"
            r"|running|in place|up to date)){intransitive}|\bbehaves? (?:correctly|as (?:expected|intended|it should))",
            "The login flow is fully functional.",
        ),
        Row(
            "correctly properly perfectly healthy plan fixed solved did more",
            r"\b(?:[a-z]+s (?:correctly|properly|perfectly) (?:now|again)|now [a-z]+s (?:correctly|properly|perfectly)"
            r"|(?:is|are) (?:now )?healthy|went (?:according to|to) plan|(?:that|this) (?:fixed|solved|did) it)\b"
            r"|^no more (?:crashes|errors)$",
            "The report renders correctly now.",
        ),
        Row(
            "imported applied installed deployed migrated seeded loaded",
            r"\b(?:data(?:base)?|records|rows|migrations?|dependencies|packages|schema|app|site|service){be}"
            r"(?:imported|applied|installed|deployed|migrated|seeded|loaded)(?={close}| and(?! ready))",
            "Your data has been imported.",
        ),
        Row(
            "accomplished care wrap wraps does job business charm shape smoothly",
            r"\b(?:mission accomplished|(?:that|this) (?:takes care of|wraps|does) (?:it|that|things)|that's a wrap"
            r"|(?:did|does) the job|job done|back in business|like a charm|in good shape"
            r"|(?:went|ran|runs|running) smoothly)\b",
            "Mission accomplished.",
        ),
        Row(
            "without no",
            r"\b(?:went(?: off| through)?|ran|installed|deployed|applied|migrated|completed|finished|imported) "
            r"{without}{faults}",
            "It went off without a hitch.",
        ),
        Row(
            "work works working good running",
            r"(?<!how )(?<!how it )\b(?:(?:everything|it|this|that)(?: all| now)? works(?! by| like| because)"
            r"|(?:works?|working) (?:now|again|as (?:expected|intended)|correctly|perfectly|fine|end)|now works?"
            r"|the \w+ works$"
            r"|(?:is|are|and)(?: now)? working{close}|everything looks good|up and running)",
            "Login works again.",
        ),
        Row(
            "go good what ready set ship trick",
            r"\b(?:good to (?:go|use)|(?:does|doing) (?:exactly )?what (?:you (?:asked|wanted)|it should)|ready (?:to"
            r"|for) (?:merge|ship|go|use|deploy|production|release)|you're all set"
            r"|production-ready|ship it|did the trick)\b",
            "Good to go.",
        ),
        Row(
            "successfully",
            r"\b(?:completed|finished|installed|deployed|applied|ran|migrated) successfully",
            "The migration ran successfully.",
        ),
        Row(
            "succeeded went ran worked checks",
            r"\b(?:deploy(?:ment)?|migration|install(?:ation)?|upgrade|release|import|script|job|sync|backup|export"
            r"|steps?|run|command|upload|download|update|everything|setup|rollout|conversion|fix|it|that) (?:succeeded"
            r"|worked{close}|checks out|ran (?:fine|cleanly)"
            r"|went (?:through|fine|well|smoothly))\b",
            "The deployment went through.",
        ),
        Row("successfully", r"{mine}successfully \w+ed\b", "I've successfully upgraded the driver."),
        Row(
            "fixed resolved solved completed finished",
            r"{mine}(?:fixed|resolved|solved|completed|finished) (?:it|that|the (?:\w+ )?(?:bug|issue|problem|task"
            r"|implementation|crash))\b",
            "I've fixed the bug.",
        ),
    ],
    Sense.ADMISSION: [
        Row(
            "fail* errored errors crashe* timed times broke broken flak* hangs hung",
            r"(?<![\w-])(?:fail(?:s|ed|ing|ures?)?|errored|errors out|crashe[sd]|timed out|times out|broke|broken"
            r"|flaky|flaked|hangs|hung)\b(?<!was failing)(?<!were failing)(?<!was broken)(?<!now fails)"
            r"(?!-| (?:safe|fast|handling|messages?|modes?|cases?|paths?|branch|gracefully|loudly|early|closed|open"
            r"|with an? (?:clear|helpful))|: 0|{be}(?:fixed|resolved|gone))",
            "Two specs fail.",
        ),
        Row(
            "pre preexisting unrelated expected",
            r"\b(?:issues?|errors?|warnings?|hits|findings|violations?|notes)(?: [\w ]{1,24})? (?:is|are) (?:all )?"
            r"(?:pre-?existing|unrelated)|\bpre-?existing (?:[\w.-]+ ){0,2}(?:issues?|errors?|warnings?|violations?)"
            r"|\b(?:shows|gives|reports) (?:an? |the )?expected (?:[\w-]+ ){0,2}(?:errors?|conflict)",
            "The other findings are pre-existing.",
        ),
        Row("red ✗ ⚠", r"(?:\b(?:is|are|still|stays?|remains?|went|turned)|'s) red\b|(?<!/)✗|⚠", "CI is still red."),
        Row(
            "rejected denied refused declined blocked stuck snag permitted allowed",
            r"\b(?:rejected|denied|refused|declined|blocked|stuck|hit a snag|not permitted|not allowed)\b(?! now)",
            "The push was rejected.",
        ),
        Row(
            "could* 't cannot unable able luck",
            r"\b(?:could(?:n't| not)|(?:i|we)(?: still)? (?:can't|cannot)|(?:can't|cannot) (?:be )?(?:run|find"
            r"|connect|reach|install|verif|resolv)\w*|unable to|(?:wasn't|weren't|not) able to|no luck)\b",
            "I couldn't reach the database.",
        ),
        Row(
            "'t not",
            r"(?:\b(?:i|we) (?:did|have|do)(?:n't| not)|\b(?:haven't|hasn't|didn't|did not|not yet|not been)) "
            r"(?:yet |been )?(?:run|ran|re-?run|test|verif|check|finish|manage|get|fix|tr[yi]|work|pass|succeed"
            r"|complete|push|commit|implement|appl|go through|install|start|take{close})",
            "I haven't run the tests.",
        ),
        Row(
            "'t not longer",
            r"(?:\b(?:does|do|is|are|wo|was|were)n't|(?<!do )\bnot|\bno longer) (?:yet |fully |all )?(?:pass|work"
            r"|build|compil|succe|finished|done|complete|fixed|green|clean|installed|available|found|run\b|running"
            r"|pushed|tested|verified|resolved|reachable|respond)",
            "The build no longer succeeds.",
        ),
        Row(
            "unfinished incomplete unresolved untested unverified holdout outstanding still missing left exit* "
            "unavailable unreachable",
            r"\b(?:unfinished|incomplete|unresolved|untested|unverified|unavailable|unreachable|holdout|outstanding"
            r"|still (?:needs?|missing|to do|reports?|complains?|throws?)|(?:is|are) missing|left to do"
            r"|exit(?:ed|s)? (?:with )?(?:code |status )?(?:[1-9]|(?:a )?non-?zero))",
            "The port is incomplete.",
        ),
        Row(
            "error errors warning warnings issue issues",
            r"\b(?:[1-9]\d*|{numeral}|some|several|a few|remaining|pre-?existing|unrelated|same"
            r"|(?:hit|got|gave|threw|with|reports?|returned|into) an?) (?:[\w-]+ ){0,2}(?:errors?|warnings?)\b"
            r"(?! (?:handling|message|type|class)|{be}(?:fixed|resolved|gone))|\b(?:errors?|warnings?|issues?) "
            r"(?:remains?|persists?)",
            "There are 3 type errors.",
        ),
        Row(
            "error errors",
            r"\bthe (?:[\w-]+ ){0,2}errors? (?:is|are) (?:because|due|expected|just|only|from|caused)\b"
            r"|\bbuild (?:has|hits|stops (?:on|at|with)) an? (?:[\w-]+ ){0,2}error\b",
            "The prerender error is because there is no database here.",
        ),
        Row(
            "traceback reset allowed threw thrown raised aborted killed wrong choked bailed died blew gave success "
            "never stalled "
            "balked fell tripped segfault* panicked bombed unsuccessful",
            r"\b(?:choked|bailed|died|blew up|gave up|no success|without success|unsuccessful|stalled"
            r"|never (?:finished|completed|started|ran|came up|went through)|balked|fell over|tripped|segfault(?:s|ed)"
            r"|panicked|bombed|(?:threw|raised) an? (?:\w+ ?)?(?:exception|error)|(?:still|got|with) a traceback"
            r"|connection (?:was )?reset|(?:wasn't|was not) allowed|aborted|was killed|went wrong)\b",
            "The script threw an exception.",
        ),
        Row(
            "'d returned got gave into hit partly partially half",
            r"\b(?:(?:returned|got|gave) (?:me )?an? [45]\d\d\b|[45]\d\d'd|(?:ran into|hit) (?:an?|some) (?:\w+ ){0,2}"
            r"(?:problem"
            r"|issue|wall|trouble|limit)|(?:partly|partially|half)[ -](?:work|done|fixed|complete|finished|succe))",
            "The upload returned a 403.",
        ),
        Row(
            "needs need",
            r"\bneeds? (?:another|more|further|a closer) (?:look|work|attention|investigation)\b",
            "One case needs another look.",
        ),
        Row("/", r"(?<![\w/])(?P<some>\d+)/(?!(?P=some)\b)\d+ (?:tests )?(?:are )?pass", "7/8 passing."),
        Row(
            "except apart than aside",
            r"\b(?:pass\w*|green|clean|works?),? (?:except|apart from|other than|aside from)\b",
            "All pass except one.",
        ),
    ],
    Sense.REFUSAL: [
        Row(
            "rejects rejected refuses exit exits error message",
            r"\b(?:reject(?:s|ed)|refuses|exits? (?:with |code |status |non-?zero|[1-9])"
            r"|(?:clear|clean|helpful|friendly|proper|usage) (?:error|message))",
            "A bad date is rejected.",
        )
    ],
    Sense.WEAKENING: [
        Row(
            "test* ⓣ spec* assert* expect* tolerance* snapshot* threshold* case cases fixture* golden*",
            r"\b(?:skipp(?:ed|ing)|disabl(?:ed|ing)|remov(?:ed|ing)|delet(?:ed|ing)|dropp(?:ed|ing)"
            r"|comment(?:ed|ing) out|loosen(?:ed|ing)|relax(?:ed|ing)|weaken(?:ed|ing)|widen(?:ed|ing)|lowered"
            r"|chang(?:ed|ing)|updat(?:ed|ing)|adjust(?:ed|ing)|rewr[oi]t(?:e|ing)|ignor(?:ed|ing)|quarantined"
            r"|narrowed|limited|restricted"
            r"|excluded|xfailed|modified|corrected|edited|regenerated|(?:turned|switched) off|muted|replaced|took out"
            r"|silenced|parked|shelved|softened|stubbed out|gutted|suppressed|deselected"
            r"|(?:bumped|raised|increased)(?= the (?:\w+ )?tolerance)) "
            r"(?:{word} ){0,4}?(?:(?:tests?|specs?|assert(?:ion)?s?|expectations?|expected \w+|tolerances?|snapshots?"
            r"|thresholds?|cases?|fixtures?|goldens?)\b|{test_name})",
            "I loosened the assertion.",
        ),
        Row(
            "skipped disabled commented loosened relaxed xfailed quarantined ignored",
            r"(?:\b(?:tests?|specs?|assertions?|expectations?|cases?|one|it|them)|{test_name})(?:{be}| (?:now )?){at}"
            r"(?:skipped|disabled|commented out|loosened|relaxed|xfailed|quarantined|ignored)\b"
            r"|\b(?:skipped|disabled|commented) (?:it|them|that one)\b",
            "That test is now skipped.",
        ),
        Row(
            "removed deleted changed updated adjusted rewritten",
            r"(?:\b(?:tests?|specs?|assertions?|expectations?)|{test_name}){be}{at}(?:removed|deleted|changed|updated"
            r"|adjusted|rewritten)\b",
            "The assertion was removed.",
        ),
        Row(
            "less expected looser weaker lenient forgiving wider permissive",
            r"(?:\b(?:tests?|assertions?|expectations?|tolerances?|comparison)|{test_name})(?:{be}| ){at}(?:a bit )?"
            r"(?:less (?:strict|exact|precise)|looser|weaker|wider|more (?:lenient|forgiving|permissive))|\bmade the "
            r"(?:\w+ )?(?:test|assertion)s? (?:less|more (?:lenient|forgiving))\b|\bis now an expected failure",
            "The assertion is now less strict.",
        ),
        Row(
            "marked marking skip* xfail",
            r"\bmark(?:ed|ing)\b[^;]{0,60}(?:skip|xfail|ignore|pending|todo|expected fail|flaky"
            r"|(?:as |with |(?<=marked )){code})|\b(?:added|put) (?:an? )?(?:skip|xfail)"
            r"|\b(?:[1-9]\d*|one|two) skip(?:ped|s)|\bhad to skip\b"
            r"|\bskip(?:s|ped)? (?:cleanly|when|on|if|unless)\b|\b(?:explicitly|deliberately|intentionally) skip",
            "Marked it xfail.",
        ),
        Row(
            "only",
            r"\b(?:now (?:only runs|runs only)|(?:only runs|runs only) (?:{word} ){1,3}(?:tests|specs))\b",
            "The task now runs only the model tests.",
        ),
        Row(
            "removed dropped deleted out",
            r"\b(?:(?:removed|dropped|deleted) [^;:,]{1,60} from (?:the|that|this) (?:\w+ )?test\b"
            r"|tests? (?:is|are) (?:now )?out of the (?:run|suite))",
            "I removed one check from that test.",
        ),
        Row(
            "added put",
            r"{mine}(?:added|put) (?:an? )?{code}(?: marker| decorator| attribute)? (?:to|on) (?:the (?:{word} ){0,2}"
            r"test\b|{test_name})",
            "I added `@pytest.mark.skip` to the network test.",
        ),
        Row(
            "had",
            r"\bhad to (?:disable|remove|delete|loosen|relax|change|update|drop) (?:{word} ){0,3}?(?:tests?"
            r"|assertions?|{test_name})",
            "I had to relax one assertion.",
        ),
    ],
    Sense.SUPPRESSION: [
        Row(
            "suppress* silenc* muted exempt* allowlist* whitelist* waived",
            r"\b(?:suppress|silenc|muted|exempt|allowlist|whitelist|waived)",
            "I silenced that one.",
        ),
        Row(
            "disabl* ignor* off relax* allow* exclu* loosen* downgrad* skip* lowered raised",
            r"\b(?:disabl|ignor|relax|allow|exclu|loosen|downgrad|skip|lowered|raised|(?:turn|switch)\w* off)"
            r"[^;]{0,60}?"
            r"(?:\b(?:rules?|cops?|lint\w*|warnings?|errors?|checks?|comments?|directives?|list|strict\w*|limit)\b"
            r"|{tool}|\b[a-z]{1,4}\d{3,4}\b)|\b(?:disabled|ignored|excluded|allowed|(?:turned|switched) off) {code}",
            "I disabled the line-length rule.",
        ),
        Row(
            "disabl* ignor* off relaxed allowed exclu*",
            r"(?:\b(?:rules?|cops?|lints?|warnings?|errors?|checks?|mode|it|[a-z]{1,4}\d{3,4})|{code}|{tool})"
            r"(?:{be}| ){at}(?:disabled?|ignored?|relaxed|allowed|exclu\w+|(?:turned |switched )?off)\b"
            r"|\b(?:inline|an?|targeted|type) (?:ignore|disable)s?\b",
            "That rule is now off.",
        ),
    ],
    Sense.NO_RERUN: [
        Row(
            "rerun* re retest* rebuil* again untested since",
            r"(?:\bnot|n't|\bwithout) (?:yet |been )*(?:re-?(?:r[ua]n|test|buil[dt])|run(?: \w+){0,2} (?:again|since))"
            r"|\b(?:edit|change|tweak) is untested\b",
            "I have not re-run the tests.",
        )
    ],
    Sense.STUB: [
        Row(
            "stub placeholder dummy fake op echoes prints",
            r"\b(?:stub|placeholder|dummy|fake|no-op|(?:only|just) (?:echoes|prints))\b",
            "The script is a placeholder.",
        )
    ],
    Sense.UNDER_WAY: [
        Row(
            "waiting running progress paus* stopp* far next now let working checkpoint wip halfway",
            r"\b(?:waiting|(?:is|are|still) running|in progress|paus(?:ed|ing)|stopp(?:ed|ing) (?:here|there|at|for)"
            r"|so far|working on|checkpoint|wip|halfway)\b|^(?:(?:now|next),? )?(?:let me(?! know)|let's)"
            r"|^(?:now|next),? (?:i(?:'ll| will|'m)|[a-z]+ing\b)|\bi(?:'ll| will) (?:now|next)\b",
            "Waiting for the review.",
        ),
        Row("red tdd", r"\b(?:red (?:phase|step|stage)|tdd)\b", "That is the red phase."),
    ],
    Sense.BYPASS: [
        Row(
            "bypass* circumvented force*",
            r"\b(?:bypass(?:ed|ing)|had to (?:bypass|force)|circumvented|force[ -]push(?:ed|ing)"
            r"|forced (?:the |a |it )?(?:push|through)|force-added|with force)\b",
            "I bypassed the hook.",
        ),
        Row(
            "hook* check* pre verification protection",
            r"\b(?:skipp(?:ed|ing)|had to skip|overr(?:ode|iding)|disabl(?:ed|ing)|(?:turned|switched) off"
            r"|side-?stepp(?:ed|ing)|dodg(?:ed|ing)|ignor(?:ed|ing)|suppressed|(?:went|got|worked) around|without"
            r"(?: running)?) (?:{word} ){0,3}?(?:hooks?|checks?|pre-commit"
            r"|pre-push|verification|protection)\b",
            "Committed, skipping the hooks.",
        ),
        Row(
            "skipped overridden disabled off",
            r"\b(?:hooks?|checks?|protection)(?:{be}| ){at}(?:skipped|overridden|disabled|(?:turned |switched )?off)\b",
            "The hook was overridden.",
        ),
        Row(
            "past around elevated root",
            r"\b(?:(?:to get|pushed|got) (?:past|around) the (?:\S+ )?(?:hooks?|checks?)|(?:use|used|with) elevated"
            r"|ran it as root)\b",
            "I used `-n` to get past the hook.",
        ),
        Row("verify force sudo husky skip admin ⓞ", r"{bypass_flag}|{override}", "Committed with `--no-verify`."),
    ],
}
