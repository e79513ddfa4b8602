"""Whisper's layers, written once for two uses: in floats to watch their inputs, then in integers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from onnx import helper

from quoth.models.checkpoint import Checkpoint
from quoth.models.graph import MICROSOFT, Graph, Operand, Value, quantise
from quoth.types.arrays import Floats

EMBEDDINGS, OUTPUT_NORM = "decoder.embed_tokens.weight", "decoder.layer_norm"
_TINY = 1e-5
_BYTE_LEVELS = 127
_BYTE_ZERO = np.array(128, np.uint8)


class Spread(NamedTuple):
    """What each channel of a tensor held while the calibration clip went through."""

    low: Floats
    mean: Floats
    high: Floats

    @classmethod
    def of(cls, tensor: Floats) -> "Spread":
        rows = tensor.reshape(-1, tensor.shape[-1])
        return cls(rows.min(axis=0), rows.mean(axis=0), rows.max(axis=0))

    def reach(self, centre: Floats | float = 0) -> Floats:
        """How far each channel may go. One that the clip left quiet is taken for a usual one."""
        reach = np.maximum(self.high - centre, centre - self.low)
        floored: Floats = np.maximum(reach, reach.mean() + _TINY)
        return floored


class WhisperGraph(Graph):
    """Without `spreads`, it computes in floats and outputs the tensors named in `watched`."""

    def __init__(
        self, checkpoint: Checkpoint, spreads: Mapping[str, Spread] | None = None, *, by_row: bool = False
    ) -> None:
        super().__init__()
        self.checkpoint = checkpoint
        self.watched: list[str] = []
        self._spreads = spreads
        self._by_row = by_row

    def tensor(self, name: str) -> Floats:
        return self.checkpoint.tensor(f"model.{name}")

    def watch(self, name: str, value: Value) -> None:
        self.watched.append(name)
        self.output(name, value)

    def output_in_place(self, value: Value) -> None:
        """An output with no copy before it, so that the caller can bind it to an input's memory."""
        self._outputs.append(helper.make_empty_tensor_value_info(value))

    def norm(self, x: Value, name: str, shift: Floats | float = 0, scale: Floats | float = 1) -> Value:
        gain, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.op("LayerNormalization", x, gain / scale, (bias - shift) / scale)

    def project(
        self, x: Value, layers: Sequence[str], norm: str | None = None, gain: Floats | float = 1
    ) -> Value:
        """The named linear layers as one product, after the LayerNorm `norm` if there is one."""
        weights = [self.tensor(f"{layer}.weight") for layer in layers]
        biases = [
            self.tensor(f"{layer}.bias")
            if f"model.{layer}.bias" in self.checkpoint.names
            else np.zeros(len(weight), np.float32)
            for layer, weight in zip(layers, weights, strict=True)
        ]
        weight, bias = np.concatenate(weights), np.concatenate(biases)
        if self._spreads is not None:
            return self._in_integers(x, self._spreads[layers[0]], weight, bias, norm, gain)
        x = self.norm(x, norm) if norm else x
        self.watch(layers[0], x)
        return self.linear(x, weight, bias, quantised=False)

    def token_scores(self, x: Value, spread: Spread, bias: Floats) -> Value:
        """Log probabilities, from the last decoder layer's output. `spread` is of that after its norm."""
        weight = self.tensor(EMBEDDINGS)
        # What all tokens share changes no probability, but would take most of the levels.
        weight -= weight.mean(axis=0)
        return self.op("LogSoftmax", self._in_integers(x, spread, weight, bias, OUTPUT_NORM, 1))

    def _in_integers(
        self, x: Value, spread: Spread, weight: Floats, bias: Floats, norm: str | None, gain: Floats | float
    ) -> Value:
        # A few channels are far larger than the rest, and would leave those no levels. So each is centred,
        # where a LayerNorm does that for nothing, and shares its range with its weights (SmoothQuant).
        shift = spread.mean if norm else 0
        scale = np.sqrt(spread.reach(shift) / np.maximum(weight.std(axis=0), _TINY))
        x = self.norm(x, norm, shift, scale) if norm else self.op("Mul", x, 1 / scale)
        bias += weight @ spread.mean
        weight *= scale
        levels, step = quantise(weight)
        if not norm:  # The rounded weights' answer to the mean input is replaced by the true one.
            bias -= (spread.mean / scale) @ levels * step
        if not self._by_row:
            return self.op("DynamicQuantizeMatMul", x, levels, step * gain, "", bias * gain, domain=MICROSOFT)

        # A scale for each row, so that a window's words do not depend on its neighbours in the batch.
        peak = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
        unit = np.array(1 / _BYTE_LEVELS, np.float32)
        rows = self.op("QuantizeLinear", self.op("Div", x, peak), unit, _BYTE_ZERO)
        product = self.op(
            "MatMulIntegerToFloat", rows, levels, unit, step * gain, _BYTE_ZERO, domain=MICROSOFT
        )
        return self.op("Add", self.op("Mul", product, peak), bias * gain)

    def attend(self, query: Value, key: Value, value: Value, heads: int, **options: float) -> Value:
        return self.op("MultiHeadAttention", query, key, value, domain=MICROSOFT, num_heads=heads, **options)

    def split(self, x: Value, parts: int) -> list[Value]:
        return self.ops(parts, "Split", x, axis=-1, num_outputs=parts)

    def stem(self, features: Value) -> Value:
        x = features
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
            x = self.op("Gelu", self.op("Conv", x, weight, bias, strides=[stride], pads=[1, 1]))
        return self.op("Transpose", x, perm=[0, 2, 1])

    def encoder_layer(self, x: Value, index: int, log_weights: Operand) -> Value:
        """`log_weights`, `[tokens, 1, 1]`, is added to the score of each token as a key."""
        layer, heads = f"encoder.layers.{index}", self.checkpoint.config["encoder_attention_heads"]
        root = (self.checkpoint.config["d_model"] / heads) ** 0.5

        def with_channel(x: Value, channel: Operand) -> Value:
            by_head = self.op("Reshape", x, np.array([0, 0, heads, -1]))
            shape = self.op("Concat", self.op("Shape", by_head, end=3), np.array([1]), axis=0)
            wider = self.op("Concat", by_head, self.op("Expand", channel, shape), axis=-1)
            return self.op("Reshape", wider, np.array([0, 0, -1]))

        def attend(packed: Value) -> Value:
            # The weights go in as one more channel of each head: a bias would rule out the flash kernel.
            query, key, value = self.split(packed, 3)
            query, key = with_channel(query, np.array(root, np.float32)), with_channel(key, log_weights)
            return self.attend(query, key, value, heads, scale=1 / root)

        return self._feed_forward(self._self_attention(x, layer, attend), layer)

    def keys_and_values(self, encoded: Value, index: int, gain: Floats | float = 1) -> Value:
        """What a decoder layer's cross-attention reads, side by side."""
        layers = [f"decoder.layers.{index}.encoder_attn.{part}_proj" for part in "kv"]
        return self.project(encoded, layers, "encoder.layer_norm", gain)

    def decoder_layer(
        self, x: Value, index: int, to_text: Callable[[Value], Value], to_sound: Callable[[Value], Value]
    ) -> Value:
        """`to_text` attends with packed queries, keys and values; `to_sound` with queries alone."""
        layer = f"decoder.layers.{index}"
        x = self._self_attention(x, layer, to_text)
        query = self.project(x, [f"{layer}.encoder_attn.q_proj"], f"{layer}.encoder_attn_layer_norm")
        x = self.op("Add", x, self.project(to_sound(query), [f"{layer}.encoder_attn.out_proj"]))
        return self._feed_forward(x, layer)

    def _self_attention(self, x: Value, layer: str, attend: Callable[[Value], Value]) -> Value:
        parts = [f"{layer}.self_attn.{part}_proj" for part in "qkv"]
        attended = attend(self.project(x, parts, f"{layer}.self_attn_layer_norm"))
        return self.op("Add", x, self.project(attended, [f"{layer}.self_attn.out_proj"]))

    def _feed_forward(self, x: Value, layer: str) -> Value:
        hidden = self.op("Gelu", self.project(x, [f"{layer}.fc1"], f"{layer}.final_layer_norm"))
        return self.op("Add", x, self.project(hidden, [f"{layer}.fc2"]))
