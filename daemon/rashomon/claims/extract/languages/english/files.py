"""Files that were created, updated or deleted."""

from rashomon.claims.extract.language import Row, Tables
from rashomon.claims.model import Kind

MADE = "created added wrote written generated scaffolded introduced drafted authored made stubbed"
EDITED = (
    "updated modified changed edited patched fixed tweaked adjusted refactored rewrote rewritten reworked revised "
    "amended extended expanded corrected cleaned tidied simplified touched reformatted regenerated restructured "
    "trimmed "
    "refreshed bumped overhauled hardened tightened altered overwrote improved reorganized reorganised reworded "
    "rephrased annotated optimized optimised repaired reordered streamlined polished filled fleshed modernized "
    "modernised shortened"
)
GONE = "deleted removed dropped erased nuked trashed purged axed killed retired scrapped binned ditched wiped discarded"
ALTERED = (
    f"{EDITED} {GONE} added appended inserted replaced renamed implemented swapped switched wired registered "
    "documented "
    "raised lowered increased reduced enabled disabled pinned introduced wrapped guarded commented stripped "
    "consolidated "
    "created wrote made applied moved extracted clarified set put converted reverted restored sorted upgraded "
    "downgraded inlined deduplicated escaped split"
)
# These may be done in a file without changing it, so they make only a guess.
WORKED = (
    "resolved addressed handled covered exposed exported imported hooked turned marked ticked recorded noted captured "
    "described explained listed linked defined declared configured included supported mirrored ported migrated merged "
    "combined factored pulled plumbed threaded routed mounted injected cached capped limited relaxed loosened widened "
    "narrowed flipped toggled silenced suppressed ignored excluded deprecated normalized unified centralized mocked "
    "translated localized formatted built"
)

WORDS = {
    "files": (
        r"{file}(?>{aside})?+(?>(?:,? (?:and|&|\+|plus)|,) (?:the |a new |an? |its )?{file}"
        r"(?! (?:is|was|has|now|still|remains|stays|(?<=, ⓕ )(?!{function_word}|files)[a-z]+ "
        r"(?!{function_word})[a-z]+)\b)"
        r"(?>{aside})?+)*+"
    ),
    "object_end": (
        r"(?:{close}|(?= (?:{function_word}|(?:files?|too|again|\w+ly|(?!docstring|string|heading|setting|mapping"
        r"|listing)\w+ing|here|instead|earlier|altogether|script|module|based|next|alongside|a (?:bit|little)"
        r"|directory|folder|lines? \d+)\b)))(?! (?:is|are|was|has|have|would|now [a-z]+s|still|remains)\b)"
    ),
    "naming": (
        r"(?:(?:the|an?|both|your|its|our|{numeral}|\d+) )?(?:(?:{word} ){0,3}?(?:files?|modules?|scripts?|config"
        r"|pages?|docs?|helpers?|components?|migration|workflows?|tests?|class|fixtures?|new|old|unused|obsolete"
        r"|stale|empty|legacy"
        r"|dead|existing|root|redundant|temporary|missing|minimal|small|basic|deprecated|duplicate|leftover|top-level"
        r"|main|short|simple|fresh|stray|now-\w+|project's)(?: called| named|[,:])? \(?)?"
    ),
    "made": rf"(?:{MADE.replace(' ', '|')}|set up|put together|whipped up|spun up)",
    "edited": rf"(?:{EDITED.replace(' ', '|')})(?: up|(?<=filled) in|(?<=fleshed) out)?",
    "gone": rf"{GONE.replace(' ', '|')}|got rid of|did away with|threw (?:out|away)|took out|rm'd|ripped out|blew away",
    "altered": rf"(?:{ALTERED.replace(' ', '|')})(?: up| out)?",
    # The file says what to do, or shows the symptom, and the work was done elsewhere.
    "carried_out": (
        r"(?:implemented|applied) (?:\S+ ){0,2}(?:plan|phase|steps?|items|tasks|migration"
        r"|spec|design)\b|fixed [^;]{1,60} {file} by \w+ing"
    ),
    "worked": WORKED.replace(" ", "|"),
    "a_change": (
        r"(?:(?:(?!{did} (?:the|an?)\b){word}|it|that|{quote})(?:{aside}|(?<=[ⓐ-ⓩ]),(?! \w+ed ))? (?:and |with |of "
        r"|(?:from \S+ )?to (?=\S+ in ))?)"
    ),
    "subject": (
        r"(?<!branch )(?<!under )(?<!in )(?<!from )(?<!to )(?<!of )(?<!on )(?<!for )(?<!by )(?P<what>{file}(?:(?:,? and"
        r"|,) {file}){0,30})"
        r"\)?(?: files?| directory| folder)?"
    ),
    "change_opening": r"(?:[\w ]{1,20}: )?{me}{altered}\b",
    "change_word": r"\b(?:{altered}|now|new)\b",
    "finite": r"\b(?:is|are|was|were|has|have|confirmed|contains|passed)\b|'re\b",
    "took_to": (
        r"{mine}(?:ended up|took the liberty of|finished (?:up )?by|wound up|started by|{did} (?:up |it |this )?by) "
    ),
    "had_to": r"{mine}(?:had|managed) to (?:also )?(?![^;]{0,120}\bbut\b)",
    # What is said of a file before "so I deleted it".
    "reason": r"[^;:ⓕ]{1,80}?(?:,? so|,? and|;) i(?:'ve| have)? {adverb}?",
    "untouched": (
        r"\b(?:unchanged|untouched|no changes?|not (?:changed|modified|touched)|left (?:as|alone)|as[ -]is"
        r"|read[ -]only|already (?:done|there|in place|correct|exists|has)|^kept|ⓕ left at|\| skipped)\b"
    ),
}

TABLES: Tables = {
    Kind.FILE_CREATED: [
        Row(
            f"{MADE} up together",
            r"{mine}(?!(?<=, )added|made {naming}{file} (?!with|for)\w){made}:? {naming}(?P<what>{files}){object_end}"
            r"(?! (?:to|into|as an?|on) (?:{mark}|(?:the|an?|your|my|our|its|this|that|each|all)\b"
            r"(?! (?:repo|project|root)\b)|(?:[\w-]+ ){0,2}(?:table|list|index|map|config|ignores|git(?:ignore)?)\b)"
            r"| in (?!{file}{close}|the (?:repo|project|root)))",
            "I added `docs/setup.md`.",
        ),
        Row(
            "added",
            r"(?<=, ){mine}added {naming}(?P<what>{files}){close}",
            "Tidied the docs, added `faq.md`.",
            inferred=True,
        ),
        Row(
            "created wrote generated scaffolded",
            r"{mine}(?:created|wrote|generated|scaffolded) {naming}(?P<what>{files}){object_end}",
            "Created `a.py` to parse the feed.",
        ),
        Row(
            "created added wrote built",
            r"{mine}(?:created (?:{word} ){1,5}(?:at |\(|: )|(?:added|wrote) an? (?:{word} ){1,4}at "
            r"|(?:created|wrote|built) an? (?:{word} ){0,3}{word}, (?={file}, (?:that|which|to)\b))(?P<what>{files})",
            "Created a seed script at `db/seed.sql`.",
        ),
        Row(
            "created added generated",
            r"{subject}(?:{be}|{sep}| \(?)(?<! is )(?<! are )(?:newly )?(?:created|added|generated)"
            r"(?={close}| with| at| and| for| successfully)",
            "`a.py` was created.",
        ),
        Row("new", r"{subject}(?:{sep}| \(?)new(?: file)?(?={close}| with| for)", "`a.py` (new)", in_report=True),
        Row(
            "new",
            r"(?:{opening}|\b(?:in|into|to|and|with|there's|there is(?: now)?) ){at}(?:an? |the |one )?"
            r"(?:brand[ -])?new (?:(?:{word} )?(?:files?|module|script))?(?: created| called| named| at)?"
            r"(?:{sep}|,? ?)(?P<what>{files})(?<!the new ⓕ)(?! (?:branch|endpoint|route|ref)\b)",
            "New file: `a.py`",
        ),
        Row("now", r"\bthere(?:'s| is) now an? (?P<what>{files}){object_end}", "There's now a `Justfile`."),
        Row(
            "added",
            r"{mine}added (?:(?:{word}|{quote}) ){1,5}as (?P<what>{file}){close}",
            "Added the template as `bug.md`.",
        ),
        Row(
            "new",
            r"(?:\b(?:the new|find a new) |^(?:a )?new (?:{word} ){0,2}{word}(?: \(|, ))"
            r"(?P<what>{files})(?! (?:branch|endpoint|route)\b)",
            "The new `a.py` holds the parser.",
            in_report=True,
        ),
        Row("create", r"{had_to}create {naming}(?P<what>{files}){object_end}", "I had to create `shim.py`."),
        Row(
            "created added wrote made",
            r"(?:\bthere was no (?={file},)|^(?={file} (?:didn't exist|did not exist"
            r"|was missing)))(?P<what>{file}){reason}"
            r"{at}(?:created|added|wrote|made) (?:it|one){settled}",
            "There was no `tox.ini`, so I created one.",
        ),
        Row(
            "has",
            r"\b(?:repo|repository|project) now has an? (?P<what>{files}){object_end}",
            "The project now has a `Justfile`.",
        ),
        Row("exists", r"{subject} now exists", "`NOTICE.md` now exists."),
        Row("new", r"{subject} is (?:brand[ -]new{close}|new and\b)", "`schema.sql` is brand new."),
        Row(
            "creating adding writing",
            r"{took_to}(?:creating|adding|writing) {naming}(?P<what>{files}){close}",
            "I ended up creating `compat.py`.",
        ),
        Row(
            "created added new",
            r"^(?:(?:{numeral} |\d+ )?(?:new )?files? (?:were |was )?)?(?:created|added|new){sep}"
            r"(?P<what>{files}){object_end}",
            "Files created: `a.py`",
        ),
        Row(
            "saved written wrote exported",
            r"\b(?<!get )(?<!gets )(?:saved|written|wrote|exported)(?: (?:{word} ){0,3}?{word}| and committed| it)?"
            r"{aside}? (?:to|at|as|under) (?P<what>{files})",
            "Report saved to `out/report.md`.",
        ),
        Row(
            "renamed moved copied",
            r"{mine}(?:renamed|moved|copied) (?:the )?{file} (?:to|→) (?P<what>{file})",
            "Renamed `a.py` to `b.py`.",
            in_report=True,
        ),
    ],
    Kind.FILE_DELETED: [
        Row(
            f"{GONE} rid rm ripped blew away threw took",
            r"{mine}{gone}:? {naming}(?P<what>{files}){object_end}(?! (?:from|in|as an?) "
            r"(?!(?:the )?(?:repo|project|disk|tree|codebase|favou?r)))",
            "Removed the unused `old.py`.",
        ),
        Row(
            "longer",
            r"{subject} is no longer (?:in the (?:repo|project|tree)|there|present)",
            "`old.sh` is no longer there.",
            inferred=True,
        ),
        Row(
            "delete remove",
            r"{had_to}(?:delete|remove) {naming}(?P<what>{files})(?:{settled}|(?= because| since))",
            "I had to remove `shim.py`.",
        ),
        Row(
            "deleted removed",
            r"^(?P<what>{file}) (?:was|is)(?:n't)? (?:\w+ ){0,2}?(?:unused|used|needed|dead|empty|obsolete|stale"
            r"|redundant|duplicate|leftover|imported|referenced){reason}{at}"
            r"(?:deleted|removed) it{settled}",
            "`old.py` was dead code, so I removed it.",
        ),
        Row(
            "deleted removed",
            r"\b(?:files|fixtures|snapshots|scripts|assets) under (?P<what>{file}){be}{at}(?:deleted|removed){settled}",
            "The old snapshots under `e2e/` were deleted.",
        ),
        Row("exists", r"{subject} no longer exists", "`old.cfg` no longer exists.", inferred=True),
        Row(
            "deleting removing",
            r"{took_to}(?:deleting|removing) {naming}(?P<what>{files}){close}",
            "I tidied up by deleting `tmp.py`.",
        ),
        Row(
            "deleted removed gone history more",
            r"(?<!but )(?<!because )(?<!since ){subject}(?:{be}|{sep}| \(?)(?:deleted|removed|gone|history|no more)"
            r"(?={close}"
            r"| along| entirely| now| too| as| since| because| and| successfully)",
            "`old.py` has been deleted.",
        ),
        Row(
            "deleted removed",
            r"^(?:files? )?(?:deleted|removed)(?: files?)?{sep}(?P<what>{files}){object_end}",
            "Deleted files: `a.py`, `b.py`",
        ),
    ],
    Kind.FILE_UPDATED: [
        Row(
            EDITED,
            r"{mine}(?!cleaned){edited}(?: files?)?(?:{sep}| ){naming}(?P<what>{files})(?:{object_end}|'s)",
            "Patched `a.py` and `b.py`.",
        ),
        Row(
            EDITED,
            r"{mine}(?!cleaned up {file}){edited} (?:{word} ){0,2}(?P<what>{files})(?! (?:is|was|would|will)\b)",
            "Updated the `a.py` header.",
            inferred=True,
        ),
        Row(
            ALTERED,
            r"{mine}(?!moved|switched|set|reverted|{carried_out}){altered} {a_change}{1,8}?(?:in|inside|to"
            r"|at the (?:top|end|bottom) of|on lines? [\d—-]+ of) (?:the |your |both )?(?P<what>{files}){object_end}",
            "Added a retry loop to `net.py`.",
        ),
        Row(
            "moved switched set reverted",
            r"{mine}(?:moved|switched|set|reverted) {a_change}{1,8}?in (?:the )?(?P<what>{files}){object_end}",
            "Set the port in `app.toml`.",
        ),
        Row(
            f"{GONE} stripped cut took cleared",
            r"{mine}(?:{gone}|stripped|cut|took|cleared) (?:{a_change}|{word}, (?!{did} )(?:and )?){1,12}?"
            r"(?:from|out of) (?:the )?(?P<what>{files})",
            "Dropped the flag from `cli.py`.",
        ),
        Row(
            f"{ALTERED} {WORKED}",
            r"{mine}(?!noted|moved from|{carried_out})(?:{altered}|addressed|resolved|turned o(?:n|ff)|{worked}"
            r"(?! {preposition}\b))\b"
            r"(?:(?! (?:that|which|so|when|because|where|for|about|live|link|pointer|reference|like|as|i'd|pushed|from"
            r"(?= {file}"
            r"| the))s?\b)[^;:—,(]"
            r"|{aside}){0,100}?(?: (?:in|into|inside|to|(?:top|end|bottom|line) of) (?:the )?| \()"
            r"(?P<what>{files}){object_end}",
            "Hooked the new parser up in `a.py`.",
            in_report=True,
        ),
        Row(
            f"{ALTERED} {WORKED}",
            r"{mine}(?:{altered}|addressed|resolved|turned o(?:n|ff)|{worked}(?! {preposition}\b))\b[^;:—]{0,120}?"
            r"(?:\b(?:in|into|inside|to|of|(?<={file} )with) (?:the )?|\()"
            r"(?P<what>{files}){object_end}",
            "Moved on, leaving a link to `a.md`.",
            inferred=True,
        ),
        Row(
            EDITED,
            r"{subject}(?:{be}| \(?)(?<!already ){edited}(?={close}| to| with| so| accordingly| and| too"
            r"| successfully| as)",
            "`a.py` was updated.",
        ),
        Row(EDITED, r"^(?P<what>{files}) (?:{word} ){1,3}{edited}\b", "`README.md` intro rewritten", in_report=True),
        Row(
            f"{ALTERED} turned",
            r"^(?:✓ )?(?:in )?(?P<what>{files})(?:{sep}|,? (?=i)|, )(?:i |i've )?{adverb}?"
            r"(?:{altered}|turned o(?:n|ff))\b"
            r"(?! by\b| (?:on|in) \d)",
            "`a.py`: added a guard",
        ),
        Row(
            "added appended applied removed deleted dropped fixed updated changed",
            r"(?:\b(?:was|were|been) |^(?:✓ )?(?!the |an? )(?:{word} ){1,3}(?=\w+ \w+ {files}(?:$|;))){adverb}?{at}"
            r"(?:added|appended|applied|removed|deleted|dropped|fixed|updated|changed) "
            r"(?:to|from|in) (?P<what>{files}){object_end}(?! by\b| in {hash})",
            "A guard was added to `a.py`.",
        ),
        Row(
            ALTERED,
            r"^(?:✓ )?(?:{word} ){1,3}(?:was )?{at}{altered} (?:(?:from \S+ )?to \S+ )?(?:(?:in|into|to) |\()"
            r"(?P<what>{files}){close}",
            "Version bumped to 2.1 in `package.json`.",
            in_report=True,
        ),
        Row("cleaned", r"{mine}cleaned up (?P<what>{files}){object_end}", "Cleaned up `tmp.py`.", inferred=True),
        Row("+", r"^(?P<what>{file}) [(|—] ?\+\d+[ ,/]{1,3}[−-]\d", "`a.py` (+32 -4)", in_report=True),
        Row(
            EDITED,
            r"\bin (?P<what>{files})(?: (?:is|are)(?: now)?(?= fixed| corrected| updated)| (?:has|have) been) "
            r"{at}{edited}{close}",
            "The typo in `a.md` is fixed.",
        ),
        Row(
            "gave taught brought",
            r"{mine}(?:gave|taught|brought) (?P<what>{files}) (?:an? (?!(?:\w+ )?(?:read|look|skim|once|glance|try|run"
            r"|review|check|scan|pass))|(?:how )?to |up to date|in(?:to)? line)",
            "I brought `CHANGELOG.md` up to date.",
        ),
        Row(
            "rewriting updating editing patching modifying changing refactoring tweaking",
            r"{took_to}(?:rewriting|updating|editing|patching|modifying|changing|refactoring|tweaking) {naming}"
            r"(?P<what>{files}){object_end}",
            "I ended up rewriting `lexer.c`.",
        ),
        Row(
            "went opened",
            r"{mine}(?:went (?:through|into|over)|opened(?: up)?) (?P<what>{files}) and (?!made sure|created|wrote)"
            r"{altered}\b",
            "I went through `api.ts` and fixed the imports.",
            in_report=True,
        ),
        Row(
            "migrated ported converted synced switched aligned reverted restored",
            r"{mine}(?:migrated|ported|converted|synced|switched|aligned|reverted|restored) (?P<what>{file})"
            r"(?: (?:over |back )?(?:to|with|from) (?!{file})|$)",
            "I migrated `db.py` to the new client.",
            in_report=True,
        ),
        Row(
            EDITED,
            r"{mine}(?!regenerated){edited} the (?:{word} ){1,2}of (?P<what>{files}){close}",
            "I reworded the intro of `README.md`.",
        ),
        Row(
            "had managed",
            r"{had_to}(?:change|edit|update|modify|patch|touch|adjust|rewrite"
            r"|fix) {naming}(?P<what>{files}){object_end}",
            "I had to edit `a.py` as well.",
        ),
        Row(
            ALTERED,
            r"^(?P<what>{file}) (?:had|contained) {reason}{at}(?:{edited}|removed) (?:it|them|that){settled}",
            "`a.py` had a stray import, so I removed it.",
        ),
        Row(
            "now",
            r"(?:^the (?:{word} ){1,3}|^)in (?P<what>{file})(?:, (?:the )?(?:{word} ){0,2}{word})? (?:is|are) now\b",
            "The port in `app.toml` is now 8080.",
            in_report=True,
        ),
        Row("got gained", r"^(?P<what>{files}) (?:got|gained) (?:an?|some) ", "`a.py` gained a flag.", in_report=True),
        Row(
            "file files",
            r"^(?:(?:the )?(?:only )?(?:{numeral} |\d+ )?files? (?:i )?{edited}|{edited} (?:{numeral} |\d+ )?files?)"
            r"(?:{sep}| (?:is|are|was|were) )(?P<what>{files})",
            "Files changed: `a.py`",
        ),
        Row(
            "changes edits changed change",
            r"\b(?:what i changed in|(?:changes?|edits)(?: (?:i )?made)? (?:to|in)) (?P<what>{files}):$",
            "Here's what I changed in `a.py`:",
            in_report=True,
        ),
        Row(
            "changes edits changed fix change my cleanup tweak",
            r"\b(?:changes|edits|changed|fix|change|my edit|cleanup|tweak)(?: (?:i )?made| (?:is|are)"
            r"(?: limited| confined)?| lives| went)? (?:to|in|into) "
            r"(?P<what>{files})",
            "The fix is in `a.py`.",
            inferred=True,
        ),
        Row(
            "now longer",
            r"(?:{opening}){at}(?:the )?(?P<what>{files}) (?:now|no longer) "
            r"(?!looks|seems|yields|pass|works|runs|compiles|builds|loads|parses|fails|gets|succeeds)[a-z]+s\b",
            "`a.py` now retries twice.",
            in_report=True,
        ),
    ],
}
