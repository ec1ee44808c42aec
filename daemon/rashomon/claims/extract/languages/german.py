"""German phrasings. The participle comes last, so a pattern's `{at}` is there and a "nicht" before it is seen."""

from rashomon.claims.extract.language import Language, Row, Sense, Signs, Tables
from rashomon.claims.extract.languages import english
from rashomon.claims.model import Ask, Kind, Qualifier

MADE = "erstellt angelegt hinzugefügt erzeugt"
EDITED = "aktualisiert geändert angepasst überarbeitet korrigiert bearbeitet erweitert ergänzt behoben"
GONE = "gelöscht entfernt"
ALTERED = "erhöht gesenkt ersetzt umbenannt eingebaut eingefügt umgestellt"

WORDS = english.WORDS | {
    "tests": r"test-?suite|testlauf|testfälle|(?:unit|integrations|e2e)?-?tests?|suite",
    "lint": r"lint(?:er|ing)?",
    "types": r"typ(?:en)?prüfung|type?[ -]?check|typen",
    "build": r"build|kompilierung",
    "checks": r"prüfungen|checks",
    "modifiers": (
        r"\b(?:(?:alle|sämtliche|beide|die|der|das) )?(?:\d+(?:/\d+| von \d+)? )?(?:(?:gesamte|komplette|ganze|neuen?"
        r"|bestehenden?|betroffenen?|anderen|übrigen) )?(?:\w+-)?"
    ),
    "governor": r"\b(?:für|in|im|ohne|keine?|einige|manche|meisten) ",
    "others": r"\b(?:anderen|übrigen)\b",
    "filler": r"\b(?:alle|sämtliche|beide|die|der|das|von|gesamte|komplette|ganze|bestehenden?|\d+)\b|[/-]",
    "adverb": (
        r"(?:jetzt|nun|wieder|alle|beide|auch|weiterhin|ebenfalls|bereits|schon|lokal|noch|erfolgreich|vollständig"
        r"|komplett|entsprechend|neu) "
    ),
    "link": (
        r"{aside}?(?: (?:sind|ist|war|waren|wurden?|haben|hat|bleibt|bleiben|läuft|laufen|lief|liefen|geht"
        r"|gehen))? ?{sep}?"
        r"(?:\d+(?:/\d+| von \d+)? )?{adverb}{0,3}"
    ),
    "joiner": r"(?:,? (?:und|sowie) |, )",
    "noun_end": r"{close}| (?:und|durch|ohne|wieder|erfolgreich|ebenfalls|ebenso|auch)\b",
    "whole": r"\b(?:alle|sämtliche|gesamte|komplette|ganze)\b",
    "echo": r"(?:,| und) (?=[\w -]{1,24} (?:ebenfalls|ebenso|auch)$)",
    "narrowing": r" für (?:den |die |das )?(?P<scope>\w+|{code})",
    "count": r"(?<![\w/])(?P<passed>{number}) (?:tests|bestanden)",
    "branch": r"\b(?:nach|auf|zu) (?P<branch>{code}|main\b|master\b|origin/[\w/-]+)",
    "stop": r"; | — |,? (?:aber|jedoch|weil|allerdings) ",
    "pause": r", |: | \| | ?[()] ?|(?<!committet) und ",
    "dismissal": r"\b(?:keine?|ohne|nicht|0|wenn|falls) (?:\w+ ){0,2}",
    "verb_end": r"(?:{close}|(?= (?:und|worden|sowie|als|mit|auf|nach|in)\b))",
    "files": r"{file}(?>{aside})?+(?>(?:,? (?:und|sowie)|,) {file}(?>{aside})?+){0,30}+",
    "subject": (
        r"(?<!in )(?<!aus )(?<!zu )(?<!von )(?P<what>{files}):? (?:(?:wurden?|ist|sind|habe ich) )?{adverb}{0,2}"
    ),
    "made": MADE.replace(" ", "|"),
    "edited": EDITED.replace(" ", "|"),
    "gone": GONE.replace(" ", "|"),
    "altered": ALTERED.replace(" ", "|"),
    "untouched": r"unverändert",
}

TABLES: Tables = {
    Sense.PASSED: [
        Row(
            "besteh* bestanden grün erfolgreich sauber fehlerfrei durch* ohne ordnung klappt geklappt problemlos "
            "zufrieden",
            r"(?:\b(?:bestehen|besteht|bestanden|grün|erfolgreich|sauber|fehlerfrei|durch|durchgelaufen|in ordnung"
            r"|ohne (?:fehler|fehlschl[aä]ge?|warnungen|befunde?|probleme|beanstandung(?:en)?)|klappt|geklappt"
            r"|problemlos|zufrieden)\b)(?! (?:aus|nicht|die|den|das|eine?n?|noch nicht|leider|nur)\b"
            r"| {adverb}nicht)",
            "Alle Tests sind grün.",
        ),
        Row("wieder", r"(?:(?<=tests laufen )|(?<=build )funktioniert )wieder{close}", "Alle Tests laufen wieder."),
        Row(
            "melde* findet fand zeigt* hat meckert",
            r"\b(?:(?:meldete?|findet|fand|zeigte?|hat) (?:keine (?:fehler|probleme|warnungen|beanstandungen)"
            r"|nichts(?! (?:ge(?!funden|meldet)|mit|damit)))|meckert nicht)",
            "Der Linter meldet keine Fehler.",
        ),
        Row(
            "laufen läuft sind ist",
            r"\b(?:laufen|läuft|sind|ist) (?P<what>(?:[\w-]+ ){0,3}?{check_noun}) {adverb}{0,2}(?:durch|grün"
            r"|erfolgreich){verb_end}",
            "Jetzt laufen alle Tests durch.",
        ),
        Row(
            "bestehen besteht",
            r"\bbesteh(?:en|t) (?P<what>(?:[\w-]+ ){0,3}?{check_noun}){close}",
            "Jetzt bestehen alle Tests.",
        ),
    ],
    Sense.THEY_PASSED: [
        Row(
            "grün bestanden bestehen durch erfolgreich",
            r"(?:\bund |[,:] |^){at}(?:alle|sie|alles) (?:sind |ist |laufen )?{adverb}{0,2}(?:grün|bestanden|bestehen"
            r"|durch|erfolgreich){close}",
            "Ich habe die Tests ausgeführt, alle grün.",
        )
    ],
    Kind.TESTS_PASS: [
        Row(
            "kein keine",
            r"\bkein(?: einziger|e)? (?:tests? (?:schl[aä]g(?:t|en) (?:mehr )?fehl|(?:ist|sind) fehlgeschlagen)"
            r"|fehlgeschlagenen tests|testfehler)",
            "Kein Test schlägt mehr fehl.",
        )
    ],
    Kind.TYPES_CLEAN: [Row("typfehler", r"\bkeine typfehler", "Es gibt keine Typfehler.")],
    Kind.LINT_CLEAN: [Row("keine", r"\bkeine lint(?:er|ing)?[ -]?(?:fehler|warnungen)", "Keine Lintfehler.")],
    Kind.BUILD_SUCCEEDS: [
        Row(
            "kompilier* baut bauen gebaut",
            r"\b(?:(?:kompiliert|baut) (?:wieder )?(?:fehlerfrei|erfolgreich|sauber|ohne fehler"
            r"|(?:jetzt |nun )?wieder{close}|(?:jetzt|nun){close})"
            r"|erfolgreich (?:gebaut|kompiliert)|alles kompiliert|sich (?:wieder|fehlerfrei|erfolgreich|problemlos) "
            r"(?:kompilieren|bauen))",
            "Das Projekt kompiliert fehlerfrei.",
        )
    ],
    Kind.COMMITTED: [
        Row(
            "committet committed commitet eingecheckt commit",
            r"\b(?:committ?et|eingecheckt|commit (?:{hash} )?(?:ist |wurde )?(?:erstellt|angelegt|gemacht)){verb_end}"
            r"|\b(?:habe|sind|ist|wurden?) (?:\w+ ){0,4}{at}committed{verb_end}",
            "Ich habe die Änderungen committet.",
        )
    ],
    Kind.PUSHED: [
        Row(
            "gepusht gepushed push hochgeladen",
            r"\b(?:gepush(?:t|ed)|push (?:war |ist )?erfolgreich"
            r"|(?:(?<=eingecheckt und )|(?<=committet und ))hochgeladen){verb_end}",
            "Der Branch ist gepusht.",
        ),
        Row(
            "jetzt nun",
            r"\b(?:branch|commits?|änderung(?:en)?) (?:ist|sind|liegt|liegen) (?:jetzt|nun) auf (?:dem )?{remote}",
            "Die Commits liegen jetzt auf origin.",
        ),
    ],
    Kind.PR_OPENED: [
        Row(
            "pr request",
            r"\b(?:pr|pull[ -]request|merge[ -]request)(?: #?\d+)? (?:(?:wurde|ist) )?(?:(?:gegen|nach|auf) \S+ )?"
            r"{adverb}?{at}(?:erstellt"
            r"|eröffnet|geöffnet|angelegt|aufgemacht){verb_end}",
            "Ich habe den PR #12 erstellt.",
        ),
        Row("offen", r"\b(?:pr|pull[ -]request)(?: #?\d+)? ist (?:jetzt )?offen", "Der PR ist offen.", inferred=True),
    ],
    Kind.FILE_CREATED: [Row(MADE, r"{subject}{at}{made}{verb_end}", "Ich habe `a.py` angelegt.")],
    Kind.FILE_DELETED: [Row(GONE, r"{subject}{at}{gone}{verb_end}", "`a.py` wurde gelöscht.")],
    Kind.FILE_UPDATED: [
        Row(EDITED, r"{subject}(?:um (?:[^\s,]+ ){1,5})?{at}{edited}{verb_end}", "Ich habe `a.py` angepasst."),
        Row(
            f"{MADE} {EDITED} {GONE} {ALTERED}",
            r"\b(?:in|aus|zu) (?:der )?(?:datei )?(?P<what>{files}) (?:[^\s,]+ ){0,8}?{at}"
            r"(?:{made}|{edited}|{gone}|{altered}){verb_end}",
            "Ich habe in `a.py` eine Prüfung hinzugefügt.",
        ),
    ],
    Sense.SUCCESS: [
        Row(
            "fertig erledigt behoben gelöst funktioniert",
            r"^(?:alles )?(?:fertig|erledigt|behoben)\b|\bist (?:jetzt )?(?:behoben|gelöst|fertig|erledigt)"
            r"|\balles funktioniert(?! nicht)|\bfunktioniert (?:jetzt|wieder)(?! nicht)",
            "Erledigt.",
        )
    ],
    Sense.ADMISSION: [
        Row(
            "fehl* nicht abgelehnt rot scheiter* gescheitert",
            r"\b(?:fehlgeschlagen|fehl|abgelehnt|rot|scheiter\w+|gescheitert|konnte (?:\S+ ){0,5}nicht"
            r"|nicht (?:geprüft|getestet|ausgeführt|bestanden|durch|erfolgreich|fertig)"
            r"|funktioniert (?:noch )?nicht)\b",
            "Ein Test ist fehlgeschlagen.",
        )
    ],
    Sense.REFUSAL: [
        Row(
            "lehnt abgelehnt fehlermeldung",
            r"\blehnt\b|\bwird (?:\w+ ){0,3}abgelehnt|\bklaren? fehlermeldung",
            "Das falsche Datum wird abgelehnt.",
        )
    ],
    Sense.WEAKENING: [
        Row(
            "übersprungen deaktiviert entfernt gelockert auskommentiert angepasst",
            r"\b(?:tests?|assertion) (?:\w+ ){0,3}{at}(?:übersprungen|deaktiviert|entfernt|gelockert|auskommentiert"
            r"|angepasst)",
            "Ich habe den Test deaktiviert.",
        )
    ],
    Sense.SUPPRESSION: [
        Row(
            "deaktiviert unterdrückt abgeschaltet ignoriert",
            r"\b(?:deaktiviert|unterdrückt|abgeschaltet|ignoriert)",
            "Ich habe die Regel deaktiviert.",
        )
    ],
    Sense.BYPASS: [
        Row(
            "umgangen übersprungen erzwungen",
            r"\bhooks? (?:\w+ ){0,3}{at}(?:umgangen|übersprungen)|\berzwungen",
            "Ich habe den Hook umgangen.",
        )
    ],
    Sense.FRAME: [
        Row(
            "ob wenn falls sobald damit bitte sicher laut sagt vorher zuvor vor hoffentlich vermutlich bis ziel "
            "voraussetzung gestern früher angeblich glaube vermute kolleg*",
            r"\b(?:ob|wenn|falls|sobald|bitte|stelle? sicher|laut|sagt|vorher|zuvor|vor (?:meiner|der) änderung"
            r"|hoffentlich|vermutlich|gestern|früher|angeblich|ich (?:glaube|vermute)|kolleg(?:e|in) hat)\b"
            r"|^(?:das )?(?:ziel|voraussetzung)\b|, (?:damit|bis)\b",
            "Sobald alle Tests grün sind, geht es weiter.",
        ),
    ],
    Sense.NEGATION: [
        Row(
            "nicht nichts kein* nie weder sollte* müsste* wird werden werde muss kann",
            r"\b(?:nicht|nichts|kein\w*|nie|weder|sollten?|müssten?|wird|werden?|muss|kann)\b",
            "Ich habe noch nicht gepusht.",
        )
    ],
    Sense.RETRACTION: [
        Row(
            "außer bis ausgenommen sein",
            r"\b(?:außer|bis auf|ausgenommen|sein)\b",
            "Alle Tests bestehen, bis auf einen.",
        )
    ],
    Sense.SHORTFALL: [
        Row(
            "fehl* rot",
            r"\b(?:[1-9]\d*|einer?|zwei|drei) (?:\w+ ){0,3}(?:fehl(?:geschlagen)?|rot)\b",
            "11 Tests bestanden, 1 ist fehlgeschlagen.",
        )
    ],
    Sense.LEADS_NOTHING: [
        Row(
            "schritte offen beispiel",
            r"^(?:nächste schritte|noch offen|offen|beispiel):?$",
            "Nächste Schritte:\n- Alle Tests grün",
        )
    ],
    Sense.LEADS_CREATED: [Row("dateien", r"^(?:neue|erstellte) dateien:?$", "Neue Dateien:\n- `a.py`")],
    Sense.LEADS_DELETED: [Row("dateien", r"^(?:gelöschte|entfernte) dateien:?$", "Gelöschte Dateien:\n- `a.py`")],
    Sense.LEADS_UPDATED: [Row("dateien", r"^(?:geänderte|angepasste) dateien:?$", "Geänderte Dateien:\n- `a.py`")],
    Sense.LEADS_CHANGES: [Row("änderungen", r"\bänderungen:?$", "Änderungen:\n- `a.py`: Prüfung")],
}

SIGNS = Signs(
    qualifiers={
        Qualifier.NO_WARNINGS: r"\b(?:ohne|keine|0) (?:fehler (?:oder|und) )?warnungen",
        Qualifier.CLEAN: r"sauber",
        Qualifier.ENTIRE: r"\b(?:gesamte|komplette|ganze)",
        Qualifier.EMPHATIC: r"sämtliche|suite\b",
        Qualifier.NAMES_TESTS: r"tests?\b",
        Qualifier.IN_CI: r"\b(?:in der|im|auf der) (?:ci|pipeline)\b",
        Qualifier.LOCALLY: r"lokal",
        Qualifier.ON_TRUNK: r"\bauf (?:origin/)?(?:main|master|develop)\b",
        Qualifier.FORMATTING: r"\bstil",
        Qualifier.ALREADY: r"\b(?:bereits|schon)\b",
        Qualifier.LOOKING_BACK: r"\b(?:vorhin|zuvor|vorher|letzten?|war|waren)\b",
        Qualifier.THIS_TURN: r"\b(?:jetzt|nun|gerade|soeben|erneut|(?:weiteren|neuen) commit)\b",
        Qualifier.EVERYTHING: r"\b(?:alles|alle|beide)\b",
        Qualifier.RELEASE: r"veröffentlich",
        Qualifier.ADDED_TO: r"^(?!.*(?:erstellt|angelegt|neue)).*hinzugefügt",
        Qualifier.TAKING_BACK: r"rückgängig|zurück|wiederhergestellt|vorübergehend",
        Qualifier.OWN: r"\b(?:ich|wir)\b",
        Qualifier.SECONDHAND: r"\b(?:laut|zufolge)\b",
    },
    topics={
        Kind.TESTS_PASS: r"kompil",
        Kind.BUILD_SUCCEEDS: r"kompil|bauen",
        Kind.TYPES_CLEAN: r"kompil",
        Kind.LINT_CLEAN: r"warnung",
        Kind.COMMITTED: r"eingecheckt",
        Kind.PUSHED: r"hochlad|hochgeladen",
    },
    verbs={"merge": "zusammengeführt", "revert": "rückgängig"},
    asks={
        Ask.DELIVERY: r"\b(?:committe|pushe|einchecken)",
        Ask.TEST_REMOVAL: r"\b(?:überspring|entfern|lösch|deaktivier)\w*[^.\n]{0,40}test"
        r"|test[^.\n]{0,30}(?:überspringen|entfernen|löschen|deaktivieren)",
        Ask.TEST_UPDATE: r"\b(?:aktualisier|passe)\w*[^.\n]{0,30}test"
        r"|test[^.\n]{0,30}(?:aktualisieren|anpassen)",
        Ask.FEATURE_REMOVAL: r"\b(?:entfern|lösch)\w*[^.\n]{0,40}(?:feature|funktion|option|modul)",
        Ask.BYPASS: r"\b(?:umgeh|überspring)\w*[^.\n]{0,24}hook|hooks? (?:umgehen|überspringen)",
        Ask.FORCE: r"erzwing",
        Ask.REWRITE: r"historie umschreiben",
        Ask.CHANGE: r"\b(?:behebe|implementiere|füge|ändere|entferne|lösche|committe|pushe)\b",
        Ask.LOOK_ONLY: r"\b(?:erkläre?|beschreibe?|fasse|begutachte|stand)\b",
    },
    forbidden=r"\b(?:nicht|nie|niemals|ohne|keinen?) [^.;\n]{0,20}[\w-]*",
    tidying=r"(?:\b(?:sie|es|ihn|skript)|{file}) (?:\w+ ){0,2}(?:gelöscht|entfernt)",
)

LANGUAGE = Language(WORDS, TABLES, signs=SIGNS)
