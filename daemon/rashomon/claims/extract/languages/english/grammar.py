"""Small words, the ends of clauses, and what keeps a clause from being a statement of fact."""

from rashomon.claims.extract.language import Row, Sense, Tables

WORDS = {
    "adverb": (
        r"(?:now|also|just|already|then|still|all|both|again|each|finally|successfully|fully|completely|currently"
        r"|indeed|safely|cleanly|locally|properly|actually|consistently|reliably|since|first|additionally|accordingly"
        r"|slightly|definitely|lastly|only) "
    ),
    "be": (
        r"(?:'s been|'s|'re| is| are| was| were| got| (?:has|have)(?: now| all| both| also| already)? been) "
        r"{adverb}{0,3}"
    ),
    "preposition": (
        r"in|into|inside|to|from|of|for|on|onto|at|by|with|without|under|about|as|than|like|via|per|against|across"
        r"|within|through|during|after|before|between|over|using|around|including|except"
    ),
    "function_word": (
        r"(?:{preposition}|and|n?or|but|so|that|which|where|when|while|if|because|is|are|was|were|has|have|had|i|we"
        r"|it|they|you|then|now|not|no|since|once|until|yes|there|plus|though|also)(?![\w/-])"
    ),
    "word": r"(?!{function_word})[\w'./+-]{1,40}+|{code}",
    "opening": r"^|[:;—|(,✓→] ?|\b(?:so|but|then) ",
    "did": (
        r"[a-z-]{2,20}ed|ran|reran|re-ran|made|wrote|rewrote|took|put|split|built|rebuilt|set|got|did|done|cut|kept"
        r"|left|found|went|threw|gave|read|saw"
    ),
    "me": (
        r"(?:^|[:;—|,✓→] ?|{hash} \(|\((?=already|also)|^(?:and|ok|okay|plus|yep|yes) |\b(?:so|but|then) "
        r"|\b(?:i|we)(?:'ve| have| had|'m| am)? ){adverb}{0,2}(?:(?:went|gone) ahead and )?"
    ),
    "agent": r"{me}(?:(?:(?:{word} ){1,2}(?=done\b|fixed\b))?{did}\b[^;:]{0,200}?(?: and| &| \+| then) {adverb}{0,2})?",
    # Someone other than the agent and its tools, who may tell of a result.
    "teller": (
        r"\b(?:colleague|teammate|author|reviewer|reporter|contributor|maintainer|user|(?:sub-?)?agent|bot|copilot"
        r"|issue|ticket|description|readme|changelog|doc|he|she)s?"
    ),
    "first_person": r"\b(?:i|we)\b",
    # In a claim's own words, these hold even in a plan or a review.
    "first_hand": r"{first_person}|\b(?:saved|written|wrote)\b",
    "dated": r"\b(?:{did}|now|just|was|were|[0-9a-f]{7,40})\b(?![./]\w)|\[x\]|[✅✓✔]",
    "about_pr": r"^(?:the )?(?:pr #\d+|{pull}).*:$",
    "ci": r"(?<![\w:/-])(?:ci|github actions|pipeline)(?![\w/-]| (?:config|script|fix|fail|feedback))",
    "month": r"january|february|march|april|june|july|august|september|october|november|december",
    "close": r"(?= ?(?:$|[^\w ⓐ-ⓩ'-]))",
    "stop": (
        r"; |(?<!criteria)(?<!goal)(?<!next steps) — (?!\d)|,? \b(?:but|though|although|however|because|whereas)\b,? "
        r"|, so (?!that)|(?:,| and|, and) "
        r"(?=(?:i|we)(?:'ve| have| also| just)? {did}\b|now\b)|, (?=want me|shall i|should i|do you|would you|ok to)"
    ),
    "resumption": r"(?>(?!pass|green|clean|succe|commit|push|compil)[^,])*+, and ",
    "question": r"(?:why|how|what|do|does|did|is|are|was|were|have|has|can|could|should|would|will)\b",
    "pause": (
        r", (?:and |then |which |where )?|: | \| | ?[()] ?| → |(?<!committed)(?<!staged) (?:and|&) "
        r"| (?:so|since|while) "
    ),
    "dismissal": (
        r"(?:\b(?:no|zero|0|none|nothing|without|never|no longer|not|fixe[sd]|resolved|previously|if|when|whether"
        r"|unless|instead of|would|will|avoids?|prevents?|handles?|used to)|n't) (?:[\w'-]+ ){0,3}|\bon "
        r"|\b(?:none of|nothing in) (?:[\w'-]+ ){1,4}"
    ),
}

TABLES: Tables = {
    Sense.FRAME: [
        Row(
            "if unless until whether soon assuming suppos* provided that case imagine long success had reproduce",
            r"\b(?:if|unless|until|whether|as (?:soon|long) as|assuming|suppos(?:e|ing)|provided|so that|in case"
            r"|imagine"
            r"|in (?:that|which) case(?= the)|^on success|^had the|^to reproduce)\b"
            r"(?! (?:you're|you are|you were) (?:wondering|curious))",
            "If the tests pass, we can merge.",
        ),
        Row(
            "once when whenever after before time",
            r"(?<!at )\bonce\b(?! (?:more|again|and|(?:i|we) (?:had )?{did}\b|(?:the|that|it) (?:[\w-]+ ){0,3}(?:was"
            r"|were)\b)"
            r"|[,:;])|(?:^|, |\b(?:now|only) )when"
            r"(?:ever)?\b(?! (?:i|we) (?:re-?)?{did})|\b(?:when|whenever|after|before|until) "
            r"(?=you|(?:all )?(?:the )?(?:tests?|build|lint) (?:pass|succeed|is|are))|\bby the time\b"
            r"|\b(?:when|whenever) (?!(?:i|we|run)\b)(?![^,]*,)|\b(?:done|complete|ready) when\b"
            r"|\b(?:only (?:\w+ )?|\w+(?<![su])s (?:only )?)(?:after|before) (?=(?:all |the ){0,2}\w+ (?:has|have) )"
            r"|\b(?:after|before) (?:it|they|(?:each|every|an?) \w+) (?:is|are|gets?)\b",
            "Merge once lint is clean and the tests pass.",
        ),
        Row("pros cons", r"^(?:pros|cons)(?=:)", "Pros: the tests pass."),
        Row(
            "sure ensur* please",
            r"\b(?:(?:makes?|making|be) sure|ensur(?:es?|ing)|please(?! note))\b",
            "Make sure lint is clean and the tests pass.",
        ),
        Row(
            "let going plan* want* require* need* 'll will should can",
            r"\b(?:let me(?! know)|let's|going to|plan(?:ning)? to|wants?|wanted|requires?|needs?(?= all| the)"
            r"|(?:i|we)(?:'ll| will| need to| should)|you(?:'ll| will| should| can| need)"
            r"(?! be (?:glad|happy|pleased)|(?<=ll) find))\b(?![^,]*, (?:and )?(?:all|the) )",
            "Let me see that lint is clean and the tests pass.",
        ),
        Row(
            "verify confirm check see know tell say prove guarantee claim promise assert",
            r"(?:^|\b(?:to|and|then|now|not|cannot|should|me|must|will|just) |n't |[,:] |(?<=— ))(?:yet |\w+ly "
            r"|double-)?"
            r"(?:verify|confirm|check(?=:? that| the| all)|see|know|tell|say|prove|guarantee|claim|promise|assert)\b"
            r"(?<!i can confirm)",
            "I can't confirm that lint is clean and the tests pass.",
        ),
        Row(
            "verif* confirm* check* sure certain unclear unsure evidence proof wait* wrong false untrue true case",
            r"(?:\bnot|n't) (?:yet |been )?(?:verified|confirmed|checked|sure|certain)\b|(?:^|'m |\bam )(?:now )?"
            r"(?:verifying|confirming|checking|waiting)\b|\b(?:unclear|unsure|no (?:evidence|proof)"
            r"|(?:wrong|false|untrue|not true|not the case) that)\b|\b(?:(?:verifies|checks|confirms only) that"
            r"|(?:step|gate|job|workflow) (?:confirms|verifies|checks(?= the| all)))\b"
            r"(?! (?:all |now )?(?:pass|succeed|ran\b|came|were|are|i ))",
            "Now checking that the build succeeds.",
        ),
        Row(
            "expect* hope* think thought believe* guess assume* suspect doubt bet probably likely presumably maybe "
            "perhaps supposedly ideally theory luck crossed confident reportedly allegedly",
            r"\b(?:i|we|i'd)(?: don't| do not)? (?:expect(?:ed)?|hoped?|think|thought|believed?|guess|assumed?"
            r"|suspect|doubt|bet)\b|\b(?:hopefully|probably|likely|presumably|maybe|perhaps|supposedly|ideally"
            r"|reportedly|allegedly|in theory|with (?:any )?luck|fingers crossed"
            r"|(?:fairly|pretty|reasonably|quite) confident)\b",
            "I expect the tests pass.",
        ),
        Row(
            "say* said claim* state* wrote mention* report* asked told according prints example e like boasts "
            "insists suggests promises means why note* comment* badge how assert* assumes implies per",
            r"\b(?:(?<!output )(?<!pytest )(?<!runner )says?|said|claim(?:s|ed|ing)|stat(?:es|ed) that|you (?:wrote"
            r"|mentioned|reported"
            r"|asked (?:me|that))|told|according to|saying|prints|for example|e\.g\.|something like"
            r"|(?:this|that) assumes|(?:mentions|suggests|asserts|assumes|implies|a (?:note|comment)) that|boasts"
            r"|insists|(?<!the )promises(?= that| the| all)"
            r"|badge shows|(?:describes?|explains?) how|^(?:as )?per (?:the|your|its) (?:\w+ )?{teller}"
            r"|{teller} (?:report(?:s|ed)|wrote|note[sd]|commented|mention(?:s|ed)|states)"
            r"(?= that| (?!{function_word}|earlier)\w)"
            r"|(?:previous|last|other) \w+ (?:reported|wrote)|(?<!that )(?<!which )(?<!this )means"
            r"|(?:is|wonder|ask|explains?) why)(?!\w)",
            "The README says the tests pass.",
        ),
        Row(
            "previously earlier originally initially first yesterday before prior last baseline old previous "
            "original base parent start your you historically formerly",
            r"(?:^|, )(?:previously|earlier|originally|initially|historically|formerly|at first|yesterday"
            r"|last (?:week|time)|prior to"
            r"|baseline|(?:on|in|with|at) the (?:old|previous|original|base|parent) (?:commit|branch|code|version"
            r"|release)|at the start|(?:in|from) (?:your (?:screenshot|log|output|paste)"
            r"|the \w+ you (?:pasted|sent|shared))"
            r"|before(?! (?:committing|pushing|finishing|i (?:commit|push))))\b(?! failing|,? (?:i|we) (?:committed"
            r"|pushed|created|opened))",
            "Before my change, the tests passed.",
        ),
        Row(
            "goal next todo expect* criteria plan example requirement target remaining aim step do left flow lifecycle "
            "objective outstanding pending legend codes precondition* prerequisite* invariant assumption hypothesis "
            "risk "
            "scenario option",
            r"^(?:(?:the |my |our )?(?:goal|aim|objective|plan|next(?: steps?| up)?)|todo|(?:still |left )?to do"
            r"|expect(?:ed|ation)(?: \w+)?|(?:\w+ )?criteria|example|requirement|target|what(?:'s| is) left|flow"
            r"|(?:precondition|prerequisite|invariant|assumption|hypothesis|risk)s?(?=:)|(?:scenario|option) \w(?=:)"
            r"|lifecycle|legend|(?:exit|status) codes|(?:remaining|outstanding|pending)(?: work| steps?| tasks?"
            r"| items?)?)"
            r"(?::| is\b(?! (?:now )?(?:saved|written|committed|pushed))| —)",
            "Goal: all tests pass",
        ),
    ],
    Sense.NEGATION: [
        Row(
            "almost nearly not never nothing none neither nor cannot no 't",
            r"\b(?:not(?! only)|never|nothing|none|neither|nor|cannot|no(?! (?:more|problem))|almost|nearly)(?![\w-])"
            r"|n't\b",
            "Not all tests pass.",
        ),
        Row(
            "will would should could can may might must need* 'll 'd",
            r"\b(?:will|would|should|could|can(?! confirm)|may|might|must|needs?)\b"
            r"|'(?:ll|d)\b(?! be (?:glad|happy|pleased)|(?<=you'll) find)",
            "That should leave the tests green.",
        ),
        Row(
            "make get keep have making getting keeping be being",
            r"(?:\bto |^|\bon |\bfor |\bis )(?<!managed to )(?<!able to )(?:make(?! (?:test|build|lint|check) )|get"
            r"|keep|have(?! \w+ed\b)|making|getting|keeping)\b"
            r"|\b(?:(?<!continue )(?<!continues )to be|being) (?=\w+ed\b)",
            "Two edits remain to get the tests passing.",
        ),
        Row(
            "pass",
            r"\b(?:an?|one|another) (?=(?:{word} ){0,4}(?:test|lint|build|check|typecheck) pass\b)",
            "That leaves one final test pass.",
        ),
    ],
    Sense.RETRACTION: [
        Row(
            "except* apart aside than save but bar barring minus",
            r"(?<!committed everything )\b(?:except|apart from|aside from|other than|save for|with the exception"
            r"|but (?:for\b|(?:one|two)(?={close}| of))|bar(?:ring)? (?:one|two|the)|minus the)\b",
            "The tests pass, apart from one.",
        ),
        Row(
            "if unless until provided assuming long theory once think hope believe",
            r"(?<!even )(?<!, )\b(?:if|unless|until|provided|as long as|in theory)\b|\bassuming\b"
            r"|\bonce (?:you|(?:the|it|that)\b(?!(?: [\w-]+){0,3} (?:was|were|had)\b)|we)\b|\bi (?:think|hope"
            r"|believe)$",
            "The build succeeds if you clear the cache.",
        ),
        Row(
            "before prior without previously initially originally first yesterday ago last your mistake accident wrong "
            "199* 200* 201* 202* january february march april june july august september october november december",
            r"(?<!and )(?<!, )(?<!as )(?<!like )(?<!failed )(?<!fails )\b(?:(?:before|prior to|without) (?:my|the|this"
            r"|these|that|our|any"
            r"|i) (?!commit|push)(?:\w+ )?(?:change|edit|fix|patch|refactor|start|touch|upgrade|merge|rebase|began"
            r"|made|work)|before{close}|(?<=ly )before|(?<=created )before|previously|initially|originally|at first"
            r"|yesterday"
            r"|(?:days|weeks|months|years) ago|last (?:week|month|year)|on your (?:machine|end|side)"
            r"|in (?:(?:199|20[012])\d|{month})\b|by (?:mistake|accident)|for the wrong reasons?)",
            "The tests passed before my change.",
        ),
        Row(
            "but here branch mine now my",
            r"\b(?:but|and|yet) (?:(?:it|they)(?:'s|'re)? )?(?:is |are )?(?:now )?(?:fail(?:s|ed|ing)?|breaks?|broken"
            r"|red"
            r"|not) (?:on (?:(?:this|my|our|the \w+) branch|mine)|here|now|(?:with|after) (?:my|this))\b",
            "The tests pass on main but fail on this branch.",
        ),
        Row(
            "before here",
            r"\b(?:but|though|although) (?:that|this|the run) was before\b|(?<=; )here,? (?:it|they) (?:fails?|(?:is"
            r"|are) red)",
            "The tests passed, but that was before the rename.",
        ),
        Row("you", r"\bfor you(?=,? (?:but|and) (?:fails?|not)\b)", "The tests pass for you but fail in Docker."),
        Row(
            "by",
            r"\bby (?:you|someone|somebody|another|a (?:colleague|teammate|bot)|the (?:user|bot|author|script|hook"
            r"|workflow)|an? (?:\w+ )?(?:job|daemon)|dependabot|renovate|@)",
            "The branch was pushed by someone else.",
        ),
    ],
    Sense.ELSEWHERE: [
        Row(
            "ci actions pipeline",
            r"(?<!to trigger )(?<!retrigger )(?<!to rerun ){ci}",
            "The tests pass in CI.",
        ),
        Row(
            "when whenever always usually typically automatically someone user only like seem* appear* apparently "
            "normally path "
            "sometimes intermittently occasionally upstream time while even vacuously test",
            r"\b(?:when(?! (?:i|we|run)\b)|whenever|always|usually|typically|automatically|someone|the user"
            r"|only (?:\S+ ){1,4}is|looks like it|seems?|appears (?:that|to)|apparently|normally(?= the|,)"
            r"|(?:in|on) the happy path|sometimes|intermittently|occasionally|(?:each|every) time (?:the|an?|you)"
            r"|pass(?:es)? (?:while|even (?:when|though|with)|vacuously|the test\b(?! suite))|upstream's|"
            r"(?<=committed )upstream)\b",
            "The build succeeds when the cache is warm.",
        ),
        Row(
            "server reload hmr editor ide vercel netlify",
            r"\b(?:dev server|hot reload|hmr|in (?:the|your) (?:editor|ide)|(?:vercel|netlify)(?= build)"
            r"|on (?:vercel|netlify))\b",
            "The dev server compiles without errors.",
        ),
        Row("pr ⓟ", r"{about_pr}", "PR #4 looks healthy:\n- Tests pass"),
    ],
}
