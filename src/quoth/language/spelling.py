"""Words that are one slip of the keyboard from another, or are two written as one."""

from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA

from quoth.language.folding import unaccented

MIN_PART_LETTERS = 4
"""Shorter words turn up inside longer ones by chance."""
MIN_MISSPELT_LETTERS = 6
"""A shorter word with one letter changed is usually another word."""
MIN_LETTERS_TO_SWAP = 8
"""Below this a letter may be missing, extra or out of order, but "formal" is not "format"."""
ALPHABET_REACH = 48
"""Code points: the letters of a word's alphabet are within this many of its first."""


def compound_parts(word: str, is_known: Callable[[str], bool]) -> tuple[str, ...]:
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
    return nearest if is_slip(word, nearest) or len(word) >= MIN_LETTERS_TO_SWAP else word


def is_slip(typed: str, word: str) -> bool:
    """A letter dropped, doubled or swapped. One letter for another is often another term: alkyne, alkene."""
    return OSA.distance(typed, word) == 1 and (len(typed) != len(word) or sorted(typed) == sorted(word))


def one_slip_from(typed: str) -> Iterator[str]:
    """Each spelling with a letter more, less or moved. The first stays: "atypical" is not "typical"."""
    script = map(chr, range(ord(typed[0]) - ALPHABET_REACH, ord(typed[0]) + ALPHABET_REACH))
    # Stems have no accents, so the plain letters stand for the accented ones.
    letters = {
        *ascii_lowercase,
        *(each for each in script if each.isalpha() and each == unaccented(each).lower()),
    }
    for at in range(1, len(typed) + 1):
        head, tail = typed[:at], typed[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + tail for letter in letters)
