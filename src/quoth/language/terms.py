"""Text to the terms by which it is searched."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from quoth.language.common_words import COMMON_WORDS
from quoth.language.folding import unaccented

# C++, C# and 3.14 are each one token; std::map and z-transform are two.
_TOKEN = re.compile(r"\d+(?:\.\d+)+|[^\W_]+(?:(?:\+\+|#)(?!\w))?")
_stemming = threading.Lock()  # A Snowball stemmer keeps state while it works.


def tokens(text: str) -> list[str]:
    """The words of `text` in lower case, without punctuation."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())


@lru_cache(maxsize=100_000)
def stem(token: str, language: str) -> str:
    """The token's stem without accents; the whole token in a language that Snowball lacks."""
    stemmer = _stemmer(language)
    if language == "es":  # Often typed without its accents, on which Snowball's suffixes depend.
        token = unaccented(token)
    with _stemming:
        return unaccented(stemmer.stemWord(token) if stemmer else token)


def terms(text: str, language: str) -> list[str]:
    return [stem(token, language) for token in tokens(text)]


def content_tokens(text: str, language: str) -> list[str]:
    """The tokens that carry a topic, or all of them where none does."""
    found = tokens(text)
    common = COMMON_WORDS.get(language, frozenset())
    return [token for token in found if token not in common] or found


@lru_cache
def _stemmer(language: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer(language)
    except KeyError:
        return None
