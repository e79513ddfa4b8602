"""From a Whisper checkpoint to quantised graphs. Only one layer is ever held in floats."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from onnx import TensorProto

from quoth.models.checkpoint import Checkpoint
from quoth.models.graph import MICROSOFT, Graph, Operand, Value
from quoth.models.runtime import Session, cores
from quoth.models.whisper.decoder import CACHES, TEXT_TOKENS, alignment_heads
from quoth.models.whisper.encoder import Stem
from quoth.models.whisper.features import features_graph
from quoth.models.whisper.layers import EMBEDDINGS, OUTPUT_NORM, Spread, WhisperGraph
from quoth.models.whisper.tokenizer import GENERATION, Vocabulary
from quoth.types.arrays import Floats

_CACHE_LEVELS = 127 / 1.5
"""Where the calibration clip's largest key or value falls in a signed byte. Other speech goes further."""
_NEVER = -1e4
"""Added to the score of a token that must not be written."""


def build(checkpoint: Checkpoint, folder: Path, samples: Floats, text: str) -> None:
    """Fill `folder`, fitting the quantisation to `samples`, in which `text` is said."""
    for name in ("config.json", "tokenizer.json", GENERATION):
        shutil.copyfile(checkpoint.folder / name, folder / name)
    builder = _Builder(checkpoint, folder)
    builder.calibrate_decoder(builder.encoder(samples), text)
    builder.caches()
    builder.step()
    builder.attention()


class _Builder:
    def __init__(self, checkpoint: Checkpoint, folder: Path) -> None:
        self._checkpoint, self._folder = checkpoint, folder
        self._vocabulary = Vocabulary(checkpoint)
        self._width: int = checkpoint.config["d_model"]
        self._heads: int = checkpoint.config["decoder_attention_heads"]
        self._head_width = self._width // self._heads
        self._layers = range(checkpoint.config["decoder_layers"])
        self._spreads: dict[str, Spread] = {}

    def encoder(self, samples: Floats) -> Floats:
        """Write the encoder, and return what it makes of the samples in floats."""
        bands = self._checkpoint.config["num_mel_bins"]
        features_graph(bands).save(self._folder / "features.onnx")
        graph = WhisperGraph(self._checkpoint)
        graph.output("tokens", graph.stem(graph.input("features", [1, bands, "frames"])))
        graph.save(self._folder / "stem.onnx")
        np.save(self._folder / "sound-positions.npy", graph.tensor("encoder.embed_positions.weight"))

        x = Stem(self._folder)(samples, sparse=False).values[None]
        for index in range(self._checkpoint.config["encoder_layers"]):
            layer = partial(WhisperGraph.encoder_layer, index=index)
            x = self._watch(partial(layer, log_weights=np.zeros(1, np.float32)), x)
            graph = WhisperGraph(self._checkpoint, self._spreads)
            log_weights = graph.input("log_weights", ["x_tokens", 1, 1])
            graph.output("y", layer(graph, self._tokens(graph, "x"), log_weights=log_weights))
            graph.save(self._folder / f"encoder-{index}.onnx")
        return x

    def calibrate_decoder(self, encoded: Floats, text: str) -> None:
        vocabulary = self._vocabulary
        embeddings = self._checkpoint.tensor(f"model.{EMBEDDINGS}").astype(np.float16)
        positions = self._checkpoint.tensor("model.decoder.embed_positions.weight")
        np.save(self._folder / "embeddings.npy", embeddings)
        np.save(self._folder / "text-positions.npy", positions)
        prompt = vocabulary.prompt(next(iter({"en"} & vocabulary.languages.keys() or vocabulary.languages)))
        tokens = [vocabulary.start, *prompt, *vocabulary.encode(f" {text}")]
        x = (embeddings[tokens] + positions[: len(tokens)])[None]
        for index in self._layers:
            x = self._watch(partial(self._float_decoder_layer, index=index, encoded=encoded), x)
        self._spreads[OUTPUT_NORM] = Spread.of(self._watch(lambda graph, x: graph.norm(x, OUTPUT_NORM), x))

    def caches(self) -> None:
        """Cross-attention reads all of these for every token written, so they are kept in bytes."""
        graph = WhisperGraph(self._checkpoint, self._spreads)
        encoded = self._tokens(graph, "x")
        for index in self._layers:
            levels = graph.keys_and_values(encoded, index, np.reciprocal(self._cache_steps(index)).ravel())
            cache = graph.op("QuantizeLinear", levels, np.array(1, np.float32), np.array(0, np.int8))
            cache = graph.op("Reshape", cache, np.array([-1, 2, self._heads, self._head_width]))
            graph.output(f"cache{index}", graph.op("Transpose", cache, perm=[1, 2, 0, 3]))
        graph.save(self._folder / "caches.onnx")

    def step(self) -> None:
        graph = WhisperGraph(self._checkpoint, self._spreads, by_row=True)
        x = graph.input("x", ["rows", 1, self._width])
        fed, last_sound = (graph.input(name, ["rows"], np.int32) for name in ("fed", "last_sound"))
        log_sizes = graph.input("log_sizes", ["rows", 1, 1, "sound"])
        sound_tokens = graph.op("Cast", graph.op("Shape", log_sizes, start=3), to=TensorProto.INT32)
        nothing = graph.op("Slice", x, np.array([0]), np.array([0]), np.array([1]))
        queries: list[Value] = []
        written: list[Value] = []

        def cached(*operands: Operand, **attributes: object) -> Value:
            # The one attention that takes a length for each row, and a cache that is not copied.
            heads = {"num_heads": self._heads, "kv_num_heads": self._heads}
            attended, *caches = graph.ops(
                3, "GroupQueryAttention", *operands, domain=MICROSOFT, **heads, **attributes
            )
            written.extend(caches)
            return attended

        def to_text(index: int, packed: Value) -> Value:
            shape: list[int | str] = ["rows", self._heads, TEXT_TOKENS, self._head_width]
            caches = [graph.input(f"{name}{index}", shape) for name in CACHES[:2]]
            return cached(packed, "", "", *caches, fed, np.array(TEXT_TOKENS, np.int32))

        def to_sound(index: int, query: Value) -> Value:
            queries.append(query)
            shape: list[int | str] = ["rows", self._heads, "sound", self._head_width]
            caches = [graph.input(f"{name}{index}", shape, np.int8) for name in CACHES[2:]]
            lengths = [last_sound, sound_tokens]
            extras: list[Operand] = ["", "", "", log_sizes, "", *self._cache_steps(index)[:, None, :, None]]
            in_bytes = {"k_quant_type": "PER_CHANNEL", "v_quant_type": "PER_CHANNEL", "kv_cache_bit_width": 8}
            return cached(query, nothing, nothing, *caches, *lengths, *extras, **in_bytes)

        for index in self._layers:
            x = graph.decoder_layer(x, index, partial(to_text, index), partial(to_sound, index))

        barred = np.zeros(self._checkpoint.config["vocab_size"], np.float32)
        barred[self._vocabulary.noises] = _NEVER
        graph.output("scores", graph.token_scores(x, self._spreads[OUTPUT_NORM], barred))
        by_head = graph.op(
            "Reshape", graph.op("Concat", *queries, axis=1), np.array([0, -1, self._head_width])
        )
        aligning = [layer * self._heads + head for layer, head in alignment_heads(self._checkpoint)]
        graph.output("queries", graph.op("Gather", by_head, np.array(aligning), axis=1))
        for cache in written:
            graph.output_in_place(cache)
        graph.save(self._folder / "step.onnx")

    def attention(self) -> None:
        """The alignment heads' attention, worked out again from the queries that the steps kept."""
        steps = [self._cache_steps(layer)[0, head] for layer, head in alignment_heads(self._checkpoint)]
        graph = Graph()
        queries = graph.input("queries", [len(steps), "steps", self._head_width])
        keys = graph.input("keys", [len(steps), "sound", self._head_width], np.int8)
        log_sizes = graph.input("log_sizes", ["sound"])
        queries = graph.op("Mul", queries, np.stack(steps)[:, None] * self._head_width**-0.5)
        scores = graph.op(
            "FusedMatMul", queries, graph.op("Cast", keys, to=TensorProto.FLOAT), domain=MICROSOFT, transB=1
        )
        shares = graph.op("Softmax", graph.op("Add", scores, log_sizes))
        graph.output("attention", graph.op("Div", shares, graph.op("Exp", log_sizes)))
        graph.save(self._folder / "attention.onnx")

    def _tokens(self, graph: Graph, name: str) -> Value:
        return graph.input(name, [1, name + "_tokens", self._width])

    def _cache_steps(self, index: int) -> Floats:
        """What one level of a layer's cached keys and values is worth: `[2, heads, head width]`."""
        return (self._spreads[f"cache{index}"].reach() / _CACHE_LEVELS).reshape(2, self._heads, -1)

    def _watch(self, layer: Callable[[WhisperGraph, Value], Value], x: Floats) -> Floats:
        graph = WhisperGraph(self._checkpoint)
        graph.output("y", layer(graph, self._tokens(graph, "x")))
        *watched, y = Session(graph.to_bytes(), cores())(x=x)
        self._spreads.update(zip(graph.watched, map(Spread.of, watched), strict=True))
        return y

    def _float_decoder_layer(self, graph: WhisperGraph, x: Value, index: int, encoded: Floats) -> Value:
        cache = graph.keys_and_values(graph.constant(encoded), index)
        graph.watch(f"cache{index}", cache)
        keys, values = graph.split(cache, 2)

        def to_text(packed: Value) -> Value:
            query, key, value = graph.split(packed, 3)
            return graph.attend(query, key, value, self._heads, unidirectional=True)

        return graph.decoder_layer(x, index, to_text, lambda q: graph.attend(q, keys, values, self._heads))
