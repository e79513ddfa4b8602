"""Parakeet's transducer, read a token at a time as Whisper's decoder is, so that one search serves both.

A transducer walks along the frames, and at each writes a token or a blank and says how far to jump. Here all
the walks that wrote the same text are summed, which gives the probability of whatever token comes next.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quoth.models.checkpoint import Checkpoint
from quoth.models.runtime import Session
from quoth.types.arrays import Floats

_MIN_SHARE = 0.02
"""Of the walks: a frame that fewer reach is not looked at."""
_FRAMES_AT_ONCE = 6
"""Reading the joint network's weights takes most of its time, so a few frames cost little more than one."""
_TINY = 1e-30


class _Visit(NamedTuple):
    frame: int
    tokens: Floats
    """The probability of coming here and writing each."""
    jumps: list[float]


class Prefix(NamedTuple):
    """Where the transducer stands after some text."""

    scores: Floats
    """The log probability of each next token. The blank's is that of the text's end."""
    state: Floats
    visits: list[_Visit]

    def span(self, token: int) -> tuple[int, int]:
        """The likeliest frame of this next token, and how many frames it lasts."""
        visit = max(self.visits, key=lambda visit: visit.tokens[token])
        return visit.frame, int(np.argmax(visit.jumps))


class Transducer:
    """The weights, which all threads share."""

    def __init__(self, graphs: Checkpoint) -> None:
        self._predictor, self._joint = (
            Session(graphs.folder / f"{name}.onnx") for name in ("predictor", "joint")
        )
        self._embeddings = np.load(graphs.folder / "embeddings.npy", mmap_mode="r")
        self._blank: int = graphs.config["blank_token_id"]
        self._durations: list[int] = graphs.config["durations"]
        self._state_shape = 2 * graphs.config["num_decoder_layers"], graphs.config["decoder_hidden_size"]

    def start(self, encoded: Floats) -> Prefix:
        """Before the first token."""
        return self._prefix(encoded, self._blank, np.zeros(self._state_shape, np.float32), {0: 1.0})

    def after(self, encoded: Floats, prefix: Prefix, token: int) -> Prefix:
        """With one more token."""
        reached: dict[int, float] = defaultdict(float)
        for visit in prefix.visits:
            for duration, chance in zip(self._durations, visit.jumps, strict=True):
                reached[visit.frame + duration] += float(visit.tokens[token]) * chance + _TINY
        total = sum(reached.values())
        return self._prefix(
            encoded, token, prefix.state, {at: share / total for at, share in reached.items()}
        )

    def _prefix(self, encoded: Floats, token: int, state: Floats, reached: dict[int, float]) -> Prefix:
        predicted, state = self._predictor(x=self._embeddings[token, None].astype(np.float32), state=state)
        visits = list(self._visits(encoded, predicted, reached))
        chances = sum((visit.tokens for visit in visits), np.full(self._blank + 1, _TINY, np.float32))
        chances[self._blank] = sum(reached.values()) + _TINY
        return Prefix(np.log(chances), state, visits)

    def _visits(self, encoded: Floats, predicted: Floats, reached: dict[int, float]) -> Iterator[_Visit]:
        """Follow the blanks, until `reached` holds only the walks that have passed the last frame."""
        scored: dict[int, tuple[Floats, Floats]] = {}
        while reached and (frame := min(reached)) < len(encoded):
            if (share := reached.pop(frame)) < _MIN_SHARE:
                # Dropped, these walks would leak away in a long pause.
                if reached:
                    reached[min(reached)] += share
                continue
            if frame not in scored:
                both = self._joint(encoded=encoded[frame : frame + _FRAMES_AT_ONCE], predicted=predicted)
                scored = dict(enumerate(zip(*both, strict=True), frame))
            tokens, jumps = scored[frame]
            visit = _Visit(frame, tokens * np.float32(share), jumps.tolist())
            for duration, chance in zip(self._durations, visit.jumps, strict=True):
                later = frame + max(duration, 1)
                reached[later] = reached.get(later, 0) + float(visit.tokens[self._blank]) * chance
            yield visit
