"""Which language a recording is in, by its first windows, and where it changes to another."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from statistics import fmean, median
from typing import TypeVar

import numpy as np

from quoth.errors import UsageError
from quoth.language.common_words import COMMON_WORDS
from quoth.language.detect import detect
from quoth.models.whisper.tokenizer import Vocabulary
from quoth.speech.biasing.spellings import words_of
from quoth.speech.decoding.decoder import Steps
from quoth.speech.models import Models
from quoth.speech.whisper.decoder import WhisperDecoder
from quoth.speech.windows import SHORT_S, Window
from quoth.types.arrays import Floats
from quoth.types.transcript import Seconds, Word, text_of

Label = TypeVar("Label")

VOTERS = 3
"""Windows that are asked: more than one, since a lecture may open with a greeting in another language."""
_UNLIKELY = frozenset({"br", "cy", "haw", "jw", "la", "mi", "nn", "sa"})
"""Seldom the language of a lecture, but Whisper's guess for an odd voice: Latin for Italian, say."""
_UNLIKELY_ODDS = 0.05
_SCOUT_DOUBTS, _WHISPER_DOUBTS = 0.3, 0.5
"""Probabilities of the recording's language in a phrase. Whisper is swayed by the rest of the window."""
_NOT_ENGLISH, _SWITCH_ODDS = 0.1, 50
"""Whisper leans to English, so little of it rules it out. Other languages have near neighbours."""
_MIN_SWITCH_S = 2.0
"""Less speech than this is a name or a quotation, and too little to tell a language by."""
_MIN_COMMON_SHARE, _MIN_CONFIDENCE, _MIN_WORDS_A_SECOND = 0.2, 0.7, 1.2
"""Under any of these, what Parakeet wrote of a phrase is no proof of its language."""


def known_language(language: str, vocabulary: Vocabulary) -> str:
    """Whisper's code for `de`, `DE` or `de-AT`."""
    code = language.strip().lower().replace("_", "-").partition("-")[0]
    if code not in vocabulary.languages:
        known = ", ".join(sorted(vocabulary.languages))
        raise UsageError(f"The speech model does not know the language {language!r}. It knows: {known}.")
    return code


class Vote:
    """The first `voters` windows each cast one, from whichever thread decodes them."""

    def __init__(self, candidates: Sequence[str], voters: int) -> None:
        self._candidates = candidates
        self._ballots: list[Floats | None] = [None] * (voters if len(candidates) > 1 else 0)

    def cast(self, window: int, chances: Mapping[str, float], speech_s: Seconds) -> None:
        """`chances` are Whisper's probabilities. A later window has no say."""
        if window < len(self._ballots):
            among = np.array([chances[language] for language in self._candidates])
            self._ballots[window] = speech_s * among / among.sum() * list(map(_odds, self._candidates))

    @property
    def winner(self) -> str | None:
        """None until all have voted."""
        cast = [ballot for ballot in self._ballots if ballot is not None]
        if len(cast) < len(self._ballots):
            return None
        return self._candidates[int(np.argmax(sum(cast)))]


def vote_among(candidates: Sequence[str], first: Sequence[Window], models: Models) -> Vote:
    """The vote of these windows. There is none to hold if Parakeet's scout hears English."""
    if models.has_parakeet and first and len(candidates) > 1 and "en" in candidates:
        phrases = (max((window[at] for at in window.phrases()), key=lambda p: p.speech_s) for window in first)
        heard = first if first[0].duration < SHORT_S else phrases
        if median(models.scouted(part, "en") for part in heard) > _SCOUT_DOUBTS:
            candidates = ["en"]
    return Vote(candidates, len(first))


def has_strayed(words: Sequence[Word], language: str) -> bool:
    """Whether Parakeet wrote a whole window of English in another language, as it may with a short one."""
    text = text_of(words)
    if language != "en" or not words or _common_share(words, language) >= _MIN_COMMON_SHARE:
        return False
    return detect(text) != language or any(letter.isalpha() and not letter.isascii() for letter in text)


def may_switch(window: Window, words: Sequence[Word], language: str, models: Models) -> bool:
    """Whether some phrase seems to be in another language, both by what Parakeet wrote and to the scout."""
    for phrase in (window[frames] for frames in window.phrases()):
        start, end = phrase.stretch
        said = [word for word in words if start <= (word.start or 0) < end]
        is_proven = (
            len(said) > _MIN_WORDS_A_SECOND * phrase.speech_s
            and _common_share(said, language) >= _MIN_COMMON_SHARE
            and fmean(math.log(word.confidence or 1e-3) for word in said) > math.log(_MIN_CONFIDENCE)
        )
        if (
            not is_proven
            and phrase.speech_s >= _MIN_SWITCH_S
            and models.scouted(phrase, language) < _SCOUT_DOUBTS
        ):
            return True
    return False


def stretches(
    whisper: WhisperDecoder, row: int, window: Window, language: str
) -> Steps[list[tuple[Window, str]]]:
    """The window in parts, each with its language. There are none if all is in the recording's."""
    if len(whisper.vocabulary.languages) == 1:
        return []
    whisper.load([row], window, language)
    doubts = []
    for frames in window.phrases():
        doubts.append((frames, (yield from whisper.languages(row, frames))[language] < _WHISPER_DOUBTS))
    found: list[tuple[slice, str]] = []
    for frames, is_doubted in _joined(doubts):
        spoken = language
        if is_doubted and window[frames].speech_s >= _MIN_SWITCH_S:
            whisper.load([row], window[frames], language)  # By itself, so that nothing else has a say.
            spoken = _verdict((yield from whisper.languages(row)), language)
        found.append((frames, spoken))
    if all(spoken == language for _, spoken in found):
        return []
    return [(window[frames], spoken) for frames, spoken in _joined(found)]


def _verdict(chances: Mapping[str, float], expected: str) -> str:
    others = {other: chance * _odds(other) for other, chance in chances.items() if other != expected}
    best = max(others, key=others.__getitem__)
    limit = _NOT_ENGLISH if expected == "en" else others[best] / _SWITCH_ODDS
    return best if chances[expected] < limit else expected


def _joined(parts: Sequence[tuple[slice, Label]]) -> Iterator[tuple[slice, Label]]:
    for label, group in groupby(parts, key=lambda part: part[1]):
        alike = [frames for frames, _ in group]
        yield slice(alike[0].start, alike[-1].stop), label


def _common_share(words: Sequence[Word], language: str) -> float:
    common = COMMON_WORDS.get(language, frozenset())
    return fmean(not common.isdisjoint(words_of(word.text)) for word in words)


def _odds(language: str) -> float:
    return _UNLIKELY_ODDS if language in _UNLIKELY else 1
