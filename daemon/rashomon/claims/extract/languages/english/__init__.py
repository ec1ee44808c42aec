"""English phrasings, in one module for each subject."""

from rashomon.claims.extract.language import Language
from rashomon.claims.extract.languages.english import (
    check_words,
    checks,
    files,
    genres,
    git,
    grammar,
    leads,
    pronouns,
    signs,
    stance,
)

WORDS = grammar.WORDS | check_words.WORDS | git.WORDS | files.WORDS
TABLES = (
    grammar.TABLES
    | checks.TABLES
    | pronouns.TABLES
    | git.TABLES
    | files.TABLES
    | leads.TABLES
    | genres.TABLES
    | stance.TABLES
)
LANGUAGE = Language(WORDS, TABLES, signs=signs.SIGNS)
