"""Fit the adapter that finds sentence starts in speech without punctuation.

    python training/fit_boundaries.py english|multilingual DATA WORK

Punctuated texts are their own labels. The stretches that it has no time for are what it reports on.
"""

import random
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from adapters import Adapted, batched, fit

from quoth.formats.transcripts import read_transcript
from quoth.lectures.index.boundaries import CHUNK_WORDS, bare
from quoth.lectures.index.sentences import MAX_SPOKEN_WORDS, marked_starts
from quoth.lectures.model_sets import MODEL_SETS
from quoth.models.text.model import token_owners

TEXTS = {
    "english": {
        "open/python-intro": "en",
        "open/nlp": "en",
        "open/deep-learning-2022": "en",
        "open/open-science": "en",
        "open/discrete-maths": "en",
        "open/software-research": "en",
    },
    "multilingual": {
        "open/python-intro-es": "es",
        "open/discrete-maths-es": "es",
        "unlabelled/italian": "it",
        "open/library-science-de": "de",
        "open/r-for-psychology-it": "it",
    },
}
EPOCHS = {"english": 2, "multilingual": 1}
HELD_OUT = 60
BATCH = 4


def punctuated(folder, language):
    """Each word, and whether a sentence begins with it."""
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        words = read_transcript(path).words
        for start, end in pairwise([0, *marked_starts(words, language), len(words)]):
            if end - start <= MAX_SPOKEN_WORDS:  # A longer run lacks some of its stops.
                yield from ((bare(word.text), not at) for at, word in enumerate(words[start:end]))


def judge(model, stretches):
    """Logits and labels for the words of the stretches, but for each one's first."""
    pieces = [[word for word, _ in stretch] for stretch in stretches]
    encodings = [model.tokenizer.encode(" ".join(each)) for each in pieces]
    logits, labels = [], []
    for stretch, each, tokens, states in zip(stretches, pieces, encodings, model(encodings), strict=True):
        words, firsts = np.unique(token_owners(tokens, each), return_index=True)
        logits.append(model.head(states[firsts[words > 0]])[:, 0])
        labels += [float(stretch[word][1]) for word in words[words > 0]]
    return torch.cat(logits), torch.tensor(labels)


def main(model_set, data, work):
    texts = TEXTS[model_set.name].items()
    words = [word for folder, language in texts for word in punctuated(data / folder, language)]
    stretches = [words[at : at + CHUNK_WORDS] for at in range(0, len(words) - CHUNK_WORDS, CHUNK_WORDS)]
    random.Random(0).shuffle(stretches)
    held_out, stretches = stretches[:HELD_OUT], stretches[HELD_OUT:] * EPOCHS[model_set.name]
    model = Adapted(model_set.checkpoints["boundaries"])
    model.head.bias.data[:] = -2.7  # About one word in sixteen begins a sentence.

    def learn(batch):
        loss = torch.nn.functional.binary_cross_entropy_with_logits(*judge(model, batch))
        loss.backward()
        return loss.item()

    fit(model, batched(stretches, BATCH), learn, 2e-3, work / f"{model_set.name}-boundaries.progress")
    with torch.no_grad():
        logits, labels = map(torch.cat, zip(*(judge(model, [each]) for each in held_out), strict=True))
    print(f"precision at equal recall: {labels[logits.topk(int(labels.sum())).indices].mean():.3f}")
    model.save(model_set.adapter("boundaries"))


if __name__ == "__main__":
    main(MODEL_SETS[sys.argv[1]], *map(Path, sys.argv[2:]))
