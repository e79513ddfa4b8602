"""What a header or a sheet's name is about."""

import re
from collections.abc import Sequence
from functools import cache

from quoth.language.spelling import compound_parts
from quoth.tables import LANGUAGES
from quoth.tables.tag.lexicon import concepts, lexicon
from quoth.tables.tag.words import Phrase, Phrases, phrase, singular

ABBREVIATIONS = {"min": "minimum", "max": "maximum", "avg": "average"}

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def header_language(headers: Sequence[str]) -> str:
    """The language in which most of the headers mean something; English on a tie."""
    words = [phrase(_CAMEL_HUMP.sub(" ", header)) for header in headers]
    known = {"en": sum(bool(_concepts_in(header, "en")) for header in words)}
    if 2 * known["en"] <= len(words):  # Otherwise the other languages need not be loaded.
        known = {language: sum(bool(_concepts_in(h, language)) for h in words) for language in LANGUAGES}
    return max(known, key=known.__getitem__)


def header_words(header: str, language: str) -> Phrase:
    """`priceRange`, `price_range` and `pricerange` are all two words."""
    words = phrase(_CAMEL_HUMP.sub(" ", header))
    # A last "min" is minutes.
    spelt_out = (*(ABBREVIATIONS.get(word, word) for word in words[:-1]), *words[-1:])
    return tuple(part for word in spelt_out for part in _parts(word, language))


def concepts_in(words: Phrase, language: str) -> list[str]:
    """The concepts named, that of the head word first: the last in English and German, else the first."""
    found = _concepts_in(words, language) or _concepts_in(words, "en")
    return found[::-1] if language in ("en", "de") else found


def _concepts_in(words: Phrase, language: str) -> list[str]:
    nouns = [singular(word, language) for word in words]
    found: list[str] = []
    covered = 0
    for start in range(len(nouns)):
        stop, names = next(_names(language).starting_at(nouns, start), (0, []))
        if stop > covered:
            found += names[::-1]
            covered = stop
    return list(dict.fromkeys(found))


@cache
def _names(language: str) -> Phrases[str]:
    return Phrases(
        {
            name: [tuple(singular(word, language) for word in words) for words in concept.headers]
            for name, concept in concepts(language).items()
        }
    )


def _parts(word: str, language: str) -> Phrase:
    def known(part: str) -> bool:
        return (
            singular(part, language) in _names(language).words
            or part in lexicon(language).groups["weak_heads"]
        )

    return (word,) if known(word) else compound_parts(word, known)
