"""Low-rank adapters (LoRA) on a published model, saved in the form that `quoth.models.text.bert` merges.

It is written for one core. The frozen layers multiply in bfloat16, which recent processors do four times as
fast as float32.
"""

import random
import time

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn
from torch.nn import functional

from quoth.models.checkpoint import fetch
from quoth.models.text.bert import Weights
from quoth.models.text.model import load_tokenizer

RANK = 8
GAIN = 2
PADDED_TO = 16
"""Torch compiles a kernel for each length that it meets."""
SAVED_EVERY_S = 60
LAYERS = {
    "heads": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "mixed": ["attention.output.dense"],
    "inner": ["intermediate.dense"],
    "outer": ["output.dense"],
}

torch.set_flush_denormal(True)


class LowRank(nn.Module):
    """Frozen linear layers that share an input, with one adapter."""

    def __init__(self, weights, names):
        super().__init__()
        weight, bias = map(np.concatenate, zip(*map(weights.pair, names), strict=True))
        self.names, self.frozen = names, (torch.tensor(weight).bfloat16(), torch.tensor(bias).bfloat16())
        self.down = nn.Parameter(torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5 / 2)
        self.up = nn.Parameter(torch.zeros(len(weight), RANK))

    def forward(self, x):
        x = x.bfloat16()
        low = x @ self.down.bfloat16().T
        return functional.linear(x, *self.frozen).addmm_(low, self.up.bfloat16().T, alpha=GAIN)


class Adapted(nn.Module):
    """A frozen checkpoint with adapters on its layers, and a new head of `outputs` logits a token."""

    def __init__(self, name, outputs=1):
        super().__init__()
        torch.manual_seed(0)
        checkpoint = fetch(name)
        self.config, self.weights = checkpoint.config, Weights(checkpoint)
        self.tokenizer, self.tensors = load_tokenizer(checkpoint.folder), {}
        self.layers = nn.ModuleList(
            nn.ModuleDict(
                {
                    key: LowRank(self.weights, [f"encoder.layer.{index}.{part}" for part in parts])
                    for key, parts in LAYERS.items()
                }
            )
            for index in range(self.config["num_hidden_layers"])
        )
        self.head = nn.Linear(self.config["hidden_size"], outputs)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def tensor(self, name):
        if name not in self.tensors:
            self.tensors[name] = torch.tensor(self.weights.tensor(name))
        return self.tensors[name]

    def pair(self, name):
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def _norm(self, x, name):
        return functional.layer_norm(x, x.shape[1:], *self.pair(name), self.config["layer_norm_eps"])

    def _attend(self, x, mask):
        heads = self.config["num_attention_heads"]
        query, key, value = x.view(len(mask), mask.shape[-1], 3, heads, -1).permute(2, 0, 3, 1, 4)
        # Torch's fused attention is slower backwards.
        shares = (query * query.shape[-1] ** -0.5 @ key.mT).add_(mask).softmax(-1)
        return (shares @ value).transpose(1, 2).reshape(len(x), -1)

    def forward(self, encodings):
        """The last layer's `[tokens, width]` states, for each text."""
        size = -(-max(map(len, encodings)) // PADDED_TO) * PADDED_TO
        ids, types, real = (
            torch.tensor([getattr(each, part) + [0] * (size - len(each)) for each in encodings])
            for part in ("ids", "type_ids", "attention_mask")
        )
        x = (
            self.tensor("embeddings.word_embeddings.weight")[ids]
            + self.tensor("embeddings.position_embeddings.weight")[self.weights.first_position :][:size]
            + self.tensor("embeddings.token_type_embeddings.weight")[[0, -1]][types]
        )
        x, mask = self._norm(x.flatten(0, 1), "embeddings.LayerNorm"), (real[:, None, None] - 1) * 1e4
        for index, layer in enumerate(self.layers):
            name, attended = f"encoder.layer.{index}", self._attend(layer.heads(x), mask.bfloat16())
            x = self._norm(x + layer.mixed(attended), f"{name}.attention.output.LayerNorm")
            x = self._norm(x + layer.outer(functional.gelu(layer.inner(x))), f"{name}.output.LayerNorm")
        return [states[: len(each)] for states, each in zip(x.split(size), encodings, strict=True)]

    def classified(self, states):
        """The published classifier's logit for a text, or 0 where the model has none."""
        if not self.weights.classifier:
            return 0
        dense, last = map(self.pair, self.weights.classifier)
        return functional.linear(functional.linear(states[0], *dense).tanh(), *last)[0]

    def save(self, path, **others):
        tensors = {"head.weight": self.head.weight, "head.bias": self.head.bias, **others}
        for layer in (module for module in self.modules() if isinstance(module, LowRank)):
            for name, up in zip(layer.names, layer.up.chunk(len(layer.names)), strict=True):
                tensors |= {f"{name}.weight.down": layer.down, f"{name}.weight.up": GAIN * up}
        save_file({name: tensor.detach().half().numpy() for name, tensor in tensors.items()}, path)


def batched(rows, size):
    return [rows[at : at + size] for at in range(0, len(rows), size)]


def fit(model, steps, learn, rate, progress, report=None):
    """AdamW with a short warm-up and a linear decay. `learn(step)` sets the gradients and returns the loss.

    `report(steps done)` is called at the start, and after an eighth, a quarter, a half and all of the steps.
    The fit goes on from the file `progress`, if an earlier run left one.
    """
    optimiser = torch.optim.AdamW(model.parameters(), rate, fused=True)
    done, losses, saved = 0, [], time.time()
    if progress.exists():
        done, weights, moments = torch.load(progress)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    elif report:
        report(0)
    for number, step in enumerate(steps[done:], done + 1):
        random.seed(number)
        optimiser.zero_grad()
        losses.append(learn(step))
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.param_groups[0]["lr"] = rate * min(25 * number, len(steps) + 1 - number) / len(steps)
        optimiser.step()
        if report and number in (len(steps) // parts for parts in (8, 4, 2, 1)):
            report(number)
        if time.time() - saved > SAVED_EVERY_S or number == len(steps):
            print(f"{progress.stem}: step {number} of {len(steps)}, loss {np.mean(losses):.3f}", flush=True)
            torch.save((number, model.state_dict(), optimiser.state_dict()), progress.with_suffix(".part"))
            progress.with_suffix(".part").replace(progress)
            losses, saved = [], time.time()
