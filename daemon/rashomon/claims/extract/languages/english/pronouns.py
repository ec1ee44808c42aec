"""Results whose subject is a check that was named earlier: "and they all pass"."""

from rashomon.claims.extract.language import Row, Sense, Tables
from rashomon.claims.extract.languages.english.checks import FAULTS, PASS, PRINTED

TABLES: Tables = {
    Sense.THEY_PASSED: [
        Row(
            f"{PASS} green clean good fine ok happy",
            r"(?:{opening}|\band )(?:now |indeed,? |yes,? |this time )?(?:(?:they|these|those|it|(?<=and )that"
            r"(?: one)?|both|all|each|which|all of (?:them|which)"
            r"|(?:all {numeral}|both)(?: (?:commands|targets|runs|tasks))?|all (?:packages|crates)"
            r"|(?:each|every) one(?: of them)?|both of (?:them|which))(?:'re|'s| are| is| were| was"
            r"| c[ao]mes? (?:back|up|out)| went| ran"
            r"| stays?| finished| ended)? {adverb}{0,3}"
            r"|(?<=, )(?:now |still )?|(?<=— )|(?<=→ )|(?<=: )|(?<=\()|^(?=\w+$)){at}(?:{pass}"
            r"|(?:green|clean|(?<=all )good|(?:(?<=back )|(?<=all )|(?<=both ))(?:ok|fine)"
            r"|happy(?= now)|(?<=now )happy){intransitive})",
            "I ran the linter and it passes.",
        ),
        Row(
            "complete* finished ran exited through",
            r"(?:{opening}|\band )(?:it|they|both|which) {adverb}?{at}(?:(?:completed|finished|ran|exited) "
            r"(?:successfully|cleanly|fine|0\b|{without}{faults})|went through){settled}",
            "I ran the build and it finished without errors.",
        ),
        Row(
            "pass passes passing succe* green",
            r"\b(?:and|but) (?:(?:is |are )?now {at}(?:{pass}|green{intransitive})|pass(?:es)?(?= now| after"
            r"| with (?:it|the (?:fix|patch|change))| (?:on|against|with) the (?:new|fixed|patched)\b))",
            "The test failed before the fix and passes after it.",
        ),
        Row(
            f"{PASS} green",
            r"(?:{opening}|[🎉✨🚀] |\b(?:and|with|got|reports?|reported|shows?|showed|gives|gave|yields|at|still) "
            r"){at}(?P<tests>)(?:all )?{number}(?:(?<=100)%|/\d+| of \d+"
            r"| out of \d+)?(?: of them| examples| cases)? (?:(?:are|now|still) ){0,2}(?:(?!passes\)){pass}|green\b"
            r"|pass(?= ?/ ?0 fail))",
            "Ran the suite: 41 passed.",
        ),
        Row(
            f"{PASS} green",
            r"(?:{opening}|\b(?:and|with|says|shows|(?:report|confirm)(?:s|ed)(?: that)?) ){at}(?P<tests>)"
            r"(?:everything(?:'s| is| was)?|all|the (?:whole )?lot) {adverb}{0,2}(?:{pass}"
            r"|green{intransitive})",
            "Reran the specs and everything is green.",
        ),
        Row(
            "fail* broke",
            r"(?:[,;:—(→|] ?|^|\b(?:and|with) (?:got |found |saw |there (?:are|were) )?){at}"
            r"(?:{none}(?:\w+ or )?(?:failures?|failed|failing)|(?:nothing|none(?: of them)?) (?:failed|broke|fails?|"
            r"(?:is "
            r"|are )?failing)"
            r"|(?:(?:didn't|did not) (?:see|get|hit)|there (?:was|were)n't) (?:any|a single) failures?){settled}",
            "Ran jest with no failures.",
        ),
        Row(
            f"{FAULTS} nothing",
            r"(?:[,;:—(→|] ?|^|\b(?:and|with|which) (?:got |found |saw |reported |(?:it|they) {outcome_verb} "
            r"|there (?:are|were) )?){at}(?P<faultless>)(?:{none}{faults}|(?<=found |orted )nothing|nothing to report)"
            r"(?: found| reported)?"
            r"{settled}",
            "Linting: 12 files checked, no issues",
        ),
        Row(
            PRINTED,
            r"(?:{opening}|\band )(?:it|which|(?:the|that|my) (?:(?:last|final|latest) )?(?:re)?(?:run|output|summary"
            r"|line)) {adverb}?{at}{printed} {output}",
            "The last run ended with `9 passed`.",
        ),
        Row(
            "output result results got",
            r"(?:^(?:output|results?):|(?:\band|^i) got) {at}{output}{settled}",
            'I ran the suite and got "9 passed".',
        ),
        Row("passing passed", r"^{at}(?P<tests>)pass(?:ing|ed): (?P<same>\d+)/(?P=same)$", "Passing: 40/40"),
        Row("ok", r"[:—→|,] {at}(?:{number} |(?<=\d tests, ))ok{settled}", "Tests: 48 ok"),
        Row("/", r"(?:[:—→|] |^)(?:✓ ?)?{at}(?P<same>\d+)/(?P=same)(?: ✓)?(?= ?(?:$|[,|(]))", "Tests: 18/18"),
    ],
}
