"""Whisper's log-mel spectrogram, as a graph: NumPy's products would start threads of their own."""

import numpy as np

from quoth.models.graph import Graph
from quoth.models.whisper.encoder import FFT_SAMPLES, HOP_SAMPLES, SAMPLE_RATE
from quoth.types.arrays import Floats

_DECADES = 8
"""How far under the loudest bin the spectrogram is floored, in powers of ten."""
# Slaney's mel scale is linear up to a knee, and logarithmic above it.
_KNEE_HZ, _KNEE_MEL, _LOG_STEP = 1000, 15, np.log(6.4) / 27


def features_graph(bands: int) -> Graph:
    """From `samples`, padded by half a transform at each end, to `[1, bands, frames]`."""
    graph = Graph()
    samples = graph.input("samples", [1, 1, "samples"])
    parts = graph.op("Conv", samples, _fourier_kernels(), strides=[HOP_SAMPLES])
    power = graph.op("Add", *graph.ops(2, "Split", graph.op("Mul", parts, parts), axis=1, num_outputs=2))
    mel = graph.op("Max", graph.op("MatMul", _mel_filters(bands), power), _scalar(1e-10))
    level = graph.op("Mul", graph.op("Log", mel), _scalar(1 / np.log(10)))
    level = graph.op("Max", level, graph.op("Sub", graph.op("ReduceMax", level), _scalar(_DECADES)))
    graph.output("features", graph.op("Add", graph.op("Mul", level, _scalar(0.25)), _scalar(1)))
    return graph


def _scalar(value: float) -> Floats:
    return np.array(value, np.float32)


def _fourier_kernels() -> Floats:
    angles = 2 * np.pi * np.outer(np.arange(FFT_SAMPLES // 2 + 1), np.arange(FFT_SAMPLES)) / FFT_SAMPLES
    kernels = np.concatenate([np.cos(angles), np.sin(angles)]) * np.hanning(FFT_SAMPLES + 1)[:-1]
    return np.asarray(kernels[:, None], np.float32)


def _mel_filters(bands: int) -> Floats:
    mels = np.linspace(0, _KNEE_MEL + np.log(SAMPLE_RATE / 2 / _KNEE_HZ) / _LOG_STEP, bands + 2)
    edges = _KNEE_HZ * np.where(mels < _KNEE_MEL, mels / _KNEE_MEL, np.exp((mels - _KNEE_MEL) * _LOG_STEP))
    low, middle, high = edges[:-2, None], edges[1:-1, None], edges[2:, None]
    bins = np.fft.rfftfreq(FFT_SAMPLES, 1 / SAMPLE_RATE)
    triangles = np.minimum((bins - low) / (middle - low), (high - bins) / (high - middle))
    return np.asarray(np.maximum(triangles, 0) * 2 / (high - low), np.float32)
