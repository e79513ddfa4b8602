"""Words that are misspelt, or are two written as one."""

from collections.abc import Callable, Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from quoth.tables.words import Phrase

MIN_PART_LETTERS = 4
"""Shorter words turn up inside longer ones by chance."""
MIN_MISSPELT_LETTERS = 6
"""A shorter word with one letter changed is usually another word."""
MIN_LETTERS_TO_SWAP = 8
"""Below this a letter may be missing, extra or out of order, but "formal" is not "format"."""


def compound_parts(word: str, is_known: Callable[[str], bool]) -> Phrase:
    """The two known words that it is made of, or else the word alone."""
    for cut in range(MIN_PART_LETTERS, len(word) - MIN_PART_LETTERS + 1):
        if is_known(word[:cut]) and is_known(word[cut:]):
            return word[:cut], word[cut:]
    return (word,)


def can_be_misspelt(word: str) -> bool:
    return len(word) >= MIN_MISSPELT_LETTERS and word.isalpha()


def respelt_as(word: str, known: Iterable[str]) -> str:
    """The known word that is one slip away, or else the word itself."""
    spellings = sorted(other for other in known if other[0] == word[0] and len(other) >= MIN_MISSPELT_LETTERS)
    nearest, *_ = process.extractOne(word, spellings, scorer=OSA.distance, score_cutoff=1) or [word]
    is_swapped = len(nearest) == len(word) and sorted(nearest) != sorted(word)
    return word if is_swapped and len(word) < MIN_LETTERS_TO_SWAP else nearest
