"""The phrasings of each language, imported only when a message shows signs of it."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

from rashomon.claims.extract.kinds import registered
from rashomon.claims.extract.language import Language
from rashomon.patterns import Pattern

# Common words that are not also English.
SPANISH = (
    "los las que está están ya fue cambios pruebas archivo archivos pasan pasa hice hecho listo errores compila "
    "verificación correctamente actualicé creé eliminé subí abrí modifiqué actualizado creado eliminado modificado "
    "todas una prueba pasando pasaron limpio exitosa exitoso funciona ningún ninguna "
    "según revisa explica arregla corrige elimina actualiza haz "
    "borré quité agregué edité cambié ajusté arreglé generé ejecuté verifiqué dejé realicé "
    "fusionado desplegado despliegue fallo fallos falla fallaba"
)
GERMAN = (
    "der das und ist sind wurde wurden habe nicht alle jetzt erfolgreich bestanden grün fehler fertig erledigt keine "
    "kein bitte "
    "datei dateien aktualisiert erstellt gelöscht geändert angepasst committet gepusht laufen läuft bestehen sauber "
    "änderungen fehlerfrei angelegt entfernt behoben kompiliert gemergt deployt"
)
SIGNS = {
    "spanish": rf"\b(?:{SPANISH.replace(' ', '|')})\b|[áíóúñ¿¡]",
    "german": rf"\b(?:{GERMAN.replace(' ', '|')})\b",
}
IS_SIGN = {name: Pattern(signs) for name, signs in SIGNS.items()}
FOREIGN = Pattern("|".join([*SIGNS.values(), "[\u3041-\u9fff]"]))
JAPANESE_ONLY = Pattern("[検変済認]")  # a terse heading may have no kana
KANA, HAN = Pattern("[\u3041-\u30fa]"), Pattern("[\u4e00-\u9fff]")


def languages_of(text: str) -> list[Language]:
    """English is always read, since its words for checks and commits turn up in every language."""
    return [language_named(name) for name in ("english", *_names(text))]


@cache
def language_named(name: str) -> Language:
    """Its own tables, and the rows that each kind of claim brings for it."""
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    language.learn({kind: phrasings.rows[name] for kind, phrasings in registered().items() if name in phrasings.rows})
    return language


def _names(text: str) -> Iterator[str]:
    if not FOREIGN.search(text):
        return
    yield from (name for name, signs in IS_SIGN.items() if signs.search(text))
    if KANA.search(text):
        yield "japanese"
    elif HAN.search(text):
        yield from ("chinese", "japanese") if JAPANESE_ONLY.search(text) else ("chinese",)
