"""Whisper's encoder, a layer at a time, so that tokens can be left out or merged between layers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.models.runtime import Session
from quoth.types.arrays import Floats

SAMPLE_RATE = 16_000
FFT_SAMPLES, HOP_SAMPLES = 400, 160
TOKEN_SAMPLES = 2 * HOP_SAMPLES
WINDOW_TOKENS = 1500

# Whisper loops when its padding is cut off, but a sample of it will do:
_PADDING_HEAD, _PADDING_STRIDE, _PADDING_TAIL = 50, 16, 10
"""In tokens: the first second of the padding, every so many after that, and the last few."""

Schedule = Mapping[int, float]
"""After each of these many layers, the share of the tokens that is kept."""


class Tokens(NamedTuple):
    values: Floats
    sizes: Floats
    """How many of a whole window's tokens each stands for."""


class Encoded(NamedTuple):
    caches: list[NDArray[np.int8]]
    """For each decoder layer, its keys and values: `[2, heads, tokens, head width]`."""
    sizes: Floats


class Stem:
    """From samples to the tokens that the first layer reads."""

    def __init__(self, folder: Path) -> None:
        # On one thread always: how products of floats are divided up decides how they are rounded.
        self._features = Session(folder / "features.onnx")
        self._convolutions = Session(folder / "stem.onnx")
        self._positions = np.load(folder / "sound-positions.npy")

    def features(self, samples: Floats, tokens: int) -> Floats:
        padded = np.pad(samples, (0, tokens * TOKEN_SAMPLES - len(samples)))
        mirrored = np.pad(padded, (FFT_SAMPLES // 2, FFT_SAMPLES // 2 - 1), "reflect")
        return self._features(samples=mirrored[None, None])[0]

    def __call__(self, samples: Floats, *, sparse: bool) -> Tokens:
        dense = min(len(samples) // TOKEN_SAMPLES + _PADDING_HEAD, WINDOW_TOKENS)
        tokens = self._convolutions(features=self.features(samples, dense))[0][0]
        places = np.arange(WINDOW_TOKENS)
        if sparse:
            sampled = (places - dense) % _PADDING_STRIDE == 0
            places = places[(places < dense) | sampled | (places >= WINDOW_TOKENS - _PADDING_TAIL)]
        # Padding tokens are all alike, but for the last, which sees the edge.
        alike = np.append(np.minimum(places[:-1], dense - 2), dense - 1)
        sizes = np.diff(places, append=WINDOW_TOKENS).astype(np.float32)
        return Tokens(tokens[alike] + self._positions[places], sizes)


class Encoder:
    def __init__(self, folder: Path, layers: int, threads: int) -> None:
        self.stem = Stem(folder)
        self._layers = [Session(folder / f"encoder-{index}.onnx", threads) for index in range(layers)]
        self._caches = Session(folder / "caches.onnx", threads)

    def states(
        self, tokens: Tokens, schedule: Schedule, between_layers: Callable[[], None] = lambda: None
    ) -> Tokens:
        """The last layer's. `between_layers` may raise to stop the work."""
        values, sizes = tokens
        counts = np.ones_like(sizes)
        for done, layer in enumerate(self._layers, 1):
            between_layers()
            # Padding draws the attention of all that was left out. Merged tokens do better without that.
            values = layer(x=values[None], log_weights=np.log(sizes / counts)[:, None, None])[0][0]
            if done in schedule:
                values, counts = merge(values, counts, round(schedule[done] * len(tokens.sizes)))
                sizes = np.add.reduceat(tokens.sizes, (counts.cumsum() - counts).astype(np.intp))
        return Tokens(values, sizes)

    def __call__(
        self, samples: Floats, schedule: Schedule, between_layers: Callable[[], None], *, sparse: bool
    ) -> Encoded:
        values, sizes = self.states(self.stem(samples, sparse=sparse), schedule, between_layers)
        return Encoded(self._caches(x=values[None]), sizes)


def merge(tokens: Floats, sizes: Floats, keep: int) -> tuple[Floats, Floats]:
    """Average the most alike pairs of neighbours until `keep` tokens are left, at least two in three."""
    centred = tokens - tokens.mean(axis=0)
    lengths = np.sqrt(np.einsum("td,td->t", centred, centred)) + 1e-6
    distance = 1 - np.einsum("td,td->t", centred[:-1], centred[1:]) / (lengths[:-1] * lengths[1:])
    # Large tokens pay more, or a long vowel would swallow the sounds around it.
    cost = distance * np.sqrt(sizes[:-1] * sizes[1:] / (sizes[:-1] + sizes[1:]))

    taken = bytearray(len(tokens))
    pairs: list[int] = []
    for left in np.argsort(cost, kind="stable").tolist():
        if len(tokens) - len(pairs) <= keep:
            break
        if not (taken[left] or taken[left + 1]):
            taken[left] = taken[left + 1] = 1
            pairs.append(left)

    lefts = np.sort(np.array(pairs, np.intp))
    rights, places = lefts + 1, lefts - np.arange(len(lefts))
    merged, merged_sizes = np.delete(tokens, rights, axis=0), np.delete(sizes, rights)
    merged_sizes[places] += sizes[rights]
    merged[places] += (tokens[rights] - tokens[lefts]) * (sizes[rights] / merged_sizes[places])[:, None]
    return merged, merged_sizes
