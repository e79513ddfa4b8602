"""Fit the adapters that find sentence starts in speech without punctuation.

    python training/fit_boundaries.py english|multilingual PREPARED OUTPUT

Punctuated transcripts are their own labels. Every tenth stretch of text is held out, and reported on.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
import torch
from adapters import Adapted, fit, seed

from quoth.lectures.index.boundaries import CHUNK_WORDS, CONTEXT_WORDS, bare
from quoth.lectures.model_sets import MODEL_SETS, MULTILINGUAL
from quoth.models.text.model import token_owners

SEEN_WORDS = CHUNK_WORDS + 2 * CONTEXT_WORDS
STRETCH_WORDS = 2 * SEEN_WORDS


def judge(model, stretches):
    """Logits and labels for the words of a random part of each stretch."""
    encodings, rows, columns, labels = [], [], [], []
    for row, stretch in enumerate(stretches):
        first = random.randrange(len(stretch) - SEEN_WORDS + 1)
        part = stretch[first : first + SEEN_WORDS]
        pieces = [bare(word) for word, _ in part]
        encodings.append(model.tokenizer.encode(" ".join(pieces)))
        for word, token in zip(
            *np.unique(token_owners(encodings[-1], pieces), return_index=True), strict=True
        ):
            if word > 0:
                rows.append(row)
                columns.append(int(token))
                labels.append(float(part[word][1]))
    return model(encodings)[0][rows, columns, 0], torch.tensor(labels)


def main(model_set, prepared, output):
    texts = json.loads((prepared / "punctuated.json").read_bytes())
    seed(0)
    usable = [text["words"] for text in texts if model_set is MULTILINGUAL or text["language"] == "en"]
    stretches = [
        words[at : at + STRETCH_WORDS]
        for words in usable
        for at in range(0, len(words) - STRETCH_WORDS, STRETCH_WORDS)
    ]
    held_out = stretches[::10]
    del stretches[::10]
    model = Adapted(model_set.checkpoints["boundaries"], rank=8, outputs=1)
    model.head.bias.data[:] = -2.7  # About one word in sixteen begins a sentence.

    def loss_of(batch):
        return torch.nn.functional.binary_cross_entropy_with_logits(*judge(model, batch))

    fit(model, stretches, loss_of, epochs=8, batch=8, rate=1e-3)
    with torch.no_grad():
        logits, labels = judge(model, held_out)
    best = logits.topk(int(labels.sum())).indices
    print(f"{model_set.name}: precision at equal recall {labels[best].mean():.3f}")
    model.save(output / model_set.adapter_file("boundaries"))


if __name__ == "__main__":
    main(MODEL_SETS[sys.argv[1]], *map(Path, sys.argv[2:]))
