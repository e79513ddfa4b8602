"""From a Parakeet checkpoint to quantised graphs. Only one block is ever held in floats."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quoth.models.checkpoint import Checkpoint
from quoth.models.graph import MICROSOFT, Graph, Value, scalar
from quoth.models.parakeet.encoder import MAX_FRAMES, TAPER_SAMPLES, Stem
from quoth.models.runtime import Session
from quoth.models.spectrogram import mel_power
from quoth.types.arrays import Floats

_FFT_SAMPLES = 512
_LOG_GUARD = 2.0**-24
_BATCH_NORM_EPSILON = 1e-5
_POSITION_BASE = 10_000
_DEAD = -6.0
"""A neuron whose input stays below this gives nothing. Training left one in eight so, most far below."""


def build(checkpoint: Checkpoint, folder: Path, samples: Floats, track: Callable[[int, int], None]) -> None:
    """Fill `folder`, leaving out the neurons that are dead on `samples`. `track` is told how far that is."""
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(checkpoint.folder / name, folder / name)
    np.save(folder / "embeddings.npy", checkpoint.tensor("decoder.embedding.weight").astype(np.float16))
    for part in (_Graph.features, _Graph.stem, _Graph.entry, _Graph.exit, _Graph.predictor, _Graph.joint):
        part(graph := _Graph(checkpoint))
        graph.save(folder / f"{part.__name__}.onnx")
    stem, layers = Stem(folder), checkpoint.config["encoder_config"]["num_hidden_layers"]
    x = stem(stem.features(samples))
    for index in range(layers):
        track(index, layers)
        (whole := _Graph(checkpoint)).layer(index)
        for name, value in whole.neurons.items():
            whole.output(name, value)
        x, *inputs = Session(whole.to_bytes())(x=x)
        alive = {
            name: seen.max(axis=(0, 1)) > _DEAD for name, seen in zip(whole.neurons, inputs, strict=True)
        }
        (graph := _Graph(checkpoint, alive)).layer(index)
        graph.save(folder / f"encoder-{index}.onnx")


class _Graph(Graph):
    def __init__(self, checkpoint: Checkpoint, alive: dict[str, NDArray[np.bool_]] | None = None) -> None:
        super().__init__()
        self._alive = alive or {}
        self.neurons: dict[str, Value] = {}
        """The input of each feed-forward block's activation."""
        self._checkpoint, self._config = checkpoint, checkpoint.config["encoder_config"]
        self._width: int = self._config["hidden_size"]
        self._heads: int = self._config["num_attention_heads"]
        self._decoder_width: int = checkpoint.config["decoder_hidden_size"]

    def features(self) -> None:
        """From frames that are laid end to end, so that they can be taken at any times."""
        bands = self._config["num_mel_bins"]
        mel = mel_power(self, np.hanning(TAPER_SAMPLES), _FFT_SAMPLES, bands, hop=TAPER_SAMPLES)
        self.output("features", self.op("Log", self.op("Add", mel, scalar(_LOG_GUARD))))

    def stem(self) -> None:
        """Three convolutions that each halve time and frequency."""

        def convolve(x: Value, index: int, **options: Any) -> Value:
            return self.op("Conv", x, *self._weights(f"encoder.subsampling.layers.{index}"), **options)

        halving = {"strides": [2, 2], "pads": [1] * 4}
        x = self.input("features", [1, 1, "frames", self._config["num_mel_bins"]])
        x = self.op("Relu", convolve(x, 0, **halving))
        for index in (2, 5):
            x = convolve(x, index, group=self._config["subsampling_conv_channels"], **halving)
            x = self.op("Relu", convolve(x, index + 1))
        self.output("y", self._reshape(self.op("Transpose", x, perm=[0, 2, 1, 3]), 1, 0, -1))

    def entry(self) -> None:
        weight, bias = self._weights("encoder.subsampling.linear")
        gain = self._width**0.5 if self._config["scale_input"] else 1
        self.output(
            "y", self.linear(self.input("x", [1, "frames", weight.shape[1]]), weight * gain, bias * gain)
        )

    def exit(self) -> None:
        self.output("y", self._project(self.input("x", [1, "frames", self._width]), "encoder_projector"))

    def layer(self, index: int) -> None:
        name, x = f"encoder.layers.{index}", self.input("x", [1, "frames", self._width])
        for norm, block, method in (
            ("norm_feed_forward1", "feed_forward1", self._feed_forward),
            ("norm_self_att", "self_attn", self._attention),
            ("norm_conv", "conv", self._convolution),
            ("norm_feed_forward2", "feed_forward2", self._feed_forward),
        ):
            x = self.op("Add", x, method(self._norm(x, f"{name}.{norm}"), f"{name}.{block}"))
        self.output("y", self._norm(x, f"{name}.norm_out"))

    def predictor(self) -> None:
        """One step of the LSTM that reads the text. `state` has each layer's output and cell."""
        layers, width = self._checkpoint.config["num_decoder_layers"], self._decoder_width
        x = self.input("x", [1, width])
        state = self.ops(
            2 * layers, "Split", self.input("state", [2 * layers, width]), num_outputs=2 * layers
        )
        for index in range(layers):
            own, recurrent, *biases = (
                self._checkpoint.tensor(f"decoder.lstm.{part}_l{index}")
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            gates = self.op(
                "Add", self.linear(x, own, np.add(*biases)), self.linear(state[2 * index], recurrent)
            )
            admit, keep, fresh, show = self._split(gates, 4)
            kept, admitted = self._gate(state[2 * index + 1], keep), self._gate(self.op("Tanh", fresh), admit)
            cell = state[2 * index + 1] = self.op("Add", kept, admitted)
            x = state[2 * index] = self._gate(self.op("Tanh", cell), show)
        self.output("predicted", self._project(x, "decoder.decoder_projector"))
        self.output("next", self.op("Concat", *state, axis=0))

    def joint(self) -> None:
        """For each of some frames, the probabilities of the tokens and of the durations."""
        encoded = self.input("encoded", ["frames", self._decoder_width])
        both = self.op("Relu", self.op("Add", encoded, self.input("predicted", [1, self._decoder_width])))
        sizes = np.array([self._checkpoint.config["vocab_size"], len(self._checkpoint.config["durations"])])
        parts = self.ops(2, "Split", self._project(both, "joint.head"), sizes, axis=-1)
        for name, part in zip(("tokens", "durations"), parts, strict=True):
            self.output(name, self.op("Softmax", part))

    def _feed_forward(self, x: Value, name: str) -> Value:
        (up, up_bias), (down, down_bias) = (self._weights(f"{name}.linear{number}") for number in (1, 2))
        kept = self._alive.get(name, slice(None))
        self.neurons[name] = self.linear(x, up[kept], up_bias[kept])
        return self.linear(self._silu(self.neurons[name]), down[:, kept] * 0.5, down_bias * 0.5)

    def _attention(self, x: Value, name: str) -> Value:
        """With Transformer-XL's relative positions. A head at a time, so that its scores stay in cache."""
        heads, head_width = self._heads, self._width // self._heads
        scale = np.float32(head_width**-0.5)
        weights, biases = zip(*(self._weights(f"{name}.{part}_proj") for part in "qkv"), strict=True)
        for_keys, for_places = (self._checkpoint.tensor(f"{name}.bias_{part}") for part in "uv")
        weight = np.concatenate([weights[0] * scale, *weights[1:]])
        bias = np.concatenate([(biases[0] + for_keys.ravel()) * scale, *biases[1:]])
        parts = self._split(self._reshape(self.linear(x, weight, bias), -1, 3 * self._width), 3 * heads)
        places = self._places(name).reshape(2 * MAX_FRAMES, heads, head_width)

        # Read with one column fewer to a row, the scores by distance line up by key.
        frames = self.op("Shape", x, start=1, end=2)
        length = self.op("Mul", frames, np.array([2 * MAX_FRAMES - 1]))
        first = np.array([MAX_FRAMES - 1])
        last, attended = self.op("Add", frames, first), []
        for head in range(heads):
            query, key, value = parts[head::heads]
            offsets = places[:, head] @ (for_places[head] - for_keys[head]) * scale
            by_distance = self._reshape(self.linear(query, places[:, head], offsets), -1)
            skewed = self._reshape(
                self.op("Slice", by_distance, np.array([0]), length), -1, 2 * MAX_FRAMES - 1
            )
            by_key = self.op("Slice", skewed, first, last, np.array([1]))
            scores = self.op("Gemm", query, key, by_key, transB=1)
            attended.append(self.op("MatMul", self.op("Softmax", scores), value))
        return self._project(self.op("Concat", *attended, axis=-1), f"{name}.o_proj")

    def _places(self, name: str) -> Floats:
        """The keys of the distances, from the furthest back to the furthest ahead."""
        rates = _POSITION_BASE ** -(np.arange(0, self._width, 2) / self._width)
        angles = np.outer(np.arange(MAX_FRAMES - 1, -MAX_FRAMES - 1, -1), rates)
        waves = np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(len(angles), -1)
        return waves.astype(np.float32) @ self._checkpoint.tensor(f"{name}.relative_k_proj.weight").T

    def _convolution(self, x: Value, name: str) -> Value:
        weight, bias = self._weights(f"{name}.pointwise_conv1")
        halves = zip(np.split(weight[..., 0], 2), np.split(bias, 2), strict=True)
        x = self._gate(*(self.linear(x, *half) for half in halves))

        # The batch norm is folded into the convolution before it.
        weight, bias = self._weights(f"{name}.depthwise_conv")
        gain, shift = self._weights(f"{name}.norm")
        mean, variance = (self._checkpoint.tensor(f"{name}.norm.running_{part}") for part in ("mean", "var"))
        gain /= np.sqrt(variance + _BATCH_NORM_EPSILON)
        weight, bias = (weight * gain[:, None, None])[:, None], (bias - mean) * gain + shift
        # As a picture one row high: ONNX Runtime folds the transposes of those into its blocked layout.
        x = self.op("Transpose", self._reshape(x, 1, 1, -1, self._width), perm=[0, 3, 1, 2])
        x = self.op("Conv", x, weight, bias, group=self._width, pads=[0, weight.shape[-1] // 2] * 2)
        x = self._reshape(self.op("Transpose", x, perm=[0, 2, 3, 1]), 1, -1, self._width)
        return self._project(self._silu(x), f"{name}.pointwise_conv2")

    def _weights(self, name: str) -> tuple[Floats, Floats]:
        weight, has_bias = self._checkpoint.tensor(f"{name}.weight"), f"{name}.bias" in self._checkpoint.names
        return weight, self._checkpoint.tensor(f"{name}.bias") if has_bias else np.zeros(
            len(weight), np.float32
        )

    def _project(self, x: Value, name: str) -> Value:
        weight, bias = self._weights(name)
        return self.linear(x, weight.reshape(len(weight), -1), bias)

    def _norm(self, x: Value, name: str) -> Value:
        return self.op("LayerNormalization", x, *self._weights(name))

    def _silu(self, x: Value) -> Value:
        return self.op("QuickGelu", x, domain=MICROSOFT, alpha=1.0)

    def _gate(self, x: Value, gate: Value) -> Value:
        return self.op("Mul", x, self.op("Sigmoid", gate))

    def _split(self, x: Value, parts: int) -> list[Value]:
        return self.ops(parts, "Split", x, axis=-1, num_outputs=parts)

    def _reshape(self, x: Value, *shape: int) -> Value:
        return self.op("Reshape", x, np.array(shape))
