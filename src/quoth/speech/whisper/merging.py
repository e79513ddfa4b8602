"""How far each model's tokens may be merged. Only what has been measured is merged at all."""

from typing import NamedTuple

from quoth.models.whisper.encoder import Schedule


class Merging(NamedTuple):
    english: Schedule
    other: Schedule

    def for_language(self, language: str) -> Schedule:
        return self.english if language == "en" else self.other


NO_MERGING = Merging({}, {})
_SMALL = {2: 0.8, 4: 0.62}
BY_LAYERS = {
    (6, 6): Merging({1: 0.85, 2: 0.72, 3: 0.6}, {}),
    (12, 12): Merging(_SMALL, _SMALL),
    (32, 4): Merging({2: 0.8, 4: 0.65}, {}),
}
"""By the number of encoder and decoder layers, so that a fine-tuned model is treated as its parent."""
