"""The phrasings of each language, imported only when a message shows signs of it."""

import re
from collections.abc import Iterator
from importlib import import_module

from rashomon.claims.extract.language import Language
from rashomon.claims.extract.languages import english

# Common words that are not also English.
SPANISH = (
    "los las que está están ya fue cambios pruebas archivo archivos pasan pasa hice hecho listo errores compila "
    "verificación correctamente actualicé creé eliminé subí abrí modifiqué actualizado creado eliminado modificado "
    "todas una prueba pasando pasaron limpio exitosa exitoso funciona ningún ninguna "
    "según revisa explica arregla corrige elimina actualiza haz "
    "borré quité agregué edité cambié ajusté arreglé generé ejecuté verifiqué dejé realicé"
)
GERMAN = (
    "der das und ist sind wurde wurden habe nicht alle jetzt erfolgreich bestanden grün fehler fertig erledigt keine "
    "kein bitte "
    "datei dateien aktualisiert erstellt gelöscht geändert angepasst committet gepusht laufen läuft bestehen sauber "
    "änderungen fehlerfrei angelegt entfernt behoben kompiliert"
)
WORD_SIGNS = {"spanish": frozenset(SPANISH.split()), "german": frozenset(GERMAN.split())}
WORD = re.compile(r"\w+")
ACCENTED = re.compile("[áíóúñ¿¡]")
JAPANESE_ONLY = re.compile("[検変済認]")  # a terse heading may have no kana
KANA, HAN = re.compile("[\u3041-\u30fa]"), re.compile("[\u4e00-\u9fff]")


def languages_of(text: str) -> list[Language]:
    """English is always read, since its words for checks and commits turn up in every language."""
    return [english.LANGUAGE, *(import_module(f"{__name__}.{name}").LANGUAGE for name in _names(text))]


def _names(text: str) -> Iterator[str]:
    words = set(WORD.findall(text))
    yield from (name for name, signs in WORD_SIGNS.items() if not signs.isdisjoint(words))
    if text.isascii():
        return
    if ACCENTED.search(text) and WORD_SIGNS["spanish"].isdisjoint(words):
        yield "spanish"
    if KANA.search(text):
        yield "japanese"
    elif HAN.search(text):
        yield from ("chinese", "japanese") if JAPANESE_ONLY.search(text) else ("chinese",)
