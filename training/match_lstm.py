"""Trains the MatchLSTM that `quoth train reader` starts from, and fits its confidence.

    python training/match_lstm.py DATA WORK

It goes on from WORK. The lecturers in `courses.HELD_OUT` are not trained on, and give the calibration.
"""

import json
import sys
from itertools import islice
from pathlib import Path

import courses
import numpy as np
import torch

from quoth.lectures.answer import MATCHLSTM_WINDOWS
from quoth.lectures.matchlstm import quoting, saving
from quoth.lectures.matchlstm.course import Course, Question, Stretch
from quoth.lectures.matchlstm.reader import Reader
from quoth.lectures.matchlstm.settings import PRETRAINED, Settings
from quoth.lectures.matchlstm.training import Training
from quoth.lectures.model_sets import ENGLISH
from quoth.lectures.read import spans, windows
from quoth.lectures.read.windows import Window

EPOCHS = 5
RIGHT_F1 = 0.3
DECLINED_SHARE = 0.1
"""Of the answerable questions."""


def single(course):
    """The questions that one quote answers, without an earlier question."""
    return [q for q in course.questions if not q.follows and all(len(places) == 1 for places in q.answers)]


def as_training(course):
    ids = [source_id for source_id, sentences in course.sentences.items() if sentences]
    documents = [Window(index, course.sentences[source_id]) for index, source_id in enumerate(ids)]
    questions = [
        Question(q.question, tuple(Stretch(ids.index(at), range(first, end)) for at, first, end in q.places))
        for q in single(course)
    ]
    return Course(documents, questions, course.language)


def marked_candidates(course, reader):
    """For every second question, whether it is answerable, and its candidates with their F1."""
    for asked in single(course)[::2]:
        question, hits = course.lectures.retrieve(asked.question, "en", course.corpus, ENGLISH)
        around = windows.around(hits.passages if hits else (), course.store.words.sentences)
        if some := [window for _, window in islice(around, MATCHLSTM_WINDOWS)]:
            found = quoting.candidates(some, reader.point([(question, window) for window in some]))
            yield bool(asked.answers), [(each, f1(each, asked.places)) for each in found]


def f1(candidate, places):
    wanted = [(first, end) for source_id, first, end in places if source_id == candidate.source_id]
    given = np.array([(candidate.words.start, candidate.words.stop)])
    return float(spans.overlap(given, np.array(wanted))[0].max()) if wanted else 0.0


def calibrate(marked):
    pairs = [pair for _, candidates in marked for pair in candidates]
    names = list(pairs[0][0].features)
    features = np.array([list(candidate.features.values()) for candidate, _ in pairs])
    right, weights = np.array([score >= RIGHT_F1 for _, score in pairs]), np.zeros(len(names))
    for _ in range(20):  # Newton's method, for a logistic regression.
        p = 1 / (1 + np.exp(-features @ weights))
        weights += np.linalg.solve(features.T * (p * (1 - p)) @ features, features.T @ (right - p))

    def logit(pair):
        return weights @ list(pair[0].features.values())

    best = [max(candidates, key=logit) for is_answerable, candidates in marked if is_answerable]
    print(f"{100 * np.mean([score for _, score in best]):.1f} F1 on {len(best)} questions that were left out")
    covered = 1 / (1 + np.exp(-np.quantile(list(map(logit, best)), DECLINED_SHARE)))
    return {
        "weights": dict(zip(names, weights.round(3).tolist(), strict=True)),
        "limits": {"covered": round(float(covered), 3)},
    }


def main(data, work):
    english = [c for c in (courses.Course(name, data, work) for name in courses.NAMES) if c.language == "en"]
    output, settings = work / "match-lstm.safetensors", Settings(epochs=EPOCHS)
    for epoch in Training([as_training(c) for c in english if not c.lecturer], output, settings).run():
        print(epoch, flush=True)
    weights, record = saving.load(output)
    saving.save(PRETRAINED, {name: tensor.to(torch.float16) for name, tensor in weights.items()}, record)
    reader = Reader.load(PRETRAINED)
    marked = [each for course in english if course.lecturer for each in marked_candidates(course, reader)]
    quoting.CALIBRATION.write_text(json.dumps(calibrate(marked), indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
