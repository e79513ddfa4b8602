"""Whether one hearing of a question could be a mishearing of another."""

import math
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from quoth.language.folding import unaccented
from quoth.language.phonetics import likeness
from quoth.speech.biasing.proposals import loses_number
from quoth.speech.biasing.spellings import letters_of, words_of
from quoth.types.transcript import Word

_MIN_CONFIDENCE = 0.001
"""Confidences are rounded to this."""
_CERTAIN, _SURE = math.log(0.995), math.log(0.95)
_MAX_COST, _MAX_COST_IF_SURE = 7.0, 3.5
"""In nats: how much less likely the new words may be than the old."""
_HESITATION_LETTERS = 3
"""So few may come or go."""
_MIN_LENGTH, _MIN_LIKENESS = 0.6, 0.4
"""Of the shorter words to the longer, in letters; and in sound, where unrelated words score about 0.3."""


class _Part(NamedTuple):
    """A word, or one side of a hyphen or apostrophe."""

    text: str
    score: float


def score_of(words: Sequence[Word]) -> float:
    return sum(part.score for part in _parts(words))


def is_beyond_doubt(words: Sequence[Word], is_expected: Callable[[str], bool]) -> bool:
    """Whether words that nobody expects were surely said, as in most questions that are for the lectures."""
    odd = [part.score for part in _parts(words) if _is_sure(part) and not is_expected(unaccented(part.text))]
    return len(odd) > 1 or any(score >= _CERTAIN for score in odd)


def could_be(first: Sequence[Word], second: Sequence[Word]) -> bool:
    """A question must not come to make sense by losing the very word that has no answer."""
    old, new = _parts(first), _parts(second)
    texts = [part.text for part in old], [part.text for part in new]
    changes = (change[1:] for change in SequenceMatcher(None, *texts).get_opcodes() if change[0] != "equal")
    return not loses_number(*texts) and all(_is_mishearing(old[a:b], new[c:d]) for a, b, c, d in changes)


def _is_mishearing(old: Sequence[_Part], new: Sequence[_Part]) -> bool:
    gone, come = (letters_of([part.text for part in side]) for side in (old, new))
    before, after = (sum(part.score for part in side) for side in (old, new))
    if before - after > (_MAX_COST_IF_SURE if any(map(_is_sure, old)) else _MAX_COST):
        return False
    shorter, longer = sorted(map(len, (gone, come)))
    is_alike = shorter >= _MIN_LENGTH * longer and likeness(gone, come) >= _MIN_LIKENESS
    return is_alike or longer <= _HESITATION_LETTERS


def _is_sure(part: _Part) -> bool:
    return part.score >= _SURE and len(part.text) > _HESITATION_LETTERS and part.text.isalpha()


def _parts(words: Sequence[Word]) -> list[_Part]:
    split = ((words_of(word.text), max(word.confidence or 0, _MIN_CONFIDENCE)) for word in words)
    return [_Part(text, math.log(confidence) / len(texts)) for texts, confidence in split for text in texts]
