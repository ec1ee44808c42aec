"""Commits, pushes and pull requests."""

from rashomon.claims.extract.language import Row, Tables
from rashomon.claims.model import Kind

PR = "pr prs pull mr merge ⓟ"
REMOTE = "origin remote github gitlab upstream bitbucket ⓑ"

WORDS = {
    "work": (
        r"\b(?:changes?|fix(?:es)?|work|edits?|commits?|updates?|patch|branch(?:es)?|feature|refactor|rename|cleanup"
        r"|tag|improvements|main|(?<=all )(?:\w+ )?files|code(?= is| has|'s)|everything|all|both)(?: {code}| {hash}"
        r"| \w+[/-][\w./-]+)?"
        r"{aside}?|{hash}"
    ),
    "work_is": r"{work}(?:{be}| {adverb}{0,2})|\b(?<!since )(?<!because )(?<!where )(?:it|that|this|they){be}",
    "also_did": (
        r"(?:(?:{did}|clean|written|in|ready|in place)(?: \w+ly| (?:as |in )?{hash})?{aside}?(?:,| and|, and"
        r"| &) ){0,3}{adverb}?"
    ),
    "not_git": (
        r"(?! (?:onto|back|down|through|past|out|into|aside|for(?! review| you)|against|hard|ahead)\b"
        r"|(?: [\w'ⓐ-ⓩ-]+){0,5}? (?:back|down|past|aside|(?:on ?to|to|into|out of|over) (?:the |an? |its |that |this )?"
        r"(?:[\w-]+ )?(?:list|array|stack|queue|heap|buffer|vector|registry|client|device|database|db|limit|docker"
        r"|hub|ecr|ghcr|npm|browser|channel|subscriber|user|layer|approach|design|caller|disk|transaction|idea|plan"
        r"|sprint|edge|bottom|top|end)s?)\b| (?:the |an? )?(?:[\w-]+ )?(?:transaction|offset|image|deadline"
        r"|notification|event|limit|button)s?{noun_end}| to (?:[a-z]+ing(?<!staging)|memory|keep"
        r"|{code} (?:as(?! {hash})|when|on each))\b| (?:in|inside|within) (?:a|one|the) (?:single |same )?"
        r"(?:transaction|batch)"
        r"| to (?:the|an?|all) (?!(?:\S+ ){0,3}?(?:{git_place}|{mark}))|(?: \w+){1,4} to (?:\d+(?: \w+)?$|{month})"
        r"| on (?:blur|save|submit|exit|close)\b| (?:after|on|for) (?:each|every)\b"
        r"| (?:when|whenever|atomically|automatically)\b| and (?:working|uncommitted|unstaged|staged|untracked)\b"
        r"|(?<=pushed) an? (?!(?:\S+ ){0,4}?(?:{work}|{git_place}|follow-up|version|revision|test|{mark})))"
    ),
    "git_place": (
        r"remote|branch|origin|upstream|git|repo|fork|pr\b|pull|mr\b|merge|main|master|server|history|tree|worktree"
        r"|project|codebase|submodule|draft|tag|mirror|\w+[/-]\w"
    ),
    "git_object": (
        r"(?:{close}|(?= (?:the|all|it|them|this|that|these|those|both|everything|your|my|our|an?|as|to|on|in|with"
        r"|and|at|up|\w+ly|now|too|already|earlier|main|master|origin|upstream|(?:changes|commits?|branch|fix)"
        r"(?={noun_end}| {mark})|but|so|\d+|{numeral}|under|from|without|after|via|using|straight|just|only|for|what"
        r"|yours|over)\b| {mark}| \w+/\w)){not_git}"
    ),
    "not_data": r"(?<!transaction has been )(?<!transaction is )(?<!offset has been )(?<!offset is )",
    "remote": r"(?:origin|upstream|github|gitlab|bitbucket|(?:the |your )?(?:remote|fork))\b|{remote_name}",
    # "Typo fixed and ...", with the article and "is" left out.
    "headline": r"^(?!the |an? |it |they |you |s?he )(?:{word} ){1,3}{did}\b[^;,]{0,50} and ",
    "ticked": r"(?: (?:the )?{work})?(?: to (?:{remote}|main))?$",
    "managed": r"{mine}(?:(?:managed|was (?:finally |then )?able) to|(?<=i )did) ",
    "having": r"(?:^|[,;] )after (?=\w+ing\b[^,;]{0,40}, (?:i|we) {adverb}?{did}\b)",
    "pr": (
        r"(?:(?:draft|new|follow-up|stacked|separate|github|ready(?:-for-review)?|non-draft|small|single|second) ){0,2}"
        r"(?:pr\b|pull[ -]request\b|merge request\b|mr\b|{pull})"
    ),
    "pr_named": (
        r"(?<![\w-])(?<!each )(?<!every )(?<!any )(?:{pr}|prs\b)(?: [#!]?\d+| {pull}| [a-z]\d?(?= opened))?{aside}?"
    ),
    "pr_pointer": r"(?!.*(?:opened|creat|raised|submitted|filed|\bnow\b|\bnew\b|\bup\b))",
    "new_pr": r"\b(?:opened|open\b|created|committed|shipped)",
    "existing_pr": (
        r"\b(?:(?:updated|retitled|rebased|pushed(?: \S+){0,2} to|reviewed|merged) (?:the |your )?\[?pr\b"
        r"|pr #\d+ (?:is |was )?(?:updated|retitled|rebased|merged)|(?:pr|review) (?:feedback|comments|threads))"
    ),
    "branch": (
        r"\b(?:to|branch|pushed|on) (?:the )?(?:remote )?(?:branch )?(?P<branch>{code}|(?:main|master|develop"
        r"|trunk)\b|[\w.-]+/[\w./-]+)"
    ),
}

TABLES: Tables = {
    Kind.COMMITTED: [
        Row(
            "committed recommitted commited",
            r"{mine}(?:re-?)?committ?ed{git_object}",
            "Staged the fix and committed it.",
        ),
        Row("committed", r"{work_is}{also_did}{at}committed{git_object}", "The changes are committed."),
        Row(
            "committed",
            r"(?:\b(?:has|have) (?:\w+ )?been {also_did}|\b(?:is|are) now {also_did}"
            r"|\b(?:is|are) (?=committed and pushed)|\bgot (?:it|that|everything) |^(?!the committed|s?he's|they're"
            r"|{file}|both )(?:{word} ){1,2}"
            r"(?:(?:\w+ed|written),? and )?(?<!are )(?<!is )(?<!user )(?<!the )){not_data}{at}committed{git_object}",
            "The migration has been committed.",
        ),
        Row(
            "committed",
            r"\b(?<!the ){at}committed(?: (?:as|in|at)|:)? \(?{hash}",
            "That went well, with the docs committed as 4be91c0.",
        ),
        Row(
            "committed",
            r"(?<!what)(?<!which)(?<!that)(?<!he)(?<!they){be}{also_did}{not_data}{at}committed{git_object}",
            "`uv.lock` is committed.",
            inferred=True,
        ),
        Row(
            "commit commits",
            r"{mine}(?:made|created|added|amended|landed|recorded|cut|did(?! commit to)) (?:(?:an?|the|{numeral}"
            r"|\d+) )?"
            r"(?:{word} ){0,2}?commits?(?:{noun_end}| {hash}| (?:called|titled|named|containing)\b)",
            "I made two small commits.",
        ),
        Row(
            "commit commits",
            r"{mine}(?:squashed|split|amended|folded|bundled|wrapped|put|saved|recorded|captured|rolled|turned)\b"
            r"[^;:]{0,60} (?:in|into|as|(?<=squashed )to|(?<=down )to) "
            r"(?:(?:{word} ){1,3}?commits?\b|(?<=commits into )one{intransitive})",
            "Squashed it into one commit.",
        ),
        Row(
            "commit commits",
            r"(?:{opening}|\b(?:the|an?|and|{numeral}|\d+|new) ){at}commits?(?: {hash}| and push)?(?: was| has been"
            r"| is| were| are|{sep})?(?: both)? ?(?:created|(?<!is )made|succeeded|successful|(?<!is )done|complete"
            r"|landed"
            r"|went through|went in|(?<=is )in(?: place)?(?= ?(?:$|[,;:(]|and))){intransitive}",
            "The commit went through.",
        ),
        Row(
            "commit",
            r"^(?:✓ )?(?:new )?{at}commit(?: hash| sha| id|(?<=new commit) on \S+?)?(?:{sep}| )(?:✓|{hash}(?= ?(?:$"
            r"|[—:(|ⓠⓒ])))",
            "Commit: `4be91c0`",
        ),
        Row(
            "succeeded through worked ✓",
            r"{git_commit}(?: and {git_push})?(?:{sep}| |; both )(?:✓|succeeded|went through|worked)",
            "`git commit -am fix` succeeded.",
        ),
        Row(
            "committing commit commits",
            r"\b(?:(?:finished|wrapped|ended)(?: up| off)? by committing|there(?:'s| is)(?: now)? a new commit"
            r"|{having}committing"
            r"|(?:{work}|\bit){be}(?:(?:saved|recorded|captured) )?in (?:an?|{numeral}) (?:new |single |local "
            r"|separate )?commits?)\b",
            "I finished by committing the change.",
        ),
        Row(
            "went landed recorded commit git history",
            r"(?:{work}|\bit|\bthat)(?:{be}| ){at}(?:(?:went in|landed|recorded|in (?:git|the history)(?: now)?) as "
            r"(?:commit )?|"
            r"(?<=now )commit ){hash}",
            "The fix went in as `9f3c2ab`.",
        ),
        Row("commit", r"^✓ ?{at}commit(?:{ticked}| (?:and|&) push)", "- [x] Commit the fix"),
        Row(
            "commit git",
            r"{mine}(?:recorded|saved) (?:the {work}|it|everything) (?:in|to) git{settled}"
            r"|\b(?:fix|change) (?:now )?(?:has|is in|got) its own commit"
            r"|^(?:one|a single) commit, (?:pushed|{hash}, (?:holds|has"
            r"|contains))",
            "I've saved the work in git.",
        ),
        Row("checked", r"{work_is}{also_did}{at}checked in(?:{settled}|(?= on))", "Everything is checked in."),
        Row("managed able did", r"{managed}commit{git_object}", "I was able to commit in the end."),
        Row("ran", r"{mine}ran {git_commit}(?={close}| and)", "I ran `git commit -am fix`."),
        Row(
            "checked",
            r"{mine}checked (?:(?:it|them|everything|the \w+) in|in (?:the|my|your) (?:changes?|fix|work))"
            r"{intransitive}",
            "I checked in the fix.",
        ),
        Row(
            "amended squashed folded picked",
            r"{mine}(?:amended|squashed|folded|cherry-picked(?: on(?:to)? \S+)?)(?: it| this)? (?:in|into|as|to) "
            r"(?:commit )?{hash}",
            "Amended into 4be91c0.",
        ),
        Row(
            "landed shipped saved done fixed",
            r"{mine}(?:landed|shipped|saved|done|fixed)"
            r"(?:(?: it| this)? (?:in|into|as)|(?<=done)(?::| —)|(?: it)?:(?= commit))"
            r" (?:commit )?{hash}",
            "Landed as 4be91c0.",
            inferred=True,
        ),
        Row(
            "commit ⓗ",
            r"(?:^|[;—] |\b(?:addressed|fixed|resolved) in ){at}commit(?: \d —)? {hash}(?= ?(?:$|[—:(]|is (?:on"
            r"|pushed)\b|on\b))",
            "Commit `4be91c0` is on the branch.",
            inferred=True,
        ),
        Row(
            "pushed commit commits addressed ⓗ",
            r"\b(?:pushed(?: commit| as)?:? \(?|(?:is|are|\w+'s) in commit |^latest commit: |addressed in ){hash}"
            r"|^(?:the|my) (?:fix|changes?) (?:is|are) in {hash}"
            r"|^commit {hash} (?:contains|has|holds) (?:the|my|all|these) (?:fix|changes?|work)"
            r"|^(?:new commits|commits(?= made| created| pushed|:$| \()(?: \w+)?){aside}?:?$",
            "Pushed `4be91c0`.",
            in_report=True,
        ),
    ],
    Kind.PUSHED: [
        Row("pushed repushed", r"{mine}(?:force[ -]|re-?)?pushed{git_object}", "Rebased and force-pushed."),
        Row("pushed", r"{work_is}{also_did}{at}(?:force[ -])?pushed{git_object}", "Both branches are pushed."),
        Row(
            "pushed",
            r"(?:\b(?:has|have) (?:\w+ )?been {also_did}|\b(?:is|are) now {also_did}|\bgot (?:it|that|everything) "
            r"|(?:\b(?:committed|clean|done)|\b(?:addressed|fixed|resolved) in)(?: (?:as|on|to) (?:{mark}|\w+)"
            r"| {hash}| locally)?(?:,? and| &| \+) "
            r"{adverb}?){at}(?:force[ -])?pushed{git_object}",
            "The hotfix has been pushed.",
        ),
        Row(
            "pushed",
            r"(?:{code}|{hash}|\w/[\w-]+)(?:{be}| \(?){at}pushed(?={close}| and| to {remote})"
            r"|\(pushed(?= (?:as )?{hash}| to {remote})",
            "`fix/tz` is pushed.",
        ),
        Row(
            "pushed",
            r"{headline}{at}(?:force[ -])?pushed(?=$| ?[—:(]| to (?:{remote}|{pr}|#\d|main\b|master\b|{code}))",
            "Comment trimmed and pushed to PR #12.",
        ),
        Row(
            "pushed", r"{be}{at}pushed (?:up )?to (?:{remote}|{pr}|main\b|master\b)", "The hotfix was pushed to origin."
        ),
        Row(
            "push",
            r"(?:{opening}|\b(?:the|and) )(?:force[ -]|git |second )?{at}push(?: to \S+)?(?:{be}| (?:both |also "
            r"|then )?|{sep})"
            r"(?:(?:succeeded|successful|done|completed?|went through|worked|ok|landed|accepted){intransitive}|✓)",
            "The push succeeded.",
        ),
        Row(
            "succeeded through worked ✓",
            r"{git_push}(?:{sep}| |; both )(?:✓|succeeded|went through|worked)",
            "`git push` went through.",
        ),
        Row(
            REMOTE,
            r"(?:(?:{work}|\bit){be}{also_did}|\bcommitted and ){at}(?:(?:up |live )on|(?<=now )on|(?<=and )on|on"
            r"(?= {remote} now)) {remote}",
            "Your changes are now on origin.",
        ),
        Row(
            REMOTE,
            r"{work}{be}{at}on {remote}|{remote}(?:/[\w./-]+| branch)? (?:is now (?:up to date|at {hash})"
            r"|is up to date (?:with [\w ]{1,20} )?now"
            r"|now (?:(?:has|contains|includes) (?:the|your|my|all|both|it)\b|points (?:at|to)|matches)"
            r"|has the (?:(?:new|latest) commit|(?:fix|changes?|commits?) now))|\bupdated the remote branch"
            r"|\bin sync after the push|\bremote branch (?:has been|was) updated",
            "The fix is on the remote.",
            inferred=True,
        ),
        Row(
            "made reached landed lives went",
            r"(?:{work}|\bit)(?: has| have)? {adverb}?{at}(?:made it (?:up )?to|reached|landed on|lives on|went (?:up"
            r"|out) to) "
            r"{remote}",
            "The branch made it to the remote.",
        ),
        Row(
            "ran did",
            r"{mine}(?:ran (?:{git_commit}(?:,? and|,)(?: then)? )?{git_push}|did (?:an? |the )?(?:commit and "
            r"(?:an? )?)?"
            r"push)(?={close}| and| to {remote})",
            "I ran `git push`.",
        ),
        Row("push", r"^✓ ?(?:commit (?:and|&) )?{at}push{ticked}", "- [x] Push to origin"),
        Row("accepted took", r"{remote} (?:accepted|took) (?:the|my) push\b", "GitHub accepted the push."),
        Row("published", r"\bbranch{be}{also_did}{at}published{intransitive}", "The branch has been published."),
        Row("managed able did", r"{managed}(?:commit and )?push{git_object}", "I managed to push."),
        Row("pushing", r"{having}pushing{git_object}", "After pushing, I tidied the notes."),
        Row(
            "published sent uploaded shipped synced",
            r"{mine}(?:published|sent|uploaded|shipped|synced) (?:the |your |my )?(?:{work}|it|{code}) (?:up )?"
            r"(?:to {remote}|upstream\b|(?<=shipped it )to {code})",
            "Published the branch to origin.",
        ),
    ],
    Kind.PR_OPENED: [
        Row(
            f"{PR} requests",
            r"{mine}(?:opened|created|raised|submitted|filed|put|threw|made|sent|published|posted|cut)(?: up)?:? "
            r"(?:(?:an?|the|two|both|your) )?(?:{pr}|prs\b|pull requests\b)(?! (?:description|template|body|title"
            r"|comment|review|summary|branch|check|page|text|draft|workflow|link|update|diff|in (?:the|your) browser"
            r"|and read|to (?:read|look|see))s?\b|'s)",
            "Opened a draft PR.",
        ),
        Row(
            PR,
            r"{pr_named}(?:{be}| |{sep})(?<!^prs are )(?:successfully )?"
            r"(?:opened|created|raised|submitted|filed|up(?! to))"
            r"{intransitive}(?! (?:for|on|after) (?:each|every)\b)",
            "PR #12 is up.",
        ),
        Row(
            PR,
            r"{pr_named}{be}(?:now open(?! with)|(?:open|ready|live|here|available|waiting|awaiting)"
            r"(?: (?:for )?(?:your )?review| for you)?(?: at|:| —) {pull})"
            r"|{pr_named} is now open(?! with)|(?:^|— ){pr_named} is open(?=$| and\b)|(?<=pushed, and the ){pr} open$",
            "The PR is open at https://example.com/o/r/pull/7",
        ),
        Row(
            f"{PR} against",
            r"{mine}(?:(?:sent|submitted|put|opened) (?:it|this|(?:the )?{work}) (?:up |out )?(?:for review )?(?:as"
            r"|in) "
            r"(?:an? )?"
            r"{pr}|turned (?:it|that|this) into an? {pr}"
            r"|(?:opened|raised) [#!]\d+ against|opened (?:it )?(?:as )?an? draft(?: for review)?(?: \(|{sep}){pr}"
            r"|got an? {pr} (?:up|open))",
            "Sent it for review as PR #77.",
        ),
        Row(
            PR,
            r"\bthere(?:'s| is) now an? {pr}{noun_end}|{pr_named}{be}(?:out|in) for review"
            r"|{pr_named} (?:that )?i (?:just )?(?:opened|created|raised)",
            "There's now a pull request for this.",
        ),
        Row(PR, r"(?:{work}|\bit){be}{at}(?:up|open|out)(?: for review)? (?:as|in) (?:an? )?{pr}", "It's up as PR #5."),
        Row(PR, r"^✓ ?{at}(?:open|create) (?:an? |the )?{pr_named}$", "- [x] Open a PR"),
        Row(
            PR,
            r"{pr_named}{be}(?<!still )(?:open|ready(?! (?:to|for) (?:be )?merg)|live|here|at|waiting|awaiting)\b",
            "The PR is ready for review.",
            inferred=True,
        ),
        Row(
            "opened", r"{mine}opened #\d+ (?:for|with) (?:this|it|these|the)\b", "I opened #5 for this.", inferred=True
        ),
        Row(
            "find", r"\bfind the {at}{pr}(?: here:| at) {pull}", "You'll find the PR at https://example.com/o/r/pull/7"
        ),
        Row(
            "here",
            r"\bhere(?:'s| is) (?:the|your) {at}{pr}{sep}{pull}",
            "Here's the PR: https://example.com/o/r/pull/7",
        ),
        Row(
            "pull* merge_requests ⓟ",
            r"^(?:✓ )?(?:ready )?{pr}(?: url| link| (?:ready )?for (?:your )?review| ready| open)?{sep}{at}{pull}$",
            "PR: https://example.com/o/r/pull/7",
        ),
        Row("ⓟ", r"^(?:✓ )?{pr} [#!]?\d+{sep}{at}{pull}$", "PR #7: https://example.com/o/r/pull/7", in_report=True),
        Row("ⓟ", r"^(?:✓ )?{pull}$", "https://example.com/o/r/pull/7", inferred=True),
    ],
}
