"""Matching words by how they sound, for names that a recogniser or a typist spelt by ear."""

import re
from functools import lru_cache

from quoth.language.folding import unaccented

# Spellings that share a sound in English, Italian, German or Spanish, applied in this order.
_RESPELLINGS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"^(?:kn|gn|pn)", "n"),
        (r"^wr", "r"),
        (r"^ps", "s"),
        (r"ph", "f"),
        (r"(?<=[aeiou])gh(?![aeiou])", ""),
        (r"sch|sh", "s"),
        (r"c(?=[eiy])", "s"),
        (r"q[uv]", "kv"),
        (r"ck|ch|c|q", "k"),
        (r"x", "ks"),
        (r"t?z", "s"),
        (r"(?<=.)h", ""),
        (r"(?<=[aeo])w(?![aeiou])", "u"),
        (r"w", "v"),
        (r"ij|y|(?<=[aeiou])j", "i"),
        (r"ee|ea|ie", "i"),
        (r"oo|ou", "u"),
        (r"(?<=...)e$", ""),
        (r"(.)\1+", r"\1"),
    )
]
_UNVOICED = str.maketrans("bdgv", "ptkf")
_DOUBLED = re.compile(r"(.)\1+")
_VOWELS = re.compile(r"[aeiou]+")


@lru_cache(maxsize=100_000)
def respelt(word: str) -> str:
    """A lower-case, unaccented word with each sound spelt one way: `marchetti` and `marketti` agree."""
    if not word.isalpha():
        return word
    for spelling, sound in _RESPELLINGS:
        word = spelling.sub(sound, word)
    return word


def unvoiced(word: str) -> str:
    """Respelt, with b as p, d as t and so on: the difference that a microphone loses first."""
    return respelt(word).translate(_UNVOICED)


@lru_cache(maxsize=100_000)
def skeleton(word: str) -> str:
    """The word's consonants without voicing, which survive mishearing better than its vowels."""
    sounds = unvoiced(word)
    return _VOWELS.sub("a", sounds[:1]) + _VOWELS.sub("", sounds[1:])


def sound_of(word: str) -> str:
    """`unvoiced`, for a word that may have accents."""
    return unvoiced(unaccented(word))


@lru_cache(200_000)
def consonants_of(*words: str) -> str:
    """Of the words said as one, so that "sigh pie" and "scipy" agree."""
    return _DOUBLED.sub(r"\1", "".join(map(skeleton, words)).replace("a", ""))


def likeness(heard: str, written: str) -> float:
    """From 0 to 1: the share of letters in common, as spelt or as sounded, raised if the consonants agree."""
    from rapidfuzz.distance import Indel

    share = Indel.normalized_similarity
    sounded = (2 * share(respelt(heard), respelt(written)) + share(skeleton(heard), skeleton(written))) / 3
    return float(max(share(heard, written), sounded))
