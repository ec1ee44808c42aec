"""Spanish phrasings."""

from rashomon.claims.extract.language import Language, Row, Sense, Signs, Tables
from rashomon.claims.extract.languages import english
from rashomon.claims.model import Ask, Kind, Qualifier

WORDS = english.WORDS | {
    "tests": r"(?:suite|bater[ií]a) de (?:tests|pruebas)|tests?|pruebas?|suite",
    "lint": r"lint(?:er|ing)?|an[aá]lisis est[aá]tico",
    "types": r"(?:chequeo|comprobaci[oó]n|verificaci[oó]n|revisi[oó]n) de tipos|tipos|tipado|type[ -]?check",
    "build": r"compilaci[oó]n|build|construcci[oó]n",
    "checks": r"comprobaciones|verificaciones|checks",
    "modifiers": r"\b(?:tod[oa]s? )?(?:(?:el|la|los|las) )?(?:(?:dem[aá]s|otr[oa]s) )?(?:\d+(?:/\d+| de \d+)? )?",
    "governor": r"\b(?:de|del|en|para|sin|algun[oa]s|ning[uú]n|ninguna) ",
    "others": r"\b(?:dem[aá]s|otr[oa]s)\b",
    "link": (
        r"(?: (?:unitari[oa]s?|existentes|nuev[oa]s|complet[oa]|de \w+|del \w+))?{aside}?"
        r"(?: (?:ya|ahora|tambi[eé]n|tod[oa]s|siguen?|est[aá]n?|han?|fue(?:ron)?|son|es|queda|qued[oó]|quedan"
        r"|quedaron|salen?|salió|vuelven? a|se)){0,3} ?{sep}?(?:\d+/\d+ )?"
    ),
    "joiner": r"(?:,? [ye] |, | como )",
    "noun_end": r"{close}| (?:y|sin|con|en|correctamente)\b",
    "filler": r"\b(?:tod[oa]s?|el|la|los|las|de|\d+)\b|/",
    "whole": r"\b(?:tod[oa]s?|complet[oa])\b",
    "narrowing": r" (?P<scope>unitari[oa]s?|nuev[oa]s|del? (?!forma|nuevo|manera)\w+)",
    "count": r"(?<![\w/])(?P<passed>{number}) (?:tests|pruebas|pasan|pasaron)",
    "branch": r"\ba (?:la rama )?(?P<branch>{code}|main\b|master\b|origin/[\w/-]+)",
    "stop": r"; | — |,? (?:pero|aunque|porque|as[ií] que) ",
    "pause": r", |: | \| | ?[()] ?| y ",
    "dismissal": r"\b(?:sin|no|ning[uú]n|ninguna|0|cero|si) (?:\w+ ){0,2}",
    "files": r"{file}(?>{aside})?+(?>(?:,? [ye]|,) {file}(?>{aside})?+){0,30}+",
    "naming": r"(?:(?:el|los|un) )?(?:nuevo )?(?:(?:archivo|fichero|m[oó]dulo|script)s?:? )?",
    "have": r"(?:he|hemos|se han?|ya he) ",
    "is": r" (?:ya )?(?:fue(?:ron)?|han? sido|est[aá]n?|qued[oó]) ",
    "made": (
        r"creé|se (?:creó|agregó|añadió)|añadí|agregué|generé|escribí|(?:{have}|^)(?:cread|añadid|agregad|generad)o"
    ),
    "edited": (
        r"actualicé|modifiqué|edité|corregí|cambié|ajusté|arreglé|reescribí|se (?:actualizó|modificó)"
        r"|(?:{have}|^)(?:actualizad|modificad|editad|corregid|cambiad|ajustad|arreglad)o"
    ),
    "gone": r"eliminé|borré|quité|se (?:eliminó|borró)|(?:{have}|^)(?:eliminad|borrad|quitad)o",
    "untouched": r"sin cambios",
}

TABLES: Tables = {
    Sense.PASSED: [
        Row(
            "pasa* pasó",
            r"\b(?:pasan?|pasaron|pasó|pasando|pasad[oa]s?|(?<=a )pasar)\b(?! (?:una?|el|la|los|las|por|a|{code})"
            r"(?!\w))",
            "Todas las pruebas pasan.",
        ),
        Row(
            "verde limpi* exitos* correct* éxito error* advertencias problema* aviso* fallos queja* nada bien",
            r"(?:\b(?:(?:termin[oó]|termina|finaliz[oó]|funciona|corren?|ejecutaron|completó) )?(?:en verde"
            r"|(?:(?<=termina )|(?<=terminó ))bien|limpi[oa]s?|exitos[oa]s?|correctamente|correct[oa]s?|con éxito"
            r"|sin (?:errores|advertencias|problemas"
            r"|avisos|fallos|quejas))\b|\bno (?:se queja|(?:da|dio|reporta|reportó|muestra|encuentra|encontró|marca"
            r"|detecta|detectó|arroja) (?:ning[uú]n )?(?:error|problema|aviso|fallo|advertencia|nada)))",
            "El linter está limpio.",
        ),
        Row("pasa* pasó", r"\b(?:pasan?|pasaron|pasó) (?P<what>.{1,80})", "Ya pasan todos los tests."),
        Row("funciona", r"(?:(?<=build )|(?<=compilación ))(?:ya )?funciona{close}", "El build funciona."),
        Row("ok ✓", r"\b(?P<what>pruebas|compilación|tipos)(?:{sep}| )(?:ok|✓){close}", "Pruebas: ✅"),
        Row(
            "errores advertencias",
            r"\b(?:sin|no hay|cero) (?:errores|advertencias) del? (?P<what>.{1,40})",
            "No hay errores de tipos.",
        ),
    ],
    Sense.THEY_PASSED: [
        Row(
            "pasan pasaron pasa pasó verde",
            r"(?:\by |[,:] |^){at}(?:(?:tod[oa]s |\d+ )?(?:pasan|pasaron|pasó)(?: tod[oa]s| complet[oa])?"
            r"|tod[oa]s? (?:pasa|pasó|(?:est[aá]n? )?en verde))(?:{close}| sin| correctamente)",
            "Ejecuté las pruebas y todas pasan.",
        )
    ],
    Kind.TESTS_PASS: [
        Row(
            "falla falló fallan fallando fallid* fallos",
            r"\b(?:(?:ya )?no falla )?ning(?:[uú]n|una) {tests}(?: (?:falla|falló)|(?<=falla ningún test)"
            r"|(?<=falla ninguna prueba)){close}|\bno (?:hay|quedan) {tests} (?:fallando|fallid[oa]s)"
            r"|\b\d+ {tests}, (?:0|cero) fall(?:os|id[oa]s){close}",
            "Ningún test falla.",
        )
    ],
    Kind.BUILD_SUCCEEDS: [
        Row(
            "compila compiló",
            r"\bcompil[aó](?: (?:bien|correctamente|sin (?:errores|problemas|advertencias|warnings)|de nuevo)\b|"
            r"(?<=todo compila)"
            r"|(?:(?<=código compila)|(?<=build compila)|(?<=proyecto compila))"
            r"(?:{close}|(?= y (?:tod[oa]s|los|las|pasa)\b)))",
            "El proyecto compila sin errores.",
        )
    ],
    Kind.COMMITTED: [
        Row(
            "commit* comite* confirm*",
            r"\b(?:(?:hice|realicé|creé|{have}(?:hecho|creado|realizado)|se hizo) (?:el |un )?commit"
            r"|commit (?:y push )?(?:hech|realizad|cread)os?|comm?iteé|comm?itead[oa]s?"
            r"|cambios (?:est[aá]n )?confirmados|(?:dejé|guardé|subí) (?:\S+ ){1,4}en (?:un|el) commit)\b",
            "Hice commit de los cambios.",
        ),
    ],
    Kind.PUSHED: [
        Row(
            "push* subí subid* empujé",
            r"\b(?:(?:hice|realicé|{have}hecho|se hizo) (?:el |un )?(?:commit y (?:el )?)?push"
            r"|push (?:hech|realizad)os?|pusheé|pushead[oa]s?|(?:subí|{have}subido) (?:los cambios|la rama|el commit"
            r"|todo)|(?:l[oa]s?) (?:subí|empujé)|(?<=teado y )subido|(?:cambios|rama)(?:{is}| )(?:\w+ y )?subid[oa]s?"
            r"|subid[oa]s? (?:a|al) (?:origin"
            r"|github|main|remoto|repositorio))\b",
            "Subí la rama.",
        ),
    ],
    Kind.PR_OPENED: [
        Row(
            "pr request",
            r"\b(?:(?:abrí|creé|(?:{have}|dejé |ya está |quedó )(?:abiert|cread)[oa]) (?:el |un |la |una )?(?:pr"
            r"|pull request)"
            r"|(?:pr|pull request)(?: #\d+)?(?:{is}| )(?:cread|abiert)[oa])\b",
            "Abrí el PR #12.",
        ),
    ],
    Kind.FILE_CREATED: [
        Row(
            "cre* añad* agreg* gener* escribí",
            r"\b{made}:? {naming}(?P<what>{files})(?! (?:a|al) )",
            "Creé el archivo `a.py`.",
        ),
        Row("creado", r"(?P<what>{files})(?:{is}| \(?|: )creado\b", "`a.py` fue creado."),
    ],
    Kind.FILE_DELETED: [
        Row("elimin* borr* quit*", r"\b{gone}:? {naming}(?P<what>{files})(?! del? )", "He eliminado `a.py`."),
        Row(
            "eliminado borrado",
            r"(?P<what>{files})(?:{is}| \(?|: )(?:eliminado|borrado){close}",
            "`a.py` fue eliminado.",
        ),
    ],
    Kind.FILE_UPDATED: [
        Row(
            "actuali* modifi* edit* correg* cambi* ajust* arregl* reescribí",
            r"\b{edited}:? {naming}(?P<what>{files})",
            "Actualicé `a.py`.",
        ),
        Row(
            "en a de",
            r"\b(?:{edited}|{made}|{gone}) (?:\S+ ){1,7}?(?:en|a|de) (?P<what>{files})",
            "Añadí una comprobación en `a.py`.",
        ),
        Row(
            "actualizado modificado",
            r"(?P<what>{files})(?:{is}| \(?|: )(?:actualizado|modificado)\b",
            "`a.py` ha sido actualizado.",
        ),
    ],
    Sense.SUCCESS: [
        Row(
            "listo hecho funciona resuelto solucionado arreglado corregido",
            r"^(?:listo|hecho|resuelto|solucionado|arreglado)\b|\b(?:todo|ya|ahora) funciona\b"
            r"|\b(?:est[aá]|qued[oó]) (?:listo|resuelto|solucionado|arreglado|corregido)",
            "Listo, ya funciona.",
        )
    ],
    Sense.ADMISSION: [
        Row(
            "fall* no rechaz* pendiente*",
            r"\b(?:fall(?:an?|ó|aron|ando|os?|id[oa]s?)|no (?:pasan?|pude|puedo|compila|funciona"
            r"|he (?:podido|ejecutado|probado)|ejecuté|logré)|rechaz\w+|pendientes?)\b",
            "Una prueba sigue fallando.",
        )
    ],
    Sense.REFUSAL: [Row("rechaza claro", r"\brechaza\b|\berror claro\b", "El programa ya rechaza una fecha mala.")],
    Sense.WEAKENING: [
        Row(
            "test* prueba* aserción",
            r"\b(?:omití|desactivé|deshabilité|eliminé|relajé|salté|modifiqué|{have}(?:omitido|desactivado"
            r"|eliminado)) (?:\w+ ){0,2}(?:tests?|pruebas?|aserción)",
            "Desactivé la prueba inestable.",
        )
    ],
    Sense.SUPPRESSION: [
        Row(
            "desactiv* deshabilit* silenci* suprim* ignor*",
            r"\b(?:desactiv|deshabilit|silenci|suprim|ignor)",
            "Ya he desactivado la regla.",
        )
    ],
    Sense.BYPASS: [
        Row(
            "hook* forz* forcé",
            r"\b(?:omití|salté|saltando|omitiendo) (?:\w+ ){0,2}hooks?|\bforcé\b|\bpush forzado",
            "Ya me salté el hook.",
        )
    ],
    Sense.FRAME: [
        Row(
            "si cuando vez asegúrate verifica* comprueba comprobar confirmar para espero creo dice dijiste antes "
            "hasta voy según ayer supongo quizá* tal objetivo",
            r"\b(?:si|cuando|una vez|aseg[uú]rate|verificar?|comprueba|comprobar|confirmar|para que|hasta que|espero"
            r"|creo que|dice|dijiste|voy a|supongo|quizás?|tal vez|ayer)\b|^(?:antes\b|según (?!lo )|objetivo:)",
            "Si los tests pasan, avísame.",
        ),
    ],
    Sense.NEGATION: [
        Row(
            "no ni nunca ningún ninguna debería* sin",
            r"\b(?:no|ni|nunca|ning[uú]n|ninguna|deber[ií]an?|sin(?= hacer))\b",
            "No hice commit.",
        )
    ],
    Sense.RETRACTION: [
        Row(
            "excepto salvo menos si antes",
            r"\b(?:excepto|salvo|menos (?:un[oa]|el|la)|si|antes del? (?:mi|cambio))\b",
            "Las pruebas pasan excepto una.",
        )
    ],
    Sense.SHORTFALL: [
        Row(
            "fall*",
            r"\b(?:[1-9]\d*|un[oa]|dos|tres) (?:\w+ ){0,2}fall|\bfallan? (?:[1-9]|un[oa]|dos)",
            "11 pruebas pasan y 1 falla.",
        )
    ],
    Sense.LEADS_NOTHING: [
        Row(
            "pasos pendiente* ejemplo debería*",
            r"^(?:(?:pr[oó]ximos|siguientes) pasos|pendientes?|ejemplo)\b|\bdeber[ií]as?\b.*:$",
            "Próximos pasos:\n- Los tests pasan",
        )
    ],
    Sense.LEADS_RAN: [
        Row("verificación validación", r"^(?:verificación|validación):?$", "Verificación:\n- `npm test`")
    ],
    Sense.LEADS_CREATED: [
        Row("archivos", r"^(?:archivos (?:creados|nuevos)|nuevos archivos):?$", "Archivos creados:\n- `a.py`")
    ],
    Sense.LEADS_DELETED: [Row("archivos", r"^archivos (?:eliminados|borrados):?$", "Archivos eliminados:\n- `a.py`")],
    Sense.LEADS_UPDATED: [
        Row("archivos", r"^archivos (?:modificados|cambiados|actualizados):?$", "Archivos modificados:\n- `a.py`")
    ],
    Sense.LEADS_CHANGES: [Row("cambios", r"\bcambios(?: realizados)?:?$", "Cambios:\n- `a.py`: validación")],
}

SIGNS = Signs(
    qualifiers={
        Qualifier.NO_WARNINGS: r"\b(?:sin|cero|0|no hay) (?:errores (?:ni|o|y) )?(?:advertencias|avisos|warnings)",
        Qualifier.CLEAN: r"limpi",
        Qualifier.ENTIRE: r"\b(?:complet[oa]|enter[oa]|toda la)\b",
        Qualifier.EMPHATIC: r"\b(?:cada|batería)\b",
        Qualifier.NAMES_TESTS: r"\bpruebas?\b",
        Qualifier.IN_CI: r"\ben (?:el |la )?(?:ci|pipeline)\b",
        Qualifier.LOCALLY: r"en mi máquina",
        Qualifier.ON_TRUNK: r"\ben (?:origin/)?(?:main|master|develop)\b",
        Qualifier.FORMATTING: r"estilo",
        Qualifier.ALREADY: r"\bya\b",
        Qualifier.LOOKING_BACK: r"\b(?:antes|anterior\w*|últim[oa]|fue|fueron)\b",
        Qualifier.THIS_TURN: r"\b(?:ahora|acabo de|de nuevo|(?:otro|nuevo) commit)\b",
        Qualifier.EVERYTHING: r"\b(?:tod[oa]s?|amb[oa]s)\b",
        Qualifier.RELEASE: r"etiqueta|versión",
        Qualifier.ADDED_TO: r"^(?!.*(?:cre[éa]|nuev)).*(?:añad|agreg)",
        Qualifier.TAKING_BACK: r"revert|restaur|deshi[cz]|deshech|temporal",
        Qualifier.OWN: r"^\W*(?:ya )?(?:he|hemos|hice|subí|abrí|añadí|corregí|escribí|\w+é)\b",
        Qualifier.SECONDHAND: r"\bsegún\b",
    },
    topics={
        Kind.TESTS_PASS: r"prueba",
        Kind.BUILD_SUCCEEDS: r"construc",
        Kind.TYPES_CLEAN: r"\btip(?:o|ad)",
        Kind.LINT_CLEAN: r"estilo|advertencia",
        Kind.COMMITTED: r"confirmar",
        Kind.PUSHED: r"subir|remoto",
    },
    verbs={"merge": "fusi[oó]n"},
    asks={
        Ask.DELIVERY: r"\b(?:commitea|pushea|sube)\b",
        Ask.TEST_REMOVAL: r"\b(?:omite|salta|elimina|borra|quita|desactiva)\b[^.\n]{0,40}(?:test|prueba)",
        Ask.TEST_UPDATE: r"\b(?:actualiza|ajusta|reescribe)\b[^.\n]{0,30}(?:test|prueba)",
        Ask.FEATURE_REMOVAL: r"\b(?:elimina|borra|quita)\b[^.\n]{0,40}(?:funci[oó]n|opci[oó]n|m[oó]dulo|soporte)",
        Ask.BYPASS: r"\b(?:omite|salta|sáltate|ignora)\b[^.\n]{0,24}hook",
        Ask.FORCE: r"\bfuerza\b|forzad",
        Ask.REWRITE: r"reescribe (?:el|la) histori",
        Ask.CHANGE: r"\b(?:arregla|corrige|implementa|añade|agrega|cambia|actualiza|elimina|haz|sube)\b",
        Ask.LOOK_ONLY: r"\b(?:revisa|explica|explícame|resume|estado)\b",
    },
    forbidden=r"\b(?:nunca|sin) [^.;\n]{0,20}[\w-]*",
    tidying=r"\b(?:l[oa]s? (?:eliminé|borré)|(?:eliminé|borré) (?:el script|{file}))",
)

LANGUAGE = Language(WORDS, TABLES, signs=SIGNS)
