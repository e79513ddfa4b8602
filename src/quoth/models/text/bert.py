"""The graph of a BERT, RoBERTa or XLM-RoBERTa checkpoint, with its classifier if it has one."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from quoth.models.checkpoint import Checkpoint
from quoth.models.graph import MICROSOFT, Graph, Value
from quoth.types.arrays import Floats

FAMILIES = ("bert", "roberta", "xlm-roberta")
_CLASSIFIERS = (("pooler.dense", "classifier"), ("classifier.dense", "classifier.out_proj"))


class Weights:
    """A checkpoint's tensors by the names that its families share, with an adapter's changes merged in."""

    def __init__(self, checkpoint: Checkpoint, adapter: Mapping[str, Floats] = {}) -> None:
        self.checkpoint, self.config, self.adapter = checkpoint, checkpoint.config, adapter
        if self.config.get("model_type") not in FAMILIES or self.config["hidden_act"] != "gelu":
            raise ValueError(f"its model_type must be one of {', '.join(FAMILIES)}")
        words, names = "embeddings.word_embeddings.weight", checkpoint.names
        self.prefix = next(name.removesuffix(words) for name in names if name.endswith(words))
        # RoBERTa counts positions from after its padding token.
        self.first_position = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        self.classifier = next((pair for pair in _CLASSIFIERS if f"{pair[1]}.weight" in names), None)

    def tensor(self, name: str) -> Floats:
        tensor = self.checkpoint.tensor(name if name in self.checkpoint.names else self.prefix + name)
        if f"{name}.up" in self.adapter:
            tensor = tensor + self.adapter[f"{name}.up"] @ self.adapter[f"{name}.down"]
        return tensor

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")


class _Builder(Weights):
    def __init__(self, checkpoint: Checkpoint, adapter: Mapping[str, Floats], quantised: bool) -> None:
        super().__init__(checkpoint, adapter)
        self.quantised, self.graph = quantised, Graph()

    def add_and_norm(self, x: Value, residual: Value, name: str) -> Value:
        epsilon = self.config["layer_norm_eps"]
        return self.graph.op(
            "SkipLayerNormalization", x, residual, *self.pair(name), domain=MICROSOFT, epsilon=epsilon
        )

    def embeddings(self) -> Value:
        graph = self.graph
        words = graph.input("words", [1, "tokens", self.config["hidden_size"]])
        positions = self.tensor("embeddings.position_embeddings.weight")[self.first_position :]
        types = self.tensor("embeddings.token_type_embeddings.weight")
        placed = graph.op(
            "Add",
            graph.op("Gather", positions, graph.input("positions", [1, "tokens"], np.int64)),
            graph.op("Gather", types[[0, -1]], graph.input("types", [1, "tokens"], np.int64)),
        )
        return self.add_and_norm(words, placed, "embeddings.LayerNorm")

    def layer(self, x: Value, name: str) -> Value:
        graph = self.graph

        def linear(x: Value, weight: Floats, bias: Floats) -> Value:
            return graph.linear(x, weight, bias, quantised=self.quantised)

        weights, biases = zip(
            *(self.pair(f"{name}.attention.self.{part}") for part in ("query", "key", "value")), strict=True
        )
        fused = linear(x, np.concatenate(weights), np.concatenate(biases))
        parts = graph.ops(3, "Split", fused, axis=-1, num_outputs=3)
        heads = self.config["num_attention_heads"]
        attended = graph.op("MultiHeadAttention", *parts, domain=MICROSOFT, num_heads=heads)
        attended = linear(attended, *self.pair(f"{name}.attention.output.dense"))
        x = self.add_and_norm(attended, x, f"{name}.attention.output.LayerNorm")
        inner = graph.op("Gelu", linear(x, *self.pair(f"{name}.intermediate.dense")))
        return self.add_and_norm(
            linear(inner, *self.pair(f"{name}.output.dense")), x, f"{name}.output.LayerNorm"
        )

    def score(self, states: Value, dense: str, last: str) -> Value:
        first = self.graph.op("Gather", states, np.array(0, np.int64), axis=1)
        pooled = self.graph.op("Tanh", self.graph.linear(first, *self.pair(dense), quantised=False))
        return self.graph.linear(pooled, *self.pair(last), quantised=False)


def build(checkpoint: Checkpoint, folder: Path, adapter: Mapping[str, Floats], quantised: bool) -> None:
    """`adapter` holds low-rank changes (LoRA), which are merged in and so cost nothing to run."""
    builder = _Builder(checkpoint, adapter, quantised)
    states = builder.embeddings()
    for index in range(checkpoint.config["num_hidden_layers"]):
        states = builder.layer(states, f"encoder.layer.{index}")
    builder.graph.output("states", states)
    if builder.classifier:
        builder.graph.output("score", builder.score(states, *builder.classifier))
    builder.graph.save(folder / "model.onnx")
    # Outside the graph, the table can be memory-mapped, and only the rows in use are ever read.
    np.save(folder / "words.npy", builder.tensor("embeddings.word_embeddings.weight").astype(np.float16))
    shutil.copyfile(checkpoint.folder / "tokenizer.json", folder / "tokenizer.json")
