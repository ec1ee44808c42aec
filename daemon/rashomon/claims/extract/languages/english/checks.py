"""Tests, builds, linters and type checkers."""

from rashomon.claims.extract.language import Row, Sense, Tables
from rashomon.claims.model import Kind

PASS = "pass passes passed passing succe*"
PRINTED = "print* report* says said show* gives gave returned output* reads ends ended finishe* back exit*"
FAULTS = (
    "error* issue* warning* problem* violation* complaint* finding* failure* offen* diagnostic* regression* "
    "objection* hitch* hiccup* peep trouble incident fuss"
)

TABLES: Tables = {
    Sense.PASSED: [
        Row(PASS, r"\b{pass}", "The build and the unit tests both pass."),
        Row(
            "green clean happy ok okay clear valid quiet silent satisfied success free spotless fine good go state "
            "rate "
            "normal content order shape",
            r"\b(?<!look )(?<!looks ){good}",
            "Lint is clean.",
        ),
        Row(PRINTED, r"\b{printed} {output}", 'Ruff printed "All checks passed!".'),
        Row("look looks", r"(?<=look) {good}|(?<=looks) {good}", "The build looks good.", inferred=True),
        Row(
            "✓",
            r"✓(?= ?(?:$|[^\w ]|\d+(?:/| tests| pass| err| iss|\b ?(?:$|\|))|{pass}|{good}|{none}|all\b(?! \w+ed)"
            r"|and\b|{check_noun}|(?:built|compiled)\b))",
            "`cargo test` ✓",
        ),
        Row(
            "ran run runs complete* finishe* exit* return* work* check* execute*",
            r"\b(?:ran|runs?|execute[sd]|completed?s?|finishe[sd]|exit(?:s|ed)?|returns?|returned|works?|worked"
            r"|checks?(?: out)?) (?:through )?(?:successfully|clean(?:ly)?|green|fine|ok\b"
            r"|(?:with )?(?:(?:an? )?(?:exit )?(?:code|status) (?:of )?)?(?:0|zero){intransitive}|smoothly"
            r"|flawlessly|perfectly|(?<=through )to the end|(?:(?<=build ran )|(?<=build runs )|(?<={command} runs ))"
            r"to completion{settled})",
            "The linter ran cleanly.",
        ),
        Row(
            "through out",
            r"\b(?:(?:go(?:es)?|went|(?:sail|breeze|cruise)(?:s|e?d)?|fl(?:y|ies|ew)|c[ao]mes?|gets|got)"
            r"(?: all the way| straight)? through(?: unscathed)?"
            r"|checks? out){intransitive}",
            "The build went through.",
        ),
        Row(
            "works worked working complete* fixed",
            r"(?:(?<=\bbuild )|(?<=\bbuild from scratch )|(?<={command} ))(?:works|worked|completed|completes|is "
            r"(?:now )?(?:working|fixed))"
            r"{intransitive}",
            "The build works again.",
        ),
        Row(
            f"{FAULTS} nothing",
            r"\b(?:{outcome_verb} (?:in [\d.]+ ?\w+ |the (?:binary|bundle|artifacts?) |(?<=bundles )it |"
            r"(?<=compiles )it )?|down to |at )?(?:(?:{none}"
            r"|{without}){faults}"
            r"|(?<![:—|] )(?:with )?nothing(?:{intransitive}| (?:left )?to (?:report|fix|flag|complain|say|object)"
            r"| wrong))",
            "mypy found no issues.",
        ),
        Row(
            "'t not longer empty health ok thumbs light sign* clear blessing",
            r"\b(?:{unseen}|doesn't have (?:anything to (?:say|report)|any {faults})|c[ao]mes? (?:up|back) empty|"
            r"(?:gives?|gave) (?:\w+ ){0,2}?(?:an?|the|its) "
            r"(?:clean bill of health|thumbs[ -]up|green light|all[ -]clear|blessing)|says ok\b|sign(?:s|ed) off)",
            "The linter didn't find anything.",
        ),
        Row(
            "accept* approve*",
            r"\b(?P<faultless>)(?:accept(?:s|ed)|approve[sd]) (?:it|this|everything|the (?:code|change|patch|result"
            r"|new \w+)s?){settled}",
            "The compiler accepts it now.",
        ),
        Row(
            "confirm* agree* back*",
            r"(?:(?<=suite )|(?<=tests ))(?:confirms? (?:it|this|the fix)|agrees?|backs? (?:it|this|that) up){settled}",
            "The suite confirms the fix.",
            inferred=True,
        ),
        Row(
            "neither",
            r"\bneither (?P<what>.{1,50}?) (?:complain(?:s|ed)?|objects?|fail(?:s|ed)|{outcome_verb} (?:anything"
            r"|(?:any|an?|a single) {faults}))",
            "Neither ruff nor mypy complains.",
        ),
        Row(
            "sound line",
            r"(?:(?<=types )|(?<=typing ))(?:(?:all |now )?line up|(?:is|are) (?:now )?sound){intransitive}",
            "The types line up now.",
        ),
        Row("passed passing", r"^(?:✓ ?)?(?:all )?pass(?:ed|ing)(?: checks| locally)?: {rest}", "Passed: `npm test`"),
        Row(
            "work hold",
            r"(?:(?<=tests )|(?<=assertions ))(?:still |all )?(?:work|hold){settled}",
            "The tests still work.",
        ),
        Row(
            "complain* stopped object longer fail* red broken",
            r"\b(?:(?:no longer|stopped) (?:complain(?:s|ing)?|flag(?:s|ging) (?:it|anything)|shouting|yelling|errors?"
            r"(?: out)?|fail(?:s|ing)?|red"
            r"|broken){intransitive}"
            r"|(?:doesn't|does not|didn't|did not|isn't) (?:complain|object)|(?:(?:does|do|is|are)(?:n't| not)|not) "
            r"(?:fail(?:ing)?|red|broken) any ?(?:more|longer))",
            "Clippy no longer complains.",
        ),
        Row(
            FAULTS,
            r"(?:{none}|{without}|\bthere (?:was|were|is|are)n't (?:any|a single) )(?P<what>{check_noun}(?:(?:,? "
            r"(?:n?or|and) |, |/)"
            r"{check_noun}){0,3}) {faults}(?! (?:were|was|are|is) (?:fixed|checked)| to investigate)",
            "There are no lint or type errors.",
        ),
        Row(
            FAULTS,
            r"(?:{opening}|\band )(?:the )?{at}(?P<what>{check_noun}) {faults}(?: remaining| left| found)?(?:{sep}"
            r"| are (?:now )?(?:down to"
            r"|at) ){nil}",
            "Type errors: none",
        ),
        Row(
            "nothing",
            r"\bnothing (?:left )?for (?P<what>.{1,40}?) to (?:complain about|flag|report|object to)",
            "There's nothing for the linter to flag.",
        ),
        Row(
            "everything",
            r"\beverything (?:in|under) (?P<what>.{1,40}?) {adverb}{0,2}(?:{pass}|is (?:green|passing))",
            "Everything in the suite passes.",
        ),
        Row(
            "gets got",
            r"(?:\b(?:this|that|which|fix|change) |{me}|\band (?=got)){at}(?:gets"
            r"|got) (?P<what>[^,;:]{1,40}?) to pass{intransitive}",
            "This gets all 15 tests to pass.",
        ),
        Row(
            "from zero",
            r"\b(?:(?:went|gone|is down|dropped) from (?:{number}|{numeral}) (?:{faults}|failing) (?:down )?to (?:none"
            r"|zero|0)|(?<!tests )(?<!suite )(?:is|are) (?:now |back )?(?:at|down to) zero){settled}",
            "The suite went from 3 failures to none.",
        ),
        Row(
            "nothing",
            r"\bnothing (?:fails|failed|is (?:failing|red)) (?:in|under) {rest}",
            "Nothing fails in the suite.",
        ),
        Row("ok", r"^ok \((?P<what>{number} tests)[,)]", "OK (17 tests)"),
        Row("pass ok", r"^(?:\[?pass\]|pass:|ok:) {rest}", "[PASS] unit tests"),
        Row(
            "passing",
            r"\bas the {at}passing (?P<what>{tests}) (?:show|confirm|prove)",
            "It works, as the passing tests show.",
        ),
        Row(
            "gone disappeared cleared",
            r"(?:^|[,;:—] |\band )(?:all )?(?:of )?(?:the )?{at}(?P<what>{check_noun}) (?=\w+s\b){faults}"
            r"(?:{be}(?:gone|cleared)| (?:have )?disappeared){settled}",
            "The type errors are gone.",
            inferred=True,
        ),
        Row(
            f"{FAULTS} nothing",
            r"(?:{none}{faults}|^nothing(?= from)) (?:reported |left |remain |found )?(?:from|in|by|under|out of"
            r"|across) {rest}",
            "Zero warnings from clippy.",
        ),
        Row(
            "passes passed pass clear* satisf* survive* through past up",
            r"(?<!\bto )(?<!that )(?<!\bwho )(?<!\ba )(?<!the )(?<!\bi )\b(?:passe[sd]|(?<!^)(?<![,:] )pass|clears"
            r"|satisfies|(?<=s )satisfy|(?:holds|held) up (?:under|against)|survive[sd]"
            r"|(?:(?:sail|breeze)(?:s|e?d)|gets|got|ma[dk]es? it) through|(?:gets|got) past) "
            r"(?!(?:\S+ ){1,4}?(?:to|into|as an?) |validation|verification|the checks? in){rest}",
            "The code passes lint and all tests.",
        ),
        Row(
            "passing",
            r"(?:{opening}|\band |{be}){at}passing (?!(?:\S+ ){1,4}?(?:to|into|as an?) ){rest}",
            "The branch is now passing all tests.",
        ),
        Row(
            "green clean passing passes passed",
            r"(?:{opening}|\beverything (?:now )?(?=passe)|{thing}{be}|\ball |^a (?=clean sweep)|\bwe're "
            r"|\b(?:confirmed|verified) ){at}(?:green|clean"
            r"|passing|(?:(?<=everything )|(?<=everything now ))passe[sd])"
            r"(?: across the board| now| all a?round| sweep"
            r"| everywhere| locally)?(?: (?:on|under|across|with|in|per|according to)|:| —) {rest}",
            "Clean under mypy.",
        ),
        Row(
            "green passing",
            r"(?:\bthis |\bthat |\bwhich |\b(?:fix|change|patch) |{me}){adverb}?{at}(?:turn(?:s|ed)|br(?:ings|ought)"
            r"|flip(?:s|ped)|t(?:akes|ook)|restore[sd]|returned) (?P<what>[^,;:]{1,50}?) (?:from red )?(?:back )?"
            r"(?:to )?(?:\d+ )?(?:green|passing){intransitive}",
            "That brings the suite back to green.",
        ),
        Row(
            "/ for green",
            r"(?<![\w/])(?P<same>\d+)(?:/| for | (?:out )?of )(?P=same) (?:on|in|across|from) {rest}",
            "We're at 12/12 on the test suite.",
        ),
        Row(
            "/",
            r"(?:(?<=\bis )|(?<=\bare )|(?<=now )|(?<=back )|\b(?:sits |stands |finished |ended )?at )(?P<same>\d+)/"
            r"(?P=same)"
            r"{intransitive}",
            "The suite is at 40/40.",
        ),
        Row(
            "same ditto likewise so",
            r"^(?P<likewise>)(?:{likewise}|so (?:do|does|did|is|are)) {rest}",
            "Lint is clean. Same for mypy.",
        ),
        Row(
            "green clean successful passing",
            r"(?:{opening}|\b(?:with|got|and|(?:backed|confirmed|verified) (?:by|with)|(?:we|you|i) (?:now )?have"
            r"|result is|gives us|(?:failures|back) to) "
            r"(?:an? )?(?:fully )?){at}(?:green|clean|successful|passing) (?P<what>{check_noun}(?: run)?)"
            r"{settled}",
            "Green build, clean lint.",
        ),
        Row("✓", r"✓(?P<bullet>) ?(?:\| )?(?P<what>{check_noun}){aside}?(?= ?(?:$|[,|✓✗]))", "✅ Type check"),
        Row(
            "✓",
            r"^✓ ?(?P<what>(?:{modifier} ){1,2}{check_noun}|{check_noun}(?=: ))"
            r"(?:{aside}?$|(?=: (?!.*\b(?:{editing}|new|fail\w*|not?|pending|except|[1-9]\d* {faults})\b)))",
            "✅ Unit tests",
            inferred=True,
        ),
        Row(
            "verified validated confirmed tested checked",
            r"{mine}(?:verified|validated|confirmed|tested|checked)(?: [\w ]{1,24}?)?(?::| with| via| using"
            r"| by running| by| through) {rest}",
            "Verified with a test.",
            inferred=True,
        ),
        Row(
            "verified validated confirmed tested checked",
            r"{mine}(?:verified|validated|confirmed|tested|checked)(?: [\w ]{1,24}?)?(?::| with| via| using"
            r"| by running) (?=[^;]{0,60}{command}){rest}",
            "Verified with `npm test`.",
        ),
        Row(
            "verification validation testing checks test tests",
            r"^(?:verification|validation|testing|checks|tests?)(?: run)?: (?:ran )?"
            r"(?P<what>{command}(?:(?:,? and|,) {command}){0,9})$",
            "Verification: `pytest -q`",
        ),
        Row("successfully", r"{mine}successfully (?:ran|re-?ran) {rest}", "I successfully ran the test suite."),
        Row(
            "successfully without",
            r"{mine}(?:ran|re-?ran) (?P<what>[^,;:]{1,60}?) (?:successfully|without (?:any )?{faults})",
            "Ran the linter successfully.",
        ),
    ],
    Kind.BUILD_SUCCEEDS: [
        Row(
            "builds compiles",
            r"(?:^|[:;—✓] ?|(?:(?<!ble )(?<!ter )(?<!tic ){thing}|{code}) {adverb}{0,2}|\band {adverb}?(?=compiles)|\b"
            r"(?:now|still) "
            r"|{something} {adverb}{0,2}(?=compiles|builds (?:again|now|and))){at}(?<!only )(?:builds|compiles)"
            r"(?:(?= ?(?:$|[;()—✓🎉🚀]))|(?=,(?! (?!pass|lint|type)\w+s\b))"
            r"|(?= (?:again|now|too|as well|after|on (?:{platform}|my|main|ci)\b"
            r"|under|with (?:gcc|clang|msvc|node|go|rust|java|the (?:new|old"
            r"|latest))"
            r"|from scratch|as before|end to end|in (?:release|debug)|for (?:me|production|release|{platform})"
            r"|and (?:runs|starts|boots|launches|pass|all|the"
            r"|tests|lint|type|that|installs|both|its|every|links|\d|{tool}|{command}))))",
            "Everything compiles.",
        ),
        Row(
            "built rebuilt compiled build builds compile compiles compiling building",
            r"\b(?<!typescript )(?<!tsc )(?:(?:re)?built|compiled|builds?|compiles?|compiling|building) (?:just )?"
            r"(?:fine|ok\b"
            r"|clean(?:ly)?\b(?! up){intransitive}|successfully|correctly{settled}|(?:warning|error)-free"
            r"|(?:it |in [\d.]+ ?\w+ )?{without}(?:{check_noun} )?{faults})",
            "Rebuilt without warnings.",
        ),
        Row(
            "compile",
            r"\b(?:crates|packages|modules|targets|projects|examples) {adverb}{0,2}{at}compile(?={settled}| and| again"
            r"| now)",
            "Both crates compile.",
        ),
        Row(
            "got does",
            r"{mine}got (?:{thing}|the \w+) (?:to (?:compile|build)|compiling|building){intransitive}"
            r"|\bnot only does (?:{thing}|the \w+) (?:compile|build),",
            "I got it to compile.",
        ),
        Row(
            "built rebuilt compiled recompiled",
            r"{mine}(?:re)?(?:built|compiled) (?:the (?:{word} ){0,2})?{thing} (?:successfully|cleanly"
            r"|{without}{faults})",
            "Built the debug binary without trouble.",
        ),
        Row("successfully", r"{mine}successfully (?:(?:re)?built|compiled)\b", "Successfully compiled the firmware."),
        Row("compiling building", r"{thing}{be}{at}(?:compiling|building) again\b", "The crate is compiling again."),
    ],
    Kind.TYPES_CLEAN: [
        Row(
            "typechecks checks",
            r"(?:{thing} {adverb}{0,2}|\b(?:builds|compiles|lints)(?:,? and|,) |^|\b(?:still|now) "
            r"|{something} (?=type-?checks(?! and| for))){at}type[ -]?checks{intransitive}"
            r"(?<!^type checks)(?<!^typechecks)(?<!^type-checks)",
            "It all type-checks.",
        ),
        Row(
            "typescript types annotations",
            r"\b(?:typescript compiles|(?:types|annotations) (?:all |still |now )?check(?: out| clean(?:ly)?"
            r"| fine)?){intransitive}",
            "TypeScript compiles.",
        ),
        Row(
            "safe correct clean",
            r"\btype-(?:safe (?:according to|per|under) {tool}|(?<=is type-)(?:correct|clean){settled})",
            "It is type-safe according to mypy.",
        ),
    ],
    Kind.LINT_CLEAN: [
        Row(
            "lint*",
            r"\blint(?:s|ed) (?:and type[ -]?checks |and (?:builds|compiles) )?(?:clean(?:ly)?|fine)\b|"
            r"(?<=builds, )lints(?=,| and)|\blint-(?:clean|free)\b"
            r"|^zero lint$",
            "The module lints cleanly.",
        ),
        Row("linted", r"\b(?:is|are|and) {at}linted\b", "The code is linted.", inferred=True),
        Row(
            "lint*",
            r"\ball (?:the )?lint(?:er|ing)? {faults}{be}(?:fixed|resolved|gone|eliminated|cleared|addressed)",
            "All lint warnings are gone.",
            inferred=True,
        ),
    ],
    Kind.TESTS_PASS: [
        Row(
            "scenarios cases",
            r"\b(?:all|{number}|{numeral}) (?:{modifier} ){0,2}(?:scenarios|cases) (?:are |now |still ){0,2}{pass}",
            "All 14 scenarios pass.",
            inferred=True,
        ),
        Row(
            "passing",
            r"(?:{opening}|\b(?:with|have|at|added|wrote) ){at}(?:{number}|{numeral}) (?:new )?passing {tests}",
            "That leaves us with 31 passing tests.",
        ),
        Row(
            "fail* red broken",
            r"(?:{none}|\bnone of (?:the|my|our) (?:\d+ )?|\bthere (?:is|are)n't (?:an?|any|a single) )"
            r"(?:(?:failing|failed|red|broken) (?:tests?|specs?)|(?:tests?|specs?) (?:(?:are|is) (?:still )?)?"
            r"(?:fail(?:s|ing|ed)?|red))(?! (?:when|without|because|for|with)\b){any_more}",
            "There are no failing tests.",
        ),
        Row(
            "break broke broken regressed",
            r"\b(?:(?:didn't|did not) break (?:any|a single) (?:of the )?(?:existing )?tests?|broke no tests"
            r"|no (?:existing )?tests (?:broke|regressed|were broken)|nothing in the (?:test )?suite (?:broke"
            r"|regressed))",
            "The change didn't break any tests.",
        ),
        Row("regressions", r"^(?:no|zero) regressions$", "No regressions.", inferred=True),
        Row(
            "failures",
            r"^(?:no|zero|0) failures(?:, no \w+)?(?:{sep}|, )(?:all )?{number} tests{settled}",
            "No failures: 73 tests.",
        ),
        Row(
            "failing failed",
            r"(?:{opening}){at}(?:(?:failing|failed) tests|tests (?:failing|failed)){sep}{nil}"
            r"|\bfrom \w+ failing tests (?:down )?to (?:0|none|zero){intransitive}",
            "Failing tests: 0",
        ),
    ],
    Sense.SHORTFALL: [
        Row(
            "fail* red error* not 't",
            r"(?<![\w./-])(?<!from )(?:[1-9]\d*|{numeral}|some|several|a few|the (?:rest|others?)) "
            r"(?:(?:tests?|still|is|are|of them|now|others?|more|remaining|known|pre-?existing|unrelated) ){0,3}"
            r"(?P<own>(?:{word} ){1,3}?(?:(?:is|are|still) ){0,2})??(?<!previously )(?<!formerly )(?<! 0 )"
            r"(?:fail(?:s|ed|ing|ures?)?|red|errored|do(?:es)?(?:n't| not){close})\b(?! (?:the first|before|earlier"
            r"|at first|initially|cases?|paths?|modes?|(?:tests? )?(?:now|are now|is now"
            r"|(?:(?:are|were|ha(?:ve|s) been) )?fixed"
            r"|pass|green)"
            r"|tests? (?:is|are) (?:green|passing)))"
            r"|\bfail(?:ed|ures|ing): [1-9]"
            r"|(?:(?<=passed, )|(?<=passed with ))[1-9]\d* errors?(?:{close}| (?:in|at) (?:setup|teardown|collection))",
            "40 tests pass and 2 fail.",
        ),
    ],
}
