"""Fitting the embedder, so that a question lies near the passage that answers it, and retrieving with it."""

import random

import numpy as np
import torch
from adapters import DEVICE, Adapted, fit

from examples import HOLDS_ANSWER, share_held
from quoth.lectures.retrieve.retriever import best_rows

RETRIEVED = 32
HARD_NEGATIVES = 4
SETTINGS = {"epochs": 3, "batch": 32, "rate": 6e-4}
TEMPERATURES = {"english": 0.015, "multilingual": 0.05}
"""Near those with which each model was first trained."""


@torch.no_grad()
def retrieve(model, model_set, examples):
    """Give each question its passages, as the product would."""

    def embed(prefix, texts):
        batches = (texts[first : first + 256] for first in range(0, len(texts), 256))
        return torch.cat([model.embed([prefix + text for text in batch]) for batch in batches])

    model.eval()
    for course in {row["course"] for row in examples}:
        rows = [row for row in examples if row["course"] is course]
        asked = embed(model_set.question_prefix, [row["question"] for row in rows])
        for row, cosines in zip(
            rows, (asked @ embed(model_set.passage_prefix, course.texts).T).cpu().numpy(), strict=True
        ):
            matched, scores, elsewhere = row["bm25"]
            bm25 = np.full(len(cosines), elsewhere, np.float32)
            bm25[matched] = scores
            best, row["retrieved"] = best_rows(bm25, cosines, model_set, RETRIEVED)
            row["places"] = [course.places[at] for at in best]
            row["evidence"] = [float(cosines.max()), row["known"]]


def train_embedder(model_set, examples):
    model = Adapted(model_set.checkpoints["embedder"], rank=8, outputs=1)
    retrieve(model, model_set, examples)

    def loss_of(batch):
        shown = []
        for row in batch:
            holding = [place for place in row["places"] if share_held(place, row["golds"]) >= HOLDS_ANSWER]
            shown.append(
                (row["course"], random.choice([*holding, row["course"].around(random.choice(row["golds"]))]))
            )
        for row in batch:
            others = [place for place in row["places"] if not share_held(place, row["golds"])]
            shown += [
                (row["course"], place) for place in random.sample(others, min(HARD_NEGATIVES, len(others)))
            ]
        texts = [" ".join(sentence.text for sentence in course.sentences(*place)) for course, place in shown]
        asked = model.embed([model_set.question_prefix + row["question"] for row in batch])
        logits = (
            asked
            @ model.embed([model_set.passage_prefix + text for text in texts]).T
            / TEMPERATURES[model_set.name]
        )
        # Another question's passage may answer this one too.
        also_right = [
            [
                at != own and course is row["course"] and share_held(place, row["golds"]) > 0
                for at, (course, place) in enumerate(shown)
            ]
            for own, row in enumerate(batch)
        ]
        logits = logits.masked_fill(torch.tensor(also_right, device=DEVICE), -1e4)
        return torch.nn.functional.cross_entropy(logits, torch.arange(len(batch), device=DEVICE))

    fit(model, [row for row in examples if row["golds"]], loss_of, **SETTINGS)
    return model
