"""Deciding a recording's language from its first windows of speech."""

from collections.abc import Sequence

import numpy as np

from quoth.errors import UsageError
from quoth.models.checkpoint import Floats
from quoth.models.whisper_vocabulary import Vocabulary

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
        self.candidates = candidates
        self._ballots: list[Floats | None] = [None] * (voters if len(candidates) > 1 else 0)

    def awaits(self, window: int) -> bool:
        return window < len(self._ballots)

    def cast(self, window: int, weights: Floats) -> None:
        odds = [_UNLIKELY_ODDS if language in _UNLIKELY else 1 for language in self.candidates]
        self._ballots[window] = weights * np.array(odds, np.float32)

    @property
    def winner(self) -> str | None:
        cast = [ballot for ballot in self._ballots if ballot is not None]
        if len(cast) < len(self._ballots):
            return None
        return self.candidates[int(np.argmax(sum(cast)))]
