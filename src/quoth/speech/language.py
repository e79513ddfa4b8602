"""Deciding a recording's language from its first windows of speech."""

from collections.abc import Mapping, Sequence

import numpy as np

from quoth.errors import UsageError
from quoth.models.whisper.tokenizer import Vocabulary
from quoth.types.arrays import Floats
from quoth.types.transcript import Seconds

VOTERS = 3
"""Windows that are asked: more than one, since a lecture may open with a greeting in another language."""
_UNLIKELY = frozenset({"br", "cy", "haw", "jw", "la", "mi", "nn", "sa"})
"""Seldom the language of a lecture, but Whisper's guess for an odd voice: Latin for Italian, say."""
_UNLIKELY_ODDS = 0.05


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

    def cast(self, window: int, scores: Mapping[str, float], speech_s: Seconds) -> None:
        """`scores` are Whisper's log probabilities. A later window has no say."""
        if window < len(self._ballots):
            chances = np.exp([scores[language] for language in self._candidates])
            odds = [_UNLIKELY_ODDS if language in _UNLIKELY else 1 for language in self._candidates]
            self._ballots[window] = speech_s * chances / chances.sum() * odds

    @property
    def winner(self) -> str | None:
        cast = [ballot for ballot in self._ballots if ballot is not None]
        if len(cast) < len(self._ballots):
            return None
        return self._candidates[int(np.argmax(sum(cast)))]
