"""The nouns for each check, and the pieces from which a statement about one is built."""

WORDS = {
    "tests": (
        r"(?:test|spec)[ -](?:suites?|runs?|cases?|files?|results?)|tests?|specs?(?<!the spec)|suites?|testsuite"
        r"|doctests?|e2es?|testing|(?<!\w )tested(?=, | and )|(?<=\d )(?:examples|assertions)"
        r"|(?<![a-z] )(?:unit|integration)(?=:? ✓)|(?:unit|integration)(?= checks)|race detector(?: run)?"
    ),
    "lint": r"(?:lint(?:ers?|ing|s|ed|-fix)?|static analysis)(?: suites?)?|style checks?",
    "types": (
        r"type[ -]?check(?:s|ing|ers?|ed| suite)?|types|ts(?= errors)|typings?|typescript(?: compiler| compilation)?"
        r"|type(?= (?:error|issue|or |and )|/)"
    ),
    "build": (
        r"(?:re)?builds?|compil(?:ation|er|e)(?! and pass)|(?:(?:re)?built|(?:re)?compiled) (?:it|everything"
        r"|the (?:project|app|binary|crate|package|solution|workspace|code))(?=,| and| —|;)"
        r"|(?:re)?built(?=(?:,| and) (?:re-?)?ran )"
    ),
    "checks": (
        r"checks|(?:pre-commit|pre-push|commit) hooks?|(?:validation|verification|pre-commit)(?: suite)?(?! succeeds)"
        r"|quality (?:gates?|suite)|gates"
    ),
    "platform": (
        r"linux|ubuntu|debian|alpine|\w*bsd|mac(?:os)?|windows|ios|android|wasm|arm(?:64)?|x86\w*|stable|nightly"
        r"|(?:node|python|java|jdk|go|rust|gcc|clang|\.net) ?\d+|(?:all|both|every) (?:\w+ )?(?:target|platform)s?"
    ),
    "hooks": r"hook|pre-commit|pre-push",
    "adjective_ed": (
        r"focused|targeted|related|affected|automated|parametri[sz]ed|isolated|scoped|selected|impacted|combined"
        r"|escalated|optimi[sz]ed|generated|\w+-\w+ed|newly added|previously \w+|embedded|shared|speed|seed|feed"
    ),
    "editing": (
        r"add(?:ed|ing)?|updat(?:e|ed|ing)|wrote|writ(?:e|ing)|remov(?:e|ed|ing)|changed|modified|fix(?:ed|ing)?"
        r"|deleted|rewrote|created?|skipped|configured?|set up|enabled?"
    ),
    "modifier": (
        r"(?!(?:{did}|the|all|an?|both|every|any|make|makes|keeps?|gets?|run|runs|running|see|shows?|pass(?:es|ing)?"
        r"|confirms?|verify|means|clean|green|zero|me|think|leaves?|turns?|some|most|few|half|several|many|add|write"
        r"|fix|yep|fyi|btw|ok|okay|only|0|\+|/|(?:i|we|it|that|there)'\w+)(?![\w-])){word}|{adjective_ed}"
    ),
    "modifiers": (
        r"(?<![\w'./+-])(?:(?:all|both|each|every one|100%|\d+) of |all |both )?(?:(?:the|an?|every|my|our|your) "
        r"(?:(?:added|updated|changed|modified|fixed) )?|(?:unit|new|existing|old|\w+end|integration) and "
        r"(?={modifier} ))?(?:(?:unit|new|existing|old|\w+end|integration),? (?:\w+,? )?and (?={modifier} ))?"
        r"(?:\d+ out of |\d+,(?=\d{3} ))?(?:{modifier} ){0,5}"
    ),
    "governor": (
        r"(?:✗ |\b(?:in|into|to|from|(?<!run )of|for|on|by|across|without|about|than|per|during|except|no|any|all but"
        r"|only|"
        r"(?<!\d)0"
        r"|some|most|few|half|several|many|{editing}) )"
    ),
    "running": r"\b(?:run|ran|reran|re-ran|running|touch|change|try|tried|check|checked) ",
    "also_ran": r"(?:then )?(?:i )?(?:re-?)?ran ",
    "printed": (
        r"(?:printed|reports|reported|says|said|shows|showed|gives|gave|returned|outputs?|(?<=now )prints"
        r"|reads|(?:end(?:s|ed)|finishe[sd]|c[ao]mes? back|exit(?:s|ed)) with)(?: just| only)?:?"
    ),
    "echo": (
        r"(?: \w+)?(?:[,;]| —)? (?:(?:as|(?:and )?so) (?:do|does|did|is|are)|along with|{likewise}"
        r"|and(?= [\w ⓚ]{1,24} (?:too|as well)$)) |, (?=[\w ⓚ]{1,24} (?:too|as well)$)"
    ),
    "likewise": r"(?:and )?(?:ditto(?: for)?|likewise(?: for)?|(?:the )?same (?:goes |story )?(?:for|with))",
    "partners": (
        r"(?:(?:, |/| \+ )(?:{modifier} ){0,2}{modifier}){0,4}(?:,? and (?:the )?|/| \+ )(?:{modifier} ){1,4}?"
        r"(?:(?:all|both|are|were|now|still) ){0,3}"
    ),
    "plural": r"(?:pass|succeed|clean|green)\b|(?<=are )|(?<=were )|(?<=all )|(?<=both )",
    "recovery": r"\bnow,? (?:they|it|all|everything)\b(?! other)|\b(?:they|all)(?: all|'re| are)* now\b",
    "others": r"\b(?:other|remaining|rest)\b",
    "qualifier": (
        r" (?:in|for|under|across|of|on|from|covering|exercising|touching|around|via|with|(?<=ed )(?:by|to)|against) "
        r"(?:{word} ){0,4}?{word}{aside}?(?: and (?:{word} ){0,2}?{word}(?= (?:all|both)\b))?"
    ),
    "link": (
        r"{aside}?(?:(?: (?:that |which )?(?:i|we|you)(?:'ve)? (?:just )?\w+(?: about| earlier| before)?"
        r"| (?:added|written|affected|touched|related|mentioned|listed)(?= {preposition} ))?(?:{qualifier}){0,2}"
        r"| that (?:were|was|had|\w+ed|covers?|touch|exercises?|uses?)(?: \w+){0,4}?| run"
        r"| runner| step| stage| job| task| targets?| output| status| command| check| results?"
        r"|, including [^,]{1,60},)?"
        r"(?:, (?:all \w+(?: of them)?|\w+ and \w+|(?:{word} ){1,3}included|too|meanwhile|by the way),"
        r"| — [^—]{1,50} —| themselves| itself)?"
        r"(?:(?: (?:{adverb})?(?:compiles?|builds?|runs?|ran|exists?)| took (?:\S+ ){1,3}?(?:seconds?|minutes?|while)"
        r"|{be}(?:(?:re-?)?run|\w+ed(?: for| up)?|written"
        r"|in place|there|back|in)) and)?"
        r"(?:-|(?: (?:now|all|both|still|also|again|each|do|does|did|has|have|is|are|r|was|were|been|stays?|stayed"
        r"|remains?|remained|continue[sd]?(?: to(?: be)?)?|keeps?|looks?|c[ao]mes? (?:back|out|up)|went|goes"
        r"|gone|turn(?:s|ed)"
        r"|(?:flipped|went|gone|goes|go) from (?:red|failing) to|flipped(?: to)?|ended(?: up)?|shows?|reports?|reported"
        r"|verified|confirmed"
        r"|already|once (?:more|again)|back to|back|100%"
        r"|(?!most|near|partial|part|hard|bare|rare|occasional|probab|like|hopeful|previous|initial|original|presumab"
        r"|suppos|usual|on)\w+ly)|'s|'re){0,4}) ?(?:{sep}(?:{command}{sep})?(?:[🎉✨🚀] ?)?(?:(?:all|both|now"
        r"|still) )?)?(?:\d+ )?(?:(?:workspaces|packages|crates|modules|projects|targets) )?"
    ),
    "joiner": (
        r"(?:(?:,? (?:and|&|\+|plus|as well as|n?or|then)|,) |/| / )(?:(?:{modifier} ){0,2}{modifier}(?:,? and "
        r"|, | \+ |(?<={code})/)){0,3}"
    ),
    "noun_end": (
        r"{close}|(?<={command}) run\b| (?:is|are|does|do) (?:too|as well)$| (?!(?:is|are|was|were|has|have)\b)"
        r"(?:{function_word}|(?:too"
        r"|again|cleanly|locally|successfully"
        r"|here|all|both|check|fine|today|unchanged|green|this time|any ?more)\b)"
    ),
    "list_opening": r"(?:[^:;]{0,80}(?:,|,? and) |(?:ran|re-?ran|✓) |[\w /-]{1,30}: )?",
    "filler": (
        r"(?<![\w'./-])(?:the|an?|all|both|of|out|each|every|my|our|your|its|their|these|those|this|existing|full"
        r"|whole|entire|complete|project(?:'s)?|repo(?:'s|sitory)?|crate|codebase|workspace|total|local|automated"
        r"|current|and|single|last|final|latest|{numeral}|fresh|passing|pre-existing|now|comprehensive|still|{tests}"
        r"|[\d/.,]+)(?![\w'./-])"
    ),
    "whole": (
        r"\b(?:all|every|everything|everywhere|full|whole|entire|complete|the (?:test )?suite|test suite"
        r"|across the board)\b"
    ),
    "some_of": (
        r"\b(?:touched|affected|changed|relevant|targeted|focused) (?:packages|modules|crates)|tests (?:written"
        r"|added)\b"
    ),
    "narrowing": (
        r" (?:(?:for|covering)(?= (?!me\b|now\b|real\b|all\b|every|both\b|python|node))|(?:in|under|on)"
        r"(?= (?:the )?(?:{file}|{test_name}|[\w-]+ (?:package|module|files?|folder|directory)))) "
        r"(?P<scope>(?:{word} ){0,2}?(?:{code}|{word}(?={noun_end}| pass)))"
    ),
    "numeral": r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve",
    "count": (
        r"(?:^ ?\((?=\d+\))|(?<![\w./~+#-])(?=[\d,]+ (?:(?:tests?|specs|examples|cases|total)\b"
        r"(?! (?:files?|suites?|added|skipped))|pass(?:ed|ing|es)?\b|green\b)))(?P<passed>{number})"
    ),
    "excused": r"\b(?:flaky|known|unrelated|pre-?existing)\b",
    "skipped": r"\b(?:skipped|ignored|pending|xfail)",
    "manner": (
        r"now|again|too|here|fine|ok|okay|and|but|so|as|after|with|without|on(?! the \w+ to\b)|for|across|under"
        r"|inside|at|when|since|against|both|except|even|including|unchanged|end|everywhere|green|clean|this time"
        r"|from|via|using|before|if|once|in(?! (?:an? (?!clean|fresh|container|docker|single|few|row)"
        r"|the (?!(?:\S+ ){0,2}(?:container|sandbox|repo|crate|package|workspace|project|module|dir|folder|venv|env"
        r"|image|worktree|branch|end|suite|run|browser|ci\b|pipeline|shell|vm|app|service|checkout|copy|build|same"
        r"|config|simulator|emulator|hook))|{code} (?:to|as)\b))|\w+ly"
        r"|all(?! (?:the )?(?:arg|param|value|option|input))|though|because|while|plus|first (?:time|try)|every time"
        r"|today|tonight|throughout|overall|anyway|nonetheless|already|afterwards?|right now|once more|alongside"
        r"|out of the box|straight away|top to bottom|(?:this|that) (?:morning|afternoon|evening|run)|despite|post-\w+"
        r"|unmodified|untouched|as[ -]is|offline|upstream|outright|start to finish|all (?:a?round|the way)|still|thanks"
        r"|following|like|whether|either way"
        r"|the (?:first|second) time|just fine|btw|lol|per|twice|three times"
    ),
    "intransitive": (
        r"(?:{close}(?!/| ?[{\[\"]| ?=)|(?= {manner}\b| \d+(?:/| of| out|%| tests| times| (?:\w+ )?runs)))"
    ),
    "pass": r"(?:pass(?:e[sd]|ing)?|succe(?:ed(?:s|ed|ing)?|ssful)){intransitive}",
    "good": (
        r"(?:(?:green|clean(?!(?:,| and) (?:readable|simple|well|easy|concise|idiomatic|focused|minimal|maintainable"
        r"|clear|consistent|tidy|thorough)\b)|happy|ok|okay|a-ok|(?<=is )content|quiet|silent|satisfied|success"
        r"|error-free|warning-free"
        r"|spotless|a go)"
        r"{intransitive}|(?<!the test is )(?:fine|good|(?<=all )clear|(?<!are )valid){settled}"
        r"|in a (?:passing|green) state|in the green"
        r"|(?:an? )?(?:clean|green) (?:run|sweep|result|pass|tree)\b|(?:an? )?100% pass rate|(?<=back )to normal"
        r"|in (?:good shape|(?:good )?order(?={close})))"
    ),
    "faults": (
        r"(?:(?:regression|error|issue|warning|problem|violation|complaint|finding|failure|offen[cs]e|diagnostic"
        r"|objection|hiccup)s?|hitch|peep|trouble|incident|fuss)\b(?! (?:messages?|handling|codes?|paths?|cases?)\b)"
    ),
    "none": (
        r"\b(?:no|zero|0|not (?:a single|one|a(?= peep))|nary a) (?:new |more |remaining |further |outstanding )?"
    ),
    "without": r"\b(?:without (?:any |a single |one |an? |so much as an? )?|with {none}|free (?:of|from) )",
    "unseen": (
        r"(?:(?:does|did|do|is)(?:n't| not)|no longer) (?:report|find|flagg?|show|raise|see|get|hit|turn up"
        r"|produce|emit|give)(?:s|ing)? (?:anything|a thing|(?:any |a single )?{faults})"
    ),
    # A verb that tells how a check went, and not what it is for or what was done to it.
    "outcome_verb": (
        r"(?!{editing}|expect|assert|verif|ensur|cover|requir|allow|need|want|ignor|catch|caught|detects|handl|install"
        r"|migrat|upgrad|mov|renam|merg|treat|guarantee|confirm|contain|introduc|toler|assum|suppress|mean|test)"
        r"(?:[a-z-]{2,16}(?:ed|(?<![su])s)|ran|run|went|go|came|come|gave|found|had|saw|threw|got|report|show|finish"
        r"|complete|have)(?: (?:up|back|out|through|off|to completion|to the end|end to end|all the way))?"
    ),
    "settled": r"(?:{close}|(?= (?:now|too|again|as well|either|after|this time|today|but|so(?! far)|any ?more"
    r"|and (?:the|an?|all|i|it|its|so|there|every\w*|nothing|no|\d+|{check_noun}|{did}))\b))",
    "any_more": r"(?: (?:any ?more|any longer|now|left|at all|remains?))?{intransitive}",
    "check_noun": r"(?:{lint}|{types}|{build}|{tests}|{tool}|{command})",
    "thing": (
        r"\b(?:everything|it|this|that|all|(?:code|project|crate|package|app|module|binary|workspace|site|library"
        r"|codebase|solution|frontend|backend|image|doc|service|repo|branch|tree|test|change|patch|fix|thing|target"
        r"|firmware|server|client|program|bundle|plugin|extension|example|file|component)s?)"
    ),
    "something": (
        r"\b(?:the|this|my|our|your|each|every) (?:{word} )?(?!(?<=old )|(?<=previous )|(?<=original )|regex|pattern"
        r"|template|query|schema|expression|script)"
        r"{word}"
    ),
    "nil": r"(?:{number} ?→ ?)?(?:0|none|zero){settled}",
    "result": r" ?(?:✓.*|{pass}|{good}|{number} pass(?:ed|ing)|0 (?:errors|failures)) ?",
    "before_and_after": r"\bbefore \| (?:after|now)$",
    "rest": r"(?:(?:fmt|format(?:ting)?)(?:,| and) )?(?=(?P<what>.{1,160}))",
}
