"""Mel spectrograms, as graphs: NumPy's products would start threads of their own."""

import numpy as np
from numpy.typing import NDArray

from quoth.models.graph import Graph, Value
from quoth.types.arrays import Floats

_SAMPLE_RATE = 16_000
# Slaney's mel scale is linear up to a knee, and logarithmic above it.
_KNEE_HZ, _KNEE_MEL, _LOG_STEP = 1000, 15, np.log(6.4) / 27


def mel_power(graph: Graph, taper: NDArray[np.float64], fft_samples: int, bands: int, hop: int) -> Value:
    """From a new input `samples`, of which a frame begins every `hop`, to `[1, bands, frames]`."""
    angles = 2 * np.pi * np.outer(np.arange(fft_samples // 2 + 1), np.arange(len(taper))) / fft_samples
    kernels = np.asarray(np.concatenate([np.cos(angles), np.sin(angles)]) * taper, np.float32)
    parts = graph.op("Conv", graph.input("samples", [1, 1, "samples"]), kernels[:, None], strides=[hop])
    power = graph.op("Add", *graph.ops(2, "Split", graph.op("Mul", parts, parts), axis=1, num_outputs=2))
    return graph.op("MatMul", _mel_filters(bands, fft_samples), power)


def _mel_filters(bands: int, fft_samples: int) -> Floats:
    mels = np.linspace(0, _KNEE_MEL + np.log(_SAMPLE_RATE / 2 / _KNEE_HZ) / _LOG_STEP, bands + 2)
    edges = _KNEE_HZ * np.where(mels < _KNEE_MEL, mels / _KNEE_MEL, np.exp((mels - _KNEE_MEL) * _LOG_STEP))
    low, middle, high = edges[:-2, None], edges[1:-1, None], edges[2:, None]
    bins = np.fft.rfftfreq(fft_samples, 1 / _SAMPLE_RATE)
    triangles = np.minimum((bins - low) / (middle - low), (high - bins) / (high - middle))
    return np.asarray(np.maximum(triangles, 0) * 2 / (high - low), np.float32)
