"""Which language a text is in, by its function words."""

import re
from collections import Counter
from collections.abc import Sequence

from quoth.errors import UsageError
from quoth.language.common_words import COMMON_WORDS

UNDETERMINED = "und"
MIN_COMMON_SHARE = 0.2
"""Prose is 35-55% function words of its own language; borrowed and look-alike ones stay well under this."""
MIN_TELLING_WORDS = 2
"""For a language that is not expected: "von Neumann", "O(n)" and "OS scheduler" are English."""
MIN_WORDS_TO_RULE_OUT = 30
"""A shorter text may be a list of terms, whose lack of function words says nothing."""

_LETTERS = re.compile(r"[^\W\d_]+")
_BEYOND_LATIN = re.compile(r"[^\u0000-\u024f]")


def detect(text: str, preferred: Sequence[str] = ("en",)) -> str:
    """An ISO 639-1 code, or `und`. Where the text leaves it open, the earliest of `preferred` wins."""
    words = _LETTERS.findall(text)
    if 2 * sum(len(word) > 1 and bool(_BEYOND_LATIN.search(word)) for word in words) > len(words):
        return UNDETERMINED
    best, hits = likeliest(words, preferred)
    if len(words) >= MIN_WORDS_TO_RULE_OUT and hits < MIN_COMMON_SHARE * len(words):
        return UNDETERMINED
    return best


def likeliest(words: Sequence[str], preferred: Sequence[str]) -> tuple[str, int]:
    """The language with the most function words among these, and how many it has."""
    shouted = 2 * sum(map(str.isupper, words)) > len(words)
    counts = Counter(word.lower() for word in words if shouted or len(word) == 1 or not word.isupper())
    hits = {}
    for language in (*preferred, *COMMON_WORDS):
        found = counts.keys() & COMMON_WORDS.get(language, frozenset())
        telling = [word for word in found if len(word) > 1 or not word.isascii()]
        if language in preferred or len(telling) >= MIN_TELLING_WORDS:
            hits[language] = sum(counts[word] for word in found)
    return max(hits.items(), key=lambda pair: pair[1], default=(UNDETERMINED, 0))


def language_code(given: str | None) -> str | None:
    """`en` from `en`, `EN` or `en-GB`."""
    if given is None:
        return None
    if code := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", given.strip().lower()):
        return code[1]
    raise UsageError(f'"{given}" is not a language code, such as en, it, de or es.')
