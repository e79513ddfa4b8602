"""Whisper's log-mel spectrogram."""

import numpy as np

from quoth.models.graph import Graph, scalar
from quoth.models.spectrogram import mel_power
from quoth.models.whisper.encoder import FFT_SAMPLES, HOP_SAMPLES

_DECADES = 8
"""How far under the loudest bin the spectrogram is floored, in powers of ten."""


def features_graph(bands: int) -> Graph:
    """From `samples`, padded by half a transform at each end, to `[1, bands, frames]`."""
    graph = Graph()
    mel = mel_power(graph, np.hanning(FFT_SAMPLES + 1)[:-1], FFT_SAMPLES, bands, HOP_SAMPLES)
    level = graph.op("Mul", graph.op("Log", graph.op("Max", mel, scalar(1e-10))), scalar(1 / np.log(10)))
    level = graph.op("Max", level, graph.op("Sub", graph.op("ReduceMax", level), scalar(_DECADES)))
    graph.output("features", graph.op("Add", graph.op("Mul", level, scalar(0.25)), scalar(1)))
    return graph
