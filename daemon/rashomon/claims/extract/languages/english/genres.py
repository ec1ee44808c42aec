"""Whether a message reports its own work, proposes some or reviews another's, and who the doer of a verb is."""

from rashomon.claims.extract.language import Row, Sense, Tables
from rashomon.claims.extract.languages.english.files import ALTERED

TABLES: Tables = {
    Sense.REPORT: [
        Row(
            f"{ALTERED} addressed resolved committed pushed opened landed",
            r"(?:^(?:✓ ?)?|\b(?:i|we)(?:'ve| have)? |^(?:pr|commit {hash}) ){adverb}{0,2}{at}"
            r"(?:{altered}|addressed|resolved|committed|pushed|opened|landed)\b(?! by\b)",
            "I tightened the parser.",
        ),
        Row(
            "changed did made applied implemented fixed done built shipped landed addressed summary",
            r"\b(?:what(?: i|'s| was| has been| i've| we)? (?:changed|did|done|fixed|implemented|built|shipped)"
            r"|(?:changes?|fix(?:es)?|edits?)(?: i| are| is| were)? (?:made|applied|landed|addressed)"
            r"|summary of (?:the |all )?(?:changes?|fixes)|(?:issues|bugs) (?:found and )?fixed)\b",
            "Here's what changed",
        ),
        Row("pass passing passed passes succeeded succeeds", r"\b(?:tests?|build) {adverb}?{pass}", "All tests pass."),
    ],
    Sense.PROPOSAL: [
        Row(
            "plan design proposal proposed propose rfc spec approach section",
            r"^(?:(?:implementation|revised|updated|full|final|the) )?(?:plan|design(?: doc(?:ument)?)?|proposal|rfc"
            r"|spec(?= written| saved)|section \d+)(?::| for| —|$| complete| written| saved| is ready)(?<!the plan:)"
            r"|\bhere(?:'s| is) (?:the|my|a) (?:\w+ ){0,2}(?:plan|design|proposal|approach)\b|\bi propose\b"
            r"|^proposed (?:changes?|fix|design|plan|solution|approach|implementation)\b",
            "## Design: a cache",
        ),
        Row(
            "files artifacts estimated context",
            r"^(?:\w+ )?(?:files|artifacts) to (?:be )?(?:create|modif|change|touch|add|edit|update)|^estimated\b"
            r"|^(?:context|critical files)$",
            "### Files to modify",
        ),
        Row(
            "look sound proceed ahead implement apply",
            r"^(?:does|do|how does) (?:this|that|these)\b[^,;]{0,40} (?:look|sound)\b"
            r"|^(?:shall i|should i|(?:do you )?want (?:me )?to|would you like (?:me )?to|ready to|ok to) "
            r"(?:(?:proceed|go ahead)(?:$| with (?:this|the \w+ plan))|(?:implement|apply) (?:this|it|these)\b)"
            r"|^if\b[^;]{0,40}, i'll (?:proceed|implement)\b",
            "Does this look right?",
        ),
    ],
    Sense.REVIEW: [
        Row(
            "review audit findings verdict investigation analysis",
            r"^(?:(?:code|pr|pull request|security|branch) (?:review|audit)|review(?= of|:| —| summary| results)"
            r"|(?:review )?findings(?=:?$)|verdict|investigation(?= summary)|analysis)(?: summary| results| report)?"
            r"(?::| of| for| —|$)"
            r"(?!.*\b(?:fixe|addressed|applied|implemented))",
            "## Code review: the cache",
        ),
        Row(
            "does adds reviewed review assessment",
            r"^what (?:this|the) (?:pr|branch|commit) (?:does|adds)\b|^i(?:'ve| have)? reviewed\b(?!.* and {did})"
            r"|^(?:here(?:'s| is)|based on) my (?:\w+ )?(?:review|assessment)\b",
            "## What this PR does",
        ),
    ],
    Sense.SECONDHAND: [
        Row(
            "it they he she someone you agent subagent bot author contributor colleague teammate user maintainer "
            "workflow job hook commit pr ⓗ ⓟ",
            r"(?:^|(?<=, )|(?<=: )|(?<=— ))(?:(?:it|they|he|she|someone|you)(?:'s|'ve)?"
            r"|(?:the|an?|another|your|that|this) (?!sub-?agent)(?:{word} ){0,2}?(?:{teller}|workflow|job|hook|commit"
            r"|pr)|{hash}|{pull}) "
            r"(?:had |has |have )?{adverb}?(?:{altered}|committed|pushed|opened|published|merged) "
            r"(?=the |an? |it\b|{mark})",
            "The release job created a tag, signed it, and pushed it.",
        ),
        Row(
            "their his her your 's",
            r"\b(?:their|his|her|{teller}'s|your(?= pr was)) (?:\w+ )?(?:pr|commits?|branch|tests|changes|patch)\b",
            "Their tests pass.",
        ),
    ],
}
