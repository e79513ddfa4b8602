"""Parakeet's encoder, a layer at a time."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from quoth.models.runtime import Session
from quoth.types.arrays import Floats

TAPER_SAMPLES, HOP_SAMPLES = 400, 160
HOPS_A_FRAME = 8
MAX_FRAMES = 375
"""Thirty seconds. The keys of the distances up to this are computed when the model is built."""
_PRE_EMPHASIS = np.float32(0.97)
_STEM_HOPS = 16 * HOPS_A_FRAME
"""The stem reads so many at a time, so that its wide first layer stays in cache."""


class Stem:
    """From samples to the frames that the first layer reads."""

    def __init__(self, folder: Path) -> None:
        self._features, self._entry = Session(folder / "features.onnx"), Session(folder / "entry.onnx")
        self._convolutions = Session(folder / "stem.onnx", blocked=True)

    def features(self, samples: Floats, hops: NDArray[np.intp] | None = None) -> Floats:
        """The log-mel spectrogram as `[hops, bands]`, with each band standardised.

        `hops` are the samples at which it is taken: by default, one every 10 ms.
        """
        if hops is None:
            hops = np.arange(len(samples) // HOP_SAMPLES) * HOP_SAMPLES
        emphasised = np.append(samples[:1], samples[1:] - _PRE_EMPHASIS * samples[:-1])
        frames = sliding_window_view(np.pad(emphasised, TAPER_SAMPLES // 2), TAPER_SAMPLES)[hops]
        levels = self._features(samples=frames.reshape(1, 1, -1))[0][0]
        levels -= levels.mean(axis=1, keepdims=True)
        return np.ascontiguousarray((levels / (levels.std(axis=1, ddof=1, keepdims=True) + 1e-5)).T)

    def __call__(self, features: Floats) -> Floats:
        """`[1, frames, width]`."""
        parts = []
        for start in range(0, len(features), _STEM_HOPS):
            overlap = min(start, HOPS_A_FRAME)  # A frame looks back, but not past the one before.
            part = features[None, None, start - overlap : start + _STEM_HOPS]
            parts.append(self._convolutions(features=part)[0][:, overlap // HOPS_A_FRAME :])
        return self._entry(x=np.concatenate(parts, axis=1))[0]


class Encoder:
    """The weights, which all threads share."""

    def __init__(self, folder: Path, layers: int) -> None:
        self.stem = Stem(folder)
        names = [*(f"encoder-{index}" for index in range(layers)), "exit"]
        self._layers = [Session(folder / f"{name}.onnx", blocked=True) for name in names]

    def __call__(self, features: Floats, between_layers: Callable[[], None] = lambda: None) -> Floats:
        """The frames as the transducer reads them. `between_layers` may raise to stop the work."""
        x = self.stem(features)
        for layer in self._layers:
            between_layers()
            x = layer(x=x)[0]
        return np.asarray(x[0])
