"""Whisper's decoder: one token for each of several windows at a step, with caches that stay in place."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnxruntime import OrtValue

from quoth.models.checkpoint import Checkpoint
from quoth.models.runtime import Session
from quoth.models.whisper.encoder import Encoded
from quoth.models.whisper.tokenizer import GENERATION
from quoth.types.arrays import Floats

TEXT_TOKENS = 228
"""The prompt, and the 224 tokens that Whisper was trained to write for a window."""
CACHES = ("text_keys", "text_values", "sound_keys", "sound_values")
"""A layer's caches. The step graph reads and writes each in place."""
_NO_ATTENTION = -1e4


def alignment_heads(checkpoint: Checkpoint) -> list[tuple[int, int]]:
    """The layer and head of each cross-attention that follows the speech."""
    layers, heads = checkpoint.config["decoder_layers"], checkpoint.config["decoder_attention_heads"]
    # A distilled checkpoint may list its teacher's.
    listed = [pair for pair in checkpoint.json(GENERATION).get("alignment_heads") or () if pair[0] < layers]
    upper_half = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    return sorted((layer, head) for layer, head in listed or upper_half)


class _InPlaceSession(Session):
    def bind(self, caches: dict[str, NDArray[Any]]) -> Any:
        binding = self._session.io_binding()
        fresh, in_place = self._session.get_outputs()[:2], self._session.get_outputs()[2:]
        for output in fresh:
            binding.bind_output(output.name)
        for (name, cache), output in zip(caches.items(), in_place, strict=True):
            memory = OrtValue.ortvalue_from_numpy(cache)
            binding.bind_ortvalue_input(name, memory)
            binding.bind_ortvalue_output(output.name, memory)
        return binding

    def run(self, binding: Any, **inputs: NDArray[Any]) -> list[Floats]:
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        self._session.run_with_iobinding(binding)
        return [output.numpy() for output in binding.get_outputs()[:2]]


class Decoder:
    """The weights, which every thread's `Batch` shares."""

    def __init__(self, checkpoint: Checkpoint, threads: int) -> None:
        folder: Path = checkpoint.folder
        self.layers: int = checkpoint.config["decoder_layers"]
        self.heads: int = checkpoint.config["decoder_attention_heads"]
        self.width: int = checkpoint.config["d_model"]
        self.alignment_heads = alignment_heads(checkpoint)
        self.step = _InPlaceSession(folder / "step.onnx", threads)
        self.attention = Session(folder / "attention.onnx")
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.positions = np.load(folder / "text-positions.npy")


class Dropped(NamedTuple):
    """The last steps of a row, which it has gone back over."""

    places: slice
    states: list[Floats]


class Batch:
    """Rows that each decode a window of their own, and can be given a new one at any step."""

    def __init__(self, decoder: Decoder, rows: int, sound_tokens: int) -> None:
        self._decoder = decoder
        heads, head_width = decoder.heads, decoder.width // decoder.heads
        # One block for all layers: the C library gives large ones back to the system, and keeps smaller ones.
        self._text = np.zeros((decoder.layers, 2, rows, heads, TEXT_TOKENS, head_width), np.float32)
        self._sound = np.zeros((decoder.layers, 2, rows, heads, sound_tokens, head_width), np.int8)
        self._log_sizes = np.zeros((rows, 1, 1, sound_tokens), np.float32)
        self._queries = np.zeros((rows, len(decoder.alignment_heads), TEXT_TOKENS, head_width), np.float32)
        self._sound_tokens = np.ones(rows, np.int32)
        self._fed = np.zeros(rows, np.int32)
        self._bindings: dict[int, Any] = {}

    def fill(self, row: int, encoded: Encoded) -> None:
        count = len(encoded.sizes)
        for cache, fresh in zip(self._sound, encoded.caches, strict=True):
            cache[:, row, :, :count] = fresh
        # A token draws the attention of all those that it stands for.
        self._log_sizes[row, ..., :count] = np.log(encoded.sizes)
        self._sound_tokens[row], self._fed[row] = count, 0

    def restart(self, row: int) -> None:
        """Keep the row's window, and forget its text."""
        self._fed[row] = 0

    @contextmanager
    def hiding(self, row: int, hidden: NDArray[np.bool_]) -> Iterator[None]:
        """Meanwhile, the row does not attend to these tokens of its sound."""
        log_sizes = self._log_sizes[row, 0, 0, : len(hidden)]
        kept = log_sizes.copy()
        log_sizes[hidden] = _NO_ATTENTION
        yield
        log_sizes[:] = kept

    def sizes(self, row: int) -> NDArray[np.intp]:
        return np.exp(self._log_sizes[row, 0, 0, : self._sound_tokens[row]]).round().astype(np.intp)

    def step(self, tokens: dict[int, int]) -> Floats:
        """Feed each of these rows its token. Returns log probabilities by row, good until the next step."""
        rows, count = list(tokens), max(tokens) + 1
        # Idle rows in between attend to one token of sound, and write where their next token will.
        fed, last_sound = np.minimum(self._fed[:count], TEXT_TOKENS - 1), np.zeros(count, np.int32)
        last_sound[rows] = self._sound_tokens[rows] - 1
        x = self._decoder.positions[fed]
        x[rows] += self._decoder.embeddings[list(tokens.values())]
        scores, queries = self._decoder.step.run(
            self._binding(count), x=x[:, None], fed=fed, last_sound=last_sound
        )
        self._queries[rows, :, fed[rows]] = queries[rows]
        self._fed[rows] += 1
        return scores[:, 0]

    def rewind(self, row: int, steps: int) -> Dropped:
        """Take back the row's last tokens, so that others can be fed in their place."""
        places = slice(self._fed[row] - steps, self._fed[row])
        self._fed[row] = places.start
        return self._copies(row, places)

    def restore(self, row: int, dropped: Dropped) -> None:
        """Undo `rewind`, and whatever was fed since."""
        for state, kept in zip(self._states(row, dropped.places), dropped.states, strict=True):
            state[...] = kept
        self._fed[row] = dropped.places.stop

    def branch(self, parents: Sequence[int]) -> None:
        """The first rows go on from these. All hold the same window, and have been fed as many tokens."""
        places = slice(0, self._fed[parents[0]])
        moved = {row: parent for row, parent in enumerate(parents) if row != parent}
        kept = {parent: self._copies(parent, places) for parent in set(moved.values())}
        for row, parent in moved.items():
            self.restore(row, kept[parent])

    def _copies(self, row: int, places: slice) -> Dropped:
        return Dropped(places, [state.copy() for state in self._states(row, places)])

    def _states(self, row: int, places: slice) -> list[Floats]:
        return [self._queries[row, :, places], *(cache[:, row, :, places] for cache in self._text)]

    def attention(self, row: int, steps: int) -> Floats:
        """Where the alignment heads looked in the row's last steps, per unit of a sound token's size.

        The shape is `[heads, steps, sound tokens]`.
        """
        count, fed = self._sound_tokens[row], self._fed[row]
        keys = [self._sound[layer][0, row, head, :count] for layer, head in self._decoder.alignment_heads]
        return self._decoder.attention(
            queries=self._queries[row, :, fed - steps : fed],
            keys=np.stack(keys),
            log_sizes=self._log_sizes[row, 0, 0, :count],
        )[0]

    def _binding(self, count: int) -> Any:
        if count not in self._bindings:
            caches = {
                f"{name}{layer}": cache[:count]
                for layer, (text, sound) in enumerate(zip(self._text, self._sound, strict=True))
                for name, cache in zip(CACHES, (*text, *sound), strict=True)
            }
            binding = self._bindings[count] = self._decoder.step.bind(caches)
            binding.bind_cpu_input("log_sizes", self._log_sizes[:count])
        return self._bindings[count]
