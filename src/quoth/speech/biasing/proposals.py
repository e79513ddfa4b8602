"""Which of a course's terms the model may just have misheard: those that sound like its last few words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from quoth.language.phonetics import likeness
from quoth.language.terms import stem
from quoth.speech.biasing.spellings import NUMBER_NAMES, Terms, letters_of, sound_of, words_of

_MIN_LIKENESS = 0.5
"""Half of the letters or sounds. Below it, no score makes one word a mishearing of the other."""
_ROUGH_MATCHES = 8
"""The terms that a quick comparison of sounds passes on to the full one."""

_NAMED_NUMBERS = frozenset(NUMBER_NAMES.values())


class Proposal(NamedTuple):
    text: str
    words: list[str]
    likeness: float
    old: Sequence[str]
    new: Sequence[str]
    """The words that differ."""

    def is_tight(self) -> bool:
        """Whether the words at each end bring the sounds nearer. If not, one would be swallowed or added."""
        old, new = self.old, self.new
        shorter = (old[1:], new), (old[:-1], new), (old, new[1:]), (old, new[:-1])
        return all(_likeness(*pair) < self.likeness for pair in shorter)


def proposals(heard: list[str], terms: Terms, language: str, least_likeness: float) -> Iterator[Proposal]:
    """Of terms that differ only in capitals, the first in `terms`."""
    least_likeness = max(least_likeness, _MIN_LIKENESS)
    near = process.extract(
        sound_of(heard),
        terms.sounds,
        scorer=Indel.normalized_similarity,
        score_cutoff=least_likeness,
        limit=_ROUGH_MATCHES,
    )
    seen = set()
    for _, _, index in near:
        text = terms.texts[index]
        words = words_of(text)
        # A term that starts as the heard words do is found from its first different word.
        if words[0] == heard[0] or tuple(words) in seen:
            continue
        seen.add(tuple(words))
        if len(heard) > 1 and heard[-1] == f"{words[-1]}s":
            text, words = f"{text}s", [*words[:-1], heard[-1]]
        elif heard[-1] != words[-1] and stem(heard[-1], language) == stem(words[-1], language):
            continue  # A glossary has "enzyme", which is no reason to doubt "enzymes".
        old, new = _differing(heard, words)
        if (score := _likeness(old, new)) >= least_likeness and not _alters_number(heard, words):
            yield Proposal(text, words, score, old, new)


def loses_number(heard: Sequence[str], words: Sequence[str]) -> bool:
    return any(word in _NAMED_NUMBERS or word.isdigit() for word in _named(heard) - _named(words))


def _named(words: Sequence[str]) -> set[str]:
    return {NUMBER_NAMES.get(word, word) for word in words}


def _alters_number(heard: Sequence[str], words: Sequence[str]) -> bool:
    """Numbers are the model's to hear: "Quiz 3" is as good a term as "Quiz 2", and sounds much like it."""
    said, brought = _named(heard), _named(words)
    added = any(word.isdigit() and NUMBER_NAMES.get(word, word) not in said for word in words)
    return loses_number(heard, words) or added or (said == brought and len(words) == 1)


def _differing(heard: Sequence[str], words: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    while heard and words and heard[-1] == words[-1]:
        heard, words = heard[:-1], words[:-1]
    return heard, words


def _likeness(old: Sequence[str], new: Sequence[str]) -> float:
    return likeness(letters_of(old), letters_of(new)) if old and new else 0.0
