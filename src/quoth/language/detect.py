"""Which language a text is in, by its function words."""

import re
from collections import Counter
from collections.abc import Sequence

from quoth.errors import UsageError
from quoth.language.common_words import COMMON_WORDS

UNDETERMINED = "und"
MIN_COMMON_SHARE = 0.2
"""Prose is 35-55% function words of its own language; borrowed and look-alike ones stay well under this."""
MIN_WORDS_TO_RULE_OUT = 30
"""A shorter text may be a list of terms, whose lack of function words says nothing."""

_LETTERS = re.compile(r"[^\W\d_]+")
_BEYOND_LATIN = re.compile(r"[^\u0000-\u024f]")


def detect(text: str, preferred: Sequence[str] = ("en",)) -> str:
    """An ISO 639-1 code, or `und`. Where the text leaves it open, the earliest of `preferred` wins."""
    counts = Counter(_LETTERS.findall(text.lower()))
    total = counts.total()
    if 2 * sum(count for word, count in counts.items() if _BEYOND_LATIN.search(word)) > total:
        return UNDETERMINED
    hits = {
        language: sum(counts[word] for word in counts.keys() & COMMON_WORDS.get(language, frozenset()))
        for language in (*preferred, *COMMON_WORDS)
    }
    best = max(hits, key=hits.__getitem__)
    if total >= MIN_WORDS_TO_RULE_OUT and hits[best] < MIN_COMMON_SHARE * total:
        return UNDETERMINED
    return best


def language_code(given: str | None) -> str | None:
    """`en` from `en`, `EN` or `en-GB`."""
    if given is None:
        return None
    if code := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", given.strip().lower()):
        return code[1]
    raise UsageError(f'"{given}" is not a language code, such as en, it, de or es.')
